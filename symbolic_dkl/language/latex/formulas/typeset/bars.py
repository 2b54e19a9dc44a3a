"""Which bars of a list are fences and which separate, as in `|x|`, `||a| - b|` and `X | |Y|`."""

from collections.abc import Iterator
from dataclasses import replace

from symbolic_dkl.language.latex.formulas.typeset import names, symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    BINARY,
    SEPARATORS,
    SIGNS,
    TEXT,
    Atom,
    Atoms,
    sole,
)

OPENS, CLOSES, SEPARATES = "opens", "closes", "separates"
_MOST_TRIES = 400
_BINARY = BINARY - {TEXT}
_NEEDS_AN_OPERAND = _BINARY | symbols.ELEMENTARY.keys() | symbols.BIG_OPERATORS.keys()
_TRIPLE = names.name("triple", 0, r"\mathrm{triple}", r"\mathrm")
# The open bars, innermost first.
_Open = tuple[str, "_Open"] | None


def paired(atoms: Atoms) -> Atoms | None:
    """A bar's `font` is the role that its size or spelling suggests. None if the bars fit in no way."""
    roles = _roles(atoms, separating=False) or _roles(atoms, separating=True)
    if roles is None:
        return None
    levels: list[Atoms] = [[]]
    openers: Atoms = []
    for at, atom in enumerate(atoms):
        role = roles.get(at)
        if role == OPENS:
            openers.append(atom)
            levels.append([])
        elif role == CLOSES:
            group = replace(atom, offset=openers.pop().offset, text=atom.kind, font="", parts=[levels.pop()])
            levels[-1].append(_doubled(group))
        elif role is None:
            levels[-1].append(atom)
        elif levels[-1] and levels[-1][-1].kind == symbols.GIVEN:
            levels[-1][-1].kind = symbols.AGAINST
        elif atom.sub is not None:
            levels[-1] = _evaluated(levels[-1], atom)
        else:
            levels[-1].append(Atom(symbols.GIVEN if atom.kind == "|" else symbols.AGAINST, atom.offset))
    return levels[0]


def _doubled(group: Atom) -> Atom:
    """`||x||` is a norm, and `|||x|||` another."""
    if group.kind == "|" and (norm := sole(group.inside, r"\|")) and norm.spelling == "||":
        return replace(group, kind=r"\|", text=r"\|", parts=norm.parts, sub=group.sub or [_TRIPLE])
    inner = sole(group.inside, "|") if group.kind == "|" else None
    return replace(group, kind=r"\|", text=r"\|", spelling="||", parts=inner.parts) if inner else group


def _evaluated(atoms: Atoms, bar: Atom) -> Atoms:
    """A lone bar with a subscript evaluates the term before it."""
    start = max((at + 1 for at, atom in enumerate(atoms) if atom.kind in (*SEPARATORS, *SIGNS)), default=0)
    return [*atoms[:start], replace(bar, kind=symbols.EVALUATED, font="", parts=[atoms[start:]])]


def _roles(atoms: Atoms, *, separating: bool) -> dict[int, str] | None:
    """The first way that fits, by a search that closes a bar as early as it can."""
    places = [at for at, atom in enumerate(atoms) if _is_bar(atom)]
    pending: list[tuple[int, _Open, tuple[str, ...]]] = [(0, None, ())]
    roles: list[str] = []
    for _ in range(_MOST_TRIES + 2 * len(places)):
        if not pending:
            break
        done, opened, last = pending.pop()
        roles[max(done - 1, 0) :] = last
        if done == len(places):
            if opened is None:
                return dict(zip(places, roles, strict=True))
            continue
        at, start = places[done], places[done - 1] + 1 if done else 0
        if opened and any(atom.kind in symbols.RELATIONS for atom in atoms[start:at]):
            continue
        previous = last[0] if last and at == start else ""
        for role in reversed([*_options(atoms, at, opened, previous)]):
            if role == OPENS:
                pending.append((done + 1, (atoms[at].kind, opened), (role,)))
            elif role == CLOSES and opened:
                pending.append((done + 1, opened[1], (role,)))
            elif separating:
                pending.append((done + 1, opened, (role,)))
    return None


def _is_bar(atom: Atom) -> bool:
    return atom.kind in symbols.BARS and not atom.parts


def _options(atoms: Atoms, at: int, opened: _Open, previous: str) -> Iterator[str]:
    """`previous` is the role of a bar directly before."""
    bar = atoms[at]
    before, after = atoms[at - 1].kind if at else ",", atoms[at + 1].kind if at + 1 < len(atoms) else ","
    # In `\|\cdot\|` and `p(\cdot | x)` the dot is an operand.
    is_blank = before == r"\cdot" and (at == 1 or atoms[at - 2].kind in (*SEPARATORS, *symbols.BARS))
    ends_operand = previous == CLOSES or (not previous and (before not in _NEEDS_AN_OPERAND or is_blank))
    starts_operand = after not in _BINARY or after in (*SIGNS, r"\cdot")
    possible = {
        CLOSES: ends_operand and opened is not None and opened[0] == bar.kind,
        OPENS: starts_operand and not bar.has_scripts,
        SEPARATES: (ends_operand or previous == SEPARATES) and (starts_operand or bar.sub is not None),
    }
    # A spelling such as \lvert is only a hint, since authors use it on both sides.
    yield from (role for role in sorted(possible, key=lambda role: role != bar.font) if possible[role])
