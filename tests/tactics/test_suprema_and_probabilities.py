"""Claims about suprema and probabilities. Each is written `claim; hypothesis; ...`."""

import re
from pathlib import Path

import pytest

from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.verdicts.certification import prove_within

TRUE = Path(__file__).with_name("suprema_and_probabilities.txt").read_text().splitlines()
FALSE = [
    "Sup(f(h), (h, H)) + Sup(g(h), (h, H)) <= Sup(f(h) + g(h), (h, H))",
    "Sup(f(h), (h, H)) < 1; ForAll(f(h) < 1, (h, H))",
    "Sup(c*f(h), (h, H)) == c*Sup(f(h), (h, H))",
    "Sup(x[j], (j, 1, m)) <= 1; ForAll(x[j] <= 1, (j, 1, m))",
    "Sup(x[j], (j, 1, m)) >= x[k]; m >= 1",
    "Sup(j, (j, 1, oo)) >= 0",
    "Probability(X >= t) <= Expectation(X)/t; t > 0",
    "Probability(X >= t) <= Probability(X > t)",
    "Probability(X > 0 and Y > 0) == Probability(X > 0)*Probability(Y > 0)",
    "X > 0; Probability(X > 0) >= 1/2",
]


def proof_of(line, steps):
    claim, *given = line.split("; ")
    names, called = set(re.findall(r"\w+", line)), set(re.findall(r"(\w+)\(", line))
    declared = {
        "integers": names & {"m", "n", *(["k"] if "[k]" in line else [])},
        "functions": called & set("fgFZW"),
        "vectors": names & set("vw"),
        "random": names & set("XYZW"),
    }
    lists = {kind: sorted(chosen) for kind, chosen in declared.items()}
    return prove_within(read_claim({"claim": claim, "given": given, **lists}), steps)


@pytest.mark.parametrize("line", TRUE)
def test_it_is_proved(line):
    assert proof_of(line, 35_000)


@pytest.mark.parametrize("line", FALSE)
def test_it_is_not_proved(line):
    assert proof_of(line, 1000) is None


def test_the_explanation_names_the_union_bound():
    line = next(line for line in TRUE if line.startswith("Probability(Sup(Z[j], (j, 1, m)) > t) <= m*d"))
    assert "union bound" in str(proof_of(line, 35_000).explain())
