"""Branch and bound. Where it closes in on a point that no box can clear, an expansion takes over."""

import math
from contextlib import suppress
from fractions import Fraction

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, precision
from symbolic_dkl.core.enclosures.boxes import BITS, Cell, Problem, halves, is_bound
from symbolic_dkl.core.enclosures.ranges import Range
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import SIGNS, all_of, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, OO, ZERO, Term, infinity, order, term, variables
from symbolic_dkl.core.theorems.boxes import LEAF
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, cases
from symbolic_dkl.prover.procedures.boxes.points import Patch, is_delicate, named_points, patch, simple_points

# Depths of the tree in one variable: the limit, and where a point gets an expansion though it looks harmless.
_DEEPEST, _STUCK = 70, 24
_MOST_TIES = 12


class Subdivision:
    """The search for one goal's tree, and for the patches that it leaves out."""

    def __init__(self, context: Context, goal: Term, facts: tuple[Term, ...]) -> None:
        self.context, self.goal, self.facts = context, goal, facts
        self.variables = tuple(variables(goal, *facts))
        # Where delicate points are looked for: to prove `False`, in the facts that are more than a bound.
        self.subject = goal if goal.free else all_of(*(fact for fact in facts if not is_bound(fact)))
        self.patches: list[Patch] = []
        self.tried: set[tuple[Term, Term, bool]] = set()
        self.problem = Problem(goal, facts, self.variables)
        # Delicate points that no expansion settled.
        self.unsettled: list[tuple[Term, Range]] = []
        # Centres of boxes at which the sides seem equal.
        self.ties: set[tuple[fmpq, ...]] = set()

    @property
    def all_facts(self) -> tuple[Term, ...]:
        return (*self.facts, *(negation(done.formula) for done in self.patches))

    def proof(self) -> Proof | None:
        tree = LEAF if self.is_clear(Cell(self.problem, self.problem.root)) else self.tree()
        if tree is None:
            return None
        step = ("subdivision", self.goal, self.all_facts, self.variables, tree)
        proof = Proof("apply", step, (ASSUMPTION,) * len(self.all_facts))
        for done in self.patches:
            proof = cases(done.formula, done.proof, proof)
        return proof

    def tree(self) -> str | None:
        for x, side in list(self.problem.root.items()):
            ends = [end for end, value in ((OO, side.high), (-OO, side.low)) if isinstance(value, float)]
            for point in (*named_points(x, self.goal, self.facts), ZERO, ONE, *ends):
                self.look_at(x, point)
        while True:
            patches = len(self.patches)
            tree = self.search()
            if tree is not None or len(self.patches) == patches:
                return tree

    def look_at(self, x: Term, point: Term, stuck: bool = False) -> bool:
        """Settle a neighbourhood of the point, if it seems to need that or the search is stuck there."""
        if (x, point, stuck) in self.tried or x not in self.subject.free:
            return False
        self.tried.add((x, point, stuck))
        if not infinity(point):
            self.context.spend(2 + self.goal.size // 20)
            side, where = self.problem.root[x], self.problem.ranges.of(point)
            inside = side.low <= where.high and where.low <= side.high
            if not (inside and (stuck or is_delicate(x, point, self.subject))):
                return False
        self.tried |= {(x, point, False), (x, point, True)}
        if (found := patch(self.context, self.goal, self.facts, x, point)) is None:
            if not (stuck or infinity(point)) and self.subject.free == {x}:
                self.unsettled.append((x, where))
            return False
        self.patches.append(found)
        self.problem = Problem(self.goal, self.all_facts, self.variables)
        return True

    def search(self) -> str | None:
        """The tree; or None at a box that cannot be cleared, or once a new patch has changed the problem."""
        marks, pending = [], [(self.problem.root, 0)]
        halvings = 18 if self.context.effort is Effort.EXHAUSTIVE else 12
        deepest = halvings * len(self.variables) if self.variables[1:] else _DEEPEST
        while pending:
            box, depth = pending.pop()
            cell = Cell(self.problem, box)
            if self.is_clear(cell):
                marks.append(LEAF)
                continue
            blocked = depth > _STUCK and any(not box[x].meet(at).is_empty() for x, at in self.unsettled)
            if blocked or self.closes_in(cell, depth):
                return None
            with precision(BITS):
                if depth > deepest or self.is_hopeless(cell) or (axis := self.axis(cell, depth)) is None:
                    return None
            marks.append(str(self.variables.index(axis)))
            pending += [(half, depth + 1) for half in reversed(halves(box, axis))]
        return "".join(marks)

    def closes_in(self, cell: Cell, depth: int) -> bool:
        """Whether the box is near a point that a new patch settles."""
        if len(self.subject.free) != 1 or (x := min(self.subject.free, key=order)) not in cell.sides:
            return False
        side = cell.box[x]
        if side.low == side.high:
            return self.look_at(x, term(Fraction(side.low)), stuck=True)
        if depth < 6 or depth % 2:
            return False
        points = simple_points(side)
        return any(self.look_at(x, p, stuck=depth == _STUCK and p.sort is Sort.INTEGER) for p in points)

    def is_clear(self, cell: Cell) -> bool:
        before = self.problem.work
        with precision(BITS):
            clear = cell.is_clear()
        # A leaf is worked out again in the replay.
        self.context.spend((2 + (self.problem.work - before) // 25) * (1 + clear))
        return clear

    def is_hopeless(self, cell: Cell) -> bool:
        """Whether the centre is a counterexample, the sides meet all over, or the box is absurdly far."""
        if any(
            side.low > 2**70 or side.high < -(2**70) for x, side in cell.box.items() if x not in cell.sides
        ):
            return True
        point = {x: fmpq(c.floor()) if x.sort is Sort.INTEGER else c for x, (c, _) in cell.sides.items()}
        at = Evaluator(point, [2000])
        if not all(map(at.holds, self.all_facts)):
            return False
        if at.holds(self.problem.denial):
            return True
        with suppress(NoValue):
            if self.goal.op in SIGNS and arb(at.value(self.goal.args[0] - self.goal.args[1])).contains(0):
                self.ties.add(tuple(point.values()))
        return len(self.ties) > _MOST_TIES

    def axis(self, cell: Cell, depth: int) -> Term | None:
        """Mostly the variable that moves the goal most; at times the one that has been halved least."""
        wide = [x for x, side in cell.box.items() if side.low < side.high]
        if len(wide) > 1 and depth % 4 != 3 and self.goal.op in SIGNS and self.goal.free <= cell.sides.keys():
            with suppress(NoValue):
                slopes = cell.slopes(self.goal.args[0] - self.goal.args[1], cell.sides)
                if slopes:
                    return max(slopes, key=lambda x: arb(slopes[x]).abs_upper())
        if any(x not in cell.sides for x in wide):
            return wide[depth % len(wide)]
        return max(wide, key=lambda x: _share(cell.box[x], self.problem.root[x]), default=None)


def _share(side: Range, whole: Range) -> float:
    if math.inf in (-whole.low, whole.high):
        return float((side.high - side.low) / (1 + max(side.high, -side.low)))
    return float((side.high - side.low) / (whole.high - whole.low))
