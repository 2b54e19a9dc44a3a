"""Lemma 4.1: covering a composition of two layers."""

from typing import Any

from symbolic_dkl.derivations import Step
from symbolic_dkl.written import Abs, exp, symbols

from .notation import eps, gamma, rho

a, b, u, v, w = symbols("a b u v w")


def gaussian(value: Any) -> Any:
    return exp(-2 * gamma * (1 - value))


STEPS = [
    Step(
        "lemma-4.1/lipschitz",
        gaussian(b) - gaussian(a) <= b - a,
        given=[gamma > 0, a >= -1, a <= b, b <= 1],
        variant="implied",
        expect="refuted",
        note="The proof takes the outer layer to be 1-Lipschitz. A Gaussian layer need not be.",
    ),
    Step(
        "lemma-4.1/lipschitz",
        gaussian(b) - gaussian(a) <= 2 * gamma * (b - a),
        given=[gamma > 0, a >= -1, a <= b, b <= 1],
        variant="repaired",
        note="A Gaussian layer has the Lipschitz constant 2*gamma.",
    ),
    Step(
        "lemma-4.1/triangle",
        Abs(u - w) <= 2 * eps,
        given=[eps > 0, Abs(u - v) <= eps, Abs(v - w) <= eps],
        note="True, once the outer layer is 1-Lipschitz.",
    ),
    Step(
        "lemma-4.1/triangle",
        Abs(u - w) <= (1 + rho) * eps,
        given=[eps > 0, rho > 0, Abs(u - v) <= rho * eps, Abs(v - w) <= eps],
        variant="repaired",
        note="For an outer layer that is rho-Lipschitz.",
    ),
]
