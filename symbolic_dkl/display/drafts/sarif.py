"""A draft's findings in SARIF 2.1.0, which editors and code scanning show beside the source."""

import hashlib
import json
import os
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from symbolic_dkl.drafts import Draft
from symbolic_dkl.drafts.loop.baseline import identity
from symbolic_dkl.drafts.loop.review import Reviewed
from symbolic_dkl.language.latex.places import Place

_RULES = {
    "refuted": ("error", "The step is false at a point that meets its hypotheses."),
    "undefined": ("error", "A side of the step has no value at a point that meets its hypotheses."),
    "vacuous": ("error", "The hypotheses of the step contradict each other."),
    "error": ("error", "The LaTeX is malformed, or a file or label is missing."),
    "suspect": ("warning", "The step fails on every fact that was found for it, and looks like a slip."),
    "warning": ("warning", "A comment or a file could not be used."),
    "open": ("note", "The step was neither proved nor refuted."),
    "unread": ("note", "The step could not be read."),
}


def sarif(draft: Draft, shown: Iterable[Reviewed]) -> str:
    results = [_result("warning", message, place) for place, message in draft.warnings]
    results += [_of_step(one) for one in shown if one.standing in _RULES]
    rules = [
        {"id": name, "shortDescription": {"text": text}, "defaultConfiguration": {"level": level}}
        for name, (level, text) in _RULES.items()
    ]
    driver = {"name": "symbolic-dkl", "version": version("symbolic-dkl"), "rules": rules}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=1)


def _of_step(one: Reviewed) -> dict[str, Any]:
    suspect = one.result.suspect
    witness = suspect.witness if suspect else one.result.witness
    rows = {
        "Reading": one.result.claim,
        "Given": ", ".join(one.result.given),
        "Fails at": ", ".join(f"{name} = {value}" for name, value in (witness or {}).items()),
    }
    text = "\n".join([one.message, *(f"{label}: {content}" for label, content in rows.items() if content)])
    found = _result(one.standing, text, one.step.place)
    found["partialFingerprints"] = {"step/v1": hashlib.sha256(ascii(identity(one.step)).encode()).hexdigest()}
    edit = suspect and suspect.edit
    # The edit has no column, so it is a fix only where its line leaves no doubt.
    if edit and (edit.file, edit.line) == one.step.place[:2] and one.source_line.count(edit.old) == 1:
        column = one.source_line.index(edit.old) + 1
        region = {"startLine": edit.line, "startColumn": column, "endColumn": column + len(edit.old)}
        change = {"deletedRegion": region, "insertedContent": {"text": edit.new}}
        found["fixes"] = [
            {"artifactChanges": [{"artifactLocation": _file(edit.file), "replacements": [change]}]}
        ]
    return found


def _result(rule: str, text: str, place: Place) -> dict[str, Any]:
    region = {"startLine": place.line, "startColumn": place.column}
    return {
        "ruleId": rule,
        "level": _RULES[rule][0],
        # Square brackets would make a link.
        "message": {"text": text.replace("](", "] (") or _RULES[rule][1]},
        "locations": [{"physicalLocation": {"artifactLocation": _file(place.file), "region": region}}],
    }


def _file(name: str) -> dict[str, str]:
    """From the working folder, which in CI is the repository's root."""
    return {"uri": quote(os.fsencode(Path(os.path.relpath(name)).as_posix()))}
