"""Inside the core `oo` is just some number, so no condition of definedness may compare with it."""

import pytest
from support import verdict

from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import infinity, subterms

ALWAYS_ONE = "Piecewise((1, x < oo), (0, True))"


@pytest.mark.parametrize(
    "shape",
    [
        "Sum({}, (x, 1, oo))",
        "Integral({}, (x, 0, oo))",
        "Limit(x*{}, x, oo) == oo",
        "Derivative({}, x)",
        "1/{}",
    ],
)
def test_a_comparison_with_infinity_is_spelled_out_in_conditions(shape):
    conditions = defined(parse(shape.format(ALWAYS_ONE)))
    assert not [
        part for part in subterms(conditions) if part.op in RELATIONS and any(map(infinity, part.args))
    ]


@pytest.mark.parametrize(
    "infinite",
    [
        "Expectation(U**2) == oo",
        "oo <= Expectation(U**2)",
        "not Expectation(U**2) < oo",
        "Expectation(U**2) == oo or Expectation(U**2) < 1",
    ],
)
def test_a_mean_that_a_hypothesis_allows_to_be_infinite_is_not_taken_to_be_finite(infinite):
    assert verdict("Expectation(U**2) < 2", infinite, random="U") not in ("proved", "vacuous")


def test_a_hypothesis_of_finiteness_leaves_the_goal_its_own():
    assert verdict("Expectation(V**2) >= 0", "Expectation(U**2) < oo", random="U V") == "proved"
