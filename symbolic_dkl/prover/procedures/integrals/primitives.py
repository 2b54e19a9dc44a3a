"""The fundamental theorem of calculus, from a guessed antiderivative."""

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.derivatives import continuous
from symbolic_dkl.core.syntax.terms import Term, infinity, substitute, subterms, variables
from symbolic_dkl.core.theorems.integrals import at_end
from symbolic_dkl.prover.engine.chain import Stuck
from symbolic_dkl.prover.procedures.integrals.integration import Evaluated, Integration
from symbolic_dkl.prover.procedures.integrals.pieces import straightened
from symbolic_dkl.prover.procedures.limits import limit_of

FINDER_STEPS = 2500
# SymPy's search cannot be counted in steps, so it gets only short integrands, at a flat price.
SYMPY_SIZE, SYMPY_STEPS = 24, 5000


def antiderivative(problem: Integration) -> Term | None:
    def search() -> tuple[Term | None, list[Term]]:
        start, found = len(problem.doubts), None
        with problem.context.search.at_most(FINDER_STEPS):
            try:
                found = straightened(problem, problem.algebra.antiderivative(problem.f))
            except (Stuck, Refused):
                found = None
        return found, problem.doubts[start:]

    found, doubts = problem.routine.remember(("antiderivative", problem.integral), search)
    problem.doubts += doubts
    return found


def proposed_by_sympy(problem: Integration) -> Term | None:
    """Risch's algorithm, for exponentials and logarithms. SymPy's heuristics may run for minutes."""
    f = problem.f
    kinds = {part.op for part in subterms(f) if part.free} - {"var", "add", "mul", "neg", "div", "pow"}
    if f.size > SYMPY_SIZE or len(f.free) > 2 or not kinds <= {"exp", "log"} or antiderivative(problem):
        return None
    problem.context.spend(SYMPY_STEPS)
    from sympy import Integral
    from sympy.integrals.risch import risch_integrate

    from symbolic_dkl.language.sympy_terms import from_sympy, to_sympy

    try:
        found = risch_integrate(to_sympy(f, evaluate=True), to_sympy(problem.x), conds="none")
        return None if found.has(Integral) else from_sympy(found, {name.name: name for name in variables(f)})
    except Exception:  # SymPy fails in many ways, and each only means that it has no proposal.
        return None


def from_antiderivative(problem: Integration, primitive: Term) -> Evaluated | None:
    x = problem.x
    # A power such as 0**(n + 1) is hard to simplify, where its limit is plainly 0.
    symbolic = (part for part in subterms(primitive) if part.op == "pow" and part.args[1].free)
    if problem.finite and not (any(symbolic) and problem.is_before(problem.a, problem.b, strictly=True)):
        at_ends = (substitute(continuous(primitive, x), {x: end}) for end in (problem.a, problem.b))
        if all(map(problem.holds, at_ends)) and (found := problem.step("fundamental_theorem", x, primitive)):
            return found
    if not problem.is_wide():
        return None
    limits = []
    for end in (0, 1):
        limit = limit_of(problem.routine, at_end(problem.integral, end, x, primitive))
        if limit is None or infinity(limit[0]):
            return None
        limits.append(limit)
    (first, lower), (last, upper) = limits
    return problem.step("improper_integral", x, primitive, first, last, lemmas=[lower, upper])
