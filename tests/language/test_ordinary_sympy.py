"""SymPy's matrices and random variables are read, and every operator goes to text and SymPy and back."""

import pickle

import pytest
import sympy
from sympy import Eq, MatrixSymbol, Symbol, stats
from sympy.stats.rv import RandomSymbol

from symbolic_dkl import check
from symbolic_dkl import written as W
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.core.syntax.operators import OPERATORS
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.terms import subterms
from symbolic_dkl.language.latex.printer import to_latex
from symbolic_dkl.language.sympy_claims import claim_from
from symbolic_dkl.language.sympy_terms import to_sympy

n, d, c = Symbol("n", integer=True), Symbol("d", integer=True), Symbol("c")
A, B, X = MatrixSymbol("A", d, d), MatrixSymbol("B", d, d), MatrixSymbol("X", n, d)
u, v, y = MatrixSymbol("u", d, 1), MatrixSymbol("v", d, 1), MatrixSymbol("y", n, 1)
Y, Z = RandomSymbol(Symbol("Y")), RandomSymbol(Symbol("Z"))
f = sympy.Function("f")

DECLARED = {
    "shapes": {"A": ["d", "d"], "X": ["n", "d"], "u": ["d"], "v": ["d"], "M": ["d", "d"], "R": [1, "d"]},
    "functions": ["f", "g", "h"],
    "integers": ["t"],
    "random": ["Y", "Z"],
    "finite_sets": ["S", "T"],
    "distributions": ["P", "Q"],
    "filtrations": ["F"],
}
EVERY_OPERATOR = """
Trace(Transpose(X) @ X + c*Identity(d) - A) <= Determinant(Inverse(A) @ A**t) + entry(A, 1, t) + entry(u, 1)
PSD(outer(u, v) - diag(u)) or PD(sqrt(A)) or Symmetric(M[t] @ A) or A == ZeroMatrix(d, d)
norm(A) + norm(A, 'fro') + norm(u, 3) + norm(A @ u, oo) + norm(R @ Ones(d)) >= lambda_min(A) - lambda_max(-A)
Smooth(f, L) and Lipschitz(f, L) and StronglyConvex(f, L) and Norm(f) and inner(grad(f, u), v) <= dual_norm(f, u)
Convex(Lambda(x, x)) and Concave(g) and Continuous(g) and Differentiable(g) and g(1) > 0 and Convex(g)
PSD(hessian(h[t], u)) and Smooth(h[t], 1)
Sum(a[k], (k, Union(S, T))) <= Product(a[k], (k, Intersection(S, FiniteSet(1, t)))) + card(Complement(S, Integers(1, t)))
Member(t, S) and Subset(S, T) and Member(x, H) and Exists(a[k] > 0, (k, S)) and Exists(z > 0, z)
Sup(inner(u, v), (u, norm(u) <= 1)) >= Inf(a[k], (k, S))
Expectation(Y, Z) + Variance(Y, F[t]) + Expectation(Y, Z, F[t]) <= Probability(Y > 0, Z > 0)
Known(Y, F[t]) and Independent(Y, F[t]) and Subset(F[t], Generated(Z[i], (i, 1, t)))
Independent(Z[i], (i, 1, t)) and IID(Z[i], (i, S)) and Normal(Y, 0, 1) and SubGaussian(Y, 1) and Distributed(Y, P)
Expectation(g(x), (x, P)) + Variance(g(x), (x, P)) + Probability(g(x) > 0, (x, Q)) <= KL(Q, P) + TV(Q, P)
Lesssim(Sum(a[k], (k, 1, t)), Integral(g(x), (x, 0, 1)))
""".strip().splitlines()  # noqa: E501


def claim_of(source):
    return read_claim({"claim": source, **DECLARED})


def test_the_examples_hold_every_operator():
    shown = {node.op for source in EVERY_OPERATOR for node in subterms(claim_of(source).goal)}
    added = {op for op, row in OPERATORS.items() if row.form is not Form.SPECIAL and (row.latex or row.word)}
    assert added - shown <= {"size"}


@pytest.mark.parametrize("source", EVERY_OPERATOR)
def test_each_operator_reads_back_from_text_and_from_sympy(source):
    claim = claim_of(source)
    assert read_claim(claim.record()) == claim
    expr = to_sympy(claim.goal)
    back = claim_from(expr, **DECLARED).goal
    assert str(back).replace(" and True", "") == str(claim.goal)
    assert str(expr) and sympy.latex(expr) and "#" not in to_latex(claim.goal)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        (
            Eq((A * B).T, B.T * A.T, evaluate=False),
            "Transpose(B) @ Transpose(A) == Transpose(B) @ Transpose(A)",
        ),
        (Eq(u.T * A * v, v.T * u), "inner(u, A @ v) == inner(v, u)"),
        (Eq(y.T * X, u.T), "Transpose(X) @ y == u"),
        (Eq(u * v.T * A, 2 * u * u.T * v * v.T), "outer(u, Transpose(A) @ v) == 2*inner(u, v)*outer(u, v)"),
        (Eq((A + c * sympy.Identity(d)).I, A / c - B), "Inverse(c*Identity(d) + A) == -B + A/c"),
        (sympy.Trace(A**2) >= sympy.Determinant(A) + A[0, 1] * u[0, 0], None),
        (Eq(X * u, sympy.ZeroMatrix(n, 1)), "X @ u == 0*Ones(n)"),
        (sympy.Q.positive_definite(A), "PD(A)"),
        (W.PSD(W.Expectation(A) @ B - W.outer(u, u)), "PSD(Expectation(A) @ B - outer(u, u))"),
        (W.norm(A * u, 1) <= W.norm(A, "fro"), "norm(A @ u, 1) <= norm(A, 'fro')"),
        (W.And(W.Smooth(f, c), W.inner(W.grad(f, u), v) > 0), "Smooth(f, c) and inner(grad(f, u), v) > 0"),
        (stats.Expectation(Y**2) >= stats.Variance(Y), "Expectation(Y**2) >= Variance(Y)"),
        (stats.Probability(Y > 1, Z > 0) <= 1, "Probability(Y > 1, Z > 0) <= 1"),
        (stats.Expectation(Y, Z) <= c, "Expectation(Y, Z) <= c"),
        (
            stats.Expectation(Y, Z > 0) <= c,
            "Expectation(Piecewise((Y, Z > 0), (0, True)))/Probability(Z > 0) <= c",
        ),
        (stats.Covariance(Y, Z) <= c, "Expectation((Y - Expectation(Y))*(Z - Expectation(Z))) <= c"),
        (Symbol(r"\sigma_w") <= Symbol(r"\hat{R}_{n}"), "sigma_w <= R_hat_n"),
    ],
    ids=str,
)
def test_ordinary_sympy_is_read(claim, source):
    found = claim_from(claim)
    if source is None:
        assert {"entry(A, 1, 2)", "entry(u, 1)", "Trace(A**2)"} <= set(map(str, subterms(found.goal)))
    else:
        assert str(found.goal) == source


def test_our_own_words_can_be_pickled():
    expr = W.KL(*W.symbols("P Q")) + W.Expectation(f(c), (c, Symbol("P")))
    assert pickle.loads(pickle.dumps(expr)) == expr


def test_a_random_variable_brings_its_law_and_its_independence():
    s = Symbol("s", positive=True)
    G, sign = stats.Normal("G", 1, s), stats.Rademacher("r")
    assert set(claim_from(stats.Expectation(G * sign) <= 0).record()["given"]) - {"Independent(r, G)"} >= {
        *("s > 0", "Normal(G, 1, s**2)", "r == 1 or r == -1", "Probability(r == 1) == 1/2"),
    }
    assert "Independent" in str(claim_from(stats.Expectation(G * sign) <= 0).given)
    assert "0 <= U" in claim_from(stats.Uniform("U", 0, 1) + c > 0).record()["given"]


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (stats.Poisson("N", 1) > c, "the law of N is not read"),
        (stats.Normal("G", Y, 1) > c, "the law of G is not read"),
        (stats.Normal("G", 0, 1) > stats.Normal("G", 0, 2), "two different random variables"),
        (sympy.Trace(MatrixSymbol("C", d + 1, d + 1)) > 0, r"C has the size d \+ 1"),
        (W.norm(W.Transpose(X) @ u) > 0, r"the d by n matrix Transpose\(X\), the vector u of size d"),
        (Symbol(r"\eta") > Symbol("eta"), "two different symbols are named eta"),
        (W.norm(A) > W.norm(MatrixSymbol("A", n, n)), "two different symbols are named A"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_what_would_be_misread_is_refused(claim, message):
    with pytest.raises(ClaimError, match=message):
        claim_from(claim)


def test_symbols_name_shapes_and_a_users_name_wins_over_a_new_word():
    C, w, m = W.symbols("C w m")
    assert claim_from(W.norm(C @ w) >= 0, shapes={C: (m, m), w: m}).record()["shapes"]["C"] == ["m", "m"]
    own = claim_from(sympy.Function("Trace")(Symbol("KL")) >= Symbol("card"))
    assert (own.goal.args[0].op, own.declared.functions) == ("apply", ("Trace",))


def test_a_hypothesis_that_arrives_as_true_never_causes_a_refutation():
    p, x = Symbol(r"\sigma_w", positive=True), Symbol("x")
    assert check(p + 1 / p >= 2, given=[p > 0], timeout=30).verdict == "proved"
    assert check(p + 1 / p >= 3, given=[p > 0], repairs=False, timeout=30).verdict == "refuted"
    for lost in (check(x**2 > 0, [x != 0], timeout=30), check("sigma_w > 0", [p > 0], timeout=30)):
        assert lost.verdict == "unknown" and "arrived as True" in lost.notes[0]


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        ("Smooth(f, L)", r"f \text{ is } L\text{-smooth}"),
        ("Norm(f)", r"f \text{ is a norm}"),
        ("grad(h[t], u) == hessian(f, u) @ v", r"\nabla h_{t}(u) = \nabla^{2} f(u) v"),
        ("dual_norm(f, u) > entry(A @ u, 1)", r"\lVert u \rVert_{f^{*}} > (A u)_{1}"),
        ("Expectation(Y, Z, F[t]) > 0", r"\mathbb{E}[Y \mid Z, F_{t}] > 0"),
    ],
)
def test_latex_shows_no_variable_that_the_text_does_not(source, latex):
    assert to_latex(claim_of(source).goal) == latex
