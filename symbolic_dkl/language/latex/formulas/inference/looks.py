"""What the letters and the form of a piece suggest of its kind."""

from symbolic_dkl.language.latex.formulas.grammar.tree import Node, nodes
from symbolic_dkl.language.latex.formulas.traits import SIZES

VALUE_LETTERS = ("J", "Q", "V")
# The other capitals are mostly constants and counts.
MATRIX_LETTERS = (*"ABDGHIJMPQSUVWX", "Sigma", "Lambda", "Phi")
VECTOR_LETTERS = (*"gsuvwxyz", "theta", "xi", "nabla", "phi", "varphi")
SCALAR_LETTERS = ("alpha", "beta", "gamma", "eta", "lam", "sigma", "tau", "rho", "kappa", *"cknmtL", "pm")


def is_capital(node: Node) -> bool:
    return node.is_named and node.text[:1].isupper()


def is_bold(node: Node) -> bool:
    return node.is_named and not {"bold", "vec"}.isdisjoint(node.text.split("_")[1:])


def is_a_weight(mark: Node) -> bool:
    """Whether what stands below a norm is a matrix, as `V_t^{-1}` is, rather than a space, as `H_0` is."""
    if mark.op in ("pow", "add", "mul", "gradient"):
        return any(part.is_named and part.letter in MATRIX_LETTERS for part in nodes(mark))
    is_indexed = mark.shape.startswith("_") and mark.args[0].op != "num"
    return mark.letter in MATRIX_LETTERS and (is_indexed or not (mark.letter in "HXW" or "cal" in mark.text))


def is_outer(left: Node, right: Node) -> bool:
    r"""Whether it is `u v^\top`, in small letters."""
    parts = (part for side in (left, *right.args[:1]) for part in outside_fractions(side))
    return right.op == "transpose" and not any(map(is_capital, parts))


def argument_of_a_function(node: Node) -> Node | None:
    """Of an exponential or a logarithm, which a matrix has too."""
    is_exponential = node.op == "pow" and node.args[0].op == "constant"
    return node.args[-1] if is_exponential or (node.op == "call" and node.text in ("exp", "log")) else None


def has_values(node: Node) -> bool:
    """Whether it has a value function, which is a vector despite its capital."""
    return any(one.is_named and one.letter in VALUE_LETTERS for one in nodes(node))


def simplex_size(members: Node) -> Node | None:
    r"""The n of `\Delta_n` or `\Delta(n)`. `\Delta_k` is more often one cell of many."""
    if members.op != "name" or members.text != "Delta" or len(members.args) != 1:
        return None
    (size,) = members.args
    return size if size.text in SIZES and size.text != "k" and not size.shape else None


def is_a_shift(term: Node) -> bool:
    r"""Whether it is the `\lambda` or `n \lambda` that is added to an operator with no I."""
    factors = term.args if term.op == "mul" else (term,)
    return [one.symbol for one in factors if one.symbol not in (("n", ""), ("m", ""))] == [("lam", "")]


def is_a_ridge(term: Node) -> bool:
    r"""Whether it is `\lambda I` or `\sigma^2 I`."""
    letters = {one.letter for one in nodes(term) if one.is_named}
    is_scaled = term.op == "mul" and term.args[-1].symbol == ("I", "")
    return is_scaled and not letters.isdisjoint(("lam", "sigma"))


def outside_fractions(node: Node) -> list[Node]:
    inner = node.args if node.op in ("add", "neg", "mul") else node.args[:1] if node.op == "pow" else ()
    return [node, *(part for arg in inner for part in outside_fractions(arg))]
