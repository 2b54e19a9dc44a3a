"""Forget what some quantities are, so that the tactics for plain numbers apply."""

from functools import partial

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.terms import Term, canonical, subterms, var
from symbolic_dkl.prover.engine.arithmetic import arithmetic, atoms, range_bounds
from symbolic_dkl.prover.engine.context import Context, Tactic
from symbolic_dkl.prover.engine.proofs import Fact, by, have, restated
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.engine.shapes import ORDERS, processes
from symbolic_dkl.prover.general.variables import for_every_value


def _quantities(goal: Term) -> list[Term]:
    return [atom for atom in atoms(goal) if atom.op not in (*FUNCTIONS, "pow", "E", "pi")]


def as_plain_numbers(context: Context, goal: Term) -> Proof | None:
    has_function = any(atom.op in (*FUNCTIONS, "pow") and _quantities(atom) for atom in atoms(goal))
    return _forget(context, goal) if has_function and len(_quantities(goal)) <= 8 else None


def by_rearranging_a_fact(context: Context, goal: Term) -> Proof | None:
    """A hypothesis has the same sums and means under other functions, as before logarithms are taken."""
    if context.depth or not (wanted := _processes(goal)):
        return None
    for fact in context.facts:
        if fact.op in ORDERS and _processes(fact) == wanted and _around(fact) != _around(goal):
            return _forget(context, goal, arithmetic) if len(_quantities(goal)) <= 8 else None
    return None


def by_naming(context: Context, goal: Term) -> Proof | None:
    """If the hypotheses speak of every sum and expectation in the goal, those may be mere numbers."""
    wanted = _processes(goal)
    return (
        as_plain_numbers(context, goal) if wanted and wanted <= _processes(*context.known.relations) else None
    )


def _processes(*relations: Term) -> set[Term]:
    return set(map(canonical, processes(*relations)))


def _around(relation: Term) -> set[str]:
    """The functions that it takes of them."""
    return {atom.op for atom in atoms(relation) if atom.op in (*FUNCTIONS, "pow") and processes(atom)}


def _forget(context: Context, goal: Term, then: Tactic = Context.prove) -> Proof | None:
    if not (quantities := _quantities(goal)):
        return then(context.only(filter(is_elementary, context.facts)).deeper(), goal)
    return with_a_name(context, goal, quantities[0], partial(_forget, then=then))


def with_names(context: Context, goal: Term, quantities: list[Term]) -> Proof | None:
    """Prove the goal with a new variable for each of the quantities."""
    if not quantities:
        return context.deeper().prove(goal)
    return with_a_name(context, goal, quantities[0], partial(with_names, quantities=quantities[1:]))


def with_a_name(context: Context, goal: Term, quantity: Term, then: Tactic) -> Proof | None:
    v = context.fresh(var("q", quantity.sort), goal)
    bounds = [by("bounds", bound, context.known.relations) for bound in range_bounds(context, quantity)]
    about = [fact for fact in context.facts if fact.op not in ("ForAll", "Converges", "Tends", "Eventually")]
    # A sum is the same quantity under another name for its index.
    parts = (part for formula in (goal, *about) for part in subterms(formula, under_binders=False))
    spellings = list(dict.fromkeys(part for part in parts if canonical(part) is canonical(quantity)))
    naming = [Fact(eq(spelling, v)) for spelling in spellings]
    moved = [restated(Fact(fact), *naming) for fact in (*about, *(bound.formula for bound in bounds))]
    general, back = context.rewritten(goal, naming)
    # A quantity that only the facts speak of leaves the goal as it is.
    is_stuck = general is goal and not set(spellings).isdisjoint(subterms(goal, under_binders=False))
    proof = None if is_stuck or not spellings else then(context.only(fact.formula for fact in moved), general)
    return proof and for_every_value(context, goal, v, quantity, have([*bounds, *moved], back(proof)))
