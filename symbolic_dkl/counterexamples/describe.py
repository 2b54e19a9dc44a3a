"""A certified fault in words and decimals."""

from contextlib import suppress

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import NoValue, Number, precision
from symbolic_dkl.core.kernel.certificate import Certificate
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import Term, infinity, subterms
from symbolic_dkl.counterexamples.examine import Level
from symbolic_dkl.counterexamples.probe import NoMeaning, Probe, Session

Sides = tuple[tuple[str, str], ...]
_LEVELS: tuple[Level, ...] = ((128, 10), (640, 20), (4096, 30), (32768, 30))
_DIGITS = 6
_LONGEST_IN_A_SENTENCE = 60
_WHY = {
    "div": "divides by zero",
    "pow": "is a power with no real value",
    "log": "is the logarithm of a number that is not positive",
    "sqrt": "is the square root of a negative number",
    **dict.fromkeys(("asin", "acos"), "has an argument outside [-1, 1]"),
    **dict.fromkeys(("tan", "gamma", "factorial"), "is at a pole"),
    "binomial": "needs integers, the first not negative",
    "Integral": "does not converge",
    "Limit": "has no finite value",
    "Derivative": "does not exist",
}


def describe_at(claim: Claim, certificate: Certificate, place: str) -> tuple[str, Sides, str | None]:
    point = {x: parse(certificate.witness[x.name]) for x in claim.variables}
    sides: Sides = ()
    for level in _LEVELS:
        with precision(level[0]):
            probe = Probe(point, Session(lambda steps: None, *level, None))
            try:
                sides = _sides(probe, claim.goal)
            except NoMeaning as fault:
                if certificate.verdict == "undefined" and (not probe.session.guessed or level is _LEVELS[2]):
                    return _undefined(claim, fault.node, place)
            else:
                if (
                    certificate.verdict == "refuted"
                    and sides
                    and (not probe.session.guessed or level is _LEVELS[2])
                ):
                    break
    if certificate.verdict == "undefined":
        binders = [node for node in subterms(claim.goal) if node.bound is not None]
        if len(binders) == 1:
            return f"{binders[0]} has no value{place}", (), str(binders[0])
        return f"a side has no value{place}", (), None
    if not sides:
        return f"false{place}", (), None
    (_, left), (_, right) = sides
    if max(len(left), len(right)) > _LONGEST_IN_A_SENTENCE:
        return f"false{place}: the sides differ only after many digits", sides, None
    comparison = (
        f"both sides are {left}"
        if left == right
        else f"the left side is {left} and the right side is {right}"
    )
    return f"false{place}: {comparison}", sides, None


def _undefined(claim: Claim, node: Term, place: str) -> tuple[str, Sides, str]:
    why = "does not converge" if node.op in ("Sum", "Product") and any(map(infinity, node.args)) else None
    inner = sorted(x.name for x in node.free.difference(claim.variables))
    where = f" for some {' and '.join(inner)} in its range" if inner else ""
    return f"undefined{place}: {node} {why or _WHY.get(node.op, 'has no value')}{where}", (), str(node)


def _sides(probe: Probe, goal: Term) -> Sides:
    for relation in conjuncts(goal):
        if probe.holds(relation) is False and relation.op in RELATIONS:
            with suppress(NoValue):
                ends = [probe.infinite(side) for side in relation.args]
                numbers = [
                    fmpq(0) if end else probe.value(side)
                    for side, end in zip(relation.args, ends, strict=True)
                ]
                decimals = _decimals(*numbers)
                shown = [{1: "oo", -1: "-oo", 0: text}[end] for text, end in zip(decimals, ends, strict=True)]
                return tuple(zip(map(str, relation.args), shown, strict=True))
    return ()


def _decimals(left: Number, right: Number) -> tuple[str, str]:
    """Both to the same number of digits, enough to tell them apart."""
    digits = _DIGITS
    if (gap := abs(arb(left - right))) > 0:
        shared = ((abs(arb(left)) + abs(arb(right))) / gap).log_base(10)
        digits = max(digits, int(float(shared)) + 3)
    return _decimal(left, digits), _decimal(right, digits)


def _decimal(value: Number, digits: int) -> str:
    if isinstance(value, fmpq) and value.q == 1 and abs(value) < 10**15:
        return str(value)
    mantissa, mark, exponent = str(arb(value).mid().str(digits, radius=False)).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent
