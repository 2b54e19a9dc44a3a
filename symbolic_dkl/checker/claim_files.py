"""Checking a file of claims, one JSON object a line."""

import difflib
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from symbolic_dkl.checker.api import with_reading_notes
from symbolic_dkl.checker.json_lines import Line, identifier, read_lines
from symbolic_dkl.checker.options import HINT_FIELDS, Options
from symbolic_dkl.checker.processes import DEFAULT_TIMEOUT, Pool
from symbolic_dkl.checker.result import Result
from symbolic_dkl.checker.workers import check_in
from symbolic_dkl.core.claim import DECLARATION_FIELDS, read_claim, texts
from symbolic_dkl.core.errors import ClaimError

FIELDS = ("id", "claim", "given", "expect", *DECLARATION_FIELDS, *HINT_FIELDS)


def check_file(
    path: str | Path,
    warn: Callable[[str], object],
    *,
    jobs: int = 1,
    timeout: float = DEFAULT_TIMEOUT,
    repairs: bool = True,
    unused: bool = False,
) -> Iterator[Result]:
    """One result for each line, in order; a line that cannot be read has the verdict "error".

    `warn` hears once of each unknown field. A file that cannot be read at all raises `ClaimError`.
    """
    reported: set[str] = set()
    with Pool(timeout, jobs) as pool:
        check_line = partial(_check_line, pool, Options(repairs, unused))
        for place, unknown_fields, result in pool.map(check_line, read_lines(path)):
            for field in unknown_fields:
                if field not in reported:
                    reported.add(field)
                    warn(f"{place}: {_ignored(field)}")
            yield result


def _check_line(pool: Pool, options: Options, line: Line) -> tuple[str, list[str], Result]:
    record, name = {}, None
    try:
        record = line.record()
        name = identifier(record)
        claim = read_claim(record)
        result = check_in(pool, claim, options.with_hints(record, claim))
        result = with_reading_notes(result, [record["claim"], *texts(record, "given")])
    except ClaimError as error:
        result = Result(None, "error", f"{line.place}: {error}")
    unknown_fields = [field for field in record if field not in FIELDS]
    return line.place, unknown_fields, replace(result, id=name, line=line.number)


def _ignored(field: str) -> str:
    nearest = difflib.get_close_matches(field.lower(), FIELDS, n=1)
    advice = f'did you mean "{nearest[0]}"?' if nearest else f"the fields are {', '.join(FIELDS)}"
    return f"the unknown field {json.dumps(field, ensure_ascii=False)} is ignored ({advice})"
