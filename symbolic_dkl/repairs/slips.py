"""Proposals that undo one slip of the pen."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, islice

from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, ONE, Term, call, infinity, make, mul, substitute, term
from symbolic_dkl.numerics.solving import folded
from symbolic_dkl.prover.engine.indices import tidy_term
from symbolic_dkl.repairs.places import Place, places, proposals
from symbolic_dkl.repairs.trials import Proposal
from symbolic_dkl.repairs.units import ties

_PARTNERS = {"floor": "ceiling", "Min": "Max", "sin": "cos", "sinh": "cosh", "erf": "erfc"}
_PARTNERS |= {second: first for first, second in _PARTNERS.items()}
# Of all the variants whose units are compared: this work is not counted in steps.
_MOST_NODES = 30_000


def slips(claim: Claim, formulas: Iterable[Term], *, signs_only: bool = False) -> Iterator[Proposal]:
    """One changed sign, number, factor, exponent, function, index or end; the smallest kinds first."""
    every = (_numbers, _functions, _signs, _indices, _factors, _powers, _swaps, _names)
    return _changed(claim, formulas, (_functions, _signs, _indices) if signs_only else every)


def of_units(claim: Claim) -> list[Proposal]:
    """Changed powers and swapped factors after which more of the units are free; the best first."""
    formulas = (claim.goal, *(one for one in claim.given if len(one.free) > 1))
    before = ties(claim)
    most = _MOST_NODES // sum(one.size for one in (claim.goal, *claim.given)) if before else 0
    found = {
        one: ties(one.claim) for one in islice(_changed(claim, formulas, (_powers, _swaps, _names)), most)
    }

    def rank(one: Proposal) -> tuple[int, bool]:
        """The left side is mostly the subject of the claim."""
        return found[one], one.claim.goal.args[0] is not claim.goal.args[0]

    return sorted((one for one in found if found[one] < before), key=rank)


def _changed(
    claim: Claim, formulas: Iterable[Term], changes: Iterable[Callable[[Place], Iterator[Term]]]
) -> Iterator[Proposal]:
    spots = [place for formula in formulas for place in places(formula) if not _is_fixed(claim, place)]
    return proposals(claim, ((spot, new) for change in changes for spot in spots for new in change(spot)))


def _is_fixed(claim: Claim, place: Place) -> bool:
    """The subject of the claim is no slip: an integral, a limit, or a name that a hypothesis is about."""
    node = place.node
    if infinity(node) or not (node.is_number or node.sort is Sort.VECTOR):
        return True
    if place.chain[0] is not claim.goal and place.path == (0,) and node.op in NAMED:
        return True
    return any(parent.op in ("Integral", "Limit", "Derivative") for parent, _ in place.ancestors)


def _numbers(place: Place) -> Iterator[Term]:
    node, parent = place.node, place.chain[-2]
    if parent.op in ("Sum", "Product") and place.path[-1]:
        yield from (folded(node + 1), folded(node - 1))
    elif (value := node.value) is not None:
        nearby = [value + 1, value - 1, value + 2, value - 2] if value.denominator == 1 else []
        for other in dict.fromkeys((value / 2, value * 2, *nearby, value * 4, value / 4)):
            if other and other != value and (other.denominator == 1 or parent.op != "div"):
                yield term(other)


def _functions(place: Place) -> Iterator[Term]:
    if (node := place.node).op in _PARTNERS:
        yield make(_PARTNERS[node.op], node.args)


def _signs(place: Place) -> Iterator[Term]:
    node, parent = place.node, place.chain[-2]
    # Any inequality can be made true by negating enough of it, or of a step size in it.
    is_equation = place.chain[0].op == "=="
    is_defined = parent.op == "==" and parent.args[0].op == "var"
    if is_equation and node.value != 0 and parent.op in ("add", "exp", "==") and not is_defined:
        yield folded(-node)
    is_difference = node.op == "add" and len(node.args) == 2 and node.args[1].op == "neg"
    if is_difference and (is_equation or place.path[1:]):
        yield node.args[1].args[0] - node.args[0]


def _factors(place: Place) -> Iterator[Term]:
    node, parent = place.node, place.chain[-2]
    if node.value is not None or node.bound is not None or parent.op == "index":
        return
    if parent.op != "mul" and node.op != "neg":
        yield folded(2 * node)
        yield node.args[0] / folded(2 * node.args[1]) if node.op == "div" else node / 2
    if node.op == "var" and node.is_number:
        yield from (call("Abs", node), node + 1, node - 1)


def _indices(place: Place) -> Iterator[Term]:
    if place.chain[-2].op == "index":
        yield from (tidy_term(place.node + 1), tidy_term(place.node - 1))


def _powers(place: Place) -> Iterator[Term]:
    node, parent = place.node, place.chain[-2]
    if node.value is not None or parent.op in ("pow", "sqrt", "index") or not node.is_number:
        return
    if node.op == "sqrt":
        yield node.args[0]
    elif node.op == "pow" and (power := node.args[1].value):
        yield from (folded(node.args[0] ** term(other)) for other in (power - 1, power + 1, -power) if other)
    elif node.op not in ("mul", "neg"):
        yield from (node**2, call("sqrt", node))


def _swaps(place: Place) -> Iterator[Term]:
    """A factor, or one of each, on the other side of the fraction bar."""
    node = place.node
    if node.op in ("mul", "div") and (place.chain[-2].op not in ("mul", "div") or node.op == "div"):
        above, below = _fraction(node)
        movable = [one for one in (*above, *below) if one.value is None and one.is_number]
        for moved in (*combinations(movable, 1), *combinations(movable, 2)):
            top = mul(*(one for one in above if one not in moved), *(one for one in below if one in moved))
            bottom = mul(*(one for one in above if one in moved), *(one for one in below if one not in moved))
            yield folded(top / bottom)


def _names(place: Place) -> Iterator[Term]:
    """Two names in each other's place, throughout a side."""
    for x, y in combinations(sorted(place.node.free, key=str), 2) if not place.path[1:] else ():
        if x.sort is y.sort and x.random == y.random:
            yield substitute(place.node, {x: y, y: x})


def _fraction(node: Term) -> tuple[list[Term], list[Term]]:
    """The factors above the bar, and those below it."""
    if node.op not in ("mul", "div"):
        return [] if node is ONE else [node], []
    parts = [_fraction(arg)[:: -1 if node.op == "div" and at else 1] for at, arg in enumerate(node.args)]
    return [one for above, _ in parts for one in above], [one for _, below in parts for one in below]
