"""The order in which this subject's drivers are tried, at each of its four turns among the general ones."""

from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.prover.engine.attempts import Entry
from symbolic_dkl.prover.engine.shapes import ORDERS
from symbolic_dkl.prover.general.chance import (
    concentration,
    conditioning,
    divergences,
    events,
    existence,
    means,
    measurability,
    moments,
    recurrences,
    samples,
    spaces,
)

_COMPARISONS, _FINITE = (*ORDERS, "=="), ("Converges",)
STAGES = {
    "as written": (
        Entry(measurability.measurability, goals=measurability.GOALS, share=1),
        Entry(concentration.has_the_law, goals=("Normal", "SubGaussian"), share=1),
        Entry(moments.finite_by_law, goals=_FINITE, share=0.8),
        Entry(concentration.by_concentration, goals=_FINITE, share=0.8),
        Entry(existence.by_its_shape, goals=_FINITE, share=0.8),
        Entry(spaces.on_its_own_space, goals=_FINITE, share=0.8),
    ),
    "at once": (
        Entry(means.by_fubini, goals=_COMPARISONS, share=0.9),
        Entry(means.last_term_apart, goals=RELATIONS, share=0.8),
        Entry(means.sums_outside, goals=RELATIONS, share=0.9),
        Entry(means.almost_everywhere, goals=_COMPARISONS, share=0.6),
        Entry(events.with_certainty, goals=("==",), share=0.7),
        Entry(events.by_markov, goals=ORDERS, share=0.6),
        Entry(events.by_inclusion, goals=ORDERS, share=0.7),
        Entry(samples.by_rademacher_averages, goals=ORDERS, share=0.8),
        Entry(divergences.by_change_of_measure, goals=RELATIONS, share=0.8),
        Entry(concentration.by_concentration, goals=_COMPARISONS, share=0.8),
        Entry(moments.by_working_out, goals=RELATIONS, share=0.9),
        Entry(recurrences.by_a_recurrence, goals=_COMPARISONS, share=0.9),
        Entry(conditioning.by_conditioning, goals=RELATIONS, share=0.9),
        Entry(spaces.with_its_facts, goals=RELATIONS, share=0.8),
        Entry(concentration.by_their_moments, goals=(*RELATIONS, *_FINITE), share=0.9),
    ),
    "by bodies": (
        Entry(means.under_one_mean, goals=_COMPARISONS, share=0.9),
        Entry(samples.by_samples, goals=RELATIONS, share=0.9),
    ),
    "at length": (
        Entry(spaces.on_its_own_space, goals=RELATIONS, share=0.8),
        Entry(means.by_linearity, goals=RELATIONS, share=0.9),
    ),
}
