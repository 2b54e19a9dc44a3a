"""Shorthands for the tests."""

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.core.claim import read_claim


def claim_of(claim, *given, **declared):
    return read_claim(
        {"claim": claim, "given": given, **{kind: names.split() for kind, names in declared.items()}}
    )


def decided(claim, *given, **declared):
    """The first result, computed in this process."""
    return next(decide(claim_of(claim, *given, **declared), 5))


def verdict(claim, *given, **declared):
    return decided(claim, *given, **declared).verdict


def proves(claim, *given, **declared):
    return verdict(claim, *given, **declared) == "proved"
