r"""The name that a letter gets from its font, accent, marks and subscript: `\hat{R}_S` is `R_hat_S`."""

import re
import unicodedata
from dataclasses import replace

from symbolic_dkl.language.latex.formulas import symbols
from symbolic_dkl.language.latex.formulas.atoms import NAME, NUMBER, TEXT, Atom, kinds, sole
from symbolic_dkl.language.latex.tokens import Token

_MARKS = {"*": "star", r"\star": "star", r"\prime": "prime"}
_LABEL_SIGNS = {**_MARKS, r"\max": "max", r"\min": "min", r"\infty": "infty", "+": "plus", "-": "minus"}
_CONNECTIVES = {"and": r"\land", "or": r"\lor"}


def letter(token: Token) -> Atom | None:
    name = token.text if re.fullmatch("[A-Za-z]", token.text) else symbols.GREEK.get(token.text)
    return Atom(NAME, token.offset, name, token.text) if name else None


def word(font: Token, tokens: list[Token]) -> Atom:
    r"""What `\mathrm{...}`, `\text{...}` and their kin hold: an operator, a name, or prose."""
    text, end = "", 0
    for token in tokens:
        text += " " * (bool(text) and token.offset > end and token.text != r"\_") + _character(token.text)
        end = token.offset + len(token.text)
    if text in _CONNECTIVES:
        return Atom(_CONNECTIVES[text], font.offset, text)
    if font.text != r"\mathit" and text in symbols.OPERATOR_WORDS and "_" not in text:
        return Atom(symbols.OPERATOR_WORDS[text], font.offset, text, font=font.text)
    if text == "e":
        return Atom(NAME, font.offset, text, text)
    is_name = text.isidentifier() and (font.text not in symbols.PROSE or text[0].isupper())
    spelling = (font.text if font.text == r"\mathit" else r"\mathrm") + f"{{{text}}}"
    return Atom(NAME if is_name else TEXT, font.offset, text, spelling, font.text)


def _character(text: str) -> str:
    if text not in symbols.GREEK:
        return "_" if text == r"\_" else text
    case = "CAPITAL" if text[1].isupper() else "SMALL"
    spelled = text[1:].removeprefix("var").upper().replace("LAMBDA", "LAMDA")
    return "ℓ" if text == r"\ell" else unicodedata.lookup(f"GREEK {case} LETTER {spelled}")


def decorated(command: Token, argument: list[Atom]) -> Atom:
    if kinds(argument) in ([NAME], [NUMBER]) and argument[0].sup is None:
        base = argument[0]
        name = f"{base.text}_{symbols.DECORATIONS[command.text]}"
        if name in symbols.OPERATOR_WORDS:
            return Atom(symbols.OPERATOR_WORDS[name], command.offset, sub=base.sub)
        if base.kind == NAME:
            spelling = f"{command.text}{{{base.spelling}}}"
            return replace(base, offset=command.offset, text=name, spelling=spelling)
    if all(atom.is_plain_name for atom in argument) and command.text == r"\mathbf":
        return word(command, [Token(atom.spelling, atom.offset) for atom in argument])
    return Atom(command.text, command.offset, f"{command.text}{{...}}")


def gradient(function: Atom, nabla: Token) -> Atom:
    name, spelling = f"nabla_{function.text}", rf"\nabla {function.spelling}"
    return replace(function, offset=nabla.offset, text=name, spelling=spelling)


def with_marks(atom: Atom) -> Atom:
    """A star or a prime in the superscript is part of the name."""
    if (
        atom.kind == NAME
        and atom.sup
        and len(atom.sup) < 10
        and all(sole([mark], *_MARKS) for mark in atom.sup)
    ):
        for mark in atom.sup:
            atom.text += f"_{_MARKS[mark.kind]}"
            atom.spelling += "'" if mark.kind == r"\prime" else f"^{mark.kind}"
        atom.sup = None
    return atom


def label(subscript: list[Atom]) -> str | None:
    """The subscript as part of a name, unless it holds arithmetic or the like."""
    if len(subscript) == 1 and (sign := sole(subscript, *_LABEL_SIGNS)):
        return _LABEL_SIGNS[sign.kind]
    pieces = []
    for atom in subscript:
        is_text = atom.kind in (NAME, NUMBER, TEXT) or bool(atom.font)
        inner = "" if atom.sub is None else label(atom.sub)
        if not (is_text or atom.kind == ",") or atom.sup is not None or inner is None:
            return None
        pieces.append((atom.text if is_text else "_") + (f"_{inner}" if inner else ""))
    text = "".join(pieces)
    return text if text and f"x{text}".isidentifier() else None


def with_label(atom: Atom) -> Atom | None:
    """The name with its subscript taken in, if that can be a label."""
    if atom.kind != NAME or atom.sub is None or (text := label(atom.sub)) is None:
        return None
    typed = "".join(part.spelling if part.kind == NAME and not part.font else "" for part in atom.sub)
    # d_{max} and d_\mathrm{max} are one spelling, but x_{\alpha} and x_{alpha} are two.
    shown = typed if "\\" in typed and len(atom.sub) == 1 and atom.sub[0].sub is None else text
    return replace(atom, text=f"{atom.text}_{text}", spelling=f"{atom.spelling}_{{{shown}}}", sub=None)


def is_word(subscript: list[Atom]) -> bool:
    r"""Whether a subscript is a label whatever the letters mean elsewhere: upright, or such as `max`."""
    if any(atom.font and atom.font != r"\mathit" for atom in subscript) or sole(subscript, *_LABEL_SIGNS):
        return all(atom.kind != NAME or atom.font for atom in subscript)
    return set(kinds(subscript)) == {NAME} and label(subscript) in ("min", "max", "opt", "init", "avg")
