"""Where a term changes its behaviour, and candidate solutions of an equation in one variable.

Candidates may be missing, spurious or undefined: whoever uses one evaluates it first.
"""

from fractions import Fraction
from functools import lru_cache
from itertools import combinations

from flint import fmpq_poly

from symbolic_dkl.core.enclosures.balls import exact, fraction
from symbolic_dkl.core.semantics.meaning import own_domain
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import ONE, PI, ZERO, Term, add, call, infinity, mul, subterms, term

Equation = tuple[Term, Term]
# Coefficients by exponent, which may be negative or fractional.
Powers = dict[Fraction, Term]
_MAX_POWERS = 12
_MAX_EQUATION_SIZE = 400
_MAX_COEFFICIENT_SIZE = 200


def seams(node: Term) -> list[Equation]:
    """Equations that hold where this one node has a kink, a jump or an edge of its domain."""
    match node.op:
        case "Abs":
            return [(node.args[0], ZERO)]
        case "Min" | "Max":
            return list(combinations(node.args, 2))
        case "tan":
            return [(call("cos", node.args[0]), ZERO)]
        case op if op in RELATIONS:
            return [] if any(map(infinity, node.args)) else [(node.args[0], node.args[1])]
    if node.value is not None or node.bound is not None:
        return []
    conditions = (part for part in subterms(own_domain(node), under_binders=False) if part.op in RELATIONS)
    return [
        (c.args[0], c.args[1]) for c in conditions if c.args[0].op != "floor" or c.args[1].value is not None
    ]


@lru_cache(maxsize=2_000)
def all_seams(root: Term) -> tuple[Equation, ...]:
    return tuple(dict.fromkeys(seam for node in subterms(root) for seam in seams(node)))


@lru_cache(maxsize=5_000)
def solutions(left: Term, right: Term, x: Term) -> tuple[Term, ...]:
    """Terms without x that may solve left == right."""
    is_about_numbers = all(part.sort.fits(Sort.REAL) for part in (left, right, x))
    if not is_about_numbers or left.size + right.size > _MAX_EQUATION_SIZE:
        return ()
    if x in right.free:
        left, right = (left - right, ZERO) if x in left.free else (right, left)
    return tuple(dict.fromkeys(_solve(left, right, x)))[:8] if x in left.free else ()


def folded(node: Term) -> Term:
    """The node as a literal if it is rational, and without an operand that changes nothing."""
    if node.value is not None:
        return term(node.value)
    match node.op:
        case "add":
            return add(*(arg for arg in node.args if arg.value != 0))
        case "mul":
            numbers = mul(*(arg for arg in node.args if arg.value is not None))
            rest = (arg for arg in node.args if arg.value is None)
            return _scaled(mul(*rest), numbers.value) if numbers.value is not None else node
        case "div" | "pow" if node.args[1].value == 1:
            return node.args[0]
        case "div" if node.args[1].op == "div" and node.args[0].value == 1:
            return folded(node.args[1].args[1] / node.args[1].args[0])
        case "neg" if node.args[0].op == "neg":
            return node.args[0].args[0]
    return node


def _scaled(node: Term, factor: Fraction) -> Term:
    if factor < 0:
        return folded(-_scaled(node, -factor))
    multiple = ZERO if factor == 0 else node if factor.numerator == 1 else factor.numerator * node
    return multiple if factor.denominator == 1 else multiple / factor.denominator


def _solve(f: Term, value: Term, x: Term) -> list[Term]:
    if f is x:
        return [value]
    holders = [arg for arg in f.args if x in arg.free]
    if f.bound is not None:
        return []
    if f.op in ("Min", "Max") or (f.op == "mul" and value.value == 0):
        return [root for arg in holders for root in _solve(arg, value, x)]
    if f.op == "div" and value.value == 0:
        return list(solutions(f.args[0], ZERO, x))
    if len(holders) == 1:
        return [
            root for inner in _inverse(f, holders[0], value) for root in _solve(holders[0], folded(inner), x)
        ]
    if f.op not in ("add", "mul", "div"):
        return []
    kernel = x
    for _ in range(2):
        try:
            numerator = _Quotients(kernel, x).of(f - value)[0]
        except _NotRational as obstacle:
            kernel = obstacle.node
            if kernel.size >= f.size:
                break
        else:
            return [root for inner in _roots(numerator) for root in _solve(kernel, inner, x)]
    return []


def _inverse(f: Term, inner: Term, y: Term) -> list[Term]:
    """Values of the argument `inner` at which f is y."""
    others = [arg for arg in f.args if arg is not inner]
    match f.op:
        case "add":
            return [y + folded(-add(*others))]
        case "mul":
            return [y / mul(*others)]
        case "neg":
            return [-y]
        case "div":
            return [y * others[0] if inner is f.args[0] else others[0] / y]
        case "pow":
            return (
                _radicals(y, others[0]) if inner is f.args[0] else [call("log", y) / call("log", others[0])]
            )
        case "sqrt":
            return [y**2]
        case "exp":
            return [ZERO if y.value == 1 else call("log", y)]
        case "log":
            return [ONE if y.value == 0 else call("exp", y)]
        case "Abs":
            return [y, -y]
        case "floor" | "ceiling":
            return [y]
        case "sin" if y.value in (0, 1, -1):
            return [ZERO, PI, -PI, 2 * PI] if y.value == 0 else [folded(y * PI) / 2, folded(-y * 3 * PI) / 2]
        case "cos" if y.value in (0, 1, -1):
            return {0: [PI / 2, -PI / 2, 3 * PI / 2], 1: [ZERO, 2 * PI], -1: [PI, -PI]}[int(y.value)]
        case "sin" | "cos" | "tan":
            return [call(f"a{f.op}", y)]
        case "asin" | "acos" | "atan":
            return [call(f.op[1:], y)]
        case "sinh" | "cosh":
            return [call("log", y + call("sqrt", folded(y**2 + (1 if f.op == "sinh" else -1))))]
        case "tanh":
            return [call("log", folded((1 + y) / (1 - y))) / 2]
    return []


def _radicals(y: Term, degree: Term) -> list[Term]:
    if y.value == 0 or degree.value == 1:
        return [y]
    if y.value is not None and y.value < 0:
        return [-root for root in _radicals(term(-y.value), degree)[:1]]
    root = ONE if y.value == 1 else call("sqrt", y) if degree.value == 2 else y ** folded(1 / degree)
    return [root, -root] if degree.value is not None and degree.value % 2 == 0 else [root]


def polynomial_roots(coefficients: list[Fraction]) -> list[Term]:
    """The real roots that are square roots or pure radicals, from the constant coefficient up."""
    factors = fmpq_poly([exact(c) for c in coefficients]).factor()[1]
    powers = [{Fraction(n): term(fraction(c)) for n, c in enumerate(f.coeffs()) if c} for f, _ in factors]
    return [root for factor in powers for root in _short_roots(factor)]


def _roots(powers: Powers) -> list[Term]:
    values = {n: c.value for n, c in powers.items() if c.value is not None and n.denominator == 1}
    if len(values) == len(powers) > 2 and max(values) - min(values) <= 40:
        span = range(min(int(min(values)), 0), int(max(values)) + 1)
        return polynomial_roots([values.get(Fraction(n), Fraction(0)) for n in span])
    return _short_roots(powers)


def _short_roots(powers: Powers) -> list[Term]:
    """Roots of two terms, or of three that make a quadratic."""
    exponents = sorted(powers)
    roots = []
    match [powers[n] for n in exponents]:
        case [c, b]:
            roots = [folded(folded(-c) / b)]
        case [c, b, a] if exponents[0] + exponents[2] == 2 * exponents[1]:
            middle = folded(folded(-b) / folded(2 * a))
            square = folded(folded(middle**2) + folded(-folded(c / a)))
            if square.value is None or square.value >= 0:
                roots = [folded(middle + side) for side in _radicals(square, term(2))]
    found = [folded(x) for root in roots for x in _radicals(root, term(exponents[1] - exponents[0]))]
    return [*found, ZERO] if exponents and exponents[0] > 0 else found


class _NotRational(Exception):
    def __init__(self, node: Term) -> None:
        self.node = node


class _Quotients:
    """Terms as quotients of sums of powers of a kernel, in which alone x may occur."""

    def __init__(self, kernel: Term, x: Term) -> None:
        self.kernel, self.x = kernel, x

    def of(self, node: Term) -> tuple[Powers, Powers]:
        one = {Fraction(0): ONE}
        if node is self.kernel:
            return {Fraction(1): ONE}, one
        if self.x not in node.free:
            return ({} if node.value == 0 else {Fraction(0): node}), one
        if node.op in ("sqrt", "pow"):
            return self.power(node)
        if node.op not in ("add", "mul", "div", "neg"):
            raise _NotRational(node)
        top, bottom = self.of(node.args[0])
        for above, below in map(self.of, node.args[1:]):
            if node.op == "add" and below == bottom:
                top = _collected([*top.items(), *above.items()])
            elif node.op == "add":
                top = _collected([*_times(top, below).items(), *_times(above, bottom).items()])
                bottom = _times(bottom, below)
            else:
                above, below = (above, below) if node.op == "mul" else (below, above)
                top, bottom = _times(top, above), _times(bottom, below)
            if len(top) > _MAX_POWERS or any(c.size > _MAX_COEFFICIENT_SIZE for c in top.values()):
                raise _NotRational(node)
        return ({n: folded(-c) for n, c in top.items()} if node.op == "neg" else top), bottom

    def power(self, node: Term) -> tuple[Powers, Powers]:
        exponent = Fraction(1, 2) if node.op == "sqrt" else node.args[1].value
        if not exponent:
            raise _NotRational(node)
        raised = []
        for part in self.of(node.args[0]):
            if len(part) == 1:
                size = abs(exponent)
                raised.append({n * size: c if c is ONE else folded(c**size) for n, c in part.items()})
            elif exponent.denominator == 1 and abs(exponent) * len(part) <= _MAX_POWERS:
                raised.append(part)
                for _ in range(abs(exponent.numerator) - 1):
                    raised[-1] = _times(raised[-1], part)
            else:
                raise _NotRational(node)
        return (raised[0], raised[1]) if exponent > 0 else (raised[1], raised[0])


def _times(left: Powers, right: Powers) -> Powers:
    return _collected(
        [(m + n, a if b is ONE else folded(a * b)) for m, a in left.items() for n, b in right.items()]
    )


def _collected(terms: list[tuple[Fraction, Term]]) -> Powers:
    powers: Powers = {}
    for n, coefficient in terms:
        powers[n] = folded(powers[n] + coefficient) if n in powers else coefficient
    return {n: c for n, c in powers.items() if c.value != 0}
