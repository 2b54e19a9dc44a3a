"""Every axiom, lemma and cited theorem, in finite models. ROW_EFFORT multiplies the search."""

import os
import random
import re
import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from abstract_reference import Drawn, Unclear, Undefined

from symbolic_dkl import library
from symbolic_dkl.checker.lemmas import has_certificate
from symbolic_dkl.core.syntax.terms import size_names, subterms
from symbolic_dkl.counterexamples import find_fault
from symbolic_dkl.counterexamples.certify import certify_one_of
from symbolic_dkl.library.citations import KEYS, LIBRARY_KEYS, TAGS
from symbolic_dkl.prover.engine.context import Effort
from symbolic_dkl.prover.engine.laws import Law
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.certification import certified, within

EFFORT = int(os.environ.get("ROW_EFFORT", "1"))
ROWS = {row.name: row for row in library.all_rows()}
GUARDS = [
    (name, guard)
    for name, row in ROWS.items()
    for guard in row.record.get("given", ())
    # A lemma has a proof, so a needless guard only makes it weaker.
    if guard not in row.record.get("infinite", ()) and (EFFORT > 1 or row not in library.lemmas())
]


WITNESSES = {
    (name, entry["without"]): dict(part.strip().split(" = ") for part in re.split("[;\n]", entry["model"]))
    for entry in tomllib.loads(Path(__file__).with_name("guard_witnesses.toml").read_text())["witness"]
    for name in entry["rows"]
}


def fault_in(claim, model):
    """A model that serves several rows has entries to spare."""
    uses = (node for formula in (claim.goal, *claim.given) for node in subterms(formula))
    named = (*(node for node in uses if node.args), *claim.variables)
    names = {(node.name, node.op == "index") for node in named} | {("Probability", False)}
    model = {key: value for key, value in model.items() if (key.partition("[")[0], "[" in key) in names}
    search = new_search(20_000)
    found = (certify_one_of(claim, [model], v, search, Effort.THOROUGH) for v in ("refuted", "undefined"))
    return next((certified(claim, certificate) for certificate in found if certificate), None)


def fault(claim, steps):
    search = new_search(steps)
    for effort in (Effort.ROUTINE, Effort.THOROUGH, Effort.EXHAUSTIVE):
        if found := within(search, search.steps, lambda effort=effort: find_fault(claim, search, effort)):
            return certified(claim, found)
    return None


@pytest.mark.parametrize("name", ROWS)
def test_a_row_is_well_formed(name):
    row = ROWS[name]
    assert set(row.record) <= {*KEYS, *LIBRARY_KEYS}
    assert row.record["says"] and set(row.record.get("tags", ())) <= set(TAGS)
    assert set(row.record.get("infinite", ())) <= set(row.record.get("given", ()))
    for pattern in Law(row).triggers:
        assert list(Law(row).matches(pattern, pattern))


def test_no_two_rows_share_a_name():
    assert len(ROWS) == len(library.all_rows())


@pytest.mark.parametrize("row", library.lemmas(), ids=lambda row: row.name)
def test_a_lemma_has_a_certificate(row):
    assert not row.source and has_certificate(row), "run `make lemmas`"


def test_no_certificate_is_left_over():
    files = set((library.LEMMAS / "certificates").glob("*.json"))
    assert files == set(map(library.certificate_file, library.lemmas()))


@pytest.mark.parametrize(
    "name", [name for name, row in ROWS.items() if EFFORT > 1 or row not in library.lemmas()]
)
def test_a_row_holds_in_finite_models(name):
    claim = ROWS[name].claim
    assert fault(claim, 300 * EFFORT) is None
    # The evaluator does not tie a size to the number of that name.
    counts_entries = any(v.name in size_names(claim.goal) for f in (claim.goal, *claim.given) for v in f.free)
    for seed in range(0 if counts_entries else 10 * EFFORT):
        model = Drawn(random.Random(seed))
        with suppress(Unclear, Undefined):
            assert not model.meets(claim.given, 20) or model.surely(claim.goal), model.entries


@pytest.mark.parametrize(("name", "guard"), GUARDS)
def test_a_row_fails_without_a_guard(name, guard):
    row = ROWS[name]
    kept = tuple(g for source, g in zip(row.record["given"], row.claim.given, strict=True) if source != guard)
    claim, model = replace(row.claim, given=kept), WITNESSES.get((name, row.record["given"].index(guard)))
    assert (fault_in(claim, model) if model else fault(claim, 12_000)) is not None, (
        "give a model in guard_witnesses.toml, or list it under `infinite` if no finite model can show it"
    )
