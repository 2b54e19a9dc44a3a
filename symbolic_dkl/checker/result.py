"""What a check returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from symbolic_dkl.core.claim import Claim

Verdict = Literal["proved", "refuted", "undefined", "vacuous", "supported", "unknown", "error"]


@dataclass(frozen=True)
class Support:
    """Spot-checks that all passed. They are evidence, and never a premise."""

    points: int
    digits: int
    # Whether the points are all that the hypotheses allow.
    exhaustive: bool = False
    sympy_agrees: bool | None = None


@dataclass(frozen=True)
class Result:
    # None only when the verdict is "error".
    statement: Claim | None
    verdict: Verdict
    reason: str = ""
    # How it was settled, in a few words.
    method: str | None = None
    witness: Mapping[str, str] | None = None
    # At the witness: each side of the failing relation, as text, with its value in decimals.
    sides: tuple[tuple[str, str], ...] = ()
    # For "undefined": the subterm without a value.
    subterm: str | None = None
    support: Support | None = None
    repairs: tuple[Result, ...] = ()
    trusts: tuple[str, ...] = ()
    certificate: Mapping[str, Any] | None = None
    id: Any = None
    seconds: float = 0.0
    timed_out: bool = False
