"""Single conditions that a claim may be missing. Each list has the more readable and the weaker first."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from flint import fmpq

from symbolic_dkl.core.enclosures.ranges import Ranges
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.logic import MIRRORED, conjuncts, disjuncts, ge, gt, le, lt, ne
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, E, Term, call, make, subterms, term
from symbolic_dkl.counterexamples.numbers import literal, tidied
from symbolic_dkl.counterexamples.points import in_order_of_use
from symbolic_dkl.counterexamples.probe import Point
from symbolic_dkl.numerics.solving import all_seams, solutions
from symbolic_dkl.prover.engine.shapes import compares_numbers
from symbolic_dkl.repairs.evidence import Evidence, is_plain
from symbolic_dkl.repairs.thresholds import crossing, decimal, exact_forms
from symbolic_dkl.repairs.trials import Trials

_LANDMARKS = (term(-1), term(0), term(Fraction(1, 2)), term(1), term(2), E)
_WALKING_STEPS = 500
# No author meant `rho <= 0.0004`. A claim that holds only there has another fault.
_SMALLEST_THRESHOLD = fmpq(1, 10)


def scalars(claim: Claim) -> list[Term]:
    """The variables that a hypothesis may bound: plain numbers that no equation defines."""
    determined = {part.args[0] for one in claim.given for part in conjuncts(one) if part.op == "=="}
    return [x for x in in_order_of_use(claim) if is_plain(x) and x not in determined]


def bound(x: Term, op: str, end: Term) -> Term:
    """`x op end`; an integer's bound is a weak one by an integer."""
    if x.sort is not Sort.INTEGER or end.value is None or op == "!=":
        return call(op, x, end)
    floor, ceiling = end.value // 1, -(-end.value // 1)
    return {">": ge(x, floor + 1), ">=": ge(x, ceiling), "<": le(x, ceiling - 1), "<=": le(x, floor)}[op]


def for_definedness(trials: Trials) -> list[Term]:
    """What the goal needs to be defined and the hypotheses do not give, solved for a variable if possible."""
    found: list[Term] = []
    for condition in conjuncts(defined(trials.claim.goal)):
        given = (*trials.claim.given, *found)
        usual = next(iter(disjuncts(condition)), condition)
        is_simple = compares_numbers(usual) and usual.op != "==" and usual.free and not usual.binders
        if is_simple and not trials.shows(condition, given):
            found.append(_solved(trials, usual, given))
    return found


def _solved(trials: Trials, condition: Term, given: tuple[Term, ...]) -> Term:
    for x in (x for x in scalars(trials.claim) if x in condition.free and x not in condition.args):
        # A sign can also change at a pole, and that is mostly at 0.
        for root in dict.fromkeys((*map(tidied, solutions(*condition.args, x)[:2]), ZERO)):
            for op in dict.fromkeys((condition.op, MIRRORED[condition.op])):
                solved = bound(x, op, root)
                is_shorter = not root.free or solved.size < condition.size
                if (
                    is_shorter
                    and trials.shows(condition, (*given, solved))
                    and trials.shows(solved, (*given, condition))
                ):
                    return solved
    x, end = condition.args
    return bound(x, condition.op, end) if x.op == "var" else condition


def made_strict(claim: Claim) -> Iterator[Term]:
    for part in (part for one in claim.given for part in conjuncts(one) if part.op in ("<=", ">=")):
        x, end = part.args
        yield bound(x, part.op[0], end) if x.op == "var" else make(part.op[0], part.args)


def bounds(claim: Claim, ranges: Ranges) -> Iterator[Term]:
    """Each variable against the usual numbers, and against those where the goal has a kink or an edge."""
    for x in scalars(claim):
        roots = (tidied(root) for seam in all_seams(claim.goal) for root in solutions(*seam, x))
        edges = [root for root in roots if not root.free and root.size < 8][:4]
        ends = [end for end in _LANDMARKS if x.sort is not Sort.INTEGER or end.value is not None]
        if x.sort is Sort.REAL:
            yield from (ne(x, end) for end in (*edges, *_LANDMARKS[:4]))
        yield from (bound(x, op, end) for end in (*edges, *ends) for op in (">=", ">"))
        yield from (bound(x, op, end) for end in (*edges, *ends[::-1]) for op in ("<=", "<"))
        if x.sort is Sort.REAL:
            size = call("Abs", x)
            if ranges.of(x).low < 0 < ranges.of(x).high:
                yield from (le(size, 1), lt(size, 1), le(size, Fraction(1, 2)))


def comparisons(claim: Claim, ranges: Ranges) -> Iterator[Term]:
    """Variables against each other, and what stands under a power, a logarithm or `Abs` against 0 and 1."""
    names = scalars(claim)
    for x, y in permutations(names[:6], 2):
        yield from (le(x, y), lt(x, y))
        if names.index(x) < names.index(y) and Sort.REAL in (x.sort, y.sort):
            yield ne(x, y)
        if names.index(x) < names.index(y) and x.sort is Sort.REAL and ranges.of(y).low >= 0:
            yield le(x, 1 / y)
    for node in subterms(claim.goal):
        if node.op in ("pow", "log", "Abs"):
            inner = node.args[0]
            if (
                inner.args
                and inner.free
                and inner.free <= set(names)
                and is_plain(inner)
                and not inner.binders
            ):
                yield from (ge(inner, 0), gt(inner, 0), ge(inner, 1), le(inner, 1), le(inner, 0))


def furthest_fault(evidence: Evidence, x: Term, direction: int) -> Point | None:
    placed = [(value, point) for point in evidence.bad if isinstance(value := point[x], fmpq)]
    return max(placed, key=lambda pair: direction * pair[0])[1] if placed else None


def beyond(evidence: Evidence, point: Point, x: Term, direction: int) -> list[Term]:
    """Bounds on x from the place where the claim starts to hold, when x alone moves away from a fault."""
    start, whole = point[x], x.sort is Sort.INTEGER
    assert isinstance(start, fmpq)
    stride = direction * (fmpq(1) if whole or not start else abs(start) / 4)

    def passes(value: fmpq) -> bool:
        return evidence.status(evidence.claim, {**point, x: value}) in ("holds", "outside")

    with evidence.search.at_most(min(_WALKING_STEPS, evidence.search.steps // 8)):
        edge = crossing(passes, start, stride, whole=whole)
        if edge is None or evidence.status(evidence.claim, {**point, x: edge}) != "holds":
            return []
        evidence.add({**point, x: edge})
        weak, strict = (">=", ">") if direction > 0 else ("<=", "<")
        if whole:
            return [call(weak, x, literal(edge))]
        if abs(edge) < _SMALLEST_THRESHOLD:
            return []
        named = [call(op, x, end) for end in list(exact_forms(edge))[:1] for op in (weak, strict)]
        return [*named, call(weak, x, decimal(edge, direction, 1))]
    return []


def last_resorts(evidence: Evidence) -> Iterator[Term]:
    """A cap on an integer, for faults that lie very far out; `x != value`, for a fault at one place."""
    integers = (x for x in scalars(evidence.claim) if x.sort is Sort.INTEGER)
    yield from (le(x, cap) for x in integers for cap in (term(10) ** 6, term(1000)))
    for point in evidence.bad[:1]:
        for x in scalars(evidence.claim):
            value = point[x]
            yield ne(x, literal(value) if isinstance(value, fmpq) else value)
