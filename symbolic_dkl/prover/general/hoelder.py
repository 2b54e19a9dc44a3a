"""Hölder's inequality, for three sums or means where the terms of one are a geometric mean of the others'.

If one of them has constant terms, that is Lyapunov's inequality, a comparison of power means, or Jensen's
inequality for a power. With equal weights it is Cauchy-Schwarz in Engel's form.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, ge, gt, le, negation
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, body_at, call, canonical, subterms, var
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.laws import at_values
from symbolic_dkl.prover.engine.monomials import Powers, as_powers, powers_in
from symbolic_dkl.prover.engine.proofs import Fact, cases, have, restated
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.engine.shapes import linear_in, processes, times
from symbolic_dkl.prover.engine.subgoals import shown
from symbolic_dkl.prover.engine.universals import uses_in, with_instances
from symbolic_dkl.prover.general.abstraction import with_names
from symbolic_dkl.prover.general.algebraic import identity
from symbolic_dkl.prover.general.signs import positive, sign_of_exponent
from symbolic_dkl.prover.general.summing import by_range, finite_sums

Exponents = dict[Term, Term]
_MOST_TOTALS, _MOST_TRIES, _STEPS_FOR_A_SIGN = 4, 3, 60


@dataclass(frozen=True)
class _Total:
    """A sum or a mean, with its body and the exponents of the factors that move."""

    whole: Term
    body: Term
    exponents: Exponents


def _exponents(value: Term, moves: Callable[[Term], bool]) -> Exponents:
    """Signs are ignored: this only guides the choice of exponents."""

    def opened(node: Term) -> Powers:
        if node.op == "exp":
            terms, _ = linear_in(
                node.args[0], lambda x: moves(x) and x.op not in ("add", "mul", "neg", "div")
            )
            return [(call("exp", x), weight) for weight, x in terms if x is not node.args[0]]
        parts = [(node.args[0], ONE)] if node.op == "Abs" else as_powers(node)
        return [] if any(moves(exponent) for _, exponent in parts) else parts

    return {base: exponent for base, exponent in powers_in(value, opened).items() if moves(base)}


def _groups(nodes: Sequence[Term], k: Term) -> Iterator[list[_Total]]:
    """The means, and the sums over each range, with the one whose body is 1."""
    means = [node for node in nodes if node.op == "Expectation"]
    for group in filter(None, (means, *by_range(finite_sums(*nodes)))):
        unit = group[0].with_args((ONE, *group[0].args[1:]))
        wholes = dict.fromkeys((*group[:_MOST_TOTALS], unit))
        bodies = {whole: body_at(whole, k) if whole.bound else whole.args[0] for whole in wholes}
        moves = (lambda part: k in part.free) if unit.bound else (lambda part: part.varies)
        yield [_Total(whole, body, _exponents(body, moves)) for whole, body in bodies.items()]


def _weight(c: _Total, a: _Total, b: _Total) -> Term | None:
    """The share of `a` in the geometric mean, from a factor that `b` lacks if there is one."""
    for base in sorted({**a.exponents, **b.exponents}, key=lambda base: base in b.exponents):
        middle, own, other = (total.exponents.get(base, ZERO) for total in (c, a, b))
        if own is not other:
            return PLAIN.form(middle - other) / PLAIN.form(own - other)
    return None


def _weights(context: Context, c: _Total, a: _Total, b: _Total) -> tuple[Term, Term] | None:
    exponents = [e.value for total in (c, a, b) for e in total.exponents.values()]
    bases = {**a.exponents, **b.exponents}
    # Squares and products are left to Cauchy-Schwarz.
    if set(exponents) <= {1, 2} or not c.exponents.keys() <= bases.keys():
        return None
    if not (r := _weight(c, a, b)) or not (s := _weight(c, b, a)):
        return None
    r, s = PLAIN.form(r), PLAIN.form(s)
    wanted = [ge(r, 0), ge(s, 0), eq(r + s, 1)]
    for base in bases:
        middle, first, second = (total.exponents.get(base, ZERO) for total in (c, a, b))
        wanted.append(eq(middle, r * first + s * second))
    return (r, s) if ZERO not in (r, s) and all(map(context.plausible, wanted)) else None


def _power_in(goal: Term, whole: Term) -> Term | None:
    """The exponent that the goal gives it, up to its sign."""
    if canonical(goal) is canonical(whole):
        return ONE
    for arg in () if goal.bound else goal.args:
        if inner := _power_in(arg, whole):
            if goal.op == "pow" and arg is goal.args[0]:
                return times(inner, goal.args[1])
            return inner / 2 if goal.op == "sqrt" else inner
    return None


def _choices(context: Context, goal: Term, k: Term) -> Iterator[tuple[Sequence[_Total], Sequence[Term]]]:
    """Three totals with their exponents, scaled so that one of them stands as in the goal."""
    found = (node for node in processes(goal, *context.known.relations) if uses_in(node) or not node.bound)
    nodes = list({canonical(node): node for node in found if node.is_number}.values())
    plain = context.only(filter(is_elementary, context.facts))
    for group in _groups(nodes, k):
        for c, a, b in ((c, *pair) for pair in combinations(group, 2) for c in group if c not in pair):
            powers = [_power_in(goal, total.whole) for total in (c, a, b)]
            if not any(powers) or not (weights := _weights(plain, c, a, b)):
                continue
            shares = (ONE, *weights)
            scales = (power / share for power, share in zip(powers, shares, strict=True) if power)
            signed = (scale if plain.plausible(ge(scale, 0)) else -scale for scale in scales)
            tidied = (tuple(plain.simplified(scale * share)[0] for share in shares) for scale in signed)
            yield from (((c, a, b), exponents) for exponents in dict.fromkeys(tidied))


def by_hoelder(context: Context, goal: Term) -> Proof | None:
    if context.depth > 2 or ZERO in goal.args or not processes(goal):
        return None
    k = context.fresh(var("k", Sort.INTEGER), goal, *context.known.relations)
    for totals, exponents in islice(_choices(context, goal, k), _MOST_TRIES):
        with context.search.at_most(context.search.steps * 2 // 3):
            if proof := _from_three(context, goal, k, totals, exponents):
                return proof
    return None


def _from_three(
    context: Context, goal: Term, k: Term, totals: Sequence[_Total], exponents: Sequence[Term]
) -> Proof | None:
    """The goal is first proved of three numbers, since that is what most often fails."""
    (c, a, b), (t, r, s) = totals, exponents
    bound = le(call("Abs", c.whole) ** t, a.whole**r * b.whole**s)
    inner = (part.args[1] for total in totals for part in subterms(total.body) if part.op == "pow")
    symbolic = [x for x in dict.fromkeys((*inner, *exponents)) if x.free and is_elementary(x)]
    signs = (sign_of_exponent(context, gt(x, 0)) or sign_of_exponent(context, ge(x, 0)) for x in symbolic)
    facts = [*filter(None, signs)]
    there = context.having(facts)
    facts += filter(None, (_sign(there, total.whole) for total in totals if total.body is not ONE))
    there = context.having(facts)
    tidying = _tidying(there, bound, totals, exponents)
    about = [
        fact for fact in there.facts if is_elementary(fact) or (fact.op in RELATIONS and not fact.varies)
    ]
    numbers = there.only([*about, tidying[-1].formula if tidying else bound])
    if not (finish := with_names(numbers, goal, [total.whole for total in totals if total.body is not ONE])):
        return None
    values: dict[str, Term | tuple[Term, ...]] = {"t": t, "r": r, "s": s}
    if c.whole.bound:
        values |= {"c": (k, c.body), "a": (k, a.body), "b": (k, b.body)}
        values |= dict(zip("mn", c.whole.args[1:], strict=True))
    else:
        values |= {"Z": c.body, "X": a.body, "Y": b.body}
    fact = at_values(there, "hoelder.sums" if c.whole.bound else "hoelder.means", _premise, **values)
    return have([*facts, fact, *tidying], finish) if fact else None


def _tidying(
    context: Context, bound: Term, totals: Sequence[_Total], exponents: Sequence[Term]
) -> list[Fact]:
    """Steps from the bound to one with no needless `Abs`, and with the total of 1 worked out."""
    first = totals[0].whole
    pairs = [(call("Abs", first), first)] if positive(context, first) else []
    pairs += [(total.whole, _count(total.whole)) for total in totals if total.body is ONE]
    pairs += [(ONE**x, ONE) for x in exponents if x.free]
    steps: list[Fact] = []
    for old, new in pairs:
        equation = eq(old, new)
        if old in subterms(bound) and (fact := context.quickly(equation) or shown(context, equation)):
            steps += [fact, restated(Fact(bound), Fact(equation))]
            bound = steps[-1].formula
    return steps


def _count(unit: Term) -> Term:
    return PLAIN.form(unit.args[2] - unit.args[1] + 1) if unit.bound else ONE


def _sign(context: Context, whole: Term) -> Fact | None:
    return context.briefly(_STEPS_FOR_A_SIGN, partial(positive, strict=True), whole) or positive(
        context, whole
    )


def _premise(context: Context, goal: Term) -> Proof | None:
    """Each is about one index or outcome, so the facts about totals would only distract."""

    def at_a_point(there: Context, _: Term) -> Proof | None:
        plain = there.only(fact for fact in there.facts if not fact.binders and not processes(fact))
        if goal.op == "<=" and goal.args[0].op == "pow":
            bases = _exponents(times(*goal.args), lambda part: part.varies or bool(uses_in(part)))
            return _by_the_signs(plain, goal, [base for base in bases if base.op != "exp"])
        return plain.at(Effort.ROUTINE).prove(goal)

    if processes(goal):
        return context.subgoal(goal)
    plain = context.only(fact for fact in context.facts if not fact.binders and not processes(fact))
    if proof := plain.at(Effort.QUICK).prove(goal):
        return proof
    # Universal facts without a range only say where terms are defined.
    few = context.only(fact for fact in context.facts if fact.op != "ForAll" or fact.args[1:])
    return with_instances(few, goal, at_a_point)


def _by_the_signs(context: Context, goal: Term, bases: Sequence[Term]) -> Proof | None:
    """The laws of exponents need to know which of the bases vanish."""
    if not bases:
        if proof := context.at(Effort.ROUTINE).briefly(_STEPS_FOR_A_SIGN, identity, goal):
            return proof
        return context.at(Effort.ROUTINE).prove(goal)
    base, *rest = bases
    if sign := positive(context, base, strict=True):
        proof = _by_the_signs(context.assuming(sign.formula), goal, rest)
        return proof and have([sign], proof)
    vanishes = eq(base, 0)
    usual = _by_the_signs(context.assuming(negation(vanishes)), goal, rest)
    edge = context.assuming(vanishes)
    rewritten, back = edge.rewritten(goal, [Fact(vanishes)])
    proof = usual and _by_the_signs(edge, rewritten, rest)
    return usual and proof and cases(vanishes, back(proof), usual)
