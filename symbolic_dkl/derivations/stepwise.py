"""`verify` in pieces: list the steps of a result without checking any, then check one step or one result."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from symbolic_dkl.checker.result import Result
from symbolic_dkl.core.claim import Claim
from symbolic_dkl.derivations import circularity
from symbolic_dkl.derivations.items import listed
from symbolic_dkl.derivations.planning import Line, Plan
from symbolic_dkl.derivations.reports import Report, StatementReport
from symbolic_dkl.derivations.statements import HOMES, Proposition, Statement, Theorem
from symbolic_dkl.derivations.verification import BRIEF_SECONDS, PREMISES, _Run

# Gives a result for each claim, within so many seconds for each.
Checker = Callable[[Sequence[Claim], float], Sequence[Result]]


class Stepwise:
    """Results whose ids must differ, and whose common premises are derived once."""

    def __init__(self, checker: Checker, timeout: float) -> None:
        self._run = _GrowingRun(checker, timeout)
        self._theorems: list[Theorem] = []
        self._plans: dict[Proposition, Plan | None] = {}

    def add(self, theorems: Sequence[Theorem]) -> None:
        """Read all of these results or, if one is malformed, none. Nothing is checked."""
        plans = dict(self._plans)
        for parts in (parts for theorem in theorems for parts in theorem.versions.values()):
            for part in parts:
                _plan_with_premises(part, plans)
        circularity.require_distinct_ids([*self._theorems, *theorems], plans)
        self._theorems += theorems
        self._plans = plans

    def uses(self, statement: Proposition) -> bool:
        """Whether a result that was added holds it or rests on it."""
        return statement in self._plans

    def steps(self, statement: Proposition) -> Iterator[tuple[str, Line]]:
        """The steps that have an expected verdict, by name, after those of lemmas that no result shows."""
        if plan := self._plans[statement]:
            for premise in dict.fromkeys(line.premise for line in plan.instances):
                if premise and premise not in HOMES:
                    yield from self.steps(premise)
            for step in plan.steps:
                if step.expect or statement.expect in PREMISES:
                    yield "/".join(filter(None, (plan.statement.name, step.name))), step

    def outcome(self, step: Line) -> Result:
        """One step alone, with the budgets that `verify` gives it. Its premises are taken as they stand."""
        seconds = BRIEF_SECONDS if step.expect == "unknown" else math.inf
        for claim in step.claims[:-1]:
            if result := self._run.results_for([claim], min(seconds, 2 * BRIEF_SECONDS))[0]:
                return result
        return self._run.results_for(step.claims[-1:], seconds)[0]

    def report(self, theorem: Theorem) -> Report:
        """What `verify` says of one result."""
        run = self._run
        try:
            for parts in theorem.versions.values():
                for part in parts:
                    run.prepare(part)
            circularity.require_no_cycle(run.dependencies())
            run.check_everything(listed(theorem.asides))
        except BaseException:
            # What was half prepared must not spoil the next result.
            run.statements.clear()
            raise
        return run.report(theorem)


def _plan_with_premises(statement: Proposition, plans: dict[Proposition, Plan | None]) -> None:
    if statement not in plans:
        plan = Plan(statement) if isinstance(statement, Statement) and statement.proof else None
        for line in plan.instances if plan else ():
            assert line.premise
            _plan_with_premises(line.premise, plans)
        plans[statement] = plan


class _GrowingRun(_Run):
    def __init__(self, checker: Checker, timeout: float) -> None:
        super().__init__(1, timeout, None)
        self.checker = checker

    def results_for(self, claims: Sequence[Claim], most_seconds: float) -> Sequence[Result]:
        return self.checker(claims, min(self.timeout, most_seconds))

    def check(self, claims: Iterable[Claim], most_seconds: float = math.inf) -> None:
        new = [claim for claim in dict.fromkeys(claims) if claim not in self.results]
        self.results.update(zip(new, self.results_for(new, most_seconds), strict=True))

    def judge(self, statement: Proposition) -> StatementReport:
        return self.reports.get(statement) or super().judge(statement)
