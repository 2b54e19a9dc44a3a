"""Theorem 7.1: a lower bound on the Rademacher complexity (proof in E.1).

The class G of E.1 has one nonlinear layer. On the sample, P lists the features of the layers below it, and Q
those of that layer and of the layers above. The functions are real-valued, as in Section 3.1 and in E.1.
"""

from symbolic_dkl.derivations import (
    Chain,
    Erratum,
    Have,
    Hypothesis,
    Induction,
    Link,
    Statement,
    Step,
    Theorem,
)
from symbolic_dkl.written import And, Eq, Expectation, Max, inner, norm, sqrt, symbols

from .feature_maps import (
    S,
    cross_terms,
    feature,
    largest_square,
    signed_features,
    term_by_term,
    total_square,
)
from .notation import A, K, T, n
from .random_signs import i, sigma, signed_sum
from .sample_classes import (
    F,
    G,
    P,
    Q,
    alpha,
    best_fit,
    bounded,
    c,
    class_g,
    coefficient,
    combination,
    complexity,
    expansion,
    expansion_values,
    inclusion,
    is_in,
    khintchine_kahane,
    larger_class,
    on_the_sample,
    rademacher,
    scaled_signs,
    signs_as_coefficients,
    subclass,
    supremum,
    value,
)

m, p, q, u1, u2, v1, v2 = symbols("m p q u1 u2 v1 v2")

deep_kernel_machines = [
    *on_the_sample,
    A > 0,
    largest_square(P) <= A**2,
    largest_square(Q) <= A**2,
    subclass.holds(G(P, Q), F),
    bounded.holds(F),
]

# As printed

printed = Statement(
    rademacher(F, n) >= A / sqrt(2 * n),
    given=[*deep_kernel_machines, bounded.holds(G(P, Q))],
    proof=[
        Chain(
            rademacher(F, n),
            Link("subset", ">=", rademacher(G(P, Q), n), by=larger_class(H=G(P, Q))),
            Link(
                "unit-ball",
                "==",
                Expectation(norm(signed_features(Q))) / n,
                expect="unknown",
                note="G bounds the norm at every layer, so it can be smaller than the unit ball of the last.",
            ),
            Link("khintchine-kahane", ">=", sqrt(total_square(Q) / 2) / n, by=khintchine_kahane(S=Q)),
            Link(
                "diagonal",
                "==",
                A / sqrt(2 * n),
                by=term_by_term(S=Q),
                expect="unknown",
                note="It needs K(x_i, x_i) = A**2, and the class has only <=.",
            ),
        )
    ],
    expect="gap",
    name="proof",
    note="What E.1 sets out to show, with the best c of the Khintchine-Kahane inequality. The paper names "
    "no c.",
)

# Repaired

# The coefficients are the signs times a scale, which is at most 1/sqrt(p**2 + q**2) for the two norms.
scale = 2 * m / (m**2 + p**2 + q**2)
small_enough = Statement(And((scale * p) ** 2 <= 1, (scale * q) ** 2 <= 1), given=[m > 0], name="small-scale")
large_enough = Statement(
    scale * q**2 >= q - (m**2 + p**2 + q**2) / (8 * m), given=[m > 0], name="large-scale"
)

lower, upper = signed_features(P), signed_features(Q)
norms = {"p": norm(lower), "q": norm(upper)}
squares = m**2 + norm(lower) ** 2 + norm(upper) ** 2
factor = 2 * m / squares
chosen = scaled_signs(factor)
function = expansion(chosen, Q)

multiples = scaled_signs(c)
last_term = coefficient(multiples, n + 1) * feature(S, n + 1)
multiple = Statement(
    Eq(combination(multiples, S), c * signed_features(S)),
    given=[n >= 0],
    proof=[
        Induction(
            n,
            0,
            base=[],
            step=[
                Chain(
                    combination(multiples, S, n + 1),
                    Link("last-term", "==", combination(multiples, S) + last_term),
                    Link("earlier", "==", c * signed_features(S) + last_term, by=Hypothesis()),
                    Link(
                        "last",
                        "==",
                        c * (signed_features(S) + sigma(n + 1) * feature(S, n + 1)),
                        by=signs_as_coefficients(j=n + 1),
                    ),
                    Link("together", "==", c * signed_features(S, n + 1)),
                )
            ],
        )
    ],
    name="multiple",
)
as_a_product = Statement(
    Eq(signed_sum(value(expansion(alpha, Q), i)), inner(combination(alpha, Q), upper)),
    given=on_the_sample,
    proof=[
        Chain(
            signed_sum(value(expansion(alpha, Q), i)),
            Link("terms", "==", signed_sum(inner(combination(alpha, Q), feature(Q, i))), by=expansion_values),
            Link("linear", "==", inner(combination(alpha, Q), upper)),
        )
    ],
    name="as-a-product",
)

follow_the_signs = Statement(
    n * best_fit(F) >= norm(upper) - squares / (8 * m),
    given=[*on_the_sample, m > 0, subclass.holds(G(P, Q), F), bounded.holds(F)],
    proof=[
        Have("lower", Eq(combination(chosen, P), factor * lower), by=multiple(c=factor, S=P)),
        Have("upper", Eq(combination(chosen, Q), factor * upper), by=multiple(c=factor, S=Q)),
        Have("lower-norm", norm(combination(chosen, P)) ** 2 <= 1, by=["lower", small_enough(**norms)]),
        Have("upper-norm", norm(combination(chosen, Q)) ** 2 <= 1, by=["upper", small_enough(**norms)]),
        Have("in-G", is_in.holds(function, G(P, Q)), by=["lower-norm", "upper-norm", class_g(alpha=chosen)]),
        Have("in-F", is_in.holds(function, F), by=["in-G", inclusion(f=function, H=G(P, Q))]),
        Chain(
            n * best_fit(F),
            Link("supremum", ">=", signed_sum(value(function, i)), by=["in-F", supremum(f=function)]),
            Link("values", "==", inner(combination(chosen, Q), upper), by=as_a_product(alpha=chosen)),
            Link("square", "==", factor * norm(upper) ** 2, by="upper"),
            Link("tangent", ">=", norm(upper) - squares / (8 * m), by=large_enough(**norms)),
        ),
    ],
    name="follow-the-signs",
)

any_scale = Statement(
    n * rademacher(F, n) >= sqrt(total_square(Q) / 2) - (m**2 + total_square(P) + total_square(Q)) / (8 * m),
    given=follow_the_signs.given,
    proof=[
        *(complexity, khintchine_kahane(S=Q), cross_terms(S=P), cross_terms(S=Q)),
        Have(
            "average",
            n * Expectation(best_fit(F))
            >= Expectation(norm(upper))
            - (m**2 + Expectation(norm(lower) ** 2) + Expectation(norm(upper) ** 2)) / (8 * m),
            by=follow_the_signs,
        ),
    ],
    name="any-scale",
)

repaired = Statement(
    rademacher(F, n) >= A / (2 * sqrt(2 * n)),
    given=[*deep_kernel_machines, Eq(total_square(Q), n * A**2)],
    proof=[
        Have("trace", total_square(P) <= n * A**2, by=term_by_term(S=P)),
        Chain(
            n * rademacher(F, n),
            Link(
                "best-scale",
                ">=",
                sqrt(n * A**2 / 2) - 4 * n * A**2 / (8 * A * sqrt(2 * n)),
                by=["trace", any_scale(m=A * sqrt(2 * n))],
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
        "complexity is positive. We read c as one constant for all samples, as E.1 and Remark 7.2 do. Then "
        "two equalities of E.1 fail: G can be smaller than the unit ball, and K(x, x) can be below A**2. A "
        "third, which swaps the supremum and the mean, holds as the inequality that is needed. If F "
        "contains G, and the last kernel of G has the diagonal A**2 on the sample, c = 1/(2*sqrt(2)) works. "
        "That is derived from the Khintchine-Kahane inequality, with these definitions taken as given: "
        "Definition 3.3 for a class that is bounded on the sample, the class G, independent signs, a "
        "subset, a supremum and a trace.",
    ),
    asides=STEPS,
)
