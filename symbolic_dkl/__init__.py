"""Check the steps of a proof, with verdicts that a trusted core certifies.

PYTEST_DONT_REWRITE: the package holds a pytest plugin, and may be imported before pytest starts.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "ClaimError",
    "Kernel",
    "Result",
    "arccos",
    "ard",
    "check",
    "convex_combination",
    "custom",
    "dual",
    "erf",
    "exponential",
    "from_input",
    "gaussian",
    "gelu",
    "kernel",
    "laplacian",
    "linear",
    "linear_combination",
    "matern",
    "normalize",
    "ntk",
    "polynomial",
    "rational_quadratic",
    "repeat",
    "skip",
    "span",
]

_HOMES = {
    "ClaimError": "core.errors",
    "Result": "verdicts.result",
    "check": "checker.api",
    "Kernel": "kernels.kernel",
    "kernel": "kernels.kernel",
}
_HOMES |= {name: "kernels.layers" for name in __all__ if name not in _HOMES}

if TYPE_CHECKING:
    from symbolic_dkl.checker.api import check
    from symbolic_dkl.core.errors import ClaimError
    from symbolic_dkl.kernels.kernel import Kernel, kernel
    from symbolic_dkl.kernels.layers import (
        arccos,
        ard,
        convex_combination,
        custom,
        dual,
        erf,
        exponential,
        from_input,
        gaussian,
        gelu,
        laplacian,
        linear,
        linear_combination,
        matern,
        normalize,
        ntk,
        polynomial,
        rational_quadratic,
        repeat,
        skip,
        span,
    )
    from symbolic_dkl.verdicts.result import Result
else:
    # Names load on first use, so that the command line and its workers import only what they need.
    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
