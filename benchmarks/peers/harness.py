"""Runs one peer over a claim file, with a forked child for each claim, and prints a line for each."""

import json
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.peers.trees import Question, question

SECONDS_PER_CLAIM = 5.0
_SECONDS_TO_START = 60
T = TypeVar("T")
# "proved", "refuted" or "unknown".
Decide = Callable[[Question], str]


def forked(seconds: float, work: Callable[[], T]) -> T | None:
    """The answer from a further child, or None: a solver can overrun its own limit."""
    reader, writer = multiprocessing.Pipe(duplex=False)
    if (child := os.fork()) == 0:
        try:
            writer.send(work())
        finally:
            os._exit(0)
    writer.close()
    with reader:
        answer: T | None = _received(reader, seconds)
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    return answer


def _received(reader: Connection, seconds: float) -> Any:
    with suppress(EOFError):
        return reader.recv() if reader.poll(seconds) else None


def _verdict(record: dict[str, Any], start: Callable[[str], Decide]) -> str:
    reader, writer = multiprocessing.Pipe(duplex=False)
    if (child := os.fork()) == 0:
        try:
            os.setsid()
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            decide = start(f"{record['claim']} {record.get('given', [])}")
            writer.send("started")
            writer.send(decide(question(record)))
        finally:
            os._exit(0)
    writer.close()
    try:
        if not _received(reader, _SECONDS_TO_START):
            sys.exit(f"the peer did not start on {record['id']}")
        return _received(reader, SECONDS_PER_CLAIM) or "unknown"
    finally:
        with suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
        os.waitpid(child, 0)
        reader.close()


def run_started(start: Callable[[str], Decide]) -> None:
    """`start` is given the claim's text, and runs before the clock does."""
    for line in filter(str.strip, Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()):
        record = json.loads(line)
        print(json.dumps({"id": record["id"], "verdict": _verdict(record, start)}), flush=True)


def run(decide: Decide) -> None:
    run_started(lambda _text: decide)
