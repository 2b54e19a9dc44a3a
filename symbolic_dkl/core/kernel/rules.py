"""Proofs, and the structural rules. All mathematics is in `theorems`, and enters through `apply`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import cast

import symbolic_dkl.core.theorems  # noqa: F401  (registers the theorems)
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.instantiation import Values, instantiated
from symbolic_dkl.core.kernel.rows import GRANTED, Row
from symbolic_dkl.core.kernel.spaces import on_another_space
from symbolic_dkl.core.semantics.theorem import Argument, Statement, Trust, has_type, require, state
from symbolic_dkl.core.syntax.logic import conjuncts, disjuncts, eq, in_range, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import FALSE, Term, body_at, call, canonical, subterms

NOTHING_GRANTED: Mapping[str, Row] = MappingProxyType({})
_OF_NULL_SETS = ("Surely", "Known", "coarser")


@dataclass(frozen=True, eq=False)
class Proof:
    """A rule, its arguments, and a proof of each sequent that it leaves. Mere data until it is replayed."""

    rule: str
    args: tuple[Argument, ...] = ()
    children: tuple[Proof, ...] = ()


@dataclass(frozen=True)
class Sequent:
    """Wherever all the facts hold, the goal does.

    Countably many null sets may be left out. So none may depend on an `arbitrary` variable, which takes
    uncountably many values. That is None in a lemma, whose every name may.
    """

    facts: frozenset[Term]
    goal: Term
    arbitrary: frozenset[Term] | None = frozenset()

    def then(self, goal: Term, *facts: Term) -> Sequent:
        return Sequent(self.facts | _parts(*facts), goal, self.arbitrary)


def _parts(*formulas: Term) -> frozenset[Term]:
    return frozenset(canonical(part) for formula in formulas for part in conjuncts(formula))


def sequent(goal: Term, *facts: Term) -> Sequent:
    return Sequent(_parts(*facts), goal)


def _formulas(args: tuple[Argument, ...]) -> tuple[Term, ...]:
    formulas = tuple(arg for arg in args if isinstance(arg, Term) and arg.sort is Sort.FORMULA)
    require(len(formulas) == len(args), "the rule takes formulas")
    return formulas


def subgoals(proof: Proof, claimed: Sequent, trusts: set[Trust]) -> Iterator[Sequent]:
    """What must still be shown after the proof's first step."""
    goal = claimed.goal
    match proof.rule, proof.args:
        case "assumption", ():
            require(FALSE in claimed.facts or _parts(goal) <= claimed.facts, f"{goal} is not among the facts")
        case "have", lemmas:
            for lemma in _formulas(lemmas):
                yield claimed.then(lemma)
                claimed = claimed.then(goal, lemma)
            yield claimed
        case "cases", (_,):
            (condition,) = _formulas(proof.args)
            yield claimed.then(goal, condition)
            yield claimed.then(goal, negation(condition))
        case "otherwise", (_,):
            # Prove one disjunct, or False, assuming that the others fail.
            (kept,) = _formulas(proof.args)
            require(kept is FALSE or kept in disjuncts(goal), f"{kept} is not a case of the goal")
            yield claimed.then(kept, *(negation(other) for other in disjuncts(goal) if other is not kept))
        case "fix", (Term(op="var", random=False) as point,):
            require(goal.op == "ForAll" and goal.bound and goal.bound.sort is point.sort, "nothing to fix")
            require(point not in goal.free, f"{point} is not arbitrary")
            about_others = frozenset(fact for fact in claimed.facts if point not in fact.free)
            many = claimed.arbitrary
            many = many if many is None or point.sort is Sort.INTEGER else many | {point}
            yield Sequent(about_others, goal, many).then(body_at(goal, point), in_range(goal, point))
        case "outcome", ():
            require(goal.op == "Surely", "the goal does not speak of every outcome")
            lasting = frozenset(fact for fact in claimed.facts if not fact.varies)
            sure = (fact.args[0] for fact in lasting if fact.op == "Surely")
            yield replace(claimed, facts=lasting).then(goal.args[0], *sure)
        case "almost_surely", ():
            require(goal.op == "Surely", "the goal does not speak of every outcome")
            is_countable = claimed.arbitrary is not None and claimed.arbitrary.isdisjoint(goal.free)
            require(is_countable, "uncountably many null sets cannot be left out")
            parts = subterms(goal.args[0])
            require(
                not any(part.op in _OF_NULL_SETS for part in parts), "the event depends on what is left out"
            )
            yield claimed.then(eq(call("Probability", goal.args[0]), 1))
        case "apply", (str(name), *args):
            yield from _premises(name, state(name, tuple(args)), claimed, trusts)
        case "lemma", (str(name), tuple(premises), Term() as conclusion, values) if has_type(values, Values):
            # What is proved from no other facts holds whatever its names stand for.
            general = Statement(_formulas(premises), _formulas((conclusion,))[0])
            yield Sequent(_parts(*general.premises), conclusion, None)
            yield from _premises(name, instantiated(general, cast(Values, values)), claimed, trusts)
        case "space", (Term() as where, tuple(names), tuple(premises), Term() as conclusion, values):
            require(has_type(names, tuple[Term, ...]) and has_type(values, Values), "the step is malformed")
            general = Statement(_formulas(premises), _formulas((conclusion,))[0])
            yield Sequent(_parts(*general.premises), conclusion, None)
            moved = on_another_space(general, where, cast(tuple[Term, ...], names))
            yield from _premises("the lemma", instantiated(moved, cast(Values, values)), claimed, trusts)
        case _:
            raise Refused(f"there is no rule {proof.rule} with these arguments")


def _premises(name: str, statement: Statement, claimed: Sequent, trusts: set[Trust]) -> Iterator[Sequent]:
    require(_parts(claimed.goal) <= _parts(statement.conclusion), f"{name} does not conclude {claimed.goal}")
    trusts.update(statement.trusts)
    for premise in statement.premises:
        yield claimed.then(premise)
        claimed = claimed.then(claimed.goal, premise)


def _granted(step: Proof, claimed: Sequent, granted: Mapping[str, Row]) -> Trust:
    name = str(step.args[0]) if step.args else ""
    require(name in granted, f"the proof cites {name}, which is not among the claim's theorems")
    statement = granted[name].sure_statement
    stated = sequent(statement.conclusion, *statement.premises)
    require(
        stated.facts <= claimed.facts and _parts(claimed.goal) <= _parts(stated.goal), f"{name} says less"
    )
    return GRANTED + name


def verify(proof: Proof, claimed: Sequent, granted: Mapping[str, Row] = NOTHING_GRANTED) -> tuple[Trust, ...]:
    """Replay a proof. Returns what it trusts beyond exact arithmetic, or raises `Refused`.

    A step `granted` rests on one of the theorems that the user cites.
    """
    trusts: set[Trust] = set()
    pending, seen = [(proof, claimed)], set()
    while pending:
        step, claimed = task = pending.pop()
        if step.rule == "granted":
            trusts.add(_granted(step, claimed, granted))
        elif task not in seen:
            seen.add(task)
            remaining = list(subgoals(step, claimed, trusts))
            require(len(remaining) == len(step.children), f"{step.rule} leaves {len(remaining)} goals")
            pending += zip(step.children, remaining, strict=True)
    return tuple(sorted(trusts))
