"""Spec text to a tree. Parameters, weights and formulas are read as in a claim."""

import difflib
from collections.abc import Callable
from typing import Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import ALIASES, BUILT_IN, NOTHING_DECLARED, Parser
from symbolic_dkl.core.syntax.terms import ONE, Term, mul
from symbolic_dkl.core.syntax.tokens import Token
from symbolic_dkl.kernels import catalogue
from symbolic_dkl.kernels.catalogue import LAYERS
from symbolic_dkl.kernels.spec import FromInput, Ntk, Product, Spec, Stack, Sum, constant, joined, negated

_NAMES = (*LAYERS, "ard", "repeat", "custom", "dual", "ntk", "from_input")
# Without brackets, these are free to name a weight.
_ALSO_SYMBOLS = ("ard", "gelu", "skip")
# What other libraries call them.
_KNOWN_AS = {"rbf": "gaussian", "relu": "arccos", "poly": "polynomial", "rq": "rational_quadratic"}


def parse_spec(source: str) -> Spec:
    """Read a spec.

    >>> parse_spec("polynomial(2)")
    Layer(name='polynomial', parameters=(2, 0))
    """
    reader = _SpecParser(source, NOTHING_DECLARED)
    spec = reader.stack()
    if reader.next.kind != "end":
        raise reader.unexpected()
    return spec


class _SpecParser(Parser):
    def checked(self, token: Token, build: Callable[..., Spec], *args: Any) -> Spec:
        try:
            return build(*args)
        except ClaimError as error:
            raise self.error(token, str(error)) from None

    def ahead(self, distance: int) -> str:
        return self.tokens[min(self.position + distance, len(self.tokens) - 1)].text

    def stack(self) -> Spec:
        with self.nested("brackets"):
            parts = [self.branches()]
            while sign := self.accept(">"):
                if not self.accept(">"):
                    raise self.error(sign, "layers are stacked with `>>`")
                parts.append(self.branches())
        return joined(Stack, *parts)

    def branches(self) -> Spec:
        token, parts = self.next, [self.branch()]
        while sign := self.accept("+", "-"):
            part = self.branch()
            parts.append(part if sign.text == "+" else -part if isinstance(part, Term) else negated(part))
        if all(isinstance(part, Term) for part in parts):
            raise self.error(token, "expected a layer, such as gaussian(1)")
        return joined(Sum, *(constant(part) if isinstance(part, Term) else part for part in parts))

    def branch(self) -> Spec | Term:
        """A product of weights and kernels."""
        token = self.next
        negative = self.starts_kernel(1) and self.accept("-")
        weight: Term | None = -ONE if negative else None
        kernels: list[Spec] = []
        sign: Token | None = Token("sign", "*", token.offset)
        while sign:
            if self.starts_kernel(0):
                if sign.text == "/":
                    raise self.error(sign, "a kernel cannot be a divisor")
                kernels.append(self.raised())
            elif sign.text == "/":
                weight = (weight or ONE) / self.power()
            else:
                weight = mul(weight, self.power()) if weight else self.power()
            sign = self.accept("*", "/")
        if weight is None:
            return joined(Product, *kernels)
        result = self.checked(token, catalogue.scaled, weight, joined(Product, *kernels or [constant(ONE)]))
        return result if kernels else weight

    def is_layer(self, distance: int) -> bool:
        name, called = self.ahead(distance), self.ahead(distance + 1) == "("
        if name == "erf" and called:
            return self.ahead(distance + 2) == ")"
        return (name in _NAMES and name not in _ALSO_SYMBOLS) or (
            called and name.isidentifier() and name not in (*BUILT_IN, *ALIASES)
        )

    def starts_kernel(self, distance: int) -> bool:
        """Whether a layer is here, or a bracket with one inside."""
        depth = 0
        while not self.is_layer(distance):
            depth += (self.ahead(distance) == "(") - (self.ahead(distance) == ")")
            if depth <= 0 or not self.ahead(distance):
                return False
            distance += 1
        return True

    def raised(self) -> Spec:
        token = self.take()
        if token.text == "(":
            spec = self.stack()
        else:
            self.open_layer(token)
            spec = self.inside(token)
        self.expect(")")
        if sign := self.accept("**"):
            return joined(Stack, spec, self.checked(sign, catalogue.layer, "polynomial", [self.power()]))
        return spec

    def open_layer(self, token: Token) -> None:
        name = token.text
        if name not in _NAMES:
            nearest = difflib.get_close_matches(_KNOWN_AS.get(name.lower(), name.lower()), _NAMES, n=1)
            advice = f"did you mean {nearest[0]}?" if nearest else f"there are {', '.join(_NAMES)}"
            raise self.error(token, f"unknown layer {name} ({advice})")
        if not self.accept("("):
            usage = catalogue.signature(name) if name in LAYERS else f"{name}(...)"
            raise self.error(token, f"the layer {name} needs brackets, as in {usage}")

    def inside(self, token: Token) -> Spec:
        match token.text:
            case "repeat":
                spec = self.stack()
                if not self.accept(","):
                    raise self.error(token, "repeat is written repeat(spec, depth)")
                return self.checked(token, catalogue.repeat, spec, self.sum())
            case "ard":
                return self.checked(token, catalogue.ard, self.lengths(token))
            case "custom":
                return self.checked(token, catalogue.custom, self.formula())
            case "dual":
                return self.checked(token, catalogue.dual, self.formula())
            case "ntk":
                return Ntk(self.stack())
            case "from_input":
                return FromInput(self.stack())
        return self.checked(token, catalogue.layer, token.text, self.parameters(token.text))

    def lengths(self, token: Token) -> list[Term]:
        if not self.accept("["):
            raise self.error(token, "ard takes a list of length-scales, as in ard([1, 2])")
        found: list[Term] = []
        while self.next.text != "]" and (not found or self.accept(",")):
            found.append(self.sum())
        self.expect("]")
        return found

    def parameters(self, name: str) -> list[Term]:
        found: list[Term] = []
        while self.next.text != ")" and (not found or self.accept(",")):
            if self.ahead(1) == "==":
                label = self.take()
                if (label.text,) != LAYERS[name].parameters[len(found) :][:1]:
                    raise self.error(label, f"{name} is written {catalogue.signature(name)}, in that order")
                self.take()
            found.append(self.sum())
        return found
