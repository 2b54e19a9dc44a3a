"""Hypothesis strategies for every term that claim text can express."""

from hypothesis import strategies as st

from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.parser import Declarations
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import FALSE, OO, PI, TRUE, ZERO, E, bind, call, infinity, make, var

DECLARED = Declarations(integers=("n", "m"), functions=("f",), vectors=("u", "v"), random=("X", "Y"))
NAMES = {name: DECLARED.named("var", name) for name in ("n", "m", "u", "v", "X", "Y")}
LITERALS = [make("num", name=digits) for digits in ("0", "1", "2", "3", "8.4", "0.50")]
_LEAVES = [*LITERALS, E, PI, *(DECLARED.named("var", name) for name in ("x", "y", "n", "X", "δ", "gamma"))]


class Grammar:
    """Builds a term from a stream of choices. `scope` holds the variables bound around it."""

    def __init__(self, draw):
        self.draw = draw

    def pick(self, options):
        return options[self.draw(st.integers(0, len(options) - 1))]

    def several(self, part, depth, scope):
        return [part(depth, scope) for _ in range(self.pick([2, 3]))]

    def number(self, depth, scope):
        if depth <= 0:
            return self.pick([*_LEAVES, *scope])
        kinds = [self.arithmetic] * 4 + [self.function, self.abstract, self.ranged, self.calculus]
        return self.pick([self.number, *kinds])(depth - 1, scope)

    def arithmetic(self, depth, scope):
        op = self.pick(["add", "mul", "neg", "div", "pow"])
        if op in ("add", "mul"):
            return call(op, *self.several(self.number, depth, scope))
        first = self.number(depth, scope)
        if op == "neg":
            return -first
        # Towers of literals would pass the limit on the size of numbers.
        return call(op, first, self.number(depth if first.value is None else 0, scope))

    def function(self, depth, scope):
        name = self.pick([*FUNCTIONS, "Piecewise"])
        if name == "Piecewise":
            return call(name, self.number(depth, scope), self.formula(depth, scope), self.number(0, scope))
        return call(name, *(self.number(depth, scope) for _ in range(FUNCTIONS[name].arity or 3)))

    def abstract(self, depth, scope):
        op = self.pick(["index", "apply", "norm", "inner", "Expectation", "Variance", "Probability"])
        if op in ("index", "apply"):
            return DECLARED.named(op, "a" if op == "index" else "f", (self.number(depth, scope),))
        parts = {"norm": [self.vector], "inner": [self.vector] * 2, "Probability": [self.formula]}
        return call(op, *(part(depth, scope) for part in parts.get(op, [self.number])))

    def vector(self, depth, scope):
        u, v, scale = NAMES["u"], NAMES["v"], self.number(depth - 1, scope)
        return self.pick([u, u - v, -v, call("mul", scale, u), v / scale])

    def ranged(self, depth, scope, op=None):
        op = op or self.pick(["Sum", "Product", "Integral", "Sup", "Inf"])
        body = self.formula if op == "ForAll" else self.number
        if op in ("Sup", "Inf", "ForAll") and self.pick([False, True]):
            sets = self.pick([[var("H", Sort.SET)], []][: 1 + (op == "ForAll")])
            return bind(op, var("h"), body(depth, [*scope, var("h")]), *sets)
        variable = var("t") if op == "Integral" else var("k", Sort.INTEGER)
        ends = self.number(depth - 1, scope), self.pick([OO, self.number(0, scope)])
        return bind(op, variable, body(depth, [*scope, variable]), *ends)

    def calculus(self, depth, scope):
        x = var("x")
        point = self.pick([x, ZERO, OO, -OO, self.number(depth - 1, scope)])
        body = self.number(depth, scope)
        if infinity(point):
            return bind("Limit", self.pick([x, NAMES["n"]]) if point is OO else x, body, point)
        op, side = self.pick([("Derivative", ""), ("Limit", ""), ("Limit", "+"), ("Limit", "-")])
        return bind(op, x, body, point, side=side)

    def formula(self, depth, scope):
        op = self.pick(["relation"] + ["chain", "and", "or", "not", "ForAll", "other"] * (depth > 0))
        if op in ("relation", "chain"):
            sides = [self.number(depth - 1, scope) for _ in range(2 + (op == "chain"))]
            links = [call(self.pick(RELATIONS), a, b) for a, b in zip(sides, sides[1:], strict=False)]
            return call("and", *links) if links[1:] else links[0]
        if op == "ForAll":
            return self.ranged(depth - 1, scope, op)
        if op == "other":
            convex = call("Convex", DECLARED.named("apply", "f", (ZERO,)))
            independent = call("Independent", NAMES["X"], NAMES["Y"])
            return self.pick([convex, independent, call("==", NAMES["u"], NAMES["v"]), TRUE, FALSE])
        parts = self.several(self.formula, depth - 1, scope)
        return call(op, *parts[: 1 if op == "not" else None])


@st.composite
def terms(draw):
    grammar = Grammar(draw)
    return grammar.pick([grammar.number, grammar.formula])(3, [])
