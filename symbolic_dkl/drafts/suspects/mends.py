"""The variants of a step that hold in every trial."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice, permutations, repeat

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.logic import eq, le
from symbolic_dkl.core.syntax.terms import NAMED, ONE, ZERO, Term, canonical, replace, subterms
from symbolic_dkl.drafts.jobs import Change, Job
from symbolic_dkl.drafts.steps.facts import Hypothesis
from symbolic_dkl.drafts.steps.features import Features, is_bound, name_of, names, quantities, unknowns
from symbolic_dkl.drafts.steps.inquiry import Inquiry
from symbolic_dkl.drafts.steps.prospects import lone_uses
from symbolic_dkl.drafts.steps.task import read
from symbolic_dkl.drafts.suspects.case import Case, Slack, size_of
from symbolic_dkl.drafts.suspects.trials import UNTRIABLE
from symbolic_dkl.drafts.suspects.variants import Variants
from symbolic_dkl.numerics.batches import TIE
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered, processes, summands

# Variants that are named at once, facts that lend their words, and variants whose failure is looked for.
_BATCH, _MOST_SOURCES, _MOST_SEARCHES = 25, 4, 5
_AFRESH_NODES = 250
# There are so many edits of the other kinds that one may fit an inequality by chance.
PLAIN_KINDS = ("quotation", "direction", "sign", "number", "power")
MISSPELLINGS = ("index", "name")


@dataclass(frozen=True)
class Variant:
    change: Change
    job: Job
    goal: Term
    slack: Slack

    @property
    def is_close(self) -> bool:
        return self.change.kind in ("quotation", "direction", "equality") or self.slack.is_close

    @property
    def is_empty(self) -> bool:
        """Whether the edit left nothing to say: as in `P P = P^2` or `min(a, b) <= a`, or a side is 1."""
        pairs = permutations(self.goal.args, 2)
        if any(one.op in ("Min", "Max") and other in one.args for one, other in pairs):
            return True
        terms = [Counter(map(canonical, summands(side))) for side in self.goal.args if side.is_number]
        if len(terms) == 2 and terms[0] == terms[1]:
            return True
        sides = [_power(canonical(side)) for side in self.goal.args]
        return (self.change.kind == "factor" and _power(ONE) in sides) or (
            len(sides) == 2 and sides[0] == sides[1]
        )


def _is_natural(change: Change, slack: Slack) -> bool:
    return change.kind in (*PLAIN_KINDS, "equality") or slack.is_close


class Mends:
    def __init__(self, case: Case) -> None:
        self.case, self.inquiry, self._searches = case, case.inquiry, _MOST_SEARCHES

    def among(self, changes: Iterable[Change]) -> Iterator[Variant]:
        """The variants that hold in every trial, but not those that a far-fetched edit only weakens."""
        found, afresh, has_any = self._guesses(changes), dict[Change, bool](), False
        known = frozenset[Hashable]().union(*map(unknowns, self.case.formulas))
        sizes = chain((_BATCH // 5, _BATCH // 2), repeat(_BATCH))
        while batch := list(islice(found, next(sizes))):
            # A new subscript may change the names of all, so such a variant is named by itself.
            alike = [guess for _, guess in batch if unknowns(guess) <= known]
            named = dict(zip(alike, self.case.named_like_it(alike), strict=False))
            for change, guess in batch:
                goals = [named[guess]] if guess in named else self.case.named_like_it([guess])
                if goals and (slack := self.case.slack(goals[0])) is not None:
                    for variant in self._read_in_full(change) if _is_natural(change, slack) else ():
                        has_any = has_any or variant.is_close
                        yield variant
                elif (
                    change.kind in MISSPELLINGS
                    and (new := quantities(guess) - known)
                    and all(map(self._has_a_fact, new))
                ):
                    afresh[change] = self._closes_a_fact(quantities(guess), new)
        # Each of these takes as long as all the rest, so only a small step gets several.
        most = 0 if has_any else _AFRESH_NODES // (self.case.goal.size + size_of(self.case.facts))
        for change in sorted(afresh, key=lambda one: not afresh[one])[:most]:
            yield from self._with_its_own_facts(change)

    def _closes_a_fact(self, own: Features, new: Features) -> bool:
        """Whether the edit brings in just what the step lacked of a fact that is at hand."""
        return any(new <= quantities(one.formula) <= own for one in self.inquiry.pool)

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
            slack = other.slack(other.tried.goal) if not other.loose and other.margins else None
            if slack is not None and _is_natural(change, slack):
                yield Variant(change, job, other.goal, slack)

    def _read_in_full(self, change: Change) -> Iterator[Variant]:
        job = self.variants.job(change)
        with suppress(ClaimError):
            goal = self.inquiry.written_out(read(job, self.inquiry.facts.notation, 1)[0].term)
            if (named := next(iter(self.case.named_like_it([goal])), None)) is None:
                return
            if self._searches:
                self._searches -= 1
                with suppress(*UNTRIABLE):
                    self.case.tried.trials[0].seek_a_failure(named)
            slack = self.case.slack(named)
            if slack and not (self._holds_of_any_chance(named) or self._has_lost_a_side(named)):
                yield Variant(change, job, goal, slack)

    def _has_lost_a_side(self, goal: Term) -> bool:
        """Whether a side of an inequality has become 0 or 1, as `a - a` does, or their signs decide it."""
        if self._is_across_zero(goal) and goal.op == self.case.goal.op:
            return True
        sides = (side for side in goal.args if side not in self.case.tried.goal.args and goal.op in ORDERS)
        # In a trial's few outcomes, a small probability is 0.
        plain = (side for side in sides if side.is_number and not any(map(_is_a_chance, processes(side))))
        return any(self.case.slack(eq(side, end)) for side in plain for end in (ZERO, ONE))

    def _is_across_zero(self, goal: Term) -> bool:
        if goal.op not in ORDERS or any(side.value is not None or not side.is_number for side in goal.args):
            return False
        small, _, large = ordered(goal)
        return all(
            slack and slack.least > TIE for slack in map(self.case.slack, (le(small, 0), le(0, large)))
        )

    def _holds_of_any_chance(self, goal: Term) -> bool:
        """Whether it says no more of a probability than that it lies between 0 and 1."""
        chances = [node for node in processes(goal) if _is_a_chance(node)]
        if goal.op not in ORDERS or len(chances) != 1:
            return False
        return all(self.case.slack(replace(goal, chances[0], end)) for end in (ZERO, ONE))

    @cached_property
    def _near(self) -> list[Hypothesis]:
        """The facts that say more than bounds of its quantities, the nearest first."""
        own = quantities(self.case.goal)
        shared = {
            one: len(own & quantities(one.formula)) for one in self.inquiry.pool if not is_bound(one.formula)
        }
        return sorted(filter(shared.get, shared), key=lambda one: (one not in self.case.facts, -shared[one]))

    @cached_property
    def variants(self) -> Variants:
        job = self.inquiry.job
        sources = dict.fromkeys(job.facts[one.index].formula for one in self._near if one.index is not None)
        return Variants(job, self.inquiry.facts.notation, list(sources)[:_MOST_SOURCES])

    def _is_adrift(self, goal: Term) -> bool:
        """Whether a quantity that was loose in the step is so still, and nothing can cancel it."""
        loose = {name_of(one) for one in self.case.loose & quantities(goal)}
        if not loose or any(map(self._has_a_fact, quantities(goal) - quantities(self.case.goal))):
            return False
        return any(use.name in loose for use in lone_uses(goal))

    def _guesses(self, changes: Iterable[Change]) -> Iterator[tuple[Change, Term]]:
        known = _kinds_of_names([self.case.goal, *(one.formula for one in (*self.case.facts, *self._near))])
        seen = {self.case.goal}
        for change in changes:
            with suppress(ClaimError):
                goal = self.inquiry.written_out(self.variants.guess(change))
                if goal not in seen and _kinds_of_names([goal]) <= known and not self._is_adrift(goal):
                    seen.add(goal)
                    yield change, goal


def _is_a_chance(node: Term) -> bool:
    is_of_an_event = node.args[0].op == "Piecewise" and node.args[0].args[::2] == (ONE, ZERO)
    return node.op in ("Probability", "probability_over") or (
        node.op == "conditional_mean" and is_of_an_event
    )


def _power(node: Term) -> tuple[Term, Fraction]:
    """As a base and an exponent, so that `P P` is `P^2`."""
    if node.op in ("sqrt", "matrix_sqrt", "pow", "matrix_power"):
        base, inner = _power(node.args[0])
        if outer := node.args[1].value if node.args[1:] else Fraction(1, 2):
            return base, inner * outer
    elif node.op in ("mul", "matmul"):
        bases, exponents = zip(*map(_power, node.args), strict=True)
        if len(set(bases)) == 1:
            return bases[0], sum(exponents, Fraction(0))
    return node, Fraction(1)


def _kinds_of_names(formulas: Sequence[Term]) -> set[Hashable]:
    uses = (node for formula in formulas for node in subterms(formula) if node.op in NAMED)
    return {(use.name, use.sort if not use.is_number else None, len(use.args)) for use in uses}
