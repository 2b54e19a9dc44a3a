r"""Tests that take their branches as arguments, such as `\ifthenelse`, `\@ifstar` and `\IfNoValueTF`."""

from collections.abc import Callable, Sequence

from symbolic_dkl.language.latex.errors import LatexError
from symbolic_dkl.language.latex.macros import conditionals
from symbolic_dkl.language.latex.macros.machine import UNDECIDED, Machine, Primitive, Undecided, made_by
from symbolic_dkl.language.latex.macros.meanings import Macro, is_standard
from symbolic_dkl.language.latex.macros.parameters import FALSE, NO_VALUE, TRUE
from symbolic_dkl.language.latex.stream import FORMULA_END, Piece, characters, spelled

_Pieces = Sequence[Piece]
_Test = Callable[..., bool | None]


def choose(machine: Machine, use: Piece, taken: bool | None, yes: _Pieces, no: _Pieces) -> None:
    if taken is not None:
        machine.put(use, yes if taken else no)
        return
    machine.put(use, [*yes, *made_by(use, r"\else"), *no, *made_by(use, r"\fi")])
    machine.branches.append(UNDECIDED)
    conditionals.undecided(machine, use)


def _choice(count: int, test: _Test, branches: str = "TF", *, negated: bool = False) -> Primitive:
    def run(machine: Machine, use: Piece) -> None:
        use = machine.begin_call(use)
        arguments = [machine.stream.argument() for _ in range(count)]
        given = {branch: machine.stream.argument() for branch in branches}
        use = machine.widened(use, [*arguments, *given.values()])
        try:
            taken = test(machine, use, *arguments)
        except Undecided:
            taken = None
        choose(
            machine, use, None if taken is None else taken != negated, given.get("T", []), given.get("F", [])
        )

    return run


def _equal(machine: Machine, use: Piece, first: _Pieces, second: _Pieces) -> bool | None:
    texts = [characters(machine.expanded(use, pieces)) for pieces in (first, second)]
    # A command of which nothing is known may expand to anything.
    known = [[token for token in text if token[0] != "\\" or is_standard(token)] for text in texts]
    if texts[0] == texts[1] or known == texts:
        return texts[0] == texts[1]
    return False if [] in texts and any(known) else None


def _switch(machine: Machine, name: str) -> bool | None:
    meaning = machine.macros.get(name)
    alias = meaning.alias if isinstance(meaning, Macro) else name
    return {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": machine.in_math}.get(alias or "")


def _name(machine: Machine, use: Piece, pieces: _Pieces) -> str:
    return spelled(machine.expanded(use, pieces))


def _is_empty(machine: Machine, use: Piece, command: _Pieces) -> bool | None:
    meaning = machine.macros.get(spelled(command))
    return not characters(meaning.body) if isinstance(meaning, Macro) and not meaning.is_tentative else None


def _is_blank(machine: Machine, use: Piece, pieces: _Pieces) -> bool:
    return not spelled(pieces)


def _is_defined(machine: Machine, use: Piece, command: _Pieces) -> bool | None:
    return conditionals.is_defined(machine, spelled(command) or " ", relax_counts=use.text == r"\ifdef")


def _is_named(machine: Machine, use: Piece, name: _Pieces) -> bool | None:
    return conditionals.is_defined(
        machine, "\\" + _name(machine, use, name), relax_counts=use.text == r"\ifcsdef"
    )


def _is_next(machine: Machine, use: Piece, token: _Pieces) -> bool:
    wanted, ahead = spelled(token).replace(r"\bgroup", "{"), machine.stream.peek()
    return wanted == (ahead[:1] if ahead.isalpha() else ahead)


def _proposition(machine: Machine, use: Piece, pieces: _Pieces) -> bool | None:
    r"""The test of `\ifthenelse`, in which `\AND` and `\OR` apply from left to right."""
    stream, rest, value, connective = machine.stream, machine.stream.rest, True, r"\and"
    stream.put([*pieces, use._replace(text=FORMULA_END)])
    try:
        while True:
            negated = False
            while stream.peek().lower() == r"\not" and stream.single():
                negated = not negated
            if (test := _WITHIN_IFTHENELSE.get(stream.peek())) is None:
                atom = conditionals.compare(machine)
            else:
                stream.single()
                atom = test[1](machine, use, *[stream.argument() for _ in range(test[0])])
            if atom is None:
                return None
            value = (value and atom != negated) if connective == r"\and" else (value or atom != negated)
            if (connective := stream.peek().lower()) not in (r"\and", r"\or"):
                return value if connective == FORMULA_END else None
            stream.single()
    except LatexError:
        return None
    finally:
        stream.drop(rest)


def _is_true(machine: Machine, use: Piece, name: _Pieces) -> bool | None:
    return _switch(machine, r"\if" + _name(machine, use, name))


def _same_text(machine: Machine, use: Piece, first: _Pieces, second: _Pieces = ()) -> bool:
    return characters(first) == characters(second)


def _has_no_value(machine: Machine, use: Piece, argument: _Pieces) -> bool:
    return spelled(argument) == NO_VALUE[0].text


def _is_flagged(machine: Machine, use: Piece, flag: _Pieces) -> bool | None:
    return {TRUE[0].text: True, FALSE[0].text: False}.get(spelled(flag))


def _is_undefined(machine: Machine, use: Piece, command: _Pieces) -> bool | None:
    return None if (defined := _is_defined(machine, use, command)) is None else not defined


_WITHIN_IFTHENELSE: dict[str, tuple[int, _Test]] = {
    r"\equal": (2, _equal),
    r"\isempty": (1, _is_blank),
    r"\boolean": (1, _is_true),
    r"\isundefined": (1, _is_undefined),
}
_BY_BRANCHES: dict[str, tuple[int, _Test, bool]] = {
    "IfNoValue": (1, _has_no_value, False),
    "IfValue": (1, _has_no_value, True),
    "IfBoolean": (1, _is_flagged, False),
    "IfBlank": (1, _is_blank, False),
}
PRIMITIVES: dict[str, Primitive] = {
    r"\ifthenelse": _choice(1, _proposition),
    r"\@ifstar": _choice(0, lambda machine, use: machine.stream.accept("*")),
    **dict.fromkeys((r"\@ifnextchar", r"\kernel@ifnextchar", r"\new@ifnextchar"), _choice(1, _is_next)),
    **dict.fromkeys((r"\ifblank", r"\@ifmtarg", r"\@ifempty"), _choice(1, _is_blank)),
    r"\notblank": _choice(1, _is_blank, negated=True),
    **dict.fromkeys((r"\@ifnotmtarg", r"\@ifnotempty"), _choice(1, _is_blank, "F")),
    r"\ifstrempty": _choice(1, _same_text),
    r"\ifstrequal": _choice(2, _same_text),
    r"\IfStrEq": _choice(2, _equal),
    r"\ifdefempty": _choice(1, _is_empty),
    r"\ifdef": _choice(1, _is_defined),
    r"\ifundef": _choice(1, _is_undefined),
    r"\ifcsdef": _choice(1, _is_named),
    **dict.fromkeys((r"\@ifundefined", r"\ifcsundef"), _choice(1, _is_named, negated=True)),
    r"\ifbool": _choice(1, _is_true),
    r"\notbool": _choice(1, _is_true, negated=True),
    r"\@ifpackageloaded": _choice(
        1, lambda machine, use, name: spelled(name) in machine.macros.packages or None
    ),
    **{
        f"\\{name}{branches}": _choice(count, test, branches, negated=negated)
        for name, (count, test, negated) in _BY_BRANCHES.items()
        for branches in ("TF", "T", "F")
    },
}
