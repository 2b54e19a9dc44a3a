"""A point at which a step fails on its facts, checked by the core."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial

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


class Failures:
    """The search for one step's witness. The more facts it is to meet, the longer that takes."""

    def __init__(self, case: Case) -> None:
        self._case, self._widest = case, case.selections[-1]
        self._first: Failure | None = None
        self._found: dict[tuple[frozenset[Hypothesis], Effort], Failure | None] = {}

    def first(self, *, within_bounds: bool) -> Failure | None:
        """With the facts that trials met. `within_bounds` leaves all but the bounds to the trials alone."""
        choices = [self._met, *[self._case.bounds] * within_bounds]
        found = (self._on(facts, effort) for effort in (Effort.ROUTINE, Effort.THOROUGH) for facts in choices)
        self._first = self._first or next(filter(None, found), None)
        return self._first

    def fullest(self) -> Failure | None:
        return (
            self._on([*dict.fromkeys((*self._widest, *self._met))])
            or self._on(self._met)
            or self._on(self._met, Effort.THOROUGH)
        )

    @cached_property
    def _met(self) -> list[Hypothesis]:
        # Intervals cannot confirm an equation such as `log(exp(x)) == x`, and every point meets it.
        facts = self._case.tried.met if self._case.margins else self._widest
        return [one for one in facts if not _is_an_identity(one, self._case)]

    def _on(self, facts: list[Hypothesis], effort: Effort = Effort.ROUTINE) -> Failure | None:
        if (key := (frozenset(facts), effort)) not in self._found:
            claim = (question := self._case.inquiry.question(facts)).assembled.claim
            result = Result(claim, "unknown", "it fails on the facts that were found")
            witness = _witness(claim, effort)
            self._found[key] = (
                None if witness is None else (self._case.inquiry.checked(question, result), witness)
            )
        return self._found[key]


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
