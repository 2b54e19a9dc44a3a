"""What one seed of a fuzzer found."""

from dataclasses import dataclass, field

from symbolic_dkl.checker.workers.processes import Outcome, Pool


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
    # The subject of mathematics, where a fuzzer counts them apart.
    group: str = ""


def mishaps(outcome: Outcome) -> list[tuple[str, str]]:
    if outcome.timed_out:
        return [("hang", f"stopped after {outcome.seconds:.0f} s")]
    return [("crash", outcome.failure)] if outcome.failure else []


def run_task(pool: Pool, task: str, seed: int) -> Trial:
    """The trial that a worker makes of the seed."""
    outcome = pool.run(task, seed)
    return outcome.value or Trial(f"{task}({seed})", "failed", mishaps(outcome))
