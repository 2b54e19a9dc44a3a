"""The bound on a term near 0 holds at points there, and is not given where the term outgrows every power."""

import pytest
from flint import arb

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, exact, precision
from symbolic_dkl.core.enclosures.growth import NearZero
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import var

T = var("t")


@pytest.mark.parametrize(
    "source",
    [
        "1 - cos(t)",
        "t - 1/t + log(t)",
        "sqrt(t*Abs(sin(1/t)))",
        "t**pi",
        "t**t",
        "log(-log(t))",
        "log(1 + sqrt(t))",
        "exp(-1/t)/t**3",
        "1/cosh(1/t)",
        "1/(exp(1/t) - 1)",
        "tan(sqrt(t))",
        "atan(1/t) + erfc(log(t))",
        "Min(t, 1/100)",
        "Piecewise((1/t, t < 1/100), (-t, True))",
    ],
)
@pytest.mark.parametrize("depth", [2, 8])
def test_the_growth_holds_from_the_edge_inwards(source, depth):
    f = parse(source)
    with precision(256):
        size, power, logs = NearZero(T, depth).of(f)
        for log in map(arb, (depth, depth + 1, 3 * depth, 40)):
            scale = (-log * exact(power)).exp() * log ** arb(exact(logs))
            assert arb(Evaluator({T: (-log).exp()}).value(f)).overlaps(size * scale)


@pytest.mark.parametrize("source", ["exp(1/t)", "1/sin(1/t)", "tan(1/t)", "1/(t - 1/100)"])
def test_a_term_that_no_power_bounds_has_no_growth(source):
    with precision(64), pytest.raises(NoValue):
        NearZero(T, 2).of(parse(source))
