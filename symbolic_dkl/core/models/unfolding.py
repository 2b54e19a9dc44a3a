"""A term written out in a finite model, as a term about plain numbers that is defined exactly where it is."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from flint import fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, precision
from symbolic_dkl.core.models.model import entry_name, is_literal_vector
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import conjunction, conjuncts, eq, is_chain, le
from symbolic_dkl.core.syntax.operators import has_form
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, TRUE, ZERO, Term, bind, call, fresh, infinity, make, term, var

MAX_WORK = 200_000
MAX_SIZE = 1_000_000
# A longer range stays a binder, so it cannot run through a family.
MAX_RANGE = 64
# A vector's coordinates; a number or a formula is a tuple of one.
Value = tuple[Term, ...]
Scope = Mapping[Term, Value]
_FOLDS = {"Sum": ("add", ZERO), "Product": ("mul", ONE), "Sup": ("Max", ONE / 0), "Inf": ("Min", ONE / 0)}


class Unfolding(ABC):
    """What does not depend on where the model's values come from. `w` is the number of an outcome."""

    def __init__(self, weights: Sequence[Term], dimension: int) -> None:
        self.weights, self.dimension, self.work = weights, dimension, 0

    @abstractmethod
    def entry(self, key: str, use: Term, w: int) -> Value:
        """The value of a name, or of an entry of a family."""

    @abstractmethod
    def applied(self, use: Term, arguments: Sequence[Value], w: int) -> Value:
        """The value of a function."""

    @abstractmethod
    def members(self, binder: Term) -> Sequence[Value]:
        """Those of the set that the binder ranges over."""

    @abstractmethod
    def takes(self, function: str) -> Term:
        """A use of the function, which shows the sorts of its arguments."""

    def outcomes(self, node: Term) -> range:
        return range(len(self.weights) if node.varies else 1)

    def goal(self, formula: Term) -> Term:
        """That it holds at every outcome."""
        return each([self.one(formula, {}, w) for w in self.outcomes(formula)])

    def hypothesis(self, formula: Term) -> list[Term]:
        """Formulas that are all defined and true exactly if it is so at every outcome."""
        parts = ((part, w) for part in conjuncts(formula) for w in self.outcomes(part))
        return [case for part, w in parts for case in self.cases(part, {}, w)]

    def one(self, node: Term, scope: Scope, w: int) -> Term:
        (result,) = self.value(node, scope, w)
        return result

    def value(self, node: Term, scope: Scope, w: int) -> Value:
        self.spend(1)
        _require_known(node)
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
            return scope[node] if node in scope else self.entry(node.name, node, w)
        if node.bound is not None:
            return self.folded(node, scope, w)
        if node.op in ("Expectation", "Variance", "Probability"):
            return self.averaged(node, scope)
        if node.op == "pow" and node.args[0].op == "norm" and node.args[1].value == 2:
            return (_squares(self.value(node.args[0].args[0], scope, w)),)
        args = [self.value(arg, scope, w) for arg in node.args]
        match node.op:
            case "index":
                indices = [index for (arg,) in args if (index := self.integer(arg)) is not None]
                require(len(indices) == len(args), f"the model gives {node} no integer index")
                return self.entry(entry_name(node.name, indices), node, w)
            case "apply" if is_literal_vector(node):
                return tuple(coordinate for (coordinate,) in args)
            case "apply":
                # A function that ignores its argument still has no value where that has none.
                needed = [ZERO * part for arg in args for part in arg if defined(part) is not TRUE]
                return tuple(_fold("add", [part, *needed]) for part in self.applied(node, args, w))
            case "inner":
                return (_fold("add", [call("mul", a, b) for a, b in zip(*args, strict=True)]),)
            case "norm" if self.dimension == 1:
                return (call("Abs", *args[0]),)
            case "norm":
                return (call("sqrt", _squares(args[0])),)
        # Sums, multiples and quotients of vectors go by coordinates, and a number takes part in each.
        width = self.width(node)
        return tuple(node.with_args(arg[k % len(arg)] for arg in args) for k in range(width))

    def width(self, node: Term) -> int:
        return self.dimension if node.sort is Sort.VECTOR else 1

    def integer(self, closed: Term) -> int | None:
        """Its value, if it is certainly defined and whole."""
        evaluator = Evaluator({}, [10 * MAX_RANGE])
        try:
            with precision(128):
                number = evaluator.value(closed) if evaluator.holds(defined(closed)) else None
        except NoValue:
            return None
        return int(number.p) if isinstance(number, fmpq) and number.q == 1 else None

    def points(self, binder: Term, scope: Scope, w: int) -> Sequence[Value] | None:
        """All that the variable runs through, unless that is too many or depends on an outer variable."""
        ends = binder.args[1:]
        if ends and ends[0].sort is Sort.SET:
            return self.members(binder)
        if len(ends) != 2 or binder.op == "Integral":
            return None
        low, high = (self.integer(self.one(end, scope, w)) for end in ends)
        if low is None or high is None or high - low >= MAX_RANGE:
            return None
        return [(term(k),) for k in range(low, high + 1)]

    def folded(self, node: Term, scope: Scope, w: int) -> Value:
        assert node.bound is not None
        if (points := self.points(node, scope, w)) is None:
            return (self.kept(node, scope, w),)
        values = [self.value(node.args[0], {**scope, node.bound: point}, w) for point in points]
        op, empty = _FOLDS[node.op]
        return tuple(_fold(op, [v[k] for v in values]) if values else empty for k in range(self.width(node)))

    def kept(self, binder: Term, scope: Scope, w: int) -> Term:
        """The binder as it is, around its unfolded body; for a vector, one binder for each coordinate."""
        assert binder.bound is not None
        require(binder.sort is not Sort.VECTOR, f"the model cannot write out {binder}")
        names = self.variables(binder.bound, scope.values())
        result = self.one(binder.args[0], {**scope, binder.bound: names}, w)
        ends = [self.one(end, scope, w) for end in binder.args[1:]]
        for name in names:
            result = make(binder.op, (result, *ends), binder.name, name)
        return result

    def variables(self, like: Term, taken: Iterable[Value]) -> Value:
        avoided = [part for value in taken for part in value]
        for _ in range(self.width(like)):
            avoided.append(fresh(var(like.name) if like.sort is Sort.VECTOR else like, *avoided))
        return tuple(avoided[-self.width(like) :])

    def averaged(self, node: Term, scope: Scope) -> Value:
        def mean(values: Iterable[Term]) -> Term:
            return _fold("add", [call("mul", p, x) for p, x in zip(self.weights, values, strict=True)])

        columns = list(zip(*self.at_each_outcome(node.args[0], scope), strict=True))
        if node.op == "Expectation":
            return tuple(map(mean, columns))
        if node.op == "Probability":
            return (self.chance(columns[0]),)
        centre = mean(columns[0])
        return (mean(call("add", x, -centre) ** 2 for x in columns[0]),)

    def at_each_outcome(self, node: Term, scope: Scope) -> list[Value]:
        return [self.value(node, scope, w) for w in range(len(self.weights))]

    def chance(self, event: Iterable[Term]) -> Term:
        self.spend(len(self.weights))
        return _fold(
            "add", [call("Piecewise", p, met, 0) for p, met in zip(self.weights, event, strict=True)]
        )

    def cases(self, node: Term, scope: Scope, w: int) -> list[Term]:
        """The formula is defined where all of these are, and true where all of them are."""
        self.spend(1)
        _require_known(node)
        if node.op == "Convex":
            return [self.convex(self.takes(node.args[0].name), w)]
        if node.op == "Independent":
            return self.independent([self.at_each_outcome(arg, scope) for arg in node.args])
        if node.bound is not None:
            if (points := self.points(node, scope, w)) is None:
                return [self.kept(node, scope, w)]
            return [c for point in points for c in self.cases(node.args[0], {**scope, node.bound: point}, w)]
        if is_chain(node):
            return [case for link in node.args for case in self.cases(link, scope, w)]
        args = [self.value(arg, scope, w) for arg in node.args]
        if node.op == "==":
            return [*map(eq, *args)]
        parts = [part for (part,) in args]
        return [conjunction(*parts) if node.op == "and" else node.with_args(parts)]

    def convex(self, use: Term, w: int) -> Term:
        share = var("t")
        points: list[Value] = []
        for arg in use.args * 2:
            points.append(
                self.variables(var("x", Sort.VECTOR if arg.sort is Sort.VECTOR else Sort.REAL), points)
            )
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
        """For each choice of a value that each one takes, the joint chance is the product of their own."""
        events = [
            [[each([*map(eq, x, taken)]) for x in column] for taken in dict.fromkeys(column)]
            for column in columns
        ]
        return [
            eq(self.chance(map(each, zip(*choice, strict=True))), call("mul", *map(self.chance, choice)))
            for choice in itertools.product(*events)
        ]


def _require_known(node: Term) -> None:
    for part in (node, *node.args, node.bound or node):
        is_plain = part.sort in (Sort.REAL, Sort.INTEGER, Sort.VECTOR, Sort.SET, Sort.FORMULA)
        require(is_plain and not any(part.shape), "the model cannot write this out")
    is_new = node.op in (
        "Exists",
        "In",
        "Lesssim",
        "size",
        "conditional_probability",
        "Normal",
        "SubGaussian",
    )
    is_new |= node.op in ("independent_family", "IID") or has_form(node.op, Form.FUNCTION)
    require(not is_new, "the model cannot write this out")


def _fold(op: str, parts: Sequence[Term]) -> Term:
    if parts[1:]:
        return call(op, *parts)
    # Alone on one side of a relation, `oo` or a limit could be compared with `oo`; as a term it cannot.
    return call("add", ZERO, parts[0]) if infinity(parts[0]) or parts[0].bound is not None else parts[0]


def _squares(coordinates: Value) -> Term:
    return _fold("add", [a**2 for a in coordinates])


def each(formulas: Sequence[Term]) -> Term:
    """A conjunction that needs every part to be defined, which `and` does not once a part is false."""
    parts = tuple(dict.fromkeys(formulas))
    if len(parts) < 2:
        return parts[0] if parts else TRUE
    guards = (call("or", part, call("not", part)) for part in parts if defined(part) is not TRUE)
    return make("and", (*guards, *parts))
