"""One reading of an open step: what its facts leave free, and how it fares in trials."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, ZERO, Term, order, replace, subterms
from symbolic_dkl.drafts.steps.facts import Hypothesis
from symbolic_dkl.drafts.steps.features import family, is_bound, name_of, names, quantities
from symbolic_dkl.drafts.steps.inquiry import Inquiry
from symbolic_dkl.drafts.suspects.freedom import is_a_parameter, loose_in
from symbolic_dkl.drafts.suspects.trials import CLEARLY, UNTRIABLE, Trial, trials
from symbolic_dkl.language.latex.formulas import Written
from symbolic_dkl.language.latex.formulas.lowering.context import SIZE, SIZED
from symbolic_dkl.numerics.batches import TIE, Column

# In all the facts of a trial: when hundreds of variants are tried, and when only the step is.
_FEW_NODES, _MOST_NODES = 150, 400
# An edit after which an inequality never comes this close to an equality only weakens it.
_CLOSE = 0.02
_MOST_ZEROS = 3


class Slack(NamedTuple):
    """By how much a relation holds in trials. At 0 it gives nothing away."""

    least: float
    # At a quarter of the points, which is about how many meet all their facts only just.
    often: float
    # Where every size is 1. There the inequalities of Jensen and Cauchy-Schwarz are equalities.
    in_one_dimension: float

    @property
    def is_close(self) -> bool:
        return self.least <= _CLOSE or self.in_one_dimension <= TIE


class Tried(NamedTuple):
    facts: list[Hypothesis]
    trials: list[Trial]
    # Under the names that the trials know.
    goal: Term
    given: Sequence[Term] = ()

    @property
    def met(self) -> list[Hypothesis]:
        """Without the facts that no model can write out, such as those on a supremum over a condition."""
        pairs = zip(self.facts, self.given, strict=False)
        left_out = {one for one, named in pairs for trial in self.trials[:1] if named in trial.left_out}
        return [one for one in self.facts if one not in left_out]

    @property
    def margins(self) -> list[Column]:
        return [trial.margins(self.goal) for trial in self.trials if trial.level]

    def fails_on(self, facts: Sequence[Hypothesis]) -> bool:
        complete = (trial for trial in self.trials if trial.is_complete and set(facts) <= set(self.facts))
        return any((trial.margins(self.goal) < -CLEARLY).sum() > 1 for trial in complete)


class Case:
    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.goal = inquiry, inquiry.goal
        self._readings = [inquiry.reading, *inquiry.facts.readings]
        self._outlooks: dict[tuple[Hypothesis, ...], bool | None] = {}

    @cached_property
    def selections(self) -> list[list[Hypothesis]]:
        return list(self.inquiry.selections())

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
        spoken = (len(wanted & names(rule.formula)) for rule in self.inquiry.facts.rules)
        return len(wanted) < 2 or any(count >= max(len(wanted) - 1, 2) for count in spoken)

    @cached_property
    def tried(self) -> Tried:
        """With as many facts as are quickly met. A wrong line nearby may leave no point that meets all."""
        most = min(max(_FEW_NODES, min(map(size_of, self.selections))), _MOST_NODES)
        small = sorted((some for some in self.selections if size_of(some) <= most), key=size_of)
        joined = ([*dict.fromkeys((*some, *self.inquiry.closest))] for some in small[-1:])
        fuller = (some for some in joined if size_of(some) <= most + _FEW_NODES // 2 and not self.loose)
        distinct = {frozenset(some): some for some in (*fuller, *small[-1:], *small[:1], self.bounds)}
        tries = map(self._try, distinct.values())
        return next((found for found in tries if found.trials), Tried(self.selections[0], [], self.goal))

    def outlook(self, facts: Sequence[Hypothesis]) -> bool | None:
        """False if it clearly fails at points that meet all of them, and True if it holds at all that do."""
        if self.tried.fails_on(facts):
            return False
        if not self.margins or size_of(facts) > _FEW_NODES:
            return None
        if (key := tuple(facts)) not in self._outlooks:
            tried = self.tried if facts == self.facts else self._try(list(facts), most=1)
            self._outlooks[key] = False if tried.fails_on(facts) else _all_hold(tried.margins) or None
        return self._outlooks[key]

    def _try(self, facts: list[Hypothesis], most: int | None = None) -> Tried:
        formulas = [self.goal, *(one.formula for one in facts)]
        sized = (node for one in formulas for node in subterms(one) if node.name in SIZED)
        dimensions = {SIZE, *(size.name for node in sized for size in node.args if size.op == "var")}
        with suppress(ClaimError):
            goal, *given = (written := self._written(formulas, len(facts))).formulas
            found = trials(goal, given, dimensions | written.dimensions)
            return Tried(facts, [*islice(found, most)], goal, given)
        return Tried(facts, [], self.goal)

    @property
    def bounds(self) -> list[Hypothesis]:
        return [one for one in self.selections[0] if one.index is None or _is_easily_met(one.formula)]

    @cached_property
    def _margins_on_all(self) -> list[Column]:
        """With all the facts that were found, if they can be tried."""
        if set(widest := self.selections[-1]) <= set(self.facts):
            return self.margins
        return self._try(widest, most=1).margins if self.margins and size_of(widest) <= _MOST_NODES else []

    @property
    def may_hold(self) -> bool:
        return self.seems_to_hold or _all_hold(self._margins_on_all)

    @cached_property
    def holds_where_a_term_vanishes(self) -> bool:
        """Of an equation. That a term of its facts is 0 here is often said in words alone."""
        others = set[Hashable]().union(*map(quantities, self.formulas[1:])) - quantities(self.goal)
        terms = sorted((one for one in others if isinstance(one, Term) and _is_a_value(one)), key=order)
        cases = ([*self.facts, Hypothesis(eq(one, ZERO))] for one in terms[:_MOST_ZEROS])
        return self.goal.op == "==" and any(_all_hold(self._try(facts, most=1).margins) for facts in cases)

    @property
    def fails_on_all(self) -> bool:
        return bool(self._margins_on_all) and not self.may_hold

    @property
    def fails_plainly(self) -> bool:
        """Whether it fails at half of the points, though its facts leave nothing free."""
        return not self.loose and self.share_failing >= 0.5 and self.fails_on_its_facts

    @property
    def fails_on_its_facts(self) -> bool:
        return bool(self.margins) and self.meets_its_facts and not self.may_hold

    @property
    def facts(self) -> list[Hypothesis]:
        return self.tried.facts

    @cached_property
    def margins(self) -> list[Column]:
        return self.tried.margins

    @property
    def seems_to_hold(self) -> bool:
        return _all_hold(self.margins)

    @property
    def share_failing(self) -> float:
        """Of the points that were tried."""
        return float((np.concatenate(self.margins) < -CLEARLY).mean()) if self.margins else 0

    @property
    def meets_its_facts(self) -> bool:
        """Whether the trials meet a whole selection of facts, and not just the bounds in one."""
        return any(set(some) <= set(self.facts) for some in self.selections)

    @property
    def formulas(self) -> list[Term]:
        return [self.goal, *(one.formula for one in self.facts)]

    def named_like_it(self, goals: Sequence[Term]) -> list[Term]:
        """Under the names that the trials know, or none of them."""
        with suppress(ClaimError):
            own, *others = self._written([*self.formulas, *goals], len(self.facts)).formulas
            return others[len(self.facts) :][: len(goals)] if own is self.tried.goal else []
        return []

    def slack(self, goal: Term) -> Slack | None:
        """None if it fails. In the simplest model it may, since that has no room for a sum from 2 to n."""
        usual, simplest = list[float](), [1.0]
        with suppress(*UNTRIABLE):
            for trial in self.tried.trials:
                margins = trial.margins(goal)
                if trial.level and not (margins > -TIE).all():
                    return None
                (usual if trial.level else simplest).extend(margins[margins > -TIE])
            return Slack(min(usual), float(np.quantile(usual, 0.25)), min(simplest))
        return None

    def _written(self, formulas: Sequence[Term], facts: int) -> Written:
        """The goal, so many facts, and then any other goals."""
        # An unknown function is positive in a trial, and so cannot be moved to 0 at a point.
        for zero in [one.args[0] for one in formulas[1 : 1 + facts] if _is_a_zero(one)]:
            # A sum or a recurrence may still reach the term, so the fact is kept for those.
            if not any(family(one) == zero.name for formula in formulas for one in quantities(formula)):
                formulas = [replace(one, zero, ZERO) for one in formulas]
        return Written(formulas, self._readings, is_sized=False)


def size_of(facts: Sequence[Hypothesis]) -> int:
    return sum(one.formula.size for one in facts)


def _is_easily_met(fact: Term) -> bool:
    """No exact point meets `u*exp(u) == 2`."""
    return is_bound(fact) and (fact.op != "==" or any(side.op in NAMED for side in fact.args))


def _is_a_zero(fact: Term) -> bool:
    return fact.op == "==" and _is_a_value(fact.args[0]) and fact.args[1].value == 0


def _is_a_value(node: Term) -> bool:
    return node.op == "apply" and node.sort is Sort.REAL


def _all_hold(margins: Sequence[Column]) -> bool:
    return bool(margins) and not any((some < -CLEARLY).any() for some in margins)
