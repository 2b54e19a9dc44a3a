"""Files of one JSON object a line, read one line at a time. A bad line spoils only itself."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from symbolic_dkl.core.errors import ClaimError

STANDARD_INPUT = "-"
MAX_LINE_LENGTH = 50_000_000
# Bytes that did not decode, and the zero bytes of UTF-16.
_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")


class Line(NamedTuple):
    file: str
    number: int
    text: str

    @property
    def place(self) -> str:
        return f"{self.file}:{self.number}"

    def record(self) -> dict[str, Any]:
        """The line's object, or a `ClaimError`."""
        if len(self.text) > MAX_LINE_LENGTH:
            raise ClaimError(f"the line is longer than the limit of {MAX_LINE_LENGTH} characters")
        if _NOT_UTF8.search(self.text):
            raise ClaimError("the line is not UTF-8 text: save the file as UTF-8")
        try:
            value = json.loads(
                self.text, object_pairs_hook=_object, parse_float=_finite, parse_constant=_finite
            )
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at column {error.pos + 1}"
            raise ClaimError(f"the line is not JSON ({cause}); {_EXPECTED}") from None
        except RecursionError:
            raise ClaimError("the line's JSON is nested too deeply") from None
        except ValueError as error:
            raise ClaimError(str(error)) from None
        if not isinstance(value, dict):
            raise ClaimError(f"the line is not a JSON object; {_EXPECTED}")
        return value


_EXPECTED = 'each line must be one whole object, such as {"claim": "x**2 >= 0"}'


def identifier(record: dict[str, Any]) -> str | float | None:
    """The field `id`, which goes back out with the answer."""
    if not isinstance(found := record.get("id"), str | int | float | None):
        raise ClaimError('"id" must be text or a number')
    return found


def read_lines(path: str | Path) -> Iterator[Line]:
    """The lines that are not blank. "-" is standard input. A file with none is an error."""
    piped = path == STANDARD_INPUT
    name, empty = "<stdin>" if piped else str(path), True
    try:
        with open(
            0 if piped else path, encoding="utf-8", errors="surrogateescape", closefd=not piped
        ) as file:
            for number, text in enumerate(_bounded_lines(file), start=1):
                # Files joined with `cat` have a byte-order mark on more lines than the first.
                if text := text.lstrip("\ufeff").rstrip():
                    empty = False
                    yield Line(name, number, text)
    except OSError as error:
        raise ClaimError(f"cannot read {name}: {error.strerror}") from None
    if empty:
        raise ClaimError(f"{name} is empty")


def count_lines(path: str | Path) -> int | None:
    """How many lines `read_lines` gives, unless counting would use them up."""
    return sum(1 for _ in read_lines(path)) if path != STANDARD_INPUT and Path(path).is_file() else None


def _bounded_lines(file: TextIO) -> Iterator[str]:
    """Of a line past the limit, only enough is kept to show that it is."""
    while line := file.readline(2 * MAX_LINE_LENGTH):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = file.readline(MAX_LINE_LENGTH)
        yield line


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the field {json.dumps(repeated)} is there more than once")
    return found


def _finite(literal: str) -> float:
    if not math.isfinite(number := float(literal)):
        raise ValueError(f"{literal[:30]} is not a finite number")
    return number
