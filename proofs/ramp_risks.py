"""Risks under the gamma-margin cost, and the averages that the proof of Lemma 5.2 passes through.

`F` is a class of real functions with a member `f`, `Q` a distribution of pairs (x, y) with y = 1 or -1, and
`Z` a sample of such pairs. In a model the points are 0, 1, 2, ..., and a function is its row of values.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, product

from symbolic_dkl.derivations import Quantity
from symbolic_dkl.models import FunctionClass, KernelClass, is_positive_semidefinite, rademacher_complexity
from symbolic_dkl.written import Eq, symbols

from .kernel_classes import samples, size
from .notation import delta, gamma, n
from .random_signs import labelled

f, F, Q, Z = symbols("f F Q Z")

Pair = tuple[int, int]
Law = Mapping[Pair, Fraction]
Row = Sequence[Fraction]


def _cost(f: Row, pair: Pair, gamma: Fraction) -> Fraction:
    x, y = pair
    return min(Fraction(1), max(Fraction(0), 1 - Fraction(y * f[x]) / gamma))


def _risk(f: Row, law: Law, gamma: Fraction) -> Fraction:
    return sum((weight * _cost(f, pair, gamma) for pair, weight in law.items()), Fraction(0))


def _empirical(f: Row, sample: Sequence[Pair], gamma: Fraction) -> Fraction:
    return sum((_cost(f, pair, gamma) for pair in sample), Fraction(0)) / len(sample)


def _deviation(functions: FunctionClass, law: Law, sample: Sequence[Pair], gamma: Fraction) -> Fraction:
    return max(abs(_risk(f, law, gamma) - _empirical(f, sample, gamma)) for f in functions.rows)


def _mean_deviation(functions: FunctionClass, law: Law, n: int, gamma: Fraction) -> Fraction:
    return sum((p * _deviation(functions, law, sample, gamma) for sample, p in samples(law, n)), Fraction(0))


def _quantile(functions: FunctionClass, law: Law, n: int, gamma: Fraction, delta: Fraction) -> Fraction:
    outcomes = sorted((_deviation(functions, law, sample, gamma), p) for sample, p in samples(law, n))
    masses = accumulate(p for _, p in outcomes)
    return next(value for (value, _), mass in zip(outcomes, masses, strict=True) if mass >= 1 - delta)


def _cost_complexity(functions: FunctionClass, law: Law, n: int, gamma: Fraction, shift: int) -> Fraction:
    costs = FunctionClass([_cost(f, pair, gamma) - shift for pair in law] for f in functions.rows)
    return rademacher_complexity(costs, n=n, distribution=dict(enumerate(law.values())))


def _inputs(law: Law) -> dict[int, Fraction]:
    marginal: defaultdict[int, Fraction] = defaultdict(Fraction)
    for (x, _), weight in law.items():
        marginal[x] += weight
    return dict(marginal)


def within(f: Row, gram: Sequence[Row], radius: Fraction) -> bool:
    # The norm of f is at most w exactly if w**2 K(x, y) - f(x) f(y) is a kernel.
    places = range(len(f))
    return is_positive_semidefinite([radius**2 * gram[i][j] - f[i] * f[j] for j in places] for i in places)


def _in_ball(functions: FunctionClass, kernels: KernelClass, radius: Fraction) -> bool:
    return all(any(within(f, gram, radius) for gram in kernels.grams) for f in functions.rows)


ramp_risk = Quantity("ramp_risk", "the expected gamma-margin cost of f", _risk)
ramp_empirical = Quantity("ramp_empirical", "the mean gamma-margin cost of f on a sample", _empirical)
Phi = Quantity("Phi", "the largest |risk - empirical risk| in a class, on one sample", _deviation)
Phi_mean = Quantity("Phi_mean", "the mean of Phi over samples of n draws", _mean_deviation)
Phi_quantile = Quantity(
    "Phi_quantile", "the least number that bounds Phi with probability 1 - delta or more", _quantile
)
R_cost = Quantity("R_cost", "the Rademacher complexity of the costs, less a constant", _cost_complexity)
R_mean = Quantity(
    "R_mean",
    "the Rademacher complexity, for n draws from P",
    lambda F, P, n: rademacher_complexity(F, n=n, distribution=P),
)
mean_sign = Quantity(
    "mean_sign",
    "the expected absolute mean of n random signs",
    lambda n: Fraction(sum(abs(sum(signs)) for signs in product((1, -1), repeat=n)), n << n),
)
cost = Quantity(
    "cost",
    "the gamma-margin cost on a pair, of the function labelled k",
    lambda F, k, pair, gamma: _cost(labelled(F.rows, k), pair, gamma),
)
inputs = Quantity("inputs", "the distribution of x", _inputs)
belongs = Quantity("belongs", "f is a member of F", lambda f, F: tuple(f) in F.rows)
only_signs = Quantity("only_signs", "F takes only the values 1 and -1", lambda F: set(F.values) <= {1, -1})
in_ball = Quantity("in_ball", "each member of F has norm at most w for some kernel of the class", _in_ball)

risk, empirical = ramp_risk(f, Q, gamma), ramp_empirical(f, Z, gamma)

# "With probability 1 - delta, for every f in F": the last hypothesis has that probability by definition.
LIKELY = [
    *(gamma > 0, delta > 0, delta < 1, n >= 1, Eq(size(Z), n)),
    belongs.holds(f, F),
    Phi(F, Q, Z, gamma) <= Phi_quantile(F, Q, n, gamma, delta),
]
