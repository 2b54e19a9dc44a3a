"""Two sides of one shape: descend through the operations that they share, to the parts that differ."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import own_domain
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import conjuncts, eq, ge, gt, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, add, call, mul
from symbolic_dkl.prover.engine.arithmetic import Instance
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import have, proof_of
from symbolic_dkl.prover.engine.regrouping import as_goal
from symbolic_dkl.prover.engine.shapes import is_process, likeness, multiplicands, ordered, summands, without
from symbolic_dkl.prover.engine.subgoals import applied, chained, first_part, through
from symbolic_dkl.prover.engine.universals import uses_in
from symbolic_dkl.prover.engine.worlds import seems_false
from symbolic_dkl.prover.general.cancellation import cancelled
from symbolic_dkl.prover.general.signs import positive, signed

Split = tuple[tuple[Term, Term], tuple[Term, Term]]
# Other drivers compare these, and lose nothing.
_MONOTONE = ("Sum", "sum_over", "Integral", "Expectation", "mean_over", "conditional_mean", "Sup", "Inf")


def same_operation(context: Context, goal: Term) -> Proof | None:
    small, op, large = ordered(goal)
    if {small.op, large.op} & {"mul", "div"} and "add" not in (small.op, large.op):
        return _products(context, goal)
    if (small.op, small.name, len(small.args)) != (
        large.op,
        large.name,
        len(large.args),
    ) or small.op == "add":
        return None
    if op == "==":
        return _equal_arguments(context, goal)
    if small.op in FUNCTIONS and FUNCTIONS[small.op].direction:
        return same_function(context, goal)
    if small.op == "pow":
        return _powers(context, goal)
    if small.op in ("Min", "Max", "floor", "ceiling"):
        wanted = [call(op, a, b) for a, b in zip(small.args, large.args, strict=True) if a is not b]
        return through(context, goal, wanted, (*small.args, *large.args))
    if small.op == "Product":
        fact = applied(context, "termwise", small, large, op)
        return as_goal(context, fact, goal)
    return (
        None
        if small.op in _MONOTONE or op == "<"
        else through(context, goal, [eq(small, large)], (small, large))
    )


def same_monotone_function(context: Context, goal: Term) -> Proof | None:
    """One function, power or positive factor of both sides. To descend through it seldom loses anything."""
    left, right = goal.args
    shared = [factor for factor in multiplicands(left) if factor in multiplicands(right) and factor.free]
    if shared and "add" not in (left.op, right.op):
        return _products(context, goal) if context.ranges.holds(gt(mul(*shared), 0)) else None
    if left.op == right.op == "pow" and left.args[1] is right.args[1] and left.args[1].value is None:
        return _powers(context, goal)
    return same_function(context, goal)


def same_function(context: Context, goal: Term) -> Proof | None:
    """A strictly monotone function of both sides: comparing its arguments loses nothing."""
    left, right = goal.args
    if left.op != right.op or left.op not in FUNCTIONS or not (direction := FUNCTIONS[left.op].direction):
        return None
    compared = call(goal.op, *(*left.args, *right.args)[::direction])
    wanted = [*conjuncts(own_domain(left)), *conjuncts(own_domain(right)), compared]
    return through(context, goal, wanted, compared.args, Instance("monotone_function", (left, right)))


def descent(context: Context, goal: Term) -> Proof | None:
    """The same steps for a goal about plain numbers, which the drivers do not get."""
    if uses_in(goal) or goal.varies:
        return None
    shorter = cancelled(context, goal) if "add" in (side.op for side in goal.args) else goal
    if shorter.size < goal.size:
        return as_goal(context, context.deeper().fact(shorter), goal)
    return same_operation(context, goal) or term_by_term(context, goal) or factor_by_factor(context, goal)


def _equal_arguments(context: Context, goal: Term) -> Proof | None:
    left, right = goal.args
    if not left.args or any(arg.sort is Sort.FORMULA for arg in left.args):
        return None
    if not is_process(left):
        fact = applied(context, "congruence", left, right)
        return proof_of(fact)
    middle = left.with_args((left.args[0], *right.args[1:]))
    if middle is not left and not (ends := applied(context, "congruence", left, middle)):
        return None
    bodies = first_part(applied(context, "equal_bodies", middle, right))
    fact = bodies and chained(None if middle is left else ends, bodies)
    return proof_of(fact)


def _powers(context: Context, goal: Term) -> Proof | None:
    small, op, large = ordered(goal)
    (x, a), (y, b) = small.args, large.args
    if x is not y and a is not b:
        links = ([le(small, middle), call(op, middle, large)] for middle in (x**b, y**a))
        return _first(
            context,
            (lambda w=wanted: through(context, goal, w, (small, w[0].args[1], large)) for wanted in links),
        )
    if a is b and a.value == 2 and not positive(context, x):
        sizes = call("Abs", x), y if positive(context, y) else call("Abs", y)
        return through(context, goal, [call(op, *sizes)], (x, y))
    pivot = a if a is b else x - 1
    if not (sign := signed(context, pivot, strict=op == "<")):
        return None
    compared = call(op, *((x, y) if a is b else (a, b))[:: sign[0]])
    domain = (ge(x, 0), ge(y, 0), own_domain(small), own_domain(large)) if a is b else (gt(x, 0),)
    wanted = [sign[1].formula, *(part for formula in domain for part in conjuncts(formula)), compared]
    law = Instance("monotone_power", (small, large))
    proof = through(context.assuming(sign[1].formula), goal, wanted, (x, y, a, b, small, large), law)
    return proof and have([sign[1]], proof)


def _products(context: Context, goal: Term) -> Proof | None:
    small, op, large = ordered(goal)
    left, right, common = multiplicands(small), multiplicands(large), []
    for factor in tuple(left):
        if twin := [other for other in right if same(factor, other)][:1]:
            common.append(factor)
            left, right = without(left, [factor]), without(right, twin)
    if common:
        return _with_common_factor(context, goal, mul(*common), mul(*left), mul(*right))
    if op == "==":
        return None
    if len(left) == len(right) == 1 and all(side.op == "div" and side.args[0] is ONE for side in goal.args):
        x, y = small.args[1], large.args[1]
        return through(context, goal, [gt(y, 0), call(op, y, x)], (x, y))
    return None


def factor_by_factor(context: Context, goal: Term) -> Proof | None:
    """Two products: the factors that are most alike against each other, and the rest against the rest."""
    small, _, large = ordered(goal)
    splits = (
        _splits(multiplicands(small), multiplicands(large), mul) if "add" not in (small.op, large.op) else ()
    )
    return _first(context, (lambda s=split: _in_two_factors(context, goal, s) for split in splits))


def _with_common_factor(context: Context, goal: Term, shared: Term, a: Term, b: Term) -> Proof | None:
    op = ordered(goal)[1]
    shaped = call(op, call("mul", shared, a), call("mul", shared, b))
    if op == "==":
        fact = applied(context, "congruence", *shaped.args)
        return as_goal(context, fact, goal)
    if not (sign := signed(context, shared, strict=op == "<")):
        return None
    wanted = [sign[1].formula, call(op, *(a, b)[:: sign[0]])]
    proof = through(context.assuming(wanted[0]), goal, wanted, (shared, a, b), shaped=shaped)
    return proof and have([sign[1]], proof)


def _in_two_factors(context: Context, goal: Term, split: Split) -> Proof | None:
    (a, b), (c, d) = split
    op = ordered(goal)[1]
    if seems_false(context, le(a, b)) or seems_false(context, le(c, d)):
        return None
    for needed in ((a, d), (c, b)):
        if all(signs := [positive(context, factor, strict=op == "<") for factor in needed]):
            known = [sign for sign in signs if sign]
            wanted = [
                *(sign.formula for sign in known),
                *sorted((call(op, a, b), le(c, d)), key=lambda f: f.size),
            ]
            shaped = call(op, call("mul", a, c), call("mul", b, d))
            proof = through(context.assuming(*wanted[:2]), goal, wanted, (a, b, c, d), shaped=shaped)
            return proof and have(known, proof)
    return None


def term_by_term(context: Context, goal: Term) -> Proof | None:
    """Two sums: the terms that are most alike against each other, and the rest against the rest."""
    small, op, large = ordered(goal)

    def attempt(split: Split) -> Proof | None:
        (a, b), (c, d) = sorted(split, key=lambda pair: pair[0].size + pair[1].size)
        shaped = call(op, call("add", a, c), call("add", b, d))
        if op == "==":
            fact = applied(context, "congruence", *shaped.args)
            return as_goal(context, fact, goal)
        options = ([call(op, a, b), le(c, d)], [le(a, b), call(op, c, d)])[: 1 + (op == "<")]
        return next(
            filter(None, (through(context, goal, w, (a, b, c, d), shaped=shaped) for w in options)), None
        )

    splits = _splits(summands(small), summands(large), add)
    sorted_alike = (split for split in splits if all(a.is_number == b.is_number for a, b in split))
    return _first(context, (lambda s=split: attempt(s) for split in sorted_alike))


def _splits(left: Sequence[Term], right: Sequence[Term], join: Callable[..., Term]) -> Iterator[Split]:
    """Ways to part each side in two, the likeliest first: one against one, or against all like it."""
    pairs = sorted(product(left, right), key=lambda pair: -likeness(*pair))
    seen = set()
    for a, b in pairs[:2]:
        to_a = [y for y in right if max(left, key=lambda x: likeness(x, y)) is a]
        to_b = [x for x in left if max(right, key=lambda y: likeness(x, y)) is b]
        for ours, theirs in (([a], [b]), ([a], to_a), (to_b, [b])):
            rests = without(left, ours), without(right, theirs)
            split = (join(*ours), join(*theirs)), (join(*rests[0]), join(*rests[1]))
            if any(rests) and ours and theirs and frozenset(split) not in seen:
                seen.add(frozenset(split))
                yield split


def _first(context: Context, attempts: Iterator[Callable[[], Proof | None]]) -> Proof | None:
    for attempt in islice(attempts, 2 + context.effort):
        with context.search.at_most(context.search.steps * 2 // 3):
            if proof := attempt():
                return proof
    return None
