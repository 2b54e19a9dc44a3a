"""Recognising the integrals of the core's table, up to a constant factor."""

from symbolic_dkl.core.syntax.terms import ONE, OO, PI, ZERO, E, Term, call, term
from symbolic_dkl.core.theorems.classical_integrals import CLASSICAL
from symbolic_dkl.prover.engine.monomials import power
from symbolic_dkl.prover.engine.shapes import plus, times
from symbolic_dkl.prover.procedures.integrals.integration import Evaluated, Integration
from symbolic_dkl.prover.procedures.integrals.monomials import Algebra, Monomial

# The entry, the factor in front of it, and its parameters.
Match = tuple[str, Term, dict[str, Term]]
TWO = term(2)


def classical(problem: Integration) -> Evaluated | None:
    matcher = {ONE: _on_unit_interval, OO: _on_half_line, PI / 2: _on_quarter_turn}.get(problem.b)
    if problem.a is not ZERO or matcher is None:
        return None
    product = problem.algebra.factors(problem.f)
    if (match := matcher(problem.algebra, product)) is None:
        return None
    name, weight, values = match
    arguments = tuple(problem.algebra.tidy(values[p.name]) for p in CLASSICAL[name].parameters())
    if (fact := problem.routine.apply(name, arguments)) is None:
        return None
    integral, value = fact.formula.args[1].args
    return problem.combination([(times(product.weight, weight), Evaluated(integral, value, fact.proof))])


def _binomial(algebra: Algebra, f: Term) -> tuple[Term, Term, Term] | None:
    """b, a and p, if f is b + a*x**p."""
    parts = [
        Monomial(algebra.tidy(part.weight), part.powers) for part in algebra.collected(algebra.monomials(f))
    ]
    constant = plus(*(part.weight for part in parts if not part.powers))
    match [part for part in parts if part.powers and part.weight is not ZERO]:
        case [part] if list(part.powers) == [algebra.x]:
            return constant, part.weight, part.powers[algebra.x]
    return None


def _on_unit_interval(algebra: Algebra, f: Monomial) -> Match | None:
    s, rest = f.powers.get(algebra.x, ZERO), f.without(algebra.x).powers
    if len(rest) != 1 or E in rest:
        return None
    ((base, q),) = rest.items()
    match algebra.collected(algebra.monomials(base)):
        case [part] if part.powers == {call("log", algebra.x): ONE}:
            return "logarithmic_gamma_integral", power(algebra.tidy(-part.weight), q), {"s": s, "q": q}
    if (binomial := _binomial(algebra, base)) and algebra.tidy(binomial[0] + binomial[1]) is ZERO:
        return "beta_integral", power(binomial[0], q), {"s": s, "p": binomial[2], "q": q}
    return None


def _on_quarter_turn(algebra: Algebra, f: Monomial) -> Match | None:
    sine, cosine = call("sin", algebra.x), call("cos", algebra.x)
    if f.powers == {call("log", sine): ONE}:
        return "log_sine_integral", ONE, {}
    if f.without(sine, cosine).powers:
        return None
    return "wallis_integral", ONE, {"p": f.powers.get(sine, ZERO), "q": f.powers.get(cosine, ZERO)}


def _on_half_line(algebra: Algebra, f: Monomial) -> Match | None:
    s, rest = f.powers.get(algebra.x, ZERO), f.without(algebra.x, E).powers
    if (exponent := _binomial(algebra, f.powers[E]) if E in f.powers else (ZERO, ZERO, ONE)) is None:
        return None
    weight, rate, degree = power(E, exponent[0]), -exponent[1], exponent[2]
    wave = next((base for base, n in rest.items() if base.op in ("sin", "cos") and n is ONE), None)
    line = None if wave is None else algebra.polynomial(wave.args[0])
    others = [(_binomial(algebra, base), q) for base, q in rest.items() if base is not wave]
    if wave is not None and not (line and len(line) == 2 and line[0] is ZERO):
        return None
    match wave and wave.op, others, line:
        case None, [], _ if E in f.powers:
            return "gamma_integral", weight, {"s": s, "a": rate, "p": degree}
        case None, [((b, a, p), q)], _ if E not in f.powers:
            name = "reflection_integral" if q.value == -1 else "half_line_beta_integral"
            return name, ONE, {"s": s, "a": a, "b": b, "p": p, "q": q}
        case "sin", [], [_, speed] if s.value == -1 and degree is ONE:
            return "dirichlet_integral", weight, {"a": rate, "b": speed}
        case "cos", [], [_, speed] if s is ZERO and degree is TWO:
            return "gaussian_fourier_integral", weight, {"a": rate, "b": speed}
        case "cos", [((b, a, p), q)], [_, speed] if (s, p, q, rate.value) == (ZERO, TWO, -ONE, ZERO.value):
            return "cauchy_fourier_integral", ONE, {"a": a, "q": b, "b": speed}
    return None
