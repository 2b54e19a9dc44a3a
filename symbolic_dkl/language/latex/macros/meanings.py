"""What an author's commands mean, as definitions come and groups end."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, NamedTuple

from symbolic_dkl.language.latex.stream import Piece, Stream


class Parameter(NamedTuple):
    kind: Literal["required", "optional", "delimited", "star"]
    # The default of an optional parameter, or the command that ends a delimited one.
    pieces: tuple[Piece, ...] = ()

    def take(self, stream: Stream, use: Piece) -> list[Piece]:
        match self.kind:
            case "required":
                return stream.argument()
            case "delimited":
                return stream.until(self.pieces[0].text)
            case "star":
                return [stream.single()] if stream.peek() == "*" else []
        given = stream.optional()
        return [made_by(use, piece) for piece in self.pieces] if given is None else given


@dataclass(frozen=True)
class Macro:
    body: tuple[Piece, ...]
    parameters: tuple[Parameter, ...] = ()


@dataclass(frozen=True)
class Opaque:
    """A command whose expansion only TeX could tell."""

    reason: str
    body: tuple[Piece, ...] = ()


Meaning = Macro | Opaque | None


def made_by(use: Piece, piece: Piece) -> Piece:
    text = "#" if piece.text == "##" else piece.text
    return Piece(text, use.source, use.start, use.end, piece.literal, use.origin or use, use.depth + 1)


def alike(first: Meaning, second: Meaning) -> bool:
    def shape(macro: Macro) -> list[object]:
        parts = [("body", macro.body), *macro.parameters]
        return [(kind, [(p.text, p.literal) for p in pieces if not p.is_blank]) for kind, pieces in parts]

    return isinstance(first, Macro) and isinstance(second, Macro) and shape(first) == shape(second)


def is_standard(name: str) -> bool:
    """Whether LaTeX or a usual package gives the command a meaning in mathematics."""
    from latex2mathml import commands, symbols_parser

    tables = (commands.FUNCTIONS, commands.LIMIT, commands.COMMANDS_WITH_ONE_PARAMETER)
    others = (r"\sqrt", r"\left", r"\right", r"\operatorname", *commands.COMMANDS_WITH_TWO_PARAMETERS)
    return any(name in table for table in (*tables, others)) or bool(symbols_parser.convert_symbol(name))


@dataclass
class _Group:
    closer: str
    # Braces after a command may be its argument, and then what they define may outlive them, or never happen.
    doubtful: bool
    replaced: list[tuple[str, Meaning, int]] = field(default_factory=list)


class Macros:
    def __init__(self, inherited: Callable[[str], Meaning] = lambda name: None) -> None:
        self._inherited = inherited
        self._clock = 0
        # Old meanings are kept, so that a comment can be expanded after the reading has moved on.
        self._history: dict[str, list[tuple[int, Meaning]]] = {}
        self._global_since: dict[str, int] = {}
        self._groups: list[_Group] = []
        self._open: Counter[str] = Counter()

    def get(self, name: str) -> Meaning:
        return self._history[name][-1][1] if name in self._history else self._inherited(name)

    def snapshot(self) -> Callable[[str], Meaning]:
        return partial(self._at, self._clock)

    def _at(self, clock: int, name: str) -> Meaning:
        history = self._history.get(name, [])
        known = bisect_right(history, clock, key=lambda entry: entry[0])
        return history[known - 1][1] if known else self._inherited(name)

    def is_free(self, name: str) -> bool:
        match self.get(name):
            case None:
                return not is_standard(name)
            case Macro(body=[only]):
                return only.text in (r"\relax", r"\undefined", r"\@undefined")
        return False

    def define(self, name: str, meaning: Meaning, *, everywhere: bool = False, sure: bool = True) -> None:
        """A definition that TeX may not reach stands only if the command has no other meaning."""
        if everywhere and any(group.doubtful for group in self._groups[-50:]):
            sure = False
        if not (sure or self.is_free(name) or alike(self.get(name), meaning)):
            meaning = Opaque("its definition depends on a condition")
        if everywhere:
            self._global_since[name] = self._clock + 1
        elif self._groups:
            self._groups[-1].replaced.append((name, self.get(name), self._clock))
        self._set(name, meaning)

    def _set(self, name: str, meaning: Meaning) -> None:
        self._clock += 1
        self._history.setdefault(name, []).append((self._clock, meaning))

    def open(self, closer: str, *, doubtful: bool = False) -> None:
        self._groups.append(_Group(closer, doubtful))
        self._open[closer] += 1

    def close(self, closer: str, *, doubtful: bool = False) -> None:
        """End the innermost group that `closer` ends, and those left open within it."""
        while self._open[closer]:
            group = self._groups.pop()
            self._open[group.closer] -= 1
            inner = {name: self.get(name) for name, _, _ in group.replaced}
            for name, meaning, clock in reversed(group.replaced):
                if clock >= self._global_since.get(name, 0):
                    self._set(name, meaning)
            if doubtful or group.doubtful:
                for name, meaning in inner.items():
                    self.define(name, meaning, sure=False)
            if group.closer == closer:
                return
