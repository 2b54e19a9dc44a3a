"""Each step of a draft with its result, and what that means for its author."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from symbolic_dkl.checker.options import VERDICT_ONLY, Options
from symbolic_dkl.checker.workers.processes import Pool
from symbolic_dkl.drafts.draft import DraftStep
from symbolic_dkl.drafts.jobs import run_job
from symbolic_dkl.language.latex.documents.blocks import Block
from symbolic_dkl.verdicts.result import Result

# What the text only states, defines or cites is "stated": it is not the draft's to derive.
Standing = Literal[
    "proved", "refuted", "undefined", "vacuous", "suspect", "open", "unread", "error", "stated"
]
FINDINGS = ("refuted", "undefined", "vacuous", "suspect")
UNDECIDED = ("open", "unread")


@dataclass(frozen=True)
class Reviewed:
    step: DraftStep
    result: Result
    # Whether a baseline lists it as it stands.
    is_accepted: bool = False

    @property
    def standing(self) -> Standing:
        result = self.result
        if result.verdict in ("refuted", "undefined", "vacuous", "error"):
            return result.verdict
        if result.suspect:
            return "suspect"
        if self.step.role != "step":
            return "stated"
        return "proved" if result.verdict == "proved" else "open" if result.statement else "unread"

    @property
    def is_finding(self) -> bool:
        return self.standing in FINDINGS and not self.is_accepted

    @property
    def source_line(self) -> str:
        """The line on which its sign was typed."""
        display, link = self.step.display, self.step.link
        return display.line(link.offset) if display and link else ""

    @property
    def message(self) -> str:
        """One sentence on what is wrong with it, or what would close it."""
        result = self.result
        if result.suspect:
            return result.suspect.reason
        return f"it is proved if also {', '.join(result.needs)}" if result.needs else result.reason


def review(
    pool: Pool, steps: Iterable[DraftStep], options: Options = VERDICT_ONLY, *, in_order: bool = True
) -> Iterator[Reviewed]:
    run = partial(run_job, pool, options=options)
    return pool.map(lambda step: Reviewed(step, step.result(run)), steps, in_order=in_order)


def tally(reviewed: Iterable[Reviewed]) -> Counter[str]:
    """How many steps have each standing, or are accepted."""
    return Counter(
        "accepted" if one.is_accepted else one.standing for one in reviewed if one.standing != "stated"
    )


def by_theorem(reviewed: Iterable[Reviewed]) -> dict[Block | None, Counter[str]]:
    """For each statement that has steps, and last for the steps outside all proofs."""
    groups: dict[Block | None, list[Reviewed]] = {}
    for one in reviewed:
        groups.setdefault(one.step.theorem, []).append(one)
    tallies = ((block, tally(groups[block])) for block in sorted(groups, key=lambda block: block is None))
    return {block: counts for block, counts in tallies if counts}


def deciding_verdicts(reviewed: list[Reviewed]) -> set[str]:
    """Those that decide the exit status. Where nothing is derived, a statement must be proved to pass."""
    steps = [one for one in reviewed if one.standing != "stated"] or reviewed
    return {one.result.verdict for one in steps if not one.is_accepted}
