"""What subdivision, dominant terms and periodicity accept, and what they must refuse."""

from fractions import Fraction

import pytest

import symbolic_dkl.core.theorems  # noqa: F401
from symbolic_dkl.core.enclosures.balls import Evaluator
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import conjuncts, ge, le
from symbolic_dkl.core.syntax.parser import template
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import OO, substitute, term, var

U, V, N = var("u"), var("v"), var("n", Sort.INTEGER)


def even_tree(depth, axes="0"):
    return axes[depth % len(axes)] + 2 * even_tree(depth - 1, axes) if depth else "."


def subdivide(goal, facts, tree, variables=(U,)):
    return state("subdivision", (template(goal), conjuncts(template(facts)), variables, tree))


def expand(goal, point, facts="True", radius=Fraction(1, 8), length=6, x=U):
    goal, facts = (substitute(template(source), {U: x}) for source in (goal, facts))
    point = {"oo": OO, "-oo": -OO}.get(point) or template(point)
    return state("dominant_term", (goal, conjuncts(facts), x, point, term(radius), length))


@pytest.mark.parametrize(
    ("true", "false", "facts"),
    [
        ("u*exp(-u) < 0.375", "u*exp(-u) < 0.3678", "0 <= u <= 4"),
        ("u*(2 - u) <= 1.001", "u*(2 - u) < 1", "0 <= u <= 1"),
        ("exp(u) - u/2 >= 1", "exp(u) - u/2 > 1", "0 <= u <= 1"),
        ("Abs(sin(u) - u) < 0.1586", "Abs(sin(u) - u) < 0.1585", "-1/2 <= u <= 1"),
        ("Min(u, 1 - u) + u*u < 1.01", "Min(u, 1 - u) + u*u < 1", "0 <= u <= 1"),
        ("u - floor(u) < 1.2", "u - floor(u) < 0.99", "0.5 <= u <= 1.5"),
        ("1/(u + 2) > 0", "1/(u - 1/3)**2 > 0", "0 <= u <= 1"),
    ],
)
def test_subdivision_separates_true_bounds_from_false_ones(true, false, facts):
    assert subdivide(true, facts, even_tree(4)).premises == conjuncts(template(facts))
    with pytest.raises(Refused):
        subdivide(false, facts, even_tree(4))


@pytest.mark.parametrize("constraint", ["u**2 + v**2 <= 1", "u**2 + v**2 == 1", "1 >= u**2 + v**2"])
def test_subdivision_follows_a_constraint(constraint):
    assert subdivide("u + v < 1.43", constraint, even_tree(8, "01"), (U, V)).trusts == ("arb",)
    with pytest.raises(Refused):
        subdivide("u + v < 1.414", constraint, even_tree(8, "01"), (U, V))


def test_a_constraint_is_used_only_in_its_own_direction():
    with pytest.raises(Refused):
        subdivide("u + v < 1.5", "u + v >= 1.4 and 0 <= u <= 1 and 0 <= v <= 1", ".", (U, V))


@pytest.mark.parametrize("tree", ["", "0.", "..", "1..", "0..x"])
def test_subdivision_needs_a_whole_tree(tree):
    with pytest.raises(Refused):
        subdivide("u < 2", "0 <= u <= 1", tree)


def test_only_an_integer_variable_skips_the_gap_between_halves():
    def between_0_and_1(x):
        return state("subdivision", (ge(x * x, x), (ge(x, 0), le(x, 1)), (x,), "0.."))

    assert between_0_and_1(N).conclusion is ge(N * N, N)
    with pytest.raises(Refused):
        between_0_and_1(U)


@pytest.mark.parametrize(
    ("true", "false", "point", "facts"),
    [
        ("exp(u) >= 1 + u", "exp(u) > 1 + u", "0", "True"),
        ("sin(u) <= u", "sin(u) <= u - u**3/6", "0", "u >= 0"),
        ("sin(u)/u < 1", "sin(u)/u < 1 - u**2", "0", "u != 0"),
        ("u*log(u) > -0.4", "u*log(u) > -0.25", "0", "u > 0"),
        ("log(u) <= u/E", "log(u) < u/E", "E", "True"),
        ("u**3 < exp(u)", "u**4 < exp(u)", "oo", "True"),
        ("atan(u) > -pi/2", "atan(u) > -pi/2 - 1/u", "-oo", "True"),
        ("u + 2*sin(u) > 5", "u*sin(u) < 100", "oo", "True"),
        ("exp(-v*u) < 1/u", "exp(-(v - 1)*u) < 1/u", "oo", "1 <= v <= 2"),
        ("u*u >= 0", "u/u > 0", "0", "True"),
        ("Abs(u) >= 0", "sqrt(u) >= 0", "0", "True"),
        ("floor(u) <= 1", "floor(u) >= 1", "1", "True"),
    ],
)
def test_dominant_term_separates_true_bounds_from_false_ones(true, false, point, facts):
    assert expand(true, point, facts).conclusion is template(true)
    with pytest.raises(Refused):
        expand(false, point, facts)


def test_dominant_term_holds_only_on_its_neighbourhood():
    assert expand("u > 7", "oo").premises == (ge(U, 8),)
    assert expand("u < 2", "1").premises == (template("u >= 7/8 and u <= 9/8"),)


def test_constants_that_only_seem_equal_are_left_as_a_premise():
    statement = expand("u**2 + 1 >= sqrt(1 + exp(-1000)) + pi - pi", "0")
    unproved = [p for p in statement.premises if not p.free]
    assert unproved and not all(Evaluator({}).holds(p) for p in unproved)


def test_only_an_integer_variable_is_alone_near_an_integer():
    assert expand("u**2 >= u", "1", x=N).trusts == ("arb",)
    with pytest.raises(Refused):
        expand("u**2 >= u", "1")


@pytest.mark.parametrize(
    "change", [{"radius": 1}, {"radius": Fraction(-1, 2)}, {"length": 0}, {"point": "v"}]
)
def test_dominant_term_checks_its_arguments(change):
    with pytest.raises(Refused):
        expand(**{"goal": "u*u >= 0", "point": "0", **change})


def test_periodicity_asks_for_a_whole_period():
    (premise,) = state("periodicity", (template("sin(u/2) + cos(2*u/3 + v) < 2"), U)).premises
    assert premise.args[0].args[:2] == (template("-6*pi > u"), template("u > 6*pi"))


@pytest.mark.parametrize("source", ["u*sin(u)", "sin(u*u)", "sin(pi*u)", "sin(v*u)", "sin(1/u)", "tan(u)"])
def test_periodicity_refuses_other_terms(source):
    with pytest.raises(Refused):
        state("periodicity", (le(template(source), 1), U))
