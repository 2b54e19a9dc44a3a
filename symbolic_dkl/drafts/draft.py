"""A draft as it was read, and the verdicts on its steps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from symbolic_dkl.checker.options import VERDICT_ONLY, Options
from symbolic_dkl.checker.workers.processes import DEFAULT_TIMEOUT, Pool
from symbolic_dkl.drafts.findings import in_the_source, stray_bracket
from symbolic_dkl.drafts.jobs import Checked, Evidence, Job, run_job
from symbolic_dkl.language.latex.documents.blocks import Block
from symbolic_dkl.language.latex.documents.items import Display
from symbolic_dkl.language.latex.layout import Step
from symbolic_dkl.language.latex.places import Place
from symbolic_dkl.verdicts.result import Result
from symbolic_dkl.verdicts.steps import Role, Suspect, Use


def short(place: Place) -> str:
    """Without the folder, for use in a sentence."""
    return f"{Path(place.file).name}:{place.line}"


@dataclass(frozen=True)
class DraftStep:
    """One link of a display, or what could not be read in its place."""

    place: Place
    job: Job | None = None
    # Why there is no job.
    reason: str = ""
    is_error: bool = False
    # Whether its display has a comment of its own that says what is assumed.
    has_context: bool = False
    role: Role = "step"
    label: str | None = None
    # Where each of the job's facts stands.
    places: tuple[Place, ...] = ()
    # These name places, which a job must not. `doubts` are shown if it stays open.
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    # The statement that it stands in, or in whose proof.
    theorem: Block | None = field(default=None, repr=False)
    # Where it was typed. The tokens of `link` have offsets in the display's source.
    display: Display | None = field(default=None, repr=False)
    link: Step | None = field(default=None, repr=False)

    def result(self, run: Callable[[Job], Checked]) -> Result:
        unread = Result(None, "error" if self.is_error else "unknown", self.reason)
        result, origins, remarks, evidence = Checked(unread) if self.job is None else run(self.job)
        places = (self.place if origin is None else self.places[origin] for origin in origins)
        uses = (
            Use(claim, place.file, place.line) for claim, place in zip(result.given, places, strict=False)
        )
        notes = (
            *result.notes,
            *(f"{remark} {short(self.places[at])}" for remark, at in remarks),
            *self.notes,
        )
        return replace(
            result,
            id=self.label,
            file=self.place.file,
            line=self.place.line,
            column=self.place.column,
            role=self.role,
            uses=tuple(uses) if result.verdict == "proved" else (),
            notes=(*notes, *(self.doubts if result.verdict == "unknown" else ())),
            suspect=self._suspect(evidence) if result.verdict == "unknown" else None,
        )

    def _suspect(self, evidence: Evidence | None) -> Suspect | None:
        if not (self.display and self.link and self.role == "step"):
            return None
        if self.link.unbalanced is not None:
            return stray_bracket(self.display, self.link.unbalanced)
        return evidence and in_the_source(evidence, self.display, self.link)


@dataclass
class Draft:
    steps: list[DraftStep] = field(default_factory=list)
    displays: int = 0
    # Displays that state nothing, such as a lone expression.
    without_relation: int = 0
    definitions: int = 0
    warnings: list[tuple[Place, str]] = field(default_factory=list)
    # Every file that was read for it, resolved.
    files: set[Path] = field(default_factory=set)

    def __str__(self) -> str:
        """What was found, such as "4 displays (1 with no relation), 2 definitions"."""
        idle = f" ({self.without_relation} with no relation)" if self.without_relation else ""
        defined = (
            f", {self.definitions} definition{'s' * (self.definitions != 1)}" if self.definitions else ""
        )
        return f"{self.displays} display{'s' * (self.displays != 1)}{idle}{defined}"


def check_draft(
    draft: Draft, *, jobs: int = 1, timeout: float = DEFAULT_TIMEOUT, options: Options = VERDICT_ONLY
) -> Iterator[Result]:
    """One result for each step, in order. The timeout is for each step."""
    with Pool(timeout, jobs) as pool:
        yield from pool.map(lambda step: step.result(partial(run_job, pool, options=options)), draft.steps)
