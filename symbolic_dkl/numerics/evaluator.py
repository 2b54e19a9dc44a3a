"""Terms as mpmath numbers, with every domain checked and in a context that nothing else uses."""

import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from mpmath import MPContext

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.derivatives import derivative, smooth
from symbolic_dkl.core.semantics.meaning import as_limit, instance
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import SIGNS, is_chain
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, bits, call, infinity, subterms, term
from symbolic_dkl.numerics.elementary import apply, difference, whole
from symbolic_dkl.numerics.limits import limit
from symbolic_dkl.numerics.outcomes import CannotTell, Diverges, Estimate, Function, Real, Undefined
from symbolic_dkl.numerics.quadrature import integrate
from symbolic_dkl.numerics.series import add_up
from symbolic_dkl.numerics.solving import all_seams, solutions

Values = dict[Term, Real]
_WAVES = frozenset({"sin", "cos", "tan", "floor", "ceiling"})
_KINKS = frozenset({"Abs", "Min", "Max", "Piecewise"})
_SLOW = frozenset({"gamma", "factorial", "binomial", "erf", "erfc"})
_NODES_IN_A_STEP = 6
_MOST_NODES = 100_000
_SHORT_SUM = 300
_LONGEST_NUMBER = 120
_contexts = threading.local()


def approximate(node: Term, point: Mapping[Term, Fraction], digits: int = 20) -> Real | None:
    """The value to about this many digits; None if there seems to be none, or two precisions disagree."""
    values = {variable: term(value) for variable, value in point.items()}
    try:
        rough, fine = (Numerics(values, n).value(node) for n in (digits + 1, digits + 6))
    except (CannotTell, Undefined):
        return None
    return fine if abs(rough - fine) * 10**digits <= abs(fine) else None


@lru_cache(maxsize=2_000)
def _varying(binder: Term) -> tuple[Term, ...]:
    return tuple(node for node in subterms(binder.args[0]) if binder.bound in node.free)


def _has(binder: Term, ops: frozenset[str]) -> bool:
    return any(node.op in ops for node in _varying(binder))


class Numerics:
    """Values at a point, whose values may refer to each other. `spend` is told of the work, in steps."""

    def __init__(
        self, point: Mapping[Term, Term], digits: int, spend: Callable[[int], None] | None = None
    ) -> None:
        if not hasattr(_contexts, "mp"):
            _contexts.mp = MPContext()
            _contexts.mp.dps = 60
        self.mp, self.point, self.digits, self.spend = _contexts.mp, point, digits, spend
        self.nodes = 0
        # The digits of the longest number in play: behaviour at infinity may start only beyond it.
        self.reach = 0
        # Values of the subterms that no binder's variable reaches, by precision.
        self.known: dict[tuple[Term, int], Real] = {}

    def value(self, node: Term) -> Real:
        """Raises `Undefined` (or its kind `Diverges`) as a hint, and `CannotTell` when it has none."""
        with self.working_on(node):
            return self.at(node, {})

    def truth(self, formula: Term) -> bool:
        """Sides count as equal when they agree to as many digits as can be trusted."""
        with self.working_on(formula):
            return self.holds(formula, {})

    def estimate(self, binder: Term) -> Estimate:
        with self.working_on(binder):
            return self.bound(binder, {})

    def working_on(self, node: Term) -> AbstractContextManager[None]:
        pending, lengths = [node], [0]
        while pending:
            parts = list(subterms(current := pending.pop()))
            lengths += [bits(part.value) * 3 // 10 for part in parts if part.value is not None]
            pending += [self.point[x] for x in current.free if x in self.point]
        self.reach = max(lengths)
        if self.reach > (_LONGEST_NUMBER if node.binders else 100 * _LONGEST_NUMBER):
            raise CannotTell
        return self.mp.workdps(3 * self.digits + 10 + 2 * self.reach)  # type: ignore[no-any-return]

    def at(self, node: Term, values: Values) -> Real:
        if node in values:
            return values[node]
        if not node.free.isdisjoint(values) and node.op != "var":
            return self.compute(node, values)
        if (key := (node, self.mp.prec)) not in self.known:
            self.known[key] = self.compute(node, {})
        return self.known[key]

    def compute(self, node: Term, values: Values) -> Real:
        self.nodes += 1
        if self.nodes % _NODES_IN_A_STEP == 0:
            if self.spend:
                self.spend(1 + self.mp.prec // 600)
            if self.nodes > _MOST_NODES:
                raise CannotTell
        if node.op in _SLOW and self.spend:
            self.spend(1)
        if node.value is not None:
            return self.mp.mpf(node.value.numerator) / node.value.denominator
        if node in self.point:
            return self.at(self.point[node], {})
        if node.bound is not None:
            value, error = self.bound(node, values)
            return value if abs(value) > error else self.mp.zero
        if node.op in FUNCTIONS and (definition := FUNCTIONS[node.op].definition):
            return self.at(instance(definition, *node.args), values)
        if node.op == "Piecewise":
            cases = zip(node.args[::2], node.args[1::2], strict=False)
            return self.at(next((v for v, test in cases if self.holds(test, values)), node.args[-1]), values)
        return apply(self.mp, node, [self.at(arg, values) for arg in node.args])

    def holds(self, formula: Term, values: Values) -> bool:
        parts = (self.holds(arg, values) for arg in formula.args)
        match formula.op:
            case "and" | "True":
                return all(list(parts) if is_chain(formula) else parts)
            case "or" | "False":
                return any(parts)
            case "not":
                return not next(parts)
            case op if op in RELATIONS:
                return self.comparison(formula, values) in SIGNS[op]
        raise CannotTell

    def comparison(self, relation: Term, values: Values) -> int:
        """The sign of left - right."""
        if any(map(infinity, relation.args)):
            left, right = (self.infinite(side, values) for side in relation.args)
            return (left > right) - (left < right)
        a, b = (self.at(side, values) for side in relation.args)
        if values:
            return int(self.mp.sign(difference(self.mp, a, b)))
        summands = (part for side in relation.args for part in (side.args if side.op == "add" else (side,)))
        scale = max(abs(self.at(part, values)) for part in summands)
        trusted = self.digits - 1 if relation.binders else 2 * self.digits
        return 0 if abs(a - b) * 10**trusted <= scale else int(self.mp.sign(a - b))

    def infinite(self, side: Term, values: Values) -> int:
        """1 for `oo` or what tends to it, -1 likewise, and 0 for a finite value."""
        try:
            self.end(side, values)
        except Diverges as fault:
            if fault.node is side and fault.direction and as_limit(side) is not None:
                return fault.direction
            raise
        return infinity(side)

    def end(self, node: Term, values: Values) -> Real:
        return infinity(node) * self.mp.inf if infinity(node) else self.at(node, values)

    def bound(self, node: Term, values: Values) -> Estimate:
        variable = node.bound
        assert variable is not None

        def body(x: Real) -> Real:
            return self.at(node.args[0], {**values, variable: self.mp.floor(x) if sequence else x})

        sequence = node.op == "Limit" and variable.sort is Sort.INTEGER
        try:
            if node.op in ("Limit", "Derivative"):
                return self.limit(node, body, values)
            if len(node.args) != 3:
                raise CannotTell
            low, high = (self.end(end, values) for end in node.args[1:])
            if node.op == "Integral":
                return self.integral(node, body, low, high, values)
            return self.fold(node, body, low, high)
        except Undefined as fault:
            fault.node = fault.node or node
            raise

    def limit(self, node: Term, body: Function, values: Values) -> Estimate:
        mp = self.mp
        # The point must be far more exact than the distances from it.
        with mp.workdps(40 * (self.digits + 10 + 2 * self.reach) + 30):
            point = self.end(node.args[1], values)
        if node.op == "Derivative" and node.bound is not None:
            with suppress(Refused, Undefined):
                there = {**values, node.bound: point}
                body(point)
                if self.holds(smooth(node.args[0], node.bound), there):
                    slope = self.at(derivative(node.args[0], node.bound), there)
                    return Estimate(slope, abs(slope) * mp.eps)
        sides = (1,) if mp.isinf(point) else {"+": (1,), "-": (-1,), "": (1, -1)}[node.name]
        f = body if node.op == "Limit" else lambda x: difference(mp, body(x), body(point)) / (x - point)
        alternates = any(part.op == "pow" and (part.args[0].value or 0) < 0 for part in _varying(node))
        found = limit(mp, f, point, sides, self.digits, self.reach, waves=alternates or _has(node, _WAVES))
        if alternates and mp.isinf(point):
            other = limit(mp, lambda x: f(x + 1), point, sides, self.digits, self.reach, waves=True)
            if abs(other.value - found.value) > other.error + found.error:
                raise Diverges
        return found

    def fold(self, node: Term, body: Function, low: Real, high: Real) -> Estimate:
        mp = self.mp
        if (
            low == mp.inf
            or high == -mp.inf
            or any(mp.isfinite(x) and whole(mp, x) is None for x in (low, high))
        ):
            raise Undefined
        low, high = mp.nint(low), mp.nint(high)
        if high - low < _SHORT_SUM:
            terms = [body(low + k) for k in range(int(high - low) + 1)] if high >= low else []
            if not terms and node.op in ("Sup", "Inf"):
                raise Undefined
            value = {"Sum": mp.fsum, "Product": mp.fprod, "Sup": max, "Inf": min}[node.op](terms)
            return Estimate(value, abs(value) * mp.eps * _SHORT_SUM)
        if node.op in ("Sup", "Inf"):
            raise CannotTell

        def log_of_factor(k: Real) -> Real:
            if (factor := body(k)) <= 0:
                raise CannotTell
            return mp.log(factor)

        f = body if node.op == "Sum" else log_of_factor
        regular = not _has(node, _WAVES | _KINKS)
        middle = min(high, mp.zero) if mp.isinf(low) else low - 1
        try:
            parts = (
                [add_up(mp, f, middle + 1, high, self.digits, self.reach, smooth=regular)]
                if middle < high
                else []
            )
            if mp.isinf(low):
                parts.append(
                    add_up(mp, lambda k: f(-k), -middle, mp.inf, self.digits, self.reach, smooth=regular)
                )
        except Diverges as divergence:
            if node.op == "Product" and divergence.direction < 0:
                return Estimate(mp.zero, mp.zero)
            raise
        total, error = (mp.fsum(column) for column in zip(*parts, strict=True))
        return Estimate(total, error) if node.op == "Sum" else Estimate(mp.exp(total), mp.exp(total) * error)

    def integral(self, node: Term, body: Function, low: Real, high: Real, values: Values) -> Estimate:
        mp = self.mp
        sign, low, high = (1, low, high) if low <= high else (-1, high, low)
        if low == high:
            return Estimate(mp.zero, mp.zero)
        cuts = sorted({x for x in self.cuts(node, low, high, values) if _inside(mp, low, x, high)})
        # A pole or a gap in the domain shows at a cut or between two.
        for x in (*cuts, *((a + b) / 2 for a, b in pairwise((low, *cuts, high)) if mp.isfinite(a - b))):
            body(x)
        cuts = [x for before, x in pairwise((low, *cuts)) if _inside(mp, before, x, high)]
        try:
            parts = [integrate(mp, body, a, b, self.digits) for a, b in pairwise((low, *cuts, high))]
        except Diverges:
            # Waves can converge without dying down fast.
            if _has(node, _WAVES - {"tan"}):
                raise CannotTell from None
            raise
        return Estimate(sign * mp.fsum(part.value for part in parts), mp.fsum(part.error for part in parts))

    def cuts(self, node: Term, low: Real, high: Real, values: Values) -> list[Real]:
        """Where the integrand may have a kink, a pole or a narrow peak."""
        x = node.bound
        assert x is not None
        equations = [seam for seam in all_seams(node.args[0]) if x in seam[0].free | seam[1].free]
        found = [] if self.mp.isfinite(high - low) else [self.mp.zero]
        for left, right in equations:
            if _WAVES & {part.op for part in subterms(left - right)} or not solutions(left, right, x):
                with suppress(Undefined, CannotTell):
                    found += self.crossings(call("<", left, right), x, low, high, values)
        for peak in (part.args[0] for part in _varying(node) if part.op == "exp"):
            with suppress(Refused):
                equations.append((derivative(peak, x), ZERO))
        for root in (root for left, right in equations for root in solutions(left, right, x)):
            with suppress(Undefined, CannotTell):
                found.append(self.at(root, values))
        return found

    def crossings(self, test: Term, x: Term, low: Real, high: Real, values: Values) -> list[Real]:
        """Where a relation changes its truth between the points of a coarse grid."""
        if not self.mp.isfinite(high - low):
            return []
        grid = [low + (high - low) * (k + 0.47) / 40 for k in range(40)]
        found = []
        for (a, before), (b, after) in pairwise((t, self.holds(test, {**values, x: t})) for t in grid):
            if before != after:
                for _ in range(self.mp.prec - 20):
                    middle = (a + b) / 2
                    a, b = (middle, b) if self.holds(test, {**values, x: middle}) == before else (a, middle)
                found.append(a)
        return found


def _inside(mp: MPContext, low: Real, x: Real, high: Real) -> bool:
    margin = abs(x) * mp.mpf(2) ** (-mp.prec // 4)
    return bool(low + margin < x < high - margin)
