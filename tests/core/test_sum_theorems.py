"""The theorems on sums, series and gamma: true instances, false ones that a premise blocks, and refusals."""

from itertools import product

import mpmath
import pytest
from flint import fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, precision
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import state
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.terms import OO, variables
from symbolic_dkl.numerics.evaluator import approximate


def read(value):
    """A term from its text; a word in a list stays a word."""
    if isinstance(value, list):
        return value[0]
    if isinstance(value, tuple):
        return tuple(map(read, value))
    if not isinstance(value, str):
        return value
    if value == "oo":
        return OO
    return read_claim({"claim": f"{value} == 0", "integers": ["k", "m", "n", "r"]}).goal.args[0]


def stated(name, *args):
    return state(name, read(args))


def holds(formula, point):
    """An unbounded ForAll is tried on a stretch of its range."""
    if formula.op == "ForAll":
        steps = 1 if formula.bound.sort == "integer" else 2
        tried = (fmpq(i, steps) for i in range(-4 * steps, 6 * steps + 1))
        return all(holds(formula.args[0], {**point, formula.bound: value}) for value in tried)
    if formula.op in ("and", "or"):
        return (all if formula.op == "and" else any)(holds(part, point) for part in formula.args)
    with precision(128):
        return Evaluator(point).holds(formula)


def points(statement):
    free = variables(statement.formula)
    for values in product(range(-2, 4), repeat=len(free)):
        yield dict(zip(free, map(fmpq, values), strict=True))


SUM, PRODUCT = "Sum(k**2 - 1, (k, m, n))", "Product(k - 1, (k, m, n))"
# Each is false at some point where a premise fails, and true wherever they all hold.
GUARDED = [
    ("whole_power", "m", "n"),
    ("empty_range", SUM),
    ("empty_range", "Product(k + 5, (k, m, n))"),
    ("written_out", SUM, 2),
    ("written_out", PRODUCT, 3),
    ("last_term", SUM),
    ("last_term", PRODUCT),
    ("split_range", SUM, "r"),
    ("split_range", PRODUCT, "r"),
    ("termwise", SUM, "Sum(k**2, (k, m, r))", ["<="]),
    ("termwise", SUM, "Sum(k**2, (k, m, n))", ["<"]),
    ("termwise", SUM, "Sum(k - 1, (k, m, n))", ["=="]),
    ("termwise", PRODUCT, "Product(k, (k, m, n))", ["<="]),
    ("sign_of_terms", SUM, [">"]),
    ("sign_of_terms", SUM, ["<="]),
    ("sign_of_terms", PRODUCT, ["!="]),
    ("linearity_of_sums", SUM, (("r", "Sum(k**2, (k, m, n))"), ("-1", "Sum(1, (k, m, n))"))),
    ("linearity_of_sums", SUM, (("1", "Sum(k**2 - 1, (k, r, n))"),)),
    ("telescoping", "Sum(2*k + 1, (k, m, n))", "k**2", ["=="]),
    ("telescoping", "Sum(r*k, (k, m, n))", "k**2", ["<="]),
    ("telescoping", PRODUCT, "2**k", ["<="]),
    ("telescoping_majorant", "Sum(r/2**k, (k, m, n))", "4/2**k"),
    ("telescoping_majorant", "Sum(1, (k, m, n))", "2 - k"),
    ("comparison_test", "Sum(k, (k, m, n))", "Sum(r, (k, m, n))"),
    ("integral_comparison", "Sum(k**2, (k, m, n))", "x**2", "x**3/3", "x", ["left"], ["<="]),
    ("integral_comparison", "Sum(k**2, (k, m, n))", "x**2", "x**3/3", "x", ["right"], ["<="]),
    ("integral_comparison", "Sum(k**3, (k, m, n))", "x**3", "x**4/4", "x", ["midpoint"], ["<="]),
    ("integral_comparison", "Sum(k**3, (k, m, n))", "x**3", "x**4/4", "x", ["trapezoid"], [">="]),
    ("integral_comparison", "Sum(1, (k, m, n))", "1", "r*x", "x", ["left"], ["<="]),
    ("integral_comparison", "Sum(r, (k, m, n))", "1", "x", "x", ["left"], ["<="]),
    ("binomial_theorem", "n", "x", "y", 2),
    ("binomial_theorem", "n", "x", "y", -1),
    ("vandermonde", "m", "n", "r", 0),
    ("sauer_bound", "n", "r"),
    ("binomial_bounds", "n + 4", "r"),
    ("stirling", "x/2"),
    ("wendel", "x/2", "y/3 + 1/7"),
    ("gamma_log_convex", "x/2", "y/3 + 1/7", "z/3 + 1/7"),
]


@pytest.mark.parametrize("instance", GUARDED, ids=str)
def test_premises_are_enough_and_are_needed(instance):
    statement = stated(*instance)
    accepted = blocked = 0
    for point in points(statement):
        verdict = holds(statement.conclusion, point)
        if all(holds(premise, point) for premise in statement.premises):
            assert verdict or _is_undecided(statement.conclusion, point), point
            accepted += bool(verdict)
        else:
            blocked += not verdict
    assert accepted
    assert blocked


def _is_undecided(formula, point):
    with precision(128):
        return formula.op != "ForAll" and Evaluator(point).holds(formula) is None


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("total", [SUM, PRODUCT])
def test_a_change_of_index_keeps_the_value(total, direction):
    statement = stated("change_of_index", total, direction, "k")
    assert all(holds(statement.conclusion, point) for point in points(statement))


NAMED = [
    *(("geometric_series", "-2/3", order) for order in (0, 3)),
    *(("binomial_series", "1/3", "2", order) for order in (0, 2)),
    *(("exponential_series", "-3/2", order) for order in (0, 2)),
    ("logarithmic_series", "-1/2"),
    *(("taylor_series", [f], "1/3") for f in ("sin", "cos", "sinh", "cosh", "atan", "atanh")),
    *(("euler_sum", *shape) for shape in ((2, 0, 0), (4, 1, 0), (4, 0, 1), (1, 1, 1), (5, 1, 1))),
    *(("gauss_digamma", p, q) for p, q in ((1, 2), (1, 4), (3, 5))),
    ("cotangent_series", "3"),
]


@pytest.mark.parametrize("instance", NAMED, ids=str)
def test_a_named_series_has_the_stated_value(instance):
    statement = stated(*instance)
    assert all(holds(premise, {}) for premise in statement.premises)
    series, value = conjuncts(statement.conclusion)[0].args
    assert abs(approximate(series, {}, 10) - approximate(value, {}, 10)) < 1e-8


@pytest.mark.parametrize("power", [1, 2, 3, 6])
def test_fourier_series_are_clausen_functions(power):
    value = conjuncts(stated("fourier_series", "5/2", power).conclusion)[0].args[1]
    expected = (mpmath.clsin if power % 2 else mpmath.clcos)(power, 2.5)
    assert abs(approximate(value, {}, 12) - expected) < 1e-9


@pytest.mark.parametrize("name", ["gamma_reflection", "gamma_duplication", "gamma_recurrence"])
def test_gamma_identities(name):
    left, right = conjuncts(stated(name, "7/5").conclusion)[0].args
    assert abs(approximate(left, {}, 12) - approximate(right, {}, 12)) < 1e-10
    assert not holds(stated(name, "-1").premises[0], {})


@pytest.mark.parametrize("power", ["1", "3/2", "-1/2"])
def test_the_zeta_function_encloses_a_finite_sum(power):
    assert holds(stated("hurwitz_zeta", power, "1/3", "40", 64).conclusion, {})


@pytest.mark.parametrize(
    "instance",
    [
        ("geometric_series", "1", 0),
        ("geometric_series", "-1", 0),
        ("binomial_series", "1", "2", 0),
        ("binomial_series", "1/2", "-2", 0),
        ("binomial_series", "-1", "2", 0),
        ("logarithmic_series", "1"),
        ("logarithmic_series", "-2"),
        ("taylor_series", ["atan"], "-2"),
        ("taylor_series", ["atanh"], "-1"),
        ("binomial_theorem", "2", "0", "1", -1),
        ("vandermonde", "-1", "2", "1", 0),
        ("vandermonde", "2", "-1", "1", 0),
        ("sauer_bound", "-1", "2"),
        ("sauer_bound", "2", "-1"),
        ("ratio_test", "Sum((-1)**k, (k, 1, oo))", "1", "-1", "-1"),
        ("integral_comparison", "Sum(0, (k, 0, 0))", "0", "-floor(x)", "x", ["left"], ["<="]),
        ("integral_comparison", "Sum(ceiling(k), (k, 0, 0))", "ceiling(x)", "x", "x", ["left"], [">="]),
        ("taylor_series", ["atan"], "2"),
        ("taylor_series", ["atanh"], "1"),
        ("fourier_series", "0", 1),
        ("fourier_series", "7", 2),
        ("cotangent_series", "-1"),
        ("limit_comparison", "Sum(1/k, (k, 1, oo))", "1", "1"),
        ("harmonic_comparison", "Sum(1/k**2, (k, 1, oo))", "0", 1),
        ("term_test", "Sum(1/k**2, (k, 1, oo))", "1", "0"),
        ("term_test", "Sum(1/k**2, (k, 1, oo))", "1", "1/2"),
        ("ratio_test", "Sum(1/k, (k, 1, oo))", "1", "k/(k + 1)", "1"),
        ("ratio_test", "Sum(1/k, (k, 1, oo))", "1", "1/2", "1/2"),
        ("alternating_series", "Sum(1/k, (k, 1, oo))", "(-1)**k/k"),
        ("alternating_series", "Sum(1/k, (k, 1, oo))", "1/k"),
        ("telescoping_series", "Sum(1/k, (k, 1, oo))", "-1/k", ["=="], "0"),
        ("telescoping_series", "Product(2, (k, 1, oo))", "0", ["=="], "0"),
        ("product_as_exponential", "Product(k, (k, -1, 3))"),
    ],
    ids=str,
)
def test_a_false_instance_has_a_false_premise(instance):
    premises = [p for p in stated(*instance).premises if p.op not in ("Tends", "Converges")]
    assert not all(holds(premise, {}) for premise in premises)


SERIES, OTHER = "Sum(1/k, (k, 1, oo))", "Sum(2/k, (k, 1, oo))"


@pytest.mark.parametrize(
    ("instance", "needed"),
    [
        (("split_range", SERIES, "3"), ["Converges"]),
        (("change_of_index", SERIES, 1, "3"), ["Converges"]),
        (("termwise", SERIES, OTHER, ["<="]), ["Converges"] * 2),
        (("termwise", SERIES, OTHER, ["=="]), ["Converges"]),
        (("sign_of_terms", SERIES, [">="]), ["Converges"]),
        (("linearity_of_sums", OTHER, (("2", SERIES),)), ["Converges"]),
        (("comparison_test", SERIES, OTHER), ["Converges"]),
        (("tail_of_series", SERIES, "3"), ["Converges"]),
        (("partial_sums", SERIES), ["Converges"]),
        (("sum_of_series", SERIES, "3"), ["Tends"]),
        (("telescoping_series", SERIES, "-1/k", [">="], "0"), ["Tends", "Converges"]),
        (("alternating_series", "Sum((-1)**k, (k, 1, oo))", "1"), ["Tends"]),
        (("limit_comparison", SERIES, "2", "1"), ["Tends"]),
        (("harmonic_comparison", SERIES, "1", 1), ["Tends"]),
        (("ratio_test", SERIES, "1", "k/(k + 1)", "0"), ["Tends"]),
        (("product_as_exponential", "Product(2, (k, 1, oo))"), ["Converges"]),
    ],
    ids=str,
)
def test_an_infinite_range_asks_for_convergence(instance, needed):
    assert [p.op for p in stated(*instance).premises if p.op in ("Tends", "Converges")] == needed


@pytest.mark.parametrize(
    "instance",
    [
        ("whole_power", "x", "n"),
        ("empty_range", SERIES),
        ("empty_range", "x"),
        ("written_out", SUM, 0),
        ("last_term", SERIES),
        ("split_range", SUM, "x"),
        ("change_of_index", SUM, 2, "0"),
        ("change_of_index", SUM, 1, "1/2"),
        ("termwise", SUM, PRODUCT, ["=="]),
        ("termwise", SUM, SUM, ["!="]),
        ("termwise", PRODUCT, PRODUCT, ["<"]),
        ("termwise", SUM, SERIES, ["<="]),
        ("sign_of_terms", SUM, ["!="]),
        ("sign_of_terms", "Product(1/k, (k, 1, oo))", [">"]),
        ("linearity_of_sums", PRODUCT, (("1", PRODUCT),)),
        ("telescoping", SERIES, "k", ["<="]),
        ("telescoping", SUM, "k", ["<"]),
        ("telescoping_series", SERIES, "k", ["<="], "oo"),
        ("telescoping_majorant", PRODUCT, "k"),
        ("integral_comparison", "Sum(x, (k, m, n))", "x", "x**2/2", "x", ["left"], ["<="]),
        ("integral_comparison", SUM, "k", "k*x", "x", ["left"], ["<="]),
        ("limit_comparison", SERIES, "2", "oo"),
        ("limit_comparison", SERIES, "1 + 1/k", "1"),
        ("harmonic_comparison", SERIES, "oo", -1),
        ("ratio_test", SERIES, "1", "k", "oo"),
        ("tail_of_series", "Product(k, (k, 0, oo))", "1"),
        ("partial_sums", SUM),
        ("binomial_theorem", "x", "1", "1", 0),
        ("binomial_theorem", "n", "1", "1", -2),
        ("euler_sum", 3, 0, 0),
        ("euler_sum", 2, 1, 1),
        ("gauss_digamma", 3, 2),
        ("hurwitz_zeta", "1", "1", "oo", 64),
        ("hurwitz_zeta", "2", "0", "oo", 64),
        ("hurwitz_zeta", "2", "1", "-3", 64),
        ("hurwitz_zeta", "2", "1", "5/2", 64),
        ("hurwitz_zeta", "1 + 1/10**30", "1", "oo", 16),
        ("sign_of_terms", "Sum(1, (k, oo, oo))", [">"]),
        ("linearity_of_sums", SUM, ()),
        ("integral_comparison", SUM, "x", "x**2/2", "x", ["left"], ["=="]),
        ("telescoping_series", "Product(2, (k, 1, oo))", "1", [">="], "1"),
        ("telescoping_majorant", "Sum(0, (k, -oo, 0))", "1"),
        ("term_test", SERIES, "oo", "1"),
        ("tail_of_series", SUM, "1"),
        ("tail_of_series", SERIES, "x"),
        ("vandermonde", "x", "n", "r", 0),
        ("sauer_bound", "n", "x"),
        ("binomial_series", "1/2", "x", 0),
        ("taylor_series", ["tan"], "x"),
        ("fourier_series", "x", 0),
        ("euler_sum", 2, 0, 2),
    ],
    ids=str,
)
def test_refusals(instance):
    with pytest.raises(Refused):
        stated(*instance)
