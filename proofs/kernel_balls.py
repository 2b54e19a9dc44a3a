"""Eq (9): the Rademacher complexity of a ball of functions, from the chaos complexity of its kernels."""

from typing import Any

from symbolic_dkl.derivations import Chain, Have, Hypothesis, Induction, Link, Obtain, Show, Statement
from symbolic_dkl.written import Abs, And, Eq, Expectation, ForAll, Sum, inner, norm, sqrt

from .complexities import as_a_mean, best_fit, fit_bounds, rademacher, signed_sum
from .generalities import bounded_mean, bounded_sum, mean_of_a_root
from .kernel_classes import (
    KERNELS,
    U_D,
    U_n,
    best_chaos,
    chaos_bounds,
    chaos_row,
    chaos_sum,
    combination,
    expansions,
    gram,
    in_ball,
)
from .kernel_spaces import (
    bounded_ball,
    bounded_entries,
    correlation,
    expansion_value,
    feature,
    short_sections,
)
from .notation import A, D, F, Ks, P, V, W, c, h, h1, i, j, k, n, p, s, sigma, w
from .objects import item, signs, value
from .samples import Z, fair, fair_signs, inputs

SIGNED = [*KERNELS, signs.holds(s, n), n >= 1]


def first(count: Any) -> Any:
    return combination(Ks, h, D, count, s)


def chaos_of(count: Any, member: Any = h) -> Any:
    return chaos_sum(Ks, member, D, count, s)


one_more_vector = Statement(
    norm(W + c * V) ** 2 <= norm(W) ** 2 + 2 * c * inner(W, V) + A**2,
    given=[Eq(c**2, 1), norm(V) <= A],
    name="one-more-vector",
)
sign, new = item(s, p + 1), feature(p + 1)
row = value(expansions(Ks, h, D, p), s, item(D, p + 1))

chaos_and_trace = Statement(
    norm(first(p)) ** 2 <= 2 * chaos_of(p) + p * A**2,
    given=[*SIGNED, p >= 0, p <= n],
    proof=[
        Induction(
            p,
            0,
            base=[
                Have("empty", norm(Sum(item(s, i) * feature(i), (i, 1, 0))) <= 0),
                Have("no-vectors", Eq(norm(first(0)), 0), by=["empty", combination.means(n=0)]),
                Have("no-pairs", Eq(chaos_of(0), 0), by=chaos_sum.means(n=0)),
            ],
            step=[
                Have(
                    "last-term",
                    Eq(first(p + 1), first(p) + sign * new),
                    by=[combination.means(n=p), combination.means(n=p + 1)],
                ),
                Have("row", Eq(chaos_row(p + 1), row), by=expansions.means(n=p, k=s, x=item(D, p + 1))),
                Have(
                    "last-row",
                    Eq(chaos_of(p + 1), chaos_of(p) + sign * chaos_row(p + 1)),
                    by=[chaos_sum.means(n=p), chaos_sum.means(n=p + 1)],
                ),
                Chain(
                    norm(first(p + 1)) ** 2,
                    Link("split", "==", norm(first(p) + sign * new) ** 2, by="last-term"),
                    Link(
                        "expand",
                        "<=",
                        norm(first(p)) ** 2 + 2 * sign * inner(first(p), new) + A**2,
                        by=[
                            signs.means(i=p + 1),
                            short_sections(x=item(D, p + 1)),
                            one_more_vector(W=first(p), V=new, c=sign),
                        ],
                    ),
                    Link(
                        "as-kernels",
                        "==",
                        norm(first(p)) ** 2 + 2 * sign * row + A**2,
                        by=expansion_value(n=p, x=item(D, p + 1)),
                    ),
                    Link(
                        "earlier",
                        "<=",
                        2 * chaos_of(p + 1) + (p + 1) * A**2,
                        by=[Hypothesis(), "row", "last-row"],
                    ),
                ),
            ],
        )
    ],
    name="chaos-and-trace",
)

# The chaos complexity is finite.

small_row = Statement(
    Abs(chaos_row(j)) <= n * A**2,
    given=[*SIGNED, j >= 1, j <= n],
    proof=[
        Show(
            "terms",
            ForAll(Abs(item(s, i) * gram(h, i, j)) <= A**2, (i, 1, j - 1)),
            i,
            [signs.means(), bounded_entries(z=item(D, i), x=item(D, j))],
        ),
        bounded_sum(term=lambda place: item(s, place) * gram(h, place, j), n=j - 1, b=A**2),
    ],
    name="small-row",
)
most = n * (n * A**2)
small_chaos = Statement(
    Abs(chaos_of(n)) <= most,
    given=SIGNED,
    proof=[
        Show(
            "rows",
            ForAll(Abs(item(s, j) * chaos_row(j)) <= n * A**2, (j, 1, n)),
            j,
            [signs.means(i=j), small_row],
        ),
        bounded_sum(term=lambda place: item(s, place) * chaos_row(place), b=n * A**2),
        chaos_sum.means(),
    ],
    name="small-chaos",
)
each_chaos = Statement(
    And(Abs(chaos_of(n)) <= best_chaos(Ks, D, n, s), best_chaos(Ks, D, n, s) <= most),
    given=SIGNED,
    proof=[
        Show("each", ForAll(Abs(chaos_of(n, h1)) <= most, h1), h1, [small_chaos(h=h1)]),
        chaos_bounds(k=h, b=most),
    ],
    name="each-chaos",
)

FAIR = [*KERNELS, fair.holds(n), n >= 1]
random_chaos, on_a_sample, on_the_draws = best_chaos(Ks, D, n, sigma), U_D(Ks, D, n), U_D(Ks, inputs(Z), n)
_finite = And(Eq(n * on_a_sample, Expectation(random_chaos)), on_a_sample >= 0, on_a_sample <= n * A**2)
finite_chaos = Statement(
    _finite,
    given=FAIR,
    proof=[
        fair_signs,
        each_chaos(s=sigma),
        Have("mean", _finite, by=[bounded_mean(X=random_chaos, a=0, b=most), U_D.means()]),
    ],
    name="finite-chaos",
)
bounded_chaos = Statement(
    And(on_a_sample >= 0, on_a_sample <= n * A**2), given=FAIR, proof=[finite_chaos], name="bounded-chaos"
)
mean_chaos = Statement(
    And(Eq(U_n(Ks, P, n), Expectation(on_the_draws)), U_n(Ks, P, n) >= 0),
    given=FAIR,
    proof=[bounded_chaos(D=inputs(Z)), bounded_mean(X=on_the_draws, a=0, b=n * A**2), U_n.means()],
    name="mean-chaos",
)

# The ball

IN_BALL = [in_ball.holds(F, Ks, w), w > 0]
root = sqrt(2 * best_chaos(Ks, D, n, s) + n * A**2)

one_function = Statement(
    Abs(signed_sum(F, k, D, n, s)) <= w * root,
    given=[*SIGNED, *IN_BALL],
    proof=[
        Obtain("kernel", h, by=in_ball.means()),
        each_chaos,
        Have("length", norm(first(n)) <= root, by=chaos_and_trace(p=n)),
        Have("cauchy-schwarz", Abs(signed_sum(F, k, D, n, s)) <= w * root, by=["length", correlation]),
    ],
    name="one-function",
)
all_functions = Statement(
    And(best_fit(F, D, n, s) >= 0, best_fit(F, D, n, s) <= w * root),
    given=one_function.given,
    proof=[
        each_chaos,
        Show("each", ForAll(Abs(signed_sum(F, h1, D, n, s)) <= w * root, h1), h1, [one_function(k=h1)]),
        fit_bounds(b=w * root),
    ],
    name="all-functions",
)
ball_complexity = Statement(
    n * rademacher(F, D, n) <= w * sqrt(2 * n * on_a_sample + n * A**2),
    given=[*FAIR, *IN_BALL],
    proof=[
        fair_signs,
        bounded_ball,
        Have("sign", random_chaos >= 0, by=each_chaos(s=sigma)),
        Have("size", random_chaos <= most, by=each_chaos(s=sigma)),
        all_functions(s=sigma),
        finite_chaos,
        Chain(
            n * rademacher(F, D, n),
            Link("unfold", "==", Expectation(best_fit(F, D, n, sigma)), by=as_a_mean(B=w * A)),
            Link(
                "jensen",
                "<=",
                w * sqrt(2 * Expectation(random_chaos) + n * A**2),
                by=mean_of_a_root(
                    X=random_chaos, Y=best_fit(F, D, n, sigma), B=most, a=2, t=n * A**2, c=w, b=0
                ),
            ),
            Link("fold", "==", w * sqrt(2 * n * on_a_sample + n * A**2)),
        ),
    ],
    name="ball",
)
