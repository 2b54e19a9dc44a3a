"""Where the facts speak of entries: norms, inner products and traces as sums over them."""

from collections.abc import Sequence

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.terms import ONE, Term, subterms
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import tagged, words
from symbolic_dkl.prover.engine.proofs import Fact, by, have
from symbolic_dkl.prover.engine.regrouping import equal
from symbolic_dkl.prover.engine.relevance import subjects
from symbolic_dkl.prover.engine.shapes import compares_numbers
from symbolic_dkl.prover.engine.subgoals import with_sides
from symbolic_dkl.prover.engine.universals import instance_at
from symbolic_dkl.prover.general.rewriting import Rewriter
from symbolic_dkl.prover.general.signs import positive

_OPERATORS = ("norm", "p_norm", "max_norm", "frobenius_norm", "inner", "Trace", "entry", "pow")


def _step(context: Context, node: Term) -> Fact | None:
    if node.op == "pow" and node.args[0].op == "sqrt" and node.args[1].value == 2:
        equation, sign = eq(node, node.args[0].args[0]), positive(context, node.args[0].args[0])
        proof = combine(context, equation, [sign], equation.args[1:]) if sign else None
        return Fact(equation, proof) if proof else None
    if node.op == "entry" and node.args[0].op in ("add", "neg", "mul", "div"):
        return equal(context, node, PLAIN.form(node))
    found = (law.rewrite(context, node) for law in tagged(context, "coordinates", node))
    return next(filter(None, found), None)


def at_first_entries(context: Context) -> list[Fact]:
    """A bound on the size of every entry is not negative, since there is a first one."""
    found = [Fact(fact) for fact in context.facts if fact.op == "ForAll" and {"entry", "Abs"} <= words(fact)]
    for fact in found:
        if fact.formula.op == "ForAll" and fact.formula.args[1:2] == (ONE,):
            first = instance_at(context.assuming(fact.formula), fact.formula, ONE)
            found += [Fact(first.formula, have([fact], first.proof))] if first else []
    return [fact for fact in found if compares_numbers(fact.formula) and not context.knows(fact.formula)]


def needs_coordinates(goal: Term, facts: Sequence[Term]) -> bool:
    """Not if the goal has only entries of the arrays whose entries are spoken of, and no fact has more."""
    parts = [node for formula in (goal, *facts) for node in subterms(formula)]
    taken_apart = {name for node in parts if node.op == "entry" for name in subjects(node.args[0])}
    wholes = (arg for node in parts if node.op != "entry" for arg in node.args if arg.shape)
    return any(not taken_apart.isdisjoint(subjects(whole)) for whole in wholes)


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
    proof = rewriter.on_goal(context.having(lemmas), goal)
    return proof and have(lemmas, proof)
