"""Where in its author's file a part of a derivation was written."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager

from symbolic_dkl.core.errors import ClaimError


def caller() -> str:
    """The file and line that called the constructor whose field this fills."""
    frame = inspect.currentframe()
    # Generated constructors have no file, and those of this package are not the author's.
    while frame and (
        frame.f_code.co_filename == "<string>"
        and frame.f_code.co_name == "__init__"
        or frame.f_globals.get("__package__") == __package__
        or frame.f_globals.get("__name__") == "dataclasses"
    ):
        frame = frame.f_back
    return f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else ""


class LocatedError(ClaimError):
    """An error that already names its place."""


@contextmanager
def located_at(place: str) -> Iterator[None]:
    try:
        yield
    except LocatedError:
        raise
    except ClaimError as error:
        raise LocatedError(f"{place}: {error}") from None
