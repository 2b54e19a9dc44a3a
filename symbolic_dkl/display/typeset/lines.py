"""Where a long formula may be broken. Browsers break no MathML, so each piece becomes a formula of its own.

The pieces nest, and a browser moves a whole group to the next line before it breaks inside one. So a
formula breaks at a relation before a sum, and outside brackets before inside them.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from itertools import accumulate, pairwise
from xml.etree.ElementTree import Element

# In characters: about what a telephone has room for beside a label.
_ROOM = 22
_TALL = "2.4em"
_OPENING, _CLOSING = tuple("([⟨⌊⌈{"), tuple(")]⟩⌋⌉}")
_BREAK_AFTER = (",", ":")
# From the best place to the worst.
_BREAK_BEFORE = (("and", "or"), tuple("<≤>≥=≠∈"), ("+", "−"), ("⋅", "·"))
_STACKED = ("mfrac", "munder", "munderover", "mtable", "mover")
_SCRIPTED = ("msub", "msup", "msubsup")


def breakable(row: Sequence[Element], attributes: Mapping[str, str]) -> Element:
    """A `math` element with these attributes, or a `span` of such pieces."""
    pieces = _pieces(row, attributes)
    return _boxed(pieces, {"class": "sdkl-pieces"}) if pieces[1:] else pieces[0]


def _boxed(pieces: list[Element], attributes: dict[str, str] | None = None) -> Element:
    box = Element("span", attributes or {})
    box.extend(pieces)
    return box


def _pieces(row: Sequence[Element], attributes: Mapping[str, str]) -> list[Element]:
    if _total(row) > _ROOM:
        row = [*_opened(row)]
        depths = accumulate(map(_nesting, row))
        ranks = {
            at: (depth, rank)
            for at, (depth, neighbours) in enumerate(zip(depths, pairwise(row), strict=False), 1)
            if (rank := _rank(*neighbours)) is not None
        }
        if best := min(ranks.values(), default=None):
            cuts = [0, *(at for at, rank in ranks.items() if rank == best), len(row)]
            return [_boxed(_pieces(row[start:end], attributes)) for start, end in pairwise(cuts)]
    math = Element("math", dict(attributes))
    math.extend(row)
    # At the edge of a piece, a sign would lose its spaces.
    for edge in (*row[:1], *row[-1:]):
        if edge.tag == "mo" and _rank(Element("mi"), edge) is not None:
            edge.attrib.setdefault("form", "infix")
    return [math]


def _rank(before: Element, after: Element) -> int | None:
    """How bad a break between these is, or None if there can be none."""
    if before.text in _BREAK_AFTER:
        return -1
    for rank, signs in enumerate(_BREAK_BEFORE):
        if (after.text or "").strip() in signs and after.get("form") != "prefix":
            return rank
    is_factor = after.tag in ("mfrac", "msqrt") or _head(after).text in ("∑", "∏", "∫", "log", "exp")
    ends_factor = _nesting(before) < 0 or _head(before).tag in ("mfrac", "msqrt", "mrow")
    opens_long = _nesting(before) > 0 and before.get("minsize")
    return len(_BREAK_BEFORE) if (is_factor and ends_factor) or opens_long or before.tag == "mspace" else None


def _opened(row: Sequence[Element]) -> Iterator[Element]:
    """With the contents of long brackets in the row itself. Those brackets can no longer stretch to them."""
    for part in row:
        inner = part[0] if part.tag == "msup" else part
        if not _is_long_bracket(inner):
            yield part
            continue
        left, *contents, right = inner
        yield from (_tall(left), *_opened(contents))
        if inner is part:
            yield _tall(right)
        else:
            power = copy(part)
            power[0] = _tall(right)
            yield power


def _is_long_bracket(part: Element) -> bool:
    if part.tag != "mrow" or width(part) <= 1.5 * _ROOM or part[0].get("fence") != "true":
        return False
    return part[-1].get("fence") == "true" and any(
        _rank(*two) is not None for two in pairwise(_opened(part[1:-1]))
    )


def _nesting(part: Element) -> int:
    """1 for an opening bracket, and -1 for a closing one."""
    sign = _head(part)
    side = sign.get("form") if sign.get("fence") else None
    return (sign.text in _OPENING or side == "prefix") - (sign.text in _CLOSING or side == "postfix")


def _tall(bracket: Element) -> Element:
    tall = Element("mo", bracket.attrib | {"minsize": _TALL, "maxsize": _TALL})
    tall.text = bracket.text
    return tall


def _head(part: Element) -> Element:
    """What a script or a limit is attached to."""
    return _head(part[0]) if part.tag in (*_SCRIPTED, "munderover") else part


def width(part: Element) -> float:
    """Roughly, in characters."""
    if part.tag in _STACKED:
        return max(map(width, part), default=0)
    if part.tag in _SCRIPTED:
        return width(part[0]) + 0.7 * max(map(width, part[1:]))
    return len(part.text or "") + (part.tag == "mo") / 2 + 2 * (part.tag == "msqrt") + _total(part[:])


def _total(row: Sequence[Element]) -> float:
    return sum(map(width, row))
