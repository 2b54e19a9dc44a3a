"""What a caller asks of a check besides the claim: hints for the proof, and what else to report."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim, texts
from symbolic_dkl.core.syntax.terms import Term, variables
from symbolic_dkl.library.citations import Citation, cited_rows

HINT_FIELDS = ("lemmas", "cases")
# Each condition can double the number of cases.
MOST_CASES = 8


@dataclass(frozen=True)
class Options:
    repairs: bool = False
    unused: bool = False
    lemmas: tuple[Term, ...] = ()
    cases: tuple[Term, ...] = ()
    # Whether the claim may lean on hypotheses that it does not list. It is then never called wrong.
    incomplete: bool = False
    # Whether the claim is most likely true, so that at each effort the search for a proof comes first.
    proof_first: bool = False
    # Theorems that may be used: the name of a row, or the record of one, with its `name` and `source`.
    cites: tuple[Citation, ...] = ()

    def with_hints(self, record: Mapping[str, Any], claim: Claim) -> "Options":
        """Read the fields `lemmas` and `cases`, in the claim's names, and `cites`."""
        lemmas = tuple(_hint("lemma", source, claim) for source in texts(record, "lemmas"))
        cases = tuple(_hint("case", source, claim) for source in texts(record, "cases"))
        stated = record.get("cites") or self.cites
        cites = tuple(stated) if isinstance(stated, list | tuple) else (stated,)
        cited_rows(cites)
        if len(cases) > MOST_CASES:
            raise ClaimError(f"there are {len(cases)} cases, and at most {MOST_CASES} can be used")
        return replace(self, lemmas=lemmas, cases=cases, cites=cites)


VERDICT_ONLY = Options()
A_PROOF_STEP = Options(proof_first=True)


def _hint(kind: str, source: str, claim: Claim) -> Term:
    try:
        formula = claim.read(source)
        # A claim insists on relations, and on one meaning for each name.
        replace(claim, given=(*claim.given, formula))
    except ClaimError as error:
        raise ClaimError(f"in a {kind}: {error}") from None
    if strangers := [name for name in variables(formula) if name not in claim.variables]:
        raise ClaimError(f"the {kind} `{formula}` uses {strangers[0]}, which is not a variable of the claim")
    return formula
