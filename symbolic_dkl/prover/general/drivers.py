"""The drivers, in order. They know no subject but what rows tell them, and their subgoals come back here.

Steps that lose nothing come first. The procedures get a short turn at each subgoal that the drivers leave.
"""

from functools import partial

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.prover.engine.attempts import Entry, attempt, run
from symbolic_dkl.prover.engine.context import Context, Effort, Tactic
from symbolic_dkl.prover.engine.laws import backward, words
from symbolic_dkl.prover.engine.regrouping import as_goal, recalled
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.shapes import ORDERS, processes
from symbolic_dkl.prover.engine.subgoals import CONNECTIVES, introduced, shown
from symbolic_dkl.prover.engine.universals import by_an_instance, with_instances
from symbolic_dkl.prover.engine.worlds import seems_false
from symbolic_dkl.prover.general import (
    bounding,
    chance,
    congruence,
    estimates,
    extrema,
    finiteness,
    hoelder,
    indicators,
    integrals,
    linearity,
    majorants,
    ranges,
    rewriting,
    sets,
    signs,
)
from symbolic_dkl.prover.general.abstraction import by_naming
from symbolic_dkl.prover.general.cancellation import cancelled
from symbolic_dkl.prover.general.induction import along_a_recurrence, by_unrolling
from symbolic_dkl.prover.general.linear_algebra import linear_algebra
from symbolic_dkl.prover.general.potentials import by_a_potential

COMPARISONS = (*ORDERS, "==")
AS_WRITTEN = (
    Entry(by_an_instance, share=0.7),
    Entry(hoelder.by_hoelder, goals=ORDERS, share=0.7),
    Entry(by_naming, goals=RELATIONS, share=0.6),
    Entry(integrals.integrable, goals=("Converges",), share=0.8),
    Entry(finiteness.finiteness, goals=("Converges",), share=0.7),
    Entry(chance.as_written, share=0.9),
    Entry(finiteness.by_a_bound, goals=("Converges",), share=0.7),
    Entry(majorants.by_a_majorant, goals=("Converges",), share=0.7),
    Entry(signs.by_signs, goals=RELATIONS),
    Entry(bounding.from_facts, goals=RELATIONS),
    Entry(bounding.at_a_named_mean, goals=ORDERS, share=0.6),
    Entry(chance.at_once, share=0.75),
    Entry(backward, share=0.7),
    Entry(by_unrolling, share=0.7),
    Entry(congruence.same_monotone_function, goals=ORDERS, share=0.8),
    Entry(rewriting.by_an_equation, goals=COMPARISONS, share=0.6),
    Entry(linear_algebra, Effort.QUICK, share=0.8),
)
AFTER_CANCELLING = (
    Entry(integrals.by_tails, goals=COMPARISONS, share=0.7),
    Entry(integrals.by_an_identity, goals=COMPARISONS, share=0.7),
    Entry(integrals.by_unit_steps, goals=COMPARISONS, share=0.7),
    Entry(congruence.same_operation, goals=COMPARISONS, share=0.9),
    Entry(extrema.each_term, goals=COMPARISONS, share=0.9),
    Entry(sets.by_the_parts_of_a_union, goals=RELATIONS, share=0.7),
    Entry(bounding.from_members, goals=ORDERS),
    Entry(extrema.chosen_term, goals=ORDERS, share=0.8),
    Entry(chance.by_bodies, share=0.6),
    Entry(sets.by_sifting, goals=COMPARISONS, share=0.7),
    Entry(sets.products_by_index, goals=COMPARISONS, share=0.7),
    Entry(ranges.range_by_range, goals=ORDERS, share=0.7),
    Entry(sets.sums_by_index, goals=COMPARISONS, share=0.7),
    Entry(ranges.by_writing_out, goals=COMPARISONS, share=0.7),
    Entry(rewriting.by_definitions, goals=("==",)),
    Entry(estimates.by_inverting_first, goals=COMPARISONS, share=0.8),
    Entry(bounding.by_summing, goals=COMPARISONS, share=0.6),
    Entry(by_a_potential, goals=COMPARISONS, share=0.6),
    Entry(along_a_recurrence, goals=COMPARISONS),
    Entry(linearity.means_outside, goals=COMPARISONS, share=0.7),
    Entry(linearity.under_one_operator, goals=COMPARISONS, share=0.8),
    Entry(ranges.by_shifting, goals=COMPARISONS, share=0.6),
    Entry(ranges.by_reflecting, goals=COMPARISONS, share=0.6),
    Entry(ranges.by_splitting, goals=COMPARISONS, share=0.6),
    Entry(integrals.by_an_inequality, goals=ORDERS),
    Entry(integrals.by_bounding_integrands, goals=ORDERS),
    Entry(integrals.by_integrands, goals=COMPARISONS, share=0.7),
    Entry(sets.by_regions, goals=RELATIONS, share=0.6),
    Entry(sets.by_one_set, goals=ORDERS, share=0.6),
    Entry(indicators.by_indicators, goals=RELATIONS, share=0.7),
    Entry(estimates.by_a_line, Effort.THOROUGH, goals=ORDERS, share=0.7),
    Entry(bounding.bounding, goals=RELATIONS, share=0.6),
    Entry(chance.at_length, share=0.8),
    Entry(congruence.term_by_term, goals=COMPARISONS, share=0.7),
    Entry(congruence.factor_by_factor, goals=ORDERS, share=0.7),
    Entry(estimates.by_inverting, goals=ORDERS, share=0.7),
    Entry(linearity.by_rewrite_rows, share=0.7),
    Entry(rewriting.by_definitions, share=0.7),
    Entry(integrals.by_orientation, goals=COMPARISONS, share=0.7),
    Entry(extrema.some_term, goals=ORDERS, share=0.6),
    Entry(estimates.by_estimates, goals=ORDERS, share=0.7),
)
# What the procedures may spend on a subgoal with sums or expectations, and on one of their own kind.
_STEPS = {Effort.QUICK: (100, 100), Effort.ROUTINE: (400, 800), Effort.THOROUGH: (3000, 4000)}
_VECTOR_STEPS = 1500
_LONG = 30
_ELEMENTARY = frozenset({*FUNCTIONS, *RELATIONS, *CONNECTIVES, "REAL", "INTEGER", "FORMULA", "True", "False"})
_ELEMENTARY |= {"var", "num", "E", "pi", "add", "mul", "neg", "div", "pow", "Piecewise", "not"}
# The procedures decide most goals in these words.
_CONCRETE = _ELEMENTARY | {
    "oo",
    "Sum",
    "Product",
    "Integral",
    "Limit",
    "Derivative",
    "Converges",
    "Tends",
    "Eventually",
}
_PLAIN = _ELEMENTARY | {"index", "apply", "VECTOR", "norm", "inner", "random", "In", "SET"}


def by_drivers(context: Context, goal: Term) -> Proof | None:
    """The way in, from the table of tactics."""
    if goal in context.search.left_to_procedures or context.depth > (4 if goal.binders else 1):
        return None
    if context.effort < Effort.THOROUGH and _is_a_product_of_means(context, goal):
        return None
    return _driven(context, goal) if _is_abstract(context, goal) else None


def _is_a_product_of_means(context: Context, goal: Term) -> bool:
    """Likely so. The drivers would compare outcome by outcome, where the procedure knows independence."""
    is_plain = goal.op == "==" and "Expectation" in words(goal) and not context.search.cited
    return is_plain and any("Independent" in words(fact) for fact in context.facts)


def _is_abstract(context: Context, goal: Term) -> bool:
    about = (fact for fact in near(context.facts, goal, 1) if fact.op != "ForAll" or not processes(goal))
    return bool(context.search.cited) or not all(map(is_concrete, (goal, *about)))


def by_regrouping(context: Context, goal: Term) -> Proof | None:
    return None if is_concrete(goal) else recalled(context, goal)


def is_concrete(formula: Term) -> bool:
    return words(formula) <= _CONCRETE


def drive(context: Context, goal: Term, *, vectors: Tactic) -> Proof | None:
    """A driver's subgoal. The procedure for vectors is handed in, since drivers import no procedure."""
    if proof := context.known.proof_of(goal):
        return proof
    if goal.op in CONNECTIVES:
        proof = introduced(context, goal)
    elif proof := recalled(context, goal):
        pass
    elif seems_false(context, goal):
        return None
    elif (goal.binders or all(map(is_concrete, context.facts))) and not _is_abstract(context, goal):
        proof = context.deeper().prove(goal)
    elif {"Probability", "Expectation"} <= words(goal):
        proof = _by_procedures(context, goal) or run(_driven, context, goal)
    elif processes(*goal.args, goal):
        proof = run(_driven, context, goal) or _by_procedures(context, goal)
    else:
        leaf = partial(_leaf, vectors=vectors)
        proof = run(lambda here, _: with_instances(here, goal, leaf), context, goal)
    if proof:
        context.known.proofs[goal] = proof
    return proof


def _driven(context: Context, goal: Term) -> Proof | None:
    if proof := recalled(context, goal) or attempt(context, goal, AS_WRITTEN):
        return proof
    shorter = cancelled(context, goal) if goal.op in COMPARISONS else goal
    if shorter is goal:
        return attempt(context, goal, AFTER_CANCELLING)
    fact = shown(context, shorter)
    return as_goal(context, fact, goal)


def _leaf(context: Context, goal: Term, *, vectors: Tactic) -> Proof | None:
    """With the instances at hand, the facts about whole ranges only keep samples from being drawn."""
    nearby = near(context.facts, goal, context.effort)
    few = context.only(fact for fact in nearby if not _is_about_a_range(fact))
    if proof := recalled(context, goal) or few.at(Effort.QUICK).prove(goal):
        return proof
    if proof := _by_vectors(few, goal, vectors):
        return proof
    if goal.size > _LONG or not all(words(formula) <= _PLAIN for formula in (goal, *few.facts)):
        return _driven(context, goal) or _by_procedures(few, goal)
    is_all_said = not context.search.cited and all(words(f) <= _ELEMENTARY for f in (goal, *nearby))
    return _by_procedures(few, goal) or (None if is_all_said else _driven(context, goal))


def _by_vectors(context: Context, goal: Term, vectors: Tactic) -> Proof | None:
    """Norms and inner products, from what holds outright. Length is no obstacle to their procedure."""
    is_geometric = words(goal) <= _PLAIN and not words(goal).isdisjoint(("norm", "inner"))
    if not context.effort or goal.op not in COMPARISONS or not is_geometric:
        return None
    outright = context.only(fact for fact in context.facts if fact.op in RELATIONS and words(fact) <= _PLAIN)
    with context.search.at_most(min(context.search.steps * 2 // 3, _VECTOR_STEPS)):
        return run(vectors, outright, goal)
    return None


def _is_about_a_range(fact: Term) -> bool:
    if fact.op == "ForAll":
        return fact.bound is not None and (fact.bound.sort is Sort.INTEGER or bool(fact.args[1:]))
    return fact.op in ("Surely", "Converges") or (fact.op in (*RELATIONS, "or") and bool(processes(fact)))


def _by_procedures(context: Context, goal: Term) -> Proof | None:
    if goal in context.search.left_to_procedures:
        return None
    steps = context.search.steps * 3 // 4
    is_theirs = not processes(*goal.args, goal) or "Probability" in words(goal)
    with context.search.at_most(min(steps, _STEPS.get(context.effort, (steps, steps))[is_theirs])):
        return context.without_drivers(goal)
    return None
