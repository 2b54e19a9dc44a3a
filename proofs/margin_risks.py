"""The risks of Theorem 4.3, and what it means for a bound to hold with probability 1 - delta.

In a finite model, P maps each labelled point (x, y) to its probability, a sample D is a tuple of labelled
points, and a function f maps each point to its value.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import Any

from symbolic_dkl.derivations import Argued, Quantity
from symbolic_dkl.written import Eq, symbols

from .function_classes import F, Layered, composite
from .notation import delta, gamma, n

Labelled = tuple[Any, int]
Sample = tuple[Labelled, ...]
Distribution = Mapping[Labelled, Fraction]
Values = Mapping[Any, Fraction]
# Of y*f(x) and the margin.
Loss = Callable[[Fraction, Fraction], Fraction]

# A function, a distribution, a sample, and a deviation.
f, P, D, t = symbols("f P D t")


def members(functions: Layered) -> list[Values]:
    table = composite(functions)
    return [dict(zip(table.points, row, strict=True)) for row in table.rows]


def _chance_in_any_order(sample: Sample, law: Distribution) -> Fraction:
    shares = (Fraction(law[point]) ** count / factorial(count) for point, count in Counter(sample).items())
    return Fraction(factorial(len(sample)) * prod(shares))


@dataclass(frozen=True)
class Losses:
    """The loss of the risk and the loss on the sample, with all that is computed from them."""

    expected: Loss
    observed: Loss

    def risk(self, f: Values, law: Distribution, margin: Fraction) -> Fraction:
        return Fraction(sum(mass * self.expected(y * f[x], margin) for (x, y), mass in law.items()))

    def empirical(self, f: Values, sample: Sample, margin: Fraction) -> Fraction:
        losses = (count * self.observed(y * f[x], margin) for (x, y), count in Counter(sample).items())
        return Fraction(sum(losses)) / len(sample)

    def gap(self, functions: Layered, law: Distribution, sample: Sample, margin: Fraction) -> Fraction:
        return max(self.risk(f, law, margin) - self.empirical(f, sample, margin) for f in members(functions))

    def tail(self, functions: Layered, law: Distribution, size: int, margin: Fraction, t: Any) -> Fraction:
        # The gap does not depend on the order of a sample.
        samples = combinations_with_replacement(law, size)
        bad = (sample for sample in samples if self.gap(functions, law, sample, margin) >= Fraction(t))
        return Fraction(sum(_chance_in_any_order(sample, law) for sample in bad))

    def typical(
        self, sample: Sample, functions: Layered, law: Distribution, margin: Fraction, share: Fraction
    ) -> bool:
        gap = self.gap(functions, law, sample, margin)
        return self.tail(functions, law, len(sample), margin, gap) > share


def _psi(value: Fraction, margin: Fraction) -> Fraction:
    return min(Fraction(1), max(Fraction(0), 1 - Fraction(value) / margin))


RAMP = Losses(_psi, _psi)
ERRORS = Losses(lambda value, _: Fraction(value <= 0), lambda value, margin: Fraction(value <= margin))

_TAIL = "the probability that, on n draws from P, some f in F has {} at least t above its {}"
_TYPICAL = "D is not among the share delta of samples on which {} most exceeds {} over F"

member = Quantity("member_of", "f is in the class", lambda f, F: f in members(F))
draws = Quantity("draws", "the size of a sample", len, integer=True)
sign_valued = Quantity(
    "takes_signs", "every value is -1 or 1", lambda F: set(composite(F).values) <= {Fraction(-1), Fraction(1)}
)

psi_risk = Quantity("psi_risk", "the expectation of the margin cost psi(y*f(x))", RAMP.risk)
psi_empirical = Quantity("psi_empirical", "the mean of psi(y*f(x)) on the sample", RAMP.empirical)
psi_tail = Quantity("psi_tail", _TAIL.format("psi_risk", "psi_empirical"), RAMP.tail)
psi_typical = Quantity("psi_typical", _TYPICAL.format("psi_risk", "psi_empirical"), RAMP.typical)

error_rate = Quantity(
    "error_rate", "the probability that y*f(x) <= 0", lambda f, P: ERRORS.risk(f, P, Fraction(0))
)
margin_error = Quantity("margin_error", "the share of the sample with y*f(x) <= gamma", ERRORS.empirical)
error_tail = Quantity("error_tail", _TAIL.format("error_rate", "margin_error"), ERRORS.tail)
error_typical = Quantity("error_typical", _TYPICAL.format("error_rate", "margin_error"), ERRORS.typical)

# For a typical D, a fresh sample's largest gap reaches that of D with probability above delta.
# So a sample is typical with probability at least 1 - delta.
TYPICAL = [member.holds(f, F), Eq(draws(D), n), error_typical.holds(D, F, P, gamma, delta)]
PSI_TYPICAL = [member.holds(f, F), Eq(draws(D), n), psi_typical.holds(D, F, P, gamma, delta)]

confidence = Argued(
    "confidence",
    error_rate(f, P) <= margin_error(f, D, gamma) + t,
    given=[*TYPICAL, n >= 1, gamma > 0, error_tail(F, P, n, gamma, t) <= delta],
    argument="If f exceeded t on D, every sample whose largest gap reaches that of D would count in the tail "
    "at t. Those have probability above delta, since D is typical.",
)
