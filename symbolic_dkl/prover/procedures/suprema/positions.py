"""Which way a goal leans on its suprema. These are guesses: they choose a step, and never justify one."""

from collections.abc import Iterator

from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import ge, lt
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.core.theorems.suprema import EXTREMA
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.shapes import ordered, outer_subterms


def extrema(*roots: Term) -> list[Term]:
    """Those that stand under no binder and in no expectation."""
    return list(dict.fromkeys(node for root in roots if root.binders for node in _extrema_of(root)))


def _extrema_of(node: Term) -> Iterator[Term]:
    if node.op in EXTREMA:
        yield node
    elif node.bound is None and node.op not in (*OVER_OUTCOMES, "Converges", "Tends"):
        yield from extrema(*node.args)


def _sign(context: Context, factor: Term) -> int:
    if factor.value is not None:
        return -1 if factor.value < 0 else 1
    if extrema(factor) or context.quickly(ge(factor, 0)):
        return 1
    return -1 if context.quickly(ge(0, factor)) else 1


def _directions(context: Context, node: Term) -> list[int]:
    """For each argument, 1 if the node grows with it and -1 if it falls."""
    match node.op, node.args:
        case "neg", _:
            return [-1]
        case "mul", factors:
            signs = [_sign(context, factor) for factor in factors]
            return [sign * (-1) ** signs.count(-1) for sign in signs]
        case "div", (top, bottom):
            return [_sign(context, bottom), -_sign(context, top)]
        case "pow", (base, exponent):
            return [_sign(context, exponent), -1 if extrema(exponent) and context.quickly(lt(base, 1)) else 1]
    return [(FUNCTIONS[node.op].direction or 1) if node.op in FUNCTIONS else 1] * len(node.args)


def _leanings(context: Context, node: Term, direction: int) -> Iterator[tuple[Term, int]]:
    if extrema(node) and node.op != "Piecewise":
        yield node, direction
        if node.op not in EXTREMA:
            for arg, own in zip(node.args, _directions(context, node), strict=True):
                yield from _leanings(context, arg, direction * own)


def to_be_bounded(context: Context, goal: Term) -> list[Term]:
    """The suprema that the goal wants small and the infima that it wants large; and sizes of them, `Abs`."""
    small, _, large = ordered(goal)
    leanings = [*_leanings(context, small, 1), *_leanings(context, large, -1)]
    wanted = {"Sup": 1, "Abs": 1, "Inf": -1}
    found = [node for node, direction in leanings if wanted.get(node.op) == direction]
    # One that stands on both sides is more likely to cancel than to need a bound.
    return sorted(dict.fromkeys(found), key=lambda node: len({d for n, d in leanings if n is node}))


def has_other_processes(goal: Term) -> bool:
    """Whether a sum or an expectation may need a fact about every member at once."""
    return any(node.op in ("Sum", "Product", "Expectation") for node in outer_subterms(goal))
