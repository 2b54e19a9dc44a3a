"""Which steps a remark or an implication governs. Where that is in doubt, they are qualified."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from symbolic_dkl.language.latex.layout import words
from symbolic_dkl.language.latex.layout.links import Step
from symbolic_dkl.language.latex.layout.notes import Formula, Note
from symbolic_dkl.language.latex.layout.rows import Row

_MAX_CONDITIONS = 20
_LOOKS_BACK = re.compile(r"\W*(?:where|for|if|when|whenever|provided|with|which|assuming|unless)\b")
_ELSEWHERE = "a condition on another row"


def _qualify(step: Step, prose: str | None) -> Step:
    return step if step.qualified or not prose else replace(step, qualified=prose)


def _given(step: Step, conditions: Sequence[Formula]) -> Step:
    if len(step.conditions) + len(conditions) > _MAX_CONDITIONS:
        return _qualify(step, f"more than {_MAX_CONDITIONS} conditions")
    return replace(step, conditions=(*step.conditions, *conditions)) if conditions else step


def _merged(notes: Sequence[Note]) -> Note:
    conditions = tuple(condition for note in notes for condition in note.conditions)
    prose = next((note.prose for note in notes if note.prose), None)
    reaches = any(note.reaches and (note.conditions or note.prose) for note in notes)
    return Note(conditions, prose, reaches, any(note.modular for note in notes))


def with_remarks(steps: list[Step], rows: Sequence[Row]) -> list[Step]:
    """A remark governs its row. One that reaches may govern its chain, and at either end the display."""
    steps = list(steps)
    offsets = [step.offset for step in steps]
    by_chain: dict[tuple[int, int], list[tuple[range, Note, bool]]] = {}
    everywhere: str | None = None
    for row in rows:
        note = _merged([*row.opening, *row.notes])
        if not steps or not (note.conditions or note.prose):
            continue
        start, end = bisect_left(offsets, row.start), bisect_left(offsets, row.end)
        if start == end:  # no sign here: the row is a left side, or belongs to the step before
            opens = start == 0 or (start < len(steps) and steps[start].span[0] == row.start)
            start, end = (start, start + 1) if opens else (start - 1, start)
        for i in range(start, end):
            steps[i] = _qualify(_given(steps[i], note.conditions), note.prose)
        if note.reaches:
            span = steps[end - 1].span
            by_chain.setdefault(span, []).append((range(start, end), note, row.end >= span[1]))
            if note.prose or row.opening or not row.statements or end == len(steps):
                everywhere = everywhere or note.prose or _ELSEWHERE
    modular = any(note.modular for row in rows for note in row.notes)
    for i, step in enumerate(steps):
        reaching = by_chain.get(step.span, [])
        if len(reaching) == 1:
            own, note, closes_chain = reaching[0]
            if i not in own and closes_chain and not note.prose:
                step = _given(step, note.conditions)
            elif i not in own:
                step = _qualify(step, note.prose or _ELSEWHERE)
        elif reaching:
            step = _qualify(step, reaching[0][1].prose or _ELSEWHERE)
        if everywhere and not (step.conditions and everywhere == _ELSEWHERE):
            step = _qualify(step, everywhere)
        if modular and step.sign and step.sign.text != "=":
            step = replace(step, unreadable="a congruence is outside the language")
        steps[i] = step
    return steps


def with_intertexts(steps: list[Step], intertexts: Sequence[tuple[int, str]]) -> list[Step]:
    """Prose between rows governs what follows, and with "where" or the like what went before."""
    if not intertexts:
        return steps
    start, prose = intertexts[0]
    end, backward = max(((at, text) for at, text in intertexts if _LOOKS_BACK.match(text)), default=(-1, ""))
    return [_qualify(s, prose if s.offset > start else backward if s.offset < end else None) for s in steps]


def with_brace_names(steps: list[Step], names: Iterable[str]) -> list[Step]:
    """A name that a brace gives to a term has a meaning that no hypothesis states."""
    named = set(names)
    used = (next((token.text for token in step.tokens if token.text in named), None) for step in steps)
    return [
        _qualify(step, name and f"a brace that is labelled with {name}")
        for step, name in zip(steps, used, strict=True)
    ]


def _is_arrow(step: Step) -> bool:
    return step.sign is not None and step.sign.text in words.ARROWS


def with_implications(steps: list[Step], source: str) -> list[Step]:
    """A premise becomes a condition of its conclusion, and an equivalence one unreadable step."""
    arrows = [step for step in steps if _is_arrow(step)]
    if not arrows:
        return steps
    parts = [list(part) for arrow, part in groupby(steps, _is_arrow) if not arrow]
    if len(arrows) == 1 and len(parts) == 2 and _stand_together(parts[0]):
        (premises, conclusions), arrow = parts, arrows[0]
        if arrow.sign and arrow.sign.text in words.IMPLIES:
            # A chain over several rows is a calculation, and a fault in it should not go unseen.
            calculation = premises if "\\\\" in source[premises[0].offset : premises[-1].offset] else []
            return [*(_qualify(s, "an implication") for s in calculation), *_concluded(premises, conclusions)]
    if any(arrow.sign and arrow.sign.text not in words.IMPLIES for arrow in arrows):
        return arrows
    # In a longer argument, a conclusion may lean on more than the statement before it.
    found = [] if not parts or (len(parts) > 1 and _stand_together(parts[0])) else list(parts[0])
    for premises, conclusions in zip(parts, parts[1:], strict=False):
        found += _concluded([s for s in premises if s.span == premises[-1].span], conclusions)
    return [_qualify(step, "an implication") for step in found] or arrows


def _stand_together(part: Sequence[Step]) -> bool:
    return part[0].span == part[-1].span


def _concluded(premises: Sequence[Step], conclusions: Sequence[Step]) -> list[Step]:
    if len(premises) > _MAX_CONDITIONS or any(premise.unreadable for premise in premises):
        return [_qualify(step, "a premise that cannot be read") for step in conclusions]
    prose = next((premise.qualified for premise in premises if premise.qualified), None)
    if any(premise.conditions for premise in premises) or not _stand_together(conclusions):
        prose = prose or "an implication"
    conditions = [premise.tokens for premise in premises]
    return [_qualify(_given(step, conditions), prose) for step in conclusions]
