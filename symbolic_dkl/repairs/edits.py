"""Proposals that change a formula: its relation, the value of a side, or one slip of the pen."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from symbolic_dkl.core.enclosures.balls import NoValue
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.logic import MIRRORED
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import OO, Term, call, infinity, make, term
from symbolic_dkl.numerics.solving import folded
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.indices import tidy_term
from symbolic_dkl.prover.engine.shapes import summands
from symbolic_dkl.prover.procedures.integrals.steps import Problem
from symbolic_dkl.prover.procedures.integrals.values import evaluate
from symbolic_dkl.prover.procedures.limits.goals import limit_of
from symbolic_dkl.prover.procedures.limits.values import evaluated
from symbolic_dkl.prover.procedures.sums.values import Value, closed_form
from symbolic_dkl.repairs.places import Place, places
from symbolic_dkl.repairs.trials import Proposal, Trials

_PARTNERS = {"floor": "ceiling", "Min": "Max", "sin": "cos", "sinh": "cosh", "erf": "erfc"}
_PARTNERS |= {second: first for first, second in _PARTNERS.items()}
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


def values(trials: Trials, *, any_rewriting: bool = False) -> Iterator[Proposal]:
    """One side of an equation, with what the other comes to.

    Unless any will do, a side with nothing to work out is rewritten only into a form like the claimed one.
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
    if not (side.binders or any_rewriting):
        options = [form for form in options if set(summands(form)) & set(summands(target.node))]
    if side.op in ("Sum", "Product") and not options and any(map(infinity, side.args)):
        options = [OO, -OO]
    yield from _proposals(claim, ((target, form) for form in options[:2]))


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
    if node.op == "Integral" and (integral := evaluate(Problem(context, node, []))):
        value = integral.value
    elif node.op in ("Sum", "Product") and isinstance(total := closed_form(context, node), Value):
        value = total.term
    elif node.op == "Limit" and (limit := limit_of(context, node)):
        value = limit[0]
    elif node.op == "Derivative" and (slope := evaluated(context, node)):
        value = slope.formula.args[1]
    return node if value is None else value


def slips(claim: Claim, formulas: Iterable[Term], *, signs_only: bool = False) -> Iterator[Proposal]:
    """One changed sign, number, factor, exponent, function or end of a sum; the smallest kinds first."""
    spots = [p for f in formulas for p in places(f) if p.node.sort.fits(Sort.REAL) and not infinity(p.node)]
    spots = [spot for spot in spots if not spot.is_under_a_binder and not _is_fixed(spot)]
    for change in (_functions, _signs) if signs_only else (_numbers, _functions, _signs, _factors):
        yield from _proposals(claim, ((spot, new) for spot in spots for new in change(spot)))


def _proposals(claim: Claim, changes: Iterable[tuple[Place, Term]]) -> Iterator[Proposal]:
    for place, new in changes:
        try:
            proposal = place.proposal(claim, new)
        except ClaimError:
            continue
        yield proposal


def _is_fixed(place: Place) -> bool:
    """Where an integral or a limit is taken is the subject of the claim, and no slip."""
    return any(parent.op in ("Integral", "Limit", "Derivative") for parent, _ in place.ancestors)


def _numbers(place: Place) -> Iterator[Term]:
    node, parent = place.node, place.chain[-2]
    if parent.op in ("Sum", "Product"):
        yield from (folded(node + 1), folded(node - 1))
    elif (value := node.value) is not None:
        nearby = [value + 1, value - 1, value + 2, value - 2] if value.denominator == 1 else []
        for other in dict.fromkeys((value / 2, value * 2, *nearby, value * 4, value / 4)):
            if other and other != value and (other.denominator == 1 or parent.op != "div"):
                yield term(other)


def _functions(place: Place) -> Iterator[Term]:
    if (node := place.node).op in _PARTNERS:
        yield make(_PARTNERS[node.op], node.args)


def _signs(place: Place) -> Iterator[Term]:
    node, parent = place.node, place.chain[-2]
    # Any inequality can be made true by negating enough of it.
    is_equation = place.chain[0].op == "=="
    if is_equation and node.value != 0 and parent.op in ("add", "exp", "=="):
        yield folded(-node)
    is_difference = node.op == "add" and len(node.args) == 2 and node.args[1].op == "neg"
    if is_difference and (is_equation or place.path[1:]):
        yield node.args[1].args[0] - node.args[0]


def _factors(place: Place) -> Iterator[Term]:
    node, parent = place.node, place.chain[-2]
    if node.value is not None or node.bound is not None:
        return
    if parent.op not in ("mul", "neg"):
        yield folded(2 * node)
        yield node.args[0] / folded(2 * node.args[1]) if node.op == "div" else node / 2
    if node.op == "var":
        yield from (node**2, call("sqrt", node), call("Abs", node), node + 1, node - 1)
