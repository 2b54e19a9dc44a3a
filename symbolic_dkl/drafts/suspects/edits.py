"""The small edits of a step's LaTeX that would undo a slip of the pen. Many of them make no sense."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, product, takewhile

from symbolic_dkl.drafts.jobs import Change
from symbolic_dkl.drafts.suspects.outline import FRACTIONS, LARGE_OPERATORS, Factor, Outline, Summand
from symbolic_dkl.language.latex.layout import words
from symbolic_dkl.language.latex.tokens import joined

_PAIRS = (
    *((r"\le", r"\ge"), (r"\leq", r"\geq"), (r"\leqslant", r"\geqslant"), ("<", ">")),
    *((r"\preceq", r"\succeq"), (r"\min", r"\max"), (r"\inf", r"\sup"), (r"\cup", r"\cap")),
)
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_LONGEST_FACTOR, _LONGEST_CALL, _LONGEST_TERM = 14, 20, 40
Pieces = tuple[str | range, ...]


@dataclass(frozen=True)
class Vocabulary:
    """What an edit may bring in: pieces of the step, and of its facts."""

    names: tuple[Pieces, ...]
    factors: tuple[Pieces, ...]
    terms: tuple[Pieces, ...]


class Editor:
    def __init__(self, texts: Sequence[str], sign: int, facts: Sequence[Sequence[str]]) -> None:
        """`texts` are the tokens of the whole step, and `sign` is where its sign stands."""
        self.texts, self.sign, self.outline = texts, sign, Outline(texts)
        self.words = _vocabulary(self.outline, [*map(Outline, facts)], is_equation=texts[sign] == "=")

    def of_the_sign(self) -> Iterator[Change]:
        sign, place = self.texts[self.sign], range(self.sign, self.sign + 1)
        if sign in _OPPOSITES:
            yield Change("direction", place, (_OPPOSITES[sign],))
        elif sign == "=":
            yield from (Change("equality", place, (one,)) for one in (r"\le", r"\ge"))

    def of_a_quotation(self, line: Sequence[str]) -> Iterator[Change]:
        """What makes the step say the same as a line that it cites, if that is little."""
        sign = next((at for at, text in enumerate(line) if text in words.SIGNS), 0)
        left, own, cited = self.texts[: self.sign], self.texts[self.sign + 1 :], line[sign + 1 :]
        if _seen(left) != _seen(line[:sign]) or not own or _seen(own) == _seen(cited):
            return
        # One token is kept in the place, so that there is one to point at.
        start = min(_shared(own, cited), len(own) - 1)
        end = _shared(own[start + 1 :][::-1], cited[start:][::-1])
        new = cited[start : len(cited) - end]
        if max(len(new), len(own) - start - end) <= _LONGEST_FACTOR:
            yield Change("quotation", range(self.sign + 1 + start, len(self.texts) - end), (joined(new),))

    def of_a_side(self, kinds: Sequence[str] | None, *, is_left: bool) -> Iterator[Change]:
        for kind, summand in product(
            (one for one in _KINDS if not kinds or one in kinds), self._unshared(is_left=is_left)
        ):
            for place, pieces in _KINDS[kind](self, summand):
                is_grouped = summand.is_bare and place == summand.whole
                yield Change(kind, place, ("{", *pieces, "}") if is_grouped else pieces)

    def text(self, tokens: range | None) -> str:
        return "".join(self.texts[at] for at in tokens or ())

    def _spelled(self, pieces: Pieces) -> str:
        return "".join(p.replace(" ", "") if isinstance(p, str) else self.text(p) for p in pieces)

    def _unshared(self, *, is_left: bool) -> list[Summand]:
        """A term that both sides have is not where they go wrong."""
        outer = self.outline.outermost

        def spelled(one: Summand) -> tuple[bool, str]:
            return one.sign is not None and self.texts[one.sign] == "-", self.text(one.body)

        own = [one for one in outer if (one.body.start < self.sign) == is_left]
        theirs = {spelled(one) for one in outer if one not in own}
        kept = [one for one in own if spelled(one) not in theirs]
        inner = (one for one in self.outline.summands if any(one.body.start in k.whole for k in kept))
        return [*dict.fromkeys((*own, *reversed(list(inner))))]

    def signs(self, one: Summand) -> Iterator[tuple[range, Pieces]]:
        if one.sign is not None:
            is_first = one.sign == 0 or self.texts[one.sign - 1] in (*words.OPENING, *words.SIGNS, "{")
            flipped = "-" if self.texts[one.sign] == "+" else "+" * (not is_first)
            yield one.whole, (flipped, range(one.sign + 1, one.body.stop))
        elif not (one.is_index or one.is_bare or self.text(one.body).isdigit() or self._is_a_size(one)):
            yield one.whole, ("-", one.body)
        for at in (one.body.start - 1, *(factor.base.start for factor in one.factors)):
            if at >= 0 and at != self.sign and self.texts[at] in _OPPOSITES:
                yield range(at, at + 1), (_OPPOSITES[self.texts[at]],)

    def _is_a_size(self, one: Summand) -> bool:
        """Whether it is an absolute value or a norm alone, which no author meant to be negative."""
        bars = _seen(self.texts[one.body.start : one.body.stop])[:1]
        return one.is_alone and bars in (["|"], [r"\|"], [r"\lVert"], [r"\lvert"])

    def numbers(self, one: Summand) -> Iterator[tuple[range, Pieces]]:
        for factor in one.factors:
            if (digits := self.text(factor.base)).isdigit() and len(digits) < 6:
                n = int(digits)
                near = (n + 1, n - 1, *(() if one.is_index else (2 * n, n / 2, 4 * n, n / 4)))
                for other in dict.fromkeys(map(Fraction, near)):
                    if other.denominator == 1 and other >= 0 and other != n:
                        is_idle = other == 1 and one.factors[1:] and factor.whole == factor.base
                        yield factor.base, () if is_idle else (str(other),)

        if not (one.is_index or one.is_bare or self.text(one.factors[0].base).isdigit()):
            first = one.factors[0].whole
            yield from ((first, (number, first)) for number in ("2", r"\frac{1}{2}"))
        is_a_side = one in self.outline.outermost
        is_an_argument = one.is_alone and self.texts[one.whole.start - 1] in ("(", "[")
        if (is_a_side and (one.is_alone or one.sign is None)) or (is_an_argument and one.factors[1:]):
            yield from ((one.whole, (one.whole, f" {sign} 1")) for sign in "+-")

    def indices(self, one: Summand) -> Iterator[tuple[range, Pieces]]:
        before = self.texts[one.whole.start - 1]
        is_exponent_or_argument = self.texts[max(one.whole.start - 2, 0)] == "^" or before in ("^", "(", ",")
        if not (one.is_index or is_exponent_or_argument) or len(one.body) > 3:
            return
        if one.is_alone and not self.text(one.body).isdigit():
            yield from ((one.whole, (one.whole, shift)) for shift in ("+1", "-1"))
        elif one.sign is not None and self.text(one.body) == "1":
            yield one.whole, ()
        if before in ("<", r"\le", r"\leq") and one.is_index:
            yield range(one.whole.start - 1, one.whole.start), (r"\le " if before == "<" else "<",)

    def powers(self, one: Summand) -> Iterator[tuple[range, Pieces]]:
        for factor in () if one.is_index or one.is_bare else one.factors:
            head = self.texts[factor.base.start]
            if head == r"\sqrt":
                yield factor.base, ("(", factor.base[1:], ")")
            elif head in LARGE_OPERATORS or (head.isdigit() and not factor.sup):
                continue
            elif factor.sup:
                mark = factor.sup.start - 1
                yield (
                    factor.whole,
                    (range(factor.whole.start, mark), range(factor.sup.stop, factor.whole.stop)),
                )
                if self.text(factor.sup).strip("{}") == "2":
                    yield factor.whole, (range(factor.whole.start, mark), "^{1/2}")
            else:
                # A fraction is turned upside down instead.
                powers = ("^2",) if head in FRACTIONS else ("^2", "^{-1}")
                yield from ((factor.whole, (factor.whole, power)) for power in powers)
                yield factor.whole, (r"\sqrt{", factor.whole, "}")
        for call in () if one.is_index else _calls(self.texts, one):
            yield call, (r"\sqrt{", call, "}")
        if one.factors[1:] and not one.is_index:
            yield one.body, (r"\sqrt{", one.body, "}")

    def reciprocals(self, one: Summand) -> Iterator[tuple[range, Pieces]]:
        for factor in () if one.is_index or one.is_bare else one.factors:
            yield from self._upside_down(factor) if self.texts[factor.base.start] in FRACTIONS else ()

    def _upside_down(self, fraction: Factor) -> Iterator[tuple[range, Pieces]]:
        depth = 0
        for at in fraction.base[1:]:
            depth += (self.texts[at] == "{") - (self.texts[at] == "}")
            if not depth:
                top, bottom = range(fraction.base.start + 1, at + 1), range(at + 1, fraction.base.stop)
                yield fraction.base, (fraction.base[:1], bottom, top)
                return

    def factors(self, one: Summand) -> Iterator[tuple[range, Pieces]]:
        if one.is_index or one.is_bare or (self.text(one.body).isdigit() and not one.is_alone):
            return
        for factor in one.factors if one.factors[1:] or not self.text(one.body).isdigit() else ():
            if self.texts[factor.base.start] not in LARGE_OPERATORS:
                yield factor.whole, () if one.factors[1:] else ("1",)
        yield from ((call, ()) for call in _calls(self.texts, one) if call != one.body)
        # Under a sum, a factor may have its index.
        inside = (factor for factor in one.factors if self.texts[factor.base.start] not in LARGE_OPERATORS)
        first = next(inside, one.factors[0]).whole
        # To put in a factor that is there already is to change its power.
        spelled = {self.text(_without_power(factor)) for factor in one.factors}
        for new in (new for new in self.words.factors if self._spelled(new) not in spelled):
            if self.text(one.body) == "1":
                yield one.body, new
            else:
                yield first, (first, *new) if self.text(first).isdigit() else (*new, " ", first)
        for new in self.words.names if one in self.outline.outermost else ():
            yield first, (r"\frac{1}{", *new, "}", first)

    def names(self, one: Summand) -> Iterator[tuple[range, Pieces]]:
        for factor in one.factors:
            if _is_a_name(self.texts, factor):
                for place in dict.fromkeys((factor.base, _without_power(factor))):
                    yield from ((place, new) for new in self.words.names)

    def terms(self, one: Summand) -> Iterator[tuple[range, Pieces]]:
        if one.is_index or one.is_bare:
            return
        if not one.is_alone:
            yield one.whole, ()
        if one.sign is None or one in self.outline.outermost[-1:]:
            for new in self.words.terms:
                yield from ((one.whole, (one.whole, f" {sign} ", *new)) for sign in "+-")


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    """The length of the start that they have in common."""
    return sum(takewhile(bool, map(str.__eq__, first, second)))


def _seen(texts: Sequence[str]) -> list[str]:
    return [text for text in texts if text not in words.UNSEEN]


def _is_a_name(texts: Sequence[str], factor: Factor) -> bool:
    letters = [texts[at] for at in factor.base if words.is_letter(texts[at])]
    is_plain = all(texts[at] in "{}" or texts[at][-1].isalpha() for at in factor.base)
    is_an_operator = letters in (["E"], ["P"]) and r"\mathbb" in texts[factor.base.start : factor.base.stop]
    return len(letters) == 1 and is_plain and len(factor.base) <= 7 and not is_an_operator


def _calls(texts: Sequence[str], summand: Summand) -> Iterator[range]:
    """Each name with the brackets after it, which together may be one factor."""
    for name, following in pairwise(summand.factors):
        if _is_a_name(texts, name) and "(" in texts[following.base.start :][:2]:
            yield range(name.whole.start, following.whole.stop)


def _without_power(factor: Factor) -> range:
    is_last = factor.sup and factor.sup.stop == factor.whole.stop
    return range(factor.whole.start, factor.sup.start - 1) if factor.sup and is_last else factor.whole


def _vocabulary(step: Outline, facts: Sequence[Outline], *, is_equation: bool) -> Vocabulary:
    """Any inequality comes true if its larger side gets the terms of the other, so those are left out."""
    names: dict[str, Pieces] = {}
    factors: dict[str, Pieces] = {}
    terms: dict[str, Pieces] = {"1": ("1",)}
    for outline in (step, *facts):

        def note(found: dict[str, Pieces], place: range, outline: Outline = outline) -> None:
            texts = [outline.texts[at] for at in place]
            found.setdefault("".join(texts), (place,) if outline is step else (joined(texts),))

        for summand in outline.summands:
            is_a_term = not (summand.is_alone or summand.is_index) and len(summand.body) <= _LONGEST_TERM
            if is_a_term and (is_equation or outline is not step):
                note(terms, summand.body)
            for call in _calls(outline.texts, summand) if outline is step else ():
                if len(call) <= _LONGEST_CALL:
                    note(factors, call)
            for factor in summand.factors:
                if _is_a_name(outline.texts, factor):
                    note(names, _without_power(factor))
                    note(factors, _without_power(factor))
                elif outline.texts[factor.base.start] in LARGE_OPERATORS:
                    continue
                elif outline is step and not summand.is_index and 1 < len(factor.whole) <= _LONGEST_FACTOR:
                    note(factors, factor.whole)
    return Vocabulary((*names.values(),), (*factors.values(),), (*terms.values(),))


_KINDS: dict[str, Callable[[Editor, Summand], Iterator[tuple[range, Pieces]]]] = {
    "sign": Editor.signs,
    "index": Editor.indices,
    "number": Editor.numbers,
    "power": Editor.powers,
    "reciprocal": Editor.reciprocals,
    "factor": Editor.factors,
    "name": Editor.names,
    "term": Editor.terms,
}
