import pytest
import sympy
from sympy import Eq, Function, IndexedBase, Symbol

from symbolic_dkl import written
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.language.sympy_claims import claim_from

x, y = sympy.symbols("x y")
n = Symbol("n", integer=True)


def record(*args, **declared):
    claim = claim_from(*args, **declared)
    assert claim == read_claim(claim.record())
    return claim.record()


def test_text_and_sympy_share_their_names():
    assert record("n*x >= x", [n >= 1, "x > 0"]) == {
        "claim": "n*x >= x",
        "given": ["n >= 1", "x > 0"],
        "integers": ["n"],
    }


@pytest.mark.parametrize(
    ("assumptions", "given"),
    [
        ({"real": True}, []),
        ({"positive": True}, ["p > 0"]),
        ({"negative": True}, ["p < 0"]),
        ({"nonnegative": True, "integer": True}, ["p >= 0"]),
        ({"positive": False}, ["p <= 0"]),
        ({"nonzero": True}, ["p != 0"]),
        ({"zero": True}, ["p == 0"]),
    ],
)
def test_signs_become_hypotheses(assumptions, given):
    assert record(sympy.Le(Symbol("p", **assumptions), y, evaluate=False))["given"] == given


def test_a_symbol_in_a_declaration_brings_its_sign():
    assert record("m >= 1", integers=[Symbol("m", positive=True)])["given"] == ["m > 0"]


def test_the_sign_of_a_summation_index_is_no_hypothesis():
    k = Symbol("k", integer=True, positive=True)
    assert record(Eq(sympy.Sum(k, (k, 1, n)), y, evaluate=False)) == {
        "claim": "Sum(k, (k, 1, n)) == y",
        "given": [],
        "integers": ["n"],
    }


def test_an_integer_tends_to_infinity_as_a_sequence():
    limit = sympy.Limit(sympy.sin(sympy.pi * n, evaluate=False), n, sympy.oo)
    assert record(Eq(limit, 0, evaluate=False))["integers"] == ["n"]


def test_functions_and_integer_families_declare_themselves():
    found = record(Function("f")(x) <= IndexedBase("c", integer=True)[n])
    assert (found["functions"], set(found["integers"])) == (["f"], {"c", "n"})


def test_vectors_and_random_names_are_declared_by_symbol_or_name():
    u, X = written.symbols("u X")
    found = record(written.norm(2 * u) >= written.Expectation(X), vectors=[u], random="X")
    assert (found["claim"], found["vectors"], found["random"]) == (
        "norm(2*u) >= Expectation(X)",
        ["u"],
        ["X"],
    )


@pytest.mark.parametrize(
    ("claim", "given", "message"),
    [
        (Eq(x / x, 1), [], "the claim arrived as True.*symbolic_dkl.written"),
        (x > 0, [x == 1], r"hypothesis 1 arrived as False.*Eq\(a, b\)"),
        (x > 0.5, [], r"Rational\('0.5'\)"),
        (x + 1, [], "has no relation"),
        (None, [], "must be text or a SymPy relation"),
        (x > 0, [Symbol("x", real=True) > 1], "two different symbols are named x"),
        (sympy.Sum(Symbol("n"), (n, 1, 3)) > y, [], "two different symbols are named n"),
        (IndexedBase("x")[n] > x, [], "named x"),
        (Symbol("m", even=True) > y, [], "even=True"),
        (Symbol("q", rational=True) > y, [], "rational=True"),
        (Eq(Symbol("z", complex=True), y), [], "z is not assumed real"),
        (Eq(Symbol("z", commutative=False), y), [], "z"),
        (Function("g", positive=True)(x) > y, [], "g is assumed positive everywhere"),
        (IndexedBase("w", positive=True)[n] > y, [], "w is assumed positive everywhere"),
        (written.ForAll(x > y, x).subs(y, 1) & (x > 0), [Function("x")(y) > 0], "named x"),
        (written.ForAll(y > 0, Symbol("p", positive=True)), [], "ForAll cannot use that p is positive"),
        (Function("log")(x) > sympy.log(x), [], "two meanings"),
        *((Symbol(name) > 0, [], "would read as the constant") for name in ("E", "e", "pi", "π", "oo")),
        *((Symbol(name) > 0, [], "cannot be a name") for name in ("a b", "x+1", "x^2", "or", "2", "ϵ")),
        (x > sympy.Integer(10) ** 200_000, [], "limit"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_what_would_be_misread_is_refused(claim, given, message):
    with pytest.raises(ClaimError, match=message):
        claim_from(claim, given)


@pytest.mark.parametrize(("grow", "times"), [(written.log, 70), (written.log, 5000), (lambda z: z**z, 40)])
def test_the_limits_of_text_hold(grow, times):
    expr = written.symbols("x")
    for _ in range(times):
        expr = grow(expr)
    with pytest.raises(ClaimError, match="limit"):
        claim_from(expr > 0)


def test_a_vector_compared_with_zero_is_read_as_in_text():
    expected = read_claim({"claim": "x == 0", "vectors": ["x"]})
    assert claim_from(Eq(x, 0), vectors=[x]).goal is expected.goal
