"""Each citation holds in the small models that meet its hypotheses, among which some kernels are invalid."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from paper.brute_force import World
from paper.small_classes import HALF, LAW, PAPER, POINTS, classes, kernels, labels, lists, quick

from symbolic_dkl.derivations import Argued, Cited
from symbolic_dkl.models import KernelClass

LEVELS = st.sampled_from([Fraction(1, 8), Fraction(1, 4), HALF, 1])
NUMBERS = (-1, 0, HALF, 1)
SAMPLES = lists(LAW)
DRAWN = {"law": LAW, "draws": 2}


def table(draw, keys, values=NUMBERS):
    return {key: draw(st.sampled_from(values)) for key in keys}


def mcdiarmid(draw):
    phi = table(draw, SAMPLES)
    weights = [max(phi[a] - phi[b] for a, b in lists(SAMPLES) if a[1 - i] == b[1 - i]) for i in (0, 1)]
    world = World(PAPER, {"D": SAMPLES, "D2": SAMPLES}, **DRAWN, phi=phi.get, weight=lambda i: weights[i - 1])
    return world, {"t": draw(LEVELS)}


def of_losses(draw):
    losses = draw(classes(points=tuple(LAW)))
    return World(PAPER, labels(losses), signs=2, **DRAWN), {"G": losses, "k": 0, "B": 1, "t": draw(LEVELS)}


def hoeffding_signs(draw):
    numbers = tuple(table(draw, range(4)).values())
    return World(PAPER, {}, signs=4), {
        "R": numbers,
        "n": 4,
        "b": sum(x * x for x in numbers),
        "t": 3 * draw(LEVELS),
    }


def contraction(draw):
    members, bend = draw(classes(NUMBERS)), draw(st.sampled_from([abs, lambda u: min(u, 0), lambda u: u * u]))
    world = World(PAPER, {**labels(members), "u": NUMBERS, "v": NUMBERS}, signs=2, psi=lambda _, u: bend(u))
    world.unfolded = ("rademacher",)
    outer = lambda k, x: bend(members.rows[k][x])  # noqa: E731
    return world, {"F": members, "G": outer, "D": POINTS, "D2": POINTS, "B": 1, "rho": 1}


def khintchine_kahane(draw):
    vectors = table(draw, (1, 2, 3), lists(NUMBERS))
    return World(PAPER, {}, signs=3, vector=lambda i: np.array(vectors[i], float)), {
        "n": draw(st.integers(1, 3))
    }


def two_samples(draw):
    """Events of the first draw of each sample."""
    happens = table(draw, SAMPLES, (0, 1))

    def event(*samples):
        return happens[tuple(world.use("item", sample, 1) for sample in samples)]

    def phi(sample):
        return sum(mass * happens[sample[0], z] for z, mass in LAW.items())

    world = World(PAPER, dict.fromkeys(("D", "D2"), lists(LAW, 1)), signs=1, **DRAWN, event=event, phi=phi)
    return world, {"n": 1, "b": max(Fraction(happens[a, b] + happens[b, a], 2) for a, b in SAMPLES)}


def of_a_class(draw):
    members, bend = (
        draw(classes(most=6)),
        draw(st.sampled_from([math.ceil, lambda u: u * u, lambda u: abs(2 * u - 1)])),
    )
    world = World(PAPER, dict.fromkeys("uv", (0, HALF, 1)))
    return world, {"F": members, "g": bend, "r": 1, "d": draw(st.integers(1, 2)), "eps": draw(LEVELS)}


def of_a_span(draw):
    members, count = draw(classes(NUMBERS, range(3))), draw(st.integers(1, 2))
    basis = lambda k, x: members.rows[k % len(members)][x]  # noqa: E731
    return World(PAPER, {"k": lists((-1, 0, 1)), "x": range(3)}), {"F": basis, "m": count}


def about(grams, eps=HALF, d=1):
    def section(_, h, x):
        values, vectors = np.linalg.eigh(np.array(grams.grams[h], float))
        return (vectors * np.sqrt(np.abs(values)))[x]

    world = World(
        PAPER,
        {"t": [Fraction(1, 8), 1]},
        signs=2,
        section=section,
        entropy=lambda _: math.log(1.01 + len(grams)),
    )
    return world, {"Ks": grams, "h": 0, "x": 0, "z": 1, "D": POINTS, "r": 1, "d": d, "eps": eps}


def of_kernels(draw):
    return about(draw(kernels()), draw(LEVELS), draw(st.integers(1, 2)))


MODELS = {
    **{"mcdiarmid": mcdiarmid, "hoeffding-signs": hoeffding_signs, "contraction": contraction},
    **{"khintchine-kahane": khintchine_kahane, "dimension-of-a-span": of_a_span},
    **dict.fromkeys(("hoeffding", "symmetrisation"), of_losses),
    **dict.fromkeys(("fubini", "random-swaps"), two_samples),
    **dict.fromkeys(("pseudo-dimension-cover", "lemma-D.1"), of_a_class),
    **dict.fromkeys(("moore-aronszajn", "lemma-C.1", "lemma-C.2", "lemma-C.3"), of_kernels),
}


def test_these_are_all_that_the_paper_assumes():
    assert {name for name, part in PAPER.items() if isinstance(part, Cited | Argued)} == set(MODELS)
    assert not any(isinstance(part, Argued) for part in PAPER.values())


@pytest.mark.parametrize("name", MODELS)
def test_a_citation_holds(name):
    outcomes = []

    @settings(quick, max_examples=25)
    @given(st.data())
    def run(data):
        world, values = MODELS[name](data.draw)
        outcomes.append(world.holds(PAPER[name].as_read, **{"n": 2, "P": LAW, **values}))
        assert outcomes[-1] is not False

    run()
    assert outcomes.count(True) >= 4, "too few models meet the hypotheses"


@pytest.mark.parametrize("name", ["moore-aronszajn", "lemma-C.1", "lemma-C.2", "lemma-C.3"])
def test_a_citation_about_kernels_is_false_without_validity(name):
    far_apart = [[[0, 10_000 * step], [10_000 * step, 0]] for step in range(1, 31 if name[-1] in "12" else 2)]
    world, values = about(KernelClass(far_apart, indefinite=True), eps=1)
    claim = PAPER[name].as_read
    careless = replace(claim, given=tuple(given for given in claim.given if "valid" not in str(given)))
    assert world.holds(claim, n=2, **values) is None
    assert world.holds(careless, n=2, **values) is False
