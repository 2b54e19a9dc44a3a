"""What kind of block an environment's name, or a heading's words, stand for."""

import re
from collections.abc import Iterable

from symbolic_dkl.language.latex.documents.items import Inline, Part, Word

# Whole words, as headings have them, and then the short forms that only names of environments use.
_WORDS = {
    "proof": ("proof", "pf prf sketch"),
    "assumption": ("assumption hypothesis condition axiom setting", "ass assum assump asm asmp asp hyp cond"),
    "theorem": ("theorem", "thm theo thrm result"),
    "lemma": ("lemma", "lem lemm lm"),
    "proposition": ("proposition", "prop propo property"),
    "corollary": ("corollary", "cor coro corol corr"),
    "claim": ("claim fact observation", "clm obs"),
    "definition": ("definition", "def defn defi dfn notation"),
    "conjecture": ("conjecture", "conj question"),
    "example": ("example", "ex exa exam exmp eg"),
    "remark": ("remark", "rem rmk rk note"),
    "exercise": ("exercise", "exer problem solution"),
}
HEADINGS = {word: kind for kind, (words, _) in _WORDS.items() for word in words.split()}
_NAMES = HEADINGS | {
    **{word: kind for kind, (_, words) in _WORDS.items() for word in words.split()},
    **dict.fromkeys(("algorithm", "algorithmic", "algo", "procedure", "protocol"), "algorithm"),
    **dict.fromkeys(("itemize", "enumerate", "description", "list", "compactitem", "compactenum"), "list"),
    **dict.fromkeys(("inparaenum", "asparaenum"), "list"),
    **dict.fromkeys(("figure", "table", "tabular", "tabularx", "wrapfigure", "tikzpicture"), "aside"),
    **dict.fromkeys(("abstract", "thebibliography", "keywords", "subfigure", "subtable", "picture"), "aside"),
}
_WITHIN_A_NAME = re.compile("|".join([*(word for word in HEADINGS if len(word) > 4), "thm", "algorithm"]))
# These only change how their content looks.
LAYOUT = re.compile(
    "document|center|flush(?:left|right)|(?:display)?quote|quotation|minipage|subequations|small|tiny|large"
    "|(?:footnote|script|normal)size|sloppypar|appendi(?:x|ces)|multicols|spacing|samepage|trivlist|widetext"
    "|frontmatter|paragraph|it|em|bf|leftbar|(?:md)?framed|shaded|tcolorbox|boxedminipage|dgroup|linenomath"
)
QED = re.compile(r"\\(?:qed(?:here|symbol)?|QED|endproof|blacksquare|square|Box|BlackBox)|∎|□|QED")


def kind_named(name: str) -> str | None:
    """
    >>> [kind_named(name) for name in ("thm*", "mylemma", "proofoflemma", "lem2", "tcolorbox")]
    ['theorem', 'lemma', 'proof', 'lemma', None]
    """
    name = name.lower().rstrip("*0123456789")
    if found := _NAMES.get(name) or _NAMES.get(name.removeprefix("my")) or _NAMES.get(name.removesuffix("s")):
        return found
    words = _WITHIN_A_NAME.findall(name)
    return "proof" if "proof" in words else _NAMES[words[0]] if words else None


def wording(parts: Iterable[Part]) -> str:
    """In lower case, with a blank after each part: $ for a formula, and @ for a reference or a citation."""
    marks = (p.text.lower() if isinstance(p, Word) else "$" if isinstance(p, Inline) else "@" for p in parts)
    return "".join(f"{mark} " for mark in marks)


_LOOKS = re.compile(
    r"\\(?:begin|end|(?:re)?new(?:command|environment)|include|small|(?:footnote|script|normal)size|tiny"
    r"|[lL]arge|LARGE|[hH]uge|appendix|tag|nonumber|title|author|thanks|bibliography|cases|matrix|array|text"
    r"|rm|bf|it|sf|tt|sc|cal|mit|emph)"
)


def is_built_in(command: str) -> bool:
    """Whether the reader knows better what it means than the programming of a style file would tell."""
    name = command[1:].removeprefix("end").rstrip("*")
    is_environment = name in HEADINGS or _NAMES.get(name) in ("algorithm", "list", "aside")
    return bool(is_environment or LAYOUT.fullmatch(name) or _LOOKS.fullmatch(command))
