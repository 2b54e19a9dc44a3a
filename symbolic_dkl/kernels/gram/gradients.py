"""The derivatives of a Gram matrix in the logarithm of each symbol, carried forward by the chain rule."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache, reduce

from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, mul, substitute
from symbolic_dkl.kernels import catalogue
from symbolic_dkl.kernels.folding import folded
from symbolic_dkl.kernels.gram.arccos import arccos
from symbolic_dkl.kernels.gram.estimates import Estimate
from symbolic_dkl.kernels.gram.pairs import Pairs
from symbolic_dkl.kernels.gram.walk import GAP, RADIAL, Walk
from symbolic_dkl.kernels.recursion import Recursion
from symbolic_dkl.kernels.slopes import is_continuous, partial_derivative
from symbolic_dkl.kernels.spec import A, Ard, B, Dual, Layer, Product, S, Sum, U

# The derivatives of s, a, b and the squared distance, under those names. One that is 0 is left out.
Change = dict[Term, Estimate]
# The derivative of something in a named part of the triple, or in the logarithm of a symbol.
_Partial = Callable[[Term], Estimate | None]


@dataclass(frozen=True, eq=False)
class Moving:
    pairs: Pairs
    changes: dict[Term, Change]


class Gradients(Recursion[Moving]):
    remembers = False

    def __init__(self, walk: Walk, names: Iterable[Term]) -> None:
        super().__init__(Moving(walk.origin, {name: {} for name in names}))
        self.walk = walk

    def partial(self, formula: Term, known: dict[Term, Estimate], like: Estimate) -> _Partial:
        @cache
        def at(name: Term) -> Estimate | None:
            slope = _slope(formula, name)
            return None if slope is ZERO else self.walk.evaluated(slope, known, like)

        return at

    def chained(self, state: Moving, after: Pairs, entry: _Partial, a: _Partial, b: _Partial) -> Moving:
        """`a` and `b` are the partial derivatives of the new diagonals, in A."""
        changes = {}
        for name, change in state.changes.items():
            x, y = ({A: change[side]} if side in change else {} for side in (A, B))
            new = {S: _total(entry, name, change), A: _total(a, name, x), B: _total(b, name, y)}
            changes[name] = {part: value for part, value in new.items() if value is not None}
        return Moving(after, changes)

    def by_formula(self, state: Moving, after: Pairs, entry: _Partial, diagonal: Term) -> Moving:
        a, b = (self.partial(diagonal, {A: square}, square) for square in (state.pairs.a, state.pairs.b))
        return self.chained(state, after, entry, a, b)

    def layer(self, node: Layer, state: Moving) -> Moving:
        after = self.walk.layer(node, state.pairs)
        if after is state.pairs:
            return state
        if node.name in RADIAL:
            return self.radial(node, state, after)
        if node.name == "arccos":
            entry = _arccos_partial(int(node.parameters[0].value or 0), state.pairs, after.s)
        else:
            entry = self.partial(catalogue.formula(node), _parts(state.pairs), after.s)
        return self.by_formula(state, after, entry, catalogue.diagonal(node))

    def radial(self, node: Layer, state: Moving, after: Pairs) -> Moving:
        profile = _profile(node)
        entry = self.partial(profile, {GAP: state.pairs.squared_distance(), profile: after.s}, after.s)
        changes: dict[Term, Change] = {}
        for name, change in state.changes.items():
            if state.pairs.gap is None and change:
                parts = (value * -2 if part is S else value for part, value in change.items())
                change = {GAP: reduce(operator.add, parts)}
            found = _total(entry, name, change)
            changes[name] = {} if found is None else {S: found}
            if found is not None and after.gap is not None:
                changes[name][GAP] = found * -2
        return Moving(after, changes)

    def custom(self, formula: Term, state: Moving) -> Moving:
        after = self.walk.custom(formula, state.pairs)
        entry = self.partial(formula, _parts(state.pairs), after.s)
        return self.by_formula(state, after, entry, catalogue.on_diagonal(formula))

    def integral(self, node: Dual, state: Moving) -> Moving:
        """Price's theorem gives the derivative in s, and stretching u gives 2*a*dF/da + s*dF/ds."""
        f, pairs, series = node.activation, state.pairs, self.walk.series
        prime = partial_derivative(f, U)

        @cache
        def entry(name: Term) -> Estimate | None:
            if not is_continuous(f):
                return pairs.s.unknown()
            if name is S:
                return series.mean_product(prime, prime, pairs)
            if name in (A, B):
                two = (U * prime, f) if name is A else (f, U * prime)
                return (series.mean_product(*two, pairs) - pairs.s * (entry(S) or 0)) / (
                    _parts(pairs)[name] * 2
                )
            if (g := _slope(f, name)) is ZERO:
                return None
            return series.mean_product(g, f, pairs) + series.mean_product(f, g, pairs)

        def diagonal(square: Estimate) -> _Partial:
            def at(name: Term) -> Estimate | None:
                if not is_continuous(f):
                    return square.unknown()
                if name is A:
                    return series.mean(U * prime * f, square) / square
                return series.mean(2 * _slope(f, name) * f, square) if name in f.free else None

            return at

        return self.chained(
            state, self.walk.integral(node, pairs), entry, diagonal(pairs.a), diagonal(pairs.b)
        )

    def combined(self, node: Sum | Product, states: list[Moving]) -> Moving:
        def joined(p: Moving, q: Moving) -> Moving:
            after = self.walk.combined(node, [p.pairs, q.pairs])
            changes = {}
            for name in p.changes:
                left, right = p.changes[name], q.changes[name]
                if isinstance(node, Product):
                    left, right = _times(left, _parts(q.pairs)), _times(right, _parts(p.pairs))
                changes[name] = _added(after, left, right)
            return Moving(after, changes)

        return reduce(joined, states)

    def scaled(self, weight: Term, state: Moving) -> Moving:
        after, parts = self.walk.scaled(weight, state.pairs), _parts(state.pairs)
        factor = dict.fromkeys(parts, self.walk.number(weight))
        changes = {}
        for name, change in state.changes.items():
            own = self.weighted(weight, name, state.pairs) if name in weight.free else {}
            changes[name] = _added(after, _times(change, factor), own)
        return Moving(after, changes)

    def rescaled(self, node: Ard) -> Moving:
        after = self.walk.rescaled(node)
        changes = {}
        for name in self.origin.changes:
            moved = ((j, length) for j, length in enumerate(node.lengths) if name in length.free)
            own = (self.weighted(1 / length**2, name, self.walk.source.coordinate(j)) for j, length in moved)
            changes[name] = _added(after, *own)
        return Moving(after, changes)

    def weighted(self, weight: Term, name: Term, pairs: Pairs) -> Change:
        slope = self.walk.number(_slope(weight, name))
        return {part: value * slope for part, value in _parts(pairs).items()}


@lru_cache(maxsize=1024)
def _slope(formula: Term, name: Term) -> Term:
    found = partial_derivative(formula, name)
    found = folded(found if name in (S, A, B, GAP) else found * name)
    sign, product = (-ONE, found.args[0]) if found.op == "neg" else (ONE, found)
    if product.op != "mul":
        return found
    # The constant factors become one part, which is then evaluated once.
    constant = [part for part in product.args if part.free.isdisjoint({S, A, B, GAP, U})]
    return mul(-mul(-sign, *constant), *(part for part in product.args if part not in constant))


@lru_cache(maxsize=1024)
def _profile(node: Layer) -> Term:
    return folded(substitute(catalogue.formula(node), {S: ZERO, A: GAP, B: ZERO}))


def _parts(pairs: Pairs) -> dict[Term, Estimate]:
    return {S: pairs.s, A: pairs.a, B: pairs.b} | ({} if pairs.gap is None else {GAP: pairs.gap})


def _total(partial: _Partial, name: Term, change: Change) -> Estimate | None:
    terms = [slope * value for part, value in change.items() if (slope := partial(part)) is not None]
    terms += [] if (own := partial(name)) is None else [own]
    return reduce(operator.add, terms) if terms else None


def _times(change: Change, factors: dict[Term, Estimate]) -> Change:
    return {part: value * factors[part] for part, value in change.items() if part in factors}


def _added(pairs: Pairs, *changes: Change) -> Change:
    found = {part: [change[part] for change in changes if part in change] for part in _parts(pairs)}
    return {part: reduce(operator.add, terms) for part, terms in found.items() if terms}


def _arccos_partial(order: int, pairs: Pairs, value: Estimate) -> _Partial:
    """The derivatives in a and b follow from that in s, since the layer is homogeneous."""

    @cache
    def at(name: Term) -> Estimate | None:
        if name in (A, B):
            square = _parts(pairs)[name]
            return (value * order - pairs.s * (at(S) or 0)) / (square * 2)
        # A cosine is carried only while no symbol moves it.
        if name is not S or pairs.cosine is not None:
            return None
        if order:
            return arccos(order - 1, pairs).s * order**2
        return value.like(1) / (value.pi() * (pairs.a * pairs.b - pairs.s * pairs.s).root())

    return at
