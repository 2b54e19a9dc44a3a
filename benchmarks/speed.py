"""Whole processes, timed beside SymPy and on files of two sizes: python -m benchmarks.speed [FILE]...

Exits with 1 if a figure misses its target. Run it on an idle machine with two cores or more.
"""

import compileall
import json
import os
import platform
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from benchmarks import table
from benchmarks.peers import SYMPY
from benchmarks.runs import (
    CASE_FILES,
    ROOT,
    Case,
    claim_file,
    options,
    our_command,
    peer_command,
    peer_verdicts,
    read_cases,
)

SMALL_FILE = 200
# All are true. Each claim gets its own a and b, with 2 <= a < b, so that no cache holds its answer.
FAMILIES: tuple[tuple[str, list[str]], ...] = (
    ("{a}*x**2 + {b}*y**2 >= 2*{a}*x*y", []),
    ("log({a} + {b}*x) <= log({a}) + {b}*x/{a}", ["x >= 0"]),
    ("sqrt({a}*x + {b}*y) <= sqrt({a}*x) + sqrt({b}*y)", ["x >= 0", "y >= 0"]),
    ("Sum({a}*k + {b}, (k, 1, n)) == {a}*n*(n + 1)/2 + {b}*n", ["n >= 1"]),
    ("Integral({b}*t*exp(-{a}*t), (t, 0, oo)) == {b}/{a}**2", []),
    ("Limit(sin({a}*x)/({b}*x), x, 0) == {a}/{b}", []),
    ("exp(-{a}*x/{b}) >= 1 - {a}*x/{b}", []),
    ("{b}*x/({a} + x) < {b}", ["x > 0"]),
)


class Run(NamedTuple):
    seconds: float
    # The processor time of all its processes, and the peak memory of the largest.
    cpu_seconds: float
    megabytes: float
    verdicts: list[str]

    def row(self, label: str) -> list[object]:
        settled = sum(verdict in ("proved", "refuted") for verdict in self.verdicts)
        figures = f"{self.seconds:.2f}", f"{self.cpu_seconds:.2f}", f"{self.megabytes:.0f}"
        return [label, len(self.verdicts), settled, *figures]


def timed(command: list[str]) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        verdicts = [json.loads(line)["verdict"] for line in process.stdout or ()]
        usage = os.wait4(process.pid, 0)[2]
    seconds = time.perf_counter() - start
    if not verdicts:
        sys.exit(f"{command[2]} gave no verdict")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(seconds, usage.ru_utime + usage.ru_stime, megabytes, verdicts)


def distinct_claims(count: int) -> Iterator[Case]:
    draws = random.Random(0).sample(range(900 * 900), count)
    for draw, (claim, given) in zip(draws, cycle(FAMILIES)):
        a, step = (2 + part for part in divmod(draw, 900))
        text = claim.format(a=a, b=a + step)
        yield {"id": draw, "claim": text, "given": given, "integers": ["n"] if "n >= 1" in given else []}


def proved_by_sympy(path: Path, saved: Path) -> list[Case]:
    cases = [case for case in read_cases(path) if case["truth"] == "true"]
    verdicts = zip(cases, peer_verdicts(SYMPY, cases, saved), strict=True)
    return [case for case, verdict in verdicts if verdict == "proved"]


def main() -> None:
    chosen = options(__doc__).parse_args()
    files = [*CASE_FILES, *chosen.files]
    easy = [case for path in files for case in proved_by_sympy(path, chosen.saved)]
    # As pip does for an installed package, and has done for SymPy.
    compileall.compile_dir(ROOT / "symbolic_dkl", quiet=1)
    load = os.getloadavg()[0]
    with claim_file(easy) as path:
        ours = timed(our_command(path))
        sympy = timed(peer_command(SYMPY, path))
        bare_sympy = timed([*peer_command(SYMPY, path), "--no-points"])
    with claim_file(distinct_claims(SMALL_FILE)) as path:
        small = timed(our_command(path))
    with claim_file(distinct_claims(10 * SMALL_FILE)) as path:
        large, shared = timed(our_command(path)), timed(our_command(path, jobs=2))
    runs = {
        "What SymPy proves: symbolic-dkl": ours,
        "What SymPy proves: SymPy": sympy,
        "What SymPy proves: SymPy, trying no points": bare_sympy,
        "Generated claims": small,
        "Ten times as many": large,
        "Ten times as many, `--jobs 2`": shared,
    }
    ratios = [
        ("Time, against SymPy", ours.seconds / sympy.seconds, 0.25),
        ("Time, against SymPy trying no points", ours.seconds / bare_sympy.seconds, 0.5),
        ("Time, for ten times the claims", large.seconds / small.seconds, 11),
        ("Memory, for ten times the claims", large.megabytes / small.megabytes, 1.25),
        ("Time, with two jobs", shared.seconds / large.seconds, 0.6),
    ]
    paragraphs = [
        table.markdown(
            ["Run", "Claims", "Settled", "Seconds", "CPU seconds", "Peak MB"],
            [run.row(label) for label, run in runs.items()],
        ),
        table.markdown(
            ["Ratio", "Measured", "Target, at most", "Met"],
            [
                (label, f"{ratio:.2f}", most, "yes" if ratio <= most else "no")
                for label, ratio, most in ratios
            ],
        ),
        f"SymPy's claims are from {', '.join(f'`{path.name}`' for path in files)}. "
        f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, with "
        f"{os.cpu_count()} cores. The load average was {load:.1f} before and {os.getloadavg()[0]:.1f} after.",
    ]
    table.publish("\n\n".join(paragraphs), chosen.page, "speed")
    sys.exit(any(ratio > most for _, ratio, most in ratios))


if __name__ == "__main__":
    main()
