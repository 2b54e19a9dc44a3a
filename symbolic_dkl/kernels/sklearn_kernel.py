"""A spec as a scikit-learn kernel. Only this module imports scikit-learn."""

import math
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.gaussian_process.kernels import Hyperparameter, Kernel

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import term, var
from symbolic_dkl.kernels.catalogue import substituted
from symbolic_dkl.kernels.gram import gram, gram_diagonal, gram_gradient
from symbolic_dkl.kernels.gram.data import Matrix
from symbolic_dkl.kernels.inputs import exact_term
from symbolic_dkl.kernels.parser import parse_spec
from symbolic_dkl.kernels.spec import Spec, symbols

# As in scikit-learn's own kernels.
DEFAULT_BOUNDS = (1e-5, 1e5)
_parsed = lru_cache(maxsize=32)(parse_spec)


class SklearnKernel(Kernel):  # type: ignore[misc]
    """Its parameters are the text of the spec, the bounds, and the value of each symbol."""

    # For one that was pickled without them.
    limits: Any = None
    values: Mapping[str, Any] = {}

    def __init__(self, spec: str, limits: Any = None, **values: Any) -> None:
        self.spec, self.limits, self.values = spec, limits, values

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"spec": self.spec, **({} if self.limits is None else {"limits": self.limits}), **self.values}

    def set_params(self, **params: Any) -> "SklearnKernel":
        self.spec, self.limits = params.pop("spec", self.spec), params.pop("limits", self.limits)
        self._require_symbols(params)
        self.values = {**self.values, **params}
        return self

    @property
    def hyperparameters(self) -> list[Hyperparameter]:
        """In the order in which their starts were given."""
        return [
            Hyperparameter(name, "numeric", self._bounds(name)) for name in self.values if name in self._names
        ]

    @property
    def _names(self) -> list[str]:
        return [symbol.name for symbol in symbols(_parsed(str(self.spec)))]

    def _require_symbols(self, names: Mapping[str, Any]) -> None:
        for name in names:
            if name not in self._names:
                raise ClaimError(f"{name} is not a parameter (there are: {', '.join(self._names) or 'none'})")

    def _bounds(self, name: str) -> Any:
        given = self.limits.get(name) if isinstance(self.limits, Mapping) else self.limits
        if given is None or isinstance(given, str) and given == "fixed":
            return given or DEFAULT_BOUNDS
        with suppress(TypeError, ValueError):
            low, high = map(float, given)
            if 0 < low <= high:
                return low, high
        raise ClaimError(
            f'the bounds of {name} must be "fixed" or (low, high) with 0 < low <= high, not {given!r}'
        )

    def validate(self) -> None:
        self._require_symbols({**self.values, **(self.limits if isinstance(self.limits, Mapping) else {})})
        self.values = {name: _positive(name, value) for name, value in self.values.items()}
        self._with_numbers([each.name for each in self.hyperparameters])
        self._with_numbers()

    def _with_numbers(self, kept: Any = ()) -> Spec:
        if missing := [name for name in self._names if name not in self.values]:
            example = ", ".join(f"{name}=1" for name in missing)
            raise ClaimError(
                f"{self.spec} needs a start for {', '.join(missing)}, as in to_sklearn({example})"
            )
        numbers = {
            var(name): term(Fraction(str(_positive(name, self.values[name]))))
            for name in self._names
            if name not in kept
        }
        return substituted(_parsed(str(self.spec)), numbers)

    def __call__(
        self, X: ArrayLike, Y: ArrayLike | None = None, eval_gradient: bool = False
    ) -> Matrix | tuple[Matrix, Matrix]:
        # Estimators pass the training data twice.
        spec, other = self._with_numbers(), None if Y is X else Y
        if not eval_gradient:
            return gram(spec, X, other)
        if not (free := [each.name for each in self.hyperparameters if not each.fixed]):
            return (matrix := gram(spec, X, other)), np.empty((*matrix.shape, 0))
        if other is not None:
            raise ClaimError("the gradient is that of k(X), so Y must be None")
        return gram_gradient(
            self._with_numbers(free), X, {var(name): float(self.values[name]) for name in free}
        )

    def diag(self, X: ArrayLike) -> Matrix:
        return gram_diagonal(self._with_numbers(), X)

    def is_stationary(self) -> bool:
        return False

    def __repr__(self) -> str:
        values = "".join(f", {name}={value:.3g}" for name, value in self.values.items())
        return f"SklearnKernel({self.spec!r}{values})"


def _positive(name: str, given: Any) -> float:
    with suppress(ClaimError):
        value = given if isinstance(given, Real) else exact_term(given).value
        if value is not None and not isinstance(value, bool) and 0 < float(value) < math.inf:
            return float(value)
    raise ClaimError(f"{name} must be a positive number, since its logarithm is tuned, and not {given!r}")
