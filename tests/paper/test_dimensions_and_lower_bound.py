"""The assumptions and repairs of Sections 6 and 7, on random finite models."""

from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from symbolic_dkl.proofs import (
    feature_maps,
    kernel_spans,
    lemma_d_1,
    random_signs,
    remark_6_3,
    sample_classes,
    theorem_6_1,
    theorem_6_2,
    theorem_7_1,
)

from symbolic_dkl.derivations import Model, holds_in
from symbolic_dkl.models import FunctionClass, KernelClass

seeded = settings(max_examples=20, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
small = st.integers(-2, 2)


def vectors(count, width=3):
    return st.tuples(*[st.tuples(*[small] * width)] * count)


def signs(count):
    return {(pattern,): Fraction(1, 2**count) for pattern in product((-1, 1), repeat=count)}


def root_of_largest_square(*sets):
    return f"sqrt({max(square for members in sets for square in feature_maps.squares(members))})"


@st.composite
def balls(draw):
    """Points near the axes, and the corners of a cube among the weights, so that many are shattered."""
    count = draw(st.integers(1, 3))
    noise = draw(vectors(count))
    features = tuple(
        tuple((i == j) + Fraction(x, 5) for j, x in enumerate(row)) for i, row in enumerate(noise)
    )
    centre, side = draw(st.sampled_from([0, 0, 0, 2])), draw(st.integers(2, 4))
    weights = tuple(tuple(centre + side * y for y in corner) for corner in product((-1, 1), repeat=3))
    return {
        "S": features,
        "W": weights,
        "r": root_of_largest_square(features),
        "Lam": root_of_largest_square(weights),
        "t": Fraction(draw(st.integers(1, 6)), 2),
        "u": draw(st.sampled_from(weights)),
        "Probability": signs(count),
    }


@st.composite
def two_layers(draw):
    n = draw(st.integers(1, 4))
    lists = {name: draw(vectors(n)) for name in "PQS"}
    numbers = {"n": n, "c": Fraction(draw(small), 3), "j": draw(st.integers(1, n))}
    return {**lists, **numbers, "alpha": draw(st.tuples(*[small] * n)), "Probability": signs(n)}


@st.composite
def nested_classes(draw):
    rows = draw(vectors(4))
    classes = {"F": FunctionClass(rows), "H": FunctionClass(rows[: draw(st.integers(1, 4))])}
    return {**classes, "f": rows[0], "k": draw(small), "n": 3, "Labels": range(4), "Probability": signs(3)}


@st.composite
def spans(draw, most=2):
    base = KernelClass(np.outer(v, v).tolist() for v in draw(vectors(draw(st.integers(1, most)))))
    lowest = draw(st.sampled_from([0, 0, 0, -1]))
    mixes = st.tuples(*[st.integers(lowest, 3)] * len(base))
    grams = np.array(base.grams)
    chosen = draw(st.lists(mixes, min_size=4, max_size=8))
    combined = KernelClass((np.tensordot(mix, grams, 1).tolist() for mix in chosen), indefinite=True)
    outer = draw(st.sampled_from([lambda x: x, lambda x: x**3, lambda x: 2**x, lambda x: max(x, 1)]))
    exact = {value: Fraction(outer(value)) for value in combined.on_pairs().values}
    return {
        "B": base,
        "Hs": combined,
        "g": exact.__getitem__,
        "m": len(base),
        "A": f"sqrt({max(1, *exact.values())})",
        "P": {0: Fraction(1, 2), 1: Fraction(1, 4), 2: Fraction(1, 4)},
        "n": draw(st.integers(2, 3)),
        "l": 2,
    }


CASES = {
    "unit-signs": (random_signs.unit, two_layers),
    "fair-signs": (random_signs.centred, two_layers),
    "independent-signs": (random_signs.independent, two_layers),
    "trace": (feature_maps.trace, two_layers),
    "largest-feature": (feature_maps.largest_feature, two_layers),
    "cross-terms": (feature_maps.cross_terms, two_layers),
    "term-by-term": (feature_maps.term_by_term, two_layers),
    "fat-shattered": (theorem_6_1.fat_shattered, balls),
    "shattered": (theorem_6_1.shattered, balls),
    "largest-weight": (theorem_6_1.largest_weight, balls),
    "least-value": (theorem_6_1.least_of_the_values, balls),
    "fat-shattering": (theorem_6_1.fat_shattering, balls),
    "vc-dimension": (theorem_6_1.vc_dimension, balls),
    "lemma-D.1": (lemma_d_1.monotone_map, spans),
    "vector-space": (theorem_6_2.vector_space, spans),
    "steinitz": (theorem_6_2.spanning_set, spans),
    "span-dimension": (theorem_6_2.repaired_dimension, spans),
    "span-chaos": (theorem_6_2.repaired_chaos, spans),
    "one-kernel": (remark_6_3.repaired, lambda: spans(most=1)),
    "definition-3.3": (sample_classes.complexity, nested_classes),
    "supremum": (sample_classes.supremum, nested_classes),
    "labels": (sample_classes.labels, nested_classes),
    "inclusion": (sample_classes.inclusion, nested_classes),
    "larger-class": (sample_classes.larger_class, nested_classes),
    "expansion": (sample_classes.expansion_values, two_layers),
    "scaled-signs": (sample_classes.signs_as_coefficients, two_layers),
    "multiple": (theorem_7_1.multiple, two_layers),
    "khintchine-kahane": (sample_classes.khintchine_kahane, two_layers),
}


@pytest.mark.parametrize("name", CASES)
def test_holds_on_random_models(name):
    statement, models = CASES[name]
    outcomes = Counter()

    @seeded
    @given(models())
    def run(values):
        outcome = holds_in(statement, Model(**values))
        assert outcome is not False
        outcomes[outcome] += 1

    run()
    assert outcomes[True] >= outcomes.total() / 4, outcomes


def complexity_of_g_from_below(lower, upper):
    """G is infinite, so try the maximisers for several mixtures of its two constraints, scaled into both."""
    grams = [features @ features.T for features in (np.array(lower, float), np.array(upper, float))]
    inverses = [np.linalg.pinv(w * grams[0] + (1 - w) * grams[1]) for w in np.linspace(0.01, 0.99, 15)]

    def best(signs):
        target = grams[1] @ signs
        tried = [signs, *(inverse @ target for inverse in inverses)]
        return max(target @ a / np.sqrt(max(1e-12, *(a @ gram @ a for gram in grams))) for a in tried)

    n = len(lower)
    return np.mean([best(np.array(signs)) for signs in product((-1, 1), repeat=n)]) / n


@seeded
@given(two_layers())
def test_repaired_lower_bound_with_a_unit_diagonal(values):
    lower = np.array(values["P"]) / np.sqrt(12)
    upper = np.array(values["Q"]) + 0.5
    upper /= np.linalg.norm(upper, axis=1, keepdims=True)
    assert complexity_of_g_from_below(lower, upper) >= 1 / np.sqrt(8 * values["n"])


def test_a_decreasing_layer_is_not_a_monotone_span():
    base = KernelClass([[[1]]])
    rising = kernel_spans.SpanDomain(base, ([[1], [2]], lambda x: x))
    falling = kernel_spans.SpanDomain(base, ([[1], [2]], lambda x: 1 / x))
    monotone_spans = kernel_spans.monotone_spans.definition
    assert monotone_spans(rising, 1)
    assert not monotone_spans(rising, 2)
    assert not monotone_spans(falling, 1)
