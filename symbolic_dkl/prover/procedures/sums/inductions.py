"""Induction on an integer variable, after a few first cases."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import eq, ge, gt, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    Term,
    call,
    canonical,
    replace,
    substitute,
    subterms,
    term,
    variables,
)
from symbolic_dkl.core.theorems.sums import integer_ends
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, cases, have
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.general.bounded_induction import BoundedInduction
from symbolic_dkl.prover.procedures.sums.ranges import gap, split, write_out
from symbolic_dkl.prover.procedures.sums.work import Work, attempt, insist, totals_in

_FIRST_CASES = 6
_STEPS_FOR_RUNNING_TOTALS = 3000
_STEPS_FOR_A_SIGN = 400


def induction(context: Context, goal: Term) -> Proof | None:
    """For a relation in an integer that counts terms, factors or powers."""
    if context.effort < Effort.THOROUGH or goal.op not in ("<", "<=", "==", ">=", ">"):
        return None
    memory = context.search.memory
    if memory.get("in an induction"):
        return None
    memory["in an induction"] = True
    try:
        for n in _counters(goal):
            with context.search.at_most(4000 if context.effort is Effort.THOROUGH else 12000):
                if proof := _on_variable(context.deeper(), goal, n):
                    return proof
    finally:
        memory["in an induction"] = False
    return None


def _counters(goal: Term) -> list[Term]:
    places: list[Term] = []
    for part in subterms(goal, under_binders=False):
        if part.op in ("Sum", "Product", "pow"):
            places.append(part.args[-1])
        elif part.op in ("factorial", "gamma", "binomial"):
            places.append(part.args[0])
    return [n for n in variables(*places) if n.sort is Sort.INTEGER and not n.random]


def _on_variable(context: Context, goal: Term, n: Term) -> Proof | None:
    low = context.ranges.of(n).low
    starts = [fact.args[1] for fact in context.facts if fact.op == ">=" and fact.args[0] is n]
    starts += [fact.args[0] for fact in context.facts if fact.op == "<=" and fact.args[1] is n]
    for start in starts:
        if start.free and start.sort is Sort.INTEGER and (proof := _from_start(context, goal, n, start)):
            return proof
    return None if isinstance(low, float) else _after_first_cases(context, goal, n, int(low), _FIRST_CASES)


def _after_first_cases(context: Context, goal: Term, n: Term, start: int, spare: int) -> Proof | None:
    if proof := _from_start(context, goal, n, term(start)):
        return proof
    later = spare and _after_first_cases(context.assuming(gt(n, start)), goal, n, start + 1, spare - 1)
    first = later and at_value(context.assuming(le(n, start)), goal, n, term(start))
    return cases(le(n, start), first, later) if first and later else None


def at_value(context: Context, goal: Term, variable: Term, value: Term) -> Proof | None:
    """Prove the goal with the value for the variable, where the facts make the two equal."""
    if not (equation := context.at(Effort.ROUTINE).fact(eq(variable, value))):
        return None
    rewritten, back = context.rewritten(goal, [equation])
    proof = context.using([equation], rewritten) if rewritten is not goal else None
    return proof and back(proof)


def _from_start(context: Context, goal: Term, n: Term, start: Term) -> Proof | None:
    if n in start.free:
        return None
    reached, base, every_step = state("induction", (goal, n, start)).premises
    k = context.fresh(n, goal, start, n)
    here, following = substitute(goal, {n: k}), substitute(goal, {n: k + 1})
    if not context.plausible(base) or not (step := _step(context.assuming(ge(k, start)), here, following)):
        return None
    first = context.prove_each([reached, base])
    if first is None:
        return None
    # The step is the disjunction of its conclusion and the failures of its hypotheses.
    stepping = Proof("fix", (k,), (Proof("otherwise", (following,), (step,)),))
    return Proof("apply", ("induction", goal, n, start), (*first, stepping))


def running_totals(context: Context, goal: Term) -> Proof | None:
    """Induction for a relation between sums or products of a sequence that the hypotheses describe."""
    totals = totals_in(goal) if goal.binders and context.depth < 2 else []
    if len(totals) < 2 or any(total.args[1:] != totals[0].args[1:] for total in totals):
        return None
    start, n = totals[0].args[1:]
    if n not in _counters(goal) or n in start.free or start.sort is not Sort.INTEGER:
        return None
    with context.search.at_most(_STEPS_FOR_RUNNING_TOTALS):
        return _up_to(context.deeper(), goal, n, start)
    return None


def _up_to(context: Context, goal: Term, n: Term, start: Term) -> Proof | None:
    induction = BoundedInduction(context, goal, n, start)
    if not (step := _step_with_signs(induction.inside, induction.here, induction.following)):
        return None
    reached, base = context.quickly(ge(n, start)), context.prove(induction.first)
    return induction.conclude(reached, base, step) if reached and base else None


def _step_with_signs(context: Context, here: Term, following: Term) -> Proof | None:
    """The next case from this one, knowing only the sign of each sum so far and what is added to it."""
    work = Work(context)
    if (unfolded := attempt(lambda: _unfold(work, here, following))) is None:
        return None
    for total in totals_in(here):
        with context.search.at_most(_STEPS_FOR_A_SIGN):
            if sign := context.at(Effort.ROUTINE).apply("sign_of_terms", total, ">="):
                work.learn(sign)
    # A new term may hold one of the running totals, under another name for its index.
    values = {canonical(equation.formula.args[0]): equation.formula.args[1] for equation in unfolded}
    inner = (total for value in values.values() for total in totals_in(value))
    renamed = [Fact(eq(total, values[canonical(total)])) for total in inner if canonical(total) in values]
    for instance in new_instances(work.context, *(equation.formula for equation in unfolded)):
        work.learn(instance)
    known = [Fact(fact) for fact in work.context.known.relations]
    proof = combine(context, following, [*known, *renamed, Fact(here)])
    return proof and have(work.lemmas, proof)


def _step(context: Context, here: Term, following: Term) -> Proof | None:
    """Prove the next case from this one, through a lemma that does not need this one."""
    work = Work(context)
    unfolded = attempt(lambda: _unfold(work, here, following))
    if unfolded is None:
        return None
    target, back = context.rewritten(following, unfolded)
    assumed = work.context.assuming(here)
    for lemmas in _links(work.context, here, target):
        if not all(map(work.context.plausible, lemmas)):
            continue
        finish = assumed.assuming(*lemmas).at(Effort.ROUTINE).prove(target)
        if finish and (proofs := work.context.prove_each(lemmas)) is not None:
            return have([*work.lemmas, *map(Fact, lemmas, proofs)], back(finish))
    return None


def _unfold(work: Work, here: Term, following: Term) -> list[Fact]:
    """Write each sum of the next case as that of this case, and the new terms."""
    equations = []
    for old in totals_in(here):
        for new in totals_in(following):
            if (
                new.args[:2] == old.args[:2]
                and new is not old
                and 0 < (gap(old.args[2], new.args[2]) or 0) <= 4
            ):
                extra = split(work, new, integer_ends(old)[1])[1]
                write_out(work, extra)
                equations.append(Fact(eq(new, work.resolved(new))))
    insist(all(total in totals_in(here) or total in work.equations for total in totals_in(following)))
    return equations


def _links(context: Context, here: Term, target: Term) -> Iterator[list[Term]]:
    """Sets of lemmas, each of which may carry this case over to the next."""
    relation = here.op if here.op == "==" else here.op[0] + "="
    (left, right), (next_left, next_right) = here.args, target.args
    for old, new in ((left, right), (right, left)):
        if old.binders and old.op in ("Sum", "Product") and not new.binders:
            yield [
                replace(target, old, new)
                if here.op == relation
                else replace(call(relation, *target.args), old, new)
            ]
    yield []
    if not totals_in(here) or left.op != "Product":
        growth = context.simplified(next_left - left)[0], context.simplified(next_right - right)[0]
        same = [eq(next_left - left, growth[0]), eq(next_right - right, growth[1])]
        yield [*same, call(relation, *growth)]
    signs = [gt(left, 0), gt(right, 0)]
    if all(map(context.plausible, signs)) and not here.binders:
        a, b = (
            context.simplified(new / old, "factored")[0]
            for new, old in ((next_left, left), (next_right, right))
        )
        yield [
            *signs,
            eq(next_left, a * left),
            eq(next_right, b * right),
            gt(a, 0),
            gt(b, 0),
            call(relation, a, b),
        ]
    for old, new, other in ((left, next_left, right), (right, next_right, left)):
        if not here.binders and context.quickly(gt(old, 0)):
            factor = context.simplified(new / old, "factored")[0]
            sides = (factor * other, next_right) if old is left else (next_left, factor * other)
            yield [eq(new, factor * old), ge(factor, 0), call(target.op, *sides)]
