"""Lists that are typed with commas: hypotheses, names and labels."""

import re
from bisect import bisect_left
from itertools import pairwise
from operator import attrgetter

from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.tokens import Token, tokenize

_RELATION = re.compile(r"[<>=≤≥≠∈]|\\(?:[lgn]eq?|[lg]eqslant|[lg]t|in)(?![A-Za-z])")
_BRACKET_OR_COMMA = re.compile(r"[()\[\]{}]|\\[lr]angle|(?<!\\),")
_NAME = r"(\\?[A-Za-z]++(?:_\S++)?)"
_BELOW = r"\s*+(?:<=?|≤|\\le(?:q|qslant)?+(?![A-Za-z]))\s*+"
_ENDS_IN_A_NAME = re.compile(rf"-?[\d.]++{_BELOW}{_NAME}")
_BEGINS_WITH_A_NAME = re.compile(rf"{_NAME}(?:{_BELOW}|$)")
_NUMBERS = re.compile(r"[\s{]*+\\mathbb\s*+(?:\{\s*+([NZR])\s*+\}|([NZR]))[\s}]*+")
_QUANTIFIER = re.compile(r"\\forall|∀|\\text\s*\{\s*for\b")


def items(source: str) -> list[str]:
    parts = (source[start:end] for start, end in _spans(source))
    return [item for part in parts if (item := part.strip().rstrip(".").strip("$ "))]


def states_a_relation(source: str) -> bool:
    return _RELATION.search(source) is not None


def hypotheses_in(source: str) -> list[list[Token]]:
    """The names of `a, b > 0` stay together, as does a quantifier with what it governs. `:=` is `=`."""
    for first, second in pairwise(items(source)):
        before, after = _ENDS_IN_A_NAME.fullmatch(first), _BEGINS_WITH_A_NAME.match(second)
        if before and after and before[1] != after[1]:
            raise Unreadable(
                f"`{first}, {second}` may bound both names on both sides, or each on one: "
                "give each name its own bounds, or the two relations separately"
            )
    # Of the same length, so that offsets stay true.
    source = re.sub(r":=|\\coloneqq", lambda sign: "=".rjust(len(sign[0])), source.replace("$", " "))
    tokens, spans = tokenize(source), _spans(source)
    found, start = [], 0
    for (begin, end), following in zip(spans, [*spans[1:], None], strict=True):
        item = source[begin:end].strip()
        goes_on = not (states_a_relation(item) or r"\text" in item) or _QUANTIFIER.match(item)
        if following and (goes_on or _QUANTIFIER.match(source[slice(*following)].strip())):
            continue
        low, high = (bisect_left(tokens, offset, key=attrgetter("offset")) for offset in (start, end))
        part, start = tokens[low:high], end + 1
        found.append(part[:-1] if part and part[-1].text == "." else part)
    return [part for part in found if part]


def membership(item: str) -> tuple[list[str], str] | None:
    r"""The names and the letter in `m, n \in \mathbb{Z}`."""
    names, sign, rest = item.partition(r"\in")
    letter = _NUMBERS.fullmatch(rest) if sign else None
    return letter and (items(names), letter[1] or letter[2])


def _spans(source: str) -> list[tuple[int, int]]:
    """Commas inside brackets do not count. The brackets need not match, as in `(0, 1]`."""
    depth, cuts = 0, [-1]
    for mark in _BRACKET_OR_COMMA.finditer(source):
        depth += (mark[0] in ("(", "[", "{", r"\langle")) - (mark[0] in (")", "]", "}", r"\rangle"))
        if mark[0] == "," and depth <= 0:
            cuts.append(mark.start())
    return [(start + 1, end) for start, end in zip(cuts, [*cuts[1:], len(source)], strict=True)]
