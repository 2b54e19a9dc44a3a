"""Terms in independent standard normal variables, whose means are worked out exactly.

They are sums of polynomials times exponentials of affine terms. The mean of another term stays an integral,
if it is sure to exist, and anything else is refused.
"""

from collections.abc import Iterable
from functools import reduce

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.models.plain import needing, product, total
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import (
    ONE,
    OO,
    PI,
    TRUE,
    ZERO,
    Term,
    bind,
    call,
    fresh,
    substitute,
    term,
    var,
    variables,
)

# No claim or witness can spell a name that starts so.
_MARK = "normal part of "
_MOST_PARTS = 400
_SLOW = ("add", "mul", "neg", "Abs", "Max", "Min", "sign", "tanh", "erf", "Piecewise", *RELATIONS)
# The coefficient of each z**k*exp(slope*z), by k and the slope.
Parts = dict[tuple[int, Term], Term]


def normal(key: str, mean: Term, deviation: Term) -> Term:
    return total((mean, product(deviation, var(_MARK + key))))


def noise_in(*terms: Term) -> list[Term]:
    return [x for x in variables(*terms) if x.name.startswith(_MARK)]


def mean_over_noise(value: Term) -> Term:
    for z in noise_in(value):
        try:
            value = total(product(c, _moment(k, slope)) for (k, slope), c in _parts(value, z).items())
        except Refused:
            if not (_grows_slowly(value, z) and defined(value) is TRUE):
                raise
            x = fresh(var("z"), value)
            density = call("exp", -(x**2) / 2) / call("sqrt", 2 * PI)
            value = bind("Integral", x, substitute(value, {z: x}) * density, -OO, OO)
    return value


def _grows_slowly(node: Term, z: Term) -> bool:
    """Whether it is seen to be below a polynomial in z."""
    if z not in node.free or node is z:
        return True
    if node.op in ("pow", "div"):
        is_tame = node.args[1].value in range(17) if node.op == "pow" else z not in node.args[1].free
        return is_tame and _grows_slowly(node.args[0], z)
    return node.op in _SLOW and all(_grows_slowly(arg, z) for arg in node.args)


def _moment(k: int, slope: Term) -> Term:
    """The mean of z**k*exp(slope*z). The exponential shifts the normal law by its slope."""
    moments = [ZERO, ONE]
    for order in range(k):
        moments.append(total((product(slope, moments[-1]), product(term(order), moments[-2]))))
    return moments[-1] if slope.value == 0 else product(moments[-1], call("exp", slope**2 / 2))


def mean_and_variance(value: Term) -> tuple[Term, Term]:
    """Of a term that is affine in the normal variables, and so is normal itself."""
    slopes = []
    for z in noise_in(value):
        value, slope = _affine(value, z)
        require(not noise_in(slope), "a product of normal variables is not normal")
        slopes.append(slope)
    return value, total(slope**2 for slope in slopes)


def _affine(value: Term, z: Term) -> tuple[Term, Term]:
    parts = _parts(value, z)
    require(parts.keys() <= {(0, ZERO), (1, ZERO)}, f"{value} is not affine")
    return parts.get((0, ZERO), ZERO), parts.get((1, ZERO), ZERO)


def _parts(node: Term, z: Term) -> Parts:
    if z not in node.free or node is z:
        return {(int(node is z), ZERO): ONE if node is z else node}
    match node.op, node.args:
        case "add", args:
            return _gathered(item for arg in args for item in _parts(arg, z).items())
        case "neg", (arg,):
            return {key: -c for key, c in _parts(arg, z).items()}
        case "mul", args:
            return reduce(_times, (_parts(arg, z) for arg in args))
        case "div", (top, bottom) if z not in bottom.free:
            return {key: c / bottom for key, c in _parts(top, z).items()}
        case "pow", (base, Term(value=n)) if n is not None and n in range(1, 17):
            return reduce(_times, [_parts(base, z)] * int(n))
        case ("exp", (exponent,)) | ("pow", (Term(op="E"), exponent)):
            level, slope = _affine(exponent, z)
            require(not noise_in(slope), "the mean may be infinite")
            return {(0, slope): needing(call("exp", level), [slope])}
    raise Refused(f"the mean of {node} is not worked out for a normal variable")


def _times(left: Parts, right: Parts) -> Parts:
    require(len(left) * len(right) <= _MOST_PARTS, "the mean is too long to write out")
    pairs = ((a, b) for a in left.items() for b in right.items())
    return _gathered(((j + k, total((s, t))), product(c, d)) for ((j, s), c), ((k, t), d) in pairs)


def _gathered(items: Iterable[tuple[tuple[int, Term], Term]]) -> Parts:
    parts: Parts = {}
    for key, coefficient in items:
        parts[key] = total((parts.get(key, ZERO), coefficient))
    return parts
