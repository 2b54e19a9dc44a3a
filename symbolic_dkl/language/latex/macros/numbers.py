"""Counters and whole numbers, as far as loops over an alphabet and numbered constants need them."""

from collections.abc import Callable
from string import ascii_uppercase

from symbolic_dkl.language.latex.errors import Malformed
from symbolic_dkl.language.latex.macros.machine import Changing, Machine, Primitive, made_by
from symbolic_dkl.language.latex.macros.meanings import Register
from symbolic_dkl.language.latex.stream import Piece

_MAX_DIGITS = 10


def visible(machine: Machine) -> Piece:
    """The next token that does not expand and is no blank."""
    while (piece := machine.token()).is_blank:
        pass
    return piece


def number(machine: Machine) -> int:
    sign = 1
    while (piece := visible(machine)).text in ("+", "-"):
        sign *= -1 if piece.text == "-" else 1
    if isinstance(register := machine.meaning(piece), Register) and register.value is not None:
        return sign * register.value
    if piece.text == "`":
        return sign * ord(machine.stream.single().text[-1])
    if piece.text == r"\numexpr" and machine.stream.peek() != r"\numexpr":
        return sign * _sum(machine)
    digits = ""
    try:
        while piece.text in tuple("0123456789") and len(digits) < _MAX_DIGITS:
            digits += piece.text
            piece = machine.token()
    except Malformed:
        # The text ends with the number.
        return sign * int(digits)
    if not piece.is_blank:
        machine.stream.put([piece])
    if not digits:
        raise Changing(f"the value of {piece.text} is not known without running TeX")
    return sign * int(digits)


def _sum(machine: Machine) -> int:
    machine.nesting += 1
    try:
        total = number(machine)
        while machine.stream.peek() in ("+", "-"):
            total += number(machine)
    finally:
        machine.nesting -= 1
    if machine.stream.peek() in ("*", "/"):
        raise Changing(r"\numexpr is followed only in sums")
    machine.stream.accept(r"\relax")
    return total


def _written(form: Callable[[int], str]) -> Primitive:
    def write(machine: Machine, use: Piece) -> None:
        use = machine.begin_call(use)
        text = form(number(machine))
        machine.put(use, made_by(use, [use._replace(text=character, literal=False) for character in text]))

    return write


def _letter(value: int) -> str:
    return ascii_uppercase[value - 1] if 1 <= value <= 26 else ""


PRIMITIVES: dict[str, Primitive] = {
    **dict.fromkeys((r"\the", r"\number", r"\@arabic"), _written(str)),
    r"\@Alph": _written(_letter),
    r"\@alph": _written(lambda value: _letter(value).lower()),
}
