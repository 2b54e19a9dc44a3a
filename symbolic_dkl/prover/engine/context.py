"""What a tactic works with: the facts at hand, the prover itself, and a budget."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from functools import cached_property
from typing import Any, TypeVar

from symbolic_dkl.core.algebra.normal import Normaliser
from symbolic_dkl.core.enclosures.ranges import Ranges, ranges_under
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rows import Row
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import Argument, state
from symbolic_dkl.core.syntax.logic import conjuncts, eq
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import Term, canonical, fresh, replace
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.sampling import Samples

A = TypeVar("A")
T = TypeVar("T")


class Effort(IntEnum):
    # Facts, evaluation, ranges and a brief call to Z3: for signs and other side conditions.
    QUICK = 0
    # Simplification, Z3 with facts about the functions, closed forms.
    ROUTINE = 1
    # Derivatives, boxes, induction, comparison of integrals and sums.
    THOROUGH = 2
    # The same, deeper and for longer.
    EXHAUSTIVE = 3


class OutOfSteps(Exception):
    """The budget is spent."""


Back = Callable[[Proof], Proof]
Tactic = Callable[["Context", Term], Proof | None]


class Search:
    """What all the contexts of one claim share. A step is about 0.1 ms of work, counted and never timed."""

    def __init__(
        self, prover: Tactic, driver: Tactic, value_of: Callable[[Context, Term], Term | None], steps: int
    ) -> None:
        self.prover, self.driver, self.value_of, self.steps = prover, driver, value_of, steps
        self.memory: dict[Hashable, Any] = {}
        self.nothing_known = Known()
        # The theorems that the user asks for by name.
        self.cited: tuple[Row, ...] = ()
        # The variables that have stood for an arbitrary point.
        self.points: set[Term] = set()
        self.left_to_procedures: list[Term] = []

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OutOfSteps

    @contextmanager
    def at_most(self, steps: int) -> Iterator[None]:
        """Leave the block, and go on after it, once it has spent this many steps."""
        reserved = max(self.steps - steps, 0)
        self.steps -= reserved
        try:
            with suppress(OutOfSteps):
                yield
        finally:
            self.steps += reserved
        self.spend(0)

    @contextmanager
    def on_credit(self, steps: int) -> Iterator[None]:
        """Give the block a budget of its own, whatever is left of this one."""
        remaining, self.steps = self.steps, steps
        try:
            yield
        finally:
            self.steps = remaining


class Context:
    """An immutable set of facts, at some effort. `depth` counts the tactics that are waiting on it."""

    def __init__(self, search: Search, known: Known, effort: Effort, depth: int = 0) -> None:
        self.search, self.known, self.effort, self.depth = search, known, effort, depth

    @property
    def facts(self) -> tuple[Term, ...]:
        return self.known.facts

    @property
    def ranges(self) -> Ranges:
        """Bounds from the facts, for guidance: `prove` turns one into a proof."""
        return self.known.ranges

    @property
    def samples(self) -> Samples:
        return self.known.samples

    def assuming(self, *formulas: Term) -> Context:
        return Context(self.search, self.known.extended(formulas), self.effort, self.depth)

    def having(self, lemmas: Iterable[Fact]) -> Context:
        return self.assuming(*(lemma.formula for lemma in lemmas))

    def only(self, facts: Iterable[Term]) -> Context:
        """A context of other facts. Its proofs hold here once those facts do."""
        return Context(self.search, self.search.nothing_known.extended(facts), self.effort, self.depth)

    def at(self, effort: Effort) -> Context:
        """The same context, working no harder than this."""
        return Context(self.search, self.known, min(effort, self.effort), self.depth)

    def deeper(self) -> Context:
        """For a subgoal that may be as hard as the goal, so that recursion ends."""
        return Context(self.search, self.known, self.effort, self.depth + 1)

    def spend(self, steps: int) -> None:
        self.search.spend(steps)

    def briefly(self, steps: int, method: Callable[[Context, A], T | None], argument: A) -> T | None:
        """For a guess that is not worth a long search."""
        with self.search.at_most(steps):
            return method(self.deeper(), argument)
        return None

    def fresh(self, like: Term, *avoid: Term) -> Term:
        point = fresh(like, *avoid, *self.facts)
        self.search.points.add(point)
        return point

    def remember(
        self, key: Hashable, compute: Callable[[], T], lasts: Callable[[T], object] | None = None
    ) -> T:
        """Compute once for these facts at this effort. A result that `lasts` serves under more facts too."""
        memory, here = self.search.memory, (self.known, self.effort, key)
        earlier: list[tuple[Known, T]] = memory.setdefault(("lasting", key), []) if lasts else []
        for known, result in earlier:
            if known.canonical <= self.known.canonical:
                return result
        if here not in memory:
            memory[here] = compute()
        result = memory[here]
        if lasts and lasts(result):
            earlier.append((self.known, result))
        return result

    def knows(self, formula: Term) -> bool:
        return self.known.contains(formula)

    def plausible(self, formula: Term) -> bool:
        """False if the formula certainly fails at a sample point of the facts."""
        return not self.samples.break_(formula)

    def prove(self, goal: Term) -> Proof | None:
        return ASSUMPTION if self.knows(goal) else self.search.prover(self, goal)

    def subgoal(self, goal: Term) -> Proof | None:
        """For a driver: `prove`, with the drivers first and the procedures only briefly."""
        return ASSUMPTION if self.knows(goal) else self.search.driver(self, goal)

    def without_drivers(self, goal: Term) -> Proof | None:
        """`prove`, for a goal on which the drivers have had their turn. Its subgoals are theirs again."""
        self.search.left_to_procedures.append(goal)
        try:
            return self.prove(goal)
        finally:
            self.search.left_to_procedures.pop()

    def fact(self, formula: Term) -> Fact | None:
        proof = self.prove(formula)
        return None if proof is None else Fact(formula, proof)

    def quickly(self, formula: Term) -> Fact | None:
        return self.at(Effort.QUICK).fact(formula)

    def using(self, lemmas: Sequence[Fact], goal: Term, then: Tactic = prove) -> Proof | None:
        """Prove the goal with the lemmas as further facts."""
        proof = then(self.having(lemmas), goal)
        return proof and have(lemmas, proof)

    def prove_each(self, goals: Sequence[Term]) -> list[Proof] | None:
        """Prove goals in order, each with those before it as facts."""
        if not all(map(self.plausible, goals)):
            return None
        proofs, context = [], self
        for goal in goals:
            if (proof := context.prove(goal)) is None:
                return None
            proofs.append(proof)
            context = context if proof is ASSUMPTION else context.assuming(goal)
        return proofs

    def apply(self, name: str, *args: Argument, lemmas: Sequence[Fact] = ()) -> Fact | None:
        """A theorem's conclusion, if its premises are among the lemmas or can be proved."""
        try:
            statement = state(name, args)
        except Refused:
            return None
        if (proofs := self.having(lemmas).prove_each(statement.premises)) is None:
            return None
        return Fact(statement.conclusion, have(lemmas, Proof("apply", (name, *args), tuple(proofs))))

    def normaliser(self) -> Normaliser:
        """The core's normaliser, asking this context for signs. `conditions` lists those that it used."""
        quick = self.at(Effort.QUICK)
        return Normaliser(lambda condition: quick.prove(condition) is not None, self.spend)

    def simplified(self, value: Term, form: str = "expanded") -> tuple[Term, Fact]:
        """A normal form ("expanded", "together" or "factored"), and the fact `value == form`."""

        def compute() -> tuple[Term, Fact]:
            normaliser = self.normaliser()
            try:
                result = normaliser.term(value, form)
            except Refused:
                return value, by("reflexivity", value)
            args = ("simplification", value, form, tuple(normaliser.conditions))
            return result, Fact(eq(value, result), Proof("apply", args, self.granted(normaliser)))

        return self.at(Effort.QUICK).remember(("simplified", value, form), compute)

    def granted(self, normaliser: Normaliser) -> tuple[Proof, ...]:
        return tuple(
            self.at(Effort.QUICK).prove(condition) or ASSUMPTION for condition in normaliser.conditions
        )

    def rearranged(self, formula: Term, form: str, direction: str = "backward") -> tuple[Term, Back]:
        """An equivalent formula ("cleared" or "factored"), and the way from a proof of it to one of this.

        In the direction "forward", the way leads from a proof of this formula to one of the new.
        """

        def compute() -> tuple[Term, Back]:
            normaliser = self.normaliser()
            try:
                result = normaliser.formula(formula, form)
            except Refused:
                return formula, lambda proof: proof
            args = ("rearrangement", formula, form, direction, tuple(normaliser.conditions))
            conditions = self.granted(normaliser)
            return result, lambda proof: Proof("apply", args, (*conditions, proof))

        return self.at(Effort.QUICK).remember(("rearranged", formula, form, direction), compute)

    def rewritten(self, goal: Term, equations: Sequence[Fact]) -> tuple[Term, Back]:
        """The goal with each equation's right side for its left, and the way back from a proof of that."""
        stages = [goal]
        for equation in equations:
            after = replace(stages[-1], *equation.formula.args)
            # The core cannot retrace a rewriting that makes a new copy of the left side.
            stages.append(after if replace(after, *equation.formula.args) is after else stages[-1])

        def back(proof: Proof) -> Proof:
            for equation, before, after in reversed(list(zip(equations, stages, stages[1:], strict=False))):
                if before is not after:
                    old, new = equation.formula.args
                    proof = Proof("apply", ("substitution", after, before, old, new), (equation.proof, proof))
            return proof

        return stages[-1], back

    def after(self, goal: Term, equations: Sequence[Fact], then: Tactic = prove) -> Proof | None:
        """The goal, from what the equations make of it. None if they leave it as it is."""
        other, back = self.rewritten(goal, equations)
        proof = None if other is goal else then(self, other)
        return proof and back(proof)


class Known:
    """Facts, with what is worked out from them once. Equal extensions are one object."""

    def __init__(self, facts: tuple[Term, ...] = (), parent: Known | None = None) -> None:
        self.facts, self.parent = facts, parent
        self.canonical = frozenset(map(canonical, facts))
        self.proofs: dict[Term, Proof] = {}
        self.extensions: dict[tuple[Term, ...], Known] = {}

    def contains(self, formula: Term) -> bool:
        return all(canonical(part) in self.canonical for part in conjuncts(formula))

    def proof_of(self, goal: Term) -> Proof | None:
        """A proof found earlier, from these facts or fewer."""
        return self.proofs.get(goal) or (self.parent.proof_of(goal) if self.parent else None)

    def extended(self, formulas: Iterable[Term]) -> Known:
        parts = (part for formula in formulas for part in conjuncts(formula))
        new = tuple(dict.fromkeys(part for part in parts if not self.contains(part)))
        if new and new not in self.extensions:
            self.extensions[new] = Known(self.facts + new, self)
        return self.extensions[new] if new else self

    @cached_property
    def relations(self) -> tuple[Term, ...]:
        return tuple(fact for fact in self.facts if fact.op in RELATIONS)

    @cached_property
    def ranges(self) -> Ranges:
        return ranges_under(self.relations)

    @cached_property
    def samples(self) -> Samples:
        return Samples(self.facts, self.parent.samples if self.parent else None)
