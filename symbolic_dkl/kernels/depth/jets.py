"""How g behaves as t rises to 1, by the chain rule, with each layer taken at the diagonal it receives."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, reduce

import sympy

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, sign
from symbolic_dkl.core.semantics.derivatives import derivative, smooth
from symbolic_dkl.core.syntax.parser import template
from symbolic_dkl.core.syntax.terms import ONE, OO, ZERO, Term, bits, call, substitute, subterms, term
from symbolic_dkl.kernels import catalogue
from symbolic_dkl.kernels.recursion import Recursion
from symbolic_dkl.kernels.spec import (
    A,
    B,
    Custom,
    Dual,
    FromInput,
    Layer,
    Product,
    Repeat,
    S,
    Spec,
    Sum,
    nodes,
    text,
)
from symbolic_dkl.kernels.validity.facts import compared
from symbolic_dkl.kernels.validity.forms import Expr, Forms, d, expression, in_distance
from symbolic_dkl.language.sympy_terms import from_sympy

# Terms up to this size are kept simplified, so that exact equalities such as g(1) = 1 are seen.
MAX_EXACT = 120
# Slope, cusp and bend of each order, at the diagonal a.
_ARCCOS = (("oo", "0", "0"), ("1", "2*sqrt(2/a)/(3*pi)", "0"), ("4*a", "0", "2"))


class Undetermined(Exception):
    """Says why there is no answer."""


@dataclass(frozen=True)
class Jet:
    """g(1 - u) = value - slope*u + cusp*u**(3/2) + bend*u**2 + ...

    The slope may be `OO`. The cusp holds only for a finite slope, and the bend only without a cusp.
    """

    value: Term
    slope: Term
    cusp: Term = ZERO
    bend: Term = ZERO
    # For one layer: its slope is `OO` only if this is positive, as mu in laplacian(mu).
    steepness: Term = ONE


class Jets(Recursion[Jet]):
    def __init__(self, accepts: Callable[[Term], bool], by_closure: bool) -> None:
        super().__init__(Jet(ONE, ONE))
        self.accepts = accepts
        # Then every part is a kernel, and so is constant if its slope is 0.
        self.by_closure = by_closure
        self.numbers = Evaluator({})

    def tidy(self, value: Term) -> Term:
        """Also evaluates it, so that no later evaluation has far to descend."""
        if value is OO:
            return value
        if not value.free:
            self.numbers.value(value)
        if value.value is not None:
            return term(value.value) if bits(value.value) <= 64 else value
        return _simplified(value) if value.size <= MAX_EXACT else value

    def jet(self, value: Term, slope: Term, cusp: Term, bend: Term) -> Jet:
        return Jet(self.tidy(value), self.tidy(slope), cusp, bend)

    def sign(self, value: Term) -> int | None:
        if value is OO:
            return 1
        if not value.free:
            return sign(self.numbers.value(value))
        relations = ((1, ">"), (0, "=="), (-1, "<")) if value.size <= MAX_EXACT else ()
        return next((found for found, relation in relations if self.accepts(compared(value, relation))), None)

    def times(self, left: Term, right: Term) -> Term:
        if OO not in (left, right):
            return _product(left, right)
        found = self.sign(right if left is OO else left)
        if found == 1 or (found == 0 and self.by_closure):
            return OO if found else ZERO
        raise Undetermined("an infinite slope meets a factor that is not known to be positive")

    def chained(self, outer: Jet, inner: Jet) -> Jet:
        slope = self.times(self.times(outer.slope, outer.steepness), inner.slope)
        if OO in (outer.slope, inner.slope):
            return self.jet(outer.value, slope, ZERO, ZERO)
        cusp = _sum(_product(outer.slope, inner.cusp), _product(outer.cusp, inner.slope ** Fraction(3, 2)))
        bend = _sum(_product(outer.slope, inner.bend), _product(outer.bend, inner.slope**2))
        return self.jet(outer.value, slope, cusp, bend)

    def layer(self, node: Layer, state: Jet) -> Jet:
        divides = node.name == "normalize" or (node.name == "arccos" and node.parameters[0].value == 0)
        if divides and self.sign(state.value) == 0:
            raise Undetermined(f"{text(node)} receives zero vectors, so g is undefined")
        if self.by_closure and state.slope is ZERO:
            return self.jet(substitute(catalogue.diagonal(node), {A: state.value}), ZERO, ZERO, ZERO)
        return self.chained(_received(_layer_jet(node), state.value), state)

    def integral(self, node: Dual, state: Jet) -> Jet:
        raise Undetermined(f"{text(node)} has no closed form")

    def custom(self, formula: Term, state: Jet) -> Jet:
        at_diagonal = dict.fromkeys((S, A, B), state.value)
        if not self.accepts(substitute(smooth(formula, S), at_diagonal)):
            raise Undetermined(f"the formula {formula} is not known to be smooth on the diagonal")
        value = substitute(formula, {S: A, B: A})
        return self.chained(_received(_smooth_jet(formula, value), state.value), state)

    def combined(self, node: Sum | Product, states: list[Jet]) -> Jet:
        return reduce(self.added if isinstance(node, Sum) else self.multiplied, states)

    def added(self, p: Jet, q: Jet) -> Jet:
        return self.jet(p.value + q.value, _sum(p.slope, q.slope), _sum(p.cusp, q.cusp), _sum(p.bend, q.bend))

    def multiplied(self, p: Jet, q: Jet) -> Jet:
        slope = _sum(self.times(p.value, q.slope), self.times(p.slope, q.value))
        cross = ZERO if OO in (p.slope, q.slope) else p.slope * q.slope
        cusp = _sum(_product(p.value, q.cusp), _product(p.cusp, q.value))
        bend = _sum(_sum(_product(p.value, q.bend), _product(p.bend, q.value)), cross)
        return self.jet(p.value * q.value, slope, cusp, bend)

    def scaled(self, weight: Term, state: Jet) -> Jet:
        if weight.value == 0:
            return Jet(ZERO, ZERO)
        return self.multiplied(Jet(weight, ZERO), state)

    def any_depth(self, node: Repeat, state: Jet) -> Jet:
        once = self.through(node.spec, Jet(state.value, ONE))
        rereads = any(isinstance(part, FromInput) for part in nodes(node))
        if rereads or once.value is not state.value or once.slope is OO:
            raise Undetermined(f"the slope of {text(node)} is not a power of one finite slope")
        return self.chained(Jet(state.value, once.slope**node.depth), state)

    def visit(self, node: Spec, state: Jet) -> Jet:
        try:
            return super().visit(node, state)
        except NoValue:
            raise Undetermined(f"{text(node)} is undefined on the sphere, or too large to enclose") from None
        except Undetermined:
            if not isinstance(node, Sum) or (profile := _radial_profile(node)) is None:
                raise
            # The infinite slopes of its branches may cancel.
            return self.chained(_radial_jet(profile), state)


def _product(left: Term, right: Term) -> Term:
    if left.value == 0 or right.value == 0:
        return ZERO
    return right if left is ONE else left if right is ONE else left * right


def _sum(left: Term, right: Term) -> Term:
    return OO if OO in (left, right) else right if left is ZERO else left if right is ZERO else left + right


@lru_cache(maxsize=4096)
def _simplified(value: Term) -> Term:
    exponents = (part.args[1].value or Fraction(0) for part in subterms(value) if part.op == "pow")
    is_long = any(bits(part.value) > 256 for part in subterms(value) if part.value is not None)
    # SymPy would multiply out a tower of powers.
    if is_long or any(abs(exponent) > 64 for exponent in exponents):
        return value
    return from_sympy(expression(value))


def _received(jet: Jet, diagonal: Term) -> Jet:
    return Jet(*(substitute(part, {A: diagonal}) for part in vars(jet).values()))


@lru_cache(maxsize=1024)
def _layer_jet(layer: Layer) -> Jet:
    """In terms of the incoming diagonal a."""
    formula, value = catalogue.formula(layer), catalogue.diagonal(layer)
    if layer.name == "arccos":
        slope, cusp, bend = _ARCCOS[int(layer.parameters[0].value or 0)]
        return Jet(value, OO if slope == "oo" else template(slope), template(cusp), template(bend))
    if catalogue.LAYERS[layer.name].reads == "distance":
        return replace(_radial_jet(in_distance(formula)), value=value)
    return _smooth_jet(formula, value)


def _smooth_jet(formula: Term, value: Term) -> Jet:
    slope = derivative(formula, S)
    bend = derivative(slope, S) / 2
    return Jet(value, substitute(slope, {S: A, B: A}), ZERO, substitute(bend, {S: A, B: A}))


def _radial_jet(profile: Expr) -> Jet:
    """From the Taylor coefficients in d = sqrt(2*u)."""
    value, first, second, third, fourth = (
        sympy.diff(profile, d, n).subs(d, 0) / sympy.factorial(n) for n in range(5)
    )
    if first != 0:
        return Jet(from_sympy(value), OO, steepness=from_sympy(-first))
    return Jet(
        from_sympy(value),
        from_sympy(-2 * second),
        from_sympy(third) * call("sqrt", 8),
        from_sympy(4 * fourth),
    )


def _radial_profile(node: Sum) -> Expr | None:
    """The sum as a function of the distance, if it mixes Laplacian and Matern layers alone."""
    layers = [part for part in nodes(node) if isinstance(part, Layer | Custom)]
    if not all(isinstance(part, Layer) and part.name in ("laplacian", "matern") for part in layers):
        return None
    forms = Forms(None)
    written = forms.write(node)
    opened = {
        x: in_distance(catalogue.formula(atom)) for x, atom in forms.atoms.items() if isinstance(atom, Layer)
    }
    return written.subs(opened) if len(opened) == len(forms.atoms) else None
