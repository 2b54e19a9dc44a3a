"""The text of one entry of a witness: the claims' grammar, with literals for what is not a number."""

from collections.abc import Mapping
from dataclasses import dataclass

from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.parser import NOTHING_DECLARED, Parser
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, call, make, resized, var


@dataclass(frozen=True)
class Function:
    parameters: tuple[Term, ...]
    body: Term


@dataclass(frozen=True)
class Normal:
    """A normal variable that is independent of all else, unless it rises and falls with another."""

    mean: Term
    variance: Term
    # The name of that other one.
    source: str = ""


# A tuple holds the members of a set.
Entry = Term | tuple[Term, ...] | Function | Normal


def is_literal(node: Term) -> bool:
    """Coordinates, rows, or points and weights are listed by a function whose name no claim can spell."""
    return node.op == "apply" and not node.name


def entry_name(family: str, indices: list[int]) -> str:
    return f"{family}[{', '.join(map(str, indices))}]"


def _array(parts: list[Term]) -> Term:
    """A vector in an orthonormal basis, or a matrix by rows."""
    shapes = {part.shape for part in parts}
    fit = len(shapes) == 1 and all(part.is_number or part.sort is Sort.VECTOR for part in parts)
    require(fit, "a vector's coordinates are numbers, and a matrix's rows are vectors of one size")
    shape = (str(len(parts)), *shapes.pop())
    return make("apply", tuple(parts), sort=Sort.MATRIX if shape[1:] else Sort.VECTOR, shape=shape)


class Reader(Parser):
    """It reads `(1, 0)`, `((1, 0), (2, 1))`, `{0, 1}`, `{0: 1/2, 1: 1/2}`, `Lambda(z, -z)`, `Normal(0, 1)`,
    and lists of those. `labels` gives the number that each size of the claim stands for."""

    def __init__(
        self, source: str, use: Term, labels: Mapping[str, str], is_a_function: bool = False
    ) -> None:
        super().__init__(source, NOTHING_DECLARED)
        self.use, self.labels, self.is_a_function = use, labels, is_a_function

    def entries(self) -> tuple[list[Entry], bool]:
        is_list = bool(self.accept("["))
        values = [self.entry()]
        while is_list and self.accept(","):
            values.append(self.entry())
        if is_list:
            self.expect("]")
        if self.next.kind != "end":
            raise self.unexpected()
        return values, is_list

    def entry(self) -> Entry:
        if self.is_a_function:
            return self.function()
        if self.use.random and self.use.sort is Sort.REAL and self.position == 0 and self.accept("Normal"):
            self.expect("(")
            parameters = self.arguments()
            self.expect(")")
            require(len(parameters) in (2, 3), "Normal takes a mean and a variance")
            return Normal(parameters[0], parameters[1], "".join(map(str, parameters[2:])))
        if self.use.sort is not Sort.SET:
            return self.formula()
        self.expect("{")
        members = tuple(self.arguments())
        self.expect("}")
        return members

    def function(self) -> Function:
        self.expect("Lambda")
        self.expect("(")
        several = self.accept("(")
        names = [self.new_name(self.take())]
        while several and self.accept(",") and self.next.text != ")":
            names.append(self.new_name(self.take()))
        if several:
            self.expect(")")
        self.expect(",")
        count = len(self.use.args)
        require(len(names) == len(set(names)) == count, f"{self.use.name} needs {count} distinct parameters")
        # A function is given on all real numbers, even if the claim applies it to integers alone.
        self.scope = {
            name: var(name) if arg.is_number else resized(var(name, *arg.kind), self.labels)
            for name, arg in zip(names, self.use.args, strict=True)
        }
        function = Function(tuple(self.scope.values()), self.formula())
        self.expect(")")
        return function

    def is_a_set(self) -> bool:
        return False

    def atom(self) -> Term:
        if self.accept("{"):
            return self.braced()
        if not self.accept("("):
            return super().atom()
        parts, has_comma = [self.formula()], self.next.text == ","
        while self.accept(",") and self.next.text != ")":
            parts.append(self.formula())
        self.expect(")")
        return _array(parts) if has_comma else parts[0]

    def braced(self) -> Term:
        members: list[Term] = []
        weights: list[Term] = []
        while self.next.text != "}" and (not members or self.accept(",")):
            members.append(self.formula())
            weights += [self.formula()] if self.accept(":") else []
        self.expect("}")
        if not weights:
            return call("FiniteSet", *members)
        values = [weight.value or 0 for weight in weights]
        is_a_law = len(weights) == len(members) and min(values) > 0 and sum(values) == 1
        require(is_a_law, "a distribution's weights are positive rationals that add up to 1")
        require(len({member.shape for member in members}) == 1, "a distribution's points are of one sort")
        pairs = (part for pair in zip(members, weights, strict=True) for part in pair)
        return make("apply", tuple(pairs), sort=Sort.DISTRIBUTION)
