"""The repairs and assumptions of Section 5 hold on random finite models."""

from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from symbolic_dkl.proofs import (
    kernel_balls,
    lemma_5_1,
    lemma_5_2,
    lemma_5_3,
    ramp_risks,
    remark_5_5,
    theorem_5_4,
)
from symbolic_dkl.proofs.kernel_classes import DeepKernels, d_k_max, d_k_min

from symbolic_dkl.derivations import Model, holds_in
from symbolic_dkl.models import FunctionClass, KernelClass, kernel_pseudo_dimension

POINTS = range(3)
EXAMPLES = 12
HALF = Fraction(1, 2)

# Features of length at most 1 give kernels with a diagonal of at most 1.
halves = st.sampled_from([0, HALF, -HALF])
features = st.tuples(*[st.tuples(halves, halves) | st.sampled_from([(1, 0), (-1, 0), (0, 1)])] * len(POINTS))


def dot(u, v):
    return sum(a * b for a, b in zip(u, v, strict=True))


def kernels_of(maps):
    return KernelClass([[dot(u, v) for v in phi] for u in phi] for phi in maps)


@st.composite
def domains(draw):
    maps = draw(st.lists(features, min_size=2, max_size=3, unique=True))
    layers = draw(st.lists(st.just(([(HALF, HALF)], lambda value: value**2)), max_size=1))
    kernels = DeepKernels(kernels_of(maps), *layers)
    n = draw(st.integers(2, 3))
    return {
        "Ks": kernels,
        "l": len(kernels.layers),
        "d": max(1, d_k_max.definition(kernels)),
        "A": 1,
        "n": n,
        "eps": Fraction(draw(st.integers(1, 8)), 8),
        "D": tuple(draw(st.sampled_from(POINTS)) for _ in range(n)),
        "P": {0: HALF, 1: Fraction(1, 3), 2: Fraction(1, 6)},
    }


@st.composite
def learning_problems(draw):
    maps = draw(st.lists(features, min_size=1, max_size=3))
    lam = draw(st.sampled_from([HALF, Fraction(1), Fraction(100)]))
    directions = [(1, 0), (0, -1), (Fraction(3, 5), Fraction(4, 5))]
    functions = FunctionClass([dot(w, u) / lam for u in phi] for phi in maps for w in directions)
    pairs = [(x, draw(st.sampled_from([1, -1]))) for x in POINTS]
    kernels, n = kernels_of(maps), draw(st.integers(2, 4))
    return {
        "Ks": kernels,
        "F": functions,
        "f": draw(st.sampled_from(functions.rows)),
        "Q": dict.fromkeys(pairs, Fraction(1, 3)),
        "P": dict.fromkeys(POINTS, Fraction(1, 3)),
        "Z": tuple(draw(st.sampled_from(pairs)) for _ in range(n)),
        "n": n,
        "l": 2,
        "d": max(1, kernel_pseudo_dimension(kernels)),
        "A": 1,
        "lam": lam,
        "w": 1 / lam,
        "gamma": draw(st.sampled_from([HALF, Fraction(2)])),
        "delta": draw(st.sampled_from([Fraction(1, 20), Fraction(1, 4)])),
    }


def with_outcomes(models, law):
    """Two signs and two draws, from the inputs or from the pairs, with unequal probabilities."""

    def extended(values, label, x, z):
        weights = dict(zip(values[law], (HALF, Fraction(1, 3), Fraction(1, 6)), strict=True))
        outcomes = product(product((-1, 1), repeat=2), product(weights, repeat=2))
        chances = {(signs, draws): prod(map(weights.get, draws)) / 4 for signs, draws in outcomes}
        labels = range(max(len(values["F"].rows), len(values["Ks"].grams)))
        names = {"n": 2, "k": label, "x": x, "z": z, "a": HALF * label, "Labels": labels}
        return {**values, **names, law: weights, "Probability": chances}

    return st.builds(extended, models, st.integers(0, 8), *[st.sampled_from(POINTS)] * 2)


def assert_holds(statement, models, examples=EXAMPLES):
    outcomes = []

    @settings(max_examples=examples, derandomize=True, deadline=None, database=None)
    @given(models)
    def run(values):
        outcomes.append(outcome := holds_in(statement, Model(**values)))
        assert outcome is not False

    run()
    assert outcomes.count(True) >= max(1, examples // 4), "too few models meet the hypotheses"


ABOUT_KERNELS = {
    "composition-2": lemma_5_1.composition_2,
    "composition-inf": lemma_5_1.composition_inf,
    "cover-2": lemma_5_1.repaired_2,
    "cover-inf": lemma_5_1.repaired_inf,
    "not-empty": lemma_5_1.not_empty,
    "uniform-cover": lemma_5_3.uniform_cover,
    "one-sample": lemma_5_3.on_a_sample,
    "any-depth": lemma_5_3.any_depth,
}
ABOUT_RISKS = {
    "supremum": lemma_5_2.supremum,
    "mcdiarmid": lemma_5_2.mcdiarmid,
    "symmetrisation": lemma_5_2.symmetrisation,
    "centring": lemma_5_2.centring,
    "contraction": lemma_5_2.contraction,
    "random-signs": lemma_5_2.random_signs,
    "ball": kernel_balls.ball_complexity,
    "lemma-5.2": lemma_5_2.repaired,
    "lemma-5.3": lemma_5_3.repaired,
    "theorem-5.4": theorem_5_4.repaired,
    "remark-5.5": remark_5_5.repaired,
}


@pytest.mark.parametrize("name", ABOUT_KERNELS)
def test_on_random_domains(name):
    assert_holds(ABOUT_KERNELS[name], domains())


@pytest.mark.parametrize("name", ABOUT_RISKS)
def test_on_random_learning_problems(name):
    assert_holds(ABOUT_RISKS[name], learning_problems())


def test_a_layer_combines_the_kernels_below_and_maps_them():
    kernels = DeepKernels(KernelClass([[[0]], [[1]]]), ([(HALF, HALF)], lambda value: value**2))
    assert {gram[0][0] for gram in kernels.grams} == {0, Fraction(1, 4), 1}
    assert d_k_min.definition(kernels) == 1


DEFINITIONS = [
    *("chaos_complexity", "chaos_supremum", "mean_complexity", "on_the_diagonal", "moore_aronszajn"),
    *("ball", "reproducing", "chaos_and_trace"),
]


@pytest.mark.parametrize("name", DEFINITIONS)
def test_the_definitions_for_a_ball_agree_with_the_computed_quantities(name):
    assert_holds(getattr(kernel_balls, name), with_outcomes(learning_problems(), "P"), examples=5)


@pytest.mark.parametrize("name", ["cost_complexity", "absolute_mean"])
def test_the_definitions_for_the_costs_agree_with_the_computed_quantities(name):
    assert_holds(getattr(lemma_5_2, name), with_outcomes(learning_problems(), "Q"), examples=5)


def test_the_ball_ends_at_the_norm():
    inside = ramp_risks.in_ball.definition
    functions = FunctionClass([[3, 4]])
    assert inside(functions, KernelClass([[[1, 0], [0, 1]]]), 5)
    assert not inside(functions, KernelClass([[[1, 0], [0, 1]]]), Fraction(499, 100))
    assert not inside(functions, KernelClass([[[1, 1], [1, 1]]]), 1000)


def test_the_quantile_of_a_fair_coin():
    # Of two tosses, the share of errors is off by 0 or by 1/2, equally often.
    coin = (FunctionClass([[1]]), {(0, 1): HALF, (0, -1): HALF}, 2, 1)
    assert ramp_risks.Phi_quantile.definition(*coin, HALF) == 0
    assert ramp_risks.Phi_quantile.definition(*coin, Fraction(49, 100)) == HALF
