"""Points where two sides meet or a part is singular, and neighbourhoods of them that expansions settle."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, precision
from symbolic_dkl.core.enclosures.boxes import BITS
from symbolic_dkl.core.enclosures.ranges import Range
from symbolic_dkl.core.expansions.nearby import Neighbourhood
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import SIGNS, disjuncts
from symbolic_dkl.core.syntax.terms import PI, E, Term, call, infinity, subterms, term
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION

# Small enough for the leading term to win in any expansion that is long enough to find it.
_TINY = Fraction(1, 2**48)
_RADII = tuple(Fraction(1, 2**k) for k in (2, 4, 7, 11, 16, 24, 36))


@dataclass(frozen=True)
class Patch:
    """A proof of the goal for the case that a formula holds."""

    formula: Term
    proof: Proof


def named_points(x: Term, goal: Term, facts: Sequence[Term]) -> list[Term]:
    """The constants that x is compared with."""
    relations = (r for formula in (*facts, goal) for r in disjuncts(formula) if r.op in SIGNS)
    return [b for r in relations for a, b in (r.args, r.args[::-1]) if a is x and not b.free]


def simple_points(side: Range) -> Iterator[Term]:
    """Constants with short formulas, in or beside a bounded range."""
    width = side.high - side.low
    if not (side.low > -1e9 and side.high < 1e9):
        return
    low, high = float(side.low - width), float(side.high + width)
    if (q := _simplest(low, high, 10_000)) is not None:
        yield term(q)
    if q := _simplest(low / math.pi, high / math.pi, 12):
        yield PI if q == 1 else q * PI
    if low * high > 0:
        near, far = sorted((abs(low), abs(high)))
        sizes = []
        if q := _simplest(math.log(near), math.log(far), 6):
            sizes.append(E if q == 1 else call("exp", q))
        if (q := _simplest(near**2, far**2, 12)) and not _is_square(q.numerator * q.denominator):
            sizes.append(call("sqrt", q))
        if far < 5 and (q := _simplest(math.exp(near), math.exp(far), 6)) and q != 1:
            sizes.append(call("log", q))
        yield from (size if low > 0 else -size for size in sizes)


def _is_square(n: int) -> bool:
    return math.isqrt(n) ** 2 == n


def _simplest(low: float, high: float, limit: int) -> Fraction | None:
    middle = Fraction((low + high) / 2)
    guesses = (middle.limit_denominator(d) for d in (1, 2, 4, 6, 12, 100, 1000, 10_000) if d <= limit)
    return next((guess for guess in guesses if low <= guess <= high), None)


def is_delicate(x: Term, point: Term, goal: Term) -> bool:
    """Whether the goal's sides meet at the point, or one of its parts has no value or jumps there."""
    with precision(BITS), suppress(NoValue):
        value = Evaluator({}).value(point)
        at, around = Evaluator({x: value}, [2000]), Evaluator({x: value + arb(0, 2.0**-100)}, [2000])
        for node in subterms(goal, under_binders=False):
            if node.free == {x} and node.op in SIGNS:
                if arb(at.value(node.args[0]) - at.value(node.args[1])).contains(0):
                    return True
            elif node.free == {x} and node.op in ("div", "log", "pow", "tan", "gamma"):
                at.value(node)
            elif node.free == {x} and node.op in ("floor", "ceiling") and arb(around.value(node)).rad() > 0:
                return True
        return False
    return True


def patch(context: Context, goal: Term, facts: tuple[Term, ...], x: Term, point: Term) -> Patch | None:
    """The widest neighbourhood found on which the shortest sufficient expansion shows the goal."""

    def attempt(radius: Fraction, length: int) -> tuple[Neighbourhood, tuple[Term, ...]] | None:
        near = Neighbourhood(x, point, radius, length)
        try:
            return near, near.conditions(goal, facts)
        except NoValue:
            return None
        finally:
            context.spend(5 + near.work // 25)

    lengths = (3, 6, 11, 20) if context.effort >= Effort.THOROUGH and not infinity(point) else (3, 7)
    length = next((n for n in lengths if attempt(_TINY, n)), None)
    if length is None or not (found := next(filter(None, (attempt(r, length) for r in (*_RADII, _TINY))))):
        return None
    # Boxes just outside a narrow patch are many, so a few more terms are worth trying.
    longer = length + 4 if found[0].radius < _RADII[1] and context.effort >= Effort.THOROUGH else length
    while found[0].radius < _RADII[0] and (wider := attempt(2 * found[0].radius, longer)):
        found = wider
    near, conditions = found
    proofs = [context.at(Effort.ROUTINE).deeper().prove(condition) for condition in conditions]
    if None in proofs:
        return None
    step = ("dominant_term", goal, facts, x, point, term(near.radius), near.length)
    return Patch(
        near.formula, Proof("apply", step, (*[ASSUMPTION] * (1 + len(facts)), *filter(None, proofs)))
    )
