"""The bridge to scikit-learn, which is optional."""

from typing import TYPE_CHECKING, Any

from symbolic_dkl.kernels.spec import text

if TYPE_CHECKING:
    from symbolic_dkl.kernels.kernel import Kernel


def to_sklearn(kernel: "Kernel") -> Any:
    """A value for the `kernel` argument of SVC, KernelRidge, GaussianProcessRegressor and their like."""
    try:
        from symbolic_dkl.kernels.sklearn_kernel import SklearnKernel
    except ModuleNotFoundError as error:
        raise ImportError("to_sklearn() needs the extra 'sklearn': pip install scikit-learn") from error
    return SklearnKernel(text(kernel.spec))
