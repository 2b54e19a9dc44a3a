"""Lemma 5.3: the chaos complexity of l layers, by an entropy integral."""

from symbolic_dkl.derivations import (
    Chain,
    Cited,
    Erratum,
    ForEvery,
    Have,
    Link,
    Model,
    Statement,
    Step,
    Theorem,
)
from symbolic_dkl.written import And, E, Eq, ForAll, Integral, Ne, Or, log, symbols

from . import lemma_5_1
from .kernel_classes import DEEP, N_2, N_D, TOP, TWO_CONSTANTS, U_D, D, Ks, P, U_n, size
from .lemma_c_3 import chaining, entropy
from .notation import A, S, d, eps, l, n

t, b, c = symbols("t b c")

entropy_integral = Integral(log(A**4 / t**2), (t, 0, A**2))
corrected_bound = 24 * E * l * d * (A**2 * log(8.4 * l**2 * E) + 2 * A**2)
rounded_bound = 172 * E * A**2 * l * d + 48 * E * A**2 * l * d * log(l)
stated_bound = 220 * E * A**2 * l * d * log(l)

uniform_cover = Cited(
    "definition-3.1/uniform",
    And(1 <= N_D(eps, Ks, D), N_D(eps, Ks, D) <= N_2(eps, Ks, n)),
    given=[Eq(size(D), n), n >= 1, eps > 0, *TOP],
    source="Definition 3.1: a cover has a member, and the uniform number is the maximum over samples",
)
monotone_integral = Cited(
    "monotone-integral",
    entropy(Ks, D, b) <= Integral(log((c / t**2) ** d), (t, 0, b)),
    given=[b > 0, c > 0, ForAll(Or(t <= 0, t > b, log(N_D(t, Ks, D) + 1) <= log((c / t**2) ** d)), t)],
    source="monotonicity of the integral",
)
monotone_mean = Cited(
    "monotone-mean",
    U_n(Ks, P, n) <= b,
    given=[n >= 1, ForAll(Or(Ne(size(D), n), U_D(Ks, D) <= b), D)],
    source="monotonicity of the expectation",
)

printed = Statement(
    U_n(Ks, P, n) <= stated_bound,
    given=[*DEEP, n >= 1],
    counterexample=Model("The constant kernels 0 and 1.", Ks=TWO_CONSTANTS, P={0: 1}, n=2, l=1, d=1, A=1),
    expect="refuted",
    note="The steps of its proof are the asides. It drops the first term of Lemma C.3 by assuming that the"
    " class holds the zero kernel; the repair keeps that term.",
)

cover = (8 * E * A**4 / t**2) ** d
on_a_sample = Statement(
    U_D(Ks, D) <= 124 * E * A**2 * d,
    given=[*TOP, Eq(size(D), n), n >= 1],
    name="one-sample",
    proof=[
        ForEvery(
            "integrand",
            t,
            where=[t > 0, t <= A**2],
            proof=[
                uniform_cover(eps=t),
                Have("cover", N_D(t, Ks, D) <= cover, by=lemma_5_1.repaired_2(eps=t, l=1)),
                Have("large-cover", cover >= 20),
                Have("wider-base", 1.05 * cover <= (8.4 * E * A**4 / t**2) ** d),
                Have(
                    "absorb",
                    log(N_D(t, Ks, D) + 1) <= log((8.4 * E * A**4 / t**2) ** d),
                    by=["cover", "large-cover", "wider-base"],
                ),
            ],
        ),
        Chain(
            U_D(Ks, D),
            Link("chaining", "<=", A**2 + 24 * E * entropy(Ks, D, A**2), by=chaining(r=A)),
            Link(
                "integrate",
                "<=",
                A**2 + 24 * E * Integral(log((8.4 * E * A**4 / t**2) ** d), (t, 0, A**2)),
                by=["integrand", monotone_integral(b=A**2, c=8.4 * E * A**4)],
            ),
            Link("evaluate", "==", A**2 + 24 * E * d * (A**2 * log(8.4 * E) + 2 * A**2)),
            Link("round", "<=", 124 * E * A**2 * d),
        ),
    ],
)
any_depth = Statement(
    U_n(Ks, P, n) <= 124 * E * A**2 * d,
    given=[*TOP, n >= 1],
    name="any-depth",
    proof=[
        ForEvery(
            "every-sample",
            D,
            where=[Eq(size(D), n)],
            proof=[Have("sample", U_D(Ks, D) <= 124 * E * A**2 * d, by=on_a_sample)],
        ),
        Have(
            "average",
            U_n(Ks, P, n) <= 124 * E * A**2 * d,
            by=["every-sample", monotone_mean(b=124 * E * A**2 * d)],
        ),
    ],
)
repaired = Statement(
    U_n(Ks, P, n) <= stated_bound,
    given=[*TOP, n >= 1, l >= 2],
    name="from-depth-2",
    proof=[
        Chain(
            U_n(Ks, P, n),
            Link("top-class", "<=", 124 * E * A**2 * d, by=any_depth),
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
    repaired=[on_a_sample, any_depth, repaired],
    asides=STEPS,
)
