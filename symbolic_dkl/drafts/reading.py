"""From a file to its steps. Nothing is checked here."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.drafts.draft import Draft, DraftStep
from symbolic_dkl.language.latex.places import Place


def read_draft(path: Path, preambles: Sequence[Path] = ()) -> Draft:
    """A file that cannot be read at all raises `ClaimError`. Any other trouble spoils only its own place."""
    # Workers import this package too, and read no document.
    from symbolic_dkl.drafts.text.walk import Walk
    from symbolic_dkl.language.latex.documents.document import read_document

    unsorted = Walk(read_document(path, preambles)).read()
    return unsorted.draft(unsorted.survey())


def read_drafts(paths: Iterable[Path], preambles: Sequence[Path] = ()) -> dict[Path, Draft]:
    """The drafts that have a step, without those that are a part of another."""
    for preamble in preambles:
        if not preamble.is_file():
            raise ClaimError(f"there is no preamble {preamble}")
    drafts = {}
    for path in paths:
        try:
            drafts[path] = read_draft(path, preambles)
        except ClaimError as error:
            drafts[path] = Draft([DraftStep(Place(str(path), 1), reason=str(error), is_error=True)])
    covered = {preamble.resolve() for preamble in preambles}
    kept = set()
    # A draft reads more files than any of its parts does.
    for path in sorted(drafts, key=lambda path: -len(drafts[path].files)):
        if path.resolve() not in covered:
            kept.add(path)
            covered |= drafts[path].files
    return {path: draft for path, draft in drafts.items() if path in kept and draft.steps}
