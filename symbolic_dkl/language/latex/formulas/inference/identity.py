"""Whether a matrix I is the identity, or a name that the draft defines."""

from collections.abc import Iterator, Sequence

from symbolic_dkl.language.latex.formulas.grammar.tree import Node, nodes, spelled
from symbolic_dkl.language.latex.formulas.traits import Key, Traits
from symbolic_dkl.language.latex.formulas.typeset import symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import every, holds, latex, split

_FONTS = ("bold", "bb", "sf", "tt")
_NO_SIZES = ("1", "0", *"ijst")


def _key(name: Node) -> Key:
    return "identity", name.text, spelled(name)


def _is_candidate(node: Node) -> bool:
    """An I with no mark but a font and a size."""
    marks = node.text.split("_")[1:]
    is_plain = all(mark in _FONTS or (mark.isdigit() and mark not in _NO_SIZES) for mark in marks)
    is_counted = any(arg.text in _NO_SIZES for arg in node.args)
    return (
        node.op == "name" and node.letter == "I" and is_plain and not is_counted and not node.shape.strip("_")
    )


def is_identity(node: Node, traits: Traits) -> bool:
    return _is_candidate(node) and traits.get(*_key(node)) in (None, "yes")


def survey(trees: Sequence[Node], traits: Traits) -> None:
    r"""`I = U U^\top` may state a fact of the identity, so a region that adds `\lambda I` overrules it."""
    for name in (name for tree in trees for name in _shifts(tree)):
        if traits.get(*_key(name)) != "never":
            traits.own[_key(name)] = "yes"
    for name, answer in (pair for tree in trees for pair in _defined(tree)):
        if _is_candidate(name) and traits.get(*_key(name)) != "never":
            traits.own[_key(name)] = answer


def _shifts(tree: Node) -> Iterator[Node]:
    r"""The I of `A + \lambda I` and of `I - \eta H`."""
    for node in (node for node in nodes(tree) if node.op == "add"):
        terms = [term.args[0] if term.op == "neg" else term for term in node.args]
        scaled = [term.args[1] for term in terms if term.op == "mul" and len(term.args) == 2]
        yield from filter(_is_candidate, [*scaled, *terms[:1] * (node.args[1].op == "neg")])


def _defined(tree: Node) -> Iterator[tuple[Node, str]]:
    if tree.op == "and":
        yield from (pair for part in tree.args for pair in _defined(part))
    elif tree.op == "property" and tree.text == "maps":
        if len({latex(space) for space in split(tree.args[1].source, (r"\to",))}) == 2:
            yield tree.args[0], "never"
    elif tree.op == "relation" and tree.text in ("=", ":=", "=:"):
        is_spelled_out = "diag" in latex(tree.source) or holds([*every(tree.source)], (symbols.MATRIX,))
        if not is_spelled_out:
            yield tree.args[tree.text == "=:"], "no" if tree.text == "=" else "never"
