"""Arithmetic and the table's functions in mpmath, kept real. What rounding cannot tell from 0 is 0."""

from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.numerics.outcomes import Arithmetic, CannotTell, Real, Undefined

_NOISE_BITS = 12
# mpmath needs as many bits as the argument of exp or gamma has before its point.
_LARGEST_ARGUMENT_BITS = 4000


def _denoised(mp: Arithmetic, value: Real, scale: Real) -> Real:
    return mp.zero if value and scale and mp.mag(value) < mp.mag(scale) - mp.prec + _NOISE_BITS else value


def difference(mp: Arithmetic, left: Real, right: Real) -> Real:
    return _denoised(mp, left - right, left)


def whole(mp: Arithmetic, value: Real) -> Real | None:
    """The integer that the value seems to be."""
    if mp.mag(value) > mp.prec - 2 * _NOISE_BITS:
        raise CannotTell
    nearest = mp.nint(value)
    return None if difference(mp, value, nearest) else nearest


def apply(mp: Arithmetic, node: Term, args: list[Real]) -> Real:
    """The value of a node that binds nothing, from those of its arguments."""
    match node.op:
        case "add":
            return _denoised(mp, sum(args[1:], args[0]), args[0] or args[1])
        case "mul":
            return mp.fprod(args)
        case "neg":
            return -args[0]
        case "div":
            value = args[0] / args[1] if args[1] else None
        case "pow":
            value = _power(mp, *args)
        case "E" | "pi":
            return +(mp.e if node.op == "E" else mp.pi)
        case "Min" | "Max":
            return min(args) if node.op == "Min" else max(args)
        case "binomial":
            n, k = (whole(mp, arg) for arg in args)
            value = None if n is None or k is None or n < 0 else mp.binomial(n, k)
        case op if op in FUNCTIONS:
            value = _function(mp, op, args[0])
        case "oo":
            value = None
        case _:
            raise CannotTell
    if value is None:
        raise Undefined(node)
    return value


def _power(mp: Arithmetic, base: Real, exponent: Real) -> Real | None:
    if not base:
        return None if exponent < 0 else mp.mpf(exponent == 0)
    if (size := mp.mag(exponent)) > _LARGEST_ARGUMENT_BITS:
        raise CannotTell
    if base > 0:
        return base**exponent if size < 40 else _function(mp, "exp", exponent * mp.log(base))
    if (integer := whole(mp, exponent)) is None:
        return None
    return _power(mp, -base, integer) * (-1 if int(integer) % 2 else 1)  # type: ignore[operator]


def _function(mp: Arithmetic, op: str, x: Real) -> Real | None:
    match op:
        case "Abs":
            return abs(x)
        case "log":
            return _denoised(mp, mp.log(x), 1) if x > 0 else None
        case "sqrt":
            return mp.sqrt(x) if x >= 0 else None
        case "atan":
            return mp.atan(x)
        case "asin" | "acos":
            beyond = difference(mp, abs(x), 1)
            return None if beyond > 0 else getattr(mp, op)(x if beyond else mp.sign(x))
        case "floor" | "ceiling":
            if mp.mag(x) > mp.prec:
                return x
            return whole(mp, x) or (mp.floor(x) if op == "floor" else mp.ceil(x))
        case "erf" | "tanh" if abs(x) > mp.prec:
            return mp.sign(x)
    if mp.mag(x) > (mp.prec - 30 if op in ("sin", "cos", "tan") else _LARGEST_ARGUMENT_BITS):
        raise CannotTell
    match op:
        case "sin" | "cos":
            return _denoised(mp, getattr(mp, op)(x), x)
        case "tan":
            return _denoised(mp, mp.tan(x), x) if _denoised(mp, mp.cos(x), x) else None
        case "gamma" | "factorial":
            x = difference(mp, x, -int(op == "factorial"))
            return None if x <= 0 and whole(mp, x) is not None else mp.gamma(x)
        case "erfc" if abs(x) > 10**100:
            raise CannotTell
    try:
        value = getattr(mp, FUNCTIONS[op].mpmath or op)(x)
    except ValueError:
        return None
    return value if isinstance(value, mp.mpf) and mp.isfinite(value) else None
