"""What one seed of a fuzzer found."""

from dataclasses import dataclass, field

from symbolic_dkl.checker.workers.processes import Outcome


@dataclass
class Trial:
    # The input, for a person to read.
    subject: str
    # What the product answered, such as a verdict.
    answer: str
    # Pairs of "contradiction", "crash" or "hang", and what was seen.
    problems: list[tuple[str, str]] = field(default_factory=list)
    # Whether the reference could say anything about the answer.
    compared: bool = False
    repairs: int = 0


def mishaps(outcome: Outcome) -> list[tuple[str, str]]:
    if outcome.timed_out:
        return [("hang", f"stopped after {outcome.seconds:.0f} s")]
    return [("crash", outcome.failure)] if outcome.failure else []
