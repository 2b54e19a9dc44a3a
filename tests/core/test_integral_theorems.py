import mpmath
import pytest

from symbolic_dkl.core.enclosures.balls import Evaluator, precision
from symbolic_dkl.core.enclosures.quadrature import enclose
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof, sequent, verify
from symbolic_dkl.core.semantics.meaning import converges, tends
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import OO, body_at, var
from symbolic_dkl.core.theorems.classical_integrals import CLASSICAL

X = var("x")


def read(arg):
    if isinstance(arg, tuple):
        return tuple(map(read, arg))
    if not isinstance(arg, str) or arg in ("<", "<=", ">"):
        return arg
    return {"oo": OO}.get(arg) or parse(f"Integral({arg})" if ", (" in arg else arg)


def stated(name, *args):
    return state(name, read(args))


def has_false_premise(statement, point):
    """Whether evaluation shows that a premise fails, taking universal ones at the point."""
    formulas = (body_at(p, parse(point)) if p.op == "ForAll" else p for p in statement.premises)
    with precision(64):
        return any(Evaluator({}).holds(formula) is False for formula in formulas)


# The theorem, arguments for which it is sound, arguments that break one premise, and where they do.
INSTANCES = [
    ("fundamental_theorem", ("2*x, (x, 0, 1)", "x", "x**2"), ("2*x, (x, 0, 1)", "x", "x**3"), "1/2"),
    ("fundamental_theorem", ("1/x**2, (x, 1, 2)", "x", "-1/x"), ("1/x**2, (x, -1, 1)", "x", "-1/x"), "0"),
    ("fundamental_theorem", ("0, (x, 0, 1/2)", "x", "1"), ("0, (x, 0, 1)", "x", "floor(x)"), "1"),
    ("fundamental_theorem", ("1, (x, 0, 1)", "x", "x"), ("1, (x, 1, 0)", "x", "7*x"), "1/2"),
    (
        "improper_integral",
        ("0, (x, 0, 1)", "x", "0", "0", "0"),
        ("0, (x, 0, 0)", "x", "floor(x)", "0", "-1"),
        "1/2",
    ),
    (
        "divergent_antiderivative",
        ("1/x, (x, 0, 1)", "x", "log(x)", 0),
        ("1, (x, 0, 1)", "x", "log(x)", 0),
        "1/2",
    ),
    ("empty_integral", ("x, (x, 1, 2/2)",), ("x, (x, 1, 2)",), "1"),
    ("integral_restriction", ("1/x, (x, 1, 3)", "1", "2"), ("1/x, (x, 1, 3)", "0", "2"), "1"),
    (
        "integral_linearity",
        ("2*x, (x, 0, 1)", (("2", "t, (t, 0, 1)"),)),
        ("2*x, (x, 0, 1)", (("3", "t, (t, 0, 1)"),)),
        "1/2",
    ),
    (
        "integration_by_substitution",
        ("2*x, (x, 0, 1)", "x", "x**2", 1, "1, (u, 0, 1)"),
        ("2*x, (x, -1, 2)", "x", "x**2", 1, "1, (u, 1, 4)"),
        "-1/2",
    ),
    (
        "integrand_comparison",
        ("x, (x, 0, 1)", "1, (x, 0, 1)", "<"),
        ("x, (x, 1, 0)", "1, (x, 1, 0)", "<="),
        "1/2",
    ),
    (
        "integrand_comparison",
        ("x, (x, 0, 0)", "1, (x, 0, 0)", "<="),
        ("x, (x, 0, 0)", "1, (x, 0, 0)", "<"),
        "0",
    ),
    ("continuous_integrand", ("1/x, (x, 1, 2)",), ("1/x, (x, 0, 1)",), "0"),
    ("dominated_integrand", ("-x, (x, 0, 1)", "1, (x, 0, 1)"), ("-1/x, (x, 0, 1)", "1, (x, 0, 1)"), "1/2"),
    (
        "power_test",
        ("1/x**2, (x, 1, oo)", "x", (("0", "1"), ("2", "1"))),
        ("1/x, (x, 1, oo)", "x", (("0", "1"), ("1", "1"))),
        "2",
    ),
    (
        "power_test",
        ("1/sqrt(x), (x, 0, 1)", "x", (("1/2", "1"), ("0", "1"))),
        ("1/x, (x, 0, 1)", "x", (("1", "1"), ("0", "1"))),
        "1/2",
    ),
    ("harmonic_divergence", ("1/x, (x, 0, 1)", "x", 0, "1"), ("1, (x, 0, 1)", "x", 0, "0"), "1/2"),
    ("quadrature", ("sqrt(x), (x, 0, 1)", "0", "1", 8), ("sqrt(x), (x, -1, 1)", "-9", "9", 2), "-1/2"),
]


@pytest.mark.parametrize(("name", "sound", "unsound", "point"), INSTANCES)
def test_a_bad_instance_has_a_false_premise(name, sound, unsound, point):
    assert not has_false_premise(stated(name, *sound), point)
    assert has_false_premise(stated(name, *unsound), point)


@pytest.mark.parametrize(
    "instance",
    [
        ("fundamental_theorem", "exp(-x), (x, 0, oo)", "x", "-exp(-x)"),
        ("fundamental_theorem", "t*x, (t, 0, 1)", "x", "x**3/3"),
        ("fundamental_theorem", "x", "x", "x"),
        ("improper_integral", "1, (x, 0, oo)", "x", "x", "0", "oo"),
        ("divergent_antiderivative", "1, (x, 0, 1)", "x", "x", -1),
        ("empty_integral", "x, (x, a, oo)"),
        ("integral_additivity", "x, (x, 0, 1)", "oo"),
        ("integral_linearity", "x, (x, 0, 1)", (("1", "x, (x, 0, 2)"),)),
        ("integration_by_substitution", "1, (x, 0, 1)", "x", "x", 2, "1, (u, 0, 1)"),
        ("integrand_comparison", "x, (x, 0, 1)", "1, (x, 0, 2)", "<="),
        ("integrand_comparison", "x, (x, 0, 1)", "1, (x, 0, 1)", ">"),
        ("continuous_integrand", "1, (x, 0, oo)"),
        ("dominated_integrand", "sin(y[floor(x)]), (x, 0, 1)", "1, (x, 0, 1)"),
        ("power_test", "1/x, (x, 0, 1)", "x", (("0", "oo"), ("0", "1"))),
        ("power_test", "1/x, (x, 0, 1)", "x", (("x", "0"), ("0", "1"))),
        ("quadrature", "x, (x, 0, 1)", "0.51", "1", 20),
        ("quadrature", "x, (x, 0, 1)", "0", "0.49", 20),
        ("quadrature", "t, (x, 0, 1)", "0", "1", 20),
        ("quadrature", "1/x, (x, 0, 1)", "0", "1000", 20),
        ("gamma_integral", ("oo", "1", "1")),
        ("harmonic_divergence", "1/x, (x, 0, 1)", "x", -1, "1"),
        ("integral_reversal", "x"),
        ("dominated_integrand", "1, (x, 0, oo)", "1, (x, 0, 1)"),
        ("dominated_integrand", "Piecewise((0, x < oo), (1, True)), (x, 0, 1)", "1, (x, 0, 1)"),
    ],
)
def test_arguments_of_the_wrong_shape_are_refused(instance):
    with pytest.raises(Refused):
        stated(*instance)


# In each row the conclusion is false, and the last entry is the premise that fails.
ONLY_OBSTACLES = [
    ("improper_integral", "1, (x, 0, 1)", "x", "0", "0", "0", "ForAll(0 >= x or x >= 1 or 0 == 1, x)"),
    ("divergent_antiderivative", "1, (x, 0, 0)", "x", "1/x", 0, "0 < 0"),
    (
        *("divergent_antiderivative", "1, (x, 0, 1)", "x", "x", 0),
        "not Tends(Limit(x, x, 0, '+'), Limit(x, x, 0, '+'))",
    ),
    ("integral_additivity", "1, (x, 0, oo)", "1", "Converges(Integral(1, (x, 1, oo)))"),
    ("integral_restriction", "1/x, (x, 0, 2)", "0", "1", "Converges(Integral(1/x, (x, 0, 2)))"),
    ("integral_linearity", "1, (x, 1, 0)", (), "1 <= 0"),
    ("integral_linearity", "1, (x, 0, oo)", (("1", "1, (x, 0, oo)"),), "Converges(Integral(1, (x, 0, oo)))"),
    ("integration_by_substitution", "7, (x, 1, 0)", "x", "x", 1, "1, (u, 1, 0)", "1 < 0"),
    (
        *("integration_by_substitution", "1/x, (x, 0, 1)", "x", "x", 1, "1/u, (u, 0, 1)"),
        "Converges(Integral(1/u, (u, 0, 1)))",
    ),
    (
        *("integration_by_substitution", "1, (x, 0, 1)", "x", "x", 1, "1, (u, -1, 1)"),
        "Tends(Limit(x, x, 0, '+'), -1)",
    ),
    (
        *("integration_by_substitution", "1, (x, 0, 1)", "x", "-x", -1, "1, (u, -2, 0)"),
        "Tends(Limit(-x, x, 1, '-'), -2)",
    ),
    ("integrand_comparison", "2, (x, 0, 1)", "1, (x, 0, 1)", "<", "ForAll(0 >= x or x >= 1 or 2 < 1, x)"),
    ("integrand_comparison", "-1, (x, 0, oo)", "0, (x, 0, oo)", "<", "Converges(Integral(-1, (x, 0, oo)))"),
    ("integrand_comparison", "0, (x, 0, oo)", "1, (x, 0, oo)", "<", "Converges(Integral(1, (x, 0, oo)))"),
    ("continuous_integrand", "1/x, (x, 1, 0)", "1 <= 0"),
    ("dominated_integrand", "1/x, (x, 1, 0)", "0, (x, 1, 0)", "1 <= 0"),
    ("dominated_integrand", "1, (x, 0, oo)", "2, (x, 0, oo)", "Converges(Integral(2, (x, 0, oo)))"),
    ("power_test", "1/x, (x, 1, -1)", "x", (("0", "1"), ("0", "-1")), "1 < -1"),
    (
        *("power_test", "1/x, (x, -1, 1)", "x", (("0", "-1"), ("0", "1"))),
        "ForAll(-1 >= x or x >= 1 or x != 0, x)",
    ),
    ("power_test", "1/x, (x, 0, 1)", "x", (("0", "1"), ("0", "1")), "Tends(Limit(1/x, x, 0, '+'), 1)"),
    ("power_test", "1, (x, 0, oo)", "x", (("0", "1"), ("2", "1")), "Tends(Limit(x**2*1, x, oo), 1)"),
    ("harmonic_divergence", "1/x, (x, 0, 0)", "x", 0, "1", "0 < 0"),
    ("harmonic_divergence", "1, (x, 0, 1)", "x", 0, "1", "Tends(Limit(x*1, x, 0, '+'), 1)"),
]


@pytest.mark.parametrize("row", ONLY_OBSTACLES, ids=str)
def test_the_premise_that_blocks_a_false_conclusion_is_asked_for(row):
    *instance, obstacle = row
    assert obstacle in map(str, stated(*instance).premises)


def test_each_end_needs_its_own_limit():
    premises = stated("improper_integral", "exp(-x), (x, 0, oo)", "x", "-exp(-x)", "-1", "0").premises
    assert tends(parse("Limit(-exp(-x), x, 0, '+')"), parse("-1")) in premises
    assert tends(parse("Limit(-exp(-x), x, oo)"), parse("0")) in premises


@pytest.mark.parametrize(
    ("instance", "parts"),
    [
        (("integral_reversal", "1/x, (x, a, b)"), ["1/x, (x, b, a)"]),
        (("integral_additivity", "1/x, (x, a, b)", "c"), ["1/x, (x, a, c)", "1/x, (x, c, b)"]),
    ],
)
def test_a_range_is_rearranged_only_if_its_parts_converge(instance, parts):
    facts = [converges(read(part)) for part in parts]
    proof = Proof("apply", (instance[0], *read(instance[1:])), (Proof("assumption"),) * len(parts))
    goal = converges(read(instance[1]))
    assert verify(proof, sequent(goal, *facts)) == ()
    with pytest.raises(Refused):
        verify(proof, sequent(goal, *facts[1:]))


def test_an_end_that_is_named_like_the_variable_is_not_captured():
    (_, inside) = stated("continuous_integrand", "1/x, (x, 1, x)").premises
    assert X in inside.free


# Values for the parameters in alphabetical order: inside the conditions, and outside them.
PARAMETERS = {
    "gamma_integral": (["2 3 1/2", "2 -1 -5/2"], "2 3 -1"),
    "logarithmic_gamma_integral": (["-1/2 3/2"], "-1 0"),
    "beta_integral": (["3 -1/3 1/2"], "3 -1 0"),
    "reflection_integral": (["2 3 4 1/2"], "2 3 1 0"),
    "half_line_beta_integral": (["2 3 3 -3/2 1/2"], "2 3 2 -1/2 0"),
    "wallis_integral": (["-1/3 5/2"], "-1 0"),
    "log_sine_integral": ([""], None),
    "dirichlet_integral": (["2 -3", "1 1/2"], "-1 1"),
    "gaussian_fourier_integral": (["2 3"], "0 1"),
    "cauchy_fourier_integral": ([], "1 1 -1"),
}


@pytest.mark.parametrize("name", CLASSICAL)
def test_a_classical_value_agrees_with_quadrature(name):
    inside, outside = PARAMETERS[name]
    assert outside is None or has_false_premise(stated(name, tuple(outside.split())), "0")
    for values in inside:
        statement = stated(name, tuple(values.split()))
        integral, value = conjuncts(statement.conclusion)[1].args
        with precision(64):
            assert Evaluator({}).holds(statement.premises[0])
            assert abs(enclose(integral, 24) - Evaluator({}).value(value)) < 1e-5


def test_the_cauchy_transform_agrees_with_oscillatory_quadrature():
    value = conjuncts(stated("cauchy_fourier_integral", ("2", "-1", "3")).conclusion)[1].args[1]
    expected = mpmath.quadosc(lambda x: mpmath.cos(x) / (3 + 2 * x**2), [0, mpmath.inf], omega=1)
    with precision(64):
        assert abs(Evaluator({}).value(value) - float(expected)) < 1e-10
