"""Which claims a set of statements needs, and their verdicts within the budget of each."""

import math
from collections.abc import Callable, Iterable, Sequence

from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.derivations import circularity
from symbolic_dkl.derivations.evaluation import closed_in
from symbolic_dkl.derivations.lemmas import below
from symbolic_dkl.derivations.planning import Line, Plan, plan_for
from symbolic_dkl.derivations.scope import functions_in
from symbolic_dkl.derivations.statements import (
    HOMES,
    Proposition,
)
from symbolic_dkl.derivations.step import Step
from symbolic_dkl.verdicts.result import Result

Progress = Callable[[int, int], object]
# Gives a result for each claim, within so many seconds for each.
Checker = Callable[[Sequence[Claim], float], Iterable[Result]]
FAULTS = ("refuted", "undefined")
# For searches that are expected to find nothing: an open step's proof, or a contradiction.
BRIEF_SECONDS = 1.5
# A step is first tried with the facts near it alone, which may be too few.
FIRST_TRY_SECONDS = 3.0


class Run:
    """Statements, and the verdicts on their claims. More can be prepared and checked at any time."""

    def __init__(self, checker: Checker, timeout: float, progress: Progress | None = None) -> None:
        self.checker, self.timeout, self.progress = checker, timeout, progress
        # Each statement comes after its premises.
        self.statements: dict[Proposition, Plan | None] = {}
        self.models: dict[Proposition, Claim | None] = {}
        self.results: dict[Claim, Result] = {}

    def prepare(self, statement: Proposition) -> None:
        if statement in self.statements:
            return
        plan = plan_for(statement)
        if plan:
            circularity.require_not_assumed(plan)
            for line in plan.instances:
                assert line.premise
                self.prepare(line.premise)
        self.statements[statement] = plan
        if statement.counterexample:
            self.models[statement] = closed_in(statement, statement.counterexample)

    def premises(self, statement: Proposition) -> list[Proposition]:
        plan = self.statements[statement]
        return plan.premises if plan else []

    def uses(self, statement: Proposition) -> set[str]:
        """The results that it uses, directly or through lemmas that belong to none."""
        return {
            HOMES[used] for used in below(self.statements, [statement], across_results=False) if used in HOMES
        }

    def dependencies(self) -> dict[str, set[str]]:
        graph: dict[str, set[str]] = {}
        for statement in self.statements:
            if home := HOMES.get(statement):
                graph.setdefault(home, set()).update(self.uses(statement) - {home})
        return graph

    def check(self, claims: Iterable[Claim], most_seconds: float = math.inf) -> None:
        new = [claim for claim in dict.fromkeys(claims) if claim not in self.results]
        total = len(self.results) + len(new)
        results = self.checker(new, min(self.timeout, most_seconds))
        for claim, result in zip(new, results, strict=True):
            self.results[claim] = result
            if self.progress:
                self.progress(len(self.results), total)

    def check_alone(self, step: Line) -> Result:
        """One step, with the budgets of `check_everything`. Its premises are taken as they stand."""
        seconds = min(self.timeout, BRIEF_SECONDS if step.expect == "unknown" else math.inf)
        for claim in step.claims[:-1]:
            (result,) = self.checker([claim], min(seconds, FIRST_TRY_SECONDS))
            if result:
                return result
        (result,) = self.checker(step.claims[-1:], seconds)
        return _of_step(step, result)

    def check_everything(self, asides: Sequence[Step]) -> None:
        plans = [plan for plan in self.statements.values() if plan]
        steps = [step for plan in plans for step in plan.steps]
        scalar = {s: plan for s, plan in self.statements.items() if is_scalar(s.as_read)}
        open_steps = (claim for step in steps if step.expect == "unknown" for claim in step.claims)
        self.check([*open_steps, *(c for plan in plans for c in plan.consistency.values())], BRIEF_SECONDS)
        self.check((step.claims[0] for step in steps if step.claims[1:]), FIRST_TRY_SECONDS)
        self.check(
            [
                *(step.claims[0] for step in steps),
                *(aside.statement() for aside in asides),
                *filter(None, self.models.values()),
                *(statement.as_read for statement, plan in scalar.items() if not plan),
            ]
        )
        self.check(step.claims[-1] for step in steps if not self.results[step.claims[0]])

    def outcome(self, step: Line) -> Result:
        return self.results[step.claims[0]] or _of_step(step, self.results[step.claims[-1]])


def _of_step(step: Line, result: Result) -> Result:
    """The checker's models give a quantity any values, so they refute nothing about the one meant."""
    if step.declares and result.verdict in FAULTS:
        reason = "it does not follow from what the step is given of its quantities"
        return Result(result.statement, "unknown", reason, seconds=result.seconds)
    return result


def is_scalar(claim: Claim) -> bool:
    return not functions_in(claim.goal, *claim.given)
