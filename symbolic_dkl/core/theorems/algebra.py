"""Exact algebra, and polynomial consequences."""

from typing import cast

from symbolic_dkl.core.algebra.normal import Normaliser
from symbolic_dkl.core.algebra.smt import Problem
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.theorem import Argument, Statement, Trust, require, state, theorem
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.terms import Term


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
def arithmetic(goal: Term, reasons: tuple[object, ...], opaque: tuple[Term, ...], engine: str) -> Statement:
    """Polynomial reasoning, in which every other function is an unknown number.

    A reason is a fact, or a theorem's name and arguments.
    """
    problem = Problem(goal, (), opaque, engine)
    trusts: list[Trust] = ["z3"]
    for reason in reasons:
        match reason:
            case Term():
                problem.assume(reason)
            case (str(name), *args):
                lemma = state(name, cast(tuple[Argument, ...], tuple(args)))
                problem.assume(lemma.formula)
                trusts += lemma.trusts
            case _:
                raise Refused("a reason is malformed")
    require(problem.is_certainly_unsatisfiable(), f"Z3 does not derive {goal}")
    return Statement(tuple(reason for reason in reasons if isinstance(reason, Term)), goal, tuple(trusts))
