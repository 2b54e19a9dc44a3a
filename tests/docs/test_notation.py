"""The tables of docs/notation.md say what the reader does."""

import re
from pathlib import Path

import pytest

from symbolic_dkl.core.syntax.parser import MAX_DEPTH, MAX_DIGITS
from symbolic_dkl.language.latex.documents import displays, files, loading, outline
from symbolic_dkl.language.latex.formulas import Notation, Written
from symbolic_dkl.language.latex.macros.library import PACKAGES
from symbolic_dkl.language.latex.tokens import tokenize

PAGE = (Path(__file__).parents[2] / "docs" / "notation.md").read_text()


def rows():
    for table in re.findall(r"(?:^\|.*\n)+", PAGE, re.MULTILINE):
        heads, _, *lines = (line[1:-1].split(" | ") for line in table.splitlines())
        yield from (dict(zip(map(str.strip, heads), map(str.strip, cells), strict=True)) for cells in lines)


def codes(cell):
    return re.findall("`([^`]*)`", cell)


@pytest.mark.parametrize("row", [row for row in rows() if "Written" in row], ids=lambda row: row["Written"])
def test_a_form_is_read_as_shown(row):
    formulas = [tokenize(code) for code in codes(row.get("Elsewhere", "") + row["Written"])]
    readings = Notation(formulas).read(formulas[-1])
    written = [Written([reading.term], [reading]) for reading in readings]
    shown = codes(row["Read as"] + row.get("Or as", ""))
    assert [one.texts[0] for one in written[: len(shown)]] == shown
    assert "Given" not in row or written[0].implied == codes(row["Given"])


def test_all_displays_and_packages_are_listed():
    listed = {row["Kind"]: codes(row["Read"]) for row in rows() if "Read" in row}
    assert listed["Displays"][2:] == displays.SUPPORTED.split("|")
    assert listed["Packages"] == sorted(PACKAGES)


def test_the_limits_are_those_of_the_reader():
    limits = [files.MAX_CHARACTERS, loading.MAX_OPEN_FILES, outline.MAX_NESTING, MAX_DEPTH, MAX_DIGITS]
    assert [row["Value"] for row in rows() if "Limit" in row] == [f"{limit:,}" for limit in limits]
