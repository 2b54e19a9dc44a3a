"""What Arb shows: closed formulas, and the ranges of terms."""

from symbolic_dkl.core.enclosures.balls import Evaluator, precision
from symbolic_dkl.core.enclosures.ranges import ranges_under
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.terms import Term


@theorem
def evaluation(formula: Term, bits: int) -> Statement:
    """Evaluation, exactly or by rigorous enclosures."""
    with precision(bits):
        require(Evaluator({}).holds(formula), f"evaluation does not show {formula}")
    return Statement((), formula, ("arb",))


@theorem
def bounds(formula: Term, facts: tuple[Term, ...]) -> Statement:
    """The range of each part bounds the range of the whole."""
    require(ranges_under(facts).holds(formula), f"ranges do not show {formula}")
    return Statement(facts, formula, ("arb",))
