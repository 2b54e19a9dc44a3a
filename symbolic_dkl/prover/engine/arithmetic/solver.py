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
ANSWERS_KEPT = 1000
_answers: dict[tuple[str, str], tuple[int, tuple[str, str]]] = {}
_VALUE = re.compile(r"\((u\d+)\s+(\(-\s+)?([0-9.]+)\??\)")
_DECIMALS = "(set-option :pp.decimal true)(set-option :pp.decimal_precision 50)"


@dataclass(frozen=True)
class Answer:
    status: str
    # For "sat": a value for each unknown, which need not be one that the true functions can take.
    model: Evaluator = field(default_factory=lambda: Evaluator({}))


def _answer(problem: Problem, steps: int, ask: str) -> tuple[str, str]:
    """Two problems in five have come up before. An answer stands if Z3 is given as many steps or more."""
    key = ("\n".join(problem.lines), problem.engine)
    if key in _answers and _answers[key][0] <= steps:
        return _answers[key][1]
    # Z3 does not count all of its work, so its clock is a second limit, well beyond the first.
    answer = problem.solve(steps * RESOURCES_PER_STEP, 0.05 + steps * 0.0004, ask)
    if len(_answers) > ANSWERS_KEPT:
        _answers.clear()
    if answer[0] != "unknown":
        _answers[key] = steps, answer
    return answer


def solve(context: Context, problem: Problem, steps: int) -> Answer:
    context.spend(0)
    steps = min(steps, context.search.steps + 1)
    numbers = {name: node for node, name in problem.unknowns.items() if node.sort is not Sort.FORMULA}
    ask = f"{_DECIMALS}(get-value ({' '.join(numbers)}))" if numbers else ""
    status, output = _answer(problem, steps, ask)
    context.spend(8 + len(problem.lines) // 3 + (steps if status == "unknown" else 0))
    # Unlike int, Decimal reads a number of any length.
    values = {
        numbers[name]: exact(Fraction(Decimal(size)) * (-1 if minus else 1))
        for name, minus, size in _VALUE.findall(output)
    }
    return Answer(status, Evaluator(values, [0]))
