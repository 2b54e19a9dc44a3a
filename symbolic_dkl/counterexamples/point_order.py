"""The order in which points are tried: plain ones first, then moves from those that met the hypotheses."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count, cycle, islice, product

from flint import fmpq

from symbolic_dkl.core.semantics.meaning import defined, meaning
from symbolic_dkl.core.syntax.logic import conjuncts, disjuncts, negation
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, infinity
from symbolic_dkl.counterexamples.descent import Descent
from symbolic_dkl.counterexamples.extreme_points import remote_points
from symbolic_dkl.counterexamples.numbers import TEN
from symbolic_dkl.counterexamples.points import Sampler, Scale
from symbolic_dkl.counterexamples.probe import Point
from symbolic_dkl.prover.engine.context import Effort

_GENTLE_SCALES = tuple(map(Scale, (0, 0, 1, 0, 1, 0, 2)))
_ALL_SCALES = tuple(map(Scale, (0, 1, 0, 2, 1, 3, 0, 1, 2, 3, 4)))


class Itinerary:
    def __init__(self, sampler: Sampler) -> None:
        self.sampler, self.examiner, self.claim = sampler, sampler.examiner, sampler.claim
        self.random = sampler.random
        # Points at which the claim holds, filled in by whoever reads them.
        self.sound: list[Point] = []
        # Points near which the sides of a strict relation seem to meet, at a number with no known name.
        self.close_calls: list[Point] = []

    def points(self, effort: Effort) -> Iterator[Point | None]:
        """Without end, unless the effort is routine or the points are few. None is an attempt that failed."""
        thorough = self.sampler.curious = effort >= Effort.THOROUGH
        if (every := self.sampler.every_point(300 if thorough else 10)) is not None:
            self.examiner.longest_sum = None if thorough else self.examiner.longest_sum
            yield from every
            return
        if effort is Effort.EXHAUSTIVE:
            # Long sums are dear, so they are estimated only here.
            self.examiner.longest_sum = None
            yield from self.ladder()
        self.examiner.longest_sum = 200 if thorough else 40
        gentle = self.examiner.analytic or not thorough
        draws = map(self.sampler.draw, cycle(_GENTLE_SCALES if gentle else _ALL_SCALES))
        yield from islice(draws, 14 if gentle else 100)
        if not thorough:
            return
        if effort is Effort.THOROUGH:
            yield self.model(negation(meaning(self.claim.goal)), 600)
            yield None if self.sound else self.model(TRUE, 300)
            yield from self.ladder()
            yield from self.corners()
            yield from remote_points(self.sampler, self.sound[0]) if self.sound else ()
        for turn in count():
            yield from self.revisits(4 if gentle else 12)
            yield from self.descent(turn)
            yield from islice(draws, 20)
            if turn % 4 == 1:
                yield from self.sweep(130 if effort is Effort.EXHAUSTIVE else 45)
            if gentle:
                yield self.sampler.draw(Scale.HUGE)

    def satisfying(self) -> Iterator[Point | None]:
        """Points that may meet the hypotheses, the cheapest first."""
        yield from self.sound[:3]
        yield from (self.sampler.draw(Scale(turn % 2)) for turn in range(12))
        yield self.model(TRUE, 300)
        yield from map(self.sampler.draw, _ALL_SCALES * 4)
        for turn in range(5):
            start = self.sampler.anywhere(Scale(turn % 2))
            yield Descent(self.sampler, start, list(start), TRUE, relative=True).run()

    def model(self, wanted: Term, steps: int) -> Point | None:
        from symbolic_dkl.counterexamples.models import model

        given = [part for hypothesis in self.claim.given for part in conjuncts(meaning(hypothesis))]
        return model(self.examiner, self.sampler.variables, [*given, wanted], steps)

    def ladder(self) -> Iterator[Point]:
        """Each variable alone, ever nearer to an end of its range."""
        for exponent, start, x in product((3, 6, 15, 40), self.sound[:1], self.sampler.free):
            for end, side in zip(self.sampler.bounds[x], (-1, 1), strict=True):
                if end is None:
                    yield {**start, x: side * TEN**exponent}
                elif x.sort is Sort.REAL:
                    yield {**start, x: end - side / TEN**exponent}

    def corners(self) -> Iterator[Point]:
        """Several variables 0 at once, which separate draws seldom are."""
        free = self.sampler.free
        if len(free) > 1 and not self.examiner.analytic:
            for spared in (None, *free[:6]):
                yield self.sampler.completed({x: fmpq(1 if x is spared else 0) for x in free})

    def revisits(self, times: int) -> Iterator[Point | None]:
        for _ in range(times if self.sound else 0):
            yield self.sampler.moved_to_landmark(self.random.choice(self.sound[:60]))

    @cached_property
    def targets(self) -> list[Term]:
        """The relations whose margins are worth reducing: the goal's, and conditions that it needs."""

        def relations(formula: Term) -> list[Term]:
            parts = (disjuncts(part)[0] for part in conjuncts(formula) if disjuncts(part))
            return [p for p in parts if p.op in RELATIONS and p.op != "==" and not any(map(infinity, p.args))]

        conditions = [c for c in relations(defined(self.claim.goal)) if not self.sampler.ranges.holds(c)]
        return relations(self.claim.goal) * (1 + len(conditions)) + conditions

    def descent(self, turn: int) -> Iterator[Point]:
        if self.sound and not self.targets:
            return
        relation, relative = (
            self.random.choice(self.targets[: 1 if turn == 0 else None] or [TRUE]),
            turn % 3 != 2,
        )
        start = self.start(turn, relation, relative)
        moving = [x for x in self.sampler.variables if isinstance(start[x], fmpq)]
        if moving and turn % 2 and self.sound:
            moving = self.random.sample(moving, self.random.choice((1, 1, min(2, len(moving)))))
        descent = Descent(self.sampler, start, moving, relation, relative=relative)
        end = descent.run()
        yield from descent.named(end)
        yield end
        if descent.ended_in_a_tie():
            self.close_calls.append(end)

    def start(self, turn: int, relation: Term, relative: bool) -> Point:
        if not self.sound:
            return self.sampler.anywhere(Scale(turn % 2))
        if turn % 4 == 3 and len(self.sampler.variables) > 2:
            return self.sampler.diagonal()
        # The nearest point is often on its way to a harmless equality, so most choices are less greedy.
        starts = self.random.choices(self.sound, k=self.random.choice((1, 3, 10)) if turn else 10)
        return min(starts, key=lambda point: self.examiner.margin(point, relation, relative=relative)[0])

    def sweep(self, length: int) -> Iterator[Point]:
        """One integer through its first values, since a fault may lie at only one of them."""
        integers = [x for x in self.sampler.free if x.sort is Sort.INTEGER]
        if integers and self.sound:
            x, start = self.random.choice(integers), self.random.choice(self.sound)
            low = self.sampler.bounds[x][0]
            yield from ({**start, x: (fmpq(-20) if low is None else low) + k} for k in range(length))
