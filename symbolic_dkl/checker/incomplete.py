"""A claim whose hypotheses may be incomplete. A fault at some point then shows only that one is missing."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from symbolic_dkl.verdicts.result import Result

# Most steps of a real draft lack hypotheses, so the search for them is short.
NEEDS_SHARE = 0.1
_LACKS = {
    "refuted": "it does not hold without further hypotheses",
    "undefined": "it is not defined without further hypotheses",
}


def without_blame(results: Iterable[Result], steps: int) -> Iterator[Result]:
    """The results with "unknown" for each fault, and with hypotheses that would prove what stays unknown."""
    from symbolic_dkl.repairs import missing_hypotheses

    for found in results:
        result = found
        if found.verdict in _LACKS:
            result = Result(found.statement, "unknown", _LACKS[found.verdict], notes=found.notes)
        yield result
        if result.verdict != "unknown" or result.statement is None:
            continue
        if completion := missing_hypotheses(result.statement, int(steps * NEEDS_SHARE), found.witness):
            yield replace(result, needs=tuple(map(str, completion.needs)))
