"""One spelling for terms that differ by the laws of rings, matrices, inner products and finite sums.

These laws need no guards, so they reach under binders and expectations. For that the total logic fixes one
value that it otherwise leaves open: `x/0` is 0, so that `x/y` is always `x*(1/y)`. No verdict depends on it,
since a claim must also be defined.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from itertools import permutations

from symbolic_dkl.core.algebra import matrices
from symbolic_dkl.core.algebra.ring import (
    Monomial,
    Poly,
    Powers,
    constant,
    in_order,
    monomial_of,
    rational,
    rational_gcd,
    scaled,
    total,
)
from symbolic_dkl.core.algebra.words import flipped, letters
from symbolic_dkl.core.semantics.meaning import settled
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import MIRRORED, all_of, any_of, le
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, QUANTITIES, Sort
from symbolic_dkl.core.syntax.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    add,
    bind,
    body_at,
    call,
    canonical,
    fresh,
    infinity,
    make,
    mul,
    order,
    term,
)

MAX_TERMS, MAX_POWER, MAX_INDICES = 200, 4, 3
_NORMS = ("norm", "p_norm", "max_norm", "operator_norm", "frobenius_norm")
_SQUARES: dict[str, Callable[[Term], Term]] = {
    "Abs": lambda x: x**2,
    "norm": lambda u: call("inner", u, u),
    "frobenius_norm": lambda a: call("Trace", call("matmul", call("Transpose", a), a)),
}
# A variable of summation, and its range.
Index = tuple[Term, tuple[Term, ...]]


def is_finite_sum(node: Term) -> bool:
    return node.op in ("Sum", "sum_over") and not any(map(infinity, node.args[1:]))


def _sum(k: Term, body: Term, *ends: Term) -> Term:
    return bind("Sum" if ends[1:] else "sum_over", k, body, *ends)


def written(poly: Poly) -> Term:
    parts = []
    for monomial, c in in_order(poly):
        powers = [base if n == 1 else base**n for base, n in monomial]
        size = mul(*([] if abs(c) == 1 else [term(abs(c))]), *powers)
        parts.append(-size if c < 0 else size)
    return add(*parts)


def content(poly: Poly) -> Fraction:
    """The number by which a polynomial differs from the simplest of its multiples."""
    return rational_gcd(poly.values()) * (1 if in_order(poly)[0][1] > 0 else -1) if poly else Fraction(1)


def _atom(node: Term) -> Poly:
    return {((node, 1),): Fraction(1)} if node.value is None else constant(node.value)


@dataclass(frozen=True)
class Regrouping:
    """A condition `x != 0` lets x cancel, and `low <= high + 1` lets a range be counted.

    `matrices` says what others do. One that varies holds at this outcome alone.
    """

    conditions: frozenset[Term] = frozenset()

    @cached_property
    def nonzero(self) -> frozenset[Term]:
        polys = [PLAIN.poly(c.args[0] - c.args[1]) for c in self.conditions if c.op == "!="]
        return frozenset(base for poly in polys if len(poly) == 1 for base, _ in next(iter(poly)))

    @cached_property
    def products(self) -> matrices.Products:
        return matrices.Products(self)

    @cached_property
    def at_any_outcome(self) -> Regrouping:
        kept = frozenset(c for c in self.conditions if not c.varies)
        return self if kept == self.conditions else Regrouping(kept)

    def without(self, *bound: Term | None) -> Regrouping:
        kept = frozenset(c for c in self.conditions if c.free.isdisjoint(bound))
        return self if kept == self.conditions else Regrouping(kept)

    @lru_cache(maxsize=50_000)  # noqa: B019  (an instance is a value)
    def form(self, node: Term) -> Term:
        """An equal term, or an equivalent formula."""
        if infinity(node) or not (node.args or node.shape):
            return node if node.value is None else term(node.value)
        if node.sort in QUANTITIES:
            poly = self.poly(node)
            if not poly and node.sort is Sort.MATRIX:
                return make("ZeroMatrix", name=",".join(node.shape))
            return written(poly) if poly or node.is_number else node
        if node.op in ("and", "or"):
            return (all_of if node.op == "and" else any_of)(*sorted(map(self.form, node.args), key=order))
        if node.op in MIRRORED and all(s.sort in QUANTITIES and not infinity(s) for s in node.args):
            return self.relation(node)
        if node.op in ("Converges", "Tends"):
            # These speak of a process, which must stay one.
            return node.with_args((self.inside(node.args[0]), *map(self.form, node.args[1:])))
        return self.inside(node)

    def relation(self, node: Term) -> Term:
        gap = self.poly(node.args[0] - node.args[1])
        op, simplest = (
            MIRRORED[node.op] if content(gap) < 0 else node.op,
            written(scaled(gap, 1 / content(gap))),
        )
        if node.args[0].is_number:
            return settled(call(op, simplest, ZERO))
        require(op == "==", "only numbers are ordered")
        return call(op, simplest, ZERO * simplest) if gap else TRUE

    def inside(self, node: Term) -> Term:
        """The same operation on regrouped arguments."""
        if node.op in OVER_OUTCOMES and self.at_any_outcome is not self:
            return self.at_any_outcome.inside(node)
        if node.bound is None:
            args = map(self.form, node.args)
            return node.with_args(sorted(args, key=order) if node.op in ("Min", "Max") else args)
        # The order of a body's parts depends on its variable's name, and that on how deep its binders nest.
        for _ in range(2):
            node = canonical(node)
            depth, body = node.binders, self.without(node.bound).form(node.args[0])
            node = node.with_args((body, *map(self.form, node.args[1:])))
            if node.binders == depth:
                break
        return node

    @lru_cache(maxsize=50_000)  # noqa: B019
    def poly(self, node: Term) -> Poly:
        """Each monomial of a term that is not a number has exactly one such factor."""
        require(node.sort in QUANTITIES and not infinity(node), f"{node} is not a quantity")
        poly = self._poly(node)
        return self.products.rewritten(poly, node.shape[0]) if node.shape else poly

    def _poly(self, node: Term) -> Poly:
        match node.op, node.args:
            case op, args if op == "ZeroMatrix" or (op == "mul" and ZERO in args):
                return {}
            case _ if node.value is not None or not node.args:
                return _atom(node)
            case "add", args:
                return total(*map(self.poly, args))
            case "neg", (arg,):
                return scaled(self.poly(arg), -1)
            case "mul", args:
                return self.product(*map(self.poly, args))
            case "div", (top, bottom):
                return self.product(self.poly(top), self.reciprocal(bottom))
            case "pow", (base, n) if n.value is not None and n.value.denominator == 1:
                return self.power(base, int(n.value))
            case "inner", (u, v):
                return self.inner(self.poly(u), self.poly(v))
            case op, (arg, *others) if op == "Abs" or op in _NORMS:
                return self.size(self.poly(arg), lambda part: call(op, part, *map(self.form, others)))
            case op, _ if op in matrices.OPERATIONS:
                return self.products.poly(node)
            case "matrix_power", (base, n) if n.value in range(matrices.MAX_POWER):
                return self.products.power(base, int(n.value or 0))
            case _, (body, *ends) if is_finite_sum(node) and node.bound is not None:
                return self.summed(
                    (node.bound, tuple(map(self.form, ends))), self.without(node.bound).poly(body)
                )
        return _atom(self.inside(node))

    def product(self, *polys: Poly) -> Poly:
        def times(left: Poly, right: Poly) -> Poly:
            if len(left) * len(right) > MAX_TERMS and min(len(left), len(right)) > 1:
                left, right = _atom(written(left)), _atom(written(right))
            return total(*({self.joined(m, n): c * d} for m, c in left.items() for n, d in right.items()))

        return reduce(times, polys, constant(1))

    def joined(self, left: Monomial, right: Monomial) -> Monomial:
        if not left or not right:
            return left or right
        powers = dict(left)
        for base, n in right:
            powers[base] = powers.get(base, 0) + n
        return self.cancelled(powers)

    def cancelled(self, powers: Powers) -> Monomial:
        for base in self.nonzero.intersection(powers):
            if shared := min(powers[base], powers.get(ONE / base, 0)):
                powers[base] -= shared
                powers[ONE / base] -= shared
        return monomial_of(powers)

    def power(self, base: Term, n: int) -> Poly:
        if n > 0 and n % 2 == 0 and base.op in _SQUARES:
            poly, n = self.poly(_SQUARES[base.op](*base.args)), n // 2
        else:
            poly, n = self.poly(base) if n >= 0 else self.reciprocal(base), abs(n)
        is_small = n <= (MAX_POWER if len(poly) > 1 else MAX_TERMS)
        return self.product(*[poly] * n) if is_small else _atom(written(poly) ** n)

    def reciprocal(self, node: Term) -> Poly:
        if node.op == "mul":
            return self.product(*map(self.reciprocal, node.args))
        if node.op == "div":
            return self.product(self.reciprocal(node.args[0]), self.poly(node.args[1]))
        if node.op == "pow" and (n := node.args[1].value) and n.denominator == 1:
            return self.power(node.args[0], -int(n))
        return self.inverted(self.poly(node))

    def inverted(self, poly: Poly) -> Poly:
        if len(poly) != 1:
            return scaled(_atom(ONE / written(scaled(poly, 1 / content(poly)))), 1 / content(poly))
        ((monomial, c),) = poly.items()
        factors = (
            self.poly(b.args[1]) if b.op == "div" else _atom(ONE / b)
            for b, n in monomial
            for _ in range(int(n))
        )
        return self.product(constant(1 / c), *factors)

    def size(self, poly: Poly, norm: Callable[[Term], Term]) -> Poly:
        def of(node: Term) -> Poly:
            if node.op == "div" and node.args[0] is ONE:
                return self.reciprocal(call("Abs", node.args[1]))
            if node.op == "Abs" or node.op in _NORMS:
                return _atom(node)
            return _atom(call("Abs", node) if node.is_number else norm(node))

        if not poly:
            return {}
        rows = [dict(monomial) for monomial in poly]
        common = {base: min(row.get(base, 0) for row in rows) for base in rows[0]}
        rest = {monomial_of({b: n - common.get(b, 0) for b, n in m}): c for m, c in poly.items()}
        odd = [of(base) for base, n in common.items() if n % 2]
        odd += [of(written(scaled(rest, 1 / content(rest))))] * (len(rest) > 1)
        return self.product(
            {monomial_of({b: n - n % 2 for b, n in common.items()}): abs(content(rest))}, *odd
        )

    def inner(self, left: Poly, right: Poly) -> Poly:
        def entry(m: Monomial, n: Monomial, weight: Fraction) -> Poly:
            u, v = sorted(
                (b for b, _ in m + n if b.sort is Sort.VECTOR), key=lambda b: (not is_finite_sum(b), order(b))
            )
            m, n = (tuple(power for power in side if power[0].sort is not Sort.VECTOR) for side in (m, n))
            if "matmul" in (u.op, v.op):
                value = self.products.inner(self.products.plain(flipped(letters(u)) + letters(v)))
            elif is_finite_sum(u) and u.bound is not None:
                k = fresh(u.bound, u, v)
                value = self.poly(_sum(k, call("inner", body_at(u, k), v), *u.args[1:]))
            else:
                value = {((call("norm", u), 2),): Fraction(1)} if u is v else _atom(call("inner", u, v))
            return self.product({m: weight}, {n: Fraction(1)}, value)

        return total(*(entry(m, n, c * d) for m, c in left.items() for n, d in right.items()))

    def summed(self, index: Index, poly: Poly) -> Poly:
        return total(*(self.nested([index], {monomial: c}) for monomial, c in poly.items()))

    def nested(self, indices: list[Index], poly: Poly) -> Poly:
        """The sum of one monomial over a box of indices, with the sums in it, in the least of all orders."""
        ((monomial, c),), names = poly.items(), [k for k, _ in indices]
        here = self.without(*names)
        for base, n in monomial if len(indices) < MAX_INDICES else ():
            ends = base.args[1:]
            is_box = is_finite_sum(base) and all(end.free.isdisjoint(names) for end in ends)
            if is_box and base.bound is not None and not base.free.isdisjoint(names):
                j = fresh(
                    base.bound, written(poly), *names, *(end for _, others in indices for end in others)
                )
                rest, there = {monomial_of({**dict(monomial), base: n - 1}): c}, here.without(j)
                opened = there.product(rest, there.poly(body_at(base, j)))
                # An end of the outer range may use the name of its own variable for something else.
                if len(opened) == 1 and not any(k in end.free for k, others in indices for end in others):
                    return self.nested([*indices, (j, ends)], opened)
        options = [reduce(here.over, arrangement, poly) for arrangement in permutations(indices)]
        least = min(options, key=lambda option: order(written(scaled(option, 1 / content(option)))))
        return total(*({self.cancelled(dict(monomial)): d} for monomial, d in least.items()))

    def over(self, poly: Poly, index: Index) -> Poly:
        """One summation, with the factors that do not depend on its index in front."""
        (k, ends), parts = index, []
        for monomial, c in poly.items():
            fixed = {tuple(power for power in monomial if k not in power[0].free): c}
            body = written({tuple(power for power in monomial if k in power[0].free): Fraction(1)})
            if body is ONE and (count := self.count(ends)) is not None:
                parts.append(self.product(fixed, count))
                continue
            whole = canonical(_sum(k, body, *ends))
            for m, d in self.without(whole.bound).poly(whole.args[0]).items():
                parts.append(
                    scaled(self.product(fixed, _atom(whole.with_args((written({m: Fraction(1)}), *ends)))), d)
                )
        return total(*parts)

    def count(self, ends: tuple[Term, ...]) -> Poly | None:
        if not ends[1:]:
            return _atom(call("card", *ends))
        if any(end.sort is not Sort.INTEGER for end in ends):
            return None
        length = self.poly(ends[1] - ends[0] + 1)
        if (number := rational(length)) is not None:
            return constant(max(number, Fraction(0)))
        return length if PLAIN.form(le(ends[0], ends[1] + 1)) in map(PLAIN.form, self.conditions) else None


PLAIN = Regrouping()
