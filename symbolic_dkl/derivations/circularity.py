"""Derivations that are refused before any step is checked."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

import sympy

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.logic import SIGNS, conjuncts
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import Term, canonical
from symbolic_dkl.derivations.planning import Plan
from symbolic_dkl.derivations.statements import HOMES, Argued, Cited, Proposition, Theorem, label
from symbolic_dkl.language.sympy_nodes import Node
from symbolic_dkl.language.sympy_terms import to_sympy


def require_distinct_ids(theorems: Iterable[Theorem], statements: Iterable[Proposition]) -> None:
    """An assumption may share its id only with the result that it is a version of."""
    places: dict[str, str] = {}
    for theorem in theorems:
        if theorem.id in places:
            raise ClaimError(f"{theorem.place}: the id {theorem.id} is also used at {places[theorem.id]}")
        places[theorem.id] = theorem.place
    first: dict[str, Proposition] = {}
    for assumption in (statement for statement in statements if isinstance(statement, Cited | Argued)):
        name, home = label(assumption), HOMES.get(assumption)
        other = first.setdefault(name, assumption)
        if other is not assumption and (home is None or home != HOMES.get(other)):
            raise ClaimError(f"{assumption.place}: the id {name} is also used at {other.place}")
        if name in places and home != name:
            raise ClaimError(f"{assumption.place}: the id {name} is also used at {places[name]}")


def require_no_cycle(depends_on: Mapping[str, Iterable[str]]) -> None:
    try:
        TopologicalSorter(depends_on).prepare()
    except CycleError as error:
        raise ClaimError(f"these results rest on each other: {' -> '.join(error.args[1])}") from None


def require_not_assumed(plan: Plan) -> None:
    """Refuse a statement whose claim is a hypothesis, or is an assumption but for names and arrangement."""
    statement, claim = plan.statement, plan.claim
    if _restates(claim.goal, claim.given):
        raise ClaimError(f"{statement.place}: the statement assumes itself: its claim is a hypothesis")
    renamed = [
        line
        for line in plan.instances
        if isinstance(line.premise, Cited | Argued) and _is_renaming(line.values)
    ]
    if _restates(claim.goal, [line.claims[0].goal for line in renamed]):
        sources = ", ".join(label(line.premise) for line in renamed if line.premise)
        raise ClaimError(
            f"{statement.place}: the statement assumes itself, as {sources}: "
            "derive it from something else, or make it the Cited or Argued one"
        )


def _simplified(value: Term) -> Node:
    return to_sympy(canonical(value), evaluate=True)


def _is_renaming(values: Iterable[Term]) -> bool:
    names = [_simplified(value) for value in values]
    return all(name.is_Symbol for name in names) and len(set(names)) == len(names)


def _restates(goal: Term, assumed: Iterable[Term]) -> bool:
    facts = [part for formula in assumed for part in conjuncts(formula)]
    return all(any(_says(fact, part) for fact in facts) for part in conjuncts(goal))


def _says(fact: Term, goal: Term) -> bool:
    """Whether moving terms across and scaling by a number makes the one relation the other."""
    if fact.op not in RELATIONS or goal.op not in RELATIONS or fact.free != goal.free:
        return canonical(fact) is canonical(goal)
    (known, wanted) = (sympy.expand_mul(_simplified(f.args[0] - f.args[1])) for f in (fact, goal))
    known, wanted = known.as_content_primitive()[1], wanted.as_content_primitive()[1]
    return any(
        known == direction * wanted and {direction * sign for sign in SIGNS[fact.op]} <= SIGNS[goal.op]
        for direction in (1, -1)
    )
