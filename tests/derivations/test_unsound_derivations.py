"""Citations that clash or hold only almost surely, and models with irrational values or guards."""

import pytest

from symbolic_dkl import written as w
from symbolic_dkl.derivations import (
    Argued,
    Cited,
    ForEvery,
    Have,
    Model,
    Quantity,
    Statement,
    Theorem,
    holds_in,
    verify,
)

a, b, c, t, K = w.symbols("a b c t K")
i = w.symbols("i", integer=True)
X = w.symbols("X", random=True)
U, V, hit = (Quantity(name, "a draw", random=True) for name in ("U", "V", "hit"))
Q = Quantity("Q", "a reciprocal", lambda x: 1 / w.number(x))
same = Quantity("same", "whether two numbers are equal", lambda x, y: x == y)


def outcome(statement):
    (report,) = verify([Theorem("lemma", "", statement)])
    return report.printed.parts[0]


def with_slack(formula):
    return w.Or(formula, w.number(1) < 0)


@pytest.mark.parametrize(
    "shape",
    [
        lambda x: w.Abs(U(K) - x) > 0,
        lambda x: w.Ne(U(K), x),
        lambda x: 1 / (U(K) - x) ** 2 >= 0,
        lambda x: w.Piecewise((1, w.Eq(U(K), x)), (0, True)) <= 0,
        lambda x: w.Eq(hit(x), 0),
    ],
)
def test_what_holds_almost_surely_for_each_number_is_not_used_at_a_random_one(shape):
    def used_at(value, **options):
        density = Argued("density", shape(c), argument="U has a density", **options)
        return outcome(Statement(with_slack(shape(value)), proof=[density(c=value)]))

    assert used_at(2 * a).status == used_at(V(K), surely=True).status == "argued"
    assert (report := used_at(V(K))).status == "gap" and "only almost surely for each c" in report.reason


def test_neither_a_lemma_nor_a_for_every_gets_round_that():
    density = Cited("density", w.Abs(U(K) - c) > 0, source="U has a density")
    lemma = Statement(with_slack(w.Abs(U(K) - b) > 0), proof=[density(c=b)])
    for value, status in ((a, "proved"), (V(K), "gap")):
        assert outcome(Statement(w.Abs(U(K) - value) / 3 > 0, proof=[lemma(b=value)])).status == status
    each = ForEvery("each", t, [], [density(c=t)])
    assert "almost surely" in outcome(Statement(w.ForAll(w.Abs(U(K) - t) > 0, t), proof=[each])).reason


def test_a_mean_has_a_null_set_of_its_own_for_each_number():
    def mean(x):
        return w.Expectation(w.log(w.Abs(U(K) - x))) <= w.Abs(x)

    for proof in (
        [ForEvery("each", t, [], [Cited("each", mean(c), source="a book")(c=2 * t)])],
        [Cited("all", w.ForAll(mean(c * t), t), source="a book")(c=2)],
    ):
        report = outcome(Statement(w.ForAll(mean(2 * t), t), proof=proof))
        assert report.status == "gap" and "surely=True" in report.reason


def test_countably_many_null_sets_are_left_out_together():
    nonzero = Cited("nonzero", w.Abs(U(i)) > 0, source="each has a density")
    N = w.symbols("N", integer=True, random=True)
    assert outcome(Statement(w.Abs(U(N)) ** 2 > 0, proof=[nonzero(i=N)])).status == "proved"


@pytest.mark.parametrize(("claim", "status"), [(a > 50, "refuted"), (Q(a) > Q(a) + 1, "gap")])
@pytest.mark.parametrize("four", [3 + w.number(1), b])
def test_citations_that_clash_at_equal_arguments_prove_nothing(claim, status, four):
    grows, small = Cited("grows", Q(a) >= a, source="a book"), Cited("small", Q(a) <= 2, source="a book")
    proof = [Have("first", Q(4) > 3, by=grows(a=4)), Have("last", claim, by=["first", small(a=four)])]
    assert outcome(Statement(claim, [w.Eq(b, 4)], proof=proof)).status == status


def test_a_false_citation_proves_no_false_statement_about_numbers():
    misprint = Cited("misprint", w.And(a <= Q(a), Q(a) <= a**2), source="a book")
    report = outcome(Statement(b**4 >= b**2, proof=[misprint(a=b**2)]))
    assert report.status == "refuted" and "an assumption that it rests on is false" in report.reason


def test_an_infinite_mean_is_a_case_of_a_hypothesis():
    either = w.Or(w.Eq(w.Expectation(X**2), w.oo), w.Eq(X, 0))
    assert outcome(Statement(w.Eq(X, 0), [either, w.Expectation(X**2) <= 1])).status == "proved"
    assert outcome(Statement(w.Eq(X, 0), [either])).status != "proved"


SIGN = {"Probability": ["1/3", "2/3"], "X": [1, -1]}


@pytest.mark.parametrize(
    ("claim", "values", "expected"),
    [
        (w.Independent(w.exp(X**2), X), SIGN, True),
        (w.Independent(w.exp(X), X), SIGN, False),
        (w.Independent(w.log(w.exp(X)) - X, X), SIGN, True),
        (same.holds(w.sqrt(a), a / w.sqrt(a)), {"a": 2}, True),
        (same.holds(w.sqrt(a) ** 2, a), {"a": 2}, True),
        (same.holds(w.sqrt(a), w.sqrt(a + b)), {"a": 2, "b": "1e-60"}, False),
        (w.Piecewise((1, w.And(a > 0, b > w.log(a))), (0, True)) >= 0, {"a": -2, "b": 0}, True),
        (w.Not(w.And(a > 0, Q(b) - Q(b) > w.log(a))), {"a": -2, "b": 1}, True),
        (w.Piecewise((Q(a), a > 0), (0, True)) >= 0, {"a": 0}, True),
        (w.Piecewise((Q(1), w.log(a) > 0), (0, True)) >= 0, {"a": 0}, False),
        (w.Or(w.Eq(a, 0), Q(a) > 0), {"a": 0}, True),
        (w.Not(w.ForAll(Q(1) / (i - 1) > 0, (i, 0, 1))), {}, False),
    ],
)
def test_a_model_has_the_meaning_of_a_claim(claim, values, expected):
    assert holds_in(Statement(claim), Model(**values)) is expected
