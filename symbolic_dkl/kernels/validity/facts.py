"""What is known about a kernel's parameters."""

from collections.abc import Iterable
from functools import lru_cache

from symbolic_dkl.core.enclosures.balls import Evaluator, precision
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import Term, make, term

Given = Iterable[str | Term] | str
# The checker's budget for one side condition.
SECONDS = 1.0


def hypotheses(given: Given) -> tuple[Term, ...]:
    listed = [given] if isinstance(given, str) else given
    return tuple(parse(item) if isinstance(item, str) else item for item in listed)


def compared(left: Term, relation: str, right: Term | int = 0) -> Term:
    return make(relation, (left, term(right)))


@lru_cache(maxsize=4096)
def follows(condition: Term, given: tuple[Term, ...]) -> bool:
    """Whether the condition is certain: by Arb without symbols, and by the checker with them."""
    if not condition.free:
        with precision(1024):
            return Evaluator({}).holds(condition) is True
    from symbolic_dkl.checker.decide import decide

    verdicts = [result.verdict for result in decide(Claim(condition, given), SECONDS)]
    if "vacuous" in verdicts:
        raise ClaimError(f"the hypotheses contradict each other: {', '.join(map(str, given))}")
    return "proved" in verdicts
