"""Immutable, sorted terms. Nothing is evaluated or rearranged when one is built.

Equal terms are one object, so `is` and `==` agree. `operators` has a row for each kind of term but these:

    var index apply    a variable, an entry `x[i]` of a family, and a declared function `f(x)`

A `num` is a literal as written, without a sign.
"""

from __future__ import annotations

import math
import threading
import weakref
import zlib
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import fmpz

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.operators import OPERATORS, has_form
from symbolic_dkl.core.syntax.row import Chance, Form
from symbolic_dkl.core.syntax.sorts import NAMED as NAMED
from symbolic_dkl.core.syntax.sorts import NUMBERS, OVER_OUTCOMES, UNSIZED, Kind, Shape, Sort, kind_of

# Exact values are kept up to about 10**120000.
MAX_BITS = 400_000


class Term:
    """A node. Build one with `make` or the helpers below."""

    __slots__ = (
        *("op", "args", "name", "bound", "sort", "random", "value", "free", "size", "depth"),
        *("shape", "kind", "is_number", "binders", "varies", "_hash", "__weakref__"),
    )
    op: str
    args: tuple[Term, ...]
    name: str
    # The variable that a binder binds in args[0], and in no other argument.
    bound: Term | None
    sort: Sort
    shape: Shape
    # The sort and the shape.
    kind: Kind
    is_number: bool
    # Whether this name was declared random.
    random: bool
    # The exact value, if it is rational arithmetic on literals. Such a term is defined.
    value: Fraction | None
    free: frozenset[Term]
    size: int
    depth: int
    # How deeply binders nest in it.
    binders: int
    # Whether its value may differ from one outcome to another.
    varies: bool
    _hash: int

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.op, self.args, self.name, self.bound, self.sort, self.random, self.shape)

    def __repr__(self) -> str:
        from symbolic_dkl.core.syntax.printer import text

        return text(self)

    def __add__(self, other: Operand) -> Term:
        return add(self, term(other))

    def __radd__(self, other: Operand) -> Term:
        return add(term(other), self)

    def __sub__(self, other: Operand) -> Term:
        return add(self, -term(other))

    def __rsub__(self, other: Operand) -> Term:
        return add(term(other), -self)

    def __mul__(self, other: Operand) -> Term:
        return mul(self, term(other))

    def __rmul__(self, other: Operand) -> Term:
        return mul(term(other), self)

    def __truediv__(self, other: Operand) -> Term:
        return make("div", (self, term(other)))

    def __rtruediv__(self, other: Operand) -> Term:
        return make("div", (term(other), self))

    def __pow__(self, other: Operand) -> Term:
        return make("pow", (self, term(other)))

    def __neg__(self) -> Term:
        return make("neg", (self,))

    def with_args(self, args: Iterable[Term]) -> Term:
        return make(self.op, tuple(args), self.name, self.bound, self.sort, self.random, self.shape)

    def fits(self, other: Term) -> bool:
        """Whether it may stand where the other does."""
        return self.sort.fits(other.sort) and self.shape == other.shape


Operand = Term | int | Fraction
_terms: weakref.WeakValueDictionary[tuple[Any, ...], Term] = weakref.WeakValueDictionary()
_terms_lock = threading.RLock()


def make(
    op: str,
    args: tuple[Term, ...] = (),
    name: str = "",
    bound: Term | None = None,
    sort: Sort = Sort.REAL,
    random: bool = False,
    shape: Shape = (),
) -> Term:
    """The one such term. `sort`, `random` and `shape` declare a name; other terms work theirs out."""
    if sort is Sort.VECTOR and not shape:
        shape = (UNSIZED,)
    key = (op, args, name, bound, sort, random, shape) if op in NAMED else (op, args, name, bound)
    if (known := _terms.get(key)) is not None:
        return known
    new = Term()
    new.op, new.args, new.name, new.bound = op, args, name, bound
    new.sort, new.shape = kind_of(op, args, name, bound, (sort, shape))
    new.value = _exact_value(op, args, name)
    if new.value is not None and new.value.denominator == 1:
        new.sort = Sort.INTEGER
    new.kind, new.is_number = (new.sort, new.shape), new.sort in NUMBERS
    new.random = random and op in NAMED
    if new.random and sort is Sort.FIELD:
        raise ClaimError(f"{name} is a sigma-algebra, so it cannot be random")
    if op in OVER_OUTCOMES:
        new.varies = OPERATORS[op].chance is Chance.CONDITIONAL
    else:
        new.varies = new.random or any(arg.varies for arg in args)
    new.free = frozenset().union(*(arg.free for arg in args[bound is not None :]))
    if bound is not None:
        new.free |= args[0].free - {bound}
    new.size = 1 + sum(arg.size for arg in args)
    new.depth = 1 + max((arg.depth for arg in args), default=0)
    new.binders = (bound is not None) + max((arg.binders for arg in args), default=0)
    # The same in every process, so that no search depends on PYTHONHASHSEED.
    new._hash = hash((zlib.crc32(f"{op} {name}".encode()), args, bound or 0))
    if op == "var":
        new.free = frozenset({new})
    with _terms_lock:
        return _terms.setdefault(key, new)


def _exact_value(op: str, args: tuple[Term, ...], name: str) -> Fraction | None:
    if op == "num":
        whole, _, decimals = name.partition(".")
        if not (name.isascii() and (whole + decimals).isdigit()):
            raise ClaimError(f"{name!r} is not a number")
        return Fraction(int(fmpz(whole + decimals)), 10 ** len(decimals))
    values = [arg.value for arg in args if arg.value is not None]
    if len(values) < len(args) or not args or sum(map(bits, values)) > 4 * MAX_BITS:
        return None
    match op, values:
        case "add", _:
            return sum(values, Fraction(0))
        case "mul", _:
            return math.prod(values, start=Fraction(1))
        case "neg", [x]:
            return -x
        case "div", [x, y] if y:
            return x / y
        case "pow", [x, y] if y.denominator == 1 and (x or y >= 0) and (bits(x) - 1) * abs(y) <= MAX_BITS:
            return x**y.numerator if abs(y) <= MAX_BITS else None
    return None


def bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


@lru_cache(maxsize=4096)
def term(value: Operand) -> Term:
    """A term as it is, or the literal for a rational."""
    if isinstance(value, Term):
        return value
    if value.denominator != 1:
        return make("div", (term(value.numerator), term(value.denominator)))
    literal = make("num", name=str(fmpz(abs(value.numerator))))
    return -literal if value < 0 else literal


def var(name: str, sort: Sort = Sort.REAL, shape: Shape = ()) -> Term:
    return make("var", name=name, sort=sort, shape=shape)


def renamed(like: Term, name: str) -> Term:
    """A variable of the same sort and shape."""
    return var(name, *like.kind)


def size(label: str) -> Term:
    """The number of coordinates that a finite size stands for. It is a constant, unlike a variable."""
    return term(int(label)) if label.isdigit() else make("size", name=label)


def call(function: str, *args: Operand) -> Term:
    return make(function, tuple(map(term, args)))


def bind(op: str, variable: Term, body: Term, *ends: Operand, side: str = "") -> Term:
    return make(op, (body, *map(term, ends)), side, variable)


def _flat(op: str, parts: Iterable[Term], empty: Term) -> Term:
    args = tuple(piece for part in parts for piece in (part.args if part.op == op else (part,)))
    return make(op, args) if len(args) > 1 else args[0] if args else empty


def add(*parts: Term) -> Term:
    return _flat("add", parts, ZERO)


def mul(*parts: Term) -> Term:
    return _flat("mul", parts, ONE)


ZERO, ONE = term(0), term(1)
E, PI, OO = make("E"), make("pi"), make("oo")
TRUE, FALSE = make("True"), make("False")


def infinity(end: Term) -> int:
    """1 for `oo`, -1 for `-oo`, and 0 for anything else."""
    return -infinity(end.args[0]) if end.op == "neg" else int(end is OO)


def subterms(root: Term, *, under_binders: bool = True) -> Iterator[Term]:
    """Each distinct subterm once, parts before the whole."""
    return iter(_subterms(root, under_binders) if root.args else (root,))


@lru_cache(maxsize=5_000)
def _subterms(root: Term, under_binders: bool) -> tuple[Term, ...]:
    found: dict[Term, None] = {}

    def walk(node: Term) -> None:
        for arg in node.args[node.bound is not None and not under_binders :]:
            if arg not in found:
                walk(arg)
        found[node] = None

    walk(root)
    return tuple(found)


def order(node: Term) -> tuple[int, str, str, int]:
    """A sort key that is the same in every process."""
    return node.size, node.op, node.name, node._hash


def variables(*terms: Term) -> list[Term]:
    return sorted(frozenset().union(*(t.free for t in terms)), key=order)


def sizes_in(*terms: Term) -> list[str]:
    """The size labels, in order of appearance."""
    return list(dict.fromkeys(label for root in terms for label in _sizes_in(root)))


@lru_cache(maxsize=2_000)
def _sizes_in(root: Term) -> tuple[str, ...]:
    nodes = [part for node in subterms(root) for part in (node, node.bound or node)]
    return tuple(label for node in nodes for label in ((node.name,) if node.op == "size" else node.shape))


def size_names(*terms: Term) -> list[str]:
    """The sizes that are integers of the claim."""
    return [label for label in sizes_in(*terms) if label.isidentifier()]


def resized(root: Term, labels: Mapping[str, str]) -> Term:
    """The term with other size labels. A variable that has the name of a label stays as it is."""
    done: dict[Term, Term] = {}

    def walk(node: Term) -> Term:
        if node not in done:
            name, shape = node.name, tuple(labels.get(label, label) for label in node.shape)
            if has_form(node.op, Form.SIZES):
                name = ",".join(labels.get(label, label) for label in name.split(","))
            args, bound = tuple(map(walk, node.args)), node.bound and walk(node.bound)
            if bound and any(walk(x) is bound for x in node.args[0].free - {node.bound}):
                raise ClaimError(f"two variables named {bound} would become one")
            rebuilt = make(node.op, args, name, bound, node.sort, node.random, shape)
            done[node] = size(name) if node.op == "size" else rebuilt
        return done[node]

    return walk(root)


def fresh(like: Term, *avoid: Term) -> Term:
    """A variable of the same sort whose name is free in none of the terms."""
    taken = {v.name for t in avoid for v in t.free}
    name = like.name
    while name in taken:
        name += "_"
    return renamed(like, name)


def substitute(root: Term, values: Mapping[Term, Term]) -> Term:
    """Put terms for free variables, all at once. Bound variables are renamed rather than capture."""
    for variable, value in values.items():
        if variable.op != "var" or not value.fits(variable) or infinity(value):
            raise ClaimError(f"{value} cannot stand for the {variable.sort} {variable}")
    done: dict[Term, Term] = dict(values)

    def walk(node: Term) -> Term:
        if node.free.isdisjoint(values):
            return node
        if node not in done:
            if node.op in OVER_OUTCOMES and any(values[v].varies for v in values if v in node.free):
                raise ClaimError(f"a random term cannot stand for a name in {node}")
            if node.bound is None:
                done[node] = node.with_args(map(walk, node.args))
            else:
                body, old = node.args[0], node.bound
                inner = {v: t for v, t in values.items() if v is not old and v in body.free}
                captures = any(v.name == old.name for t in inner.values() for v in t.free)
                new = fresh(old, body, *inner.values()) if captures else old
                body = substitute(body, {**inner, old: new})
                done[node] = make(node.op, (body, *map(walk, node.args[1:])), node.name, new)
        return done[node]

    return walk(root)


def body_at(binder: Term, value: Operand) -> Term:
    """The body of a binder, with a term for its variable."""
    assert binder.bound is not None
    return substitute(binder.args[0], {binder.bound: term(value)})


def replace(root: Term, old: Term, new: Term) -> Term:
    """Put `new` for each occurrence of `old` that stands for the value that `old` has outside the term."""
    if infinity(old) or infinity(new):
        raise ClaimError("oo is not a number, and cannot be exchanged for one")
    names = old.free | new.free
    done = {old: new}

    def walk(node: Term) -> Term:
        if node.size < old.size:
            return node
        if node not in done:
            done[node] = within(node)
        return done[node]

    def within(node: Term) -> Term:
        if node.op == "Convex" or (node.op in OVER_OUTCOMES and (old.varies or new.varies)):
            return node
        if node.op in ("Converges", "Tends"):
            # These speak of a process, not of its value: a divergent one shares that with a convergent one.
            return node.with_args((within(node.args[0]), *map(walk, node.args[1:])))
        shielded = int(node.bound in names)
        return node.with_args((*node.args[:shielded], *map(walk, node.args[shielded:])))

    return walk(root)


def canonical(root: Term) -> Term:
    """The term with standard names for bound variables, so that renaming them changes nothing."""
    return _with_standard_names(root) if root.binders else root


@lru_cache(maxsize=20_000)
def _with_standard_names(node: Term) -> Term:
    if node.bound is None:
        return node.with_args(map(canonical, node.args))
    standard = fresh(renamed(node.bound, f"_{node.binders}"), node)
    body = canonical(body_at(node, standard))
    return make(node.op, (body, *map(canonical, node.args[1:])), node.name, standard)
