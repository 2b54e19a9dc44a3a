"""`verify` in pieces: list the steps of a result without checking any, then check one step or one result."""

from collections.abc import Iterator, Sequence

from symbolic_dkl.derivations import circularity
from symbolic_dkl.derivations.items import listed
from symbolic_dkl.derivations.lemmas import own_lemmas, plan_with_premises
from symbolic_dkl.derivations.planning import Line, Plan
from symbolic_dkl.derivations.reports import Report
from symbolic_dkl.derivations.runs import Checker, Run
from symbolic_dkl.derivations.statements import Proposition, Theorem
from symbolic_dkl.derivations.statuses import PREMISES, Judge
from symbolic_dkl.verdicts.result import Result


class Stepwise:
    """Results whose ids must differ, and whose common premises are derived once."""

    def __init__(self, checker: Checker, timeout: float) -> None:
        self._run = Run(checker, timeout)
        self._judge = Judge(self._run)
        self._theorems: list[Theorem] = []
        self._plans: dict[Proposition, Plan | None] = {}

    def add(self, theorems: Sequence[Theorem]) -> None:
        """Read all of these results or, if one is malformed, none. Nothing is checked."""
        plans = dict(self._plans)
        for parts in (parts for theorem in theorems for parts in theorem.versions.values()):
            for part in parts:
                plan_with_premises(part, plans)
        circularity.require_distinct_ids([*self._theorems, *theorems], plans)
        self._theorems += theorems
        self._plans = plans

    def uses(self, statement: Proposition) -> bool:
        """Whether a result that was added holds it or rests on it."""
        return statement in self._plans

    def steps(self, statement: Proposition) -> Iterator[tuple[str, Line]]:
        """The steps that have an expected verdict, by name, after those of lemmas that no result shows."""
        for shown in (*own_lemmas(self._plans, statement), statement):
            for step in plan.steps if (plan := self._plans[shown]) else ():
                if plan and (step.expect or shown.expect in PREMISES):
                    yield "/".join(filter(None, (plan.statement.name, step.name))), step

    def outcome(self, step: Line) -> Result:
        """One step alone, with the budgets that `verify` gives it. Its premises are taken as they stand."""
        return self._run.check_alone(step)

    def report(self, theorem: Theorem) -> Report:
        """What `verify` says of one result."""
        run = self._run
        try:
            for parts in theorem.versions.values():
                for part in parts:
                    run.prepare(part)
            circularity.require_no_cycle(run.dependencies())
            run.check_everything(listed(theorem.asides))
            self._judge.judge_everything()
        except BaseException:
            # What was half prepared must not spoil the next result.
            run.statements.clear()
            raise
        return self._judge.report(theorem)
