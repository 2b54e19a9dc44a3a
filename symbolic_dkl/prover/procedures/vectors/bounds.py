"""Cauchy-Schwarz with what the hypotheses say of its factors."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import le
from symbolic_dkl.core.syntax.terms import Term, call
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact, by, have
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered, outer_subterms


def by_given_norms(context: Context, goal: Term) -> Proof | None:
    """Bound each inner product by the given bounds on its two norms, which leaves a linear problem."""
    given = {ordered(fact)[0]: fact for fact in context.known.relations if fact.op in ORDERS}
    bounds = []
    for entry in dict.fromkeys(node for node in outer_subterms(goal) if node.op == "inner"):
        sizes = [given[size] for vector in entry.args if (size := call("norm", vector)) in given]
        if len(sizes) == 2:
            bound = le(call("Abs", entry), ordered(sizes[0])[2] * ordered(sizes[1])[2])
            law = by("cauchy_schwarz_for_vectors", *entry.args)
            if proof := context.only(sizes).assuming(law.formula).quickly(bound):
                bounds.append(Fact(bound, have([law], proof.proof)))
    return combine(context, goal, bounds) if len(bounds) > 1 else None
