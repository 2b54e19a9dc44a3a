"""Proposals that change a formula: its relation, or the value of a side."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symbolic_dkl.core.enclosures.balls import NoValue
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.logic import MIRRORED
from symbolic_dkl.core.syntax.terms import OO, Term, infinity, make
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.indices import tidy_term
from symbolic_dkl.prover.engine.shapes import summands
from symbolic_dkl.prover.procedures.integrals.integration import Integration
from symbolic_dkl.prover.procedures.integrals.values import evaluate
from symbolic_dkl.prover.procedures.limits.tendencies import limit_of
from symbolic_dkl.prover.procedures.limits.values import evaluated
from symbolic_dkl.prover.procedures.sums.values import Value, closed_form
from symbolic_dkl.repairs.places import Place, places, proposals
from symbolic_dkl.repairs.trials import Proposal, Trials

_FORMS = ("factored", "together", "expanded")
_EVALUATION_STEPS = 3_000


def _related(claim: Claim, op: str, change: str) -> Proposal:
    return Proposal(replace(claim, goal=make(op, claim.goal.args)), change)


def weakened(claim: Claim) -> Iterator[Proposal]:
    """With `<=` for `<`, in a single relation or in one link of a chain."""
    goal = claim.goal
    if goal.op in ("<", ">"):
        yield _related(claim, f"{goal.op}=", f"allow equality: {goal.op}= for {goal.op}")
    for index, link in enumerate(goal.args if goal.op == "and" else ()):
        if link.op in ("<", ">"):
            weak = make(f"{link.op}=", link.args)
            changed = Place((goal, link), (index,)).claim_with(claim, weak)
            yield Proposal(changed, f"allow equality: {weak}")


def reversed_sign(claim: Claim) -> Iterator[Proposal]:
    op = MIRRORED[claim.goal.op]
    if op in ("<", ">"):
        yield _related(claim, op, f"reverse the sign: {op} for {claim.goal.op}")
    yield _related(claim, f"{op[0]}=", f"reverse the sign: {op[0]}= for {claim.goal.op}")


def other_relations(claim: Claim) -> Iterator[Proposal]:
    """An inequality for an equation, and an equation for `!=`."""
    if claim.goal.op == "!=":
        yield _related(claim, "==", "the sides are equal")
    else:
        for op in ("<=", ">=") if claim.goal.free else ("<", ">"):
            yield _related(claim, op, f"only an inequality holds: {op} for ==")


def one_sided(claim: Claim) -> Iterator[Proposal]:
    for place in places(claim.goal):
        limit = place.node
        if limit.op == "Limit" and not limit.name and not infinity(limit.args[1]):
            for side, word in (("+", "above"), ("-", "below")):
                variant = place.claim_with(claim, make("Limit", limit.args, side, limit.bound))
                yield Proposal(variant, f"take the limit from {word} only")


def values(trials: Trials) -> Iterator[Proposal]:
    """One side of an equation, with what the other comes to.

    A side with nothing to work out is rewritten only if it gets far shorter, or more like the claimed one.
    """
    claim = trials.claim
    left, right = claim.goal.args
    kept = 1 if right.binders > left.binders or (left.op == "var" and right.args) else 0
    side, target = claim.goal.args[kept], Place((claim.goal, claim.goal.args[1 - kept]), (1 - kept,))
    found: list[Term] = []
    with trials.search.at_most(_EVALUATION_STEPS), suppress(ClaimError, Refused, NoValue):
        context = trials.context(Effort.THOROUGH)
        found.append(value := _without_binders(context, side))
        if not infinity(value):
            found += [_positive_first(context.simplified(value, form)[0]) for form in _FORMS]
    shortest = sorted(dict.fromkeys(map(tidy_term, found)), key=lambda form: len(str(form)))
    # The same characters in another order are no news.
    options = [form for form in shortest if sorted(str(form)) != sorted(str(side)) and not form.binders]
    if not side.binders:
        claimed = set(summands(target.node)) - set(summands(side))
        options = [form for form in options if claimed & set(summands(form)) or 2 * form.size <= side.size]
    if side.op in ("Sum", "Product") and not options and any(map(infinity, side.args)):
        options = [OO, -OO]
    yield from proposals(claim, ((target, form) for form in options[:2]))


def _positive_first(node: Term) -> Term:
    """With `1 - q` for `-q + 1`."""
    args = list(map(_positive_first, node.args))
    if node.op == "add" and (lead := next((arg for arg in args if not str(arg).startswith("-")), None)):
        args.insert(0, args.pop(args.index(lead)))
    return node.with_args(args) if args else node


def _without_binders(context: Context, node: Term) -> Term:
    if not node.binders:
        return node
    if node.bound is None:
        return node.with_args(_without_binders(context, arg) for arg in node.args)
    value = None
    if node.op == "Integral" and (integral := evaluate(Integration(context, node, []))):
        value = integral.value
    elif node.op in ("Sum", "Product") and isinstance(total := closed_form(context, node), Value):
        value = total.term
    elif node.op == "Limit" and (limit := limit_of(context, node)):
        value = limit[0]
    elif node.op == "Derivative" and (slope := evaluated(context, node)):
        value = slope.formula.args[1]
    return node if value is None else value
