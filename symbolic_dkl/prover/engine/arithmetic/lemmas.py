"""Z3 on lemmas that were gathered in hope, of which few are needed."""

from collections.abc import Sequence
from contextlib import suppress

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.prover.engine.arithmetic.refinement import Attempt
from symbolic_dkl.prover.engine.arithmetic.solver import solve
from symbolic_dkl.prover.engine.context import Context, OutOfSteps
from symbolic_dkl.prover.engine.proofs import Fact

# Most of these problems are linear but for a few constant factors, which suits "smt".
_BRIEF = (("smt", 40), ("nlsat", 40))
_PATIENT = (*_BRIEF, ("smt", 200), ("nlsat", 200))
_STEPS_TO_TIDY_UP = 600


def from_few(
    context: Context, goal: Term, facts: list[Fact], *, patient: bool, optional: Sequence[Fact]
) -> Proof | None:
    """An optional lemma is left out if it is not needed, lest an explanation or a result cite it."""

    def posed(reasons: list[Fact], engine: str) -> Attempt:
        attempt = Attempt(context, goal)
        attempt.use_engine(engine)
        attempt.add(*reasons)
        return attempt

    for engine, steps in _PATIENT if patient else _BRIEF:
        status = solve(context, posed(facts, engine).problem, steps).status
        if status == "sat":
            return None
        if status == "unsat":
            with context.search.on_credit(_STEPS_TO_TIDY_UP), suppress(OutOfSteps):
                for lemma in reversed(optional):
                    fewer = [fact for fact in facts if fact is not lemma]
                    if solve(context, posed(fewer, engine).problem, 20).status == "unsat":
                        facts = fewer
            return posed(facts, engine).proof()
    return None
