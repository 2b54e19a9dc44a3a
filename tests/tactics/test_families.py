"""Sums of families, recurrences and convex functions."""

import pytest
from family_claims import FALSE, TRUE, record

from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.verdicts.certification import prove_within


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name):
    assert prove_within(read_claim(record(TRUE[name])), 35_000)


@pytest.mark.parametrize("name", FALSE)
def test_the_search_finds_no_proof_of_a_false_claim(name):
    assert prove_within(read_claim(record(FALSE[name])), 1500) is None
