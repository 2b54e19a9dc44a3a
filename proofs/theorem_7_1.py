"""Theorem 7.1: a lower bound on the Rademacher complexity (proof in E.1).

The class G of E.1 has one nonlinear layer. The member h1 of Ks is the kernel of the layers below it, and h2
that of this layer and of those above. In the repair the functions are real-valued, as in Section 3.1 and E.1.
"""

from typing import Any

from symbolic_dkl.derivations import (
    Chain,
    Define,
    Erratum,
    Have,
    Link,
    Obtain,
    Show,
    Statement,
    Step,
    Theorem,
)
from symbolic_dkl.written import (
    And,
    Eq,
    Exists,
    Expectation,
    ForAll,
    Max,
    Sum,
    inner,
    norm,
    sqrt,
    symbols,
)

from .complexities import BOUNDED, as_a_mean, best_fit, each_fit, rademacher, signed_moments, signed_sum
from .kernel_classes import KERNELS, combination, expansions, quadratic, represents, trace, valid
from .kernel_spaces import (
    expansion_vector,
    feature,
    long_on_average,
    reproduce,
    second_moment,
    small_trace,
    squared_norm,
)
from .notation import A, D, F, K, Ks, T, a, b, c, h, h1, h2, i, k, n, s, sigma, t, x
from .objects import between, dot, image, item, same, scaled, signs, takes_signs, value
from .samples import fair, fair_signs

alpha, u1, u2, v1, v2 = symbols("alpha u1 u2 v1 v2")

# As printed: any class of signs has a positive complexity, since one of its members has.

one_row = image(F, k, D)
_values = Sum(item(s, i) * value(F, k, item(D, i)), (i, 1, n))
as_a_dot_product = Statement(
    Eq(dot(s, one_row, n), signed_sum(F, k, D, n, s)),
    proof=[
        Show("terms", ForAll(Eq(item(one_row, i), value(F, k, item(D, i))), (i, 1, n)), i, [image.means()]),
        Have("sums", Eq(Sum(item(s, i) * item(one_row, i), (i, 1, n)), _values), by="terms"),
        dot.means(s, one_row),
        signed_sum.means(),
    ],
    name="as-a-dot-product",
)
_square = item(one_row, i) * item(one_row, i)
one_member = Statement(
    rademacher(F, D, n) >= 1 / n,
    given=[takes_signs.holds(F), n >= 1, fair.holds(n)],
    proof=[
        Show("bounded", between.holds(F, -1, 1), (h, x), [takes_signs.means(k=h)]),
        Show("units", ForAll(Eq(_square, 1), (i, 1, n)), i, [image.means(), takes_signs.means(x=item(D, i))]),
        Have("squares", Eq(Sum(_square, (i, 1, n)), n), by="units"),
        fair_signs,
        Have(
            "each",
            dot(sigma, one_row, n) ** 2 <= n * best_fit(F, D, n, sigma),
            by=[as_a_dot_product(s=sigma), each_fit(s=sigma, B=1)],
        ),
        Have(
            "variance",
            Eq(Expectation(dot(sigma, one_row, n) ** 2), n),
            by=["squares", dot.means(one_row, one_row), signed_moments(R=one_row)],
        ),
        as_a_mean(B=1),
        Have(
            "average",
            Expectation(dot(sigma, one_row, n) ** 2) <= n * Expectation(best_fit(F, D, n, sigma)),
            by="each",
        ),
    ],
    name="one-member",
)
printed = Statement(
    Exists(And(c > 0, rademacher(F, D, n) >= c * A / sqrt(n)), c),
    given=[*one_member.given, A > 0],
    proof=[
        Have(
            "constant",
            And(1 / (A * sqrt(n)) > 0, rademacher(F, D, n) >= 1 / (A * sqrt(n)) * A / sqrt(n)),
            by=one_member,
        ),
    ],
    note="To the letter, c may depend on the sample. This proof is ours, and its c is 1/(A*sqrt(n)).",
)

# Repaired

_expansion = expansions(Ks, h2, D, n)
holds_g = Define(
    "holds_G",
    (F, Ks, h1, h2, D, n),
    ForAll(
        Exists(same.holds(_expansion, s, F, k), k),
        (s, And(quadratic(Ks, h1, D, n, s) <= 1, quadratic(Ks, h2, D, n, s) <= 1)),
    ),
    "F holds the class G: each sum of alpha_i*K2(x_i, x) whose alpha has norm at most 1 in both kernels",
)
chosen = scaled(c, s)


def combined(member: Any, coefficients: Any = s) -> Any:
    return combination(Ks, member, D, n, coefficients)


def _written_out(coefficients: Any) -> Any:
    return Sum(item(coefficients, i) * feature(i), (i, 1, n))


multiple = Statement(
    Eq(combined(h, chosen), c * combined(h)),
    proof=[
        Show("terms", ForAll(Eq(item(chosen, i), c * item(s, i)), (i, 1, n)), i, [scaled.means()]),
        Chain(
            combined(h, chosen),
            Link("unfold", "==", _written_out(chosen), by=combination.means(s=chosen)),
            Link("entries", "==", Sum(c * item(s, i) * feature(i), (i, 1, n)), by="terms"),
            Link("linear", "==", c * _written_out(s)),
            Link("fold", "==", c * combined(h), by=combination.means()),
        ),
    ],
    name="multiple",
)
within_norm = Statement(
    quadratic(Ks, h, D, n, chosen) <= 1,
    given=[valid.holds(Ks), (c * norm(combined(h))) ** 2 <= 1],
    proof=[
        Have("norm", Eq(norm(combined(h, chosen)) ** 2, (c * norm(combined(h))) ** 2), by=multiple),
        squared_norm(s=chosen),
    ],
    name="within-norm",
)

lower, upper = norm(combined(h1)), norm(combined(h2))
HOLDS_G = [valid.holds(Ks), holds_g.holds(F, Ks, h1, h2, D, n), *BOUNDED]
its_vector = combined(h2, chosen)

follow_the_signs = Statement(
    best_fit(F, D, n, s) >= c * upper**2,
    given=[*HOLDS_G, signs.holds(s, n), (c * lower) ** 2 <= 1, (c * upper) ** 2 <= 1],
    proof=[
        *(within_norm(h=h1), within_norm(h=h2), expansion_vector(h=h2, s=chosen)),
        Obtain("member", k, by=holds_g.means(s=chosen)),
        Show(
            "vector",
            represents.holds(F, k, its_vector, Ks, h2),
            x,
            [same.means(_expansion, chosen, F, k), represents.means(_expansion, chosen, its_vector, Ks, h2)],
        ),
        Chain(
            best_fit(F, D, n, s),
            Link("supremum", ">=", signed_sum(F, k, D, n, s), by=each_fit),
            Link("values", "==", inner(its_vector, combined(h2)), by=reproduce(W=its_vector, h=h2)),
            Link("square", "==", c * upper**2, by=multiple(h=h2)),
        ),
    ],
    name="follow-the-signs",
)

# The coefficients are the signs times a scale, which is at most 1/sqrt(a**2 + b**2) for the two norms.
scale = 2 * t / (t**2 + a**2 + b**2)
small_enough = Statement(And((scale * a) ** 2 <= 1, (scale * b) ** 2 <= 1), given=[t > 0], name="small-scale")
large_enough = Statement(
    scale * b**2 >= b - (t**2 + a**2 + b**2) / (8 * t), given=[t > 0], name="large-scale"
)

each_choice = Statement(
    best_fit(F, D, n, s) >= upper - (t**2 + lower**2 + upper**2) / (8 * t),
    given=[*HOLDS_G, signs.holds(s, n), t > 0],
    proof=[
        small_enough(a=lower, b=upper),
        follow_the_signs(c=2 * t / (t**2 + lower**2 + upper**2)),
        large_enough(a=lower, b=upper),
    ],
    name="each-choice",
)

_lower, _upper = norm(combined(h1, sigma)), norm(combined(h2, sigma))
_traces = trace(Ks, h1, D, n), trace(Ks, h2, D, n)
any_scale = Statement(
    n * rademacher(F, D, n) >= sqrt(_traces[1] / 2) - (t**2 + _traces[0] + _traces[1]) / (8 * t),
    given=[*HOLDS_G, fair.holds(n), t > 0],
    proof=[
        *(fair_signs, as_a_mean, long_on_average(h=h2), second_moment(h=h1), second_moment(h=h2)),
        Have(
            "average",
            Expectation(best_fit(F, D, n, sigma))
            >= Expectation(_upper) - (t**2 + Expectation(_lower**2) + Expectation(_upper**2)) / (8 * t),
            by=each_choice(s=sigma),
        ),
    ],
    name="any-scale",
)

DEEP_KERNEL_MACHINES = [*KERNELS, *HOLDS_G[1:], fair.holds(n)]
repaired = Statement(
    rademacher(F, D, n) >= A / (2 * sqrt(2 * n)),
    given=[*DEEP_KERNEL_MACHINES, Eq(_traces[1], n * A**2)],
    proof=[
        Chain(
            n * rademacher(F, D, n),
            Link(
                "best-scale",
                ">=",
                sqrt(n * A**2 / 2) - 4 * n * A**2 / (8 * A * sqrt(2 * n)),
                by=[small_trace(h=h1), any_scale(t=A * sqrt(2 * n))],
            ),
            Link("constant", "==", n * (A / (2 * sqrt(2 * n)))),
        ),
    ],
    note="The added hypothesis says that K(x_i, x_i) = A**2 at the last layer, as for a normalised kernel.",
)

mean_of_best, best_of_mean = (Max(u1, v1) + Max(u2, v2)) / 2, Max((u1 + u2) / 2, (v1 + v2) / 2)

STEPS = [
    Step(
        "theorem-7.1/ball",
        2 * (1 + K) * alpha**2 <= 1,
        given=[K >= 0, K <= 1, 2 * (1 + K**2) * alpha**2 <= 1],
        variant="implied",
        expect="refuted",
        note="Two points and the layer K**2: the last layer's constraint does not imply the first's.",
    ),
    Step(
        "theorem-7.1/swap",
        Eq(mean_of_best, best_of_mean),
        variant="implied",
        expect="refuted",
        note="The supremum over feature maps does not commute with the expectation.",
    ),
    Step(
        "theorem-7.1/swap",
        mean_of_best >= best_of_mean,
        variant="repaired",
        note="This direction is all that E.1 needs.",
    ),
    Step(
        "theorem-7.1/last-equality",
        Eq(c * sqrt(T) / n, c * A / sqrt(n)),
        given=[c > 0, n >= 1, A > 0, T >= 0, T <= n * A**2],
        expect="refuted",
        note="The class bounds the diagonal only from above.",
    ),
    Step(
        "theorem-7.1/last-equality",
        Eq(c * sqrt(n * A**2) / n, c * A / sqrt(n)),
        given=[c > 0, n >= 1, A > 0],
        variant="repaired",
        note="With a diagonal equal to A**2.",
    ),
]

RESULT = Theorem(
    "theorem-7.1",
    "A Rademacher lower bound",
    printed=printed,
    repaired=repaired,
    erratum=Erratum(
        "step",
        "The statement stands to the letter: c is chosen after the sample, so it says only that the "
        "complexity is positive. E.1 and Remark 7.2 want one c for all samples. For that, two equalities of "
        "E.1 fail: G can be smaller than the unit ball, and K(x, x) can be below A**2. A third swaps the "
        "supremum and the mean, and holds as the inequality that is needed. If F contains G, and the last "
        "kernel of G has the diagonal A**2 on the sample, then c = 1/(2*sqrt(2)) works.",
    ),
    asides=STEPS,
)
