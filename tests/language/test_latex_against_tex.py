"""Macros, conditionals and inputs give the digits that TeX sets, or a symbol with no value."""

import shutil

import pytest

from fuzz.macros import compared


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")
def test_generated_programs():
    displays = compared(range(150))
    assert [display for display in displays if display[1] not in (None, display[2])] == []
    assert sum(read is not None for _, read, _ in displays) > 0.7 * len(displays)
