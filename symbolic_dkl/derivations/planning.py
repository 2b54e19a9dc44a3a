"""A written proof as claims for the checker, and an outline in which their certificates fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import sympy

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.kernel.derivation import closure, replaceable
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import defined, meaning, truth
from symbolic_dkl.core.semantics.premises import hypotheses
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import all_of, ge, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, body_at, call
from symbolic_dkl.derivations import assembly
from symbolic_dkl.derivations.assembly import is_among, known, routine
from symbolic_dkl.derivations.finiteness import (
    is_assumed_in,
    needs_more_than_finiteness,
    with_finiteness_shown,
)
from symbolic_dkl.derivations.items import Cases, Chain, ForEvery, Have, Induction, Instance, Link, listed
from symbolic_dkl.derivations.places import LocatedError, located_at
from symbolic_dkl.derivations.quantities import quantities_in
from symbolic_dkl.derivations.scope import Scope, functions_in
from symbolic_dkl.derivations.statements import Proposition, Statement, label
from symbolic_dkl.language.sympy_claims import claim_from
from symbolic_dkl.language.written_expr import relation
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, cases, have
from symbolic_dkl.verdicts.result import Verdict


@dataclass(frozen=True)
class Line:
    """A step, with the claims to try for it in order; or else an instance, with what it says."""

    name: str
    role: str
    claims: tuple[Claim, ...]
    place: str
    note: str = ""
    by: tuple[str, ...] = ()
    # None for a step that its author did not write.
    expect: str | None = None
    shown: str | None = None
    premise: Proposition | None = None
    values: tuple[Term, ...] = ()
    # Whether it speaks of a declared quantity.
    declares: bool = False
    # Those names and values of an instance that stay the same throughout the proof.
    fixed: tuple[tuple[Term, Term], ...] = ()


class Plan:
    """Each method returns a formula whose meaning it has added to the scope's lemmas."""

    def __init__(self, statement: Statement) -> None:
        self.statement, self.claim = statement, statement.as_read
        self.quantities = dict(statement.quantities)
        self.lines: list[Line] = []
        self.steps: list[Line] = []
        # A step sees only some of the facts, so it need not notice that they contradict each other.
        self.consistency: dict[str, Claim] = {}
        scope = Scope(list(self.claim.given))
        items = listed(statement.proof)
        with located_at(statement.place):
            self.outline = self.block(items, scope, self.claim.goal, statement.place)[1]

    @property
    def instances(self) -> list[Line]:
        return [line for line in self.lines if line.premise]

    def formula(self, source: Any) -> Term:
        quantities_in([source], self.quantities)
        return claim_from(source, **self.claim.declared.record()).goal

    def value(self, source: Any) -> Term:
        equation = (
            f"({source}) == ({source})" if isinstance(source, str) else relation(sympy.Eq, source, source)
        )
        return self.formula(equation).args[0]

    def variable(self, source: Any) -> Term:
        if (name := self.value(source)).op != "var":
            raise ClaimError(f"{name} is not a variable")
        return name

    def block(self, items: Sequence[Any], scope: Scope, goal: Term | None, place: str) -> tuple[Term, Proof]:
        """The goal, by default what the last item concludes, and its proof."""
        reached = []
        for item in items:
            if isinstance(item, Induction) and (len(items) > 1 or scope.prefix):
                raise LocatedError(
                    f"{item.place}: an Induction is a whole proof: move the other items into it"
                )
            reached.append(self.item(item, scope, goal))
            if isinstance(item, Instance | Proposition):
                scope.standing.append(reached[-1])
        if goal is None:
            if not reached:
                raise ClaimError("the proof is empty")
            goal = reached[-1]
        if not is_among(meaning(goal), *map(meaning, (*scope.standing, *reached))):
            self.step(Line("conclusion", "conclusion", (), place), goal, reached, scope)
        self.consistency[scope.prefix] = scope.consistency()
        return goal, have(scope.lemmas, ASSUMPTION)

    def item(self, item: Any, scope: Scope, goal: Term | None = None) -> Term:
        item = item() if isinstance(item, Proposition) else item
        if not isinstance(item, Have | Chain | Instance | ForEvery | Cases | Induction):
            raise ClaimError(
                f"a {type(item).__name__} cannot be part of a proof: "
                "use Have, Chain, ForEvery, Cases, Induction or an instance of a statement"
            )
        with located_at(item.place):
            match item:
                case Instance():
                    return self.instance(item, scope, [])
                case Induction():
                    return self.induction(item, scope)
                case Have():
                    reached = self.written(item, self.formula(item.claim), scope, [])
                case Chain():
                    reached = self.chain(item, scope)
                case ForEvery():
                    reached = self.for_every(item, scope)
                case Cases():
                    reached = self.split(
                        item, scope, goal if item.claim is None else self.formula(item.claim)
                    )
            self.name(item.name, reached, scope)
            return reached

    def name(self, name: str, formula: Term, scope: Scope) -> None:
        if name in scope.named:
            raise ClaimError(f"two steps are named {name}")
        if name:
            scope.named[name] = formula

    def step(self, line: Line, goal: Term, reasons: Sequence[Term], scope: Scope) -> Term:
        claims = scope.attempts(goal, reasons)
        # A step that is meant to fail must fail with all that is known.
        may_fail = line.expect not in (None, "proved") or self.statement.expect not in ("proved", "argued")
        line = replace(line, name=scope.prefix + line.name, claims=claims[-1:] if may_fail else claims)
        line = replace(line, declares=not functions_in(goal, *claims[-1].given).isdisjoint(self.quantities))
        scope.conclude(goal, with_finiteness_shown(claims[-1], assembly.step_hole(len(self.steps)), scope))
        self.steps.append(line)
        self.lines.append(line)
        return goal

    def written(self, item: Have | Link, goal: Term, scope: Scope, context: Sequence[Term]) -> Term:
        if item.expect not in (verdicts := [verdict for verdict in get_args(Verdict) if verdict != "error"]):
            raise ClaimError(f"expect is one of {', '.join(verdicts)}, not {item.expect!r}")
        reasons: list[Term] = []
        labels = []
        for reason in listed(item.by):
            reason = reason() if isinstance(reason, Proposition) else reason
            if isinstance(reason, str):
                if reason not in scope.named:
                    raise ClaimError(f"no earlier step is named {reason}")
                reasons.append(scope.named[reason])
                labels.append(reason)
            elif isinstance(reason, Instance):
                reasons.append(self.instance(reason, scope, reasons, f"{item.name}/"))
                labels.append(_label(reason))
            else:
                reasons.append(self.item(reason, scope))
                labels.append(reason.name)
        line = Line(item.name, "step", (), item.place, item.note, tuple(filter(None, labels)), item.expect)
        if isinstance(item, Link):
            line = replace(line, role="link", shown=f"{goal.op} {goal.args[1]}")
        return self.step(line, goal, [*context, *reasons], scope)

    def chain(self, chain: Chain, scope: Scope) -> Term:
        if not all(isinstance(link, Link) for link in chain.links):
            raise ClaimError("a Chain takes an expression and then Links")
        start = left = self.value(chain.start)
        links: list[Term] = []
        overall = "=="
        for link in chain.links:
            with located_at(link.place):
                overall, right = _combined(overall, link.relation), self.value(link.value)
                # Only the line above may say that the left side has a value.
                above = links[-1:] if needs_more_than_finiteness(left) else []
                links.append(self.written(link, call(link.relation, left, right), scope, above))
                self.name(link.name, links[-1], scope)
                left = right
        reached = call(overall, start, left)
        return scope.conclude(reached, assembly.chained(reached, links))

    def instance(self, instance: Instance, scope: Scope, reasons: Sequence[Term], prefix: str = "") -> Term:
        if instance.of is None and scope.induction is None:
            raise LocatedError(f"{instance.place}: Hypothesis() belongs in the step of an Induction")
        claim = instance.of.as_read if instance.of else self.claim
        names = [name for name in replaceable(claim) if instance.of or name is not scope.induction]
        with located_at(instance.place):
            if unknown := sorted(instance.terms.keys() - {name.name for name in names}):
                if any(name.name == unknown[0] and name.varies for name in claim.variables):
                    raise ClaimError(
                        f"{unknown[0]} is random, so it stands for itself: use a random Quantity"
                    )
                others = ", ".join(name.name for name in names)
                raise ClaimError(f"{_label(instance)} has no name {unknown[0]}; it has {others}")
            if instance.of:
                quantities_in((instance.of.claim, *instance.of.given), self.quantities)
            values = {v: self.value(instance.terms[v.name]) if v.name in instance.terms else v for v in names}
            special = assembly.at(claim, values)
            line = Line(
                prefix + _label(instance), "instance", (special,), instance.place, premise=instance.of
            )
            known_facts = [known(fact) for fact in (*scope.standing, *reasons)]
            for number, hypothesis in enumerate(special.given, 1):
                if not is_among(meaning(hypothesis), *known_facts):
                    side = Line(f"{line.name}/needs-{number}", "side", (), instance.place)
                    self.step(side, hypothesis, reasons, scope)
            fixed = {v: x for v, x in values.items() if instance.of and x.free.isdisjoint(scope.ranging)}
            proof = assembly.specialised(claim, values, [*map(known, special.given), *known_facts], fixed)
        scope.conclude(special.goal, proof)
        scope.taken.append(special.goal)
        if instance.of:
            line = replace(line, values=tuple(values.values()), fixed=tuple(fixed.items()))
            self.lines.append(replace(line, name=scope.prefix + line.name))
        return special.goal

    def for_every(self, item: ForEvery, scope: Scope) -> Term:
        name, where = self.variable(item.variable), tuple(map(self.formula, listed(item.where)))
        if name in self.claim.variables or any(name in fact.free for fact in scope.standing):
            raise ClaimError(f"{name} is already in use: ForEvery needs a new variable")
        if name.random or any(condition.varies for condition in where):
            raise ClaimError("neither the variable of a ForEvery nor its conditions may be random")
        inner = scope.inside(item.name, *where)
        inner.ranging = (*scope.ranging, name)
        inner.derived = [fact for fact in inner.derived if name not in fact.free]
        inner.named = {step: fact for step, fact in inner.named.items() if name not in fact.free}
        reached, proof = self.block(listed(item.proof), inner, None, item.place)
        facts = [known(fact) for fact in scope.standing]
        formula, proof = assembly.quantified(Claim(reached, where), name, proof, facts)
        return scope.conclude(formula, proof)

    def split(self, item: Cases, scope: Scope, goal: Term | None) -> Term:
        if goal is None:
            raise ClaimError("these Cases need a claim")
        condition = self.formula(item.condition)
        # A step would take the condition to hold at every outcome.
        if condition.varies:
            raise ClaimError(f"{condition} is random: put both of its cases into one step")
        facts = [*map(known, scope.standing), defined(condition)]
        branches = []
        for name, items, case in (
            ("then", item.then, condition),
            ("otherwise", item.otherwise, negation(condition)),
        ):
            inner = scope.inside(f"{item.name}/{name}", case)
            inner.lemmas.append(routine(meaning(case), *facts, truth(case)))
            branches.append(self.block(listed(items), inner, goal, item.place)[1])
        scope.lemmas += [routine(defined(condition), *facts[:-1])]
        return scope.conclude(goal, cases(truth(condition), *branches))

    def induction(self, item: Induction, scope: Scope) -> Term:
        n, start, claim = self.variable(item.variable), self.value(item.start), self.claim
        if (
            n.sort is not Sort.INTEGER
            or n not in replaceable(claim)
            or start.sort is not Sort.INTEGER
            or start.free
        ):
            raise ClaimError("an Induction is on an integer name of the statement, from a whole number")
        others = [name for name in replaceable(claim) if name is not n]

        def case(items: Sequence[Any], value: Term, inner: Scope) -> Fact:
            special = assembly.at(claim, {n: value})
            inner.standing += special.given
            inner.ranging = (n, *others)
            proof = self.block(listed(items), inner, special.goal, item.place)[1]
            return assembly.for_any_outcome(assembly.generalised(claim, others, {n: value}, proof))

        self.step(Line("start", "side", (), item.place), ge(n, start), [], scope)
        base = case(item.base, start, Scope([], "base/"))
        step = case(item.step, n + 1, Scope([ge(n, start)], "step/", induction=n))
        general = assembly.for_any_outcome(Fact(closure(claim, others))).formula
        goal = body_at(state("induction", (general, n, start)).premises[-1], n)
        upward = Proof("fix", (n,), (assembly.conditional(goal, all_of(ge(n, start), general), step),))
        itself = assembly.specialised(claim, {name: name for name in others}, [hypotheses(claim)])
        scope.lemmas += [
            Fact(general, Proof("apply", ("induction", general, n, start), (ASSUMPTION, base.proof, upward))),
            *([by("this_outcome", general)] if general.op == "Surely" else []),
            Fact(meaning(claim.goal), itself),
        ]
        return claim.goal


def plan_for(statement: Proposition) -> Plan | None:
    """None if there is nothing to derive. The checker alone will not do where it would assume finiteness."""
    if not isinstance(statement, Statement):
        return None
    claim = statement.as_read
    in_one_step = is_assumed_in(claim) and not functions_in(claim.goal, *claim.given)
    return Plan(statement) if statement.proof or in_one_step else None


def _label(instance: Instance) -> str:
    return label(instance.of) if instance.of else "induction-hypothesis"


def _combined(so_far: str, sign: str) -> str:
    if sign not in ("==", "<=", "<", ">=", ">"):
        raise ClaimError(f"the relation of a Link is one of == <= < >= >, not {sign!r}")
    if {so_far[0], sign[0]} == {"<", ">"}:
        raise ClaimError(f"a chain cannot turn from {so_far} to {sign}")
    return sign if so_far == "==" or len(sign) == 1 else so_far
