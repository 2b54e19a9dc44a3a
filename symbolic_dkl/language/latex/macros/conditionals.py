r"""`\if... \else ... \fi`. A condition that only TeX could decide has both of its branches read."""

import operator
from collections.abc import Callable

from symbolic_dkl.language.latex.errors import LatexError, Malformed
from symbolic_dkl.language.latex.macros.machine import (
    DECIDED,
    TESTING,
    UNDECIDED,
    Machine,
    Runaway,
    Undecided,
)
from symbolic_dkl.language.latex.macros.meanings import UNDEFINED, Macro, Opaque, Register, alike, is_standard
from symbolic_dkl.language.latex.macros.numbers import number, visible
from symbolic_dkl.language.latex.macros.primitives import name_until_endcsname
from symbolic_dkl.language.latex.stream import FORMULA_END, Piece, Stream

_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_MAX_UNDECIDED = 40


def opens_conditional(command: str, stream: Stream) -> bool:
    r"""Tests that take their branches in braces, such as `\ifthenelse`, have no `\fi`."""
    if not command.startswith(r"\if") or command in (r"\iff", r"\ifthenelse"):
        return False
    return command in _TESTS or not stream.has_two_groups()


def is_defined(machine: Machine, name: str, *, relax_counts: bool = True) -> bool | None:
    """An installed package may define what the draft does not."""
    match machine.macros.get(name):
        case None:
            return True if name[0] != "\\" or is_standard(name) else None
        case Macro(is_tentative=True) | Opaque():
            return None
        case Macro(alias=str(alias)) if machine.macros.is_free(name):
            return relax_counts and alias == r"\relax"
    return True


def _same_meaning(machine: Machine) -> bool | None:
    pair = [machine.stream.single(blanks=True) for _ in range(2)]
    if pair[0].text == pair[1].text:
        return True
    first, second = meanings = [machine.meaning(piece) for piece in pair]
    if any(isinstance(one, Opaque) or (isinstance(one, Macro) and one.is_tentative) for one in meanings):
        return None
    # The character or the built-in command that each is, or None for a macro.
    names = [
        one.alias if isinstance(one, Macro) else piece.text for piece, one in zip(pair, meanings, strict=True)
    ]
    names = [r"\undefined" if name and UNDEFINED.fullmatch(name) else name for name in names]
    if names == [None, None] or names[0] == names[1]:
        return bool(names[0]) or alike(first, second)
    if any(name and name[0] != "\\" for name in names) or Register in map(type, meanings):
        return False
    unknown = [name for name in names if name not in (None, r"\relax", r"\undefined", "\\\\")]
    # Two standard names may be one symbol, as \le and \leq are.
    return False if len(unknown) < 2 and all(is_standard(name) for name in unknown) else None


def _same_character(machine: Machine) -> bool | None:
    first, second = (" " if (piece := machine.token()).is_blank else piece.text for _ in range(2))
    commands = [text for text in (first, second) if text[0] == "\\"]
    if first == second or not commands:
        return first == second
    # A command of which nothing is known may expand to anything. `\if0` is the idiom for leaving text out.
    return False if commands == [r"\relax"] or (first == "0" and "@" not in second) else None


def compare(machine: Machine) -> bool | None:
    left, sign = number(machine), visible(machine).text
    return bool(_COMPARISONS[sign](left, number(machine))) if sign in _COMPARISONS else None


_TESTS: dict[str, Callable[[Machine], bool | None]] = {
    r"\iftrue": lambda machine: True,
    r"\iffalse": lambda machine: False,
    r"\ifmmode": lambda machine: machine.in_math,
    r"\if": _same_character,
    r"\ifx": _same_meaning,
    r"\ifnum": compare,
    r"\ifodd": lambda machine: number(machine) % 2 == 1,
    r"\ifdefined": lambda machine: is_defined(machine, machine.stream.single().text),
    r"\ifcsname": lambda machine: is_defined(machine, name_until_endcsname(machine)),
}


def begin(machine: Machine, use: Piece) -> None:
    negated = use.text == r"\unless"
    test = machine.stream.single() if negated else use
    if negated and isinstance(switch := machine.meaning(test), Macro) and switch.alias:
        test = test._replace(text=switch.alias, literal=True)
    level = len(machine.branches)
    machine.branches.append(TESTING)
    # How many branches come before the one that is taken.
    skipped: int | None = None
    try:
        if test.text == r"\ifcase":
            skipped = number(machine)
        elif test.text in _TESTS and (taken := _TESTS[test.text](machine)) is not None:
            skipped = 0 if taken != negated else -1
    except LatexError as error:
        machine.end_branches(level + 1)
        if isinstance(error, Runaway):
            raise
    machine.branches[level:] = [UNDECIDED if skipped is None else DECIDED, *machine.branches[level + 1 :]]
    if skipped is None:
        undecided(machine, use)
    while skipped and (end := _skip_branch(machine, level)) != r"\else":
        if end == r"\fi":
            machine.end_branches(level)
            return
        skipped -= 1


def undecided(machine: Machine, use: Piece) -> None:
    """The conditional that was opened last is read in both branches, where the result need not be known."""
    machine.undecided += 1
    if use.origin:
        use.origin.is_murky = True
        use.origin.undecided += 1
        if use.origin.undecided > _MAX_UNDECIDED:
            raise Runaway(f"the loop of {use.origin.use.text} has no end that is known")
    if machine.nesting or machine.in_formula:
        raise Undecided(f"{use.text} cannot be decided without running TeX")


def end(machine: Machine, use: Piece) -> None:
    r"""At `\else`, `\or` or `\fi`."""
    level = len(machine.branches) - 1
    if level >= 0 and (use.text == r"\fi" or machine.branches[-1] == DECIDED):
        while use.text != r"\fi" and _skip_branch(machine, level) != r"\fi":
            pass
        machine.end_branches(level)


def _skip_branch(machine: Machine, level: int) -> str:
    r"""Pass over a branch that is not taken, and give the command that ends it."""
    stream, previous = machine.stream, ""
    # The test may have opened conditionals of its own.
    depth = len(machine.branches) - level - 1
    machine.end_branches(level + 1)
    while stream.peek() != FORMULA_END and (piece := stream.take()):
        if piece.text[0] != "\\":
            continue
        meaning = machine.meaning(piece)
        text = meaning.alias or "" if isinstance(meaning, Macro) else piece.text
        if text in (r"\fi", r"\else", r"\or") and not depth:
            return text
        if text == r"\fi":
            depth -= 1
        elif meaning or previous not in (r"\newif", r"\let"):
            depth += text not in machine.primitives and opens_conditional(text, stream)
        previous = text
    machine.end_branches(level)
    raise Malformed(r"this conditional has no \fi, so the rest of the file is skipped")
