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

    Where no exact point is found for all the facts that were selected, it meets those of the trials.
    """
    inquiry, widest = case.inquiry, case.selections[-1]
    tries = [(widest, Effort.ROUTINE)] if case.margins and widest != case.facts else []
    facts_tried = case.facts if case.margins else widest
    for facts, effort in (*tries, (facts_tried, Effort.ROUTINE), (facts_tried, Effort.THOROUGH)):
        question = inquiry.question(facts)
        if (witness := _witness(question.assembled.claim, effort)) is not None:
            result = Result(question.assembled.claim, "unknown", "it fails on the facts that were found")
            return inquiry.checked(question, result), witness
    return None


def _witness(claim: Claim, effort: Effort) -> Mapping[str, str] | None:
    """With positive parameters, since no author thinks of a negative step size."""
    parameters = (x for x in claim.variables if x.is_number and not x.random)
    positive = replace(claim, given=(*claim.given, *(gt(x, 0) for x in parameters)))
    search = new_search(_STEPS)
    found = within(search, search.steps, partial(find_fault, positive, search, effort))
    return certified(positive, found).witness or {} if found and found.verdict == "refuted" else None
