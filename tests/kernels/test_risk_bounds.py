from fractions import Fraction
from math import e, log, sqrt

import pytest

from symbolic_dkl import ClaimError, kernel
from symbolic_dkl.core.enclosures.balls import Evaluator, exact
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import var


def bounds(spec, n=10_000, **settings):
    return {(b.id, b.version): b for b in kernel(spec).bounds(n, **settings).bounds}


def claims(bound, state):
    return [hypothesis.claim for hypothesis in bound.hypotheses if hypothesis.state == state]


def test_values_agree_with_the_formulas_by_hand():
    # The diagonals are 4, 1 and 4, and the later slopes 3 and 4.
    spec = "arccos(1) >> gaussian(3/2) >> polynomial(2, 1)"
    found = bounds(spec, delta="0.1", margin="1/2", lam=2, dimension=5, radius=2)
    n = 10_000
    chaos = 8 * sqrt(110 * e * 4 * 15 * log(3) / n) + 10 / sqrt(n) + sqrt(log(10) / (2 * n))
    expected = {
        ("theorem-4.3", "printed"): sqrt(8 * (log(20) + 15 * log(4 * 3 * e * 4 * n * 2)) / n),
        ("theorem-4.3", "repaired"): sqrt(8 * (log(20) + 15 * log(8 * 21 * e * 4 * n * 2)) / n),
        ("theorem-5.4", "printed"): chaos,
        ("theorem-5.4", "repaired"): chaos,
        ("trace", "classical"): 4 / sqrt(n) + sqrt(log(10) / (2 * n)),
    }
    assert {key: float(bound.value) for key, bound in found.items()} == pytest.approx(expected, rel=1e-5)
    assert [bound.status for bound in found.values()] == ["refuted", "proved", "gap", "proved", "cited"]
    assert not any(claims(bound, "broken") for bound in found.values())


def test_the_least_n_is_where_a_bound_stops_exceeding_one():
    spec = "repeat(gaussian(1), 3)"
    for key, bound in bounds(spec).items():
        assert bounds(spec, bound.least_n - 1)[key].exceeds_one
        assert bounds(spec, bound.least_n)[key].exceeds_one is False


def test_a_bound_that_first_rises_counts_from_its_last_crossing():
    def at(n):
        return bounds("linear()", n, margin=400, delta="0.05")["theorem-4.3", "printed"]

    radicands = {n: 8 * (log(40) + log(4 * e * n / 400)) / n for n in range(1, 100)}
    assert at(1).exceeds_one is False
    assert at(1).least_n == 1 + max(n for n, radicand in radicands.items() if radicand > 1)


@pytest.mark.parametrize(
    ("spec", "settings", "theorem", "broken"),
    [
        ("gaussian(1) >> laplacian(1)", {}, "theorem-4.3", ["max_lipschitz(F) <= rho"]),
        ("laplacian(1) >> gaussian(1)", {}, "theorem-4.3", []),
        ("gaussian(1)", {"margin": 5}, "theorem-4.3", ["gamma <= 4*S*A"]),
        ("gaussian(1)", {"n": 3, "dimension": 4}, "theorem-4.3", ["n >= d"]),
        ("gaussian(1)", {}, "theorem-5.4", ["l >= 2"]),
        ("erf() >> polynomial(2, -2)", {}, "theorem-5.4", ["the kernel is positive semidefinite"]),
        ("erf() >> arccos(1) + from_input(gaussian(1))", {}, "theorem-5.4", []),
    ],
)
def test_broken_hypotheses_are_named(spec, settings, theorem, broken):
    assert claims(bounds(spec, **settings)[theorem, "repaired"], "broken") == broken


def test_what_the_spec_cannot_tell_stays_unchecked():
    bound = bounds("repeat(erf(), 3)")["theorem-5.4", "repaired"]
    assert claims(bound, "unchecked") == ["d_k(Ks) <= d", "in_ball(F, Ks, 1/lam) == 1"]


@pytest.mark.parametrize(
    ("spec", "settings", "message"),
    [
        ("erf() + repeat(erf(), L)", {}, "the depth inside it must be a number"),
        ("linear()", {"n": "2.5"}, "n must be a whole number"),
        ("linear()", {"delta": 1}, "delta must lie"),
        ("linear()", {"radius": 0}, "radius must be positive"),
        ("repeat(exponential(1), 9)", {}, "exponential.1., is undefined or overflows"),
    ],
)
def test_bad_input_is_named(spec, settings, message):
    with pytest.raises(ClaimError, match=message):
        bounds(spec, **settings)


@pytest.mark.parametrize(
    "spelling",
    [
        "1*K",
        "K + 0*erf()",
        "K/2 + K/2",
        "3*K - 2*K",
        "K**1",
        "K >> skip()",
        "linear() >> K",
        "repeat(K, 1)",
        "from_input(K)",
        "K*polynomial(0)",
        "2*K >> linear()/2",
        "ard([1, 2]) >> K",
        "(K + 1) - 1",
    ],
)
def test_a_respelling_changes_no_bound(spelling):
    plain = "repeat(gaussian(1), 3)"
    assert bounds(spelling.replace("K", plain)) == bounds(plain)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("2*(erf() >> erf()) + 1", "erf() >> 2*erf() + 1"),
        ("repeat(erf(), 2)*repeat(erf(), 2)", "repeat(erf(), 2)**2"),
    ],
)
def test_what_follows_a_stack_does_not_hide_its_layers(first, second):
    assert bounds(first) == bounds(second)


def test_a_stack_that_one_layer_hides_breaks_the_count():
    found = bounds("erf() >> repeat(gaussian(1), 3) + linear()")
    assert claims(found["theorem-5.4", "repaired"], "broken") == ["l counts every layer"]
    assert not claims(found["trace", "classical"], "broken")


@pytest.mark.parametrize(
    ("spec", "values"),
    [
        ("repeat(gaussian(g), L)", {"g": 2, "L": 4}),
        ("repeat(gaussian(g), L)", {"g": "1/2", "L": 4}),
        ("erf() >> repeat(w*gaussian(l) + 1, L) >> polynomial(2, 1)", {"w": 3, "l": "1/4", "L": 3}),
        ("w*linear() + gaussian(1) >> arccos(2)", {"w": 2}),
    ],
)
def test_a_formula_has_the_value_that_numbers_give(spec, values):
    formulas = bounds(spec, "n", delta="delta", radius="R")
    point = {
        var(name): exact(Fraction(x)) for name, x in {**values, "n": 999, "delta": "1/9", "R": 2}.items()
    }
    for key, bound in bounds(kernel(spec).subs(values), 999, delta="1/9", radius=2).items():
        assert formulas[key].value is None
        assert float(Evaluator(point).value(parse(formulas[key].expression))) == pytest.approx(
            float(bound.value), rel=1e-5
        )
