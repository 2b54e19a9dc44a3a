"""A draft as it was read, and the verdicts on its steps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from symbolic_dkl.checker.options import VERDICT_ONLY, Options
from symbolic_dkl.checker.workers.claims import check_in
from symbolic_dkl.checker.workers.processes import DEFAULT_TIMEOUT, Pool
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.language.latex.places import Place
from symbolic_dkl.verdicts.result import Result


def short(place: Place) -> str:
    """Without the folder, for use in a sentence."""
    return f"{Path(place.file).name}:{place.line}"


@dataclass(frozen=True)
class DraftStep:
    """One link of a display, or what could not be read in its place."""

    place: Place
    claim: Claim | None = None
    # Why there is no claim.
    reason: str = ""
    is_error: bool = False
    # Whether its display has a context comment of its own.
    has_context: bool = False
    # Whether it may lean on facts that `claim` lacks.
    incomplete: bool = True
    # Why it may, if that is not just for want of a comment.
    doubts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    label: str | None = None

    def result(self, check: Callable[[Claim, Options], Result], options: Options = VERDICT_ONLY) -> Result:
        if self.claim is None:
            result = Result(None, "error" if self.is_error else "unknown", self.reason)
        else:
            result = check(self.claim, replace(options, incomplete=self.incomplete))
        file, line, _ = self.place
        notes = (*result.notes, *self.notes, *(self.doubts if result.verdict == "unknown" else ()))
        return replace(result, id=self.label, file=file, line=line, notes=notes)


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
        yield from pool.map(lambda step: step.result(partial(check_in, pool), options), draft.steps)
