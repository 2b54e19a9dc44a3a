"""The repeats that have a formula at every depth."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symbolic_dkl.core.syntax.parser import template
from symbolic_dkl.core.syntax.terms import ONE, Term, substitute, term, var
from symbolic_dkl.kernels.confirmation import confirmed
from symbolic_dkl.kernels.folding import folded
from symbolic_dkl.kernels.spec import A, Layer, Repeat, S, Scaled

_N, _C, _F, _D, _P = map(var, "ncfDP")


@dataclass(frozen=True)
class _Solution:
    """Claim text in the depth n and a parameter c. D is the squared distance, and P stands for c**n."""

    formula: str
    # The formula at depth 1, and at the next depth if it is f at this one.
    first: str
    following: str
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    unit_diagonal: bool = False
    # What the confirmation assumes beyond the layer's own range.
    proviso: str = ""
    # The value of c, if the induction is only for that one.
    fixed: Fraction | None = None

    @cached_property
    def holds(self) -> bool:
        formula = template(self.formula)
        # The power c**n is any positive P, which the next depth multiplies by c.
        base = substitute(formula, {_N: ONE, _P: _C})
        step = substitute(formula, {_N: _N + 1, _P: _P * _C})
        given, integers = ("n >= 1", "P > 0", "D >= 0", *self.given), ("n", *self.integers)
        following = substitute(template(self.following), {_F: formula})
        c = {} if self.fixed is None else {_C: term(self.fixed)}
        return all(
            confirmed(substitute(left, c), substitute(right, c), given, integers)
            for left, right in ((base, template(self.first)), (step, following))
        )


_SCALING = _Solution("c**n*s", "c*s", "c*f")
_POWER = _Solution(
    "s**P", "s**c", "f**c", ("c >= 1", "s > 0"), ("c", "P"), proviso=", a whole degree and a positive base"
)
_CRITICAL = _Solution("1 - D/(2 + n*D)", "1/(1 + D/2)", "1/(2 - f)", unit_diagonal=True)
_QUADRATIC = _Solution(
    "1 - D/(2*P + D*(P - 1)/(c - 1))",
    "1/(1 + D/(2*c))",
    "1/(1 + (1 - f)/c)",
    ("c > 0", "(P - 1)/(c - 1) > 0", "c != 1"),
    unit_diagonal=True,
)


def solved(node: Repeat) -> tuple[Term, Term, str] | None:
    """The formula in S, A and B, the diagonal in A and a proviso, if the checker proves the induction."""

    def instance(solution: _Solution, c: Term) -> tuple[Term, Term, str] | None:
        if not solution.holds:
            return None
        values = {_N: node.depth, _C: c, _P: c**node.depth, _D: template("a + b - 2*s")}
        formula = folded(substitute(template(solution.formula), values))
        return formula, ONE if solution.unit_diagonal else substitute(formula, {S: A}), solution.proviso

    match node.spec:
        case Layer("linear" | "skip"):
            return instance(_SCALING, ONE)
        case Scaled(weight, Layer("linear" | "skip")):
            return instance(_SCALING, weight)
        case Layer("polynomial", (degree, offset)) if offset.value == 0 and _may_be_a_count(degree):
            any_base = _Solution("s**P", "s**c", "f**c", integers=("P",), fixed=degree.value)
            return (None if degree.free else instance(any_base, degree)) or instance(_POWER, degree)
        case Layer("rational_quadratic", (alpha, length)) if alpha.value == 1:
            square = folded(length**2)
            critical, other = instance(_CRITICAL, ONE), instance(_QUADRATIC, square)
            if square.value is not None or not (critical and other):
                return critical if square.value == 1 else other if square.value else None
            cases = template("Piecewise((f, c == 1), (P, True))")
            return substitute(cases, {_F: critical[0], _C: square, _P: other[0]}), ONE, ""
    return None


def _may_be_a_count(degree: Term) -> bool:
    return bool(degree.free) or (degree.value is not None and degree.value.denominator == 1 <= degree.value)
