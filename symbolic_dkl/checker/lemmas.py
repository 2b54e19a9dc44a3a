"""`python -m symbolic_dkl.checker.lemmas [NAME ...]`: prove lemmas, and store their certificates.

Without names, those are proved whose certificate is missing or no longer replays.
"""

import json
import sys

from symbolic_dkl import library
from symbolic_dkl.checker.decide import decide
from symbolic_dkl.checker.options import A_PROOF_STEP
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.certificate import Certificate, accept
from symbolic_dkl.core.kernel.rows import Row

SECONDS = 20


def has_certificate(row: Row) -> bool:
    if (proof := library.stored_proof(row)) is None:
        return False
    try:
        accept(row.claim, Certificate("proved", proof))
    except Refused:
        return False
    return True


def prove(row: Row) -> str:
    """The verdict. The row's `lemmas` and `cases` are hints."""
    path = library.certificate_file(row)
    path.unlink(missing_ok=True)
    library.stored_proof.cache_clear()
    *_, result = decide(row.claim, SECONDS, A_PROOF_STEP.with_hints(row.record, row.claim))
    if result.verdict != "proved":
        return f"{result.verdict}: {result.reason}"
    stored = {"statement": str(row.statement.formula), "certificate": result.certificate}
    path.write_text(json.dumps(stored, separators=(",", ":")) + "\n", encoding="utf-8")
    library.stored_proof.cache_clear()
    return result.verdict


def main(names: list[str]) -> int:
    if strangers := set(names) - {row.name for row in library.lemmas()}:
        print(f"no lemma is named {', '.join(sorted(strangers))}", file=sys.stderr)
        return 2
    verdicts = []
    for row in library.lemmas():
        if row.name in names if names else not has_certificate(row):
            verdicts.append(prove(row))
            print(f"{row.name}: {verdicts[-1]}", flush=True)
    return any(verdict != "proved" for verdict in verdicts)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
