"""Induction on an integer: which one, from where, and how one case leads to the next."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, product

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, ge, gt, le
from symbolic_dkl.core.syntax.operators import RELATIONS
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    ONE,
    Term,
    add,
    body_at,
    call,
    canonical,
    substitute,
    subterms,
    term,
    variables,
)
from symbolic_dkl.core.theorems.sums import is_infinite
from symbolic_dkl.prover.engine.arithmetic import atoms
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.indices import tidy, tidy_fact, tidy_goal, tidy_term
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact, by, cases, for_any, have
from symbolic_dkl.prover.engine.regrouping import as_goal, recalled
from symbolic_dkl.prover.engine.relevance import heads, subjects
from symbolic_dkl.prover.engine.shapes import (
    calls,
    compares_numbers,
    linear_in,
    ordered,
    outer_subterms,
    processes,
    summands,
    unquantified,
)
from symbolic_dkl.prover.engine.subgoals import (
    applied,
    chained,
    each,
    first_part,
    with_equal_sides,
    with_sides,
)
from symbolic_dkl.prover.engine.universals import placed, uses_in, with_instances
from symbolic_dkl.prover.engine.worlds import seems_false
from symbolic_dkl.prover.general.abstraction import with_names
from symbolic_dkl.prover.general.algebraic import simplification
from symbolic_dkl.prover.general.bounded_induction import BoundedInduction
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.extrema import exchanged
from symbolic_dkl.prover.general.rewriting import Rewriter, by_definitions
from symbolic_dkl.prover.general.signs import positive
from symbolic_dkl.prover.general.splits import at_value
from symbolic_dkl.prover.general.summing import recurring, short_length, written_out

_FIRST_CASES, _MOST_NEW_TERMS = 6, 4
_STEPS = {Effort.ROUTINE: 1000, Effort.THOROUGH: 4000, Effort.EXHAUSTIVE: 12_000}
_BUSY = "in an induction"


def induction(context: Context, goal: Term) -> Proof | None:
    """For a relation in an integer that counts terms, factors or powers, or is an index."""
    memory = context.search.memory
    if goal.op == "!=" or memory.get(_BUSY):
        return None
    memory[_BUSY] = True
    try:
        for n in _counters(goal)[:2]:
            with context.search.at_most(_STEPS[context.effort]):
                if proof := _on_variable(context.deeper(), goal, n):
                    return proof
    finally:
        memory[_BUSY] = False
    return None


def along_a_recurrence(context: Context, goal: Term) -> Proof | None:
    """The goals that call for it at once: with a running total, a product, or a term of a recurrence."""
    totals = _totals(goal)
    is_running = any(t.bound in inner.args[2].free for t in totals for inner in _totals(t.args[0]))
    is_mixed = {total.op for total in totals} == {"Sum", "Product"}
    outside = (use for use in uses_in(goal) if any(n in use.free for n in _counters(goal)))
    is_called_for = is_running or is_mixed or any(use.name in recurring(context) for use in outside)
    return induction(context, goal) if is_called_for and context.depth < 2 else None


def by_unrolling(context: Context, goal: Term) -> Proof | None:
    """A term of a recurrence, against sums, products and powers that grow at each step."""
    if goal.op not in ("==", "<=", ">=") or context.depth > 1 or not (families := recurring(context)):
        return None
    rules = (
        part for fact in context.facts for part, bound in unquantified(fact) if bound and part.op in RELATIONS
    )
    given = {(side.op, subjects(side)) for rule in rules for side in rule.args}
    for state, formula in (goal.args, goal.args[::-1]):
        if (state.op, subjects(state)) not in given:
            continue
        counters = variables(*(arg for use in uses_in(state) if use.name in families for arg in use.args))
        for n in (
            n for n in counters if n.sort is Sort.INTEGER and n in state.free and not _growing(state, n)
        ):
            for start in _starts(formula, n):
                if placed(context, ge(n, start)):
                    return _from(context.deeper(), goal, n, start)
    return None


def _growing(node: Term, n: Term) -> list[Term]:
    """The sums and products in it that grow with n."""
    return [one for one in subterms(node) if one.op in ("Sum", "Product") and n in one.args[2].free]


def _starts(formula: Term, n: Term) -> Iterator[Term]:
    """The values of n at which a total in the formula has no term, or a power no factor."""
    lengths = [one.args[2] - one.args[1] + 1 for one in _growing(formula, n) if one.free <= formula.free]
    lengths += [power.args[1] for power in calls(["pow"], formula) if n in power.args[1].free]
    starts = (tidy(n - length) for length in lengths if length.sort is Sort.INTEGER)
    return (start for start in starts if n not in start.free)


def _totals(*formulas: Term) -> list[Term]:
    return [node for node in processes(*formulas) if node.op in ("Sum", "Product")]


def _counters(goal: Term) -> list[Term]:
    places = [index for use in uses_in(goal) for index in use.args]
    for part in outer_subterms(goal):
        if part.op in ("Sum", "Product", "pow", "factorial", "gamma", "binomial"):
            places.append(part.args[0 if part.op == "binomial" else -1])
    return [n for n in variables(*places) if n in goal.free and n.sort is Sort.INTEGER and not n.random]


def _on_variable(context: Context, goal: Term, n: Term) -> Proof | None:
    if any(n in total.args[0].free for total in _totals(goal) if total.op == "Sum" and uses_in(total)):
        # Regrouping may take the counter out of the terms.
        moved = goal.with_args(map(PLAIN.form, goal.args))
        proof = _on_variable(context, moved, n) if moved is not goal else None
        return proof and as_goal(context, Fact(moved, proof), goal)
    bounds = (ordered(fact) for fact in context.known.relations if fact.op in ("<=", ">="))
    for low, _, high in bounds:
        if high is n and low.free and low.sort is Sort.INTEGER and (proof := _from(context, goal, n, low)):
            return proof
    least = context.ranges.of(n).low
    if isinstance(least, float):
        return None
    for claim in _stronger(goal, n):
        finish = with_instances(context, claim, lambda there, c: from_lemmas(there, goal, [Fact(c)]))
        if finish and (proof := _from(context, claim, n, term(int(least)))):
            return have([Fact(claim, proof)], finish)
    return _after_first_cases(context, goal, n, int(least), 0 if uses_in(goal) else _FIRST_CASES)


def _stronger(goal: Term, n: Term) -> Iterator[Term]:
    """Summation by parts: what the last term takes away is kept for the next term, which adds it again."""
    small, op, large = ordered(goal)
    for weight, total in linear_in(small, lambda node: node.op == "Sum" and tidy(node.args[2]) is n)[0]:
        last = summands(linear_in(tidy_term(body_at(total, n)), lambda _: False)[1])
        ahead = [part for part in last if any(tidy(n + 1) in use.args for use in uses_in(part))]
        if ahead and op != "==":
            yield call(op, small - weight * add(*ahead), large)


def _after_first_cases(context: Context, goal: Term, n: Term, start: int, spare: int) -> Proof | None:
    if proof := _from(context, goal, n, term(start)):
        return proof
    later = spare and _after_first_cases(context.assuming(gt(n, start)), goal, n, start + 1, spare - 1)
    first = later and at_value(context.assuming(le(n, start)), goal, n, term(start))
    return cases(le(n, start), first, later) if first and later else None


def _from(context: Context, goal: Term, n: Term, start: Term) -> Proof | None:
    first = substitute(goal, {n: start})
    if n in start.free or not context.plausible(first) or not (reached := context.quickly(ge(n, start))):
        return None
    if any(fact.op == "ForAll" and n in fact.free for fact in context.facts):
        bounded = BoundedInduction(context, goal, n, start)
        step = _case(bounded.inside, bounded.following, bounded.k, bounded.here)
        base = step and _case(context, first, n, None)
        return step and base and bounded.conclude(reached, base, step)
    k = context.fresh(n, goal, start, n)
    here, following = (substitute(goal, {n: value}) for value in (k, k + 1))
    step = _case(context.assuming(ge(k, start)), following, k, here)
    if not step or not (base := _case(context, first, n, None)):
        return None
    steps = for_any(k, following, step)
    return by("induction", goal, n, start, premises=(reached.proof, base, steps)).proof


def _case(context: Context, case: Term, k: Term, here: Term | None) -> Proof | None:
    """The first case, with its sums written out; or the next, with their new terms and factors split off."""
    case, back = tidy_goal(context, case)
    known = tidy_fact(context, Fact(here)) if here else None
    earlier = _growing(known.formula, k) if known else []
    totals = Rewriter(
        partial(_unfolded, earlier=earlier),
        lambda node: short_length(node) is not None or _earlier_end(node, earlier) is not None,
        rounds=4,
    )
    equations = [totals.equation(context, side) for side in case.args]
    if recurring(context):
        powers = Rewriter(
            partial(_last_factor, k=k), lambda node: node.op == "pow" and node.args[1].value is None
        )
        sides = zip(equations, with_sides(case, equations).args, strict=True)
        equations = [chained(fact, powers.equation(context, side)) for fact, side in sides]
    target, again = tidy_goal(context, with_sides(case, equations))
    if known is None:
        proof = context.subgoal(target) if uses_in(target) else context.prove(target)
    else:
        proof = with_instances(context, target, lambda there, _: _step(there, known.formula, target))
        proof = proof and have([known], proof)
    return proof and back(with_equal_sides(case, equations, again(proof)) if any(equations) else again(proof))


def _earlier_end(total: Term, earlier: list[Term]) -> Term | None:
    """The end of an earlier sum that this one goes on from by a few terms."""
    for old in (old for old in earlier if old.op == total.op and not is_infinite(total)):
        end = old.args[2]
        is_alike = same(total.args[1], old.args[1])
        if 0 < (PLAIN.form(total.args[2] - end).value or 0) <= _MOST_NEW_TERMS and is_alike:
            return end
    return None


def _unfolded(context: Context, node: Term, earlier: list[Term]) -> Fact | None:
    end = _earlier_end(node, earlier)
    is_inside = end and placed(context, le(node.args[1], end + 1))
    return (
        first_part(applied(context, "split_range", node, end))
        if end and is_inside
        else written_out(context, node)
    )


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


def _step(context: Context, here: Term, target: Term) -> Proof | None:
    """From one case to the next, through lemmas that do not need the first."""
    there = context.assuming(here).at(Effort.ROUTINE)
    if target.op == "==" and recurring(context) and (proof := by_definitions(there, target)):
        return proof
    if not compares_numbers(target):
        return there.prove(target)
    is_abstract = bool(uses_in(target))
    unknowns = (*_totals(here), *(atom for atom in atoms(*context.known.relations) if atom.op == "exp"))
    signs = [sign for node in unknowns if is_abstract and (sign := positive(context, node))]
    context = context.having(signs)
    for lemmas in chain([[]] * is_abstract, _links(context, here, target)):
        if not all(map(context.plausible, lemmas)) or (
            is_abstract and any(seems_false(context, x) for x in lemmas)
        ):
            continue
        if is_abstract:
            finish = from_lemmas(
                context,
                target,
                [*map(Fact, (here, *lemmas))],
                patient=context.effort > Effort.ROUTINE and not lemmas,
            )
        else:
            finish = context.assuming(here, *lemmas).at(Effort.ROUTINE).prove(target)
        if finish and (proofs := each(context, lemmas, _about_numbers)) is not None:
            return have([*signs, *map(Fact, lemmas, proofs)], finish)
    return None


def _about_numbers(context: Context, link: Term) -> Proof | None:
    """The sums so far are numbers of which only the sign is known."""
    if not uses_in(link):
        return context.prove(link)
    if proof := recalled(context, link):
        return proof
    plain = context.only(context.known.relations)
    simple, back = plain.rearranged(link, "cleared") if link.binders else (link, lambda proof: proof)
    proof = with_names(plain, simple, list({canonical(total): total for total in _totals(simple)}.values()))
    return proof and back(proof)


def _links(context: Context, here: Term, target: Term) -> Iterator[list[Term]]:
    """Sets of lemmas, each of which may carry this case over to the next."""
    relation = here.op if here.op == "==" else here.op[0] + "="
    (left, right), (next_left, next_right) = here.args, target.args
    weak = call(relation, *target.args)
    steps = (pair for fact in context.known.relations for pair in (fact.args, fact.args[::-1]))
    stepped = [exchanged(weak, *pair) for pair in steps if uses_in(pair[0]) and pair[0] in weak.args]
    for case, (old, new) in product((weak, *stepped), ((left, right), (right, left))):
        if (old.op in ("Sum", "Product") or (uses_in(old) and not _totals(old))) and (
            link := exchanged(case, old, new)
        ) is not case:
            yield [link]
    yield from [[]] * (not uses_in(target))
    if left.op != "Product":
        growth = context.simplified(next_left - left)[0], context.simplified(next_right - right)[0]
        yield [eq(next_left - left, growth[0]), eq(next_right - right, growth[1]), call(relation, *growth)]
    if here.binders:
        return
    a, b = (
        context.simplified(new / old, "factored")[0] for new, old in ((next_left, left), (next_right, right))
    )
    ratios = [eq(next_left, a * left), eq(next_right, b * right)]
    yield [gt(left, 0), gt(right, 0), *ratios, gt(a, 0), gt(b, 0), call(relation, a, b)]
    if context.quickly(gt(left, 0)):
        yield [ratios[0], ge(a, 0), call(target.op, a * right, next_right)]
    if context.quickly(gt(right, 0)):
        yield [ratios[1], ge(b, 0), call(target.op, next_left, b * left)]
