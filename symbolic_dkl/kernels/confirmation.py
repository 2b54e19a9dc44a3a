"""The checker's word on a simplification."""

from collections.abc import Iterable

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.core.syntax.terms import Term

_SECONDS = 1.0


def confirmed(left: Term, right: Term, given: Iterable[str] = (), integers: Iterable[str] = ()) -> bool:
    """Whether the two are proved defined and equal under the hypotheses."""
    try:
        claim = read_claim({"claim": f"{left} == {right}", "given": list(given), "integers": list(integers)})
    except ClaimError:
        return False
    return any(result.verdict == "proved" for result in decide(claim, _SECONDS))
