"""The gamma function and binomial coefficients, beyond the function table."""

from symbolic_dkl.core.semantics.meaning import instance
from symbolic_dkl.core.semantics.theorem import Statement, theorem
from symbolic_dkl.core.syntax.terms import Term


def _stated(premise: str, conclusion: str, *args: Term) -> Statement:
    return Statement((instance(premise, *args),), instance(conclusion, *args))


@theorem
def stirling(x: Term) -> Statement:
    """Stirling's formula, with bounds on its error."""
    leading = "sqrt(2*pi*u)*(u/E)**u"
    return _stated(
        "u > 0", f"{leading}*exp(1/(12*u) - 1/(360*u**3)) < gamma(u + 1) < {leading}*exp(1/(12*u))", x
    )


@theorem
def gamma_log_convex(x: Term, y: Term, weight: Term) -> Statement:
    """The logarithm of the gamma function is convex."""
    conclusion = "gamma(w*u + (1 - w)*v) <= gamma(u)**w*gamma(v)**(1 - w)"
    return _stated("u > 0 and v > 0 and 0 <= w <= 1", conclusion, x, y, weight)


@theorem
def wendel(x: Term, step: Term) -> Statement:
    """Wendel's inequality for the gamma function a fraction further on."""
    conclusion = "u*(u + v)**(v - 1)*gamma(u) <= gamma(u + v) <= u**v*gamma(u)"
    return _stated("u > 0 and 0 <= v <= 1", conclusion, x, step)


@theorem
def gamma_reflection(x: Term) -> Statement:
    """Euler's reflection formula."""
    return _stated("floor(u) != u", "gamma(1 - u) == pi/(gamma(u)*sin(pi*u)) and gamma(u)*sin(pi*u) != 0", x)


@theorem
def gamma_duplication(x: Term) -> Statement:
    """Legendre's duplication formula."""
    return _stated("u > 0", "gamma(2*u) == 2**(2*u - 1)*gamma(u)*gamma(u + 1/2)/sqrt(pi)", x)


@theorem
def gamma_recurrence(x: Term) -> Statement:
    """The gamma function's recurrence, which holds wherever the function has a value."""
    return _stated("u > 0 or floor(u) != u", "gamma(u + 1) == u*gamma(u)", x)


@theorem
def binomial_bounds(n: Term, k: Term) -> Statement:
    """The usual bounds on a binomial coefficient."""
    premise = "floor(u) == u and floor(v) == v and 1 <= v <= u"
    upper = "binomial(u, v) <= u**v/factorial(v) and binomial(u, v) < (E*u/v)**v and binomial(u, v) <= u**v"
    largest = "binomial(u, v) <= 2**(u - 1) and binomial(u, v) <= binomial(u, floor(u/2))"
    return _stated(premise, f"(u/v)**v <= binomial(u, v) and {upper} and {largest}", n, k)
