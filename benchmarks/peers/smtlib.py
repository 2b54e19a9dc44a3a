"""Claims in SMT-LIB. Being defined is part of the goal, so an undefined claim comes out refuted."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction

from benchmarks.peers.trees import RANGES, Node, Question, Tree, Unsupported

# The values of the indices of the sums and products that are being written out.
Indices = dict[str, Fraction]
_LOWER_ENDS = {"pi": Fraction("3.14159265358979323846"), "E": Fraction("2.71828182845904523536")}
_HALF_PI = "(* 0.5 real.pi)"


def numeral(value: Fraction) -> str:
    size = f"{abs(value.numerator)}.0"
    size = size if value.denominator == 1 else f"(/ {size} {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


def _all(parts: Iterable[str]) -> str:
    return f"(and true true {' '.join(parts)})"


def _power(base: str, degree: int) -> str:
    if degree > 200:
        raise Unsupported("degree")
    return "1.0" if degree == 0 else base if degree == 1 else f"(* {' '.join([base] * degree)})"


def _rational(tree: Tree, indices: Indices) -> Fraction | None:
    """The exact value of a closed rational term."""
    if isinstance(tree, Fraction):
        return tree
    if isinstance(tree, str):
        return indices.get(tree)
    args = [value for arg in tree[1:] if (value := _rational(arg, indices)) is not None]
    if len(args) < len(tree) - 1:
        return None
    are_counts = all(arg.denominator == 1 and 0 <= arg <= 5000 for arg in args)
    x, y = args[0], args[-1]
    match tree[0]:
        case "neg":
            return -x
        case "+":
            return x + y
        case "-":
            return x - y
        case "*":
            return x * y
        case "/" if y:
            return x / y
        case "**" if y.denominator == 1 and abs(y) <= 5000 and (x or y >= 0):
            return x ** int(y)
        case "factorial" if are_counts:
            return Fraction(math.factorial(int(x)))
        case "binomial" if are_counts:
            return Fraction(math.comb(int(x), int(y)))
    return None


class Encoding:
    """`relaxed` treats integers as reals. Each method adds what its term needs to be defined to `domain`."""

    def __init__(self, question: Question, *, transcendental: bool, relaxed: bool) -> None:
        self.integers, self.transcendental, self.relaxed = question.integers, transcendental, relaxed
        self.declarations = [
            f"(declare-const v_{name} {'Int' if name in self.integers and not relaxed else 'Real'})"
            for name in question.names
        ]
        self.facts: list[str] = []
        # What a model must also satisfy to be a counterexample.
        self.faithful: list[str] = []
        self.auxiliaries: dict[object, str] = {}
        self.uses_enclosures = False
        self.given = self._defined_and_true(question.given)
        self.goal = self._defined_and_true([question.claim])

    def _defined_and_true(self, relations: list[Node]) -> str:
        domain: list[str] = []
        return _all([self.term(relation, {}, domain) for relation in relations] + domain)

    def text(self, *assertions: str) -> str:
        return "\n".join(self.declarations + [f"(assert {a})" for a in (*self.facts, *assertions)])

    def negation(self, *assertions: str) -> str:
        return self.text(self.given, f"(not {self.goal})", *assertions)

    def _fresh(self, key: object, fact: Callable[[str], str], sort: str = "Real") -> str:
        if key not in self.auxiliaries:
            self.auxiliaries[key] = name = f"aux{len(self.auxiliaries)}"
            self.declarations.append(f"(declare-const {name} {sort})")
            self.facts.append(fact(name))
        return self.auxiliaries[key]

    def _is_whole(self, tree: Tree) -> bool:
        if isinstance(tree, tuple):
            is_ring = tree[0] in ("+", "-", "*", "neg")
            return tree[0] in ("floor", "ceiling") or (is_ring and all(map(self._is_whole, tree[1:])))
        return tree in self.integers if isinstance(tree, str) else tree.denominator == 1

    def _quotient(self, x: str, y: str, domain: list[str]) -> str:
        domain.append(f"(not (= {y} 0.0))")
        return self._fresh(("/", x, y), lambda v: f"(or (= {y} 0.0) (= (* {v} {y}) {x}))")

    def _log(self, x: str) -> str:
        return self._fresh(("log", x), lambda v: f"(=> (> {x} 0.0) (= (exp {v}) {x}))")

    def _floor(self, x: str) -> str:
        real = ("{}" if self.relaxed else "(to_real {})").format
        return real(
            self._fresh(
                ("floor", x),
                lambda v: f"(and (<= {real(v)} {x}) (< {x} (+ {real(v)} 1.0)))",
                "Real" if self.relaxed else "Int",
            )
        )

    def _rational_power(self, x: str, exponent: Fraction, domain: list[str]) -> str:
        root, degree = x, exponent.denominator
        if degree != 1:
            domain.append(f"(>= {x} 0.0)")
            root = self._fresh(
                ("root", x, degree),
                lambda v: f"(and (>= {v} 0.0) (=> (>= {x} 0.0) (= {_power(v, degree)} {x})))",
            )
        power = _power(root, abs(exponent.numerator))
        return power if exponent >= 0 else self._quotient("1.0", power, domain)

    def _name(self, name: str) -> str:
        if name == "oo":
            raise Unsupported(name)
        if name == "True":
            return "true"
        if name not in _LOWER_ENDS:
            return f"(to_real v_{name})" if name in self.integers and not self.relaxed else f"v_{name}"
        if self.transcendental:
            return "real.pi" if name == "pi" else "(exp 1.0)"
        self.uses_enclosures, low = True, _LOWER_ENDS[name]
        return self._fresh(name, lambda v: f"(< {numeral(low)} {v} {numeral(low + Fraction(1, 10**20))})")

    def term(self, tree: Tree, indices: Indices, domain: list[str]) -> str:
        if (value := _rational(tree, indices)) is not None:
            return numeral(value)
        match tree:
            case str():
                return self._name(tree)
            case ("Sum" | "Product" as head, body, (_, index, first, last)):
                low, high = _rational(first, indices), _rational(last, indices)
                if low is None or high is None or high - low > 500 or low.denominator * high.denominator > 1:
                    raise Unsupported(head)
                span = map(Fraction, range(int(low), int(high) + 1))
                parts = " ".join(self.term(body, {**indices, index: i}, domain) for i in span)
                return f"(+ 0.0 0.0 {parts})" if head == "Sum" else f"(* 1.0 1.0 {parts})"
            case ("Piecewise", *branches):
                return self._piecewise(branches, indices, domain)
            case ("**", "E", exponent):
                return self.term(("exp", exponent), indices, domain)
            case ("sqrt", arg):
                return self.term(("**", arg, Fraction(1, 2)), indices, domain)
            case tuple() if tree[0] not in (*RANGES, "Limit", "Derivative"):
                args = [self.term(arg, indices, domain) for arg in tree[1:]]
                algebraic = self._algebraic(tree, args, _rational(tree[-1], indices), domain)
                return algebraic or self._transcendental(tree, args, domain)
        raise Unsupported(tree)

    def _piecewise(self, branches: list[Node], indices: Indices, domain: list[str]) -> str:
        value, defined = "0.0", "false"
        for _, branch, condition in reversed(branches):
            for_branch: list[str] = []
            for_test: list[str] = []
            chosen, test = self.term(branch, indices, for_branch), self.term(condition, indices, for_test)
            value = f"(ite {test} {chosen} {value})"
            defined = _all([*for_test, f"(ite {test} {_all(for_branch)} {defined})"])
        domain.append(defined)
        return value

    def _algebraic(self, node: Node, args: list[str], last: Fraction | None, domain: list[str]) -> str | None:
        head, x, y = node[0], args[0], args[-1]
        if head in ("<", ">") and self.relaxed and all(map(self._is_whole, node[1:])):
            self.facts.append(f"(or (= {x} {y}) (>= (- {x} {y}) 1.0) (>= (- {y} {x}) 1.0))")
        match head:
            case "+" | "-" | "*" | "<" | "<=" | ">" | ">=" | "And" | "Or":
                return f"({head.lower()} {' '.join(args)})"
            case "==":
                return f"(= {x} {y})"
            case "!=":
                return f"(not (= {x} {y}))"
            case "neg":
                return f"(- {x})"
            case "/":
                return f"(* {numeral(1 / last)} {x})" if last else self._quotient(x, y, domain)
            case "Abs":
                return f"(ite (>= {x} 0.0) {x} (- {x}))"
            case "Min" | "Max":
                for other in args[1:]:
                    x = f"(ite ({'<=' if head == 'Min' else '>='} {x} {other}) {x} {other})"
                return x
            case "floor":
                return self._floor(x)
            case "ceiling":
                return f"(- {self._floor(f'(- {x})')})"
            case "**" if last is not None:
                return self._rational_power(x, last, domain)
        return None

    def _transcendental(self, node: Node, args: list[str], domain: list[str]) -> str:
        head, x, y = node[0], args[0], args[-1]
        match head if self.transcendental else None:
            case "**":
                # A power of a negative base is left free, which is good for proofs only.
                negative = f"(< {x} 0.0)" if self._is_whole(node[2]) else "false"
                domain.append(f"(or (> {x} 0.0) (and (= {x} 0.0) (>= {y} 0.0)) {negative})")
                self.faithful.append(f"(>= {x} 0.0)")
                other = self._fresh(
                    ("pow", x, y), lambda v: f"(=> (= {x} 0.0) (= {v} (ite (= {y} 0.0) 1.0 0.0)))"
                )
                return f"(ite (> {x} 0.0) (exp (* {y} {self._log(x)})) {other})"
            case "exp" | "sin" | "cos":
                return f"({head} {x})"
            case "log" if len(args) == 1:
                domain.append(f"(> {x} 0.0)")
                return self._log(x)
            case "tan":
                return self._quotient(f"(sin {x})", f"(cos {x})", domain)
            case "sinh" | "cosh" | "tanh":
                up = f"(exp {x})"
                down = self._fresh(
                    ("expneg", x), lambda v: f"(and (= {v} (exp (- {x}))) (= (* {v} {up}) 1.0))"
                )
                sinh, cosh = f"(* 0.5 (- {up} {down}))", f"(* 0.5 (+ {up} {down}))"
                return sinh if head == "sinh" else cosh if head == "cosh" else self._quotient(sinh, cosh, [])
            case "asin" | "acos":
                domain.append(inside := f"(<= (- 1.0) {x} 1.0)")
                angle = self._fresh(
                    ("asin", x),
                    lambda v: f"(and (<= (- {_HALF_PI}) {v} {_HALF_PI}) (=> {inside} (= (sin {v}) {x})))",
                )
                return angle if head == "asin" else f"(- {_HALF_PI} {angle})"
            case "atan":
                return self._fresh(
                    ("atan", x),
                    lambda v: f"(and (< (- {_HALF_PI}) {v} {_HALF_PI}) (= (sin {v}) (* {x} (cos {v}))))",
                )
        raise Unsupported(head)
