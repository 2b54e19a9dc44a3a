"""Goals about expectations: go to normal form, and add standard inequalities."""

from collections.abc import Iterable, Iterator
from itertools import chain

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, replace
from symbolic_dkl.core.theorems.expectations import expectation
from symbolic_dkl.prover.engine.arithmetic import atoms, combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.engine.subgoals import shown
from symbolic_dkl.prover.general.convexity import jensen
from symbolic_dkl.prover.general.estimates import estimates_of
from symbolic_dkl.prover.general.summing import finite_sums
from symbolic_dkl.prover.procedures.expectations import convexity, estimates
from symbolic_dkl.prover.procedures.expectations.existence import exists
from symbolic_dkl.prover.procedures.expectations.independence import independence
from symbolic_dkl.prover.procedures.expectations.outcomes import MOMENTS, as_numbers, exhausted, moments
from symbolic_dkl.prover.procedures.expectations.values import (
    equations_for,
    in_normal_form,
    is_apart,
    known_moments,
    known_values,
)

# The steps for one try at the goal, for each level of effort.
POLYNOMIAL_STEPS = 120
FUNCTION_STEPS = 300


def about_expectations(context: Context, goal: Term) -> Proof | None:
    if goal.op == "Independent":
        return independence(context, goal)
    if goal.op == "Converges":
        return exists(context, goal.args[0]) if goal.args[0].op in MOMENTS else None
    if goal.op not in RELATIONS or exhausted(context).issuperset(moments(goal, under_binders=True)):
        return None
    return _Estimation(context, goal).proof()


def estimated_sums(context: Context, totals: list[Term]) -> Iterator[Fact]:
    for bound in (bound for total in totals if total.is_number for bound in estimates_of(context, total)):
        yield from filter(None, [context.briefly(FUNCTION_STEPS, shown, bound)])


def _plainly(context: Context, goal: Term) -> Proof | None:
    """A goal from which the expectations are gone, by the facts about plain numbers."""
    plain = context.only(fact for fact in context.facts if is_elementary(fact) and not fact.varies).deeper()
    numbers = (side for side in goal.args if side.sort is not Sort.VECTOR)
    simple, back = plain.rewritten(goal, [plain.simplified(side)[1] for side in numbers])
    with plain.search.at_most(plain.search.steps * 2 // 3):
        proof = plain.prove(simple)
        return proof and back(proof)
    return None


class _Estimation:
    """The goal in normal form, and lemmas about its moments, which are added until it follows."""

    def __init__(self, context: Context, goal: Term) -> None:
        self.context, self.written = context, goal
        equations = equations_for(context, goal)
        self.values = list(known_values(context, context.rewritten(goal, equations)[0]))
        self.goal, self.back = context.rewritten(goal, equations + self.values)
        self.bounded: set[Term] = set()
        self.lemmas: dict[Term, Fact] = {}

    def proof(self) -> Proof | None:
        context = self.context
        if is_elementary(self.goal) and (proof := _plainly(context, self.goal)):
            return self.back(proof)
        if is_apart(context, self.goal):
            return None
        for stage, facts in enumerate(self.stages()):
            count = len(self.lemmas)
            for fact in facts:
                self.learn(fact)
            if (not stage or len(self.lemmas) > count) and (proof := self.briefly()):
                return proof
        if self.goal is not self.written and (proof := self.by_the_drivers()):
            return self.back(proof)
        if context.effort > Effort.ROUTINE and (proof := self.through_a_bound()):
            return proof
        is_unchanged = self.goal is self.written and all(map(context.knows, self.lemmas))
        return None if is_unchanged else self.finish(context.effort, context.search.steps * 2 // 3)

    def stages(self) -> Iterator[Iterable[Fact]]:
        """Kinds of lemma, the cheaper first."""
        context = self.context
        yield (*known_moments(context, self.written), *self.values)
        if self.goal.op == "==" and (context.depth or context.effort is Effort.ROUTINE):
            return
        yield from (self.ranges(), estimates.hypotheses(context, self.bodies()))
        bodies = self.bodies()
        yield chain(self.ranges(), estimates.absolute_values(context, bodies))
        yield estimates.second_moments(context, bodies)
        yield estimated_sums(context, finite_sums(*self.lemmas))
        curved = [body for body in bodies if body.args and not body.binders][: estimates.MAX_BODIES]
        yield from (jensen(self.informed(), expectation(body), self.quantities()) for body in curved)
        yield estimates.pairwise(context, bodies)
        if context.effort > Effort.ROUTINE:
            yield convexity.tilted(context, self.written)
            yield from (convexity.chords(context, body) for body in curved)

    def quantities(self) -> list[Term]:
        return list(dict.fromkeys(m for f in (self.written, self.goal, *self.lemmas) for m in moments(f)))

    def bodies(self) -> list[Term]:
        return [m.args[0] for m in self.quantities() if m.op == "Expectation" and m.args[0].varies]

    def ranges(self) -> Iterator[Fact]:
        for moment in self.quantities():
            if moment not in self.bounded:
                self.bounded.add(moment)
                yield from estimates.ranges(self.context, moment)

    def informed(self) -> Context:
        return self.context.assuming(*self.lemmas)

    def learn(self, fact: Fact) -> None:
        for form in (fact, in_normal_form(self.context, fact)):
            self.lemmas.setdefault(form.formula, form)

    def briefly(self) -> Proof | None:
        """A short try, since more lemmas are to come."""
        is_polynomial = all(atom.op in MOMENTS for atom in atoms(self.goal))
        steps = POLYNOMIAL_STEPS if is_polynomial else FUNCTION_STEPS
        return self.finish(Effort.ROUTINE, steps * self.context.effort)

    def by_the_drivers(self) -> Proof | None:
        with as_numbers(self.context, moments(self.goal)):
            return self.context.briefly(self.context.search.steps // 2, Context.subgoal, self.goal)

    def through_a_bound(self) -> Proof | None:
        """Put the last bound that was found for the goal's one moment, and prove what is left."""
        found = moments(self.goal)
        for lemma in reversed(self.lemmas if len(found) == 1 else ()):
            others = [side for side in lemma.args if side is not found[0]]
            if len(others) == 1 and not moments(others[0], under_binders=True) and others[0].free:
                bounded = replace(self.goal, found[0], others[0])
                if proof := _plainly(self.context, bounded):
                    proof = combine(self.context, self.goal, [Fact(bounded, proof), self.lemmas[lemma]])
                    return proof and self.back(have(self.lemmas.values(), proof))
                break
        return None

    def finish(self, effort: Effort, steps: int) -> Proof | None:
        """The goal from the lemmas, with each moment as a plain number."""
        there = self.informed().at(effort).deeper()
        quantities = (m for f in (self.goal, *self.lemmas) for m in moments(f, under_binders=True))
        with as_numbers(there, quantities), there.search.at_most(steps):
            proof = there.without_drivers(self.goal)
            return proof and self.back(have(self.lemmas.values(), proof))
        return None
