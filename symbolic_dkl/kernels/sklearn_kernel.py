"""A spec as a scikit-learn kernel. Only this module imports scikit-learn."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.gaussian_process.kernels import Kernel

from symbolic_dkl.kernels.gram import gram, gram_diagonal
from symbolic_dkl.kernels.gram.data import Matrix
from symbolic_dkl.kernels.parser import parse_spec


class SklearnKernel(Kernel):  # type: ignore[misc]
    """Its one parameter is the text of the spec, so a grid search can vary `kernel__spec`."""

    def __init__(self, spec: str) -> None:
        self.spec = spec

    def __call__(
        self, X: ArrayLike, Y: ArrayLike | None = None, eval_gradient: bool = False
    ) -> Matrix | tuple[Matrix, Matrix]:
        # Estimators pass the training data twice.
        matrix = gram(parse_spec(str(self.spec)), X, None if Y is X else Y)
        return (matrix, np.empty((*matrix.shape, 0))) if eval_gradient else matrix

    def diag(self, X: ArrayLike) -> Matrix:
        return gram_diagonal(parse_spec(str(self.spec)), X)

    def is_stationary(self) -> bool:
        return False

    def __repr__(self) -> str:
        return f"SklearnKernel({self.spec!r})"
