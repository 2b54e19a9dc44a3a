"""The scalar steps of Zhang & Zhang, "Nearly-tight Bounds for Deep Kernel Learning" (ICML 2023).

There is one module for each result. The formulas come from a transcription of the paper, not from its PDF.
The repairs and the expected verdicts are model-labelled; the verdicts themselves are computed.
"""

from . import (
    eq_4,
    example_3_1,
    lemma_4_1,
    lemma_4_2,
    lemma_5_1,
    lemma_5_2,
    lemma_5_3,
    lemma_b_1,
    remark_6_3,
    theorem_4_3,
    theorem_5_4,
    theorem_6_1,
    theorem_6_2,
    theorem_7_1,
)

# In the paper's order.
_RESULTS = (
    example_3_1,
    eq_4,
    lemma_4_1,
    lemma_4_2,
    theorem_4_3,
    lemma_5_1,
    lemma_5_2,
    lemma_5_3,
    theorem_5_4,
    theorem_6_1,
    theorem_6_2,
    remark_6_3,
    theorem_7_1,
    lemma_b_1,
)

STEPS = [step for result in _RESULTS for step in result.STEPS]
