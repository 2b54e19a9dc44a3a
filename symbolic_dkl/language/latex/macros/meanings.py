"""What an author's commands mean, as definitions come and groups end."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import NamedTuple

from symbolic_dkl.language.latex.macros.parameters import Parameter
from symbolic_dkl.language.latex.stream import Piece, characters


@dataclass(frozen=True)
class Macro:
    body: tuple[Piece, ...]
    parameters: tuple[Parameter, ...] = ()
    # Whether `\edef` leaves it alone.
    is_robust: bool = False
    # Whether TeX may never have reached its definition, and then the command has no meaning.
    is_tentative: bool = False
    # Whether it is this reader's account of a package, which the draft may not have loaded.
    is_built_in: bool = False

    @property
    def alias(self) -> str | None:
        r"""The character or built-in command that `\let` gave it."""
        return self.body[0].text if len(self.body) == 1 and self.body[0].literal else None


class Opaque(NamedTuple):
    """A command whose expansion only TeX could tell."""

    reason: str
    body: tuple[Piece, ...] = ()


class Register(NamedTuple):
    """A counter, with its value if that is known."""

    value: int | None


Meaning = Macro | Opaque | Register | None
UNDEFINED = re.compile(r"\\@*(?:undefined\w*|UnDeFiNeD|undef|nodefined)")


def alike(first: Meaning, second: Meaning) -> bool:
    def shape(macro: Macro) -> list[object]:
        defaults = [(one.kind, one.marks, characters(one.default)) for one in macro.parameters]
        return [macro.alias, characters(macro.body), *defaults]

    return isinstance(first, Macro) and isinstance(second, Macro) and shape(first) == shape(second)


@cache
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
        # Commands that a hook may redefine at any time.
        self._unsettled: set[str] = set()
        self.packages: set[str] = set()
        # How often each macro was used that may be another thing every time.
        self.unknown_uses: Counter[str] = Counter()

    @property
    def depth(self) -> int:
        return len(self._groups)

    @property
    def innermost(self) -> str:
        return self._groups[-1].closer if self._groups else ""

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
            case Macro(alias=str(alias)):
                return alias == r"\relax" or bool(UNDEFINED.fullmatch(alias))
        return False

    def define(self, name: str, meaning: Meaning, *, everywhere: bool = False, sure: bool = True) -> None:
        """A definition that TeX may not reach stands only if the command has no other meaning."""
        if everywhere and any(group.doubtful for group in self._groups[-50:]):
            sure = False
        if name in self._unsettled:
            return
        if not sure:
            meaning = self._either(name, meaning)
        if everywhere:
            self._global_since[name] = self._clock + 1
        elif self._groups:
            self._groups[-1].replaced.append((name, self.get(name), self._clock))
        self._set(name, meaning)

    def _either(self, name: str, new: Meaning) -> Meaning:
        old = self.get(name)
        if isinstance(new, Register):
            return new if old in (None, new) else Register(None)
        if alike(old, new):
            return old
        if self.is_free(name) and isinstance(new, Macro):
            return replace(new, is_tentative=True)
        bodies = [piece for one in (new, old) if isinstance(one, Macro | Opaque) for piece in one.body[:300]]
        return Opaque("its definition depends on a condition", tuple(bodies))

    def unsettle(self, name: str, reason: str) -> None:
        self._global_since[name] = self._clock + 1
        self._set(name, Register(None) if isinstance(self.get(name), Register) else Opaque(reason))
        self._unsettled.add(name)

    def _set(self, name: str, meaning: Meaning) -> None:
        self._clock += 1
        self._history.setdefault(name, []).append((self._clock, meaning))

    def open(self, closer: str, *, doubtful: bool = False) -> None:
        self._groups.append(_Group(closer, doubtful))
        self._open[closer] += 1

    def close(self, closer: str, *, doubtful: bool = False) -> None:
        """End the innermost group that `closer` ends, and those left open within it."""
        while self._open[closer] and self._close_innermost(doubtful) != closer:
            pass

    def close_to(self, depth: int) -> None:
        """End groups whose ends were not seen."""
        while len(self._groups) > depth:
            self._close_innermost(doubtful=True)

    def _close_innermost(self, doubtful: bool) -> str:
        group = self._groups.pop()
        self._open[group.closer] -= 1
        if group.replaced:
            inner = {name: self.get(name) for name, _, _ in group.replaced}
            for name, meaning, clock in reversed(group.replaced):
                if clock >= self._global_since.get(name, 0):
                    self._set(name, meaning)
            if doubtful or group.doubtful:
                for name, meaning in inner.items():
                    self.define(name, meaning, sure=False)
        return group.closer
