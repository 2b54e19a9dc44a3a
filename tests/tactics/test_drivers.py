"""The drivers learn an operator from its rows alone. Here they are given as a user's own."""

import pytest

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.checker.options import A_PROOF_STEP
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.certificate import replay
from symbolic_dkl.core.semantics.claim import read_claim

SQUARE = {"shapes": {"A": ["d", "d"], "B": ["d", "d"]}}
OVER = {"functions": ["f", "g"], "distributions": ["P"]}
TRACE = [
    {"claim": "Trace(a*A + b*B) == a*Trace(A) + b*Trace(B)", "tags": ["linear"], **SQUARE},
    {"claim": "Trace(Identity(d)) == d", "tags": ["rewrite"], "integers": ["d"]},
    {"claim": "Trace(A) >= 0", "given": ["PSD(A)"], "tags": ["sign"], **SQUARE},
    {"claim": "PSD(A + B)", "given": ["PSD(A)", "PSD(B)"], "tags": ["backward"], **SQUARE},
]
F, G, BOTH = (f"Expectation({body}, (x, P))" for body in ("f(x)", "g(x)", "a*f(x) + b*g(x)"))
MEAN = [
    {"claim": f"{BOTH} == a*{F} + b*{G}", "tags": ["linear"], **OVER},
    {"claim": f"{BOTH} < oo", "given": [f"{F} < oo", f"{G} < oo"], "tags": ["finite"], **OVER},
    {"claim": "Expectation(c, (x, P)) < oo", "tags": ["finite"], **OVER},
    {"claim": "Expectation(c, (x, P)) == c", "tags": ["rewrite"], **OVER},
    {"claim": f"{F} <= {G}", "given": ["ForAll(f(x) <= g(x), x)"], "tags": ["congruence"], **OVER},
]
LIPSCHITZ = [
    {
        "claim": "Abs(f(x) - f(y)) <= L*norm(x - y)",
        "given": ["Lipschitz(f, L)"],
        "on": ["f(x)", "f(y)"],
        "functions": ["f"],
        "vectors": ["x", "y"],
    }
]
NAMES = {
    "integers": ["n", "T"],
    "shapes": {"M": ["n", "n"], "N": ["n", "n"], "K": ["n", "n"]},
    "functions": ["h", "k", "loss"],
    "vectors": ["w", "v"],
    "distributions": ["Q"],
}


def result_of(rows, line):
    claim, *given = line.split("; ")
    cites = [{"name": f"law {place}", "source": "a book", **row} for place, row in enumerate(rows)]
    stated = read_claim({"claim": claim, "given": given, **NAMES})
    results = decide(stated, 1, A_PROOF_STEP.with_hints({"cites": cites}, stated))
    return next(results)


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        (TRACE, "Trace(2*M - N/3 + c*Identity(n)) == 2*Trace(M) - Trace(N)/3 + c*n"),
        (TRACE, "Sum(Trace(M[t] + N)**2, (t, 1, T)) == Sum((Trace(N) + Trace(M[t]))**2, (t, 1, T))"),
        (TRACE, "c**2*Trace(M + N + K) >= 0; PSD(M); PSD(K); PSD(N)"),
        (
            MEAN,
            "Expectation(2*k(z) - c, (z, Q)) == 2*Expectation(k(y), (y, Q)) - c",
        ),
        (
            MEAN,
            "2*Expectation(h(z)*k(z), (z, Q)) <= Expectation(h(z)**2, (z, Q)) + Expectation(k(z)**2, (z, Q))",
        ),
        (
            MEAN,
            "Sum(Expectation(h(t, z), (z, Q)), (t, 1, T)) <= T; T >= 1"
            "; ForAll(ForAll(h(t, z) <= 1, z), (t, 1, T))",
        ),
        (
            LIPSCHITZ,
            "loss(w, z) <= loss(v, z) + G*D; Lipschitz(Lambda(w, loss(w, z)), G); G >= 0; norm(v - w) <= D",
        ),
        (LIPSCHITZ, "Sum(h(w[t]) - h(v), (t, 1, T)) <= G*Sum(norm(w[t] - v), (t, 1, T)); Lipschitz(h, G)"),
    ],
)
def test_rows_are_all_that_an_operator_needs(rows, line):
    result = result_of(rows, line)
    assert result.verdict == "proved"
    assert replay(result.record()) == result.trusts


def test_a_result_names_what_it_cites_and_replay_needs_that():
    rows = [{**TRACE[2], "says": "the sign of a trace"}, TRACE[1]]
    result = result_of(rows, "Trace(M) >= 0; PSD(M)")
    assert [theorem["name"] for theorem in result.cites] == ["law 0"]
    assert "granted:law 0" in result.trusts and "the sign of a trace (a book)" in str(result)
    with pytest.raises(Refused, match="law 0"):
        replay({**result.record(), "cites": []})
