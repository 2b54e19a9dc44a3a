"""Z3 on lemmas that were gathered in hope, of which few are needed."""

from collections.abc import Iterator
from itertools import combinations

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, gt
from symbolic_dkl.core.syntax.terms import Term, call
from symbolic_dkl.prover.engine.arithmetic import Instance, atoms, combine
from symbolic_dkl.prover.engine.arithmetic.refinement import Attempt
from symbolic_dkl.prover.engine.arithmetic.solver import solve
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by
from symbolic_dkl.prover.general.algebraic import simplification

# Most of these problems are linear but for a few constant factors, which suits "smt".
_BRIEF = (("smt", 40), ("nlsat", 40))
_PATIENT = (*_BRIEF, ("smt", 200), ("nlsat", 200))
_STEPS_TO_TIDY_UP = 600
_MAX_EXPONENTS = 8


def from_few(
    context: Context, goal: Term, facts: list[Fact], *, patient: bool, tidy_up: bool
) -> Proof | None:
    """To tidy up is to leave out the lemmas that are not needed, which an explanation would repeat."""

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
            with context.search.on_credit(_STEPS_TO_TIDY_UP), context.search.at_most(_STEPS_TO_TIDY_UP):
                for lemma in [fact for fact in reversed(facts) if tidy_up and fact.proof is not ASSUMPTION]:
                    fewer = [fact for fact in facts if fact is not lemma]
                    if solve(context, posed(fewer, engine).problem, 20).status == "unsat":
                        facts = fewer
            return posed(facts, engine).proof()
    return None


def function_laws(context: Context, goal: Term, *others: Term) -> Iterator[Fact]:
    """Powers and logarithms taken apart, and the goal's exponentials as products of others."""
    found = atoms(goal, *others)
    for atom in (atom for atom in found if atom.op in ("exp", "log", "pow")):
        form, equation = context.simplified(atom)
        if atom.op == "exp":
            yield by("bounds", gt(atom, 0), ())
        if form is not atom and (atom.op != "exp" or form.op != "exp"):
            yield equation
    exponents = [atom.args[0] for atom in found if atom.op == "exp"][:_MAX_EXPONENTS]
    for w in (atom.args[0] for atom in atoms(goal) if atom.op == "exp"):
        for u, v in combinations((other for other in exponents if other is not w), 2):
            if added := simplification(context, eq(w, u + v)):
                law, axiom = (
                    eq(call("exp", w), call("exp", u) * call("exp", v)),
                    Instance("axiom", ("exp.sum", (u, v, w))),
                )
                if proof := combine(context, law, [Fact(eq(w, u + v), added)], (), axiom):
                    yield Fact(law, proof)
