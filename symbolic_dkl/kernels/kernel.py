"""A kernel as a Python object."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import ONE, Term
from symbolic_dkl.kernels import catalogue
from symbolic_dkl.kernels import spec as tree
from symbolic_dkl.kernels.inputs import assumed, exact_term
from symbolic_dkl.kernels.parser import parse_spec
from symbolic_dkl.kernels.spec import Product, Spec, Stack, Sum, joined
from symbolic_dkl.verdicts.views import Viewable

if TYPE_CHECKING:
    from decimal import Decimal

    from symbolic_dkl.kernels.bounds import Bounds
    from symbolic_dkl.kernels.closed_form import ClosedForm
    from symbolic_dkl.kernels.depth import Analysis
    from symbolic_dkl.kernels.depth.limits import Limit
    from symbolic_dkl.kernels.spectrum import Spectrum
    from symbolic_dkl.kernels.validity import Validity


@dataclass(frozen=True)
class Kernel(Viewable):
    """Made by `kernel` or by a layer, and combined with `>>`, `+`, `-`, `*`, `/` and `**`."""

    spec: Spec
    # What SymPy assumes of the symbols that it was made from.
    assumptions: tuple[Term, ...] = field(default=(), compare=False)
    # So that a NumPy number times a kernel is a kernel.
    __array_ufunc__ = None

    def __str__(self) -> str:
        return tree.text(self.spec)

    def __repr__(self) -> str:
        return f"kernel({str(self)!r})"

    def _repr_latex_(self) -> str:
        return self.closed_form()._repr_latex_()

    def __rshift__(self, other: Kernel | str) -> Kernel:
        return made(joined(Stack, self.spec, kernel(other).spec), self, other)

    def __add__(self, other: Any) -> Kernel:
        return made(joined(Sum, self.spec, _summand(other)), self, other)

    def __radd__(self, other: Any) -> Kernel:
        # `sum` starts from 0.
        return self if exact_term(other).value == 0 else made(_summand(other), other) + self

    def __sub__(self, other: Any) -> Kernel:
        return self + -made(_summand(other), other)

    def __rsub__(self, other: Any) -> Kernel:
        return (-self).__radd__(other)

    def __neg__(self) -> Kernel:
        return made(tree.negated(self.spec), self)

    def __mul__(self, other: Any) -> Kernel:
        if isinstance(other, Kernel):
            return made(joined(Product, self.spec, other.spec), self, other)
        return made(catalogue.scaled(exact_term(other), self.spec), self, other)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> Kernel:
        return made(catalogue.scaled(ONE / exact_term(divisor), self.spec), self, divisor)

    def __pow__(self, degree: Any) -> Kernel:
        return self >> made(catalogue.layer("polynomial", [exact_term(degree)]), degree)

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names that have no value yet."""
        return tuple(symbol.name for symbol in tree.symbols(self.spec))

    def subs(self, values: Mapping[Any, Any] | None = None, /, **named: Any) -> Kernel:
        """The kernel with values for some of its parameters.

        >>> kernel("repeat(gaussian(g), L)").subs(g=0.5, L=3)
        kernel('repeat(gaussian(1/2), 3)')
        """
        given = {**(values or {}), **named}
        terms = {self._parameter(name): exact_term(value) for name, value in given.items()}
        kept = tuple(fact for fact in self.assumptions if fact.free.isdisjoint(terms))
        return made(catalogue.substituted(self.spec, terms), Kernel(self.spec, kept), *given.values())

    def _parameter(self, name: Any) -> Term:
        if (symbol := exact_term(name)) not in tree.symbols(self.spec):
            raise ClaimError(f"{name} is not a parameter (there are: {', '.join(self.parameters) or 'none'})")
        return symbol

    def _hypotheses(self, given: Any) -> tuple[Term, ...]:
        listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        return tuple(dict.fromkeys((*map(exact_term, listed), *self.assumptions, *assumed(*listed))))

    def __call__(self, x: Iterable[Any], y: Iterable[Any], digits: int = 30) -> Decimal:
        """k(x, y), to that many digits. Write "0.1" for one tenth: a float has its binary value."""
        from symbolic_dkl.kernels.values import value

        return value(self.spec, x, y, digits)

    def closed_form(self) -> ClosedForm:
        """Named steps in s = <x, y>, a = <x, x> and b = <y, y>."""
        from symbolic_dkl.kernels.closed_form import closed_form

        return closed_form(self.spec)

    def on_sphere(self) -> ClosedForm:
        """g(t), the kernel of two unit vectors with inner product t."""
        from symbolic_dkl.kernels.closed_form import on_sphere

        return on_sphere(self.spec)

    def derivative(self, parameter: Any) -> ClosedForm:
        """The closed form of the derivative in a parameter or weight."""
        return self.closed_form().derivative(self._parameter(parameter))

    def gram(self, X: Any, Y: Any = None, *, complement: bool = False) -> Any:
        """The float64 matrix of the kernel between the rows of X and those of Y, which defaults to X.

        With `complement`, it holds 1 - k, which stays accurate where k rounds to 1.
        """
        from symbolic_dkl.kernels.gram import gram

        return gram(self.spec, X, Y, complement=complement)

    def to_sklearn(
        self, starts: Mapping[Any, Any] | None = None, /, *, bounds: Any = None, **named: Any
    ) -> Any:
        """The kernel for scikit-learn. Each symbol is a positive hyper-parameter, and needs a start.

        `bounds` is (low, high) or "fixed", or a dictionary with one of those for some of the symbols.
        """
        from symbolic_dkl.kernels.estimators import to_sklearn

        return to_sklearn(
            self, {str(name): value for name, value in {**(starts or {}), **named}.items()}, bounds
        )

    def validity(self, given: Any = ()) -> Validity:
        """Whether it is positive semidefinite in every dimension, under hypotheses on the parameters."""
        from symbolic_dkl.kernels.validity import validity

        return validity(self.spec, self._hypotheses(given))

    def analysis(self, given: Any = ()) -> Analysis:
        """Its monotonicity, Lipschitz constant, fixed point and behaviour with depth."""
        from symbolic_dkl.kernels.depth import analyse

        return analyse(self.spec, self._hypotheses(given))

    def limit(self) -> Limit:
        """The diagonal, chi and regime that repeats lead to. If there is none, `ClaimError` says why."""
        from symbolic_dkl.kernels.depth.limits import limit

        return limit(self.spec)

    def critical(self, parameter: Any) -> str:
        """The positive value of the parameter at which chi is 1: the edge of chaos."""
        from symbolic_dkl.kernels.depth.edge import critical

        return critical(self.spec, self._parameter(parameter))

    def spectrum(self, dimension: int, terms: int = 8) -> Spectrum:
        """The first Taylor and Mercer coefficients on the unit sphere of R^dimension, and their decay."""
        from symbolic_dkl.kernels.spectrum import spectrum

        return spectrum(self.spec, dimension, terms)

    def bounds(self, n: Any = "n", *, given: Any = (), **settings: Any) -> Bounds:
        """The paper's risk bounds for n samples. Settings: delta, margin, lam, dimension and radius.

        Where a symbol is left, in the kernel or in a setting, each bound has an `expression` and no value.
        """
        from symbolic_dkl.kernels.bounds import bounds

        return bounds(self.spec, n, given=self._hypotheses(given), **settings)


def kernel(spec: str | Kernel) -> Kernel:
    """Read a spec. Bad input raises `ClaimError`.

    >>> kernel("gaussian(1/2) >> arccos(1)")([1, 0], [0, 1], digits=10)
    Decimal('0.5240423112')
    """
    if isinstance(spec, Kernel):
        return spec
    if not isinstance(spec, str):
        raise ClaimError(f'expected a kernel or a spec such as "gaussian(1)", not {spec!r}')
    return Kernel(parse_spec(spec))


def _summand(value: Any) -> Spec:
    if isinstance(value, Kernel):
        return value.spec
    return catalogue.scaled(exact_term(value), tree.UNIT)


def made(spec: Spec, *sources: Any) -> Kernel:
    """A kernel that keeps the assumptions of the kernels and SymPy expressions that went into it."""
    inherited = (fact for source in sources if isinstance(source, Kernel) for fact in source.assumptions)
    return Kernel(spec, tuple(dict.fromkeys((*inherited, *assumed(*sources)))))
