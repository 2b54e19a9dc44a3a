"""`python -m symbolic_dkl.checker.lemmas [NAME ...]`: prove lemmas, and store their certificates.

Without names, those are proved whose certificate is missing or no longer replays.
"""

import json
import sys
from functools import partial
from typing import Any

from symbolic_dkl import library
from symbolic_dkl.checker.decide import STEPS_PER_SECOND, decide
from symbolic_dkl.checker.options import A_PROOF_STEP
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.certificate import Certificate, accept
from symbolic_dkl.core.kernel.rows import Row
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.semantics.theorem import Argument
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import have
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.certification import certified, proof_context, within
from symbolic_dkl.verdicts.result import Result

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
    if "uses" in row.record:
        result = _from_theorems(row)
    else:
        *_, result = decide(row.claim, SECONDS, A_PROOF_STEP.with_hints(row.record, row.claim))
    if result.verdict != "proved":
        return f"{result.verdict}: {result.reason}"
    stored = {"statement": str(row.statement.formula), "certificate": result.certificate}
    path.write_text(json.dumps(stored, separators=(",", ":")) + "\n", encoding="utf-8")
    library.stored_proof.cache_clear()
    return result.verdict


def _from_theorems(row: Row) -> Result:
    """Each of `uses` is a theorem of the core and its arguments. The search goes on from those."""

    def argument(entry: str | int | list[Any]) -> Argument:
        if isinstance(entry, list):
            return tuple(map(argument, entry))
        return entry if isinstance(entry, int) or entry in RELATIONS else parse(entry, row.claim.declared)

    search, facts = new_search(SECONDS * STEPS_PER_SECOND), []
    context = proof_context(row.claim, search, Effort.THOROUGH)
    for name, *entries in row.record["uses"]:
        use = partial(applied, context, name, *map(argument, entries), then=Context.prove)
        if not (fact := within(search, search.steps // 3, use)):
            return Result(row.claim, "unknown", f"no proof was found of the premises of {name}")
        facts.append(fact)
        context = context.assuming(fact.formula)
    if not (proof := within(search, search.steps, partial(context.prove, meaning(row.claim.goal)))):
        return Result(row.claim, "unknown", "no proof was found from the theorems that it uses")
    return certified(row.claim, Certificate("proved", have(facts, proof)))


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
