"""The theorems on finite sums and convexity hold at small points, need each premise, and refuse misuse."""

from itertools import product

import pytest
from flint import fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, precision
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import state
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.core.syntax.terms import variables

NAMES = {"integers": ["i", "j", "k", "m", "n"], "functions": ["f"], "vectors": ["u"]}
CONVEX = read_claim({"claim": "f(x) == f(x)", "given": ["Convex(f)"], **NAMES}).given[0]


def read(value):
    if isinstance(value, tuple):
        return tuple(map(read, value))
    if isinstance(value, str):
        return read_claim({"claim": f"{value} == {value}", **NAMES}).goal.args[0]
    return value


class Squaring(Evaluator):
    """Reads f as the square."""

    def compute(self, node):
        return self.value(node.args[0] ** 2) if node.op == "apply" else super().compute(node)


def holds(formula, point):
    if formula.op == "ForAll":
        return all(holds(formula.args[0], {**point, formula.bound: fmpq(i)}) for i in range(-2, 5))
    if formula.op in ("and", "or"):
        return (all if formula.op == "and" else any)(holds(part, point) for part in formula.args)
    with precision(64):
        return formula is CONVEX or Squaring(point).holds(formula)


def outcomes(name, *args):
    """Whether the premises hold, and whether the conclusion does, at each small point."""
    statement = state(name, read(args))
    free = variables(statement.formula)
    points = (dict(zip(free, map(fmpq, at), strict=True)) for at in product(range(-1, 4), repeat=len(free)))
    return {(all(holds(p, at) for p in statement.premises), holds(statement.conclusion, at)) for at in points}


ROWS = "Sum(Sum(i*j**2, (j, 1, i)), (i, 1, n))"


@pytest.mark.parametrize(
    "instance",
    [
        ("order_of_summation", ROWS, "Sum(Sum(i*j**2, (i, j, n)), (j, m, n))"),
        ("order_of_summation", ROWS, "Sum(Sum(x*i*j**2, (i, j, n)), (j, 1, n))"),
        ("order_of_summation", ROWS, "Sum(Sum(i*j**2, (i, j, m)), (j, 1, n))"),
        ("term_of_sum", "Sum(i + x, (i, 0, n))", "i"),
        ("term_of_sum", "Sum(x, (i, 1, n))", "m"),
        ("cauchy_schwarz_for_sums", "Sum(x*i, (i, 1, n))", "Sum(i**2, (i, 1, m))", "Sum(1, (i, 1, n))"),
        (
            "cauchy_schwarz_for_sums",
            "Sum(i - x, (i, 1, n))",
            "Sum(i - x, (i, 1, n))",
            "Sum(x*(i - 2), (i, 1, n))",
        ),
        ("convex_combination", CONVEX, "z", (("x", "1"), ("y", "2"))),
    ],
    ids=lambda instance: instance[0],
)
def test_the_premises_hold_somewhere_and_fail_wherever_the_conclusion_does(instance):
    found = outcomes(*instance)
    assert {(True, True), (False, False)} <= found
    assert (True, False) not in found


@pytest.mark.parametrize(
    "instance",
    [
        ("absolute_sum", "Sum(i - x, (i, 1, n))"),
        ("diagonal_of_sum", "Sum(Sum(i*j**2 + x, (j, m, n)), (i, m, n))"),
        ("diagonal_of_sum", "Sum(Sum(k*m**2 + i, (m, 1, j)), (k, 1, j))"),
    ],
)
def test_a_theorem_without_premises_holds_everywhere(instance):
    assert outcomes(*instance) == {(True, True)}


def test_jensen_asks_for_weights_and_for_their_mean():
    statement = state("jensen_for_sums", read((CONVEX, "z", "Sum(p[i], (i, 1, n))", "x[i]")))
    assert [*map(str, statement.premises[2:])] == [
        "Sum(p[i], (i, 1, n)) == 1",
        "z == Sum(p[i]*x[i], (i, 1, n))",
    ]
    assert statement.premises[0] is CONVEX and "p[i] >= 0" in str(statement.premises[1])
    assert str(statement.conclusion) == "f(z) <= Sum(p[i]*f(x[i]), (i, 1, n))"


def test_the_slope_of_a_supporting_line_depends_on_its_point_alone():
    statement = state("convex_support", read((CONVEX, "k", "y")))
    slope = statement.conclusion.args[1].args[1].args[0]
    assert statement.premises == (CONVEX,)
    assert str(slope) == "Sup(k_*(f(k) - f(k - 1/k_)), (k_, 1, oo))"


@pytest.mark.parametrize(
    "instance",
    [
        ("order_of_summation", "Sum(Sum(x[i, j], (j, 1, oo)), (i, 1, n))", ROWS),
        ("order_of_summation", ROWS, "Product(Sum(i, (i, j, n)), (j, 1, n))"),
        ("diagonal_of_sum", ROWS),
        ("diagonal_of_sum", "Sum(Sum(j, (j, 1, i)), (i, 1, i))"),
        ("term_of_sum", "Sum(x[i], (i, 1, n))", "1/2"),
        ("term_of_sum", "Product(x[i], (i, 1, n))", "1"),
        ("absolute_sum", "Sum(x[i], (i, 1, oo))"),
        ("cauchy_schwarz_for_sums", "Sum(1, (i, 1, n))", "Product(1, (i, 1, n))", "Sum(1, (i, 1, n))"),
        ("convex_support", CONVEX, "u", "u"),
        ("convex_support", "f(0)", "x", "y"),
        ("convex_combination", CONVEX, "u", (("1", "x"),)),
        ("convex_combination", CONVEX, "x", ()),
        ("jensen_for_sums", CONVEX, "z", "Sum(p[i], (i, 1, oo))", "x[i]"),
    ],
)
def test_other_arguments_are_refused(instance):
    arguments = read(instance[1:])
    with pytest.raises(Refused):
        state(instance[0], arguments)
