"""The commands with which macros build other commands, and the loops of LaTeX and its packages."""

import re
from collections.abc import Callable, Sequence

from symbolic_dkl.language.latex.macros.machine import Machine, Primitive, Undecided, made_by
from symbolic_dkl.language.latex.stream import Piece, Stream, characters, nesting, spelled

# Stands for a name that could not be worked out.
UNKNOWN_NAME = r"\unknown@name"
_MAX_NAME, _MAX_ROUNDS = 200, 200


def name_until_endcsname(machine: Machine) -> str:
    name = "\\"
    while (piece := machine.token()).text != r"\endcsname":
        if piece.text[0] == "\\" or len(name) > _MAX_NAME:
            raise Undecided(f"a command is named after {piece.text}")
        name += " " if piece.is_blank else piece.text
    return name


def _csname(machine: Machine, use: Piece) -> None:
    use = machine.begin_call(use)
    try:
        name = name_until_endcsname(machine)
    except Undecided:
        if machine.nesting or machine.in_formula:
            raise
        machine.stream.until(r"\endcsname")
        name = UNKNOWN_NAME
    machine.put(use, made_by(machine.widened(use), [use._replace(text=name, literal=False)]))


def _expandafter(machine: Machine, use: Piece) -> None:
    stream = machine.stream
    held = [stream.single(blanks=True)]
    while (piece := stream.single(blanks=True)).text == use.text:
        held.append(stream.single(blanks=True))
    try:
        if not machine.expand_once(piece):
            stream.put([piece])
            if machine.meaning(piece) and held[-1].text.endswith(("def", "let", "command")):
                raise Undecided(f"{piece.text} cannot be expanded without running TeX")
    finally:
        stream.put(held)


def _as_characters(use: Piece, pieces: Sequence[Piece]) -> list[Piece]:
    """A backslash or a brace as a plain character is one that nothing else is."""
    text = "".join(characters(pieces)).translate(str.maketrans("\\{}%#$", "⧵❴❵％＃＄"))
    return made_by(use, [use._replace(text=character, literal=False) for character in text])


def _string(machine: Machine, use: Piece) -> None:
    use = machine.begin_call(use)
    machine.put(use, _as_characters(use, [machine.stream.single(blanks=True)]))


def _detokenize(machine: Machine, use: Piece) -> None:
    use = machine.begin_call(use)
    machine.stream.put([machine.token()])
    machine.put(use, _as_characters(use, machine.stream.argument()))


def _recased(change: Callable[[str], str], *, expands: bool) -> Primitive:
    def recase(machine: Machine, use: Piece) -> None:
        use, pieces = machine.begin_call(use), machine.stream.argument()
        pieces = machine.expanded(use, pieces) if expands else pieces
        changed = [p._replace(text=change(p.text)) if p.text.isalpha() else p for p in pieces]
        machine.put(use, made_by(machine.widened(use), changed))

    return recase


def listed(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """The items between commas, without the blanks and the braces around each."""
    items: list[list[Piece]] = [[]]
    depth = 0
    for piece in pieces:
        depth += nesting(piece)
        if piece.text == "," and not depth:
            items.append([])
        elif items[-1] or not piece.is_blank:
            items[-1].append(piece)
    for item in items:
        while item and item[-1].is_blank:
            item.pop()
        if item and item[0].text == "{" and len(inner := Stream(item).argument()) == len(item) - 2:
            item[:] = inner
    return [item for item in items if item]


def _rounds(
    use: Piece, name: Piece, items: Sequence[Sequence[Piece]], body: Sequence[Piece]
) -> list[list[Piece]]:
    start, opening, closing = made_by(use, r"\def{}")
    return [[start, name, opening, *item, closing, *body] for item in items[:_MAX_ROUNDS]]


def _for(machine: Machine, use: Piece) -> None:
    r"""`\@for\x:=a,b\do{...}`, and `\@tfor` without commas."""
    use, stream = machine.begin_call(use), machine.stream
    name = stream.single()
    stream.until("=")
    if use.text == r"\@for" and not machine.expand_once(first := stream.single()):
        stream.put([first])
    pieces, items = stream.until(r"\do"), []
    rest = Stream(pieces)
    while use.text == r"\@tfor" and rest.peek():
        items.append(rest.argument())
    rounds = _rounds(use, name, items or listed(pieces), stream.argument())
    machine.put(machine.widened(use), [piece for one in rounds for piece in one])


def _foreach(machine: Machine, use: Piece) -> None:
    r"""`\foreach \x in {A,...,Z} {...}`. No other form is followed."""
    use, stream = machine.begin_call(use), machine.stream
    name = stream.single()
    if not (stream.accept("i") and stream.accept("n")):
        raise Undecided(r"this form of \foreach cannot be followed without running TeX")
    pieces = stream.argument()
    items: list[list[Piece]] = []
    pending = listed(machine.expanded(use, pieces) if len(pieces) == 1 else pieces)
    for at, item in enumerate(pending):
        if spelled(item) != "...":
            items.append(item)
            continue
        ends = [spelled(one) for one in (*pending[max(at - 2, 0) : at], *pending[at + 1 : at + 2])]
        items += [made_by(use, text) for text in _between(ends)]
    opening, closing = made_by(use, r"\begingroup\endgroup")
    if stream.peek() == "{":
        rounds = _rounds(use, name, items, stream.argument())
        machine.put(machine.widened(use), [piece for one in rounds for piece in (opening, *one, closing)])


def _between(ends: list[str]) -> list[str]:
    """What the dots stand for after one or two items and before the last."""
    are_letters = all(re.fullmatch("[A-Za-z]", end) for end in ends)
    if len(ends) < 2 or not (are_letters or all(re.fullmatch("-?[0-9]{1,6}", end) for end in ends)):
        raise Undecided(r"this range of \foreach cannot be followed without running TeX")
    *before, start, stop = map(ord if are_letters else int, ends)
    step = start - before[0] if before else 1 if start < stop else -1
    if not step or (stop - start) % step or abs(stop - start) > _MAX_ROUNDS:
        raise Undecided(r"this range of \foreach cannot be followed without running TeX")
    return [chr(value) if are_letters else str(value) for value in range(start + step, stop, step)]


def _forcsvlist(machine: Machine, use: Piece) -> None:
    use = machine.begin_call(use)
    handler, items = machine.stream.argument(), listed(machine.stream.argument())[:_MAX_ROUNDS]
    opening, closing = made_by(use, "{}")
    machine.put(
        machine.widened(use), [piece for item in items for piece in (*handler, opening, *item, closing)]
    )


PRIMITIVES: dict[str, Primitive] = {
    r"\csname": _csname,
    r"\expandafter": _expandafter,
    r"\string": _string,
    r"\detokenize": _detokenize,
    r"\uppercase": _recased(str.upper, expands=False),
    r"\lowercase": _recased(str.lower, expands=False),
    r"\MakeUppercase": _recased(str.upper, expands=True),
    r"\MakeLowercase": _recased(str.lower, expands=True),
    r"\@for": _for,
    r"\@tfor": _for,
    r"\foreach": _foreach,
    r"\forcsvlist": _forcsvlist,
}
