"""A written proof as claims for the checker, and an outline in which their certificates fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import sympy

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.kernel.derivation import Premise, Use, closure, replaceable
from symbolic_dkl.core.kernel.instantiation import Definitions
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import defined, meaning, truth
from symbolic_dkl.core.semantics.premises import hypotheses
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import all_of, conjuncts, ge, implies, in_range, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, TRUE, Term, bind, body_at, call
from symbolic_dkl.derivations import assembly
from symbolic_dkl.derivations.assembly import is_among, known, routine
from symbolic_dkl.derivations.definitions import Define, Defining
from symbolic_dkl.derivations.finiteness import (
    existence,
    is_assumed_in,
    needs_more_than_finiteness,
    with_finiteness_shown,
)
from symbolic_dkl.derivations.items import (
    Cases,
    Chain,
    ForEvery,
    Have,
    Induction,
    Instance,
    Link,
    Obtain,
    Show,
    listed,
)
from symbolic_dkl.derivations.parameters import functions_given
from symbolic_dkl.derivations.places import LocatedError, located_at
from symbolic_dkl.derivations.quantities import merge, quantities_in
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
    # The terms for its functions and random variables, and the variables in it that range.
    functions: Definitions = ()
    ranging: tuple[Term, ...] = ()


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

    @property
    def premises(self) -> list[Proposition]:
        return list(dict.fromkeys(line.premise for line in self.lines if line.premise))

    def formula(self, source: Any) -> Term:
        quantities_in([source], self.quantities)
        return claim_from(source, **self.claim.declared.record()).goal

    def value(self, source: Any) -> Term:
        if isinstance(source, Term):
            return source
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
        for number, item in enumerate(items, 1):
            if isinstance(item, Obtain):
                with located_at(item.place):
                    reached.append(self.obtain(item, items[number:], scope, goal))
                break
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
        self.consistency.setdefault(scope.prefix, scope.consistency())
        return goal, have(scope.lemmas, ASSUMPTION)

    def item(self, item: Any, scope: Scope, goal: Term | None = None) -> Term:
        item = item() if isinstance(item, Proposition) else item
        if not isinstance(item, Have | Chain | Instance | ForEvery | Show | Cases | Induction):
            raise ClaimError(
                f"a {type(item).__name__} cannot be part of a proof: "
                "use Have, Chain, ForEvery, Show, Obtain, Cases, Induction or an instance of a statement"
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
                case Show():
                    reached = self.show(item, scope)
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
        reasons, labels = self.reasons(item, scope)
        line = Line(item.name, "step", (), item.place, item.note, labels, item.expect)
        if isinstance(item, Link):
            line = replace(line, role="link", shown=f"{goal.op} {goal.args[1]}")
        return self.step(line, goal, [*context, *reasons], scope)

    def reasons(self, item: Have | Link | Obtain, scope: Scope) -> tuple[list[Term], tuple[str, ...]]:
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
        return reasons, tuple(dict.fromkeys(filter(None, labels)))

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
            if instance.of:
                merge(instance.of.quantities, self.quantities)
            functions = functions_given(instance, names, self.value)
            values = {v: self.value(instance.terms[v.name]) if v.name in instance.terms else v for v in names}
            special = assembly.at(claim, values, functions)
            line = Line(
                prefix + _label(instance), "instance", (special,), instance.place, premise=instance.of
            )
            facts = self.needed(line, scope, reasons)
            if functions:
                used = frozenset().union(*(x.free for x in (*values.values(), *dict(functions).values())))
                ranging = tuple(name for name in dict.fromkeys(scope.ranging) if name in used)
                line = replace(line, fixed=tuple(values.items()), functions=functions, ranging=ranging)
                proof = assembly.exchanged(claim, Use(Premise(claim), values, functions, ranging), facts)
            else:
                fixed = {v: x for v, x in values.items() if instance.of and x.free.isdisjoint(scope.ranging)}
                line = replace(line, fixed=tuple(fixed.items()))
                proof = assembly.specialised(claim, values, facts, fixed)
        scope.conclude(special.goal, proof)
        scope.taken.append(special.goal)
        if instance.of:
            terms = (*values.values(), *dict(functions).values())
            self.lines.append(replace(line, name=scope.prefix + line.name, values=terms))
        return special.goal

    def needed(self, instance: Line, scope: Scope, reasons: Sequence[Term]) -> list[Term]:
        """Facts that give the hypotheses of an instance. Those that no line has shown become side steps."""
        (special,) = instance.claims
        facts = [known(fact) for fact in (*scope.standing, *reasons)]
        shown = [*facts, *map(known, scope.derived)]
        for number, hypothesis in enumerate(special.given, 1):
            if is_among(meaning(hypothesis), *shown):
                continue
            if isinstance(instance.premise, Defining) and _only_says_defined(hypothesis):
                scope.conclude(hypothesis, routine(meaning(hypothesis), *facts, *existence(scope)).proof)
            else:
                self.step(
                    Line(f"{instance.name}/needs-{number}", "side", (), instance.place),
                    hypothesis,
                    reasons,
                    scope,
                )
        return [*map(known, special.given), *facts]

    def new_variable(self, source: Any, scope: Scope, item: str) -> Term:
        name = self.variable(source)
        if name in self.claim.variables or any(name in fact.free for fact in scope.standing):
            raise ClaimError(f"{name} is already in use: {item} needs a new variable")
        return name

    def for_every(self, item: ForEvery, scope: Scope) -> Term:
        name, where = (
            self.new_variable(item.variable, scope, "ForEvery"),
            [*map(self.formula, listed(item.where))],
        )
        _require_not_random("ForEvery", name, *where)
        inner = scope.with_variable(item.name, name, *where)
        reached, proof = self.block(listed(item.proof), inner, None, item.place)
        formula = bind("ForAll", name, implies(all_of(*where), reached))
        facts = [*map(known, scope.standing)]
        return scope.conclude(
            formula, assembly.quantified(formula, Claim(reached, tuple(where)), name, proof, facts)
        )

    def show(self, item: Show, scope: Scope) -> Term:
        claim = self.formula(item.claim)
        use = claim.args[0] if claim.op == "==" and claim.args[1] is ONE else claim
        defined = self.quantities.get(use.name) if use.op == "apply" else None
        if not isinstance(defined, Define) or "folds" not in defined.facts:
            return self.universal(item, claim, listed(item.variables), scope)
        values = dict(zip(defined.head.args, use.args, strict=True))
        folds = defined.facts["folds"]
        merge(folds.quantities, self.quantities)
        self.universal(item, assembly.at(folds.as_read, values).given[0], listed(item.variables), scope)
        return self.instance(
            Instance(folds, {x.name: v for x, v in values.items()}, place=item.place), scope, []
        )

    def universal(self, item: Show, formula: Term, variables: Sequence[Any], scope: Scope) -> Term:
        if not variables or formula.op != "ForAll" or not formula.bound:
            raise ClaimError(f"Show takes a ForAll and a new variable for it, not {formula}")
        name = self.new_variable(variables[0], scope, "Show")
        if name.kind != formula.bound.kind or name in formula.free:
            raise ClaimError(f"{name} cannot stand for {formula.bound} in {formula}")
        where, goal = conjuncts(in_range(formula, name)), body_at(formula, name)
        _require_not_random("Show", name, *where)
        inner = scope.with_variable(item.name, name, *where)
        if variables[1:]:
            inner.prefix = scope.prefix
            self.universal(item, goal, variables[1:], inner)
            proof = have(inner.lemmas, ASSUMPTION)
        else:
            proof = self.block(listed(item.proof), inner, goal, item.place)[1]
        facts = [*map(known, scope.standing)]
        return scope.conclude(formula, assembly.quantified(formula, Claim(goal, where), name, proof, facts))

    def obtain(self, item: Obtain, rest: Sequence[Any], scope: Scope, goal: Term | None) -> Term:
        """What the items after it conclude."""
        *_, exists = self.reasons(item, scope)[0] or [TRUE]
        name = self.new_variable(item.variable, scope, "Obtain")
        if exists.op != "Exists" or not exists.bound or name.kind != exists.bound.kind or name in exists.free:
            raise ClaimError(
                f"the last reason of an Obtain says that such a {name} exists, and {exists} does not"
            )
        said = (*conjuncts(in_range(exists, name)), *conjuncts(body_at(exists, name)))
        _require_not_random("Obtain", name, *said)
        inner = scope.with_variable(item.name, name, *said)
        inner.prefix = scope.prefix
        self.name(item.name, body_at(exists, name), inner)
        goal, proof = self.block(rest, inner, goal, item.place)
        if name in goal.free:
            raise ClaimError(f"{goal} speaks of {name}, which was only obtained")
        facts = [*map(known, scope.standing)]
        return scope.conclude(goal, assembly.obtained(exists, name, said, Fact(meaning(goal), proof), facts))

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


def _only_says_defined(formula: Term) -> bool:
    return formula.op == "==" and formula.args[0] is formula.args[1]


def _require_not_random(item: str, *parts: Term) -> None:
    if any(part.varies for part in parts):
        raise ClaimError(f"neither the variable of a {item} nor its conditions may be random")


def _label(instance: Instance) -> str:
    return label(instance.of) if instance.of else "induction-hypothesis"


def _combined(so_far: str, sign: str) -> str:
    if sign not in ("==", "<=", "<", ">=", ">"):
        raise ClaimError(f"the relation of a Link is one of == <= < >= >, not {sign!r}")
    if {so_far[0], sign[0]} == {"<", ">"}:
        raise ClaimError(f"a chain cannot turn from {so_far} to {sign}")
    return sign if so_far == "==" or len(sign) == 1 else so_far
