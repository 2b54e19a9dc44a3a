"""Which names of a formula must be vectors, matrices, sets or numbers, for it to make sense."""

from collections.abc import Sequence
from typing import Self

from symbolic_dkl.language.latex.formulas.grammar.tree import INTEGERS, LAW, MEMBERS, Node, nodes
from symbolic_dkl.language.latex.formulas.inference.kinds import (
    ARRAY,
    LINEAR,
    MATRIX,
    NUMBER,
    ROW,
    SET_OPERATORS,
    VECTOR,
    Kinds,
)
from symbolic_dkl.language.latex.formulas.inference.looks import (
    MATRIX_LETTERS,
    SCALAR_LETTERS,
    VECTOR_LETTERS,
    argument_of_a_function,
    has_values,
    is_a_ridge,
    is_a_shift,
    is_a_weight,
    is_capital,
    is_outer,
    outside_fractions,
    simplex_size,
)
from symbolic_dkl.language.latex.formulas.traits import ARRAYS, Kind
from symbolic_dkl.language.latex.formulas.typeset import symbols

# How a kind was found, from the weakest reason to the strongest.
GUESSED, SUITED, FORCED, SPELLED = range(4)
OF_MATRICES = ("Trace", "Determinant", "lambda_min", "lambda_max", "norm")
_SETS = (Kind.SET, Kind.FINITE_SET)
_NORMED = {"fro": MATRIX, "op": MATRIX, "by": VECTOR}
_FIELDS = ("F_cal_E", *(f"{letter}_{font}" for letter in "FGH" for font in ("cal", "scr")))


class Inference(Kinds):
    """Only a kind that this formula forces wins over what others show."""

    def run(self, *roots: Node) -> Self:
        parts = [node for root in roots for node in nodes(root) if node.args]
        for is_guessing in (False, True)[: 1 + self.guesses]:
            self._is_guessing, self._kinds = is_guessing, {}
            for _ in range(3):
                before = dict(self.found)
                for node in parts:
                    self.visit(node)
                if self.found == before:
                    break
        return self

    def assign(self, node: Node, kind: Kind, strength: int) -> None:
        kind = VECTOR if kind is ROW else kind
        strength = min(strength, GUESSED) if self._is_guessing and strength < FORCED else strength
        if strength == GUESSED and not self._is_guessing:
            return
        local, old_strength = self.found.get(node.symbol, (None, -1))
        known = local or self.prior(node.symbol)
        if known and (
            kind is known or (kind is ARRAY and known in ARRAYS) or (kind is Kind.SET and known in _SETS)
        ):
            kind = known
        elif known is ARRAY and kind in ARRAYS or (known is Kind.SET and kind is Kind.FINITE_SET):
            old_strength = -1
        elif known and (strength < FORCED or strength <= old_strength):
            return
        if (kind is not known and known) or strength > old_strength:
            self.found[node.symbol] = kind, strength
            self._kinds.clear()

    def expect(self, node: Node, kind: Kind, strength: int = SUITED) -> None:
        op, args = node.op, node.args
        if node.is_named:
            self.assign(node, kind, strength)
        elif (
            op == "add"
            or (op == "infix" and node.text in SET_OPERATORS)
            or (op, kind) == ("list", Kind.EVENT)
        ):
            for arg in self.summands(node, kind):
                self.expect(arg, kind, strength)
        elif (
            op in ("neg", "div", "where")
            or (op == "binder" and node.text in LINEAR)
            or (op == "mean" and node.text == "Expectation")
        ):
            self.expect(args[0], kind, strength)
        elif op == "binder" and node.text in ("Product", "cup", "cap") and kind is not VECTOR:
            self.expect(args[0], kind, min(strength, SUITED))
        elif exponent := argument_of_a_function(node):
            if kind is MATRIX and any(map(is_capital, nodes(exponent))):
                self.expect(exponent, kind, strength)
        elif op == "pow" or (op == "call" and node.text == "sqrt"):
            if kind in (MATRIX, NUMBER):
                self.expect(args[0], kind, min(strength, SUITED))
        elif op == "transpose" and kind in ARRAYS:
            self.expect(args[0], {ROW: VECTOR, VECTOR: ROW}.get(kind, kind), min(strength, SUITED))
        elif op == "binder" and node.variable and node.text.startswith("arg"):
            self.expect(node.variable, kind, min(strength, SUITED))
        elif op == "mul" and kind in (NUMBER, *ARRAYS):
            self.expect_product(node, kind, strength)

    def summands(self, node: Node, kind: Kind | None) -> Sequence[Node]:
        """Those that share the kind of the sum."""
        is_operator = kind is MATRIX or (kind is ARRAY and is_capital(node.args[0]))
        return [term for term in node.args if not (is_operator and is_a_shift(term))]

    def expect_product(self, node: Node, kind: Kind, strength: int) -> None:
        factors = [factor for factor in node.args if self.kind(factor) is not NUMBER]
        arrays = [factor for factor in factors if self.kind(factor) in ARRAYS or factor.op == "transpose"]
        if kind is NUMBER:
            if not arrays:
                for factor in node.args:
                    is_dotted = "." in node.text and len(factors) > 1
                    self.expect(factor, NUMBER, GUESSED if is_dotted else min(strength, SUITED))
            elif arrays[0].op == "transpose":
                self.expect(arrays[0].args[0], VECTOR)
                self.one_of(factors[factors.index(arrays[0]) + 1 :], VECTOR, SUITED)
            elif "." in node.text and len(arrays) == 1 and self.kind(arrays[0]) is VECTOR:
                self.one_of([factor for factor in factors if factor is not arrays[0]], VECTOR, SUITED)
        elif kind is MATRIX and factors[1:] and is_outer(*factors[-2:]):
            for factor in (factors[-2], factors[-1].args[0]):
                self.expect(factor, VECTOR)
        elif not arrays:
            self.one_of(factors or list(node.args[-1:] * (strength >= FORCED)), kind, strength)
        elif kind is MATRIX or (kind is VECTOR and self.kind(arrays[-1]) is not VECTOR):
            self.one_of(
                factors[factors.index(arrays[-1]) + (kind is VECTOR and arrays[-1] is not factors[-1]) :],
                kind,
                SUITED,
            )
        elif kind is VECTOR and len(arrays) == 1:
            self.expect(arrays[0], kind)

    def one_of(self, factors: Sequence[Node], kind: Kind, strength: int) -> None:
        """One factor is of the kind. With several to choose from, that is a guess."""
        if len(factors) == 1:
            self.expect(factors[0], kind, strength)
        elif any(self.kind(factor) is kind for factor in factors) or not factors:
            return
        elif self._is_guessing or sum(factor.letter not in SCALAR_LETTERS for factor in factors) == 1:

            def fitness(placed: tuple[int, Node]) -> tuple[bool, bool, int]:
                at, factor = placed
                is_typical = is_capital(factor) if kind is MATRIX else factor.letter in VECTOR_LETTERS
                return (
                    factor.letter not in SCALAR_LETTERS and self.kind(factor) in (None, ARRAY),
                    is_typical or not factor.is_named,
                    at,
                )

            self.expect(max(enumerate(factors), key=fitness)[1], kind, min(strength, SUITED))

    def alike(self, sides: Sequence[Node]) -> None:
        if kind := self.common(sides):
            for side in sides:
                self.expect(side, kind)
        elif self._is_guessing:
            capitals = {
                one.letter for side in sides for one in nodes(side) if one.is_named and is_capital(one)
            }
            if len(capitals) > 1 and any(side.text == "I" and not side.is_called for side in sides):
                for side in sides:
                    self.expect(side, MATRIX)

    def visit(self, node: Node) -> None:
        op, args = node.op, node.args
        match op:
            case "add":
                if any(map(is_a_ridge, args)) and is_capital(args[0]):
                    self.expect(node, MATRIX)
                self.alike(self.summands(node, self.common(args)))
            case "mul":
                self.visit_product(node)
            case "div":
                self.expect(args[1], NUMBER, FORCED)
            case "transpose":
                self.expect(args[0], ARRAY, SUITED if args[1:] else FORCED)
            case "pow":
                self.expect(args[1], NUMBER)
                if args[1].op == "num" and not any(is_capital(part) for part in outside_fractions(args[0])):
                    self.expect(args[0], NUMBER)
            case "norm":
                self.expect(
                    args[0],
                    ARRAY if args[-1].shape == "*" else _NORMED.get(node.text, ARRAY),
                    SUITED if node.text == "by" else FORCED,
                )
                self.expect(args[0], ARRAY, FORCED)
                if (
                    node.text == "oo"
                    and has_values(args[0])
                    and MATRIX not in map(self.recorded, nodes(args[0]))
                ):
                    self.expect(args[0], VECTOR)
                if args[1:] and is_a_weight(args[1]):
                    self.expect(args[1], MATRIX)
            case "inner":
                kind = (
                    MATRIX
                    if MATRIX in map(self.kind, args[:2]) and VECTOR not in map(self.kind, args[:2])
                    else VECTOR
                )
                for side in args[:2]:
                    self.expect(side, kind, FORCED)
            case "gradient":
                self.expect(args[0].args[int(node.shape)], VECTOR)
                self.expect(args[0], NUMBER)
            case "call":
                self.visit_call(node)
            case "cases":
                for condition in args[1::2]:
                    self.expect(condition, Kind.EVENT)
            case "mean" if node.text == "Probability":
                self.expect(args[0], Kind.EVENT)
            case "and" | "or" | "not":
                for arg in args:
                    self.expect(arg, Kind.EVENT)
            case "infix" if node.text in SET_OPERATORS:
                self.expect(node, self.kind(node) or Kind.FINITE_SET)
            case "relation":
                self.visit_relation(node)
            case "binder":
                self.visit_binder(node)
            case "name" if node.is_called and not node.shape.startswith("(["):
                self.visit_arguments(node)
        if op == "mean":
            for condition in args[1:]:
                is_history = condition.text.startswith("F_cal_") and condition.shape == "_"
                if is_history or condition.text in _FIELDS or condition.symbol == ("F", "_"):
                    self.expect(condition, Kind.FIELD, FORCED)

    def visit_arguments(self, node: Node) -> None:
        """A function takes the same kinds everywhere. Its place for an argument is a name like any other."""
        for at, argument in enumerate(node.args[node.shape.index("(") :]):
            place = Node("name", text=node.text, shape=f"{node.shape}{at}")
            if (kind := self.kind(argument)) in (VECTOR, MATRIX):
                self.assign(place, kind, SUITED)
            elif kind is None and (kind := self.recorded(place)):
                self.expect(argument, kind)

    def visit_product(self, node: Node) -> None:
        pairs = list(zip(node.args, node.text, node.args[1:], strict=False))
        for left, joint, right in reversed(pairs):
            if joint == " ":
                self.visit_neighbours(left, right)
            elif joint == "." and self.kind(left) is VECTOR and self.may_be_array(right):
                self.expect(right, VECTOR)
        for left, _, right in pairs:
            if self.kind(left) is MATRIX and self.may_be_array(right):
                self.expect(right, ARRAY, SUITED if right.letter in MATRIX_LETTERS else GUESSED)

    def may_be_array(self, factor: Node) -> bool:
        return self.kind(factor) is None and factor.letter not in SCALAR_LETTERS

    def visit_neighbours(self, left: Node, right: Node) -> None:
        kinds = self.kind(left), self.kind(right)
        base = left.args[0] if left.op in ("pow", "transpose") else left
        if left.op == "transpose" and kinds[0] is not NUMBER and self.may_be_array(right):
            self.expect(right, ARRAY)
        if base.is_named and base.letter in MATRIX_LETTERS and kinds[1] in ARRAYS and not self.kind(base):
            self.expect(left, MATRIX, GUESSED)
        if right.op == "transpose" and left.is_named and left.symbol == right.args[0].symbol:
            self.expect(left, ARRAY, SUITED if right.args[1:] else FORCED)
        # Two columns or two rows cannot be multiplied, so a capital among them is a matrix.
        if kinds in ((VECTOR, VECTOR), (VECTOR, MATRIX)) and left.is_named and is_capital(left):
            self.assign(left, MATRIX, FORCED)
        elif kinds == (ROW, ROW) and right.op == "transpose" and is_capital(right.args[0]):
            self.expect(right.args[0], MATRIX, FORCED)

    def visit_call(self, node: Node) -> None:
        for arg in node.args:
            if node.text in OF_MATRICES:
                self.expect(arg, MATRIX, FORCED)
            elif node.text == "diag":
                self.expect(arg, ARRAY)
            elif node.text in ("KL", "TV"):
                is_a_law = arg.letter in ("P", "Q", "pi", "rho") and self.kind(arg) not in ARRAYS
                self.expect(arg, Kind.LAW, FORCED if is_a_law else SUITED)
            elif node.text == "card" or (node.text == "Abs" and self.kind(arg) in _SETS):
                self.expect(arg, Kind.FINITE_SET)
            elif node.text == "Abs":
                if (
                    arg.is_named
                    and not {"cal", "scr"}.isdisjoint(arg.text.split("_")[1:])
                    and not arg.is_called
                ):
                    self.expect(arg, Kind.FINITE_SET)
                elif not arg.is_named or not is_capital(arg):
                    is_entry = arg.is_named and any(one.text in ("i", "j", "r") for one in arg.args)
                    self.expect(arg, NUMBER, SUITED if is_entry else GUESSED)
            elif node.text not in ("sqrt", "O", "Omega", "Theta", "o", "omega", "sign"):
                self.expect(arg, NUMBER)

    def visit_relation(self, node: Node) -> None:
        sign, (left, right, *_) = node.text, node.args
        if sign in symbols.ORDERS or sign in (r"\lesssim", r"\gtrsim"):
            self.expect(left, NUMBER)
            self.expect(right, NUMBER)
        elif sign in symbols.MATRIX_ORDERS:
            for side in (left, right):
                self.expect(side, MATRIX, FORCED if is_capital(side) else SUITED)
        elif sign in symbols.INCLUSIONS and right.op != "numbers":
            kind = Kind.EVENT if Kind.EVENT in (self.kind(left), self.kind(right)) else Kind.FINITE_SET
            self.expect(left, kind)
            self.expect(right, kind)
        elif sign in (r"\in", r"\notin"):
            self.member(left, right)
        elif sign == r"\sim":
            self.expect(right, Kind.LAW)
        elif sign in (*symbols.COMPARISONS, r"\gets", r"\approx"):
            self.alike((left, right))
            if self._is_guessing and self.kind(left) is None and self.kind(right) is None:
                self.guess_matrices(node)

    def member(self, member: Node, members: Node) -> None:
        for one in member.args[:1] if member.op == "listed" else [member]:
            if members.op == "numbers":
                self.expect(one, (NUMBER, VECTOR, MATRIX)[min(len(members.args), 2)], SPELLED)
            elif members.op in ("interval", "integers"):
                self.expect(one, NUMBER, SPELLED)
            elif simplex_size(members) or members.op == "pow" and members.args[0].text in ("listed", "pair"):
                self.expect(one, VECTOR)
        self.expect(members, Kind.SET)

    def visit_binder(self, node: Node) -> None:
        body, *over = node.args
        assert node.variable is not None
        if node.text in ("Sup", "Inf", "argmin", "argmax"):
            self.expect(body, NUMBER)
        if node.shape == INTEGERS:
            for part in (node.variable, *over):
                self.expect(part, NUMBER, FORCED)
        elif node.shape == LAW or (node.shape == MEMBERS and node.text == "Integral"):
            self.expect(over[0], Kind.LAW, FORCED)
        elif node.shape == MEMBERS:
            self.member(node.variable, over[0])
            if node.text in ("Sum", "Product"):
                self.expect(over[0], Kind.FINITE_SET, FORCED)

    def guess_matrices(self, equation: Node) -> None:
        """Capitals that are written as matrices are. Read as numbers, they would make `AB = BA` true."""
        terms = [term for side in equation.args[:2] for term in outside_fractions(side) if term.op == "mul"]
        pairs = [
            (a, b)
            for term in terms
            for a, joint, b in zip(term.args, term.text, term.args[1:], strict=False)
            if joint == " "
        ]
        orders = {(a.symbol, b.symbol) for a, b in pairs if a.is_named and a.symbol != b.symbol}
        for left, right in pairs:
            is_inverse = left.op == "pow" and left.args[1].op == "neg"
            base = left.args[0] if is_inverse else left
            if not base.is_named or not is_capital(base) or self.kind(base) or self.kind(right) is NUMBER:
                continue
            fits = is_inverse or right.letter in (*"duvwxyz", *MATRIX_LETTERS) and not right.is_called
            if (base.letter in MATRIX_LETTERS and fits and not (base.is_called and base.letter in "PQ")) or (
                (right.symbol, base.symbol) in orders and is_capital(right)
            ):
                self.expect(left, MATRIX)
                self.expect(right, ARRAY)
