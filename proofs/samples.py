"""Samples from a distribution, random signs, and the risks of Section 3.

A labelled point is a pair of a point and a number, whose sign is the label. A loss is a class of functions
of labelled points, with one member for each member of the class that is learned.
"""

from typing import Any

from symbolic_dkl.derivations import Define, Have, Quantity, Show, Statement
from symbolic_dkl.written import (
    IID,
    Abs,
    And,
    Eq,
    Expectation,
    ForAll,
    Independent,
    Max,
    Min,
    Or,
    Piecewise,
    Sum,
)

from . import finite
from .generalities import bounded_mean, supremum
from .notation import D, F, G, P, gamma, h, i, j, k, n, sigma, u, x, z
from .objects import between, item, signs, value

draws = Quantity(
    "draws",
    "a random list of labelled points, drawn from the distribution P",
    lambda outcome, P: outcome,
    random=True,
)
Z = draws(P)
iid = Define(
    "iid",
    P,
    ForAll(IID(item(Z, i), (i, -n, n)), n),
    "the draws from P are independent and identically distributed",
    # A model lists the samples, with the probabilities that P gives them.
    computed=lambda P: True,
)

CENTRED = ForAll(Eq(Expectation(item(sigma, i)), 0), (i, 1, n))
# This follows from IID, and is the form that second moments need.
PAIRWISE = ForAll(ForAll(Or(Eq(i, j), Independent(item(sigma, i), item(sigma, j))), (j, 1, n)), (i, 1, n))
fair = Define(
    "fair",
    n,
    And(signs.holds(sigma, n), CENTRED, PAIRWISE, IID(item(sigma, i), (i, 1, n))),
    "sigma lists n independent fair signs, which costs nothing",
)
fair_signs = Statement(signs.holds(sigma, n), given=[fair.holds(n)], proof=[fair.means()], name="fair-signs")

label = Define("label", z, Piecewise((1, item(z, 2) > 0), (-1, True)), "the label y of a point (x, y)")
unit_label = Statement(Eq(Abs(label(z)), 1), proof=[label.means()], name="unit-label")
inputs = item.define(
    "inputs", D, item(item(D, i), 1), "a sample without its labels", computed=lambda D: tuple(x for x, _ in D)
)


def margin(members: Any, member: Any, point: Any) -> Any:
    return label(point) * value(members, member, item(point, 1))


ramp = Define("ramp", (gamma, u), Min(1, Max(0, 1 - u / gamma)), "the gamma-margin cost psi(u)")
costs = value.define(
    "costs",
    (F, gamma),
    ramp(gamma, margin(F, k, x)),
    "the gamma-margin costs psi(y*f(x)) of the class F",
    computed=lambda F, gamma: finite.losses(F, lambda signed: finite.ramp(gamma, signed)),
)
errors = value.define(
    "errors",
    (F, gamma),
    Piecewise((1, margin(F, k, x) <= gamma), (0, True)),
    "the losses that are 1 where y*f(x) <= gamma, and else 0",
)
costs_are_bounded = Statement(
    between.holds(costs(F, gamma), 0, 1),
    given=[gamma > 0],
    proof=[
        Show(
            "each",
            between.holds(costs(F, gamma), 0, 1),
            (k, x),
            [costs.means(), ramp.means(u=margin(F, k, x))],
        )
    ],
    name="bounded-costs",
)
errors_are_bounded = Statement(
    between.holds(errors(F, gamma), 0, 1),
    proof=[Show("each", between.holds(errors(F, gamma), 0, 1), (k, x), [errors.means()])],
    name="bounded-errors",
)

risk = Define(
    "risk", (G, k, P), Expectation(value(G, k, item(Z, 1))), "the expected loss", computed=finite.risk
)
total = Sum(value(G, k, item(D, i)), (i, 1, n))
empirical = Define("empirical", (G, k, D, n), total / n, "the mean loss on n points of D")

risk_is_bounded = Statement(
    And(risk(G, k, P) >= 0, risk(G, k, P) <= 1),
    given=[between.holds(G, 0, 1)],
    proof=[
        between.means(G, 0, 1, x=item(Z, 1)),
        bounded_mean(X=value(G, k, item(Z, 1)), a=0, b=1),
        risk.means(),
    ],
    name="bounded-risk",
)
mean_is_bounded = Statement(
    And(empirical(G, k, D, n) >= 0, empirical(G, k, D, n) <= 1),
    given=[between.holds(G, 0, 1), n >= 1],
    proof=[
        Show(
            "lower",
            ForAll(value(G, k, item(D, i)) >= 0, (i, 1, n)),
            i,
            [between.means(G, 0, 1, x=item(D, i))],
        ),
        Show(
            "upper",
            ForAll(value(G, k, item(D, i)) <= 1, (i, 1, n)),
            i,
            [between.means(G, 0, 1, x=item(D, i))],
        ),
        Have("at-least", total >= 0, by="lower"),
        Have("at-most", total <= n, by="upper"),
        Have(
            "mean",
            And(empirical(G, k, D, n) >= 0, empirical(G, k, D, n) <= 1),
            by=["at-least", "at-most", empirical.means()],
        ),
    ],
    name="bounded-empirical-risk",
)


def gap(losses: Any, member: Any, sample: Any = D) -> Any:
    return risk(losses, member, P) - empirical(losses, member, sample, n)


worst_gap, gap_bounds = supremum(
    "worst_gap",
    (G, P, D, n),
    lambda member: gap(G, member),
    "the most by which a risk in G exceeds its mean on n points of D",
    finite.worst_gap,
)
deviation, deviation_bounds = supremum(
    "deviation", (G, P, D, n), lambda member: Abs(gap(G, member)), "the largest |risk - empirical risk| in G"
)
each_deviation = Statement(
    And(Abs(gap(G, k)) <= deviation(G, P, D, n), deviation(G, P, D, n) <= 1),
    given=[between.holds(G, 0, 1), n >= 1],
    proof=[
        Show("each", ForAll(Abs(gap(G, h)) <= 1, h), h, [risk_is_bounded(k=h), mean_is_bounded(k=h)]),
        deviation_bounds(b=1),
    ],
    name="each-deviation",
)


def error_gap(member: Any, sample: Any = D) -> Any:
    return risk(errors(F, 0), member, P) - empirical(errors(F, gamma), member, sample, n)


margin_gap, margin_gap_bounds = supremum(
    "margin_gap",
    (F, gamma, P, D, n),
    error_gap,
    "the most by which an error rate in F exceeds the share of n points of D with y*f(x) <= gamma",
)
