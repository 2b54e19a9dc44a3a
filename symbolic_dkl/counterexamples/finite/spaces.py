"""Probability spaces to try: a few outcomes, or coins for what must be independent or a random sign."""

from dataclasses import dataclass
from fractions import Fraction

from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.operators import word_of
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms
from symbolic_dkl.counterexamples.finite.choices import Choices

MOST_COINS = 3


@dataclass(frozen=True)
class Space:
    outcomes: int = 1
    # Whether the weights are unknowns.
    uneven: bool = False
    # Each entry of these names depends on a fair coin of its own: one binary digit of the outcome's number.
    tossed: frozenset[str] = frozenset()
    # Those of them whose values are 1 and -1.
    signs: frozenset[str] = frozenset()
    # Each entry of these depends on the parity of its own subset of two coins.
    parities: frozenset[str] = frozenset()


def choose_space(claim: Claim, choices: Choices) -> Space:
    if not any(map(_random_names, (claim.goal, *claim.given))):
        return Space()
    nodes = [node for hypothesis in claim.given for node in subterms(hypothesis) if node.op not in NAMED]
    apart = (node for node in nodes if word_of(node.op) in ("Independent", "IID"))
    independent = frozenset().union(*map(_random_names, apart))
    signs = frozenset().union(*(_random_names(node) for node in nodes if _describes_a_sign(node)))
    spaces = [Space(2), Space(2, uneven=True), Space(3), Space(4), Space(3, uneven=True)]
    if any(node.sort is Sort.FIELD for formula in (claim.goal, *claim.given) for node in subterms(formula)):
        # On two outcomes, either nothing is known or everything.
        spaces.insert(1, spaces.pop(3))
    if independent:
        # On two outcomes a constant is independent of anything.
        spaces = [Space(tossed=independent), Space(2, uneven=True)]
        # Terms that are independent only in pairs may be products of fewer coins.
        if any(node.op == "ForAll" and any(p.op == "Independent" for p in subterms(node)) for node in nodes):
            spaces.insert(0, Space(2**2, parities=independent))
    spaces.insert(0, Space(tossed=independent | signs, signs=signs) if signs else Space())
    return choices.pick("space", spaces)


def _random_names(node: Term) -> frozenset[str]:
    return frozenset(part.name for part in subterms(node) if part.op in NAMED and part.random)


def _describes_a_sign(node: Term) -> bool:
    """As `s**2 == 1`, `Abs(s) == 1` and `s == -1` do."""
    if node.op != "==":
        return False
    for side, other in (node.args, node.args[::-1]):
        inner = side.args[0] if side.op in ("pow", "Abs") else side
        if inner.random and other.value == Fraction(-1 if inner is side else 1):
            return True
    return False
