"""Goals about expectations: go to normal form, and add standard inequalities."""

from collections.abc import Iterable, Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.core.theorems.expectations import expectation
from symbolic_dkl.prover.engine.arithmetic import atoms
from symbolic_dkl.prover.engine.chain import Chain
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.engine.subgoals import shown
from symbolic_dkl.prover.general.convexity import jensen
from symbolic_dkl.prover.general.estimates import estimates_of
from symbolic_dkl.prover.general.summing import finite_sums
from symbolic_dkl.prover.procedures.expectations import convexity, estimates
from symbolic_dkl.prover.procedures.expectations.existence import exists
from symbolic_dkl.prover.procedures.expectations.outcomes import MOMENTS, as_numbers, exhausted, moments
from symbolic_dkl.prover.procedures.expectations.values import (
    equations_for,
    in_normal_form,
    is_apart,
    known_moments,
)

# The steps for one try at the goal, for each level of effort.
POLYNOMIAL_STEPS = 120
FUNCTION_STEPS = 300


def about_expectations(context: Context, goal: Term) -> Proof | None:
    if goal.op == "Converges":
        return exists(context, goal.args[0]) if goal.args[0].op in MOMENTS else None
    if goal.op not in RELATIONS or exhausted(context).issuperset(moments(goal, under_binders=True)):
        return None
    estimation = _Estimation(context, goal)
    return estimation.concluded(estimation.proof())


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


class _Estimation(Chain):
    """The goal in normal form, and lemmas about its moments, which are added until it follows."""

    def __init__(self, context: Context, goal: Term) -> None:
        super().__init__(context, goal)
        # Each lemma is found from the first facts alone.
        self.start, self.written = context, goal
        self.rewrite(*equations_for(context, goal))
        self.bounded: set[Term] = set()

    def proof(self) -> Proof | None:
        context = self.start
        if is_elementary(self.goal) and (proof := _plainly(context, self.goal)):
            return proof
        if is_apart(context, self.goal):
            return None
        for stage, facts in enumerate(self.stages()):
            before = self.context.known
            self.add(
                *(form for fact in facts for form in dict.fromkeys((fact, in_normal_form(context, fact))))
            )
            if (not stage or self.context.known is not before) and (proof := self.briefly()):
                return proof
        if self.goal is self.written and self.context.known is context.known:
            return None
        proof = None if self.goal is self.written else self.by_the_drivers()
        return proof or self.finish(context.effort, context.search.steps * 2 // 3)

    def stages(self) -> Iterator[Iterable[Fact]]:
        """Kinds of lemma, the cheaper first."""
        context = self.start
        yield known_moments(context, self.written)
        if self.goal.op == "==" and (context.depth or context.effort is Effort.ROUTINE):
            return
        yield self.ranges()
        bodies = self.bodies()
        yield estimates.second_moments(context, bodies)
        yield estimated_sums(context, finite_sums(*self.said()))
        curved = [body for body in bodies if body.args and not body.binders][: estimates.MAX_BODIES]
        yield from (jensen(self.context, expectation(body), self.quantities()) for body in curved)
        yield estimates.pairwise(context, bodies)
        if context.effort > Effort.ROUTINE:
            yield convexity.tilted(context, self.written)
            yield from (convexity.chords(context, body) for body in curved)

    def said(self) -> list[Term]:
        return [self.goal, *(lemma.formula for lemma in self.lemmas)]

    def quantities(self) -> list[Term]:
        return list(dict.fromkeys(m for f in (self.written, *self.said()) for m in moments(f)))

    def bodies(self) -> list[Term]:
        return [m.args[0] for m in self.quantities() if m.op == "Expectation" and m.args[0].varies]

    def ranges(self) -> Iterator[Fact]:
        for moment in self.quantities():
            if moment not in self.bounded:
                self.bounded.add(moment)
                yield from estimates.ranges(self.start, moment)

    def briefly(self) -> Proof | None:
        """A short try, since more lemmas are to come."""
        is_polynomial = all(atom.op in MOMENTS for atom in atoms(self.goal))
        steps = POLYNOMIAL_STEPS if is_polynomial else FUNCTION_STEPS
        return self.finish(Effort.ROUTINE, steps * self.context.effort)

    def by_the_drivers(self) -> Proof | None:
        with as_numbers(self.context, moments(self.goal)):
            return self.start.briefly(self.context.search.steps // 2, Context.subgoal, self.goal)

    def finish(self, effort: Effort, steps: int) -> Proof | None:
        """The goal from the lemmas, with each moment as a plain number."""
        there = self.context.at(effort).deeper()
        quantities = (m for formula in self.said() for m in moments(formula, under_binders=True))
        with as_numbers(there, quantities), there.search.at_most(steps):
            return there.without_drivers(self.goal)
        return None
