"""A proof from some hypotheses, and then from as few of them as will do."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symbolic_dkl.checker.hints import guide_for
from symbolic_dkl.checker.options import VERDICT_ONLY, Options
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.certificate import Certificate, accept, obligation
from symbolic_dkl.core.kernel.rules import Proof, subgoals
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.terms import FALSE, Term, canonical
from symbolic_dkl.drafts.steps.features import unknowns
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import have
from symbolic_dkl.prover.engine.subgoals import introduced
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.certification import establish, hypotheses, within
from symbolic_dkl.verdicts.standard_form import for_the_claim, mirrored, standard_form

_CONSISTENCY_STEPS = 400
_SHRINKING_STEPS = 1500


@dataclass(frozen=True)
class Found:
    """That a claim is proved, or that its hypotheses contradict each other."""

    claim: Claim
    certificate: Certificate
    cost: int
    at_length: bool = False

    @property
    def touched(self) -> list[Term]:
        """The hypotheses that it mentions. Z3 is handed more than it needs, so some of these may be idle."""
        if self.claim.goal.op == "Lesssim":
            return list(self.claim.given)
        start = obligation(self.claim, self.certificate.verdict, {})
        pending, seen, cited = [(self.certificate.proof, start)], set(), set[Term]()
        while pending:
            if (task := pending.pop()) not in seen:
                seen.add(task)
                step, claimed = task
                cited.update(_parts(claimed.goal) if step.rule == "assumption" else ())
                pending += (
                    zip(step.children, subgoals(step, claimed, set()), strict=False) if step.children else ()
                )
        return [one for one in self.claim.given if not cited.isdisjoint(_parts(meaning(one)))]


def _parts(formula: Term) -> set[Term]:
    bare = (
        inner
        for part in conjuncts(formula)
        for inner in (conjuncts(part.args[0]) if part.op == "Surely" else [part])
    )
    return {canonical(form) for part in bare for form in (part, mirrored(part))}


def attempt(
    claim: Claim, steps: int, options: Options = VERDICT_ONLY, *, at_length: bool = False
) -> tuple[Found | None, int]:
    """What was found, and the steps that it took. The search goes straight to the drivers."""
    search, standard = new_search(steps), standard_form(claim)
    guide = guide_for(standard, options, search, steps // 2)

    def prove(context: Context, goal: Term) -> Proof | None:
        if guide.conditions:
            return guide.prove(context, goal)
        proof = introduced(guide.informed(context), goal)
        return proof and have(guide.lemmas, proof)

    effort = Effort.THOROUGH if at_length or options.lemmas or options.cases else Effort.ROUTINE
    certificate = establish(standard, search, effort, search.steps, 0, prove)
    cost = steps - search.steps
    if certificate is None:
        return None, cost
    return Found(claim, for_the_claim(claim, standard, certificate), cost, at_length), cost


def shrunk(found: Found, doubtful_first: Sequence[Term], options: Options = VERDICT_ONLY) -> Found:
    """The proof again, without the hypotheses that it can do without."""
    left = _SHRINKING_STEPS

    def without(idle: Iterable[Term]) -> Found:
        nonlocal left
        given = tuple(one for one in found.claim.given if one not in idle)
        if given == found.claim.given or left <= 2 * found.cost:
            return found
        fewer = replace(found.claim, given=given)
        if found.certificate.verdict == "vacuous":
            left -= _CONSISTENCY_STEPS // 2
            return contradiction_in(fewer) or found
        again, cost = attempt(fewer, 2 * found.cost + 100, options, at_length=found.at_length)
        left -= cost + 20
        return again if again and again.certificate.verdict == "proved" else found

    found = _as_far_as_it_goes(found) or without(set(found.claim.given).difference(found.touched))
    # Those that bring in other names go together, if they can.
    names = unknowns(found.claim.goal)
    found = without({one for one in found.claim.given if not unknowns(one) <= names})
    for hypothesis in doubtful_first:
        found = without({hypothesis})
    return found


def _as_far_as_it_goes(found: Found) -> Found | None:
    """The same certificate, for only the hypotheses that it mentions."""
    fewer = replace(found.claim, given=tuple(found.touched))
    with suppress(Refused):
        if fewer.given != found.claim.given:
            accept(fewer, found.certificate)
        return replace(found, claim=fewer)
    return None


def contradiction_in(claim: Claim, cost: int = 0) -> Found | None:
    """In the few hypotheses of a proof. If that came from a contradiction, this is as cheap."""
    if not claim.given:
        return None
    search = new_search(_CONSISTENCY_STEPS + cost)
    proof = within(search, search.steps, lambda: hypotheses(claim, search, Effort.ROUTINE).prove(FALSE))
    return Found(claim, Certificate("vacuous", proof), 0) if proof else None
