"""A fault in a finite model, in words and numbers that can be checked by hand."""

from dataclasses import replace

from symbolic_dkl.core.kernel.certificate import Certificate
from symbolic_dkl.core.models.chance import law
from symbolic_dkl.core.models.model import Model
from symbolic_dkl.core.models.witness import InModel
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.printer import is_chain
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.counterexamples.describe import Sides, describe_at
from symbolic_dkl.counterexamples.examine import Examiner
from symbolic_dkl.counterexamples.finite.spelling import spelled, spelled_law
from symbolic_dkl.counterexamples.numbers import tidied

_LONGEST_WRITTEN_OUT = 100


def describe_model(claim: Claim, certificate: Certificate) -> tuple[str, Sides, str | None]:
    """As `describe_fault`. The subterm without a value is given as it is written out in the model."""
    unfolding = InModel(Model(claim, certificate.witness))
    part, w = _failing(claim, unfolding, certificate.verdict)
    place = " in this model" + (f", at outcome {w + 1}" if part.varies and unfolding.weights[1:] else "")
    if certificate.verdict == "refuted" and part.op == "==" and not part.args[0].is_number:
        left, right = (_shown(unfolding, side, w) for side in part.args)
        reason = f"false{place}: the left side is {left} and the right side is {right}"
        return reason, ((str(part.args[0]), left), (str(part.args[1]), right)), None
    if certificate.verdict == "refuted" and part.op in ("PSD", "PD", "Symmetric"):
        matrix = _shown(unfolding, part.args[0], w)
        return f"false{place}: the matrix is {matrix}", ((str(part.args[0]), matrix),), None
    if certificate.verdict == "refuted" and part.op not in (*RELATIONS, "and", "or", "not", "ForAll"):
        return f"false{place}", (), None
    plain = Claim(unfolding.one(part, {}, w))
    reason, sides, subterm = describe_at(plain, replace(certificate, witness={}), place)
    if sides and part.op in RELATIONS:
        sides = tuple((str(side), value) for side, (_, value) in zip(part.args, sides, strict=True))
    return reason, sides, subterm


def _shown(unfolding: InModel, side: Term, w: int) -> str:
    value = unfolding.value(side, {}, w)
    if side.sort is Sort.DISTRIBUTION:
        return spelled_law({tuple(map(str, x)): str(p) for x, p in law(value).items()})
    return spelled([str(tidied(part)) for part in value], side, unfolding)


def written_out(claim: Claim, model: Model, verdict: str) -> Term | None:
    """The part of the claim that fails, with the model's numbers in it; None if that is long."""
    if claim.goal.op == "Lesssim":
        return None
    unfolding = InModel(model)
    part, w = _failing(claim, unfolding, verdict)
    formula = unfolding.one(part, {}, w)
    return (
        formula if formula.args and formula.size < 200 and len(str(formula)) <= _LONGEST_WRITTEN_OUT else None
    )


def _failing(claim: Claim, unfolding: InModel, verdict: str) -> tuple[Term, int]:
    """The link of a chain, and the outcome, at which the claim fails."""
    links = claim.goal.args if is_chain(claim.goal) else (claim.goal,)
    places = [(link, w) for link in links for w in unfolding.outcomes(link)]
    for link, w in places if places[1:] else ():
        examiner = Examiner(Claim(unfolding.one(link, {}, w)), lambda steps: None)
        if examiner.read({}, doubt_ties=True).status == verdict:
            return link, w
    return places[0]
