"""A point at which a step fails on its facts, checked by the core."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.logic import gt
from symbolic_dkl.counterexamples import find_fault
from symbolic_dkl.drafts.jobs import Checked, Origin
from symbolic_dkl.drafts.steps.facts import Hypothesis
from symbolic_dkl.drafts.steps.proving import attempt
from symbolic_dkl.drafts.suspects.case import Case
from symbolic_dkl.prover.engine.context import Effort
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.certification import certified, within
from symbolic_dkl.verdicts.result import Result

_STEPS, _IDENTITY_STEPS = 2500, 100
# The step under the facts that the witness meets, and the witness.
Failure = tuple[Checked, Mapping[str, str]]


def failure_of(case: Case) -> Failure | None:
    return _first(case, _searches(case))


def failure_within_bounds(case: Case) -> Failure | None:
    """Its witness meets only the bounds. The other facts are met by trials alone, in floating point."""
    return _first(case, [(case.bounds, Effort.ROUTINE), (case.bounds, Effort.THOROUGH)])


def _first(case: Case, searches: Iterable[tuple[list[Hypothesis], Effort]]) -> Failure | None:
    for facts, effort in searches:
        question = case.inquiry.question(facts)
        if (witness := _witness(question.assembled.claim, effort)) is not None:
            result = Result(question.assembled.claim, "unknown", "it fails on the facts that were found")
            return case.inquiry.checked(question, result), witness
    return None


def _searches(case: Case) -> Iterator[tuple[list[Hypothesis], Effort]]:
    """Where no exact point is found for all the facts that were selected, it meets those that trials met."""
    widest = case.selections[-1]
    yield widest, Effort.ROUTINE
    # Intervals cannot confirm an equation such as `log(exp(x)) == x`, and every point meets it.
    facts = [one for one in (case.tried.met if case.margins else widest) if not _is_an_identity(one, case)]
    if facts != widest:
        yield facts, Effort.ROUTINE
    yield facts, Effort.THOROUGH


def _is_an_identity(fact: Hypothesis, case: Case) -> bool:
    if fact.origin is not Origin.DERIVED or fact.formula.op != "==":
        return False
    attempts = (attempt(Claim(named), _IDENTITY_STEPS) for named in case.named_like_it([fact.formula]))
    return any(found and found.certificate.verdict == "proved" for found, _ in attempts)


def _witness(claim: Claim, effort: Effort) -> Mapping[str, str] | None:
    """With positive parameters, since no author thinks of a negative step size."""
    parameters = (x for x in claim.variables if x.is_number and not x.random)
    positive = replace(claim, given=(*claim.given, *(gt(x, 0) for x in parameters)))
    search = new_search(_STEPS)
    found = within(search, search.steps, partial(find_fault, positive, search, effort))
    return certified(positive, found).witness or {} if found and found.verdict == "refuted" else None
