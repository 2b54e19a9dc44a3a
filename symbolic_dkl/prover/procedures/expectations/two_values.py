"""Terms that take two values, such as random signs and coins."""

from collections.abc import Callable
from itertools import permutations

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import any_of, disjuncts, eq, ne
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, replace
from symbolic_dkl.core.theorems.expectations import expectation
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, cases, have
from symbolic_dkl.prover.procedures.expectations.existence import exists
from symbolic_dkl.prover.procedures.expectations.monomials import factors_of, parts_of
from symbolic_dkl.prover.procedures.expectations.outcomes import leaves, sure_facts
from symbolic_dkl.prover.procedures.means import for_an_outcome, in_expectation, means_in


def by_two_values(context: Context, moment: Term) -> Fact | None:
    """A function of a term with two values, such as a random sign, is linear in it."""
    body = moment.args[0]
    for leaf in leaves(body) if moment.op == "Expectation" else ():
        is_linear = factors_of(body).count(leaf) == 1 and not any(
            leaf in leaves(factor) for factor in factors_of(body) if factor is not leaf
        )
        if is_linear or body.binders or (values := _two_values(context, leaf)) is None:
            continue
        a, b = values
        line = ((leaf - b) * replace(body, leaf, a) + (a - leaf) * replace(body, leaf, b)) / (a - b)
        parts = parts_of(context, line)
        *_, premise = state("linearity_of_expectation", (body, parts)).premises
        proofs = [exists(context, expectation(m)) if m.varies else ASSUMPTION for _, m in parts]
        proofs.append(_at_both_values(for_an_outcome(context, premise), premise.args[0], leaf, a, b))
        if None not in proofs:
            return by("linearity_of_expectation", body, parts, premises=filter(None, proofs))
    return None


def by_its_law(context: Context, moment: Term, known: Callable[[Context, Term], list[Fact]]) -> Fact | None:
    """The mean of a term with two values, from the given probability of one of them."""
    leaf = moment.args[0]
    if moment.op != "Expectation" or not leaf.random:
        return None
    for law in (fact for fact in known(context, moment) if fact.formula.op == "=="):
        chance, weight = sorted(law.formula.args, key=lambda side: side.op != "Probability")
        if chance.op != "Probability" or (event := chance.args[0]).op != "==" or leaf not in event.args:
            continue
        values = _two_values(context, leaf)
        for a, b in permutations(values) if values and not means_in(weight) else ():
            if a not in event.args or (finite := exists(context, moment)) is None:
                continue
            there = context.assuming(converges(moment))
            mixed = in_expectation(there, eq(moment, b + (a - b) * chance), None)
            mean = eq(moment, context.simplified(b + (a - b) * weight)[0])
            if mixed and (proof := combine(there, mean, [mixed, law])):
                return Fact(mean, have([Fact(converges(moment), finite)], proof))
    return None


def _two_values(context: Context, leaf: Term) -> tuple[Term, Term] | None:
    facts = [fact for fact in sure_facts(context, leaf) if fact.op in ("==", "or") and leaves(fact) == [leaf]]
    if not facts or leaf.sort is Sort.VECTOR:
        return None
    named = [c.args for fact in facts for c in disjuncts(fact) if c.op == "==" and leaf in c.args]
    listed = [side for sides in named for side in sides if not side.varies]
    for a, b in (*([listed] if len(listed) == 2 else []), (ONE, -ONE), (ONE, ZERO)):
        if context.only(facts).quickly(any_of(eq(leaf, a), eq(leaf, b))):
            return a, b
    return None


def _at_both_values(there: Context, goal: Term, leaf: Term, a: Term, b: Term) -> Proof | None:
    proofs = []
    for condition, value in ((eq(leaf, a), a), (ne(leaf, a), b)):
        equation = there.assuming(condition).fact(eq(leaf, value))
        constant, back = there.rewritten(goal, [equation] if equation else [])
        if equation is None or (proof := there.deeper().prove(constant)) is None:
            return None
        proofs.append(back(proof))
    return Proof("outcome", (), (cases(eq(leaf, a), *proofs),))
