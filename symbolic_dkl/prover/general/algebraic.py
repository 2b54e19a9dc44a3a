"""Simplifying both sides, signs of factors, and hypotheses that define a variable."""

from collections.abc import Container

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.logic import conjuncts, eq, ge, gt, le, lt, ne, negation
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import FALSE, TRUE, Term, variables
from symbolic_dkl.numerics.solving import solutions
from symbolic_dkl.prover.engine.arithmetic import atoms, combine
from symbolic_dkl.prover.engine.context import Context, Effort, Tactic
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have, restated
from symbolic_dkl.prover.engine.sampling import is_elementary
from symbolic_dkl.prover.engine.shapes import ORDERS


def simplification(context: Context, goal: Term) -> Proof | None:
    """Both sides simplify to the same. This comes first for an equation, and needs no solver."""
    simple, back = context.rearranged(goal, "cleared")
    return back(ASSUMPTION) if simple is TRUE else None


def identity(context: Context, goal: Term) -> Proof | None:
    """The difference simplifies to something of evident sign. A second pass merges exponents."""
    simple, back = context.rearranged(goal, "cleared")
    simpler, further = context.rearranged(simple, "factored")
    proof = ASSUMPTION if simpler is TRUE else context.at(Effort.QUICK).prove(simpler)
    return proof and back(further(proof))


def factors(context: Context, goal: Term) -> Proof | None:
    """Each factor keeps one sign."""
    simple, back = context.rearranged(goal, "factored")
    if simple.op not in RELATIONS or simple.args[0].op not in ("mul", "pow"):
        return None
    product = simple.args[0]
    parts = product.args if product.op == "mul" else (product,)
    strict = simple.op in ("<", ">", "!=")
    wanted: list[Term] = []
    bases: list[Term] = []
    for part in parts:
        is_square = part.op == "pow" and part.args[1].value == 2
        base = part.args[0] if is_square else part
        signs = context.samples.signs(base)
        bases.append(base)
        if simple.op == "==":
            wanted += [eq(base, 0)] if signs == {0} and not wanted else []
        elif is_square or simple.op == "!=":
            wanted += [ne(base, 0)] if strict else []
        else:
            wanted.append(((lt if strict else le) if -1 in signs else (gt if strict else ge))(base, 0))
    if simple in wanted or (proofs := context.deeper().prove_each(wanted)) is None:
        return None
    proof = combine(context, simple, list(map(Fact, wanted, proofs)), bases)
    return proof and back(proof)


def definitions(context: Context, goal: Term) -> Proof | None:
    """Eliminate a variable that an equation determines."""
    found = definition(context, goal.free)
    return found and without_variable(context, goal, *found, Context.prove)


def definition(context: Context, wanted: Container[Term]) -> tuple[Term, Fact] | None:
    """An equation among the facts, and the value that it gives to a side or to a wanted variable."""
    for fact in context.facts:
        if fact.op != "==" or not fact.args[0].is_number or fact.args[0].bound is not None:
            continue
        left, right = fact.args
        for side, other in ((left, right), (right, left)):
            if side.op == "var" and side not in other.free and not side.random:
                return fact, by("mirroring", fact, eq(side, other)) if side is right else Fact(fact)
        plain = (x for x in variables(fact) if x.sort is Sort.REAL and x in wanted and not fact.binders)
        roots = {
            x: solutions(left, right, x) for x in plain if all(x not in atom.free for atom in atoms(fact))
        }
        for x in sorted(roots, key=lambda x: len(roots[x])):
            for root in roots[x][:2]:
                if solution := context.quickly(eq(x, context.simplified(root, "together")[0])):
                    return fact, solution
    return None


def without_variable(
    context: Context, goal: Term, source: Term, equation: Fact, then: Tactic
) -> Proof | None:
    value, assumed = equation.formula.args[1], Fact(equation.formula)
    lemmas = [*filter(None, map(context.quickly, conjuncts(defined(value))))]
    lemmas += (restated(Fact(fact), assumed) for fact in context.facts if fact is not source)
    new_goal, back = context.rewritten(goal, [assumed])
    proof = then(context.only(lemma.formula for lemma in lemmas), new_goal)
    return proof and have([equation, *lemmas], back(proof))


def contrapositive(context: Context, goal: Term) -> Proof | None:
    """When the functions are in a hypothesis, refute that hypothesis from the negated goal."""
    for fact in context.known.relations if context.depth == 0 else ():
        moving = {atom for atom in atoms(fact) if atom.free} - set(atoms(goal))
        if fact.op in ORDERS and moving and is_elementary(fact):
            others = context.only([*(other for other in context.facts if other is not fact), negation(goal)])
            if refutation := others.deeper().fact(negation(fact)):
                absurd = combine(context, FALSE, [Fact(fact), refutation], fact.args)
                return Proof("otherwise", (FALSE,), (absurd,)) if absurd else None
    return None
