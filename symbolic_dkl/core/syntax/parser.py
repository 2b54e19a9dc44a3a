"""Claim text to terms, with nothing evaluated on the way."""

import difflib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import FALSE, OO, PI, TRUE, E, Term, bits, infinity, make, term, var
from symbolic_dkl.core.syntax.tokens import Token, error_at, tokens

MAX_DEPTH = 60
MAX_DIGITS = 100_000
CONSTANTS = {"E": E, "e": E, "pi": PI, "oo": OO, "True": TRUE, "False": FALSE}
KEYWORDS = ("and", "or", "not")
ALIASES = {"ln": "log", "abs": "Abs", "min": "Min", "max": "Max", "ceil": "ceiling"}
_RANGED = ("Sum", "Product", "Integral", "Sup", "Inf", "ForAll")
_PLAIN = (*FUNCTIONS, "norm", "inner", "Expectation", "Variance", "Probability", "Independent")
BUILT_IN = (*_PLAIN, *_RANGED, "Limit", "Derivative", "Subs", "Piecewise", "Convex")


@dataclass(frozen=True)
class Declarations:
    """What names stand for. One that is not listed is a real number."""

    integers: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()
    random: tuple[str, ...] = ()

    def named(self, op: str, name: str, args: tuple[Term, ...] = ()) -> Term:
        sort = Sort.VECTOR if name in self.vectors else Sort.INTEGER if name in self.integers else Sort.REAL
        return make(op, args, name, sort=sort, random=name in self.random)


NOTHING_DECLARED = Declarations()


def parse(source: str, declared: Declarations = NOTHING_DECLARED) -> Term:
    """Read an expression or a formula.

    >>> parse("ln(x^2) = 2*ln(x)")
    log(x**2) == 2*log(x)
    """
    return Parser(source, declared).whole()


@cache
def template(source: str) -> Term:
    """A formula from one of the core's own tables."""
    return parse(source)


class Parser:
    def __init__(self, source: str, declared: Declarations) -> None:
        self.source, self.declared = source, declared
        self.tokens, self.position = tokens(source), 0
        self.nesting = {"brackets": 0, "operators": 0}
        self.scope: dict[str, Term] = {}

    def whole(self) -> Term:
        result = self.formula()
        if self.next.kind != "end":
            raise self.unexpected()
        return result

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take(self) -> Token:
        token = self.next
        self.position += token.kind != "end"
        return token

    def accept(self, *texts: str) -> Token | None:
        return self.take() if self.next.text in texts else None

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(f"expected {text!r}")

    def error(self, token: Token, cause: str) -> ClaimError:
        return error_at(self.source, token.offset, cause)

    def unexpected(self, wanted: str = "") -> ClaimError:
        token = self.next
        if token.kind in ("name", "number") or token.text == "(":
            return self.error(
                token, f"{wanted or 'expected an operator'} (a product needs `*`) before {token.text!r}"
            )
        found = "the text ends" if token.kind == "end" else f"unexpected {token.text!r}"
        return self.error(token, f"{wanted}, but {found}" if wanted else found)

    def build(self, token: Token, op: str, *args: Term, name: str = "", bound: Term | None = None) -> Term:
        try:
            named = op in ("index", "apply")
            node = self.declared.named(op, name, args) if named else make(op, args, name, bound)
        except ClaimError as error:
            raise self.error(token, str(error)) from None
        if node.depth > MAX_DEPTH:
            raise self.error(token, f"nesting is deeper than the limit of {MAX_DEPTH}")
        if is_too_large(node):
            raise self.error(token, f"a number has more than the limit of {MAX_DIGITS} digits")
        return node

    @contextmanager
    def nested(self, kind: str) -> Iterator[None]:
        """The two kinds are counted apart, since printing adds brackets and its text must read back."""
        self.nesting[kind] += 1
        if self.nesting[kind] > MAX_DEPTH:
            raise self.error(self.next, f"nesting is deeper than the limit of {MAX_DEPTH}")
        yield
        self.nesting[kind] -= 1

    def joined(self, word: str, part: Callable[[], Term]) -> Term:
        token, parts = self.next, [part()]
        while self.accept(word):
            parts.append(part())
        return self.build(token, word, *parts) if parts[1:] else parts[0]

    def formula(self) -> Term:
        return self.joined("or", lambda: self.joined("and", self.chain))

    def chain(self) -> Term:
        if token := self.accept("not"):
            with self.nested("operators"):
                return self.build(token, "not", self.chain())
        token, left, links = self.next, self.sum(), []
        while sign := self.accept(*RELATIONS):
            right = self.sum()
            links.append(self.build(sign, sign.text, *comparable(sign.text, left, right)))
            left = right
        return self.build(token, "and", *links) if links[1:] else links[0] if links else left

    def sum(self) -> Term:
        token, parts = self.next, [self.product()]
        while sign := self.accept("+", "-"):
            part = self.product()
            parts.append(part if sign.text == "+" else self.build(sign, "neg", part))
        return self.build(token, "add", *parts) if parts[1:] else parts[0]

    def product(self) -> Term:
        token, factors = self.next, [self.power()]

        def so_far() -> Term:
            return self.build(token, "mul", *factors) if factors[1:] else factors[0]

        while sign := self.accept("*", "/"):
            if sign.text == "*":
                factors.append(self.power())
            else:
                factors[:] = [self.build(sign, "div", so_far(), self.power())]
        return so_far()

    def power(self) -> Term:
        if sign := self.accept("-", "+"):
            with self.nested("operators"):
                return self.build(sign, "neg", self.power()) if sign.text == "-" else self.power()
        with self.nested("brackets"):
            base = self.atom()
        if sign := self.accept("**"):
            with self.nested("operators"):
                return self.build(sign, "pow", base, self.power())
        return base

    def atom(self) -> Term:
        if self.accept("("):
            inside = self.formula()
            self.expect(")")
            return inside
        if self.next.kind == "number":
            return self.number(self.take())
        if self.next.kind != "name" or self.next.text in KEYWORDS:
            raise self.error(self.next, "expected a number, a name or '('")
        token = self.take()
        if self.accept("("):
            result = self.call(token)
            self.expect(")")
            return result
        if self.accept("["):
            result = self.build(token, "index", *self.arguments(), name=self.new_name(token))
            self.expect("]")
            return result
        return self.name(token)

    def number(self, token: Token) -> Term:
        digits, _, exponent = token.text.lower().partition("e")
        whole, _, decimals = digits.partition(".")
        literal = self.build(
            token, "num", name=(whole.lstrip("0") or "0") + (f".{decimals}" if decimals else "")
        )
        if not exponent:
            return literal
        if len(exponent) > 9:
            raise self.error(token, f"a number has more than the limit of {MAX_DIGITS} digits")
        scale = self.build(token, "pow", term(10), term(int(exponent)))
        return scale if literal.value == 1 else self.build(token, "mul", literal, scale)

    def name(self, token: Token) -> Term:
        name = token.text
        if name in self.declared.functions:
            raise self.error(token, f"the function {name} needs arguments")
        return self.scope.get(name) or CONSTANTS.get(name) or self.declared.named("var", name)

    def new_name(self, token: Token) -> str:
        if token.kind != "name" or token.text in KEYWORDS:
            raise self.error(token, "expected a name")
        if token.text in CONSTANTS:
            raise self.error(token, f"{token.text} is a constant, so it cannot name anything else")
        return token.text

    def arguments(self) -> list[Term]:
        found = [self.formula()]
        while self.accept(","):
            found.append(self.formula())
        return found

    def call(self, token: Token) -> Term:
        if token.text in self.declared.functions:
            return self.build(token, "apply", *self.arguments(), name=token.text)
        name = ALIASES.get(token.text, token.text)
        if name in _PLAIN:
            return self.build(token, name, *self.arguments())
        if name in _RANGED:
            return self.ranged(token)
        special = {
            "Limit": self.limit,
            "Derivative": self.derivative,
            "Subs": self.derivative_at,
            "Piecewise": self.piecewise,
            "Convex": self.convex,
        }
        if name in special:
            return special[name](token)
        known = {known.lower(): known for known in (*BUILT_IN, *self.declared.functions)}
        nearest = difflib.get_close_matches(name.lower(), known, n=1)
        advice = f"did you mean {known[nearest[0]]}?" if nearest else f"write {name}*(...) or declare it"
        raise self.error(token, f"unknown function {name} ({advice})")

    def look_past_body(self) -> list[Token]:
        """The tokens after the first argument. A binder names its variable there, after using it."""
        depth = 0
        for position in range(self.position, len(self.tokens)):
            text = self.tokens[position].text
            depth += (text in ("(", "[")) - (text in (")", "]"))
            if depth < 0:
                break
            if depth == 0 and text == ",":
                return [*self.tokens[position + 1 : position + 6], *[self.tokens[-1]] * 5]
        raise self.error(
            self.next, "expected the variable after the body, as in Sum(f, (k, 1, n)) or Limit(f, x, 0)"
        )

    def body(self, variable: Term) -> Term:
        outer, self.scope = self.scope, {**self.scope, variable.name: variable}
        body = self.formula()
        self.scope = outer
        self.expect(",")
        return body

    def ranged(self, token: Token) -> Term:
        after = self.look_past_body()
        if token.text == "ForAll" and after[0].text != "(":
            variable = var(self.new_name(after[0]), self.declared.named("var", after[0].text).sort)
            body = self.body(variable)
            self.take()
            return self.build(token, "ForAll", body, bound=variable)
        if after[0].text != "(":
            raise self.error(after[0], f"{token.text} needs a range, as in {token.text}(f, (t, a, b))")
        name = self.new_name(after[1])
        over_set = token.text in ("Sup", "Inf", "ForAll") and after[3].kind == "name" and after[4].text == ")"
        counted = Sort.REAL if token.text == "Integral" else Sort.INTEGER
        variable = var(name, self.declared.named("var", name).sort if over_set else counted)
        body = self.body(variable)
        self.position += 2
        self.expect(",")
        ends = [var(self.new_name(self.take()), Sort.SET)] if over_set else self.arguments()
        self.expect(")")
        return self.build(token, token.text, body, *ends, bound=variable)

    def limit(self, token: Token) -> Term:
        name = self.new_name(self.look_past_body()[0])
        is_sequence = name in self.declared.integers
        variable = var(name, Sort.INTEGER if is_sequence else Sort.REAL)
        body = self.body(variable)
        self.take()
        self.expect(",")
        point, side = self.sum(), ""
        if self.accept(","):
            if self.next.kind != "side" or self.next.text[1:-1] not in ("+", "-", "−", "+-"):
                raise self.error(self.next, "expected '+' or '-'")
            side = self.take().text[1:-1].replace("−", "-").replace("+-", "")
        if is_sequence and point is not OO:
            raise self.error(token, f"the integer {name} can only tend to oo")
        return self.build(token, "Limit", body, point, name="" if infinity(point) else side, bound=variable)

    def derivative(self, token: Token) -> Term:
        variable = var(self.new_name(self.look_past_body()[0]))
        result = self.body(variable)
        point = self.name(self.take())
        times = 1
        while self.accept(","):
            more = self.take()
            if more.text != variable.name and not (times == 1 and more.text in tuple("123456789")):
                raise self.error(more, f"expected {variable.name} again, or an order from 1 to 9")
            times = times + 1 if more.kind == "name" else int(more.text)
        for _ in range(times - 1):
            result = self.build(token, "Derivative", result, variable, bound=variable)
        return self.build(token, "Derivative", result, point, bound=variable)

    def derivative_at(self, token: Token) -> Term:
        variable = var(self.new_name(self.look_past_body()[0]))
        inside = self.body(variable)
        if inside.op != "Derivative" or inside.args[1] is not variable or inside.bound is not variable:
            raise self.error(token, "Subs takes a derivative, as in Subs(Derivative(f, x), x, a)")
        self.take()
        self.expect(",")
        return self.build(token, "Derivative", inside.args[0], self.sum(), bound=variable)

    def piecewise(self, token: Token) -> Term:
        parts: list[Term] = []
        while not parts or self.accept(","):
            self.expect("(")
            parts.append(self.formula())
            self.expect(",")
            parts.append(self.formula())
            self.expect(")")
        if parts.pop() is not TRUE:
            raise self.error(token, "the last condition of a Piecewise must be True")
        return self.build(token, "Piecewise", *parts) if parts[1:] else parts[0]

    def convex(self, token: Token) -> Term:
        function = self.take()
        if function.text not in self.declared.functions:
            raise self.error(function, "Convex takes the name of a declared function")
        return self.build(token, "Convex", self.build(token, "apply", term(0), name=function.text))


def comparable(relation: str, left: Term, right: Term) -> tuple[Term, Term]:
    """The sides of a relation. For vectors `u == 0` is `norm(u) == 0`, and `u != v` is `norm(u - v) != 0`."""
    vectors = [side for side in (left, right) if side.sort is Sort.VECTOR]
    if relation in ("==", "!=") and vectors and 0 in (left.value, right.value):
        return make("norm", (vectors[0],)), term(0)
    if relation == "!=" and vectors[1:]:
        return make("norm", (left - right,)), term(0)
    return left, right


def is_too_large(node: Term) -> bool:
    limit = MAX_DIGITS * Fraction(10, 3)
    if node.value is not None:
        return bits(node.value) > limit
    if node.op == "pow" and (base := node.args[0].value) and (exponent := node.args[1].value):
        return (bits(base) - 1) * abs(exponent) > limit and exponent.denominator == 1 and _is_tower(node)
    return False


def _is_tower(power: Term) -> bool:
    """A power that not even a ball can enclose cheaply, unlike (1 + 1/10**9)**(10**9)."""
    base = power.args[0].value
    return base is not None and not Fraction(1, 2) < abs(base) < 2
