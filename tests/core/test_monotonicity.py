"""Premises without which the order of a function's values would be wrong."""

from symbolic_dkl.core.kernel.rules import state
from symbolic_dkl.core.syntax.parser import parse


def test_the_mean_value_theorem_needs_the_sign_of_the_slope():
    statement = state("mean_value", (*map(parse, ("-x", "x", "0", "1")), ">"))
    assert "ForAll(0 >= x or x >= 1 or -1 > 0, x)" in map(str, statement.premises)


def test_a_concave_function_must_not_jump_up_at_an_end():
    statement = state("concave_function", tuple(map(parse, ("floor(x) - x", "x", "0", "1", "1/2"))))
    assert "ForAll(0 > x or x > 1 or floor(x) != x, x)" in map(str, statement.premises)
