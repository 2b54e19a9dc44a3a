"""Forget what some quantities are, so that the tactics for plain numbers apply."""

from functools import partial

from symbolic_dkl.checker.context import Context, Tactic
from symbolic_dkl.checker.proofs import Fact, by, have, restated
from symbolic_dkl.checker.sampling import is_elementary
from symbolic_dkl.checker.tactics.arithmetic import atoms, range_bounds
from symbolic_dkl.checker.tactics.variables import for_every_value
from symbolic_dkl.core.functions import FUNCTIONS
from symbolic_dkl.core.logic import eq
from symbolic_dkl.core.rules import Proof
from symbolic_dkl.core.terms import Term, var


def _quantities(goal: Term) -> list[Term]:
    return [atom for atom in atoms(goal) if atom.op not in (*FUNCTIONS, "pow", "E", "pi")]


def as_plain_numbers(context: Context, goal: Term) -> Proof | None:
    has_function = any(atom.op in (*FUNCTIONS, "pow") and _quantities(atom) for atom in atoms(goal))
    return _forget(context, goal) if has_function and len(_quantities(goal)) <= 8 else None


def _forget(context: Context, goal: Term) -> Proof | None:
    if not (quantities := _quantities(goal)):
        return context.only(filter(is_elementary, context.facts)).deeper().prove(goal)
    return _named(context, goal, quantities[0], _forget)


def with_names(context: Context, goal: Term, quantities: list[Term]) -> Proof | None:
    """Prove the goal with a new variable for each of the quantities."""
    if not quantities:
        return context.deeper().prove(goal)
    return _named(context, goal, quantities[0], partial(with_names, quantities=quantities[1:]))


def _named(context: Context, goal: Term, quantity: Term, then: Tactic) -> Proof | None:
    v = context.fresh(var("q", quantity.sort), goal)
    bounds = [by("bounds", bound, context.known.relations) for bound in range_bounds(context, quantity)]
    about = [fact for fact in context.facts if fact.op not in ("ForAll", "Converges", "Tends", "Eventually")]
    moved = [restated(fact, quantity, v) for fact in (*about, *(bound.formula for bound in bounds))]
    general, back = context.rewritten(goal, [Fact(eq(quantity, v))])
    proof = None if general is goal else then(context.only(fact.formula for fact in moved), general)
    return proof and for_every_value(context, goal, v, quantity, have([*bounds, *moved], back(proof)))
