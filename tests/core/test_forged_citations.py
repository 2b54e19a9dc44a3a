"""A row gives nothing without each of its guards, and a user's true theorem gives nothing false."""

import pytest
from support import claim_of

from symbolic_dkl import library
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.certificate import Certificate, accept
from symbolic_dkl.core.kernel.rows import AXIOMS, Row
from symbolic_dkl.core.kernel.rules import Proof, sequent, verify
from symbolic_dkl.core.semantics.meaning import meaning, truth
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.terms import call, canonical
from symbolic_dkl.library.citations import cited_rows

ASSUMPTION = Proof("assumption")
TRUSTED = [row for row in library.all_rows() if library.is_among(row, AXIOMS)]


@pytest.mark.parametrize("row", TRUSTED, ids=lambda row: row.name)
def test_a_row_is_refused_without_each_guard(row):
    premises, conclusion = row.statement.premises, row.statement.conclusion
    proof = Proof("apply", ("row", row.name, ()), (ASSUMPTION,) * len(premises))
    verify(proof, sequent(conclusion, *premises))
    for guard in row.claim.given:
        # That a mean is finite says nothing but that it is defined.
        parts = {*map(canonical, conjuncts(truth(guard)) or conjuncts(meaning(guard)))}
        with pytest.raises(Refused):
            verify(proof, sequent(conclusion, *(p for p in premises if canonical(p) not in parts)))


def citing(row, old, new):
    premises, conclusion = row.statement.premises, row.statement.conclusion
    children = (Proof("granted", (row.name,)), *(ASSUMPTION,) * len(premises))
    return Certificate("proved", Proof("lemma", (row.name, premises, conclusion, ((old, new),)), children))


def test_what_holds_almost_surely_for_each_value_is_not_cited_at_a_random_one():
    record = {"name": "no atoms", "claim": "X != t", "given": ["Normal(X, 0, 1)"], "random": ["X"]}
    false = claim_of("X != X", "Normal(X, 0, 1)", random="X")
    row = Row("no atoms", record)
    with pytest.raises(ClaimError, match="null set for each t"):
        accept(false, citing(row, *row.claim.goal.args[::-1]), {row.name: row})
    with pytest.raises(ClaimError, match="null set for each t"):
        cited_rows([record])
    assert cited_rows([{**record, "claim": "Probability(X != t) == 1"}])


def test_a_rate_is_not_cited_at_terms_that_are_no_constants():
    record = {"name": "scaling", "claim": "Lesssim(K*x, x)", "given": ["x > 0"], "constants": ["K"]}
    with pytest.raises(ClaimError, match="a rate cannot be cited"):
        cited_rows([record])


def test_uncountably_many_null_sets_are_not_left_out():
    claim = claim_of("ForAll(X != t, t)", "ForAll(Probability(X != t) == 1, t)", random="X")
    t, event = claim.goal.bound, claim.goal.args[0]
    each = Proof("apply", ("instance", claim.given[0], t), (ASSUMPTION, ASSUMPTION))
    here = Proof("apply", ("this_outcome", call("Surely", event)), (Proof("almost_surely", (), (each,)),))
    one = claim_of("X != t", *map(str, claim.given), random="X")
    accept(one, Certificate("proved", here))
    with pytest.raises(Refused, match="uncountably many"):
        accept(claim, Certificate("proved", Proof("fix", (t,), (here,))))
