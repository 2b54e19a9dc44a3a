"""The loop: solve, and on a model add the facts and instances that it breaks."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import arb

from symbolic_dkl.checker.context import Context, Effort
from symbolic_dkl.checker.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.checker.shapes import ORDERS
from symbolic_dkl.checker.tactics.arithmetic.instances import (
    Instance,
    atoms,
    axiom,
    candidates,
    enclosure,
    range_bounds,
    short,
)
from symbolic_dkl.checker.tactics.arithmetic.solver import solve
from symbolic_dkl.core.balls import Evaluator, NoValue, dyadic, fraction, precision
from symbolic_dkl.core.functions import FUNCTIONS
from symbolic_dkl.core.logic import ge, gt, le
from symbolic_dkl.core.ranges import Ranges
from symbolic_dkl.core.rules import Proof
from symbolic_dkl.core.smt import Problem
from symbolic_dkl.core.sorts import Sort
from symbolic_dkl.core.terms import FALSE, TRUE, Term, call, subterms, term

# For each effort: rounds of refinement, and steps for one call to Z3.
ROUNDS = {Effort.QUICK: 3, Effort.ROUTINE: 8, Effort.THOROUGH: 14, Effort.EXHAUSTIVE: 24}
STEPS = {Effort.QUICK: 40, Effort.ROUTINE: 250, Effort.THOROUGH: 1200, Effort.EXHAUSTIVE: 5000}
ADDED_PER_ROUND = 4


def combine(
    context: Context, goal: Term, facts: Sequence[Fact], opaque: Sequence[Term] = (), *instances: Instance
) -> Proof | None:
    """The goal from just these facts and instances, by polynomial reasoning alone."""
    attempt = _Attempt(context, goal, tuple(node for node in opaque if node.value is None))
    attempt.facts, attempt.instances = list(facts), list(instances)
    return attempt.once("nlsat") or attempt.once("smt")


def polynomially(context: Context, goal: Term) -> Proof | None:
    """The goal and the facts as they are written."""
    attempt = _Attempt(context, goal)
    attempt.choose([Fact(fact) for fact in related(goal, context.facts)])
    return attempt.refine()


def arithmetic(context: Context, goal: Term) -> Proof | None:
    """The goal and the facts in normal form, so that one quantity is one unknown."""
    simple, back = context.rearranged(goal, "cleared")
    if simple is TRUE:
        return back(ASSUMPTION)
    facts = related(goal, context.facts)
    attempt = _Attempt(context, simple)
    attempt.choose([_in_normal_form(context, fact) for fact in facts])
    attempt.choose(list(_logarithms_of(context, facts, simple)))
    written = [call("log", atom.args[0]) if atom.op == "pow" else atom for atom in atoms(goal, *facts)]
    attempt.link([atom for atom in written if atom.op in ("log", "exp") and atom.free])
    proof = attempt.refine()
    return proof and back(proof)


def related(goal: Term, facts: Sequence[Term]) -> list[Term]:
    """The facts that share variables with the goal, directly or through others."""
    usable = [fact for fact in facts if fact.op != "ForAll" or goal.op != "False"]
    names, before = set(goal.free), -1
    while len(names) > before:
        before = len(names)
        names.update(*(fact.free for fact in usable if not names.isdisjoint(fact.free)))
    return [fact for fact in usable if not names or not fact.free or fact.free <= names]


def _in_normal_form(context: Context, fact: Term) -> Fact:
    if not any(atoms(fact)) and not any(t.op in ("sqrt", "div") and t.value is None for t in subterms(fact)):
        return Fact(fact)
    simple, forward = context.rearranged(fact, "cleared", "forward")
    return Fact(fact) if simple in (fact, TRUE) else Fact(simple, forward(ASSUMPTION))


def _logarithms_of(context: Context, facts: list[Term], goal: Term) -> Iterator[Fact]:
    """Facts between positive products are linear in the logarithms that the goal is about."""
    logarithms = {atom for atom in atoms(goal) if atom.op == "log" and atom.free}
    for fact in facts if logarithms else ():
        if fact.op not in ORDERS or all(side.op == "var" or side.value is not None for side in fact.args):
            continue
        positive = [context.quickly(gt(side, 0)) for side in fact.args if side.value != 0]
        if len(positive) < 2 or None in positive:
            continue
        images = tuple(call("log", side) for side in fact.args)
        simple, forward = context.rearranged(call(fact.op, *images), "cleared", "forward")
        if simple is not TRUE and logarithms.issuperset(atom for atom in atoms(simple) if atom.free):
            known, lemma = [Fact(fact), *filter(None, positive)], Instance("monotone_function", images)
            if proof := combine(context, call(fact.op, *images), known, fact.args, lemma):
                yield Fact(simple, forward(proof))


class _Attempt:
    def __init__(self, context: Context, goal: Term, opaque: tuple[Term, ...] = ()) -> None:
        self.context, self.goal, self.opaque = context, goal, opaque
        self.facts: list[Fact] = []
        self.instances: list[Instance] = []
        # Facts that bring in further atoms, kept out until a model calls for them.
        self.reserve: list[Fact] = []
        # Atoms as they were written, each with the equation to its normal form.
        self.links: dict[Term, Fact] = {}
        self.bounded: set[Term] = set()
        self.digits = 4
        self.cuts = 0

    def choose(self, facts: list[Fact]) -> None:
        own = set(atoms(self.goal))
        for fact in facts:
            is_near = own.issuperset(atom for atom in atoms(fact.formula) if atom.free) or self.goal is FALSE
            (self.facts if is_near else self.reserve).append(fact)

    def link(self, written: list[Term]) -> None:
        for atom in written:
            form, equation = self.context.simplified(atom)
            if form is not atom and len(atoms(form)) != 1:
                self.links[atom] = equation

    def formulas(self) -> list[Term]:
        return [*(fact.formula for fact in self.facts), *(instance.formula for instance in self.instances)]

    def atoms(self) -> list[Term]:
        return atoms(self.goal, *self.formulas())

    def bound_new_atoms(self) -> None:
        for atom in self.atoms():
            if atom in self.bounded:
                continue
            self.bounded.add(atom)
            if atom in self.links:
                self.facts.append(self.links[atom])
            elif not atom.free and (instance := enclosure(atom, self.digits)):
                self.instances.append(instance)
            else:
                relations = self.context.known.relations
                self.facts += (by("bounds", bound, relations) for bound in range_bounds(self.context, atom))

    def problem(self, engine: str) -> Problem:
        return Problem(self.goal, self.formulas(), self.opaque, engine)

    def proof(self, engine: str) -> Proof:
        instances = tuple((instance.name, instance.args) for instance in self.instances)
        args = ("arithmetic", self.goal, tuple(fact.formula for fact in self.facts), instances, self.opaque, engine)
        return have(self.facts, Proof("apply", args, (ASSUMPTION,) * len(self.facts)))

    def once(self, engine: str) -> Proof | None:
        answer = solve(self.context, self.problem(engine), STEPS[self.context.effort])
        return self.proof(engine) if answer.status == "unsat" else None

    def refine(self) -> Proof | None:
        effort, engine = self.context.effort, "nlsat"
        for _ in range(ROUNDS[effort]):
            self.bound_new_atoms()
            self.bound_new_atoms()
            problem = self.problem(engine)
            answer = solve(self.context, problem, STEPS[effort])
            if answer.status == "unsat":
                return self.proof(engine)
            if answer.status == "unknown":
                if engine != "nlsat":
                    return None if effort is Effort.QUICK else self.with_everything()
                engine = "smt"
            elif not self.exclude(answer.model):
                fractional = any(t.sort is Sort.INTEGER and v.q != 1 for t, v in answer.model.point.items())
                if not fractional or engine == "integers":
                    return None
                engine = "integers"
        return None

    def pool(self) -> list[Instance]:
        found = list(dict.fromkeys([*atoms(self.goal, *(fact.formula for fact in self.facts)), *self.links]))
        pool = self.context.remember(("instances", *found), lambda: candidates(self.context, found))
        self.context.spend(len(pool) // 2)
        return [instance for instance in pool if instance not in self.instances]

    def with_everything(self) -> Proof | None:
        """With no model to go by, the engine that copes best with many facts gets them all."""
        self.facts, self.reserve = self.facts + self.reserve, []
        if not (pool := self.pool()):
            return None
        self.instances += pool[:40]
        self.bound_new_atoms()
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
            self.facts += unmet
            self.reserve = [fact for fact in self.reserve if fact not in unmet]
            if not broken and not unmet and self.context.effort > Effort.QUICK:
                broken = list(self.numerical_cuts(model))
        # Definitions such as exp(1) == E go with any instance that may need them.
        definitions = [i for i, _ in verdicts if i.name == "simplification" and i not in broken[:ADDED_PER_ROUND]]
        self.instances += broken[:ADDED_PER_ROUND]
        present = set(self.atoms())
        self.instances += [i for i in definitions if i.args[0] in present]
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


def _value(model: Evaluator, node: Term) -> object:
    try:
        return model.value(node)
    except NoValue:
        return None
