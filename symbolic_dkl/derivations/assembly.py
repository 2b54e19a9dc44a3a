"""The logic between the steps. Nothing here is trusted: the core replays what it puts together.

An outline is a proof with holes. A "step" hole is filled with a certificate from the checker, and a
"routine" hole with a short proof that is found here.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import pairwise, starmap

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.derivation import Use, closure
from symbolic_dkl.core.kernel.instantiation import Definitions, Instantiation
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning, truth
from symbolic_dkl.core.semantics.premises import hypotheses
from symbolic_dkl.core.syntax.logic import all_of, conjuncts, eq, in_range, negation, surely
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, body_at, call, canonical, substitute, subterms, var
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
    return all(any(part in _parts(fact) for fact in facts) for part in _parts(goal))


@lru_cache(maxsize=20_000)
def _parts(formula: Term) -> frozenset[Term]:
    return frozenset(map(canonical, conjuncts(formula)))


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


@lru_cache(maxsize=20_000)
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


def at(claim: Claim, values: Mapping[Term, Term], functions: Definitions = ()) -> Claim:
    try:
        put = (
            Instantiation((*values.items(), *functions)).of
            if functions
            else partial(substitute, values=values)
        )
        return Claim(put(claim.goal), tuple(map(put, claim.given)))
    except Refused as error:
        raise ClaimError(str(error)) from None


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


def exchanged(claim: Claim, use: Use, facts: Sequence[Term]) -> Proof:
    """As `specialised`, where functions are given terms too."""
    put = Instantiation((*use.values.items(), *use.functions)).of
    condition, consequence = put(hypotheses(claim)), put(meaning(claim.goal))
    lemmas, universal = [], use.fact
    for name in use.ranging:
        lemmas.append(by("instance", universal, name))
        universal = body_at(universal, name)
    lemmas += [routine(condition, *facts), Fact(consequence, _by_order(consequence, universal, condition))]
    return have(lemmas, routine(meaning(put(claim.goal)), consequence, *facts).proof)


def obtained(exists: Term, name: Term, said: Sequence[Term], goal: Fact, facts: Sequence[Term]) -> Proof:
    """The goal, whose proof assumes what is said of a new variable: otherwise nothing would be such."""
    none = negation(truth(exists))
    fails = body_at(none, name)
    reasons = (negation(fails), in_range(none, name), known(exists), *facts)
    lemmas = [routine(all_of(*map(meaning, said)), *reasons), goal]
    absurd = have(lemmas, _by_order(fails, goal.formula, negation(goal.formula)))
    nothing = Fact(none, Proof("fix", (name,), (cases(fails, ASSUMPTION, absurd),)))
    return cases(goal.formula, ASSUMPTION, have([nothing], _by_order(goal.formula, none, truth(exists))))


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


def quantified(formula: Term, claim: Claim, name: Term, inner: Proof, facts: Sequence[Term]) -> Proof:
    """The meaning of a `ForAll`, from a proof of what it says of a new variable."""
    general = generalised(claim, [name], {}, inner)
    here = by("instance", general.formula, name)
    parts = []
    for part in conjuncts(meaning(formula)):
        if part.op != "ForAll":
            parts.append(routine(part, *facts))
            continue
        wanted = routine(body_at(part, name), here.formula, in_range(part, name), *facts)
        parts.append(Fact(part, Proof("fix", (name,), (have([here], wanted.proof),))))
    return have([general, *parts], ASSUMPTION)
