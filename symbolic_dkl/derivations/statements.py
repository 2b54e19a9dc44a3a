"""Statements, named assumptions, and the results of a paper."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, get_args
from weakref import WeakKeyDictionary

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.derivations.items import Instance, listed
from symbolic_dkl.derivations.places import caller
from symbolic_dkl.derivations.quantities import Model, Quantity, quantities_in
from symbolic_dkl.derivations.step import Step
from symbolic_dkl.language.sympy_claims import claim_from

Status = Literal["proved", "argued", "cited", "supported", "gap", "refuted"]
Kind = Literal["false", "reading", "slip", "step"]


class Proposition:
    """A claim that holds for all values of its free names that meet its hypotheses."""

    claim: Any
    given: Sequence[Any]
    counterexample: Model | None
    expect: Status
    note: str
    place: str
    if TYPE_CHECKING:

        @property
        def id(self) -> str: ...

    def __post_init__(self) -> None:
        object.__setattr__(self, "given", listed(self.given))
        if self.expect not in get_args(Status):
            raise ClaimError(f"{self.place}: expect is one of {', '.join(get_args(Status))}")

    def __call__(self, /, **terms: Any) -> Instance:
        """An instance. A name that is given no term stands for itself."""
        return Instance(self, terms)

    @cached_property
    def as_read(self) -> Claim:
        try:
            return claim_from(self.claim, self.given)
        except ClaimError as error:
            raise ClaimError(f"{self.place}: {error}") from None

    @cached_property
    def quantities(self) -> dict[str, Quantity]:
        return quantities_in((self.claim, *self.given), {})


@dataclass(frozen=True, eq=False)
class Statement(Proposition):
    """A claim with a proof, a counterexample, or neither. `name` tells the parts of a result apart."""

    claim: Any
    given: Sequence[Any] = ()
    _: KW_ONLY
    proof: Sequence[Any] = ()
    counterexample: Model | None = None
    expect: Status = "proved"
    name: str = ""
    note: str = ""
    place: str = field(default_factory=caller, repr=False)


@dataclass(frozen=True, eq=False)
class Cited(Proposition):
    """An assumption that is taken from another work.

    `surely` says that it holds at every outcome, and `for_any` lists the functions that may be any.
    """

    id: str
    claim: Any
    given: Sequence[Any] = ()
    _: KW_ONLY
    source: str
    for_any: Sequence[Any] = ()
    counterexample: Model | None = None
    expect: Status = "cited"
    surely: bool = False
    note: str = ""
    place: str = field(default_factory=caller, repr=False)


@dataclass(frozen=True, eq=False)
class Argued(Proposition):
    """An assumption with an argument in prose, which no machine has checked."""

    id: str
    claim: Any
    given: Sequence[Any] = ()
    _: KW_ONLY
    argument: str
    counterexample: Model | None = None
    expect: Status = "argued"
    surely: bool = False
    note: str = ""
    place: str = field(default_factory=caller, repr=False)


@dataclass(frozen=True)
class Erratum:
    """What is wrong with a printed result, and how much that matters."""

    kind: Kind
    text: str

    def __post_init__(self) -> None:
        if self.kind not in get_args(Kind):
            raise ClaimError(f"{caller()}: the kind of an erratum is one of {', '.join(get_args(Kind))}")


# So that a result can be verified alone, and still name the results that it uses.
HOMES: WeakKeyDictionary[Proposition, str] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Theorem:
    """A numbered result, be it a lemma or a remark: one statement or a list of parts, in each version.

    Asides are scalar steps that are checked and shown with it, and are never premises.
    """

    id: str
    title: str
    printed: Any
    _: KW_ONLY
    repaired: Any = None
    erratum: Erratum | None = None
    asides: Sequence[Step] = ()
    place: str = field(default_factory=caller, repr=False)

    def __post_init__(self) -> None:
        for version, parts in self.versions.items():
            if not parts or not all(isinstance(part, Proposition) for part in parts):
                raise ClaimError(f"{self.place}: {version} takes a Statement, Cited or Argued, or a list")
            for part in parts:
                HOMES.setdefault(part, self.id)

    @property
    def versions(self) -> dict[str, tuple[Proposition, ...]]:
        repaired = {} if self.repaired is None else {"repaired": listed(self.repaired)}
        return {"printed": listed(self.printed), **repaired}


def general_names(assumption: Proposition) -> set[str]:
    """Those of the functions and random variables that a citation holds for any of."""
    named = listed(assumption.for_any) if isinstance(assumption, Cited) else ()
    return {getattr(name, "name", None) or str(name) for name in named} - assumption.quantities.keys()


def label(statement: Proposition) -> str:
    """What a statement is called where it is used."""
    if isinstance(statement, Statement):
        return "/".join(filter(None, (HOMES.get(statement), statement.name))) or "lemma"
    return statement.id
