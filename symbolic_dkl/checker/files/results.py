"""Replaying a file of results: the core alone checks each certificate, in a worker under a clock."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, get_args

from symbolic_dkl.checker.files.json_lines import Line, identifier, read_lines
from symbolic_dkl.checker.workers.processes import DEFAULT_TIMEOUT, REPLAY, Pool
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.rows import GRANTED
from symbolic_dkl.core.semantics.claim import texts
from symbolic_dkl.verdicts.result import Verdict

_UNCERTIFIED = ("supported", "unknown", "error")


@dataclass(frozen=True)
class Replayed:
    id: Any
    line: int
    # None when the line has no certificate and needs none.
    accepted: bool | None
    reason: str = ""
    # What the replay trusted, whatever the line says.
    trusts: tuple[str, ...] = ()
    # Whether the line is not a result at all.
    unreadable: bool = False
    # The theorems of the user's own that the proof assumes, in full.
    granted: tuple[str, ...] = ()


def replay_file(path: str | Path, *, jobs: int = 1, timeout: float = DEFAULT_TIMEOUT) -> Iterator[Replayed]:
    """One answer for each line, in order. A line is accepted only if its repairs are too."""
    with Pool(timeout, jobs) as pool:
        yield from pool.map(partial(_replay_line, pool), read_lines(path))


def _replay_line(pool: Pool, line: Line) -> Replayed:
    name = None
    try:
        record = line.record()
        name = identifier(record)
        if record.get("verdict") not in get_args(Verdict):
            raise ClaimError(
                '"verdict" is missing or not a verdict: replay reads what `check --json` printed'
            )
    except ClaimError as error:
        return Replayed(name, line.number, False, f"{line.place}: {error}", unreadable=True)
    if not _asserts_a_verdict(record) and not record.get("repairs"):
        return Replayed(name, line.number, None)
    outcome = pool.run(REPLAY, line)
    if outcome.value is not None:
        refusal, trusts = outcome.value
        return Replayed(
            name, line.number, refusal is None, refusal or "", trusts, granted=_granted(record, trusts)
        )
    why = f"it passed the timeout of {pool.timeout:g} s" if outcome.timed_out else outcome.failure
    return Replayed(name, line.number, False, f"the replay stopped: {why}")


def _granted(record: Mapping[str, Any], trusts: tuple[str, ...]) -> tuple[str, ...]:
    if not any(trust.startswith(GRANTED) for trust in trusts):
        return ()
    stated = (entry for part in (record, *(record.get("repairs") or ())) for entry in part.get("cites") or ())
    return tuple(
        f"{entry['name']}: {' given '.join(filter(None, (entry['claim'], ', '.join(texts(entry, 'given')))))}"
        for entry in stated
        if GRANTED + entry["name"] in trusts
    )


def _asserts_a_verdict(record: Mapping[str, Any]) -> bool:
    return record["verdict"] not in _UNCERTIFIED or record.get("certificate") is not None


def replay_task(line: Line) -> Iterator[tuple[str | None, tuple[str, ...]]]:
    """Runs in the worker. Yields why the line is refused, or None and what it trusts."""
    try:
        yield None, tuple(sorted(_trusts(line.record())))
    except Refused as refusal:
        yield str(refusal), ()


def _trusts(record: Mapping[str, Any]) -> set[str]:
    # Only the worker needs the rules, and with them Z3.
    from symbolic_dkl.core.kernel.certificate import replay

    trusts: set[str] = set()
    if _asserts_a_verdict(record):
        if record.get("certificate") is None:
            raise Refused(f"the verdict {record['verdict']} needs a certificate, and there is none")
        trusts.update(replay(record))
    repairs = record.get("repairs") or []
    if not isinstance(repairs, list) or not all(isinstance(repair, dict) for repair in repairs):
        raise Refused('"repairs" must be a list of objects')
    for number, repair in enumerate(repairs, start=1):
        try:
            trusts |= _trusts({**repair, "verdict": "proved"})
        except Refused as refusal:
            raise Refused(f"repair {number}: {refusal}") from None
    return trusts
