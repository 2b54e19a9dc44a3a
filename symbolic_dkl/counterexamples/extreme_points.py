"""Points that sampling never meets: integers near a multiple of a period, and doubly exponential sizes."""

from collections.abc import Iterator
from itertools import islice

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import precision
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, call, subterms, term
from symbolic_dkl.counterexamples.examine import Examiner
from symbolic_dkl.counterexamples.numbers import rational
from symbolic_dkl.counterexamples.points import Sampler
from symbolic_dkl.counterexamples.probe import Point

_LEVEL = (640, 16)
_CONVERGENTS = 40


def remote_points(sampler: Sampler, start: Point) -> Iterator[Point]:
    """The start, with one variable moved. A claim without waves or iterated logarithms gets none."""
    goal = sampler.claim.goal
    for x in () if goal.binders else sampler.free:
        nodes = [node for node in subterms(goal) if x in node.free]
        whole = x.sort is Sort.INTEGER
        low, high = sampler.bounds[x]
        if whole:
            sign = -1 if low is None and high is not None else 1
            for angle in dict.fromkeys(node.args[0] for node in nodes if node.op in ("sin", "cos", "tan")):
                yield from ({**start, x: sign * n} for n in _resonances(sampler.examiner, start, x, angle))
        if any(
            node.op == "log" and any(part.op == "log" for part in subterms(node.args[0])) for node in nodes
        ):
            for exponent in (2, 5):
                size = call("exp", call("exp", term(10) ** exponent))
                if high is None:
                    yield {**start, x: call("ceiling", size) if whole else size}
                if low == 0 and not whole:
                    yield {**start, x: 1 / size}


def _resonances(examiner: Examiner, start: Point, x: Term, angle: Term) -> Iterator[fmpq]:
    """Values at which an angle that is linear in x comes ever nearer to whole quarter turns."""
    first, second = (examiner.value({**start, x: fmpq(n)}, angle, _LEVEL) for n in (0, 1))
    if first is None or second is None:
        return
    with precision(_LEVEL[0]):
        quarters = abs(arb(second - first)) * 2 / arb.pi()
        ratio = rational(quarters) if quarters.is_finite() else None
    for n in islice(_denominators(ratio), _CONVERGENTS) if ratio else ():
        # If n makes an odd number of quarter turns, its multiples reach the other three quarters.
        yield from (n * k for k in (1, 2, 3, 4))


def _denominators(ratio: fmpq) -> Iterator[fmpq]:
    """Those of the convergents of its continued fraction."""
    before, last = fmpq(0), fmpq(1)
    while rest := ratio - ratio.floor():
        ratio = 1 / rest
        before, last = last, ratio.floor() * last + before
        yield last
