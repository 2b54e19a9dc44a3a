"""`sympy.stats` as terms. A random variable's law is a hypothesis, since without it another claim is made."""

from __future__ import annotations

from typing import TYPE_CHECKING

import sympy
from sympy import stats
from sympy.stats.frv import SingleFiniteDistribution
from sympy.stats.rv import RandomSymbol

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.logic import any_of, conjunction, eq, ge, gt, le, lt
from symbolic_dkl.core.syntax.notation import applied, ranged
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, call, fresh, var
from symbolic_dkl.language.sympy_nodes import Node

if TYPE_CHECKING:
    from symbolic_dkl.language.sympy_reader import Reader

_MOST_VALUES = 30


def statistics_term(reader: Reader, expr: Node) -> Term | None:
    """None if it is none of the classes that are read."""
    if isinstance(expr, RandomSymbol):
        is_named = isinstance(expr.symbol, sympy.Symbol | sympy.MatrixSymbol)
        return reader.random_symbol(expr) if is_named else None
    if not isinstance(expr, stats.Expectation | stats.Variance | stats.Covariance | stats.Probability):
        return None
    count = 2 if isinstance(expr, stats.Covariance) else 1
    args = [*map(reader.read, expr.args)]
    values, known = args[:count], args[count:]
    if isinstance(expr, stats.Probability):
        return applied("Probability", *args)

    def mean(value: Term) -> Term:
        if not known or known[0].sort is not Sort.FORMULA:
            return applied("Expectation", value, *known)
        return call("Expectation", call("Piecewise", value, known[0], 0)) / call("Probability", known[0])

    if isinstance(expr, stats.Expectation):
        return mean(values[0])
    if isinstance(expr, stats.Variance) and not (known and known[0].sort is Sort.FORMULA):
        return applied("Variance", *args)
    first, *second = (value - mean(value) for value in values)
    return mean(first * second[0] if second else first**2)


def laws(reader: Reader) -> list[Term]:
    """Those of the random variables that were read. SymPy takes variables with a law to be independent."""
    with_law = [symbol for symbol in reader.random.values() if symbol.pspace.args]
    found = [fact for symbol in with_law for fact in _law(reader, symbol)]
    return [*found, *([call("Independent", *map(reader.read, with_law))] if with_law[1:] else [])]


def _law(reader: Reader, symbol: Node) -> list[Term]:
    law: Node = getattr(symbol.pspace, "distribution", symbol)
    x = reader.read(symbol)
    name = "" if law.has(RandomSymbol) else type(law).__name__.removesuffix("Distribution")
    if name and isinstance(law, SingleFiniteDistribution) and not law.is_symbolic:
        chances = {reader.read(sympy.S(k)): reader.read(sympy.S(p)) for k, p in law.dict.items()}
        # Symbolic values might coincide.
        if len(chances) <= _MOST_VALUES and all(value.value is not None for value in chances):
            each = [eq(call("Probability", eq(x, value)), p) for value, p in chances.items()]
            return [any_of(*(eq(x, value) for value in chances)), *each]
    match name, [*map(reader.read, law.args)] if name in ("Normal", "Uniform", "Exponential") else []:
        case "Normal", [mean, deviation]:
            return [*_unless_plain(gt(deviation, 0)), call("Normal", x, mean, deviation**2)]
        case "Uniform", [low, high]:
            t = fresh(var("t"), x, low, high)
            below = eq(call("Probability", le(x, t)), (t - low) / (high - low))
            everywhere = ranged("ForAll", t, below, conjunction(le(low, t), le(t, high)))
            return [*_unless_plain(lt(low, high)), le(low, x), le(x, high), everywhere]
        case "Exponential", [rate]:
            t = fresh(var("t"), x, rate)
            above = eq(call("Probability", gt(x, t)), call("exp", -rate * t))
            return [*_unless_plain(gt(rate, 0)), ge(x, 0), ranged("ForAll", t, above, ge(t, ZERO))]
    raise ClaimError(
        f"the law of {symbol} is not read: use sympy.stats.rv.RandomSymbol(Symbol('{symbol}')), "
        "and give what is known of it as hypotheses"
    )


def _unless_plain(condition: Term) -> list[Term]:
    """SymPy has checked a parameter that is a number."""
    return [condition] if condition.free else []
