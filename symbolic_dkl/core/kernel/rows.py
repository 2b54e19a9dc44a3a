"""Rows: general statements written as claims. Those in `core/axioms` are trusted, and the core knows them."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.kernel.instantiation import Values, instantiated
from symbolic_dkl.core.semantics.claim import Claim, read_claim
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.semantics.null_sets import fragile_names
from symbolic_dkl.core.semantics.premises import finiteness, hypotheses
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import all_of, conjuncts
from symbolic_dkl.core.syntax.sorts import Sort

AXIOMS = Path(__file__).parents[1] / "axioms"
# What a proof trusts, in front of the name of a cited theorem: one that the core knows, or one of the user's.
CITED, GRANTED = "cited:", "granted:"


@dataclass(frozen=True, eq=False)
class Row:
    """A claim's record, with a name. One that has a `source` is a cited theorem."""

    name: str
    record: Mapping[str, Any]

    @property
    def source(self) -> str | None:
        return self.record.get("source")

    @cached_property
    def claim(self) -> Claim:
        return read_claim(self.record)

    @cached_property
    def statement(self) -> Statement:
        """Exactly what the verdict `proved` would say of the claim."""
        if self.claim.goal.op == "Lesssim":
            raise ClaimError("a rate cannot be cited, since its factor depends on names: state the factor")
        premises = conjuncts(all_of(hypotheses(self.claim), finiteness(self.claim)))
        return Statement(premises, meaning(self.claim.goal), (CITED + self.name,) if self.source else ())

    @cached_property
    def sure_statement(self) -> Statement:
        """That of a user's theorem, which may be meant almost surely and is then used for any terms."""
        names = (x for x in fragile_names(self.statement.conclusion) if not x.random)
        if many := sorted(x.name for x in names if x.sort not in (Sort.INTEGER, Sort.FINITE_SET)):
            raise ClaimError(f"it may fail on a null set for each {many[0]}: say that its Probability is 1")
        return self.statement


@cache
def rows_in(path: Path) -> dict[str, Row]:
    """A file's tables, named `subject.table` after it. Each inherits the keys that stand above the first.

    Each entry of a table's `also` is a further row, with some keys changed: the same law for vectors, say.
    """
    entries = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    tables = {key: entry for key, entry in entries.items() if isinstance(entry, dict) and "claim" in entry}
    shared = {key: entry for key, entry in entries.items() if key not in tables}
    records = {}
    for key, table in tables.items():
        records[f"{path.stem}.{key}"] = record = shared | table
        records |= {f"{path.stem}.{key}.{k}": record | v for k, v in record.pop("also", {}).items()}
    return {name: Row(name, record) for name, record in records.items()}


def trusted_row(name: str) -> Row:
    files = (path for path in AXIOMS.glob("*.toml") if path.stem == name.partition(".")[0])
    found = [rows_in(path)[name] for path in files if name in rows_in(path)]
    require(found, f"there is no axiom or cited theorem named {name}")
    return found[0]


@theorem
def row(name: str, values: Values) -> Statement:
    """An axiom or a cited theorem, for other terms."""
    return instantiated(_trusted_statement(name), values)


@cache
def _trusted_statement(name: str) -> Statement:
    return trusted_row(name).statement
