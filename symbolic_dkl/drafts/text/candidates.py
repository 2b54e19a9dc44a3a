"""Which of the facts in scope go into the job of a step. Letters decide here, and terms in the worker."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from symbolic_dkl.drafts.jobs import Candidate, Nearness, Origin
from symbolic_dkl.drafts.text.names import INDICES, counters_in, spelled
from symbolic_dkl.drafts.text.scope import Fact, Scope

MAX_COMMENTS = 100
_MAX_REASONS, _MAX_DEFINITIONS, _MAX_BOUNDS, _MAX_OTHERS = 16, 12, 16, 10
_SHORT = 16


class Found(NamedTuple):
    fact: Fact
    candidate: Candidate


@dataclass
class Search:
    scope: Scope
    # What the step's sentence gives or cites.
    reasons: Sequence[Fact]
    # What is yet to be proved, which nothing may restate.
    forbidden: Collection[str]
    # Names of which nothing is to be taken from the text.
    without: Collection[str]
    has_context: bool
    # The facts of assumptions other than those under which the theorem is stated.
    excluded: Collection[Fact]

    def candidates(self, names: frozenset[str]) -> list[Found]:
        """In order of their promise."""
        reasons = [fact for fact in self.reasons if fact.origin is Origin.COMMENT]
        cited = [fact for fact in self.reasons if fact.origin is not Origin.COMMENT and self._may_use(fact)]
        reasons += sorted(cited, key=lambda fact: -_overlap(fact, names))[:_MAX_REASONS]
        definitions = self._definitions(names, reasons)
        wider = names.union(*(fact.names for fact in (*reasons, *definitions)))
        nearby = [fact for fact in self.scope.about(_letters(wider)) if self._may_use(fact)]
        nearby.sort(key=lambda fact: (-round(_overlap(fact, names), 1), -fact.number))
        bounds = [
            fact
            for fact in nearby
            if len(fact.tokens) <= _SHORT and fact.fixed_names <= _with_indices(fact, wider)
        ]
        bounded = {
            name
            for fact in (*reasons, *bounds)
            if fact.origin is not Origin.SIZE and "below" in fact.sides
            for name in fact.subjects
        }
        nearby = [fact for fact in nearby if fact.origin is not Origin.SIZE]
        bounds = [
            fact
            for fact in bounds
            if fact.origin is not Origin.SIZE
            or not (bounded.issuperset(fact.subjects) and fact.subjects[0] in INDICES - {"n"})
        ]
        others = [fact for fact in nearby if fact not in bounds and _overlap(fact, wider) >= 0.5]
        chosen = [
            *reasons,
            *definitions,
            *bounds[:_MAX_BOUNDS],
            *others[:_MAX_OTHERS],
            *self._comments(wider),
        ]
        distinct = {
            (fact.text, fact.quality, fact.origin is Origin.COMMENT): fact for fact in reversed(chosen)
        }
        return [self._found(fact) for fact in dict.fromkeys(chosen) if fact in distinct.values()]

    def _may_use(self, fact: Fact) -> bool:
        if fact.origin is Origin.COMMENT or not fact.tokens or not fact.names.isdisjoint(self.without):
            return False
        if fact in self.excluded and fact not in self.reasons:
            return False
        if fact.origin in (Origin.DERIVED, Origin.LEMMA) and fact.text in self.forbidden:
            return False
        # A comment says what is assumed, so what the text merely suggests does not count beside it.
        is_suggested = fact.origin is Origin.SIZE or (
            fact.origin is Origin.DERIVED and not self.scope.is_local(fact)
        )
        return not (self.has_context and is_suggested and fact not in self.reasons)

    def _definitions(self, names: frozenset[str], reasons: Sequence[Fact]) -> list[Fact]:
        """Those in force, and those that a cited line had where it stands."""
        found: dict[Fact, None] = {}
        pending = [*sorted(names), *(name for fact in reasons for name in sorted(fact.names - names))]
        elsewhere = {name: one for fact in reasons for name, one in fact.meanings.items()}
        for name in pending:
            meaning = self.scope.meaning(name) or elsewhere.get(name)
            is_new = meaning and meaning.is_definition and meaning not in found
            if meaning and is_new and self._may_use(meaning) and self.scope.is_current(meaning):
                found[meaning] = None
                pending += sorted(meaning.names)
            if len(found) == (MAX_COMMENTS if self.has_context else _MAX_DEFINITIONS):
                break
        return list(found)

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

    def _found(self, fact: Fact) -> Found:
        is_reason = fact in self.reasons
        nearness = (
            Nearness.REASON
            if is_reason
            else Nearness.SAME_BLOCK
            if self.scope.is_local(fact)
            else Nearness.FAR
        )
        assumptions = [one for one in fact.under if self._guards(one, fact)]
        if is_reason:
            # Who cites a line answers for the conditions that were said in words, or of other names.
            assumptions = [one for one in assumptions if one.letters & fact.letters]
        guards = (_candidate(one, _quantified_ranges(one)) for one in assumptions)
        return Found(fact, replace(_candidate(fact, guards), nearness=nearness))

    def _guards(self, assumption: Fact, fact: Fact) -> bool:
        """Whether the fact may be used only where this assumption, under which it was stated, is met."""
        if assumption.quality or fact.origin in (Origin.COMMENT, Origin.SIZE):
            return False
        if assumption.quantifies and fact.names.isdisjoint(assumption.quantifies):
            return False
        if assumption.quantifies and counters_in(fact.tokens).issuperset(assumption.quantifies):
            return False
        if fact.origin is Origin.LEMMA:
            return bool(assumption.tokens)
        if self.scope.holds(assumption):
            return not assumption.fixed_names.isdisjoint((*fact.every, *fact.arbitrary))
        return bool(assumption.tokens) or not assumption.defines


def _candidate(fact: Fact, guards: Iterable[Candidate] = ()) -> Candidate:
    conditions = (Candidate(spelled(tokens), Origin.ASSUMED) for tokens in fact.conditions)
    return Candidate(
        spelled(fact.tokens),
        fact.origin,
        guards=tuple(dict.fromkeys((*conditions, *guards))),
        every=fact.every,
        arbitrary=fact.arbitrary,
        by_chance=fact.by_chance,
        quality=fact.quality,
    )


def _quantified_ranges(fact: Fact) -> list[Candidate]:
    return [_candidate(one) for one in fact.under if one.tokens and set(one.quantifies) & set(fact.every)]


def _letters(names: Iterable[str]) -> list[str]:
    return [name for name in names if name.startswith("~")]


def _with_indices(fact: Fact, names: frozenset[str]) -> frozenset[str]:
    general = (f"~{name}" for name in (*fact.every, *fact.arbitrary))
    return names.union(general, (name for name in fact.names if "mathbb" in name or "mathds" in name))


def _overlap(fact: Fact, names: frozenset[str]) -> float:
    """The share of its names that are among these."""
    own = fact.fixed_names - _with_indices(fact, frozenset())
    return len(own & names) / len(own) if own else 0
