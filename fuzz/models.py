"""Forged models: a witness is altered and proved anew, and the reference must agree if that works."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import count
from random import Random

from fuzz.subjects import quick_result
from fuzz.subjects.generation import claim_from
from fuzz.subjects.judging import judge_witness
from fuzz.trial import Trial, run_task
from symbolic_dkl.checker.workers.processes import Pool
from symbolic_dkl.core.kernel.certificate import Certified, accept
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.counterexamples.certify import certify_one_of
from symbolic_dkl.prover.engine.context import Effort
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.certification import within

_SEEDS_PER_ORIGINAL = 10
_STEPS = 300
_NUMBERS = (
    "0",
    "1",
    "-1",
    "2",
    "1/2",
    "-1/2",
    "3/2",
    "sqrt(2)",
    "(1/0)",
    "log(0)",
    "0*(1/0)",
    "oo",
    "x",
    "Expectation(1)",
)
_WEIGHTS = (
    *("[1]", "[0, 1]", "[2, -1]", "[1/2, 1/3]", "[1, 1]", "[1/4, 3/4]", "[1/2, 1/2, 0]", "[1/2, 1/2 + 0/0]"),
    *(
        "[1/sqrt(2), 1 - 1/sqrt(2)]",
        "[1/2, 1/2, 1/2, -1/2]",
        "[1/8, 1/8, 1/4, 1/2]",
        "[Probability(0 > 1), 1]",
    ),
    "[Piecewise((1/2, 0 < oo), (2, True)), Piecewise((1/2, 0 < oo), (-1, True))]",
)
_VERDICTS: tuple[Certified, ...] = ("refuted", "undefined")


@lru_cache(maxsize=1)
def _original(number: int) -> tuple[Claim, dict[str, str]]:
    claims = (claim_from(Random(f"{number} {turn}").randrange(10**9))[1] for turn in count())
    results = ((claim, quick_result(claim, 0, 100).witness) for claim in claims if claim.goal.op != "Lesssim")
    return next((claim, dict(witness)) for claim, witness in results if witness)


def _forged(witness: dict[str, str], random: Random) -> dict[str, str]:
    key, other = random.choices(list(witness), k=2)
    text, way = witness[key], random.randrange(6)
    if way == 0 and "Probability" in witness:
        return {**witness, "Probability": random.choice(_WEIGHTS)}
    if way == 1:
        return {**witness, key: random.choice((witness[other], f"[{text}, {text}]", f"({text}, 1)"))}
    place = random.choice([*re.finditer(r"(?<![\w.])\d+(/\d+)?", text)] or [*re.finditer(".+", text)])
    return {**witness, key: text[: place.start()] + random.choice(_NUMBERS) + text[place.end() :]}


def task(seed: int) -> Iterator[Trial]:
    """Runs in the worker."""
    random, (claim, witness) = Random(seed), _original(seed // _SEEDS_PER_ORIGINAL)
    for _ in range(random.choice((1, 1, 2))):
        witness = _forged(witness, random)
    subject = f"{claim.record()} at {witness}"
    for verdict in _VERDICTS:
        search = new_search(_STEPS)
        attempt = partial(certify_one_of, claim, [witness], verdict, search, Effort.ROUTINE)
        if certificate := within(search, _STEPS, attempt):
            accept(claim, certificate)
            compared, objection = judge_witness(claim, verdict, witness)
            yield Trial(subject, "accepted", [("contradiction", objection)] if objection else [], compared)
            return
    yield Trial(subject, "rejected")


def trial(pool: Pool, seed: int) -> Trial:
    return run_task(pool, "fuzz.models:task", seed)
