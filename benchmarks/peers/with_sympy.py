"""SymPy: doit, rewrites, sign queries, minimum and ask. It does not ask whether a side is defined."""

import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import sympy as sp
from sympy.calculus.util import minimum

from benchmarks.peers.harness import run
from benchmarks.peers.sympy_setup import RELATIONS, Expr, Fact, Problem, problem_of, shifts
from benchmarks.peers.trees import Question, small_points

T = TypeVar("T")
_HOLDS = {"==": "is_zero", "!=": "is_nonzero", ">=": "is_extended_nonnegative", ">": "is_extended_positive"}
_FAILS = {
    "==": "is_extended_nonzero",
    "!=": "is_zero",
    ">=": "is_extended_negative",
    ">": "is_extended_nonpositive",
}
_BEYOND_MINIMUM = (sp.sin, sp.cos, sp.tan, sp.Sum, sp.Integral, sp.floor, sp.ceiling)


def _without_square_roots(gap: Expr) -> Expr:
    squares = {
        x: sp.Dummy(positive=x.is_positive or None, nonnegative=True) ** 2
        for x in gap.free_symbols
        if x.is_nonnegative
    }
    return sp.factor(sp.expand(gap.xreplace(squares)))


_REWRITES: list[Callable[[Expr], Expr]] = [
    lambda gap: gap,
    sp.expand,
    sp.factor,
    _without_square_roots,
    lambda gap: sp.factor(sp.expand(sp.expand_func(gap))),
    sp.simplify,
    lambda gap: sp.simplify(sp.expand_log(gap.replace(sp.log, lambda arg: sp.log(sp.factor(arg))))),
    lambda gap: sp.simplify(gap.replace(lambda p: p.is_Pow, lambda p: sp.factor(p.base) ** p.exp)),
    lambda gap: sp.simplify(gap.rewrite(sp.exp)),
    sp.combsimp,
]


class _Slow(BaseException):
    """Not an `Exception`, which SymPy would catch."""


def _interrupt(*_: object) -> None:
    raise _Slow


def _attempt(seconds: float, work: Callable[..., T], *args: Any) -> T | None:
    signal.signal(signal.SIGALRM, _interrupt)
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            return work(*args)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except (Exception, _Slow):
        return None


def _by_sign(sign: str, gap: Expr, seconds_each: float) -> str | None:
    def query(rewrite: Callable[[Expr], Expr]) -> str | None:
        form = rewrite(gap)
        return "proved" if getattr(form, _HOLDS[sign]) else "refuted" if getattr(form, _FAILS[sign]) else None

    if gap is None:
        return None
    kink = min(gap.atoms(sp.Max, sp.Min), key=str, default=None)
    if kink is not None and not gap.has(sp.Sum, sp.Integral, sp.Limit):
        branches = (gap.xreplace({kink: arg}) for arg in kink.args)
        if all(_by_sign(sign, branch, seconds_each / 3) == "proved" for branch in branches):
            return "proved"
    return next(filter(None, (_attempt(seconds_each, query, rewrite) for rewrite in _REWRITES)), None)


def _fails_at(sign: str, gap: Expr, facts: list[Fact], point: dict[Expr, Expr]) -> bool:
    if not all(getattr(fact.xreplace(point), _HOLDS[its_sign]) for its_sign, fact in facts):
        return False
    exact = gap.xreplace(point) if gap.has(sp.Integral) else gap.xreplace(point).doit(integrals=False)
    if exact == 0:
        return sign in (">", "!=")
    value = sp.N(exact, 20, strict=True)
    return bool(value.is_Float and abs(value) > 1e-15 and (sign == "==" or (sign != "!=" and value < 0)))


def _fails_at_a_small_point(problem: Problem, gap: Expr, integers: set[str]) -> bool:
    stop = time.monotonic() + 0.7
    terms = [gap, *(fact for _, fact in problem.facts)]
    names = [name for name, x in problem.symbols.items() if any(term.has(x) for term in terms)]
    for values in small_points(names, integers):
        point = {problem.symbols[name]: sp.Rational(value) for name, value in values.items()}
        if time.monotonic() > stop:
            break
        is_allowed = all(
            getattr(point[problem.symbols[name]], f"is_{kind}")
            for name in names
            for kind in problem.assumptions[name]
        )
        if is_allowed and _attempt(0.5, _fails_at, problem.sign, gap, problem.facts, point):
            return True
    return False


def _holds_in_one_variable(sign: str, gap: Expr, facts: list[Fact]) -> bool:
    (x,), y, domain = gap.free_symbols, sp.Dummy("y", real=True), sp.S.Reals
    for its_sign, fact in facts:
        if fact.free_symbols == {x} and fact.is_rational_function(x):
            domain &= sp.solveset(RELATIONS[its_sign](fact.subs(x, y), 0), y, sp.S.Reals)
    if gap.is_rational_function(x):
        return sp.solveset(~RELATIONS[sign](gap.subs(x, y), 0), y, domain) is sp.S.EmptySet
    return bool(getattr(minimum(gap.subs(x, y), y, domain), _HOLDS[sign]))


def _holds_when_shifted(sign: str, gap: Expr, facts: list[Fact]) -> bool:
    cases = _attempt(0.3, shifts, facts) or [[]]
    forms = (_attempt(0.7, lambda case: gap.subs(case).doit(), case) for case in cases)
    return cases != [[]] and all(_by_sign(sign, form, 0.3) == "proved" for form in forms)


def decide(question: Question, *, tries_points: bool) -> str:
    problem = problem_of(question)
    sign, facts, written = problem.sign, problem.facts, (problem.left, problem.right)
    left, right = _attempt(2.5, lambda: (problem.left.doit(), problem.right.doit())) or written
    if left.is_infinite or right.is_infinite:
        if sign == "==" and all(side in (sp.oo, -sp.oo) or side.is_real for side in (left, right)):
            return "proved" if left == right else "refuted"
        return "unknown"
    gap = left - right
    if tries_points and _fails_at_a_small_point(problem, gap, question.integers):
        return "refuted"
    if verdict := _by_sign(sign, gap, 0.5):
        return verdict
    has_minimum = sign in (">", ">=") and len(gap.free_symbols) == 1 and not gap.has(*_BEYOND_MINIMUM)
    if (
        _holds_when_shifted(sign, problem.left - problem.right, facts)
        or (sign == "==" and _attempt(1, gap.equals, 0))
        or (has_minimum and _attempt(1.5, _holds_in_one_variable, sign, gap, facts))
    ):
        return "proved"
    answer = _attempt(
        1.5, lambda: sp.ask(RELATIONS[sign](gap, 0), sp.And(*(RELATIONS[s](fact, 0) for s, fact in facts)))
    )
    return {True: "proved", False: "refuted", None: "unknown"}[answer]


def _load_lazy_imports() -> None:
    """Otherwise each forked child would pay for them."""
    x = sp.Symbol("x")
    sp.simplify(sp.sin(x) ** 2 + sp.log(x))
    sp.integrate(sp.exp(-(x**2)), (x, 0, sp.oo))
    sp.ask(x > 0, x > 1)


if __name__ == "__main__":
    _load_lazy_imports()
    run(partial(decide, tries_points="--no-points" not in sys.argv))
