"""The bridge to scikit-learn, which is optional."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from symbolic_dkl.kernels.spec import Repeat, nodes

if TYPE_CHECKING:
    from symbolic_dkl.kernels.kernel import Kernel


def to_sklearn(kernel: "Kernel", starts: Mapping[str, Any], bounds: Any) -> Any:
    """A value for the `kernel` argument of SVC, KernelRidge, GaussianProcessRegressor and their like."""
    try:
        from symbolic_dkl.kernels.sklearn_kernel import SklearnKernel
    except ModuleNotFoundError as error:
        raise ImportError("to_sklearn() needs the extra 'sklearn': pip install scikit-learn") from error
    # A depth is a whole number, which no gradient can tune.
    depths = {
        name.name for node in nodes(kernel.spec) if isinstance(node, Repeat) for name in node.depth.free
    }
    fixed = kernel.subs({name: value for name, value in starts.items() if name in depths})
    tuned = SklearnKernel(
        str(fixed), bounds, **{name: value for name, value in starts.items() if name not in depths}
    )
    # Bad input is reported now, and not in the middle of a fit.
    tuned.validate()
    return tuned
