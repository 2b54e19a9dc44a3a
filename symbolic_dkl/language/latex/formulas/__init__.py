"""From the tokens of formulas to terms, under what a document shows of its notation."""

from symbolic_dkl.language.latex.formulas.assembly import Assembled, Written, assemble
from symbolic_dkl.language.latex.formulas.declarations import Declaration, name_of
from symbolic_dkl.language.latex.formulas.entries import whole_names
from symbolic_dkl.language.latex.formulas.lowering.context import SIZED, stem
from symbolic_dkl.language.latex.formulas.notation import Notation, letters_of
from symbolic_dkl.language.latex.formulas.readings import Reading

__all__ = [
    "SIZED",
    "Assembled",
    "Declaration",
    "Notation",
    "Reading",
    "Written",
    "assemble",
    "letters_of",
    "name_of",
    "stem",
    "whole_names",
]
