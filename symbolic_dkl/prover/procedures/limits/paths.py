"""Ways of approaching a point along which a limit may fail: each side, and sequences in step with a wave."""

from collections.abc import Iterator
from fractions import Fraction

from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    OO,
    PI,
    Term,
    bind,
    fresh,
    infinity,
    subterms,
    term,
    var,
)
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.shapes import negated
from symbolic_dkl.prover.procedures.limits.nearby import variable

_PERIODS = {"sin": 2 * PI, "cos": 2 * PI, "tan": 2 * PI, "floor": term(1), "ceiling": term(1)}
_PHASES = (Fraction(0), Fraction(1, 4), Fraction(1, 2), Fraction(3, 4), Fraction(1, 8))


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
                # An odd power takes its negative values at the opposites of its roots.
                roots = solutions(node.args[0], target, x)
                yield from (
                    bind("Limit", n, root, OO) for root in dict.fromkeys((*roots, *map(negated, roots)))
                )
    if infinity(binder.args[1]) and binder.op == "Eventually":
        # A negative number has no power halfway between integers, and gamma has poles at them.
        yield from (bind("Limit", n, infinity(binder.args[1]) * n + offset, OO) for offset in _PHASES[:3:2])
