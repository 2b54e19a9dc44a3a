"""Lemma 5.3: the chaos complexity of l layers, by an entropy integral."""

from typing import Any

from symbolic_dkl.derivations import Chain, Define, Erratum, Have, Link, Model, Show, Statement, Step, Theorem
from symbolic_dkl.written import And, E, Eq, ForAll, Integral, exp, log

from . import lemma_c_1
from .covers import covered, wider
from .dimensions import pdim_at_most
from .finite import TWO_CONSTANTS
from .generalities import bounded_mean
from .kernel_balls import FAIR, bounded_chaos, mean_chaos, on_the_draws
from .kernel_classes import U_D, U_n, d_2
from .lemma_5_1 import DEEP, TOP, top
from .lemma_c_3 import bounds_the_entropy, chaining
from .notation import A, D, Ks, P, S, c, d, eps, l, n, t
from .samples import Z, fair, inputs

entropy_integral = Integral(log(A**4 / t**2), (t, 0, A**2))
corrected_bound = 24 * E * l * d * (A**2 * log(8.4 * l**2 * E) + 2 * A**2)
rounded_bound = 172 * E * A**2 * l * d + 48 * E * A**2 * l * d * log(l)
stated_bound = 220 * E * A**2 * l * d * log(l)

printed = Statement(
    U_n(top, P, n) <= stated_bound,
    given=[*DEEP, n >= 1],
    counterexample=Model("The constant kernels 0 and 1.", M=TWO_CONSTANTS, P={(0, 1): 1}, n=2, l=1, d=1, A=1),
    expect="refuted",
    note="The steps of its proof are the asides. It drops the first term of Lemma C.3 by assuming that the"
    " class holds the zero kernel; the repair keeps that term.",
)


def power(constant: Any, exponent: Any, radius: Any = t) -> Any:
    return (constant * A**4 / radius**2) ** exponent


def has_small_covers(kernels: Any, constant: Any, exponent: Any) -> Any:
    """That 1 + N is at most this power, at each radius up to A**2."""
    return ForAll(
        covered.holds(d_2(kernels, n), t, power(constant, exponent) - 1), (t, And(t > 0, t <= A**2))
    )


def logarithm(radius: Any) -> Any:
    return d * log(c * A**4 / radius**2)


def integrated(constant: Any, exponent: Any) -> Any:
    return A**2 + 24 * E * exponent * A**2 * (log(constant) + 2)


small_covers = Define(
    "small_covers",
    (Ks, n, A, c, d),
    has_small_covers(Ks, c, d),
    "in d_2, 1 + N is at most (c*A**4/t**2)**d at each radius t up to A**2",
)
integral = Integral(logarithm(t), (t, 0, A**2))
SMALL = [*FAIR, small_covers.holds(Ks, n, A, c, d), c > 0]

on_a_sample = Statement(
    U_D(Ks, D, n) <= integrated(c, d),
    given=SMALL,
    name="one-sample",
    proof=[
        Show(
            "integrand",
            bounds_the_entropy(logarithm, A),
            t,
            [
                Have("power", Eq(exp(logarithm(t)), power(c, d))),
                small_covers.means(),
                covered.means(d_2(Ks, n), t, power(c, d) - 1),
            ],
        ),
        Have("evaluate", Eq(integral, d * A**2 * (log(c) + 2))),
        Chain(
            U_D(Ks, D, n),
            Link("chaining", "<=", A**2 + 24 * E * integral, by=chaining(r=A, entropy=logarithm)),
            Link("collect", "==", integrated(c, d), by="evaluate"),
        ),
    ],
)
on_average = Statement(
    U_n(Ks, P, n) <= integrated(c, d),
    given=SMALL,
    name="on-average",
    proof=[
        *(bounded_chaos(D=inputs(Z)), on_a_sample(D=inputs(Z))),
        *(bounded_mean(X=on_the_draws, a=0, b=integrated(c, d)), mean_chaos),
    ],
)

quoted = 2 * (4 * E * A**4 / t**2) ** d
any_depth = Statement(
    U_n(Ks, P, n) <= 124 * E * A**2 * d,
    given=[*FAIR, pdim_at_most.holds(Ks, d), d >= 1],
    name="any-depth",
    proof=[
        Show(
            "covers",
            small_covers.holds(Ks, n, A, 8.4 * E, d),
            t,
            [
                Have("cover", quoted <= power(8 * E, d)),
                Have("large-cover", power(8 * E, d) >= 20),
                Have("wider-base", 1.05 * power(8 * E, d) <= power(8.4 * E, d)),
                Have("absorb", quoted <= power(8.4 * E, d) - 1, by=["cover", "large-cover", "wider-base"]),
                lemma_c_1.cover(r=A, eps=t),
                wider(metric=d_2(Ks, n), a=t, N=power(8.4 * E, d) - 1, b=t, N1=quoted),
            ],
        ),
        Chain(
            U_n(Ks, P, n),
            Link("integrate", "<=", integrated(8.4 * E, d), by=on_average(c=8.4 * E)),
            Link("round", "<=", 124 * E * A**2 * d),
        ),
    ],
)
repaired = Statement(
    U_n(top, P, n) <= stated_bound,
    given=[*TOP, n >= 1, fair.holds(n), l >= 2],
    name="from-depth-2",
    proof=[
        Chain(
            U_n(top, P, n),
            Link("top-class", "<=", 124 * E * A**2 * d, by=any_depth(Ks=top)),
            Link("depth", "<=", stated_bound),
        )
    ],
)

STEPS = [
    Step(
        "lemma-5.3/absorb-1",
        log((8 * l**2 * E * A**4 / eps**2) ** (l * d) + 1)
        <= log((8.4 * l**2 * E * A**4 / eps**2) ** (l * d)),
        given=[l >= 1, d >= 1, A > 0, eps > 0, eps <= A**2],
        note="Raising 8 to 8.4 absorbs the 1.",
    ),
    Step(
        "lemma-5.3/split-integral",
        Eq(
            24 * E * Integral(log((8.4 * l**2 * E * A**4 / t**2) ** (l * d)), (t, 0, A**2)),
            24 * E * l * d * (A**2 * log(8.4 * l**2 * E) + entropy_integral),
        ),
        given=[l >= 1, d >= 1, A > 0],
    ),
    Step(
        "lemma-5.3/entropy-integral",
        Eq(entropy_integral, 4 * A**2),
        given=[A > 0],
        expect="refuted",
        note="The printed 4*A**2 is too large, which only loosens the constant.",
    ),
    Step(
        "lemma-5.3/entropy-integral",
        Eq(entropy_integral, 2 * A**2),
        given=[A > 0],
        variant="repaired",
        note="The entropy integral is 2*A**2.",
    ),
    Step(
        "lemma-5.3/constant-172",
        24 * E * l * d * (A**2 * log(8.4 * l**2 * E) + 4 * A**2) <= rounded_bound,
        given=[l >= 1, d >= 1, A > 0],
    ),
    Step(
        "lemma-5.3/last-step",
        rounded_bound <= stated_bound,
        given=[l >= 3, d >= 1, A > 0],
        note="With l >= 3, as the proof says.",
    ),
    Step(
        "lemma-5.3/last-step",
        rounded_bound <= stated_bound,
        given=[l >= 1, d >= 1, A > 0],
        variant="implied",
        expect="refuted",
        note="The statement omits l >= 3.",
    ),
    Step(
        "lemma-5.3/last-step-depth-2",
        corrected_bound <= stated_bound,
        given=[l >= 2, d >= 1, A > 0],
        variant="probe",
        expect="refuted",
        note="The right integral does not rescue l = 2.",
    ),
    Step(
        "lemma-5.3/last-step-160",
        corrected_bound <= 160 * E * A**2 * l * d * log(l),
        given=[l >= 3, d >= 1, A > 0],
        variant="probe",
        expect="refuted",
        note="Nor does it bring the constant down to 160.",
    ),
    Step(
        "lemma-5.3/last-step",
        A**2 + corrected_bound <= 161 * E * A**2 * l * d * log(l),
        given=[l >= 3, d >= 1, A > 0],
        variant="repaired",
        note="With the right integral, and without assuming that the class holds the zero kernel.",
    ),
    Step(
        "lemma-5.3/statement",
        A**2 / 2 <= stated_bound,
        given=[l >= 1, d >= 1, A > 0],
        variant="implied",
        expect="refuted",
        note="Two constant kernels on two points have the chaos A**2/2, and at l = 1 the bound is 0.",
    ),
    Step(
        "lemma-5.3/statement",
        A**2 + corrected_bound <= E * A**2 * l * d * (124 + 48 * log(l)),
        given=[l >= 1, d >= 1, A > 0],
        variant="repaired",
        note="This holds at every depth.",
    ),
    Step(
        "lemma-5.3/statement-lipschitz",
        A**2 + 24 * E * Integral(log((8.4 * S**2 * E * A**4 / t**2) ** (l * d)), (t, 0, A**2))
        <= E * A**2 * l * d * (124 + 48 * log(S)),
        given=[l >= 1, d >= 1, A > 0, S >= 1],
        variant="repaired",
        note="The same, with the Lipschitz factor S in place of l.",
    ),
]

RESULT = Theorem(
    "lemma-5.3",
    "Chaos complexity of l layers",
    printed=printed,
    erratum=Erratum(
        "slip",
        "The statement omits the l >= 3 of its proof, and at l = 1 its bound is 0. Reading eq (2) literally,"
        " the printed bound holds from l = 2, and 124*E*A**2*d holds at every depth, where d is the"
        " dimension of the top class. The entropy integral is 2*A**2 and not 4*A**2, which only loosens the"
        " constant. The proof also assumes that the class holds the zero kernel, which the statement does not"
        " say and Gaussian classes do not meet; the repair does without it.",
    ),
    repaired=[on_a_sample, on_average, any_depth, repaired],
    asides=STEPS,
)
