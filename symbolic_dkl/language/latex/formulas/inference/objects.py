"""Names of sets, measures, permutations and the like, whose sums and products are not those of numbers."""

from collections.abc import Iterator, Sequence

from symbolic_dkl.language.latex.formulas.grammar.tree import Node, nodes
from symbolic_dkl.language.latex.formulas.inference.looks import outside_fractions
from symbolic_dkl.language.latex.formulas.traits import Traits
from symbolic_dkl.language.latex.formulas.typeset import symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import latex

ARITHMETIC = {"add": "a sum", "neg": "a negative", "mul": "a product", "div": "a quotient", "pow": "a power"}
_FINITE_FIELDS = (r"\mathbb{F}_", r"\mathrm{GF}")


def survey(trees: Sequence[Node], traits: Traits) -> None:
    for relation in (node for tree in trees for node in nodes(tree) if node.op == "relation"):
        sides = relation.args[:2]
        is_in_a_field = relation.text == r"\in" and latex(sides[1].source).startswith(_FINITE_FIELDS)
        for side in sides if relation.text in symbols.INCLUSIONS else sides[:is_in_a_field]:
            if side.op == "name" and not side.is_opaque:
                traits.own["object", *side.symbol] = "yes"


def among_operands(node: Node, traits: Traits) -> Iterator[Node]:
    """At any depth of arithmetic. A set may lend its letter to its size, so a use as a number counts more."""
    if node.op in ARITHMETIC:
        yield from (one for arg in node.args for one in among_operands(arg, traits))
    elif node.op == "name" and traits.get("object", *node.symbol) and not _is_a_number(node, traits):
        yield node


def is_cartesian(product: Node) -> bool:
    r"""As `\mathcal{X} \times \mathcal{Y}` is."""
    return "x" in product.text and all(one.text.endswith("_cal") and not one.shape for one in product.args)


def may_be_a_determinant(inside: Node, traits: Traits) -> bool:
    r"""Of bars around `2 \pi \Sigma`."""
    names = (one for one in outside_fractions(inside) if one.op == "name" and not one.is_called)
    return any(one.letter in ("Sigma", "Lambda") and not _is_a_number(one, traits) for one in names)


def _is_a_number(name: Node, traits: Traits) -> bool:
    return "number" in traits.uses(name.text, "_" in name.shape) or traits.is_integer(name.symbol)
