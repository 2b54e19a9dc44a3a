"""A proof, told from its goal: only the lemmas that the argument draws on, and no side conditions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import cast

from symbolic_dkl.core.kernel.instantiation import Values, instantiated
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.kernel.spaces import on_another_space
from symbolic_dkl.core.semantics.theorem import Argument, Statement, state
from symbolic_dkl.core.syntax.logic import conjuncts, eq, negation
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import FALSE, TRUE, Term, body_at, call, canonical
from symbolic_dkl.display.explain import phrases
from symbolic_dkl.display.explain.axioms import cited
from symbolic_dkl.display.explain.essentials import needed_lemmas
from symbolic_dkl.display.explain.explanation import Line, Words, say, series
from symbolic_dkl.display.explain.layout import (
    as_interval,
    as_lemma,
    compared,
    deeper,
    indented,
    on_the_goal,
    readable,
    remaining,
)
from symbolic_dkl.display.explain.tidy import tidy
from symbolic_dkl.verdicts.methods import method_of

_REDUCED = "It is enough to show, after simplifying, that "
_USES = "This uses "
_SIMPLIFY: Words = ("Move everything to one side, and simplify.",)
_SAME = Line(("Both sides simplify to the same expression.",))
_CALCULATIONS = {
    "arithmetic": "algebra (Z3)",
    "bounds": "bounding each part in turn",
    "evaluation": "evaluation, exact or with rigorous error bounds",
}


def narrate(proof: Proof, goal: Term, routine: Iterable[Term]) -> list[Line]:
    """The proof's lines. The formulas in `routine` are side conditions, whose proofs are left out."""
    return _Scene({}, frozenset(map(canonical, routine))).tell(proof, goal)


@dataclass(frozen=True)
class _Scene:
    """A place in the proof."""

    # For each fact that was proved on the way here: its proof, all that this proves, and its place.
    lemmas: Mapping[Term, tuple[Proof, Term, _Scene]]
    routine: frozenset[Term]
    # On the main line even plain algebra is worth a sentence.
    is_main: bool = True
    told: set[object] = field(default_factory=set)

    @property
    def aside(self) -> _Scene:
        return replace(self, is_main=False)

    @property
    def branch(self) -> _Scene:
        return replace(self, told=set(self.told))

    def once(self, words: Words, topic: object = None) -> list[Line]:
        is_new = (topic or words) not in self.told
        self.told.add(topic or words)
        return [Line(words)] * is_new

    def tell(self, proof: Proof, goal: Term) -> list[Line]:
        if proof.rule == "assumption":
            return self.recalled(goal)
        if (proof, goal) in self.told:
            return []
        self.told.add((proof, goal))
        terms = cast(tuple[Term, ...], proof.args)
        match proof.rule:
            case "have":
                scene = self
                for lemma, child in zip(terms, proof.children, strict=False):
                    parts = dict.fromkeys(map(canonical, conjuncts(lemma)), (child, lemma, scene))
                    scene = replace(scene, lemmas={**parts, **scene.lemmas})
                return scene.tell(proof.children[-1], goal)
            case "cases":
                return on_the_goal(self.cases(terms[0], proof.children, goal))
            case "otherwise":
                lines = self.tell(proof.children[0], terms[0])
                is_indirect = lines and terms[0] is FALSE and goal is not FALSE
                return on_the_goal(indented(("Suppose not.",), lines)) if is_indirect else lines
            case "outcome":
                return self.tell(proof.children[0], goal.args[0])
            case "fix":
                return self.tell(proof.children[0], body_at(goal, terms[0]))
            case "lemma":
                name, premises, conclusion, values = cast(
                    tuple[str, tuple[Term, ...], Term, Values], proof.args
                )
                if not name:
                    # It is no row, but the goal itself in other names.
                    return self.once(phrases.NUMBERED) + self.tell(proof.children[0], conclusion)
                return self.row(
                    name, instantiated(Statement(premises, conclusion), values), proof.children[1:]
                )
            case "almost_surely":
                return self.tell(proof.children[0], eq(call("Probability", goal.args[0]), 1))
            case "space":
                return self.elsewhere(proof)
        return self.theorem(str(proof.args[0]), proof.args[1:], proof.children, goal)

    def recalled(self, goal: Term) -> list[Line]:
        lines = []
        for part in map(canonical, conjuncts(goal)):
            is_routine = part in self.routine or (part.op in ("Converges", "Eventually") and not self.is_main)
            if part in self.lemmas and not is_routine:
                proof, lemma, scene = self.lemmas[part]
                told = replace(scene, is_main=self.is_main, told=self.told).tell(proof, lemma)
                lines += told if self.is_main else as_lemma(lemma, told)
        return lines

    def cases(self, condition: Term, branches: tuple[Proof, ...], goal: Term) -> list[Line]:
        first, second = (self.branch.tell(branch, goal) for branch in branches)
        if not first and not second:
            return []
        split = as_interval(tidy(condition))
        if first == second:
            return [Line(say("Split on {split}; both cases go the same way.", split=split)), *first]
        routine = [Line(("This case is routine.",))]
        other = tidy(negation(condition))
        rest = say("Case {other}.", other=other) if other.op in RELATIONS else ("The remaining case.",)
        lines = indented(say("Case {split}.", split=split), first or routine)
        if second and second[0].words[0] == "Case " and branches[1].rule == "cases":
            # A ladder of cases is one list, in which each case is among those that remain.
            return lines + [remaining(line) for line in second]
        return lines + indented(rest, second or routine)

    def theorem(
        self, name: str, args: tuple[Argument, ...], children: tuple[Proof, ...], goal: Term
    ) -> list[Line]:
        if name == "arithmetic":
            # Stating it would run the solver at full length; its premises are among its arguments.
            reasons = cast(tuple[Argument, ...], args[1])
            facts = tuple(reason for reason in reasons if isinstance(reason, Term))
            return self.calculation(name, self.aside.each(children, facts), cited(needed_lemmas(args)), goal)
        statement = state(name, args)
        premises = statement.premises
        if name in _CALCULATIONS:
            return self.calculation(name, self.aside.each(children, premises), [], goal)
        if named := name in ("axiom", "monotone_function", "monotone_power") and cited([(name, *args)]):
            return self.once(say("Use {fact}.", fact=named[0]))
        match name:
            case "rearrangement":
                return self.rearranged(children, premises, goal, args[2] == "forward")
            case "simplification":
                return [_SAME] * self.is_main
            case "row":
                return self.row(str(args[0]), statement, children)
            case "regrouping" if premises[-1] is TRUE:
                return [_SAME] * self.is_main
            case "equal_arguments":
                return self.aside.each(children[:-1], premises[:-1]) + self.tell(children[-1], premises[-1])
            case "mirroring" | "regrouping" | "numbering":
                return self.tell(children[-1], premises[-1])
            case "substitution":
                return self.substituted(children, premises)
            case "induction":
                return self.induction(cast(tuple[Term, ...], args), children, premises)
            case _ if name in phrases.BOOKKEEPING:
                return self.aside.each(children, premises)
        reasons_given = [] if name in phrases.SELF_CONTAINED else self.aside.each(children, premises)
        words = phrases.sentence(name, args, statement.conclusion)
        if name in phrases.ON_THE_GOAL:
            return on_the_goal([Line(words)]) + deeper(reasons_given)
        said = self.once(words) if words else []
        is_footnote = any(line.words[0] == _USES and not line.depth for line in reasons_given)
        if said and (is_footnote or name in phrases.ANNOUNCED):
            return said + deeper(reasons_given)
        return reasons_given + said

    def elsewhere(self, proof: Proof) -> list[Line]:
        """A lemma about plain expectations, which is used for a distribution or given a sigma-algebra."""
        where, names, premises, conclusion, values = cast(
            tuple[Term, tuple[Term, ...], tuple[Term, ...], Term, Values], proof.args
        )
        statement = instantiated(on_another_space(Statement(premises, conclusion), where, names), values)
        words = phrases.on_another_space(where, method_of(proof.children[0]), statement.conclusion)
        return self.aside.each(proof.children[1:], statement.premises) + (self.once(words) if words else [])

    def row(self, name: str, statement: Statement, children: tuple[Proof, ...]) -> list[Line]:
        words = phrases.by_a_row(name, statement.conclusion)
        return self.aside.each(children, statement.premises) + (self.once(words) if words else [])

    def each(self, proofs: tuple[Proof, ...], goals: tuple[Term, ...]) -> list[Line]:
        pairs = zip(proofs, goals, strict=True)
        return [line for proof, goal in pairs for line in as_lemma(goal, self.tell(proof, goal))]

    def calculation(self, name: str, before: list[Line], facts: list[Words], goal: Term) -> list[Line]:
        if not self.is_main:
            if not facts:
                return before
            if shown := readable(goal):
                words = say("By {facts}, {goal}.", facts=series(facts), goal=shown)
                return before + self.once(words, (*facts, compared(shown)))
            return before + self.once((_USES, *series(facts), "."))
        subject = "A contradiction" if goal is FALSE else "The rest" if before else "This"
        source = say(" from {facts},", facts=series(facts)) if facts else ()
        template = "{subject} follows{source} by {means}."
        return [*before, Line(say(template, subject=subject, source=source, means=_CALCULATIONS[name]))]

    def substituted(self, children: tuple[Proof, ...], premises: tuple[Term, ...]) -> list[Line]:
        equation = premises[0]
        before = self.aside.each(children[:1], premises[:1])
        if (
            not before
            and self.is_main
            and (shown := readable(equation))
            and shown.args[0] is not shown.args[1]
        ):
            before = self.once(say("Substitute {equation}.", equation=shown))
        rest = self.tell(children[1], premises[1])
        if before and rest == [_SAME]:
            rest = [Line(("The rest is simplification.",))]
        elif before and len(rest) == 1 and rest[0].words[0] == "This":
            rest = [Line(("The rest", *rest[0].words[1:]))]
        return before + rest

    def rearranged(
        self, children: tuple[Proof, ...], premises: tuple[Term, ...], goal: Term, is_forward: bool
    ) -> list[Line]:
        proof, source = children[-1], premises[-1]
        if source is TRUE and goal.op != "==":
            return self.by_signs(children[:-1], premises[:-1])
        if not self.is_main:
            return self.each((proof,), (source,))
        if source is TRUE:
            return [_SAME]
        shown = readable(source)
        if is_forward:
            ending = say("This is {source}, rearranged.", source=shown or "a known fact")
            return [*self.aside.each((proof,), (source,)), Line(ending)]
        lines = self.tell(proof, source)
        if not lines:
            return [Line(say("After simplifying, this is {source}.", source=shown or "a known fact"))]
        if lines[0].words[0] in (_REDUCED, *_SIMPLIFY) or str(lines[0]).startswith("This follows by"):
            return lines
        return [Line((_REDUCED, shown, ".") if shown else _SIMPLIFY), *lines]

    def by_signs(self, children: tuple[Proof, ...], conditions: tuple[Term, ...]) -> list[Line]:
        """An inequality that simplifies away. Its substance, if it has any, is in the signs it relies on."""
        strict = {(part.args, part.op) for part in conditions if part.op in ("<", ">")}
        lines = []
        for child, part in zip(children, conditions, strict=True):
            # A strict inequality says all that the weak one does.
            if part.op not in ("<=", ">=") or (part.args, part.op[0]) not in strict:
                lines += self.aside.each((child,), (part,))
        ending = "The difference of the sides simplifies to terms of known sign."
        return lines + [Line((ending,))] * self.is_main

    def induction(
        self, args: tuple[Term, ...], children: tuple[Proof, ...], premises: tuple[Term, ...]
    ) -> list[Line]:
        formula, n, start = args
        main = replace(self, is_main=True)
        base, step = (main.branch.tell(children[i], premises[i]) for i in (1, 2))
        shown = readable(formula)
        heading = say("Show {formula} by induction on {n}.", formula=shown or "it", n=n)
        immediate = [Line(("This is immediate.",))]
        parts = indented(say("Base case {at}.", at=eq(n, tidy(start))), base or immediate)
        return [Line(heading), *deeper(parts + indented(("Inductive step.",), step or immediate))]
