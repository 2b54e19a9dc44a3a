"""From the verdicts on steps to statuses: the core derives each statement from its premises."""

import math
from dataclasses import replace

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.certificate import proof_from_json
from symbolic_dkl.core.kernel.derivation import Premise, Use, assumed, defining, derived
from symbolic_dkl.derivations import assembly
from symbolic_dkl.derivations.definitions import Defined, Defining
from symbolic_dkl.derivations.items import listed
from symbolic_dkl.derivations.lemmas import own_lemmas
from symbolic_dkl.derivations.models.tables import Table, tabulated
from symbolic_dkl.derivations.planning import Line, Plan
from symbolic_dkl.derivations.reports import Report, StatementReport, StepReport, VersionReport
from symbolic_dkl.derivations.runs import BRIEF_SECONDS, FAULTS, Run, is_scalar
from symbolic_dkl.derivations.statements import (
    Argued,
    Cited,
    Proposition,
    Statement,
    Status,
    Theorem,
    general_names,
    label,
)
from symbolic_dkl.derivations.step import Step
from symbolic_dkl.verdicts.result import Result

PREMISES = ("proved", "argued", "cited")


class Judge:
    """Each statement is judged once, however many results rest on it."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.reports: dict[Proposition, StatementReport] = {}
        self.derived: dict[Proposition, Premise] = {}

    def judge_everything(self) -> None:
        """The run must have checked everything that it has prepared."""
        for statement in self.run.statements:
            if statement not in self.reports:
                self.reports[statement] = self.judge(statement)

    def judge(self, statement: Proposition) -> StatementReport:
        claim, plan = statement.as_read, self.run.statements[statement]
        status, reason = self.derive(plan) if plan else self.unproved(statement)
        lines = [line for line in plan.lines if not isinstance(line.premise, Defining)] if plan else []
        steps = [self.step_report(statement, line) for line in lines]
        below = [self.reports[premise].rests_on for premise in self.run.premises(statement)]
        # A statement without quantities can be tested directly, and a false citation may have proved it.
        if is_scalar(claim) and (not plan or status == "gap" or any(below)):
            is_derived = bool(plan) and status != "gap"
            self.run.check([claim], BRIEF_SECONDS if is_derived else math.inf)
            if (result := self.run.results[claim]).verdict in FAULTS:
                status = "refuted"
                reason = result.reason + "; so an assumption that it rests on is false" * is_derived
            if status == "refuted" or (isinstance(statement, Statement) and not plan):
                steps.append(_checked("statement", "conclusion", result, result.verdict, statement.place))
        values: tuple[Table | tuple[str, str], ...] = ()
        if model := statement.counterexample:
            if closed := self.run.models[statement]:
                result = self.run.results[closed]
                expect = result.verdict if result.verdict in FAULTS else "refuted"
                step = _checked("counterexample", "counterexample", result, expect, model.place)
                steps.append(replace(step, note=model.note))
                if result.verdict in FAULTS:
                    status, reason = "refuted", f"it fails in {model!r}"
                    values = tuple(tabulated(model.values))
            elif status != "refuted":
                reason += "; the counterexample does not meet the hypotheses"
        own = (label(statement),) if isinstance(statement, Cited | Argued) else ()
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
            claim,
            values,
            (own[0], self.unproved(statement)[1]) if own else None,
            tuple(
                (name, str(used.head))
                for name, used in statement.quantities.items()
                if isinstance(used, Defined)
            ),
        )

    def unproved(self, statement: Proposition) -> tuple[Status, str]:
        if isinstance(statement, Cited):
            return "cited", statement.source
        if isinstance(statement, Argued):
            return "argued", statement.argument
        if isinstance(statement, Defining):
            return "proved", "it is part of a definition"
        if not is_scalar(statement.as_read):
            return "gap", "no proof is given"
        result = self.run.results[statement.as_read]
        statuses: dict[str, Status] = {"proved": "proved", "supported": "supported"}
        return statuses.get(result.verdict, "gap"), result.reason

    def derive(self, plan: Plan) -> tuple[Status, str]:
        premises = self.run.premises(plan.statement)
        proofs = []
        for step in plan.steps:
            result = self.run.outcome(step)
            if not result or result.certificate is None:
                return "gap", f"the step {step.name} ({step.place}) is {result.verdict}: {result.reason}"
            proofs.append(proof_from_json(result.certificate))
        for part, claim in plan.consistency.items():
            if self.run.results[claim].verdict == "vacuous":
                where = part.rstrip("/") or "the proof"
                return "gap", f"the hypotheses and instances of {where} contradict each other"
        for premise in premises:
            if (status := self.reports[premise].status) not in PREMISES:
                return "gap", f"it rests on {label(premise)}, whose status is {status}"
        uses = (
            Use(self.premise(line.premise), dict(line.fixed), line.functions, line.ranging)
            for line in plan.instances
            if line.premise
        )
        try:
            self.derived[plan.statement] = derived(plan.claim, assembly.filled(plan.outline, proofs), uses)
        except (Refused, ClaimError) as error:
            return "gap", f"the steps do not reach the statement: {error}"
        if argued := [label(premise) for premise in premises if self.reports[premise].status == "argued"]:
            return "argued", f"the core derived it, and it rests on the argument for {', '.join(argued)}"
        return "proved", "the core derived it"

    def premise(self, statement: Proposition) -> Premise:
        """Of a statement whose status is among `PREMISES`."""
        if isinstance(statement, Defining):
            return defining(statement.of.checked, statement.as_read)
        if isinstance(statement, Cited | Argued):
            return assumed(statement.as_read, general_names(statement), sure=statement.surely)
        if statement in self.derived:
            return self.derived[statement]
        claim = statement.as_read
        if any(name.random for name in claim.variables):
            # The checker may have left out a null set.
            return derived(claim, proof_from_json(self.run.results[claim].certificate or {}), ())
        return Premise(claim)

    def step_report(self, statement: Proposition, line: Line) -> StepReport:
        if premise := line.premise:
            (claim,), report = line.claims, self.reports[premise]
            given, note = tuple(map(str, claim.given)), report.reason
            step = StepReport(
                line.name, line.role, str(claim.goal), given, report.status, premise.expect, line.place, note
            )
            return replace(step, statement=claim, of=label(premise))
        result = self.run.outcome(line)
        # In a proof that is known to fail, its author says nothing about the steps that were added to it.
        expect = line.expect or ("proved" if statement.expect in PREMISES else result.verdict)
        step = _checked(line.name, line.role, result, expect, line.place)
        return replace(step, note=line.note, by=line.by, line=line.shown)

    def with_lemmas(self, statement: Proposition, prefix: str) -> StatementReport:
        """With its steps under their full ids, after those of the lemmas that no result shows."""

        def in_full(report: StatementReport, lemma: str) -> StatementReport:
            ids = ("/".join(filter(None, (prefix, report.name, step.id))) for step in report.steps)
            steps = (replace(step, id=id, lemma=lemma) for step, id in zip(report.steps, ids, strict=True))
            return replace(report, name=lemma or report.name, steps=tuple(steps))

        lemmas = tuple(in_full(self.reports[p], label(p)) for p in own_lemmas(self.run.statements, statement))
        own = in_full(self.reports[statement], "")
        return replace(
            own, steps=tuple(step for part in (*lemmas, own) for step in part.steps), lemmas=lemmas
        )

    def aside_report(self, aside: Step) -> StepReport:
        step = _checked(aside.id, "aside", self.run.results[aside.statement()], aside.expect, aside.place)
        return replace(step, note=aside.note, variant=aside.variant)

    def report(self, theorem: Theorem) -> Report:
        versions = {}
        for version, parts in theorem.versions.items():
            reports = (self.with_lemmas(p, theorem.id) for p in parts)
            asides = [aside for aside in listed(theorem.asides) if _version_of(aside, theorem) == version]
            versions[version] = VersionReport(tuple(reports), tuple(map(self.aside_report, asides)))
        repairs = [s for name, v in versions.items() for s in v.steps if (s.variant or name) == "repaired"]
        used = {name for parts in theorem.versions.values() for part in parts for name in self.run.uses(part)}
        below = {name for version in versions.values() for name in version.rests_on}
        return Report(
            theorem.id,
            theorem.title,
            theorem.place,
            tuple(sorted(used - {theorem.id})),
            theorem.erratum,
            versions["printed"].with_repairs(repairs),
            versions.get("repaired"),
            tuple(
                report for report in self.reports.values() if report.assumed and report.assumed[0] in below
            ),
        )


def _version_of(aside: Step, theorem: Theorem) -> str:
    return "repaired" if aside.variant in ("repaired", "probe") and theorem.repaired else "printed"


def _checked(name: str, role: str, result: Result, expect: str, place: str) -> StepReport:
    step = StepReport(name, role, result.claim or "", tuple(result.given), result.verdict, expect, place)
    return replace(step, result=result, statement=result.statement)
