"""The kind of each part of a formula, from those of its names."""

from collections.abc import Callable, Sequence

from symbolic_dkl.language.latex.formulas.grammar.tree import Node, Symbol
from symbolic_dkl.language.latex.formulas.inference.looks import argument_of_a_function, is_bold, is_capital
from symbolic_dkl.language.latex.formulas.traits import ARRAYS, Kind

NUMBER, VECTOR, ROW, MATRIX, ARRAY = Kind.NUMBER, *ARRAYS
SET_OPERATORS = (r"\cup", r"\cap", r"\setminus")
LINEAR = ("Sum", "mean", "Integral", "Limit", "Limit+", "Limit-")


def times(left: Kind | None, right: Kind | None) -> Kind | None:
    """Of two factors that are no numbers."""
    if left is ROW:
        return {VECTOR: NUMBER, MATRIX: ROW}.get(right or ARRAY)
    if left is VECTOR:
        return MATRIX if right is ROW else None
    return right if left is MATRIX and right is not ROW else None


class Kinds:
    """`prior` is what other formulas show, and `found` what this one does."""

    def __init__(self, prior: Callable[[Symbol], Kind | None], *, guesses: bool) -> None:
        self.prior, self.guesses = prior, guesses
        self.found: dict[Symbol, tuple[Kind, int]] = {}
        self._kinds: dict[Node, Kind | None] = {}
        self._is_guessing = False

    def recorded(self, node: Node) -> Kind | None:
        return self.found[node.symbol][0] if node.symbol in self.found else self.prior(node.symbol)

    def of_name(self, node: Node) -> Kind | None:
        known = VECTOR if node.text == "one_bold" else self.recorded(node)
        if known is ARRAY and node.shape.count("·") == 1:
            return VECTOR
        if (
            known is ARRAY
            or (known is None and is_bold(node) and "__" not in node.shape and "[" not in node.shape)
        ) and (self._is_guessing or known is None):
            return MATRIX if is_capital(node) else VECTOR
        return known

    def kind(self, node: Node) -> Kind | None:
        if node not in self._kinds:
            self._kinds[node] = self._kind(node)
        return self._kinds[node]

    def _kind(self, node: Node) -> Kind | None:
        op, args = node.op, node.args
        if node.is_named:
            return self.of_name(node)
        if node.is_relation:
            return Kind.EVENT
        match op:
            case "num":
                return None if node.text == "0" else NUMBER
            case "add":
                return self.common(args)
            case "neg" | "div" | "where" | "derivative":
                return self.kind(args[0])
            case "mul":
                return self.of_product(node)
            case "pow" | "call" if exponent := argument_of_a_function(node):
                return MATRIX if self.kind(exponent) is MATRIX else NUMBER
            case "pow":
                return NUMBER if (base := self.kind(args[0])) is VECTOR else base
            case "transpose":
                base = self.kind(args[0])
                return {VECTOR: ROW, ROW: VECTOR, MATRIX: MATRIX, NUMBER: NUMBER}.get(base) if base else None
            case "mean":
                return self.kind(args[0]) if node.text == "Expectation" else NUMBER
            case "binder" if node.text in LINEAR or node.text == "Product":
                return self.kind(args[0])
            case "binder" if node.variable and node.text.startswith("arg"):
                return self.kind(node.variable)
            case "binder" if node.text in ("set", "cup", "cap"):
                return Kind.EVENT if self.kind(args[0]) is Kind.EVENT else Kind.FINITE_SET
            case "gradient":
                point = self.kind(args[0].args[int(node.shape)])
                return MATRIX if node.text == "hessian" else point if point in (MATRIX, NUMBER) else VECTOR
            case "infix" if node.text == r"\otimes" and [*map(self.kind, args)] == [VECTOR, VECTOR]:
                return MATRIX
            case "infix":
                found = [kind for arg in args if (kind := self.kind(arg))]
                return (
                    Kind.EVENT
                    if Kind.EVENT in found
                    else Kind.FINITE_SET
                    if node.text in SET_OPERATORS
                    else next(iter(found), None)
                )
            case "call" if node.text == "diag":
                return VECTOR if self.kind(args[0]) is MATRIX else MATRIX
            case "call" if node.text == "sqrt":
                return self.kind(args[0])
            case "interval" | "integers" | "listed" | "numbers":
                return Kind.SET
            case "measure" | "everything":
                return None
        return NUMBER

    def common(self, sides: Sequence[Node]) -> Kind | None:
        """The most telling kind among terms that must have one. A capital's is the least sure."""
        kinds = [(side, kind) for side in sides if (kind := self.kind(side))]
        vague = [side for side, _ in kinds if is_capital(side) and self.recorded(side) is ARRAY]
        ranked = (((kind is NUMBER, kind in (ARRAY, Kind.SET), side in vague), kind) for side, kind in kinds)
        return min(ranked, key=lambda pair: pair[0], default=(None, None))[1]

    def of_product(self, node: Node) -> Kind | None:
        result: Kind | None = None
        is_open = False
        for joint, factor in zip(" " + node.text, node.args, strict=True):
            kind = self.kind(factor)
            if kind is None and (factor.op == "transpose" or (result is None and is_capital(factor))):
                is_open = True
            if kind is None or kind is NUMBER:
                continue
            if result in (None, NUMBER):
                result = kind
            elif (
                result := NUMBER if joint == "." and result is kind is VECTOR else times(result, kind)
            ) is None:
                return None
        if result is None:
            return NUMBER if all(self.kind(factor) is NUMBER for factor in node.args) else None
        has_unknown = any(self.kind(factor) is None for factor in node.args)
        is_unsure = (
            result in (ROW, MATRIX, ARRAY)
            or "." in node.text
            or (is_open and any(f.op == "transpose" for f in node.args))
        )
        return (
            None
            if has_unknown and is_unsure and not (result is MATRIX and self.kind(node.args[-1]) is MATRIX)
            else result
        )
