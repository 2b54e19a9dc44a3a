"""The logic between the steps. Nothing here is trusted: the core replays what it puts together.

An outline is a proof with holes. A "step" hole is filled with a certificate from the checker, and a
"routine" hole with a short proof that is found here.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise, starmap

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.derivation import closure
from symbolic_dkl.core.kernel.rules import Proof, sequent
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.semantics.premises import hypotheses
from symbolic_dkl.core.syntax.logic import all_of, conjuncts, eq, implies, negation, surely
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, bind, body_at, call, canonical, substitute, subterms, var
from symbolic_dkl.prover.engine.context import Context, Effort, OutOfSteps
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, cases, have
from symbolic_dkl.prover.strategy import new_search

ROUTINE_STEPS = 10_000


def step_hole(index: int) -> Proof:
    return Proof("step", (index,))


def routine(goal: Term, *facts: Term) -> Fact:
    return Fact(goal, Proof("routine", (goal, *facts)))


def filled(outline: Proof, steps: Sequence[Proof]) -> Proof:
    match outline.rule, outline.args:
        case "step", (int(index),):
            return steps[index]
        case "routine", args:
            return _routine_proof(*(arg for arg in args if isinstance(arg, Term)))
    if not outline.children:
        return outline
    return Proof(outline.rule, outline.args, tuple(filled(child, steps) for child in outline.children))


def is_among(goal: Term, *facts: Term) -> bool:
    known = sequent(goal, *facts).facts
    return all(canonical(part) in known for part in conjuncts(goal))


def _routine_proof(goal: Term, *facts: Term) -> Proof:
    lemmas = []
    for part in conjuncts(goal):
        if not is_among(part, *facts):
            lemmas.append(Fact(part, _short_proof(part, facts)))
            facts = (*facts, part)
    return have(lemmas, ASSUMPTION)


def _short_proof(goal: Term, facts: Sequence[Term]) -> Proof:
    if goal.varies and is_among(sure := call("Surely", goal), *facts):
        return by("this_outcome", sure).proof
    with suppress(Refused):
        return by("arithmetic", *_by_order(goal, *facts).args[1:]).proof
    search = new_search(ROUTINE_STEPS)
    with suppress(OutOfSteps):
        if proof := Context(search, search.nothing_known, Effort.THOROUGH).assuming(*facts).prove(goal):
            return proof
    if open_terms := [node.args[0] for node in subterms(goal) if _is_mean_or_extreme(node)]:
        raise Refused(f"nothing shows that {open_terms[-1]} is finite: assume or derive that it is < oo")
    raise Refused(f"no step shows that {goal}")


def _is_mean_or_extreme(node: Term) -> bool:
    return node.op == "Converges" and node.args[0].op in ("Expectation", "Variance", "Sup", "Inf")


def _sides(formula: Term) -> Iterator[Term]:
    if formula.op in RELATIONS:
        yield from (side for side in formula.args if side.sort is not Sort.VECTOR)
    elif formula.op in ("and", "or", "not"):
        for part in formula.args:
            yield from _sides(part)


def _by_order(goal: Term, *facts: Term) -> Proof:
    """By logic and transitivity alone: each side of a relation is an unknown."""
    opaque = tuple(dict.fromkeys(side for formula in (goal, *facts) for side in _sides(formula)))
    return Proof("apply", ("arithmetic", goal, facts, opaque, "smt"), (ASSUMPTION,) * len(facts))


def conditional(goal: Term, condition: Term, consequence: Fact) -> Proof:
    """A goal that says "if the condition then the consequence", whose proof may assume the condition."""
    if_true = have([consequence], _by_order(goal, consequence.formula))
    return cases(condition, if_true, _by_order(goal, negation(condition)))


def known(formula: Term) -> Term:
    """What a hypothesis, or a step that is done, gives to those after it."""
    return hypotheses(Claim(formula, (formula,)))


def for_any_outcome(fact: Fact) -> Fact:
    """The fact at every outcome, as one formula. Its proof may use only what holds at every outcome."""
    return (
        Fact(call("Surely", fact.formula), Proof("outcome", (), (fact.proof,)))
        if fact.formula.varies
        else fact
    )


def at_every_outcome(fact: Fact) -> list[Fact]:
    """Lemmas that give each part of the fact, at this outcome and at all."""
    if not fact.formula.varies:
        return [fact]
    sure, opened = for_any_outcome(fact), Proof("outcome", (), (ASSUMPTION,))
    parts = [Fact(surely(part), opened) for part in conjuncts(fact.formula) if part.varies]
    return [sure, by("this_outcome", sure.formula), *parts]


def at(claim: Claim, values: Mapping[Term, Term]) -> Claim:
    return Claim(substitute(claim.goal, values), tuple(substitute(part, values) for part in claim.given))


def generalised(claim: Claim, names: Sequence[Term], values: Mapping[Term, Term], inner: Proof) -> Fact:
    """The closure, with values for other names, from a proof of the claim at those values."""
    special = at(claim, values)
    condition, consequence = (substitute(part, values) for part in (hypotheses(claim), meaning(claim.goal)))
    lemmas = [routine(hypotheses(special), condition), Fact(meaning(special.goal), inner)]
    reached = have(lemmas, routine(consequence, condition, meaning(special.goal)).proof)
    proof = conditional(closure(claim, (), values), condition, Fact(consequence, reached))
    for name in reversed(names):
        proof = Proof("fix", (name,), (proof,))
    return Fact(closure(claim, names, values), proof)


def specialised(
    claim: Claim, values: Mapping[Term, Term], facts: Sequence[Term], fixed: Collection[Term] = ()
) -> Proof:
    """The claim at values, from facts that give its hypotheses and its closure over the names not fixed."""
    # A substitution changes what must be shown to be defined, so it and `meaning` do not commute.
    condition, consequence = (substitute(part, values) for part in (hypotheses(claim), meaning(claim.goal)))
    ranging = [name for name in values if name not in fixed]
    lemmas, universal = [], closure(claim, ranging, {name: values[name] for name in fixed})
    for name in ranging:
        lemmas.append(by("instance", universal, values[name]))
        universal = body_at(universal, values[name])
    lemmas += [routine(condition, *facts), Fact(consequence, _by_order(consequence, universal, condition))]
    return have(lemmas, routine(meaning(substitute(claim.goal, values)), consequence, *facts).proof)


def chained(reached: Term, links: Sequence[Term]) -> Proof:
    """The relation between the ends of a chain."""
    facts = [*map(meaning, links)]
    if reached.args[0].sort is not Sort.VECTOR:
        return routine(meaning(reached), *facts).proof
    # Vectors have no order to reason with: the chain is an instance of one between bare names.
    names = [var(f"line__{place}", Sort.VECTOR) for place in range(len(links) + 1)]
    law = Claim(eq(names[0], names[-1]), tuple(starmap(eq, pairwise(names))))
    values = dict(zip(names, (reached.args[0], *(link.args[1] for link in links)), strict=True))
    general = generalised(law, names, {}, routine(law.goal, *law.given).proof)
    return have([general], specialised(law, values, facts))


def quantified(claim: Claim, name: Term, inner: Proof, facts: Sequence[Term]) -> tuple[Term, Proof]:
    """A `ForAll` that a step can take as a hypothesis, and the proof of its meaning."""
    formula = bind("ForAll", name, implies(all_of(*claim.given), claim.goal))
    general = generalised(claim, [name], {}, inner)
    here = by("instance", general.formula, name)
    parts = []
    for part in conjuncts(meaning(formula)):
        at_name = have([here], routine(body_at(part, name), here.formula, *facts).proof)
        parts.append(Fact(part, Proof("fix", (name,), (at_name,))))
    return formula, have([general, *parts], ASSUMPTION)
