"""What a layer receives, for many pairs of points at once."""

from dataclasses import dataclass

from symbolic_dkl.kernels.gram.estimates import Estimate


@dataclass(frozen=True, eq=False)
class Pairs:
    """The triple, in shapes that broadcast. The last two are carried where the triple would lose them."""

    s: Estimate
    a: Estimate
    b: Estimate
    # a + b - 2s
    gap: Estimate | None = None
    # s/sqrt(ab)
    cosine: Estimate | None = None

    def squared_distance(self) -> Estimate:
        return self.a + self.b + self.s * -2 if self.gap is None else self.gap
