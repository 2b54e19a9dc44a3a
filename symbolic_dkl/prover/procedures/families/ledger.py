"""Lemmas about the sums of one goal, from which the goal follows with each sum as an unknown number."""

from functools import partial

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import Argument, state
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import conjuncts, disjuncts, le, negation
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, bind, body_at, subterms, var
from symbolic_dkl.prover.engine.arithmetic import arithmetic, atoms, from_few
from symbolic_dkl.prover.engine.context import Context, Effort, Tactic
from symbolic_dkl.prover.engine.indices import tidy_fact, tidy_goal
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.universals import new_instances, uses_in
from symbolic_dkl.prover.general.abstraction import as_plain_numbers
from symbolic_dkl.prover.general.algebraic import simplification
from symbolic_dkl.prover.procedures.families.solving import function_laws

_STEPS_FOR_A_TERM = {Effort.QUICK: 300, Effort.ROUTINE: 900, Effort.THOROUGH: 3000, Effort.EXHAUSTIVE: 6000}
_STEPS_TO_CONCLUDE = 1200


def is_plain(formula: Term) -> bool:
    """Whether it is about numbers alone, once its families are unknowns."""
    parts = subterms(formula)
    return not formula.binders and all(p.op not in OVER_OUTCOMES and p.sort is not Sort.VECTOR for p in parts)


def with_instances(context: Context, goal: Term, effort: Effort) -> Proof | None:
    """A goal about single terms, from the instances that speak of them."""
    goal, back = tidy_goal(context, goal)
    if goal.op == "==" and (proof := simplification(context, goal)):
        return back(proof)
    lemmas = [
        fact
        for fact in new_instances(context, goal)
        if fact.formula.op != "or" or set(uses_in(fact.formula)) & set(uses_in(goal))
    ]
    inside = context.assuming(*(lemma.formula for lemma in lemmas))
    if not goal.binders and is_plain(goal):
        # Without the facts that no sample can be tested against, a false goal is dropped at once.
        inside = inside.only(
            fact for fact in inside.facts if fact.op != "ForAll" and not _is_about_sums(fact)
        )
    with context.search.at_most(_STEPS_FOR_A_TERM[effort]):
        proof = inside.at(effort).deeper().prove(goal)
        return proof and back(have(lemmas, proof))
    return None


def _is_about_sums(fact: Term) -> bool:
    return any(part.op in ("Sum", "Product") for part in subterms(fact))


class Ledger:
    """It keeps lemmas out of the context, so that what is learned about one term serves for the next."""

    def __init__(self, context: Context, goal: Term) -> None:
        self.context, self.goal = context, goal
        self.index = context.fresh(var("k", Sort.INTEGER), goal)
        self.lemmas: dict[Term, Fact] = {}
        self.expansions: dict[Term, Term] = {}
        self.attempts: set[tuple[int, bool]] = set()

    def total(self, body: Term, low: Term, high: Term) -> Term:
        return bind("Sum", self.index, body, low, high)

    def in_range(self, total: Term) -> Context:
        return self.context.assuming(le(total.args[1], self.index), le(self.index, total.args[2]))

    def inside(self, total: Term, *about: Term) -> Context:
        """What is known at an index of the range, for guidance."""
        context = self.in_range(total)
        instances = new_instances(context, body_at(total, self.index), *about)
        return context.assuming(*(fact.formula for fact in instances))

    def learn(self, fact: Fact | None) -> Term | None:
        if fact is None:
            return None
        fact = tidy_fact(self.context, fact)
        self.lemmas.setdefault(fact.formula, fact)
        return fact.formula

    def apply(self, name: str, *args: Argument, effort: Effort = Effort.ROUTINE) -> Term | None:
        return self.learn(self.derive(name, *args, effort=effort))

    def derive(
        self, name: str, *args: Argument, effort: Effort = Effort.ROUTINE, each: Tactic | None = None
    ) -> Fact | None:
        """A theorem's conclusion. `each` proves what its premises say of every index."""
        try:
            premises = state(name, args).premises
        except Refused:
            return None
        self.context.spend(3)
        proofs = []
        for premise in premises:
            if (
                proof := self._premise(premise, effort, each or partial(with_instances, effort=effort))
            ) is None:
                return None
            proofs.append(proof)
        return by(name, *args, premises=proofs)

    def _premise(self, premise: Term, effort: Effort, each: Tactic) -> Proof | None:
        if self.context.knows(premise):
            return ASSUMPTION
        if premise.op != "ForAll":
            is_about_ends = not premise.binders and all(v.sort is Sort.INTEGER for v in premise.free)
            return self.context.at(Effort.QUICK if is_about_ends else effort).deeper().prove(premise)
        *guards, claim = disjuncts(body_at(premise, self.index))
        if self.index in premise.free or claim.op == "ForAll":
            return self.context.at(effort).deeper().prove(premise)
        proof = each(self.context.assuming(*map(negation, guards)), claim)
        return proof and Proof("fix", (self.index,), (Proof("otherwise", (claim,), (proof,)),))

    def follows(self, goal: Term, *supposing: Term, thoroughly: bool = False) -> Proof | None:
        """A proof from the facts and lemmas, which leans on the suppositions."""
        context = self.context
        goal, back = tidy_goal(context, goal)
        stated = [*self.lemmas, *supposing]
        given = [tidy_fact(context, Fact(fact)) for fact in context.facts if fact.op in (*RELATIONS, "or")]
        instances = new_instances(context, goal, *stated)
        sources = (
            *given,
            *(Fact(fact.formula) for fact in instances),
            *self.lemmas.values(),
            *map(Fact, supposing),
        )
        laws = function_laws(
            context.assuming(*(fact.formula for fact in instances)),
            goal,
            *stated,
            *(f.formula for f in instances),
        )
        parts = {
            part: Fact(part, fact.proof if part is fact.formula else have([fact], ASSUMPTION))
            for fact in (*sources, *laws)
            for part in conjuncts(fact.formula)
            if part.op in (*RELATIONS, "or")
        }
        optional = [] if supposing else [fact for fact in parts.values() if fact.proof is not ASSUMPTION]
        proof = from_few(context, goal, [*parts.values()], patient=thoroughly, optional=optional)
        functions = (*FUNCTIONS, "pow", "norm")
        if not proof and thoroughly and any(atom.op in functions for atom in atoms(goal, *stated)):
            proof = self._with_functions(context.only(parts), goal)
            proof = proof and have(parts.values(), proof)
        return proof and back(have(instances, proof))

    def _with_functions(self, context: Context, goal: Term) -> Proof | None:
        with context.search.at_most(_STEPS_TO_CONCLUDE):
            if proof := arithmetic(context.at(Effort.ROUTINE), goal):
                return proof
        with context.search.at_most(_STEPS_TO_CONCLUDE):
            return as_plain_numbers(context, goal) if context.effort > Effort.ROUTINE else None
        return None

    def conclude(self, *, thoroughly: bool = True) -> Proof | None:
        """The goal, if the lemmas are now enough."""
        if (attempt := (len(self.lemmas), thoroughly)) in self.attempts:
            return None
        self.attempts.add(attempt)
        return self.follows(self.goal, thoroughly=thoroughly)

    def closed(self, proof: Proof | None) -> Proof | None:
        """A proof that takes the lemmas for facts, after them."""
        return proof and have(self.lemmas.values(), proof)

    def given(self) -> list[Term]:
        """The facts about sums or products that share a family or a variable with the goal."""
        names = _names(self.goal)
        return [fact for fact in self.context.known.relations if fact.binders and names & _names(fact)]


def _names(formula: Term) -> set[str]:
    return {node.name for node in (*uses_in(formula), *formula.free)}
