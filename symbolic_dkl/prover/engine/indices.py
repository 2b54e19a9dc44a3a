"""One spelling for each index, so that `a[t - 1 + 1]` and `a[t]` are one term."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache

from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, add, infinity, order, replace, subterms, term
from symbolic_dkl.prover.engine.context import Back, Context
from symbolic_dkl.prover.engine.proofs import Fact, restated
from symbolic_dkl.prover.engine.shapes import summands


@lru_cache(maxsize=20_000)
def tidy(index: Term) -> Term:
    """Like terms collected, and the number last."""
    if infinity(index):
        return index
    counts: dict[Term, int] = defaultdict(int)
    number = Fraction(0)
    for part in summands(index):
        if part.value is not None:
            number += part.value
        else:
            counts[part.args[0] if part.op == "neg" else part] += -1 if part.op == "neg" else 1
    parts = [
        (part if abs(n) == 1 else abs(n) * part) if n > 0 else -(part if n == -1 else -n * part)
        for part in sorted(counts, key=lambda part: (counts[part] < 0, order(part)))
        if (n := counts[part])
    ]
    return add(*parts, *([term(number)] if number else []))


def _untidy(formula: Term) -> list[Term]:
    """Larger ones first, since one may hold another."""
    places = (
        node.args if node.op in ("index", "apply") else node.args[1:] if node.op in ("Sum", "Product") else ()
        for node in subterms(formula)
    )
    found = {arg for args in places for arg in args if arg.sort is Sort.INTEGER and tidy(arg) is not arg}
    return sorted(found, key=order, reverse=True)


def tidy_term(node: Term) -> Term:
    for index in _untidy(node):
        node = replace(node, index, tidy(index))
    return node


def _equations(context: Context, formula: Term) -> list[Fact]:
    alone = context.only(())
    return list(filter(None, (alone.quickly(eq(index, tidy(index))) for index in _untidy(formula))))


def tidy_goal(context: Context, goal: Term) -> tuple[Term, Back]:
    return context.rewritten(goal, _equations(context, goal))


def tidy_fact(context: Context, fact: Fact) -> Fact:
    return restated(fact, *_equations(context, fact.formula))
