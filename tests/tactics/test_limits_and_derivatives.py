"""Claims with Limit and Derivative terms, from text to a replayed certificate."""

import pytest
from support import claim_of, verdict

from symbolic_dkl.core.kernel.rules import sequent, verify
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.syntax.logic import negation
from symbolic_dkl.prover.engine.context import Effort
from symbolic_dkl.prover.procedures.limits import limit_of
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.certification import hypotheses


def judged(text):
    claim, *given = text.split(";")
    return verdict(claim, *given, integers="n", functions="f")


@pytest.mark.parametrize(
    "text",
    [
        "Limit(t**k*exp(-c*t), t, oo) == 0; c > 0",
        "Limit(n*g**n, n, oo) == 0; Abs(g) < 1",
        "Limit((tan(x) - sin(x))/x**3, x, 0) == 1/2",
        "Limit((1 - x)*tan(pi*x/2), x, 1) == 2/pi",
        "Limit(((a**p + b**p)/2)**(1/p), p, 0) == sqrt(a*b); a > 0; b > 0",
        "Limit(log(1 + exp(b*x))/b, b, oo) == Max(x, 0)",
        "Limit(log(binomial(2*n, n))/n, n, oo) == log(4)",
        "Limit(n*sin(2*pi*sqrt(n**2 + 1)), n, oo) == pi",
        "Limit(x*floor(1/x), x, 0) == 1",
        "Limit(floor(sin(x)/x), x, 0) == 0",
        "Limit(x*(2 + sin(x)**2), x, oo) == oo",
        "Limit(exp(x)*(exp(1/x - exp(-x)) - exp(1/x)), x, oo) == -1",
        "Limit(Limit(x/(x + y), y, oo), x, oo) == 0",
        "Limit(Sum(k**2, (k, 1, n))/n**3, n, oo) == 1/3",
        "Limit(Integral(exp(-t**2), (t, 0, x))/x, x, 0) == 1",
        "Limit(f(x)**2 + 1/x, x, oo) == 9; Limit(f(x), x, oo) == 3",
        "Derivative(x*log(x), x, 3) == -1/x**2; x > 0",
        "Derivative(Derivative(x**2*exp(x*y), x), y) == (3*x**2 + x**3*y)*exp(x*y)",
        "Derivative(Max(x, 0)**2, x) == 2*Max(x, 0)",
        "Subs(Derivative(Piecewise((x**2*sin(1/x), x != 0), (0, True)), x), x, 0) == 0",
        "Derivative(Integral(exp(t**3), (t, 0, x**2)), x) == 2*x*exp(x**6)",
        "Derivative(Sum((x - k)**2, (k, 1, n)), x) == Sum(2*(x - k), (k, 1, n)); n >= 1",
        "Derivative(f(x)**2, x) == 6*f(x); Derivative(f(x), x) == 3",
    ],
)
def test_true_claims_are_proved(text):
    assert judged(text) == "proved"


@pytest.mark.parametrize(
    "text",
    [
        "Limit((1 - cos(x))/x**2, x, 0) == 1",
        "Limit(1/x, x, 0, '-') == oo",
        "Limit(a*x/(a*x + 3), x, oo) == 1",
        "Limit(g**n, n, oo) == 0; 0 <= g <= 1",
        "Derivative(tanh(x), x) == 1 + tanh(x)**2",
    ],
)
def test_false_claims_are_refuted(text):
    assert judged(text) == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        "Limit(Abs(x)/x, x, 0) == 1",
        "Limit(1/x, x, 0) == oo",
        "Limit(sin(x**3), x, -oo) == 0",
        "Limit(1/x**2, x, 0) == 0",
        "Limit(x*log(x), x, 0) == 0",
        "Limit(sin(1/x), x, 0) == 0",
        "Limit((-1)**n, n, oo) == 1",
        "Derivative(Abs(x), x) <= 1",
        "Derivative(x*Abs(x), x, 2) <= 2",
    ],
)
def test_what_does_not_exist_is_undefined(text):
    assert judged(text) == "undefined"


@pytest.mark.parametrize("text", ["Limit(tan(x)/x**2, x, oo) == 0", "Limit(sin(x)/sin(x), x, oo) == 1"])
def test_gaps_that_recur_disprove_a_limit(text):
    claim = claim_of(text)
    goal = negation(meaning(claim.goal))
    proof = hypotheses(claim, new_search(20_000), Effort.ROUTINE).prove(goal)
    assert proof is not None
    verify(proof, sequent(goal))


def limit_under(limit, *given):
    claim = claim_of(f"{limit} == 0", *given)
    context = hypotheses(claim, new_search(20_000), Effort.ROUTINE)
    return context, limit_of(context, claim.goal.args[0])


def test_limit_of_joins_cases_that_agree():
    context, (value, fact) = limit_under("Limit(x**a + x**b, x, 0, '+')", "a > 0", "b > 0")
    assert value.value == 0
    verify(fact.proof, sequent(fact.formula, *context.facts))


def test_limit_of_gives_nothing_when_cases_differ():
    assert limit_under("Limit(x**a, x, oo)")[1] is None
