"""Formulas that are read together: they tell each other their sizes, and what functions take."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

from symbolic_dkl.core.errors import ClaimError, ShapeError
from symbolic_dkl.core.syntax.declarations import Declarations
from symbolic_dkl.core.syntax.parser import Parser, function_uses
from symbolic_dkl.core.syntax.sorts import NAMED, UNSIZED, Kind, Sort, described
from symbolic_dkl.core.syntax.terms import Term, size_names, sizes_in, subterms

# In a shape, a size that is to be inferred.
UNKNOWN = "?"


def parse_together(sources: Sequence[str], declared: Declarations) -> tuple[list[Term], Declarations]:
    """The terms, and declarations that state the most general sizes under which they are well formed."""
    unsized = [name for name in declared.vectors if not any(declared.kind(name)[1])]
    if not any(UNKNOWN in shape for _, shape in declared.shapes):
        try:
            terms = _read(sources, declared, {})
        except ShapeError as error:
            if not any(size == UNSIZED or _is_open(size) for size in error.sizes):
                raise
        else:
            if not any(map(_is_open, sizes_in(*terms))):
                return _with_integer_sizes(sources, declared, {}, terms)
    shapes = [*declared.shapes, *((name, (UNKNOWN,)) for name in unsized)]
    labelled = (
        (name, tuple(f"?{name}.{axis}" if size == UNKNOWN else size for axis, size in enumerate(shape)))
        for name, shape in shapes
    )
    declared = replace(declared, shapes=tuple(labelled))
    same = _unified(sources, declared)
    for size in dict.fromkeys(same.get(f"?{name}.0", f"?{name}.0") for name in unsized):
        # A vector that meets no matrix stays in a space of any dimension.
        with suppress(ClaimError):
            if _is_open(size):
                _read(sources, declared, _joined(same, size, UNSIZED))
                same = _joined(same, size, UNSIZED)
    terms = _read(sources, declared, same)
    taken = {node.name for formula in terms for node in subterms(formula)} | set(sizes_in(*terms))
    taken |= {name for names in declared.record().values() for name in names}
    names = (f"d{k}" for k in count(1) if f"d{k}" not in taken)
    for size in (*sizes_in(*terms), *(size for _, shape in declared.shapes for size in shape)):
        if _is_open(size := same.get(size, size)):
            same = _joined(same, size, next(names))
    return _with_integer_sizes(sources, _resized(declared, same), same, _read(sources, declared, same))


def _is_open(size: str) -> bool:
    return size.startswith(UNKNOWN)


def _joined(same: Mapping[str, str], old: str, new: str) -> dict[str, str]:
    return {**{size: new if other == old else other for size, other in same.items()}, old: new}


def _unified(sources: Sequence[str], declared: Declarations) -> dict[str, str]:
    """Each mismatch with an open size makes two sizes one, and the reading starts again."""
    same: dict[str, str] = {}
    while True:
        try:
            _read(sources, declared, same)
        except ShapeError as error:
            old, new = sorted(error.sizes, key=_is_open, reverse=True)
            if not _is_open(old) or new == UNSIZED:
                raise
            same = _joined(same, old, new)
        else:
            return same


def _resized(declared: Declarations, same: Mapping[str, str]) -> Declarations:
    shapes = ((name, tuple(same.get(size, size) for size in shape)) for name, shape in declared.shapes)
    return replace(declared, shapes=tuple((name, shape) for name, shape in shapes if shape != (UNSIZED,)))


def _read(sources: Sequence[str], declared: Declarations, same: Mapping[str, str]) -> list[Term]:
    declared = _resized(declared, same) if same else declared
    parsers = [Parser(source, declared, sizes=same) for source in sources]
    terms = [parser.whole() for parser in parsers]
    if any(parser.has_guessed for parser in parsers):
        uses = function_uses(*terms)
        terms = [Parser(source, declared, uses, same).whole() for source in sources]
    if any(declared.shapes):
        require_one_signature(node for formula in terms for node in _uses(formula))
    return terms


def _uses(formula: Term) -> Iterator[Term]:
    parts = (arg for node in subterms(formula) if node.op != "Convex" for arg in node.args)
    return (part for part in parts if part.op in NAMED and part.args)


def _members(terms: list[Term]) -> list[str]:
    """The variables that a hypothesis puts in a finite set, which makes them integers."""
    bound = {node.bound for formula in terms for node in subterms(formula)}
    points = dict.fromkeys(given.args[0] for given in terms[1:] if given.op == "Member")
    return [x.name for x in points if x.op == "var" and x not in bound]


def _indices(terms: list[Term]) -> list[str]:
    """The `k` of `ForAll(a[k] >= 0, k)`, which would be undefined if k ran over all real numbers."""
    nodes = [node for formula in terms for node in subterms(formula)]
    others = {x for formula in terms for x in formula.free} | {n.args[0] for n in nodes if n.op == "floor"}
    is_an_index: dict[Term, bool] = {}
    for node in nodes:
        if (k := node.bound) is not None and k.sort is Sort.REAL and node.op != "such_that":
            indexes = any(part.op == "index" and k in part.args for part in subterms(node.args[0]))
            is_an_index[k] = is_an_index.get(k, True) and indexes and node.op in ("ForAll", "Exists")
    return [k.name for k, always in is_an_index.items() if always and k not in others]


def _with_integer_sizes(
    sources: Sequence[str], declared: Declarations, same: Mapping[str, str], terms: list[Term]
) -> tuple[list[Term], Declarations]:
    missing = [
        name
        for name in (*size_names(*terms), *_members(terms), *_indices(terms))
        if name not in declared.integers
    ]
    if not missing:
        return terms, declared
    if taken := [size for size in missing if declared.kind(size)[0] is not Sort.REAL]:
        raise ClaimError(f"{taken[0]} is a size, so it cannot be a {declared.kind(taken[0])[0]}")
    declared = replace(declared, integers=(*declared.integers, *missing))
    return _read(sources, declared, same), declared


def require_one_signature(uses: Iterable[Term]) -> None:
    """Each name is one thing: a variable, a family or a function, of the same sorts and sizes throughout."""
    first: dict[str, Term] = {}
    for use in uses:
        other = first.setdefault(use.name, use)
        mine, theirs = _signature(use), _signature(other)
        if other.op == use.op and mine == theirs:
            continue
        if other.op != use.op or [sort for sort, _ in mine] != [sort for sort, _ in theirs]:
            raise ClaimError(f"{use.name} is used in two ways: as {described(other)} and {described(use)}")
        parts = zip((other, *other.args), (use, *use.args), strict=True)
        a, b = next((a, b) for a, b in parts if a.shape != b.shape)
        sizes = next(pair for pair in zip(a.shape, b.shape, strict=True) if len(set(pair)) == 2)
        raise ShapeError(f"{use.name} is used with {described(a)} and with {described(b)}", sizes)


def _signature(use: Term) -> list[Kind]:
    return [use.kind, *((Sort.REAL, ()) if arg.is_number else arg.kind for arg in use.args)]
