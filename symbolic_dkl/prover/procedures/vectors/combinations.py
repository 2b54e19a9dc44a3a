"""Vectors in coordinates, and proofs that two combinations are equal."""

from collections.abc import Iterable
from functools import lru_cache

from symbolic_dkl.core.algebra.linear import Parts, coefficients, times
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import Argument, state
from symbolic_dkl.core.syntax.logic import ne
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, canonical, order, subterms, term, var
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by

Coordinates = dict[Term, Term]
# The zero vector is written as 0 times this one.
_ANY_VECTOR = var("o", Sort.VECTOR)


@lru_cache(maxsize=50_000)
def has_vectors(node: Term) -> bool:
    return node.sort is Sort.VECTOR or any(map(has_vectors, node.args))


@lru_cache(maxsize=20_000)
def _exposed(node: Term) -> tuple[Term, ...]:
    if not has_vectors(node):
        return ()
    is_closed = node.bound is not None or node.op in OVER_OUTCOMES
    return (*(() if is_closed else exposed(*node.args)), node)


def exposed(*roots: Term) -> list[Term]:
    """The subterms with vectors in them that stand outside all sums and expectations, inner ones first."""
    return list(dict.fromkeys(node for root in roots for node in _exposed(root)))


def tidied(context: Context, number: Term) -> Term:
    return context.simplified(number)[0] if number.value is None else term(number.value)


def collected(context: Context, parts: Iterable[tuple[Term, Term]]) -> Coordinates:
    totals: Coordinates = {}
    for weight, vector in parts:
        totals[vector] = totals[vector] + weight if vector in totals else weight
    tidy = ((vector, tidied(context, totals[vector])) for vector in sorted(totals, key=order))
    return {vector: weight for vector, weight in tidy if weight.value != 0}


def coordinates(context: Context, vector: Term) -> Coordinates:
    parts = coefficients(vector, lambda divisor: context.quickly(ne(divisor, 0)) is not None)
    names = context.search.memory.setdefault("vectors", {})
    # Sums that differ in the name of their index alone are one vector.
    return collected(context, ((c, names.setdefault(canonical(v), v)) for c, v in parts))


def as_parts(found: Coordinates) -> Parts:
    return tuple((weight, part) for part, weight in found.items()) or ((ZERO, _ANY_VECTOR),)


def by_coefficients(context: Context, goal: Term, known: Parts = ()) -> Fact | None:
    """An equation between vectors, as a combination of the known ones."""
    nodes = (node for root in (goal, *(equation for _, equation in known)) for node in subterms(root))
    written = (
        n.args[1] for n in nodes if n.op == "div" and n.sort is Sort.VECTOR and n.args[1].value is None
    )
    divisors = tuple(d for d in dict.fromkeys(written) if context.quickly(ne(d, 0)))
    args = ("vector_algebra", goal, known, divisors)
    proofs = [_premise(context, premise) for premise in state(args[0], args[1:]).premises]
    return Fact(goal, Proof("apply", args, tuple(filter(None, proofs)))) if all(proofs) else None


def _premise(context: Context, premise: Term) -> Proof | None:
    if context.knows(premise):
        return ASSUMPTION
    if premise.op == "==" and premise.args[1] is ZERO:
        form, equation = context.simplified(premise.args[0])
        if form is ZERO:
            return equation.proof
    return context.at(Effort.QUICK).prove(premise)


def by_algebra(context: Context, name: str, *args: Argument) -> Fact | None:
    """A theorem whose premises are identities between combinations."""
    facts = [by_coefficients(context, premise) for premise in state(name, args).premises]
    return by(name, *args, premises=[fact.proof for fact in facts if fact]) if all(facts) else None


def in_a_basis(context: Context, wanted: list[Term], *, change: bool) -> dict[Term, Coordinates]:
    """Coordinates for each vector. With `change`, as many as can be are made basis vectors, in order.

    So `w - u` is one unknown vector rather than two, and most steps take place in a plane.
    """
    found = {vector: coordinates(context, vector) for vector in wanted}
    chosen: set[Term] = set()
    for vector in wanted if change else ():
        own = found[vector]
        pivot = next((v for v in reversed(own) if v not in chosen and own[v].value), None)
        if len(own) == 1:
            chosen.update(own)
        elif pivot is not None:
            chosen.add(vector)
            solved = [
                (ONE / own[pivot], vector),
                *((-c / own[pivot], v) for v, c in own.items() if v is not pivot),
            ]
            for other, old in found.items():
                if pivot in old:
                    kept = ((c, v) for v, c in old.items() if v is not pivot)
                    found[other] = collected(
                        context, (*kept, *((times(old[pivot], c), v) for c, v in solved))
                    )
    return found
