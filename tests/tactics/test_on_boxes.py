"""Proof by enclosures: each true bound is proved and replayed, and a slightly wrong one is not."""

import pytest
from support import claim_of

from symbolic_dkl.core.kernel.rules import sequent, verify
from symbolic_dkl.core.semantics.meaning import defined, meaning
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.terms import FALSE
from symbolic_dkl.prover.engine.context import Context, Effort, Known
from symbolic_dkl.prover.procedures.boxes import on_boxes
from symbolic_dkl.prover.strategy import new_search

STEPS = 35_000


def attempt(claim, given, goal=None, effort=Effort.EXHAUSTIVE):
    """Whether the tactic proves it, and the steps that it spent."""
    read = claim_of(claim, *filter(None, given.split(";")), integers="n", functions="f")
    facts = [
        part for formula in (*map(meaning, read.given), defined(read.goal)) for part in conjuncts(formula)
    ]
    search, goal = new_search(STEPS), goal or read.goal
    proof = on_boxes(Context(search, Known().extended(facts), effort), goal)
    if proof is not None:
        verify(proof, sequent(goal, *facts))
    return proof is not None, STEPS - search.steps


# A claim with a gap, what makes it true, what makes it false, and the hypotheses.
BOUNDS = {
    "approximation": ("Abs(exp(x) - 1 - x - x**2/2) <= {}", "1.671/10**7", "1.670/10**7", "Abs(x) <= 1/100"),
    "two variables": (
        "sin(x + y) + (x - y)**2 - 1.5*x + 2.5*y >= {}",
        "-2.92",
        "-2.91",
        "-1.5 <= x <= 4; -3 <= y <= 3",
    ),
    "circle": ("3*s + 4*c*exp(-x) <= {}", "5.01", "4.99", "s**2 + c**2 == 1; 0 <= x <= 10"),
    "edge of a domain": ("sqrt(x)*log(x) > {}", "-0.74", "-0.73", "x > 0"),
    "tight at 0 and infinity": ("atan(x) > 3*x/(1 + {}*sqrt(1 + x**2))", "2", "1.999", "x > 0"),
    "tight to high order": ("sin(x) <= x - x**3/6 + x**5/{}", "120", "120.001", "x >= 0"),
    "tight at E": ("log(x) {} x/E", "<=", "<", "x > 0"),
    "tight at 1/E": ("x**x {} exp(-1/E)", ">=", ">", "x > 0"),
    "tight at pi/2": ("sin(x) {} 2*x/pi", ">=", ">", "0 < x <= pi/2"),
    "pole": ("tan(x) > {}*x/(pi**2 - 4*x**2)", "8", "8.001", "0 < x < pi/2"),
    "branch point": ("acos(x) >= sqrt({}*(1 - x))", "2", "2.001", "0 <= x <= 1"),
    "removable singularity": ("sinh(x)/x < (2 + cosh(x))/{}", "3", "3.001", "x != 0"),
    "far crossing": ("exp(x) > x**10/{}", "460000", "450000", "x >= 0"),
    "tail of erfc": ("erfc(x) > 2/sqrt(pi)*exp(-x**2)/(x + sqrt(x**2 + {}))", "2", "1.99", "x >= 0"),
    "Stirling": ("factorial(n) <= sqrt(2*pi*n)*(n/E)**n*exp(1/({}*n))", "12", "12.001", "n >= 1"),
    "integers only": ("n**(1/n) <= {}", "3**(1/3)", "1.442", "n >= 1"),
    "periodic": ("sin(x) + cos(x) {} sqrt(2)", "<=", "<", ""),
    "periodic hypothesis": ("sin(x) + cos(x) > {}", "-1.01", "-0.99", "cos(x) >= 0"),
    "solved equation": ("log(1 + x) <= {}*x/y", "1", "0.999", "y**2 == 1 + x; y > 0; x >= 0"),
    "linear equation": ("exp(y) {} 1 - x", "<=", "<", "x < 1; (x - 1)*y == x"),
    "one product": ("log({}*n/delta) <= 3*log(n/delta)", "4", "4.1", "n >= 2; 0 < delta < 1"),
    "opaque part": ("tanh(f(x)) <= {}*f(x)", "1", "0.999", "f(x) >= 0"),
    "inner function": ("log(log(x)) <= log(x)/{}", "E", "2.72", "x > 1"),
    "never equal": ("exp(x) != x**{}", "2", "3", "x >= 0"),
}


@pytest.mark.parametrize("kind", BOUNDS)
def test_a_true_bound_is_proved_and_a_false_one_is_not(kind):
    claim, true, false, given = BOUNDS[kind]
    assert attempt(claim.format(true), given)[0]
    assert not attempt(claim.format(false), given)[0]


def test_contradictory_facts():
    assert attempt("x > 0", "x > 0; sin(x) >= x", FALSE)[0]
    assert not attempt("x > 0", "x >= 0; sin(x) >= x", FALSE)[0]


def test_a_curve_of_equality_is_given_up_early():
    proved, steps = attempt("exp(x) + exp(y) >= 2*exp((x + y)/2)", "0 <= x <= 1; 0 <= y <= 1")
    assert not proved and steps < STEPS / 10


def test_routine_effort_is_brief():
    proved, steps = attempt(
        "sqrt(x + y) <= sqrt(x) + sqrt(y) + 0.01", "0 <= x <= 1; 0 <= y <= 1", effort=Effort.ROUTINE
    )
    assert not proved and steps < 250
