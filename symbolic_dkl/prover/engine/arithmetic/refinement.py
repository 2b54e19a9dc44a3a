"""The loop: solve, and on a model add the facts and instances that it breaks."""

from collections.abc import Iterator
from fractions import Fraction

from flint import arb

from symbolic_dkl.core.algebra.smt import Problem
from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, Number, dyadic, fraction, precision
from symbolic_dkl.core.enclosures.ranges import Ranges
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import ge, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import FALSE, Term, term
from symbolic_dkl.prover.engine.arithmetic.instances import (
    Instance,
    atoms,
    axiom,
    candidates,
    enclosure,
    range_bounds,
    short,
)
from symbolic_dkl.prover.engine.arithmetic.solver import solve
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have

# For each effort: rounds of refinement, and steps for one call to Z3.
ROUNDS = {Effort.QUICK: 3, Effort.ROUTINE: 8, Effort.THOROUGH: 14, Effort.EXHAUSTIVE: 24}
STEPS = {Effort.QUICK: 40, Effort.ROUTINE: 250, Effort.THOROUGH: 1200, Effort.EXHAUSTIVE: 5000}
ADDED_PER_ROUND = 4
# In characters. On a long polynomial of high degree, that engine heeds neither its budget nor its clock.
LONGEST_FOR_SMT = 30_000


class Attempt:
    def __init__(self, context: Context, goal: Term, opaque: tuple[Term, ...] = ()) -> None:
        self.context, self.goal, self.opaque = context, goal, opaque
        self.reasons: list[Fact | Instance] = []
        self.problem = Problem(goal, (), opaque, "nlsat")
        # Facts that bring in further atoms, kept out until a model calls for them.
        self.reserve: list[Fact] = []
        # Atoms as they were written, each with the equation to its normal form.
        self.links: dict[Term, Fact] = {}
        self.bounded: set[Term] = set()
        self.digits = 4
        self.cuts = 0

    def add(self, *reasons: Fact | Instance) -> None:
        self.reasons += reasons
        for reason in reasons:
            self.problem.assume(reason.formula)

    def choose(self, facts: list[Fact]) -> None:
        own = set(atoms(self.goal))
        for fact in facts:
            if own.issuperset(atom for atom in atoms(fact.formula) if atom.free) or self.goal is FALSE:
                self.add(fact)
            else:
                self.reserve.append(fact)

    def link(self, written: list[Term]) -> None:
        for atom in written:
            form, equation = self.context.simplified(atom)
            if form is not atom and len(atoms(form)) != 1:
                self.links[atom] = equation

    @property
    def facts(self) -> list[Fact]:
        return [reason for reason in self.reasons if isinstance(reason, Fact)]

    def atoms(self) -> list[Term]:
        return atoms(self.goal, *(reason.formula for reason in self.reasons))

    def bound_new_atoms(self) -> None:
        while new := [atom for atom in self.atoms() if atom not in self.bounded]:
            self.bounded.update(new)
            for atom in new:
                if atom in self.links:
                    self.add(self.links[atom])
                elif not atom.free and (instance := enclosure(atom, self.digits)):
                    self.add(instance)
                else:
                    relations = self.context.known.relations
                    self.add(*(by("bounds", bound, relations) for bound in range_bounds(self.context, atom)))

    def use_engine(self, engine: str) -> None:
        self.problem = Problem(self.goal, (reason.formula for reason in self.reasons), self.opaque, engine)

    def proof(self) -> Proof:
        reasons = tuple(r.formula if isinstance(r, Fact) else (r.name, *r.args) for r in self.reasons)
        args = ("arithmetic", self.goal, reasons, self.opaque, self.problem.engine)
        return have(self.facts, Proof("apply", args, (ASSUMPTION,) * len(self.facts)))

    def once(self, engine: str) -> Proof | None:
        if engine != self.problem.engine:
            self.use_engine(engine)
        return (
            self.proof()
            if solve(self.context, self.problem, STEPS[self.context.effort]).status == "unsat"
            else None
        )

    def refine(self, rounds: int | None = None) -> Proof | None:
        effort = self.context.effort
        for remaining in reversed(range(rounds or ROUNDS[effort])):
            self.bound_new_atoms()
            answer = solve(self.context, self.problem, STEPS[effort])
            if answer.status == "unsat":
                return self.proof()
            if not remaining:
                break
            if answer.status == "unknown":
                if self.problem.engine != "nlsat":
                    return None if effort is Effort.QUICK else self.with_everything()
                if sum(map(len, self.problem.lines)) > LONGEST_FOR_SMT:
                    return None
                self.use_engine("smt")
            elif not self.exclude(answer.model):
                fractional = any(t.sort is Sort.INTEGER and v.q != 1 for t, v in answer.model.point.items())
                if not fractional or self.problem.engine == "integers":
                    return None
                self.use_engine("integers")
        return None

    def pool(self) -> list[Instance]:
        found = list(dict.fromkeys([*atoms(self.goal, *(fact.formula for fact in self.facts)), *self.links]))
        pool = self.context.remember(("instances", *found), lambda: candidates(self.context, found))
        self.context.spend(len(pool))
        return [instance for instance in pool if instance not in self.reasons]

    def with_everything(self) -> Proof | None:
        """With no model to go by, the engine that copes best with many facts gets them all."""
        self.add(*self.reserve)
        if not (pool := self.pool()):
            return None
        self.add(*pool[:40])
        self.bound_new_atoms()
        return self.once("smt")

    def exclude(self, model: Evaluator) -> bool:
        """Add something true that the model breaks, if there is anything."""
        with precision(200):
            for atom, equation in self.links.items():
                if (value := _value(model, equation.formula.args[1])) is not None:
                    model.known.setdefault(atom, value)
            verdicts = [(instance, model.holds(instance.formula)) for instance in self.pool()]
            broken = [instance for instance, holds in verdicts if holds is False]
            unmet = [fact for fact in self.reserve if model.holds(fact.formula) is False]
            if not broken and not unmet:
                unmet = self.reserve
                broken = [] if unmet else [i for i, holds in verdicts if holds is None and i.name != "axiom"]
            if not broken and not unmet and self.context.effort > Effort.QUICK:
                broken = list(self.numerical_cuts(model))
        self.reserve = [fact for fact in self.reserve if fact not in unmet]
        self.add(*unmet, *broken[:ADDED_PER_ROUND])
        # Definitions such as exp(1) == E go with any instance that needs them.
        present = set(self.atoms())
        definitions = (i for i, _ in verdicts if i.name == "simplification" and i.args[0] in present)
        self.add(*(definition for definition in definitions if definition not in self.reasons))
        return bool(broken or unmet)

    def numerical_cuts(self, model: Evaluator) -> Iterator[Instance]:
        self.cuts += 1
        if self.cuts > 2 * self.context.effort - 1:
            return
        self.digits *= 3 if self.digits < 30 else 1
        for atom in self.atoms():
            if not atom.free:
                if (tighter := enclosure(atom, self.digits)) and model.holds(tighter.formula) is False:
                    yield tighter
            elif atom.op in FUNCTIONS and FUNCTIONS[atom.op].direction and atom not in self.links:
                yield from self.cuts_at(model, atom)

    def cuts_at(self, model: Evaluator, atom: Term) -> Iterator[Instance]:
        """Beyond a short number near the model's argument, a monotone function is beyond its value there."""
        argument = atom.args[0]
        value = _value(model, argument)
        if value is None or (near := dyadic(arb(value))) is None or not 1e-12 < abs(fraction(near)) < 10**6:
            return
        for side, relation in ((-1, ge), (1, le)):
            edge = short(fraction(near), side, 1)
            guard = relation(argument, edge)
            low, high, _, _ = Ranges([guard]).of(atom)
            for end, direction, bounded in ((low, -1, ge), (high, 1, le)):
                if isinstance(end, Fraction) and abs(end) < 10**30:
                    bound = bounded(atom, short(end, direction, 4))
                    if model.holds(bound) is False:
                        yield Instance("bounds", (bound, (guard,)))
                        if (atom.op, direction) in (("exp", -1), ("log", 1)) and self.context.effort > 1:
                            name = "exp.above_tangent" if atom.op == "exp" else "log.below_tangent"
                            yield axiom(name, argument, term(edge))


def _value(model: Evaluator, node: Term) -> Number | None:
    try:
        return model.value(node)
    except NoValue:
        return None
