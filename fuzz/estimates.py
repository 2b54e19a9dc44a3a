"""Integrals, series, limits and derivatives by mpmath alone, each with a generous guess at its error."""

import math
from fractions import Fraction
from typing import Any

import mpmath

from symbolic_dkl.core.syntax.terms import Term, infinity
from tests.core.reference_values import Unclear, Undefined, mp, need, real, value, whole

Point = dict[Term, Any]
_SPELLINGS = {"Abs": "fabs", "ceiling": "ceil"}


def estimate(binder: Term, point: Point) -> tuple[Any, Any]:
    """A value and its error. Raises `Undefined` only on exact evidence, and otherwise `Unclear`."""
    need(binder.binders == 1 and binder.op != "Product", Unclear)
    ends = [infinity(end) * math.inf if infinity(end) else value(end, point) for end in binder.args[1:]]
    try:
        method = {"Integral": _integral, "Sum": _series}.get(binder.op, _limit)
        found, error = method(binder, point, *ends)
    except (ArithmeticError, TypeError, ValueError):
        raise Unclear from None
    need(mpmath.isfinite(found) and error < 1e-2 * (1 + abs(found)), Unclear)
    return mp.mpf(found), error + 1e-7 * (1 + abs(found))


def _rounded(node: Term, point: Point, context: Any) -> Any:
    """Quick, and blind to the edges of domains."""
    if node.op in ("num", "var"):
        return context.mpf(point[node] if node.op == "var" else real(Fraction(node.name)))
    args = [_rounded(arg, point, context) for arg in node.args]
    match node.op:
        case "E" | "pi":
            return +getattr(context, node.op.lower())
        case "add" | "mul" | "Min" | "Max":
            return {"add": sum, "mul": math.prod, "Min": min, "Max": max}[node.op](args)  # type: ignore[operator]
        case "neg":
            return -args[0]
        case "div":
            return args[0] / args[1]
        case "pow":
            need(context is mpmath.fp or abs(args[1]) < 1e40, Unclear)
            return context.mpf(args[0] ** args[1])
    function = getattr(context, _SPELLINGS.get(node.op, node.op), None)
    need(function and (context is mpmath.fp or abs(args[0]) < 1e40), Unclear)
    return context.mpf(function(*args))  # type: ignore[misc]


def _body(binder: Term, point: Point, context: Any) -> Any:
    outer = {name: context.mpf(real(number)) for name, number in point.items()}
    return lambda t: _rounded(binder.args[0], {**outer, binder.bound: t}, context)  # type: ignore[dict-item]


def _require_defined(binder: Term, point: Point, places: list[Fraction]) -> None:
    assert binder.bound is not None
    for place in places:
        try:
            value(binder.args[0], {**point, binder.bound: place})
        except Unclear:
            continue


def _integral(binder: Term, point: Point, start: Any, end: Any) -> tuple[Any, Any]:
    low, high = sorted(map(real, (start, end)))
    need(all(abs(t) < 100 or abs(t) == math.inf for t in (low, high)), Unclear)
    inside = [Fraction(k, 2) for k in range(-6, 7) if low + 1e-20 < k / 2 < high - 1e-20]
    _require_defined(binder, point, inside)
    body, cuts = _body(binder, point, mpmath.fp), [float(t) for t in (low, *inside, high)]
    for edge in cuts[0], cuts[-1]:
        # Quadrature gives a value to a divergent integral, and misses the mass of a slow tail.
        near = [math.copysign(1e14, edge)] if math.isinf(edge) else [edge + 1e-13, edge - 1e-13]
        weight = 1e14 if math.isinf(edge) else 1e-13
        need(all(abs(body(t)) * weight < 1e-6 for t in near if low < t < high), Unclear)
    found, error = mpmath.fp.quad(body, cuts, error=True)
    return found if real(start) <= real(end) else -found, 1e3 * error + 1e-5


def _series(binder: Term, point: Point, low: Any, high: Any) -> tuple[Any, Any]:
    need(high == math.inf and abs(low) < 20, Unclear)
    need(whole(low), Undefined)
    _require_defined(binder, point, [low + k for k in range(8)])
    parts = list(map(_body(binder, point, mpmath.fp), range(int(low), int(low) + 140)))
    return math.fsum(parts), 3 * math.fsum(map(abs, parts[70:])) + 1e-12 * max(map(abs, parts))


def _limit(binder: Term, point: Point, place: Any) -> tuple[Any, Any]:
    body = _body(binder, point, mp)
    # Points and constants nearer to each other than these offsets would hide the limit.
    need(all(x == 0 or 1e-3 < abs(x) < 1e3 for x in point.values()), Unclear)
    offsets = [mp.pi / 10**36, mp.e / 10**38]
    if abs(place) == math.inf:
        values = [body(mp.sign(place) / offset) for offset in offsets]
    else:
        sides = {"+": [1], "-": [-1], "": [1, -1]}[binder.name]
        steps = [side * offset for side in sides for offset in offsets]
        values = [body(real(place) + step) for step in steps]
        if binder.op == "Derivative":
            _require_defined(binder, point, [place])
            values = [(v - body(real(place))) / step for v, step in zip(values, steps, strict=True)]
    need(max(values) - min(values) < 1e-9, Unclear)
    return values[0], 1e-6
