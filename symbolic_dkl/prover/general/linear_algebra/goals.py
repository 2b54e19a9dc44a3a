"""Which goals are taken, and how each becomes an equation or a relation between numbers."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import lru_cache

from symbolic_dkl.core.algebra.regrouping import PLAIN, is_finite_sum
from symbolic_dkl.core.kernel.instantiation import Head
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, TRUE, ZERO, Term, call, order, subterms
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.attempts import run
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.laws import at_values, named, words
from symbolic_dkl.prover.engine.proofs import Fact, have, proof_of
from symbolic_dkl.prover.engine.regrouping import recalled, regrouped
from symbolic_dkl.prover.engine.relevance import near, subjects
from symbolic_dkl.prover.engine.shapes import ORDERS, compares_numbers, pointwise_parts, processes
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.engine.universals import new_instances, with_instances
from symbolic_dkl.prover.general.linear_algebra import functions, minimisers
from symbolic_dkl.prover.general.linear_algebra.balls import is_over_vectors, value_of
from symbolic_dkl.prover.general.linear_algebra.coordinates import (
    at_first_entries,
    in_coordinates,
    needs_coordinates,
)
from symbolic_dkl.prover.general.linear_algebra.functions import PROPERTIES, function_of
from symbolic_dkl.prover.general.linear_algebra.knowledge import all_rules, definitions, free_parts, vanishing
from symbolic_dkl.prover.general.linear_algebra.pool import is_numerical
from symbolic_dkl.prover.general.linear_algebra.processes import (
    by_squares_of_terms,
)
from symbolic_dkl.prover.general.linear_algebra.recurrences import by_induction, has_recurrence, reaches_back
from symbolic_dkl.prover.general.linear_algebra.relations import in_a_basis, left_to_others
from symbolic_dkl.prover.general.linear_algebra.rules import Rules, assumed
from symbolic_dkl.prover.general.linear_algebra.terms import unknowns

_WORDS = PROPERTIES - {"convex", "Convex"} | {
    "MATRIX",
    "Norm",
    "p_norm",
    "max_norm",
    "dual_norm",
    "grad",
    "entry",
    "Ones",
}
_DEFINITIONS = {"Symmetric": "matrices.symmetric", "PSD": "matrices.semidefinite", "PD": "matrices.definite"}
_NORMS = (
    "norms.is_euclidean",
    "norms.p_norm",
    "norms.p_norm.maximum",
    "norms.of_a_form",
    "norms.dual_is_a_norm",
)
_STEPS_FOR_A_CONDITION, _MAX_DEPTH, _NO_INDUCTION = 1000, 8, "no induction on matrices"


def linear_algebra(context: Context, goal: Term) -> Proof | None:
    """The way in, from the table of drivers."""
    if context.depth > _MAX_DEPTH or not any(map(_is_own, (goal, *context.facts))):
        return None
    if not any(map(_is_own, (goal, *_relevant(context.facts, goal, 1)))):
        return None
    instances = new_instances(context, goal)
    facts = context.having(instances).facts
    # Each inverse calls for side conditions. One that only an instance or a side condition meets is left out.
    own = {part for part in free_parts(goal) if part.op == "Inverse"}
    candidates = facts if not context.effort and not own else [fact.formula for fact in instances]
    idle = [
        f for f in candidates if "Inverse" in words(f) and is_numerical(f) and own.isdisjoint(free_parts(f))
    ]
    facts = tuple(fact for fact in facts if fact not in idle)
    few = context.only(_relevant(facts, goal, max(context.effort, 1)))
    more = []
    if context.effort and (compares_numbers(goal) or goal.op == "=="):
        more = few.remember("minimisers", lambda: minimisers.consequences(few, condition)) + at_first_entries(
            few
        )
    proof = _remembered(few.having(more), goal)
    return proof and have([*instances, *more], proof)


@lru_cache(maxsize=20_000)
def _is_own(formula: Term) -> bool:
    if formula.op == "Convex" or not _WORDS.isdisjoint(words(formula)):
        return True
    if formula.op == "==" and {side.op for side in formula.args} == {"norm", "num"} and ZERO in formula.args:
        return True
    is_of_vectors = "VECTOR" in words(formula)
    return is_of_vectors and any(node.op == "convex" or is_over_vectors(node) for node in subterms(formula))


def _defines(fact: Term, names: frozenset[Head]) -> bool:
    """Whether it says what a name stands for, or what kind of function it is."""
    if fact.op == "==" and fact.args[0].shape:
        return fact.args[0].op in NAMED and subjects(fact.args[0]) <= names
    is_of_a_function = fact.op in PROPERTIES or (fact.op == "ForAll" and fact.bound and fact.bound.shape)
    return bool(is_of_a_function and subjects(fact.args[0]) & names)


def _relevant(facts: tuple[Term, ...], goal: Term, steps: int) -> list[Term]:
    """What a definition brings in is as near as the name that it defines."""
    about = [goal]
    for _ in range(3):
        names = frozenset().union(*map(subjects, about))
        about += [fact for fact in facts if fact not in about and _defines(fact, names)]
    return near(facts, call("and", TRUE, *about), steps)


def _remembered(context: Context, goal: Term) -> Proof | None:
    """A proof serves wherever its facts are known. No goal leans on itself."""
    memory, key = context.search.memory, PLAIN.form(goal)
    for known, proof in memory.setdefault(("linear algebra", goal), []):
        if known.canonical <= context.known.canonical:
            return proof  # type: ignore[no-any-return]
    if ("running", key) in memory or (tried := ("failed", key, context.known, context.effort)) in memory:
        return None
    with left_to_others(context, goal):
        proof = _by_kind(context, goal)
    if proof:
        memory["linear algebra", goal].append((context.known, proof))
    else:
        memory[tried] = True
    return proof


def condition(context: Context, goal: Term) -> Proof | None:
    """For the premises of rows and rules."""
    if proof := recalled(context, goal):
        return proof
    quick = context.at(Effort.QUICK)
    if goal.op == "Converges" and goal.args[0].op == "Expectation" and context.effort:
        return context.briefly(_STEPS_FOR_A_CONDITION, Context.subgoal, goal)
    if compares_numbers(goal):
        simple, back = quick.rearranged(goal, "cleared") if goal.op == "==" else (goal, None)
        if simple is TRUE and back:
            return back(assumed())
        if _WORDS.isdisjoint(words(goal)):
            return with_instances(quick, goal, Context.prove)
    with context.search.at_most(_STEPS_FOR_A_CONDITION):
        return run(linear_algebra, quick, goal)
    return None


def _again(context: Context, goal: Term) -> Proof | None:
    """For what a goal comes down to."""
    return (
        context.subgoal(goal)
        if context.effort and processes(goal)
        else recalled(context, goal) or linear_algebra(context, goal)
    )


@contextmanager
def _without_induction(context: Context) -> Iterator[None]:
    """What an induction or a definition leaves is proved directly."""
    memory = context.search.memory
    before, memory[_NO_INDUCTION] = memory.get(_NO_INDUCTION), True
    try:
        yield
    finally:
        memory[_NO_INDUCTION] = before


def _by_kind(context: Context, goal: Term) -> Proof | None:
    is_of_a_matrix = goal.op in _DEFINITIONS
    may_recur = (
        is_of_a_matrix and has_recurrence(context, goal) and not context.search.memory.get(_NO_INDUCTION)
    )
    if context.effort and reaches_back(context, goal) and not context.search.memory.get(_NO_INDUCTION):
        with context.search.at_most(context.search.steps * 2 // 3), _without_induction(context):
            if proof := by_induction(context, goal, _again):
                return proof
    has_entries = context.effort and any("entry" in words(formula) for formula in (goal, *context.facts))
    with (
        context.search.at_most(context.search.steps // (3 if has_entries or may_recur else 1)),
        _without_induction(context) if is_of_a_matrix else nullcontext(),
    ):
        if proof := _directly(context, goal):
            return proof
    if goal.op in PROPERTIES or not (context.effort or is_of_a_matrix):
        return None
    if has_entries and compares_numbers(goal):
        return in_coordinates(context, goal) if needs_coordinates(goal, context.facts) else None
    if "MATRIX" not in words(goal) or context.search.memory.get(_NO_INDUCTION):
        return None
    with _without_induction(context):
        return by_induction(context, goal, _again)


def _directly(context: Context, goal: Term) -> Proof | None:
    if goal.op in _DEFINITIONS:
        return _of_a_matrix(context, goal)
    if goal.op in PROPERTIES:
        return functions.by_definition(context, goal, _again) if context.effort else None
    if goal.op == "Norm":
        found = (law for name in _NORMS for law in named(name, goal))
        return next(filter(None, (law.conclude(context, goal) for law in found)), None)
    if goal.op == "Converges":
        return _exists(context, goal)
    if goal.op == "==" and goal.args[0].shape:
        return _equation(context, goal)
    if not compares_numbers(goal):
        return None
    if proof := _by_definiteness(context, goal):
        return proof
    if goal.op in ORDERS and context.effort and (proof := by_squares_of_terms(context, goal)):
        return proof
    return in_a_basis(definitions(context, goal, condition), goal)


def _exists(context: Context, goal: Term) -> Proof | None:
    (process,) = goal.args
    if process.op == "grad":
        return functions.exists(context, goal, condition)
    if is_over_vectors(process) and (fact := value_of(context, process, condition)):
        return proof_of(regrouped(context, Fact(goal.with_args(fact.formula.args[:1]), fact.proof), goal))
    return None


def _of_a_matrix(context: Context, goal: Term) -> Proof | None:
    (matrix,) = goal.args
    if goal.op == "PSD" and context.knows(call("PD", matrix)):
        return proof_of(at_values(context, "matrices.definite_is_semidefinite", A=matrix))
    if goal.op == "Symmetric" and matrix.op == "Expectation":
        return proof_of(at_values(context, "matrices.symmetric_mean", _again, A=matrix.args[0]))
    if goal.op == "Symmetric" and matrix.op == "Sum" and is_finite_sum(matrix):
        ends = dict(zip("ij", matrix.args[1:], strict=True))
        if fact := at_values(context, "matrices.symmetric_sum", _again, A=function_of(matrix), **ends):
            return fact.proof
    return proof_of(at_values(context, _DEFINITIONS[goal.op], _again, A=matrix))


def _by_definiteness(context: Context, goal: Term) -> Proof | None:
    """The sign of a product or a quotient of determinants."""
    nodes = sorted(unknowns(goal), key=order)
    if goal.op == "==" or goal.args[1].value != 0 or {node.op for node in nodes} != {"Determinant"}:
        return None
    if goal.args[0].op == "add" or any(node.op == "log" for node in pointwise_parts(goal)):
        return None
    signs = []
    for node in nodes:
        if not (sign := at_values(context, "determinants.positive", _again, A=node.args[0])):
            return None
        signs.append(sign)
    return combine(context, goal, signs)


def _equation(context: Context, goal: Term) -> Proof | None:
    by_name = definitions(context, goal, condition)
    if not by_name.coefficients(goal.args[0] - goal.args[1]):
        return by_name.restated(Fact(TRUE), goal)
    rules = all_rules(by_name, goal)
    if proof := _by_rules(rules, goal, 2 if context.effort else 1):
        return proof
    left, right = goal.args
    sides = eq(*map(by_name.laws.form, goal.args))
    if (
        context.effort
        and sides is not goal
        and processes(sides)
        and (proof := context.briefly(1000, Context.subgoal, sides))
    ):
        return by_name.restated(Fact(sides, proof), goal)
    if left.sort is Sort.MATRIX:
        has_process = any(
            part.op in ("Sum", "sum_over", "Expectation") for part in free_parts(rules.laws.form(goal))
        )
        is_worth_it = has_process or context.effort > Effort.ROUTINE
        return (
            proof_of(at_values(context, "matrices.equal_forms", _again, X=left, W=right))
            if is_worth_it
            else None
        )
    if processes(rules.laws.form(goal)):
        return proof_of(applied(context, "equal_inner_products", left, right, then=_again))
    if context.effort and (proof := _again(context, distance := eq(call("norm", left - right), 0))):
        equation, later = vanishing(Fact(distance, proof))
        return replace(rules, conditions={}).restated(Fact(equation, later()), goal)
    return None


def _by_rules(rules: Rules, goal: Term, depth: int) -> Proof | None:
    """Where an inverse stands first or last in a term, both sides are multiplied by its matrix."""
    if proof := rules.combination(goal):
        return proof
    left, right = goal.args
    found = [word for word in rules.coefficients(left - right) if word] if depth else []
    ends = [(word[0], "" if left.shape[1:] else ".vectors") for word in found]
    ends += [(word[-1], ".right") for word in found if left.shape[1:]]
    inverses = {
        rules.laws.form(part): part for part in free_parts(goal, *rules.context.facts) if part.op == "Inverse"
    }
    options = dict.fromkeys(
        (inverses[x.term], side) for x, side in ends if x.term in inverses and not x.transposed
    )
    for inverse, side in sorted(options, key=lambda option: -option[0].size)[:3]:

        def premise(context: Context, wanted: Term) -> Proof | None:
            return (
                _by_rules(rules, wanted, depth - 1)
                if wanted.op == "==" and wanted.args[0].shape
                else condition(context, wanted)
            )

        if fact := at_values(
            rules.context, "matrices.cancellation" + side, premise, A=inverse.args[0], Y=left, C=right
        ):
            return fact.proof
    if (
        processes(form := rules.laws.form(goal))
        and not rules.laws.products.opens_sums
        and "Inverse" not in words(form)
    ):
        proof = _again(rules.context.only(f for f in rules.context.facts if "Inverse" not in words(f)), form)
        return proof and rules.restated(Fact(form, proof), goal)
    return None
