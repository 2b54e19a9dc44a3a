"""From a proposal to a proved result: it must be a fair repair, survive the samples, and have a proof."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.certificate import Certificate
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning, specialised
from symbolic_dkl.core.syntax.logic import all_of, conjuncts, lt
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import NAMED, TRUE, Term, canonical, infinity, make, subterms, variables
from symbolic_dkl.counterexamples import find_fault
from symbolic_dkl.counterexamples.examine import Examiner
from symbolic_dkl.counterexamples.numbers import closed
from symbolic_dkl.counterexamples.point_order import Itinerary
from symbolic_dkl.counterexamples.points import Sampler
from symbolic_dkl.counterexamples.probe import Point
from symbolic_dkl.prover.engine.context import Context, Effort, Search
from symbolic_dkl.prover.engine.shapes import compares_numbers
from symbolic_dkl.repairs.evidence import Evidence, is_plain
from symbolic_dkl.verdicts.certification import certified, proof_context, within
from symbolic_dkl.verdicts.result import Result
from symbolic_dkl.verdicts.standard_form import for_the_claim, standard_form

_PROOF_STEPS = {Effort.ROUTINE: 1_500, Effort.THOROUGH: 3_000}
_SMALL_JOB = 400


@dataclass(frozen=True)
class Proposal:
    claim: Claim
    # What was changed, in words.
    change: str


class Trials:
    """The proposals for one claim share a budget, and what each counterexample teaches."""

    def __init__(self, claim: Claim, search: Search, witness: Mapping[str, str] | None = None) -> None:
        self.claim, self.search = claim, search
        self.evidence = Evidence(claim, search, witness)
        # Proposals that found neither a counterexample nor a proof.
        self.undecided: list[Proposal] = []
        self.tried: set[Claim] = set()

    def context(self, effort: Effort, given: Iterable[Term] | None = None) -> Context:
        facts = map(meaning, self.claim.given if given is None else given)
        return Context(self.search, self.search.nothing_known, effort).assuming(*facts)

    def shows(self, formula: Term, given: Iterable[Term] | None = None) -> bool:
        """Whether a short search proves it, by default from the claim's hypotheses."""
        with self.search.at_most(_SMALL_JOB):
            return self.context(Effort.ROUTINE, given).prove(formula) is not None
        return False

    def shows_at(self, point: Point, formulas: Iterable[Term]) -> bool:
        with suppress(ClaimError, Refused):
            values = closed(point)
            return self.shows(all_of(*(meaning(specialised(one, values)) for one in formulas)), ())
        return False

    def first(self, proposals: Iterable[Proposal]) -> Iterator[Result]:
        return islice(filter(None, map(self.attempt, proposals)), 1)

    def attempt(self, proposal: Proposal) -> Result | None:
        variant = proposal.claim
        if variant in self.tried:
            return None
        self.tried.add(variant)
        self.search.spend(1)
        if not self.keeps_the_point(variant) or self.evidence.rules_out(variant):
            return None
        for effort, steps in _PROOF_STEPS.items():
            if self.evidence.counterexample(variant, effort) is not None:
                return None
            if effort is Effort.ROUTINE and not self.has_fair_hypotheses(variant):
                return None
            if not self.evidence.plain and effort is Effort.THOROUGH and self.fails_in_a_model(variant):
                return None
            # With few samples to sift them, most proposals are false.
            if result := self.proved(proposal, effort, steps if self.evidence.plain else steps // 4):
                return result
        self.undecided.append(proposal)
        return None

    def fails_in_a_model(self, variant: Claim) -> bool:
        return bool(within(self.search, _SMALL_JOB, lambda: find_fault(variant, self.search, Effort.QUICK)))

    def proved(self, proposal: Proposal, effort: Effort, steps: int) -> Result | None:
        standard = standard_form(proposal.claim)
        context = proof_context(standard, self.search, effort)
        steps = min(steps, self.search.steps * 3 // 4)
        if (proof := within(self.search, steps, lambda: context.prove(meaning(standard.goal)))) is None:
            return None
        certificate = for_the_claim(proposal.claim, standard, Certificate("proved", proof))
        return replace(certified(proposal.claim, certificate), reason=proposal.change)

    def keeps_the_point(self, variant: Claim) -> bool:
        """Whether it has the claim's names, and says more than `a*b == b*a`."""
        goal = variant.goal
        is_trivial = goal.op in RELATIONS and _rearranged(goal.args[0]) == _rearranged(goal.args[1])
        return not is_trivial and _names(self.claim.goal, *self.claim.given) <= _names(goal, *variant.given)

    def keeps_signs(self, variant: Claim) -> bool:
        """Whether no hypothesis now gives a name the other sign than it had at a fault."""
        changed = [
            (old, new) for old, new in zip(self.claim.given, variant.given, strict=True) if old is not new
        ]
        flips = [lt(old.args[1] * new.args[1], 0) for old, new in changed if compares_numbers(old)]
        return not any(self.evidence.among(self.evidence.bad[:1], [flip]) for flip in flips)

    def has_fair_hypotheses(self, variant: Claim) -> bool:
        """Whether they leave room, and none of them is the goal in other words."""
        added = [one for one in variant.given if one not in self.claim.given]
        assumed = added if variant.goal is self.claim.goal else variant.given
        if any(self.restates(part, variant.goal) for one in assumed for part in conjuncts(one)):
            return False
        return not added or self.leaves_room(variant, added)

    def restates(self, hypothesis: Term, goal: Term) -> bool:
        """Whether the gap between its sides is a constant multiple of the goal's."""
        if goal.op == "and":
            return any(self.restates(hypothesis, part) for part in goal.args)
        if not (compares_numbers(hypothesis) and compares_numbers(goal)):
            return canonical(hypothesis) is canonical(goal)
        if hypothesis.free != goal.free or any(map(infinity, (*hypothesis.args, *goal.args))):
            return canonical(hypothesis) is canonical(goal)
        with self.search.at_most(_SMALL_JOB):
            ours, theirs = (one.args[0] - one.args[1] for one in (hypothesis, goal))
            context = self.context(Effort.QUICK, (*self.claim.given, make("!=", hypothesis.args)))
            ratio = context.simplified(theirs / ours, "together")[0]
            return not ratio.free and ratio.value != 0
        return False

    def leaves_room(self, variant: Claim, added: Sequence[Term]) -> bool:
        """Whether an exact point meets the new hypotheses, with room around it for their names to vary.

        Hypotheses that share no name with them, even through others, can hold as well as before.
        """
        linked = _linked(added, variant.given)
        if not is_plain(*linked):
            return False
        region = Claim(TRUE, tuple(linked), variant.declared)
        integers = [x for x in variables(*(one for one in added if one.op != "==")) if x.sort is Sort.INTEGER]
        seen: dict[Term, set[Term]] = {x: set() for x in integers}
        is_shown = False
        with self.search.at_most(3 * _SMALL_JOB):
            for point in self.points(region):
                for x in integers:
                    seen[x].add(closed(point)[x])
                if not is_shown and self.evidence.holds_around(region, point):
                    is_shown = self.shows_at(point, linked)
                if is_shown and all(len(values) > 1 for values in seen.values()):
                    return True
        return False

    def points(self, region: Claim) -> Iterator[Point]:
        """Points that seem to meet the hypotheses."""
        examiner = Examiner(region, self.search.spend)
        yield from self.evidence.among(self.evidence.good, region.given)[:6]
        for point in Itinerary(Sampler(region, examiner)).satisfying():
            if point is not None and examiner.read(point).status == "holds":
                yield point


def _rearranged(node: Term) -> object:
    """The same for terms that differ only in the order of their sums and products."""
    parts = [*map(_rearranged, node.args)]
    if node.op in ("add", "mul"):
        return node.op, frozenset(Counter(parts).items())
    return (node.op, node.name, *parts) if parts and node.bound is None else canonical(node)


def _names(*formulas: Term) -> set[str]:
    uses = (node for formula in formulas for node in subterms(formula) if node.op in NAMED and node.args)
    return {node.name for node in (*variables(*formulas), *uses)}


def _linked(start: Sequence[Term], hypotheses: Sequence[Term]) -> list[Term]:
    names = _names(*start)
    found = [one for one in hypotheses if one in start or names & _names(one)]
    return found if len(found) <= len(start) else _linked(found, hypotheses)
