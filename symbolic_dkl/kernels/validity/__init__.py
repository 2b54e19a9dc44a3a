"""Whether a spec is positive semidefinite on every finite set of points, in every dimension."""

from dataclasses import asdict, dataclass
from functools import lru_cache, partial
from typing import Any, Literal

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.kernels.spec import Ard, Spec, contains, symbols
from symbolic_dkl.kernels.validity.facts import Given, follows, hypotheses
from symbolic_dkl.kernels.validity.proofs import Prover

__all__ = ["Validity", "validity"]


@dataclass(frozen=True)
class Validity:
    verdict: Literal["proved", "refuted", "unknown"]
    reason: str
    rests_on: tuple[str, ...] = ()
    # What the proof needs of the parameters: shown from the hypotheses, and not shown.
    conditions: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    # Exact coordinates of points whose Gram matrix is certified indefinite.
    points: tuple[tuple[str, ...], ...] | None = None

    def to_json(self) -> dict[str, Any]:
        fields = {
            key: list(value) if isinstance(value, tuple) else value for key, value in asdict(self).items()
        }
        return {**fields, "points": self.points and [list(point) for point in self.points]}


def validity(spec: Spec, given: Given = ()) -> Validity:
    """Decide validity, wherever the kernel is defined, for all parameters that meet the hypotheses.

    >>> from symbolic_dkl.kernels.parser import parse_spec
    >>> validity(parse_spec("gaussian(g)"), ["g > 1"]).conditions
    ('g >= 0',)
    """
    return _validity(spec, hypotheses(given))


@lru_cache(maxsize=64)
def _validity(spec: Spec, given: tuple[Term, ...]) -> Validity:
    prover = Prover(partial(follows, given=given))
    if prover.proves(spec):
        reason = "; ".join(prover.record("reason")) or "it is built from valid layers by the closure rules"
        return Validity("proved", reason, prover.record("theorem"), prover.record("condition"))
    return _conditional(spec, given) if symbols(spec) else _searched(spec)


def _conditional(spec: Spec, given: tuple[Term, ...]) -> Validity:
    missing: set[str] = set()

    def grants(condition: Term) -> bool:
        if not follows(condition, given):
            missing.add(str(condition))
            return bool(condition.free)
        return True

    prover = Prover(grants)
    if not prover.proves(spec):
        return Validity(
            "unknown", "no rule applies, and points are sought only when every parameter is a number"
        )
    needed = tuple(condition for condition in prover.record("condition") if condition in missing)
    shown = tuple(condition for condition in prover.record("condition") if condition not in missing)
    reason = f"it is valid if {' and '.join(needed)}, which the hypotheses were not shown to imply"
    return Validity("unknown", reason, prover.record("theorem"), shown, needed)


def _searched(spec: Spec) -> Validity:
    from symbolic_dkl.kernels.validity.witnesses import find_witness

    points = None if contains(spec, Ard) else find_witness(spec)
    if points is None:
        return Validity("unknown", "no rule proves it, and no set of points that was tried refutes it")
    where = "this point" if len(points) == 1 else f"these {len(points)} points"
    reason = f"the Gram matrix of {where} has a negative eigenvalue, certified in ball arithmetic"
    return Validity("refuted", reason, points=tuple(tuple(map(str, point)) for point in points))
