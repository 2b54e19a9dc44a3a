"""The fundamental theorem, parts, substitution and Fubini's theorem, at the terms that a goal mentions."""

from collections.abc import Iterator
from itertools import combinations, islice, permutations

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.syntax.logic import between, eq, gt
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, bind, body_at, infinity, mul, substitute, variables
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import at_values
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.shapes import multiplicands, pointwise_parts, processes, without
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.engine.universals import uses_in
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.estimates import estimated, known_bounds
from symbolic_dkl.prover.general.integrals.convergence import opened, primitives
from symbolic_dkl.prover.general.integrals.integrands import by_integrands
from symbolic_dkl.prover.general.integrals.pieces import integrals_in, is_abstract, is_before
from symbolic_dkl.prover.general.rewriting import Rewriter
from symbolic_dkl.prover.general.signs import signed

_MOST_TRIES = 2


def by_an_identity(context: Context, goal: Term) -> Proof | None:
    context = context.deeper()
    for law in (_by_parts, _fundamental, _fubini, _substitution) if context.depth <= 3 else ():
        for fact in islice(filter(None, law(context, goal)), _MOST_TRIES):
            # The conclusion also says that its integrals exist.
            there = context.assuming(fact.formula)
            with context.search.at_most(context.search.steps * 2 // 3):
                proof = from_lemmas(there, goal, [Fact(fact.formula)]) or by_integrands(
                    there, goal, fact.formula
                )
                if proof:
                    return have([fact], proof)
    return None


def _slope(t: Term, value: Term) -> Term:
    return bind("Derivative", t, value, t) if is_abstract(value) else derivative(value, t)


def _fundamental(context: Context, goal: Term) -> Iterator[Fact | None]:
    """Over the ranges of the goal's integrals, or else between the points at which it has the function."""
    for x, value in primitives(context, goal):
        names = {use.name for use in uses_in(value)}
        uses = (part for part in pointwise_parts(goal) if part.op == "apply" and part.name in names)
        points = dict.fromkeys(use.args[-1] for use in uses if use.args[-1].is_number)
        pairs = (pair if is_before(context, *pair) else pair[::-1] for pair in combinations(points, 2))
        t = context.fresh(x, goal, value)
        primitive = substitute(value, {x: t})
        for a, b in dict.fromkeys((*(integral.args[1:] for integral in integrals_in(goal)), *pairs)):
            if not infinity(a) and not infinity(b):
                rate = (t, _slope(t, primitive))
                yield at_values(context, "integration.antiderivative", F=(t, primitive), f=rate, a=a, b=b)


def _by_parts(context: Context, goal: Term) -> Iterator[Fact | None]:
    for integral in integrals_in(goal):
        (t, body), (a, b) = opened(context, integral, goal), integral.args[1:]
        factors = multiplicands(body)
        for rate in (factor for factor in factors if factor.op == "Derivative" and factor.args[1] is t):
            if t in (first := mul(*without(factors, [rate]))).free and not infinity(a) and not infinity(b):
                functions = {"F": first, "f": _slope(t, first), "G": body_at(rate, t), "g": rate}
                values = {name: (t, value) for name, value in functions.items()}
                yield at_values(context, "integration.by_parts", a=a, b=b, **values)


def _fubini(context: Context, goal: Term) -> Iterator[Fact | None]:
    for outer in (node for node in processes(goal) if node.op in ("Integral", "Expectation")):
        s, inner = opened(context, outer, goal) if outer.bound else (ZERO, outer.args[0])
        if inner.op != "Integral" or any(s in end.free for end in inner.args[1:]):
            continue
        (t, body), (low, high) = opened(context, inner, goal, s), inner.args[1:]
        guess = estimated(context, body, -1, known_bounds(context, outer))
        is_constant = guess.free <= set(variables(*context.facts)) and not guess.varies
        for least in (ZERO, guess) if is_constant else (ZERO,):
            if outer.bound:
                a, b = outer.args[1:]
                yield at_values(
                    context, "integration.fubini", f=(s, t, body), a=a, b=b, c=low, d=high, M=least
                )
            elif infinity(high):
                yield at_values(context, "integration.fubini_for_means.tail", Y=(t, body), a=low)
            else:
                yield at_values(context, "integration.fubini_for_means", Y=(t, body), a=low, b=high, M=least)


def _substitution(context: Context, goal: Term) -> Iterator[Fact | None]:
    """The argument of a function in one integrand is the variable of another integral."""
    for integral, other in permutations(filter(is_abstract, integrals_in(goal)), 2):
        t, body = opened(context, integral, goal)
        arguments = (arg for use in uses_in(body) for arg in use.args if t in arg.free and arg is not t)
        for inner in dict.fromkeys(arg for arg in arguments if not is_abstract(arg) and not arg.binders):
            yield _substituted(context, integral, other, t, inner)


def _substituted(context: Context, integral: Term, other: Term, t: Term, inner: Term) -> Fact | None:
    body, (low, high) = body_at(integral, t), integral.args[1:]
    inside, rate = context.assuming(between(low, t, high, strictly=True)), derivative(inner, t)
    if not (sign := signed(inside, rate, strict=True)):
        return None
    image = bind("Integral", t, body_at(other, inner) * (sign[0] * rate), low, high)
    # The signs are only for guessing the constant between the two.
    ratio = inside.assuming(*(gt(use, 0) for use in uses_in(body))).simplified(body / image.args[0])[0]
    args = (image, t, inner, sign[0], other)
    moved = (
        None
        if t in ratio.free
        else applied(context, "integration_by_substitution", *args, then=Context.prove)
    )
    scaled = moved and applied(
        context.assuming(moved.formula), "integral_linearity", integral, ((ratio, image),)
    )
    if not moved or not scaled:
        return None
    wanted = eq(integral, ratio * other)
    proof = from_lemmas(context, wanted, [Fact(fact.formula.args[-1]) for fact in (moved, scaled)])
    return Fact(wanted, have([moved, scaled], proof)) if proof else None


def by_unit_steps(context: Context, goal: Term) -> Proof | None:
    """Beside a sum, an integral between integers is a sum too."""

    def step(there: Context, integral: Term) -> Fact | None:
        m, n = integral.args[1:]
        return at_values(there, "integration.steps", f=opened(there, integral), m=m, n=n)

    whole = [
        i for i in integrals_in(goal) if is_abstract(i) and all(e.sort is Sort.INTEGER for e in i.args[1:])
    ]
    has_sum = any(node.op == "Sum" and node.args[0].op != "Integral" for node in processes(goal))
    return Rewriter(step, whole.__contains__).on_goal(context, goal) if whole and has_sum else None
