"""An author's loop on whole papers: python benchmarks/drafts.py FOLDER [NAME ...]

FOLDER has a folder for each paper, and `sources.tsv` with the columns `name` and `main`. Each is copied,
checked by the command line with an empty cache, and checked again after each of three edits of one line:
by a new command, and under `--watch`. Exits with 1 if the median new command takes more than a tenth of the
first.
"""

import argparse
import csv
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from symbolic_dkl.drafts import read_draft
from symbolic_dkl.drafts.loop.cache import FOLDER_VARIABLE
from symbolic_dkl.drafts.loop.review import FINDINGS
from symbolic_dkl.language.latex.places import Place

EDITS, WORST_SHARE = 3, 0.1
_FINDING = re.compile(rf".*:\d+:\d+: (?:{'|'.join(FINDINGS)})")
_SIGN = re.compile(r"\\(?:le|ge)q?(?![A-Za-z])|[=<>]")


class Run(NamedTuple):
    seconds: float
    # Of the program and its workers.
    cpu_seconds: float
    first_finding: float | None


def started(main: Path, cache: Path, jobs: int, *flags: str) -> subprocess.Popen[str]:
    command = [
        sys.executable,
        "-m",
        "symbolic_dkl",
        "check",
        "--file",
        str(main),
        "--jobs",
        str(jobs),
        *flags,
    ]
    environment = {**os.environ, FOLDER_VARIABLE: str(cache)}
    return subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


def checked(main: Path, cache: Path, jobs: int) -> Run:
    start, before, first = time.perf_counter(), os.times(), None
    with started(main, cache, jobs) as process:
        for line in process.stdout or ():
            if first is None and _FINDING.match(line):
                first = time.perf_counter() - start
    if process.returncode not in (0, 1, 2, 3):
        raise RuntimeError(f"the check of {main} ended with status {process.returncode}")
    return Run(time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4]), first)


def until_it_waits(watch: subprocess.Popen[str]) -> float:
    start = time.perf_counter()
    if not any(line.startswith("Waiting for a change") for line in watch.stdout or ()):
        raise RuntimeError("the watch has ended")
    return time.perf_counter() - start


def edit(place: Place) -> bool:
    """Add a term after the sign there. The lines below it move too."""
    lines = Path(place.file).read_text(encoding="utf-8", errors="surrogateescape").split("\n")
    line = lines[place.line - 1]
    if sign := _SIGN.match(line, place.column - 1):
        lines[place.line - 1] = f"{line[: sign.end()]} 1 +\n {{}}{line[sign.end() :]}"
        Path(place.file).write_text("\n".join(lines), encoding="utf-8", errors="surrogateescape")
    return bool(sign)


def measure(folder: Path, main_name: str, jobs: int) -> tuple[int, Run, list[Run], list[float]]:
    with TemporaryDirectory() as scratch:
        main, cache = Path(shutil.copytree(folder, Path(scratch, "paper")), main_name), Path(scratch, "cache")
        steps = read_draft(main).steps
        places = [step.place for step in steps if step.role == "step"]
        first, later, watched = checked(main, cache, jobs), [], []
        with started(main, shutil.copytree(cache, Path(scratch, "own cache")), jobs, "--watch") as watch:
            try:
                until_it_waits(watch)
                # From the end, so that the places of the remaining edits still hold.
                for number in range(EDITS, 0, -1):
                    if any(map(edit, places[len(places) * number // (EDITS + 1) :: -1])):
                        watched.append(until_it_waits(watch))
                        later.append(checked(main, cache, jobs))
            finally:
                watch.terminate()
    return len(steps), first, later, watched


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    with (options.folder / "sources.tsv").open(encoding="utf-8") as file:
        papers = list(csv.DictReader(file, delimiter="\t"))
    print("Seconds on the clock, and of CPU in brackets")
    columns = f"{'first run':>16}{'per 200':>16}{'finding':>9}{'after an edit':>16}{'worst':>7}{'watched':>9}"
    print(f"{'':<20}{'steps':>6}{columns}")
    shares: dict[str, list[float]] = {"a new command": [], "--watch": []}
    for paper in (paper for paper in papers if paper["name"] in (options.names or [paper["name"]])):
        count, first, later, watched = measure(options.folder / paper["name"], paper["main"], options.jobs)
        clock, cpu = (median(run[at] or 0 for run in later or [first]) for at in range(2))
        pairs = [first[:2], (200 * first.seconds / count, 200 * first.cpu_seconds / count), (clock, cpu)]
        whole, scaled, again = (f"{one:.1f} ({other:.1f})" for one, other in pairs)
        finding = "none" if first.first_finding is None else f"{first.first_finding:.1f}"
        worst, saved = max(run.seconds for run in later or [first]), median(watched or [first.seconds])
        columns = f"{whole:>16}{scaled:>16}{finding:>9}{again:>16}{worst:>7.1f}{saved:>9.1f}"
        print(f"{paper['name'][:19]:<20}{count:>6}{columns}", flush=True)
        shares["a new command"].append(clock / first.seconds)
        shares["--watch"].append(saved / first.seconds)
    for way, some in shares.items():
        print(f"After an edit, {way}: {min(some):.1%} to {max(some):.1%} of a run, median {median(some):.1%}")
    return median(shares["a new command"]) > WORST_SHARE


if __name__ == "__main__":
    sys.exit(main())
