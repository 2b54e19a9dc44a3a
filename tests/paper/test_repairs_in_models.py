"""No main result is proved from hypotheses that nothing meets: each holds in a model of them."""

from fractions import Fraction

import pytest
from paper.brute_force import World
from paper.small_classes import HALF, LAW, PAPER, POINTS, lists
from symbolic_dkl.proofs.finite import DeepKernels

from symbolic_dkl.derivations.items import listed
from symbolic_dkl.derivations.loading import paper_results
from symbolic_dkl.models import FunctionClass, KernelClass

REPAIRS = {result.id: listed(result.repaired) for result in paper_results()}
IDENTITY, ONES = [[1, 0], [0, 1]], [[1, 1], [1, 1]]
HALVES = FunctionClass(lists((HALF, -HALF)))
OUTER = FunctionClass.of([lambda u: u, lambda u: u * HALF], (-HALF, 0, HALF, 1))
SETTING = {"n": 2, "l": 2, "d": 2, "A": 1, "rho": 1, "S": 2, "eps": HALF, "P": LAW, "F": HALVES, "D": POINTS}
SETTING |= {"gamma": HALF, "delta": Fraction(1, 20), "lam": 1, "Ks": KernelClass([IDENTITY, ONES])}
MAPS = {"M": (HALVES, OUTER)}
DOMAIN = {"M": DeepKernels(SETTING["Ks"], (((HALF, HALF),), lambda u: u))}
COMPOSED = {"M": (SETTING["Ks"], OUTER)}
BALL = {"Ks": KernelClass([IDENTITY]), "F": FunctionClass(lists((1, -1))), "h": 0, "r": 1, "Lam": 2, "t": 1}

# Each result, which part of its repair, the values, and the ranges of bound letters.
MODELS = [
    ("lemma-4.1", 0, {"G": OUTER, "a": HALF, "b": HALF, "N1": 4, "N2": 2}, {}),
    ("lemma-4.2", -1, MAPS, {}),
    ("theorem-4.3", 0, MAPS, {}),
    *((name, -1, DOMAIN, {}) for name in ("lemma-5.1", "lemma-5.3", "theorem-5.4")),
    *((name, 0, COMPOSED, {}) for name in ("composed-5.1", "composed-5.3", "composed-5.4")),
    ("lemma-5.2", 0, {}, {}),
    *(("theorem-6.1", part, BALL, {}) for part in (0, 1)),
    (
        "theorem-6.2",
        -1,
        {**DOMAIN, "m": 2, "g": lambda u: u, "F": lambda k, x: (IDENTITY, ONES)[k - 1][x[0]][x[1]]},
        {"k": range(3), "h": lists((0, HALF, 1)), "x": lists(POINTS), "u": POINTS, "v": POINTS},
    ),
    ("theorem-7.1", 0, {"h1": 0, "h2": 0, "B": 1}, {"s": lists((HALF, -HALF)), "x": POINTS}),
]


@pytest.mark.parametrize(("name", "part", "values", "ranges"), MODELS)
def test_a_repair_holds_in_a_model_of_its_hypotheses(name, part, values, ranges):
    world = World(
        PAPER,
        {"k": range(4), "h": range(2), **ranges},
        signs=2,
        law=LAW,
        draws=2,
        unfolded=("risk", "mapped"),
    )
    assert world.holds(REPAIRS[name][part].as_read, **SETTING | values) is True
