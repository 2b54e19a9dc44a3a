"""Z3 on a few of many lemmas: it is given those that its models break, the simplest first."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from flint import arb

from symbolic_dkl.core.algebra.smt import Problem
from symbolic_dkl.core.enclosures.balls import Evaluator, exact, precision
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import ge
from symbolic_dkl.core.syntax.terms import Term, canonical, order, subterms, var
from symbolic_dkl.prover.engine.arithmetic.solver import Answer, solve
from symbolic_dkl.prover.engine.context import OutOfSteps
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.general.linear_algebra.pool import Lemma, Pool
from symbolic_dkl.prover.general.linear_algebra.terms import (
    NORMS,
    Approach,
    functions_in,
    unknowns,
    unsquared,
)

_ENGINES = (("smt", 40), ("nlsat", 60))
_ADDED_PER_ROUND, _MOST_CHOSEN, _STEPS_TO_TIDY_UP, _MOST_NAMED = 4, 36, 1500, 12


@lru_cache(maxsize=20_000)
def _degree(node: Term) -> int:
    """In the unknowns, with the square of a norm as one of them."""
    if not unknowns(node):
        return 0
    if node in unknowns(node) or (node.op == "pow" and node.args[0].op == "norm" and node.args[1].value == 2):
        return 1
    if node.op == "mul":
        return sum(map(_degree, node.args))
    return max(map(_degree, node.args)) * (2 if node.op in ("pow", "div", "sqrt") else 1)


class Selection:
    def __init__(self, pool: Pool) -> None:
        self.pool, self.context, self.goal = pool, pool.context, pool.goal
        given, own = [lemma for lemma in pool.lemmas.values() if lemma.is_given], unknowns(self.goal)
        is_narrow = Approach.NAMES in pool.terms.approach
        self.chosen = [x for x in given if not unknowns(x.formula) or unknowns(x.formula) & own or is_narrow]
        self.model: Evaluator | None = None
        self.is_stuck = False

    def posed(self, lemmas: Sequence[Lemma], engine: str) -> tuple[Problem, list[Term]]:
        """With the signs of its norms. One that is only ever squared is no unknown, but its square is."""
        formulas = (self.goal, *(lemma.formula for lemma in lemmas))
        norms = sorted({node for f in formulas for node in unknowns(f) if node.op in NORMS}, key=order)
        bare = frozenset().union(*map(unsquared, formulas))
        squares = [node**2 for node in norms if node not in bare]
        signs = [ge(node if node in bare else node**2, 0) for node in norms]
        return Problem(self.goal, (*formulas[1:], *signs), squares, engine), signs

    def solved(self) -> tuple[Answer, str]:
        for engine, steps in _ENGINES:
            answer = solve(
                self.context, self.posed(self.chosen, engine)[0], steps * (1 + self.context.effort)
            )
            if answer.status != "unknown":
                break
        return answer, engine

    def proof(self) -> Proof | None:
        """Of the goal in normal form. After a failure it can go on, once the pool has grown."""
        while not self.is_stuck:
            if self.model is not None:
                if not (broken := self.broken(self.model)):
                    return None
                self.chosen += broken
            answer, engine = self.solved()
            if answer.status == "unsat":
                return self.concluded(engine)
            self.model, self.is_stuck = (
                answer.model,
                answer.status != "sat" or len(self.chosen) > _MOST_CHOSEN,
            )
        return None

    def others(self) -> list[Lemma]:
        chosen = {lemma.formula for lemma in self.chosen}
        return [lemma for lemma in self.pool.useful() if lemma.formula not in chosen]

    def broken(self, model: Evaluator) -> list[Lemma]:
        present = unknowns(self.goal).union(*(unknowns(lemma.formula) for lemma in self.chosen))
        waiting = self.others()

        def cost(lemma: Lemma) -> tuple[bool, int, int]:
            own = unknowns(lemma.formula)
            strangers = len(own - present) + len(own - self.pool.terms.stated)
            return (
                not lemma.is_given,
                strangers + 2 * (_degree(lemma.formula) + lemma.doubts),
                lemma.formula.size,
            )

        waiting.sort(key=cost)
        self.context.spend(len(waiting) // 8)
        found: list[Lemma] = []
        with precision(100):
            for lemma in (lemma for lemma in waiting if not (found and lemma.doubts)):
                formula = canonical(lemma.formula)
                for node in (
                    node for node in (*unknowns(formula), *functions_in(formula)) if node not in model.known
                ):
                    square = model.known.get(node**2)
                    model.known[node] = arb(square).sqrt() if square else exact(Fraction(0))
                if model.holds(formula) is not True and lemma.fact:
                    found.append(lemma)
                    if sum(max(_degree(x.formula), 1) for x in found) >= _ADDED_PER_ROUND:
                        break
        return found

    def concluded(self, engine: str) -> Proof:
        lemmas, search = self.chosen, self.context.search
        with search.on_credit(_STEPS_TO_TIDY_UP), suppress(OutOfSteps):
            for lemma in reversed(self.chosen):
                fewer = [other for other in lemmas if other is not lemma]
                if (
                    unknowns(lemma.formula)
                    and solve(self.context, self.posed(fewer, engine)[0], 30).status == "unsat"
                ):
                    lemmas = fewer
        problem, signs = self.posed(lemmas, engine)
        facts = [*map(self.fact, lemmas), *(by("bounds", sign, ()) for sign in signs)]
        args = (
            "arithmetic",
            self.goal,
            tuple(f.formula for f in facts),
            tuple(sorted(problem.opaque, key=order)),
            engine,
        )
        return have(facts, Proof("apply", args, (ASSUMPTION,) * len(facts)))

    def fact(self, lemma: Lemma) -> Fact:
        assert lemma.fact
        return Fact(lemma.formula, self.pool.rules.restated(lemma.fact, lemma.formula))

    def with_functions(self, *, briefly: bool) -> Proof | None:
        """Where logarithms or powers matter, a model that breaks no lemma says little.

        So the linear ones all count: with the equations, with the chosen ones, or with one about functions.
        """
        own, others = (
            unknowns(self.goal),
            [
                lemma
                for lemma in self.pool.useful()
                if not lemma.doubts or len(unknowns(lemma.formula)) == 1 or functions_in(lemma.formula)
            ],
        )
        if not any(map(functions_in, (self.goal, *(lemma.formula for lemma in self.chosen)))):
            return None
        touching = [x for x in others if own & unknowns(x.formula) and x.formula.op != "or"]
        special = [x for x in touching if functions_in(x.formula) and not x.is_given]
        equations = [x for x in touching if x.formula.op == "=="]
        chosen = [x for x in self.chosen if x.formula.op != "or" or x.is_given]
        for start in (equations,) if briefly else (equations, chosen, *([lemma] for lemma in special[:2])):
            known = own.union(*(unknowns(lemma.formula) for lemma in start))
            plain = (
                x
                for x in others
                if x.is_given
                or (_degree(x.formula) <= 1 and not functions_in(x.formula) and x.formula.op != "or")
            )
            lemmas = {x.formula: x for x in (*start, *plain) if unknowns(x.formula) <= known}
            with self.context.search.at_most(self.context.search.steps * 2 // 3):
                if (
                    start
                    and self.pool.is_new(frozenset(lemmas))
                    and (proof := self.abstracted([x for x in lemmas.values() if x.fact]))
                ):
                    return proof
        return None

    def abstracted(self, lemmas: Sequence[Lemma]) -> Proof | None:
        """With variables for the unknowns, for the tactics of plain numbers."""
        formulas = (self.goal, *(lemma.formula for lemma in lemmas))
        quantities = sorted(frozenset().union(*map(unknowns, formulas)), key=order)
        if not any(map(functions_in, formulas)) or not 0 < len(quantities) <= _MOST_NAMED:
            return None
        sizes = [
            node for node in dict.fromkeys(n for f in formulas for n in subterms(f)) if node.op == "size"
        ]
        names: dict[Term, Term] = {}
        for quantity in (*quantities, *sizes):
            names[quantity] = self.context.fresh(var("q", quantity.sort), *formulas, *names.values())

        def named(node: Term) -> Term:
            return names.get(node) or (node.with_args(map(named, node.args)) if node.args else node)

        signs = [by("bounds", ge(node, 0), ()) for node in quantities if node.op in NORMS]
        goal, *premises = map(named, (*formulas, *(sign.formula for sign in signs)))
        if not (proof := self.context.only(premises).deeper().prove(goal)):
            return None
        args = ("a fact about plain numbers", tuple(premises), goal, tuple((v, q) for q, v in names.items()))
        return Proof("lemma", args, (proof, *(fact.proof for fact in (*map(self.fact, lemmas), *signs))))
