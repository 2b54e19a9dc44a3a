"""Cauchy-Schwarz with what the hypotheses say of its factors."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import le
from symbolic_dkl.core.syntax.terms import Term, call
from symbolic_dkl.core.theorems.sums import is_infinite
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.indices import tidy
from symbolic_dkl.prover.engine.proofs import Fact, by, have
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered, outer_subterms
from symbolic_dkl.prover.procedures.vectors.rewriting import Restatement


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


def margins(context: Context, goal: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Sums whose norm must be large, each with a direction and how far a hypothesis takes a term along it."""
    norms = (node.args[0] for node in outer_subterms(ordered(goal)[2]) if node.op == "norm")
    for total in (vector for vector in norms if vector.op == "Sum" and not is_infinite(vector)):
        for fact in (f for f in context.facts if f.op == "ForAll" and f.args[0].op in ORDERS):
            margin, _, progress = ordered(fact.args[0])
            for entry in (node for node in outer_subterms(progress) if node.op == "inner"):
                fixed = [vector for vector in entry.args if fact.bound not in vector.free]
                if len(fixed) == 1 and fact.bound not in margin.free:
                    yield total, fixed[0], margin


def along_a_direction(work: Restatement) -> Proof | None:
    """A sum is at least as long as it reaches in any one direction."""
    context = work.context
    for total, direction, margin in margins(context, work.goal):
        if (moved := context.apply("inner_product_with_sum", direction, total)) is None:
            continue
        low, high = total.args[1:]
        reach = le(tidy(high - low + 1) * margin, moved.formula.args[1])
        laws = [moved, by("cauchy_schwarz_for_vectors", direction, total)]
        suffices = context.assuming(reach, *(law.formula for law in laws)).quickly(work.goal)
        if suffices and (reached := context.deeper().fact(reach)):
            return have([*laws, reached], suffices.proof)
    return None
