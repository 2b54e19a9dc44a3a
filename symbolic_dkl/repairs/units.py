"""Dimensional analysis. A missing square or a swapped factor ties together units that were independent."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from flint import fmpq_mat

from symbolic_dkl.core.enclosures.balls import exact
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, infinity

# The power of each name's unit. None fits any unit, as 0 does.
Unit = dict[str, Fraction] | None
# The power to which each takes the unit of its first argument.
_POWERS = {"sqrt": Fraction(1, 2), "Variance": Fraction(2)} | dict.fromkeys(
    ("neg", "Abs", "norm", "Expectation", "Sum", "Sup", "Inf", "Limit"), Fraction(1)
)


def ties(claim: Claim) -> int:
    """How many independent equations the units of its names must meet."""
    equations: list[Unit] = []
    # A bound such as `n >= 1` says nothing of how the formulas scale.
    for formula in (claim.goal, *(one for one in claim.given if len(one.free) > 1)):
        _unit(formula, equations)
    rows = [row for row in equations if row]
    names = sorted({name for row in rows for name in row})
    return int(fmpq_mat([[exact(row.get(name, 0)) for name in names] for row in rows]).rank()) if rows else 0


def _product(factors: Iterable[tuple[Unit, Fraction | int]]) -> Unit:
    total: Counter[str] = Counter()
    for unit, power in factors:
        if unit is None:
            return None
        total.update({name: power * own for name, own in unit.items()})
    return {name: Fraction(power) for name, power in total.items() if power}


def _unit(node: Term, equations: list[Unit]) -> Unit:
    if node.value == 0 or infinity(node):
        return None
    if node.op in NAMED:
        return {node.name: Fraction(1)}
    parts = [_unit(arg, equations) for arg in node.args]
    if node.op in ("add", "Min", "Max", "Piecewise", *RELATIONS):
        known = [part for part in parts if part is not None]
        equations += [_product([(known[0], 1), (other, -1)]) for other in known[1:]]
        return known[0] if known and node.sort is not Sort.FORMULA else None
    if node.op in ("mul", "inner", "div"):
        return _product((part, -1 if node.op == "div" and place else 1) for place, part in enumerate(parts))
    if (power := node.args[1].value if node.op == "pow" else _POWERS.get(node.op)) is not None:
        return _product([(parts[0], power)])
    equations += parts  # Any other function takes and gives pure numbers.
    return None if node.sort is Sort.FORMULA else {}
