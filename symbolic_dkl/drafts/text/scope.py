"""The facts that hold at a point of a draft, and what its names mean there."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, islice
from typing import Literal

from symbolic_dkl.drafts.jobs import Origin
from symbolic_dkl.drafts.text import shapes
from symbolic_dkl.drafts.text.names import Tokens, bare, counters_in, names_in, spelled
from symbolic_dkl.language.latex.places import Place

# Only the latest of each are looked at, so that reading stays linear.
MAX_ABOUT_A_NAME = 40
MAX_ASSUMPTIONS = 30
_SHORT = 20
BOTH_SIDES = frozenset({"above", "below"})


@dataclass(eq=False)
class Fact:
    # Empty for what has no formula: a condition in words, or that a name stands for something new.
    tokens: Tokens
    place: Place
    origin: Origin
    # The keys of the names that it defines, bounds or describes.
    subjects: tuple[str, ...] = ()
    # Whether it gives its subjects a meaning, and whether what was derived of them before then lapses.
    defines: bool = False
    renews: bool = False
    # From which sides it bounds them. It replaces only an earlier fact that does so from one of these.
    sides: frozenset[str] = BOTH_SIDES
    # Of a definition: the letter of the name, and those in its scripts and arguments.
    head: str = ""
    parameters: frozenset[str] = frozenset()
    conditions: tuple[Tokens, ...] = ()
    # Of a range after "for all": the names in which what is said under it is general.
    quantifies: tuple[str, ...] = ()
    # Whether it follows "for all", and so only says which values are meant.
    is_range: bool = False
    # Of a condition in words: whether it may hold at some values of an index only.
    is_occasional: bool = False
    # Letters other than indices that it leaves arbitrary.
    loose: frozenset[str] = frozenset()
    # As for a `Candidate`.
    chain: Tokens = ()
    every: tuple[str, ...] = ()
    arbitrary: tuple[str, ...] = ()
    by_chance: bool = False
    quality: tuple[str, ...] = ()
    # Set when it is stated: its turn, the assumptions then in force, and the meanings of its names.
    number: int = 0
    under: tuple["Fact", ...] = ()
    meanings: dict[str, "Fact"] = field(default_factory=dict)

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(self.tokens)

    @cached_property
    def letters(self) -> frozenset[str]:
        return frozenset(name for name in self.names if name.startswith("~"))

    @cached_property
    def text(self) -> str:
        return bare(self.tokens)

    @cached_property
    def fixed_names(self) -> frozenset[str]:
        return self.names.difference(self.every, self.arbitrary, self.counters - self.parameters)

    @cached_property
    def watched(self) -> frozenset[str]:
        """The names whose new meaning may end it."""
        return self.fixed_names.union(self.subjects) - self.letters

    @cached_property
    def latex(self) -> str:
        return spelled(self.tokens)

    @cached_property
    def own_names(self) -> frozenset[str]:
        """Without those that could be any, and without those of sets of numbers."""
        general = {f"~{name}" for name in (*self.every, *self.arbitrary, *self.counters)}
        return frozenset(name for name in self.fixed_names - general if "mathbb" not in name)

    @cached_property
    def counters(self) -> set[str]:
        return counters_in(self.tokens)

    @cached_property
    def space(self) -> str | None:
        return shapes.whole_space(self.tokens)

    @cached_property
    def is_bound(self) -> bool:
        return shapes.is_bound(self.tokens)

    @property
    def is_short(self) -> bool:
        return len(self.tokens) <= _SHORT

    @property
    def is_definition(self) -> bool:
        return self.defines and self.origin is Origin.DEFINED


@dataclass(eq=False)
class Frame:
    """What ends with a part of the document, an environment, a case, a condition or its range."""

    kind: Literal["document", "chapter", "section", "block", "case", "condition", "range"]
    facts: list[Fact] = field(default_factory=list)
    assumptions: list[Fact] = field(default_factory=list)
    meanings: dict[str, tuple[int, Fact]] = field(default_factory=dict)
    # The bounds that its formulas have implied so far.
    implied: set[str] = field(default_factory=set)

    @property
    def is_local(self) -> bool:
        return self.kind not in ("document", "chapter", "section")


class Scope:
    def __init__(self) -> None:
        self.frames = [Frame("document")]
        self._turns = count(1)
        self._home: dict[Fact, Frame] = {}
        # Short facts are kept apart, so that no run of long ones hides a bound.
        self._about: dict[tuple[str, bool], dict[Fact, None]] = {}
        self._keys: dict[str, dict[str, None]] = {}
        self._meanings: dict[str, Fact] = {}
        self._equations: dict[tuple[str, ...], tuple[list[Fact], Frame]] = {}
        self._superseded: set[Fact] = set()
        # Whether each fact is current, until a name gets another meaning.
        self._current: dict[Fact, bool] = {}
        self.has_comments = False

    def open(self, frame: Frame) -> Frame:
        self.frames.append(frame)
        return frame

    def close(self, frame: Frame) -> None:
        """Close it, and those inside it."""
        while frame in self.frames:
            for fact in (closed := self.frames.pop()).facts:
                if self._home.get(fact) is closed:
                    del self._home[fact]
                    for letter in fact.letters:
                        del self._about[letter, fact.is_short][fact]
            for name in closed.meanings:
                self._current.clear()
                del self._meanings[name]
                if outer := [frame.meanings[name] for frame in self.frames if name in frame.meanings]:
                    self._meanings[name] = max(outer, key=lambda entry: entry[0])[1]

    def innermost(self, *kinds: str) -> Frame:
        return next(one for one in reversed(self.frames) if one.kind in (*kinds, "chapter", "document"))

    def noted(self, fact: Fact) -> Fact:
        """The fact with what it rests on here, so that it can be cited later."""
        fact.number, fact.under = next(self._turns), self.assumptions()
        known = ((name, self.meaning(name)) for name in sorted(fact.watched))
        fact.meanings = {
            name: one for name, one in known if one and not (fact.defines and name in _keys(fact))
        }
        return fact

    def state(self, fact: Fact, frame: Frame) -> Fact:
        self.recall(self.noted(fact), frame)
        return fact

    def recall(self, fact: Fact, frame: Frame) -> None:
        """Put in force what was stated before, as the hypotheses of a theorem are in its proof."""
        if fact.defines:
            self._current.clear()
            frame.meanings |= dict.fromkeys(_keys(fact), (next(self._turns), fact))
            self._meanings |= dict.fromkeys(_keys(fact), fact)
            self._keys.setdefault(fact.head, {}).update(dict.fromkeys(fact.subjects))
        self.has_comments |= fact.origin is Origin.COMMENT
        if fact not in self._home:
            self._home[fact] = frame
            frame.facts.append(fact)
            if frame.is_local and fact.origin is Origin.ASSUMED:
                frame.assumptions.append(fact)
            for letter in fact.letters:
                self._about.setdefault((letter, fact.is_short), {})[fact] = None

    def supersede(self, equation: Fact) -> None:
        """An earlier section's equation for the same name may be about another algorithm."""
        earlier = self._equations.get(equation.subjects)
        section = self.innermost("section")
        if earlier and earlier[1] is not section:
            self._superseded.update(earlier[0])
        kept = earlier[0] if earlier and earlier[1] is section else []
        kept.append(equation)
        self._equations[equation.subjects] = kept, section

    def meaning(self, name: str) -> Fact | None:
        """Its latest definition, or the latest place that says it is something new."""
        return self._meanings.get(name)

    def families(self, letter: str) -> list[Fact]:
        """The definitions in force of names with this letter and some parameter."""
        found = map(self.meaning, islice(reversed(self._keys.get(letter, {})), 8))
        return [fact for fact in found if fact and fact.is_definition and fact.arbitrary]

    def assumptions(self) -> tuple[Fact, ...]:
        """Those that will not outlast their environment."""
        local = [fact for frame in self.frames for fact in frame.assumptions[-MAX_ASSUMPTIONS:]]
        return tuple(fact for fact in local[-MAX_ASSUMPTIONS:] if self.is_current(fact))

    def holds(self, fact: Fact) -> bool:
        return fact in self._home and self.is_current(fact)

    def is_local(self, fact: Fact) -> bool:
        return fact in self._home and self._home[fact].is_local

    def about(self, letters: Iterable[str], most: int = MAX_ABOUT_A_NAME) -> Iterator[Fact]:
        shelves = (
            self._about.get((letter, is_short), {})
            for letter in sorted(letters)
            for is_short in (True, False)
        )
        found = (islice(reversed(shelf), most) for shelf in shelves)
        return filter(self.is_current, dict.fromkeys(fact for some in found for fact in some))

    def is_current(self, fact: Fact, *, is_cited: bool = False) -> bool:
        """Whether its names still mean what they did. Who cites it says so, unless one was redefined."""
        if fact.origin is Origin.COMMENT:
            return True
        if is_cited:
            return not self.was_redefined(fact)
        if fact not in self._current:
            self._current[fact] = self._is_unchanged(fact)
        return self._current[fact] and fact not in self._superseded

    def _is_unchanged(self, fact: Fact) -> bool:
        has_lapsed = (
            then.is_definition and name not in self._meanings for name, then in fact.meanings.items()
        )
        if not fact.is_definition and any(has_lapsed):
            return False
        for name, then, now in self._changes(fact):
            if then and then.is_definition:
                return False
            is_replaced = name in fact.subjects and (
                now.renews or fact.origin is Origin.DERIVED if now.is_definition else now.sides & fact.sides
            )
            if now.number > fact.number and (is_replaced or (now.renews and fact.origin is Origin.DERIVED)):
                return False
        return True

    def agrees_with(self, fact: Fact) -> bool:
        """Whether no name of a fact from another reading of the draft is defined otherwise here."""
        pairs = ((fact.meanings.get(name), self.meaning(name)) for name in fact.watched)
        return all(
            then.text == now.text
            for then, now in pairs
            if then and now and then.is_definition and now.is_definition
        )

    def was_redefined(self, fact: Fact) -> bool:
        return any(then and then.is_definition and now.is_definition for _, then, now in self._changes(fact))

    def _changes(self, fact: Fact) -> Iterator[tuple[str, Fact | None, Fact]]:
        """Its names that have another meaning than when it was stated, each with both."""
        for name in fact.watched:
            if (now := self._meanings.get(name)) and now is not fact:
                then = fact if fact.is_definition and name in fact.subjects else fact.meanings.get(name)
                # Two accounts of one sequence, as in the text and in an algorithm, leave its uses alone.
                is_retold = (
                    name not in fact.subjects
                    and "_#" in name
                    and not self.is_local(now)
                    and now.is_definition
                )
                if now is not then and not (is_retold or (then and then.tokens and then.text == now.text)):
                    yield name, then, now


def _keys(fact: Fact) -> set[str]:
    """A name that stands for something new does so before a bracket too."""
    return {*fact.subjects, *(f"{name}(" for name in fact.subjects if not fact.is_definition)}
