"""Formal derivatives, and the conditions under which a term is smooth or continuous in a variable."""

from functools import lru_cache
from itertools import combinations

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.meaning import instance, own_domain, settled
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import all_of, any_of, ge, gt, le, ne
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    add,
    bind,
    call,
    fresh,
    make,
    mul,
    term,
    var,
)


def _sum(*parts: Term) -> Term:
    return add(*(part for part in parts if part is not ZERO))


def _product(*parts: Term) -> Term:
    return ZERO if ZERO in parts else mul(*(part for part in parts if part is not ONE))


@lru_cache(maxsize=20_000)
def derivative(f: Term, x: Term) -> Term:
    """The derivative of f in x, wherever `smooth(f, x)` holds."""
    if x not in f.free:
        return ZERO
    if f is x:
        return ONE
    args = f.args
    match f.op:
        case "add":
            return _sum(*(derivative(arg, x) for arg in args))
        case "neg":
            return _product(term(-1), derivative(args[0], x))
        case "mul":
            return _sum(
                *(_product(*args[:i], derivative(arg, x), *args[i + 1 :]) for i, arg in enumerate(args))
            )
        case "div":
            top, bottom = args
            change = _product(term(-1), top, derivative(bottom, x), ONE / bottom**2)
            return _sum(_product(derivative(top, x), ONE / bottom), change)
        case "pow":
            return _power_derivative(f, x)
        case "Min" | "Max":
            first, rest = args[0], make(f.op, args[1:]) if args[2:] else args[1]
            chosen = le(first, rest) if f.op == "Min" else ge(first, rest)
            return call("Piecewise", derivative(first, x), chosen, derivative(rest, x))
        case "Piecewise":
            return f.with_args(arg if arg.sort is Sort.FORMULA else derivative(arg, x) for arg in args)
        case op if op in FUNCTIONS and (formula := FUNCTIONS[op].derivative):
            return _product(instance(formula, *args), derivative(args[0], x))
    raise Refused(f"no derivative is known for {f}")


def _power_derivative(f: Term, x: Term) -> Term:
    base, exponent = f.args
    if exponent.value == 0:
        return ZERO
    lowered = term(exponent.value - 1) if exponent.value is not None else exponent - 1
    through_base = _product(exponent, base**lowered, derivative(base, x))
    return _sum(through_base, _product(f, call("log", base), derivative(exponent, x)))


@lru_cache(maxsize=20_000)
def smooth(f: Term, x: Term) -> Term:
    """A condition under which f is analytic in x near the point. It then holds near the point as well."""
    if x not in f.free or f is x:
        return TRUE
    inner = [smooth(arg, x) for arg in f.args]
    match f.op:
        case "add" | "neg" | "mul" | "div" | "and" | "or" | "not" | "Piecewise":
            own = own_domain(f)
        case "pow":
            base, exponent = f.args
            own = (
                own_domain(f) if exponent.value is not None and exponent.sort is Sort.INTEGER else gt(base, 0)
            )
            if x not in exponent.free and exponent.value is None and exponent.sort is Sort.INTEGER:
                own = any_of(ne(base, 0), ge(exponent, 1))
        case op if op in RELATIONS or op in ("Min", "Max"):
            own = all_of(*(ne(a, b) for a, b in combinations(f.args, 2)))
        case op if op in FUNCTIONS:
            own = instance(FUNCTIONS[op].smooth, *f.args)
        case _:
            return FALSE
    return settled(all_of(*inner, own))


@lru_cache(maxsize=20_000)
def continuous(f: Term, x: Term) -> Term:
    """A condition such that f, restricted to any set of x on which it holds, is continuous."""
    if x not in f.free or f is x:
        return TRUE
    inner = [continuous(arg, x) for arg in f.args]
    match f.op:
        case "add" | "neg" | "mul" | "div":
            own = own_domain(f)
        case "pow":
            base, exponent = f.args
            # 0**y jumps at y = 0, and a negative base allows only isolated exponents.
            own = (
                any_of(gt(base, 0), all_of(ge(base, 0), gt(exponent, 0)))
                if x in exponent.free
                else own_domain(f)
            )
        case "Piecewise":
            values = (continuous(arg, x) for arg in f.args if arg.sort is not Sort.FORMULA)
            joins = (smooth(arg, x) for arg in f.args if arg.sort is Sort.FORMULA)
            return all_of(*values, *joins)
        case op if op in FUNCTIONS:
            own = instance(FUNCTIONS[op].continuous or FUNCTIONS[op].domain, *f.args)
        case "apply" if f.args[-1].is_number and all(x not in arg.free for arg in f.args[:-1]):
            y = fresh(var("y"), f)
            own = bind("Continuous", y, f.with_args((*f.args[:-1], y)))
        case _:
            return FALSE
    return settled(all_of(*inner, own))
