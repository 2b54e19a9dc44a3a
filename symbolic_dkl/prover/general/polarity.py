"""Which way a term leans on its parts. These are guesses: they choose a step, and never justify one."""

from collections.abc import Iterator

from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import le, lt
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.shapes import is_process, ordered


def _sign(context: Context, factor: Term) -> int:
    if factor.op == "neg":
        return -_sign(context, factor.args[0])
    return -1 if factor.value != 0 and context.ranges.holds(le(factor, 0)) else 1


def directions(context: Context, node: Term) -> list[int]:
    """For each argument, 1 if the node grows with it, -1 if it falls, and 0 if neither is likely."""
    match node.op, node.args:
        case "neg", _:
            return [-1]
        case "mul", factors:
            signs = [_sign(context, factor) for factor in factors]
            return [sign * (-1) ** signs.count(-1) for sign in signs]
        case "div", (top, bottom):
            return [_sign(context, bottom), -_sign(context, top)]
        case "pow", (base, exponent):
            return [_sign(context, exponent), -1 if context.ranges.holds(lt(base, 1)) else 1]
        case op, args if op in ("add", "Min", "Max", "floor", "ceiling"):
            return [1] * len(args)
    if is_process(node) and node.op not in (
        "Variance",
        "variance_over",
        "conditional_variance",
        "Derivative",
    ):
        return [1] + [0] * (len(node.args) - 1)
    return [FUNCTIONS[node.op].direction if node.op in FUNCTIONS else 0] * len(node.args)


def leanings(context: Context, goal: Term) -> list[tuple[Term, int]]:
    """The parts outside binders, outer ones first: with 1 if the goal wants it small, and -1 if large."""

    def walk(node: Term, direction: int) -> Iterator[tuple[Term, int]]:
        yield node, direction
        for arg, own in () if is_process(node) else zip(node.args, directions(context, node), strict=True):
            if own and arg.value is None and arg.is_number:
                yield from walk(arg, direction * own)

    small, _, large = ordered(goal)
    return [*walk(small, 1), *walk(large, -1)]
