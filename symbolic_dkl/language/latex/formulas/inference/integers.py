"""Which names are integers: the ends of ranges, and the indices of families."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from symbolic_dkl.language.latex.formulas.grammar.tree import INTEGERS, Node, Symbol, nodes, wholes
from symbolic_dkl.language.latex.formulas.inference.looks import simplex_size
from symbolic_dkl.language.latex.formulas.traits import SIZES, Kind, Traits


def survey(trees: Sequence[Node], traits: Traits) -> None:
    parts = [node for tree in trees for node in nodes(tree) if node.args]
    counters = {node.variable for node in parts if node.shape == INTEGERS and node.op == "binder"}

    def counts(node: Node) -> bool:
        return node in counters or (node.is_named and traits.is_integer(node.symbol))

    def note(node: Node, answer: str = "used") -> None:
        """Where `n` or `n - 1` is an integer, so is n."""
        terms = [
            term.args[0] if term.op == "neg" else term for term in (node.args if node.op == "add" else [node])
        ]
        unknown = [
            term for term in terms if not counts(term) and not (term.op == "num" and term.text.isdigit())
        ]
        if len(terms) == 1 and answer == "declared" and node.is_named:
            traits.own["integer", *node.symbol] = answer
        elif (
            len(unknown) == 1
            and unknown[0].is_named
            and traits.kind(unknown[0].symbol) in (None, Kind.NUMBER)
        ):
            traits.own["integer", *unknown[0].symbol] = answer

    for node in parts:
        if node.op == "name" and node.letter == "I" and traits.kind(node.symbol) is Kind.MATRIX:
            note(node.args[0])
        if node.op == "pow" and traits.kind(node.args[0].symbol) is Kind.MATRIX:
            for letter in (
                one for one in node.args[1:] if {n.text for n in nodes(one) if n.is_named} <= {*"ijkmnt"}
            ):
                note(letter)
        if node.op == "relation" and node.text == r"\in" and (size := simplex_size(node.args[1])):
            traits.own["sizes", *node.args[0].symbol] = size.text
            note(size)
        if node.op == "integers" or (node.op == "binder" and node.shape == INTEGERS):
            for end in node.args[-2:]:
                note(end)
    for member, members in (pair for tree in trees for pair in _memberships(tree)):
        sizes = [
            size.text for size in members.args if size.op == "num" or (size.op == "name" and not size.shape)
        ]
        if members.op == "integers" or (members.op == "numbers" and members.text != "R" and not members.args):
            note(member, "declared")
        elif members.op == "numbers" and member.op == "name" and sizes and len(sizes) == len(members.args):
            traits.own["sizes", *member.symbol] = " ".join(sizes)
            for size in members.args:
                note(size)
    # An index makes its names integers, which makes more subscripts indices.
    for _ in range(2):
        for node in parts:
            for place, index in _indices(node):
                is_counted = index.op == "add" or counts(index) or traits.get("counted", node.text, place)
                if is_counted and all(_could_count(part) for part in nodes(index) if part.is_named):
                    traits.own["counted", node.text, place] = "yes"
                    note(index)
    _size_by_sums(parts, traits)


def _size_by_sums(parts: Sequence[Node], traits: Traits) -> None:
    r"""A vector x of no stated size has n entries, if all sums of the numbers `x_i` run from 1 to n."""
    tops = {
        node.variable: node.args[2].text if node.args[1].symbol == ("1", "") and not node.args[2].args else ""
        for node in parts
        if node.op == "binder" and node.shape == INTEGERS
    }
    found: defaultdict[Symbol, set[tuple[str, ...]]] = defaultdict(set)
    for node in (node for node in parts if node.op == "name" and not node.is_opaque):
        for whole, at, count in (
            wholes(*node.symbol) if traits.kind(node.symbol) in (None, Kind.NUMBER) else ()
        ):
            is_array = traits.kind(whole) in (
                Kind.ARRAY,
                *((Kind.VECTOR, Kind.LAW), (Kind.MATRIX,))[count - 1],
            )
            if is_array and all(index in tops for index in node.args[at : at + count]):
                found[whole].add(tuple(tops[index] for index in node.args[at : at + count]))
    for whole, (sizes, *others) in found.items():
        if not others and set(sizes) <= set(SIZES) and not traits.get("sizes", *whole):
            traits.own["sizes", *whole] = " ".join(sizes)


def _memberships(node: Node) -> Iterator[tuple[Node, ...]]:
    """Those that a formula asserts."""
    if node.op == "relation" and node.text == r"\in":
        yield node.args[:2]
    elif node.op == "and" or (node.op == "binder" and node.text == "ForAll"):
        yield from (pair for arg in node.args for pair in _memberships(arg))


def _indices(node: Node) -> Iterator[tuple[str, Node]]:
    if node.op == "name" and not node.is_opaque:
        scripts = node.shape.partition("(")[0]
        yield from ((f"{scripts}{at}", index) for at, index in enumerate(node.args[: len(scripts)]))


def _could_count(letter: Node) -> bool:
    """In a subscript, a Greek letter is more often a parameter, and `B_t` a set."""
    is_latin = (
        len(letter.letter) == 1
        and letter.letter not in "xyzwfh"
        and "bold" not in letter.text
        and "cal" not in letter.text
    )
    return letter.letter in ("ell", "tau") or (is_latin and not (letter.text.isupper() and letter.args))
