"""From a file to its steps. Nothing is checked here."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.drafts.draft import Draft, DraftStep
from symbolic_dkl.drafts.findings import stray_bracket
from symbolic_dkl.drafts.text.sorts import Memory, afresh
from symbolic_dkl.drafts.text.walk import Walk
from symbolic_dkl.language.latex.documents.blocks import Document
from symbolic_dkl.language.latex.documents.document import read_document
from symbolic_dkl.language.latex.places import Place


def read_draft(path: Path, preambles: Sequence[Path] = ()) -> Draft:
    """A file that cannot be read at all raises `ClaimError`. Any other trouble spoils only its own place."""
    return draft_of(read_document(path, preambles))


def draft_of(document: Document, memory: Memory = afresh) -> Draft:
    draft = Walk(document).read(memory)
    for step in draft.steps:
        # Only a step can be suspect, and the author should hear of this one all the same.
        if step.role != "step" and step.display and step.link and step.link.unbalanced is not None:
            draft.warnings.append((step.place, stray_bracket(step.display, step.link.unbalanced).reason))
    return draft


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
