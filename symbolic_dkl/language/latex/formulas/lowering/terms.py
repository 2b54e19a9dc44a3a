"""The term of each kind of node."""

from contextlib import nullcontext, suppress
from dataclasses import replace

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.logic import OPPOSITE
from symbolic_dkl.core.syntax.notation import applied
from symbolic_dkl.core.syntax.parser import MAX_DEPTH, MAX_DIGITS, is_too_large
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, make, subterms
from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.formulas.grammar.tree import Node, nodes, spelled
from symbolic_dkl.language.latex.formulas.inference import identity, knowledge, objects, randomness
from symbolic_dkl.language.latex.formulas.inference.looks import is_a_shift
from symbolic_dkl.language.latex.formulas.lowering import binders, derivatives, norms, products, relations
from symbolic_dkl.language.latex.formulas.lowering.context import (
    SIZE,
    SORTS,
    Context,
    named,
)
from symbolic_dkl.language.latex.formulas.traits import Kind
from symbolic_dkl.language.latex.formulas.typeset.atoms import latex
from symbolic_dkl.language.latex.formulas.typeset.grouping import TOO_DEEP

# An odd root holds its radicand three times, so nested ones would grow exponentially.
_LARGEST_RADICAND = 300
_SET_ALGEBRA = {r"\cup": "Union", r"\cap": "Intersection", r"\setminus": "Complement"}
_LATTICE = {r"\land": "Min", r"\lor": "Max"}
_EVENT_ALGEBRA = {r"\cup": "or", r"\lor": "or", r"\cap": "and", r"\land": "and", r"\setminus": "and"}
_GENERIC = ("pm", "const", "constant", "constants", "cst", "cte", "poly", "polylog")
_GROWTH = ("O", "o", "Omega", "omega", "Theta")


def _is_generic(node: Node) -> bool:
    """Whether it stands for something else each time that it is written."""
    is_order = node.letter in ("O", "o") or node.text in ("Omega_tilde", "Theta_tilde")
    return (is_order and ")" in node.shape) or node.text.lower() in _GENERIC


def _is_size(*scripts: Node) -> bool:
    r"""Whether `\mathbf{1}_n` has n entries, unlike `\mathbf{1}_i` and `\mathbf{1}_S`."""
    return len(scripts) < 2 and all(
        one.op == "name" and not one.shape and one.text in "dDkKmMnNpqrT" for one in scripts
    )


class Lowering(Context):
    def term(self, node: Node) -> Term:
        found = self.formula(node) if self.is_event(node) else self.quantity(node)
        if found.depth > MAX_DEPTH:
            raise Unreadable(TOO_DEEP, self.offset)
        if is_too_large(found):
            raise Unreadable(f"a number has more than the limit of {MAX_DIGITS} digits", self.offset)
        return found

    def is_event(self, node: Node) -> bool:
        return node.is_relation or (node.op == "infix" and self.inference.kind(node) is Kind.EVENT)

    def formula(self, node: Node) -> Term:
        match node.op:
            case "relation":
                return relations.relation(self, node)
            case "property":
                return relations.function_property(self, node)
            case "and" if node.text == "chain":
                return make("and", tuple(map(self.formula, node.args)))
            case "and" | "list":
                return relations.both(*map(self.formula, node.args))
            case "or" | "not":
                return make(node.op, tuple(map(self.formula, node.args)))
            case "infix" if node.text in _EVENT_ALGEBRA:
                first, *others = map(self.formula, node.args)
                others = [make("not", (other,)) for other in others] if node.text == r"\setminus" else others
                return (
                    make("or", (first, *others))
                    if _EVENT_ALGEBRA[node.text] == "or"
                    else relations.both(first, *others)
                )
            case "pow" if node.args[1].symbol == ("c", ""):
                return make("not", (self.formula(node.args[0]),))
            case "name" if node.text.endswith("_bar") and not node.is_opaque:
                return make("not", (self.formula(replace(node, text=node.text.removesuffix("_bar"))),))
            case "name" if node.is_opaque and node.text == "bar":
                return make("not", (self.formula(node.args[0]),))
            case "name" if node.shape.endswith("^") and node.args[-1].symbol == ("c", ""):
                return make("not", (self.formula(replace(node, args=node.args[:-1], shape=node.shape[:-1])),))
        found = self.name(node, is_event=True) if node.op == "name" else self.quantity(node)
        if found.sort is Sort.FORMULA:
            return found
        return (
            applied("==", found, ONE)
            if found.is_number and node.is_named
            else self.predicate("holds", "", [self.value(node)], "an event")
        )

    def quantity(self, node: Node) -> Term:
        op, args = node.op, node.args
        if op in objects.ARITHMETIC and (unknown := self.of_objects(node)):
            return unknown
        match op:
            case "num":
                return make("num", name=node.text)
            case "constant":
                return make(node.text)
            case "bound":
                return self.bound[node]
            case "name":
                return self.name(node)
            case "add":
                return self.sum(node)
            case "neg" | "div":
                parts = [self.value(args[0]), *map(self.number, args[1:])]
                self.rows.update([node] * (args[0] in self.rows))
                return self.build(node, op, *parts)
            case "mul":
                return products.product(self, node)
            case "transpose":
                return products.transpose(self, node)
            case "pow":
                return products.power(self, node)
            case "binder":
                return binders.binder(self, node)
            case "mean":
                return binders.mean(self, node)
            case "gradient":
                return derivatives.gradient(self, node)
            case "derivative":
                return derivatives.derivative(self, node)
            case "call":
                return self.call(node)
            case "norm" | "inner":
                return norms.norm(self, node) if op == "norm" else norms.inner_product(self, node)
            case "cases":
                return self.cases(node)
            case "infix":
                return self.infix(node)
        parts = [self.value(arg) for arg in args]
        if op in ("listed", "integers") and all(part.sort is Sort.INTEGER for part in parts):
            return applied("FiniteSet" if op == "listed" else "Integers", *parts)
        return self.unknown(op, f"{node.text}{node.shape}", parts, latex(node.source))

    def of_objects(self, node: Node) -> Term | None:
        """An unknown operation, if it would take a set or the like for a number."""
        named = objects.among_operands(node, self.traits)
        if not (any(self.value(one).is_number for one in named) or objects.is_cartesian(node)):
            return None
        parts = [self.value(arg) for arg in node.args]
        sort = next((part.sort for part in parts if part.shape), Sort.REAL)
        return self.unknown(f"{node.op}_of", node.text, parts, objects.ARITHMETIC[node.op], sort)

    def name(self, node: Node, *, is_event: bool = False) -> Term:
        kind, traits = self.inference.of_name(node), self.traits
        sort = SORTS.get(kind or Kind.NUMBER, Sort.REAL)
        if sort is Sort.REAL and traits.is_integer(node.symbol):
            sort = Sort.INTEGER
        is_identity = sort is Sort.MATRIX and identity.is_identity(node, traits)
        if sort is Sort.MATRIX and node.letter == "I" and not is_identity:
            self.doubts["`I` is not read as the identity"] = None
        if not node.is_called and (is_identity or (node.text == "one_bold" and _is_size(*node.args))):
            word = "Identity" if is_identity else "Ones"
            if node.args and _is_size(*node.args) and (size := self.value(node.args[0])).is_number:
                return named(f"{word}#", [named(size.name, sort=size.sort)], sort)
            return make(word, name=SIZE)
        if sort is Sort.MATRIX and traits.get("adjoint", node.text):
            plain = self.name(replace(node, text=node.text.removesuffix("_star")))
            if plain.sort is Sort.MATRIX:
                return applied("Transpose", plain)
        if _is_generic(node):
            return self.generic(node, [*map(self.value, node.args)])
        if node.symbol == ("up_to", "[") and kind in (Kind.SET, Kind.FINITE_SET):
            return self.build(node, "Integers", ONE, self.value(node.args[0]))
        if node.symbol == ("empty", ""):
            return applied("FiniteSet")
        hidden = sorted((variable for variable, floats in self.floating if floats(node)), key=str)
        with self.apart() if hidden else nullcontext():
            args = [self.value(arg) for arg in node.args]
        if sort is Sort.FIELD and (
            len(args) > 1 or any(arg.varies or arg.sort is not Sort.INTEGER for arg in args)
        ):
            sort = Sort.REAL
        is_random = is_event or kind in (Kind.FIELD, Kind.EVENT) or randomness.is_random(node, traits)
        is_random = is_random and sort is not Sort.FIELD
        if is_random and node.symbol in self.quantified:
            # Away from means it makes no difference, and the step then has the same name as its facts.
            is_random = self.is_step and not any(part.op == "mean" for part in nodes(self.tree))
        if hidden and sort is not Sort.FIELD:
            self.doubts["a name may depend on a bound variable without showing it"] = None
            shown = latex(node.source) or node.text
            return self.unknown(node.text, f"{node.shape} floating", [*args, *hidden], shown, sort)
        if node.is_opaque:
            return self.unknown(node.text, node.shape, args, latex(node.source), sort, random=is_random)
        is_plain = node.shape.strip("(,)*") == "" or (
            traits.get("function", node.text) and node.shape.strip("_(,)") == ""
        )
        name = node.text if is_plain else f"{node.text}#{node.shape}"
        if sizes_text := traits.get("sizes", *node.symbol):
            self.sizes[name] = tuple(sizes_text.split())
        found = named(name, args, sort, random=is_random)
        if self.conditional and knowledge.is_known(node, self.conditional[0], traits):
            self.imply(applied("Known", found, *self.conditional[1]))
        return found

    def sum(self, node: Node) -> Term:
        parts = [self.value(arg) for arg in node.args]
        sort = next((part.sort for part in parts if part.shape), Sort.REAL)
        if sort is Sort.MATRIX and not self.traits.is_strict:
            parts = [
                part * make("Identity", name=SIZE) if part.is_number and is_a_shift(arg) else part
                for arg, part in zip(node.args, parts, strict=True)
            ]
        if all(part.is_number or part.shape for part in parts):
            parts = [
                part if part.sort.fits(sort) else self.fitted(arg, sort)
                for arg, part in zip(node.args, parts, strict=True)
            ]
        self.rows.update([node] * any(arg in self.rows for arg in node.args))
        return self.build(node, "add", *parts)

    def call(self, node: Node) -> Term:
        word, args = node.text, [self.value(arg) for arg in node.args]
        if word == "root":
            return self.root(node, *args)
        if word == "Abs" and args[0].sort is Sort.FINITE_SET:
            word = "card"
        elif word == "Abs" and args[0].sort is Sort.VECTOR and not self.traits.is_strict:
            self.doubts["bars around a vector are read as its norm"] = None
            word = "norm"
        elif (
            word == "Abs"
            and not self.traits.is_strict
            and objects.may_be_a_determinant(node.args[0], self.traits)
        ):
            return self.unknown("Abs_of", "", args, latex(node.source))
        elif (
            (
                word == "Abs"
                and node.args[0].op == "name"
                and node.args[0].text[0].isupper()
                and not node.args[0].is_called
            )
            and self.inference.kind(node.args[0]) is None
            and not args[0].varies
        ):
            self.doubts[f"`{latex(node.source)}` may be the size of a set"] = None
        # As of `x^\top A x`. Any other number there is rather a matrix that was missed.
        if word == "Trace" and args[0].is_number and any(part.op == "inner" for part in subterms(args[0])):
            return args[0]
        if word in _GROWTH:
            return self.generic(node, args)
        with suppress(ClaimError):
            return applied(word, *args)
        is_elementwise = word in ("exp", "log", "sign", "sqrt", "tanh", "Max", "Min")
        sort = next((arg.sort for arg in args if arg.shape and is_elementwise), Sort.REAL)
        sort = SORTS[self.inference.kind(node) or Kind.MATRIX] if word == "diag" else sort
        return self.unknown(f"{word}_of", "", args, latex(node.source) or word, sort)

    def generic(self, node: Node, args: list[Term]) -> Term:
        """Those of one side are all different. The other side may choose its own to be the same."""
        sides = self.tree.args if self.tree.op == "relation" else ()
        side = next((side for side in sides if node in nodes(side)), self.tree)
        alike = [part for part in nodes(side) if part.text == node.text and spelled(part) == spelled(node)]
        # The signs of one formula go together.
        place = alike.index(node) if node in alike and node.text != "pm" else -1
        bound = sorted({part for value in self.bound.values() for part in value.free}, key=str)
        found = self.unknown(
            node.text, f"{place} {len(bound)}", [*args, *bound], latex(node.source), random=True
        )
        self.generics.add(found.name)
        return found

    def root(self, node: Node, radicand: Term, degree: Term) -> Term:
        """A negative number has an odd root, though it has no power 1/3."""
        exponent = self.build(node, "div", ONE, degree)
        root = self.build(node, "pow", radicand, exponent)
        is_odd = degree.value is not None and degree.value % 2 == 1
        if not is_odd or not radicand.is_number or (radicand.value is not None and radicand.value >= 0):
            return root
        if radicand.size > _LARGEST_RADICAND:
            raise Unreadable("this root is too long: write it as a power", self.offset)
        return applied("Piecewise", root, applied(">=", radicand, ZERO), -((-radicand) ** exponent))

    def cases(self, node: Node) -> Term:
        parts = [self.formula(arg) if at % 2 else self.value(arg) for at, arg in enumerate(node.args[:-1])]
        conditions = parts[1::2]
        is_complete = (
            len(conditions) == 2
            and conditions[0].args == conditions[1].args
            and OPPOSITE.get(conditions[0].op) == conditions[1].op
        )
        parts = parts[:-1] if node.text == "open" and is_complete else [*parts, self.value(node.args[-1])]
        try:
            return applied("Piecewise", *parts)
        except ClaimError:
            values = [applied("Indicator", part) if part.sort is Sort.FORMULA else part for part in parts]
            return self.unknown("cases", "", values, "cases", parts[0].sort)

    def infix(self, node: Node) -> Term:
        parts = [self.value(arg) for arg in node.args]
        if node.text in _SET_ALGEBRA:
            result, *others = (self.fitted(arg, Sort.FINITE_SET) for arg in node.args)
            for other in others:
                result = applied(_SET_ALGEBRA[node.text], result, other)
            return result
        if node.text == r"\otimes" and [part.sort for part in parts] == [Sort.VECTOR] * 2:
            return applied("outer", *parts)
        if node.text in _LATTICE and all(part.is_number for part in parts):
            return applied(_LATTICE[node.text], *parts)
        sort = next((part.sort for part in parts if part.shape), Sort.REAL)
        return self.unknown(node.text.strip("\\").replace("*", "convolution"), "", parts, node.text, sort)
