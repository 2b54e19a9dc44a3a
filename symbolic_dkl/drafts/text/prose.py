"""One sentence: its conditions, what it cites, its inline formulas and its displays."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.drafts.jobs import BOUNDED, VALUES, VARYING, Origin
from symbolic_dkl.drafts.text import attributes, shapes, words
from symbolic_dkl.drafts.text.assertions import Assertions
from symbolic_dkl.drafts.text.customary import named_by_words
from symbolic_dkl.drafts.text.descriptions import description, norms_said
from symbolic_dkl.drafts.text.names import (
    INDICES,
    Tokens,
    indices_in,
    name_of,
    names_in,
    spelled,
    split,
    ungrouped,
)
from symbolic_dkl.drafts.text.passages import Clause, Passage, clauses, with_their_ranges
from symbolic_dkl.drafts.text.redefined import rules_in
from symbolic_dkl.drafts.text.rewriting import Rule, rewritten
from symbolic_dkl.drafts.text.scope import Fact, Frame
from symbolic_dkl.drafts.text.sentences import Mention, Sentence
from symbolic_dkl.drafts.text.sorts import Region
from symbolic_dkl.drafts.text.words import Mood
from symbolic_dkl.language.latex.documents.items import Display
from symbolic_dkl.language.latex.formulas import Declaration
from symbolic_dkl.language.latex.tokens import Token, tokenize

# A quantifier within so many letters of the start of a sentence in a proof holds from there on.
_OPENING = 30


@dataclass
class SentenceReader:
    sentence: Sentence
    assertions: Assertions
    region: Region
    rules: list[Rule]
    read_display: Callable[[Mention, Assertions, Frame | None], None]
    mentions: list[Mention] = field(default_factory=list)

    @property
    def passage(self) -> Passage:
        return self.assertions.passage

    def read(self, mood: Mood) -> None:
        sentence, passage, setting = self.sentence, self.passage, self.assertions.setting
        opens_case = setting.kind in ("proof", "text") and passage.begin(sentence)
        self.mentions = self._with_ranges_marked(
            [_in_a_claim(one) if setting.kind == "claim" else one for one in sentence.mentions(mood)]
        )
        self.rules += [one for one in rules_in(self.mentions, sentence.wording) if one not in self.rules]
        supposed = [self._tokens(one) for one in self.mentions if one.mood is Mood.SUPPOSE]
        if setting.kind == "proof" and not opens_case and words.CUES[Mood.SUPPOSE].search(sentence.wording):
            passage.suppose(frozenset().union(*map(names_in, supposed)) or frozenset({sentence.wording}))
        is_example = words.EXAMPLE.search(sentence.wording) and setting.kind != "proof"
        example = self.assertions.scope.open(Frame("case")) if is_example and self.mentions else None
        self._condition_in_words(opens_case)
        for number, clause in enumerate(clauses(self.mentions)):
            if number and any(one.mood is Mood.IF for one in clause.leading) and passage.condition_is_spent:
                passage.end_condition()
            for mention, ranges in with_their_ranges(clause.leading):
                sets_out = (
                    mention.mood is Mood.EVERY
                    and setting.block.kind == "proof"
                    and not number
                    and clause.main is not None
                )
                is_a_value = shapes.equation_in(self._tokens(mention)) is not None
                lasts = opens_case or (sets_out and not is_a_value and mention.cued_at < _OPENING)
                self._condition(mention, ranges, None if lasts else passage.open_condition())
            self._clause(clause)
            if clause.main is None and clause.leading and _trails(clause.leading[0]):
                passage.end_condition()
        if example:
            self.assertions.scope.close(example)
        if setting.kind not in ("proof", "text") and passage.condition_is_spent:
            passage.end_condition()
        passage.end(sentence)
        self.assertions.seen |= self.assertions.met

    def _condition(self, mention: Mention, ranges: list[Mention], frame: Frame | None) -> None:
        inner = self.assertions.scope.open(Frame("range")) if ranges else None
        for one in ranges:
            self._formula(one, inner)
        self._formula(mention, frame)
        if inner:
            self.assertions.scope.close(inner)

    def _condition_in_words(self, opens_case: bool) -> None:
        """As in "if the arm is pulled, then". What is derived under it is of no use elsewhere."""
        first = self.mentions[0] if self.mentions else None
        has_formula = first and first.mood is Mood.IF and shapes.is_relation(self._tokens(first))
        wording = self.sentence.wording
        is_limited = words.CUES[Mood.IF].match(wording) or words.AT_SOME_TIMES.match(wording)
        if first and is_limited and not (has_formula or opens_case):
            fact = Fact((), first.formula.start, Origin.ASSUMED, is_occasional=self._is_about_rounds())
            self.assertions.scope.state(fact, self.passage.open_condition())

    def _is_about_rounds(self) -> bool:
        """Whether its condition may be: in a proof, it names an index, or nothing."""
        setting = self.assertions.setting
        named = [self._tokens(one) for one in self.mentions if ", " not in one.before]
        is_open = not named or any(token.text in INDICES for tokens in named for token in tokens)
        return is_open and setting.kind == "proof" and not setting.by_chance

    def _clause(self, clause: Clause) -> None:
        scope = self.assertions.scope
        # The range for which a proof sets out to show something holds while it does so.
        is_planned = (
            clause.main and clause.main.mood is Mood.UNASSERTED and self.assertions.setting.kind == "proof"
        )
        lasts = is_planned and all(one.mood is Mood.EVERY for one in clause.trailing)
        frame = scope.open(Frame("condition")) if clause.trailing and not lasts else None
        for mention in clause.trailing:
            self._formula(mention, frame)
        for inner in reversed(clause.support):
            self._clause(Clause([], inner.main, [*inner.leading, *inner.trailing]))
        if clause.main:
            self._formula(clause.main, None)
            is_consequence = clause.main.mood in (Mood.PLAIN, Mood.THEN) and shapes.is_relation(
                self._tokens(clause.main)
            )
            self.passage.condition_is_spent |= is_consequence
        if frame:
            scope.close(frame)

    def _tokens(self, mention: Mention) -> Tokens:
        return _tokens_of(mention.formula.source, tuple(self.rules))

    def _formula(self, mention: Mention, condition: Frame | None) -> None:
        if isinstance(mention.formula, Display):
            self.read_display(mention, self.assertions, condition)
            return
        tokens = self._tokens(mention)
        self.region.formulas.append(tokens)
        tokens = self._with_its_value(mention, tokens)
        self._assert_each(tokens, mention, condition)
        if said := self._in_words(mention, tokens):
            self._assert(said, mention, condition)
        self._event(mention, tokens, condition)
        if mention.mood is not Mood.UNASSERTED:
            self.assertions.note(tokens, mention.formula.start)
        self.assertions.met |= names_in(tokens)
        self._describe(mention, tokens)
        if self._is_known(mention):
            following = [*map(self._tokens, self.mentions[self.mentions.index(mention) + 1 :][:1]), ()][0]
            for fact in named_by_words(mention, tokens, following, self.sentence.wording):
                self.assertions.describe(fact, mention)

    def _assert_each(self, tokens: Tokens, mention: Mention, condition: Frame | None) -> None:
        first = split(tokens, {","})[0][0]
        rest = ungrouped(tokens[len(first) + 1 :])
        if condition is None and _is_a_range(rest, first, mention):
            frame = self.assertions.scope.open(Frame("condition"))
            self._assert(rest, replace(mention, mood=Mood.EVERY), frame)
            self._assert(first, mention, None)
            self.assertions.scope.close(frame)
            return
        for part in shapes.statements(tokens):
            self._assert(part, mention, condition)

    def _with_ranges_marked(self, mentions: list[Mention]) -> list[Mention]:
        r"""As the last in "let $g(x) = x$, $x \ge 0$." is."""
        return mentions[:1] + [
            replace(one, mood=Mood.EVERY, cued_at=len(one.before))
            if one.before == f"{last.before}$ , "
            and one.after in (". ", "")
            and _is_a_range(self._tokens(one), self._tokens(last), last)
            else one
            for last, one in pairwise(mentions)
        ]

    def _is_known(self, mention: Mention) -> bool:
        """What a theorem concludes of a name, or a definition asks of it, is not known of it."""
        kind = self.assertions.setting.kind
        is_concluded = mention.mood in (Mood.THEN, Mood.PLAIN) and attributes.COPULA.match(mention.after)
        return not (
            mention.mood is Mood.UNASSERTED or kind == "definition" or (is_concluded and kind == "claim")
        )

    def _assert(self, tokens: Tokens, mention: Mention, condition: Frame | None) -> None:
        assertions, place, found = self.assertions, mention.formula.start, shapes.equation_in(tokens)
        if found and mention.mood is not Mood.UNASSERTED and assertions.is_definition(found, mention):
            assertions.define(found, Fact(tokens, place, Origin.DEFINED), mention)
        elif origin := assertions.origin(tokens, mention):
            fact = Fact(shapes.as_equality(tokens), place, origin)
            if members := shapes.for_each_member(fact.tokens):
                fact = Fact(members[0], place, origin, every=members[1:2], conditions=members[2:])
            assertions.state(fact, mention, condition)
        elif not shapes.is_relation(tokens):
            assertions.introduce(tokens, place, mention, condition)

    def _event(self, mention: Mention, name: Tokens, condition: Frame | None) -> None:
        """After "on the event $E$", what defines it holds."""
        is_meant = attributes.ON_AN_EVENT.search(mention.before[-40:]) or (
            mention.mood in (Mood.IF, Mood.SUPPOSE) and attributes.OCCURS.match(mention.after)
        )
        scope, found = self.assertions.scope, name_of(name)
        meaning = (
            scope.meaning(found.key) if found and is_meant and mention.mood is not Mood.UNASSERTED else None
        )
        if meaning and meaning.is_definition and (event := shapes.event_in(meaning.tokens, name)):
            fact = Fact(event, meaning.place, Origin.ASSUMED, by_chance=True, arbitrary=_quantified(event))
            home = condition or scope.innermost("section", "block", "case")
            self.assertions.reasons.append(
                scope.state(fact, home if home.is_local else self.passage.open_condition())
            )

    def _in_words(self, mention: Mention, first: Tokens) -> Tokens:
        """The relation in "$u$ is orthogonal to $v$", unless the first only ends a longer phrase."""
        for template, phrase in attributes.BETWEEN.items():
            if (found := phrase.match(mention.after)) and not words.AS_A_NOUN.search(mention.before[-12:]):
                second = self._tokens(self.mentions[self.mentions.index(mention) + 1])
                is_whole = not attributes.GOES_FURTHER.match(mention.after[found.end() + 1 :])
                if is_whole and first and second and not any(map(shapes.is_relation, (first, second))):
                    values = shapes.uncalled(second) if "#2(" in template else second
                    return tokenize(template.replace("#1", spelled(first)).replace("#2", spelled(values)))
        return ()

    def _with_its_value(self, mention: Mention, name: Tokens) -> Tokens:
        """An equation for "let $a$ denote $x + y$"."""
        if (
            mention.mood in (Mood.LET, Mood.DEFINE)
            and words.STANDS_FOR.match(mention.after)
            and name_of(name)
        ):
            value = self._tokens(self.mentions[self.mentions.index(mention) + 1])
            if value and not (shapes.is_relation(value) or name_of(value)):
                return [*name, Token("=", -1), *value]
        return name

    def _values_in_words(self, mention: Mention) -> Tokens:
        if not attributes.TAKES_VALUES.match(mention.after):
            return ()
        values = self._tokens(self.mentions[self.mentions.index(mention) + 1])
        return values if shapes.is_interval(values) else ()

    def _describe(self, mention: Mention, tokens: Tokens) -> None:
        number = self.mentions.index(mention)
        self.region.declarations += [Declaration(kind, "") for kind in norms_said(self.mentions, number)]
        if not (named := shapes.described(tokens)):
            return
        sorts, bounds, qualities = description(self.mentions, number)
        qualities += [(BOUNDED,)] * bool(attributes.IS_BOUNDED.match(mention.after))
        is_a_constant = all(spelled(name)[:1] in "cCK" and name_of(name) for name in named)
        qualities += [(VARYING,)] * bool(is_a_constant and attributes.VARYING.search(self.sentence.wording))
        place, is_known = mention.formula.start, self._is_known(mention)
        for name in named:
            self.region.declarations += [
                Declaration(sort, spelled(name))
                for sort in sorts
                if (is_known or sort != "integer") and name is shapes.uncalled(name)
            ]
            facts = [Fact(shapes.filled(bound, name), place, Origin.ASSUMED) for bound in bounds]
            if values := shapes.values_of_a_map(tokens) or self._values_in_words(mention):
                qualities = [*qualities, (VALUES, spelled(values))]
            facts += [
                Fact(shapes.uncalled(name), place, Origin.ASSUMED, quality=quality) for quality in qualities
            ]
            if values and not shapes.values_of_a_map(tokens):
                facts.append(Fact(tokenize(rf"{spelled(name)} \in {spelled(values)}"), place, Origin.ASSUMED))
            for fact in facts if is_known else ():
                fact.subjects = tuple(one.key for one, _ in shapes.subjects(name))
                self.assertions.describe(fact, mention)


@lru_cache(maxsize=8192)
def _tokens_of(source: str, rules: tuple[Rule, ...]) -> Tokens:
    with suppress(ClaimError):
        return tuple(rewritten(shapes.normalised(tokenize(source)), rules))
    return ()


def _is_a_range(bound: Tokens, relation: Tokens, mention: Mention) -> bool:
    is_derived = mention.mood in (Mood.PLAIN, Mood.THEN, Mood.SINCE)
    is_stated = is_derived or mention.mood in (Mood.LET, Mood.DEFINE, Mood.CHOOSE)
    return is_stated and shapes.is_its_range(bound, relation, is_derived=is_derived)


def _trails(condition: Mention) -> bool:
    """As in "we stop when $x > 1$", which is a condition for the words before it, and for nothing after."""
    lead = condition.before[: condition.cued_at]
    return condition.mood is Mood.IF and bool(words.A_WHOLE_CLAUSE.search(lead)) and len(condition.after) < 3


def _in_a_claim(mention: Mention) -> Mention:
    """In "the method with $a = 1$ satisfies $b < 2$", the first is a hypothesis, and the second is not."""
    is_plain = mention.is_inline and mention.mood in (Mood.PLAIN, Mood.THEN)
    if is_plain and words.WITH.search(mention.before[-80:]):
        return replace(mention, mood=Mood.CHOOSE)
    is_named = mention.mood in (Mood.LET, Mood.CHOOSE, Mood.DEFINE, Mood.SUPPOSE)
    concludes = words.CONCLUDES.search(mention.before[mention.cued_at :])
    return replace(mention, mood=Mood.THEN) if is_named and concludes else mention


def _quantified(event: Tokens) -> tuple[str, ...]:
    return tuple(sorted(indices_in(event))) if event[0].text == r"\forall" else ()
