"""Points built to meet the hypotheses: one variable at a time, on and near the edges that they set."""

import random
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import product
from math import inf, prod

from flint import fmpq

from symbolic_dkl.core.enclosures.balls import exact
from symbolic_dkl.core.enclosures.ranges import Ranges
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.syntax.logic import conjuncts, eq
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import PI, ZERO, E, Term, call, infinity, substitute, subterms, term
from symbolic_dkl.counterexamples.examine import Examiner
from symbolic_dkl.counterexamples.numbers import TEN, closed, rational, tower
from symbolic_dkl.counterexamples.probe import Point, Value, as_term
from symbolic_dkl.numerics.solving import Equation, all_seams, solutions

_PLAIN = [fmpq(*ratio) for ratio in ((1, 1), (1, 1), (2, 1), (2, 1), (3, 1), (4, 1), (5, 1), (10, 1))]
_PLAIN += [fmpq(*ratio) for ratio in ((1, 2), (1, 2), (1, 3), (1, 4), (1, 10), (3, 2))]
_COARSE = [*map(fmpq, (0, 0, 0, 1, 1, 1, -1, -1, 2))]
_SHARES = [fmpq(*ratio) for ratio in ((1, 2), (1, 2), (1, 3), (1, 4), (1, 10))]
_CONSTANTS = (E, 1 / E, E**2, PI, PI / 2, PI / 4, 2 * PI, call("sqrt", 2), call("log", 2))
_TRIES = 7


class Scale(IntEnum):
    PLAIN = 0
    ORDINARY = 1
    WIDE = 2
    HUGE = 3
    ASTRONOMICAL = 4


_DECADES = {Scale.ORDINARY: 1.5, Scale.WIDE: 6, Scale.HUGE: 40, Scale.ASTRONOMICAL: 1000}


def in_order_of_use(claim: Claim) -> list[Term]:
    """The variables in an order that does not depend on their names."""
    formulas = (claim.goal, *sorted(claim.given, key=lambda hypothesis: (hypothesis.size, hypothesis.op)))
    return list(
        dict.fromkeys(node for formula in formulas for node in subterms(formula) if node in formula.free)
    )


class Sampler:
    def __init__(self, claim: Claim, examiner: Examiner) -> None:
        self.claim, self.examiner = claim, examiner
        self.variables = in_order_of_use(claim)
        self.random = random.Random(1)
        given = [part for hypothesis in claim.given for part in conjuncts(hypothesis)]
        self.defined: list[Term] = []
        self.hypotheses = given + self.eliminate([part for part in given if part.op == "=="])
        self.free = [x for x in self.variables if x not in self.defined]
        self.ranges = Ranges(part for part in given if part.op in RELATIONS and _is_bound(part))
        self.bounds = {x: self.bounds_of(x) for x in self.variables}
        # Once set, points are also put where the goal's sides meet or come closest.
        self.curious = False
        # While set, values are drawn from a few small ones, so that many of them are equal or 0.
        self.coarse = False

    def eliminate(self, equations: list[Term]) -> list[Term]:
        """Choose a variable for each equation to define; return what then follows for the others."""
        consequences = []
        equations = sorted(equations, key=lambda equation: all(side.op != "var" for side in equation.args))
        while equations:
            equation = equations.pop(0)
            options = [x for x in self.variables if x not in self.defined and solutions(*equation.args, x)]
            if not options:
                continue
            x = min(options, key=lambda x: (x not in equation.args, x.sort is Sort.INTEGER))
            self.defined.append(x)
            root, *more = solutions(*equation.args, x)
            for index, other in enumerate(equations):
                defines_another = any(side.op == "var" and side is not x for side in other.args)
                if x in other.free and not more and not defines_another and root.sort.fits(x.sort):
                    equations[index] = substitute(other, {x: root})
                    consequences.append(equations[index])
        return consequences

    def bounds_of(self, x: Term) -> tuple[fmpq | None, fmpq | None]:
        low, high = self.ranges.of(x)[:2]
        return tuple(None if isinstance(end, float) else exact(end) for end in (low, high))  # type: ignore[return-value]

    def every_point(self, most: int) -> list[Point] | None:
        """Every point that may meet the hypotheses, if there are only few."""
        definitions: dict[Term, Value] = {}
        for equation in (part for part in self.hypotheses if part.op == "=="):
            for x, value in (equation.args, equation.args[::-1]):
                reaches = value.free | {v for d in definitions.values() for v in as_term(d).free}
                if (
                    x in self.defined
                    and x not in definitions
                    and x not in reaches
                    and value.sort.fits(x.sort)
                ):
                    definitions[x] = value
        free = [x for x in self.variables if x not in definitions]
        spans = [self.ranges.of(x) for x in free]
        sizes = [
            span.width + 1 if x.sort is Sort.INTEGER else inf for x, span in zip(free, spans, strict=True)
        ]
        if any(size > most for size in sizes) or prod(sizes) > most:
            return None
        choices = product(*(map(fmpq, range(int(span.low), int(span.high) + 1)) for span in spans))
        return [{**dict(zip(free, values, strict=True)), **definitions} for values in choices]

    @cached_property
    def landmarks(self) -> list[Equation]:
        """Kinks and edges of domains in the goal; under a binder, where they cross its ends."""
        found = [seam for seam in all_seams(self.claim.goal) if seam != self.claim.goal.args]
        for binder in (node for node in subterms(self.claim.goal) if node.bound is not None):
            ends = [end for end in binder.args[1:] if not infinity(end)]
            found += [(ends[0], ends[1])] if ends[1:] else []
            for seam, end in product(all_seams(binder.args[0]), ends):
                if binder.bound is not None and end.sort.fits(binder.bound.sort):
                    moved = substitute(eq(*seam), {binder.bound: end})
                    found.append((moved.args[0], moved.args[1]))
        return list(dict.fromkeys(found))

    def turning_points(self, x: Term) -> Iterator[Equation]:
        for relation in (part for part in conjuncts(self.claim.goal) if part.op in RELATIONS):
            if x in relation.free and not relation.binders and relation.size < 120:
                left, right = relation.args
                yield left, right
                try:
                    yield derivative(left - right, x), ZERO
                except Refused:
                    continue

    def draw(self, scale: Scale, *, on_edges: float = 0.3, tight: Collection[Term] = ()) -> Point | None:
        """A point that seems to meet the hypotheses, or None if this attempt ran into a dead end.

        The `tight` variables come last, and mostly lie on an edge that the others have set.
        """
        point: dict[Term, Value] = {}
        waiting = list(self.free)
        self.random.shuffle(waiting)
        waiting = sorted(waiting, key=tight.__contains__) + self.defined[::-1]
        while waiting:
            x = next((x for x in waiting if self.defined and self.roots(x, point)), waiting[0])
            waiting.remove(x)
            if not self.assign(x, point, scale, 0.9 if x in tight else on_edges):
                return None
        return point

    def draw_coarsely(self, tight: Collection[Term]) -> Point | None:
        self.coarse = True
        try:
            return self.draw(Scale.PLAIN, on_edges=0.05, tight=tight)
        finally:
            self.coarse = False

    def anywhere(self, scale: Scale) -> Point:
        """A point that keeps to each variable's own bounds, and perhaps to nothing else."""
        return self.completed({x: self.within_bounds(x, scale) for x in self.free})

    def diagonal(self) -> Point:
        """The same, with the real variables equal, as they are where a symmetric claim is tightest."""
        reals = [x for x in self.free if x.sort is Sort.REAL]
        point = {x: self.within_bounds(x, Scale.ORDINARY) for x in self.free}
        return self.completed({**point, **dict(zip(reals[1:], reals[:1] * len(reals), strict=False))})

    def completed(self, point: dict[Term, Value]) -> Point:
        waiting = self.defined[::-1]
        while waiting:
            x = next((x for x in waiting if self.roots(x, point)), waiting[0])
            waiting.remove(x)
            roots = self.roots(x, point)
            point[x] = (
                _fitted(x, self.random.choice(roots), "floor")
                if roots
                else self.within_bounds(x, Scale.PLAIN)
            )
        return point

    def moved_to_landmark(self, point: Point) -> Point | None:
        """One variable put at a landmark, or where the goal's sides meet or come closest."""
        if not self.free:
            return None
        x = self.random.choice(self.free)
        equations = [*self.landmarks, *list(self.turning_points(x)) * 3]
        roots = [
            root for equation in equations for root in solutions(*equation, x) if root.free <= set(point)
        ]
        self.examiner.spend(3)
        if not roots:
            return None
        return {**point, x: _fitted(x, substitute(self.random.choice(roots), closed(point)), "floor")}

    def ready(self, x: Term, point: Point) -> list[Term]:
        """The hypotheses that a value for x would close."""
        return [h for h in self.hypotheses if x in h.free and all(v is x or v in point for v in h.free)]

    def roots(self, x: Term, point: Point) -> list[Term]:
        return [root for h in self.ready(x, point) if h.op == "==" for root in solutions(*h.args, x)]

    def assign(self, x: Term, point: dict[Term, Value], scale: Scale, on_edges: float) -> bool:
        hypotheses, roots = self.ready(x, point), self.roots(x, point)
        edges = [] if roots else [e for h in hypotheses for seam in all_seams(h) for e in solutions(*seam, x)]
        edges = [edge for edge in edges if all(v in point for v in edge.free)]
        self.random.shuffle(roots)
        for attempt in range(len(roots) or _TRIES):
            if roots:
                value = _fitted(x, roots[attempt], "floor")
            else:
                own_scale = (
                    scale if self.random.random() < 0.7 else min(scale, Scale(self.random.randrange(2)))
                )
                value = self.propose(
                    x, point, edges, own_scale, 0.7 if attempt > 1 and on_edges else on_edges
                )
            if self.examiner.meets({**point, x: value}, hypotheses):
                point[x] = value
                return True
        return False

    def propose(self, x: Term, point: Point, edges: Sequence[Term], scale: Scale, on_edges: float) -> Value:
        chance = self.random.random
        if edges and chance() < on_edges:
            return self.near(x, point, self.random.choice(edges), scale)
        if chance() < on_edges and (special := self.special(x, point)) is not None:
            return self.near(x, point, special, scale)
        moving = [edge for edge in edges if edge.free]
        if moving and chance() < 0.5:
            edge = self.random.choice(moving)
            others = [other for other in edges if other is not edge]
            if others and chance() < 0.5:
                return self.settled(
                    x, point, edge + (self.random.choice(others) - edge) * as_term(self.share(scale))
                )
            return self.near(x, point, edge, scale, exactly=0)
        return self.within_bounds(x, scale)

    def special(self, x: Term, point: Point) -> Term | None:
        """Zero, one, another variable, a well-known constant, or a landmark."""
        chance, choice = self.random.random(), self.random.choice
        equations = [seam for seam in self.landmarks if x in seam[0].free or x in seam[1].free]
        if self.curious and chance < 0.25:
            equations = list(self.turning_points(x))
        if equations and chance < 0.5:
            roots = [root for root in solutions(*choice(equations), x) if all(v in point for v in root.free)]
            return choice(roots) if roots else None
        if point and chance < 0.75:
            other = choice(list(point))
            return -other if self.random.random() < 0.15 else other
        if self.curious and chance > 0.9 and not self.examiner.analytic:
            return choice(_CONSTANTS)
        return term(choice((0, 0, 1, 1, -1)))

    def near(self, x: Term, point: Point, edge: Term, scale: Scale, exactly: float = 0.55) -> Value:
        chance, choice = self.random.random, self.random.choice
        if chance() < exactly:
            return _fitted(x, edge, choice(("floor", "ceiling")))
        size = self.size(scale)
        if edge.value != 0 and chance() < 0.5:
            factor = 1 + size if chance() < 0.5 else 1 / (1 + size)
            return self.settled(x, point, edge * as_term(factor))
        size = fmpq(size.ceil()) if x.sort is Sort.INTEGER else size
        return self.settled(x, point, edge + as_term(size) if chance() < 0.5 else edge - as_term(size))

    def settled(self, x: Term, point: Point, value: Term) -> Value:
        """As a rational if it is one here, so that a descent can move it."""
        fitted = _fitted(x, value, self.random.choice(("floor", "ceiling")))
        number = self.examiner.value(point, fitted) if isinstance(fitted, Term) else None
        return number if isinstance(number, fmpq) and rational(number) is not None else fitted

    def within_bounds(self, x: Term, scale: Scale) -> Value:
        low, high = self.bounds[x]
        chance, whole = self.random.random, x.sort is Sort.INTEGER
        if self.coarse and (low is None or high is None):
            fitting = [v for v in _COARSE if (low is None or low <= v) and (high is None or v <= high)]
            if fitting:
                return self.random.choice(fitting)
        if scale is Scale.ASTRONOMICAL and chance() < 0.3 and (high is None or (low == 0 and not whole)):
            large = high is None and (whole or chance() < 0.6)
            return tower(self.random.choice((5, 10, 20, 30)), large=large, whole=whole)
        size = self.size(scale)
        if whole:
            size = fmpq(self.random.randrange(5) if scale is Scale.PLAIN else max(size, 1 / size).floor())
        if low is not None and high is not None:
            offset = (
                size if whole and size <= high - low and chance() < 0.5 else (high - low) * self.share(scale)
            )
            offset = fmpq(offset.floor()) if whole else offset
            return low + offset if chance() < 0.5 else high - offset
        if low is None and high is None:
            return size if chance() < 0.55 else -size
        return low + size if low is not None else high - size

    def size(self, scale: Scale) -> fmpq:
        if scale is Scale.PLAIN:
            return self.random.choice(_PLAIN)
        exponent = self.random.uniform(-1, 1) * _DECADES[scale]
        return round(10 ** (2 + exponent % 1)) * TEN ** (int(exponent // 1) - 2)

    def share(self, scale: Scale) -> fmpq:
        """A number between 0 and 1."""
        if scale <= Scale.ORDINARY:
            return (
                self.random.choice(_SHARES)
                if scale is Scale.PLAIN
                else fmpq(self.random.randrange(1, 1000), 1000)
            )
        size = self.size(scale)
        return size if size < 1 else TEN ** -(len(str(size.floor())))


def _is_bound(relation: Term) -> bool:
    """Whether it is cheap to use for a range: a variable on one side, and little on the other."""
    return relation.size < 12 and not relation.binders and any(side.op == "var" for side in relation.args)


def _fitted(x: Term, value: Term, rounding: str) -> Value:
    value = value if value.sort.fits(x.sort) else call(rounding, value)
    return value if value.value is None else exact(value.value)
