"""The search for missing hypotheses.

Of the conditions that exclude every known fault, the one that keeps the most sound points is tried next.
Each counterexample to it is one more fault to exclude.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from math import inf

from symbolic_dkl.core.enclosures.ranges import Ranges
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, make
from symbolic_dkl.counterexamples.probe import Point
from symbolic_dkl.prover.engine.context import Effort
from symbolic_dkl.repairs import conditions
from symbolic_dkl.repairs.trials import Proposal, Trials
from symbolic_dkl.verdicts.result import Result

Needs = tuple[Term, ...]
_ROUNDS, _MOST_WALKS, _MOST_UNPROVED = 24, 4, 2
_PAIRED = 40
# An integer without an upper end is not confined to fewer values than this.
_FEW_VALUES = 5
# The usual names for the argument of a function, which is as likely to be negative as positive.
_SIGNED_NAMES = ("x", "y", "z", "u", "v")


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


def _merged(needs: Needs) -> Needs:
    """With `x > 0` for `x != 0` and `x >= 0`."""
    excluded = {one.args for one in needs if one.op == "!="}
    ordered = [make(one.op[0], one.args) if one.args in excluded else one for one in needs if one.op != "!="]
    return (*(one for one in needs if one.op == "!=" and all(one.args != o.args for o in ordered)), *ordered)


def _is_bound(condition: Term) -> bool:
    return condition.args[0].op == "var"


def _readability(needs: Needs) -> float:
    """A bound on a variable is preferred to one on a formula, unless that is clearly weaker."""
    return 1 if all(map(_is_bound, needs)) else 0.8


class HypothesisSearch:
    def __init__(self, trials: Trials) -> None:
        self.trials, self.claim, self.evidence = trials, trials.claim, trials.evidence
        self.domain = tuple(conditions.for_definedness(trials))
        self.names = conditions.scalars(self.claim)
        self.walks: dict[tuple[Term, int], list[Point]] = {}
        self.thresholds: list[Term] = []
        self.misses: Counter[tuple[Term, str]] = Counter()
        self.tried: set[frozenset[Term]] = set()
        self.restated: set[tuple[Term, str]] = set()
        self.ranges = trials.context(Effort.QUICK).ranges
        # Conditions that seemed to suffice, but with which no proof was found.
        self.unproved: list[Needs] = []
        self.templates = [
            *conditions.bounds(self.claim, self.ranges),
            *conditions.comparisons(self.claim, self.ranges),
        ]

    def completion(self) -> Completion | None:
        if self.domain and self.evidence.plain:
            self.evidence.draw(assuming(self.claim, self.domain).claim, 12)
        if not self.evidence.bad:
            self.evidence.counterexample(self.claim, Effort.THOROUGH)
        rounds = 0
        while rounds < _ROUNDS:
            needs = self.weakest() if self.evidence.bad else self.next_guess()
            if needs is None or (self.evidence.bad and len(self.unproved) >= _MOST_UNPROVED):
                break
            self.tried.add(frozenset(needs))
            # There are far more sets than single conditions, and fewer of them are worth reading.
            rounds += 4 if needs[1:] and self.evidence.bad else 1
            needs = _merged(needs)
            proposal = assuming(self.claim, needs)
            if repeated := [one for one in needs if self.trials.restates(one, self.claim.goal)]:
                # A tighter bound of the same kind would only assume more than the goal.
                self.restated |= {(one.args[0], one.op[0]) for one in repeated}
            elif result := self.trials.attempt(proposal):
                return Completion(needs, result)
            elif proposal in self.trials.undecided:
                self.unproved.append(needs)
            elif needs[0] in self.thresholds:
                self.note_a_miss(needs[0])
        return None

    def note_a_miss(self, threshold: Term) -> None:
        """A threshold that keeps moving depends on the other variables, and is given up."""
        x, op = threshold.args[0], threshold.op[0]
        self.misses[x, op] += 1
        if self.misses[x, op] >= (_MOST_WALKS if x.sort is Sort.INTEGER else 2):
            self.thresholds = [one for one in self.thresholds if (one.args[0], one.op[0]) != (x, op)]
            self.walks[x, 1 if op == ">" else -1] *= _MOST_WALKS

    def next_guess(self) -> Needs | None:
        """With no fault to go by: definedness, then signs."""
        signs = [conditions.bound(x, op, ZERO) for op in (">=", ">") for x in self.names]
        signs = [one for one in signs if not self.trials.context(Effort.QUICK).prove(one)]
        every = tuple({one.args[0]: one for one in signs[::-1]}.values())[::-1]
        guesses = ((*self.domain, *more) for more in ((), *((one,) for one in signs), every))
        return next(filter(self.is_new, guesses), None)

    def is_new(self, needs: Needs) -> bool:
        repeats = any((one.args[0], one.op[0]) in self.restated for one in needs)
        is_fair = not repeats and not any(map(self.confines, needs)) and self.are_natural(needs)
        return bool(needs) and is_fair and frozenset(needs) not in self.tried

    def are_natural(self, needs: Needs) -> bool:
        """Whether an author may have meant them, besides what the goal needs to be defined."""
        chosen = [one for one in needs if one not in self.domain]
        # `a <= 1` and `b >= 1` give `a <= b`, and say nothing of why it should hold.
        bounded = {one.free for one in chosen if one.args[1].op != "var" and one.args[1].value != 0}
        return len(bounded) < 2 and not self.negate(chosen) and not any(map(self.begs, chosen))

    def negate(self, needs: Sequence[Term]) -> bool:
        """Whether they leave a parameter, such as a step size, no positive value."""
        narrowed = Ranges((*self.claim.given, *needs))
        parameters = (x for x in self.names if x.name.partition("_")[0] not in _SIGNED_NAMES)
        return any(narrowed.of(x).high <= 0 < self.ranges.of(x).high for x in parameters)

    def begs(self, condition: Term) -> bool:
        """Whether it bounds a name of which nothing is known but that it is one side of the goal."""
        sides = self.claim.goal.args if self.claim.goal.op in RELATIONS else ()
        return condition.free <= self.claim.goal.free and any(
            side in condition.free and all(side not in one.free for one in (other, *self.claim.given))
            for side, other in zip(sides, sides[::-1], strict=True)
        )

    def confines(self, condition: Term) -> bool:
        x, end = condition.args
        if x.sort is not Sort.INTEGER or condition.op != "<=" or end.value is None:
            return False
        reach = self.ranges.of(x)
        return reach.high == inf and end.value + 1 < reach.low + _FEW_VALUES

    def weakest(self) -> Needs | None:
        if self.domain and self.excludes_the_faults(self.domain):
            # A condition on a formula would hide, in its own domain, those that are left out.
            fewest = self.pruned(self.domain)
            if self.is_new(needs := fewest if all(map(_is_bound, fewest)) else self.domain):
                return needs
        self.walk()
        singles = [*conditions.made_strict(self.claim), *self.thresholds, *self.templates]
        singles = list(dict.fromkeys(singles))
        for options in (
            ((one,) for one in singles),
            self.together(singles),
            ((one,) for one in conditions.last_resorts(self.evidence)),
        ):
            fitting = (needs for needs in options if self.is_new(needs) and self.excludes_the_faults(needs))
            kept = {needs: len(self.evidence.among(self.evidence.good, needs)) for needs in fitting}
            # What is hardly stronger than an unproved condition is hardly easier.
            kept = {
                needs: count
                for needs, count in kept.items()
                if not any(self.is_near(needs, old) for old in self.unproved)
            }
            if any(kept.values()):
                return max(kept, key=lambda needs: kept[needs] * _readability(needs))
        return None

    def is_near(self, needs: Needs, other: Needs) -> bool:
        kept = self.evidence.among(self.evidence.good, other)
        same_sides = [one.args[0] for one in needs] == [one.args[0] for one in other]
        is_usual = needs[-1].args != other[-1].args and needs[-1].args[1].value in (-1, 0, 1)
        return same_sides and not is_usual and 3 * len(self.evidence.among(kept, needs)) > 2 * len(kept)

    def excludes_the_faults(self, needs: Needs) -> bool:
        meets = self.evidence.meets
        return not any(all(meets(point, one) for one in needs) for point in reversed(self.evidence.bad))

    def pruned(self, needs: Needs) -> Needs:
        for one in sorted(needs, key=lambda one: (_is_bound(one), -needs.index(one))):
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
        for group, more in product((*signs, self.domain), ((), *((one,) for one in best))):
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
