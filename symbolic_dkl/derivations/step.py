"""One step of a written proof, with the verdict that its author expects."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.derivations.places import caller
from symbolic_dkl.language.sympy_claims import claim_from
from symbolic_dkl.verdicts.result import Verdict

Variant = Literal["printed", "repaired", "implied", "probe", "transcribed"]


@dataclass(frozen=True)
class Step:
    """A claim and its hypotheses, as SymPy relations or text.

    The id is the result and the step, as in "lemma-5.3/entropy-integral". The variant says whose formula
    it is: the source's as `printed`, our `repaired` one, one `implied` by a printed statement, a `probe`
    of a tempting repair, or one that was probably `transcribed` wrongly.
    """

    id: str
    claim: Any
    given: Sequence[Any] = ()
    _: KW_ONLY
    variant: Variant = "printed"
    expect: Verdict = "proved"
    note: str = ""
    place: str = field(default_factory=caller, repr=False, compare=False)

    @property
    def result_id(self) -> str:
        return self.id.partition("/")[0]

    @property
    def name(self) -> str:
        """The id and the variant, which together tell steps apart."""
        return f"{self.id}:{self.variant}"

    def statement(self) -> Claim:
        try:
            return claim_from(self.claim, self.given)
        except ClaimError as error:
            raise ClaimError(f"{self.name}: {error}") from None
