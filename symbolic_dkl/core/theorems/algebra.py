"""Exact algebra, and polynomial consequences."""

from typing import cast

from symbolic_dkl.core.algebra.normal import Normaliser
from symbolic_dkl.core.logic import eq
from symbolic_dkl.core.smt import Problem
from symbolic_dkl.core.terms import Term
from symbolic_dkl.core.theorem import Argument, Statement, require, state, theorem


@theorem
def simplification(value: Term, form: str, conditions: tuple[Term, ...]) -> Statement:
    """Algebra, with the laws of powers, logarithms and angles."""
    return Statement(conditions, eq(value, Normaliser(frozenset(conditions).__contains__).term(value, form)))


@theorem
def rearrangement(formula: Term, form: str, direction: str, conditions: tuple[Term, ...]) -> Statement:
    """Move everything to one side, simplify, and cancel factors of known sign."""
    simpler = Normaliser(frozenset(conditions).__contains__).formula(formula, form)
    source, target = (formula, simpler) if direction == "forward" else (simpler, formula)
    return Statement((*conditions, source), target)


@theorem
def arithmetic(
    goal: Term,
    facts: tuple[Term, ...],
    instances: tuple[tuple[str, tuple[object, ...]], ...],
    opaque: tuple[Term, ...],
    engine: str,
) -> Statement:
    """Polynomial reasoning, in which every other function is an unknown number."""
    lemmas = [state(name, cast(tuple[Argument, ...], args)) for name, args in instances]
    problem = Problem(goal, (*facts, *(lemma.formula for lemma in lemmas)), opaque, engine)
    require(problem.is_certainly_unsatisfiable(), f"Z3 does not derive {goal}")
    return Statement(facts, goal, ("z3", *(trust for lemma in lemmas for trust in lemma.trusts)))
