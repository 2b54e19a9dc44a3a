"""Abstract claims that are ill-sorted, and those that come from SymPy."""

import pytest
import sympy
from support import claim_of, decided

from symbolic_dkl import written as w
from symbolic_dkl.checker.api import NOTHING_RANDOM_NOTE, with_reading_notes
from symbolic_dkl.checker.decide import decide
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.language.sympy_claims import claim_from


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("norm(u + 1) >= 0", "a sum cannot take the vector u, the integer 1"),
        ("u < v", "< cannot take the vector u, the vector v (norm and inner"),
        ("u*v == 1", "a product cannot take the vector u, the vector v (norm and inner"),
        ("norm(x) >= 0", "norm cannot take the real number x (a vector must be declared)"),
        ("Variance(u) >= 0", "Variance cannot take the vector u"),
        ("Probability(X) >= 0", "Probability cannot take the real number X"),
        ("Sup(h, (h, H)) <= H", "as the set H and the real number H"),
        ("Sup(h, (h, H)) <= Sup(norm(u), (u, H))", "H holds both the real number h and the vector u"),
        ("Sup(h, (h, H)) <= Sup(n, (n, H))", "H holds both the real number h and the integer n"),
        ("Sup(Variance(X), (X, H)) == 0", "X is declared random, but in Sup(Variance(X), (X, H))"),
        ("ForAll(Expectation(X) == X, X)", "X is declared random"),
        ("Variance(Sup(h, (h, X))) == 0", "X is declared random, but in Sup(h, (h, X))"),
    ],
)
def test_the_error_names_the_term(source, message):
    with pytest.raises(ClaimError) as caught:
        claim_of(source, vectors="u v", random="X", integers="n")
    assert message in str(caught.value)


@pytest.mark.parametrize(("names", "notes"), [("", (NOTHING_RANDOM_NOTE,)), ("X", ())])
def test_a_forgotten_declaration_is_noted(names, notes):
    assert with_reading_notes(decided("Variance(X) == 0", random=names), []).notes == notes


def test_a_random_term_outside_an_expectation_is_compared_almost_surely():
    assert decided("X <= Expectation(X)", random="X").verdict == "refuted"
    assert decided("X <= 2", "X <= 1", random="X").verdict == "proved"


def test_a_random_end_gives_each_outcome_its_own_range():
    names = {"random": "N", "integers": "N"}
    assert decided("Sum(1, (i, 1, N)) == N", "N >= 0", **names).verdict == "proved"
    assert decided("Sum(1, (i, 1, N)) == Expectation(N)", "N >= 0", **names).verdict == "refuted"


def plain_sympy():
    i, n = sympy.symbols("i n", integer=True)
    x, y = sympy.symbols("x y", real=True)
    a, f = sympy.IndexedBase("a"), sympy.Function("f")
    steps = sympy.Sum(a[i + 1] - a[i], (i, 1, n))
    text = "Sum(a[i + 1] - a[i], (i, 1, n)) == a[n + 1] - a[1]"
    yield claim_from(sympy.Eq(steps, a[n + 1] - a[1]), [n >= 0]), (text, "n >= 0"), "proved"
    yield claim_from(sympy.Eq(steps, a[n + 1] - a[1])), (text,), "refuted"
    yield claim_from(f(x) <= f(y), [x <= y]), ("f(x) <= f(y)", "x <= y"), "refuted"
    yield claim_from(sympy.log(f(x)) <= f(x)), ("log(f(x)) <= f(x)",), "undefined"


def as_written():
    i, n = w.symbols("i n", integer=True)
    h, members, c = w.symbols("h H c")
    X, u, f = w.symbols("X", random=True), w.IndexedBase("u", vector=True), w.Function("f")
    each, mean = (i, 1, n), w.Expectation
    yield (
        claim_from(w.norm(w.Sum(u[i], each)) <= n * c, [n >= 0, w.ForAll(w.norm(u[i]) <= c, each)]),
        ("norm(Sum(u[i], (i, 1, n))) <= n*c", "n >= 0", "ForAll(norm(u[i]) <= c, (i, 1, n))"),
        "proved",
    )
    yield (
        claim_from(f(mean(X)) <= mean(f(X)), [w.Convex(f)]),
        ("f(Expectation(X)) <= Expectation(f(X))", "Convex(f)"),
        "proved",
    )
    yield (
        claim_from(w.Probability(X >= 1) <= mean(X)),  # noqa: SIM300
        ("Probability(X >= 1) <= Expectation(X)",),
        "refuted",
    )
    yield (
        claim_from(w.Sup(f(h), (h, members)) <= w.Inf(f(h), (h, members))),
        ("Sup(f(h), (h, H)) <= Inf(f(h), (h, H))",),
        "refuted",
    )


@pytest.mark.parametrize(("claim", "texts", "expected"), [*plain_sympy(), *as_written()])
def test_sympy_and_text_get_one_verdict(claim, texts, expected):
    typed = claim_of(*texts, integers="n", functions="f", vectors="u", random="X")
    verdicts = [next(r.verdict for r in decide(each, 5) if r.certificate) for each in (claim, typed)]
    assert verdicts == [expected, expected]


@pytest.mark.parametrize(
    ("source", "integers"),
    [
        ("ForAll(a[k] >= 0, k)", ("k",)),
        ("ForAll(a[k] >= 0, k) and k > 0", ()),
        ("ForAll(a[k] >= 0, k) and ForAll(k**2 >= k, k)", ()),
        ("ForAll(floor(k) != k or a[k] >= 0, k)", ()),
    ],
)
def test_a_quantified_name_is_an_integer_if_it_is_only_an_index(source, integers):
    assert read_claim({"claim": source}).declared.integers == integers
