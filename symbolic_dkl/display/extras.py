"""The optional libraries of the views."""

from importlib import import_module
from typing import Any

_EXTRAS = {"matplotlib": "notebook", "ipywidgets": "notebook", "pygraphviz": "graph"}


class MissingExtra(ModuleNotFoundError):
    """Its message says how to install the library."""


def extra(module: str) -> Any:
    try:
        return import_module(module)
    # A compiled library may be there and still fail to load.
    except ImportError as error:
        library = module.partition(".")[0]
        raise MissingExtra(
            f"this view needs {library}, from the {_EXTRAS[library]} extra of symbolic-dkl: "
            f'in a clone, run pip install ".[{_EXTRAS[library]}]"',
            name=library,
        ) from error
