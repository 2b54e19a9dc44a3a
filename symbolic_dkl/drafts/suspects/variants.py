"""A step after each small edit, the likeliest first."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import Term, substitute, subterms
from symbolic_dkl.drafts.jobs import Change, Job
from symbolic_dkl.drafts.steps.task import read
from symbolic_dkl.drafts.suspects.edits import Editor
from symbolic_dkl.language.latex.formulas import Notation
from symbolic_dkl.language.latex.layout import words
from symbolic_dkl.language.latex.tokens import tokenize
from symbolic_dkl.repairs.places import Place

# Stands for the sign while the sides are one text.
_CUT = "\0"
# How unlikely each kind of slip is, and how much it counts that the text has the like of the edit elsewhere.
_COSTS = {
    "quotation": (-10, 0),
    "direction": (-9, 0),
    **dict.fromkeys(("sign", "index", "number"), (0, 0.3)),
    "power": (0.5, 0.5),
    "reciprocal": (1, 0),
    **dict.fromkeys(("factor", "name"), (2, 1)),
    "term": (2, 0.5),
    "equality": (2, 0),
}
_ON_THE_LEFT, _USUAL = 2, 0.3
# For each likelier edit of its kind, so that the many names do not crowd out the few fractions.
_CROWDING = 0.05
Run = tuple[str, ...]


class Variants:
    def __init__(self, job: Job, notation: Notation, facts: Sequence[str]) -> None:
        """`facts` are the formulas from which an edit may take names and terms."""
        self._job, self._notation, self._facts = job, notation, [*map(texts_of, facts)]
        left = _with_blanks(job.left)
        self._typed, self._sign = [*left, _CUT, *_with_blanks(job.right)], len(left)
        self._editor = Editor([*texts_of(job.left), job.sign, *texts_of(job.right)], self._sign, self._facts)
        nearby = [*self._facts, *map(texts_of, job.following[1:])]
        self._likelihood = _Likelihood(self._editor.texts, self._sign, nearby)
        self._places: dict[Term, list[Place]] = {}
        whole = read(job, notation, 1)[0].term
        free = {x.name for x in whole.free}
        self._bound = {x.name: x for node in subterms(whole) if (x := node.bound) and x.name not in free}
        for place in Place((whole,)).below():
            self._places.setdefault(place.node, []).append(place)
        summands = self._editor.outline.summands
        parts = {part for one in summands for part in (one.body, one.whole, *(f.whole for f in one.factors))}
        self._parts = sorted(parts, key=lambda part: (len(part), part.start))
        self._anchors: dict[range, Place | None] = {}

    def changes(self, *, of_the_left: bool, of_the_right: bool, kinds: Sequence[str] | None) -> list[Change]:
        editor = self._editor
        # To shrink the side that an inequality starts from is to prove another thing.
        on_the_left = (
            None
            if self._job.sign == "=" or not of_the_right
            else ("sign", "index", "number", "power", "reciprocal")
        )
        cited = (texts_of(one.formula) for one in self._job.facts if one.is_cited and of_the_right)
        found = [
            *(change for line in cited for change in editor.of_a_quotation(line)),
            *(editor.of_the_sign() if of_the_right and (not kinds or "direction" in kinds) else ()),
            *(editor.of_a_side(kinds, is_left=False) if of_the_right else ()),
            *(editor.of_a_side(kinds or on_the_left, is_left=True) if of_the_left else ()),
        ]
        costs, before = {one: self._likelihood.cost(one) for one in found}, Counter[str]()
        for one in sorted(costs, key=costs.__getitem__):
            costs[one] += _CROWDING * before[one.kind]
            before[one.kind] += 1
        return sorted(costs, key=costs.__getitem__)

    def is_usual(self, change: Change) -> bool:
        """Whether the edit makes the text no less like what stands around it."""
        return self._likelihood.cost(change) <= _USUAL

    def job(self, change: Change) -> Job:
        if change.place.start == self._sign:
            return replace(self._job, sign=str(change.pieces[0]))
        left, _, right = self._text(range(len(self._typed)), change).partition(_CUT)
        return replace(self._job, left=left, right=right)

    def guess(self, change: Change) -> Term:
        """Its term, mostly. Only the least part around the edit is read again, which is ten times faster."""
        for part in self._around(change.place):
            if (anchor := self._anchor(part)) and (text := self._text(part, change).strip()):
                return anchor.formula_with(self._term(text))
        return read(self.job(change), self._notation, 1)[0].term

    def _anchor(self, part: range) -> Place | None:
        """Where the step has what these tokens read as alone, if the part around them has that once."""
        if part not in self._anchors:
            outer = next(filter(None, (self._anchor(one) for one in self._around(part) if one != part)), None)
            self._anchors[part], path = None, outer.path if outer else (int(part.start > self._sign),)
            with suppress(ClaimError):
                found = self._places.get(self._term("".join(self._typed[part.start : part.stop])), [])
                found = [place for place in found if place.path[: len(path)] == path]
                self._anchors[part] = found[0] if len(found) == 1 else None
        return self._anchors[part]

    def _around(self, tokens: range) -> Iterator[range]:
        return (part for part in self._parts if part.start <= tokens.start and tokens.stop <= part.stop)

    def _term(self, text: str) -> Term:
        """Read alone, a part does not show that a sum around it makes its index an integer."""
        term = self._notation.read(tokenize(text), most=1)[0].term
        return substitute(term, {x: self._bound[x.name] for x in term.free if x.name in self._bound})

    def _text(self, part: range, change: Change) -> str:
        pieces = (range(part.start, change.place.start), *change.pieces, range(change.place.stop, part.stop))
        return " ".join(p if isinstance(p, str) else "".join(self._typed[p.start : p.stop]) for p in pieces)


class _Likelihood:
    """A slip stands out from the other side and from the facts, and the edit that undoes it does not."""

    def __init__(self, texts: Sequence[str], sign: int, facts: Sequence[Sequence[str]]) -> None:
        self._texts, self._sign = texts, sign
        elsewhere = set[Run]().union(*map(_runs, facts))
        self._usual = {True: elsewhere | _runs(texts[sign:]), False: elsewhere | _runs(texts[:sign])}
        self._new: dict[str, list[str]] = {}
        self._old: dict[range, set[Run]] = {}

    def cost(self, change: Change) -> float:
        place, is_left = change.place, change.place.start < self._sign
        old = self._old.get(place) or self._old.setdefault(place, self._runs_with(place, [place]))
        new = self._runs_with(place, change.pieces)
        gained, lost, usual = new - old, old - new, self._usual[is_left]
        novelty = len(gained - usual) - len(lost - usual) + (len(lost & usual) - len(gained & usual)) / 2
        base, weight = _COSTS[change.kind]
        return base + _ON_THE_LEFT * is_left + weight * max(novelty, -6)

    def _runs_with(self, place: range, pieces: Iterable[str | range]) -> set[Run]:
        before, after = range(max(place.start - 4, 0), place.start), range(place.stop, place.stop + 4)
        return _runs(self._tokens([before, *pieces, after]))

    def _tokens(self, pieces: Iterable[str | range]) -> Iterator[str]:
        for piece in pieces:
            if isinstance(piece, range):
                yield from self._texts[piece.start : piece.stop]
            else:
                yield from self._new.get(piece) or self._new.setdefault(piece, texts_of(piece))


def _runs(texts: Iterable[str]) -> set[Run]:
    seen = [text for text in texts if text not in words.UNSEEN and text != r"\cdot"]
    return {*zip(seen, seen[1:], strict=False), *zip(seen, seen[1:], seen[2:], strict=False)}


def texts_of(formula: str) -> list[str]:
    return [token.text for token in tokenize(formula)]


def _with_blanks(side: str) -> list[str]:
    """Each token with the blanks after it, which tell a word from a product of letters."""
    starts = [token.offset for token in tokenize(side)]
    return [side[start:stop] for start, stop in zip(starts, [*starts[1:], len(side)], strict=False)]
