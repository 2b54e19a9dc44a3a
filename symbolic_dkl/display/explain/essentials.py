"""Which of the lemmas that a calculation cites it needs. The search hands Z3 more than that."""

from functools import lru_cache
from typing import Any

from symbolic_dkl.core.algebra.smt import Problem
from symbolic_dkl.core.semantics.theorem import Argument, state
from symbolic_dkl.core.syntax.terms import Term

Lemma = tuple[Argument, ...]
_RESOURCES, _SECONDS = 30_000, 0.25
_MOST_TRIED = 16


@lru_cache(maxsize=1024)
def needed_lemmas(args: tuple[Any, ...]) -> tuple[Lemma, ...]:
    """For the arguments of `arithmetic`. A lemma goes only if Z3 derives the goal again without it."""
    goal, reasons, opaque, engine = args
    facts = [reason for reason in reasons if isinstance(reason, Term)]
    lemmas = {
        reason: state(reason[0], reason[1:]).formula for reason in reasons if not isinstance(reason, Term)
    }
    # Tangent lines go first: where a plainer fact does as well, it is the one to name.
    candidates = sorted((lemma for lemma in lemmas if lemma[0] != "evaluation"), key=_is_plain)
    for lemma in candidates[:_MOST_TRIED] if candidates[1:] else ():
        problem = Problem(goal, (), opaque, engine)
        for formula in (*facts, *(formula for other, formula in lemmas.items() if other != lemma)):
            problem.assume(formula)
        if problem.solve(_RESOURCES, _SECONDS)[0] == "unsat":
            del lemmas[lemma]
    return tuple(lemmas)


def _is_plain(lemma: Lemma) -> bool:
    return not any(word in str(lemma[1]) for word in ("tangent", "reciprocal"))
