"""Small models in floating point, for dropping false subgoals about sums and unknown functions.

They only steer the search. A world draws each value when it is first read, and mends facts that fail.
"""

from collections.abc import Hashable, Iterator, Sequence

from symbolic_dkl.core.syntax.logic import SIGNS, conjuncts, disjuncts, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.relevance import connected, near, subjects
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.engine.shapes import ORDERS, unquantified
from symbolic_dkl.prover.engine.tables import Scope, Table, Unclear, Value

WORLDS, MOVES = 8, 40
# How many worlds are pushed to break a goal that all of them meet, and how far.
PUSHED, PUSHES = 2, 10
# So many values are read in one step of the budget.
READS_PER_STEP = 30


class World(Table):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        # The facts that are known to hold, each with the entries that it read.
        self.met: dict[Term, frozenset[Hashable]] = {}

    def holds(self, formula: Term, scope: Scope, w: int) -> bool | None:
        """None where it is undefined."""
        try:
            return bool(self.value(formula, scope, w))
        except (ArithmeticError, ValueError, TypeError):
            return None

    def failures(self, formula: Term, scope: Scope, w: int) -> Iterator[tuple[Term, Scope, int]]:
        """The plain relations that must be mended, each with the place where it fails."""
        if formula.op == "ForAll" and formula.bound is not None:
            for x in self.points(formula, scope, w):
                yield from self.failures(formula.args[0], {**scope, formula.bound.name: x}, w)
        elif formula.op in ("Surely", "and"):
            places = (
                [(formula.args[0], 0), (formula.args[0], 1)]
                if formula.op == "Surely"
                else [(p, w) for p in conjuncts(formula)]
            )
            for part, outcome in places:
                yield from self.failures(part, scope, outcome)
        elif not self.holds(formula, scope, w):
            yield from (
                self.failures(disjuncts(formula)[-1], scope, w)
                if formula.op == "or"
                else [(formula, scope, w)]
            )

    def set(self, key: Hashable, value: Value) -> None:
        self.entries[key] = value
        self.met = {fact: keys for fact, keys in self.met.items() if key not in keys}

    def mend(self, relation: Term, scope: Scope, w: int) -> None:
        self.read = {}
        is_defined = self.holds(relation, scope, w) is not None
        keys = [key for key, sort in self.read.items() if sort is not Sort.INTEGER] or list(self.read)
        names = [
            side
            for side in relation.args
            if side.op in NAMED and side.name not in scope and side.sort is not Sort.SET
        ]
        if not keys:
            raise Unclear
        if relation.op == "In" and names:
            return self.set(
                self.key(names[0], scope, w),
                self.chance.choice(self.members(relation.args[1], names[0].sort)),
            )
        if (
            is_defined
            and names
            and relation.op in SIGNS
            and (relation.op == "==" or self.chance.random() < 0.7)
        ):
            name = names[0] if relation.op == "==" else self.chance.choice(names)
            other = self.value(relation.args[name is relation.args[0]], scope, w)
            side = sum(SIGNS[relation.op]) * (1 if name is relation.args[0] else -1)
            if name.sort is Sort.INTEGER:
                return self.set(self.key(name, scope, w), round(other) + side * self.chance.randint(0, 1))
            return self.set(
                self.key(name, scope, w), other + side * (abs(other) or 1) * self.chance.uniform(0.05, 0.9)
            )
        key = self.chance.choice(keys)
        old, sort = self.entries[key], self.read[key]
        if is_defined and relation.op == "==" and sort is Sort.REAL and relation.args[0].is_number:
            for special in self.chance.sample((1.0, -1.0), 2):
                self.set(key, special)
                if self.holds(relation, scope, w):
                    return None
            self.set(key, old)
            # One secant step solves an equation that is linear in this entry.
            before = self.value(relation.args[0] - relation.args[1], scope, w)
            self.set(key, old * 1.5)
            if change := self.value(relation.args[0] - relation.args[1], scope, w) - before:
                return self.set(key, old - before * old * 0.5 / change)
        return self.set(
            key, self.draw(sort) if sort is Sort.INTEGER or self.chance.random() < 0.6 else old / 3
        )

    def first_unmet(self, facts: Sequence[Term], moves: int = MOVES) -> Term | None:
        """After mending them: a fact that still fails, or that no world can tell."""
        for _ in range(moves):
            for fact in (fact for fact in facts if fact not in self.met):
                self.read = {}
                try:
                    if failure := next(self.failures(fact, {}, 0), None):
                        self.mend(*failure)
                        break
                except (Unclear, ArithmeticError, ValueError, TypeError):
                    return fact
                self.met[fact] = frozenset(self.read)
            else:
                return None
        return fact

    def breaks(self, goal: Term, facts: Sequence[Term]) -> bool:
        """Whether a few more moves make the goal fail as well. They are taken back."""
        before = dict(self.entries), dict(self.met)
        try:
            unmet = self.first_unmet([*facts, negation(goal)], PUSHES)
            return not unmet and self.holds(goal, {}, 0) is False
        finally:
            self.entries, self.met = before


def seems_false(context: Context, goal: Term) -> bool:
    """Whether the goal fails in a world that meets the facts."""
    # A witness may meet its bound exactly, which rounding hides.
    if not goal.args or (goal.op == "not" and goal.args[0].op == "ForAll"):
        return False
    if is_elementary(goal) and all(map(is_elementary, context.facts)):
        return not context.plausible(goal)
    return context.remember(("seems false", goal), lambda: _fails_somewhere(context, goal))


def _fails_somewhere(context: Context, goal: Term) -> bool:
    memory, is_routine = context.search.memory, context.effort <= Effort.ROUTINE
    worlds = memory.get("worlds") or memory.setdefault("worlds", [World(seed) for seed in range(WORLDS)])
    beyond: set[Term] = memory.setdefault("facts beyond the worlds", set())
    # All is finite in a world, and what holds surely holds at the first outcome.
    telling = [
        fact for fact in context.facts if any(part.op != "Converges" for part, _ in unquantified(fact))
    ]
    sure = {part for fact in telling if fact.op == "Surely" for part in conjuncts(fact.args[0])}
    telling = [fact for fact in telling if fact not in sure]
    facts = near(telling, goal, 3) if is_routine else connected(telling, goal)
    facts.sort(key=lambda fact: (len(subjects(fact)), fact.size))

    def fails_in(world: World, *, pushed: bool) -> bool:
        if any(
            not is_routine or not subjects(f) or subjects(f) & subjects(goal) for f in facts if f in beyond
        ):
            raise Unclear
        if not pushed and world.holds(goal, {}, 0):
            return False
        known = [fact for fact in facts if fact not in beyond]
        if unmet := world.first_unmet(known):
            memory[unmet, "unmet"] = memory.get((unmet, "unmet"), 0) + 1
            beyond.update([unmet] * (memory[unmet, "unmet"] > 2))
            return False
        return world.breaks(goal, known) if pushed else world.holds(goal, {}, 0) is False

    is_worth_pushing = context.effort and goal.op in ORDERS and any(op != "var" for op, *_ in subjects(goal))
    tries = [
        *((world, False) for world in worlds),
        *((world, True) for world in worlds[:PUSHED] if is_worth_pushing),
    ]
    before = sum(world.reads for world in worlds)
    try:
        return any(fails_in(world, pushed=pushed) for world, pushed in tries)
    except Unclear:
        return False
    finally:
        context.search.steps -= 1 + (sum(world.reads for world in worlds) - before) // READS_PER_STEP
