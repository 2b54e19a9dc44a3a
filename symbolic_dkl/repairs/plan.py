"""Which kinds of repair are tried for a claim, in what order, and with how much of the budget."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from symbolic_dkl.core.enclosures.balls import NoValue
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.prover.engine.context import Effort, OutOfSteps
from symbolic_dkl.prover.engine.shapes import ORDERS, compares_numbers
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.repairs import edits, slips
from symbolic_dkl.repairs.conditions import for_definedness
from symbolic_dkl.repairs.constants import has_rounded_constant, other_constant
from symbolic_dkl.repairs.hypotheses import Completion, HypothesisSearch, assuming
from symbolic_dkl.repairs.trials import Proposal, Trials
from symbolic_dkl.verdicts.result import Result

Kind = Callable[[Trials], Iterator[Result]]
LOG = logging.getLogger(__name__)
LOG.addHandler(logging.NullHandler())
# What a second repair may cost.
_AFTERTHOUGHT = 2_500


def repairs(result: Result, steps: int) -> Iterator[Result]:
    """Proved variants of a refuted or undefined claim, the most telling first. `reason` names the change."""
    if result.statement is None or result.verdict not in ("refuted", "undefined"):
        return
    with suppress(OutOfSteps):
        trials = Trials(result.statement, new_search(steps), result.witness)
        found = False
        narrow: list[Result] = []
        for alternatives in _plan(trials, undefined=result.verdict == "undefined"):
            if found:
                trials.search.steps = min(trials.search.steps, _AFTERTHOUGHT)
            if (repair := _first(trials, alternatives)) and _is_narrow(repair, trials.claim):
                narrow.append(repair)
            elif repair:
                found = True
                yield repair
        yield from narrow
        last_resorts: list[Kind] = [_one_side, _within_the_domain, _slip, _with_more_effort]
        if not found and not narrow and (repair := _first(trials, last_resorts)):
            yield repair


def _is_narrow(repair: Result, claim: Claim) -> bool:
    """Whether it needs several new hypotheses or caps an integer, and so says less than a new constant."""
    added = [one for one in repair.statement.given if one not in claim.given] if repair.statement else []
    return len(added) > 1 or any(one.op == "<=" and one.args[0].sort is Sort.INTEGER for one in added)


def missing_hypotheses(
    claim: Claim, steps: int, witness: Mapping[str, str] | None = None
) -> Completion | None:
    """The weakest hypotheses found that make the claim provable. `needs` is empty if it is as it stands."""
    with suppress(OutOfSteps):
        trials = Trials(claim, new_search(steps), witness)
        if not trials.evidence.bad and (result := trials.attempt(Proposal(claim, "nothing is missing"))):
            return Completion((), result)
        return HypothesisSearch(trials).completion()
    return None


def _plan(trials: Trials, *, undefined: bool) -> list[list[Kind]]:
    """Groups of kinds. Each gives one repair at most, since its second would mostly follow from its first."""
    claim, evidence = trials.claim, trials.evidence
    goal = claim.goal
    if not compares_numbers(goal):
        return [[_weak, _units], [_hypothesis]]
    if goal.op in ORDERS:
        if undefined:
            return [[_hypothesis]]
        if has_rounded_constant(claim):
            return [[_weak, other_constant, _reversed, _hypothesis]]
        return [[_weak, _units, _definition, _reversed, _hypothesis], [_constant_unless_weak]]
    if goal.op == "!=":
        return [[_hypothesis, _relation]]
    if undefined:
        return [[_hypothesis, _value]]
    if evidence.good and 4 * len(evidence.good) >= len(evidence.bad):
        return [[_hypothesis, _units, _value, _relation]]
    return [[_units, _value, _definition, _hypothesis, _relation]]


def _first(trials: Trials, kinds: list[Kind]) -> Result | None:
    for kind in kinds:
        share = 1 if kind is _with_more_effort else 0.6
        try:
            with trials.search.at_most(int(trials.search.steps * share)):
                if repair := next(kind(trials), None):
                    return repair
        except (Refused, ClaimError, NoValue, RecursionError):
            continue
        except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError):
            # A fault here must not cost the verdict. The tests fail on this record.
            LOG.exception("the repair %s failed on %s", kind.__name__, trials.claim.goal)
    return None


def _hypothesis(trials: Trials) -> Iterator[Result]:
    if trials.claim.variables and (found := HypothesisSearch(trials).completion()):
        yield found.result


def _weak(trials: Trials) -> Iterator[Result]:
    return trials.first(edits.weakened(trials.claim))


def _reversed(trials: Trials) -> Iterator[Result]:
    return trials.first(edits.reversed_sign(trials.claim))


def _one_side(trials: Trials) -> Iterator[Result]:
    return trials.first(edits.one_sided(trials.claim))


def _relation(trials: Trials) -> Iterator[Result]:
    return trials.first(edits.other_relations(trials.claim))


def _constant_unless_weak(trials: Trials) -> Iterator[Result]:
    """If the claim fails only by ties, every looser constant follows from allowing equality."""
    if all(trials.evidence.rules_out(weak.claim) for weak in edits.weakened(trials.claim)):
        yield from other_constant(trials)


def _value(trials: Trials) -> Iterator[Result]:
    """A slip in the claimed value keeps the author's form, so it comes before a computed one."""
    claim = trials.claim
    if trials.evidence.has_a_fault:
        claimed = int(claim.goal.args[1].binders <= claim.goal.args[0].binders)
        other, found = claim.goal.args[1 - claimed], slips.slips(claim, [claim.goal])
        yield from trials.first(slip for slip in found if slip.claim.goal.args[1 - claimed] is other)
    yield from trials.first(edits.values(trials))


def _units(trials: Trials) -> Iterator[Result]:
    return trials.first(one for one in slips.of_units(trials.claim) if trials.keeps_signs(one.claim))


def _definition(trials: Trials) -> Iterator[Result]:
    """A slip in a hypothesis such as `eta == sqrt(8*log(N)/T)`."""
    claim = trials.claim
    for definition in (one for one in claim.given if one.op == "==" and one.args[0].op == "var"):
        for slip in slips.slips(claim, [definition]) if trials.evidence.bad else ():
            if trials.keeps_signs(slip.claim) and (result := trials.attempt(slip)):
                yield result


def _slip(trials: Trials) -> Iterator[Result]:
    goal = trials.claim.goal
    if trials.evidence.has_a_fault:
        yield from trials.first(slips.slips(trials.claim, [goal], signs_only=goal.op != "=="))


def _within_the_domain(trials: Trials) -> Iterator[Result]:
    """For a claim that is undefined at some points and false at others."""
    if not (domain := tuple(for_definedness(trials))) or not compares_numbers(trials.claim.goal):
        return
    narrowed = assuming(trials.claim, domain)
    if trials.leaves_room(narrowed.claim, domain):
        inner = Trials(narrowed.claim, trials.search)
        is_order = trials.claim.goal.op in ORDERS
        if repair := _first(inner, [_weak, _reversed, other_constant] if is_order else [_value, _relation]):
            yield replace(repair, reason=f"{narrowed.change}; {repair.reason}")


def _with_more_effort(trials: Trials) -> Iterator[Result]:
    for proposal in trials.undecided[:2] if trials.evidence.plain else ():
        if result := trials.proved(proposal, Effort.EXHAUSTIVE, trials.search.steps):
            yield result
