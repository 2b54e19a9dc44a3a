"""The second half of Lemma B.2: on two fixed samples, random swaps rarely make a cover differ."""

from typing import Any

from symbolic_dkl.derivations import Cases, Chain, Have, Link, Obtain, Show, Statement
from symbolic_dkl.written import (
    Abs,
    And,
    Eq,
    ForAll,
    Function,
    Ne,
    Or,
    Piecewise,
    Probability,
    Sum,
    Sup,
    exp,
    floor,
)

from .citations import after_swapping, hoeffding_for_signs, swapped
from .covers import apart, close_at, covered, covered_on, d_inf, distance, is_cover, near, not_empty
from .generalities import X, bounded_sum
from .ghost_sample import differ, differs, halfway, lead, unsure, wrong
from .notation import D2, C, D, F, N, b, gamma, h, i, j, k, m, n, p, s, sigma, t, z
from .objects import between, dot, item, signs, value
from .samples import empirical, errors, errors_are_bounded, fair, fair_signs, margin, unit_label

joined = item.define(
    "joined",
    (D, D2, n),
    Piecewise((item(item(D, i), 1), i <= n), (item(item(D2, i - n), 1), True)),
    "the points of n entries of D, and then those of D2",
)
swing = item.define(
    "swing",
    (F, gamma, h, D, D2),
    value(halfway, h, item(D2, i)) - value(halfway, h, item(D, i)),
    "place by place, how a member's errors at the margin gamma/2 differ between two samples",
)
on_both, points = d_inf(F, 2 * n), joined(D, D2, n)
first, second = swapped(D, D2, n, s), swapped(D2, D, n, s)


def swings(member: Any) -> Any:
    return swing(F, gamma, member, D, D2)


def sandwiched(point: Any) -> Any:
    middle = value(halfway, h, point)
    return And(middle >= value(wrong, k, point), middle <= value(unsure, k, point))


sandwich = Statement(
    sandwiched(z),
    given=[apart(F, k, h, item(z, 1)) <= gamma / 2],
    proof=[
        Have("margins", Abs(margin(F, k, z) - margin(F, h, z)) <= gamma / 2, by=unit_label),
        errors.means(F, 0, x=z),
        errors.means(x=z),
        errors.means(F, gamma / 2, k=h, x=z),
    ],
    name="sandwich",
)


def near_at(place: Any, sample: Any, name: str) -> list[Any]:
    closeness = close_at(D=points, n=2 * n, eps=gamma / 2, j=place)
    point = item(sample, j)
    return [
        Have(f"{name}-point", Eq(item(points, place), item(point, 1)), by=joined.means(i=place)),
        Have(name, apart(F, k, h, item(point, 1)) <= gamma / 2, by=[f"{name}-point", closeness]),
        sandwich(z=point),
    ]


def loss_lead(place: Any) -> Any:
    return value(wrong, k, item(second, place)) - value(unsure, k, item(first, place))


def as_swapped(name: str, kept: Any, moved: Any) -> list[Any]:
    return [
        Have(f"{name}-first", Eq(item(first, j), item(kept, j)), by=swapped.means(i=j)),
        Have(f"{name}-second", Eq(item(second, j), item(moved, j)), by=swapped.means(D2, D, i=j)),
        Have(
            f"{name}-losses",
            Eq(loss_lead(j), value(wrong, k, item(moved, j)) - value(unsure, k, item(kept, j))),
            by=[f"{name}-first", f"{name}-second"],
        ),
    ]


NEAR = [distance(on_both, points, k, h) <= gamma / 2, signs.holds(s, n)]
one_place = Statement(
    loss_lead(j) <= item(s, j) * item(swings(h), j),
    given=[*NEAR, j >= 1, j <= n],
    proof=[
        *near_at(j, D, "sample"),
        *near_at(j + n, D2, "ghost"),
        signs.means(i=j),
        swing.means(i=j),
        Cases(
            "sign",
            item(s, j) > 0,
            [*as_swapped("kept", D, D2), Have("plus", Eq(item(s, j), 1))],
            [*as_swapped("swapped", D2, D), Have("minus", Eq(item(s, j), -1))],
        ),
    ],
    name="one-place",
)


def _total(losses: Any, sample: Any) -> Any:
    return Sum(value(losses, k, item(sample, i)), (i, 1, n))


all_places = Statement(
    n * lead(k, first, second) <= dot(s, swings(h), n),
    given=[*NEAR, n >= 1],
    proof=[
        Show(
            "places", ForAll(loss_lead(i) <= item(s, i) * item(swings(h), i), (i, 1, n)), i, [one_place(j=i)]
        ),
        Chain(
            n * lead(k, first, second),
            Link(
                "means",
                "==",
                _total(wrong, second) - _total(unsure, first),
                by=[empirical.means(wrong, k, second), empirical.means(unsure, k, first)],
            ),
            Link("terms", "<=", Sum(item(s, i) * item(swings(h), i), (i, 1, n)), by="places"),
            Link("fold", "==", dot(s, swings(h), n), by=dot.means(s, swings(h))),
        ),
    ],
    name="all-places",
)


def centre_swings(place: Any, signs: Any = s) -> Any:
    return dot(signs, swings(item(C, place)), n)


COVER = [is_cover.holds(C, on_both, points, gamma / 2, N), n >= 1, N >= 1]
some_centre = Statement(
    Or(Ne(differs(first, second), 1), Sup(centre_swings(p), (p, 1, floor(N))) >= n * t / 2),
    given=[*COVER, signs.holds(s, n)],
    proof=[
        Cases(
            "differ",
            Eq(differs(first, second), 1),
            [
                Obtain("member", k, by=differ.means(D=first, D2=second)),
                is_cover.means(C, on_both, points, gamma / 2),
                Obtain("centre", j, by=near.means(on_both, points, k, C, gamma / 2)),
                Have("large", centre_swings(j) >= n * t / 2, by=["member", all_places(h=item(C, j))]),
                Have("listed", j <= floor(N)),
                Have("largest", Sup(centre_swings(p), (p, 1, floor(N))) >= centre_swings(j), by="listed"),
            ],
            [],
        )
    ],
    name="some-centre",
)


def _square(place: Any) -> Any:
    return item(swings(h), place) * item(swings(h), place)


one_centre = Statement(
    Probability(dot(sigma, swings(h), n) >= n * t / 2) <= exp(-(t**2) * n / 8),
    given=[fair.holds(n), n >= 1, t > 0],
    proof=[
        errors_are_bounded(gamma=gamma / 2),
        Show(
            "terms",
            ForAll(Abs(_square(i)) <= 1, (i, 1, n)),
            i,
            [swing.means(), *(between.means(halfway, 0, 1, k=h, x=item(sample, i)) for sample in (D, D2))],
        ),
        Have(
            "squares",
            dot(swings(h), swings(h), n) <= n,
            by=[bounded_sum(term=_square, b=1), dot.means(swings(h), swings(h))],
        ),
        Chain(
            Probability(dot(sigma, swings(h), n) >= n * t / 2),
            Link(
                "hoeffding",
                "<=",
                exp(-((n * t / 2) ** 2) / (2 * n)),
                by=hoeffding_for_signs(R=swings(h), t=n * t / 2, b=n),
            ),
            Link("simplify", "==", exp(-(t**2) * n / 8)),
        ),
    ],
    name="one-centre",
)

score = Function("score", random=True)
_each = Probability(score(p) >= t)
union_bound = Statement(
    Probability(Eq(X, 1)) <= m * b,
    given=[m >= 1, Or(Ne(X, 1), Sup(score(p), (p, 1, m)) >= t), ForAll(_each <= b, (p, 1, m))],
    proof=[
        Chain(
            Probability(Eq(X, 1)),
            Link("included", "<=", Probability(Sup(score(p), (p, 1, m)) >= t)),
            Link("union", "<=", Sum(_each, (p, 1, m))),
            Link("terms", "<=", m * b),
        )
    ],
    name="union-bound",
)

decay = exp(-(t**2) * n / 8)
after_swaps = Probability(Eq(after_swapping(differs), 1))
rarely_different = Statement(
    after_swaps <= N * decay,
    given=[covered.holds(on_both, gamma / 2, N), fair.holds(n), n >= 1, t > 0],
    proof=[
        not_empty(metric=on_both, eps=gamma / 2),
        covered.means(on_both, gamma / 2, D=points),
        Obtain("cover", C, by=covered_on.means(on_both, points, gamma / 2)),
        fair_signs,
        Show(
            "centres",
            ForAll(Probability(centre_swings(p, sigma) >= n * t / 2) <= decay, (p, 1, floor(N))),
            p,
            [one_centre(h=item(C, p))],
        ),
        some_centre(s=sigma),
        Chain(
            after_swaps,
            Link(
                "union",
                "<=",
                floor(N) * decay,
                by=union_bound(
                    X=after_swapping(differs),
                    score=lambda place: centre_swings(place, sigma),
                    t=n * t / 2,
                    m=floor(N),
                    b=decay,
                ),
            ),
            Link("count", "<=", N * decay),
        ),
    ],
    name="rarely-different",
)
