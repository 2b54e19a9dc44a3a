"""Steps that follow a recurrence, or one equation. Each is proved with the left choice in `«a¦b»` alone."""

import re

import pytest

from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.verdicts.certification import prove_within

BEFORE = "(i, 0, n - 1)"
GRAM = "ForAll(U[i + 1] == U[i] + outer(x[i], x[i]), (i, 1, n)) | ForAll(norm(x[i]) <= L, (i, 1, n))"
STEPS = {
    "a fixed rate": f"a[n] == q**n*a[0] + Sum(q**(n - «1 - ¦»i)*c[i], {BEFORE}) | q > 0"
    f" | ForAll(a[i + 1] == q*a[i] + c[i], {BEFORE})",
    "changing rates": f"a[n] <= Product(q[i], {BEFORE})*a[0]"
    f" + Sum(Product(q[k], (k, i«+ 1¦», n - 1))*c[i], {BEFORE}) | ForAll(q[i] >= 0, i)"
    f" | ForAll(a[i + 1] <= q[i]*a[i] + c[i], {BEFORE})",
    "time as an argument": f"w(n) == w(0) «-¦+» h*Sum(g(i), {BEFORE})"
    f" | ForAll(w(i + 1) == w(i) - h*g(i), {BEFORE})",
    "momentum": "u[n] == (1 - b)*Sum(b**(n - i)*x[i], (i, 1, n)) | b > 0 | norm(u[0]) == «0¦1»"
    " | ForAll(u[i] == b*u[i - 1] + (1 - b)*x[i], (i, 1, n))",
    "a trace": f"Trace(U[n])/d <= (Trace(U[1]) + n*L«**2¦»)/d | {GRAM}",
    "a volume": "log(Determinant(V)/Determinant(r*Identity(d))) <= «d*¦»log(1 + n*L**2/(d*r)) | r > 0"
    " | V == r*Identity(d) + Sum(outer(x[i], x[i]), (i, 1, n)) | ForAll(norm(x[i]) <= L, (i, 1, n))",
    "the norm of an equation": "sqrt(inner(u, V @ u)) == norm(Inverse(V) @ x «-¦+» r*z) | PD(V)"
    " | sqrt(V) @ u == Inverse(V) @ x - r*z",
    "a likely event": "Expectation(sqrt(X)) >= «sqrt(r)¦r»*(1 - h) | r >= 0 | X >= 0"
    " | Probability(sqrt(r) <= sqrt(X) <= b) >= 1 - h",
    "a bounded function": "Lesssim(Sum(Abs(f(a[i])*c[i]), (i, 1, n)), Sum(Abs(c[i])«¦**2», (i, 1, n)))"
    " | M > 0 | ForAll(Abs(f(a[i])) <= M, (i, 1, n))",
}
NAMES = {
    "integers": ["n"],
    "functions": ["f", "g", "w"],
    "random": ["X"],
    "constants": ["M"],
    "shapes": {**{name: ["d"] for name in "guwxz"}, **{name: ["d", "d"] for name in "UV"}},
}


@pytest.mark.parametrize("name", STEPS)
def test_a_step_is_proved_and_its_slip_is_not(name):
    found = []
    for choice in (r"\1", r"\2"):
        goal, *given = re.sub("«(.*?)¦(.*?)»", choice, STEPS[name]).split(" | ")
        found.append(prove_within(read_claim({"claim": goal, "given": [*given, "n >= 1"], **NAMES}), 5000))
    assert [result and result.verdict for result in found] == ["proved", None]
