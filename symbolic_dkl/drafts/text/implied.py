"""What a formula takes for granted of its constants: that n counts something, that `\\log \\delta` exists."""

import re
from collections.abc import Sequence
from functools import lru_cache

from symbolic_dkl.drafts.text.names import Tokens, bare, counters_in, name_of, spelled
from symbolic_dkl.language.latex.layout import words
from symbolic_dkl.language.latex.tokens import tokenize

# A Greek letter, or a Latin one that is usual for a constant, perhaps with a label.
_CONSTANT = (
    r"(?P<name>(?:[A-EGHK-NR-Tdmnp]|\\[a-zA-Z]+)(?: _ (?:\d|\\m(?:in|ax)|\{ (?:\d|\\m(?:in|ax)) \}))?)"
)
_ALONE = r"(?! [_^('\[])"
_LOGARITHM = r"\\l(?:og|n) (?:\{ )?"
_NUMBER = r"\d(?: \d)*"
_SCALE = (
    r"(?P<name>\\(?:alpha|beta|gamma|delta|(?:var)?epsilon|eta|kappa|lambda|rho|sigma|tau)|L)(?! [_('\[])"
)
_IN_AN_INEQUALITY = r"(?:\\[lg]eq?|<|>) (?:(?!= )\S+ )*?"
_NORM = r"(?:\\\||\||\\l?[vV]ert) [^-+]*?(?:- [^-+]*?)?(?:\\\||\||\\r?[vV]ert)(?: _ \S+| _ \{ (?:\S+ )?\})?"
# Each is matched against the tokens of a formula, with a blank between any two. # stands for the name.
_BOUNDS = {
    r"# \ge 1": (
        r"= 1 \} \^ (?:\{ (?=\S+ \}))?(?P<name>[a-zA-Z])(?! [_^])",
        r"\\mathbb (?:\{ R \}|R) (?:\} )?\^ (?:\{ (?=\S+ (?:\}|\\times)))?(?P<name>[a-zA-Z])",
        r"\\in \[ (?P<name>[a-zA-Z]) \]",
    ),
    "# > 0": (
        rf"{_LOGARITHM}(?:\( )?(?:{_NUMBER} (?:/ )?)?{_CONSTANT}(?= [)}}]|$)",
        rf"\\l(?:og|n) {_CONSTANT}{_ALONE}",
        rf"{_IN_AN_INEQUALITY}\}} \{{ (?:{_NUMBER} )?(?:[KTdmn] )?{_SCALE}(?: [KTdmn])? \}}",
        rf"{_LOGARITHM}(?:\( )?\\[dt]?frac \{{ {_NUMBER} \}} \{{ {_CONSTANT} \}}(?! [-+])",
    ),
    r"# \ge 0": (
        rf"\\sqrt \{{ (?:{_NUMBER} )?{_CONSTANT} \}}",
        rf"\\sqrt {_CONSTANT}",
        rf"^{_NORM} (?:<|\\leq?) {_CONSTANT}$",
        # A ball over which a supremum is taken has a point.
        rf"(?:_ \{{|:) {_NORM} (?:<|\\leq?) {_CONSTANT} \\?\}}",
        # The step size of an update.
        r"\+ 1 (?:\) )?\} (?:=|\\gets|\\leftarrow|\\coloneqq) [^=+]*?"
        r" - (?P<name>\\(?:eta|gamma|alpha)(?: _ [tk])?)"
        r" (?:\\nabla|g|\\(?:hat|tilde|mathbf|boldsymbol) (?:\{ )?(?:g|\\nabla))",
        rf"(?:<|\\le|\\leq) {_CONSTANT} \^ (?:2|\{{ 2 \}})$",
        r"(?P<name>\\sigma) \^ (?:\{ )?2(?! \} \(| \()",
    ),
    r"0 \le # < 1": (
        rf"{_IN_AN_INEQUALITY}\}} \{{ (?:\( )?1 - (?P<name>\\(?:gamma|rho|beta))(?: \) \^ \d)? \}}",
    ),
}
_PATTERNS = [
    (bound, re.compile(rf"(?<![^ ]){one}(?![^ ])")) for bound, some in _BOUNDS.items() for one in some
]
_UNSEEN = words.SPACES | words.SIZES | words.commands("left right limits")
_LONGEST = 600


def implied_by(tokens: Tokens) -> Sequence[tuple[Tokens, bool]]:
    r"""Each bound, and whether it is on a size.

    >>> [spelled(bound) for bound, _ in implied_by(tokenize(r"\sum_{i=1}^n \log(2/\delta) \sqrt{x}"))]
    ['n \\ge 1', '\\delta > 0']
    """
    text = " ".join(token.text for token in tokens[:_LONGEST] if token.text not in _UNSEEN)
    spared = {*counters_in(tokens), r"\pi"}
    return [(bound, is_size) for name, bound, is_size in _found_in(text) if name not in spared]


@lru_cache(maxsize=8192)
def _found_in(text: str) -> Sequence[tuple[str, Tokens, bool]]:
    bounds: list[tuple[str, Tokens, bool]] = []
    for bound, pattern in _PATTERNS:
        for found in pattern.finditer(text):
            typed = tokenize(found["name"])
            if name_of(typed):
                filled = tokenize(bound.replace("#", spelled(typed).replace(" ", "")))
                bounds.append((bare(typed), filled, bound == r"# \ge 1"))
    return bounds
