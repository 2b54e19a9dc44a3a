"""Where the facts speak of entries: norms, inner products and traces as sums over them."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import tagged
from symbolic_dkl.prover.engine.proofs import Fact, by, have
from symbolic_dkl.prover.engine.shapes import compares_numbers
from symbolic_dkl.prover.engine.subgoals import with_sides
from symbolic_dkl.prover.general.rewriting import Rewriter

_OPERATORS = ("norm", "p_norm", "max_norm", "frobenius_norm", "inner", "Trace", "entry", "pow")


def _step(context: Context, node: Term) -> Fact | None:
    found = (law.rewrite(context, node) for law in tagged(context, "coordinates", node))
    return next(filter(None, found), None)


def in_coordinates(context: Context, goal: Term) -> Proof | None:
    rewriter = Rewriter(_step, lambda node: node.op in _OPERATORS, rounds=3)
    lemmas = []
    for fact in filter(compares_numbers, context.facts):
        equations = [rewriter.equation(context, side) for side in fact.args]
        if any(equations):
            turned = [
                by(
                    "mirroring", e.formula, e.formula.with_args(e.formula.args[::-1]), premises=[e.proof]
                ).proof
                for e in equations
                if e
            ]
            lemmas.append(by("equal_arguments", with_sides(fact, equations), fact, premises=turned))
    proof = rewriter.on_goal(context.assuming(*(lemma.formula for lemma in lemmas)), goal)
    return proof and have(lemmas, proof)
