"""Damaged claim text and JSON lines: each is read as a claim that reads back, or raises `ClaimError`."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from fuzz.damage import damage, damaged_text
from fuzz.generation import STEPS
from fuzz.trial import Trial, mishaps
from symbolic_dkl.checker.files.json_lines import identifier, read_lines
from symbolic_dkl.checker.workers.processes import Pool
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import read_claim
from tests.core import term_grammar


def _record(random: Random) -> dict[str, Any]:
    grammar = term_grammar.Grammar(None)
    grammar.pick = random.choice
    if random.random() < 0.5:
        with suppress(ClaimError):
            declared = {kind: list(names) for kind, names in asdict(term_grammar.DECLARED).items()}
            return {"claim": str(grammar.formula(3, [])), **declared}
    return {"id": "step", **random.choice(STEPS).record()}


def file_from(seed: int) -> bytes:
    random = Random(seed)
    record, layer = _record(random), random.choice(("text", "text", "text", "fields", "line", "bytes"))
    for _ in range(random.randint(1, 2)):
        if layer == "text":
            record["claim"] = damaged_text(random, record["claim"])
        elif layer == "fields":
            damage(random, record)
    line = json.dumps(record, ensure_ascii=random.random() < 0.5)
    content = bytearray(
        (damaged_text(random, line) if layer == "line" else line).encode(errors="surrogatepass")
    )
    if layer == "bytes":
        content[random.randrange(len(content))] = random.randrange(256)
    return bytes(content)


def read_task(content: bytes) -> Iterator[str]:
    """Runs in the worker, so that a hang can be stopped. Yields what became of the first line."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "claims.jsonl")
        path.write_bytes(content)
        try:
            record = list(read_lines(path))[0].record()
            identifier(record)
            claim = read_claim(record)
        except ClaimError as error:
            yield "refused" if str(error) else "refused without a cause"
            return
    try:
        yield "read" if read_claim(claim.record()) == claim else "read back as another claim"
    except ClaimError as error:
        yield f"read, but its own text is refused: {str(error)[:200]}"


def trial(pool: Pool, seed: int) -> Trial:
    content = file_from(seed)
    outcome = pool.run("fuzz.reader:read_task", content)
    problems = mishaps(outcome)
    if outcome.value not in ("read", "refused", None):
        problems.append(("contradiction", outcome.value))
    if outcome.seconds > pool.timeout / 10:
        problems.append(("slow", f"{outcome.seconds:.1f} s"))
    return Trial(repr(content[:300]), "failed" if problems else outcome.value, problems)
