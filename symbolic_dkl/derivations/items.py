"""What a proof is written in. These are mere data; `planning` gives them their meaning."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

from symbolic_dkl.derivations.places import caller
from symbolic_dkl.verdicts.result import Verdict

if TYPE_CHECKING:
    from symbolic_dkl.derivations.statements import Proposition


@dataclass(frozen=True, eq=False)
class Item:
    place: str = field(default_factory=caller, kw_only=True, repr=False)


@dataclass(frozen=True, eq=False)
class Instance(Item):
    """A statement with terms for some of its names. Its hypotheses become side steps."""

    # None stands for the induction hypothesis.
    of: Proposition | None
    terms: Mapping[str, Any]


def Hypothesis(**terms: Any) -> Instance:  # noqa: N802
    """The induction hypothesis, with terms for any of its names but the one that the induction is on."""
    return Instance(None, terms)


@dataclass(frozen=True, eq=False)
class Have(Item):
    """One step. It follows from the hypotheses and from `by`: instances, and names of earlier steps."""

    name: str
    claim: Any
    _: KW_ONLY
    by: Any = ()
    note: str = ""
    expect: Verdict = "proved"


@dataclass(frozen=True, eq=False)
class Link(Item):
    """One line of a chain: a relation sign, and the next expression."""

    name: str
    relation: str
    value: Any
    _: KW_ONLY
    by: Any = ()
    note: str = ""
    expect: Verdict = "proved"


class Chain(Item):
    """`a <= b == c ...`, which concludes the relation between its ends. Its name stands for that."""

    def __init__(self, start: Any, first: Link, *more: Link, name: str = "") -> None:
        super().__init__()
        self.start, self.links, self.name = start, (first, *more), name


@dataclass(frozen=True, eq=False)
class ForEvery(Item):
    """That the last item of `proof` holds for every value of a new variable that meets `where`."""

    name: str
    variable: Any
    where: Sequence[Any]
    proof: Sequence[Any]


@dataclass(frozen=True, eq=False)
class Show(Item):
    """A `ForAll`, or a property that is defined as one: `proof` shows what it says of these new variables."""

    name: str
    claim: Any
    variables: Any
    proof: Sequence[Any]


@dataclass(frozen=True, eq=False)
class Obtain(Item):
    """A new variable for what `by` says exists. The items after it may use what is said of it."""

    name: str
    variable: Any
    _: KW_ONLY
    by: Any


@dataclass(frozen=True, eq=False)
class Cases(Item):
    """Two proofs of `claim`, by default the statement's: where a condition holds, and where it fails."""

    name: str
    condition: Any
    then: Sequence[Any]
    otherwise: Sequence[Any]
    _: KW_ONLY
    claim: Any = None


@dataclass(frozen=True, eq=False)
class Induction(Item):
    """A proof of the statement by induction on an integer n, for all values of its other names at once.

    `base` proves it at n = start. `step` proves it at n + 1, from n >= start and `Hypothesis()`.
    """

    variable: Any
    start: int
    base: Sequence[Any]
    step: Sequence[Any]


def listed(items: Any) -> tuple[Any, ...]:
    """One item alone is a list of one."""
    return tuple(items) if isinstance(items, list | tuple) else (items,)
