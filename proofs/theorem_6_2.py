"""Theorem 6.2: the kernel pseudo-dimension with m base kernels."""

from symbolic_dkl.derivations import Step
from symbolic_dkl.written import symbols

m = symbols("m", integer=True)


STEPS = [
    Step(
        "theorem-6.2/base-dimension",
        2**m <= m,
        given=[m >= 1],
        variant="implied",
        expect="refuted",
        note="To shatter m pairs takes 2**m kernels, so m kernels have a dimension below m.",
    ),
]
