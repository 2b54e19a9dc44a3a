"""Which of the facts in scope go into the job of a step. Letters decide here, and terms in the worker."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from symbolic_dkl.drafts.jobs import Candidate, Nearness, Origin
from symbolic_dkl.drafts.text import shapes
from symbolic_dkl.drafts.text.names import INDICES, spelled
from symbolic_dkl.drafts.text.scope import Fact, Scope

MAX_COMMENTS = 100
_MAX_REASONS, _MAX_DEFINITIONS, _MAX_BOUNDS, _MAX_LATEST, _MAX_OTHERS = 14, 14, 20, 4, 10
_INDICES = frozenset(f"~{letter}" for letter in INDICES)


class Found(NamedTuple):
    fact: Fact
    candidate: Candidate


@dataclass
class Search:
    scope: Scope
    # What the step's sentence gives or cites.
    reasons: Sequence[Fact]
    cited: Collection[Fact]
    # What the sentences before it cited or mentioned.
    recent: Sequence[Fact]
    # What is yet to be proved, which nothing may restate.
    forbidden: Collection[str]
    # Names of which nothing is to be taken from the text.
    without: Collection[str]
    has_context: bool
    # The facts of assumptions other than those under which the theorem is stated.
    excluded: Collection[Fact]

    def candidates(self, names: frozenset[str], bound: frozenset[str]) -> list[Found]:
        """In order of their promise. `bound` are the letters that the step may sum or average over."""
        reasons = [fact for fact in self.reasons if fact.origin is Origin.COMMENT]
        cited = [fact for fact in self.reasons if fact.origin is not Origin.COMMENT and self._may_use(fact)]
        cited = [fact for fact in cited if _overlap(fact, names) or fact.is_short or fact.every]
        reasons += sorted(cited, key=lambda fact: -_overlap(fact, names))[:_MAX_REASONS]
        definitions = [*self._definitions(names, reasons), *self._recurrences(names)]
        wider = names.union(*(fact.names for fact in (*reasons, *definitions)))
        # A sequence brings its first term.
        members = (name[:-1] for name in names if name[-2:-1] == "_" and not name[-1].isdigit())
        wider = wider.union(sequence + first for sequence in members for first in "01")
        recent = (fact for fact in self.recent if self.scope.is_current(fact, is_cited=not self.has_context))
        nearby = [*filter(self._is_usable, (*self.scope.about(_letters(wider)), *recent))]
        nearby.sort(key=lambda fact: (-round(_overlap(fact, names), 1), -fact.number))
        others = self._others([fact for fact in nearby if fact not in (*reasons, *definitions)], names, wider)
        definitions += self._definitions(frozenset(), others[:_MAX_LATEST])[:_MAX_LATEST]
        further = wider.union(
            *(fact.names for fact in others if fact.is_short or fact in others[:_MAX_LATEST]),
            *(fact.names for fact in definitions if fact.is_short),
        )
        beyond = (fact for fact in self.scope.about(_letters(further - wider)) if self._is_usable(fact))
        bounds = _bounds([*reasons, *nearby, *beyond], further)
        placing = [fact for fact in nearby if _places_a_vector(fact, names)][:_MAX_LATEST]
        chosen = [*reasons, *definitions, *bounds, *placing, *others, *self._comments(wider)]
        found = [Found(fact, self._candidate(fact, names, bound)) for fact in dict.fromkeys(chosen)]
        # Of those that say the same, the first, and one that holds outright.
        distinct = {
            (
                fact.text,
                fact.quality,
                fact.origin is Origin.COMMENT,
                all(guard.is_met for guard in one.guards),
            ): fact
            for fact, one in reversed(found)
        }
        kept = set(distinct.values())
        return [one for one in found if one.fact in kept]

    def _others(self, nearby: Sequence[Fact], names: frozenset[str], wider: frozenset[str]) -> list[Fact]:
        """The last lines that touch the step, and then those that are most like it."""
        long = [fact for fact in nearby if fact.origin is not Origin.IMPLIED and not _is_bound(fact, wider)]
        touching = (fact for fact in long if self.scope.is_local(fact) and _overlap(fact, names) >= 0.3)
        latest = sorted(touching, key=lambda fact: -fact.number)[:_MAX_LATEST]
        alike = [
            fact
            for fact in long
            if fact not in latest and _overlap(fact, wider) >= 0.5 and _overlap(fact, names)
        ]
        return [*latest, *alike[:_MAX_OTHERS]]

    def _is_usable(self, fact: Fact) -> bool:
        """Not if it was shown under a condition in words that has ended."""
        has_ended = any(not (one.tokens or self.scope.holds(one)) for one in fact.under)
        guards = self._guards(fact, frozenset()) if has_ended else ()
        return self._may_use(fact) and all(one.tokens or self.scope.holds(one) for one in guards)

    def _may_use(self, fact: Fact) -> bool:
        if fact.origin is Origin.COMMENT or not fact.tokens or not fact.names.isdisjoint(self.without):
            return False
        is_a_condition = fact.origin is Origin.ASSUMED and fact.by_chance and fact not in self.cited
        if is_a_condition and not self.scope.holds(fact):
            return False
        if fact in self.excluded and fact not in self.reasons:
            return False
        if fact.origin in (Origin.DERIVED, Origin.LEMMA) and fact.text in self.forbidden:
            return False
        # A comment says what is assumed, so what the text merely suggests does not count beside it.
        is_suggested = fact.origin is Origin.IMPLIED or (
            fact.origin is Origin.DERIVED and not self.scope.is_local(fact)
        )
        return not (self.has_context and is_suggested and fact not in self.reasons)

    def _definitions(self, names: frozenset[str], reasons: Sequence[Fact]) -> list[Fact]:
        """Those in force, and those that a cited line had where it stands."""
        found: dict[Fact, None] = {}
        elsewhere = {name: one for fact in reasons for name, one in fact.meanings.items()}
        # `T_{b_t}` is a use of `T_a`, though their keys differ.
        scripted = (
            name[1:] for name in sorted(_letters(names)) if any(_is_scripted(key, name[1:]) for key in names)
        )
        pending = [
            *(self.scope.meaning(name) or elsewhere.get(name) for name in sorted(names)),
            *(fact for letter in scripted for fact in self.scope.families(letter)[:3]),
            *(
                self.scope.meaning(name) or elsewhere.get(name)
                for fact in reasons
                for name in sorted(fact.names - names)
            ),
        ]
        for meaning in pending:
            is_new = meaning and meaning.is_definition and meaning not in found
            if meaning and is_new and self._may_use(meaning) and self.scope.is_current(meaning):
                found[meaning] = None
                pending += map(self.scope.meaning, sorted(meaning.fixed_names))
            if len(found) == (MAX_COMMENTS if self.has_context else _MAX_DEFINITIONS):
                break
        return list(found)

    def _recurrences(self, names: frozenset[str]) -> list[Fact]:
        """The latest equation for each of the step's sequences, which the text need not call a definition."""
        latest: dict[tuple[str, ...], Fact] = {}
        for fact in self.scope.about(_letters(names)):
            is_a_rule = fact.every and fact.origin is Origin.DERIVED and names.issuperset(fact.subjects[:1])
            if is_a_rule and fact.subjects and self._is_usable(fact):
                latest.setdefault(fact.subjects, fact)
        return [*latest.values()][:_MAX_LATEST]

    def _comments(self, names: frozenset[str]) -> list[Fact]:
        """Those that hold throughout and are linked to the names, even through others."""
        found: dict[Fact, None] = {}
        seen, pending = set(_letters(names)), sorted(_letters(names))
        while pending and len(found) <= MAX_COMMENTS and self.scope.has_comments:
            for fact in self.scope.about([pending.pop()], MAX_COMMENTS + 1):
                if fact.origin is Origin.COMMENT:
                    found[fact] = None
                    pending += sorted(fact.letters - seen)
                    seen |= fact.letters
        return sorted(found, key=lambda fact: fact.number)

    def _candidate(self, fact: Fact, names: frozenset[str], bound: frozenset[str]) -> Candidate:
        is_near = self.scope.is_local(fact) or fact in self.recent
        nearness = (
            Nearness.REASON if fact in self.reasons else Nearness.SAME_BLOCK if is_near else Nearness.FAR
        )
        guards = (
            replace(_as_stated(one, _quantified_ranges(one)), is_met=self.scope.holds(one))
            for one in self._guards(fact, bound)
        )
        return replace(
            _as_stated(fact, guards),
            nearness=nearness,
            arbitrary=(*fact.arbitrary, *sorted(fact.loose & bound)),
            chain=spelled(fact.chain) if fact.letters == frozenset(_letters(names)) else "",
            is_cited=fact in self.cited,
        )

    def _guards(self, fact: Fact, bound: frozenset[str]) -> list[Fact]:
        """The assumptions under which it was stated that must be met where it is used."""
        if fact.origin in (Origin.COMMENT, Origin.IMPLIED):
            return []
        varied = (fact.loose & bound).union(fact.every, fact.arbitrary)
        found = [one for one in fact.under if self._limits(one, fact, varied)]
        if fact in self.reasons or fact in self.recent:
            # Who cites a line answers for its hypotheses, but for its ranges, and a case that has ended.
            shared = fact.letters - (_INDICES - {f"~{name}" for name in varied})
            ranges = (one for one in found if one.is_bound or _bears_on(one, varied))
            cases = (one for one in found if one.by_chance and one.is_short and fact not in self.cited)
            return [*dict.fromkeys((*(one for one in ranges if one.letters & shared), *cases))]
        return found

    def _limits(self, assumption: Fact, fact: Fact, varied: frozenset[str]) -> bool:
        if (
            assumption.quality
            or (assumption.tokens and assumption.text == fact.text)
            or (assumption.is_range and assumption.letters.isdisjoint(fact.letters))
        ):
            return False
        if assumption.quantifies and fact.names.isdisjoint(assumption.quantifies):
            return False
        if assumption.quantifies and fact.counters.issuperset(assumption.quantifies):
            return False
        # A point at which a function is taken lies in its domain.
        space = assumption.space
        # But `a \in A^h` also says what h is.
        ties = space and len(assumption.letters & fact.letters - {f"~{space}"}) > len(assumption.subjects)
        if space and not (ties or self.scope.meaning(space)):
            return False
        if fact.is_definition and not ties:
            # Whoever uses a name means its definition, unless that is for some indices or in one case only.
            is_of_an_index = not (INDICES & varied).isdisjoint(assumption.subjects) and assumption.is_short
            is_a_case = assumption.by_chance and not assumption.letters.isdisjoint(fact.letters)
            if not (is_of_an_index or (is_a_case and not self.scope.holds(assumption))):
                return False
        if self.scope.holds(assumption):
            return _bears_on(assumption, varied)
        return bool(assumption.tokens) or not (assumption.defines or fact.origin is Origin.LEMMA)


def _bears_on(assumption: Fact, varied: frozenset[str]) -> bool:
    return not varied.difference(assumption.arbitrary).isdisjoint(assumption.fixed_names)


def _as_stated(fact: Fact, guards: Iterable[Candidate] = ()) -> Candidate:
    conditions = (
        Candidate(spelled(one), Origin.ASSUMED) for one in fact.conditions if not shapes.whole_space(one)
    )
    return Candidate(
        fact.latex,
        fact.origin,
        guards=tuple(dict.fromkeys((*conditions, *guards))),
        every=fact.every,
        arbitrary=fact.arbitrary,
        by_chance=fact.by_chance,
        quality=fact.quality,
    )


def _quantified_ranges(fact: Fact) -> list[Candidate]:
    return [_as_stated(one) for one in fact.under if one.tokens and set(one.quantifies) & set(fact.every)]


def _letters(names: Iterable[str]) -> list[str]:
    return [name for name in names if name.startswith("~")]


def _is_scripted(key: str, letter: str) -> bool:
    return key.startswith((f"{letter}_", f"{letter}^", f"{letter}("))


def _is_bound(fact: Fact, names: frozenset[str]) -> bool:
    is_a_law = fact.origin is Origin.ASSUMED and fact.every and not INDICES.issuperset(fact.every)
    return (fact.is_short or bool(is_a_law)) and (
        fact.own_names <= names or bool(fact.quality) and fact.letters <= names
    )


def _places_a_vector(fact: Fact, names: frozenset[str]) -> bool:
    r"""As `p \in \Delta_n` does for a step about `p_i`."""
    is_plain = fact.is_short and not fact.space and not any("mathbb" in name for name in fact.names)
    return (
        is_plain and any(f"{name}_#" in names for name in fact.subjects) and shapes.is_membership(fact.tokens)
    )


def _bounds(facts: Sequence[Fact], names: frozenset[str]) -> list[Fact]:
    """The short facts about these names. A stated range of an index wins over an implied one."""
    found = [fact for fact in dict.fromkeys(facts) if _is_bound(fact, names)]
    stated = (fact for fact in found if fact.origin is not Origin.IMPLIED and "below" in fact.sides)
    bounded = {name for fact in stated for name in fact.subjects} & (INDICES - {"n"})
    # Who calls a parameter real means either sign.
    bounded.update(name for fact in facts if fact.text.endswith(r"\in \mathbb R") for name in fact.subjects)
    return [fact for fact in found if fact.origin is not Origin.IMPLIED or bounded.isdisjoint(fact.subjects)][
        :_MAX_BOUNDS
    ]


def _overlap(fact: Fact, names: frozenset[str]) -> float:
    """The share of its names that are among these. A letter counts for more than its scripts."""
    shared = _weight(fact.own_names & names)
    return shared / _weight(fact.own_names) if shared > 3 else 0


@lru_cache(maxsize=4096)
def _weight(names: frozenset[str]) -> int:
    return sum(1 if name in _INDICES else 10 if name[0] == "~" else 4 for name in names - INDICES)
