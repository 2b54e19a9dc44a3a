"""That a goal holds near a point, or far out, wherever some facts do."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from symbolic_dkl.core.enclosures.balls import NoValue, exact, precision
from symbolic_dkl.core.enclosures.ranges import Ranges
from symbolic_dkl.core.expansions.terms import Expander
from symbolic_dkl.core.syntax.logic import all_of, disjuncts, ge, le, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, infinity, order, term

BITS = 256
MAX_LENGTH = 40


@dataclass
class Neighbourhood:
    """The x within a radius of a closed term; or, for `oo` and `-oo`, those beyond 1/radius."""

    x: Term
    point: Term
    radius: Fraction
    # How many terms of each expansion are exact.
    length: int
    work: int = field(default=0, compare=False)

    @property
    def formula(self) -> Term:
        if side := infinity(self.point):
            return (ge if side > 0 else le)(self.x, side / self.radius)
        ends = (self.point + step for step in (-self.radius, self.radius))
        low, high = (end if end.value is None else term(end.value) for end in ends)
        return all_of(ge(self.x, low), le(self.x, high))

    def sides(self) -> tuple[int, ...]:
        whole = self.x.sort is Sort.INTEGER and self.point.sort is Sort.INTEGER
        return (0,) if whole or infinity(self.point) else (1, -1, 0)

    def conditions(self, goal: Term, facts: Sequence[Term]) -> tuple[Term, ...]:
        """Equations between constants, given which the goal holds here. Raises `NoValue` if it may not."""
        others = Ranges(facts)
        denials = sorted((negation(fact) for fact in facts if self.x in fact.free), key=order)
        ways = sorted((way for f in (*denials, goal) for way in disjuncts(f)), key=lambda way: way.size)
        with precision(BITS):
            return tuple(dict.fromkeys(c for side in self.sides() for c in self.on_side(side, ways, others)))

    def on_side(self, side: int, ways: Sequence[Term], others: Ranges) -> Iterator[Term]:
        for way in ways:
            # A fresh start, so that no condition is left over from a way that failed.
            expander = Expander(self.x, self.point, side, exact(self.radius), self.length, others)
            holds = False
            with suppress(NoValue):
                holds = expander.holds(way)
            self.work += expander.work + 30
            if holds:
                return iter(expander.constants.conditions)
        raise NoValue
