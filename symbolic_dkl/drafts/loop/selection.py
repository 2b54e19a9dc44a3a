"""A choice of a draft's steps, by lines, labels or theorems. The whole draft still gives their facts."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.drafts.draft import Draft, DraftStep

_LINES = re.compile(r"(?:(?P<file>.+):)?(?P<first>[0-9]{1,9})(?:[-–](?P<last>[0-9]{0,9}))?")


def selected(
    draft: Draft,
    main: Path,
    lines: Sequence[str] = (),
    labels: Sequence[str] = (),
    theorems: Sequence[str] = (),
) -> list[DraftStep]:
    """The steps that any of the choices names, or all if there is none. Each choice must name a step."""
    tests = [
        *((f"--lines {text}", _in_lines(text, main)) for text in lines),
        *((f"--label {text}{_advice(text, draft)}", _labelled(text)) for text in labels),
        *((f"--theorem {text}{_advice(text, draft)}", _of_theorem(text, draft)) for text in theorems),
    ]
    for name, test in tests:
        if not any(map(test, draft.steps)):
            raise ClaimError(f"{main} has no step for {name}")
    return [step for step in draft.steps if not tests or any(test(step) for _, test in tests)]


_Test = Callable[[DraftStep], bool]


def _in_lines(text: str, main: Path) -> _Test:
    if not (found := _LINES.fullmatch(text.strip())):
        raise ClaimError(f"--lines takes 12, 12-40 or proofs.tex:12-40, and not {text!r}")
    first = int(found["first"])
    last = first if found["last"] is None else int(found["last"] or 10**9)
    name = found["file"]
    files = {path.resolve() for path in ([Path(name), main.parent / name] if name else [main])}
    return lambda step: first <= step.place.line <= last and Path(step.place.file).resolve() in files


def _labels(step: DraftStep) -> list[str]:
    """Those of its display, and of its theorem and the sections around that."""
    blocks = step.theorem.ancestors() if step.theorem else ()
    own = step.display.labels if step.display else ()
    return [*(label.name for label in own), *(label for block in blocks for label in block.labels)]


def _labelled(label: str) -> _Test:
    return lambda step: label in _labels(step)


def _of_theorem(text: str, draft: Draft) -> _Test:
    """By its label or, if none has that, by words of its title."""
    blocks = {step.theorem for step in draft.steps if step.theorem}
    words = re.findall(r"\w+", text.lower())
    chosen = {block for block in blocks if text in block.labels} or {
        block for block in blocks if words and set(words) <= set(re.findall(r"\w+", block.heading.lower()))
    }
    return lambda step: step.theorem in chosen


def _advice(text: str, draft: Draft) -> str:
    near = get_close_matches(text, {label for step in draft.steps for label in _labels(step)}, n=1)
    return f" (did you mean {near[0]}?)" if near else ""
