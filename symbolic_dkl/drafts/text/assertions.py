"""What a formula in a sentence adds to the scope: a definition, an assumption, a conclusion, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from symbolic_dkl.drafts.jobs import Origin
from symbolic_dkl.drafts.text import attributes, shapes, words
from symbolic_dkl.drafts.text.asides import is_a_noun, is_meant, is_only_mentioned
from symbolic_dkl.drafts.text.implied import implied_by
from symbolic_dkl.drafts.text.names import (
    INDICES,
    Tokens,
    bare,
    counters_in,
    indices_in,
    letters_in,
    names_in,
    plain_arguments,
    split,
)
from symbolic_dkl.drafts.text.passages import Passage
from symbolic_dkl.drafts.text.scope import Fact, Frame, Scope
from symbolic_dkl.drafts.text.sentences import Mention
from symbolic_dkl.drafts.text.settings import Setting, is_set_apart
from symbolic_dkl.drafts.text.shapes import Equation
from symbolic_dkl.drafts.text.words import Mood
from symbolic_dkl.language.latex.documents.blocks import Block
from symbolic_dkl.language.latex.places import Place

_NAMING = (Mood.LET, Mood.CHOOSE, Mood.DEFINE)
_ASSUMING = (Mood.LET, Mood.CHOOSE, Mood.SUPPOSE, Mood.IF, Mood.EVERY)


@dataclass
class Assertions:
    """Those of one sentence."""

    scope: Scope
    setting: Setting
    block: Block
    passage: Passage
    wording: str
    # The keys of all the names that formulas have had before it, and in it.
    seen: set[str]
    met: set[str] = field(default_factory=set)
    # What the sentence gives or cites in support of its displays.
    reasons: list[Fact] = field(default_factory=list)
    cited: list[Fact] = field(default_factory=list)
    # The lines in the proofs of the results that it cites.
    recalled: list[Fact] = field(default_factory=list)
    introduced: set[str] = field(default_factory=set)
    # The points that it singles out, as in "let u be a fixed point".
    points: set[str] = field(default_factory=set)
    # Its ranges after "for all".
    ranges: list[Fact] = field(default_factory=list)

    def is_definition(self, found: Equation | None, mention: Mention) -> bool:
        if found is None or found.is_marked or mention.mood is Mood.UNASSERTED:
            return found is not None and found.is_marked
        if is_only_mentioned(mention, found):
            return False
        kind, key, mood = self.setting.kind, found.name.key, mention.mood
        meaning = self.scope.meaning(key)
        is_free = not (meaning and meaning.is_definition)
        if found.is_circular or mood in (Mood.IF, Mood.EVERY, Mood.SUPPOSE) or is_a_noun(mention):
            return False
        if self._is_put_into_a_result(found, mention):
            return True
        # As in "the function f(x) = x^2 is convex".
        is_a_thing = attributes.COPULA.match(mention.after) or attributes.SORTS["function"].search(
            mention.before[-12:]
        )
        if (
            mood in _NAMING
            or (is_a_thing and key.endswith("(") and found.parameters)
            or kind == "algorithm"
            or (found.name.parameters and words.STATES_A_RULE.search(mention.before))
            or (kind == "definition" and is_free)
        ):
            return True
        if kind not in ("text", "proof") or found.is_a_number or not is_free:
            return False
        # Nothing could be derived of a name that the reader meets here.
        if key not in self.seen and (kind == "text" or key not in self.met):
            is_new_letter = f"~{found.name.letter}" not in self.seen
            return mood is Mood.PLAIN or (is_new_letter and not mention.is_inline)
        is_recursive = key in names_in(found.value) and not found.name.parameters & INDICES
        return kind == "text" and mood is Mood.PLAIN and not is_recursive

    def origin(self, tokens: Tokens, mention: Mention) -> Origin | None:
        """Of a formula that is no definition. None if it is not asserted."""
        kind, mood = self.setting.kind, mention.mood
        if mood is Mood.UNASSERTED or not shapes.is_relation(tokens):
            return None
        if is_only_mentioned(mention, shapes.equation_in(tokens)):
            return None
        if self._is_an_apposition(tokens, mention):
            return Origin.ASSUMED
        if is_a_noun(mention):
            return None
        if kind in ("definition", "algorithm"):
            if mood in (Mood.LET, Mood.EVERY):
                return Origin.ASSUMED
            # What a definition asks of a thing is known only to a step that cites it.
            return Origin.LEMMA if kind == "definition" and not shapes.is_bound(tokens) else None
        if mood in _ASSUMING or kind == "assumption":
            return Origin.ASSUMED
        if mood is Mood.DEFINE and (kind == "claim" or shapes.is_bound(tokens)):
            return Origin.ASSUMED
        if mention.is_approximate or not (kind == "claim" or is_meant(tokens, mention)):
            return None
        return Origin.LEMMA if kind == "claim" else Origin.DERIVED

    def define(self, found: Equation, fact: Fact, mention: Mention) -> Fact | None:
        key, is_indexed = (
            found.name.key,
            "_" in found.name.key or "#" in found.name.key or "(" in found.name.key,
        )
        if self.setting.kind == "algorithm" and (found.is_circular or not is_indexed):
            # It is a variable of the program, whose value changes.
            return None
        is_general = found.is_marked or mention.mood is Mood.DEFINE or self.ranges
        used = names_in(found.value) if mention.mood is not Mood.CHOOSE else frozenset()
        free = tuple(one for one in found.parameters if one not in self.points)
        fact = replace(
            fact,
            tokens=() if found.is_circular or self._leads_back(found) else shapes.as_equality(fact.tokens),
            origin=Origin.DEFINED,
            subjects=(key,),
            defines=True,
            head=found.name.letter,
            parameters=found.name.parameters,
            arbitrary=free,
            renews=mention.mood not in (Mood.LET, Mood.CHOOSE)
            and (found.is_marked or mention.mood is Mood.DEFINE),
            every=tuple(one for one in free if is_general or f"~{one}" in used or not self._is_pinned(one)),
        )
        # To give a value to a name that is in use is to look at a special case.
        is_special = (
            key in self.seen
            and mention.mood is not Mood.DEFINE
            and self.setting.kind == "text"
            and not is_indexed
        )
        if found.is_a_number and not found.is_marked:
            return self._state(fact, self._home_of_a_value(found, mention))
        is_local = not found.is_marked and (mention.mood is Mood.CHOOSE or is_special)
        home = self._home(lasts=not is_local, is_notation=bool(is_indexed or found.is_marked))
        return self._state(fact, home)

    def state(self, fact: Fact, mention: Mention, frame: Frame | None = None) -> Fact:
        """`frame` is that of a condition, if it is one."""
        named = [name.key for name, _ in shapes.subjects(fact.tokens)]
        fact = replace(fact, subjects=tuple(named), sides=shapes.sides_bounded(fact.tokens))
        is_partial = words.AT_SOME.match(mention.after) or words.OF_SOME.search(mention.before[-60:])
        if fact.origin is Origin.ASSUMED:
            fact = self._as_assumed(fact, mention, is_condition=frame is not None)
            fact = replace(fact, arbitrary=(), every=()) if is_partial else fact
            return self._state(fact, frame or self._home(lasts=True))
        is_occasional = any(one.is_occasional for one in self.scope.assumptions())
        left = (
            (letters_in(fact.names) | indices_in(fact.tokens))
            - self._hidden_in(fact)
            - self.setting.particular
            - (INDICES if is_partial or is_occasional else frozenset())
        )
        fact.arbitrary = tuple(sorted(left & (indices_in(fact.tokens) - counters_in(fact.tokens))))
        fact.loose = left - INDICES
        fact.by_chance |= self.setting.by_chance
        if fact.origin is Origin.LEMMA:
            self._generalise(fact, left)
            self.setting.exports.append(self.scope.noted(fact))
            return fact
        if self.setting.kind == "text" and mention.mood is Mood.PLAIN and mention.is_inline:
            # Running text mentions formulas for many reasons, so it is of use only close by.
            self.reasons.append(self.scope.noted(fact))
            self.setting.recent.append(fact)
            return fact
        lasts = self._says_what_a_name_is(fact)
        if lasts:
            self.scope.supersede(fact)
        return self._state(fact, frame or self._home(lasts=lasts))

    def introduce(self, tokens: Tokens, place: Place, mention: Mention, frame: Frame | None = None) -> None:
        """Names with no relation, as in "let f be a function" and "for all t"."""
        named = tuple(name.key for name, _ in shapes.subjects(tokens))
        is_governed = mention.mood is Mood.EVERY and words.GOVERNS.fullmatch(
            mention.before[mention.cued_at :]
        )
        around = f"{mention.before[-60:]}# {mention.after[:40]}"
        if not is_governed and words.ONE_POINT.search(around):
            self.points.update(named)
        if self.setting.kind == "proof" and _is_of_a_kind(named, around):
            self.setting.particular.update(named)
            return
        is_new = is_governed or (mention.mood is Mood.LET and words.ARBITRARY.match(mention.after))
        # In running text, "let t be the round" only says what the letter is for.
        singles_out = words.EXTREME if self.setting.kind == "text" else words.SINGLED_OUT
        is_singled_out = mention.mood in _NAMING and singles_out.match(mention.after)
        if is_singled_out or words.EXISTS.search(mention.before[-60:]):
            self.setting.particular.update(named if self.setting.kind != "text" else ())
        elif is_new:
            self.setting.general.update(named)
            self.setting.particular.difference_update(named)
        # "For all t, the iterate x_t" brings in no other sequence.
        named = tuple(
            name
            for name in named
            if mention.mood is Mood.LET or not (self._is_particular(name) and {"#", "("} & set(name))
        )
        if named and is_new:
            quantified = named if mention.mood is Mood.EVERY else ()
            fact = Fact(
                (),
                place,
                Origin.ASSUMED,
                self._new(named),
                True,
                mention.mood is Mood.LET,
                quantifies=quantified,
            )
            self.ranges.append(self.scope.state(fact, frame or self._home(lasts=False)))
        elif is_singled_out and (particular := tuple(INDICES.intersection(named) - {"n", "m"})):
            # "Let t be the first round in which": what is shown of it holds for no other.
            self.scope.state(Fact((), place, Origin.DEFINED, particular, True), self._home(lasts=False))

    def describe(self, fact: Fact, mention: Mention) -> None:
        """A property that is said in words."""
        is_general = self.setting.kind != "proof" and not fact.every
        every = [one for one in sorted(indices_in(fact.tokens)) if is_general and not self._is_pinned(one)]
        is_condition = mention.mood in (Mood.IF, Mood.EVERY) and self.scope.frames[-1].kind == "condition"
        home = self.scope.frames[-1] if is_condition else self._home(lasts=mention.mood is not Mood.THEN)
        arbitrary = sorted(indices_in(fact.tokens) - self.setting.particular) if fact.quality else ()
        self._state(replace(fact, every=fact.every or tuple(every), arbitrary=tuple(arbitrary)), home)

    def note(self, tokens: Tokens, place: Place) -> None:
        """What a formula takes for granted."""
        for bound, is_size in implied_by(tokens):
            frame = self.scope.frames[0] if is_size else self._home(lasts=True)
            if bare(bound) not in frame.implied:
                frame.implied.add(bare(bound))
                named = tuple(name.key for name, _ in shapes.subjects(bound))
                sides, every = shapes.sides_bounded(bound), tuple(indices_in(bound))
                self.scope.state(Fact(bound, place, Origin.IMPLIED, named, sides=sides, every=every), frame)

    def _is_put_into_a_result(self, found: Equation, mention: Mention) -> bool:
        is_a_value = found.is_a_number and not found.is_marked and self.setting.kind in ("proof", "text")
        return is_a_value and bool(words.PUTS_INTO.search(f"{mention.before[-40:]}# {mention.after[:40]}"))

    def _is_an_apposition(self, tokens: Tokens, mention: Mention) -> bool:
        """Whether it only says what a name is, as in "a step size $\\eta > 0$"."""
        before = mention.before[-20:]
        if words.APPOSITION.search(before):
            return shapes.is_bound(tokens)
        if self.setting.kind != "text" or not mention.is_inline or not before or words.NO_NOUN.search(before):
            return False
        is_new = not any(self._is_particular(name.key) for name, _ in shapes.subjects(tokens))
        return (
            is_new
            and mention.mood is Mood.PLAIN
            and (shapes.is_bound(tokens) or shapes.is_membership(tokens))
        )

    def _says_what_a_name_is(self, fact: Fact) -> bool:
        """Such an equation in the running text holds beyond its section, and at every index."""
        found = shapes.equation_in(fact.tokens)
        if self.setting.kind != "text" or not found or found.is_a_number or fact.by_chance:
            return False
        fact.every += tuple(one for one in found.parameters if not self._is_pinned(one))
        return bool(found.name.parameters) or not self._is_particular(found.name.key)

    def _as_assumed(self, fact: Fact, mention: Mention, *, is_condition: bool) -> Fact:
        mood, is_equation = mention.mood, shapes.equation_in(fact.tokens) is not None
        is_new = mood in (Mood.LET, Mood.EVERY) or self._is_an_apposition(fact.tokens, mention)
        is_plain = not any("(" in name or "#" in name for name in fact.subjects)
        fact.is_range = mood is Mood.EVERY
        if (exists := words.EXISTS.search(mention.before[-60:])) and self.setting.kind != "text":
            self.setting.particular.update(fact.subjects)
        if is_new and is_plain and not (is_equation or words.PARTICULAR.match(mention.after)):
            fact.quantifies = fact.subjects if mood is Mood.EVERY else ()
            fact.defines, fact.renews = bool(self._new(fact.subjects)), mood is Mood.LET and not exists
            self.setting.general.update(fact.subjects if mood in (Mood.LET, Mood.EVERY) else ())
        indices = tuple(one for one in sorted(indices_in(fact.tokens)) if not self._is_pinned(one))
        if mood in _NAMING and self.setting.kind == "proof" and not is_plain:
            # As in "let x_t be a maximiser", which names one for each t.
            fact.arbitrary = tuple(
                sorted(indices_in(fact.tokens) - self._hidden_in(fact) - self.setting.particular)
            )
        elif is_condition or self.setting.kind == "proof":
            # In a proof it may be one case of several, or a hypothesis of induction.
            fact.by_chance = mood in (Mood.IF, Mood.SUPPOSE)
        elif self.setting.kind == "claim":
            fact.arbitrary = indices
        else:
            arguments = (
                plain_arguments(fact.tokens)
                if self.setting.kind == "assumption" or _has_a_range(fact)
                else ()
            )
            fact.every += (
                *indices,
                *(one for one in arguments if _is_a_point(one) and not self._is_pinned(one)),
            )
        return fact

    def _new(self, names: tuple[str, ...]) -> tuple[str, ...]:
        known = self.setting.introduced if self.setting.kind == "claim" else self.introduced
        new = tuple(name for name in names if name not in known)
        known.update(new)
        return new

    def _generalise(self, lemma: Fact, left: frozenset[str]) -> None:
        """It holds at other values of its own variables, but not of the constants of the paper."""
        self._quantify(lemma, self.scope.assumptions())
        is_elementary = all(
            name[0] == "~" or (name in left and name.isalpha() and name.islower()) for name in lemma.names
        )
        own = self.setting.general.union(lemma.arbitrary, filter(_is_a_point, plain_arguments(lemma.tokens)))
        lemma.every = tuple(sorted({*lemma.every, *(left if is_elementary else left & own)} - {"c", "C"}))

    def _quantify(self, fact: Fact, among: Sequence[Fact]) -> None:
        """It holds for all values of the names over which those of the assumptions in force range."""
        ranges = (one for one in self.scope.assumptions() if one in among)
        names = {name for one in ranges for name in one.quantifies} & fact.names
        fact.every = tuple(sorted(names.union(fact.every).difference(fact.quantifies, self._hidden_in(fact))))

    def _hidden_in(self, fact: Fact) -> set[str]:
        """The letters that stand for one value, or on which its defined names depend without showing it."""
        meanings = (self.scope.meaning(name) for name in fact.names)
        definitions = [one for one in meanings if one and one.is_definition]
        return {name for one in definitions for name in (*(one.fixed_names - one.parameters), *one.subjects)}

    def _state(self, fact: Fact, frame: Frame) -> Fact:
        if fact.quantifies:
            self.ranges.append(fact)
        elif not (fact.is_definition or fact.is_range):
            own = self.scope.frames[-1].facts if self.scope.frames[-1].kind == "range" else []
            self._quantify(fact, own if frame.kind == "condition" else self.ranges)
        self.reasons.append(self.scope.state(fact, frame))
        if self.setting.kind in ("assumption", "definition", "algorithm") and not frame.is_local:
            self.setting.exports.append(fact)
        return fact

    def _home(self, *, lasts: bool, is_notation: bool = False) -> Frame:
        """Where a fact ends. One that `lasts` outlasts its section, and notation its chapter too."""
        frame = self.scope.innermost("section", "block", "case")
        if not lasts or frame.is_local:
            return frame
        is_passing = self.setting.kind == "text" and words.FOR_THE_MOMENT.search(self.wording)
        if is_passing or is_set_apart(self.block):
            return frame
        return self.scope.frames[0] if is_notation or self.setting.kind != "text" else self.scope.innermost()

    def _home_of_a_value(self, found: Equation, mention: Mention) -> Frame:
        """Where a name that is set to a number ceases to be that."""
        if self._is_put_into_a_result(found, mention):
            return self.passage.open_spent_condition()
        if self.scope.frames[-1].kind == "condition":
            return self.scope.frames[-1]
        if self.setting.kind == "text" and words.TRIES_A_VALUE.search(mention.before[-20:]):
            return self.passage.open_paragraph()
        return self._home(lasts=False)

    def _is_particular(self, name: str) -> bool:
        meaning = self.scope.meaning(name)
        return meaning is not None and meaning.is_definition

    def _is_pinned(self, name: str) -> bool:
        """Whether the letter stands for one value here."""
        is_assumed = any(name in one.subjects for one in self.scope.assumptions())
        return is_assumed or name in self.points or self._is_particular(name)

    def _leads_back(self, found: Equation) -> bool:
        """Whether the value depends on the name through other definitions."""
        if found.name.parameters or found.shows_arguments:
            return False
        reached, pending = set[str](), set(names_in(found.value))
        while pending and len(reached) < 200:
            reached.add(name := pending.pop())
            if (
                (meaning := self.scope.meaning(name))
                and meaning.is_definition
                and self.scope.is_current(meaning)
            ):
                pending |= meaning.fixed_names - reached
        return found.name.key in reached


def _is_of_a_kind(named: Sequence[str], around: str) -> bool:
    """What is shown of a suboptimal arm must not be summed over all arms."""
    return bool(named) and set(named) <= INDICES - {"n", "m"} | {"a"} and bool(words.OF_A_KIND.search(around))


def _has_a_range(fact: Fact) -> bool:
    r"""As in `r(s, a) \in [0, 1]`, which speaks of a function, and not of one point."""
    is_a_call = any(name.endswith("(") for name in fact.subjects)
    return (
        is_a_call
        and shapes.is_membership(fact.tokens)
        and shapes.is_interval(split(fact.tokens, {r"\in"})[0][-1])
    )


def _is_a_point(letter: str) -> bool:
    """Whether an argument so written may stand for any. A capital or a letter with an accent is one thing."""
    *marks, bare_letter = letter.split()
    return bare_letter.islower() and set(marks) <= {r"\boldsymbol", r"\mathbf", r"\bm", r"\vec"}
