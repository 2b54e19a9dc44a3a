"""The floating-point models that steer the search for a slip."""

import math

import numpy as np
import pytest

from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.numerics.batches import Batch
from symbolic_dkl.numerics.projection import moved_to, projected

X = np.array([0.25, 0.5])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Piecewise((1, x < 1/2), (2, x <= 1/2), (3, True))", [1, 2]),
        ("Integral(exp(t), (t, 0, x))", np.expm1(X)),
        ("Sum(x**k, (k, 1, oo))", X / (1 - X)),
        ("Sum((4*x)**k, (k, 1, oo))", [math.nan, math.nan]),
        ("1/(2*x - 1)", [-2, math.nan]),
        ("binomial(4, 8*x) + binomial(2, 3)", [6, 1]),
    ],
)
def test_a_batch_has_the_values_of_its_points(text, expected):
    with np.errstate(all="ignore"):
        assert Batch(lambda _: X, {}).value(parse(text)) == pytest.approx(expected, nan_ok=True)


def test_a_term_of_both_sides_does_not_hide_a_failure():
    assert not Batch(lambda _: X, {}).holds(parse("10**12 + x <= 10**12 + x**2")).any()


def test_a_product_with_a_factor_that_is_almost_zero_is_zero():
    batch = Batch(lambda x: X + 1e-10 * (x.name == "y"), {})
    assert batch.holds(parse("x*(x - y) == 0")).all()
    assert not batch.holds(parse("x*(x - y/2) == 0")).any()


def test_points_are_moved_onto_equations_and_inside_inequalities():
    facts = [parse(text) for text in ("x**2 + y**2 == 4", "x > 3*y", "z <= x*y")]
    tight = {facts[2]: np.array([True, False])}
    moved = projected(lambda _: X, {}, facts, tight, lambda _: True)
    batch = moved_to(moved, lambda _: X, {})
    assert all(batch.holds(fact).all() for fact in facts)
    assert batch.margin(facts[2])[0] == pytest.approx(0, abs=1e-8)
    assert all((values > 0).all() for values in moved.values())
