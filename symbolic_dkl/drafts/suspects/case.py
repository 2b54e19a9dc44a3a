"""One reading of an open step: what its facts leave free, and how it and its variants fare in trials."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import NAMED, ONE, Term, canonical, subterms
from symbolic_dkl.drafts.jobs import Change, Job
from symbolic_dkl.drafts.steps.facts import Hypothesis
from symbolic_dkl.drafts.steps.features import is_bound, names, quantities, unknowns
from symbolic_dkl.drafts.steps.inquiry import Inquiry
from symbolic_dkl.drafts.steps.task import read
from symbolic_dkl.drafts.suspects.freedom import is_a_parameter, loose_in, name_of
from symbolic_dkl.drafts.suspects.trials import CLEARLY, UNTRIABLE, Trial, trials
from symbolic_dkl.drafts.suspects.variants import Variants
from symbolic_dkl.language.latex.formulas import Written
from symbolic_dkl.language.latex.formulas.lowering.context import SIZE
from symbolic_dkl.numerics.batches import TIE, Column

_BATCH, _MOST_SOURCES, _MOST_SEARCHES, _AFRESH_NODES = 25, 4, 5, 250
# In all the facts of a trial: when hundreds of variants are tried, and when only the step is.
_FEW_NODES, _MOST_NODES = 150, 400


@dataclass(frozen=True)
class Variant:
    change: Change
    job: Job
    goal: Term
    # The least by which it holds in any trial. At 0 it gives nothing away.
    slack: float
    # Where every size is 1. There the inequalities of Jensen and Cauchy-Schwarz are equalities.
    slack_in_one_dimension: float

    @property
    def is_empty(self) -> bool:
        """Whether the edit left nothing to say: the sides are the same, as in `P P = P^2`, or one is 1."""
        sides = [*map(canonical, self.goal.args)]
        is_trivial = self.change.kind == "factor" and ONE in sides
        is_trivial |= self.goal.op == "==" and len(names(self.goal)) == 1 and self.goal.size < 8
        return is_trivial or (len(sides) == 2 and sides[0] is sides[1])


class Case:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.goal = inquiry, inquiry.goal
        self.selections = [
            [one for one in some if one not in inquiry.dropped] for some in inquiry.selections()
        ]
        self._readings = [inquiry.reading, *inquiry.facts.readings]
        self._searches = _MOST_SEARCHES

    @cached_property
    def loose(self) -> set[Hashable]:
        return loose_in(self.goal, [one.formula for some in self.selections for one in some])

    @property
    def is_tied_down(self) -> bool:
        """But for one parameter, such as the step size that Young's inequality brings in."""
        return len(self.loose) < 2 and all(map(is_a_parameter, self.loose))

    @property
    def may_be_misspelt(self) -> bool:
        """Whether another index or name might tie down all that is loose."""
        wanted = set(map(name_of, self.loose))
        return len(wanted) < 2 or any(wanted <= names(rule.formula) for rule in self.inquiry.facts.rules)

    @cached_property
    def _tried(self) -> tuple[list[Hypothesis], list[Trial], Term]:
        """With as many facts as are quickly met. A wrong line nearby may leave no point that meets all."""
        small = sorted((some for some in self.selections if _size(some) <= _FEW_NODES), key=_size)
        tries = (self._try(facts) for facts in (*small[-1:], *small[:-1][:1], self.bounds))
        return next((found for found in tries if found[1]), (self.selections[0], [], self.goal))

    def _try(self, facts: list[Hypothesis]) -> tuple[list[Hypothesis], list[Trial], Term]:
        dimensions = {size for one in self._readings for sizes in one.sizes.values() for size in sizes}
        with suppress(ClaimError):
            goal, *given = self._named([self.goal, *(one.formula for one in facts)])
            return facts, trials(goal, given, {SIZE, *dimensions}), goal
        return facts, [], self.goal

    @property
    def bounds(self) -> list[Hypothesis]:
        return [one for one in self.selections[0] if one.index is None or is_bound(one.formula)]

    @cached_property
    def may_hold(self) -> bool:
        """Whether it holds in all trials, if need be with all the facts that were found."""
        if self.seems_to_hold or (widest := self.selections[-1]) is self.facts or _size(widest) > _MOST_NODES:
            return self.seems_to_hold
        _, found, goal = self._try(widest)
        return _all_hold([trial.margins(goal) for trial in found if trial.level])

    @property
    def facts(self) -> list[Hypothesis]:
        return self._tried[0]

    @cached_property
    def margins(self) -> list[Column]:
        _, found, goal = self._tried
        return [trial.margins(goal) for trial in found if trial.level]

    @property
    def seems_to_hold(self) -> bool:
        return _all_hold(self.margins)

    @property
    def always_fails(self) -> bool:
        return all((some < -CLEARLY).all() for some in self.margins)

    def mended(self, changes: Iterable[Change]) -> Iterator[Variant]:
        """The variants that hold in every trial."""
        found, afresh = self._guesses(changes), list[Change]()
        known = frozenset[Hashable]().union(*map(unknowns, self._formulas))
        while batch := list(islice(found, _BATCH)):
            # A new subscript may change the names of all, so such a variant is named by itself.
            alike = [guess for _, guess in batch if unknowns(guess) <= known]
            named = dict(zip(alike, self._named_like_it(alike), strict=False))
            for change, guess in batch:
                goals = [named[guess]] if guess in named else self._named_like_it([guess])
                if goals and self._slack(goals[0]) is not None:
                    yield from self._read_in_full(change)
                elif (new := quantities(guess) - known) and all(map(self._has_a_fact, new)):
                    afresh.append(change)
        # Each of these takes as long as all the rest, so only a small step gets several.
        for change in afresh[: _AFRESH_NODES // (self.goal.size + _size(self.facts))]:
            yield from self._with_its_own_facts(change)

    @property
    def _formulas(self) -> list[Term]:
        return [self.goal, *(one.formula for one in self.facts)]

    def _named_like_it(self, goals: Sequence[Term]) -> list[Term]:
        """Under the names that the trials know, or none of them."""
        with suppress(ClaimError):
            own, *others = self._named([*self._formulas, *goals])
            return others[len(self.facts) :][: len(goals)] if own is self._tried[2] else []
        return []

    def _has_a_fact(self, quantity: Hashable) -> bool:
        """Whether a fact that the step did not need speaks of it, or a rule for every index does."""
        if not isinstance(quantity, Term):
            return False
        rules = (rule for rule in self.inquiry.facts.rules if not is_bound(rule.formula))
        return any(
            quantity.name in names(rule.formula) if rule.general else quantity in unknowns(rule.formula)
            for rule in rules
        )

    def _with_its_own_facts(self, change: Change) -> Iterator[Variant]:
        job, facts = self.variants.job(change), self.inquiry.facts
        with suppress(ClaimError):
            other = Case(Inquiry(job, read(job, facts.notation, 1)[0], facts))
            if not other.loose and other.margins and (slack := other._slack(other._tried[2])) is not None:
                yield Variant(change, job, other.goal, *slack)

    def _read_in_full(self, change: Change) -> Iterator[Variant]:
        job = self.variants.job(change)
        with suppress(ClaimError):
            goal = self.inquiry.written_out(read(job, self.inquiry.facts.notation, 1)[0].term)
            if (named := next(iter(self._named_like_it([goal])), None)) is None:
                return
            if self._searches:
                self._searches -= 1
                with suppress(*UNTRIABLE):
                    self._tried[1][0].seek_a_failure(named)
            if (slack := self._slack(named)) is not None:
                yield Variant(change, job, goal, *slack)

    def _slack(self, goal: Term) -> tuple[float, float] | None:
        """None if it fails. In the simplest model it may, since that has no room for a sum from 2 to n."""
        least = [1.0, 1.0]
        with suppress(*UNTRIABLE):
            for trial in self._tried[1]:
                margins = trial.margins(goal)
                if trial.level and not (margins > -TIE).all():
                    return None
                least[not trial.level] = min([least[not trial.level], *margins[margins > -TIE]])
            return least[0], least[1]
        return None

    @cached_property
    def _near(self) -> list[Hypothesis]:
        """The facts that say more than bounds of its quantities, the nearest first."""
        own = quantities(self.goal)
        shared = {
            one: len(own & quantities(one.formula)) for one in self.inquiry.pool if not is_bound(one.formula)
        }
        return sorted(filter(shared.get, shared), key=lambda one: (one not in self.facts, -shared[one]))

    @cached_property
    def variants(self) -> Variants:
        job = self.inquiry.job
        sources = dict.fromkeys(job.facts[one.index].formula for one in self._near if one.index is not None)
        return Variants(job, self.inquiry.facts.notation, list(sources)[:_MOST_SOURCES])

    def _guesses(self, changes: Iterable[Change]) -> Iterator[tuple[Change, Term]]:
        known = _kinds_of_names([self.goal, *(one.formula for one in (*self.facts, *self._near))])
        seen = {self.goal}
        for change in changes:
            with suppress(ClaimError):
                goal = self.inquiry.written_out(self.variants.guess(change))
                if goal not in seen and _kinds_of_names([goal]) <= known:
                    seen.add(goal)
                    yield change, goal

    def _named(self, formulas: Sequence[Term]) -> list[Term]:
        return Written(formulas, self._readings, is_sized=False).formulas


def _size(facts: Sequence[Hypothesis]) -> int:
    return sum(one.formula.size for one in facts)


def _all_hold(margins: Sequence[Column]) -> bool:
    return bool(margins) and not any((some < -CLEARLY).any() for some in margins)


def _kinds_of_names(formulas: Sequence[Term]) -> set[Hashable]:
    uses = (node for formula in formulas for node in subterms(formula) if node.op in NAMED)
    return {(use.name, use.sort if not use.is_number else None, len(use.args)) for use in uses}
