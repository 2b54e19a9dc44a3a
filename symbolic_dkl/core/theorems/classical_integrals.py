"""Definite integrals that have no elementary antiderivative: Euler's, and a few of Fourier type.

Each entry is claim text in some of the parameters a, b, p, q and s.
"""

from typing import NamedTuple

from symbolic_dkl.core.semantics.theorem import Statement, register, require
from symbolic_dkl.core.syntax.parser import template
from symbolic_dkl.core.syntax.terms import Term, infinity, substitute, variables
from symbolic_dkl.core.theorems.integrals import has_value


class Classical(NamedTuple):
    title: str
    integral: str
    conditions: str
    value: str

    def parameters(self) -> list[Term]:
        return sorted(variables(template(self.integral)), key=lambda parameter: parameter.name)


CLASSICAL = {
    "gamma_integral": Classical(
        "Euler's integral for the gamma function.",
        "Integral(x**s*exp(-a*x**p), (x, 0, oo))",
        "a > 0 and (s + 1)*p > 0",
        "gamma((s + 1)/p)/(Abs(p)*a**((s + 1)/p))",
    ),
    "logarithmic_gamma_integral": Classical(
        "Euler's integral for the gamma function, in its logarithmic form.",
        "Integral(x**s*(-log(x))**q, (x, 0, 1))",
        "s > -1 and q > -1",
        "gamma(q + 1)/(s + 1)**(q + 1)",
    ),
    "beta_integral": Classical(
        "Euler's beta integral.",
        "Integral(x**s*(1 - x**p)**q, (x, 0, 1))",
        "s > -1 and p > 0 and q > -1",
        "gamma((s + 1)/p)*gamma(q + 1)/(p*gamma((s + 1)/p + q + 1))",
    ),
    "reflection_integral": Classical(
        "Euler's beta integral on the half line, with the reflection formula.",
        "Integral(x**s/(b + a*x**p), (x, 0, oo))",
        "a > 0 and b > 0 and 0 < s + 1 < p",
        "pi*(b/a)**((s + 1)/p)/(b*p*sin(pi*(s + 1)/p))",
    ),
    "half_line_beta_integral": Classical(
        "Euler's beta integral on the half line.",
        "Integral(x**s*(b + a*x**p)**q, (x, 0, oo))",
        "a > 0 and b > 0 and p > 0 and 0 < s + 1 < -p*q",
        "b**q*(b/a)**((s + 1)/p)*gamma((s + 1)/p)*gamma(-q - (s + 1)/p)/(p*gamma(-q))",
    ),
    "wallis_integral": Classical(
        "Euler's beta integral in its trigonometric form.",
        "Integral(sin(x)**p*cos(x)**q, (x, 0, pi/2))",
        "p > -1 and q > -1",
        "gamma((p + 1)/2)*gamma((q + 1)/2)/(2*gamma((p + q)/2 + 1))",
    ),
    "log_sine_integral": Classical(
        "Euler's log-sine integral.", "Integral(log(sin(x)), (x, 0, pi/2))", "True", "-pi*log(2)/2"
    ),
    "dirichlet_integral": Classical(
        "Dirichlet's integral, with exponential damping.",
        "Integral(exp(-a*x)*sin(b*x)/x, (x, 0, oo))",
        "a >= 0 and b != 0",
        "pi*b/(2*Abs(b)) - atan(a/b)",
    ),
    "gaussian_fourier_integral": Classical(
        "The Fourier transform of a Gaussian.",
        "Integral(exp(-a*x**2)*cos(b*x), (x, 0, oo))",
        "a > 0",
        "sqrt(pi/a)*exp(-b**2/(4*a))/2",
    ),
    "cauchy_fourier_integral": Classical(
        "The Fourier transform of the Cauchy density.",
        "Integral(cos(b*x)/(q + a*x**2), (x, 0, oo))",
        "a > 0 and q > 0",
        "pi*exp(-Abs(b)*sqrt(q/a))/(2*a*sqrt(q/a))",
    ),
}


def _register(name: str, entry: Classical) -> None:
    def schema(values: tuple[Term, ...]) -> Statement:
        parameters = entry.parameters()
        require(
            len(values) == len(parameters) and not any(map(infinity, values)), f"{name} takes other values"
        )
        chosen = dict(zip(parameters, values, strict=True))
        integral, conditions, value = (substitute(template(source), chosen) for source in entry[1:])
        return Statement((conditions,), has_value(integral, value))

    schema.__doc__ = entry.title
    register(name, schema)


for _name, _entry in CLASSICAL.items():
    _register(_name, _entry)
