"""Small claims, and their values by the rules of docs/claims.md: rationals where exact, else mpmath."""

import math
import operator
from fractions import Fraction

import mpmath
from hypothesis import strategies as st

from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import bind, call

mp = mpmath.mp.clone()
mp.prec = 400
DECLARED = Declarations(integers=("n", "k"))
X, Y, N, K = (parse(name, DECLARED) for name in "xynk")
_COMPARE = dict(
    zip(
        RELATIONS, (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne), strict=True
    )
)
_AT_ZERO = {"exp": 1, "cos": 1, "cosh": 1, "erfc": 1}
_AT_ZERO |= dict.fromkeys(("sin", "tan", "asin", "atan", "sinh", "tanh", "erf"), 0)


class Undefined(Exception):
    pass


class Unclear(Exception):
    """A tie between rounded numbers, or a number too large to be worth computing."""


def real(number):
    return mp.mpf(number.numerator) / number.denominator if isinstance(number, Fraction) else number


def alike(*numbers):
    return numbers if all(isinstance(n, Fraction) for n in numbers) else tuple(map(real, numbers))


def sign(a, b=Fraction(0)):
    a, b = alike(a, b)
    if not isinstance(a, Fraction) and abs(a - b) < 1e-40:
        raise Unclear
    return (a > b) - (a < b)


def floor(number):
    if not isinstance(number, Fraction):
        sign(number, mp.nint(number))
        return Fraction(int(mp.floor(number)))
    return Fraction(math.floor(number))


def whole(number):
    return sign(floor(number), number) == 0


def need(condition, error=Undefined):
    if not condition:
        raise error


def power(base, exponent):
    need(abs(exponent) <= 60, Unclear)
    if whole(exponent):
        need(exponent >= 0 or sign(base))
        return base ** int(exponent)
    need(sign(base) > 0 or (sign(base) == 0 and exponent > 0))
    return base if base in (0, 1) else real(base) ** real(exponent)


def function(op, u):
    if op in ("Abs", "floor", "ceiling"):
        return abs(u) if op == "Abs" else floor(u) if op == "floor" else -floor(-u)
    if op in ("sqrt", "factorial"):
        return power(u, Fraction(1, 2)) if op == "sqrt" else function("gamma", u + 1)
    if op in ("sign", "Heaviside"):
        return Fraction(sign(u)) if op == "sign" else Fraction(sign(u) + 1, 2)
    need(op != "acosh" or sign(u, Fraction(1)) >= 0)
    need(op != "atanh" or sign(abs(u), Fraction(1)) < 0)
    need(op != "LambertW" or sign(u, -1 / mp.e) >= 0)
    need(op != "harmonic" or sign(u + 1) > 0 or not whole(u))
    need(op != "log" or sign(u) > 0)
    need(op != "tan" or sign(mp.cos(real(u))))
    need(op not in ("asin", "acos") or sign(abs(u), Fraction(1)) <= 0)
    need(op not in ("gamma", "digamma") or sign(u) > 0 or not whole(u))
    need(abs(u) < 60, Unclear)
    if isinstance(u, Fraction):
        if (op, u) in (("log", 1), ("acos", 1)) or (u == 0 and op in _AT_ZERO):
            return Fraction(_AT_ZERO.get(op, 0))
        if op == "gamma" and whole(u):
            return Fraction(math.factorial(int(u) - 1))
    return getattr(mp, FUNCTIONS[op].mpmath or op)(real(u))


def value(node, point):
    need(node.size < 1000, Unclear)
    result = _value(node, point)
    need(abs(result) < 1e15 and (isinstance(result, Fraction) or not 1e-60 < abs(result) < 1e-15), Unclear)
    return result


def _value(node, point):
    op = node.op
    if op in ("num", "var"):
        return point[node] if op == "var" else Fraction(node.name)
    need(op != "oo", Unclear)
    if op == "Piecewise":
        cases = zip(node.args[::2], node.args[1::2], strict=False)
        return value(next((v for v, test in cases if holds(test, point)), node.args[-1]), point)
    if op in ("Sum", "Product"):
        low, high = (value(end, point) for end in node.args[1:])
        need(whole(low) and whole(high))
        need(high - low < 12, Unclear)
        indices = map(Fraction, range(int(low), int(high) + 1))
        parts = alike(
            Fraction(op == "Product"), *(value(node.args[0], {**point, node.bound: k}) for k in indices)
        )
        return sum(parts) if op == "Sum" else math.prod(parts)
    args = [value(arg, point) for arg in node.args]
    match op:
        case "E" | "pi":
            return +getattr(mp, op.lower())
        case "add" | "mul" | "Min" | "Max":
            return {"add": sum, "mul": math.prod, "Min": min, "Max": max}[op](alike(*args))
        case "neg":
            return -args[0]
        case "div":
            need(sign(args[1]))
            return operator.truediv(*alike(*args))
        case "pow":
            return power(*args)
        case "binomial":
            need(all(map(whole, args)) and args[0] >= 0)
            need(args[0] < 100, Unclear)
            return Fraction(math.comb(*map(int, args)) if args[1] >= 0 else 0)
    return function(op, args[0])


def holds(formula, point):
    op, args = formula.op, formula.args
    if op in RELATIONS:
        return _COMPARE[op](sign(*(value(side, point) for side in args)), 0)
    if op == "ForAll":
        return all(holds(args[0], {**point, formula.bound: Fraction(k)}) for k in range(-15, 16))
    if op == "not":
        return not holds(args[0], point)
    return (all if op in ("and", "True") else any)(holds(arg, point) for arg in args)


def outcome(formula, point):
    """True, False, "undefined", or None where rounding leaves it open."""
    try:
        return holds(formula, point)
    except Undefined:
        return "undefined"
    except Unclear:
        return None


def _terms(sources):
    return [parse(source, DECLARED) for source in sources.split()]


_LEAVES = _terms("x y n x y n 0 1 2 -1 1/2 x-y x+1 x*y x**2 -x 1-x n+1 2*n pi E pi/2 n*pi x**2-1 12")
_EXPONENTS = _terms("2 3 -1 -2 0 1/2 -1/2 1/3 3/2 n n+1 2*n x y+1")
_UNARY = [
    *(name for name, entry in FUNCTIONS.items() if entry.arity == 1),
    *["sqrt", "log", "Abs", "neg"] * 4,
]


def number(random, depth, leaves=_LEAVES):
    def part():
        return number(random, depth - random.choice([1, 1, 2]), leaves)

    kind = random.choice(["binary"] * 8 + ["unary"] * 7 + ["pow"] * 4 + ["Piecewise", "Sum"])
    if depth <= 0:
        return random.choice(leaves)
    if kind == "binary":
        op = random.choice([*["add", "mul", "mul", "div"] * 3, "Min", "Max", "binomial"])
        return call(op, part(), part())
    if kind == "unary":
        return call(random.choice(_UNARY), part())
    if kind == "pow":
        return part() ** random.choice(_EXPONENTS)
    if kind == "Piecewise":
        return call(kind, part(), relation(random, 0), part())
    body = number(random, depth - 1, [*leaves, *[K] * 10])
    return bind(
        random.choice(["Sum", "Product"]), K, body, random.choice([0, 1, -1]), random.choice([N, X, 2])
    )


def relation(random, depth):
    return call(random.choice(RELATIONS), number(random, depth), number(random, random.randint(0, depth)))


_VALUES = [number.value for number in _terms("0 0 0 1 1 -1 -1 2 -2 1/2 -1/2 3 -3 1/4 4 -3/2 7/5")]


def point(random):
    x = random.choice(_VALUES)
    y = random.choice([x, -x, *random.sample(_VALUES, 4)])
    return {X: x, Y: y, N: Fraction(random.randint(-3, 4))}


# Hypothesis picks only the seed: its own small examples are nearly all trivial here.
randoms = st.randoms(use_true_random=True)
