"""The search on its own: with a prover that proves nothing, only evaluation certifies."""

import subprocess
import sys

import pytest

from symbolic_dkl.checker.spot_checks import spot_check
from symbolic_dkl.core.kernel.certificate import accept
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.counterexamples import describe_fault, find_fault, satisfying_point, suspicion
from symbolic_dkl.numerics.evaluator import Numerics
from symbolic_dkl.prover.engine.context import Effort, Search


def read(source):
    """`claim | hypothesis; hypothesis | integers`"""
    goal, given, integers = (*source.split(" | "), "", "")[:3]
    return read_claim(
        {"claim": goal, "given": given.split("; ") if given else [], "integers": integers.split()}
    )


def new_search():
    return Search(*[lambda context, goal: None] * 3, 35_000)


def fault(claim, search):
    for effort in (Effort.ROUTINE, Effort.THOROUGH, Effort.EXHAUSTIVE):
        if certificate := find_fault(claim, search, effort):
            accept(claim, certificate)
            return certificate
    return None


@pytest.mark.parametrize(
    "source",
    [
        "a**2 + b**2 > 2*a*b",
        "sqrt(x) <= 10**30*x | x > 0",
        "log(log(n)) <= 10 | n >= 3 | n",
        "log(1 + exp(-x)) <= 0 | x > 300",
        "1 + exp(-1000) <= 1",
        "x**x >= 0.6923 | x > 0",
        "tanh(x) >= x - x**3/3.0001 | x >= 0",
        "(x - 137)**2 + (y - 12.5)**2 > 1/10**6",
        "n**2 - 75*n + 1406 > 0 | n >= 0 | n",
        "Sum(1/k**2, (k, 1, n)) <= 1.64 | n >= 1 | n",
        "x <= 1 | x + y == 7/3; x - 2*y == 1/5",
        "x <= log(y) | x*exp(x) == y; y > 0",
        "2*exp(-2*n*t**2) <= d | t > 0; 0 < d < 1; n == ceiling(log(1.99/d)/(2*t**2)) | n",
        "(1 - t)**m <= d | 0 < t < 1; 0 < d < 1; m >= 0.99*log(1/d)/t | m",
        "s*G**2*T/2 + D**2/(2*s) > D*G*sqrt(T) | s > 0; G > 1; D > 2; T >= 5 | T",
        "x <= 3 | x > 0; Abs(sin(x) + exp(-x) - 0.05) <= 1/10**4",
    ],
)
def test_false_claims_are_refuted(source):
    assert fault(read(source), new_search()).verdict == "refuted"


@pytest.mark.parametrize(
    ("source", "subterm"),
    [
        ("1/(3*x - 7*y + 1) != 0 | x > 1; y > 1", "1/(3*x - 7*y + 1)"),
        ("log(x**2 - 6.2*x + 9.6099) <= x**2 + 10", "log(x**2 - 6.2*x + 9.6099)"),
        ("2 + sqrt(1 - 1.0001*sin(x)) >= 0", "sqrt(1 - 1.0001*sin(x))"),
        ("1/(s - 1/3) != 0 | s == 1/sqrt(T); T >= 1 | T", "1/(s - 1/3)"),
    ],
)
def test_the_undefined_subterm_is_named(source, subterm):
    claim = read(source)
    certificate = fault(claim, new_search())
    assert certificate.verdict == "undefined"
    assert describe_fault(claim, certificate)[2] == subterm


@pytest.mark.parametrize(
    ("source", "place"),
    [
        ("log(x) < x/E | x > 0", "fail at x = E,"),
        ("x + 2/x > 2*sqrt(2) | x > 0", "fail at x = sqrt(2),"),
        ("sin(x) + cos(x) < sqrt(2) | 0 < x < 3", "fail at x = pi/4,"),
        ("1/(exp(x) - 5)**2 > 0", "undefined at x = log(5),"),
        ("Integral(t**(-p), (t, 1, oo)) > 0 | p >= 1", "undefined at p = 1,"),
        ("Limit(x**n, n, oo) == 0 | 0 <= x <= 1", "fail at x = 1,"),
        ("Sum(1/k, (k, 1, n)) >= log(n) + 0.57721567 | n >= 1 | n", "fail at n = "),
        ("x**3 - 2*x - 5 != 0", "near x = 2.09455"),
    ],
)
def test_a_fault_that_is_seen_but_not_certified_gives_no_support(source, place):
    claim, search = read(source), new_search()
    assert spot_check(claim, search) is None
    assert place in suspicion(claim, search)


def test_the_witness_is_short_and_the_sides_show_their_difference():
    claim = read("x*exp(-x) <= 0.367879 | x > 0")
    certificate = fault(claim, new_search())
    assert certificate.witness == {"x": "1"}
    assert describe_fault(claim, certificate)[1] == (("x*exp(-x)", "0.367879441"), ("0.367879", "0.367879"))


def test_names_do_not_change_the_witness():
    sources = (f"sqrt({a}) + 2*sqrt({b}) <= 2.23*sqrt({a} + {b}) | {a} > 0; {b} > 0" for a, b in ("pq", "za"))
    first, second = (fault(read(source), new_search()).witness for source in sources)
    assert (first["p"], first["q"]) == (second["z"], second["a"])


@pytest.mark.parametrize(
    ("source", "points", "exhaustive"),
    [
        ("sin(x) < x | x > 0", 30, False),
        ("s*T == sqrt(T) | T >= 1; s == 1/sqrt(T) | T", 30, False),
        ("Sum(k*g**k, (k, 1, oo)) == g/(1 - g)**2 | 0 <= g < 1", 30, False),
        ("2**n >= n**2 | 4 <= n <= 9 | n", 6, True),
    ],
)
def test_true_claims_are_supported(source, points, exhaustive):
    support = spot_check(read(source), new_search())
    assert (support.points, support.exhaustive) == (points, exhaustive)


@pytest.mark.parametrize(
    "source", ["x >= 0 | x > 1; x < 0", "Integral(sin(t)/t, (t, 0, oo)) == 1", "x[1] <= x[1]**2"]
)
def test_nothing_is_supported_without_points_that_were_evaluated(source):
    assert spot_check(read(source), new_search()) is None


def test_sympy_is_asked_about_a_small_identity():
    assert spot_check(read("sin(2*x) == 2*sin(x)*cos(x)"), new_search()).sympy_agrees is True


def test_a_satisfying_point_meets_the_hypotheses():
    claim = read("x < 0 | x**2 + y**2 == 3; x - y == 1; x > 0")
    point = satisfying_point(claim, new_search())
    assert all(map(Numerics(point, 20).truth, claim.given))
    assert satisfying_point(read("x < 0 | x > 1; x**2 < 1"), new_search()) is None


def test_a_routine_search_loads_neither_mpmath_nor_sympy():
    script = """
import sys
from symbolic_dkl.prover.engine.context import Effort, Search
from symbolic_dkl.counterexamples import find_fault
from symbolic_dkl.core.semantics.claim import read_claim
claim = read_claim({"claim": "Derivative(x**2, x) <= Sum(x, (k, 1, n))", "given": ["n >= 2", "x > 0"]})
find_fault(claim, Search(*[lambda context, goal: None] * 3, 35_000), Effort.ROUTINE)
print(sorted({"mpmath", "sympy"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
