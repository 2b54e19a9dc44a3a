"""Shattering: the pseudo-dimension (Definitions 3.2 and 3.5), and the fat-shattering and VC dimensions."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.derivations.models.classes import FunctionClass, KernelClass, Row, expect
from symbolic_dkl.derivations.models.exact import Budget, Number, exact


@dataclass(frozen=True)
class Shattering:
    """Points, their thresholds, and for each pattern of signs the values there of a function that has it."""

    points: tuple[Hashable, ...]
    thresholds: Row
    witnesses: tuple[Row, ...]

    def __len__(self) -> int:
        return len(self.points)


@dataclass(frozen=True)
class _Cut:
    """A threshold at a point, and bit masks of the functions on either side."""

    column: int
    threshold: Fraction
    below: int
    above: int


def pseudo_shattering(model: FunctionClass | KernelClass) -> Shattering:
    """A largest pseudo-shattered set of points, or of pairs for kernels. No value equals its threshold."""
    expect(model, FunctionClass, KernelClass)
    functions = model.on_pairs() if isinstance(model, KernelClass) else model
    return _largest(functions, lambda values: ((a + b) / 2 for a, b in pairwise(values)), Fraction(0))


def pseudo_dimension(functions: FunctionClass) -> int:
    """The size of `pseudo_shattering(functions)`."""
    return len(pseudo_shattering(expect(functions, FunctionClass)))


def kernel_pseudo_dimension(kernels: KernelClass) -> int:
    """The size of `pseudo_shattering(kernels)`."""
    return len(pseudo_shattering(expect(kernels, KernelClass)))


def fat_shattering_dimension(functions: FunctionClass, margin: Number) -> int:
    """The most points shattered with every value at least `margin` from its threshold."""
    gap = exact(margin, "the margin")
    if gap <= 0:
        raise ClaimError(f"the margin is {gap}, but must be positive")
    return len(_largest(expect(functions, FunctionClass), lambda values: (v + gap for v in values), gap))


def vc_dimension(functions: FunctionClass) -> int:
    """The VC dimension of the sets on which the functions are positive."""
    return pseudo_dimension(expect(functions, FunctionClass).map(lambda value: int(value > 0)))


def _largest(
    functions: FunctionClass, thresholds: Callable[[list[Fraction]], Iterable[Fraction]], margin: Fraction
) -> Shattering:
    budget = Budget(f"{len(functions)} functions on {len(functions.points)} points")
    cuts = []
    for column, values in enumerate(zip(*functions.rows, strict=True)):
        for threshold in thresholds(sorted(set(values))):
            budget.spend(2 * len(values))
            low, high = threshold - margin, threshold + margin
            below = sum(1 << i for i, value in enumerate(values) if value <= low)
            above = sum(1 << i for i, value in enumerate(values) if value >= high)
            cuts.append(_Cut(column, threshold, below, above))
    everything = [(1 << len(functions)) - 1]
    chosen: list[_Cut] = []
    cells = everything
    while larger := _shatter(everything, cuts, len(chosen) + 1, budget):
        chosen, cells = larger
    return Shattering(
        tuple(functions.points[cut.column] for cut in chosen),
        tuple(cut.threshold for cut in chosen),
        tuple(tuple(functions.rows[cell.bit_length() - 1][cut.column] for cut in chosen) for cell in cells),
    )


def _shatter(
    cells: list[int], cuts: list[_Cut], count: int, budget: Budget
) -> tuple[list[_Cut], list[int]] | None:
    """`count` cuts at different points that split every cell in all ways, and the cells that result."""
    if count == 0:
        return [], cells
    budget.spend(2 * len(cuts) * len(cells))
    splits = ((cut, [cell & side for cell in cells for side in (cut.below, cut.above)]) for cut in cuts)
    # Each part must keep a function for every pattern on the points still to come.
    viable = [(cut, parts) for cut, parts in splits if min(map(int.bit_count, parts)) >= 1 << (count - 1)]
    for cut, parts in viable:
        found = _shatter(parts, [later for later in cuts if later.column > cut.column], count - 1, budget)
        if found:
            return [cut, *found[0]], found[1]
    return None
