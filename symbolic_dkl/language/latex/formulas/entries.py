"""`x_i` as an entry of the vector x, in a claim that has both."""

from collections.abc import Iterator, Mapping, Sequence

from symbolic_dkl.core.syntax.notation import applied
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, ONE, Term, make, subterms
from symbolic_dkl.language.latex.formulas.lowering.context import named, stem
from symbolic_dkl.language.latex.formulas.simplification import rewritten

Sizes = Mapping[str, tuple[str, ...]]


def with_entries(formulas: Sequence[Term], sizes: Sizes) -> tuple[list[Term], list[Term]]:
    """The formulas, and that each free index is in range. Only a size that the document gives will do."""
    parts = [node for formula in formulas for node in subterms(formula)]
    arrays = {node.name: node for node in parts if node.op in NAMED and node.shape and node.name in sizes}
    ranges: dict[Term, set[tuple[str, ...]]] = {}
    for binder in parts:
        if binder.bound is not None:
            ranges.setdefault(binder.bound, set()).add(tuple(map(str, binder.args[1:])))
    entries: dict[Term, Term] = {}
    spoiled = set()
    for node in (node for node in parts if node.op == "apply" and node.sort is Sort.REAL):
        for whole, indices in _wholes(node, arrays):
            fits = (
                index is ONE or (index.op == "var" and ranges.get(index, {("1", size)}) == {("1", size)})
                for index, size in zip(indices, sizes[whole.name], strict=True)
            )
            if all(fits) and all(index.sort is Sort.INTEGER for index in indices):
                entries[node] = make("entry", (whole, *indices))
            else:
                spoiled.add(node.name)
    entries = {node: entry for node, entry in entries.items() if node.name not in spoiled}
    free = frozenset[Term]().union(*(formula.free for formula in formulas))
    bounds = [
        bound
        for entry in entries.values()
        for index, size in zip(entry.args[1:], sizes[entry.args[0].name], strict=True)
        if index in free
        for bound in (applied(">=", index, ONE), applied("<=", index, _size(size, free)))
    ]
    return [rewritten(formula, lambda node: entries.get(node, node)) for formula in formulas], bounds


def _size(size: str, free: frozenset[Term]) -> Term:
    if size.isdigit():
        return make("num", name=size)
    return next((one for one in free if one.name == size and one.is_number), named(size, sort=Sort.INTEGER))


def whole_names(name: str) -> Iterator[tuple[str, int, int]]:
    """Each array that it may be an entry of, where the indices start among its arguments, and how many."""
    head, shape = stem(name), name.partition("#")[2]
    lower = len(shape) - len(shape.lstrip("_"))
    forms = [(shape[count:], lower - count, count) for count in (1, 2) if count <= lower]
    if shape.endswith("([])"):
        forms.append((shape[:-4], len(shape) - 4, 1))
    letter, mark, rest = head.partition("_")
    for kept, at, count in forms:
        for whole in (head, f"{letter}_bold{mark}{rest}"):
            yield (f"{whole}#{kept}" if kept.strip("(,)") else whole), at, count


def _wholes(node: Term, arrays: Mapping[str, Term]) -> Iterator[tuple[Term, Sequence[Term]]]:
    for name, at, count in whole_names(node.name):
        others = (*node.args[:at], *node.args[at + count :])
        if (like := arrays.get(name)) and len(like.shape) == count and len(like.args) == len(others):
            yield named(name, others, like.sort, random=like.random), node.args[at : at + count]
            return
