"""Chains of estimates: a part of the goal gives way to a bound on it, at any depth."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.instantiation import head
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import own_domain
from symbolic_dkl.core.syntax.logic import conjuncts, eq, in_range, le
from symbolic_dkl.core.syntax.terms import ZERO, Term, body_at, call, canonical, fresh, make
from symbolic_dkl.core.theorems.suprema import EXTREMA
from symbolic_dkl.prover.engine.arithmetic import Instance
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.laws import Law, tagged
from symbolic_dkl.prover.engine.matching import Matcher, filled
from symbolic_dkl.prover.engine.proofs import have
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.shapes import (
    ORDERS,
    compares_numbers,
    linear_in,
    ordered,
    pointwise_parts,
    processes,
    unquantified,
)
from symbolic_dkl.prover.engine.subgoals import shown, through
from symbolic_dkl.prover.engine.universals import uses_in
from symbolic_dkl.prover.general.extrema import by_way_of
from symbolic_dkl.prover.general.polarity import directions
from symbolic_dkl.prover.general.signs import signed
from symbolic_dkl.prover.general.summing import finite_sums

_MAX_DEPTH = 2


@dataclass(frozen=True)
class Bound:
    """A pattern, and what lies above it (direction 1) or below it (-1)."""

    matcher: Matcher
    pattern: Term
    direction: int
    value: Term
    law: Law | None = None

    def at(self, context: Context, node: Term) -> Term | None:
        if node.op != self.pattern.op:
            return None
        for binding in self.matcher.matches(self.pattern, node, self.law.start if self.law else {}):
            for whole in self.law.completed(context, binding) if self.law else [binding]:
                if not self.matcher.is_open(self.value, whole):
                    return filled(self.value, whole)
        return None


def _readings(relation: Term) -> Iterator[tuple[Term, int, Term]]:
    small, op, large = ordered(relation)
    yield from ((small, 1, large), (large, -1, small))
    if op == "==":
        yield from ((small, -1, large), (large, 1, small))
    if small.op == "Abs":
        yield from ((small.args[0], 1, large), (small.args[0], -1, -large))


def known_bounds(context: Context, goal: Term) -> list[Bound]:
    """From the hypotheses. A bare sign is no estimate, and a plain number is left to arithmetic."""
    found = []
    for fact in near(context.facts, goal, 1):
        for relation, bound in unquantified(fact):
            matcher = Matcher(frozenset(map(head, bound)))
            for pattern, direction, value in _readings(relation) if _is_estimate(relation) else ():
                if (pattern.args and pattern.value is None or pattern.random) and value.value != 0:
                    found.append(Bound(matcher, pattern, direction, value))
    return list(dict.fromkeys(found))


def _is_estimate(relation: Term) -> bool:
    return compares_numbers(relation) and relation.op != "!="


def _of_rows(context: Context, goal: Term) -> Iterator[Bound]:
    for law in tagged(context, "bound", goal):
        for relation in (part for part in law.conclusions if part.op in ORDERS):
            readings = (reading for reading in _readings(relation) if reading[0] in law.triggers)
            yield from (Bound(law.matcher, *reading, law) for reading in readings)


def estimated(context: Context, node: Term, direction: int, bounds: list[Bound]) -> Term:
    """A guess at a larger term (direction 1) or a smaller one, with each bound put in where it fits."""
    if node.value is not None or not node.is_number:
        return node
    for bound in bounds:
        with suppress(ClaimError, Refused):
            if bound.direction == direction and (value := bound.at(context, node)) is not None:
                return value
    if node.bound is not None:
        point = fresh(node.bound, node, *context.facts)
        node = make(node.op, (body_at(node, point), *node.args[1:]), node.name, point)
        context = context.assuming(in_range(node, point)) if node.op == "Sum" else context
    pairs = zip(node.args, directions(context, node), strict=True)
    return node.with_args(
        estimated(context, arg, direction * own, bounds) if own else arg for arg, own in pairs
    )


def estimates_of(context: Context, process: Term) -> Iterator[Term]:
    """What the hypotheses suggest as bounds on it."""
    # A recurrence would lead on to the index before, without end.
    bounds = [b for b in known_bounds(context, eq(process, 0)) if not _is_recurrence(b)]
    for direction in (1, -1):
        if canonical(bound := estimated(context, process, direction, bounds)) is not canonical(process):
            yield le(*(process, without_idle_binders(bound))[::direction])


def _is_recurrence(bound: Bound) -> bool:
    own = uses_in(bound.pattern)
    families = {use.name for use in own if use.op == "index"}
    return any(use.name in families and use not in own for use in uses_in(bound.value))


def without_idle_binders(node: Term) -> Term:
    """The supremum or the mean of a constant is the constant."""
    node = node.with_args(map(without_idle_binders, node.args)) if node.args else node
    is_idle = (
        node.bound not in node.args[0].free
        if node.op in EXTREMA
        else node.op == "Expectation" and not node.args[0].varies
    )
    return node.args[0] if is_idle else node


def by_estimates(context: Context, goal: Term) -> Proof | None:
    if goal.op not in ORDERS or context.depth > _MAX_DEPTH or not processes(goal):
        return None
    small, op, large = ordered(goal)
    given = known_bounds(context, goal)
    tried = {canonical(call(op, small, large))}
    for bounds in (*([bound] for bound in _of_rows(context, goal)), given, *([bound] for bound in given)):
        context.spend(1 + goal.size // 20)
        for sides in (
            (estimated(context, small, 1, bounds), large),
            (small, estimated(context, large, -1, bounds)),
        ):
            if canonical(stronger := call(op, *sides)) not in tried and len(tried) <= 2 + 2 * context.effort:
                tried.add(canonical(stronger))
                with context.search.at_most(context.search.steps // 2):
                    if proof := by_way_of(context.deeper(), goal, stronger):
                        return proof
    return None


def by_a_line(context: Context, goal: Term) -> Proof | None:
    """By `1 + x <= exp(x)` or `log(x) <= x - 1`, where x holds sums or expectations."""
    small, op, large = ordered(goal)
    low = small.args[0] - 1 if small.op == "log" and processes(small) else small
    high = 1 + large.args[0] if large.op == "exp" and processes(large) else large
    is_likely = processes(low) and processes(high) and (low is small) != (high is large)
    return by_way_of(context.deeper(), goal, call(op, low, high)) if is_likely else None


_INVERSES: dict[str, Callable[[Term], Term]] = {
    "log": lambda y: call("exp", y),
    "exp": lambda y: call("log", y),
    "sqrt": lambda y: y**2,
}


def by_inverting_first(context: Context, goal: Term) -> Proof | None:
    """Where nothing else is likely to help: in an equation, and for the logarithm of a sum of means."""
    logged = (total for node in pointwise_parts(goal) if node.op == "log" for total in finite_sums(node))
    is_wanted = goal.op == "==" or any(total.args[0].op == "Expectation" for total in logged)
    return by_inverting(context, goal) if is_wanted else None


def by_inverting(context: Context, goal: Term) -> Proof | None:
    """A bound on the logarithm, exponential or root of a sum is a bound on the sum."""
    small, op, large = ordered(goal)
    if not compares_numbers(goal) or op == "!=" or ("inverted", PLAIN.form(goal)) in context.search.memory:
        return None
    parts, _ = linear_in(small - large, lambda node: node.op in _INVERSES and bool(processes(node)))
    for _, node in parts[:1]:
        own, rest = linear_in(small - large, {node}.__contains__)
        if len(own) > 1 or not (sign := signed(context, weight := own[0][0], strict=True)):
            continue
        level = -rest / weight
        signs = (
            [] if node.op == "log" else [shown(context, call(">=" if node.op == "sqrt" else ">", level, 0))]
        )
        if not all(signs):
            continue
        known = [sign[1], *filter(None, signs)]
        there = context.having(known)
        inverse = _INVERSES[node.op](level)
        simple, equation = there.simplified(inverse)
        image = call(node.op, inverse)
        known += [equation]
        known += filter(None, [there.at(Effort.ROUTINE).deeper().fact(eq(image, level))])
        domain = (part for side in (node, image) for part in conjuncts(own_domain(side)))
        wanted = [*(fact.formula for fact in known), *domain, call(op, *(node.args[0], simple)[:: sign[0]])]
        # The way back is no progress.
        context.search.memory["inverted", PLAIN.form(wanted[-1])] = True
        there, law = (
            there.assuming(*wanted[: len(known)]).deeper(),
            Instance("monotone_function", (node, image)),
        )
        shaped = call(op, call("add", call("mul", weight, node), rest), ZERO)
        if proof := through(
            there,
            goal,
            wanted,
            (weight, rest, simple, inverse, node, image, node.args[0]),
            law,
            shaped=shaped,
        ):
            return have(known, proof)
    return None
