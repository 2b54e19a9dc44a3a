"""The first half of Lemma B.2: a second sample stands in for the risk."""

from typing import Any

from symbolic_dkl.derivations import Cases, Chain, Define, Have, Link, Show, Statement
from symbolic_dkl.written import (
    And,
    Eq,
    Exists,
    Expectation,
    ForAll,
    Or,
    Probability,
    exp,
    number,
)

from .citations import (
    even,
    fubini,
    hoeffding,
    odd,
)
from .generalities import X, Y, bounded_mean
from .notation import D2, D, F, P, gamma, h, k, n, t
from .samples import (
    Z,
    empirical,
    error_gap,
    errors,
    errors_are_bounded,
    iid,
    margin_gap,
    margin_gap_bounds,
    risk,
)

wrong, unsure, halfway = errors(F, 0), errors(F, gamma), errors(F, gamma / 2)


def lead(member: Any, first: Any, second: Any) -> Any:
    return empirical(wrong, member, second, n) - empirical(unsure, member, first, n)


differ = Define(
    "differ",
    (F, gamma, n, t, D, D2),
    Exists(lead(k, D, D2) >= t / 2, k),
    "some member's errors on D2 exceed its margin errors on D by t/2",
)


def differs(first: Any, second: Any) -> Any:
    return differ(F, gamma, n, t, first, second)


chance = Define(
    "chance",
    (F, gamma, n, t, P, D),
    Probability(Eq(differs(D, Z), 1)),
    "how likely a ghost sample D2 is to differ so",
)


def chance_on(sample: Any) -> Any:
    return chance(F, gamma, n, t, P, sample)


# The ghost sample

SETTING = [iid.holds(P), n >= 1, t > 0, n * t**2 >= 2]
unlucky = empirical(wrong, k, Z, n) <= risk(wrong, k, P) - t / 2
half = number(1) / 2

unlucky_or_different = Statement(
    Or(empirical(wrong, k, D2, n) <= risk(wrong, k, P) - t / 2, Eq(differs(D, D2), 1)),
    given=[error_gap(k) > t],
    proof=[Cases("lead", lead(k, D, D2) >= t / 2, [differ.met()], [])],
    name="unlucky-or-different",
)
one_member = Statement(
    Or(error_gap(k) <= t, chance_on(D) >= half),
    given=SETTING,
    proof=[
        Cases(
            "gap",
            error_gap(k) > t,
            [
                errors_are_bounded(gamma=0),
                Chain(
                    Probability(unlucky),
                    Link("hoeffding", "<=", exp(-2 * n * (t / 2) ** 2), by=hoeffding(G=wrong, t=t / 2)),
                    Link("large-sample", "<=", exp(-1)),
                    Link("half", "<=", half),
                ),
                Have(
                    "either",
                    Probability(unlucky) + Probability(Eq(differs(D, Z), 1)) >= 1,
                    by=unlucky_or_different(D2=Z),
                ),
                chance.means(),
            ],
            [],
        )
    ],
    name="one-member",
)
one_sample = Statement(
    Or(margin_gap(F, gamma, P, D, n) <= t, chance_on(D) >= half),
    given=SETTING,
    proof=[
        Cases(
            "chance",
            chance_on(D) < half,
            [Show("each", ForAll(error_gap(h) <= t, h), h, [one_member(k=h)]), margin_gap_bounds(b=t)],
            [],
        )
    ],
    name="one-sample",
)
a_probability = Statement(
    And(chance_on(D) >= 0, chance_on(D) <= 1), proof=[chance.means()], name="a-probability"
)
markov = Statement(
    Probability(X <= t) >= 1 - 2 * Expectation(Y),
    given=[Or(X <= t, Y >= half), Y >= 0, Y <= 1],
    proof=[bounded_mean(X=Y, a=0, b=1), Have("indicator", Probability(X <= t) + 2 * Expectation(Y) >= 1)],
    name="markov",
)

within = Probability(margin_gap(F, gamma, P, Z, n) <= t)
two_samples = Probability(Eq(differs(odd(Z), even(Z)), 1))
ghost_sample = Statement(
    within >= 1 - 2 * two_samples,
    given=SETTING,
    proof=[
        Show("chances", ForAll(Eq(chance_on(D), Probability(Eq(differs(D, Z), 1))), D), D, [chance.means()]),
        Chain(
            within,
            Link(
                "markov",
                ">=",
                1 - 2 * Expectation(chance_on(Z)),
                by=[
                    one_sample(D=Z),
                    a_probability(D=Z),
                    markov(X=margin_gap(F, gamma, P, Z, n), Y=chance_on(Z)),
                ],
            ),
            Link("fubini", "==", 1 - 2 * two_samples, by=fubini(event=differs, phi=chance_on)),
        ),
    ],
    name="ghost-sample",
)
