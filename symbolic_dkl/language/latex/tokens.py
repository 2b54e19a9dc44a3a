r"""LaTeX as TeX sees it: one token for each command and each character, and none for blanks or comments.

`\begin{name}` and `\end{name}` are one token each. A Unicode letter or sign has the text of its command.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from symbolic_dkl.core.syntax.tokens import MAX_LENGTH
from symbolic_dkl.language.latex.errors import Malformed, Unreadable

_TOKEN = re.compile(
    r"""(?P<blank>[\s\u200b\ufeff]+|%[^\r\n]*)
      | \\(?P<edge>begin|end)\s*\{(?P<environment>[A-Za-z]+\*?)\}
      | (?P<space>\\\s) | (?<=\s)!=
      | \\[A-Za-z]+ | \\?.""",
    re.VERBOSE | re.DOTALL,
)
# An interval after a sign, whose open ends may face outwards, as in `x \in ]0, 1[`.
_INTERVAL = re.compile(
    r"""(?:\\(?:in|notin|to|rightarrow|colon|times|subset(?:eq)?|cup)|:) \s*+ (?:\\left|\\[bB]igg?l?)?+ \s*+
      (?P<low>[][]) [^][,]{1,40} , [^][,]{1,40}
      (?P<high>\] | \[ (?= \s*+ (?:\.?\s*$ | [,;&^] | \\(?:\\|to|rightarrow|times|cup|q?quad)) ))""",
    re.VERBOSE,
)
_COMMANDS = {
    **{"≤": "le", "⩽": "le", "≥": "ge", "⩾": "ge", "≠": "ne", "≈": "approx", "≔": "coloneqq", "∈": "in"},
    **{"×": "times", "·": "cdot", "⋅": "cdot", "∞": "infty", "→": "to", "∀": "forall", "∇": "nabla"},
    **{"∑": "sum", "∏": "prod", "∫": "int", "‖": "|", "⟨": "langle", "⟩": "rangle", "⊤": "top"},
    **{"⌊": "lfloor", "⌋": "rfloor", "⌈": "lceil", "⌉": "rceil", "…": "dots", "⋯": "cdots", "ℓ": "ell"},
    **{"∧": "land", "∨": "lor", "¬": "neg", "⇒": "Rightarrow", "⇔": "Leftrightarrow", "±": "pm"},
    **{"ε": "varepsilon", "ϵ": "epsilon", "φ": "varphi", "ϕ": "phi", "ϑ": "vartheta", "ϱ": "varrho"},
    **{"λ": "lambda", "Λ": "Lambda", "µ": "mu", "ς": "varsigma"},
}
_CHARACTERS = {"−": "-", "′": "'", "’": "'", "∗": "*", "∣": "|"}


class Token(NamedTuple):
    text: str
    offset: int


def tokenize(source: str) -> list[Token]:
    r"""The tokens, each with its offset in `source`.

    >>> print(*(token.text for token in tokenize(r"\frac12 ≤ \begin{cases} 10 % why")))
    \frac 1 2 \le \begin{cases} 1 0
    """
    return list(_tokens(source))


@lru_cache(maxsize=8192)
def _tokens(source: str) -> tuple[Token, ...]:
    if len(source) > MAX_LENGTH:
        raise Unreadable(f"the formula has {len(source)} characters, and the limit is {MAX_LENGTH}")
    found, ends = [], {}
    for interval in _INTERVAL.finditer(source):
        ends[interval.start("low")] = interval["low"].replace("]", "(")
        ends[interval.start("high")] = interval["high"].replace("[", ")")
    for match in _TOKEN.finditer(source):
        if match["blank"]:
            continue
        if match[0] == "\\":
            raise Malformed("a backslash ends the formula", match.start())
        text = f"\\{match['edge']}{{{match['environment']}}}" if match["edge"] else _standard(match[0])
        found.append(Token("\\ " if match["space"] else ends.get(match.start(), text), match.start()))
    return tuple(found)


def joined(texts: Iterable[str]) -> str:
    """With a blank where a letter would run into a command."""
    whole = ""
    for text in texts:
        whole += " " * bool(text[:1].isalpha() and re.search(r"\\[A-Za-z]+$", whole)) + text
    return whole


@lru_cache(maxsize=1024)
def _standard(text: str) -> str:
    if text == "!=":
        # After a blank it is no factorial, whatever TeX makes of it.
        return r"\ne"
    if text.isascii() or len(text) > 1:
        return text
    if text in _COMMANDS:
        return f"\\{_COMMANDS[text]}"
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(text, "")):
        return "\\" + (greek[2].lower() if greek[1] == "SMALL" else greek[2].title())
    return _CHARACTERS.get(text, text)
