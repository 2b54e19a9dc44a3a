"""A kernel as a Python object."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import ONE, Term
from symbolic_dkl.kernels import catalogue
from symbolic_dkl.kernels import spec as tree
from symbolic_dkl.kernels.inputs import exact_term
from symbolic_dkl.kernels.parser import parse_spec
from symbolic_dkl.kernels.spec import Product, Spec, Stack, Sum, joined
from symbolic_dkl.verdicts.views import Viewable

if TYPE_CHECKING:
    from decimal import Decimal

    from symbolic_dkl.kernels.bounds import Bounds
    from symbolic_dkl.kernels.closed_form import ClosedForm
    from symbolic_dkl.kernels.depth import Analysis
    from symbolic_dkl.kernels.validity import Validity


@dataclass(frozen=True)
class Kernel(Viewable):
    """Made by `kernel` or by a layer, and combined with `>>`, `+`, `-`, `*`, `/` and `**`."""

    spec: Spec
    # So that a NumPy number times a kernel is a kernel.
    __array_ufunc__ = None

    def __str__(self) -> str:
        return tree.text(self.spec)

    def __repr__(self) -> str:
        return f"kernel({str(self)!r})"

    def _repr_latex_(self) -> str:
        return self.closed_form()._repr_latex_()

    def __rshift__(self, other: Kernel | str) -> Kernel:
        return Kernel(joined(Stack, self.spec, kernel(other).spec))

    def __add__(self, other: Any) -> Kernel:
        return Kernel(joined(Sum, self.spec, _summand(other)))

    def __radd__(self, other: Any) -> Kernel:
        # `sum` starts from 0.
        return self if exact_term(other).value == 0 else Kernel(_summand(other)) + self

    def __sub__(self, other: Any) -> Kernel:
        return self + -Kernel(_summand(other))

    def __rsub__(self, other: Any) -> Kernel:
        return (-self).__radd__(other)

    def __neg__(self) -> Kernel:
        return Kernel(tree.negated(self.spec))

    def __mul__(self, other: Any) -> Kernel:
        if isinstance(other, Kernel):
            return Kernel(joined(Product, self.spec, other.spec))
        return Kernel(catalogue.scaled(exact_term(other), self.spec))

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> Kernel:
        return self * (ONE / exact_term(divisor))

    def __pow__(self, degree: Any) -> Kernel:
        return self >> Kernel(catalogue.layer("polynomial", [exact_term(degree)]))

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
        return Kernel(catalogue.substituted(self.spec, terms))

    def _parameter(self, name: Any) -> Term:
        if (symbol := exact_term(name)) not in tree.symbols(self.spec):
            raise ClaimError(f"{name} is not a parameter (there are: {', '.join(self.parameters) or 'none'})")
        return symbol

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

    def to_sklearn(self) -> Any:
        """The kernel for scikit-learn's SVC, KernelRidge and GaussianProcessRegressor."""
        from symbolic_dkl.kernels.estimators import to_sklearn

        return to_sklearn(self)

    def validity(self, given: Any = ()) -> Validity:
        """Whether it is positive semidefinite in every dimension, under hypotheses on the parameters."""
        from symbolic_dkl.kernels.validity import validity

        return validity(self.spec, _hypotheses(given))

    def analysis(self, given: Any = ()) -> Analysis:
        """Its monotonicity, Lipschitz constant, fixed point and behaviour with depth."""
        from symbolic_dkl.kernels.depth import analyse

        return analyse(self.spec, _hypotheses(given))

    def bounds(self, n: Any, **settings: Any) -> Bounds:
        """The paper's risk bounds for n samples. Settings: delta, margin, lam, dimension and radius."""
        from symbolic_dkl.kernels.bounds import bounds

        return bounds(self.spec, n, **settings)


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


def _hypotheses(given: Any) -> tuple[Term, ...]:
    is_list = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(map(exact_term, given if is_list else [given]))
