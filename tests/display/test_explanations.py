"""An explanation tells the certificate, and nothing that is not in it."""

import subprocess
import sys
from dataclasses import replace

import pytest
from support import decided

from symbolic_dkl import check
from symbolic_dkl.core.algebra.smt import Problem
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.core.semantics.theorem import THEOREMS
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.display.explain import axioms, phrases
from symbolic_dkl.display.explain.tidy import tidy
from symbolic_dkl.language.sympy_terms import to_sympy
from symbolic_dkl.verdicts.result import Result, Support


@pytest.mark.parametrize(
    ("claim", "given", "words"),
    [
        ("log(1 + x) <= x", ["x > -1"], "concavity of log at 1 (log(1 + x) <= x)"),
        ("Integral(1/t, (t, 1, x)) == log(x)", ["x > 1"], "antiderivative log(t)"),
        ("Sum(2**k, (k, 0, n)) < 2**(n + 1)", ["n >= 0"], "telescope"),
        ("x >= a*log(x)", ["a > 0", "x > 0", "x >= 2*a*log(a)"], "derivative 1 - a/t is non-negative"),
        ("cosh(x) <= exp(x**2/2)", [], "Case x <= -4."),
        ("Product(1 + 1/k**2, (k, 1, n)) <= 5 - 5/(n + 1)", ["n >= 1"], "by induction on n"),
        ("x > 0", ["x > 0"], "immediate from the hypotheses"),
        ("x > 5", ["x > 1", "x < 0"], "No point meets all the hypotheses"),
        ("x/x == 1", [], "Take x == 0.\nThe claim has no meaning there: x/x divides by zero."),
        ("2 + 2 == 5", [], "The left side is 4 and the right side is 5"),
    ],
)
def test_it_names_the_idea(claim, given, words):
    assert words in str(decided(claim, *given, integers="n").explain())


def test_it_follows_the_certificate_and_not_the_claim():
    by_algebra = decided("log(1 + x) <= x", "log(1 + x) <= x - 1")
    assert by_algebra
    assert "concavity" not in str(by_algebra.explain())
    with pytest.raises(ValueError, match="no certificate"):
        replace(by_algebra, certificate=None).explain()


def test_the_cases_of_a_lemma_do_not_pass_for_those_of_the_claim():
    lines = decided("factorial(n) >= 2**(n - 1)", "n >= 1", integers="n").explain().lines
    cases = [line for line in lines if "the expansion" in str(line)]
    assert cases
    assert all(line.depth for line in cases)


def test_only_a_proof_is_set_as_a_proof():
    assert decided("x**2 >= 0").explain().latex().startswith(r"\begin{proof}")
    claim = read_claim({"claim": "x_1 > 0"})
    told = Result(claim, "supported", r"x_1 & \input{y} 5%", support=Support(30, 50)).explain()
    assert "not a proof" in str(told)
    assert r"\begin{proof}" not in told.latex()
    assert r"x\_1 \& \textbackslash{}input\{y\} 5\%" in told.latex()


def test_every_theorem_and_axiom_has_words():
    assert all(schema.__doc__ and " " in phrases.summary(name) for name, schema in THEOREMS.items())
    tables = (phrases.BOOKKEEPING, phrases.SELF_CONTAINED, phrases.ANNOUNCED, phrases.SENTENCES)
    assert set(phrases.OPENINGS).union(*tables) <= set(THEOREMS)
    names = [f"{function}.{key}" for function, entry in FUNCTIONS.items() for key in entry.axioms]
    assert [name for name in names if "standard property" in axioms.axiom_name(name)] == []


@pytest.mark.parametrize("name", axioms.INEQUALITIES)
def test_a_quoted_inequality_follows_from_its_axiom(name):
    function, _, key = name.partition(".")
    problem = Problem(parse(axioms.INEQUALITIES[name]), (), (), "smt")
    for fact in (FUNCTIONS[function].axioms[key], FUNCTIONS[function].domain):
        problem.assume(parse(fact))
    if function == "exp":
        problem.assume(parse("exp(u) > 0 and exp(u)*exp(-u) == 1"))
    assert problem.is_certainly_unsatisfiable()


@pytest.mark.parametrize(
    ("source", "tidied"),
    [
        ("-1*a*(1/t) + 1 - 0", "1 - a/t"),
        ("27*4*t**3*x**0", "108*t**3"),
        ("-(a - b)", "b - a"),
        ("x*t/t + log(1) + exp(0)", "x + 1"),
        ("x/(-2*y)", "-(x/(2*y))"),
        ("6597/5000", "1.3194"),
    ],
)
def test_tidying_keeps_the_value(source, tidied):
    assert str(tidy(parse(source))) == tidied
    assert (to_sympy(parse(source)) - to_sympy(parse(tidied))).doit().simplify() == 0


def test_the_command_explains():
    def run(*flags):
        command = [sys.executable, "-m", "symbolic_dkl", "check", "log(1 + x) <= x", "--given", "x > -1"]
        return subprocess.run([*command, *flags], capture_output=True, text=True)

    assert "concavity of log" in run("--explain").stdout
    assert r"$\log(1 + x) \le x$" in run("--explain-latex").stdout
    assert "choose one" in run("--explain", "--json").stderr


def test_a_proof_states_what_it_takes_to_be_finite():
    result = check("Expectation(X + 1) > Expectation(X)", random="X")
    assert str(result.explain()).startswith("Assume that Expectation(X + 1) and Expectation(X) are finite.\n")
