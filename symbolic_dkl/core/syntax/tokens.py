"""Claim text as tokens, with the spellings that people type or paste made uniform."""

import re
import unicodedata
from dataclasses import dataclass

from symbolic_dkl.core.errors import ClaimError

MAX_LENGTH = 100_000
_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<name>[^\W\d⁰¹²³⁴-⁹ⁿⁱ¼-¾⅐-⅞][^\W⁰¹²³⁴-⁹ⁿⁱ¼-¾⅐-⅞]*)
      | (?P<side>['"‘’“”][-+−]{1,2}['"‘’“”])
      | (?P<sign>\*\*|<=|>=|==|!=|[-+*/^<>=()\[\]{},≤≥⩽⩾≠−×·⋅∞])
      | (?P<space>[\s\u200b\ufeff]+)""",
    re.VERBOSE,
)
_SPELLINGS = {
    **{"^": "**", "=": "==", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!="},
    **{"−": "-", "×": "*", "·": "*", "⋅": "*", "∞": "oo", "π": "pi"},
}


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    offset: int


def error_at(source: str, offset: int, cause: str) -> ClaimError:
    """An error that quotes the text around a place."""
    start = max(0, offset - 30)
    excerpt = " ".join(source[start : offset + 30].split())
    quoted = f"{'...' if start else ''}{excerpt}{'...' if offset + 30 < len(source) else ''}"
    return ClaimError(f"{cause} at column {offset + 1} of `{quoted}`")


def standard_name(name: str) -> str:
    """One spelling for look-alikes, such as the micro sign and mu."""
    return unicodedata.normalize("NFKC", name)


def tokens(source: str) -> list[Token]:
    if len(source) > MAX_LENGTH:
        raise ClaimError(f"the text has {len(source)} characters, and the limit is {MAX_LENGTH}")
    found, offset = [], 0
    while offset < len(source):
        match = _TOKEN.match(source, offset)
        if match is None or match.lastgroup is None:
            raise error_at(source, offset, _unexpected(source[offset]))
        kind, spelled = match.lastgroup, match.group()
        if kind == "name":
            spelled = standard_name(spelled)
        if kind != "space":
            found.append(Token("name" if spelled == "∞" else kind, _SPELLINGS.get(spelled, spelled), offset))
        offset = match.end()
    return [*found, Token("end", "", len(source))]


def _unexpected(character: str) -> str:
    hints = {
        "|": "write Abs(x)",
        "!": "write factorial(n)",
        "\\": "this looks like LaTeX",
        "√": "write sqrt(x)",
        "&": "write `and`",
        **dict.fromkeys("⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ", "write a power as x**2"),
    }
    return f"unexpected {character!r}" + (f" ({hints[character]})" if character in hints else "")
