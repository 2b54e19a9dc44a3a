"""Two sides of one shape: descend through monotone operations to the parts that differ."""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import own_domain
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import conjuncts, eq, ge, le
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, call, mul
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.shapes import multiplicands, ordered, summands

Pairs = list[tuple[Term, Term]]


def descent(context: Context, goal: Term) -> Proof | None:
    small, relation, large = ordered(goal)
    if "add" in (small.op, large.op):
        return _by_parts(context, goal, summands(small), summands(large), products=False)
    if {small.op, large.op} & {"mul", "div", "neg"}:
        return _by_parts(context, goal, multiplicands(small), multiplicands(large), products=True)
    if small.op == large.op == "pow":
        return _powers(context, goal, small, large)
    if (
        small.op == large.op
        and small.op in ("Min", "Max", "floor", "ceiling")
        and len(small.args) == len(large.args)
    ):
        wanted = [call(relation, a, b) for a, b in zip(small.args, large.args, strict=True) if a is not b]
        return _from(context, goal, wanted, (*small.args, *large.args))
    return None


def same_function(context: Context, goal: Term) -> Proof | None:
    """A strictly monotone function of both sides: comparing its arguments loses nothing."""
    left, right = goal.args
    if left.op != right.op or left.op not in FUNCTIONS or not FUNCTIONS[left.op].direction:
        return None
    compared = call(goal.op, *(*left.args, *right.args)[:: FUNCTIONS[left.op].direction])
    wanted = [*conjuncts(own_domain(left)), *conjuncts(own_domain(right)), compared]
    return _from(context, goal, wanted, compared.args, Instance("monotone_function", (left, right)))


def _from(
    context: Context, goal: Term, wanted: Sequence[Term], opaque: Sequence[Term], *more: Instance
) -> Proof | None:
    if goal in wanted or (proofs := context.deeper().prove_each(wanted)) is None:
        return None
    return combine(context, goal, list(map(Fact, wanted, proofs)), opaque, *more)


def _compared(context: Context, a: Term, b: Term, relation: str) -> Term | None:
    """Whichever order the samples allow."""
    return next(
        filter(context.plausible, (call(relation, a, b), call(relation, b, a), le(a, b), le(b, a))), None
    )


def _powers(context: Context, goal: Term, small: Term, large: Term) -> Proof | None:
    (x, a), (y, b), relation = small.args, large.args, ordered(goal)[1]
    if x is not y and a is not b:
        for middle in (x**b, y**a):
            links = [le(small, middle), call(relation, middle, large)]
            if proof := _from(context, goal, links, (small, middle, large)):
                return proof
        return None
    if a is b:
        wanted = [ge(x, 0), ge(y, 0), own_domain(small), own_domain(large)]
        orders = [_compared(context, x, y, relation), _compared(context, ZERO, a, relation)]
    else:
        wanted = [call("<", 0, x)]
        orders = [_compared(context, a, b, relation), _compared(context, ONE, x, relation)]
    if None in orders:
        return None
    conditions = [part for formula in (*wanted, *filter(None, orders)) for part in conjuncts(formula)]
    return _from(
        context, goal, conditions, (x, y, a, b, small, large), Instance("monotone_power", (small, large))
    )


def _pairings(left: list[Term], right: list[Term], *, products: bool) -> Iterator[Pairs]:
    """Ways to match the parts that differ: one to one, or all against all."""
    join, neutral = (mul, ONE) if products else (add, ZERO)
    count = max(len(left), len(right))
    if 1 < count <= 5:
        padded_left, padded_right = ([*parts, *[neutral] * (count - len(parts))] for parts in (left, right))
        for order in islice(permutations(padded_right), 120):
            yield list(zip(padded_left, order, strict=True))
    for hard in (part for part in left if count > 2 and part.depth > 2):
        for other in (part for part in right if part.op == hard.op):
            rests = (
                join(*(p for p in parts if p is not taken)) for parts, taken in ((left, hard), (right, other))
            )
            yield [(hard, other), (next(rests), next(rests))]
    yield [(join(*left), join(*right))]


def _by_parts(
    context: Context, goal: Term, left: list[Term], right: list[Term], *, products: bool
) -> Proof | None:
    common = []
    for part in tuple(left):
        if part in right:
            common.append(part)
            left.remove(part)
            right.remove(part)
    relation, shared = ordered(goal)[1], mul(*common) if products else add(*common)
    signs = context.samples.signs(shared) if products else {1}
    if {-1, 1} <= signs:
        return None
    direction = -1 if -1 in signs else 1
    tried = 0
    for pairs in _pairings(left, right, products=products):
        if len(pairs) == 1 and not common:
            continue
        pairs = pairs if direction > 0 else [(b, a) for a, b in pairs]
        wanted = [call(relation if i == 0 else "<=", *pair) for i, pair in enumerate(pairs)]
        if products:
            wanted += [call(relation, *(ZERO, shared)[::direction])]
            wanted += [call(relation, 0, pair[0]) for pair in pairs] if pairs[1:] else []
        if not all(map(context.plausible, wanted)):
            continue
        if proof := _regrouped(context, goal, shared, pairs, wanted, direction, products=products):
            return proof
        if (tried := tried + 1) > context.effort - 1:
            break
    return None


def _regrouped(
    context: Context,
    goal: Term,
    shared: Term,
    pairs: Pairs,
    wanted: list[Term],
    direction: int,
    *,
    products: bool,
) -> Proof | None:
    """Each side equals the shared part joined with its halves of the pairs."""
    small, _, large = ordered(goal)
    op = "mul" if products else "add"
    sides = [call(op, shared, *(pair[::direction][i] for pair in pairs)) for i in (0, 1)]
    if goal in wanted or (proofs := context.deeper().prove_each(wanted)) is None:
        return None
    equations = [
        context.at(Effort.ROUTINE).fact(eq(*both)) for both in zip((small, large), sides, strict=True)
    ]
    if None in equations:
        return None
    opaque = (
        shared,
        *(part for pair in pairs for part in pair),
        *(s for s in (small, large) if s not in sides),
    )
    facts = [*map(Fact, wanted, proofs), *filter(None, equations)]
    proof = combine(context, goal, [Fact(fact.formula) for fact in facts], opaque)
    return proof and have(facts, proof)
