"""cvc5: its own exp, sin, cos and pi, with log and inverse trigonometry through inverse variables."""

import time
from contextlib import suppress
from functools import partial
from typing import Any

import cvc5

from benchmarks.peers.harness import forked, run
from benchmarks.peers.smtlib import Encoding, numeral
from benchmarks.peers.trees import Question, small_points

_LINEARISE = {"nl-ext": "full", "nl-ext-tplanes": "true", "nl-cov": "false"}
_COVER = {"nl-cov": "true"}


def _solve(text: str, milliseconds: int, options: dict[str, str]) -> tuple[Any, list[str] | None]:
    """The answer, and equations that pin the claim's variables to a model, which may be only a candidate."""
    solver = cvc5.Solver(cvc5.TermManager())
    usual = {"produce-models": "true", "incremental": "false", "tlimit-per": str(milliseconds)}
    for option, value in (usual | options).items():
        solver.setOption(option, value)
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic ALL)\n{text}", "claim")
    symbols = parser.getSymbolManager()
    while not (command := parser.nextCommand()).isNull():
        if "error" in (message := command.invoke(solver, symbols)):
            raise RuntimeError(message)
    answer = solver.checkSat()
    if not answer.isUnsat():
        with suppress(RuntimeError):
            model = [(v, solver.getValue(v)) for v in symbols.getDeclaredTerms() if str(v).startswith("v_")]
            if all(number.isRealValue() or number.isIntegerValue() for _, number in model):
                return answer, [f"(= {name} {number})" for name, number in model]
    return answer, None


def _fails_at(problem: Encoding, pins: list[str], milliseconds: int) -> bool:
    """cvc5 often cannot confirm a transcendental model, yet can prove that the claim fails there."""
    escapes = [f"(=> {problem.given} {problem.goal})", *(f"(not {fact})" for fact in problem.faithful)]
    text = problem.text(*pins, f"(or false {' '.join(escapes)})")
    return bool(_solve(text, milliseconds, _LINEARISE)[0].isUnsat())


def _stage(problem: Encoding, milliseconds: int, options: dict[str, str], may_refute: bool) -> str | None:
    answer, pins = _solve(problem.negation(), milliseconds, options)
    if answer.isUnsat():
        return "proved"
    if not may_refute:
        return None
    if answer.isSat() and (
        not problem.faithful or _solve(problem.negation(*problem.faithful), 300, options)[0].isSat()
    ):
        return "refuted"
    return "refuted" if pins is not None and _fails_at(problem, pins, 150) else None


def _fails_at_a_small_point(problem: Encoding, question: Question) -> bool:
    stop = time.monotonic() + 1
    for point in small_points(question.names, question.integers):
        pins = [f"(= {problem.term(name, {}, [])} {numeral(value)})" for name, value in point.items()]
        if time.monotonic() > stop:
            break
        if forked(0.15, partial(_fails_at, problem, pins, 100)):
            return True
    return False


def decide(question: Question) -> str:
    relaxed, exact = (Encoding(question, transcendental=True, relaxed=r) for r in (True, False))
    is_transcendental = any(word in exact.negation() for word in ("(exp ", "(sin ", "(cos ", "real.pi"))
    plan: list[tuple[Encoding, int, dict[str, str]]] = (
        [(exact, 1300, _LINEARISE), (relaxed, 900, {}), (exact, 700, {"decision": "internal", **_LINEARISE})]
        if is_transcendental
        else [(relaxed, 1800, _COVER), (exact, 1200, _LINEARISE), (exact, 1200, {})]
    )
    for number, (problem, milliseconds, options) in enumerate(plan):
        stage = partial(_stage, problem, milliseconds, options, problem.text() == exact.text())
        if verdict := forked(milliseconds / 1000 + 0.2, stage):
            return verdict
        if number == 0 and is_transcendental and _fails_at_a_small_point(exact, question):
            return "refuted"
    return "unknown"


if __name__ == "__main__":
    run(decide)
