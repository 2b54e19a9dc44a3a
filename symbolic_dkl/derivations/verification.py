"""`verify`: check every step, let the core derive each statement, and compute the statuses."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from symbolic_dkl.checker.options import A_PROOF_STEP
from symbolic_dkl.checker.processes import DEFAULT_TIMEOUT
from symbolic_dkl.checker.result import Result
from symbolic_dkl.checker.workers import check_all
from symbolic_dkl.core import rules
from symbolic_dkl.core.certificate import proof_from_json
from symbolic_dkl.core.claim import Claim
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.logic import surely
from symbolic_dkl.core.meaning import meaning
from symbolic_dkl.core.premises import hypotheses
from symbolic_dkl.derivations import assembly, circularity
from symbolic_dkl.derivations.evaluation import closed_in
from symbolic_dkl.derivations.items import listed
from symbolic_dkl.derivations.planning import Line, Plan, plan_for
from symbolic_dkl.derivations.reports import Report, Reports, StatementReport, StepReport, VersionReport
from symbolic_dkl.derivations.scope import functions_in
from symbolic_dkl.derivations.statements import (
    HOMES,
    Argued,
    Cited,
    Proposition,
    Statement,
    Status,
    Theorem,
    label,
)
from symbolic_dkl.derivations.step import Step

Progress = Callable[[int, int], object]
# Gives a result for each claim, within so many seconds for each.
Checker = Callable[[Sequence[Claim], float], Iterable[Result]]
FAULTS = ("refuted", "undefined")
# For searches that are expected to find nothing: an open step's proof, or a contradiction.
BRIEF_SECONDS = 1.5
# A step is first tried with the facts near it alone, which may be too few.
FIRST_TRY_SECONDS = 3.0
PREMISES = ("proved", "argued", "cited")


def verify(
    results: Iterable[Theorem],
    *,
    jobs: int = 1,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> Reports:
    """One report for each result. What they rest on is verified too, listed or not.

    The timeout is for each step. `progress` is told how many claims are done, of how many so far. A
    malformed or circular derivation raises `ClaimError` before anything is checked.
    """
    theorems = tuple(results)

    def checker(claims: Iterable[Claim], seconds: float) -> Iterator[Result]:
        return check_all(claims, jobs=jobs, timeout=seconds, options=A_PROOF_STEP)

    run = Run(checker, timeout, progress)
    for theorem in theorems:
        for parts in theorem.versions.values():
            for part in parts:
                run.prepare(part)
    circularity.require_distinct_ids(theorems, run.statements)
    circularity.require_no_cycle(run.dependencies())
    run.check_everything([aside for theorem in theorems for aside in theorem.asides])
    return Reports(map(run.report, theorems))


class Run:
    """Statements, and what has been found of them. More can be prepared and checked at any time."""

    def __init__(self, checker: Checker, timeout: float, progress: Progress | None = None) -> None:
        self.checker, self.timeout, self.progress = checker, timeout, progress
        # Each statement comes after its premises.
        self.statements: dict[Proposition, Plan | None] = {}
        self.models: dict[Proposition, Claim | None] = {}
        self.results: dict[Claim, Result] = {}
        self.reports: dict[Proposition, StatementReport] = {}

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
        return list(dict.fromkeys(line.premise for line in plan.instances if line.premise)) if plan else []

    def uses(self, statement: Proposition) -> set[str]:
        """The results that it uses, directly or through lemmas that belong to none."""
        found = ({HOMES[p]} if p in HOMES else self.uses(p) for p in self.premises(statement))
        return set().union(*found)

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
        scalar = {s: plan for s, plan in self.statements.items() if _is_scalar(s.as_read)}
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
        for statement in self.statements:
            if statement not in self.reports:
                self.reports[statement] = self.judge(statement)

    def outcome(self, step: Line) -> Result:
        return self.results[step.claims[0]] or _of_step(step, self.results[step.claims[-1]])

    def judge(self, statement: Proposition) -> StatementReport:
        claim, plan = statement.as_read, self.statements[statement]
        status, reason = self.derive(plan) if plan else self.unproved(statement)
        steps = [self.step_report(statement, line) for line in plan.lines] if plan else []
        if _is_scalar(claim) and (not plan or status == "gap"):
            self.check([claim])
            if (result := self.results[claim]).verdict in FAULTS:
                status, reason = "refuted", result.reason
            if status == "refuted" or (isinstance(statement, Statement) and not plan):
                steps.append(_checked("statement", "conclusion", result, result.verdict, statement.place))
        if model := statement.counterexample:
            if closed := self.models[statement]:
                result = self.results[closed]
                expect = result.verdict if result.verdict in FAULTS else "refuted"
                step = _checked("counterexample", "counterexample", result, expect, model.place)
                steps.append(replace(step, note=model.note))
                if result.verdict in FAULTS:
                    status, reason = "refuted", f"it fails in {model!r}"
            elif status != "refuted":
                reason += "; the counterexample does not meet the hypotheses"
        below = [self.reports[premise].rests_on for premise in self.premises(statement)]
        own = () if isinstance(statement, Statement) else (label(statement),)
        return StatementReport(
            statement.name if isinstance(statement, Statement) else "",
            str(claim.goal),
            tuple(map(str, claim.given)),
            status,
            statement.expect,
            reason,
            statement.note,
            statement.place,
            tuple(sorted(set(own).union(*below))),
            tuple(steps),
            tuple((name, quantity.meaning) for name, quantity in statement.quantities.items()),
        )

    def unproved(self, statement: Proposition) -> tuple[Status, str]:
        if isinstance(statement, Cited):
            return "cited", statement.source
        if isinstance(statement, Argued):
            return "argued", statement.argument
        if not _is_scalar(statement.as_read):
            return "gap", "no proof is given"
        result = self.results[statement.as_read]
        statuses: dict[str, Status] = {"proved": "proved", "supported": "supported"}
        return statuses.get(result.verdict, "gap"), result.reason

    def derive(self, plan: Plan) -> tuple[Status, str]:
        premises = self.premises(plan.statement)
        proofs = []
        for step in plan.steps:
            result = self.outcome(step)
            if not result or result.certificate is None:
                return "gap", f"the step {step.name} ({step.place}) is {result.verdict}: {result.reason}"
            proofs.append(proof_from_json(result.certificate))
        for part, claim in plan.consistency.items():
            if self.results[claim].verdict == "vacuous":
                where = part.rstrip("/") or "the proof"
                return "gap", f"the hypotheses and instances of {where} contradict each other"
        for premise in premises:
            if (status := self.reports[premise].status) not in PREMISES:
                return "gap", f"it rests on {label(premise)}, whose status is {status}"
        facts = [
            assembly.closure(premise.as_read, assembly.replaceable(premise.as_read)) for premise in premises
        ]
        wanted = rules.sequent(meaning(plan.claim.goal), hypotheses(plan.claim), *facts, *map(surely, facts))
        try:
            rules.verify(assembly.filled(plan.outline, proofs), wanted)
        except (Refused, ClaimError) as error:
            return "gap", f"the steps do not reach the statement: {error}"
        if argued := [label(premise) for premise in premises if self.reports[premise].status == "argued"]:
            return "argued", f"the core derived it, and it rests on the argument for {', '.join(argued)}"
        return "proved", "the core derived it"

    def step_report(self, statement: Proposition, line: Line) -> StepReport:
        if premise := line.premise:
            (claim,), report = line.claims, self.reports[premise]
            given, note = tuple(map(str, claim.given)), report.reason
            return StepReport(
                line.name, line.role, str(claim.goal), given, report.status, premise.expect, line.place, note
            )
        result = self.outcome(line)
        # In a proof that is known to fail, its author says nothing about the steps that were added to it.
        expect = line.expect or ("proved" if statement.expect in PREMISES else result.verdict)
        step = _checked(line.name, line.role, result, expect, line.place)
        return replace(step, note=line.note, by=line.by, line=line.shown)

    def shown_steps(self, statement: Proposition, prefix: str) -> tuple[StepReport, ...]:
        """Its steps under their full ids, after those of the lemmas that no result shows."""
        lemmas = [p for p in self.premises(statement) if isinstance(p, Statement) and p not in HOMES]
        steps = [step for lemma in lemmas for step in self.shown_steps(lemma, prefix)]
        report = self.reports[statement]
        ids = ("/".join(filter(None, (prefix, report.name, step.id))) for step in report.steps)
        return (*steps, *(replace(step, id=id) for step, id in zip(report.steps, ids, strict=True)))

    def aside_report(self, aside: Step) -> StepReport:
        step = _checked(aside.id, "aside", self.results[aside.statement()], aside.expect, aside.place)
        return replace(step, note=aside.note, variant=aside.variant)

    def report(self, theorem: Theorem) -> Report:
        versions = {}
        for version, parts in theorem.versions.items():
            reports = (replace(self.reports[p], steps=self.shown_steps(p, theorem.id)) for p in parts)
            asides = [aside for aside in listed(theorem.asides) if _version_of(aside, theorem) == version]
            versions[version] = VersionReport(tuple(reports), tuple(map(self.aside_report, asides)))
        repairs = [s for name, v in versions.items() for s in v.steps if (s.variant or name) == "repaired"]
        used = {name for parts in theorem.versions.values() for part in parts for name in self.uses(part)}
        return Report(
            theorem.id,
            theorem.title,
            theorem.place,
            tuple(sorted(used - {theorem.id})),
            theorem.erratum,
            versions["printed"].with_repairs(repairs),
            versions.get("repaired"),
        )


def _of_step(step: Line, result: Result) -> Result:
    """The checker's models give a quantity any values, so they refute nothing about the one meant."""
    if step.declares and result.verdict in FAULTS:
        reason = "it does not follow from what the step is given of its quantities"
        return Result(result.statement, "unknown", reason, seconds=result.seconds)
    return result


def _version_of(aside: Step, theorem: Theorem) -> str:
    return "repaired" if aside.variant in ("repaired", "probe") and theorem.repaired else "printed"


def _is_scalar(claim: Claim) -> bool:
    return not functions_in(claim.goal, *claim.given)


def _checked(name: str, role: str, result: Result, expect: str, place: str) -> StepReport:
    return StepReport(
        name, role, result.claim or "", tuple(result.given), result.verdict, expect, place, result=result
    )
