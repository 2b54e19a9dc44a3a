"""Covering numbers (Definition 3.1). Centres belong to the class, and a distance of eps counts as covered."""

import math
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.derivations.models.classes import FunctionClass, KernelClass, expect, positions
from symbolic_dkl.derivations.models.exact import Budget, Number, exact, positive_integer


def covering_number(
    model: FunctionClass | KernelClass,
    eps: Number,
    *,
    sample: Iterable[Hashable] | None = None,
    n: int | None = None,
    p: float = math.inf,
) -> int:
    """The size of a smallest eps-cover on `sample`, or the most over all samples of `n` points.

    Samples may repeat points. With neither argument, the sample is every point once.
    For functions, d_p is the p-th root of the mean of |f - g|**p, and d_inf the maximum.
    For kernels, d_inf is the maximum over all i and j, and d_2**2 the sum over i < j divided by n**2.
    """
    expect(model, FunctionClass, KernelClass)
    radius = exact(eps, "eps")
    if radius < 0:
        raise ClaimError(f"eps is {radius}, but a radius cannot be negative")
    power = None if p == math.inf else positive_integer(p, "a finite p")
    if isinstance(model, KernelClass) and power not in (None, 2):
        raise ClaimError(f"kernels have the metrics p=2 and p=math.inf, not p={p}")
    if n is not None and sample is not None:
        raise ClaimError("give a sample or its size n, not both")
    size = f"{len(model)} members on {len(model.points)} points"
    budget = Budget(size if n is None else f"{size}, with samples of {n}")
    if n is None:
        samples: Iterable[Sequence[int]] = [positions(model, model.points if sample is None else sample)]
    else:
        samples = _samples(len(model.points), positive_integer(n, "n"), power, budget)
    return max(_smallest_cover(_balls(model, one, radius, power, budget), budget) for one in samples)


def _samples(points: int, n: int, power: int | None, budget: Budget) -> Iterable[Sequence[int]]:
    if power is None:
        # A maximum ignores repeats, and only grows with more points.
        budget.spend(math.comb(points, min(n, points)))
        return combinations(range(points), min(n, points))
    budget.spend(n * math.comb(points + n - 1, n))
    return combinations_with_replacement(range(points), n)


def _balls(
    model: FunctionClass | KernelClass,
    sample: Sequence[int],
    radius: Fraction,
    power: int | None,
    budget: Budget,
) -> list[int]:
    """For each member that differs on the sample, a bit mask of those within the radius."""
    if isinstance(model, FunctionClass):
        budget.spend(len(model) * len(sample))
        rows = [[row[i] for i in sample] for row in model.rows]
        divisor = len(sample)
    else:
        budget.spend(len(model) * len(sample) ** 2)
        pairs = list(combinations(sample, 2) if power else combinations_with_replacement(sample, 2))
        rows = [[gram[i][j] for i, j in pairs] for gram in model.grams]
        divisor = len(sample) ** 2
    scale = math.lcm(radius.denominator, *(value.denominator for row in rows for value in row))
    vectors = list(dict.fromkeys(tuple(int(value * scale) for value in row) for row in rows))
    budget.spend(math.comb(len(vectors), 2) * len(vectors[0]))
    reach = int(radius * scale) ** power * divisor if power else int(radius * scale)
    balls = [1 << i for i in range(len(vectors))]
    for (i, u), (j, v) in combinations(enumerate(vectors), 2):
        gaps = (abs(x - y) for x, y in zip(u, v, strict=True))
        if (sum(gap**power for gap in gaps) if power else max(gaps)) <= reach:
            balls[i] |= 1 << j
            balls[j] |= 1 << i
    return balls


def _smallest_cover(balls: list[int], budget: Budget) -> int:
    """Branch on the centres that can cover the member that has the fewest of them."""
    order = sorted(range(len(balls)), key=lambda i: balls[i].bit_count())
    best = len(balls)
    stack = [((1 << len(balls)) - 1, 0)]
    while stack:
        uncovered, used = stack.pop()
        budget.spend(len(balls))
        apart = _far_apart([balls[i] for i in order if uncovered >> i & 1])
        if used + len(apart) >= best:
            continue
        if not apart:
            best = used
            continue
        gains = {ball & uncovered for i, ball in enumerate(balls) if apart[0] >> i & 1}
        budget.spend(len(gains) ** 2)
        useful = [gain for gain in gains if not any(gain != other == gain | other for other in gains)]
        stack += [(uncovered & ~gain, used + 1) for gain in sorted(useful, key=int.bit_count)]
    return best


def _far_apart(balls: list[int]) -> list[int]:
    """Disjoint balls, the first among them. Each needs a centre of its own."""
    chosen, taken = [], 0
    for ball in balls:
        if not ball & taken:
            chosen.append(ball)
            taken |= ball
    return chosen
