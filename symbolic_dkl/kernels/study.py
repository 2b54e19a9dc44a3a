"""All that `derive` says of a kernel beyond its formula, with a note for each answer that is missing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from symbolic_dkl.kernels.depth import Analysis
from symbolic_dkl.kernels.depth.limits import Limit
from symbolic_dkl.kernels.depth.orbits import NoLimit
from symbolic_dkl.kernels.kernel import Kernel
from symbolic_dkl.kernels.spectrum import Spectrum
from symbolic_dkl.kernels.validity import Validity

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Study:
    validity: Validity
    analysis: Analysis
    limit: Limit | None
    # The symbol that was solved for, and its value at the edge of chaos.
    solved_for: str | None
    critical: str | None
    spectrum: Spectrum | None
    # Why there is no limit, or no critical value.
    notes: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "valid": self.validity.to_json(),
            **self.analysis.to_json(),
            "limit": self.limit and self.limit.to_json(),
            **({"critical": self.critical} if self.solved_for else {}),
            **(self.spectrum.to_json() if self.spectrum else {}),
            "notes": [*self.analysis.notes, *self.notes, *(self.spectrum.notes if self.spectrum else ())],
        }


def study(
    k: Kernel, given: Any = (), solve_for: str | None = None, sphere: tuple[int, int] | None = None
) -> Study:
    """`sphere` is the dimension and the number of terms of a spectrum."""
    notes = []

    def answer(question: Callable[[], Answer]) -> Answer | None:
        try:
            return question()
        except NoLimit as error:
            notes.append(str(error))
            return None

    limit, critical = answer(k.limit), None if solve_for is None else answer(lambda: k.critical(solve_for))
    spectrum = k.spectrum(*sphere) if sphere else None
    return Study(k.validity(given), k.analysis(given), limit, solve_for, critical, spectrum, tuple(notes))
