"""Questions about closed terms, which the core answers."""

from contextlib import suppress
from fractions import Fraction

from flint import arb, fmpq

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.checker.workers.processes import DEFAULT_TIMEOUT
from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, Number, dyadic, fraction, precision
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.terms import Term, term

BITS = 256
# A ball of these bits holds at most one fraction with a smaller denominator, unless it is very large.
_LARGEST_DENOMINATOR = 2 ** (BITS // 4)


def is_true(formula: Term) -> bool:
    """Whether it is defined and true."""
    with precision(BITS):
        if (answer := Evaluator({}).holds(meaning(formula))) is not None:
            return answer
    *_, result = decide(Claim(formula), DEFAULT_TIMEOUT)
    if result.verdict not in ("proved", "refuted", "undefined"):
        raise ClaimError(f"{formula} could not be decided")
    return result.verdict == "proved"


def enclosure(value: Term) -> Number:
    with suppress(NoValue), precision(BITS):
        return Evaluator({}).value(value)
    raise ClaimError(f"no value was found for {value}")


class Numbers:
    """One Python value for each number, however it is written: an `int`, a `Fraction`, or else text."""

    def __init__(self) -> None:
        self.irrationals: dict[Term, arb] = {}

    def of(self, value: Term) -> int | Fraction | str:
        if isinstance(ball := enclosure(value), fmpq):
            return _plain(fraction(ball))
        with precision(BITS):
            near = fraction(dyadic(ball.mid()) or fmpq()).limit_denominator(_LARGEST_DENOMINATOR)
            known = {term(near): arb(fmpq(near.numerator, near.denominator)), **self.irrationals}
            alike = [other for other, its_ball in known.items() if ball.overlaps(its_ball)]
        for other in alike:
            if other is value or is_true(eq(value, other)):
                return str(other) if other.value is None else _plain(other.value)
        self.irrationals[value] = ball
        return str(value)


def _plain(number: Fraction) -> int | Fraction:
    return number.numerator if number.denominator == 1 else number
