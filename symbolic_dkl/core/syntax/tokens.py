"""Claim text as tokens, with the spellings that people type or paste made uniform."""

import re
import unicodedata
from dataclasses import dataclass

from symbolic_dkl.core.errors import ClaimError

MAX_LENGTH = 100_000
_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<name>[^\W\d]\w*)
      | (?P<quoted>['"‘’“”](?:[-+−]{1,2}|fro)['"‘’“”])
      | (?P<sign>\*\*|<=|>=|==|!=|[-+*/^<>=()\[\]{},@:≤≥⩽⩾≠−×·⋅∞])
      | (?P<space>[\s\u200b\ufeff]+)""",
    re.VERBOSE,
)
_FONT = re.compile("BOLD|FRAKTUR|BLACK-LETTER|DOUBLE-STRUCK|(?<!SUB)SCRIPT")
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
    fonts: dict[str, tuple[str, ...]] = {}
    while offset < len(source):
        match = _TOKEN.match(source, offset)
        if match is None or match.lastgroup is None:
            raise error_at(source, offset, _unexpected(source[offset]))
        kind, spelled = match.lastgroup, match.group()
        if kind == "name":
            spelled = _name(source, match, fonts)
        if kind != "space":
            found.append(Token("name" if spelled == "∞" else kind, _SPELLINGS.get(spelled, spelled), offset))
        offset = match.end()
    return [*found, Token("end", "", len(source))]


def _name(source: str, match: re.Match[str], fonts: dict[str, tuple[str, ...]]) -> str:
    """The standard spelling, unless that loses a power, an index or the font that tells two names apart."""
    for place, character in enumerate(match.group(), match.start()):
        if _misleading(character):
            raise error_at(source, place, _unexpected(character))
    name = standard_name(match.group())
    font = tuple(_FONT.findall(" ".join(unicodedata.name(c, "") for c in match.group() if not c.isascii())))
    if fonts.setdefault(name, font) != font:
        raise error_at(source, match.start(), f"{name} is written in two fonts: give each its own name")
    return name


def _misleading(character: str) -> str | None:
    """Advice for a character that looks like a part of a name, and means more."""
    kind = unicodedata.decomposition(character).partition(" ")[0]
    if kind == "<super>" or unicodedata.name(character, "").startswith("MODIFIER LETTER"):
        return "write a power as x**2"
    if kind == "<sub>" and not character.isdigit():
        return "write an index as x[i]"
    return "write a fraction as 1/2" if kind == "<fraction>" else None


def _unexpected(character: str) -> str:
    hints = {
        "|": "write Abs(x)",
        "!": "write factorial(n)",
        "\\": "this looks like LaTeX",
        "√": "write sqrt(x)",
        "&": "write `and`",
    }
    hint = hints.get(character) or _misleading(character)
    return f"unexpected {character!r}" + (f" ({hint})" if hint else "")
