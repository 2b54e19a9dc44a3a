"""The checker takes the means and suprema in a goal to be finite. In a derivation that has to be shown."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.semantics.premises import finiteness
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.terms import TRUE, Term, call, subterms
from symbolic_dkl.derivations.assembly import is_among, known, routine
from symbolic_dkl.derivations.scope import Scope, functions_in
from symbolic_dkl.prover.engine.proofs import have


def is_assumed_in(claim: Claim) -> bool:
    return finiteness(claim) is not TRUE


def with_finiteness_shown(step: Claim, proof: Proof, scope: Scope) -> Proof:
    """What the step's proof assumes follows from its facts, or from what any earlier line says is finite."""
    if not is_assumed_in(step):
        return proof
    return have([routine(finiteness(step), *map(known, step.given), *existence(scope))], proof)


def existence(scope: Scope) -> list[Term]:
    """What the hypotheses and the lines so far say is finite."""
    earlier = (part for fact in (*scope.standing, *scope.derived) for part in conjuncts(known(fact)))
    return [*filter(_speaks_of_existence, dict.fromkeys(earlier))]


def _speaks_of_existence(fact: Term) -> bool:
    return any(node.op == "Converges" for node in subterms(fact))


def needs_more_than_finiteness(value: Term) -> bool:
    assumed = finiteness(Claim(call("==", value, value)))
    return any(functions_in(part) and not is_among(part, assumed) for part in conjuncts(defined(value)))
