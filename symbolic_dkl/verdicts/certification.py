"""From a search to a verdict that the core has accepted."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Any, TypeVar

from symbolic_dkl.core.algebra.smt import z3_version
from symbolic_dkl.core.kernel.certificate import Certificate, accept, proof_to_json
from symbolic_dkl.core.kernel.rows import CITED, GRANTED, Row, trusted_row
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics import premises, rates
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import defined, meaning, truth
from symbolic_dkl.core.syntax.logic import gt, le
from symbolic_dkl.core.syntax.terms import FALSE
from symbolic_dkl.counterexamples import describe_fault, satisfying_point
from symbolic_dkl.prover.engine.context import Context, Effort, OutOfSteps, Search, Tactic
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.sampling import can_be_sampled, is_elementary
from symbolic_dkl.prover.procedures.rates import with_some_factor
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.methods import method_of
from symbolic_dkl.verdicts.result import Result
from symbolic_dkl.verdicts.standard_form import for_the_claim, standard_form

T = TypeVar("T")
# The part of the whole budget that the search for a proof may use at each effort.
PROOF_SHARES = {Effort.ROUTINE: 0.2, Effort.THOROUGH: 0.5, Effort.EXHAUSTIVE: 1.0}


def prove_within(claim: Claim, steps: int) -> Result | None:
    """The verdict "proved", by proof search alone. None if none is found, or the hypotheses contradict."""
    search, standard = new_search(steps), standard_form(claim)
    for effort, share in PROOF_SHARES.items():
        if certificate := establish(standard, search, effort, int(steps * share), steps // 10):
            is_proved = certificate.verdict == "proved"
            return certified(claim, for_the_claim(claim, standard, certificate)) if is_proved else None
    return None


def within(search: Search, steps: int, work: Callable[[], T | None]) -> T | None:
    with suppress(OutOfSteps), search.at_most(steps):
        return work()
    return None


def hypotheses(claim: Claim, search: Search, effort: Effort) -> Context:
    return Context(search, search.nothing_known, effort).assuming(premises.hypotheses(claim))


def proof_context(claim: Claim, search: Search, effort: Effort) -> Context:
    """All that a proof of the claim may start from."""
    return hypotheses(claim, search, effort).assuming(premises.finiteness(claim))


def establish(
    claim: Claim, search: Search, effort: Effort, steps: int, for_vacuity: int, prove: Tactic = Context.prove
) -> Certificate | None:
    context = proof_context(claim, search, effort)
    is_a_rate = claim.goal.op == "Lesssim"
    proof = within(
        search,
        steps,
        lambda: _of_a_rate(claim, context) if is_a_rate else prove(context, meaning(claim.goal)),
    )

    def contradiction() -> Proof | None:
        is_met = not claim.given or (all(map(can_be_sampled, claim.given)) and context.samples.points)
        if is_met or satisfying_point(claim, search) is not None:
            return None
        # No point is ever found for abstract hypotheses, so its absence is no reason to try hard.
        usual = Effort.THOROUGH if proof else effort
        return hypotheses(
            claim, search, usual if all(map(is_elementary, claim.given)) else Effort.QUICK
        ).prove(FALSE)

    with search.on_credit(for_vacuity) if proof else nullcontext():
        absurd = within(search, for_vacuity, contradiction)
    if absurd:
        return Certificate("vacuous", absurd)
    return Certificate("proved", proof) if proof else None


def _of_a_rate(claim: Claim, context: Context) -> Proof | None:
    """The factor comes first, and the rest proves the ordinary claim that it makes."""
    constants, given = rates.with_given_factors(claim).declared.constants, list(rates.factors(claim).values())
    if not (exists := context.fact(defined(claim.goal))):
        return None
    context = context.assuming(exists.formula)
    if not (found := with_some_factor(context, truth(claim.goal), constants, given)):
        return None
    factor, proof = found
    plain, (small, large) = rates.with_factor(claim, factor), truth(claim.goal).args
    # That claim takes its terms to be finite only where the factor is positive.
    start = [meaning(gt(factor, 0)), premises.finiteness(claim)]
    proofs = proof_context(plain, context.search, context.effort).prove_each(start)
    bound = Fact(le(small, factor * large), proof)
    rest = proofs and context.assuming(*start).using([bound], meaning(plain.goal))
    return (
        Proof("factor", (factor,), (have([*map(Fact, start, proofs), exists], rest),))
        if proofs and rest
        else None
    )


def certified(claim: Claim, certificate: Certificate, cited: Sequence[Row] = ()) -> Result:
    """The only way to a verdict that needs evidence: the core replays it here."""
    granted = {row.name: row for row in cited}
    trusts = accept(claim, certificate, granted)
    rows = [trusted_row(t.removeprefix(CITED)) for t in trusts if t.startswith(CITED)]
    rows += [row for name, row in granted.items() if GRANTED + name in trusts]
    verdict, version = certificate.verdict, z3_version() if "z3" in trusts else None
    result = Result(
        claim, verdict, trusts=trusts, certificate=proof_to_json(certificate.proof), z3_version=version
    )
    if verdict in ("proved", "vacuous"):
        reason = "it is defined and true wherever the hypotheses hold"
        reason = "the hypotheses contradict each other" if verdict == "vacuous" else reason
        return replace(
            result, reason=reason, method=method_of(certificate.proof), cites=tuple(map(_citation, rows))
        )
    reason, sides, subterm = describe_fault(claim, certificate)
    witness = dict(certificate.witness)
    return replace(result, reason=reason, method="witness", witness=witness, sides=sides, subterm=subterm)


def _citation(row: Row) -> dict[str, Any]:
    return {"name": row.name, "says": row.record.get("says"), "source": row.source, **row.claim.record()}
