"""Checking a file of claims, one JSON object a line."""

import difflib
import json
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from symbolic_dkl.checker.api import with_reading_notes
from symbolic_dkl.checker.files.json_lines import Line, identifier, read_lines
from symbolic_dkl.checker.options import HINT_FIELDS, VERDICT_ONLY, Options
from symbolic_dkl.checker.workers.claims import check_in
from symbolic_dkl.checker.workers.processes import DEFAULT_TIMEOUT, Pool
from symbolic_dkl.core.errors import ClaimError, UntrustedSolver
from symbolic_dkl.core.semantics.claim import DECLARATION_FIELDS, Claim, read_claim, texts
from symbolic_dkl.verdicts.result import Result

FIELDS = ("id", "claim", "latex", "given", "expect", *DECLARATION_FIELDS, "shapes", *HINT_FIELDS, "cites")
_RESULT_FIELDS = Result(None, "error").record().keys()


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
        for place, fields, result in pool.map(check_line, read_lines(path)):
            for message in field_warnings(fields, reported):
                warn(f"{place}: {message}")
            yield result


def _check_line(pool: Pool, options: Options, line: Line) -> tuple[str, list[str], Result]:
    record, name = {}, None
    try:
        record = line.record()
        name = identifier(record)
        result = check_record(record, partial(check_in, pool), options)
    except UntrustedSolver:
        raise
    except ClaimError as error:
        result = Result(None, "error", f"{line.place}: {error}")
    return line.place, list(record), replace(result, id=name, line=line.number)


def check_record(
    record: Mapping[str, Any], check: Callable[[Claim, Options], Result], options: Options = VERDICT_ONLY
) -> Result:
    """Beside "latex", the hypotheses and hints are still in claim syntax."""
    doubt = None
    if record.get("latex") is None:
        claim, sources = read_claim(record), [record["claim"]]
    elif record.get("claim") is not None:
        raise ClaimError('"latex" stands in place of "claim": give only one of them')
    elif not isinstance(record["latex"], str):
        raise ClaimError('"latex" must be text')
    else:
        from symbolic_dkl.language.latex.claims.records import in_claim_syntax, notation_of

        read, doubt = in_claim_syntax(record["latex"], {}, record, texts(record, "given"))
        claim = read_claim(read)
        sources = notation_of([record["latex"]], claim.goal)
        if doubt:
            options = replace(options, incomplete=True)
    result = check(claim, options.with_hints(record, claim))
    return with_reading_notes(result, [*sources, *texts(record, "given")], doubt)


def field_warnings(fields: Collection[str], reported: set[str]) -> Iterator[str]:
    """One for each unknown field that is not yet in `reported`. A result or a repair is a claim too."""
    known = {*FIELDS, *(_RESULT_FIELDS if "verdict" in fields and "certificate" in fields else ())}
    for field in fields:
        if field not in known and field not in reported:
            reported.add(field)
            yield _ignored(field)


def _ignored(field: str) -> str:
    nearest = difflib.get_close_matches(field.lower(), FIELDS, n=1, cutoff=0.7)
    advice = f'did you mean "{nearest[0]}"?' if nearest else f"the fields are {', '.join(FIELDS)}"
    return f"the unknown field {json.dumps(field, ensure_ascii=False)} is ignored ({advice})"
