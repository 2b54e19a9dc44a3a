"""Check the steps of a proof, with verdicts that a small core certifies."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["ClaimError", "Result", "check"]

_HOMES = {"ClaimError": "core.errors", "Result": "checker.result", "check": "checker.api"}

if TYPE_CHECKING:
    from symbolic_dkl.checker.api import check
    from symbolic_dkl.checker.result import Result
    from symbolic_dkl.core.errors import ClaimError
else:
    # Names load on first use, so that the command line and its workers import only what they need.
    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
