"""Conditioning, samples and distributions in the core: what each step asks for, and what it refuses."""

import pytest
from support import claim_of

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.rules import Proof, sequent, verify
from symbolic_dkl.core.kernel.spaces import on_another_space
from symbolic_dkl.core.semantics.theorem import THEOREMS, Statement, state
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, TRUE, bind, call, var

NAMES = {"integers": "i j k n t", "functions": "f", "random": "X Y Z W", "filtrations": "F"}
DECLARED = claim_of("True", distributions="P Q", **NAMES).declared
ASSUMPTION = Proof("assumption")
FAMILY, ALIKE = "Independent(Z[i], (i, 1, n))", "IID(Z[i], (i, 1, n))"
LAW, FIELD = var("P", Sort.DISTRIBUTION), var("G", Sort.FIELD)


def read(source):
    return parse(source, DECLARED) if isinstance(source, str) else tuple(map(read, source))


def sure(source):
    return call("Surely", read(source))


# A theorem, its arguments, and all that it asks for.
ACCEPTED = [
    ("tower", ["Expectation(X, Y)"], ["Converges(Expectation(X))"]),
    ("conditional_mean_exists", ["Expectation(X, Y)"], ["Converges(Expectation(X))"]),
    (
        "conditional_tower",
        ["Expectation(X, F[t])", "F[k]"],
        ["Subset(F[k], F[t])", "Converges(Expectation(X))"],
    ),
    (
        "independent_conditioning",
        ["Expectation(X, F[t])"],
        ["Independent(X, F[t])", "Converges(Expectation(X))"],
    ),
    (
        "fresh_sample",
        ["Expectation(W*X, F[t])", "Distributed(X, P)"],
        [
            *("Distributed(X, P)", "Independent(X, F[t])"),
            *("ForAll(Known(W*x, F[t]), x)", "Converges(Expectation(W*X))"),
        ],
    ),
    (
        "fubini",
        ["Expectation(Expectation(f(x, y), (y, Q)), (x, P))", "x**2"],
        [
            "ForAll(ForAll(Abs(f(x, y)) <= x**2, y), x)",
            "Probability(Converges(Expectation(x**2, (y, Q))), (x, P)) == 1"
            " or ForAll(Converges(Expectation(x**2, (y, Q))), x)",
            "Converges(Expectation(Expectation(x**2, (y, Q)), (x, P)))",
        ],
    ),
    (
        "known_function",
        ["Known(f(X)*Expectation(Y, F[k]), F[t])", ()],
        ["Known(X, F[t])", "Subset(F[k], F[t])"],
    ),
    (
        "known_function",
        ["Known(Sum(Z[i], (i, 1, n)), F[t])", ()],
        ["ForAll(1 > i or i > n or Known(Z[i], F[t]), i)"],
    ),
    ("known_generators", ["Generated(X, Y)"], []),
    ("known_later", ["Known(X, F[k])", "F[t]"], ["Known(X, F[k])", "Subset(F[k], F[t])"]),
    ("known_equal", ["Known(X, F[t])", "Y"], ["Surely(Y == X)", "Known(X, F[t])"]),
    (
        "independent_of_the_known",
        ["Independent(X, F[t])", "Independent(f(X), Y)"],
        ["Independent(X, F[t])", "Known(Y, F[t])"],
    ),
    (
        "independent_of_generated",
        ["Independent(X, Generated(Y))", "Independent(X, Y)"],
        ["Independent(X, Y)"],
    ),
    (
        "independent_groups",
        [FAMILY, "Independent(f(Z[j]), Z[k])"],
        [FAMILY, "1 <= j", "j <= n", "1 <= k", "k <= n", "j != k"],
    ),
    (
        "functions_of_members",
        [FAMILY, "Independent(i*Z[i], (i, 1, t))"],
        [FAMILY, "ForAll(1 > i or i > t or 1 <= i <= n, i)"],
    ),
    ("same_law", [ALIKE, "Variance(f(Z[j]))", "j", "k"], [ALIKE, "1 <= j", "j <= n", "1 <= k", "k <= n"]),
    ("mean_by_law", ["Distributed(X, P)", "Probability(X > c)"], ["Distributed(X, P)"]),
]
REFUSED = [
    ("tower", "Variance(X, Y)"),
    ("conditional_tower", "Expectation(X, F[t])", "Y"),
    ("fresh_sample", "Expectation(X, F[t])", "Known(X, F[t])"),
    ("fubini", "Expectation(Expectation(f(x, y), (y, Q[floor(x)])), (x, P))", "1"),
    ("fubini", "Expectation(Expectation(f(x, x), (x, Q)), (x, P))", "1"),
    ("fubini", "Expectation(Expectation(f(y), (y, Q[floor(X)])))", "1"),
    ("fubini", "Expectation(Variance(f(x, y), (y, Q)), (x, P))", "1"),
    ("known_function", "Known(Sum(Z[i], (i, 1, floor(X))), F[t])", ()),
    ("known_generators", "F[t]"),
    ("independent_of_the_known", "Independent(X, F[t])", "Independent(X + W, Y)"),
    ("independent_of_generated", "Independent(X + Y, Generated(Y))", "Independent(X, Y)"),
    ("independent_of_generated", "Independent(X, Generated(Y, W))", "Independent(X, Y)"),
    ("independent_groups", FAMILY, "Independent(Z[j], X)"),
    ("independent_groups", FAMILY, "Independent(Z[j], Z[floor(X)])"),
    ("independent_groups", FAMILY, "Independent(Z[j], Expectation(Z[k], X))"),
    ("independent_groups", FAMILY, "Independent(Z[j], F[t])"),
    ("functions_of_members", FAMILY, "Independent(Z[i] + Z[1], (i, 1, n))"),
    ("functions_of_members", FAMILY, "Independent(X*Z[i], (i, 1, n))"),
    ("functions_of_members", FAMILY, ALIKE),
    ("functions_of_members", ALIKE, "IID(i*Z[i], (i, 1, n))"),
    ("same_law", FAMILY, "Expectation(Z[j])", "j", "k"),
    ("same_law", ALIKE, "Expectation(Z[j]*Z[1])", "j", "k"),
    ("same_law", ALIKE, "Expectation(Z[j], X)", "j", "k"),
    ("same_law", ALIKE, "Expectation(Z[j])", "j", "floor(X)"),
    ("mean_by_law", "Distributed(X, P)", "Expectation(X*Y)"),
]


@pytest.mark.parametrize(("name", "args", "premises"), ACCEPTED)
def test_a_theorem_asks_for_its_premises(name, args, premises):
    assert [
        str(part) for premise in state(name, read(args)).premises for part in conjuncts(premise)
    ] == premises


@pytest.mark.parametrize("use", REFUSED, ids=str)
def test_a_theorem_is_refused(use):
    name, args = use[0], read(use[1:])
    with pytest.raises(Refused):
        state(name, args)


def test_a_comparison_may_fail_only_on_a_null_set():
    x, y, event = read(["X", "Y", "W > 0"])
    statement = state("monotonicity_almost_surely", (((ONE, x),), ((ONE, y),), "<=", (event,)))
    assert list(map(str, statement.premises)) == [
        "Probability(W > 0) == 1 or Surely(W > 0)",
        *("Converges(Expectation(X))", "Converges(Expectation(Y))", "Surely(W <= 0 or X <= Y)"),
    ]


def test_every_theorem_of_the_subject_is_tried():
    modules = ("iterated_means", "measurability", "samples")
    names = {name for name, schema in THEOREMS.items() if schema.__module__.endswith(modules)}
    assert names == {name for name, *_ in ACCEPTED} | {"monotonicity_almost_surely"}


def moved(where, names, conclusion, *premises):
    statement = on_another_space(Statement(premises, conclusion), where, read(names))
    return [str(formula) for formula in (*statement.premises, statement.conclusion)]


def test_a_lemma_holds_for_the_points_of_a_distribution():
    assert moved(LAW, ["X"], read("Probability(X > c) <= Expectation(f(X))"), sure("f(X) > 0")) == [
        "ForAll(f(X) > 0, X)",
        "Probability(X > c, (X, P)) <= Expectation(f(X), (X, P))",
    ]


def test_a_constant_of_a_cell_must_be_known():
    assert moved(FIELD, ["c"], read("Expectation(c*X) == c*Expectation(X)"), sure("X > 0")) == [
        *("Known(c, G)", "Surely(X > 0)"),
        "Expectation(c*X, G) == c*Expectation(X, G)",
    ]


@pytest.mark.parametrize(
    ("where", "names", "conclusion", "premise"),
    [
        (LAW, ["X"], read("X <= Expectation(X)"), TRUE),
        (LAW, ["X"], read("Expectation(X*Y) > 0"), TRUE),
        (LAW, ["X"], read("Expectation(X) > 0"), read("Normal(X, 1, 1)")),
        (LAW, ["X"], read("Expectation(X) > 0"), call(">", var("X"), 0)),
        (LAW, ["c"], read("Expectation(c) > 0"), TRUE),
        (LAW, ["X"], bind("ForAll", LAW, read("Expectation(X) > KL(P, Q)")), TRUE),
        (FIELD, [], sure("X > 0"), TRUE),
        (FIELD, [], read("Expectation(X) > 0"), call("not", sure("X <= 0"))),
        (FIELD, [], read("Expectation(X) > 0"), call("==", call("Probability", sure("X > 0")), 1)),
        (FIELD, [], read("Expectation(X*Y) == 0"), read("Independent(X, Y)")),
        (FIELD, [], read("Expectation(Expectation(X, Y)) == 0"), TRUE),
        (FIELD, ["c"], read("ForAll(Expectation(c*X) > 0, c)"), TRUE),
    ],
    ids=str,
)
def test_what_another_space_cannot_say_is_refused(where, names, conclusion, premise):
    with pytest.raises((Refused, ClaimError)):
        moved(where, names, conclusion, premise)


def test_the_lemma_of_another_space_has_none_of_the_facts():
    goal, fact = read("Expectation(c, (x, P)) > 0"), read("Expectation(c) > 0")
    step = Proof("space", (LAW, read(["X"]), (), fact, ()), (ASSUMPTION,))
    with pytest.raises(Refused, match="not among the facts"):
        verify(step, sequent(goal, fact))


def leaving_out_null_sets(event, index):
    """From a probability of 1 at each value of the index, to every outcome."""
    k = read(index)
    certain = bind("ForAll", k, read(f"Probability({event}) == 1"))
    instance = Proof("apply", ("instance", certain, k), (ASSUMPTION, ASSUMPTION))
    proof = Proof("fix", (k,), (Proof("almost_surely", (), (instance,)),))
    return proof, bind("ForAll", k, sure(event)), certain


def test_countably_many_null_sets_are_left_out():
    proof, goal, certain = leaving_out_null_sets("X != k", "k")
    assert verify(proof, sequent(goal, certain)) == ()


def test_uncountably_many_are_not():
    # Or else a uniform X would differ from itself.
    proof, goal, certain = leaving_out_null_sets("X != y", "y")
    with pytest.raises(Refused, match="uncountably"):
        verify(proof, sequent(goal, certain))


def test_nor_is_one_in_a_lemma():
    proof, goal, certain = leaving_out_null_sets("X != k", "k")
    with pytest.raises(Refused, match="uncountably"):
        verify(Proof("lemma", ("", (certain,), goal, ()), (proof, ASSUMPTION)), sequent(goal, certain))


def test_nor_one_that_depends_on_what_is_left_out():
    event = call("not", sure("X > 0"))
    goal, certain = call("Surely", event), call("==", call("Probability", event), 1)
    with pytest.raises(Refused, match="depends on what is left out"):
        verify(Proof("almost_surely", (), (ASSUMPTION,)), sequent(goal, certain))
