"""A point at which a step fails on its facts, checked by the core."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.logic import gt
from symbolic_dkl.counterexamples import find_fault
from symbolic_dkl.drafts.jobs import Checked
from symbolic_dkl.drafts.suspects.case import Case
from symbolic_dkl.prover.engine.context import Effort
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.certification import certified, within
from symbolic_dkl.verdicts.result import Result

_STEPS = 2500


def failure_of(case: Case) -> tuple[Checked, Mapping[str, str]] | None:
    """The step under the facts that the witness meets, and the witness.

    Where no exact point is found for all that the trials meet, it meets the nearest facts only.
    """
    inquiry = case.inquiry
    ever_fewer = [case.selections[-1], *([case.facts, case.bounds] if case.margins else [])]
    for facts in {len(some): some for some in ever_fewer}.values():
        question = inquiry.question(facts)
        if (witness := _witness(question.assembled.claim)) is not None:
            result = Result(question.assembled.claim, "unknown", "it fails on the facts that were found")
            return inquiry.checked(question, result), witness
    return None


def _witness(claim: Claim) -> Mapping[str, str] | None:
    """With positive parameters, since no author thinks of a negative step size."""
    parameters = (x for x in claim.variables if x.is_number and not x.random)
    positive = replace(claim, given=(*claim.given, *(gt(x, 0) for x in parameters)))
    search = new_search(_STEPS)
    for effort in (Effort.ROUTINE, Effort.THOROUGH):
        found = within(search, search.steps, partial(find_fault, positive, search, effort))
        if found and found.verdict == "refuted":
            return certified(positive, found).witness or {}
    return None
