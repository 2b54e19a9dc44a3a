import pytest

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import state
from symbolic_dkl.core.syntax.parser import parse


def approach(limit, value, point, relation=">"):
    return state("monotone_approach", (parse(limit), parse(value), parse(point), relation))


def test_a_function_above_its_limit_at_infinity_must_decrease():
    statement = approach("Limit(exp(-x), x, oo)", "0", "a")
    assert str(statement.conclusion) == "exp(-a) > 0"
    assert "exp(-x)*(-1) < 0" in str(statement.premises[2])


def test_the_point_lies_on_the_limits_side():
    assert str(approach("Limit(x*log(x), x, 0, '+')", "0", "a", "<").premises[0]) == "0 < a"
    assert str(approach("Limit(x, x, 0, '-')", "0", "a", "<").premises[0]) == "a < 0"


def test_the_value_must_be_the_limit_and_the_function_must_not_jump_at_the_point():
    premises = approach("Limit(1/x + ceiling(x), x, 0, '+')", "0", "a").premises
    assert str(premises[1]) == "a != 0 and floor(a) != a"
    assert str(premises[3]) == "Tends(Limit(1/x + ceiling(x), x, 0, '+'), 0)"


@pytest.mark.parametrize(
    "args",
    [
        ("Limit(x, x, 0)", "0", "a"),
        ("Limit(x, x, oo)", "oo", "a"),
        ("Limit(x, x, oo)", "0", "x"),
        ("Limit(x, x, oo)", "0", "a", "!="),
        ("x + 1", "0", "a"),
    ],
)
def test_refusals(args):
    with pytest.raises(Refused):
        approach(*args)
