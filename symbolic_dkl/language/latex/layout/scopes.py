"""Which steps a remark or an implication governs. Where that is in doubt, they are qualified."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

from symbolic_dkl.language.latex.layout import words
from symbolic_dkl.language.latex.layout.links import Step
from symbolic_dkl.language.latex.layout.notes import Formula, Note
from symbolic_dkl.language.latex.layout.rows import Row

_MAX_CONDITIONS = 20
_LOOKS_BACK = re.compile(r"\W*(?:where|for|if|when|whenever|provided|with|which|assuming|unless)\b")
_ELSEWHERE = "a condition on another row"


def _qualify(step: Step, prose: str | None) -> Step:
    return step if step.qualified or not prose else replace(step, qualified=prose)


def _given(step: Step, conditions: Sequence[Formula], every: Sequence[Formula] = ()) -> Step:
    if len(step.conditions) + len(conditions) > _MAX_CONDITIONS:
        return _qualify(step, f"more than {_MAX_CONDITIONS} conditions")
    return replace(
        step, conditions=(*step.conditions, *conditions), every=(*step.every, *every[:_MAX_CONDITIONS])
    )


def _merged(notes: Sequence[Note]) -> Note:
    conditions = tuple(condition for note in notes for condition in note.conditions)
    prose = next((note.prose for note in notes if note.prose), None)
    reaches = any(note.reaches and (note.conditions or note.prose or note.every) for note in notes)
    every = tuple(name for note in notes for name in note.every)
    reasons = tuple(reason for note in notes for reason in note.reasons)
    return Note(conditions, prose, reaches, any(note.modular for note in notes), every, reasons)


def with_remarks(steps: list[Step], rows: Sequence[Row]) -> list[Step]:
    """A remark governs its row. One that reaches may govern its chain, and at either end the display."""
    steps = list(steps)
    offsets = [step.offset for step in steps]
    by_chain: dict[tuple[int, int], list[tuple[range, Note, bool]]] = {}
    everywhere: str | None = None
    for row in rows:
        note = _merged([*row.opening, *row.notes])
        if not steps or not (note.conditions or note.prose or note.every):
            continue
        start, end = bisect_left(offsets, row.start), bisect_left(offsets, row.end)
        if start == end:  # no sign here: the row is a left side, or belongs to the step before
            opens = start == 0 or (start < len(steps) and steps[start].span[0] == row.start)
            start, end = (start, start + 1) if opens else (start - 1, start)
        for i in range(start, end):
            step = replace(steps[i], reasons=(*steps[i].reasons, *note.reasons))
            steps[i] = _qualify(_given(step, note.conditions, note.every), note.prose)
        if note.reaches and (note.conditions or note.prose or row.end >= steps[end - 1].span[1]):
            span = steps[end - 1].span
            by_chain.setdefault(span, []).append((range(start, end), note, row.end >= span[1]))
            if note.prose or (note.conditions and (row.opening or not row.statements or end == len(steps))):
                everywhere = everywhere or note.prose or _ELSEWHERE
    modular = any(note.modular for row in rows for note in row.notes)
    for i, step in enumerate(steps):
        reaching = by_chain.get(step.span, [])
        if len(reaching) == 1:
            own, note, closes_chain = reaching[0]
            if i not in own and closes_chain and not note.prose:
                step = _given(step, note.conditions, note.every)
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
    """A premise becomes a condition of its conclusion. The sign of an equivalence claims the converse."""
    arrows = [step for step in steps if _is_arrow(step)]
    if not arrows:
        return steps
    parts: list[list[Step]] = [[]]
    for step in steps:
        parts += [[]] if _is_arrow(step) else []
        parts[-1] += [] if _is_arrow(step) else [step]
    is_single = len(arrows) == 1 and all(parts) and _stand_together(parts[0])
    # A chain over several rows is a calculation, and a fault in it should not go unseen.
    is_slight = (
        bool(parts[0])
        and _stand_together(parts[0])
        and "\\\\" not in source[parts[0][0].offset : parts[0][-1].offset]
    )
    found = [replace(_qualify(step, "an implication"), premise=is_slight) for step in parts[0]]
    if is_single and is_slight and arrows[0].sign and arrows[0].sign.text in words.IMPLIES:
        found = []
    for arrow, before, conclusions in zip(arrows, parts, parts[1:], strict=False):
        premises = [step for step in before if step.span == before[-1].span]
        text = arrow.sign.text if arrow.sign else ""
        forward = conclusions if text in words.FOLLOWS_FROM else _concluded(premises, conclusions)
        if text not in words.IMPLIES:
            converse = (
                _concluded(conclusions, premises[-1:]) if conclusions and len(premises) == 1 else [arrow]
            )
            found += [replace(_qualify(step, "an equivalence"), offset=arrow.offset) for step in converse]
        # In a longer argument, a conclusion may lean on more than the statement before it.
        is_whole = is_single and text in words.IMPLIES
        found += forward if is_whole else [_qualify(step, "an implication") for step in forward]
    return found or arrows


def _stand_together(part: Sequence[Step]) -> bool:
    return part[0].span == part[-1].span


def _concluded(premises: Sequence[Step], conclusions: Sequence[Step]) -> list[Step]:
    if not conclusions:
        return []
    if len(premises) > _MAX_CONDITIONS or any(premise.unreadable for premise in premises):
        return [_qualify(step, "a premise that cannot be read") for step in conclusions]
    prose = next((premise.qualified for premise in premises if premise.qualified), None)
    if any(premise.conditions for premise in premises) or not _stand_together(conclusions):
        prose = prose or "an implication"
    conditions = [premise.tokens for premise in premises]
    return [_qualify(_given(step, conditions), prose) for step in conclusions]
