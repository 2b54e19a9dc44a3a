"""The bounds as formulas, where a parameter, the depth or a setting is a symbol."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import ONE, OO, ZERO, Term, call
from symbolic_dkl.kernels.bounds.statements import STATES, Bound, Hypothesis, Stated, names, stated
from symbolic_dkl.kernels.catalogue import fails
from symbolic_dkl.kernels.depth import analyse
from symbolic_dkl.kernels.depth.blocks import exact_diagonal, has_symbolic_depth
from symbolic_dkl.kernels.folding import folded
from symbolic_dkl.kernels.layering import layering
from symbolic_dkl.kernels.slopes import slope
from symbolic_dkl.kernels.spec import FromInput, Repeat, Spec, contains, text
from symbolic_dkl.kernels.validity import validity
from symbolic_dkl.kernels.validity.facts import compared, follows
from symbolic_dkl.kernels.validity.forms import expression
from symbolic_dkl.language.sympy_terms import from_sympy


@dataclass
class Sizes:
    """Formulas for the layers so far. None is one that has no short formula."""

    given: tuple[Term, ...]
    received: Term | None
    count: Term = ZERO
    diagonals: list[Term | None] = field(default_factory=list)
    # Of the layers after the first.
    slopes: list[Term | None] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, layer: Spec) -> None:
        if isinstance(layer, Repeat):
            self.add_repeat(layer)
            return
        if has_symbolic_depth(layer):
            raise ClaimError(f"{text(layer)} counts as one layer, so the depth inside it must be a number")
        square = None if contains(layer, FromInput) else self.received
        if self.count is not ZERO:
            self.slopes.append(square and self.slope(layer, square))
        self.received = square and exact_diagonal(layer, square)
        self.diagonals.append(self.received)
        self.count = _tidy(self.count + 1)

    def add_repeat(self, node: Repeat) -> None:
        """Once a repeat keeps the diagonal, all later ones have the same constants."""
        block, count = layering(node.spec), self.count
        for _ in range(2):
            before = self.received
            for layer in block:
                self.add(layer)
        if self.received is not before:
            self.received = None
            self.diagonals.append(None)
            self.slopes.append(None)
        self.count = _tidy(count + len(block) * node.depth)
        self.notes.append(f"The constants are upper bounds for a whole {node.depth} >= 2.")

    def slope(self, layer: Spec, square: Term) -> Term | None:
        """A valid layer is steepest where x = y."""
        if validity(layer, self.given).verdict != "proved":
            return None
        with suppress(ClaimError):
            return exact_diagonal(slope(layer), square)
        return OO if analyse(layer, self.given).lipschitz == "oo" else None

    def largest(self, values: list[Term | None]) -> Term | None:
        kept: list[Term] = []
        for value in dict.fromkeys(values):
            if value is None or value is OO:
                return None
            if not any(follows(compared(other, ">=", value), self.given) for other in kept):
                kept = [
                    *(other for other in kept if not follows(compared(value, ">=", other), self.given)),
                    value,
                ]
        return call("Max", *kept) if kept[1:] else kept[0]


def in_formulas(
    counted: list[Spec], settings: Mapping[str, Term], given: tuple[Term, ...], valid: bool
) -> tuple[list[Bound], list[str]]:
    """The bounds, and notes. A constant without a formula stays in them under its name."""
    sizes = Sizes(given, _tidy(settings["radius"] ** 2))
    for layer in counted:
        sizes.add(layer)
    top, largest = sizes.received, sizes.largest(sizes.diagonals)
    # Any positive number bounds the slopes when there are none.
    rho = sizes.largest([value for value in sizes.slopes if value is not ZERO] or [ONE])
    common = {**settings, "l": sizes.count}
    of_maps = {"A": largest, "rho": rho, "max_lipschitz": rho, "S": rho and _growth(rho, sizes.count)}
    found = []
    for bound in stated():
        square = largest if bound.version == "printed" else top
        own = of_maps if bound.covers else {"A": square and _tidy(call("sqrt", square))}
        own |= {"diagonal": top, "diagonal_max": largest, "max_value": largest if valid else None}
        values = {name: value for name, value in {**common, **own}.items() if value is not None}
        found.append(_bound(bound, values, sizes))
    if missing := sorted(
        {name for bound in found for name, value in bound.constants.items() if value is None}
    ):
        sizes.notes.append(f"No formula was found for {', '.join(missing)}: give numbers to get a value.")
    return found, list(dict.fromkeys(sizes.notes))


def _tidy(value: Term) -> Term:
    return from_sympy(expression(value))


def _growth(rho: Term, count: Term) -> Term:
    if rho.value is not None:
        return count if rho is ONE else _tidy((rho**count - 1) / (rho - 1))
    if count.value is not None and count.value <= 8:
        return _tidy(sum((rho**power for power in range(1, int(count.value))), ONE))
    return call("Piecewise", count, compared(rho, "==", 1), (rho**count - 1) / (rho - 1))


def _instance(claim: Term, values: Mapping[str, Term]) -> Term:
    """All at once, since a parameter of the kernel may share a name with one of the theorem."""
    parts = {part: values[name] for name, part in names(claim).items() if name in values}

    def walk(node: Term) -> Term:
        return parts.get(node) or node.with_args(map(walk, node.args))

    return walk(claim)


def _hypothesis(claim: Term, bound: Stated, values: Mapping[str, Term], sizes: Sizes) -> Hypothesis:
    if claim.binders and "S" in names(claim) and "S" in values:
        return Hypothesis(str(claim), "holds", "S is that sum")
    if "max_lipschitz" in names(claim) and OO in sizes.slopes:
        return Hypothesis(str(claim), "broken", "a layer has no finite Lipschitz constant")
    for name in names(claim):
        if name not in values:
            return Hypothesis(
                str(claim), "unchecked", f"{name}: {bound.meanings.get(name, 'it has no formula')}"
            )
    instance = _instance(claim, values)
    relevant = tuple(fact for fact in sizes.given if not fact.free.isdisjoint(instance.free))
    holds = follows(instance, relevant) or (False if fails(instance) else None)
    return Hypothesis(str(claim), STATES[holds], f"here, {instance}")


def _bound(bound: Stated, values: Mapping[str, Term], sizes: Sizes) -> Bound:
    return Bound(
        bound.id,
        bound.version,
        bound.status,
        str(bound.excess),
        {name: str(values[name]) if name in values else None for name in bound.constants},
        value=None,
        exceeds_one=None,
        least_n=None,
        hypotheses=tuple(_hypothesis(claim, bound, values, sizes) for claim in bound.given),
        expression=str(folded(_instance(bound.excess, values))),
    )
