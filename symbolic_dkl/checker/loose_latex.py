"""Hypotheses as people type them where nothing is typeset: LaTeX, mixed with plain signs and words.

TeX takes `x > 0 and y > 0` for a chain with the product a n d in it, and `x != 0` for a factorial.
"""

import re

from symbolic_dkl.language.latex.errors import Unreadable

_REPLACEMENTS = {"<=": r" \le ", ">=": r" \ge ", "!=": r" \ne ", "==": "=", r"\(": " ", r"\)": " "}
_SHORT_WORDS = """
    eta mu nu xi pi rho tau phi chi psi Xi Pi Phi Psi lam oo max min Max Min Abs erf
    and or not if iff for all any in is are has of on to as the let but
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

    return _PIECE.sub(replacement, source)
