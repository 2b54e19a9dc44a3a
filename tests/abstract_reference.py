"""Abstract claims evaluated in finite models. It shares the terms and the parser with the product, no more.

Numbers are fractions. Irrational values are rounded to 300 bits, so a gap below 1e-70 counts as a tie.
"""

import ast
import math
import operator
from contextlib import suppress
from fractions import Fraction

import mpmath

from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import infinity, subterms, var

TIE = Fraction(1, 10**70)
REALS = [Fraction(x) for x in ("0", "0", "1", "1", "-1", "2", "-2", "1/2", "-1/2", "1/4", "3")]
INTEGERS = [Fraction(k) for k in (-1, 0, 1, 1, 2, 2, 3, 3)]
WEIGHTS = ["1", "1/2 1/2", "1/2 1/2", "1/4 3/4", "1/4 1/4 1/2", "1/4 1/4 1/4 1/4"]
SIGNS = {"<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}, "==": {0}, "!=": {-1, 1}}
EXACT = {"Abs": abs, "Min": min, "Max": max, "floor": math.floor, "ceiling": math.ceil}


class Undefined(Exception):
    """The term has no value."""


class Unclear(Exception):
    """This evaluator cannot tell."""


class Vector(tuple):
    def __add__(self, other):
        return Vector(a + b for a, b in zip(self, other, strict=True))

    def __mul__(self, factor):
        return Vector(factor * a for a in self)

    __rmul__ = __mul__

    def dot(self, other):
        return sum(a * b for a, b in zip(self, other, strict=True))


def rounded(function, *args):
    if any(abs(x) > 10**6 for x in args) or (function is mpmath.exp and abs(args[0]) > 100):
        raise Unclear
    with mpmath.workprec(300):
        result = function(*(mpmath.mpf(x.numerator) / x.denominator for x in args))
        return Fraction(int(mpmath.ldexp(result, 300)), 2**300)


def sign(a, b):
    if isinstance(a, Vector):
        return int(any(map(sign, a, b)))
    return 0 if abs(a - b) < TIE else 1 if a > b else -1


class Structure:
    """Terms mean what docs/abstract.md says. A subclass gives the names their values."""

    weights = (Fraction(1),)
    dimension = 1

    @property
    def outcomes(self):
        return range(len(self.weights))

    def surely(self, formula, scope=None):
        return all(self.everywhere(formula, scope or {}))

    def everywhere(self, node, scope):
        return [self.value(node, scope, w) for w in self.outcomes]

    def undefined(self, node):
        raise Undefined

    def zero(self, node):
        return Vector([Fraction(0)] * self.dimension) if node.sort is Sort.VECTOR else Fraction(0)

    def mean(self, node, values):
        return sum(map(operator.mul, self.weights, values), self.zero(node))

    def chance(self, events):
        return sum((p for p, met in zip(self.weights, events, strict=True) if met), Fraction(0))

    def value(self, node, scope, w):
        if node.value is not None:
            return node.value
        if node in scope:
            return scope[node]
        if node.bound is not None:
            return self.folded(node, scope, w)
        op, parts = node.op, (self.value(arg, scope, w) for arg in node.args)
        match op:
            case "and" | "True":
                return all(parts)
            case "or" | "False":
                return any(parts)
            case "Piecewise":
                cases = zip(node.args[::2], node.args[1::2], strict=False)
                chosen = next((x for x, test in cases if self.value(test, scope, w)), node.args[-1])
                return self.value(chosen, scope, w)
            case "Convex":
                return self.is_convex(node.args[0], w)
            case "Converges":
                process = node.args[0]
                return process.bound is None or bool(self.points(process, scope, w))
            case "Independent":
                return self.independent([self.everywhere(arg, scope) for arg in node.args])
            case "Surely":
                return self.surely(node.args[0], scope)
            case "Probability":
                return self.chance(self.everywhere(node.args[0], scope))
            case "Expectation":
                return self.mean(node, self.everywhere(node.args[0], scope))
            case "Variance":
                values = self.everywhere(node.args[0], scope)
                return self.mean(node, [(x - self.mean(node, values)) ** 2 for x in values])
            case "var" | "index" | "apply":
                args = tuple(parts)
                if op == "index" and any(k.denominator != 1 for k in args):
                    return self.undefined(node)
                return self.named(node, args, w)
        return self.operation(node, list(parts))

    def operation(self, node, args):
        match node.op, args:
            case "add", _:
                return sum(args[1:], args[0])
            case "mul", _:
                return math.prod(args)
            case "neg", [a]:
                return a * -1
            case "div", [a, b]:
                return a * (1 / b) if sign(b, 0) else self.undefined(node)
            case "pow", [a, b] if b.denominator == 1 and abs(b) < 100:
                return a ** int(b) if b >= 0 or sign(a, 0) else self.undefined(node)
            case "pow" | "sqrt", [a, *b]:
                (b,) = b or [Fraction(1, 2)]
                if sign(a, 0) > 0:
                    return rounded(mpmath.power, a, b)
                return Fraction(0) if sign(a, 0) == 0 and b > 0 else self.undefined(node)
            case "log", [a]:
                return rounded(mpmath.log, a) if sign(a, 0) > 0 else self.undefined(node)
            case "exp" | "cosh" | "sinh" | "tanh", [a]:
                return rounded(getattr(mpmath, node.op), a)
            case "inner", [u, v]:
                return u.dot(v)
            case "norm", [u]:
                return rounded(mpmath.sqrt, u.dot(u))
            case "not", [p]:
                return not p
            case "In", [x, members]:
                return x in members
            case op, [a, b] if op in SIGNS:
                return sign(a, b) in SIGNS[op]
            case op, _ if op in EXACT:
                return Fraction(EXACT[op](*args))
        raise Unclear

    def independent(self, columns):
        """It is enough that the joint chance is the product at each value that is taken jointly."""
        rows = list(zip(*columns, strict=True))
        return all(
            self.chance([other == row for other in rows])
            == math.prod(self.chance([y == x for y in c]) for x, c in zip(row, columns, strict=True))
            for row in rows
        )

    def points(self, binder, scope, w):
        ends = binder.args[1:]
        if (
            binder.op not in ("Sum", "Product", "Sup", "Inf", "ForAll")
            or not ends
            or any(map(infinity, ends))
        ):
            raise Unclear
        if len(ends) == 1:
            return self.value(ends[0], scope, w)
        low, high = (self.value(end, scope, w) for end in ends)
        if low.denominator != 1 or high.denominator != 1:
            self.undefined(binder)
        return [Fraction(k) for k in range(math.ceil(low), math.floor(high) + 1)]

    def folded(self, node, scope, w):
        values = [self.value(node.args[0], {**scope, node.bound: x}, w) for x in self.points(node, scope, w)]
        match node.op:
            case "Sum":
                return sum(values, self.zero(node))
            case "Product":
                return math.prod(values, start=Fraction(1))
            case "ForAll":
                return all(values)
        return (max if node.op == "Sup" else min)(values) if values else self.undefined(node)

    def is_convex(self, function, w):
        """A chord below the graph shows that it is not. Otherwise it is taken to be."""
        use = self.uses.get(function.name, function)
        line = [Fraction(k, 2) for k in range(-5, 6)]
        if use.args[0].sort is Sort.VECTOR:
            line = [Vector([x, *[x * x - 1] * (self.dimension - 1)]) for x in line]

        def f(x):
            return self.named(use, (x,), w)

        return all(sign(2 * f((x + y) * Fraction(1, 2)), f(x) + f(y)) <= 0 for x in line for y in line[::3])


class Drawn(Structure):
    """A random model, whose entries are drawn as they are read. `phi` is convex, and so is `psi`."""

    def __init__(self, random):
        self.random, self.entries, self.read = random, {}, []
        self.weights = [Fraction(p) for p in random.choice(WEIGHTS).split()]
        self.dimension = random.randint(1, 2)

    def draw(self, node):
        if node.sort is Sort.SET:
            member = var("x", Sort.VECTOR if node.name == "W" else Sort.REAL)
            return tuple(self.draw(member) for _ in range(self.random.randint(1, 3)))
        if node.sort is Sort.VECTOR:
            return Vector(self.random.choice(REALS) for _ in range(self.dimension))
        return self.random.choice(INTEGERS if node.sort is Sort.INTEGER else REALS)

    def named(self, node, args, w):
        if node.name in ("phi", "psi") and args:
            (x,) = args
            slopes = (
                self.named(var(f"slope{k}", node.args[0].sort if isinstance(x, Vector) else Sort.REAL), (), 0)
                for k in range(3)
            )
            return max(k + (c.dot(x) if isinstance(x, Vector) else c * x) for k, c in enumerate(slopes))
        key = (node.name, node.sort, args, w if node.random else None)
        if key not in self.entries:
            self.entries[key] = self.draw(node)
        self.read.append((key, node))
        return self.entries[key]

    def is_convex(self, function, w):
        if function.name not in ("phi", "psi"):
            raise Unclear
        return True

    def meets(self, formulas, tries):
        """Look for entries at which all the formulas hold, by redrawing one that a failing formula reads."""
        for _ in range(tries):
            if all(map(self.holds, formulas)):
                return True
            if not self.read:
                break
            key, node = self.random.choice(self.read)
            self.entries[key] = self.draw(node)
        return False

    def holds(self, formula):
        self.read.clear()
        with suppress(Undefined, Unclear):
            return self.surely(formula)
        return False


class Total(Drawn):
    """As theorems see it: an undefined term has some value, and a guard bounds each quantifier."""

    def undefined(self, node):
        return Vector([Fraction(7)] * self.dimension) if node.sort is Sort.VECTOR else Fraction(7)

    def points(self, binder, scope, w):
        if binder.op == "Sup" and infinity(binder.args[-1]) and "phi" in str(binder):
            # The slope of a piecewise linear function is that of a short enough chord.
            return [Fraction(k) for k in (1, 2, 10**6)]
        if binder.args[1:]:
            return super().points(binder, scope, w)
        if binder.bound.sort is Sort.INTEGER:
            return [Fraction(k) for k in range(-3, 6)]
        if binder.bound.sort is Sort.REAL:
            return self.named(var("H", Sort.SET), (), w)
        size = range(self.dimension)
        basis = [Vector(Fraction(i == k) for i in size) for k in size]
        return [*basis, *self.named(var("W", Sort.SET), (), w)]


class _VectorsAsCalls(ast.NodeTransformer):
    def visit_Tuple(self, node):
        return ast.Call(ast.Name("coordinates"), [self.visit(part) for part in node.elts], [])

    def visit_Call(self, node):
        visit = self.generic_visit if node.func.id == "Piecewise" else self.visit
        return ast.Call(node.func, [visit(arg) for arg in node.args], [])


class Witnessed(Structure):
    """The model that a result's witness spells out."""

    def __init__(self, claim, witness):
        self.entries = {key: ast.parse(text, mode="eval").body for key, text in witness.items()}
        nodes = [node for formula in (claim.goal, *claim.given) for node in subterms(formula)]
        self.uses = {node.name: node for node in nodes if node.op == "apply" and node.free}
        lengths = (
            len(part.elts)
            for tree in self.entries.values()
            for part in ([tree] if not isinstance(tree, ast.List | ast.Set) else tree.elts)
            if isinstance(part, ast.Tuple)
        )
        self.dimension = max(lengths, default=1)
        if "Probability" in witness:
            self.weights = [self.literal(part) for part in self.entries["Probability"].elts]
        assert sum(self.weights) == 1 and min(self.weights) > 0

    def literal(self, tree, **parameters):
        vectors = ("coordinates", *(name for name, x in parameters.items() if isinstance(x, Vector)))
        declared = Declarations(functions=("coordinates",), vectors=vectors)
        source = ast.unparse(_VectorsAsCalls().visit(ast.parse(ast.unparse(tree), mode="eval").body))
        scope = {declared.named("var", name): x for name, x in parameters.items()}
        return self.value(parse(source, declared), scope, 0)

    def named(self, node, args, w):
        if node.name == "coordinates":
            return Vector(args)
        tree = self.entries[f"{node.name}[{', '.join(map(str, args))}]" if node.op == "index" else node.name]
        if isinstance(tree, ast.List):
            assert node.random
            tree = tree.elts[w]
        if node.op == "apply":
            names, body = tree.args
            return self.literal(
                body, **{x.id: a for x, a in zip(getattr(names, "elts", [names]), args, strict=True)}
            )
        return tuple(map(self.literal, tree.elts)) if node.sort is Sort.SET else self.literal(tree)
