"""Where an integrand changes its formula, and which formula holds between the ends."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.logic import disjuncts, eq, ge, le, negation, precedes
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import PI, ZERO, Term, body_at, make, replace, substitute, subterms, term
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.chain import Stuck
from symbolic_dkl.prover.engine.proofs import Fact, for_any
from symbolic_dkl.prover.procedures.integrals.integration import Integration

KINKS = ("Abs", "Min", "Max", "Piecewise", "floor", "ceiling")
MAX_CUTS = 24


def kinks(problem: Integration, f: Term) -> list[Term]:
    return [part for part in subterms(f, under_binders=False) if part.op in KINKS and problem.x in part.free]


def straightened(problem: Integration, f: Term) -> Term:
    """The term with each kink that lies outside the range replaced by the branch that holds inside."""
    for kink in kinks(problem, f):
        if (branch := _branch(problem, kink)) is not None:
            return straightened(problem, replace(f, kink, branch))
    return f


def _branch(problem: Integration, kink: Term) -> Term | None:
    holds, first = problem.algebra.holds, kink.args[0]
    match kink.op:
        case "Abs":
            return first if holds(ge(first, 0)) else -first if holds(le(first, 0)) else None
        case "Min" | "Max":
            beats = le if kink.op == "Min" else ge
            return next((a for a in kink.args if all(a is b or holds(beats(a, b)) for b in kink.args)), None)
        case "Piecewise" if holds(kink.args[1]):
            return first
        case "Piecewise" if holds(negation(kink.args[1])):
            return make("Piecewise", kink.args[2:]) if kink.args[3:] else kink.args[2]
        case "floor" | "ceiling" if math.isfinite(low := problem.inside.ranges.of(first).low):
            value = term(math.floor(low) + (kink.op == "ceiling"))
            return value if holds(eq(kink, value)) else None
    return None


def agreement_inside(problem: Integration, universal: Term) -> Fact | None:
    """Prove an equation throughout the range, after the signs that choose the branch of each kink."""
    gaps = [gap for kink in kinks(problem, problem.f) for gap in switches(problem, kink)]
    if not gaps or universal.op != "ForAll":
        return None
    claims = (relation(gap, 0) for gap in gaps for relation in (ge, le))
    signs = [fact for claim in claims if (fact := problem.inside.fact(claim))]
    equation = disjuncts(body_at(universal, problem.x))[-1]
    proof = problem.inside.using(signs, equation)
    return Fact(universal, for_any(problem.x, equation, proof)) if proof else None


def switches(problem: Integration, kink: Term) -> list[Term]:
    """Terms that vanish where the kink changes branch."""
    first = kink.args[0]
    match kink.op:
        case "Abs":
            return [first]
        case "Min" | "Max":
            return [a - b for a, b in combinations(kink.args, 2)]
        case "Piecewise":
            return differences(kink.args[1])
    values = problem.inside.ranges.of(first)
    return [first - (math.floor(values.low) + 1)] if values.width <= MAX_CUTS else []


def differences(formula: Term) -> list[Term]:
    relations = (part for part in subterms(formula) if part.op in RELATIONS)
    return [left if right is ZERO else left - right for left, right in (part.args for part in relations)]


def cut(problem: Integration, gaps: list[Term]) -> Term | None:
    """A point strictly between the ends at which one of the terms vanishes."""
    undecided = []
    for root in (root for gap in gaps if problem.x in gap.free for root in _roots(problem, gap)):
        if problem.is_before(root, problem.a, strictly=False) or problem.is_before(
            problem.b, root, strictly=False
        ):
            continue
        sides = (precedes(problem.a, root, strictly=True), precedes(root, problem.b, strictly=True))
        if not (unknown := [side for side in sides if not problem.holds(side)]):
            return root
        undecided.append(unknown[0])
    problem.doubts += undecided
    return None


def _roots(problem: Integration, gap: Term) -> Iterator[Term]:
    algebra = problem.algebra
    if any(part.op in ("sin", "cos", "tan") for part in subterms(gap) if problem.x in part.free):
        yield from _turns(problem, gap)
        return
    candidates: list[Term] = []
    for base in algebra.factors(problem.inside.simplified(gap, "factored")[0]).powers:
        try:
            match algebra.polynomial(base):
                case [c, b]:
                    candidates.append(algebra.over(-c, b))
                case [c, b, a] if algebra.sign(discriminant := algebra.tidy(b**2 - 4 * a * c)) >= 0:
                    candidates += [algebra.over(-b + s * algebra.root(discriminant), 2 * a) for s in (-1, 1)]
                case _:
                    candidates += solutions(base, ZERO, problem.x)
        except Stuck:
            continue
    for root in candidates or solutions(gap, ZERO, problem.x):
        if problem.holds(defined(root)):
            yield problem.routine.simplified(root, "together")[0]


def _turns(problem: Integration, gap: Term) -> Iterator[Term]:
    """Zeros at multiples of pi/12, nearest to the middle first."""
    span = problem.inside.ranges.of(problem.x)
    if not span.width <= 2 * MAX_CUTS:
        return
    twelfths = range(math.floor(span.low * 12 / math.pi), math.ceil(span.high * 12 / math.pi) + 1)
    for k in sorted(twelfths, key=lambda k: abs(2 * k - twelfths.start - twelfths.stop)):
        point = Fraction(k, 12) * PI if k else ZERO
        problem.context.spend(1)
        there = substitute(gap, {problem.x: point})
        if problem.context.plausible(eq(there, 0)) and problem.routine.simplified(there)[0] is ZERO:
            yield point
