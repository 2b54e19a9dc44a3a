"""Equals for equals, instances of universal facts, and induction."""

from typing import Any

from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import MIRRORED, all_of, eq, for_all, ge, in_range
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import Term, body_at, canonical, fresh, infinity, replace, substitute


@theorem
def substitution(source: Term, target: Term, old: Term, new: Term) -> Statement:
    """Equals may be put for equals."""
    alike = canonical(replace(source, old, new)) is canonical(replace(target, old, new))
    require(alike, "the formulas differ in something else")
    return Statement((eq(old, new), source), target)


@theorem
def congruence(left: Term, right: Term) -> Statement:
    """A function of equal arguments has equal values."""
    alike = (left.op, left.name, left.random, len(left.args)) == (
        right.op,
        right.name,
        right.random,
        len(right.args),
    )
    require(alike and left.args and left.bound is right.bound, "these are different functions")
    # An integer-valued and a real-valued function of one name are different functions.
    require(left.op not in ("index", "apply") or left.kind == right.kind, "these are different functions")
    require(left.bound is None or left.args[0] is right.args[0], "the bodies differ")
    require(left.op not in OVER_OUTCOMES, "it depends on other outcomes too")
    pairs = [(a, b) for a, b in zip(left.args, right.args, strict=True) if a is not b]
    require(not any(infinity(a) or infinity(b) for a, b in pairs), "oo is not a number")
    return Statement(tuple(eq(a, b) for a, b in pairs), eq(left, right))


@theorem
def instance(universal: Term, point: Term) -> Statement:
    """What holds throughout a range holds at a point of it."""
    require(universal.op == "ForAll", "this is not a universal formula")
    return Statement((universal, in_range(universal, point)), body_at(universal, point))


@theorem
def induction(formula: Term, n: Term, start: Term) -> Statement:
    """Induction on an integer, upward from a first value."""
    require(
        n.op == "var" and n.sort is Sort.INTEGER and n not in start.free, "this is not an integer variable"
    )
    require(not n.random, "a random integer is not one number")
    k = fresh(n, formula, start, n)
    hypothesis = all_of(ge(k, start), substitute(formula, {n: k}))
    step = for_all(k, hypothesis, substitute(formula, {n: k + 1}))
    return Statement((ge(n, start), substitute(formula, {n: start}), step), formula)


@theorem
def reflexivity(value: Term) -> Statement:
    """A term equals itself."""
    return Statement((), eq(value, value))


def _regardless_of_order(formula: Term) -> tuple[str, frozenset[Any]]:
    """Parts that are one another's mirror images count once, and brackets among `and` or `or` not at all."""
    if formula.op in ("and", "or"):
        forms = map(_regardless_of_order, formula.args)
        parts = frozenset(part for form in forms for part in (form[1] if form[0] == formula.op else [form]))
        return next(iter(parts)) if len(parts) == 1 else (formula.op, parts)
    if formula.op == "Eventually":
        # Two things hold in the end exactly if each does.
        body, point = formula.args
        if body.op == "and":
            return _regardless_of_order(all_of(*(formula.with_args((part, point)) for part in body.args)))
        return "", frozenset({(formula.name, formula.bound, point, _regardless_of_order(body))})
    if formula.op in MIRRORED:
        left, right = map(canonical, formula.args)
        return "", frozenset({(left, formula.op, right), (right, MIRRORED[formula.op], left)})
    return "", frozenset({canonical(formula)})


@theorem
def mirroring(source: Term, target: Term) -> Statement:
    """A relation may be read from either side, and the parts of `and` and `or` in any order."""
    require(_regardless_of_order(source) == _regardless_of_order(target), "the formulas differ in more")
    return Statement((source,), target)
