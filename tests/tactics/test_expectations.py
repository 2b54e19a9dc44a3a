"""Claims about expectations, variances and independent terms."""

import pytest
from support import claim_of, verdict

from symbolic_dkl.core.kernel.rules import sequent, verify
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.certification import within

SIGNS = "ForAll(s[i]**2 == 1, (i, 1, n))"
CENTRED = "ForAll(Expectation(s[i]) == 0, (i, 1, n))"
ORTHOGONAL = "ForAll(ForAll(i == j or Expectation(s[i]*s[j]) == 0, (j, 1, n)), (i, 1, n))"
PAIRWISE = "ForAll(ForAll(Independent(s[i], s[j]), (j, i + 1, n)), (i, 1, n))"
NAMES = {"random": "X Y Z U V s", "vectors": "U V u w", "integers": "n", "functions": "f"}

TRUE = [
    ("Expectation(2*X + 3) == 2*Expectation(X) + 3",),
    ("Expectation(a*X - Y/2) == a*Expectation(X) - Expectation(Y)/2",),
    ("Expectation(X) <= c", "X <= Y + Z", "Expectation(Y) + Expectation(Z) <= c"),
    ("Expectation(X*Y) <= (Expectation(X**2) + Expectation(Y**2))/2",),
    ("Expectation(X) > 0", "X > 0"),
    ("Expectation((X - c)**2) == Variance(X) + (Expectation(X) - c)**2",),
    ("Variance(a*X + b) == a**2*Variance(X)",),
    ("Variance(X) <= Expectation((X - c)**2)",),
    ("Variance(X + Y) <= 2*Variance(X) + 2*Variance(Y)",),
    ("Variance(X - Y) == Variance(X) + Variance(Y)", "Independent(X, Y)"),
    ("Variance(X) <= (b - a)**2/4", "a <= X <= b"),
    ("Variance(X) <= Expectation(X)*(1 - Expectation(X))", "0 <= X <= 1"),
    ("Expectation(exp(t*(X + Y))) == Expectation(exp(t*X))*Expectation(exp(t*Y))", "Independent(X, Y)"),
    ("Expectation(X*Y*Z) == Expectation(X)*Expectation(Y)*Expectation(Z)", "Independent(Z, X, Y)"),
    ("Expectation(X)**2 <= Expectation(X**2)",),
    ("Expectation(X*Y)**2 <= Expectation(X**2)*Expectation(Y**2)",),
    ("Expectation(Abs(X*Y)) <= sqrt(Expectation(X**2))*sqrt(Expectation(Y**2))",),
    ("Expectation(Abs(X - Expectation(X))) <= sqrt(Variance(X))",),
    ("Abs(Expectation(X) - Expectation(Y)) <= Expectation(Abs(X - Y))",),
    ("exp(t*Expectation(X)) <= Expectation(exp(t*X))",),
    ("log(Expectation(exp(t*X))) >= t*Expectation(X)",),
    ("Expectation(log(X)) <= log(Expectation(X))", "X > 0"),
    ("Expectation(sqrt(X)) <= sqrt(Expectation(X))", "X >= 0"),
    ("Expectation(1/X) >= 1/Expectation(X)", "X > 0"),
    ("Max(Expectation(X), 0) <= Expectation(Max(X, 0))",),
    ("Max(Expectation(X), Expectation(Y)) <= Expectation(Max(X, Y))",),
    ("Expectation(X)**3 <= Expectation(X**3)", "X >= 0"),
    ("Expectation(X**2)**2 <= Expectation(X**4)",),
    ("f(Expectation(X)) <= Expectation(f(X))", "Convex(f)"),
    (
        "Expectation(exp(t*X)) <= (b*exp(t*a) - a*exp(t*b))/(b - a)",
        "a <= X <= b",
        "a < b",
        "Expectation(X) == 0",
    ),
    ("Expectation(exp(t*X)) == cosh(t)", "X**2 == 1", "Expectation(X) == 0"),
    ("Expectation(exp(t*X)) == cosh(t)", "Abs(X) == 1", "Probability(X == 1) == 1/2"),
    ("Variance(X) == p*(1 - p)", "X == 0 or X == 1", "Expectation(X) == p"),
    ("Expectation(Sum(a[i]*s[i], (i, 1, n))) == 0", CENTRED),
    ("Expectation(Abs(Sum(s[i], (i, 1, n)))) <= sqrt(n)", "n >= 1", SIGNS, ORTHOGONAL),
    ("Variance(Sum(s[i], (i, 1, n))) == Sum(Variance(s[i]), (i, 1, n))", PAIRWISE),
    ("Expectation(norm(U)) <= sqrt(Expectation(norm(U)**2))",),
    ("norm(Expectation(U)) <= Expectation(norm(U))",),
    ("Expectation(norm(U - Expectation(U))**2) == Expectation(norm(U)**2) - norm(Expectation(U))**2",),
    (
        "Expectation(norm(w - a*U)**2) <= norm(w)**2 - 2*a*inner(w, u) + a**2*G**2",
        "Expectation(U) == u",
        "norm(U) <= G",
    ),
    ("t*Expectation(Piecewise((1, X >= t), (0, True))) <= Expectation(X)", "X >= 0"),
    ("Expectation(Sum(s[i], (i, 1, n))/n) == m", "n >= 1", "ForAll(Expectation(s[i]) == m, (i, 1, n))"),
    (
        "Expectation(Sum(s[i], (i, 1, n))) <= n*B",
        "n >= 1",
        "ForAll(s[i] <= B, (i, 1, n))",
        "ForAll(s[i] >= 0, (i, 1, n))",
    ),
    ("Expectation(Sum(s[i], (i, 1, n))) == Sum(Expectation(s[i]), (i, 1, n))",),
    (
        "Expectation(Sum(s[i], (i, 1, n))**2) == n",
        "n >= 1",
        "ForAll(Abs(s[i]) == 1, (i, 1, n))",
        "ForAll(Probability(s[i] == 1) == 1/2, (i, 1, n))",
        PAIRWISE,
    ),
    (
        "Expectation(norm(Sum(s[i]*u[i], (i, 1, n)))) <= sqrt(Sum(norm(u[i])**2, (i, 1, n)))",
        SIGNS,
        CENTRED,
        PAIRWISE,
    ),
    (
        "Expectation((X - Y)**2) == 2*Variance(X)",
        "Independent(X, Y)",
        "Expectation(X) == Expectation(Y)",
        "Variance(X) == Variance(Y)",
    ),
    (
        "Expectation((X + Z - Y)**2) == Expectation((X - Y)**2) + Variance(Z)",
        "Independent(X, Y, Z)",
        "Expectation(Z) == 0",
    ),
    ("Variance(X) == Expectation(X**2) - Expectation(X)**2",),
    ("Variance(X) <= Expectation(X**2)",),
    ("Variance(X) <= B**2", "Abs(X) <= B"),
    ("Variance(X) <= 1/4", "0 <= X", "X <= 1"),
    ("Expectation(X**2) <= B*Expectation(X)", "0 <= X <= B"),
    ("Expectation(exp(t*X)) <= 1 + Expectation(X)*(exp(t) - 1)", "0 <= X <= 1"),
    ("Expectation(exp(t*X)) >= 1", "Expectation(X) == 0"),
    ("log(Expectation(exp(t*X))) <= Expectation(exp(t*X)) - 1",),
    ("Expectation(X*log(X)) >= Expectation(X)*log(Expectation(X))", "X > 0"),
    ("Expectation(X)*Expectation(1/X) >= 1", "X > 0"),
    ("Expectation(log(1 + X)) <= log(1 + Expectation(X))", "X >= 0"),
    ("Expectation(Min(X, Y)) <= Min(Expectation(X), Expectation(Y))",),
    ("Expectation(inner(U, V)) == inner(Expectation(U), Expectation(V))", "Independent(U, V)"),
    (
        "Expectation(norm(U + V)**2) == Expectation(norm(U)**2) + Expectation(norm(V)**2)",
        "Independent(U, V)",
        "Expectation(V) == 0",
    ),
    ("Expectation(norm(U)**2) <= norm(u)**2 + v", "Expectation(U) == u", "Expectation(norm(U - u)**2) <= v"),
    ("Expectation(X*Y) <= sqrt(Expectation(X**2)*Expectation(Y**2))",),
    ("Expectation(X*Piecewise((1, X > t), (0, True))) <= sqrt(Expectation(X**2)*Probability(X > t))",),
    ("Expectation(Abs(X + Y)) <= Expectation(Abs(X)) + Expectation(Abs(Y))",),
    ("Expectation(Z*X) == 0", "Independent(Z, X)", "Expectation(Z) == 0", "Abs(X) <= 1"),
    ("Expectation(Abs(X))**2 <= Expectation(X**2)",),
    ("Expectation((X - Expectation(X))*(Y - Expectation(Y)))**2 <= Variance(X)*Variance(Y)",),
    ("Expectation(X) <= log(Expectation(exp(t*X)))/t", "t > 0"),
    ("Expectation(exp(t*(X - Expectation(X)))) == exp(-t*Expectation(X))*Expectation(exp(t*X))",),
    ("Expectation(Sup(Abs(s[j]), (j, 1, n))) <= Sum(Expectation(Abs(s[j])), (j, 1, n))", "n >= 1"),
]
FALSE = [
    ("Expectation(X*Y) == Expectation(X)*Expectation(Y)",),
    ("Expectation(X*Y*Z) == 0", "Independent(X, Y)", "Independent(X, Z)", "Expectation(X) == 0"),
    ("Expectation(1/X) <= 1/Expectation(X)", "X > 0"),
    ("Expectation(X)**3 <= Expectation(X**3)",),
    ("Variance(X) <= (b - a)**2/5", "a <= X <= b"),
    ("Expectation(Sum(s[i], (i, 1, n))**2) == n", "n >= 1", SIGNS, CENTRED),
]


@pytest.mark.parametrize("claim", TRUE, ids=lambda claim: claim[0])
def test_true_claims_are_proved(claim):
    assert verdict(*claim, **NAMES) == "proved"


@pytest.mark.parametrize("claim", FALSE, ids=lambda claim: claim[0])
def test_false_claims_are_not(claim):
    assert verdict(*claim, **NAMES) != "proved"


@pytest.mark.parametrize(
    ("written", "wanted", "follows"),
    [
        ("(X - c)**2", "X", True),
        ("X**2 + Y**2", "X*Y", True),
        ("X + Y", "X", False),
        ("c*X", "X", False),
        ("X", "X**2", False),
    ],
)
def test_existence_is_derived_and_never_assumed(written, wanted, follows):
    claim = claim_of(f"Expectation({written}) > Expectation({wanted})", **NAMES)
    known, goal = map(converges, claim.goal.args)
    search = new_search(5000)
    context = Context(search, search.nothing_known, Effort.ROUTINE).assuming(known)
    proof = within(search, 5000, lambda: context.prove(goal))
    assert (proof is not None) == follows
    if proof:
        verify(proof, sequent(goal, known))
