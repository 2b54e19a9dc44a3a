"""The steps of a kernel in LaTeX, with the depth of a recurrence as a superscript."""

import re
from collections.abc import Sequence
from typing import Any

import sympy
from sympy.printing.precedence import PRECEDENCE

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.kernels.steps import Step
from symbolic_dkl.language.sympy_terms import to_sympy
from symbolic_dkl.language.written_expr import WrittenLatex

_HEADS = {"T": r"\Theta", "U": r"\Theta_{xx}", "V": r"\Theta_{yy}", "l": r"\ell"}


def aligned(steps: Sequence[Step]) -> str:
    printer = _Printer(_names(steps))
    lines = [f"{printer.written(step.symbol)} &= {printer.written(step.term)}" for step in steps]
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"


def _names(steps: Sequence[Step]) -> dict[str, str]:
    """The first recurrence needs no number."""
    counters = (name.name for step in steps if step.symbol.op == "index" for name in step.symbol.free)
    families = {
        step.symbol.name for step in steps if step.symbol.op == "index" and step.symbol.args[-1].value == 0
    }
    everything = dict.fromkeys((*(step.symbol.name for step in steps), *counters))
    parts = {name: found.groups() for name in everything if (found := re.fullmatch(r"(\w)(\d+)(_*)", name))}
    first = min((int(parts[name][1]) for name in families), default=None)
    names = {}
    for name, (letter, number, suffix) in parts.items():
        head = _HEADS.get(letter, letter) + "'" * len(suffix)
        names[name] = (
            head
            if int(number) == first
            else f"{{{head}}}_{{{number}}}"
            if "_" in head
            else f"{head}_{{{number}}}"
        )
    return names


class _Printer(WrittenLatex):
    def __init__(self, names: dict[str, str]) -> None:
        super().__init__({"order": "none", "inv_trig_style": "full"})
        self.names = names

    def written(self, term: Term) -> str:
        return str(self.doprint(to_sympy(term)))

    def _print_Symbol(self, symbol: Any, style: str = "plain") -> str:
        return self.names.get(symbol.name) or str(super()._print_Symbol(symbol, style))

    def _print_Indexed(self, entry: Any) -> str:
        name, position = entry.base.name, ", ".join(map(self._print, entry.indices))
        return f"{self.names[name]}^{{({position})}}" if name in self.names else f"{name}_{{{position}}}"

    def parenthesize(self, item: Any, level: int, is_neg: bool = False, strict: bool = False) -> str:
        if isinstance(item, sympy.Indexed) and level >= PRECEDENCE["Pow"]:
            return rf"\left({self._print(item)}\right)"
        return str(super().parenthesize(item, level, is_neg, strict))
