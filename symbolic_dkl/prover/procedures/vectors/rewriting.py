"""Rewriting a goal and its facts together, and doing so with equations between vectors."""

from symbolic_dkl.core.algebra.linear import combined
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import disjuncts, eq, ne
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import NAMED, ONE, Term, subterms
from symbolic_dkl.core.theorems.vectors import null_vector
from symbolic_dkl.prover.engine.chain import Chain
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, by, restated
from symbolic_dkl.prover.procedures.vectors.combinations import (
    as_parts,
    by_coefficients,
    collected,
    coordinates,
    exposed,
    has_vectors,
    tidied,
)


def _is_about_vectors(formula: Term) -> bool:
    """Not so the guard of an instance that may be out of range: its vectors would only enlarge the basis."""
    return formula.op in (*RELATIONS, "not") and has_vectors(formula)


class Restatement(Chain):
    """A chain whose facts about vectors are rewritten with its goal."""

    def __init__(self, context: Context, goal: Term) -> None:
        super().__init__(context, goal)
        self.start = context
        self.facts = [f for f in context.facts if f.args and all(map(_is_about_vectors, disjuncts(f)))]
        # Equations between vectors stay as they are, for the instances and terms that come to light later.
        self.kept = [fact for fact in context.facts if fact not in self.facts or null_vector(fact)]
        self.keep(self.facts)

    @property
    def nodes(self) -> list[Term]:
        return exposed(self.goal, *self.facts)

    def keep(self, facts: list[Term]) -> None:
        self.facts, self.context = facts, self.start.only((*self.kept, *facts))

    def add(self, *facts: Fact | None) -> None:
        self.lemmas += (new := [fact for fact in facts if fact and fact.formula not in self.facts])
        self.keep(self.facts + [fact.formula for fact in new])

    def use(self, equation: Fact | None) -> None:
        if equation is None or equation.formula.args[0] in subterms(equation.formula.args[1]):
            return
        self.start.spend(1 + len(self.facts) // 2)
        assumed = Fact(equation.formula)
        # This refuses a rewriting that the core would not replay.
        restated(Fact(self.goal), assumed)
        moved = [restated(Fact(fact), assumed) for fact in self.facts]
        finite = [restated(Fact(fact), assumed) for fact in self.kept if fact.op == "Converges"]
        self.lemmas += [equation, *moved, *finite]
        self.kept += [fact.formula for fact in finite if fact.formula not in self.kept]
        self.keep([fact.formula for fact in moved])
        self.rewrite(assumed)


def use_equations(stated: Restatement) -> None:
    """Eliminate one vector for each equation, and spell equal arguments alike."""
    _merge_arguments(stated)
    for place in range(len(stated.facts)):
        if vector := null_vector(stated.facts[place]):
            stated.use(_solved(stated.context, stated.facts[place], vector))
            _merge_arguments(stated)


def _solved(context: Context, equation: Term, vector: Term) -> Fact | None:
    found = coordinates(context, vector)
    written = equation.args[0]
    for pivot in sorted(found, key=lambda v: (v.op not in NAMED, v is not written, found[v].value is None)):
        others = {v: c for v, c in found.items() if v is not pivot}
        if any(pivot in subterms(part) for part in (*others, *found.values())):
            continue
        if pivot is written and pivot not in subterms(equation.args[1]):
            return Fact(equation)
        if context.quickly(ne(found[pivot], 0)):
            rest = collected(context, ((-c / found[pivot], v) for v, c in others.items()))
            solved = eq(pivot, combined(as_parts(rest)))
            return by_coefficients(context, solved, ((ONE / found[pivot], equation),))
    return None


def _merge_arguments(stated: Restatement) -> None:
    """Make `F(u + v)` and `F(v + u)` one term, and likewise `w[t + 1]` and `w[1 + t]`."""
    seen: set[Term] = set()
    first: dict[object, Term] = {}
    while use := next((n for n in stated.nodes if n.op in ("index", "apply") and n not in seen), None):
        seen.add(use)
        context = stated.context
        other = first.setdefault((use.name, *(_normal_form(context, arg) for arg in use.args)), use)
        if other is not use:
            premises = state("congruence", (use, other)).premises
            facts = [
                by_coefficients(context, p) if null_vector(p) else context.at(Effort.ROUTINE).fact(p)
                for p in premises
            ]
            if all(facts):
                stated.use(by("congruence", use, other, premises=[fact.proof for fact in facts if fact]))


def _normal_form(context: Context, argument: Term) -> object:
    if argument.sort is Sort.VECTOR:
        return tuple(coordinates(context, argument).items())
    return tidied(context, argument) if argument.sort.fits(Sort.REAL) else argument
