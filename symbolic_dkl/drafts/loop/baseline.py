"""The open steps and suspects that an author has accepted, so that only new ones fail."""

import json
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.drafts.draft import DraftStep
from symbolic_dkl.drafts.loop.review import UNDECIDED, Reviewed

VERSION = 1


class Entry(NamedTuple):
    """It holds no line, so it outlasts edits elsewhere."""

    # The main file, from the baseline's folder.
    draft: str
    # The label of the statement whose proof it is in.
    theorem: str
    step: str
    standing: str


def identity(step: DraftStep) -> tuple[str, str]:
    """Its theorem's label and its formula, with macros expanded and without blanks or layout."""
    label = step.theorem.labels[0] if step.theorem and step.theorem.labels else ""
    if step.link:
        return label, " ".join(token.text for token in step.link.tokens)
    return label, " ".join(step.display.source.split()) if step.display else "(a display that is not read)"


class Baseline:
    def __init__(self, path: Path, *, may_be_new: bool = False) -> None:
        self.path = path
        self.entries = set() if may_be_new and not path.exists() else _read(path)

    def applied(self, draft: Path, one: Reviewed) -> Reviewed:
        """A step accepted as open is new again once it is suspect. What is wrong is never accepted."""
        if not (entry := self._entry(draft, one)):
            return one
        return replace(
            one, is_accepted=not self.entries.isdisjoint([entry, entry._replace(standing="suspect")])
        )

    def update(self, draft: Path, reviewed: Iterable[Reviewed]) -> None:
        """Accept what is open now, in place of what was. The entries of other drafts stay."""
        others = {entry for entry in self.entries if entry.draft != self._name(draft)}
        self.entries = others | {entry for one in reviewed if (entry := self._entry(draft, one))}
        lines = ",\n".join(json.dumps(entry._asdict()) for entry in sorted(self.entries))
        target = self.path.resolve()
        try:
            with TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
                new = Path(scratch, target.name)
                new.write_text(f'{{"version": {VERSION}, "accepted": [\n{lines}\n]}}\n', encoding="utf-8")
                new.replace(target)
        except OSError as error:
            raise ClaimError(f"cannot write {self.path}: {error.strerror}") from None

    def _name(self, draft: Path) -> str:
        return Path(os.path.relpath(draft.resolve(), self.path.resolve().parent)).as_posix()

    def _entry(self, draft: Path, one: Reviewed) -> Entry | None:
        if one.standing not in (*UNDECIDED, "suspect"):
            return None
        return Entry(
            self._name(draft), *identity(one.step), "suspect" if one.standing == "suspect" else "open"
        )


def _read(path: Path) -> set[Entry]:
    try:
        content = json.loads(path.read_bytes())
        if content["version"] != VERSION:
            raise ClaimError(
                f"{path} is a baseline of version {content['version']!r}, and only {VERSION} is known"
            )
        return {Entry(*(str(entry[field]) for field in Entry._fields)) for entry in content["accepted"]}
    except FileNotFoundError:
        raise ClaimError(f"there is no baseline {path}: write it with --update-baseline") from None
    except OSError as error:
        raise ClaimError(f"cannot read {path}: {error.strerror}") from None
    except ClaimError:
        raise
    except json.JSONDecodeError as error:
        raise ClaimError(f"{path}:{error.lineno}: the baseline is not JSON: {error.msg}") from None
    except (LookupError, RecursionError, TypeError, ValueError):
        raise ClaimError(f"{path} is not a baseline as --update-baseline writes it") from None
