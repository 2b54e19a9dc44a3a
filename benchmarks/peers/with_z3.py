"""Z3: an exact algebraic encoding, with pi and E enclosed to 20 digits. It has no log, exp or calculus."""

from typing import Any

import z3

from benchmarks.peers.harness import run
from benchmarks.peers.smtlib import Encoding
from benchmarks.peers.trees import Question


def _solve(text: str, milliseconds: int, *tactics: str) -> tuple[Any, Any]:
    solver = z3.Then(*tactics).solver() if tactics else z3.Solver()
    solver.set("timeout", milliseconds)
    solver.from_string(text)
    return solver.check(), solver


def _fails_throughout_enclosures(problem: Encoding, model: Any) -> bool:
    pins = [f"(= {name.name()} {model[name].sexpr()})" for name in model if name.name().startswith("v_")]
    return bool(_solve(problem.text(*pins, f"(=> {problem.given} {problem.goal})"), 500)[0] == z3.unsat)


def decide(question: Question) -> str:
    relaxed, exact = (Encoding(question, transcendental=False, relaxed=r) for r in (True, False))
    plan: list[tuple[Encoding, int, tuple[str, ...]]] = [
        (relaxed, 1200, ("simplify", "solve-eqs", "qfnra-nlsat")),
        (exact, 1800, ()),
        (exact, 1800, ("simplify", "smt")),
    ]
    for problem, milliseconds, tactics in plan:
        answer, solver = _solve(problem.negation(), milliseconds, *tactics)
        if answer == z3.unsat:
            return "proved"
        has_model = answer == z3.sat and problem.text() == exact.text()
        if has_model and (
            not problem.uses_enclosures or _fails_throughout_enclosures(problem, solver.model())
        ):
            return "refuted"
    return "unknown"


if __name__ == "__main__":
    run(decide)
