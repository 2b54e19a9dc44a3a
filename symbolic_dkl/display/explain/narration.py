"""A proof, told from its goal: only the lemmas that the argument draws on, and no side conditions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import cast

from symbolic_dkl.core.logic import conjuncts, eq, negation
from symbolic_dkl.core.rules import Proof
from symbolic_dkl.core.sorts import RELATIONS
from symbolic_dkl.core.terms import FALSE, TRUE, Term, body_at, canonical
from symbolic_dkl.core.theorem import Argument, state
from symbolic_dkl.display.explain import phrases
from symbolic_dkl.display.explain.axioms import cited
from symbolic_dkl.display.explain.explanation import Line, Words, say, series
from symbolic_dkl.display.explain.tidy import tidy

_REDUCED = "It is enough to show, after simplifying, that "
_SIMPLIFY: Words = ("Move everything to one side, and simplify.",)
_CALCULATIONS = {
    "arithmetic": "algebra",
    "bounds": "bounding each part in turn",
    "evaluation": "evaluation, exact or with rigorous error bounds",
}


def narrate(proof: Proof, goal: Term, routine: Iterable[Term]) -> list[Line]:
    """The proof's lines. The formulas in `routine` are side conditions, whose proofs are left out."""
    return _Scene({}, frozenset(map(canonical, routine))).tell(proof, goal)


def _indented(heading: Words, lines: list[Line]) -> list[Line]:
    if len(lines) == 1:
        return [Line((*heading, " ", *lines[0].words))]
    return [Line(heading), *_deeper(lines)]


def _deeper(lines: list[Line]) -> list[Line]:
    return [replace(line, depth=line.depth + 1) for line in lines]


def _readable(formula: Term) -> Term | None:
    is_plain = all(part.op in RELATIONS for part in conjuncts(formula)) and formula is not TRUE
    return tidy(formula) if is_plain and phrases.fits(tidy(formula)) else None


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

    def once(self, words: Words) -> list[Line]:
        is_new = words not in self.told
        self.told.add(words)
        return [Line(words)] * is_new

    def tell(self, proof: Proof, goal: Term) -> list[Line]:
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
                return self.cases(terms[0], proof.children, goal)
            case "otherwise":
                lines = self.tell(proof.children[0], terms[0])
                is_indirect = lines and terms[0] is FALSE and goal is not FALSE
                return _indented(("Suppose not.",), lines) if is_indirect else lines
            case "fix":
                return self.tell(proof.children[0], body_at(goal, terms[0]))
            case "apply":
                return self.theorem(str(proof.args[0]), proof.args[1:], proof.children, goal)
        return self.recalled(goal)

    def recalled(self, goal: Term) -> list[Line]:
        lines = []
        for part in map(canonical, conjuncts(goal)):
            is_routine = part in self.routine or (part.op in ("Converges", "Eventually") and not self.is_main)
            if part in self.lemmas and not is_routine:
                proof, lemma, scene = self.lemmas[part]
                lines += replace(scene, is_main=self.is_main, told=self.told).tell(proof, lemma)
        return lines

    def cases(self, condition: Term, branches: tuple[Proof, ...], goal: Term) -> list[Line]:
        first, second = (self.branch.tell(branch, goal) for branch in branches)
        if not first and not second:
            return []
        split = tidy(condition)
        if first == second:
            return [Line(say("Split on {split}; both cases go the same way.", split=split)), *first]
        routine = [Line(("This case is routine.",))]
        other = tidy(negation(condition))
        rest = say("Case {other}.", other=other) if other.op in RELATIONS else ("Otherwise:",)
        lines = _indented(say("Case {split}.", split=split), first or routine)
        if second and second[0].words[0] == "Case " and branches[1].rule == "cases":
            # A ladder of cases is one list, in which each case is among those that remain.
            return lines + [_remaining(line) for line in second]
        return lines + _indented(rest, second or routine)

    def theorem(
        self, name: str, args: tuple[Argument, ...], children: tuple[Proof, ...], goal: Term
    ) -> list[Line]:
        if name == "arithmetic":
            # Its premises can be read off its arguments, so the solver need not run again.
            reasons = cast(tuple[Argument, ...], args[1])
            facts = tuple(reason for reason in reasons if isinstance(reason, Term))
            lemmas = [reason for reason in reasons if isinstance(reason, tuple)]
            return self.calculation(name, self.aside.each(children, facts), cited(lemmas), goal)
        statement = state(name, args)
        premises = statement.premises
        if name in _CALCULATIONS:
            return self.calculation(name, self.aside.each(children, premises), [], goal)
        if named := name in ("axiom", "monotone_function", "monotone_power") and cited([(name, *args)]):
            return self.once(say("Use {fact}.", fact=named[0]))
        match name:
            case "rearrangement":
                return self.rearranged(children[-1], premises[-1], goal, args[2] == "forward")
            case "simplification":
                return self.once(("Both sides simplify to the same expression.",)) if self.is_main else []
            case "substitution":
                return self.aside.tell(children[0], premises[0]) + self.tell(children[1], premises[1])
            case "induction":
                return self.induction(cast(tuple[Term, ...], args), children, premises)
            case _ if name in phrases.BOOKKEEPING:
                return self.aside.each(children, premises)
        reasons_given = [] if name in phrases.SELF_CONTAINED else self.aside.each(children, premises)
        said = self.once(phrases.sentence(name, args, statement.conclusion))
        return said + _deeper(reasons_given) if said and name in phrases.ANNOUNCED else reasons_given + said

    def each(self, proofs: tuple[Proof, ...], goals: tuple[Term, ...]) -> list[Line]:
        return [line for proof, goal in zip(proofs, goals, strict=True) for line in self.tell(proof, goal)]

    def calculation(self, name: str, before: list[Line], facts: list[Words], goal: Term) -> list[Line]:
        if not self.is_main:
            if not facts:
                return before
            if shown := _readable(goal):
                return before + self.once(say("By {facts}, {goal}.", facts=series(facts), goal=shown))
            return before + self.once(say("Use {facts}.", facts=series(facts)))
        subject = "A contradiction" if goal is FALSE else "The rest" if before else "This"
        source = say(" from {facts},", facts=series(facts)) if facts else ()
        template = "{subject} follows{source} by {means}."
        return [*before, Line(say(template, subject=subject, source=source, means=_CALCULATIONS[name]))]

    def rearranged(self, proof: Proof, source: Term, goal: Term, is_forward: bool) -> list[Line]:
        if is_forward or not self.is_main:
            lines = self.aside.tell(proof, source)
            shown = _readable(source)
            if self.is_main and shown:
                return [*lines, Line(say("This is {source}, rearranged.", source=shown))]
            return lines + [Line(("The rest follows by simplifying.",))] * self.is_main
        if source is TRUE:
            same = "Both sides simplify to the same expression."
            return [Line((same if goal.op == "==" else "This is evident after simplifying.",))]
        lines = self.tell(proof, source)
        if lines and (lines[0].words[0] == _REDUCED or lines[0].words == _SIMPLIFY):
            return lines
        shown = _readable(source)
        if not lines:
            return [Line(("After simplifying, this is already known.",))]
        return [Line((_REDUCED, shown, ".") if shown else _SIMPLIFY), *lines]

    def induction(
        self, args: tuple[Term, ...], children: tuple[Proof, ...], premises: tuple[Term, ...]
    ) -> list[Line]:
        formula, n, start = args
        main = replace(self, is_main=True)
        base, step = (main.branch.tell(children[i], premises[i]) for i in (1, 2))
        shown = _readable(formula)
        heading = say("Show {formula} by induction on {n}.", formula=shown or "it", n=n)
        immediate = [Line(("This is immediate.",))]
        parts = _indented(say("Base case {at}.", at=eq(n, tidy(start))), base or immediate)
        return [Line(heading), *_deeper(parts + _indented(("Inductive step.",), step or immediate))]


def _remaining(line: Line) -> Line:
    if line.depth or line.words[0] != "Case ":
        return line
    return Line(("Otherwise, case ", *line.words[1:]))
