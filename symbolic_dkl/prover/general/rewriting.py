"""Rewriting by equations, at any depth, and by those that the hypotheses give."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, in_range
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, VALUES
from symbolic_dkl.core.syntax.terms import NAMED, ONE, Term, body_at, canonical, infinity, make, subterms
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact, by, have
from symbolic_dkl.prover.engine.regrouping import as_goal, regrouped
from symbolic_dkl.prover.engine.relevance import subjects
from symbolic_dkl.prover.engine.shapes import (
    is_process,
    linear_in,
    multiplicands,
    processes,
    summands,
    times,
    unquantified,
)
from symbolic_dkl.prover.engine.subgoals import (
    applied,
    at_any_outcome,
    at_point,
    chained,
    first_part,
    introduced,
    turned,
    with_equal_sides,
    with_sides,
)
from symbolic_dkl.prover.engine.universals import new_instances, uses_in

_MAX_DEPTH = 4


@dataclass(frozen=True)
class Rewriter:
    # An equation with the term on its left, if there is one.
    step: Callable[[Context, Term], Fact | None]
    # Where to look for one, so that most of a term is passed over.
    may_apply: Callable[[Term], bool]
    # How often what a step gives is rewritten in turn.
    rounds: int = 0

    def equation(self, context: Context, node: Term) -> Fact | None:
        """The term with its parts rewritten, and then itself. None if nothing changes."""
        if node.sort not in VALUES or infinity(node) or not any(map(self.may_apply, subterms(node))):
            return None
        context.spend(1)
        fact = first_part(self.in_body(context, node)) if is_process(node) else None
        if node.op not in OVER_OUTCOMES:
            fact = chained(fact, self.in_arguments(context, fact.formula.args[1] if fact else node))
        node = fact.formula.args[1] if fact else node
        own = self.step(context, node) if self.may_apply(node) else None
        if own is None or own.formula.args[1] is node:
            return fact
        later = Rewriter(self.step, self.may_apply, self.rounds - 1)
        return chained(
            fact, chained(own, later.equation(context, own.formula.args[1]) if self.rounds else None)
        )

    def in_arguments(self, context: Context, node: Term) -> Fact | None:
        found = [
            None if node.bound and not i else self.equation(context, arg) for i, arg in enumerate(node.args)
        ]
        proofs = [fact.proof for fact in found if fact and fact.formula.args[0] is not fact.formula.args[1]]
        return by("congruence", node, with_sides(node, found), premises=proofs) if proofs else None

    def in_body(self, context: Context, node: Term) -> Fact | None:
        """With the remark that either process converges if the other does."""
        inside, body, point = context, node.args[0], None
        if node.bound is not None:
            point = context.fresh(node.bound, node)
            body = body_at(node, point)
            inside, _ = at_point(context, point, body, in_range(node, point))
        inside = at_any_outcome(inside) if node.op in OVER_OUTCOMES else inside
        if (fact := self.equation(inside, body)) is None:
            return None
        other = make(node.op, (fact.formula.args[1], *node.args[1:]), node.name, point)

        def again(there: Context, wanted: Term) -> Proof | None:
            is_here = inside.known.canonical <= there.known.canonical and same(wanted.args[0], body)
            found = fact if is_here else self.equation(there, wanted.args[0])
            return as_goal(there, found, wanted)

        return applied(context, "equal_bodies", node, other, then=again)

    def on_goal(self, context: Context, goal: Term) -> Proof | None:
        if is_process(goal) or goal.op in ("Converges", "Tends", "Convex") or context.depth > _MAX_DEPTH:
            return None
        return restating(context, goal, [self.equation(context, arg) for arg in goal.args])


def restating(context: Context, goal: Term, equations: list[Fact | None]) -> Proof | None:
    """The goal, from what an equation for each of its sides makes of it."""
    other = with_sides(goal, equations)
    proof = introduced(context.deeper(), other) if canonical(other) is not canonical(goal) else None
    return proof and with_equal_sides(goal, equations, proof)


def _defined_sides(equation: Term) -> Iterator[Term]:
    """The side that an equation says something about: a name, or else a sum or an expectation."""
    sides = sorted(equation.args, key=lambda side: (side.op not in NAMED, not is_process(side)))
    if sides[0].op in NAMED or (is_process(sides[0]) and not processes(sides[1])):
        yield sides[0]


def definitions(context: Context, goal: Term) -> Rewriter:
    """By the facts that are equations, once."""
    equations = (part for fact in context.facts for part, _ in unquantified(fact) if part.op == "==")
    sides = [side for equation in equations for side in _defined_sides(equation)]
    mentioned = {canonical(use) for use in uses_in(goal)}

    def may_apply(node: Term) -> bool:
        alike = (side for side in sides if (side.op, side.name) == (node.op, node.name))
        return any(node.op in NAMED or subjects(side) & subjects(node) for side in alike)

    def leads_on(node: Term, value: Term) -> bool:
        """A recurrence is followed from `w[t + 1]`, or to a term that the goal has, and no further."""
        earlier = [use for use in uses_in(value) if use.name == node.name]
        is_next = any(arg.op == "add" and (arg.args[-1].value or 0) > 0 for arg in node.args)
        return node not in subterms(value) and (
            not earlier or is_next or _offsets(earlier) <= _offsets(mentioned)
        )

    def step(there: Context, node: Term) -> Fact | None:
        instances = new_instances(there, node)
        for equation in there.having(instances).facts:
            for side in _defined_sides(equation) if equation.op == "==" else ():
                value = equation.args[equation.args[0] is side]
                if may_apply(side) and same(side, node) and leads_on(node, value):
                    fact = regrouped(there, Fact(equation), eq(node, value))
                    return fact and Fact(fact.formula, have(instances, fact.proof))
        return None

    return Rewriter(step, may_apply)


def _offsets(uses: Iterable[Term]) -> set[tuple[str, object]]:
    return {
        (use.name, tuple(arg.args[-1].value if arg.op == "add" else 0 for arg in use.args)) for use in uses
    }


def by_definitions(context: Context, goal: Term) -> Proof | None:
    return definitions(context, goal).on_goal(context, goal)


def by_an_equation(context: Context, goal: Term) -> Proof | None:
    """Where a fact equates a part of the goal with a term in fewer names, as when its norm is taken."""
    for fact in (fact for fact in context.facts if fact.op == "==" and context.depth < 2):
        for equation in (Fact(fact), turned(Fact(fact))):
            old, new = equation.formula.args
            if old.op not in NAMED and old.args and old in subterms(goal) and old not in goal.args:
                shorter, back = context.rewritten(goal, [equation])
                if subjects(shorter) < subjects(goal) and old not in subterms(new):
                    others = context.only(other for other in context.facts if other is not fact)
                    proof = introduced(others.deeper(), shorter)
                    return proof and back(proof)
    return None


def with_means_apart(context: Context, node: Term) -> Fact | None:
    """Each expectation in it term by term, where the parts have expectations too."""

    def step(there: Context, mean: Term) -> Fact | None:
        products = map(multiplicands, summands(linear_in(mean.args[0], lambda _: False)[1]))
        parts = tuple(
            (
                times(*(f for f in fs if f.is_number and not f.varies)),
                times(*(f for f in fs if f.varies or not f.is_number)),
            )
            for fs in products
        )
        if not parts[1:] and parts[0][0] is ONE:
            is_sum = mean.args[0].op == "Sum"
            return first_part(applied(there, "expectation_of_sum", mean.args[0])) if is_sum else None
        return first_part(applied(there, "linearity_of_expectation", mean.args[0], parts))

    def is_compound(part: Term) -> bool:
        return part.op == "Expectation" and part.args[0].op in ("add", "mul", "neg", "div", "Sum")

    return Rewriter(step, is_compound, rounds=2).equation(context, node)
