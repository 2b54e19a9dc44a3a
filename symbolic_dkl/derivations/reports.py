"""What `verify` returns."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.derivations.models.tables import Table
from symbolic_dkl.derivations.statements import Erratum, Status
from symbolic_dkl.verdicts.result import Result
from symbolic_dkl.verdicts.views import Viewable


@dataclass(frozen=True)
class StepReport(Viewable):
    """A step that was checked, or an instance of an assumption or of an earlier statement."""

    id: str
    # "step", "link", "side", "conclusion", "instance", "counterexample" or "aside".
    role: str
    claim: str
    given: tuple[str, ...]
    # The checker's verdict; for an instance, the status of what it is an instance of.
    verdict: str
    expect: str
    place: str
    note: str = ""
    # The ids and names that justify it.
    by: tuple[str, ...] = ()
    # None for an instance.
    result: Result | None = None
    # For a link: its relation sign and its right side.
    line: str | None = None
    # For an aside: whose formula it is.
    variant: str | None = None
    # For a step that fails as printed: the proved step of the same id that mends it.
    repair: "StepReport | None" = None
    # The claim and its hypotheses as terms.
    statement: Claim | None = None
    # For an instance: the id or name of what it is an instance of.
    of: str = ""
    # The lemma whose step it is, if that belongs to no result.
    lemma: str = ""

    @property
    def as_expected(self) -> bool:
        """A step that is expected to stay open may pass its spot-checks."""
        return self.verdict == self.expect or (self.verdict, self.expect) == ("supported", "unknown")

    def to_json(self) -> dict[str, Any]:
        stated = {"claim": self.claim, "given": list(self.given)}
        record = stated if self.result is None else self.result.record()
        shown = ("id", "role", "verdict", "expect", "as_expected", "place", "note", "variant")
        return {**record, **{name: getattr(self, name) for name in shown}, "by": list(self.by)}


@dataclass(frozen=True)
class StatementReport(Viewable):
    """One statement. `reason` names the link or premise that fails, the model, or the source."""

    name: str
    claim: str
    given: tuple[str, ...]
    status: Status
    expect: Status
    reason: str
    note: str
    place: str
    # The ids of the cited and argued assumptions under it, at any depth.
    rests_on: tuple[str, ...]
    steps: tuple[StepReport, ...]
    # Each quantity's name and meaning.
    quantities: tuple[tuple[str, str], ...] = ()
    # The claim and its hypotheses as terms.
    statement: Claim | None = None
    # The values of the given counterexample, if the statement fails in it.
    model: tuple[Table | tuple[str, str], ...] = ()
    # For a citation or an argument: its id, and its source or prose.
    assumed: tuple[str, str] | None = None
    # Each defined quantity's name, and the quantity at the letters of which its meaning speaks.
    heads: tuple[tuple[str, str], ...] = ()
    # The lemmas whose steps stand before its own.
    lemmas: tuple["StatementReport", ...] = ()

    @property
    def meanings(self) -> dict[str, str]:
        """Each quantity, at the letters of its definition if it has one, with its meaning."""
        return {dict(self.heads).get(name, name): meaning for name, meaning in self.quantities}

    @property
    def as_expected(self) -> bool:
        return self.status == self.expect and all(step.as_expected for step in self.steps)

    def to_json(self) -> dict[str, Any]:
        shown = ("name", "claim", "status", "expect", "as_expected", "reason", "note", "place")
        return {
            **{name: getattr(self, name) for name in shown},
            "given": list(self.given),
            "rests_on": list(self.rests_on),
            "quantities": dict(self.quantities),
        }


_WRITTEN = ("step", "link", "side", "aside")
_WEAKEST_FIRST: tuple[Status, ...] = ("refuted", "gap", "supported", "argued", "proved", "cited")


@dataclass(frozen=True)
class VersionReport:
    """A result as printed, or as repaired. Its status is that of its weakest part."""

    parts: tuple[StatementReport, ...]
    asides: tuple[StepReport, ...] = ()

    @property
    def status(self) -> Status:
        return min((part.status for part in self.parts), key=_WEAKEST_FIRST.index)

    @property
    def rests_on(self) -> tuple[str, ...]:
        return tuple(sorted({name for part in self.parts for name in part.rests_on}))

    @property
    def steps(self) -> tuple[StepReport, ...]:
        return (*(step for part in self.parts for step in part.steps), *self.asides)

    def with_repairs(self, candidates: Iterable[StepReport]) -> "VersionReport":
        """With each formula that fails as printed tied to the first proved candidate of its id."""
        proved = [step for step in candidates if step.verdict == "proved" and step.role in _WRITTEN]

        def tied(step: StepReport) -> StepReport:
            fails = step.verdict in ("refuted", "undefined", "vacuous") and step.role in _WRITTEN
            if not fails or step.variant not in (None, "printed"):
                return step
            return replace(step, repair=next((other for other in proved if other.id == step.id), None))

        parts = (replace(part, steps=tuple(map(tied, part.steps))) for part in self.parts)
        return VersionReport(tuple(parts), tuple(map(tied, self.asides)))

    @property
    def as_expected(self) -> bool:
        return all(part.as_expected for part in self.parts) and all(a.as_expected for a in self.asides)

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "as_expected": self.as_expected,
            "rests_on": list(self.rests_on),
            "statements": [part.to_json() for part in self.parts],
            "steps": [step.to_json() for step in self.steps],
        }


@dataclass(frozen=True)
class Report(Viewable):
    """One result of a paper."""

    id: str
    title: str
    place: str
    # The results that either version uses directly.
    depends_on: tuple[str, ...]
    erratum: Erratum | None
    printed: VersionReport
    repaired: VersionReport | None
    # The citations and arguments that either version rests on.
    assumptions: tuple[StatementReport, ...] = ()

    @property
    def versions(self) -> dict[str, VersionReport]:
        return {"printed": self.printed, **({"repaired": self.repaired} if self.repaired else {})}

    @property
    def as_expected(self) -> bool:
        return all(version.as_expected for version in self.versions.values())

    def to_json(self) -> dict[str, Any]:
        """One entry of `results` in what `verify --json` prints."""
        return {
            "id": self.id,
            "title": self.title,
            "place": self.place,
            "as_expected": self.as_expected,
            "depends_on": list(self.depends_on),
            "erratum": asdict(self.erratum) if self.erratum else None,
            "printed": self.printed.to_json(),
            "repaired": self.repaired.to_json() if self.repaired else None,
        }


class Reports(tuple[Report, ...], Viewable):
    """A tuple of reports, which a notebook shows as a table."""
