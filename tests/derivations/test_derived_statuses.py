import json
from dataclasses import replace
from fractions import Fraction

import pytest

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.kernel.certificate import replay
from symbolic_dkl.derivations import (
    Argued,
    Cases,
    Chain,
    Cited,
    ForEvery,
    Have,
    Hypothesis,
    Induction,
    Link,
    Model,
    Quantity,
    Statement,
    Step,
    Theorem,
    holds_in,
    verify,
)
from symbolic_dkl.written import Abs, Eq, Integral, Sum, log, sqrt, symbols

F, G, eps, x, t, A = symbols("F G eps x t A")
n, k = symbols("n k", integer=True)
size = Quantity("size", "how many members a class has", len, integer=True)
N = Quantity("N", "how many cells of width eps it meets", lambda F, eps: len({f // eps for f in F}))
U = Quantity("U", "a complexity")
depth = Quantity("depth", "the cover at a depth")

not_empty = Cited("not-empty", N(F, eps) >= 1, given=[eps > 0], source="a book")
own_cover = Cited("own-cover", N(F, eps) <= size(F), given=[eps > 0], source="a book")


def outcome(statement):
    (report,) = verify([Theorem("result", "A result", statement)], timeout=2)
    return report.printed.parts[0]


def entropy(cover=own_cover, slack=1, given=(eps > 0,)):
    chain = Chain(
        log(N(F, eps / 2)),
        Link("tangent", "<=", N(F, eps / 2) - 1, by=not_empty(eps=eps / 2)),
        Link("cover", "<=", size(F) - 1, by=cover(eps=eps / 2)),
    )
    return Statement(log(N(F, eps / 2)) <= size(F) - slack, given, proof=[chain])


def test_a_chain_is_derived_and_its_steps_replay():
    lemma = Theorem("lemma", "Entropy", entropy())
    doubled = Statement(
        log(N(G, 1 / (2 * x))) < size(G),
        [x > 0],
        proof=[Have("same", Eq(N(G, 1 / (2 * x)), N(G, 1 / x / 2))), lemma.printed(F=G, eps=1 / x)],
    )
    (report,) = verify([Theorem("theorem", "More", doubled)])
    assert report.printed.status == "proved", report.printed.parts[0].reason
    assert (report.depends_on, report.printed.rests_on) == (("lemma",), ("not-empty", "own-cover"))
    record = json.loads(json.dumps(report.to_json()))
    checked = [step for step in record["printed"]["steps"] if step["role"] != "instance"]
    assert {step["role"] for step in checked} == {"step", "side", "conclusion"}
    for step in checked:
        replay(step)
        assert step["id"].startswith("theorem/") and step["place"].startswith(__file__)


def test_argued_is_inherited():
    lemma = entropy(Argued("own-cover", own_cover.claim, own_cover.given, argument="Each has one cell."))
    assert outcome(Statement(log(N(F, eps / 2)) < size(F), [eps > 0], proof=[lemma])).status == "argued"


@pytest.mark.parametrize(
    ("statement", "culprit"),
    [
        (entropy(slack=2), "conclusion"),
        (entropy(given=[eps >= 0]), "tangent/not-empty/needs-1"),
        (entropy(Cited("weak", N(F, eps) <= size(F) + 1, [eps > 0], source="a book")), "step cover"),
        (entropy(Statement(own_cover.claim, own_cover.given, name="open")), "rests on open"),
        (entropy(given=[eps > 0, x > 1, x < 0]), "contradict"),
        (Statement(own_cover.claim, own_cover.given), "no proof"),
    ],
)
def test_a_gap_names_what_fails(statement, culprit):
    report = outcome(statement)
    assert report.status == "gap" and culprit in report.reason and not report.as_expected


def test_contradictory_instances_prove_nothing():
    small = Cited("small", N(F, eps) <= 0, source="a misprint")
    proof = [Have("anything", U(F) <= 0, by=[small, not_empty])]
    assert outcome(Statement(U(F) <= 0, [eps > 0], proof=proof)).status == "gap"


def test_the_core_has_the_last_word(monkeypatch):
    monkeypatch.setattr("symbolic_dkl.derivations.planning.is_among", lambda *formulas: True)
    report = outcome(entropy(slack=2))
    assert report.status == "gap" and "do not reach" in report.reason


def test_a_refuted_premise_leaves_a_gap():
    false = Cited("false", N(F, eps) <= size(F) - 1, [eps > 0], source="", counterexample=Model(F=[0], eps=1))
    assert "false, whose status is refuted" in outcome(entropy(false)).reason


def test_only_a_model_of_the_hypotheses_refutes():
    false = Statement(N(F, eps) <= 1, [eps >= 1], counterexample=Model(F=[0, 5], eps=1))
    assert outcome(false).status == "refuted"
    assert outcome(replace(false, counterexample=Model(F=[0, 5], eps="1/2"))).status == "gap"
    assert outcome(replace(false, counterexample=Model(F=[0], eps=1))).status == "gap"


def test_a_statement_without_quantities_is_its_own_step():
    assert outcome(Statement(x**2 >= x, [x >= 1])).status == "proved"
    assert outcome(Statement(x**2 >= x, proof=[Have("true", x**2 >= 0)])).status == "refuted"


def test_asides_are_no_premises():
    aside = Step("result/slip", "x**2 >= x", expect="refuted")
    (report,) = verify([Theorem("result", "A result", entropy(), asides=[aside])])
    assert report.as_expected and report.printed.asides[0].verdict == "refuted"


def test_cases():
    above = Cited("above", U(x) <= x, [x > 0], source="")
    below = Cited("below", U(x) <= -x, [x <= 0], source="")
    proved = Statement(U(x) <= Abs(x), proof=[Cases("sign", x > 0, [above], [below])])
    assert outcome(proved).status == "proved"
    assert "sign/otherwise" in outcome(replace(proved, proof=[Cases("sign", x > 0, [above], [above])])).reason


def by_induction(start):
    first = Cited("first", depth(1, eps) <= 1 / eps, [eps > 0], source="")
    further = Cited("further", depth(n + 1, eps) <= depth(n, eps / 2), [n >= 1, eps > 0], source="")
    step = Chain(
        depth(n + 1, eps),
        Link("peel", "<=", depth(n, eps / 2), by=further),
        Link("below", "<=", 2**n / (eps / 2), by=Hypothesis(eps=eps / 2)),
    )
    return Statement(
        depth(n, eps) <= 2**n / eps, [n >= start, eps > 0], proof=[Induction(n, 1, [first], [step])]
    )


def test_induction():
    report = outcome(by_induction(1))
    assert report.status == "proved", report.reason
    assert "step start" in outcome(by_induction(0)).reason


def test_integrands_are_compared_at_every_point():
    integral = Cited("integral", U(F) <= Integral(log(N(F, t)), (t, 0, A)), [A > 0], source="")
    cover = Cited("cover", N(F, eps) <= A / eps, [eps > 0, eps <= A], source="")
    pointwise = Have("bound", log(N(F, t)) <= log(A / t), by=[not_empty(eps=t), cover(eps=t)])
    chain = Chain(
        U(F),
        Link("entropy", "<=", Integral(log(N(F, t)), (t, 0, A)), by=integral),
        Link("compare", "<=", Integral(log(A / t), (t, 0, A)), by="radius"),
        Link("value", "==", A),
    )
    proof = [ForEvery("radius", t, [t > 0, t < A], [pointwise]), chain]
    (report,) = verify([Theorem("result", "", Statement(U(F) <= A, [A > 0], proof=proof))])
    assert report.printed.status == "proved", report.printed.parts[0].reason


@pytest.mark.parametrize(
    "instance",
    [
        Cited("same", N(F, eps) <= size(F), source="")(),
        Cited("renamed", N(G, x) <= size(G), source="")(G=F, x=eps + 0),
        Argued("restated", 2 * size(F) - 2 * N(F, eps) > 0, argument="")(),
    ],
)
def test_a_statement_may_not_assume_itself(instance):
    with pytest.raises(ClaimError, match="assumes itself"):
        outcome(Statement(N(F, eps) <= size(F), [eps > 0], proof=[instance]))


def test_cycles_and_duplicate_ids_are_refused():
    first, second = entropy(), entropy()
    one = Theorem("one", "", first, repaired=Statement(U(F) <= 0, [eps > 0], proof=[second]))
    two = Theorem("two", "", second, repaired=Statement(U(F) <= 0, [eps > 0], proof=[first]))
    with pytest.raises(ClaimError, match="rest on each other"):
        verify([one, two])
    with pytest.raises(ClaimError, match="the id one is also used"):
        verify([Theorem("one", "", entropy()), Theorem("one", "", entropy())])
    with pytest.raises(ClaimError, match="the id not-empty is also used"):
        outcome(entropy(replace(own_cover, id="not-empty")))


@pytest.mark.parametrize(
    ("item", "message"),
    [
        (Have("a", x > 0, by="b"), "no earlier step is named b"),
        (not_empty(delta=1), "has no name delta"),
        (Hypothesis(), "belongs in the step"),
        (Chain(x, Link("a", "<=", 1), Link("b", ">", 0)), "cannot turn"),
        (ForEvery("a", eps, [], [not_empty]), "needs a new variable"),
        (Have("a", Quantity("U", "another")(F) <= 0), "two different quantities"),
        (Step("a", "x > 0"), "cannot be part of a proof"),
    ],
)
def test_a_malformed_proof_names_its_place(item, message):
    with pytest.raises(ClaimError, match=rf"test_derived_statuses.py:\d+: .*{message}"):
        outcome(Statement(U(F) <= eps, proof=[item]))


def test_holds_in():
    assert holds_in(own_cover, Model(F=[0, 1, 2], eps=Fraction(3, 2))) is True
    assert holds_in(own_cover, Model(F=[0], eps=0)) is None
    assert holds_in(not_empty, Model(F=[], eps=1)) is False
    assert holds_in(Statement(log(size(F)) <= 1), Model(F=[])) is False
    assert holds_in(Statement(Eq(sqrt(size(F)) ** 2, 2)), Model(F=[0, 1])) is True
    assert holds_in(Statement(Eq(Sum(N(F, k), (k, 1, n)), 6)), Model(F=[0, 1, 2], n=3)) is True


@pytest.mark.parametrize(
    ("statement", "model", "message"),
    [
        (own_cover, Model(F=[0]), "no value to eps"),
        (own_cover, Model(F=[0], eps=[1]), "used as a number"),
        (Statement(U(F) <= 1), Model(F=[0]), "U has no definition"),
        (Statement(size(F) <= n), Model(F=[0], n="1/2"), "cannot stand for the integer n"),
        (Statement(Integral(N(F, t), (t, 0, 1)) <= 1), Model(F=[0]), "infinitely many"),
    ],
)
def test_a_model_that_cannot_be_computed_is_refused(statement, model, message):
    with pytest.raises(ClaimError, match=message):
        holds_in(statement, model)


def test_a_model_shows_its_fractions_as_a_person_writes_them():
    assert repr(Model(W=(Fraction(-1, 10), Fraction(2), Fraction(1, 11)))) == "Model(W=(-1/10, 2, 1/11))"
