"""The rows of the operator table for functions of real numbers: all that the core knows about each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from symbolic_dkl.core.syntax.row import Operator


@dataclass(frozen=True, kw_only=True)
class Function(Operator):
    """SymPy and mpmath know it by the row's name, unless `sympy` and `mpmath` give another."""

    signature: str = "number -> number"
    mpmath: str | None = None
    # Claim text that it is short for. Proofs see only that, so it needs no other facts than its domain.
    definition: str | None = None
    # An open set on which it is analytic, and its derivative there.
    smooth: str = "False"
    derivative: str | None = None
    # A set on which its restriction is continuous; by default the domain.
    continuous: str | None = None
    # The method of `flint.arb` that encloses it.
    arb: str | None = None
    # Strictly increasing (1) or decreasing (-1) on the whole domain.
    direction: Literal[1, 0, -1] = 0
    # Its values are integers "always", or when its "arguments" are.
    integer: Literal["always", "arguments", "never"] = "never"
    # True for all real u, v, w. The theorem `axiom` knows each as "<function>.<key>".
    axioms: Mapping[str, str] = field(default_factory=dict)

    @property
    def arity(self) -> int | None:
        """None is any number of arguments, from two."""
        return None if "..." in self.signature else self.signature.count("number") - 1


FUNCTIONS: Mapping[str, Function] = {
    "exp": Function(
        smooth="True",
        derivative="exp(u)",
        arb="exp",
        values="(0, oo)",
        direction=1,
        axioms={
            "positive": "exp(u) > 0",
            "above_tangent_at_0": "exp(u) > 1 + u or u == 0 and exp(u) == 1",
            "below_reciprocal": "exp(u)*(1 - u) <= 1",
            "above_tangent": "exp(u) > exp(v)*(1 + u - v) or u == v and exp(u) == exp(v)",
            "sum": "w != u + v or exp(w) == exp(u)*exp(v)",
            "inverse": "v <= 0 or (u < log(v) and exp(u) < v) or (u == log(v) and exp(u) == v)"
            " or (u > log(v) and exp(u) > v)",
        },
    ),
    "log": Function(
        domain="u > 0",
        smooth="u > 0",
        derivative="1/u",
        arb="log",
        direction=1,
        axioms={
            "below_tangent_at_1": "u <= 0 or log(u) < u - 1 or u == 1 and log(u) == 0",
            "above_reciprocal": "u <= 0 or u*log(u) > u - 1 or u == 1 and log(u) == 0",
            "below_tangent": "u <= 0 or v <= 0 or v*log(u) < v*log(v) + u - v or u == v and log(u) == log(v)",
            "product": "u <= 0 or v <= 0 or w != u*v or log(w) == log(u) + log(v)",
        },
    ),
    "sqrt": Function(
        domain="u >= 0", smooth="u > 0", derivative="1/(2*sqrt(u))", arb="sqrt", values="[0, oo)", direction=1
    ),
    "sin": Function(
        smooth="True",
        derivative="cos(u)",
        arb="sin",
        values="[-1, 1]",
        axioms={
            "circle": "sin(u)**2 + cos(u)**2 == 1",
            "below_angle": "u > 0 and -u < sin(u) < u or u < 0 and u < sin(u) < -u or u == 0 and sin(u) == 0",
            "sign": "(u <= 0 or u >= pi or sin(u) > 0) and (u >= 0 or u <= -pi or sin(u) < 0)",
            "zero_at_pi": "u != pi and u != -pi or sin(u) == 0",
            "increasing": "u < -pi/2 or u >= v or v > pi/2 or sin(u) < sin(v)",
            "lipschitz": "Abs(sin(u) - sin(v)) <= Abs(u - v)",
        },
    ),
    "cos": Function(
        smooth="True",
        derivative="-sin(u)",
        arb="cos",
        values="[-1, 1]",
        axioms={
            "above_parabola": "cos(u) >= 1 - u**2/2",
            "sign": "Abs(u) >= 3*pi/2 or Abs(u) < pi/2 and cos(u) > 0 or Abs(u) == pi/2 and cos(u) == 0"
            " or Abs(u) > pi/2 and cos(u) < 0",
            "below_one": "u == 0 or Abs(u) >= 2*pi or cos(u) < 1",
            "decreasing": "u < 0 or u >= v or v > pi or cos(u) > cos(v)",
            "lipschitz": "Abs(cos(u) - cos(v)) <= Abs(u - v)",
        },
    ),
    "tan": Function(domain="cos(u) != 0", smooth="cos(u) != 0", derivative="1/cos(u)**2", arb="tan"),
    "asin": Function(
        domain="-1 <= u <= 1",
        smooth="-1 < u < 1",
        derivative="1/sqrt(1 - u**2)",
        arb="asin",
        direction=1,
        axioms={
            "range": "u < -1 or u > 1 or 0 <= u <= asin(u) <= pi*u/2 or pi*u/2 <= asin(u) <= u <= 0",
            "inverse": "v < -pi/2 or v > pi/2 or u != sin(v) or asin(u) == v",
        },
    ),
    "acos": Function(
        domain="-1 <= u <= 1", smooth="-1 < u < 1", derivative="-1/sqrt(1 - u**2)", arb="acos", direction=-1
    ),
    "atan": Function(
        smooth="True",
        derivative="1/(1 + u**2)",
        arb="atan",
        values="(-1.5707963268, 1.5707963268)",
        direction=1,
        axioms={
            "range": "-pi/2 < atan(u) < pi/2",
            "below_identity": "0 < atan(u) < u or u < atan(u) < 0 or u == 0 and atan(u) == 0",
            "reciprocal": "u*v != 1 or u > 0 and atan(u) + atan(v) == pi/2"
            " or u < 0 and atan(u) + atan(v) == -pi/2",
            "sum": "u*v >= 1 or w*(1 - u*v) != u + v or atan(w) == atan(u) + atan(v)",
            "inverse": "v <= -pi/2 or v >= pi/2 or u*cos(v) != sin(v) or atan(u) == v",
        },
    ),
    "sinh": Function(smooth="True", derivative="cosh(u)", arb="sinh", direction=1),
    "cosh": Function(smooth="True", derivative="sinh(u)", arb="cosh", values="[1, oo)"),
    "tanh": Function(smooth="True", derivative="1/cosh(u)**2", arb="tanh", values="(-1, 1)", direction=1),
    "erf": Function(
        smooth="True",
        derivative="2*exp(-u**2)/sqrt(pi)",
        arb="erf",
        values="(-1, 1)",
        direction=1,
        axioms={"range": "u > 0 and 0 < erf(u) < 1 or u < 0 and -1 < erf(u) < 0 or u == 0 and erf(u) == 0"},
    ),
    "erfc": Function(
        smooth="True", derivative="-2*exp(-u**2)/sqrt(pi)", arb="erfc", values="(0, 2)", direction=-1
    ),
    "gamma": Function(
        domain="u > 0 or floor(u) != u",
        smooth="u > 0 or floor(u) != u",
        arb="gamma",
        axioms={
            "positive": "u <= 0 or gamma(u) > 0",
            "recurrence": "u <= 0 or v != u + 1 or gamma(v) == u*gamma(u)",
            "increasing": "u < 3/2 or u >= v or gamma(u) < gamma(v)",
        },
    ),
    "factorial": Function(domain="u > -1 or floor(u) != u", smooth="u > -1 or floor(u) != u"),
    "binomial": Function(
        domain="u >= 0 and floor(u) == u and floor(v) == v",
        continuous="False",
        signature="number number -> number",
        integer="always",
        axioms={
            "support": "u < 0 or floor(u) != u or floor(v) != v or 0 <= v <= u and binomial(u, v) >= 1"
            " or (v < 0 or v > u) and binomial(u, v) == 0",
            "factorials": "v < 0 or v > u or floor(u) != u or floor(v) != v"
            " or binomial(u, v) == factorial(u)/(factorial(v)*factorial(u - v))",
            "pascal": "u < 0 or floor(u) != u or floor(v) != v"
            " or binomial(u + 1, v) == binomial(u, v) + binomial(u, v - 1)",
        },
    ),
    "Abs": Function(smooth="u != 0", derivative="u/Abs(u)", integer="arguments"),
    "Min": Function(signature="number number ... -> number", integer="arguments"),
    "Max": Function(signature="number number ... -> number", integer="arguments"),
    "floor": Function(smooth="floor(u) != u", derivative="0", continuous="floor(u) != u", integer="always"),
    "ceiling": Function(smooth="floor(u) != u", derivative="0", continuous="floor(u) != u", integer="always"),
    "sign": Function(
        definition="Piecewise((1, u > 0), (-1, u < 0), (0, True))", continuous="u != 0", integer="always"
    ),
    "Heaviside": Function(definition="Piecewise((1, u > 0), (0, u < 0), (1/2, True))", continuous="u != 0"),
    "asinh": Function(definition="log(u + sqrt(u**2 + 1))"),
    "acosh": Function(definition="log(u + sqrt(u**2 - 1))", domain="u >= 1"),
    "atanh": Function(definition="(log(1 + u) - log(1 - u))/2", domain="-1 < u < 1"),
    "sech": Function(definition="1/cosh(u)"),
    "digamma": Function(
        domain="u > 0 or floor(u) != u",
        arb="digamma",
        axioms={
            "recurrence": "u <= 0 or v != u + 1 or digamma(v) == digamma(u) + 1/u",
            "bounds": "u <= 0 or log(u) - 1/u < digamma(u) < log(u) - 1/(2*u)",
            "increasing": "u <= 0 or u >= v or digamma(u) < digamma(v)",
        },
    ),
    "harmonic": Function(
        domain="u > -1 or floor(u) != u",
        axioms={
            "digamma": "u <= -1 or harmonic(u) == digamma(u + 1) - digamma(1)",
            "recurrence": "u <= -1 or v != u + 1 or harmonic(v) == harmonic(u) + 1/v",
            "bounds": "u < 1 or log(u + 1) < harmonic(u) <= 1 + log(u)",
            "increasing": "u <= -1 or u >= v or harmonic(u) < harmonic(v)",
            "sum": "u < 0 or floor(u) != u or harmonic(u) == Sum(1/k, (k, 1, u))",
        },
    ),
    "LambertW": Function(
        domain="u >= -1/E",
        smooth="u > -1/E",
        derivative="exp(-LambertW(u))/(1 + LambertW(u))",
        arb="lambertw",
        mpmath="lambertw",
        direction=1,
        axioms={
            "inverse": "u < -1/E or LambertW(u)*exp(LambertW(u)) == u and LambertW(u) >= -1",
            "unique": "v < -1 or u != v*exp(v) or LambertW(u) == v",
            "logarithm": "u <= 0 or LambertW(u) > 0 and LambertW(u) + log(LambertW(u)) == log(u)",
        },
    ),
}
