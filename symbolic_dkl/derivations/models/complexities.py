"""Rademacher and chaos complexity (Definitions 3.3 and 3.4), by summing over all signs and samples."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from operator import mul

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.derivations.models.classes import FunctionClass, KernelClass, expect, positions
from symbolic_dkl.derivations.models.exact import MAX_OPERATIONS, Budget, Number, exact, positive_integer

Distribution = Mapping[Hashable, Number]


def rademacher_complexity(
    functions: FunctionClass,
    *,
    sample: Iterable[Hashable] | None = None,
    n: int | None = None,
    distribution: Distribution | None = None,
) -> Fraction:
    """E sup |sum of e_i f(x_i)| / n, on `sample` or averaged over `n` independent draws.

    With neither, the sample is every point once. Draws are uniform unless `distribution` gives probabilities.
    """
    return _complexity(expect(functions, FunctionClass), sample, n, distribution)


def chaos_complexity(
    kernels: KernelClass,
    *,
    sample: Iterable[Hashable] | None = None,
    n: int | None = None,
    distribution: Distribution | None = None,
) -> Fraction:
    """E sup |sum over i < j of e_i e_j K(x_i, x_j)| / n, with the arguments of `rademacher_complexity`."""
    return _complexity(expect(kernels, KernelClass), sample, n, distribution)


def _complexity(
    model: FunctionClass | KernelClass,
    sample: Iterable[Hashable] | None,
    n: int | None,
    distribution: Distribution | None,
) -> Fraction:
    if n is None:
        if distribution is not None:
            raise ClaimError("a distribution needs the number of draws, n")
        chosen = positions(model, model.points if sample is None else sample)
        _afford(model, len(chosen), 1)
        return _empirical(model, chosen)
    if sample is not None:
        raise ClaimError("give a sample or its size n, not both")
    n = positive_integer(n, "n")
    weights = _weights(model, distribution)
    _afford(model, n, math.comb(len(weights) + n - 1, n))
    draws = combinations_with_replacement(weights, n)
    return sum((_probability(draw, weights) * _empirical(model, draw) for draw in draws), Fraction(0))


def _afford(model: FunctionClass | KernelClass, n: int, samples: int) -> None:
    terms = n if isinstance(model, FunctionClass) else math.comb(n, 2)
    patterns = 2 ** min(n - 1, MAX_OPERATIONS.bit_length())
    size = f"{len(model)} members, 2**{n} patterns of signs and {samples:,} sample{'s' * (samples > 1)}"
    Budget(size).spend(samples * patterns * (len(model) + 1) * (terms + 1))


def _weights(model: FunctionClass | KernelClass, distribution: Distribution | None) -> dict[int, Fraction]:
    if distribution is None:
        return dict.fromkeys(range(len(model.points)), Fraction(1, len(model.points)))
    weights = [exact(weight, f"the probability of {point}") for point, weight in distribution.items()]
    if sum(weights) != 1 or min(weights) < 0:
        raise ClaimError(f"probabilities must be non-negative and sum to 1: {', '.join(map(str, weights))}")
    return {i: weight for i, weight in zip(positions(model, distribution), weights, strict=True) if weight}


def _probability(draw: Sequence[int], weights: dict[int, Fraction]) -> Fraction:
    """Of drawing these points, in any order."""
    shares = (weights[i] ** times / math.factorial(times) for i, times in Counter(draw).items())
    return math.prod(shares, start=Fraction(math.factorial(len(draw))))


def _empirical(model: FunctionClass | KernelClass, sample: Sequence[int]) -> Fraction:
    if isinstance(model, FunctionClass):
        order, rows = 1, [[row[i] for i in sample] for row in model.rows]
    else:
        order, rows = 2, [[gram[i][j] for i, j in combinations(sample, 2)] for gram in model.grams]
    scale = math.lcm(*(value.denominator for row in rows for value in row))
    vectors = {tuple(int(value * scale) for value in row) for row in rows}
    total = 0
    # Reversing every sign changes no absolute value, so the first one stays +1.
    for signs in product((1, -1), repeat=len(sample) - 1):
        factors = [math.prod(group) for group in combinations((1, *signs), order)]
        total += max(abs(sum(map(mul, factors, vector))) for vector in vectors)
    return Fraction(total, (scale * len(sample)) << (len(sample) - 1))
