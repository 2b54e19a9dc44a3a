"""What a formula in a sentence adds to the scope: a definition, an assumption, a conclusion, or nothing."""

from dataclasses import dataclass, field, replace

from symbolic_dkl.drafts.jobs import Origin
from symbolic_dkl.drafts.text import shapes, words
from symbolic_dkl.drafts.text.names import INDICES, Tokens, indices_in, names_in, plain_arguments
from symbolic_dkl.drafts.text.scope import Fact, Frame, Scope
from symbolic_dkl.drafts.text.sentences import Mention
from symbolic_dkl.drafts.text.settings import Setting, is_set_apart
from symbolic_dkl.drafts.text.shapes import Equation
from symbolic_dkl.drafts.text.words import Mood
from symbolic_dkl.language.latex.documents.blocks import Block
from symbolic_dkl.language.latex.documents.items import Display
from symbolic_dkl.language.latex.places import Place
from symbolic_dkl.language.latex.tokens import tokenize

_NAMING = (Mood.LET, Mood.CHOOSE, Mood.DEFINE)
_ASSUMING = (Mood.LET, Mood.CHOOSE, Mood.SUPPOSE, Mood.IF, Mood.EVERY)


@dataclass
class Assertions:
    """Those of one sentence."""

    scope: Scope
    setting: Setting
    block: Block
    wording: str
    # The keys of all the names that formulas have had so far.
    seen: set[str]
    # What the sentence gives or cites in support of its displays.
    reasons: list[Fact] = field(default_factory=list)
    introduced: set[str] = field(default_factory=set)
    # Its ranges after "for all".
    ranges: list[Fact] = field(default_factory=list)

    def is_definition(self, found: Equation | None, mention: Mention) -> bool:
        if found is None or found.is_marked or mention.mood is Mood.UNASSERTED:
            return found is not None and found.is_marked
        kind, key, mood = self.setting.kind, found.name.key, mention.mood
        meaning = self.scope.meaning(key)
        is_free = not (meaning and meaning.is_definition)
        if found.is_circular or mood in (Mood.IF, Mood.EVERY, Mood.SUPPOSE) or _is_a_noun(mention):
            return False
        # As in "the function f(x) = x^2 is convex".
        is_a_thing = words.COPULA.match(mention.after) or words.SORTS["function"].search(mention.before[-12:])
        if (
            mood in _NAMING
            or (is_a_thing and key.endswith("(") and found.parameters)
            or kind == "algorithm"
            or (kind == "definition" and is_free)
        ):
            return True
        if kind == "text" and mood is Mood.PLAIN:
            is_recursive = key in names_in(found.value) and not found.name.parameters & INDICES
            return is_free and not (found.is_a_number or is_recursive)
        return key not in self.seen and kind == "proof" and mood is Mood.PLAIN and not found.is_a_number

    def origin(self, tokens: Tokens, mention: Mention) -> Origin | None:
        """Of a formula that is no definition. None if it is not asserted."""
        kind, mood = self.setting.kind, mention.mood
        if mood is Mood.UNASSERTED or not shapes.is_relation(tokens):
            return None
        if words.APPOSITION.search(mention.before[-20:]) and shapes.is_bound(tokens):
            return Origin.ASSUMED
        if _is_a_noun(mention):
            return None
        if kind in ("definition", "algorithm"):
            return Origin.ASSUMED if mood in (Mood.LET, Mood.EVERY) else None
        if mood in _ASSUMING or kind == "assumption":
            return Origin.ASSUMED
        if mood is Mood.DEFINE and (kind == "claim" or shapes.is_bound(tokens)):
            return Origin.ASSUMED
        if kind == "claim":
            return Origin.LEMMA
        is_idle = kind == "text" and mood is Mood.PLAIN and not isinstance(mention.formula, Display)
        return None if is_idle else Origin.DERIVED

    def define(self, found: Equation, fact: Fact, mention: Mention) -> Fact | None:
        key, is_indexed = (
            found.name.key,
            "_" in found.name.key or "#" in found.name.key or "(" in found.name.key,
        )
        if self.setting.kind == "algorithm" and (found.is_circular or not is_indexed):
            # It is a variable of the program, whose value changes.
            return None
        is_general = found.is_marked or mention.mood is Mood.DEFINE or self.ranges
        fact = replace(
            fact,
            tokens=() if found.is_circular or self._leads_back(found) else shapes.as_equality(fact.tokens),
            origin=Origin.DEFINED,
            subjects=(key,),
            defines=True,
            parameters=found.name.parameters,
            arbitrary=found.parameters,
            renews=mention.mood not in (Mood.LET, Mood.CHOOSE)
            and (found.is_marked or mention.mood is Mood.DEFINE),
            every=tuple(one for one in found.parameters if is_general or not self._is_pinned(one)),
        )
        # To give a value to a name that is in use is to look at a special case.
        is_special = (
            key in self.seen
            and mention.mood is not Mood.DEFINE
            and self.setting.kind == "text"
            and not is_indexed
        )
        is_local = not found.is_marked and (found.is_a_number or mention.mood is Mood.CHOOSE or is_special)
        return self._state(fact, self._home(lasts=not is_local))

    def state(self, fact: Fact, mention: Mention, frame: Frame | None = None) -> Fact:
        """`frame` is that of a condition, if it is one."""
        named = [name.key for name, _ in shapes.subjects(fact.tokens)]
        fact = replace(fact, subjects=tuple(named), sides=shapes.sides_bounded(fact.tokens))
        if fact.origin is Origin.ASSUMED:
            fact = self._as_assumed(fact, mention, is_condition=frame is not None)
        else:
            fact.arbitrary = tuple(sorted(indices_in(fact.tokens) - self._hidden_in(fact)))
            fact.by_chance |= self.setting.by_chance
        if fact.origin is Origin.LEMMA:
            self._quantify(fact)
            self.setting.exports.append(self.scope.noted(fact))
            return fact
        return self._state(fact, frame or self._home(lasts=fact.origin is Origin.ASSUMED))

    def introduce(self, tokens: Tokens, place: Place, mention: Mention, frame: Frame | None = None) -> None:
        """Names with no relation, as in "let f be a function" and "for all t"."""
        named = tuple(name.key for name, _ in shapes.subjects(tokens))
        is_new = mention.mood is Mood.EVERY or (
            mention.mood is Mood.LET and words.ARBITRARY.match(mention.after)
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
        elif named and mention.mood in _NAMING and (particular := tuple(INDICES.intersection(named))):
            # "Let t be the first round in which": what is shown of it holds for no other.
            self.scope.state(Fact((), place, Origin.DEFINED, particular, True), self._home(lasts=False))

    def describe(self, fact: Fact, mention: Mention) -> None:
        """A property that is said in words."""
        is_general = self.setting.kind != "proof" and not fact.every
        every = [one for one in sorted(indices_in(fact.tokens)) if is_general and not self._is_pinned(one)]
        is_condition = mention.mood in (Mood.IF, Mood.EVERY) and self.scope.frames[-1].kind == "condition"
        home = self.scope.frames[-1] if is_condition else self._home(lasts=mention.mood is not Mood.THEN)
        self._state(replace(fact, every=tuple(every)), home)

    def note(self, tokens: Tokens, place: Place) -> None:
        """What any formula shows: which names are in use, and which count something."""
        self.seen |= names_in(tokens)
        for size in shapes.sizes_in(tokens):
            if f"size {size}" not in self.seen:
                self.seen.add(f"size {size}")
                self.scope.state(
                    Fact(tokenize(rf"{size} \ge 1"), place, Origin.SIZE, (size,)), self.scope.frames[0]
                )

    def _as_assumed(self, fact: Fact, mention: Mention, *, is_condition: bool) -> Fact:
        mood, is_equation = mention.mood, shapes.equation_in(fact.tokens) is not None
        is_new = mood in (Mood.LET, Mood.EVERY) or bool(words.APPOSITION.search(mention.before[-20:]))
        is_plain = not any("(" in name or "#" in name for name in fact.subjects)
        if is_new and is_plain and not (is_equation or words.PARTICULAR.match(mention.after)):
            fact.quantifies = fact.subjects if mood is Mood.EVERY else ()
            fact.defines, fact.renews = bool(self._new(fact.subjects)), mood is Mood.LET
        indices = tuple(one for one in sorted(indices_in(fact.tokens)) if not self._is_pinned(one))
        if is_condition or self.setting.kind == "proof":
            # In a proof it may be one case of several, or a hypothesis of induction.
            fact.by_chance = mood in (Mood.IF, Mood.SUPPOSE)
        elif self.setting.kind == "claim":
            fact.arbitrary = indices
        else:
            arguments = plain_arguments(fact.tokens) if self.setting.kind == "assumption" else ()
            fact.every += (*indices, *(one for one in arguments if not self._is_pinned(one)))
        return fact

    def _new(self, names: tuple[str, ...]) -> tuple[str, ...]:
        known = self.setting.introduced if self.setting.kind == "claim" else self.introduced
        new = tuple(name for name in names if name not in known)
        known.update(new)
        return new

    def _quantify(self, fact: Fact) -> None:
        """It holds for all values of the names over which the assumptions in force range."""
        ranges = (
            one for one in self.scope.assumptions() if one in self.ranges or fact.origin is Origin.LEMMA
        )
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
        elif frame.kind != "condition" and not fact.is_definition:
            self._quantify(fact)
        self.reasons.append(self.scope.state(fact, frame))
        if self.setting.kind in ("assumption", "definition", "algorithm") and not frame.is_local:
            self.setting.exports.append(fact)
        return fact

    def _home(self, *, lasts: bool) -> Frame:
        """Where a fact ends. One that `lasts` does not end with a section, unless its words say so."""
        frame = self.scope.innermost("section", "block", "case")
        if not lasts or frame.is_local:
            return frame
        is_passing = self.setting.kind == "text" and words.FOR_THE_MOMENT.search(self.wording)
        return frame if is_passing or is_set_apart(self.block) else self.scope.frames[0]

    def _is_particular(self, name: str) -> bool:
        meaning = self.scope.meaning(name)
        return meaning is not None and meaning.is_definition

    def _is_pinned(self, name: str) -> bool:
        """Whether the letter stands for one value here."""
        return self._is_particular(name) or any(name in one.subjects for one in self.scope.assumptions())

    def _leads_back(self, found: Equation) -> bool:
        """Whether the value depends on the name through other definitions."""
        if found.name.parameters:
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


def _is_a_noun(mention: Mention) -> bool:
    is_inline = not isinstance(mention.formula, Display)
    return (
        is_inline
        and mention.mood in (Mood.PLAIN, Mood.THEN, Mood.SINCE)
        and bool(words.AS_A_NOUN.search(mention.before[-12:]))
    )
