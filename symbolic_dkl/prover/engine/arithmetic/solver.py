"""Calling Z3 within the budget, and reading its models."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

from symbolic_dkl.core.algebra.smt import Problem
from symbolic_dkl.core.enclosures.balls import Evaluator, exact
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.prover.engine.context import Context

RESOURCES_PER_STEP = 250
_VALUE = re.compile(r"\((u\d+)\s+(\(-\s+)?([0-9.]+)\??\)")
_DECIMALS = "(set-option :pp.decimal true)(set-option :pp.decimal_precision 50)"


@dataclass(frozen=True)
class Answer:
    status: str
    # For "sat": a value for each unknown, which need not be one that the true functions can take.
    model: Evaluator = field(default_factory=lambda: Evaluator({}))


def solve(context: Context, problem: Problem, steps: int) -> Answer:
    steps = min(steps, context.search.steps + 1)
    numbers = {name: node for node, name in problem.unknowns.items() if node.sort is not Sort.FORMULA}
    ask = f"{_DECIMALS}(get-value ({' '.join(numbers)}))" if numbers else ""
    # Z3 does not count all of its work, so its clock is a second limit, well beyond the first.
    status, output = problem.solve(steps * RESOURCES_PER_STEP, 0.05 + steps * 0.0004, ask)
    context.spend(8 + len(problem.lines) // 3 + (steps if status == "unknown" else 0))
    # Unlike int, Decimal reads a number of any length.
    values = {
        numbers[name]: exact(Fraction(Decimal(size)) * (-1 if minus else 1))
        for name, minus, size in _VALUE.findall(output)
    }
    return Answer(status, Evaluator(values, [0]))
