"""Which terms are independent, by the facts and their instances."""

from collections.abc import Iterator
from itertools import combinations

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import conjuncts, disjuncts, negation
from symbolic_dkl.core.syntax.terms import Term, call, subterms
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, by, have
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.procedures.expectations.monomials import factors_of, product

MAX_FACTORS = 5
NESTED_QUANTIFIERS = 2


def with_instances(context: Context, about: Term, kinds: tuple[str, ...]) -> list[Fact]:
    """Instances of the universal facts that mention these operators. Each may rest on those before it."""

    def compute() -> list[Fact]:
        found: list[Fact] = []
        for _ in range(NESTED_QUANTIFIERS):
            facts = (*context.facts, *(fact.formula for fact in found))
            kept = (f for f in facts if f.op != "ForAll" or any(node.op in kinds for node in subterms(f)))
            there = context.only(fact for fact in kept if not fact.varies and fact.op != "Surely")
            found += (part for fact in new_instances(there, about) for part in _unguarded(context, fact))
        return found

    if not any(f.op == "ForAll" and any(node.op in kinds for node in subterms(f)) for f in context.facts):
        return []
    return context.at(Effort.QUICK).remember(("instances", kinds, about), compute)


def _unguarded(context: Context, fact: Fact) -> Iterator[Fact]:
    """The fact, and its one case that is left if the others are known to fail."""
    yield fact
    options = disjuncts(fact.formula)
    left = [o for o in options if o.binders or not context.quickly(negation(o))] if options[1:] else []
    if len(left) == 1 and (case := context.assuming(fact.formula).quickly(left[0])):
        yield case


def independence(context: Context, goal: Term) -> Proof | None:
    instances = with_instances(context, goal, ("Independent",))
    for known in (*context.facts, *(part for fact in instances for part in conjuncts(fact.formula))):
        if known.op == "Independent":
            try:
                return have(instances, by("independent_functions", known, goal).proof)
            except Refused:
                continue
    return None


def independent_halves(context: Context, monomial: Term) -> tuple[Term, Term] | None:
    """Two independent terms whose product, or inner product, is the monomial."""
    factors = factors_of(monomial) if monomial.op != "mul" or len(monomial.args) > 2 else monomial.args
    distinct = list(dict.fromkeys(factors))[:MAX_FACTORS]
    groups = (group for count in range(1, len(distinct) // 2 + 1) for group in combinations(distinct, count))
    halves = [
        (
            product(tuple(f for f in factors if f in group)),
            product(tuple(f for f in factors if f not in group)),
        )
        for group in groups
    ]
    if monomial.op == "inner":
        halves.append((monomial.args[0], monomial.args[1]))
    return next((pair for pair in halves if independence(context, call("Independent", *pair))), None)
