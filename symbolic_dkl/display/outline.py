"""A statement's flat list of steps, grouped as it was written: chains, and what each step draws on."""

from collections.abc import Sequence
from dataclasses import dataclass

from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.derivations.reports import StepReport


@dataclass(frozen=True)
class Entry:
    step: StepReport
    # The instances that it uses, and their side conditions.
    grounds: tuple[StepReport, ...]

    @property
    def link(self) -> Term | None:
        """The relation, if the step is a link of a chain."""
        result = self.step.result
        if self.step.role != "link" or result is None or result.statement is None:
            return None
        return result.statement.goal

    @property
    def standing(self) -> str:
        """Its verdict; but a step that only says again what is assumed is itself "cited" or "argued"."""
        assumed = (ground for ground in self.grounds if ground.verdict in ("cited", "argued"))
        restated = (ground for ground in assumed if _restates(self.step, ground))
        return next(restated, self.step).verdict if self.step.verdict == "proved" else self.step.verdict


def _restates(step: StepReport, ground: StepReport) -> bool:
    """Whether it relates the same sides, in either order."""

    def sides(shown: StepReport) -> set[frozenset[Term]]:
        assert shown.statement is not None
        parts = conjuncts(shown.statement.goal)
        return {frozenset(part.args if part.op in RELATIONS else [part]) for part in parts}

    return sides(step) <= sides(ground)


def outline(steps: Sequence[StepReport]) -> list[list[Entry]]:
    """Each chain, and each other step alone. A chain stands after all that its links use."""
    groups: list[list[Entry]] = []
    for entry in _entries(steps):
        chain = next((group for group in reversed(groups) if _continues(group[-1], entry)), [])
        groups = [*(group for group in groups if group is not chain), [*chain, entry]]
    return groups


def _continues(above: Entry, below: Entry) -> bool:
    if above.link is None or below.link is None:
        return False
    in_one_scope = above.step.id.rpartition("/")[0] == below.step.id.rpartition("/")[0]
    return in_one_scope and above.link.args[1] is below.link.args[0]


def _entries(steps: Sequence[StepReport]) -> list[Entry]:
    entries: list[Entry] = []
    for step in steps:
        own = [
            e for e in entries if e.step.role in ("instance", "side") and e.step.id.startswith(f"{step.id}/")
        ]
        entries = [entry for entry in entries if not any(entry is other for other in own)]
        entries.append(Entry(step, tuple(ground for e in own for ground in (e.step, *e.grounds))))
    return entries
