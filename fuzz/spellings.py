"""One claim in two spellings: relations mirrored at any depth, and the parts of `and` and `or` reordered."""

import json
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from fuzz import generation
from fuzz.subjects import generation as subjects
from fuzz.trial import Trial, run_task
from symbolic_dkl.checker.decide import decide
from symbolic_dkl.checker.workers.processes import Pool
from symbolic_dkl.core.kernel.certificate import replay
from symbolic_dkl.core.semantics.claim import Claim, read_claim
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.logic import MIRRORED, conjunction, is_chain, written_parts
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import TRUE, Term, call, make

_BUDGET_SECONDS = 0.1
# Relations that share their sides, and guard one another or fail to.
_GUARDED = (
    "x > 0",
    "0 >= x",
    "0 < log(x)",
    "log(x) < y",
    "y <= 1/x",
    "1/x != 0",
    "0 != x",
    "y > x",
    "x == y",
    "0 <= sqrt(y)",
)
_SIDES = {"proved": True, "vacuous": True, "refuted": False, "undefined": False}


def _compound(random: Random, depth: int) -> Term:
    if not depth:
        return parse(random.choice(_GUARDED))
    parts = [_compound(random, random.randrange(depth)) for _ in range(random.choice((2, 2, 3)))]
    return random.choice((conjunction(*parts), call("or", *parts), call("not", conjunction(*parts))))


def claim_from(seed: int) -> Claim:
    random = Random(seed)
    if seed % 3:
        return generation.claim_from(seed) if seed % 3 == 1 else subjects.claim_from(seed)[1]
    return Claim(
        _compound(random, 2),
        tuple(_compound(random, random.randrange(2)) for _ in range(random.randrange(3))),
    )


def respelled(node: Term, random: Random) -> Term:
    """Parts change places only if each is always defined, since a guard must come before what it guards."""
    if is_chain(node):
        return node.with_args(map(_mirrored, node.args[::-1])) if random.random() < 0.5 else node
    if node.op in ("and", "or"):
        parts = [respelled(part, random) for part in written_parts(node)]
        if all(defined(part) is TRUE for part in parts):
            random.shuffle(parts)
        return conjunction(*parts) if node.op == "and" else node.with_args(parts)
    changed = node.with_args(respelled(arg, random) for arg in node.args)
    return _mirrored(changed) if node.op in MIRRORED and random.random() < 0.5 else changed


def _mirrored(relation: Term) -> Term:
    return make(MIRRORED[relation.op], relation.args[::-1])


def _verdict(claim: Claim) -> str:
    *_, result = decide(claim, _BUDGET_SECONDS)
    if result.certificate:
        replay(json.loads(result.to_json()))
    return result.verdict


def task(seed: int) -> Iterator[Trial]:
    """Runs in the worker."""
    claim, random = claim_from(seed), Random(seed)
    given = tuple(respelled(h, random) for h in random.sample(claim.given, len(claim.given)))
    other = read_claim(replace(claim, goal=respelled(claim.goal, random), given=given).record())
    verdicts = _verdict(claim), _verdict(other)
    sides = {_SIDES.get(verdict) for verdict in verdicts}
    kind = "lost verdict" if None in sides else "contradiction"
    problems = [(kind, f"{verdicts[1]} as {other.goal} given {other.given}")] if len(sides) > 1 else []
    yield Trial(f"{claim.goal} given {claim.given}", verdicts[0], problems, None not in sides)


def trial(pool: Pool, seed: int) -> Trial:
    return run_task(pool, "fuzz.spellings:task", seed)
