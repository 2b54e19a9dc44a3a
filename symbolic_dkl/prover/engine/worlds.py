"""Small models in floating point, for dropping false subgoals about sums and unknown functions.

They only steer the search. A world draws each value when it is first read, and mends facts that fail.
"""

import math
import operator
import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from symbolic_dkl.core.syntax.logic import SIGNS, conjuncts, disjuncts, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.relevance import connected, near, subjects
from symbolic_dkl.prover.engine.shapes import ORDERS

WORLDS, MOVES, LONGEST_RANGE = 8, 40, 6
# How many worlds are pushed to break a goal that all of them meet, and how far.
PUSHED, PUSHES = 2, 10
# A vector of the plane is a complex number.
Value = Any
Scope = dict[Term, Value]
_OPERATIONS: dict[str, Callable[..., Value]] = {
    "add": lambda *xs: sum(xs),
    "mul": lambda *xs: math.prod(xs),
    "neg": operator.neg,
    "div": operator.truediv,
    "not": operator.not_,
    "Abs": abs,
    "norm": abs,
    "inner": lambda u, v: (u * v.conjugate()).real,
    "Min": min,
    "Max": max,
    "ceiling": math.ceil,
    **{
        name: getattr(math, name)
        for name in ("pow", "exp", "log", "sqrt", "sin", "cos", "tanh", "cosh", "floor")
    },
}
_CONSTANTS = {"E": math.e, "pi": math.pi, "True": True, "False": False, "Converges": True, "size": 2}
_FOLDS: dict[str, Callable[..., Value]] = {
    "Sum": sum,
    "Product": math.prod,
    "Sup": max,
    "Inf": min,
    "ForAll": all,
}


class Unclear(Exception):
    """No world can tell."""


class World:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.weights = (0.5, 0.5) if seed % 2 else (0.3, 0.7)
        self.entries: dict[Hashable, Value] = {}
        self.read: dict[Hashable, Sort] = {}
        # The facts that are known to hold, each with the entries that it read.
        self.met: dict[Term, frozenset[Hashable]] = {}

    def draw(self, sort: Sort) -> Value:
        if sort is Sort.VECTOR:
            return complex(self.draw(Sort.REAL), self.chance.uniform(-1, 1))
        if sort not in (Sort.REAL, Sort.INTEGER):
            raise Unclear
        size = (
            self.chance.choice((1, 2, 2, 3)) if sort is Sort.INTEGER else math.exp(self.chance.uniform(-2, 1))
        )
        return size if sort is Sort.INTEGER or self.chance.random() < 0.65 else -size

    def key(self, use: Term, scope: Scope, w: int) -> Hashable:
        args = [complex(self.value(arg, scope, w)) for arg in use.args]
        if use.op == "index" and not all(0 <= z.real < LONGEST_RANGE for z in args):
            # Universal facts are not mended that far out.
            raise Unclear
        return (
            use.name,
            use.sort,
            w if use.random else None,
            *((round(z.real, 9), round(z.imag, 9)) for z in args),
        )

    def entry(self, key: Hashable, sort: Sort) -> Value:
        if key not in self.entries:
            self.entries[key] = self.draw(sort)
        self.read[key] = sort
        return self.entries[key]

    def points(self, binder: Term, scope: Scope, w: int) -> Sequence[Value]:
        assert binder.bound is not None
        ends = binder.args[1:]
        if len(ends) == 1 and ends[0].sort is Sort.SET:
            return self.members(ends[0], binder.bound.sort)
        if binder.bound.sort is not Sort.INTEGER or len(ends) == 1:
            raise Unclear
        low, high = (self.value(end, scope, w) for end in ends) if ends else (0, LONGEST_RANGE - 1)
        if high - low > LONGEST_RANGE:
            raise Unclear
        return range(math.ceil(low), math.floor(high) + 1)

    def members(self, members: Term, sort: Sort) -> list[Value]:
        return [self.entry((members.name, sort, place), sort) for place in range(2)]

    def value(self, node: Term, scope: Scope, w: int) -> Value:
        op, args = node.op, node.args
        if node.value is not None:
            return float(node.value)
        if op in NAMED:
            return scope[node] if node in scope else self.entry(self.key(node, scope, w), node.sort)
        if op in SIGNS:
            left, right = self.value(args[0], scope, w), self.value(args[1], scope, w)
            is_tie = abs(left - right) <= (1e-9 * (1 + abs(left)) if 0 in SIGNS[op] else 0)
            return (0 if is_tie else 1 if op in ("==", "!=") or left > right else -1) in SIGNS[op]
        if op in _FOLDS and node.bound is not None:
            return _FOLDS[op](
                self.value(args[0], {**scope, node.bound: x}, w) for x in self.points(node, scope, w)
            )
        match op:
            case "and" | "or":
                return (all if op == "and" else any)(self.value(arg, scope, w) for arg in args)
            case "Piecewise":
                cases = (
                    x for x, test in zip(args[::2], args[1::2], strict=False) if self.value(test, scope, w)
                )
                return self.value(next(cases, args[-1]), scope, w)
            case "Expectation" | "Probability" | "Variance" | "Surely":
                values = [self.value(args[0], scope, other) for other in range(2)]
                mean = sum(p * x for p, x in zip(self.weights, values, strict=True))
                spread = math.prod(self.weights) * abs(values[0] - values[1]) ** 2
                return all(values) if op == "Surely" else spread if op == "Variance" else mean
            case _ if op in _CONSTANTS:
                return _CONSTANTS[op]
            case "In":
                return self.value(args[0], scope, w) in self.members(args[1], args[0].sort)
            case _ if op in _OPERATIONS:
                return _OPERATIONS[op](*(self.value(arg, scope, w) for arg in args))
        raise Unclear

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
                yield from self.failures(formula.args[0], {**scope, formula.bound: x}, w)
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
            if side.op in NAMED and side not in scope and side.sort is not Sort.SET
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
    memory = context.search.memory
    worlds = memory.get("worlds") or memory.setdefault("worlds", [World(seed) for seed in range(WORLDS)])
    beyond: set[Term] = memory.setdefault("facts beyond the worlds", set())
    facts = sorted(
        near(context.facts, goal, 3) if context.effort <= Effort.ROUTINE else connected(context.facts, goal),
        key=lambda fact: (len(subjects(fact)), fact.size),
    )

    def is_in_doubt() -> bool:
        matter = (
            subjects(f) & subjects(goal) or context.effort > Effort.ROUTINE or not subjects(f)
            for f in facts
            if f in beyond
        )
        return any(matter)

    context.spend(1 + goal.size // 10)
    try:
        for world in worlds:
            if is_in_doubt():
                return False
            if world.holds(goal, {}, 0):
                continue
            context.spend(3)
            if unmet := world.first_unmet([fact for fact in facts if fact not in beyond]):
                memory[unmet, "unmet"] = memory.get((unmet, "unmet"), 0) + 1
                beyond.update([unmet] * (memory[unmet, "unmet"] > 2))
            elif world.holds(goal, {}, 0) is False:
                return True
        is_worth_it = (
            context.effort and goal.op in ORDERS and any(name[0] != "var" for name in subjects(goal))
        )
        for world in worlds[:PUSHED] if is_worth_it else ():
            context.spend(4)
            known = [fact for fact in facts if fact not in beyond]
            if not is_in_doubt() and not world.first_unmet(known) and world.breaks(goal, known):
                return True
    except Unclear:
        pass
    return False
