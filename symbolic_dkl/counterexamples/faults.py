"""The ways in: a claim goes to the search for a point, for a finite model, or for a path."""

from dataclasses import replace

from symbolic_dkl.core.kernel.certificate import Certificate
from symbolic_dkl.core.models.model import needs_a_model
from symbolic_dkl.core.models.witness import PATH, is_a_path
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.rates import at_one_point
from symbolic_dkl.core.syntax.logic import le
from symbolic_dkl.counterexamples.describe import Sides, describe_at
from symbolic_dkl.counterexamples.search import hunt_for
from symbolic_dkl.prover.engine.context import Effort, Search


def find_fault(claim: Claim, search: Search, effort: Effort) -> Certificate | None:
    """A certificate that the claim is false or undefined at some point that meets its hypotheses."""
    if (ordinary := at_one_point(claim)) is not claim:
        from symbolic_dkl.counterexamples.rates import find_path

        return find_fault(ordinary, search, effort) or find_path(claim, search, effort)
    hunt = hunt_for(claim, search)
    if hunt is None:
        from symbolic_dkl.counterexamples.finite.search import find_model

        return find_model(claim, search, effort)
    return hunt.run(effort)


def describe_fault(claim: Claim, certificate: Certificate) -> tuple[str, Sides, str | None]:
    """The reason; each side of the failing relation with its value; and the subterm that has no value."""
    if is_a_path(claim, certificate.witness):
        values = ", ".join(f"{name} = {value}" for name, value in certificate.witness.items() if name != PATH)
        return (
            f"at {values}, the ratio of the sides tends to oo with {certificate.witness[PATH]}",
            (),
            None,
        )
    if claim.goal.op == "Lesssim" and certificate.verdict == "refuted":
        claim = replace(claim, goal=le(*claim.goal.args))
        reason, sides, _ = describe_fault(claim, certificate)
        return f"no positive factor will do, since it is {reason}", sides, None
    claim = at_one_point(claim)
    if needs_a_model(claim):
        from symbolic_dkl.counterexamples.finite.describe import describe_model

        return describe_model(claim, certificate)
    values = ", ".join(f"{x} = {certificate.witness[x.name]}" for x in claim.variables)
    return describe_at(claim, certificate, f" at {values}" if values else "")
