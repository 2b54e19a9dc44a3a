"""Theorem 7.1: a lower bound on the Rademacher complexity (proof in E.1).

The class G of E.1 has one nonlinear layer. On the sample, P lists the features of the layers below it, and Q
those of that layer and of the layers above. The functions are real-valued, as in Section 3.1 and in E.1.
"""

from fractions import Fraction

from symbolic_dkl import models
from symbolic_dkl.derivations import (
    Argued,
    Chain,
    Cited,
    Erratum,
    Have,
    Link,
    Quantity,
    Statement,
    Step,
    Theorem,
)
from symbolic_dkl.written import And, Eq, Max, sqrt, symbols

from .feature_maps import (
    S,
    Vectors,
    cross_terms,
    jensen,
    largest_square,
    mean_norm,
    mean_root,
    points,
    signed_sums,
    squares,
    term_by_term,
    total_square,
)
from .notation import A, K, T, n

F, H, P, Q = symbols("F H P Q")
c, alpha, u1, u2, v1, v2 = symbols("c alpha u1 u2 v1 v2")


def _aligned(lower: Vectors, upper: Vectors) -> str:
    pairs = zip(squares(signed_sums(lower)), squares(signed_sums(upper)), strict=True)
    return mean_root(q**2 / (p + q) if q else Fraction(0) for p, q in pairs)


rademacher = Quantity(
    "empirical_rademacher",
    "the empirical Rademacher complexity of a class on the sample (Definition 3.3)",
    lambda F: models.rademacher_complexity(F, sample=F.points),
)
subclass = Quantity(
    "subclass",
    "whether each function of the first class is in the second, on the sample",
    lambda H, F: H.points == F.points and set(H.rows) <= set(F.rows),
)
# Infinite, so that no finite model lists it.
G = Quantity("G", "the sums of alpha_i K_Q(x, x_i) with alpha' K_P alpha <= 1 and alpha' K_Q alpha <= 1")
joined = Quantity(
    "joined",
    "the features of the kernel K_P + K_Q",
    lambda P, Q: tuple((*p, *q) for p, q in zip(P, Q, strict=True)),
)
aligned = Quantity("aligned", "E of y' K_Q y / sqrt(y' (K_P + K_Q) y), with 0 for 0/0", _aligned)

on_the_sample = [n >= 1, Eq(points(P), n), Eq(points(Q), n)]
deep_kernel_machines = [
    *on_the_sample,
    A > 0,
    largest_square(P) <= A**2,
    largest_square(Q) <= A**2,
    subclass.holds(G(P, Q), F),
]

larger_class = Argued(
    "rademacher-grows-with-the-class",
    rademacher(F) >= rademacher(H),
    given=[subclass.holds(H, F)],
    argument="For each choice of signs, the supremum is over more functions.",
)
khintchine_kahane = Cited(
    "khintchine-kahane",
    mean_norm(S) >= sqrt(total_square(S) / 2),
    source="the Khintchine-Kahane inequality, as quoted by the paper; its best constant, 1/sqrt(2), is due "
    "to Latała and Oleszkiewicz",
)

# As printed

printed = Statement(
    rademacher(F) >= A / sqrt(2 * n),
    given=deep_kernel_machines,
    proof=[
        Chain(
            rademacher(F),
            Link("subset", ">=", rademacher(G(P, Q)), by=larger_class(H=G(P, Q))),
            Link(
                "unit-ball",
                "==",
                mean_norm(Q) / n,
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
    note="With the c that E.1 supplies, that of the Khintchine-Kahane inequality, and one kernel a layer.",
)

# Repaired

follow_the_signs = Argued(
    "coefficients-follow-the-signs",
    rademacher(G(P, Q)) >= aligned(P, Q) / n,
    given=on_the_sample,
    argument="For the signs y take alpha = y / sqrt(y' (K_P + K_Q) y), or 0 if that root is 0. It meets both "
    "constraints, and the sum of y_i f(x_i) is y' K_Q alpha.",
)
cauchy_schwarz = Cited(
    "cauchy-schwarz-for-a-quotient",
    And(aligned(P, Q) >= 0, mean_norm(Q) ** 2 <= aligned(P, Q) * mean_norm(joined(P, Q))),
    given=on_the_sample,
    source="the Cauchy-Schwarz inequality, in the form E[X]**2 <= E[X**2/Y] E[Y] for Y >= X >= 0",
)
traces_add = Argued(
    "traces-add",
    Eq(total_square(joined(P, Q)), total_square(P) + total_square(Q)),
    given=on_the_sample,
    argument="The squared norm of two vectors joined is the sum of theirs.",
)

repaired = Statement(
    rademacher(F) >= A / (2 * sqrt(2 * n)),
    given=[*deep_kernel_machines, Eq(total_square(Q), n * A**2)],
    proof=[
        Have("numerator", mean_norm(Q) ** 2 >= n * A**2 / 2, by=khintchine_kahane(S=Q)),
        Have("trace", total_square(joined(P, Q)) <= 2 * n * A**2, by=[traces_add, term_by_term(S=P)]),
        Have(
            "denominator",
            mean_norm(joined(P, Q)) <= A * sqrt(2 * n),
            by=["trace", jensen(S=joined(P, Q)), cross_terms(S=joined(P, Q))],
        ),
        Have(
            "quotient",
            aligned(P, Q) * A * sqrt(2 * n) >= n * A**2 / 2,
            by=["numerator", "denominator", cauchy_schwarz],
        ),
        Chain(
            rademacher(F),
            Link("contains-G", ">=", rademacher(G(P, Q)), by=larger_class(H=G(P, Q))),
            Link("choose-alpha", ">=", aligned(P, Q) / n, by=follow_the_signs),
            Link("constant", ">=", A / (2 * sqrt(2 * n)), by="quotient"),
        ),
    ],
    expect="argued",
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
        "two equalities of E.1 fail: G can be smaller than the unit ball, and K(x, x) can be below A**2. "
        "If the class holds a kernel whose diagonal is A**2 on the sample, c = 1/(2*sqrt(2)) works.",
    ),
    asides=STEPS,
)
