"""Vectors, random names and sets in derivations, and what must be shown to be finite."""

import pytest

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.derivations import (
    Cases,
    Chain,
    Cited,
    ForEvery,
    Have,
    Link,
    Model,
    Quantity,
    Statement,
    Theorem,
    holds_in,
    verify,
)
from symbolic_dkl.language.sympy_claims import claim_from
from symbolic_dkl.written import (
    Abs,
    Eq,
    Expectation,
    ForAll,
    Function,
    Independent,
    IndexedBase,
    Probability,
    Sum,
    Sup,
    Variance,
    inner,
    norm,
    oo,
    symbols,
)

X, Y = symbols("X Y", random=True)
u, v = symbols("u v", vector=True)
a, h, H, F = symbols("a h H F")
i = symbols("i", integer=True)
loss = Quantity("loss", "a random loss", lambda outcome, h: h * outcome, random=True)
size = Quantity("size", "how many members a class has", len)


def outcome(statement):
    (report,) = verify([Theorem("lemma", "", statement)])
    return report.printed.parts[0]


def test_names_carry_their_declarations():
    x, f = IndexedBase("x", vector=True), Function("f", random=True)
    declared = claim_from(inner(x[i], u) <= f(a) + X).declared
    assert (set(declared.vectors), set(declared.random)) == ({"x", "u"}, {"f", "X"})


def test_one_name_cannot_be_both_random_and_not():
    with pytest.raises(ClaimError, match="two different symbols are named X"):
        claim_from(symbols("X") >= X)


@pytest.mark.parametrize("proof", [(), [Have("sign", Expectation(X**2) >= 0)]])
def test_a_mean_is_not_taken_to_be_finite(proof):
    report = outcome(Statement(Expectation(X**2) >= 0, proof=proof))
    assert report.status == "gap"
    assert "nothing shows that Expectation(X**2) is finite" in report.reason


@pytest.mark.parametrize("hypothesis", [Expectation(X**2) < oo, Abs(X) <= 1])
def test_finiteness_follows_from_a_hypothesis(hypothesis):
    assert outcome(Statement(Expectation(X**2) >= 0, given=[hypothesis])).status == "proved"


def test_a_step_cannot_pass_through_a_mean_that_may_not_exist():
    through = Chain(a, Link("up", "<=", a + Expectation(X**2)), Link("down", "<=", a + 1 + Expectation(X**2)))
    assert outcome(Statement(a <= a + 1, proof=[through])).status == "gap"


def test_a_step_holds_at_every_outcome_and_a_name_takes_a_random_term():
    square = Statement(a**2 <= a, given=[a >= 0, a <= 1])
    proof = [
        Have("finite", Expectation(X) < oo),
        Have("pointwise", X**2 <= X, by=square(a=X)),
        Have("mean", Expectation(X**2) <= Expectation(X), by="pointwise"),
    ]
    statement = Statement(Expectation(X**2) <= Expectation(X), given=[X >= 0, X <= 1], proof=proof)
    assert outcome(statement).status == "proved"


def test_a_supremum_of_a_random_quantity():
    bounded = Cited("bounded", Abs(loss(h)) <= 1, source="a book")
    worst = Sup(Abs(loss(h)), (h, H))
    proof = [
        ForEvery("each", h, [], [bounded]),
        Have("finite", worst < oo, by="each"),
        Have("worst", worst <= 1, by="each"),
    ]
    report = outcome(Statement(worst <= 1, proof=proof))
    assert (report.status, report.rests_on) == ("proved", ("bounded",))


def test_a_chain_of_vectors_and_an_instance_at_vectors():
    double = Statement(Eq(u + u, 2 * u))
    chain = Chain(
        (u + v) + (u + v), Link("a", "==", 2 * (u + v), by=double(u=u + v)), Link("b", "==", 2 * u + 2 * v)
    )
    assert outcome(Statement(Eq((u + v) + (u + v), 2 * u + 2 * v), proof=[chain])).status == "proved"


@pytest.mark.parametrize(
    ("item", "message"),
    [
        (Cases("sign", X >= 0, [], []), "X >= 0 is random"),
        (ForEvery("each", h, [h <= X], [Have("it", h <= X + 1)]), "may be random"),
        (Cited("c", a >= X, source="")(X=Y), "X is random, so it stands for itself"),
        (
            Cited("c", Eq(Expectation(a * X), a * Expectation(X)), source="")(a=Y),
            "a random term cannot stand",
        ),
        (Cited("c", 2 * a >= X, given=[Abs(X) <= a], source="")(a=Y), "a random term cannot stand"),
    ],
)
def test_what_holds_at_one_outcome_is_not_taken_for_all(item, message):
    with pytest.raises(ClaimError, match=message):
        outcome(Statement(X**2 >= 0, proof=[item]))


def test_a_step_is_not_refuted_by_giving_a_quantity_other_values():
    report = outcome(Statement(size(F) >= -1, proof=[Have("sign", size(F) >= 0)]))
    assert (report.status, report.steps[0].verdict) == ("gap", "unknown")


COINS = {"Probability": ["1/4"] * 4, "X": [1, 1, -1, -1], "Y": [1, -1, 1, -1]}


@pytest.mark.parametrize(
    ("claim", "values", "expected"),
    [
        (Eq(Variance(X + Y + 3), 2), COINS, True),
        (Eq(4 * Probability(X > Y), 1), COINS, True),
        (Independent(X, Y), COINS, True),
        (Independent(X, Y, X * Y), COINS, False),
        (X >= Y, COINS, False),
        (X >= 0, {"Probability": [1, 0], "X": [1, -1]}, True),
        (
            Eq(Expectation(Sup(loss(h), (h, H))), 2),
            {"Probability": {1: "1/2", -1: "1/2"}, "H": [-1, 3]},
            True,
        ),
        (Eq(norm(u - 2 * v), 5), {"u": (5, 6), "v": (1, 1)}, True),
        (Eq(u / 2, -v), {"u": (2, 4), "v": (-1, 2)}, False),
        (Eq(Sup(inner(u, v), (u, H)), 2), {"H": [(1, 0), (0, 1)], "v": (1, 2)}, True),
        (ForAll(size(F) <= 1, (F, H)), {"H": [[0], [0, 1]]}, False),
        (
            Eq(Sum(Function("f")(IndexedBase("x")[i]), (i, 0, 1)), 13),
            {"x": [2, 3], "f": lambda z: z**2},
            True,
        ),
    ],
)
def test_in_a_model(claim, values, expected):
    assert holds_in(Statement(claim), Model(**values)) is expected


def test_a_hypothesis_must_hold_at_every_outcome_of_a_model():
    assert holds_in(Statement(Expectation(X) >= 1, given=[X >= 1]), Model(**COINS)) is None


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"X": [1]}, "the model needs Probability"),
        ({"X": [1], "Probability": ["1/2"]}, "add up to 1"),
        ({"X": [1], "Probability": ["1/2", "1/2"]}, "gives no value to X"),
    ],
)
def test_a_malformed_model_is_named(values, message):
    with pytest.raises(ClaimError, match=message):
        holds_in(Statement(Expectation(X) >= 0), Model(**values))
