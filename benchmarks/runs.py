"""Labelled cases, and the commands that give them to the product or to a peer."""

import argparse
import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.peers import Peer
from benchmarks.peers.harness import SECONDS_PER_CLAIM
from symbolic_dkl.checker.files.json_lines import Line, read_lines
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import read_claim

Case = dict[str, Any]
ROOT = Path(__file__).parent.parent
CASE_FILES = [ROOT / "benchmarks" / "cases" / f"{name}.jsonl" for name in ("claims", "traps", "steps")]
SAVED = ROOT / "build" / "peers"


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="further labelled claim files")
    parser.add_argument("--saved", type=Path, default=SAVED, help="the folder that keeps the peers' verdicts")
    parser.add_argument("--page", type=Path, help="a Markdown page whose figures are to be replaced")
    return parser


def read_cases(path: Path) -> list[Case]:
    try:
        return [_case(line) for line in read_lines(path)]
    except ClaimError as error:
        sys.exit(str(error))


def _case(line: Line) -> Case:
    try:
        case = {"id": line.place, **line.record()}
        read_claim(case)
        if case.get("truth") not in ("true", "false", "undefined"):
            raise ClaimError('"truth" must be "true", "false" or "undefined", in quotes')
    except ClaimError as error:
        raise ClaimError(f"{line.place}: {error}") from None
    return case


def _unlabelled(case: Case) -> str:
    return json.dumps({field: case[field] for field in ("id", "claim", "given", "integers") if field in case})


@contextmanager
def claim_file(cases: Iterable[Case]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "claims.jsonl")
        path.write_text("".join(f"{_unlabelled(case)}\n" for case in cases), encoding="utf-8")
        yield path


def our_command(path: Path, jobs: int = 1) -> list[str]:
    options = ["--file", str(path), "--json", "--jobs", str(jobs), "--timeout", str(SECONDS_PER_CLAIM)]
    return [sys.executable, "-m", "symbolic_dkl", "check", *options]


def peer_command(peer: Peer, path: Path) -> list[str]:
    return [sys.executable, "-m", peer.module, str(path)]


def _verdicts(command: list[str], cases: list[Case]) -> Iterator[tuple[Case, str]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        assert process.stdout
        for case in cases:
            if not (line := process.stdout.readline()):
                sys.exit(f"{command[2]} stopped before the case {case['id']}")
            yield case, json.loads(line)["verdict"]


def our_verdicts(cases: list[Case]) -> list[str]:
    with claim_file(cases) as path:
        return [verdict for _, verdict in _verdicts(our_command(path), cases)]


def peer_verdicts(peer: Peer, cases: list[Case], folder: Path) -> list[str]:
    """Each verdict is saved as it comes, under the peer's version and the case's text, and is asked once."""

    def key(case: Case) -> str:
        return hashlib.sha256(_unlabelled(case).encode()).hexdigest()

    folder.mkdir(parents=True, exist_ok=True)
    with (folder / f"{peer.name}-{peer.version()}.txt").open("a+") as saved:
        saved.seek(0)
        known = dict(line.split() for line in saved)
        if new := [case for case in cases if key(case) not in known]:
            print(f"{peer.name} is deciding {len(new)} of {len(cases)}", file=sys.stderr)
            with claim_file(new) as path:
                for case, verdict in _verdicts(peer_command(peer, path), new):
                    known[key(case)] = verdict
                    print(key(case), verdict, file=saved, flush=True)
    return [known[key(case)] for case in cases]
