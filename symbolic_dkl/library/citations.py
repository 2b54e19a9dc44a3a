"""The theorems that a user cites: rows of the library by name, and rows of the user's own."""

import difflib
import json
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from symbolic_dkl import library
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.kernel.rows import Row, rows_in
from symbolic_dkl.core.semantics.claim import DECLARATION_FIELDS, texts
from symbolic_dkl.core.syntax.parser import parse

TAGS = (
    "backward",
    "bound",
    "comparison",
    "congruence",
    "coordinates",
    "finite",
    "joint",
    "linear",
    "order",
    "rewrite",
    "sign",
)
KEYS = (
    "name",
    "claim",
    "given",
    "says",
    "source",
    "tags",
    "on",
    "beside",
    "events",
    "shapes",
    *DECLARATION_FIELDS,
)
# Only the library's own machinery reads these.
LIBRARY_KEYS = ("about", "lemmas", "cases", "uses", "infinite")
Citation = str | Mapping[str, Any]


def cited_rows(entries: Iterable[object]) -> tuple[Row, ...]:
    """Each is the name of a row, or a record that states a theorem of the user's own."""
    rows = tuple(dict.fromkeys(map(_cited_row, entries)))
    names = [row.name for row in rows]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ClaimError(f"two different theorems are named {twice[0]}")
    return rows


def with_files_read(entries: Iterable[object]) -> Iterator[object]:
    """A path, or a name that ends in `.toml`, stands for the rows of that file."""
    for entry in entries:
        if isinstance(entry, Path) or (isinstance(entry, str) and entry.lower().endswith(".toml")):
            yield from _records_in(Path(entry))
        else:
            yield entry


def _records_in(path: Path) -> list[Citation]:
    try:
        rows = rows_in.__wrapped__(path)
    except OSError as error:
        raise ClaimError(f"cannot read {path}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, UnicodeError, AttributeError, TypeError) as error:
        raise ClaimError(f"{path} is not a TOML file of theorems, in UTF-8: {error}") from None
    if not rows:
        raise ClaimError(f'{path} has no theorem: each is a [table] with a "claim"')
    return [{**row.record, "name": name} for name, row in rows.items()]


def _cited_row(entry: object) -> Row:
    name = entry.get("name") if isinstance(entry, Mapping) else entry
    if not isinstance(name, str):
        raise ClaimError('each of "cites" is the name of a theorem, or has a "name" and a "claim"')
    known = library.row_named(name)
    if not isinstance(entry, Mapping):
        if known is None:
            nearest = difflib.get_close_matches(name, [row.name for row in library.all_rows()], n=1)
            advice = f"did you mean {nearest[0]}?" if nearest else "state it with a name and a claim"
            raise ClaimError(f"no theorem is named {name} ({advice})")
        return known
    try:
        own = _own_row(json.dumps(dict(entry), default=str))
    except ClaimError as error:
        raise ClaimError(f"in the theorem {name}: {error}") from None
    if known and known.statement.formula is not own.statement.formula:
        raise ClaimError(f"{name} is the name of another theorem in the library: choose a new name")
    return known or own


@lru_cache(maxsize=500)
def _own_row(text: str) -> Row:
    record = json.loads(text)
    # A misspelt `given` would grant the theorem without its hypotheses.
    if strangers := [key for key in record if key not in (*KEYS, *LIBRARY_KEYS)]:
        raise ClaimError(f'"{strangers[0]}" is not one of the keys {", ".join(KEYS)}')
    if strangers := [tag for tag in texts(record, "tags") if tag not in TAGS]:
        raise ClaimError(f'"{strangers[0]}" is not one of the tags {", ".join(TAGS)}')
    row = Row(record["name"], record)
    for pattern in (*texts(record, "on"), *texts(record, "beside")):
        parse(pattern, row.claim.declared)
    if {"rewrite", "linear"} & set(texts(record, "tags")) and row.claim.goal.op != "==":
        raise ClaimError("only an equation can have the tag rewrite or linear")
    _ = row.sure_statement
    return row
