"""A formula of the paper in a small world, where each bound letter ranges over a list."""

import math
import operator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from itertools import product

import numpy as np

from symbolic_dkl.core.syntax.terms import OO
from symbolic_dkl.derivations import Recursion, Selector
from symbolic_dkl.derivations.definitions import Defined
from symbolic_dkl.models import FunctionClass

_FUNCTIONS = {
    **{"neg": operator.neg, "pow": operator.pow, "Abs": abs, "Min": min, "Max": max, "not": operator.not_},
    **{"exp": math.exp, "log": math.log, "sqrt": math.sqrt, "floor": math.floor, "ceiling": math.ceil},
    **{"binomial": math.comb, "norm": np.linalg.norm, "inner": np.dot, "E": lambda: math.e},
    "add": lambda *parts: reduce(operator.add, parts),
    "mul": lambda *parts: reduce(operator.mul, parts),
    "div": lambda a, b: a * Fraction(1) / b,
    "True": lambda: True,
}
_RELATIONS = {"<": [-1], "<=": [-1, 0], "==": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1]}


class Law(dict):
    __hash__ = object.__hash__


@dataclass(frozen=True)
class Built:
    """An object that is known only by the definition of its entries."""

    by: Defined
    args: tuple


def _sign(left, right):
    if isinstance(left, tuple):
        return int(left != right)
    gap = left - right
    return 0 if isinstance(gap, float) and abs(gap) < 1e-9 else int(gap > 0) - int(gap < 0)


class World:
    """`unfolded` names quantities to evaluate by their definitions, though they can be computed."""

    def __init__(self, quantities, ranges, *, signs=0, law=None, draws=0, unfolded=(), **functions):
        self.quantities, self.ranges, self.unfolded, self.functions = (
            dict(quantities),
            ranges,
            unfolded,
            functions,
        )
        samples = product(law or (), repeat=draws)
        self.outcomes = [
            ({"sigma": each, "draws": sample}, math.prod(law[z] for z in sample) * Fraction(1, 2**signs))
            for sample, each in product(samples, product((1, -1), repeat=signs))
        ]
        self.fixed_use = cache(self.use)

    def holds(self, claim, **values):
        """None outside the hypotheses."""
        for given in claim.given:
            if not all(self.of(given, values | at) for at, _ in self.outcomes[: None if given.varies else 1]):
                return None
        return self.of(claim.goal, values | self.outcomes[0][0])

    def of(self, node, at):
        op, args = node.op, node.args
        if node.value is not None:
            return int(node.value) if node.value.denominator == 1 else node.value
        if node.bound is not None:
            return self.binder(node, at)
        match op:
            case "var":
                return at[node.name]
            case "and" | "or":
                return (all if op == "and" else any)(self.of(part, at) for part in args)
            case "Piecewise":
                cases = zip(args[::2], args[1::2], strict=False)
                return self.of(next((value for value, when in cases if self.of(when, at)), args[-1]), at)
            case "Expectation" | "Probability":
                return sum(mass * self.of(args[0], at | outcome) for outcome, mass in self.outcomes)
            case "<" if args[1] is OO:
                return True
        values = [self.of(arg, at) for arg in args]
        if op in _RELATIONS:
            return _sign(*values) in _RELATIONS[op]
        if op != "apply":
            return _FUNCTIONS[op](*values)
        # The outcomes are made so: independent draws, and independent fair signs.
        if node.name in ("draws", "fair"):
            return at["draws"] if node.name == "draws" else values[0] <= len(at["sigma"])
        is_plain = not any(isinstance(value, np.ndarray) for value in values)
        return (self.fixed_use if is_plain else self.use)(node.name, *values)

    def binder(self, node, at):
        body, *over = node.args
        name = node.bound.name
        if node.op == "Integral":
            low, high = (self.of(end, at) for end in over)
            middles = (low + (high - low) * Fraction(2 * step + 1, 16) for step in range(8))
            return (high - low) * sum(self.of(body, at | {name: t}) for t in middles) / 8
        if len(over) == 2:
            points = range(self.of(over[0], at), self.of(over[1], at) + 1)
        else:
            points = self.ranges[name.rstrip("_")]
            points = [x for x in points if all(self.of(r.args[0], at | {r.bound.name: x}) for r in over)]
        gather = {"ForAll": all, "Exists": any, "Sum": sum, "Sup": max, "Inf": min}[node.op]
        return gather(self.of(body, at | {name: point}) for point in points)

    def use(self, name, *args):
        if name in self.functions:
            return self.functions[name](*args)
        quantity = self.quantities[name]
        if isinstance(quantity, Selector):
            return self.read(quantity, *args)
        if quantity.definition and name not in self.unfolded:
            return quantity.definition(*map(self.tabulated, args))
        self.quantities |= quantity.below
        at = {x.name: arg for x, arg in zip(quantity.head.args, args, strict=True)}
        if isinstance(quantity, Recursion):
            facts, depth = quantity.checked.facts, quantity.head.args[-1].name
            fact = facts["starts" if at[depth] == 1 else "means"]
            return self.of(fact.goal.args[1], at | {depth: at[depth] - 1})
        return Built(quantity, args) if quantity.body is None else self.of(quantity.body, at)

    def read(self, selector, thing, *places):
        if not isinstance(thing, Built):
            return thing(*places) if callable(thing) else selector.definition(thing, *places)
        entry, body = thing.by.checked.facts["means"].goal.args
        names = (*entry.args[0].args, *entry.args[1:])
        return self.of(body, {x.name: arg for x, arg in zip(names, (*thing.args, *places), strict=True)})

    def tabulated(self, thing):
        """A class as a table, over the labels `k` and the points `x`."""
        if not isinstance(thing, Built) or "value" not in str(thing.by.shown).partition("(")[0]:
            return thing
        rows = ([self.use("value", thing, k, x) for x in self.ranges["x"]] for k in self.ranges["k"])
        return FunctionClass(rows, self.ranges["x"])
