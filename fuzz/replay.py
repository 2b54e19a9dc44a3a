"""Altered and spliced results: `replay` must not crash, hang, or accept what the reference breaks."""

import copy
import json
from functools import lru_cache
from itertools import count
from random import Random
from typing import Any

from fuzz.claims import checked
from fuzz.damage import damage, slots
from fuzz.generation import KINDRED, STEPS, claim_from, mutated
from fuzz.reference import judge
from fuzz.trial import Trial, mishaps
from symbolic_dkl.checker.files.json_lines import Line
from symbolic_dkl.checker.workers.processes import REPLAY, Pool
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import read_claim

Record = dict[str, Any]
# Finding a certificate costs more than replaying it, so neighbouring seeds alter the same one.
_SEEDS_PER_ORIGINAL = 25
_CERTIFIED = ("proved", "vacuous", "refuted", "undefined")


@lru_cache(maxsize=2)
def _original(pool: Pool, number: int) -> Record:
    random = Random(number)
    claims = (random.choice([*random.sample(STEPS, 2), claim_from(number + turn)]) for turn in count())
    results = (checked(pool, claim)[0] for claim in claims)
    return {**json.loads(next(r for r in results if r.certificate).to_json()), "repairs": []}


def _restate(random: Random, record: Record, _: Record) -> None:
    record.update(mutated(random, read_claim(record)).record())


def _rejudge(random: Random, record: Record, _: Record) -> None:
    record["verdict"] = random.choice(_CERTIFIED)
    values = ("0", "1", "-1", "2", "1/2", "oo", "1/0", "x", "sqrt(-1)")
    record["witness"] = record["witness"] or dict.fromkeys("xynm", "1")
    record["witness"][random.choice(list(record["witness"]))] = random.choice(values)


def _forge(random: Random, record: Record, _: Record) -> None:
    """One numeral, relation or function changed throughout, so that the steps still fit the claim."""
    rows = record["certificate"]["terms"]
    words = sorted({row[2] if row[0] == "num" else row[0] for row in rows}) or ["0"]
    groups = [("0", "1", "2", "3", "4"), *KINDRED]
    old, group = random.choice([(w, g) for w in words for g in groups if w in g] or [("0", groups[0])])
    new = random.choice([word for word in group if word != old])
    for holder, key in slots(rows):
        if holder[key] == old:
            holder[key] = new
    for holder, key in slots(record):
        if isinstance(holder[key], str) and (key == "claim" or holder is record["given"]):
            holder[key] = holder[key].replace(old, new)


def _splice(random: Random, record: Record, other: Record) -> None:
    table = random.choice(("terms", "steps"))
    ours, theirs = record["certificate"][table], copy.deepcopy(other["certificate"][table])
    start = random.randint(0, len(ours))
    stop = random.choice((start + 1, len(ours) + len(theirs)))
    ours[start:stop] = theirs[start:stop]


def _rewire(random: Random, record: Record, _: Record) -> None:
    """A reference to a row moved to another row, which keeps the certificate well formed."""
    certificate = record["certificate"]
    references = [(holder, key) for holder, key in slots(certificate) if type(holder[key]) is int]
    holder, key = random.choice(references)
    holder[key] = random.randint(0, max(holder[key], 0))


def _record_from(pool: Pool, seed: int) -> Record:
    random, number = Random(seed), seed // _SEEDS_PER_ORIGINAL
    other, record = _original(pool, number - 1), copy.deepcopy(_original(pool, number))
    # A changed statement comes first: damage alone leaves a claim that is still true.
    random.choice((_restate, _restate, _rejudge, _forge, _forge, _forge, _rewire))(random, record, other)
    if random.random() < 0.3:
        random.choice((_splice, _rewire))(random, record, other)
    if random.random() < 0.4:
        damage(random, random.choice((record, record["certificate"], record["certificate"]["steps"])))
    return record


def trial(pool: Pool, seed: int) -> Trial:
    record = _record_from(pool, seed)
    subject = json.dumps({key: record.get(key) for key in ("claim", "given", "verdict", "witness")})[:500]
    if record.get("verdict") not in _CERTIFIED:
        return Trial(subject, "no verdict")
    outcome = pool.run(REPLAY, Line("fuzz", seed, json.dumps(record)))
    problems = mishaps(outcome)
    if outcome.value is None or outcome.value[0] is not None:
        return Trial(subject, "failed" if problems else "rejected", problems)
    try:
        compared, objection = judge({"witness": None, **record}, Random(seed))
    except ClaimError as error:
        compared, objection = True, f"it cannot be read: {error}"
    return Trial(subject, "accepted", [("contradiction", objection)] if objection else [], compared)
