"""What follows where a hypothesis says that a point minimises a function on the whole space."""

from collections.abc import Iterator

from symbolic_dkl.core.algebra.regrouping import PLAIN, written
from symbolic_dkl.core.syntax.logic import conjuncts, for_all, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, add, bind, body_at, call, substitute, term
from symbolic_dkl.prover.engine.context import Context, Tactic
from symbolic_dkl.prover.engine.laws import at_values
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.regrouping import regrouped
from symbolic_dkl.prover.engine.shapes import ordered, pointwise_parts
from symbolic_dkl.prover.engine.subgoals import shown

_STEPS_FOR_CONVEXITY = 900


def _is_comparison(fact: Term) -> bool:
    return fact.op == "ForAll" and not fact.args[1:] and fact.args[0].op in ("<=", ">=")


def _minimised(context: Context) -> Iterator[tuple[Fact, Term, Term, Term]]:
    """Each such hypothesis in the words of the rows, with the variable, the function's body and the point."""
    for fact in context.facts:
        if _is_comparison(fact) and (x := fact.bound) is not None and x.sort is Sort.VECTOR:
            least, _, body = ordered(fact.args[0])
            points = (p for p in pointwise_parts(least) if p.kind == x.kind and x not in least.free)
            for point in [p for p in points if same(substitute(body, {x: p}), least)][:1]:
                wanted = for_all(x, TRUE, le(substitute(body, {x: point}), body))
                if restated := regrouped(context, Fact(fact), wanted):
                    yield restated, x, body, point


def _modulus(context: Context, x: Term, body: Term) -> Term:
    """A guess at how strongly convex it is, from its terms."""
    known = {
        body_at(f, x): f.args[1]
        for f in context.facts
        if f.op == "StronglyConvex" and f.bound and x.fits(f.bound)
    }
    known[call("norm", x) ** 2] = term(2)
    parts = []
    for monomial, c in PLAIN.poly(body).items():
        moving = tuple(power for power in monomial if x in power[0].free)
        if modulus := known.get(written({moving: c / c})):
            parts.append(written({tuple(p for p in monomial if p not in moving): c}) * modulus)
    return PLAIN.form(add(*parts))


def consequences(context: Context, prove: Tactic) -> list[Fact]:
    """The gradient vanishes there, and a strongly convex function grows from there."""
    found = []
    for fact, x, body, point in _minimised(context):
        there = context.assuming(fact.formula)
        own = [at_values(there, "gradients.fermat", prove, f=(x, body), x=point)]
        if (mu := _modulus(context, x, body)).value != 0:
            # The minimiser is no help with that, and would be looked at again.
            others = context.only(other for other in context.facts if not _is_comparison(other))
            if strong := others.briefly(_STEPS_FOR_CONVEXITY, shown, bind("StronglyConvex", x, body, mu)):
                growth = at_values(
                    there.assuming(strong.formula), "gradients.growth", f=(x, body), x=point, mu=mu
                )
                own += [Fact(growth.formula, have([strong], growth.proof))] if growth else []
        found += [Fact(conjuncts(new.formula)[-1], have([fact], new.proof)) for new in own if new]
    return found
