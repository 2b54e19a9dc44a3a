"""The search for missing hypotheses.

Of the conditions that exclude every known fault, the one that keeps the most sound points is tried next.
Each counterexample to it is one more fault to exclude.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

from symbolic_dkl.checker.context import Effort
from symbolic_dkl.checker.faults.probe import Point
from symbolic_dkl.checker.repairs import conditions
from symbolic_dkl.checker.repairs.trials import Proposal, Trials
from symbolic_dkl.checker.result import Result
from symbolic_dkl.core.claim import Claim
from symbolic_dkl.core.ranges import Ranges
from symbolic_dkl.core.terms import ZERO, Term

Needs = tuple[Term, ...]
_ROUNDS, _MOST_WALKS, _MOST_UNDECIDED = 24, 4, 4
_PAIRED = 40


@dataclass(frozen=True)
class Completion:
    """Hypotheses that a claim lacked, and the proof of the claim with them."""

    needs: Needs
    result: Result


def assuming(claim: Claim, needs: Needs) -> Proposal:
    """The claim with more hypotheses, and without the old bounds that they tighten."""
    given = list(claim.given)
    for new in needs:
        same = [old for old in given if old.args[:1] == new.args[:1] and old.free == new.free]
        looser = [old for old in same if old.op[0] == new.op[0] != "!" and _tightens(new, old)]
        given.insert(given.index(looser[0]) if looser else len(given), new)
        given = [one for one in given if one not in looser]
    listed = " and ".join(map(str, needs))
    change = f"add the hypotheses {listed}" if needs[1:] else f"add the hypothesis {listed}"
    return Proposal(replace(claim, given=tuple(given)), change)


def _tightens(new: Term, old: Term) -> bool:
    return new is not old and (new.args == old.args and not new.op[1:] or bool(Ranges([new]).holds(old)))


class HypothesisSearch:
    def __init__(self, trials: Trials) -> None:
        self.trials, self.claim, self.evidence = trials, trials.claim, trials.evidence
        self.domain = tuple(conditions.for_definedness(trials))
        self.names = conditions.scalars(self.claim)
        self.walks: dict[tuple[Term, int], list[Point]] = {}
        self.thresholds: list[Term] = []
        self.tried: set[frozenset[Term]] = set()
        self.restated: set[tuple[Term, str]] = set()
        self.templates = [*conditions.bounds(self.claim), *conditions.comparisons(self.claim)]

    def completion(self) -> Completion | None:
        if self.domain and self.evidence.plain:
            self.evidence.draw(assuming(self.claim, self.domain).claim, 12)
        if not self.evidence.bad:
            self.evidence.counterexample(self.claim, Effort.THOROUGH)
        undecided = len(self.trials.undecided)
        for _ in range(_ROUNDS):
            needs = self.weakest() if self.evidence.bad else self.next_guess()
            if needs is None or len(self.trials.undecided) - undecided >= _MOST_UNDECIDED + 8 * (
                not self.evidence.bad
            ):
                break
            self.tried.add(frozenset(needs))
            if any(self.trials.restates(one, self.claim.goal) for one in needs):
                # A tighter bound of the same kind would only assume more than the goal.
                self.restated |= {(one.args[0], one.op[0]) for one in needs}
            elif result := self.trials.attempt(assuming(self.claim, needs)):
                return Completion(needs, result)
        return None

    def next_guess(self) -> Needs | None:
        """With no fault to go by: definedness, then signs."""
        signs = [conditions.bound(x, op, ZERO) for op in (">=", ">") for x in self.names]
        signs = [one for one in signs if not self.trials.context(Effort.QUICK).prove(one)]
        every = tuple({one.args[0]: one for one in signs[::-1]}.values())[::-1]
        guesses = ((*self.domain, *more) for more in ((), *((one,) for one in signs), every))
        return next(filter(self.is_new, guesses), None)

    def is_new(self, needs: Needs) -> bool:
        repeats = any((one.args[0], one.op[0]) in self.restated for one in needs)
        return bool(needs) and not repeats and frozenset(needs) not in self.tried

    def weakest(self) -> Needs | None:
        if self.domain and self.excludes_the_faults(self.domain) and self.is_new(self.pruned(self.domain)):
            return self.pruned(self.domain)
        self.walk()
        singles = [*conditions.made_strict(self.claim), *self.thresholds, *self.templates]
        singles = list(dict.fromkeys(singles))
        for options in (
            ((one,) for one in singles),
            self.together(singles),
            ((one,) for one in conditions.exceptions(self.evidence)),
        ):
            fitting = (needs for needs in options if self.is_new(needs) and self.excludes_the_faults(needs))
            kept = {needs: len(self.evidence.among(self.evidence.good, needs)) for needs in fitting}
            if any(kept.values()):
                return max(kept, key=kept.__getitem__)
        return None

    def excludes_the_faults(self, needs: Needs) -> bool:
        meets = self.evidence.meets
        return not any(all(meets(point, one) for one in needs) for point in reversed(self.evidence.bad))

    def pruned(self, needs: Needs) -> Needs:
        for one in needs[::-1]:
            fewer = tuple(other for other in needs if other is not one)
            needs = fewer if self.excludes_the_faults(fewer) else needs
        return needs

    def together(self, singles: Sequence[Term]) -> Iterator[Needs]:
        """Definedness or signs with one more condition, and then any two conditions."""
        good, bad, among = self.evidence.good, self.evidence.bad, self.evidence.among
        useful = [one for one in singles if among(good, [one]) and len(among(bad, [one])) < len(bad)]
        useful.sort(key=lambda one: -len(among(good, [one])) * (len(bad) - len(among(bad, [one]))))
        best = [one for one in singles if one in useful[:_PAIRED]]
        signs = [tuple(conditions.bound(x, op, ZERO) for x in self.names) for op in (">=", ">")]
        for group, more in product((self.domain, *signs), ((), *((one,) for one in best))):
            if group and self.excludes_the_faults(needs := tuple(dict.fromkeys((*group, *more)))):
                yield self.pruned(needs)
        self.trials.search.spend(len(best) ** 2 // 16)
        yield from (pair for pair in combinations(best, 2) if self.pruned(pair) == pair)

    def walk(self) -> None:
        """Move each variable away from its furthest fault, to see where the claim starts to hold."""
        for x, direction in product(self.names, (1, -1)):
            done = self.walks.setdefault((x, direction), [])
            point = conditions.furthest_fault(self.evidence, x, direction)
            if point is not None and point not in done and len(done) < _MOST_WALKS:
                found = conditions.beyond(self.evidence, point, x, direction)
                done += [point] * (1 if found else _MOST_WALKS // 2)
                self.thresholds += found
