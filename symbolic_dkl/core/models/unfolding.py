"""A term written out in a finite model, as a term about plain numbers that is defined exactly where it is.

What cannot be written out exactly is refused.
"""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from flint import fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, precision
from symbolic_dkl.core.enclosures.ranges import ranges_under
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.models import chance, extremes, functions, matrices, sets
from symbolic_dkl.core.models.literals import entry_name, is_literal
from symbolic_dkl.core.models.normal import noise_in
from symbolic_dkl.core.models.plain import UNDEFINED, Scope, Value, each, fold, needing, short, squares
from symbolic_dkl.core.semantics.meaning import defined, meaning
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import conjunction, conjuncts, eq, is_chain, le
from symbolic_dkl.core.syntax.operators import has_form
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import QUANTITIES, RELATIONS, UNSIZED, Sort
from symbolic_dkl.core.syntax.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    bind,
    body_at,
    call,
    fresh,
    make,
    term,
    var,
)

MAX_WORK = 200_000
MAX_SIZE = 1_000_000
# A longer range stays a binder, so it cannot run through a family.
MAX_RANGE = 64
_FOLDS = {
    **dict.fromkeys(("Sum", "sum_over"), ("add", ZERO)),
    **dict.fromkeys(("Product", "product_over"), ("mul", ONE)),
    **{"Sup": ("Max", UNDEFINED), "Inf": ("Min", UNDEFINED)},
}
_RULES = {**chance.RULES, **functions.RULES}
# A number takes part in each coordinate of a vector or a matrix.
_BY_COORDINATES = {"E", "pi", "oo", "add", "mul", "neg", "div", "pow", "Piecewise", *FUNCTIONS}


class Unfolding(ABC):
    """What does not depend on where the model's values come from. `w` is the number of an outcome."""

    def __init__(self, weights: Sequence[Term], dimension: int) -> None:
        self.weights, self.dimension, self.work = weights, dimension, 0

    @abstractmethod
    def entry(self, key: str, use: Term, w: int) -> Value:
        """The value of a name, or of an entry of a family. For a sigma-algebra, the outcome's cell."""

    @abstractmethod
    def applied(self, use: Term, arguments: Sequence[Value], w: int) -> Value:
        """The value of a function."""

    @abstractmethod
    def members(self, members: Term, like: Term) -> Sequence[Value]:
        """Those of a set, which are of the sort of `like`."""

    @abstractmethod
    def takes(self, function: str) -> Term:
        """A use of the function, which shows the sorts of its arguments."""

    @abstractmethod
    def has_a_formula(self, family: str) -> bool:
        """Whether it is given as a function of its indices, and not entry by entry."""

    def assume(self, condition: Term) -> None:
        """What the writing out relies on."""
        with precision(128):
            holds = ranges_under(()).holds(meaning(condition))
            holds = holds or (not condition.free and Evaluator({}, [1000]).holds(meaning(condition)) is True)
        require(holds, f"the model is written out only if {condition}")

    def outcomes(self, node: Term) -> range:
        return range(len(self.weights) if node.varies else 1)

    def goal(self, formula: Term) -> Term:
        """That it holds at every outcome."""
        return _without_noise(each([self.one(formula, {}, w) for w in self.outcomes(formula)]))

    def hypothesis(self, formula: Term) -> list[Term]:
        """Formulas that are all defined and true exactly if it is so at every outcome."""
        parts = ((part, w) for part in conjuncts(formula) for w in self.outcomes(part))
        return [_without_noise(case) for part, w in parts for case in self.cases(part, {}, w)]

    def one(self, node: Term, scope: Scope, w: int) -> Term:
        (result,) = self.value(node, scope, w)
        return result

    def value(self, node: Term, scope: Scope, w: int) -> Value:
        self.spend(1)
        is_formula = node.sort is Sort.FORMULA
        result = (self.formula(node, scope, w),) if is_formula else self.of(node, scope, w)
        require(all(part.size <= MAX_SIZE for part in result), "the model is too large to write out")
        return result

    def formula(self, node: Term, scope: Scope, w: int) -> Term:
        cases = self.cases(node, scope, w)
        return call("and", *cases) if is_chain(node) and is_chain(call("and", *cases)) else each(cases)

    def spend(self, work: int) -> None:
        self.work += work
        require(self.work <= MAX_WORK, "the model is too large to write out")

    def of(self, node: Term, scope: Scope, w: int) -> Value:
        if node.value is not None:
            return (node,)
        if node.op == "var":
            return scope[node] if node in scope else self.named(node.name, node, w)
        if node.op in _RULES:
            return _RULES[node.op](self, node, scope, w)
        if node.bound is not None:
            return self.folded(node, scope, w)
        if has_form(node.op, Form.SIZES):
            return self.constant(node)
        if node.op == "pow" and node.args[0].op in ("norm", "frobenius_norm") and node.args[1].value == 2:
            return (squares(self.value(node.args[0].args[0], scope, w)),)
        if node.op == "In":
            point, members = node.args
            listed = self.members(members, var("h") if point.is_number else point)
            return (sets.is_among(self.value(point, scope, w), listed),)
        return self.operation(node, [self.value(arg, scope, w) for arg in node.args], w)

    def operation(self, node: Term, args: Sequence[Value], w: int) -> Value:
        match node.op:
            case "index" if self.has_a_formula(node.name):
                require(all(index.sort is Sort.INTEGER for (index,) in args), f"{node} may have no index")
                return self.application(node, args, w)
            case "index":
                return self.named(entry_name(node.name, self.integers(node, args)), node, w)
            case "apply" if is_literal(node):
                return self.literal(node, args)
            case "apply":
                return self.application(node, args, w)
            case "inner":
                return (fold("add", [call("mul", a, b) for a, b in zip(*args, strict=True)]),)
            case "norm":
                return (matrices.p_norm(args[0], 2),)
            case "entry":
                return (needing(self.at_indices(node, args[0], self.integers(node, args[1:])), args[0]),)
            case "matrix_power":
                (exponent,) = self.integers(node, args[1:])
                return matrices.flat(matrices.power(self.as_matrix(node.args[0], args[0]), exponent))
            case "FiniteSet":
                return sets.finite_set(self.integers(node, args))
            case "Integers":
                low, high = self.integers(node, args)
                require(high - low < MAX_RANGE, "the set is too large to write out")
                return sets.finite_set(range(low, high + 1))
            case op if op in matrices.RULES:
                self.spend(sum(len(arg) ** 2 for arg in args))
                return matrices.RULES[op](*map(self.as_matrix, node.args, args))
            case op if op in sets.RULES:
                return sets.RULES[op](*args)
        require(node.op in _BY_COORDINATES, f"a model cannot write out {node.op}")
        return tuple(node.with_args(arg[k % len(arg)] for arg in args) for k in range(self.width(node)))

    def named(self, key: str, use: Term, w: int) -> Value:
        if use.sort is Sort.FIELD:
            return chance.cells([self.entry(key, use, outcome) for outcome in range(len(self.weights))])
        return self.entry(key, use, w)

    def literal(self, node: Term, args: Sequence[Value]) -> Value:
        if node.sort is not Sort.DISTRIBUTION:
            return tuple(itertools.chain(*args))
        points = [tuple(map(short, point)) for point in args[::2]]
        are_plain = all(x.value is not None for point in points for x in point)
        require(
            are_plain and len(set(points)) == len(points), "a distribution's points are distinct rationals"
        )
        return tuple(chance.atom(point, weight) for point, (weight,) in zip(points, args[1::2], strict=True))

    def application(self, node: Term, args: Sequence[Value], w: int) -> Value:
        # A function that ignores its argument still has no value where that has none.
        needed = [ZERO * part for arg in args for part in arg if defined(part) is not TRUE]
        if node.sort in QUANTITIES:
            return tuple(fold("add", [part, *needed]) for part in self.applied(node, args, w))
        require(not needed and node.sort is not Sort.FIELD, f"a model cannot write out {node}")
        return self.applied(node, args, w)

    def constant(self, node: Term) -> Value:
        if node.op == "size":
            return (term(self.extent(node.name)),)
        if node.op == "Identity":
            return matrices.flat(matrices.diagonal((ONE,) * self.extent(node.name)))
        return ({"Ones": ONE, "ZeroMatrix": ZERO}[node.op],) * self.width(node)

    def as_matrix(self, node: Term, value: Value) -> matrices.Matrix:
        return matrices.by_rows(value, self.extent(node.shape[0]) if node.shape else 1)

    def at_indices(self, entry: Term, value: Value, indices: Sequence[int]) -> Term:
        rows, (i, j) = self.as_matrix(entry.args[0], value), (*indices, 1)[:2]
        return rows[i - 1][j - 1] if 1 <= i <= len(rows) and 1 <= j <= len(rows[0]) else UNDEFINED

    def extent(self, label: str) -> int:
        if label == UNSIZED or label.isdigit():
            return int(label or self.dimension)
        size = self.integer(self.entry(label, var(label, Sort.INTEGER), 0)[0])
        if size is None or size < 1:
            raise Refused(f"the size {label} must be a whole number from 1")
        return size

    def width(self, node: Term) -> int:
        width = math.prod(map(self.extent, node.shape))
        require(width <= MAX_RANGE**2, "the model is too large to write out")
        return width

    def integer(self, closed: Term) -> int | None:
        """Its value, if it is certainly defined and whole."""
        evaluator = Evaluator({}, [10 * MAX_RANGE])
        try:
            with precision(128):
                number = evaluator.value(closed) if evaluator.holds(defined(closed)) else None
        except NoValue:
            return None
        return int(number.p) if isinstance(number, fmpq) and number.q == 1 else None

    def integers(self, node: Term, args: Sequence[Value]) -> list[int]:
        found = [number for (arg,) in args if (number := self.integer(arg)) is not None]
        require(len(found) == len(args), f"the model gives {node} no integer index")
        return found

    def points(self, binder: Term, scope: Scope, w: int) -> Sequence[Value] | None:
        """All that the variable runs through, unless that is too many or depends on an outer variable."""
        ends = binder.args[1:]
        if binder.bound is not None and ends and ends[0].sort is Sort.SET:
            return self.members(ends[0], binder.bound)
        if ends and ends[0].sort is Sort.FINITE_SET:
            return [(member,) for member in self.value(ends[0], scope, w)]
        if len(ends) != 2 or binder.op == "Integral":
            return None
        low, high = (self.integer(self.one(end, scope, w)) for end in ends)
        if low is None or high is None or high - low >= MAX_RANGE:
            return None
        return [(term(k),) for k in range(low, high + 1)]

    def all_points(self, binder: Term, scope: Scope, w: int) -> Sequence[Value]:
        if (points := self.points(binder, scope, w)) is None:
            raise Refused(f"the range of {binder} is too long to write out")
        return points

    def require_points(self, like: Term, points: Iterable[Value]) -> None:
        sort = Sort.INTEGER if like.sort is Sort.INTEGER else Sort.REAL
        fit = all(len(point) == self.width(like) and point[0].sort.fits(sort) for point in points)
        require(fit, f"each point must be a {like.sort}")

    def folded(self, node: Term, scope: Scope, w: int) -> Value:
        assert node.bound is not None
        if node.args[-1].sort is Sort.REGION:
            return extremes.extreme(self, node, scope, w)
        if (points := self.points(node, scope, w)) is None:
            return (self.kept(node, scope, w),)
        values = [self.value(node.args[0], {**scope, node.bound: point}, w) for point in points]
        op, empty = _FOLDS[node.op]
        return tuple(fold(op, [v[k] for v in values]) if values else empty for k in range(self.width(node)))

    def kept(self, binder: Term, scope: Scope, w: int) -> Term:
        """The binder as it is, around its unfolded body; for a vector, one binder for each coordinate."""
        assert binder.bound is not None
        require(not binder.shape and binder.bound.sort in QUANTITIES, f"the model cannot write out {binder}")
        names = self.variables(binder.bound, scope.values())
        result = self.one(binder.args[0], {**scope, binder.bound: names}, w)
        ends = [self.one(end, scope, w) for end in binder.args[1:]]
        for name in names:
            result = make(binder.op, (result, *ends), binder.name, name)
        return result

    def variables(self, like: Term, taken: Iterable[Value]) -> Value:
        require(like.sort in QUANTITIES, f"a model has no variable for the {like.sort} {like}")
        avoided = [part for value in taken for part in value]
        for _ in range(self.width(like)):
            avoided.append(fresh(var(like.name) if like.shape else like, *avoided))
        return tuple(avoided[-self.width(like) :])

    def for_all(self, count: int, formula: Callable[[Value], Term], others: Sequence[Term]) -> Term:
        """That it holds for every choice of so many numbers. It may mention the others."""
        names: list[Term] = []
        for place in range(count):
            names.append(fresh(var(f"x{place + 1}"), *others, *names))
        result = formula(tuple(names))
        for name in names:
            result = bind("ForAll", name, result)
        return result

    def at_each_outcome(self, node: Term, scope: Scope) -> list[Value]:
        return [self.value(node, scope, w) for w in range(len(self.weights))]

    def cases(self, node: Term, scope: Scope, w: int) -> list[Term]:
        """The formula is defined where all of these are, and true where all of them are."""
        self.spend(1)
        match node.op:
            case "Convex":
                return [self.convex(self.takes(node.args[0].name), w)]
            case "Independent":
                return self.independent([self.at_each_outcome(arg, scope) for arg in node.args])
            case "ForAll":
                return self.universal(node, scope, w)
            case "Exists":
                denial = make("ForAll", (call("not", node.args[0]), *node.args[1:]), "", node.bound)
                return [call("not", self.formula(denial, scope, w))]
            case op if op not in ("and", "or", "not", "True", "False", *RELATIONS):
                return [*self.of(node, scope, w)]
        if is_chain(node):
            return [case for link in node.args for case in self.cases(link, scope, w)]
        args = [self.value(arg, scope, w) for arg in node.args]
        if node.op == "==":
            return self.equations(node.args[0].sort, *args)
        parts = [part for (part,) in args]
        return [conjunction(*parts) if node.op == "and" else node.with_args(parts)]

    def equations(self, sort: Sort, left: Value, right: Value) -> list[Term]:
        if sort is Sort.FINITE_SET:
            return [TRUE if left == right else FALSE]
        return [chance.same_law(left, right)] if sort is Sort.DISTRIBUTION else [*map(eq, left, right)]

    def universal(self, node: Term, scope: Scope, w: int) -> list[Term]:
        assert node.bound is not None
        if node.args[-1].sort is Sort.REGION:
            return self.universal(over_all_values(node), scope, w)
        if (points := self.points(node, scope, w)) is None:
            return [self.kept(node, scope, w)]
        return [c for point in points for c in self.cases(node.args[0], {**scope, node.bound: point}, w)]

    def convex(self, use: Term, w: int) -> Term:
        share = var("t")
        points: list[Value] = []
        for arg in use.args * 2:
            points.append(self.variables(var("x") if arg.is_number else var("x", *arg.kind), points))
        xs, ys = points[: len(use.args)], points[len(use.args) :]

        def mixed(x: Value, y: Value) -> Value:
            return tuple(share * a + (1 - share) * b for a, b in zip(x, y, strict=True))

        (inside,) = self.applied(use, [*map(mixed, xs, ys)], w)
        (chord,) = mixed(self.applied(use, xs, w), self.applied(use, ys, w))
        formula = call("or", call("<", share, 0), call(">", share, 1), le(inside, chord))
        for name in (share, *itertools.chain(*points)):
            formula = bind("ForAll", name, formula)
        return formula

    def independent(self, columns: Sequence[Sequence[Value]]) -> list[Term]:
        return chance.independence(self, columns)


def over_all_values(universal: Term) -> Term:
    """`ForAll` under a condition as one without."""
    assert universal.bound is not None
    x = fresh(universal.bound, universal)
    return bind("ForAll", x, call("or", call("not", body_at(universal.args[1], x)), body_at(universal, x)))


def _without_noise(formula: Term) -> Term:
    require(not noise_in(formula), "a normal variable is written out only inside a mean or a probability")
    return formula
