"""Hölder's inequality and its special cases. Each has a twin that one change makes false."""

import re

import pytest
from support import proves

from symbolic_dkl import check

X, Y = (f"ForAll({name}[k] > 0, (k, 1, n))" for name in "xy")
CONJUGATE = ["p > 1", "1/p + 1/q == 1"]
# The claim, its hypotheses, and the change. `S{...}` and `E{...}` stand for a sum and a mean.
STEPS = {
    "sums": (
        "S{Abs(x[k]*y[k])} <= S{Abs(x[k])**p}**(1/p)*S{Abs(y[k])**q}**(1/q)",
        CONJUGATE,
        ("q ==", "q <"),
    ),
    "means": ("E{X*Y} <= E{Abs(X)**p}**(1/p)*E{Abs(Y)**q}**(1/q)", CONJUGATE, ("q ==", "q >")),
    "constant exponents": ("Abs(E{X*Y}) <= E{X**4}**(1/4)*E{Abs(Y)**(4/3)}**(3/4)", [], ("<=", "<")),
    "cubed": ("S{x[k]**2/y[k]**2} >= S{x[k]**(2/3)}**3/T**2", ["n >= 1", X, Y, "T == S{y[k]}"], ("==", "<=")),
    "exponentials": ("E{exp(X + Y)} <= E{exp(p*X)}**(1/p)*E{exp(q*Y)}**(1/q)", CONJUGATE, ("p > 1", "p > 0")),
    "Lyapunov": ("E{Abs(X)**p}**(1/p) <= E{Abs(X)**q}**(1/q)", ["0 < p <= q"], ("p <= q", "q <= p")),
    "power means": (
        "(S{x[k]**p}/n)**(1/p) <= (S{x[k]**q}/n)**(1/q)",
        ["n >= 1", X, "0 < p < q"],
        ("/n", ""),
    ),
    "concave power": ("E{X**p} <= E{X}**p", ["X >= 0", "0 < p < 1"], ("p < 1", "p < 2")),
    "negative power": ("E{X**(-p)} >= E{X}**(-p)", ["X > 0", "p > 0"], ("p > 0", "p > -1")),
    "weights": ("S{y[k]*x[k]}**p <= S{y[k]*x[k]**p}", [X, Y, "p >= 1", "S{y[k]} == 1"], ("== 1", "== 2")),
    "Engel": (
        "Sum(1/x[k], (k, A)) >= card(A)**2",
        ["Sum(x[k], (k, A)) == 1", "ForAll(x[k] > 0, (k, A))"],
        ("== 1", "== 2"),
    ),
}


def is_proved(*formulas):
    spelled = [re.sub(r"S\{(.*?)\}", r"Sum(\1, (k, 1, n))", formula) for formula in formulas]
    spelled = [re.sub(r"E\{(.*?)\}", r"Expectation(\1)", formula) for formula in spelled]
    if "card" in formulas[0]:
        return proves(*spelled, finite_sets="A")
    random = " ".join(name for name in "XY" if name in formulas[0])
    return proves(*spelled, random=random, integers="" if random else "n")


@pytest.mark.parametrize("kind", STEPS)
def test_the_step_is_proved(kind):
    claim, given, _ = STEPS[kind]
    assert is_proved(claim, *given)


@pytest.mark.parametrize("kind", STEPS)
def test_its_false_twin_is_not(kind):
    claim, given, change = STEPS[kind]
    assert not is_proved(*(formula.replace(*change) for formula in (claim, *given)))


@pytest.mark.parametrize(("other", "holds"), [("x - y", True), ("x", False)])
def test_a_dual_norm_in_latex_takes_the_size_that_is_given(other, holds):
    claim = rf"\langle g, x - y \rangle \le \|g\|_* \|{other}\|"
    result = check(claim, [r"g, x, y \in \mathbb{R}^d"], latex=True, repairs=False)
    assert (result.verdict == "proved") is holds
