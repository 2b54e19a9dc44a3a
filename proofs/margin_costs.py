"""Eqs (6) and (8): one point changes the deviation by at most 1/n, and the cost is a contraction."""

from typing import Any

from symbolic_dkl.derivations import Cases, Chain, Define, Have, Link, Show, Statement
from symbolic_dkl.written import (
    Abs,
    And,
    Eq,
    Expectation,
    ForAll,
    Ne,
    Piecewise,
    Probability,
    Sum,
    exp,
    log,
    sqrt,
)

from .citations import changes, contraction, contracts, mcdiarmid
from .complexities import as_a_mean, best_fit, each_fit, fit_bounds, rademacher, signed_moments, signed_sum
from .generalities import root_mean_square, same_mean
from .notation import D2, B, D, F, G, P, delta, gamma, h, i, k, n, s, sigma, u, v, x
from .objects import between, constant, dot, item, mapped, plus, shifted, signs, value
from .samples import (
    Z,
    costs,
    costs_are_bounded,
    deviation,
    deviation_bounds,
    each_deviation,
    empirical,
    fair,
    fair_signs,
    gap,
    iid,
    inputs,
    label,
    ramp,
    unit_label,
)

UNIT_LOSS = [between.holds(G, 0, 1), n >= 1]


def _share(_: Any) -> Any:
    return 1 / n


def _total(sample: Any) -> Any:
    return Sum(value(G, k, item(sample, i)), (i, 1, n))


_change = value(G, k, item(D, i)) - value(G, k, item(D2, i))
_differs = Piecewise((1, Ne(item(D, i), item(D2, i))), (0, True))
changed_mean = Statement(
    Abs(empirical(G, k, D, n) - empirical(G, k, D2, n)) <= changes(_share),
    given=UNIT_LOSS,
    proof=[
        Show(
            "places",
            ForAll(Abs(_change) <= _differs, (i, 1, n)),
            i,
            [
                Cases(
                    "point",
                    Eq(item(D, i), item(D2, i)),
                    [Have("same", Eq(_change, 0))],
                    [between.means(G, 0, 1, x=item(sample, i)) for sample in (D, D2)],
                )
            ],
        ),
        Have("sums", Abs(_total(D) - _total(D2)) <= Sum(_differs, (i, 1, n)), by="places"),
        Chain(
            Abs(empirical(G, k, D, n) - empirical(G, k, D2, n)),
            Link(
                "means",
                "<=",
                Sum(_differs, (i, 1, n)) / n,
                by=["sums", empirical.means(), empirical.means(D=D2)],
            ),
            Link("shares", "==", changes(_share)),
        ),
    ],
    name="changed-mean",
)


def largest(sample: Any) -> Any:
    return deviation(G, P, sample, n)


bounded_differences = Statement(
    largest(D) - largest(D2) <= changes(_share),
    given=UNIT_LOSS,
    proof=[
        Show(
            "each",
            ForAll(Abs(gap(G, h)) <= largest(D2) + changes(_share), h),
            h,
            [changed_mean(k=h), each_deviation(k=h, D=D2)],
        ),
        deviation_bounds(b=largest(D2) + changes(_share)),
    ],
    name="bounded-differences",
)

confidence = sqrt(log(1 / delta) / (2 * n))
_variance = Sum((1 / n) ** 2, (i, 1, n))
concentration = Statement(
    Probability(largest(Z) >= Expectation(largest(Z)) + confidence) <= delta,
    given=[*UNIT_LOSS, iid.holds(P), delta > 0, delta < 1],
    proof=[
        Show("samples", ForAll(ForAll(bounded_differences.claim, D2), D), (D, D2), [bounded_differences]),
        Have("variance", Eq(_variance, 1 / n)),
        Have("positive", _variance > 0, by="variance"),
        Have("confidence", confidence >= 0),
        Chain(
            exp(-2 * confidence**2 / _variance),
            Link("one-over-n", "==", exp(-2 * confidence**2 / (1 / n)), by="variance"),
            Link("solve", "==", delta),
        ),
        mcdiarmid(phi=largest, weight=_share, t=confidence),
    ],
    name="eq-6",
)

# Contraction asks for a map that keeps 0, so the cost is lowered by 1.

lowered, ones = mapped(plus(-1), G), constant(1)
signs_alone = dot(s, ones, n)

lowering = Statement(
    And(between.holds(G, -1, 1), between.holds(lowered, -1, 1)),
    given=[between.holds(G, 0, 1)],
    proof=[
        Show("loss", between.holds(G, -1, 1), (k, x), [between.means(G, 0, 1)]),
        Show("lowered", between.holds(lowered, -1, 1), (k, x), [between.means(G, 0, 1), shifted(F=G, c=-1)]),
    ],
    name="lowered-loss",
)


def _signed(members: Any) -> Any:
    return item(s, i) * value(members, k, item(D, i))


_each_term = Eq(_signed(G), _signed(lowered) + item(s, i) * item(ones, i))
one_sum = Statement(
    Eq(signed_sum(G, k, D, n, s), signed_sum(lowered, k, D, n, s) + signs_alone),
    proof=[
        Show(
            "terms", ForAll(_each_term, (i, 1, n)), i, [shifted(F=G, c=-1, x=item(D, i)), constant.means(1)]
        ),
        Have(
            "sums",
            Eq(
                Sum(_signed(G), (i, 1, n)),
                Sum(_signed(lowered), (i, 1, n)) + Sum(item(s, i) * item(ones, i), (i, 1, n)),
            ),
            by="terms",
        ),
        *(signed_sum.means(G), signed_sum.means(lowered), dot.means(s, ones)),
    ],
    name="lowered-sum",
)
_with_signs = best_fit(lowered, D, n, s) + Abs(signs_alone)
all_sums = Statement(
    best_fit(G, D, n, s) <= _with_signs,
    given=[*UNIT_LOSS, signs.holds(s, n)],
    proof=[
        lowering,
        Show(
            "each",
            ForAll(Abs(signed_sum(G, h, D, n, s)) <= _with_signs, h),
            h,
            [one_sum(k=h), each_fit(F=lowered, k=h, B=1)],
        ),
        fit_bounds(F=G, b=_with_signs),
    ],
    name="lowered-fit",
)

walk = dot(sigma, ones, n)
random_walk = Statement(
    Expectation(Abs(walk)) <= sqrt(n),
    given=[n >= 1, fair.holds(n)],
    proof=[
        Show("ones", ForAll(Eq(item(ones, i) * item(ones, i), 1), (i, 1, n)), i, [constant.means(1)]),
        Have("squares", Eq(Sum(item(ones, i) * item(ones, i), (i, 1, n)), n), by="ones"),
        Have(
            "variance",
            Eq(Expectation(walk**2), n),
            by=["squares", dot.means(ones, ones), signed_moments(R=ones)],
        ),
        Have(
            "second-moment",
            Eq(Expectation(Abs(walk) ** 2), Expectation(walk**2)),
            by=same_mean(X=Abs(walk) ** 2, Y=walk**2),
        ),
        root_mean_square(X=Abs(walk)),
    ],
    name="random-walk",
)
centring = Statement(
    rademacher(G, D, n) <= rademacher(lowered, D, n) + 1 / sqrt(n),
    given=[*UNIT_LOSS, fair.holds(n)],
    proof=[
        fair_signs,
        lowering,
        *(as_a_mean(F=G, B=1), as_a_mean(F=lowered, B=1), random_walk),
        Have(
            "average",
            Expectation(best_fit(G, D, n, sigma))
            <= Expectation(best_fit(lowered, D, n, sigma)) + Expectation(Abs(walk)),
            by=all_sums(s=sigma),
        ),
        Have("sums", n * rademacher(G, D, n) <= n * rademacher(lowered, D, n) + sqrt(n), by="average"),
        Have("divide", rademacher(G, D, n) <= rademacher(lowered, D, n) + 1 / sqrt(n), by="sums"),
    ],
    name="centring",
)

ramp_slope = Statement(
    Abs(ramp(gamma, u) - ramp(gamma, v)) <= 1 / gamma * Abs(u - v),
    given=[gamma > 0],
    proof=[ramp.means(), ramp.means(u=v)],
    name="slope-of-the-cost",
)


cost_at = Define(
    "cost_at", (gamma, D, i, u), ramp(gamma, label(item(D, i)) * u) - 1, "the lowered cost of u at place i"
)


def lowered_cost(place: Any, number: Any) -> Any:
    return cost_at(gamma, D, place, number)


loss, y = costs(F, gamma), label(item(D, i))
lowered_costs = mapped(plus(-1), loss)
keeps_zero, is_lipschitz, gives_the_costs = contracts(lowered_cost, lowered_costs, inputs(D), 1 / gamma)

contracted = Statement(
    rademacher(loss, D, n) <= 2 / gamma * rademacher(F, inputs(D), n) + 1 / sqrt(n),
    given=[between.holds(F, -B, B), gamma > 0, n >= 1, fair.holds(n)],
    proof=[
        Show("zero", keeps_zero, i, [cost_at.means(u=0), ramp.means(u=y * 0)]),
        Show(
            "slope",
            is_lipschitz,
            (i, u, v),
            [
                Have("label", Eq(Abs(y * u - y * v), Abs(u - v)), by=unit_label(z=item(D, i))),
                ramp_slope(u=y * u, v=y * v),
                cost_at.means(),
                cost_at.means(u=v),
            ],
        ),
        Show(
            "values",
            gives_the_costs,
            (i, k),
            [
                shifted(F=loss, c=-1, x=item(D, i)),
                costs.means(x=item(D, i)),
                inputs.means(),
                cost_at.means(u=value(F, k, item(inputs(D), i))),
            ],
        ),
        costs_are_bounded,
        Chain(
            rademacher(loss, D, n),
            Link("centre", "<=", rademacher(lowered_costs, D, n) + 1 / sqrt(n), by=centring(G=loss)),
            Link(
                "contract",
                "<=",
                2 / gamma * rademacher(F, inputs(D), n) + 1 / sqrt(n),
                by=contraction(psi=lowered_cost, G=lowered_costs, D2=inputs(D), rho=1 / gamma),
            ),
        ),
    ],
    name="eq-8",
)
