"""Claim text to terms, with nothing evaluated on the way."""

import difflib
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import cache, partial

from symbolic_dkl.core.errors import ClaimError, ShapeError
from symbolic_dkl.core.syntax.declarations import NOTHING_DECLARED as NOTHING_DECLARED
from symbolic_dkl.core.syntax.declarations import Declarations as Declarations
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import conjunction
from symbolic_dkl.core.syntax.notation import ABBREVIATIONS, ARGUMENT, about, applied, ranged, words
from symbolic_dkl.core.syntax.notation import comparable as comparable
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import (
    FALSE,
    OO,
    PI,
    TRUE,
    E,
    Term,
    bits,
    fresh,
    infinity,
    make,
    renamed,
    subterms,
    term,
    var,
)
from symbolic_dkl.core.syntax.tokens import Token, error_at, tokens

MAX_DEPTH = 60
MAX_DIGITS = 100_000
CONSTANTS = {"E": E, "e": E, "pi": PI, "oo": OO, "True": TRUE, "False": FALSE}
KEYWORDS = ("and", "or", "not")
ALIASES = {"ln": "log", "abs": "Abs", "min": "Min", "max": "Max", "ceil": "ceiling"}
_CALLS = (*words(Form.CALL), *ABBREVIATIONS)
_RANGED, _OF_FUNCTIONS, _SIZED = map(words, (Form.RANGE, Form.FUNCTION, Form.SIZES))
WORDS = (*_CALLS, *_RANGED, *_OF_FUNCTIONS, *_SIZED, "Limit", "Derivative", "Subs", "Piecewise")
# Where functions are not declared but guessed from their use, these words are never taken for one.
BUILT_IN = (
    *FUNCTIONS,
    *("norm", "inner", "Expectation", "Variance", "Probability", "Independent", "Convex", "Piecewise"),
    *("Sum", "Product", "Integral", "Sup", "Inf", "ForAll", "Limit", "Derivative", "Subs"),
)
# What these say of a function concerns a point, which shows what the function takes.
_AT_A_POINT = ("grad", "hessian", "dual_norm")


def parse(
    source: str, declared: Declarations = NOTHING_DECLARED, uses: Mapping[str, Term] | None = None
) -> Term:
    """Read an expression or a formula. `uses` are the `function_uses` of the claim that it belongs to.

    >>> parse("ln(x^2) = 2*ln(x)")
    log(x**2) == 2*log(x)
    """
    parser = Parser(source, declared, uses)
    found = parser.whole()
    return (
        Parser(source, declared, function_uses(found) | parser.uses).whole() if parser.has_guessed else found
    )


def function_uses(*formulas: Term) -> dict[str, Term]:
    """A use of each declared function that shows what it takes, as `Convex(f)` and `Smooth(f, L)` do not."""
    nodes = [node for formula in formulas for node in subterms(formula)]
    uses = [arg for node in nodes if node.op != "Convex" for arg in node.args if arg.op == "apply"]
    shown = [use for use in uses if not use.args[-1].name.startswith(ARGUMENT)]
    at_a_point = [node.args[0] for node in nodes if node.op in _AT_A_POINT and node.args[0] in uses]
    return {use.name: use for use in (*at_a_point, *shown)}


@cache
def template(source: str, *arguments: Term) -> Term:
    """A formula from one of the core's own tables. Its variables are real, but for those that are given."""
    parser = Parser(source, NOTHING_DECLARED)
    parser.scope = {argument.name: argument for argument in arguments}
    return parser.whole()


class Parser:
    def __init__(
        self,
        source: str,
        declared: Declarations,
        uses: Mapping[str, Term] | None = None,
        sizes: Mapping[str, str] | None = None,
    ) -> None:
        self.source, self.declared = source, declared
        # What is known from the other formulas of the claim.
        self.uses, self.sizes = dict(uses or {}), sizes or {}
        # Whether a function was named whose argument no use has shown.
        self.has_guessed = False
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
        if op in ("index", "apply"):
            return self.located(token, partial(self.declared.named, op, name, args))
        return self.located(token, partial(make, op, args, name, bound))

    def apply(self, token: Token, word: str, *args: Term) -> Term:
        return self.located(token, partial(applied, word, *args))

    def located(self, token: Token, build: Callable[[], Term]) -> Term:
        """The term, or an error that gives the token's place."""
        try:
            node = build()
        except ShapeError as error:
            raise ShapeError(str(self.error(token, str(error))), error.sizes) from None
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
        if not parts[1:]:
            return parts[0]
        node = self.build(token, word, *parts)
        return conjunction(*parts) if word == "and" else node

    def formula(self) -> Term:
        return self.joined("or", lambda: self.joined("and", self.chain))

    def chain(self) -> Term:
        if token := self.accept("not"):
            with self.nested("operators"):
                return self.build(token, "not", self.chain())
        token, left, links = self.next, self.sum(), []
        while sign := self.accept(*RELATIONS):
            right = self.sum()
            links.append(self.apply(sign, sign.text, left, right))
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

        while sign := self.accept("*", "/", "@"):
            if sign.text == "*":
                factors.append(self.power())
            else:
                factors[:] = [
                    self.build(sign, "div" if sign.text == "/" else "matmul", so_far(), self.power())
                ]
        return so_far()

    def power(self) -> Term:
        if sign := self.accept("-", "+"):
            with self.nested("operators"):
                return self.build(sign, "neg", self.power()) if sign.text == "-" else self.power()
        with self.nested("brackets"):
            base = self.atom()
        if sign := self.accept("**"):
            with self.nested("operators"):
                return self.apply(sign, "pow", base, self.power())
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
            indices = self.arguments()
            self.expect("]")
            if token.text not in self.declared.functions or not self.accept("("):
                return self.build(token, "index", *indices, name=self.new_name(token))
            result = self.build(token, "apply", *indices, *self.arguments(), name=token.text)
            self.expect(")")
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
        if name in _RANGED and (name not in _CALLS or self.has_range()):
            return self.ranged(token)
        if name in _CALLS:
            return self.plain(token, name)
        if name in _SIZED:
            return self.sized(token)
        if name in _OF_FUNCTIONS and not (name == "Convex" and self.is_alone()):
            return self.of_a_function(token)
        special = {
            "Limit": self.limit,
            "Derivative": self.derivative,
            "Subs": self.derivative_at,
            "Piecewise": self.piecewise,
            "Convex": self.convex,
        }
        if name in special:
            return special[name](token)
        known = {known.lower(): known for known in (*WORDS, *self.declared.functions)}
        nearest = difflib.get_close_matches(name.lower(), known, n=1)
        advice = f"did you mean {known[nearest[0]]}?" if nearest else f"write {name}*(...) or declare it"
        raise self.error(token, f"unknown function {name} ({advice})")

    def plain(self, token: Token, word: str) -> Term:
        args = [] if word == "FiniteSet" and self.next.text == ")" else [self.formula()]
        while self.accept(","):
            if word == "norm" and self.next.text[1:-1] == "fro" and self.next.kind == "quoted":
                self.take()
                return self.build(token, "frobenius_norm", *args)
            args.append(self.a_set() if word == "Member" and self.is_a_set() else self.formula())
        return self.apply(token, word, *args)

    def sized(self, token: Token) -> Term:
        """Sizes are names or numbers. With none, they are left to inference."""
        labels: list[str] = []
        while self.next.text != ")" and (not labels or self.accept(",")):
            size = self.take()
            if size.text in self.scope or self.next.text not in (",", ")"):
                raise self.error(size, "a size is a number or a name, and no variable of a range")
            labels.append(size.text if size.kind == "number" else self.new_name(size))
        for axis in range(0 if labels else 1 + (token.text == "ZeroMatrix")):
            label = f"?{zlib.crc32(self.source.encode())}.{token.offset}.{axis}"
            labels.append(self.sizes.get(label, label))
        return self.build(token, token.text, name=",".join(labels))

    def commas(self) -> list[int]:
        """The places of the commas from here to the bracket that closes this list."""
        depth, found = 0, []
        for position in range(self.position, len(self.tokens)):
            text = self.tokens[position].text
            depth += (text in ("(", "[", "{")) - (text in (")", "]", "}"))
            if depth < 0:
                break
            if depth == 0 and text == ",":
                found.append(position)
        return found

    def tokens_from(self, position: int) -> list[Token]:
        return [*self.tokens[position : position + 5], *[self.tokens[-1]] * 5]

    def look_past_body(self) -> list[Token]:
        """The tokens after the first argument. A binder names its variable there, after using it."""
        if commas := self.commas():
            return self.tokens_from(commas[0] + 1)
        raise self.error(
            self.next, "expected the variable after the body, as in Sum(f, (k, 1, n)) or Limit(f, x, 0)"
        )

    def has_range(self) -> bool:
        after = self.look_past_body() if self.commas() else None
        return after is not None and (after[0].text, after[1].kind, after[2].text) == ("(", "name", ",")

    def is_alone(self) -> bool:
        """Whether the next token is the last of its list."""
        return self.tokens_from(self.position)[1].text == ")"

    def is_a_set(self) -> bool:
        """Whether a name comes that is not declared a finite set or a distribution."""
        sort, _ = self.declared.kind(self.next.text)
        is_a_name = self.next.kind == "name" and self.next.text != "True"
        return is_a_name and self.is_alone() and sort not in (Sort.FINITE_SET, Sort.DISTRIBUTION)

    def a_set(self) -> Term:
        return var(self.new_name(self.take()), Sort.SET)

    def of_declared_sort(self, name: str) -> Term:
        return var(name, *self.declared.kind(name))

    def within(self, variable: Term) -> Term:
        outer, self.scope = self.scope, {**self.scope, variable.name: variable}
        inside = self.formula()
        self.scope = outer
        return inside

    def body(self, variable: Term) -> Term:
        body = self.within(variable)
        self.expect(",")
        return body

    def ranged(self, token: Token) -> Term:
        after, start = self.look_past_body(), self.position
        if token.text in ("ForAll", "Exists") and after[0].text != "(":
            variable = self.of_declared_sort(self.new_name(after[0]))
            body = self.body(variable)
            self.take()
            return self.build(token, token.text, body, bound=variable)
        if after[0].text != "(":
            raise self.error(after[0], f"{token.text} needs a range, as in {token.text}(f, (t, a, b))")
        # The range comes first, since it decides the variable's sort.
        self.position = self.commas()[0] + 2
        variable, over = self.range(token)
        end, self.position = self.position, start
        body = self.body(variable)
        self.position = end
        return self.located(token, partial(ranged, token.text, variable, body, *over))

    def range(self, token: Token) -> tuple[Term, list[Term]]:
        variable = self.of_declared_sort(self.new_name(self.take()))
        self.expect(",")
        if self.commas():
            variable = var(variable.name, Sort.REAL if token.text == "Integral" else Sort.INTEGER)
            over = self.arguments()
        elif self.is_a_set():
            if token.text not in ("Sup", "Inf", "ForAll", "Exists"):
                wanted = (
                    "a distribution"
                    if token.text in ("Expectation", "Variance", "Probability")
                    else "a finite set"
                )
                raise self.error(
                    self.next, f"{token.text} needs two ends, or {wanted}, which must be declared"
                )
            over = [self.a_set()]
        else:
            over = [self.within(variable)]
            if over[0].sort is not Sort.FORMULA and variable in over[0].free:
                raise self.error(token, f"{variable} ranges over {over[0]}, and so cannot stand in it")
            variable = var(variable.name, Sort.INTEGER) if over[0].sort is Sort.FINITE_SET else variable
        self.expect(")")
        return variable, over

    def limit(self, token: Token) -> Term:
        name = self.new_name(self.look_past_body()[0])
        is_sequence = name in self.declared.integers
        variable = var(name, Sort.INTEGER if is_sequence else Sort.REAL)
        body = self.body(variable)
        self.take()
        self.expect(",")
        point, side = self.sum(), ""
        if self.accept(","):
            if self.next.kind != "quoted" or self.next.text[1:-1] not in ("+", "-", "−", "+-"):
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

    def of_a_function(self, token: Token) -> Term:
        """The function comes first: `f`, `f[t]` or `Lambda(x, body)`."""
        start, like = self.position, None
        if token.text in _AT_A_POINT:
            if not (commas := self.commas()):
                raise self.error(token, f"{token.text} takes a function and a point")
            self.position = commas[0] + 1
            point = self.formula()
            like = var(ARGUMENT) if point.is_number else renamed(point, ARGUMENT)
            end, self.position = self.position, start
        variable, body = self.named_function(token, like)
        if like is None:
            rest = self.arguments() if self.accept(",") else []
        else:
            self.expect(",")
            rest, self.position = [point], end
        return self.located(token, partial(about, token.text, variable, body, *rest))

    def named_function(self, token: Token, like: Term | None) -> tuple[Term, Term]:
        """A variable and a body. `like` is of the sort that the function takes, if that is known."""
        head = self.take()
        if head.text not in self.declared.functions:
            if head.text != "Lambda" or not self.accept("("):
                raise self.error(head, f"{token.text} takes the name of a declared function, or a Lambda")
            name = self.new_name(self.take())
            variable = renamed(like, name) if like else self.of_declared_sort(name)
            variable = var(name) if variable.is_number else variable
            self.expect(",")
            body = self.within(variable)
            self.expect(")")
            return variable, body
        indices = self.arguments() if self.accept("[") else []
        if indices:
            self.expect("]")
        if like is None and (use := self.uses.get(head.text)):
            if len(use.args) != len(indices) + 1:
                raise self.error(head, f"in {use}, {head.text} has other arguments: write a Lambda")
            like = var(ARGUMENT) if use.args[-1].is_number else renamed(use.args[-1], ARGUMENT)
        self.has_guessed |= like is None
        variable = fresh(like or var(ARGUMENT, Sort.VECTOR), *indices)
        return variable, self.build(head, "apply", *indices, variable, name=head.text)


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
