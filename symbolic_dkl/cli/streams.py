"""Standard streams that may be closed, full or without a reader. None of that may look like a verdict."""

import io
import os
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class OutputLost(Exception):
    """Standard output cannot be written. Typer and Rich would turn an `OSError` into status 1."""


class _Guarded(io.FileIO):
    """After a write has failed, the rest goes nowhere. Only the loss of standard output ends the run."""

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            if self.fileno() == 1:
                raise OutputLost(f"cannot write to standard output: {error.strerror}") from error
            return super().write(data)


def guard() -> None:
    """Call this before any file or pipe is opened, which would take the number of a closed stream."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if stream is None:
            os.open(os.devnull, os.O_RDONLY)  # It gets the lowest free number, and refuses to be written.
    sys.stdout, sys.stderr = _guarded(sys.stdout, 1), _guarded(sys.stderr, 2)


def _guarded(stream: TextIO | None, number: int) -> TextIO:
    if isinstance(stream, io.TextIOWrapper) and stream.isatty():
        stream.reconfigure(errors="backslashreplace")
        return stream
    raw = io.BufferedWriter(_Guarded(number, "w", closefd=False))
    encoding = stream.encoding if stream else None
    return io.TextIOWrapper(raw, encoding, "backslashreplace", line_buffering=True)
