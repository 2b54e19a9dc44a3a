"""Renaming variables, swapping sides or reordering hypotheses changes no verdict."""

import json
import random

import pytest
from restatements import renamed, reordered, swapped
from support import claim_of

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.certificate import replay
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.verdicts.standard_form import standard_form

CLAIMS = [
    (claim_of("log(1 + x) <= x", "x > -1"), "proved"),
    (claim_of("sqrt(a*b) <= (a + b)/2 <= Max(a, b)", "a >= 0", "0 <= b"), "proved"),
    (claim_of("log(1/d)/n > 0", "0 < d < 1", "n >= 1", integers="n"), "proved"),
    (claim_of("Sum(k, (k, 1, n)) == n*(n + 1)/2", "n >= 0", integers="n"), "proved"),
    (claim_of("Limit(x*log(x), x, oo) == oo"), "proved"),
    (claim_of("x*z <= y*z", "x <= y", "z == y**2", "log(y) > 1"), "proved"),
    (claim_of("0 < x*y < x", "x > 0", "0 < y <= 1"), "refuted"),
    (claim_of("n >= d", "u1 > 0", "u2 > 0"), "refuted"),
    (claim_of("n >= d", "u > 0", "0 < v"), "refuted"),
    (claim_of("Lesssim(x*c, y*c)", "sqrt(c) >= 0", "0 < y < 2"), "refuted"),
    (claim_of("log(x) < 1/y + x", "x >= 0", "y > x"), "undefined"),
    (claim_of("x > y", "x < 0 < y", "y < x"), "vacuous"),
]


@pytest.mark.parametrize(("claim", "verdict"), CLAIMS)
def test_the_search_cannot_see_sides_or_the_order_of_hypotheses(claim, verdict):
    chance = random.Random(1)
    forms = {standard_form(reordered(swapped(claim, chance), chance)) for _ in range(10)}
    assert forms == {standard_form(claim)}


@pytest.mark.parametrize(("claim", "verdict"), CLAIMS)
def test_a_restatement_has_the_same_verdict_and_its_own_certificate(claim, verdict):
    chance = random.Random(2)
    for change in (reordered, swapped, renamed, swapped, renamed):
        claim = change(claim, chance)
        *_, result = decide(claim, 5)
        assert (result.verdict, result.statement) == (verdict, claim)
        replay(json.loads(result.to_json()))


def test_a_witness_is_described_with_the_sides_as_written():
    (result,) = decide(claim_of("2 < x**2", "x == 1"), 5)
    assert result.sides == (("2", "2"), ("x**2", "1"))


def test_mirroring_reads_a_formula_from_the_other_side():
    source, target = parse("x < y or (x == 1 and y >= 2)"), parse("(2 <= y and 1 == x) or y > x")
    assert state("mirroring", (source, target)).conclusion is target


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("x < y", "y < x"),
        ("x < y", "x > y"),
        ("x <= y", "y > x"),
        ("x == y", "y != x"),
        ("x < y or y < 1", "x < y and y < 1"),
        ("x < y and y < 1", "x < y and y < 1 and x < 0"),
    ],
)
def test_mirroring_refuses_any_other_change(source, target):
    with pytest.raises(Refused):
        state("mirroring", (parse(source), parse(target)))
