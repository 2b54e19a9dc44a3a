"""Lemmas as rows, by subject. None is trusted: a proof that uses a lemma holds the lemma's own proof."""

import json
import tomllib
from functools import cache
from pathlib import Path

from symbolic_dkl.core.kernel.certificate import proof_from_json
from symbolic_dkl.core.kernel.rows import AXIOMS, Row, rows_in
from symbolic_dkl.core.kernel.rules import Proof

LEMMAS = Path(__file__).parent


@cache
def subjects() -> dict[Path, frozenset[str]]:
    """Each file of axioms or lemmas, with the operators and sorts that it is `about`. No row is read yet."""
    paths = (*sorted(AXIOMS.glob("*.toml")), *sorted(LEMMAS.glob("*.toml")))
    headers = (path.read_text(encoding="utf-8").partition("\n[")[0] for path in paths)
    return {path: frozenset(tomllib.loads(text)["about"]) for path, text in zip(paths, headers, strict=True)}


def rows_about(words: frozenset[str]) -> list[Row]:
    files = (path for path, about in subjects().items() if about & words)
    return [
        row for path in files for row in rows_in(path).values() if words.intersection(row.record["about"])
    ]


@cache
def lemmas() -> tuple[Row, ...]:
    return tuple(row for path in subjects() if path.parent == LEMMAS for row in rows_in(path).values())


def all_rows() -> list[Row]:
    return [row for path in subjects() for row in rows_in(path).values()]


def row_named(name: str) -> Row | None:
    files = (path for path in subjects() if path.stem == name.partition(".")[0])
    return next((rows_in(path)[name] for path in files if name in rows_in(path)), None)


def is_among(row: Row, folder: Path) -> bool:
    path = folder / f"{row.name.partition('.')[0]}.toml"
    return path in subjects() and rows_in(path).get(row.name) is row


def certificate_file(row: Row) -> Path:
    return LEMMAS / "certificates" / f"{row.name}.json"


@cache
def stored_proof(row: Row) -> Proof | None:
    """None if the lemma has not been proved as it now stands."""
    path = certificate_file(row)
    stored = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    is_current = stored.get("statement") == str(row.statement.formula)
    return proof_from_json(stored["certificate"]) if is_current else None
