"""The finite models compute what the definitions say: each is evaluated both ways."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from paper.brute_force import World
from paper.small_classes import HALF, LAW, PAPER, POINTS, SIGNS, classes, kernels, labels, lists, quick
from symbolic_dkl.proofs.finite import DeepKernels

from symbolic_dkl.models import FunctionClass, KernelClass

THRESHOLDS = (Fraction(1, 4), HALF, Fraction(3, 4))
SHATTERING = FunctionClass(lists((0, 1)))


def both_ways(name, arguments, unfolded=(), **world):
    """`arguments` are made in each world, since a metric is another object in each."""
    worlds = World(PAPER, **world), World(PAPER, unfolded=(name, *unfolded), **world)
    computed, defined = (each.use(name, *arguments(each)) for each in worlds)
    assert computed == pytest.approx(defined)


@pytest.mark.parametrize("metric", ["d_inf", "d_sup", "d_2"])
@quick
@given(data=st.data(), eps=st.sampled_from([Fraction(1, 8), Fraction(1, 4), HALF, 1]), n=st.integers(1, 2))
def test_covering_numbers(metric, data, eps, n):
    members = data.draw(classes(most=3) if metric == "d_inf" else kernels())
    sizes = range(1, len(members) + 1)
    ranges = {
        **labels(members),
        "D": lists(POINTS),
        "C": lists(range(len(members)), len(members)),
        "p": sizes,
        "N": sizes,
    }
    both_ways(
        "covering_number",
        lambda world: (world.use(metric, members, n), eps),
        (metric, "covered", "covered_on"),
        ranges=ranges,
    )


@quick
@given(classes(most=6))
@example(SHATTERING)
def test_dimensions(members):
    ranges = {**labels(members), "D": lists(POINTS), "R": lists(THRESHOLDS), "s": lists(SIGNS), "n": range(3)}
    for name, *more in [
        ("pdim",),
        ("pdim_at_most", 1),
        ("fat_shattered", 1, HALF),
        ("fat_shattered", 2, Fraction(1, 4)),
    ]:
        both_ways(name, lambda _, more=more: (members, *more), ("shattered",), ranges=ranges)


@quick
@given(classes((-1, HALF, 1), most=6))
def test_signs_and_sizes(members):
    ranges = {**labels(members), "x": POINTS, "D": lists(POINTS), "s": lists(SIGNS), "u": POINTS, "v": POINTS}
    properties = [
        ("takes_signs",),
        ("away_from_zero",),
        ("reaches_one",),
        ("between", 0, 1),
        ("lipschitz", 1),
    ]
    for name, *more in [*properties, ("sign_shattered", 1), ("sign_shattered", 2)]:
        both_ways(name, lambda _, more=more: (members, *more), ranges=ranges)


@quick
@given(kernels((0, 1), most=4))
def test_the_dimension_of_kernels_is_that_on_pairs(members):
    ranges = {
        **labels(members),
        "D": lists(lists(POINTS), 1),
        "R": lists(THRESHOLDS, 1),
        "s": lists(SIGNS, 1),
    }
    both_ways("shattered", lambda _: (members, 1), ranges=ranges)


@quick
@given(classes((-1, 0, HALF)), kernels(), st.sampled_from(lists(POINTS, 3)))
def test_complexities(members, grams, sample):
    both_ways("rademacher", lambda _: (members, sample, 3), ranges=labels(members), signs=3)
    both_ways("U_D", lambda _: (grams, sample, 3), ranges=labels(grams), signs=3)
    both_ways(
        "U_n", lambda _: (grams, LAW, 2), ("U_D", "inputs"), ranges=labels(grams), signs=2, law=LAW, draws=2
    )


@quick
@given(kernels())
def test_validity(members):
    ranges = {**labels(members), "x": POINTS, "z": POINTS, "n": [2], "D": [POINTS], "s": lists(range(-3, 4))}
    both_ways("valid", lambda _: [members], ranges=ranges)
    both_ways("diagonal_at_most", lambda _: [members, HALF], ranges=ranges)


@quick
@given(classes((-1, 0, 1)), st.sampled_from([HALF, 1, Fraction(3, 2), 3]))
def test_the_ball_of_a_kernel(members, radius):
    features = [np.array([1.0, 0.0]), np.array([1.0, 1.0])]
    ranges = {**labels(members), "x": POINTS, "W": [np.array(w, float) for w in lists(range(-2, 3))]}
    arguments = (members, KernelClass([[[1, 1], [1, 2]]]), 0, radius)
    both_ways(
        "in_one_ball", lambda _: arguments, ("in_space",), ranges=ranges, section=lambda _, h, x: features[x]
    )


@quick
@given(classes((-1, 0, Fraction(1, 4), 1)), st.sampled_from(lists(LAW)))
def test_risks(members, sample):
    defined = World(PAPER, labels(members), law=LAW, draws=1, unfolded=("costs", "risk", "worst_gap"))
    computed = World(PAPER, {})
    found = [
        world.use("worst_gap", world.use("costs", members, HALF), LAW, sample, 2)
        for world in (defined, computed)
    ]
    assert found[0] == found[1]


@quick
@given(classes(most=2), *[classes(points=(0, HALF, 1), most=2)] * 2)
def test_a_network_composes_its_layers(first, second, third):
    layers = (first, second, third)
    lower = product(range(len(first)), range(len(second)))
    ranges = {"k": list(product(lower, range(len(third)))), "x": POINTS}
    world = World(PAPER, ranges, unfolded=("network", "after"))
    assert set(world.tabulated(world.use("network", layers, 3)).rows) == set(
        third.after(second.after(first)).rows
    )


@quick
@given(kernels((0,)))
def test_a_layer_of_eq_2_combines_the_kernels_below(base):
    ranges = {"k": [(chosen, 0) for chosen in lists(range(len(base)))], "x": [(0, 0), (0, 1), (1, 1)]}
    world = World(PAPER, ranges, unfolded=("domain",))

    def squared_mean(_, inputs):
        return (world.use("item", inputs, 1) / 2 + world.use("item", inputs, 2) / 2) ** 2

    computed = DeepKernels(base, ([(HALF, HALF)], lambda value: value**2))
    assert set(world.tabulated(world.use("domain", (base, squared_mean), 2)).rows) == set(
        computed.on_pairs().rows
    )
