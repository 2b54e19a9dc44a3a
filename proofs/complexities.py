"""Definition 3.3: the Rademacher complexity, and the moments of a sum with random signs."""

from typing import Any

from symbolic_dkl import models
from symbolic_dkl.derivations import Define, Have, Show, Statement
from symbolic_dkl.written import Abs, And, Eq, Expectation, ForAll, Function, Sum, norm, oo

from .generalities import bounded_mean, bounded_sum, same_mean, supremum
from .notation import B, D, F, R, h, i, k, n, s, sigma
from .objects import between, dot, item, signs, value
from .samples import CENTRED, PAIRWISE, fair, fair_signs

signed_sum = Define(
    "signed_sum",
    (F, k, D, n, s),
    Sum(item(s, i) * value(F, k, item(D, i)), (i, 1, n)),
    "the sum of s_i*f(x_i)",
)
best_fit, fit_bounds = supremum(
    "best_fit", (F, D, n, s), lambda member: Abs(signed_sum(F, member, D, n, s)), "its largest size in F"
)
rademacher = Define(
    "rademacher",
    (F, D, n),
    Expectation(best_fit(F, D, n, sigma)) / n,
    "the empirical Rademacher complexity on n points of D (Definition 3.3)",
    computed=lambda F, D, n: models.rademacher_complexity(F, sample=D[:n]),
)

BOUNDED = [between.holds(F, -B, B), n >= 1]


def _signed(place: Any) -> Any:
    return item(s, place) * value(F, k, item(D, place))


bounded_fit = Statement(
    Abs(signed_sum(F, k, D, n, s)) <= n * B,
    given=[*BOUNDED, signs.holds(s, n)],
    proof=[
        Show(
            "terms",
            ForAll(Abs(_signed(i)) <= B, (i, 1, n)),
            i,
            [signs.means(), between.means(F, -B, B, x=item(D, i))],
        ),
        bounded_sum(term=_signed, b=B),
        signed_sum.means(),
    ],
    name="bounded-fit",
)
each_fit = Statement(
    And(Abs(signed_sum(F, k, D, n, s)) <= best_fit(F, D, n, s), best_fit(F, D, n, s) <= n * B),
    given=bounded_fit.given,
    proof=[
        Show("each", ForAll(Abs(signed_sum(F, h, D, n, s)) <= n * B, h), h, [bounded_fit(k=h)]),
        fit_bounds(b=n * B),
    ],
    name="each-fit",
)
mean_fit = Expectation(best_fit(F, D, n, sigma))
as_a_mean = Statement(
    And(Eq(n * rademacher(F, D, n), mean_fit), rademacher(F, D, n) >= 0),
    given=[*BOUNDED, fair.holds(n)],
    proof=[
        fair_signs,
        each_fit(s=sigma),
        Have("finite", mean_fit >= 0, by=bounded_mean(X=best_fit(F, D, n, sigma), a=0, b=n * B)),
        Have(
            "mean",
            And(Eq(n * rademacher(F, D, n), mean_fit), rademacher(F, D, n) >= 0),
            by=["finite", rademacher.means()],
        ),
    ],
    name="complexity-is-a-mean",
)

UNIT = ForAll(Eq(item(sigma, i) ** 2, 1), (i, 1, n))
moments = Statement(
    And(UNIT, CENTRED, PAIRWISE),
    given=[fair.holds(n)],
    proof=[fair.means(), Show("unit", UNIT, i, [signs.means(sigma)])],
    name="moments-of-signs",
)

vector = Function("vector", vector=True)
signed_vectors = Sum(item(sigma, i) * vector(i), (i, 1, n))
squares = Sum(norm(vector(i)) ** 2, (i, 1, n))
orthogonal_vectors = Statement(
    Eq(Expectation(norm(signed_vectors) ** 2), squares),
    given=[n >= 1, UNIT, CENTRED, PAIRWISE],
    proof=[
        Have("bounded", norm(signed_vectors) <= Sum(norm(vector(i)), (i, 1, n))),
        Have("finite", Expectation(norm(signed_vectors) ** 2) < oo, by="bounded"),
        Have("cross-terms", Eq(Expectation(norm(signed_vectors) ** 2), squares)),
    ],
    name="orthogonal-vectors",
)

_sum, _dot = Sum(item(sigma, i) * item(R, i), (i, 1, n)), dot(sigma, R, n)
_squares = Sum(item(R, i) * item(R, i), (i, 1, n))
_orthogonal_numbers = Statement(
    And(Eq(Expectation(_sum), 0), Eq(Expectation(_sum**2), _squares)),
    given=[n >= 1, UNIT, CENTRED, PAIRWISE],
    proof=[
        Have("bounded", Abs(_sum) <= Sum(Abs(item(R, i)), (i, 1, n))),
        Have("finite-mean", Expectation(_sum) < oo, by="bounded"),
        Have("finite", Expectation(_sum**2) < oo, by="bounded"),
        Have("centred", Eq(Expectation(_sum), 0)),
        Have("cross-terms", Eq(Expectation(_sum**2), _squares)),
    ],
    name="orthogonal-numbers",
)
signed_moments = Statement(
    And(Eq(Expectation(_dot), 0), Eq(Expectation(_dot**2), dot(R, R, n))),
    given=[n >= 1, fair.holds(n)],
    proof=[
        moments,
        _orthogonal_numbers,
        dot.means(sigma),
        same_mean(X=_dot, Y=_sum),
        same_mean(X=_dot**2, Y=_sum**2),
        dot.means(R),
    ],
    name="signed-moments",
)
