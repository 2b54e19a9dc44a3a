"""The optional libraries of the notebook views."""

from importlib import import_module
from typing import Any


def extra(module: str) -> Any:
    """The module, or an error that says how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        library = module.partition(".")[0]
        raise ModuleNotFoundError(
            f"this view needs {library}, from the notebook extra of symbolic-dkl: "
            'in a clone, run pip install ".[notebook]"',
            name=library,
        ) from error
