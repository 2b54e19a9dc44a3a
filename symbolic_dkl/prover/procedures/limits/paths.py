"""Ways of approaching a point along which a limit may fail: each side, and sequences in step with a wave."""

from collections.abc import Iterator
from fractions import Fraction

from symbolic_dkl.core.semantics.meaning import instance
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    OO,
    PI,
    Term,
    add,
    bind,
    call,
    fresh,
    infinity,
    mul,
    subterms,
    term,
    var,
)
from symbolic_dkl.prover.procedures.limits.nearby import variable

_PERIODS = {"sin": 2 * PI, "cos": 2 * PI, "tan": 2 * PI, "floor": term(1), "ceiling": term(1)}
_PHASES = (Fraction(0), Fraction(1, 4), Fraction(1, 2), Fraction(3, 4), Fraction(1, 8))
_INVERSES = {"exp": "log(u)", "log": "exp(u)", "sqrt": "u**2"}


def sides_of(binder: Term) -> list[Term]:
    """The variable itself, from each side that the binder looks from."""
    x, point = variable(binder), binder.args[1]
    names = (binder.name,) if binder.name or infinity(point) else ("+", "-")
    return [bind("Limit", x, x, point, side=name) for name in names]


def sequences(binder: Term) -> Iterator[Term]:
    """Candidates only: some do not approach the point."""
    x, n = variable(binder), fresh(var("n", Sort.INTEGER), binder)
    if x.sort is Sort.INTEGER:
        for residue in range(4):
            yield bind("Limit", n, 12 * infinity(binder.args[1]) * n + residue, OO)
        return
    for node in subterms(binder.args[0], under_binders=False):
        if node.op in _PERIODS and x in node.free:
            for target in (_PERIODS[node.op] * (turns + phase) for turns in (n, -n) for phase in _PHASES):
                yield from (bind("Limit", n, root, OO) for root in _solutions(node.args[0], x, target))
    if infinity(binder.args[1]) and binder.op == "Eventually":
        # A negative number has no power halfway between integers, and gamma has poles at them.
        yield from (bind("Limit", n, infinity(binder.args[1]) * n + offset, OO) for offset in _PHASES[:3:2])


def _solutions(node: Term, x: Term, target: Term) -> list[Term]:
    """Solve `node == target` for a variable that occurs once, by undoing each operation."""
    places = [place for place, arg in enumerate(node.args) if x in arg.free]
    if len(places) != 1:
        return [target] if node is x else []
    (place,) = places
    others = (*node.args[:place], *node.args[place + 1 :])
    match node.op, place:
        case "add", _:
            targets = [target - add(*others)]
        case "mul", _:
            targets = [target / mul(*others)]
        case "neg", _:
            targets = [-target]
        case "Abs", _:
            targets = [target, -target]
        case "div", _:
            targets = [others[0] / target if place else target * others[0]]
        case "pow", 0:
            targets = [root := call("Abs", target) ** (1 / others[0]), -root]
        case "pow", 1:
            targets = [call("log", target) / call("log", others[0])]
        case op, _:
            targets = [instance(_INVERSES[op], target)] if op in _INVERSES else []
    return [root for each in targets for root in _solutions(node.args[place], x, each)]
