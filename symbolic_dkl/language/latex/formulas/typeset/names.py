r"""The name that a letter gets from its font, accent, marks and label: `\hat{R}_{\max}` is `R_hat_max`."""

import re
import unicodedata
from dataclasses import replace

from symbolic_dkl.language.latex.formulas.typeset import symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    COMMAND,
    CONNECTIVES,
    NAME,
    NUMBER,
    TEXT,
    Atom,
    Atoms,
    every,
    kinds,
    latex,
    sole,
)
from symbolic_dkl.language.latex.tokens import Token

_MARKS = {"*": "star", r"\star": "star", r"\prime": "prime"}
_LABEL_SIGNS = {
    **{**_MARKS, "+": "plus", "-": "minus"},
    **{
        sign: sign[1:]
        for sign in symbols.commands("max min sup inf infty pm emptyset bot circ log exp dagger")
    },
}
_DECORATIONS = {*symbols.FONTS.values(), *symbols.ACCENTS.values()}
_SMALL_WORDS = re.compile(
    "if|for|where|when|with|otherwise|else|then|as|is|are|in|on|of|to|by|not|all|any|some|given|convex"
)
_SHORT_LABELS = re.compile("min|max|opt|avg|out|new|old|est|val|err|reg|emp|ref|tot|sup|inf|app|gen|pop")


def name(text: str, offset: int, spelling: str, font: str = "") -> Atom:
    return Atom(NAME, offset, text, spelling, font, root=text)


def letter(token: Token) -> Atom | None:
    is_latin = len(token.text) == 1 and token.text.isascii() and token.text.isalpha()
    text = token.text if is_latin else symbols.GREEK.get(token.text)
    return name(text, token.offset, token.text) if text else None


def word(font: Token, tokens: list[Token]) -> Atom:
    r"""What `\mathrm{...}`, `\text{...}` and their kin hold: an operator, a name, or prose."""
    text, end = "", 0
    for token in tokens:
        is_apart = bool(text) and token.offset > end and token.text != r"\_" and font.text in symbols.PROSE
        text += " " * is_apart + _character(token.text)
        end = token.offset + len(token.text)
    is_bold = any(token.text in (r"\bf", r"\textbf") for token in tokens)
    return spelled_word(" ".join(text.split()), Token(r"\textbf", font.offset) if is_bold else font)


def spelled_word(text: str, font: Token) -> Atom:
    if text in CONNECTIVES:
        return Atom(TEXT if font.text == r"\mathit" else text, font.offset, text)
    joined = text.replace(" ", "")
    if joined in symbols.OPERATOR_WORDS and "_" not in text and (font.text != r"\mathit" or text[1:]):
        return Atom(symbols.OPERATOR_WORDS[joined], font.offset, text, font=font.text)
    if text == "e":
        return name(text, font.offset, text)
    spelling = (font.text if font.text == r"\mathit" else r"\mathrm") + f"{{{text}}}"
    identifier = re.sub(r"(?<=\w)-(?=\w)", "_", text)
    if not identifier.isidentifier() or (_SMALL_WORDS.fullmatch(text) and font.text != r"\mathit"):
        return Atom(NUMBER if text.isascii() and text.isdigit() else TEXT, font.offset, text, font=font.text)
    if len(text) == 1 and font.text != r"\mathit":
        style = {r"\textbf": "bold", r"\mathsf": "sf", r"\mathtt": "tt"}.get(font.text)
        if style and text != "T":
            return name(f"{text}_{style}", font.offset, f"{font.text}{{{text}}}")
    return name(identifier, font.offset, spelling, font.text)


def _character(text: str) -> str:
    if text in symbols.GREEK:
        case = "CAPITAL" if text[1].isupper() else "SMALL"
        spelled = text[1:].removeprefix("var").upper().replace("LAMBDA", "LAMDA")
        try:
            return unicodedata.lookup(f"GREEK {case} LETTER {spelled}")
        except KeyError:
            return "ℓ" if text == r"\ell" else text[1:]
    if text in ("{", "}", *symbols.WORD_FONTS, *symbols.FONT_SWITCHES):
        return ""
    return "_" if text == r"\_" else text[1:] if text[1:] in (*symbols.OPERATOR_WORDS, "arg") else text


def accented(command: Token, argument: Atoms) -> Atom:
    if kinds(argument) == [r"\nabla"]:
        return replace(argument[0], offset=command.offset, spelling=rf"{command.text}{{\nabla}}")
    if letter := {symbols.EXPECTATION: "E", symbols.PROBABILITY: "P"}.get("".join(kinds(argument))):
        plain = name(f"{letter}_bb", command.offset, rf"\mathbb{{{letter}}}")
        argument = [replace(plain, sub=argument[0].sub, sup=argument[0].sup)]
    base = argument[0] if kinds(argument) == [NAME] else None
    if base is None or base.sup is not None:
        return Atom(COMMAND, command.offset, command.text, parts=[argument])
    text, spelling = f"{base.text}_{symbols.ACCENTS[command.text]}", f"{command.text}{{{base.spelling}}}"
    return replace(base, offset=command.offset, text=text, spelling=spelling)


def in_font(command: Token, argument: Atoms) -> Atoms:
    font = symbols.FONTS[command.text]
    typed = "".join(
        atom.text if atom.kind in (NAME, NUMBER) and not atom.has_scripts else " " for atom in argument
    )
    if len(argument) > 1 and typed.isalpha() and (font != "bold" or typed in symbols.OPERATOR_WORDS):
        return [spelled_word(typed, Token(r"\mathrm", command.offset))]
    if argument and (operator := symbols.OPERATOR_WORDS.get(f"{argument[0].text}_{font}")):
        return [replace(argument[0], kind=operator, offset=command.offset, text=font), *argument[1:]]
    for atom in argument if len(argument) == 1 else every(argument):
        if atom.kind == NAME and not atom.font and not atom.has_font(font):
            # The font comes first, so that its order with an accent does not matter.
            head, mark, tail = atom.text.partition("_")
            atom.text, atom.root = f"{head}_{font}{mark}{tail}", atom.root.replace(head, f"{head}_{font}", 1)
            atom.spelling = f"{command.text}{{{atom.spelling}}}"
    return argument


def with_marks(atom: Atom) -> Atom:
    """A star or a prime in the superscript is part of the name. So it is before a power, as in `x^{*2}`."""
    while atom.kind == NAME and atom.sup and sole(atom.sup[:1], *_MARKS) and len(atom.text) < 100:
        mark, *rest = atom.sup
        atom.text = atom.root = f"{atom.text}_{_MARKS[mark.kind]}"
        atom.spelling += "'" if mark.kind == r"\prime" else f"^{mark.kind}"
        atom.sup = rest[kinds(rest[:1]) == [","] :] or None
    return atom


def label(script: Atoms) -> str | None:
    """The script as part of a name, unless it holds arithmetic or the like."""
    if len(script) == 1 and (sign := sole(script, *_LABEL_SIGNS)):
        return _LABEL_SIGNS[sign.kind]
    pieces = []
    for atom in script:
        is_text = atom.kind in (NAME, NUMBER, TEXT) or bool(atom.font)
        inner = "" if atom.sub is None else label(atom.sub)
        if not (is_text or atom.kind == ",") or atom.sup is not None or inner is None:
            return None
        pieces.append((re.sub(r"\W", "_", atom.text) if is_text else "_") + (f"_{inner}" if inner else ""))
    text = "".join(pieces)
    return text if text and f"x{text}".isidentifier() else None


def with_label(atom: Atom, script: Atoms, mark: str = "_") -> Atom:
    """The name with a script taken in, which `label` accepts. `R_{hat}` is kept apart from `\\hat{R}`."""
    text = label(script) or ""
    joint = "_sup_" if mark == "^" else "_sub_" if text in _DECORATIONS else "_"
    spelling = f"{atom.spelling}{mark}{{{latex(script)}}}"
    return replace(
        atom, text=f"{atom.text}{joint}{text}", root=f"{atom.root}{joint}{text}", spelling=spelling
    )


def is_word(script: Atoms) -> bool:
    r"""Whether a script is a label whatever the letters mean elsewhere: upright, or such as `max`."""
    if not (text := label(script)):
        return False
    if sole(script, *_LABEL_SIGNS) or any(atom.is_upright or atom.letters for atom in script):
        return all(atom.kind != NAME or (atom.font and not atom.sub) for atom in script)
    is_spelled = len(script) > 2 and all(atom.is_plain_name and len(atom.text) == 1 for atom in script)
    return is_spelled and not set(text) <= set("ijklmnpqrst") or text == "min"


def is_label(text: str) -> bool:
    """Whether the last part of a name is no index, as in `x_hat` and `d_max`."""
    return text in _DECORATIONS or bool(_SHORT_LABELS.fullmatch(text)) or text in _LABEL_SIGNS.values()
