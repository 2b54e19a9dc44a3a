"""Prose and displays as sentences, and what each sentence does with its formulas."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from symbolic_dkl.drafts.text import words
from symbolic_dkl.drafts.text.words import Mood
from symbolic_dkl.language.latex.claims.lists import states_a_relation
from symbolic_dkl.language.latex.documents.items import (
    Citation,
    Display,
    Inline,
    Part,
    Prose,
    Reference,
    Word,
)

_MARKS = {Inline: "$", Display: "§", Reference: "@", Citation: "©"}
# The same signs may be typed as text.
_UNMARKED = str.maketrans(dict.fromkeys(_MARKS.values(), "#"))
_TENDS = re.compile(r"\\(?:to|(?:long)?rightarrow|uparrow|downarrow|searrow|nearrow)(?![a-z])")
_PASSING = (Mood.IF, Mood.EVERY)
# A longer run of words is cut, so that the work on it stays linear.
_MAX_PARTS = 200


@dataclass(frozen=True)
class Mention:
    formula: Inline | Display
    mood: Mood
    # The words of its sentence before and after it.
    before: str
    after: str
    # Where among those before it the cue stands that gave it its mood.
    cued_at: int
    # Whether its sentence says that it is so only in the limit, or up to something.
    is_approximate: bool = False

    @property
    def is_inline(self) -> bool:
        return isinstance(self.formula, Inline)


@dataclass
class Sentence:
    opens_paragraph: bool
    parts: list[Part | Display] = field(default_factory=list)

    @cached_property
    def marks(self) -> list[str]:
        return [
            f"{p.text.lower().translate(_UNMARKED) if isinstance(p, Word) else _MARKS[type(p)]} "
            for p in self.parts
        ]

    @cached_property
    def wording(self) -> str:
        return "".join(self.marks)

    @property
    def labels(self) -> list[str]:
        return [label for part in self.parts if isinstance(part, Reference) for label in part.labels]

    @property
    def formulas(self) -> list[Inline | Display]:
        return [part for part in self.parts if isinstance(part, Inline | Display)]

    @property
    def last_mood(self) -> Mood:
        """What it does with a list that follows."""
        cues = [mood for _, mood in _cues(self.wording) if mood is not Mood.EVERY]
        return Mood.UNASSERTED if Mood.UNASSERTED in cues else cues[-1] if cues else Mood.PLAIN

    def mentions(self, mood: Mood = Mood.PLAIN) -> Iterator[Mention]:
        """Its formulas in order. The last cue before a formula gives its mood, as far as that reaches."""
        purpose = found.end() if (found := words.PURPOSE.match(self.wording)) else 0
        clause, cues, end = _Clause(mood), [cue for cue in _cues(self.wording) if cue[0] >= purpose], 0
        for part, mark in zip(self.parts, self.marks, strict=True):
            here, end = end, end + len(mark)
            if not isinstance(part, Inline | Display):
                continue
            while cues and cues[0][0] < here:
                clause.take(*cues.pop(0), self.wording)
            before, after = self.wording[:here], self.wording[end:]
            clause.reach(part, before, after, any(cue is Mood.THEN for _, cue in cues))
            is_one_of_several = f" {before}".endswith(f" {words.OR}") or after.startswith(words.OR)
            is_asserted = not (is_one_of_several or words.DENIED.match(after) or here < purpose)
            mood = (clause.passing or clause.main) if is_asserted else Mood.UNASSERTED
            is_approximate = self._takes_a_limit or bool(words.ONLY_NEARLY.search(before))
            yield Mention(part, mood, before, after, clause.cued_at, is_approximate)

    @cached_property
    def _takes_a_limit(self) -> bool:
        pairs = zip(self.marks, self.parts[1:], strict=False)
        return any(
            mark == "as " and isinstance(part, Inline) and _TENDS.search(part.source) for mark, part in pairs
        )


@dataclass
class _Clause:
    main: Mood
    # A condition or a quantifier, after which the main mood goes on.
    passing: Mood | None = None
    cued_at: int = 0
    # Where the last relation ended, if the cue has had one.
    spent_at: int = 0
    # As in "assume that for all t we have", where "we have" draws no conclusion.
    is_within_supposition: bool = False

    def take(self, at: int, cue: Mood, wording: str) -> None:
        if cue in _PASSING:
            is_close = self.wording_since_cue(wording[:at]).count(" ") < 4 and not self.spent_at
            self.is_within_supposition, self.passing = self.main is Mood.SUPPOSE and is_close, cue
        else:
            is_supposed = self.main is Mood.SUPPOSE and wording[:at].endswith("that ")
            stays = self.main is Mood.UNASSERTED or self.is_within_supposition or is_supposed
            self.main = self.main if cue is Mood.THEN and stays else cue
            self.passing, self.is_within_supposition = None, False
        self.cued_at, self.spent_at = at, 0

    def wording_since_cue(self, before: str) -> str:
        return before[max(self.cued_at, self.spent_at) :]

    def reach(self, formula: Inline | Display, before: str, after: str, then_follows: bool) -> None:
        """End the moods that do not reach as far as this formula."""
        gap, is_display = self.wording_since_cue(before), isinstance(formula, Display)
        is_first = not self.spent_at and not (
            is_display
            and gap.endswith(", " if self.main is Mood.SUPPOSE else (", ", ": "))
            and self.main is not Mood.DEFINE
        )
        is_joined = is_first or bool(words.GOES_ON.search(gap))
        if self.passing and not (self.passing is Mood.IF and then_follows):
            if is_display:
                lasts = self.passing is Mood.IF and is_joined and not words.MAIN_CLAUSE.search(gap)
            else:
                lasts = (is_joined or then_follows or "§" in after) and not words.MAIN_CLAUSE.search(gap)
                # In "For all $i$, $a_i < 1$." nothing else can be the main clause.
                is_last = after == ". " and not (self.cued_at or self.spent_at) and gap.endswith("$ , ")
                lasts &= not is_last
            self.passing = self.passing if lasts else None
            is_joined = self.is_within_supposition or (self.main is Mood.DEFINE and self.cued_at < 30)
        if is_display and not (is_joined or self.passing) and self.main not in (Mood.PLAIN, Mood.UNASSERTED):
            self.main = Mood.THEN
        if is_display or states_a_relation(formula.source):
            self.spent_at = len(before) + 2


@lru_cache(maxsize=8192)
def _cues(wording: str) -> Sequence[tuple[int, Mood]]:
    matches = [
        (m.start(), rank, m.end(), mood)
        for rank, (mood, cue) in enumerate(words.CUES.items())
        for m in cue.finditer(wording)
    ]
    found, reached = [], 0
    for start, _, end, mood in sorted(matches):
        if start >= reached:
            found.append((start, mood))
            reached = end
    return found


def sentences(content: Iterable[Prose | Display]) -> list[Sentence]:
    """A display is a part of the sentence that leads to it, and of those that explain it afterwards."""
    found: list[Sentence] = []
    for sentence in _as_punctuated(content):
        explains = found and "§" in found[-1].wording and words.EXPLAINS.match(sentence.wording)
        if explains and "§" not in sentence.wording and len(found[-1].parts) < _MAX_PARTS:
            found[-1] = Sentence(found[-1].opens_paragraph, found[-1].parts + sentence.parts)
        else:
            found.append(sentence)
    return found


def _as_punctuated(content: Iterable[Prose | Display]) -> Iterator[Sentence]:
    current = Sentence(opens_paragraph=True)
    for item in content:
        parts = item.parts if isinstance(item, Prose) else (item,)
        for at, part in enumerate(parts):
            opens = at == 0 and isinstance(item, Prose) and item.opens_paragraph
            if current.parts and _ends(current.parts, part, opens):
                yield current
                current = Sentence(opens)
            current.parts.append(part)
    if current.parts:
        yield current


def _ends(parts: list[Part | Display], following: Part | Display, opens_paragraph: bool) -> bool:
    last = parts[-1]
    is_capital = isinstance(following, Word) and following.text[:1].isupper()
    is_small = isinstance(following, Word) and following.text[:1].islower()
    if len(parts) >= _MAX_PARTS or (opens_paragraph and not is_small):
        return True
    if isinstance(last, Display | Inline):
        is_stopped = last.source.rstrip().endswith(".") and not last.source.rstrip().endswith(
            ("..", r"\right.")
        )
        if isinstance(last, Inline):
            return is_stopped and is_capital
        return is_capital or isinstance(following, Display) or (is_stopped and not is_small)
    if not (isinstance(last, Word) and last.text in (".", "?", "!")):
        return False
    before = parts[-2] if parts[1:] else None
    is_short = isinstance(before, Word) and words.ABBREVIATIONS.match(f"{before.text.lower()} ")
    return not is_short or (is_capital and isinstance(before, Word) and len(before.text) == 1)
