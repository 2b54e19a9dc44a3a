"""`x_i` as an entry of the vector x, in a claim that has both."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from symbolic_dkl.core.syntax.notation import applied, ranged
from symbolic_dkl.core.syntax.operators import word_of
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, ONE, Term, make, subterms
from symbolic_dkl.language.latex.formulas.grammar.tree import POINTS, wholes
from symbolic_dkl.language.latex.formulas.lowering.context import ALL_OF, named, stem
from symbolic_dkl.language.latex.formulas.simplification import SIZE_OF

Sizes = Mapping[str, tuple[str, ...]]
_TIMES = ("n", "t", "T")
_COMPONENTS = ("component#,", "component#,,")


class _Entry(NamedTuple):
    whole: Term
    indices: Sequence[Term]
    # For each index, the name of an array and the axis of it whose size it runs to.
    axes: Sequence[tuple[str, int]]


def with_entries(formulas: Sequence[Term], sizes: Sizes) -> tuple[list[Term], list[Term], Sizes]:
    """The formulas, that each free index is in range, and the sizes with those that ranges have added."""
    parts = list(dict.fromkeys(node for formula in formulas for node in subterms(formula)))
    arrays = {node.name: node for node in parts if node.op in NAMED and node.shape}
    numbers = (node for node in parts if arrays and node.op == "apply" and node.sort is Sort.REAL)
    found = {node: entry for node in numbers if (entry := _entry(node, arrays))}
    binders: defaultdict[tuple[Term, Term], list[Term]] = defaultdict(list)
    for binder in parts if found else ():
        for node in found.keys() & subterms(binder.args[0]) if binder.bound else ():
            binders[node, binder.bound or binder].append(binder)
    uses = [
        (node, index, axis)
        for node, entry in found.items()
        for index, axis in zip(entry.indices, entry.axes, strict=True)
    ]
    length = {(name, axis): size for name, shape in sizes.items() for axis, size in enumerate(shape)}
    spaces: dict[Term, str] = {}
    for node, index, axis in sorted(uses, key=lambda use: use[2] not in length):
        for space in filter(None, map(_space, binders[node, index])):
            size = spaces.setdefault(space, length.get(axis) or f"{SIZE_OF}{stem(space.name)}")
            length.setdefault(axis, size)

    def covers(binder: Term, size: str) -> bool:
        ends = tuple(map(str, binder.args[1:]))
        return (
            ends == ("1", size) or spaces.get(binder.args[-1]) == size or (binder.op, ends) == ("ForAll", ())
        )

    def fits(node: Term, index: Term, axis: tuple[str, int]) -> bool:
        is_plain = index is ONE or (index.op == "var" and index.sort is Sort.INTEGER)
        is_plain &= bool(binders[node, index]) or stem(index.name) not in _TIMES
        return is_plain and axis in length and all(covers(one, length[axis]) for one in binders[node, index])

    spoiled = {use[0].name for use in uses if not fits(*use)}
    uses = [use for use in uses if use[0].name not in spoiled]
    free = frozenset[Term]().union(*(formula.free for formula in formulas))
    # The members of a whole space are numbered, and `for all i` means all in range.
    tops = {one: _size(length[axis], free) for node, index, axis in uses for one in binders[node, index]}
    tops |= {
        space: _size(size, free) for space, size in spaces.items() if any(space in one.args for one in tops)
    }
    done: dict[Term, Term] = {}
    for node in parts:
        done[node] = _rewritten(node, done, found.get(node) if node.name not in spoiled else None, tops)
    bounds = [
        bound
        for _, index, axis in uses
        if index in free
        for bound in (applied(">=", index, ONE), applied("<=", index, _size(length[axis], free)))
    ]
    added = {
        name: tuple(length.get((name, axis), "") for axis in range(len(arrays[name].shape)))
        for _, _, (name, _) in uses
    }
    return (
        [done[one] for one in formulas],
        list(dict.fromkeys(bounds)),
        {name: one for name, one in added.items() if all(one)} | {**sizes},
    )


def _rewritten(
    node: Term, done: Mapping[Term, Term], entry: _Entry | None, tops: Mapping[Term, Term]
) -> Term:
    if entry:
        whole = done.get(entry.whole) or entry.whole.with_args(done[arg] for arg in entry.whole.args)
        return make("entry", (whole, *entry.indices))
    last = node.args[-1] if node.args and node.args[-1].sort is Sort.FINITE_SET else node
    if (top := tops.get(last)) and node.bound:
        return ranged(word_of(node.op), node.bound, done[node.args[0]], ONE, top)
    if top and (node is last or node.op == "card"):
        return applied("Integers", ONE, top) if node is last else top
    return node.with_args(done[arg] for arg in node.args) if node.args else node


def _space(binder: Term) -> Term | None:
    r"""The set of `\sum_i` or `\sum_{a \in \mathcal{A}}`, which has all the indices."""
    members = binder.args[-1]
    if members.op != "var" or members.sort is not Sort.FINITE_SET or binder.bound is None:
        return None
    letter = binder.bound.name[0]
    is_whole = members.name.startswith(ALL_OF) or (
        letter in POINTS and members.name == f"{letter.upper()}_cal"
    )
    return members if is_whole else None


def _size(size: str, free: frozenset[Term]) -> Term:
    if size.isdigit():
        return make("num", name=size)
    return next((one for one in free if one.name == size and one.is_number), named(size, sort=Sort.INTEGER))


def whole_names(name: str, count: int = 0) -> Iterator[tuple[str, int, int]]:
    """As `wholes`, for a name in a term with `count` arguments."""
    head, mark, shape = name.partition("#")
    for (whole, kept), at, indices in wholes(head, shape if mark else f"({',' * (count - 1)})" * bool(count)):
        yield (f"{whole}#{kept}" if kept.strip("(,)") else whole), at, indices


def _entry(node: Term, arrays: Mapping[str, Term]) -> _Entry | None:
    if node.name in _COMPONENTS:
        whole, *indices = node.args
        axes = [axis for at in range(len(whole.shape)) if (axis := _axis(whole, at))]
        return _Entry(whole, indices, axes) if len(axes) == len(indices) == len(whole.shape) else None
    for name, at, count in whole_names(node.name, len(node.args)):
        others = (*node.args[:at], *node.args[at + count :])
        if (like := arrays.get(name)) and len(like.shape) == count and len(like.args) == len(others):
            whole = named(name, others, like.sort, random=like.random)
            return _Entry(whole, node.args[at : at + count], [(name, axis) for axis in range(count)])
    return None


def _axis(array: Term, at: int) -> tuple[str, int] | None:
    """That of a name which has the same size."""
    parts = [arg for arg in array.args if arg.shape]
    if array.op in NAMED:
        return array.name, at
    if array.op == "matmul":
        return _axis(parts[-at], at)
    is_alike = array.op in ("add", "neg", "mul", "div", "grad", "Sum")
    return _axis(parts[-1], at) if is_alike and parts else None
