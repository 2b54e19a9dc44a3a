"""What a pool is told of the sums, suprema and expectations among its unknowns."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from symbolic_dkl.core.algebra.regrouping import PLAIN, is_finite_sum
from symbolic_dkl.core.algebra.ring import Poly
from symbolic_dkl.core.algebra.words import letters
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import ge, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, add, call, canonical, order, subterms
from symbolic_dkl.core.theorems.expectations import mean
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.context import Context, Tactic
from symbolic_dkl.prover.engine.laws import at_values, words
from symbolic_dkl.prover.engine.proofs import Fact, have, proof_of
from symbolic_dkl.prover.engine.regrouping import as_goal, equal
from symbolic_dkl.prover.engine.shapes import ORDERS, processes, times
from symbolic_dkl.prover.engine.subgoals import at_any_outcome, shown
from symbolic_dkl.prover.general.estimates import estimated, known_bounds
from symbolic_dkl.prover.general.extrema import exchanged
from symbolic_dkl.prover.general.linear_algebra.balls import is_over_vectors, value_of
from symbolic_dkl.prover.general.linear_algebra.functions import function_of
from symbolic_dkl.prover.general.linear_algebra.knowledge import free_parts
from symbolic_dkl.prover.general.linear_algebra.means import Means, Weights
from symbolic_dkl.prover.general.linear_algebra.pool import Lemma, Pool
from symbolic_dkl.prover.general.linear_algebra.spellings import weighted
from symbolic_dkl.prover.general.linear_algebra.terms import functions_in, unknowns
from symbolic_dkl.prover.general.polarity import leanings
from symbolic_dkl.prover.general.signs import positive

_STEPS_FOR_A_SUM, _STEPS_FOR_A_GOAL = 400, 1500


def _briefly(
    context: Context,
    method: Callable[[Context, Term], Fact | None],
    node: Term,
    steps: int = _STEPS_FOR_A_SUM,
) -> Proof | None:
    return proof_of(context.briefly(steps * max(context.effort, 1), method, node))


def add_sums(pool: Pool) -> None:
    """Their signs, what the facts say of their terms, and the values of suprema over balls."""
    context = pool.context
    for node in (*filter(is_over_vectors, processes(pool.source)), *sorted(pool.terms.unknowns, key=order)):
        if node not in processes(node) or not pool.is_new(("process", pool.rules.laws.form(node))):
            continue
        if is_over_vectors(node) and (fact := value_of(context, node, pool.premise)):
            pool.add(Lemma(fact.formula, fact.later, is_fertile=True))
            continue
        _compare(pool, node)
        pool.add(Lemma(ge(node, 0), partial(_briefly, context, positive, node)))
        for way in (1, -1) if context.effort else ():
            bound = estimated(context, node, way, known_bounds(context, node))
            if canonical(bound) is not canonical(node):
                _add_subgoal(pool, le(*(node, bound)[::way]))
    for closed in () if pool.rules.laws.products.opens_sums else tuple(_closed_sums(pool)):
        if pool.is_new(("closed", closed)) and (fact := equal(context, closed, PLAIN.form(closed))):
            pool.add(Lemma(fact.formula, fact.later, is_fertile=closed.op == "Trace"))
    if context.effort:
        _strengthen(pool)
        _compare_powers(pool)


def is_out_of_reach(pool: Pool) -> bool:
    """Whether the goal needs a bound on a sum or a mean of which no row will speak."""
    if (
        pool.terms.plain["Sum"]
        or "entry" in pool.words
        or any(node.shape for node in processes(*pool.terms.met))
    ):
        return False
    bounded = {
        node
        for x in pool.lemmas.values()
        if x.source.args[1:] != (ZERO,) or x.is_fertile
        for node in unknowns(x.formula)
    }
    return any(node not in pool.terms.large and node not in bounded for node in processes(pool.goal))


def _add_subgoal(pool: Pool, wanted: Term, doubts: int = 0) -> None:
    pool.add(Lemma(wanted, partial(_briefly, pool.context, shown, wanted), doubts=doubts))


def _compare(pool: Pool, total: Term) -> None:
    """A sum of the goal calls for the elliptical potential. One that a row brought in may bound another."""
    stated = unknowns(pool.goal).union(*(unknowns(x.formula) for x in pool.lemmas.values() if x.is_given))
    own = [node for node in sorted(stated, key=order) if node.op == total.op == "Sum"]
    if total in own:
        widths = (part for part in subterms(total.args[0]) if part.op == "inner" and "Inverse" in words(part))
        for width in widths:
            pool.terms.offer(total.with_args((call("Min", 1, width), *total.args[1:])))
    elif pool.terms.round and pool.context.effort:
        for node in (node for node in own if node.args[1:] == total.args[1:]):
            _add_subgoal(pool, le(node, total) if node in unknowns(pool.goal) else le(total, node), doubts=1)


def _strengthen(pool: Pool) -> None:
    """Where a row bounds a term of the goal by a sum or a mean, the other drivers may do the rest."""
    small = (
        [node for node, way in leanings(pool.context, pool.goal) if way > 0] if pool.goal.op in ORDERS else []
    )
    for lemma in tuple(pool.lemmas.values()):
        if (
            lemma.is_fertile
            and not lemma.is_given
            and lemma.source.op == "<="
            and processes(lemma.source.args[1])
        ):
            node, bound = map(pool.rules.laws.form, lemma.source.args)
            if node in small and node in unknowns(pool.goal) and pool.is_new(("stronger", lemma)):
                stronger = pool.rules.laws.form(exchanged(pool.goal, node, bound))
                search = partial(_briefly, pool.context, shown, stronger, _STEPS_FOR_A_GOAL)
                pool.add(Lemma(stronger, search, doubts=2))


def _compare_powers(pool: Pool) -> None:
    """One that a row brought in may be at most one that the goal wants large."""
    own = [node for node in functions_in(pool.goal) if node.op == "pow" and node in pool.terms.large]
    others = dict.fromkeys(node for formula in pool.lemmas for node in functions_in(formula)) if own else ()
    for power, other in ((a, b) for a in own for b in others if b.op == "pow" and b.args[1] is a.args[1]):
        if other is not power and pool.is_new((power, other)):
            law = Instance("monotone_power", (other, power))
            pool.add(Lemma(law.formula, partial(combine, pool.context, law.formula, [], (), law)))
            if other.args[0].op == "operator_norm":
                wanted = le(other.args[0], power.args[0])
                pool.add(Lemma(wanted, partial(_briefly, pool.context, shown, wanted, _STEPS_FOR_A_GOAL)))


def by_squares_of_terms(context: Context, goal: Term) -> Proof | None:
    """The square of a sum of vectors gives way to the squares of its terms, before it is multiplied out."""
    for square in (node for node, way in leanings(context, goal) if way > 0 and node.op == "pow"):
        if square.args[0].op != "norm" or square.args[1].value != 2:
            continue
        c, total = weighted(square.args[0].args[0])
        if total.op != "Sum" or not is_finite_sum(total):
            continue
        ends = dict(zip("mn", total.args[1:], strict=True))
        if law := at_values(context, "sums.square_for_vectors", u=function_of(total), **ends):
            stronger = exchanged(goal, square, times(c, c, law.formula.args[1]))
            unit = call("norm", total) ** 2
            shaped = exchanged(goal, square, times(c, c, unit))
            finish = combine(context, shaped, [law, Fact(stronger)], (unit,))
            if finish and (proof := as_goal(context, Fact(shaped, finish), goal)):
                with context.search.at_most(context.search.steps // 2):
                    return have([fact], proof) if (fact := shown(context.deeper(), stronger)) else None
    return None


def _closed_sums(pool: Pool) -> Iterator[Term]:
    """Where a rule keeps a sum of matrices whole, regrouping no longer sees what its terms give."""
    nodes = sorted(pool.terms.unknowns, key=order)
    yield from (
        node for node in nodes if node.op in ("inner", "Trace") and any(map(is_finite_sum, subterms(node)))
    )
    inside = (part for node in nodes if node.bound for part in free_parts(node) if part.sort is Sort.VECTOR)
    vectors = dict.fromkeys((*pool.terms.vectors.values(), *inside))
    for product in (rule.args[0] for rule in pool.rules.products()):
        factors = [x.term for x in letters(product)]
        for total in filter(is_finite_sum, factors):
            if product.shape[:1] * 2 == product.shape:
                yield call("Trace", product)
            inverses = [
                factor for factor in factors if factor.op == "Inverse" and factor.shape == total.shape
            ]
            for u in (u for u in vectors if u.shape * 2 == total.shape):
                for v in (u, *(call("matmul", inverse, u) for inverse in inverses)):
                    yield call("inner", v, call("matmul", total, v))


def add_means(pool: Pool, then: Tactic) -> None:
    """How its expectations depend on one another, and the means of what rows say at each outcome."""
    nodes = sorted(pool.terms.unknowns, key=order)
    if not any(part.op == "Expectation" for node in unknowns(pool.goal) for part in processes(node)):
        return
    means = Means(pool.rules)
    for node in nodes:
        means.moved_in(node)
    facts = list(means.identities())
    wanted = []
    bodies = [node.args[0] for node in unknowns(pool.goal) if node.op == "Expectation"]
    if bodies and pool.context.effort:
        steady = {c: later for c, later in pool.rules.conditions.items() if not c.varies}
        rules = replace(pool.rules, context=at_any_outcome(pool.context), conditions=steady)
        inside = Pool(rules, le(add(*sorted(bodies, key=order)), 0), pool.terms.approach)
        inside.grow()
        for lemma in list(inside.lemmas.values()):
            is_random = lemma.formula.op in ORDERS and lemma.formula.varies and lemma.is_fertile
            if is_random and (found := means.in_the_mean(lemma.formula)):
                total = add(*(times(c, mean(body)) for c, body in means.parts(*found)))
                wanted.append((call(lemma.formula.op, total, ZERO), found, lemma.formula.op))
    for fact in (*facts, *means.equations(), *means.squares()):
        pool.add(Lemma(fact.formula, fact.later, is_given=True, is_fertile=True))
    for formula, found, op in wanted:
        pool.add(Lemma(formula, partial(_averaged, means, found, op, then, formula), is_fertile=True))


def _averaged(
    means: Means, found: tuple[Weights, Poly], op: str, then: Tactic, formula: Term
) -> Proof | None:
    fact = means.averaged(*found, op, then)
    return means.rules.restated(fact, formula) if fact else None
