"""Lemma 5.3: the chaos complexity of l layers, by an entropy integral."""

from symbolic_dkl.derivations import Step
from symbolic_dkl.written import E, Eq, Integral, log, symbols

from .notation import A, S, d, eps, l

t = symbols("t")

entropy_integral = Integral(log(A**4 / t**2), (t, 0, A**2))
corrected_bound = 24 * E * l * d * (A**2 * log(8.4 * l**2 * E) + 2 * A**2)
rounded_bound = 172 * E * A**2 * l * d + 48 * E * A**2 * l * d * log(l)
stated_bound = 220 * E * A**2 * l * d * log(l)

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
