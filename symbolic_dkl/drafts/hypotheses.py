"""Which of the facts in force go with a step, and whether one that matters may be missing."""

import re
from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim, read_claim
from symbolic_dkl.core.syntax.parser import Declarations
from symbolic_dkl.core.syntax.printer import text
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES
from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms
from symbolic_dkl.drafts.context import Context
from symbolic_dkl.drafts.definitions import Definition, Definitions, Fact, key, keys, unfolded
from symbolic_dkl.drafts.dependence import require_written_dependence
from symbolic_dkl.drafts.draft import short
from symbolic_dkl.language.latex.claims.reading import (
    Tokens,
    implied_by_notation,
    names_in,
    stem,
    unstated_link,
)
from symbolic_dkl.language.latex.formulas.formula import read_formula
from symbolic_dkl.language.latex.formulas.scope import Scope
from symbolic_dkl.language.latex.places import Place
from symbolic_dkl.language.latex.tokens import Token

MAX_FACTS = 100


def stems_in(*formulas: Term) -> set[str]:
    """Names without their subscripts, which one display may read as indices and another not."""
    return {stem(name) for formula in formulas for name in keys(formula)}


def earlier_facts(stems: set[str], standing: Context, definitions: Definitions) -> list[Fact]:
    """Those that are linked to the stems, even through others. Past `MAX_FACTS`, the search stops."""
    found: dict[int, Fact] = {}
    seen, pending = set(stems), sorted(stems)
    while pending and len(found) <= MAX_FACTS:
        one = pending.pop()
        defining = (definition.fact for definition in definitions.akin_to([one]) if definition.fact)
        for fact in (
            *islice(filter(definitions.is_current, defining), MAX_FACTS + 1),
            *islice(standing.about.get(one, {}).values(), MAX_FACTS + 1),
        ):
            found[id(fact)] = fact
            pending += sorted(new := {stem(name) for name in fact.ages} - seen)
            seen |= new
    return list(found.values())[: MAX_FACTS + 1]


class Readings:
    """The formulas of one display. Its steps share their hypotheses, so each is read only once."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._known: dict[tuple[tuple[Token, ...], Declarations], Term] = {}

    def of(self, tokens: Tokens) -> Term:
        # A reading may add declarations, after which another may come out differently.
        key = tuple(tokens), self.scope.declared
        if (formula := self._known.get(key)) is None:
            formula = self._known[key] = read_formula(tokens, self.scope)
        return formula


class Hypotheses:
    def __init__(self, goal: Term, readings: Readings, definitions: Definitions) -> None:
        self.goal, self.readings, self.definitions = goal, readings, definitions
        self.given: list[Term] = []
        self.functions: dict[str, Term] = {}
        self.doubts: list[str] = []
        self.notes: list[str] = []
        self.lost_a_condition = False

    def gather(self, own: Context, standing: Context, conditions: Iterable[Tokens]) -> None:
        """The display's own hypotheses all go in. Earlier ones do only if they are linked to its names."""
        self.doubts += [*own.doubts, *standing.doubts]
        for tokens in conditions:
            try:
                self.given.append(self.readings.of(tokens))
            except ClaimError:
                self.lost_a_condition = True
        if loose := sorted(_only_bound(self.goal) & names_in(*self.given)):
            raise ClaimError(
                f"its condition may speak of one {loose[0]} or of all: use `% given:` with `\\forall`"
            )
        stated = [*own.given, *((fact.tokens, fact.place) for fact in own.cited)]
        self.given += filter(None, (self._read(*one) for one in stated))
        facts = earlier_facts(stems_in(self.goal, *self.given), standing, self.definitions)
        if len(facts) > MAX_FACTS:
            raise ClaimError(f"more than {MAX_FACTS} definitions and hypotheses bear on it")
        self._add_linked(sorted(facts, key=lambda fact: (fact.place, fact.tokens[0].offset)))
        self._doubt_unusable_definitions()

    def _read(self, tokens: Tokens, place: Place) -> Term | None:
        try:
            return self.readings.of(tokens)
        except ClaimError as error:
            self.doubts.append(f"a hypothesis from {short(place)} was not read: {error}")
            return None

    def _add_linked(self, facts: list[Fact]) -> None:
        """A definition matters where its name is used, and a hypothesis where any of its names is."""
        read = [(fact, formula) for fact in facts if (formula := self._read(fact.tokens, fact.place))]
        defining = {formula.args[0].name: formula for fact, formula in read if fact.defines}
        names, taken = names_in(self.goal, *self.given), set[Term]()

        def reach(formula: Term) -> set[str]:
            reached, pending = set[str](), names_in(formula)
            while pending:
                reached.add(name := pending.pop())
                pending |= _outer_names(defining[name]) - reached if name in defining else set()
            return reached

        links = [(f, {f.args[0].name} if fact.defines else reach(f), fact.defines) for fact, f in read]
        while new := [(f, defines) for f, linked, defines in links if f not in taken and linked & names]:
            for formula, defines in new:
                taken.add(formula)
                names |= _outer_names(formula) if defines else names_in(formula)
        earlier = []
        for fact, formula in read:
            if formula in taken and fact.defines and formula.args[0].op == "apply":
                self.functions[formula.args[0].name] = formula
                self.notes.append(f"{formula.args[0]} is {formula.args[1]}, by {short(fact.place)}")
            elif formula in taken:
                earlier.append(formula)
        self.given = [*earlier, *self.given]

    def _doubt_unusable_definitions(self) -> None:
        formulas = (self.goal, *self.given, *(equation.args[1] for equation in self.functions.values()))
        used = set[str]().union(*map(keys, formulas))
        for definition in self.definitions.akin_to(sorted(stems_in(*formulas))):
            name, place = definition.left, short(definition.place)
            if name.op not in NAMED and key(name) in used:
                raise ClaimError(f"{name} is a constant here, but it is given another meaning at {place}")
            if key(name) in used and not (definition.fact and self.definitions.is_current(definition.fact)):
                self.doubts.append(
                    f"the definition of {key(name).strip('()')} at {place} cannot be used here"
                )
            elif _is_generic(definition) and any(
                one != key(name) and one.startswith(f"{stem(key(name))}_") for one in used
            ):
                self.doubts.append(f"the definition of {name} at {place} is used for that subscript alone")

    def claim(self) -> Claim:
        """Read back from its text, so that it is the very claim that `replay` will see."""
        goal, *given = formulas = [unfolded(one, self.functions) for one in (self.goal, *self.given)]
        nodes = [node for formula in formulas for node in subterms(formula)]
        if fixed := [node for node in nodes if node.op in OVER_OUTCOMES and not node.args[0].varies]:
            raise ClaimError(f"nothing in {fixed[0]} is declared random: add a comment such as `% random: X`")
        require_written_dependence(goal, given)
        if loose := sorted(_only_bound(goal) & names_in(*given)):
            self.doubts.append(f"a hypothesis speaks of one {loose[0]}; for every one, write `\\forall`")
        if link := unstated_link(formulas, set(self.definitions.functions)):
            self.doubts.append(link)
        given += implied_by_notation(*formulas)
        names = {part.name for node in nodes for part in (node, node.bound) if part is not None}
        declared = {
            kind: [one for one in all if one in names]
            for kind, all in asdict(self.readings.scope.declared).items()
        }
        return read_claim({"claim": text(goal), "given": [*map(text, dict.fromkeys(given))], **declared})


def _only_bound(formula: Term) -> set[str]:
    return {node.bound.name for node in subterms(formula) if node.bound is not None} - names_in(formula)


def _outer_names(definition: Term) -> set[str]:
    name = definition.args[0]
    return names_in(definition) - (names_in(*name.args) if name.op == "apply" else set())


def _is_generic(definition: Definition) -> bool:
    """Whether it may be meant for every subscript, as in `a_t := 1/t`."""
    letters = set(re.findall(r"[A-Za-z]+", key(definition.left).partition("_")[2]))
    if definition.fact is None:
        return bool(letters)
    return not letters.isdisjoint(re.findall(r"[A-Za-z]+", text(definition.fact.formula.args[1])))
