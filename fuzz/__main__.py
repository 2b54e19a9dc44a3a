"""`python -m fuzz FUZZER START STOP`."""

import argparse
import importlib
import json
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from symbolic_dkl.checker.workers.processes import Pool

FUZZERS = ("claims", "derivations", "drafts", "macros", "models", "reader", "replay", "spellings", "subjects")


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description="Try the seeds START to STOP - 1.")
    parser.add_argument("fuzzer", choices=FUZZERS)
    parser.add_argument("start", type=int)
    parser.add_argument("stop", type=int)
    parser.add_argument("--log", type=Path, help="append each trial here, and skip those already there")
    parser.add_argument("--hang", type=float, default=20, help="seconds that count as a hang (20)")
    options = parser.parse_args(arguments)
    fuzzer, seeds = importlib.import_module(f"fuzz.{options.fuzzer}"), range(options.start, options.stop)
    lines = options.log.read_text().splitlines() if options.log and options.log.exists() else []
    done = {row["seed"]: row for row in map(json.loads, lines) if row["fuzzer"] == options.fuzzer}
    with Pool(options.hang) as pool:
        for seed in seeds:
            if seed not in done:
                done[seed] = {"fuzzer": options.fuzzer, "seed": seed, **asdict(fuzzer.trial(pool, seed))}
                if options.log:
                    with options.log.open("a") as log:
                        log.write(json.dumps(done[seed]) + "\n")
            for kind, seen in done[seed]["problems"]:
                print(f"{kind} at seed {seed}: {seen}\n    {done[seed]['subject']}", flush=True)
    return _summarise([done[seed] for seed in seeds])


def _summarise(rows: list[dict[str, Any]]) -> int:
    compared = Counter(row["answer"] for row in rows if row["compared"])
    for answer, count in Counter(row["answer"] for row in rows).most_common():
        print(f"{answer:<14}{count:>7}" + f"  ({compared[answer]} compared)" * (answer in compared))
    for group in sorted({row.get("group", "") for row in rows} - {""}):
        answers = Counter(row["answer"] for row in rows if row["group"] == group)
        print(f"  {group:<14}" + ", ".join(f"{count} {answer}" for answer, count in sorted(answers.items())))
    if repairs := sum(row["repairs"] for row in rows):
        print(f"{'repairs':<14}{repairs:>7}")
    problems = Counter(kind for row in rows for kind, _ in row["problems"])
    failures = ("contradiction", "crash", "hang")
    for kind in dict.fromkeys((*problems, *failures)):
        print(f"{kind:<14}{problems[kind]:>7}")
    return any(problems[kind] for kind in failures)


if __name__ == "__main__":
    sys.exit(main())
