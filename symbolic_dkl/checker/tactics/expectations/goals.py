"""Goals about expectations: compare the bodies, else go to normal form and add standard inequalities."""

from collections.abc import Callable, Iterable, Iterator

from symbolic_dkl.checker.context import Context, Effort
from symbolic_dkl.checker.proofs import ASSUMPTION, Fact, have
from symbolic_dkl.checker.tactics.expectations import convexity, estimates
from symbolic_dkl.checker.tactics.expectations.comparison import from_outcomes
from symbolic_dkl.checker.tactics.expectations.existence import exists
from symbolic_dkl.checker.tactics.expectations.independence import independence
from symbolic_dkl.checker.tactics.expectations.outcomes import MOMENTS, as_numbers, exhausted, moments
from symbolic_dkl.checker.tactics.expectations.values import equations_for, in_normal_form, known_moments
from symbolic_dkl.core.rules import Proof
from symbolic_dkl.core.sorts import RELATIONS
from symbolic_dkl.core.terms import Term, subterms

# The steps for one pointwise proof, and for one try at the goal, for each level of effort.
POINTWISE_STEPS = 500
FINISHING_STEPS = 600


def about_expectations(context: Context, goal: Term) -> Proof | None:
    if goal.op == "Independent":
        return independence(context, goal)
    if goal.op == "Converges":
        return exists(context, goal.args[0]) if goal.args[0].op in MOMENTS else None
    if goal.op not in RELATIONS or exhausted(context).issuperset(moments(goal, under_binders=True)):
        return None
    return _compared(context, goal) or _Estimation(context, goal).proof()


def _compared(context: Context, goal: Term) -> Proof | None:
    fact = from_outcomes(context, goal, POINTWISE_STEPS * context.effort**2)
    if fact is None:
        return None
    with as_numbers(context, moments(goal)):
        return context.at(Effort.ROUTINE).using([fact], goal)


def _bodies(formulas: Iterable[Term]) -> list[Term]:
    found = (moment for formula in formulas for moment in moments(formula))
    return list(dict.fromkeys(m.args[0] for m in found if m.op == "Expectation" and m.args[0].varies))


class _Estimation:
    """The goal in normal form, and lemmas about its moments, which are added until it follows."""

    def __init__(self, context: Context, goal: Term) -> None:
        self.context, self.written = context, goal
        self.goal, self.back = context.rewritten(goal, equations_for(context, goal))
        self.given = known_moments(context, goal)
        self.lemmas: dict[Term, Fact] = {}

    def proof(self) -> Proof | None:
        for stage, source in enumerate(self.sources()):
            count = len(self.lemmas)
            for fact in source():
                self.learn(fact)
            if (not stage or len(self.lemmas) > count) and (proof := self.finish(Effort.ROUTINE)):
                return proof
        if self.goal is not self.written and (proof := _compared(self.context, self.goal)):
            return self.back(proof)
        return self.finish(self.context.effort) if self.context.effort > Effort.ROUTINE else None

    def sources(self) -> Iterator[Callable[[], Iterable[Fact]]]:
        """Kinds of lemma, the cheaper first."""
        context = self.context
        yield lambda: self.given
        formulas = (self.written, self.goal, *self.lemmas)
        bodies = _bodies(formulas)
        nested = (node for formula in formulas for m in moments(formula) for node in subterms(m))
        every = dict.fromkeys(
            (
                *(m for f in formulas for m in moments(f)),
                *(n for n in nested if n.op in MOMENTS and n.free <= self.written.free),
            )
        )
        yield lambda: (fact for moment in every for fact in estimates.ranges(context, moment))
        yield lambda: (*estimates.hypotheses(context, bodies), *estimates.absolute_values(context, bodies))
        yield lambda: estimates.second_moments(context, bodies)
        curved = [body for body in _bodies((self.written, self.goal)) if body.args and not body.binders]
        for body in curved:
            yield lambda body=body: convexity.tangents(self.informed(), body, bodies)  # type: ignore[misc]
        yield lambda: estimates.pairwise(context, bodies)
        for body in curved if context.effort > Effort.ROUTINE else ():
            yield lambda body=body: convexity.chords(context, body)  # type: ignore[misc]

    def informed(self) -> Context:
        return self.context.assuming(*self.lemmas)

    def learn(self, fact: Fact) -> None:
        for form in (fact, in_normal_form(self.context, fact)):
            self.lemmas.setdefault(form.formula, form)

    def finish(self, effort: Effort) -> Proof | None:
        """The goal from the lemmas, with each moment as a plain number."""
        lemmas = list(self.lemmas.values())
        there = self.informed().at(effort).deeper()
        quantities = (m for f in (self.goal, *self.lemmas) for m in moments(f, under_binders=True))
        steps = FINISHING_STEPS * self.context.effort if effort is Effort.ROUTINE else there.search.steps
        with as_numbers(there, quantities), there.search.at_most(steps):
            proof = ASSUMPTION if there.knows(self.goal) else there.prove(self.goal)
            return proof and self.back(have(lemmas, proof))
        return None
