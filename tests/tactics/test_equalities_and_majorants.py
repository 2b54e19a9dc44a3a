import pytest

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.checker.options import A_PROOF_STEP
from symbolic_dkl.language.sympy_claims import claim_from

TOTAL = "Sum(s[i]*p[i], (i, 1, n))"
NAMES = {"functions": ["f", "g"], "random": ["s"], "vectors": ["p", "w"], "integers": ["n"]}


@pytest.mark.parametrize(
    ("claim", "given", "needed"),
    [
        ("f(g(a), g(g(a))) <= 1", ["f(b, c) <= 1", "g(a) == b"], "g(b) == c"),
        (
            f"Expectation(norm({TOTAL})**3) < oo",
            ["ForAll(s[i] >= -2, (i, 1, n))"],
            "ForAll(s[i] <= 1, (i, 1, n))",
        ),
        (
            f"Expectation(Sup(inner(w, {TOTAL}), (w, norm(w) <= B))) < oo",
            ["B >= 0"],
            "ForAll(s[i]**2 == 1, (i, 1, n))",
        ),
    ],
)
def test_it_is_proved_with_the_last_hypothesis_only(claim, given, needed):
    def is_proved(hypotheses):
        return bool(next(decide(claim_from(claim, hypotheses, **NAMES), 2, A_PROOF_STEP)))

    assert is_proved([*given, needed])
    assert not is_proved(given)
