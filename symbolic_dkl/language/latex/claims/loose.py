"""Hypotheses as people type them where nothing is typeset: LaTeX, mixed with plain signs and words.

TeX takes `x > 0 and y > 0` for a chain with the product a n d in it, and `x != 0` for a factorial.
"""

import re

from symbolic_dkl.language.latex.claims.lists import items
from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.formulas.typeset.symbols import GREEK

_REPLACEMENTS = {"<=": r" \le ", ">=": r" \ge ", "!=": r" \ne ", "==": "=", r"\(": " ", r"\)": " "}
_SHORT_WORDS = """
    eta mu nu xi pi rho tau phi chi psi Xi Pi Phi Psi lam oo max min Max Min Abs erf
    and or not if iff for all any in is are has of on to as the let but so
"""
_GROUP = r"\s*+\{(?:[^{}]|\{[^{}]*+\})*+\}"
_PIECE = re.compile(
    rf"""(?:[_^]|\\(?:text|math|mbox|operatorname|begin|end)[A-Za-z]*+){_GROUP}
       | \\(?:rm|sf|it)\s++[A-Za-z]++ | \\[A-Za-z]++ | \\[^()] | [_^][A-Za-z]++ | %[^\n]*+
       | (?P<sign>[<>!=]=(?![=>])|\\[()])
       | (?P<conjunction>(?:,\s*+)?and(?![A-Za-z]))
       | (?P<word>[A-Za-z]++)""",
    re.VERBOSE,
)
# With these about, a comma might not mean what "and" did.
_OTHER_LOGIC = re.compile(r"[∀∨]|\\(?:forall|lor|vee|neg|lnot)|\{\s*(?:for|or|if)\b")
_WIDE_GAP = re.compile(r"(?:,\s*+)?(?:\\q?quad(?![A-Za-z])\s*+)++|(?<=\$)\s++(?=\$)")
_SIGN = re.compile(
    r"""(?P<below>[<≤]|\\l(?:e|eq|eqslant|t)(?![A-Za-z])) | (?P<above>[>≥]|\\g(?:e|eq|eqslant|t)(?![A-Za-z]))
       | [=≠] | \\neq?(?![A-Za-z])""",
    re.VERBOSE,
)
_BRACKETED = re.compile(r"\{[^{}]*+\}|\([^()]*+\)|\[[^\[\]]*+\]")


def strict_latex(source: str) -> str:
    r"""With plain signs and "and" in LaTeX. Other bare words are refused.

    >>> print(*strict_latex(r"x >= 1 and x_{max} != 2").split())
    x \ge 1 , x_{max} \ne 2
    """
    is_a_list = not _OTHER_LOGIC.search(source)

    def replacement(piece: re.Match[str]) -> str:
        if piece[0] == "!=" and source[: piece.start()][-1:].strip():
            raise Unreadable(r"`!=` may be a factorial before `=`: write `\ne`, or `! =`")
        if piece["conjunction"] and is_a_list:
            return ","
        word = "and" if piece["conjunction"] else piece["word"] or ""
        if word in _SHORT_WORDS.split() or (len(word) > 3 and word[1:].islower()):
            raise Unreadable(
                f"LaTeX reads `{word}` as a product of letters: write a command, "
                rf"`\text{{ {word} }}`, or `{' '.join(word)}`"
            )
        return _REPLACEMENTS[piece[0]] if piece["sign"] else piece[0]

    strict = _PIECE.sub(replacement, source)
    if not is_a_list or re.search(r"∧|\\(?:text(?![a-z])|land|wedge|begin)", strict):
        return strict
    strict = _WIDE_GAP.sub(",", strict)
    for item in items(strict.partition("%")[0]):
        if item.startswith("- ") or _may_lack_a_comma(item):
            raise Unreadable(
                f"`{' '.join(item.split())}` may be a list: put commas between hypotheses, "
                r"and `\cdot` between factors"
            )
    return strict


def _may_lack_a_comma(item: str) -> bool:
    r"""Whether it may be two relations, as `x > 0 y > 0` is and `0 < \eta L < 1` is not."""
    flat = _BRACKETED.sub("0", _BRACKETED.sub("0", item))
    if {"below", "above"} <= {sign.lastgroup for sign in _SIGN.finditer(flat)}:
        return True
    first, *middles = _SIGN.sub("=", flat).split("=")[:-1] or [""]
    if len(middles) == 1 and re.fullmatch(r"[-\d.\s]+", first):
        return False
    # Of the commands, only a letter is a factor.
    sides = (re.sub(r"\\[A-Za-z]+", lambda c: "x" if c[0] in GREEK else "#", side) for side in middles)
    return any(re.search(r"\w(?:[\s~$]|\\[,;: ])+\w", side) for side in sides)
