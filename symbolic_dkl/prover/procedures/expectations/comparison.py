"""A comparison that is linear in its expectations, from the same comparison at every outcome."""

from collections.abc import Iterator

from symbolic_dkl.core.syntax.logic import conjuncts, eq
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, mul, subterms
from symbolic_dkl.core.theorems.expectations import Parts, times
from symbolic_dkl.core.theorems.sums import is_infinite
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact, by, have
from symbolic_dkl.prover.procedures.expectations.existence import applied
from symbolic_dkl.prover.procedures.expectations.outcomes import moments


def linear_parts(side: Term) -> Parts | None:
    """Coefficients and bodies, if the term is a combination of expectations and constants."""
    if side.varies:
        return None
    if not moments(side):
        return ((ONE, side),)
    scale, inner = ONE, [arg for arg in side.args if moments(arg)]
    match side.op:
        case "Expectation":
            return ((ONE, side.args[0]),)
        case "add":
            pieces = [linear_parts(arg) for arg in side.args]
            return None if None in pieces else tuple(part for piece in pieces for part in piece or ())
        case "neg":
            scale = -ONE
        case "mul" if len(inner) == 1 and side.args.count(inner[0]) == 1 and side.sort is not Sort.VECTOR:
            scale = mul(*(arg for arg in side.args if arg is not inner[0]))
        case "div" if not moments(side.args[1]):
            scale = 1 / side.args[1]
        case _:
            return None
    parts = linear_parts(inner[0])
    return parts and tuple((times(scale, c), body) for c, body in parts)


def gathered(context: Context, goal: Term) -> Iterator[Fact]:
    """Equations that turn each sum of expectations into the expectation of a sum."""
    for node in subterms(goal, under_binders=False) if moments(goal) else ():
        if node.op == "Sum" and node.args[0].op == "Expectation":
            total = node.with_args((node.args[0].args[0], *node.args[1:]))
            if not is_infinite(total) and (law := applied(context, "expectation_of_sum", total)):
                equation = conjuncts(law.formula)[0]
                mirror = by("mirroring", equation, eq(node, equation.args[0]))
                yield Fact(mirror.formula, have([law], mirror.proof))


def from_outcomes(context: Context, goal: Term, steps: int) -> Fact | None:
    """The goal up to the arrangement of its coefficients, by comparing the whole bodies."""
    left, right = map(linear_parts, goal.args)
    if goal.op == "!=" or left is None or right is None:
        return None
    return applied(context, "monotonicity_of_expectation", left, right, goal.op, steps=steps)
