r"""Terms as LaTeX for amsmath and amssymb: as written, and with brackets wherever a reader could doubt.

The body of `\sum` is the product that follows it. Only a function's name stands directly before
a bracket; any other factor but a number gets `\cdot`.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from symbolic_dkl.core.syntax.logic import is_chain, written_parts
from symbolic_dkl.core.syntax.notation import function_name
from symbolic_dkl.core.syntax.operators import OPERATORS, has_form
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, body_at, subterms
from symbolic_dkl.language.latex.spelling import spelled

_QUANTIFIER, _OR, _AND, _RELATION, _SUM, _PRODUCT, _SIGN, _FRACTION, _POWER, _ATOM = range(10)
SIGNS = {"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "==": "=", "!=": r"\ne"}
_CONSTANTS = {"E": "e", "pi": r"\pi", "oo": r"\infty", "True": r"\top", "False": r"\bot"}
_ELEMENTARY = ("log", "sin", "cos", "tan", "sinh", "cosh", "tanh")
_HEADS = {
    **{name: f"\\{name}" for name in (*_ELEMENTARY, "exp")},
    **{"asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "gamma": r"\Gamma"},
    **{"Min": r"\min", "Max": r"\max", "Variance": r"\operatorname{Var}", "Probability": r"\mathbb{P}"},
}
_FENCES = {
    "Abs": (r"\lvert", r"\rvert"),
    "norm": (r"\lVert", r"\rVert"),
    "inner": (r"\langle", r"\rangle"),
    "floor": (r"\lfloor", r"\rfloor"),
    "ceiling": (r"\lceil", r"\rceil"),
}
_TALL = re.compile(r"\\(frac|binom|sum|prod|int|left|begin|sup|inf_|lim)")
_BRACKET_FIRST = re.compile(r"(\\left)?\(")
_LETTERS_ONLY = re.compile(r"[A-Za-z]( [A-Za-z])+")
_WORD_FIRST = re.compile(r"\\(mathit|operatorname)")


class _Printed(NamedTuple):
    text: str
    level: int = _ATOM
    # The operator at its end, if that would take in what comes next.
    open_end: str = ""


def to_latex(node: Term, spellings: Mapping[str, str] | None = None) -> str:
    r"""The term, for math mode. `spellings` gives the LaTeX for names that are to look otherwise.

    >>> from symbolic_dkl.core.syntax.parser import parse
    >>> print(to_latex(parse("lam*(1 + x) <= sqrt(d_max)/2")))
    \lambda \cdot (1 + x) \le \frac{\sqrt{d_{\mathrm{max}}}}{2}
    """
    return _Printer(spellings or {}).text(node)


def _fenced(inside: str, left: str = "(", right: str = ")") -> str:
    inside = f" {inside} " if left[-1].isalpha() else inside
    return rf"\left{left}{inside}\right{right}" if _TALL.search(inside) else f"{left}{inside}{right}"


def _bracketed(printed: _Printed) -> _Printed:
    return _Printed(_fenced(printed.text))


class _Printer:
    def __init__(self, spellings: Mapping[str, str]) -> None:
        self.spellings = spellings

    def text(self, node: Term) -> str:
        return self.show(node).text

    def listed(self, nodes: tuple[Term, ...]) -> str:
        return ", ".join(map(self.text, nodes))

    def at(self, node: Term, level: int) -> _Printed:
        printed = self.show(node)
        return printed if printed.level >= level else _bracketed(printed)

    def operand(self, node: Term) -> _Printed:
        """What follows a sign or an operator: a product that has no sign of its own."""
        printed = self.at(node, _PRODUCT)
        return _bracketed(printed) if printed.text.startswith("-") else printed

    def name(self, node: Term) -> str:
        return self.spellings.get(node.name) or spelled(node.name, is_function=node.op == "apply")

    def show(self, node: Term) -> _Printed:
        op, args = node.op, node.args
        if has_form(op, Form.FUNCTION) and function_name(node):
            return self.of_a_named_function(node)
        if op == "entry":
            array = self.text(args[0])
            return _Printed(self.indexed(array if args[0].op == "var" else _fenced(array), args[1:]))
        if op in OPERATORS and (pattern := OPERATORS[op].latex):
            return self.by_its_row(node, pattern)
        if op == "matmul":
            return _Printed(f"{self.at(args[0], _PRODUCT).text} {self.at(args[1], _FRACTION).text}", _PRODUCT)
        if node.bound is not None:
            return self.binder(node, self.name(node.bound))
        match op:
            case "add":
                return self.sum(args)
            case "mul":
                return self.product(args)
            case "div":
                return _Printed(rf"\frac{{{self.text(args[0])}}}{{{self.text(args[1])}}}", _FRACTION)
            case "neg":
                inside = self.at(args[0], _FRACTION)
                return _Printed(f"-{inside.text}", _SIGN, inside.open_end)
            case "pow" | "matrix_power":
                return _Printed(self.power(*args), _POWER)
            case "factorial":
                return _Printed(f"{self.base(args[0])}!", _POWER)
            case "and" if is_chain(node):
                rest = (f" {SIGNS[link.op]} {self.text(link.args[1])}" for link in args)
                return _Printed(self.text(args[0].args[0]) + "".join(rest), _RELATION)
            case "and" | "or":
                parts = (self.at(arg, _RELATION).text for arg in written_parts(node))
                return _Printed(rf" \text{{ {op} }} ".join(parts), _AND if op == "and" else _OR)
            case "not":
                return _Printed(rf"\neg {_fenced(self.text(args[0]))}", _RELATION)
            case _ if sign := {**SIGNS, "Tends": r"\to"}.get(op):
                return _Printed(f"{self.text(args[0])} {sign} {self.text(args[1])}", _RELATION)
            case "Converges":
                return _Printed(rf"{self.text(args[0])} \text{{ converges}}", _RELATION)
            case "Surely":
                return _Printed(rf"{self.text(args[0])} \text{{ almost surely}}", _QUANTIFIER)
            case "Convex":
                return _Printed(rf"{self.name(args[0])} \text{{ is convex}}", _RELATION)
            case "Independent":
                return _Printed(rf"{self.listed(args)} \text{{ are independent}}", _QUANTIFIER)
            case "Piecewise":
                pairs = zip(args[::2], args[1::2], strict=False)
                rows = [rf"{self.text(value)} & \text{{if }} {self.text(when)}" for value, when in pairs]
                body = r" \\ ".join([*rows, rf"{self.text(args[-1])} & \text{{otherwise}}"])
                return _Printed(rf"\begin{{cases}} {body} \end{{cases}}", _FRACTION, op)
        return _Printed(self.atom(node))

    def by_its_row(self, node: Term, pattern: str) -> _Printed:
        def part(place: re.Match[str]) -> str:
            if place[1] == "*":
                return self.listed(node.args) or ", ".join(
                    map(spelled, node.name.split(",") if node.name else ())
                )
            if node.bound is not None and place[1] in "vr":
                return self.name(node.bound) if place[1] == "v" else self.range(node)
            if (field := node.args[int(place[1]) - 1]).op == "Generated" and "mid" in pattern:
                return self.listed(field.args)
            before, after = pattern[: place.start()].rstrip(), pattern[place.end() :].lstrip()
            is_fenced = before.endswith(("(", "[", "{", "Vert", "vert", "mid", ",")) or after.startswith(
                r"\text"
            )
            is_a_side = node.sort is Sort.FORMULA or node.sort is Sort.REGION
            return self.at(node.args[int(place[1]) - 1], _OR if is_fenced or is_a_side else _ATOM).text

        text = re.sub("#(.)", part, pattern)
        if node.sort is Sort.FORMULA:
            return _Printed(text, _RELATION)
        if node.op in ("sum_over", "product_over"):
            return _Printed(text, _FRACTION, node.op)
        return _Printed(text, _SUM if node.sort is Sort.FINITE_SET and pattern[0] == "#" else _POWER)

    def of_a_named_function(self, node: Term) -> _Printed:
        """Its variable need not be shown."""
        use, rest = node.args[0], node.args[1:]
        function = self.indexed(self.name(use), use.args[:-1]) if use.args[1:] else self.name(use)
        if node.op == "dual_norm":
            return _Printed(_fenced(self.listed(rest), *_FENCES["norm"]) + f"_{{{function}^{{*}}}}", _POWER)
        if node.op in ("grad", "hessian"):
            nabla = r"\nabla" if node.op == "grad" else r"\nabla^{2}"
            return _Printed(f"{nabla} {function}{_fenced(self.listed(rest))}", _FRACTION)
        pattern = re.sub(r" (in|of) \} #v", "}", str(OPERATORS[node.op].latex))
        return _Printed(function + self.by_its_row(node, pattern.removeprefix("#1")).text, _RELATION)

    def range(self, binder: Term) -> str:
        assert binder.bound is not None
        variable, last = self.name(binder.bound), binder.args[-1]
        if last.sort is Sort.REGION:
            return f"{variable} : {self.text(body_at(last, binder.bound))}"
        if binder.args[1:] and last.sort is Sort.DISTRIBUTION:
            return rf"{variable} \sim {self.text(last)}"
        return _range(variable, [*map(self.text, binder.args[1:])])

    def indexed(self, name: str, indices: tuple[Term, ...]) -> str:
        inside = self.listed(indices)
        # Letters side by side would be several indices.
        inside = inside.replace(" ", r" \cdot ") if _LETTERS_ONLY.fullmatch(inside) else inside
        return f"{{{name}}}_{{{inside}}}" if "_{" in name else f"{name}_{{{inside}}}"

    def atom(self, node: Term) -> str:
        op, inside = node.op, self.listed(node.args) if node.op != "binomial" else ""
        match op:
            case "num":
                return node.name
            case "var":
                return self.name(node)
            case "index":
                return self.indexed(self.name(node), node.args)
            case "apply":
                return self.name(node) + _fenced(inside)
            case "sqrt":
                return rf"\sqrt{{{inside}}}"
            case "binomial":
                return rf"\binom{{{self.text(node.args[0])}}}{{{self.text(node.args[1])}}}"
            case "Expectation":
                return r"\mathbb{E}" + _fenced(inside, "[", "]")
        if op in _FENCES:
            return _fenced(inside, *_FENCES[op])
        return _CONSTANTS.get(op) or _HEADS.get(op, rf"\operatorname{{{op}}}") + _fenced(inside)

    def sum(self, terms: tuple[Term, ...]) -> _Printed:
        signed = [
            (" - ", self.operand(part.args[0])) if part.op == "neg" else (" + ", self.operand(part))
            for part in terms[1:]
        ]
        text, last = "", self.at(terms[0], _PRODUCT)
        for before, after, (sign, part) in zip(terms, terms[1:], signed, strict=False):
            is_closed = not last.open_end or _are_parallel(before, after)
            text += (last if is_closed else _bracketed(last)).text + sign
            last = part
        return _Printed(text + last.text, _SUM, last.open_end)

    def product(self, factors: tuple[Term, ...]) -> _Printed:
        *others, last = self.at(factors[0], _SIGN), *(self.at(factor, _FRACTION) for factor in factors[1:])
        texts = [(_bracketed(other) if other.open_end else other).text for other in others] + [last.text]
        # A capital before a vector could be a matrix.
        may_be_matrix = any(f.sort is Sort.VECTOR for f in factors) and any(map(_has_capital, factors))
        joints = zip(factors, texts, texts[1:], strict=False)
        text = "".join(a + (r" \cdot " if may_be_matrix else _times(before, a, b)) for before, a, b in joints)
        return _Printed(text + last.text, _PRODUCT, last.open_end)

    def power(self, base: Term, exponent: Term) -> str:
        raised = f"^{{{self.text(exponent)}}}"
        if base.op in _ELEMENTARY and exponent.op == "num" and exponent.name.isdigit():
            return _HEADS[base.op] + raised + _fenced(self.text(base.args[0]))
        return self.base(base) + raised

    def base(self, node: Term) -> str:
        printed = self.at(node, _ATOM)
        # After a call, an exponent or a factorial could be taken for that of the argument.
        is_call = (
            node.op in _HEADS
            or node.op == "Expectation"
            or printed.text.startswith(r"\operatorname{" + node.op + "}")
        )
        return (_bracketed(printed) if is_call else printed).text

    def binder(self, node: Term, variable: str) -> _Printed:
        op, body, ends = node.op, node.args[0], [self.text(end) for end in node.args[1:]]
        match op:
            case "ForAll" | "Exists":
                return _Printed(rf"\{op.lower()} {self.range(node)} \colon {self.text(body)}", _QUANTIFIER)
            case "Eventually":
                where = _approach(variable, ends[0], node)
                return _Printed(rf"{self.at(body, _RELATION).text} \text{{ as }} {where}", _QUANTIFIER)
            case "Integral":
                integrand = self.at(body, _PRODUCT).text
                text = rf"\int_{{{ends[0]}}}^{{{ends[1]}}} {integrand} \, \mathrm{{d}}{variable}"
                return _Printed(text, _FRACTION)
            case "Derivative":
                text = rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}}{variable}}} {_fenced(self.text(body))}"
                if node.args[1] is not node.bound:
                    return _Printed(rf"\left. {text} \right|_{{{variable} = {ends[0]}}}", _FRACTION)
                return _Printed(text, _FRACTION, op)
            case "Limit":
                head = rf"\lim_{{{_approach(variable, ends[0], node)}}}"
            case "Sup" | "Inf":
                head = rf"\{op.lower()}_{{{self.range(node)}}}"
            case _:
                symbol = r"\sum" if op == "Sum" else r"\prod"
                head = f"{symbol}_{{{variable} = {ends[0]}}}^{{{ends[1]}}}"
        inside = self.operand(body)
        if op not in ("Sum", "Limit") and inside.level != _ATOM and body.op not in ("div", "pow"):
            inside = _bracketed(inside)
        return _Printed(
            f"{head} {inside.text}", _FRACTION, op if op not in ("Sum", "Product") else inside.open_end or op
        )


def _are_parallel(before: Term, after: Term) -> bool:
    """Whether both are sums, with no doubt that the second is outside the first."""
    one, other = (term.args[0] if term.op == "neg" else term for term in (before, after))
    if one.op != "Sum" or other.op != "Sum" or any(part.bound for part in subterms(one.args[0])):
        return False
    return one.bound is not None and all(name.name != one.bound.name for name in other.free)


def _has_capital(factor: Term) -> bool:
    return factor.sort is Sort.REAL and any(part.name[:1].isupper() for part in subterms(factor))


def _times(before: Term, left: str, right: str) -> str:
    is_number = before.op == "num" or (before.op == "neg" and before.args[0].op == "num")
    looks_like_call = _BRACKET_FIRST.match(right) and not (is_number or _BRACKET_FIRST.match(left))
    # 2 \frac{1}{3} is a mixed number, and q^T r an inner product.
    if (
        right[0].isdigit()
        or left == r"\Delta"
        or left.endswith("^{T}")
        or looks_like_call
        or (is_number and right.startswith(r"\frac"))
    ):
        return r" \cdot "
    return r" \, " if _WORD_FIRST.match(left) or _WORD_FIRST.match(right) else " "


def _range(variable: str, ends: list[str]) -> str:
    if len(ends) == 2:
        return rf"{variable} \in \{{{ends[0]}, \dots, {ends[1]}\}}"
    return rf"{variable} \in {ends[0]}" if ends else variable


def _approach(variable: str, point: str, node: Term) -> str:
    if node.name and node.args[1].op not in ("num", "var", "E", "pi"):
        point = _fenced(point)
    return rf"{variable} \to {point}" + (f"^{{{node.name}}}" if node.name else "")
