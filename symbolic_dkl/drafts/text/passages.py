"""How far a condition, a quantifier or a case reaches, and in what order a sentence is taken."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from symbolic_dkl.drafts.text import words
from symbolic_dkl.drafts.text.scope import Frame, Scope
from symbolic_dkl.drafts.text.sentences import Mention, Sentence
from symbolic_dkl.drafts.text.words import Mood
from symbolic_dkl.language.latex.claims.lists import states_a_relation

_SUPPORTING = (Mood.DEFINE, Mood.SINCE, Mood.LET, Mood.CHOOSE)


@dataclass
class Clause:
    """A formula, with what its sentence says around it for its sake."""

    leading: list[Mention] = field(default_factory=list)
    main: Mention | None = None
    trailing: list[Mention] = field(default_factory=list)
    # What follows a display, but comes first in thought: "where", "since".
    support: list["Clause"] = field(default_factory=list)


def clauses(mentions: Sequence[Mention]) -> list[Clause]:
    found: list[Clause] = []
    pending: list[Mention] = []
    last: Clause | None = None
    for mention in mentions:
        if mention.mood in (Mood.IF, Mood.EVERY):
            start = len(last.main.before) if last and last.main else 0
            looks_ahead = words.NEXT_CLAUSE.search(mention.before[start : mention.cued_at])
            (last.trailing if last and not (pending or looks_ahead) else pending).append(mention)
        elif not mention.is_inline or states_a_relation(mention.formula.source):
            last, pending = Clause(pending, mention), []
            (found[-1].support if found and _supports(mention, found[-1]) else found).append(last)
        else:
            # A name alone is described here, and the conditions go on past it.
            found.insert(len(found) - bool(last), Clause([] if last else pending, mention))
            pending = pending if last else []
    return [*found, Clause(pending)] if pending else found


def with_their_ranges(conditions: Sequence[Mention]) -> list[tuple[Mention, list[Mention]]]:
    """In "if $x_i > 0$ for all $i$, then", the quantifier is a part of the condition."""
    found: list[tuple[Mention, list[Mention]]] = []
    for mention in conditions:
        last, ranges = found[-1] if found else (mention, [])
        is_a_condition = last.mood is Mood.IF and states_a_relation(last.formula.source)
        own = words.ITS_OWN_RANGE.match(last.after) if is_a_condition and last is not mention else None
        if own and len(ranges) < own[0].count("$"):
            ranges.append(mention)
        else:
            found.append((mention, []))
    return found


def _supports(mention: Mention, clause: Clause) -> bool:
    main = clause.main
    if not main or main.is_inline or mention.cued_at <= len(main.before):
        return False
    return mention.mood in _SUPPORTING if mention.is_inline else mention.mood is Mood.DEFINE


@dataclass
class Passage:
    """The cases and conditions that are open in one block."""

    scope: Scope
    case: Frame | None = None
    # Whether the case ends with its paragraph, since nothing numbers it.
    case_is_brief: bool = False
    # Suppositions in a proof, each with the names that it speaks of.
    suppositions: list[tuple[Frame, frozenset[str]]] = field(default_factory=list)
    condition: Frame | None = None
    paragraph: Frame | None = None
    # Whether the condition has had a consequence, after which it lasts only while the argument carries on.
    condition_is_spent: bool = False

    def begin(self, sentence: Sentence) -> bool:
        """Close what ends before the sentence. True if it opens a case."""
        wording = sentence.wording
        carries_on = words.CARRIES_ON.match(wording) or not self.condition_is_spent
        opens_case = bool(words.OTHER_CASE.match(wording) or words.NAMES_A_CASE.match(wording))
        opens_case &= not words.CARRIES_ON.match(wording)
        joins_cases = bool(words.ALL_CASES.search(wording))
        if sentence.opens_paragraph or not carries_on or opens_case or words.CUES[Mood.IF].match(wording):
            self.end_condition()
        if sentence.opens_paragraph:
            self._end_paragraph()
        if opens_case or joins_cases or (sentence.opens_paragraph and self.case_is_brief):
            self._end_case(is_alternative=joins_cases or bool(words.OTHER_CASE.match(wording)))
        if opens_case and not joins_cases:
            self.case = self.scope.open(Frame("case"))
            self.case_is_brief = not ("case " in wording or words.HEADS_A_PART.match(wording))
        return opens_case and not joins_cases

    def end(self, sentence: Sentence) -> None:
        is_absurd = words.ABSURD.search(sentence.wording) and not words.CUES[Mood.SUPPOSE].search(
            sentence.wording
        )
        if not self.condition_is_spent and words.DISMISSES.search(sentence.wording):
            self.end_condition()
        if words.SETTLES_A_CASE.search(sentence.wording) and "§" not in sentence.wording:
            self.close()
        if is_absurd:
            self.end_condition()
            if self.suppositions:
                self.scope.close(self.suppositions.pop()[0])

    def suppose(self, names: frozenset[str]) -> None:
        """A second supposition about the same names is the other case of the first."""
        for frame, others in self.suppositions:
            if others == names:
                self.scope.close(frame)
        self.suppositions = [one for one in self.suppositions[-20:] if one[0] in self.scope.frames]
        if self.scope.frames[-1].kind != "condition" and len(self.suppositions) < 20:
            self.suppositions.append((self.scope.open(Frame("case")), names))

    def open_condition(self) -> Frame:
        if self.condition not in self.scope.frames:
            self.condition, self.condition_is_spent = self.scope.open(Frame("condition")), False
        assert self.condition
        return self.condition

    def open_spent_condition(self) -> Frame:
        frame, self.condition_is_spent = self.open_condition(), True
        return frame

    def open_paragraph(self) -> Frame:
        if self.paragraph is None or self.paragraph not in self.scope.frames:
            self.paragraph = self.scope.open(Frame("case"))
        return self.paragraph

    def _end_paragraph(self) -> None:
        if self.paragraph:
            self.scope.close(self.paragraph)

    def end_condition(self) -> None:
        if self.condition:
            self.scope.close(self.condition)
        self.condition = None

    def close(self) -> None:
        self.end_condition()
        self._end_paragraph()
        self._end_case(is_alternative=False)

    def _end_case(self, *, is_alternative: bool) -> None:
        if self.case and self.case in self.scope.frames:
            self.scope.close(self.case)
        elif is_alternative and self.suppositions:
            self.scope.close(self.suppositions.pop()[0])
        self.case = None
