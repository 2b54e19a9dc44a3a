"""A recurrence, unrolled: `a[n]` against sums, products and powers that grow at each step."""

from collections.abc import Iterator
from functools import partial

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import MIRRORED, eq, ge, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, call, replace, substitute, subterms, variables
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.indices import tidy, tidy_fact, tidy_goal
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact, have, proof_of
from symbolic_dkl.prover.engine.regrouping import as_goal, regrouped
from symbolic_dkl.prover.engine.relevance import heads
from symbolic_dkl.prover.engine.shapes import outer_subterms
from symbolic_dkl.prover.engine.subgoals import applied, chained, first_part, introduced, shown, through
from symbolic_dkl.prover.engine.universals import new_instances, placed, uses_in
from symbolic_dkl.prover.general.algebraic import simplification
from symbolic_dkl.prover.general.bounded_induction import BoundedInduction
from symbolic_dkl.prover.general.rewriting import Rewriter, restating
from symbolic_dkl.prover.general.summing import recurring, short_length, written_out

_SIGNS = ("==", "<=", ">=")


def by_unrolling(context: Context, goal: Term) -> Proof | None:
    """By induction. The recurrence gives the next term from this one, for which its formula is put."""
    if goal.op not in _SIGNS or context.depth > 1 or not (families := recurring(context)):
        return None
    for claim in (goal, call(MIRRORED[goal.op], *goal.args[::-1])):
        state, formula = claim.args
        for n, start in _starts(state, formula, families):
            if reached := placed(context, ge(n, start)):
                proof = _inductively(BoundedInduction(context.deeper(), claim, n, start), reached)
                return as_goal(context, Fact(claim, proof) if proof else None, goal)
    return None


def _totals(node: Term, n: Term) -> list[Term]:
    """The sums and products in it that grow with n."""
    return [one for one in subterms(node) if one.op in ("Sum", "Product") and n in one.args[2].free]


def _starts(state: Term, formula: Term, families: set[str]) -> Iterator[tuple[Term, Term]]:
    """The counter, and its value at which a total of the formula has no term, or a power no factor."""
    counters = variables(*(arg for use in uses_in(state) if use.name in families for arg in use.args))
    for n in (n for n in counters if n.sort is Sort.INTEGER and n in state.free and not _totals(state, n)):
        lengths = [one.args[2] - one.args[1] + 1 for one in _totals(formula, n) if one.free <= formula.free]
        lengths += [
            one.args[1] for one in outer_subterms(formula) if one.op == "pow" and n in one.args[1].free
        ]
        for length in (length for length in lengths if length.sort is Sort.INTEGER):
            if n not in (start := tidy(n - length)).free:
                yield n, start


def _inductively(induction: BoundedInduction, reached: Fact) -> Proof | None:
    step = _step(induction)
    first, back = tidy_goal(induction.context, induction.first)
    base = step and _with_last_terms_apart(induction.context, first, induction.k, set())
    return step and base and induction.conclude(reached, back(base), step)


def _step(induction: BoundedInduction) -> Proof | None:
    here = tidy_fact(induction.inside, Fact(induction.here))
    target, back = tidy_goal(induction.inside, induction.following)
    instances = new_instances(induction.inside, target.args[0])
    context = induction.inside.assuming(induction.here, here.formula, *(one.formula for one in instances))
    ends = {(total.op, total.args[2]) for total in _totals(target.args[1], induction.k)}
    for rule in _rules(context, target):
        value = rule.formula.args[1]
        if (unrolled := replace(value, *here.formula.args)) is value:
            continue
        last = call(target.op, unrolled, target.args[1])
        if not (onwards := _with_last_terms_apart(context, last, induction.k, ends)):
            continue
        if proof := _joined(context, target, rule, here.formula, Fact(last, onwards)):
            return have([here, *instances], back(proof))
    return None


def _rules(context: Context, target: Term) -> Iterator[Fact]:
    """The facts that give or bound the target's left side, with that on the left."""
    for fact in (fact for fact in context.facts if fact.op in _SIGNS):
        for sign, (side, value) in ((fact.op, fact.args), (MIRRORED[fact.op], fact.args[::-1])):
            if sign in ("==", target.op) and same(side, target.args[0]):
                yield from filter(None, [regrouped(context, Fact(fact), call(sign, target.args[0], value))])


def _joined(context: Context, target: Term, rule: Fact, here: Term, last: Fact) -> Proof | None:
    value, unrolled = rule.formula.args[1], last.formula.args[0]
    if target.op == "==":
        _, back = context.rewritten(eq(value, unrolled), [Fact(here)])
        same_sides = shown(context, eq(replace(value, *here.args), replace(unrolled, *here.args)))
        whole = same_sides and chained(chained(rule, Fact(eq(value, unrolled), back(same_sides.proof))), last)
        return proof_of(whole)
    wanted = [rule.formula, last.formula, call(target.op, value, unrolled)]
    proof = through(context.assuming(*wanted[:2]), target, wanted, (*target.args, value, unrolled))
    return proof and have([rule, last], proof)


def _with_last_terms_apart(
    context: Context, goal: Term, k: Term, ends: set[tuple[str, Term]]
) -> Proof | None:
    """On the right, totals with these ends give up their last term, and powers in k their last factor."""

    def may_split(node: Term) -> bool:
        is_growing = node.op in ("Sum", "Product") and (node.op, node.args[2]) in ends
        return is_growing or short_length(node) is not None

    totals = Rewriter(_last_term, may_split, rounds=3).equation(context, goal.args[1])
    powers = Rewriter(
        partial(_last_factor, k=k), lambda node: node.op == "pow" and node.args[1].value is None
    )
    rest = powers.equation(context, totals.formula.args[1] if totals else goal.args[1])
    equation = chained(totals, rest)
    return restating(context, goal, [None, equation]) if equation else introduced(context, goal)


def _last_term(context: Context, total: Term) -> Fact | None:
    if short_length(total) is not None:
        return written_out(context, total)
    if not placed(context, le(*total.args[1:])):
        return None
    return first_part(applied(context, "split_range", total, tidy(total.args[2] - 1)))


def _last_factor(context: Context, power: Term, k: Term) -> Fact | None:
    base, exponent = power.args[0], PLAIN.form(power.args[1])
    growth = PLAIN.form(substitute(exponent, {k: k + 1}) - exponent)
    if exponent.value is not None:
        value = ONE if exponent.value == 0 else base**exponent
    elif growth.value:
        value = (base if growth is ONE else base**growth) * base ** PLAIN.form(exponent - growth)
    else:
        return None
    own = (fact for fact in context.known.relations if heads(fact) <= heads(power))
    proof = simplification(context.only(own), eq(power, value))
    return Fact(eq(power, value), proof) if proof else None
