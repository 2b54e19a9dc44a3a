"""Definitions are never assumptions, and what could make one so is refused."""

import pytest

from symbolic_dkl import ClaimError
from symbolic_dkl.derivations import (
    Cited,
    Define,
    ForEvery,
    Have,
    Hypothesis,
    Induction,
    Model,
    Obtain,
    Quantity,
    Recursion,
    Selector,
    Show,
    Statement,
    Theorem,
    holds_in,
    verify,
)
from symbolic_dkl.written import (
    Abs,
    Eq,
    Exists,
    Expectation,
    ForAll,
    Function,
    Independent,
    Lesssim,
    Probability,
    Sum,
    log,
    oo,
    symbols,
)

x, y, z, c, F, D = symbols("x y z c F D")
i, n = symbols("i n", integer=True)
X, Y = symbols("X Y", random=True)
f = Function("f")
item, value = Selector("item", (D, i), "an entry"), Selector("value", (F, x), "a value")
below = Define("below", (F, c), ForAll(value(F, x) <= c, x))
reaches = Define("reaches", (F, c), Exists(value(F, x) >= c, x))
raised = value.define("raised", F, value(F, x) + 1)


def judged(statement):
    (report,) = verify([Theorem("it", "", statement)], timeout=5)
    return report.printed


def status(claim, given, *proof):
    return judged(Statement(claim, given, proof=proof)).status


@pytest.mark.parametrize(("step", "expected"), [(1, "proved"), (0, "gap")])
def test_show_proves_what_is_defined_for_all(step, expected):
    claim = below.holds(raised(F), c + step)
    version = judged(
        Statement(claim, [below.holds(F, c)], proof=[Show("each", claim, x, [below.means(), raised.means()])])
    )
    assert (version.status, version.rests_on) == (expected, ())


@pytest.mark.parametrize(("step", "expected"), [(1, "proved"), (2, "gap")])
def test_obtain_names_what_exists(step, expected):
    proof = [Obtain("point", x, by=reaches.means()), raised.means(), reaches.met(raised(F), c + step)]
    assert status(reaches.holds(raised(F), c + step), [reaches.holds(F, c)], *proof) == expected


def test_what_is_obtained_is_new_and_stays_inside():
    with pytest.raises(ClaimError, match="x is already in use"):
        status(value(F, x) >= c, [reaches.holds(F, c)], Obtain("point", x, by=reaches.means()))
    leak = ForEvery("all", y, [], [Obtain("point", x, by=reaches.means()), Have("there", value(F, x) >= c)])
    with pytest.raises(ClaimError, match="only obtained"):
        status(c >= 0, [reaches.holds(F, c)], leak)


@pytest.mark.parametrize(("given", "expected"), [([x > 0], "proved"), ([], "gap")])
def test_a_definition_does_not_make_its_formula_defined(given, expected):
    logarithm = Define("logarithm", x, log(x))
    assert status(logarithm(x) <= x, given, logarithm.means()) == expected


@pytest.mark.parametrize(("given", "expected"), [([value(F, y) > 0], "proved"), ([], "gap")])
def test_a_choice_needs_something_to_choose(given, expected):
    somewhere = Define("somewhere", F, value(F, x) > 0, choose=x)
    assert status(value(F, somewhere(F)) > 0, given, somewhere.means(x=y)) == expected


def test_a_recursion_is_followed_by_induction():
    tower = Recursion("tower", (x, n), 0, x, lambda last: 2 * last + 1)
    induction = Induction(n, 0, [tower.starts()], [Hypothesis(), tower.means()])
    assert status(tower(x, n) >= x + n, [x >= 0, n >= 0], induction) == "proved"
    assert status(Eq(tower(x, n + 1), 2 * tower(x, n) + 1), [], tower.means()) == "gap"


def recursive(following):
    return lambda: Recursion("r", (x, n), 0, x, following)


reads_anything = Define("reads_anything", x, Exists(value(F, x) > 0, F))
REFUSED = {
    "itself": (lambda: Define("g", x, Function("g")(x) + 1), "in terms of itself"),
    "stray-name": (lambda: Define("g", x, x + y), "y is not among the arguments"),
    "repeated-argument": (lambda: Define("g", (x, x), x), "different variables"),
    "compound-argument": (lambda: Define("g", x**2, x), "different variables"),
    "upward": (recursive(lambda _: Function("r")(x, n + 1) + 1), "only as r"),
    "rebound": (recursive(lambda last: Sum(last, (n, 0, 5))), "n is bound"),
    "diagonal": (lambda: value.define("d", c, value(x, x) + 1), "only the objects"),
    "hidden-diagonal": (lambda: value.define("d", c, reads_anything(x)), "only the objects"),
    "deeper-object": (lambda: value.define("d", D, value(item(D, 1), x) + 1), "only the objects"),
    "random-function": (lambda: value.define("d", c, X + x), "cannot be random"),
    "random-choice": (lambda: Define("g", c, x > X, choose=x), "cannot be random"),
    "null-sets": (lambda: Define("g", c, ForAll(Expectation(1 / (X - x)) > c, x)), "means less"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_no_definition_is_refused(name):
    attempt, reason = REFUSED[name]
    with pytest.raises(ClaimError, match=f"test_definitions.py:.*{reason}"):
        attempt()


def test_two_definitions_cannot_make_a_circle():
    first = Define("first", x, Function("second")(x) + 1)
    with pytest.raises(ClaimError, match="in terms of itself"):
        Define("second", x, first(x) + 1)


def test_one_name_has_one_definition_across_lemmas():
    def lemma(number):
        defined = Define("g", x, x + number)
        return Statement(Eq(defined(x), x + number), proof=[defined.means()])

    with pytest.raises(ClaimError, match="two different quantities are named g"):
        status(x >= 0, [], lemma(1), lemma(2))


def test_a_model_evaluates_a_definition():
    mean = Define("mean", n, Sum(f(i), (i, 1, n)) / n)
    small = Define("small", (n, c), Exists(mean(i) <= c, (i, 1, n)))
    claim = Statement(small.holds(3, c))
    assert [holds_in(claim, Model(f=lambda k: 4 - k, c=c)) for c in (2, 1)] == [True, False]


# Functions as parameters

growth = Statement(
    f(0) <= f(2),
    [ForAll(f(x) <= f(x + 1), x)],
    proof=[Have("first", f(0) <= f(1)), Have("second", f(1) <= f(2))],
)


@pytest.mark.parametrize(("sign", "expected"), [(1, "proved"), (-1, "gap")])
def test_a_lemma_about_any_function_takes_a_term_and_asks_for_its_hypotheses(sign, expected):
    slope = Quantity("slope", "a number")(c)
    assert status(slope * 0 <= slope * 2 + 1, [sign * slope >= 0], growth(f=lambda t: slope * t)) == expected


def test_a_citation_is_about_one_function_unless_it_says_any():
    def used(citation):
        return status(Abs(value(F, 1)) + 1 >= value(F, 1), [], citation(f=lambda t: value(F, t), x=1))

    assert used(Cited("size", Abs(f(x)) >= f(x), source="", for_any=[f])) == "proved"
    with pytest.raises(ClaimError, match="stands for itself"):
        used(Cited("size", Abs(f(x)) >= f(x), source=""))


@pytest.mark.parametrize("of", ["citation", "definition"])
def test_a_function_that_is_fixed_below_a_lemma_stays_fixed(of):
    twice = Define("twice", x, 2 * f(x))
    lemma = {
        "citation": Statement(f(1) >= -1, proof=[Cited("sign", f(x) >= 0, source="")(x=1)]),
        "definition": Statement(twice(1) >= 2 * f(1), proof=[twice.means(1)]),
    }[of]
    claim = value(F, 1) >= -1 if of == "citation" else twice(1) >= 2 * value(F, 1)
    (part,) = judged(Statement(claim, proof=[lemma(f=lambda t: value(F, t))])).parts
    assert part.status == "gap"
    assert "one particular f" in part.reason


def test_a_citation_for_any_random_variable_must_be_sure():
    moved = Cited("moved", Abs(X) > 0, [ForAll(Eq(Probability(Eq(X, x)), 0), x)], source="", for_any=[X])
    (part,) = judged(
        Statement(
            Abs(Y - f(c)) + 1 > 1, [ForAll(Eq(Probability(Eq(Y - f(c), x)), 0), x)], proof=[moved(X=Y - f(c))]
        )
    ).parts
    assert part.status == "gap"
    assert "null set" in part.reason


@pytest.mark.parametrize("planned", [False, True])
def test_a_null_set_that_a_proof_leaves_out_is_not_left_out_for_every_value(planned):
    claim, given = Eq(Expectation(c * X, Y), c * Expectation(X)), [Independent(X, Y), Expectation(X) < oo]
    lemma = Statement(claim, given, proof=[Have("independent", claim)] * planned)
    assert status(Eq(Expectation(2 * X, Y), 2 * Expectation(X)), given, lemma(c=2)) == "proved"
    every = ForAll(Eq(Expectation(x * X, Y), x * Expectation(X)), x)
    (part,) = judged(Statement(every, given, proof=[Show("all", every, x, [lemma(c=x)])])).parts
    assert part.status == "gap"
    assert "only almost surely" in part.reason


def test_a_hidden_constant_is_no_premise():
    with pytest.raises(ClaimError, match="name its constant"):
        status(f(1) >= 0, [], Cited("rate", Lesssim(f(x), x), source=""))
