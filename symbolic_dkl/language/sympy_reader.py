"""SymPy trees to terms. The tree is read as it was received: nothing is evaluated."""

from collections.abc import Mapping

import sympy
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.notation import ARGUMENT, about, applied, ranged
from symbolic_dkl.core.syntax.operators import OPERATORS
from symbolic_dkl.core.syntax.parser import MAX_DEPTH
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import QUANTITIES, Kind, Sort
from symbolic_dkl.core.syntax.terms import (
    ONE,
    OO,
    ZERO,
    Term,
    bind,
    call,
    infinity,
    make,
    renamed,
    substitute,
    term,
    var,
)
from symbolic_dkl.core.syntax.tokens import MAX_LENGTH
from symbolic_dkl.language import sympy_nodes as nodes
from symbolic_dkl.language.sympy_matrices import matrix_term, shape_of
from symbolic_dkl.language.sympy_names import claim_name
from symbolic_dkl.language.sympy_nodes import BINDERS, CONSTANTS, HEADS, WORDS, Node, arguments, word_in

_OPS = {head: op for op, head in HEADS.items()}
_FORMS = {head: OPERATORS[op].form for op, head in (WORDS | BINDERS).items()}
_CONSTANT_OPS = {type(constant): op for op, constant in CONSTANTS.items()}
_MAX_ORDER = 9
_INTEGER, _REAL = (Sort.INTEGER, ()), (Sort.REAL, ())
# Assumptions that SymPy only carries, and the declarations that they stand for.
KINDS = {"vector": "vectors", "random": "random"}


def from_sympy(expr: Node, names: Mapping[str, Term] | None = None) -> Term:
    """The term for a SymPy tree, or a `ClaimError` that names what is outside the language.

    `names` gives the term for a free symbol, and the sort of a family or function. Any other name is an
    integer, a vector or random if it was made so, and otherwise real. No other assumption is read.

    >>> x, y = sympy.symbols("x y")
    >>> from_sympy(1 - 2*x/y)
    1 - 2*x/y
    """
    return Reader(names or {}).read(expr)


def _outside_the_language(expr: Node) -> ClaimError:
    if isinstance(expr, sympy.Float):
        digits = repr(float(expr))
        return ClaimError(
            f"the Float {digits} is not exact: write Rational('{digits}'), or use symbolic_dkl.written"
        )
    is_leaf = isinstance(expr, sympy.Basic) and not expr.args
    return ClaimError(f"{expr if is_leaf else type(expr).__name__} is outside the language of claims")


def assumptions(owner: Node) -> dict[str, bool]:
    """What SymPy assumes of a symbol, an IndexedBase or an undefined function."""
    if isinstance(owner, sympy.MatrixSymbol):
        return {}
    facts = owner.assumptions0 if isinstance(owner, sympy.Basic) else owner.default_assumptions
    return {fact: value for fact, value in facts.items() if value is not None and fact not in KINDS}


def kinds(owner: Node) -> set[str]:
    """Whether a symbol, an IndexedBase or an undefined function was made with vector=True or random=True."""
    facts = owner.assumptions0 if isinstance(owner, sympy.Basic) else vars(owner)
    return {kind for kind in KINDS if facts.get(kind)}


def _joined(op: str, parts: list[Term]) -> Term:
    return make(op, tuple(parts)) if parts[1:] else parts[0] if parts else ONE


def _is_negative_number(expr: Node) -> bool:
    return isinstance(expr, sympy.Rational) and expr.p < 0


class Reader:
    """Reads trees that share their names, and remembers what each name stood for."""

    def __init__(self, names: Mapping[str, Term], takes: Mapping[str, Kind] | None = None) -> None:
        """`takes` gives the sort of a function's argument, which `Smooth(f, L)` does not show."""
        self.names, self.takes = names, takes or {}
        # The symbol, IndexedBase or undefined function behind each free name.
        self.free: dict[str, Node] = {}
        # Each bound symbol, with the binder that it became.
        self.binders: list[tuple[Node, Term]] = []
        # The functions that are named without being applied, as in Convex(f).
        self.functions: list[str] = []
        # The random variables of `sympy.stats`.
        self.random: dict[str, Node] = {}
        self.scope: dict[Node, Term] = {}
        self.depth = self.count = 0

    def read(self, expr: Node) -> Term:
        self.depth, self.count = self.depth + 1, self.count + 1
        # A SymPy tree can be twice as deep as its text: a quotient is a product with a power in it.
        if self.depth > 2 * MAX_DEPTH:
            raise ClaimError(f"nesting is deeper than the limit of {MAX_DEPTH}")
        if self.count > MAX_LENGTH:
            raise ClaimError(f"the expression has more than the limit of {MAX_LENGTH} parts")
        result = self.node(expr)
        self.depth -= 1
        return result

    def node(self, expr: Node) -> Term:
        head = type(expr)
        if head in _CONSTANT_OPS:
            return make(_CONSTANT_OPS[head])
        if _FORMS.get(head) is Form.RANGE:
            return self.ranged(head, expr.args[0], expr.args[1:])
        if (found := self.of_another_module(expr)) is not None:
            return found
        match expr:
            case sympy.Rational():
                return self.product([expr])
            case nodes.DecimalNumber():
                return make("num", name=expr.digits)
            case sympy.Symbol() | sympy.MatrixSymbol():
                return self.scope.get(expr) or self.symbol(expr)
            case nodes.Verbatim() | sympy.UnevaluatedExpr():
                return self.read(expr.args[0])
            case sympy.Idx() if len(expr.args) == 1:
                return self.read(expr.label)
            case sympy.Add():
                return self.sum(list(expr.args))
            case sympy.Mul():
                return self.product(list(expr.args))
            case sympy.Pow():
                return self.product([expr]) if _is_negative_number(expr.exp) else self.power(*expr.args)
            case sympy.log() if len(expr.args) == 2:
                return call("log", self.read(expr.args[0])) / call("log", self.read(expr.args[1]))
            case sympy.Indexed():
                return self.named("index", expr.base.name, expr, *map(self.read, expr.indices))
            case AppliedUndef():
                return self.named("apply", expr.name, expr, *map(self.read, expr.args))
            case nodes.Convex() if isinstance(expr.args[0], sympy.Symbol):
                self.functions.append(claim_name(expr.args[0].name))
                return call("Convex", self.sorted_name("apply", expr.args[0].name, expr.args[0], ZERO))
            case sympy.Piecewise():
                return self.piecewise(expr)
            case sympy.Limit():
                return self.limit(*expr.args)
            case sympy.Derivative():
                return self.derivative(expr)
            case sympy.Subs():
                return self.substituted(*expr.args)
        if expr is sympy.S.NegativeInfinity:
            return -OO
        if head is nodes.Convex or _FORMS.get(head) is Form.FUNCTION:
            return self.of_a_function(word_in(expr), *expr.args)
        if _FORMS.get(head) is Form.SIZES:
            return make(word_in(expr), name=",".join(claim_name(str(bare(size))) for size in expr.args))
        if head not in _OPS and head not in _FORMS:
            raise _outside_the_language(expr)
        return self.operation(_OPS.get(head) or word_in(expr), arguments(expr))

    def operation(self, word: str, args: tuple[Node, ...]) -> Term:
        if word == "norm" and args[1:] == (nodes.FROBENIUS,):
            return call("frobenius_norm", self.read(args[0]))
        if word == "Member" and len(args) == 2:
            return applied(word, self.read(args[0]), self.members(args[1]))
        return applied(word, *map(self.read, args))

    def of_another_module(self, expr: Node) -> Term | None:
        if not str(type(expr).__module__).startswith("sympy.stats"):
            return matrix_term(self, expr)
        # It takes long to import.
        from symbolic_dkl.language.sympy_statistics import statistics_term

        return statistics_term(self, expr)

    def random_symbol(self, expr: Node) -> Term:
        plain = self.symbol(expr.symbol)
        if self.random.setdefault(plain.name, expr) != expr:
            raise ClaimError(f"two different random variables are named {plain}: create it once and reuse it")
        return make("var", name=plain.name, sort=plain.sort, shape=plain.shape, random=True)

    def of_a_function(self, word: str, function: Node, *others: Node) -> Term:
        """`function` is a `Lambda`, or the name of a function of one argument."""
        rest, function = [*map(self.read, others)], bare(function)
        point = rest[0] if rest and word in ("grad", "hessian", "dual_norm") else None
        like = None if point is None else _REAL if point.is_number else point.kind
        if isinstance(function, sympy.Lambda) and len(function.variables) == 1:
            (symbol,) = function.variables
            made = about(word, *self.bound(symbol, like, function.expr), *rest)
            self.binders.append((symbol, made))
            return made
        if not isinstance(function, sympy.Symbol):
            raise ClaimError(f"{word} takes a function, or a Lambda of one variable, not {function}")
        self.functions.append(name := claim_name(function.name))
        x = var(ARGUMENT, *(like or self.takes.get(name, (Sort.VECTOR, ()))))
        return about(word, x, self.sorted_name("apply", name, function, x), *rest)

    def named(self, op: str, name: str, expr: Node, *args: Term) -> Term:
        self.meet(name, expr.base if op == "index" else expr.func)
        return self.sorted_name(op, name, expr, *args)

    def sorted_name(self, op: str, name: str, expr: Node, *args: Term) -> Term:
        name = claim_name(name)
        if known := self.names.get(name):
            return make(op, args, name, sort=known.sort, random=known.random, shape=known.shape)
        if isinstance(expr, sympy.MatrixSymbol):
            shape = shape_of(expr)
            return var(name, (Sort.REAL, Sort.VECTOR, Sort.MATRIX)[len(shape)], shape)
        made = kinds(expr.base if op == "index" else expr.func if isinstance(expr, AppliedUndef) else expr)
        sort = Sort.VECTOR if "vector" in made else Sort.INTEGER if expr.is_integer else Sort.REAL
        return make(op, args, name, sort=sort, random="random" in made)

    def meet(self, name: str, owner: Node) -> None:
        known = self.free.setdefault(name := claim_name(name), owner)
        # IndexedBase and Function compare equal whatever their assumptions.
        if known != owner or (assumptions(known), kinds(known)) != (assumptions(owner), kinds(owner)):
            raise ClaimError(f"two different symbols are named {name}: create it once and reuse it")

    def symbol(self, symbol: Node) -> Term:
        self.meet(symbol.name, symbol)
        for size in symbol.shape if isinstance(symbol, sympy.MatrixSymbol) else ():
            if isinstance(size, sympy.Symbol):
                self.meet(size.name, size)
        return self.names.get(claim_name(symbol.name)) or self.sorted_name("var", symbol.name, symbol)

    def sum(self, parts: list[Node]) -> Term:
        if _is_negative_number(parts[0]):
            # SymPy keeps x - 1 as -1 + x.
            parts.append(parts.pop(0))
        return _joined("add", [self.read(parts[0]), *map(self.summand, parts[1:])])

    def summand(self, expr: Node) -> Term:
        """A later part of a sum, where a minus sign covers the whole product."""
        first, *others = expr.args if isinstance(expr, sympy.Mul) else [expr]
        if not _is_negative_number(first):
            return self.read(expr)
        positive = others if first.p == -first.q else [-first, *others]
        return -(
            self.read(sympy.Basic.__new__(sympy.MatMul, *positive))
            if expr.is_Matrix
            else self.product(positive)
        )

    def product(self, factors: list[Node], *last: Term) -> Term:
        negative = _is_negative_number(factors[0]) if factors else False
        if negative:
            factors = factors[1:] if factors[0].p == -factors[0].q else [-factors[0], *factors[1:]]
        above: list[Term] = []
        below: list[Term] = []
        for factor in factors:
            if isinstance(factor, sympy.Rational):
                above += [term(factor.p)] if factor.p != 1 or factor.q == 1 else []
                below += [term(factor.q)] if factor.q != 1 else []
            elif isinstance(factor, sympy.Pow) and _is_negative_number(factor.exp):
                base, exponent = factor.base, -factor.exp
                divisor = self.read(base) if exponent is sympy.S.One else self.power(base, exponent)
                is_matrix = divisor.sort is Sort.MATRIX
                (above if is_matrix else below).append(call("Inverse", divisor) if is_matrix else divisor)
            else:
                above.append(self.read(factor))
        above += last
        if negative:
            above[:1] = [-_joined("mul", above[:1])]
        return _joined("mul", above) / _joined("mul", below) if below else _joined("mul", above)

    def power(self, base: Node, exponent: Node) -> Term:
        if exponent is sympy.S.Half:
            return applied("sqrt", self.read(base))
        return applied("pow", self.read(base), self.read(exponent))

    def piecewise(self, expr: Node) -> Term:
        *parts, last = (part for case in expr.args for part in case.args)
        if last is not sympy.true:
            raise ClaimError("the last condition of a Piecewise must be True")
        return _joined("Piecewise", [self.read(part) for part in parts])

    def bound(self, symbol: Node, kind: Kind | None, *bodies: Node) -> tuple[Term, ...]:
        """A binder's variable and bodies. Without a sort, the variable has the one its name has."""
        symbol = bare(symbol)
        if not isinstance(symbol, sympy.Symbol | sympy.MatrixSymbol):
            raise ClaimError(f"{symbol} stands where a symbol to range over is expected")
        atoms = {atom for body in bodies for atom in body.atoms(sympy.Symbol, sympy.MatrixSymbol)}
        others = {claim_name(self.scope.get(other, other).name) for other in atoms - {symbol}}
        name = claim_name(symbol.name)
        while name in others:
            name += "_"
        variable = var(name, *kind) if kind else renamed(self.sorted_name("var", symbol.name, symbol), name)
        outer, self.scope = self.scope, {**self.scope, symbol: variable}
        inside = [*map(self.read, bodies)]
        self.scope = outer
        return variable, *inside

    def ranged(self, head: type, body: Node, ranges: tuple[Node, ...]) -> Term:
        *inner, (symbol, *ends) = ranges
        word = head.__name__.removesuffix("_over")
        if inner:
            body = nodes.unevaluated(head, body, *inner)
        if not ends and word not in ("ForAll", "Exists"):
            raise ClaimError(f"{word} over {symbol} needs both ends, as in {word}(f, ({symbol}, a, b))")
        if len(ends) == 1 and isinstance(ends[0], Boolean) and not isinstance(ends[0], sympy.Symbol):
            made = ranged(word, *self.bound(symbol, None, body, *ends))
        else:
            over = [self.members(ends[0])] if len(ends) == 1 else [*map(self.read, ends)]
            counts = len(over) == 2 or any(members.sort is Sort.FINITE_SET for members in over)
            kind = _REAL if word == "Integral" else _INTEGER if counts else None
            made = ranged(word, *self.bound(symbol, kind, body), *over)
        self.binders.append((bare(symbol), made))
        return made

    def members(self, expr: Node) -> Term:
        """A name that is not declared a finite set or a distribution is any set here."""
        if isinstance(symbol := bare(expr), sympy.Symbol):
            known = self.names.get(name := claim_name(symbol.name))
            if known is None or known.sort in QUANTITIES:
                return var(name, Sort.SET)
        return self.read(expr)

    def limit(self, body: Node, symbol: Node, point: Node, direction: Node) -> Term:
        end = self.read(point)
        side = "" if infinity(end) or direction.name == "+-" else direction.name
        # Only a limit at oo can be one of a sequence.
        made = bind("Limit", *self.bound(symbol, None if end is OO else _REAL, body), end, side=side)
        self.binders.append((bare(symbol), made))
        return made

    def derivative(self, expr: Node) -> Term:
        body, *earlier, (symbol, order) = expr.args
        if not (isinstance(order, sympy.Integer) and 1 <= order.p <= _MAX_ORDER):
            raise ClaimError(f"the order of a Derivative must be from 1 to {_MAX_ORDER}, not {order}")
        if earlier:
            body = nodes.unevaluated(sympy.Derivative, body, *earlier)
        variable, result = self.bound(symbol, _REAL, body)
        for _ in range(order.p - 1):
            result = bind("Derivative", variable, result, variable)
        return bind("Derivative", variable, result, self.read(symbol))

    def substituted(self, body: Node, symbols: Node, points: Node) -> Term:
        if len(symbols) != 1:
            raise ClaimError("Subs takes one variable: nest it for more")
        variable, inside = self.bound(symbols[0], _REAL, body)
        return substitute(inside, {variable: self.read(points[0])})


def bare(symbol: Node) -> Node:
    """The symbol inside a wrapper that adds nothing to it."""
    is_wrapped = isinstance(symbol, nodes.Verbatim | sympy.Idx) and len(symbol.args) == 1
    return symbol.args[0] if is_wrapped else symbol
