"""The repairs and assumptions of Section 4 hold on random finite models."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from symbolic_dkl.proofs import function_classes as classes
from symbolic_dkl.proofs import (
    lemma_4_1,
    lemma_4_2,
    lemma_b_1,
    lemma_b_2,
    margin_risks,
    remark_4_4,
    theorem_4_3,
)

from symbolic_dkl.derivations import Model, holds_in
from symbolic_dkl.models import FunctionClass, pseudo_dimension

EXAMPLES = 15
HALF = Fraction(1, 2)
GRID = [-1, -HALF, 0, HALF, 1]

radii = st.integers(1, 8).map(lambda eighths: Fraction(eighths, 8))


def tables(points, values=GRID):
    rows = st.tuples(*[st.sampled_from(values)] * len(points))
    return st.lists(rows, min_size=2, max_size=4, unique=True).map(lambda rows: FunctionClass(rows, points))


@st.composite
def stacks(draw, least=1, most=3):
    outer = draw(st.lists(tables(GRID), min_size=least - 1, max_size=most - 1))
    layers = (draw(tables(range(3))), *outer)
    rho = max(HALF, classes.max_lipschitz.definition(layers))
    growth = sum(rho**k for k in range(len(layers)))
    d = classes.max_pdim.definition(layers)
    sizes = {"l": len(layers), "d": d, "n": d + draw(st.integers(0, 1)), "A": 1, "rho": rho, "S": growth}
    return {"F": layers, "eps": draw(radii), "a": HALF, "b": draw(radii) + HALF, **sizes}


@st.composite
def compositions(draw):
    outer = draw(tables(GRID))
    return {
        "F": draw(tables(range(3))),
        "G": outer,
        "rho": classes.lipschitz.definition(outer),
        "a": draw(radii),
        "b": draw(radii),
        "n": draw(st.integers(1, 3)),
    }


@st.composite
def single_layers(draw):
    layer = draw(tables(range(3), [0, Fraction(1, 4), HALF, 1]))
    d = pseudo_dimension(layer)
    return {"F": layer, "d": d, "k": d, "n": draw(st.integers(d, 3)), "r": 1, "A": 1, "eps": draw(radii)}


@st.composite
def learning_problems(draw, n):
    functions = draw(tables(range(2)))
    pairs = [(x, draw(st.sampled_from([1, -1]))) for x in range(2)]
    # Near its mean, so that most samples are typical.
    first = n // 2 + draw(st.integers(-1, 1))
    return {
        "F": functions,
        "f": draw(st.sampled_from(margin_risks.members(functions))),
        "P": dict.fromkeys(pairs, HALF),
        "D": (pairs[0],) * first + (pairs[1],) * (n - first),
        "d": pseudo_dimension(functions),
        "gamma": draw(radii),
        "t": draw(radii),
        **{"n": n, "l": 1, "A": 1, "rho": 1, "S": 1, "delta": Fraction(1, 10)},
    }


CASES = {
    "cover-not-empty": (classes.cover_not_empty, stacks()),
    "wider-cover": (classes.wider_cover, stacks()),
    "shift": (classes.shift, stacks()),
    "top-layer": (classes.top_layer, stacks()),
    "only-layer": (classes.only_layer, stacks(most=1)),
    "lower-layers": (classes.lower_layers, stacks(least=2)),
    "peel": (classes.peel, stacks(least=2)),
    "product-cover": (lemma_4_1.product_cover, compositions()),
    "lipschitz-modulus": (lemma_4_1.lipschitz_modulus, compositions()),
    "lemma-4.1": (lemma_4_1.repaired, compositions()),
    "lemma-B.1": (lemma_b_1.repaired, single_layers()),
    "one-layer": (lemma_4_2.one_layer, single_layers()),
    "induction": (lemma_4_2.all_layers, stacks()),
    "lemma-4.2": (lemma_4_2.repaired, stacks()),
    "lemma-B.2": (lemma_b_2.repaired, learning_problems(30)),
    "confidence": (margin_risks.confidence, learning_problems(6)),
    # Large enough for the bound to be below 1.
    "theorem-4.3": (theorem_4_3.repaired, learning_problems(200)),
    "remark-4.4": (remark_4_4.repaired, learning_problems(200)),
}


@pytest.mark.parametrize("name", CASES)
def test_holds_on_random_models(name):
    statement, models = CASES[name]
    outcomes = []

    @settings(max_examples=EXAMPLES, derandomize=True, deadline=None, database=None)
    @given(models)
    def holds(values):
        outcomes.append(holds_in(statement, Model(**values)))
        assert outcomes[-1] is not False

    holds()
    assert outcomes.count(True) >= len(outcomes) / 2


def test_tail_counts_every_order_of_a_sample():
    functions = FunctionClass([[1, -1], [-1, 1]])
    law = {(0, 1): Fraction(1, 3), (1, 1): Fraction(2, 3)}
    # The first function errs on 2/3 of the law, and on none of the sample with probability 1/27.
    assert margin_risks.ERRORS.tail(functions, law, 3, HALF, Fraction(2, 3)) == Fraction(1, 27)
    assert margin_risks.ERRORS.tail(functions, law, 3, HALF, Fraction(1, 3)) == Fraction(1 + 6 + 8, 27)


def test_a_margin_of_exactly_gamma_counts_as_an_error():
    # One function covers this class at gamma/2, so a strict count would escape the bound of Lemma B.2.
    functions = FunctionClass(product([0, HALF, 1], repeat=2))
    assert classes.N.definition(HALF, functions, 2) == 1
    assert margin_risks.margin_error.definition({0: 1, 1: 0}, ((0, 1),), 1) == 1
