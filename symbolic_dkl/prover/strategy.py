"""The order in which tactics are tried."""

from functools import partial

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.prover.engine.arithmetic import arithmetic, polynomially
from symbolic_dkl.prover.engine.attempts import Entry, attempt, run
from symbolic_dkl.prover.engine.context import Context, Effort, Search
from symbolic_dkl.prover.engine.shapes import ORDERS
from symbolic_dkl.prover.engine.universals import by_an_instance, universal_facts
from symbolic_dkl.prover.engine.worlds import seems_false
from symbolic_dkl.prover.general import (
    algebraic,
    congruence,
    connectives,
    equalities,
    evaluation,
    existence,
    ranges,
    sets,
    splits,
    transforms,
)
from symbolic_dkl.prover.general.abstraction import as_plain_numbers, by_rearranging_a_fact
from symbolic_dkl.prover.general.chance import at_every_point, by_hoeffdings_lemma, measurability
from symbolic_dkl.prover.general.drivers import by_drivers, by_regrouping, drive, is_concrete
from symbolic_dkl.prover.general.induction import induction
from symbolic_dkl.prover.general.signs import power_is_defined
from symbolic_dkl.prover.general.variables import fewer_variables
from symbolic_dkl.prover.procedures import calculus, classical_inequalities, extremes
from symbolic_dkl.prover.procedures.boxes import on_boxes
from symbolic_dkl.prover.procedures.closed_forms import value_of
from symbolic_dkl.prover.procedures.dominance import dominant_term
from symbolic_dkl.prover.procedures.expectations import expectations
from symbolic_dkl.prover.procedures.integrals import integrals
from symbolic_dkl.prover.procedures.limits import limits
from symbolic_dkl.prover.procedures.probabilities import probabilities
from symbolic_dkl.prover.procedures.special import harmonic_sums, special_functions
from symbolic_dkl.prover.procedures.sums import sums
from symbolic_dkl.prover.procedures.vectors import vectors

QUICK, ROUTINE, THOROUGH, EXHAUSTIVE = Effort
MAX_DEPTH = 7
COMPARISONS = (*RELATIONS, "False")
# A tactic that only restates the goal loses nothing, so it may have most of the budget.
RESTATES = 0.85
TACTICS = (
    Entry(evaluation.by_ranges, QUICK, QUICK, (*RELATIONS, "or")),
    Entry(evaluation.evaluation, QUICK),
    Entry(by_regrouping, QUICK, QUICK),
    Entry(polynomially, QUICK, QUICK),
    Entry(equalities.by_equal_arguments, QUICK, QUICK, (*RELATIONS, "or"), share=0.3),
    Entry(power_is_defined, ROUTINE, ROUTINE, ("or",)),
    Entry(by_an_instance, ROUTINE, goals=("or",), share=0.7),
    Entry(at_every_point, ROUTINE, goals=("or",), share=0.9),
    Entry(connectives.one_case, ROUTINE, goals=("or",), share=1),
    Entry(sets.by_members, QUICK, goals=("Member", "Subset", "==", "not"), share=0.8),
    Entry(sets.by_a_member, QUICK, QUICK, RELATIONS),
    Entry(existence.by_obtaining, ROUTINE, share=0.6),
    Entry(sets.by_numbering, ROUTINE, share=0.6),
    Entry(by_rearranging_a_fact, ROUTINE, ROUTINE, ORDERS, share=0.3),
    Entry(by_drivers, ROUTINE, share=0.6),
    Entry(existence.by_a_witness, ROUTINE, goals=("not",)),
    Entry(existence.by_denying_a_fact, ROUTINE, goals=("not",)),
    Entry(existence.by_an_extreme_term, ROUTINE, goals=("not",)),
    Entry(algebraic.identity, ROUTINE, ROUTINE, RELATIONS),
    Entry(probabilities, ROUTINE, goals=RELATIONS, share=0.8),
    Entry(measurability.measurability, ROUTINE, goals=("Independent",)),
    Entry(expectations, ROUTINE, share=0.85),
    Entry(by_hoeffdings_lemma, THOROUGH, goals=ORDERS, share=0.7),
    Entry(classical_inequalities.relative_entropy, THOROUGH, goals=ORDERS, share=0.7),
    Entry(classical_inequalities.power_means, THOROUGH, goals=ORDERS, share=0.7),
    Entry(universal_facts, ROUTINE, goals=(*COMPARISONS, "Converges", "Independent", "In", "not"), share=0.7),
    Entry(vectors, ROUTINE, goals=COMPARISONS, share=0.6),
    Entry(limits, ROUTINE, share=0.8),
    Entry(integrals, ROUTINE, share=0.8),
    Entry(ranges.by_common_terms, ROUTINE, ROUTINE, RELATIONS, share=0.3),
    Entry(sums, ROUTINE, share=0.8),
    Entry(harmonic_sums, THOROUGH, goals=RELATIONS),
    Entry(special_functions, ROUTINE, goals=RELATIONS),
    Entry(congruence.same_function, ROUTINE, goals=RELATIONS, share=RESTATES),
    Entry(congruence.descent, ROUTINE, ROUTINE, ORDERS, share=0.3),
    Entry(transforms.monomials, ROUTINE, goals=RELATIONS, share=RESTATES),
    Entry(arithmetic, ROUTINE, ROUTINE, (*COMPARISONS, "or"), share=0.3),
    Entry(algebraic.definitions, ROUTINE, goals=COMPARISONS, share=RESTATES),
    Entry(algebraic.factors, ROUTINE, goals=RELATIONS, share=RESTATES),
    Entry(transforms.exponentials, ROUTINE, goals=RELATIONS),
    Entry(splits.kinks, ROUTINE, goals=RELATIONS, share=0.75),
    Entry(as_plain_numbers, THOROUGH, goals=RELATIONS, share=0.7),
    Entry(dominant_term, THOROUGH, goals=ORDERS, share=0.5),
    Entry(on_boxes, ROUTINE, goals=COMPARISONS, share=0.4),
    Entry(calculus.derivatives, THOROUGH, goals=(*ORDERS, "=="), share=0.7),
    Entry(fewer_variables, THOROUGH, goals=ORDERS),
    Entry(transforms.logarithms, THOROUGH, goals=RELATIONS),
    Entry(extremes.concavity, THOROUGH, goals=ORDERS, share=0.3),
    Entry(extremes.from_a_limit, THOROUGH, goals=ORDERS),
    Entry(congruence.descent, THOROUGH, goals=ORDERS, share=0.65),
    Entry(transforms.squares, THOROUGH, goals=RELATIONS),
    Entry(splits.few_integers, THOROUGH, goals=RELATIONS),
    Entry(extremes.by_the_minimum, THOROUGH, goals=ORDERS),
    Entry(algebraic.contrapositive, THOROUGH, goals=ORDERS),
    Entry(arithmetic, THOROUGH, goals=(*COMPARISONS, "or"), share=0.4),
    Entry(polynomially, ROUTINE, THOROUGH, (*COMPARISONS, "or"), share=0.2),
    Entry(induction, THOROUGH, goals=RELATIONS),
    Entry(connectives.by_contradiction, ROUTINE, share=0.8),
    Entry(connectives.known_alternatives, ROUTINE),
)


def prove(context: Context, goal: Term) -> Proof | None:
    if proof := context.known.proof_of(goal):
        return proof
    if goal.op == "and":
        proof = connectives.each_part(context, goal)
    elif goal.op == "ForAll":
        proof = connectives.arbitrary_point(context, goal) or evaluation.evaluation(context, goal)
    elif goal.op == "Surely":
        proof = connectives.arbitrary_outcome(context, goal)
    elif context.plausible(goal) and (is_concrete(goal) or not seems_false(context, goal)):
        most = context.effort if context.depth <= MAX_DEPTH else QUICK
        if most > QUICK and goal.op == "==" and (proof := run(algebraic.simplification, context, goal)):
            return proof
        proof = next(
            filter(None, (attempt(context.at(effort), goal, TACTICS) for effort in Effort if effort <= most)),
            None,
        )
    if proof:
        context.known.proofs[goal] = proof
    return proof


def new_search(steps: int) -> Search:
    return Search(prove, partial(drive, vectors=vectors), value_of, steps)
