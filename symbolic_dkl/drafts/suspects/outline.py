"""The sums and products that the tokens of a formula seem to hold, by its brackets alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from symbolic_dkl.language.latex.layout import words

_BARS = frozenset({"|", r"\|", r"\vert", r"\Vert"})
_PLUS_MINUS = frozenset("+-")
_DIVIDERS = words.SIGNS | {",", ";", ":", "&", r"\mid", r"\middle"}
FRACTIONS = words.commands("frac dfrac tfrac")
_ARGUMENTS = {
    **dict.fromkeys(FRACTIONS | words.commands("binom dbinom tbinom"), 2),
    r"\sqrt": 1,
}
# Their argument is a part of a name.
_DECORATIONS = words.TEXTS | words.commands(
    """mathbb mathbf mathcal mathrm mathsf mathfrak mathscr mathit mathds boldsymbol bm operatorname
    hat widehat bar overline underline tilde widetilde vec dot check"""
)
LARGE_OPERATORS = words.commands("sum prod int sup inf max min lim bigcup bigcap")
_PASSED_OVER = words.SPACES | words.GAPS | words.commands("cdot times displaystyle")


class Factor(NamedTuple):
    """Its base with its scripts. The ranges are of tokens, and those of scripts are without the mark."""

    whole: range
    base: range
    sub: range | None
    sup: range | None


@dataclass(frozen=True)
class Summand:
    # Where its `+` or `-` stands, if it has one.
    sign: int | None
    factors: tuple[Factor, ...]
    is_alone: bool
    # Whether it stands in a subscript, in the ends of a sum, or in a name's arguments.
    is_index: bool
    # Whether it has no braces of its own, as the 2 of `x^2`.
    is_bare: bool = False

    @property
    def body(self) -> range:
        return range(self.factors[0].whole.start, self.factors[-1].whole.stop)

    @property
    def whole(self) -> range:
        return range(self.body.start if self.sign is None else self.sign, self.body.stop)


class Outline:
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        # Each summand follows those inside it.
        self.summands: list[Summand] = []
        self.outermost = self._list(range(len(texts)), is_index=False)

    def _list(self, inside: range, *, is_index: bool, is_bare: bool = False) -> list[Summand]:
        found: list[Summand] = []
        for run in self._sums(inside, is_index):
            found += [
                Summand(sign, tuple(factors), len(run) == 1, is_index, is_bare) for sign, factors in run
            ]
        self.summands += found
        return found

    def _sums(self, inside: range, is_index: bool) -> Iterator[list[tuple[int | None, list[Factor]]]]:
        run: list[tuple[int | None, list[Factor]]] = [(None, [])]
        at = inside.start
        while at < inside.stop:
            text, following = self.texts[at], at + 1
            if text in _PLUS_MINUS:
                run.append((at, []))
            elif self.texts[at:][:3:2] == ["{", "}"] and self.texts[at + 1] in _PLUS_MINUS:
                run.append((at + 1, []))
                following = at + 3
            elif text in _DIVIDERS:
                yield [one for one in run if one[1]]
                run = [(None, [])]
            elif text not in _PASSED_OVER:
                run[-1][1].append(self._factor(at, inside.stop, is_index))
                following = run[-1][1][-1].whole.stop
            at = following
        yield [one for one in run if one[1]]

    def _factor(self, start: int, stop: int, is_index: bool) -> Factor:
        at = end = self._base(start, stop, is_index)
        scripts: dict[str, range] = {}
        while at < stop and (mark := self.texts[at]) in ("_", "^", "'", r"\limits", r"\nolimits"):
            at += 1
            if mark in "_^" and at < stop:
                is_an_end = self.texts[start] in LARGE_OPERATORS
                scripts[mark] = range(
                    at, at := self._argument(at, stop, mark == "_" or is_an_end or is_index)
                )
        return Factor(range(start, at), range(start, end), scripts.get("_"), scripts.get("^"))

    def _base(self, start: int, stop: int, is_index: bool) -> int:
        text, at = self.texts[start], start + 1
        if text.isdigit():
            while at < stop and (self.texts[at].isdigit() or self.texts[at] == "."):
                at += 1
        elif text in _DECORATIONS and at < stop:
            at = (self._closer(at, stop) or at) + 1
        elif text in _ARGUMENTS:
            for _ in range(_ARGUMENTS[text]):
                at = self._argument(at, stop, is_index) if at < stop else at
        elif (closer := self._closer(start, stop)) is not None:
            self._list(range(start + self._width(start), closer), is_index=is_index)
            at = closer + self._width(closer)
        return min(at, stop)

    def _argument(self, start: int, stop: int, is_index: bool) -> int:
        if self.texts[start] == "{" or self.texts[start] in _DECORATIONS:
            return self._base(start, stop, is_index)
        self._list(range(start, start + 1), is_index=is_index, is_bare=True)
        return start + 1

    def _width(self, at: int) -> int:
        return 2 if self.texts[at] in (*words.SIZES, r"\left", r"\right") else 1

    def _delimiter(self, at: int) -> str:
        is_sized = self.texts[at] in words.SIZES and at + 1 < len(self.texts)
        return self.texts[at + is_sized]

    def _closer(self, start: int, stop: int) -> int | None:
        opener = self._delimiter(start)
        if opener not in (*words.OPENING, *_BARS, "{"):
            return None
        depth, at = 0, start + self._width(start)
        while at < stop:
            text = self._delimiter(at)
            closes = text in words.CLOSING or text == "}"
            if depth == 0 and (closes or (opener in _BARS and text == opener)):
                return at if closes != (opener in _BARS) else None
            depth += (text in words.OPENING or text == "{") - closes
            at += self._width(at)
        return None
