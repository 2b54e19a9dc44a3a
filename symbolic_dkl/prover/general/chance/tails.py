"""Bounds on the probability of an event, from the law of the term that it compares."""

from collections.abc import Callable, Iterator
from functools import partial

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import conjuncts, eq, le, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, add, body_at, call, replace, subterms
from symbolic_dkl.core.theorems.expectations import expectation
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.regrouping import regrouped
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.shapes import (
    ORDERS,
    linear_in,
    multiplicands,
    ordered,
    pointwise_parts,
    processes,
)
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.chance.laws_of_terms import (
    normal_law,
    sub_gaussian_part,
    variance_of,
)
from symbolic_dkl.prover.general.chance.linear_forms import as_total, interval, random_parts, tidied
from symbolic_dkl.prover.general.chance.measurability import established
from symbolic_dkl.prover.general.chance.moments import WORKED_OUT, is_about, throughout
from symbolic_dkl.prover.general.chance.rows import Index, by_row
from symbolic_dkl.prover.general.estimates import estimated, known_bounds
from symbolic_dkl.prover.general.signs import signed

# Bounds on the chance of an event that `0 <= gap` implies, each with the lemmas that show as much.
Tails = Iterator[tuple[Fact, list[Fact]]]
Method = Callable[[Context, Term, str], Tails]


def around_its_mean(context: Context, value: Term) -> tuple[Fact, list[Fact], Term] | None:
    """The law of the centred term; lemmas that say by how much the value exceeds it; and that constant."""
    if not value.is_number or not (law := sub_gaussian_part(context, value)):
        return None
    lemmas, mean = _worked_out(context, value - law.formula.args[0])
    return law, [law, *lemmas], mean


def _worked_out(context: Context, constant: Term) -> tuple[list[Fact], Term]:
    constant = tidied(context, constant)
    equation = WORKED_OUT.equation(context, constant)
    return ([equation], tidied(context, equation.formula.args[1])) if equation else ([], constant)


def tail_bounds(context: Context, goal: Term, node: Term, direction: int) -> Iterator[Fact]:
    body, said = node.args[0], words(goal).union(*map(words, near(context.known.relations, goal, 1)))
    is_exponential = not said.isdisjoint(("exp", "log"))
    method = (
        _exactly if not direction or said & {"erf", "erfc"} else _by_chernoff if is_exponential else _by_any
    )
    if direction >= 0:
        yield from _tails(context, body, method)
        yield from (
            _of_a_comparison(context, node, partial(_at_a_written_rate, goal)) if body.op in ORDERS else ()
        )
    if direction <= 0:
        other = call("Probability", negation(body))
        for bound in _tails(context, negation(body), method):
            wanted = call(bound.formula.op, 1 - bound.formula.args[1], node)
            both = _of_events(context, eq(node + other, 1), node, other)
            if both and (proof := combine(context, wanted, [both, bound], (node, *bound.formula.args))):
                yield Fact(wanted, proof)


def _of_events(context: Context, relation: Term, *chances: Term) -> Fact | None:
    """A linear relation between probabilities, which holds between the indicators."""

    def pointwise(there: Context, goal: Term) -> Proof | None:
        events = [node.args[1] for node in pointwise_parts(goal) if node.op == "Piecewise"]
        opaque = [part for event in events for part in pointwise_parts(event) if part.op == "Abs"]
        opaque = [size.args[0] for size in opaque] + processes(*events)
        plain = combine(there, goal, [], opaque)
        return plain or from_lemmas(there, goal, [], patient=True)

    return applied(context, "taking_expectations", relation, chances, then=pointwise)


def _tails(context: Context, event: Term, method: Method) -> Iterator[Fact]:
    """Facts `Probability(event) <= bound`."""
    chance, is_exact = call("Probability", event), method is _exactly
    if method is _by_any and event.op in ORDERS and _cases(event):
        yield from _of_a_comparison(context, chance, _chebyshev)
        method = _exactly if is_about(context, event, frozenset({"Normal"})) else _by_chernoff
    if cases := _cases(event):
        chances = [call("Probability", case) for case in cases]
        for bounds in zip(*(_tails(context, case, method) for case in cases), strict=False):
            op, values = "==" if is_exact else "<=", [bound.formula.args[1] for bound in bounds]
            wanted = call(op, chance, add(*values))
            cover = _of_events(context, call(op, chance, add(*chances)), chance, *chances)
            if cover and (proof := combine(context, wanted, [cover, *bounds], (chance, *chances, *values))):
                yield Fact(wanted, proof)
    elif (none := throughout(negation(event))) and not is_exact:
        yield from _of_a_union(context, chance, none, method)
    elif event.op in ORDERS:
        yield from _of_a_comparison(context, chance, method)


def _of_a_comparison(context: Context, chance: Term, method: Method) -> Iterator[Fact]:
    small, op, large = ordered(chance.args[0])
    for bound, lemmas in method(context, large - small, op):
        other, value = bound.formula.args
        wanted = call(bound.formula.op, chance, value)
        link = _of_events(context.having(lemmas), call(bound.formula.op, chance, other), chance, other)
        if link and (proof := combine(context, wanted, [link, bound], (chance, other, value))):
            yield simplified(context, Fact(wanted, have(lemmas, proof)))


def simplified(context: Context, bound: Fact) -> Fact:
    chance, value = bound.formula.args
    lemmas, plain = _worked_out(context, value) if "Product" in words(value) else ([], value)
    simple, equation = context.simplified(plain)
    wanted = bound.formula.with_args((chance, simple))
    if lemmas:
        proof = from_lemmas(context, wanted, [bound, equation, *lemmas])
    else:
        proof = combine(context, wanted, [bound, equation], (chance, value, simple))
    return Fact(wanted, proof) if proof else bound


def _cases(event: Term) -> list[Term]:
    """Events of which one happens if this does."""
    if event.op not in ORDERS:
        return list(event.args) if event.op == "or" else []
    small, op, large = ordered(event)
    parts, _ = random_parts(large - small)
    if len(parts) != 1 or parts[0][1].op != "Abs" or parts[0][1] not in subterms(large):
        return []
    size = parts[0][1]
    return [replace(event, size, side) for side in (size.args[0], -size.args[0])]


def _of_a_union(context: Context, chance: Term, none: Term, method: Method) -> Iterator[Fact]:
    index = Index(context, none, chance)
    event = negation(body_at(none, index.k))
    for bound in _tails(index.about(event), event, method):
        total, most = (index.over("Sum", side) for side in bound.formula.args)
        each = index.for_each(bound)
        union = applied(context, "union_bound", chance, total)
        termwise = applied(context.assuming(each.formula), "termwise", total, most, "<=")
        if (
            union
            and termwise
            and (proof := combine(context, le(chance, most), [union, termwise], (chance, total, most)))
        ):
            fact = Fact(le(chance, most), have([each], proof))
            yield regrouped(context, fact, le(chance, tidied(context, most))) or fact


def _of_a_normal(context: Context, gap: Term, name: str) -> Fact | None:
    if not (normal := normal_law(context, gap)):
        return None
    x, m, v = normal.formula.args
    return by_row(context, f"normal.{name}", [normal], X=x, m=m, v=v)


def _exactly(context: Context, gap: Term, op: str) -> Tails:
    if fact := _of_a_normal(context, gap, "tail"):
        yield Fact(conjuncts(fact.formula)[0 if op == "<" else -1], fact.proof), []


def _by_chernoff(context: Context, gap: Term, op: str) -> Tails:
    if fact := _of_a_normal(context, gap, "tail_bound"):
        yield fact, []
        yield from ((sharper, []) for sharper in [_of_a_normal(context, gap, "mills_ratio")] if sharper)
        return
    yield from _bernstein(context, gap)
    if found := around_its_mean(context, gap):
        law, lemmas, mean = found
        x, v, t = law.formula.args[0], variance_of(law), tidied(context, -mean)
        if fact := by_row(context, "sub_gaussian.tail", lemmas, X=x, v=v, t=t):
            yield fact, lemmas


def _at_a_written_rate(goal: Term, context: Context, gap: Term, op: str) -> Tails:
    """Chernoff's bound before its rate is chosen: the goal has rate times threshold in an exponent."""
    exponents = [node.args[0] for node in pointwise_parts(goal) if node.op == "exp"]
    if exponents and (found := around_its_mean(context, gap)):
        law, lemmas, mean = found
        x, v, t = law.formula.args[0], variance_of(law), tidied(context, -mean)
        levels = [node for node in multiplicands(t) if node.op == "var" and node.sort is not Sort.INTEGER]
        for weight, _ in linear_in(exponents[0], set(levels[:1]).__contains__)[0][:1]:
            rate = (
                tidied(context, -weight * levels[0] / t) if t is not levels[0] else tidied(context, -weight)
            )
            if fact := by_row(context, "sub_gaussian.chernoff", lemmas, X=x, v=v, t=t, c=rate):
                yield fact, lemmas


def _by_any(context: Context, gap: Term, op: str) -> Tails:
    for method in (_exactly, _chebyshev, _by_chernoff):
        yield from method(context, gap, op)


def _chebyshev(context: Context, gap: Term, op: str) -> Tails:
    parts, rest = random_parts(gap)
    lemmas: list[Fact] = []
    if len(parts) == 1 and parts[0][1].op in ("Abs", "norm") and parts[0][0] is ONE:
        x, t = parts[0][1].args[0], tidied(context, -rest)
    elif as_total(gap):
        lemmas, mean = _worked_out(context, expectation(gap))
        x, t = tidied(context, gap - mean), tidied(context, -mean)
    else:
        return
    if fact := by_row(context, "chance.chebyshev", (), x if x.shape else None, X=x, t=t):
        yield fact, lemmas


def _bernstein(context: Context, gap: Term) -> Tails:
    """Where the facts bound the variances."""
    if not (total := as_total(gap)) or total.parts[1:]:
        return
    ((c, model),) = total.parts
    index = Index(context, model, gap)
    parts, _ = random_parts(body_at(model, index.k))
    if len(parts) != 1 or not (sign := signed(context, c := c * parts[0][0], strict=True)):
        return
    x = parts[0][1]
    inside = index.about(x)
    spread = next(
        filter(None, (_bound_on(inside, m) for m in (call("Variance", x), expectation(x**2)))), None
    )
    if spread is None or not established(context, index.over("independent_family", x)):
        return
    lemmas, centre = _worked_out(inside, expectation(x))
    reaches = (interval(inside, x - own)[sign[0] > 0] for own in (centre, expectation(x)))
    reach = next((end for end in reaches if end is not None and not processes(end)), None)
    if reach is None:
        low, high = interval(inside, x)
        if low is None or high is None:
            return
        reach = sign[0] * (high - low)
    member = c * x
    lemmas, mean = _worked_out(context, gap - index.over("Sum", member - expectation(member)))
    v, t = tidied(context, index.over("Sum", c**2 * spread)), tidied(context, -mean)
    first, last = index.ends
    if fact := by_row(
        context,
        "concentration.bernstein",
        [sign[1], *lemmas],
        X=(index.k, member),
        l=first,
        n=last,
        b=tidied(context, c * reach),
        v=v,
        t=t,
    ):
        yield fact, lemmas


def _bound_on(context: Context, moment: Term) -> Term | None:
    """What a hypothesis puts above it, or above the same moment of another member."""
    _, value = _worked_out(context, moment)
    bound = estimated(context, value, 1, known_bounds(context, moment))
    return None if processes(bound) else bound
