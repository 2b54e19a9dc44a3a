"""A goal about means over one distribution, or given one sigma-algebra, becomes one about plain means."""

from collections.abc import Iterator
from contextlib import suppress

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import Statement
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, call, subterms
from symbolic_dkl.core.theorems.probabilities import indicator
from symbolic_dkl.core.theorems.sources import CONDITIONAL, OF_A_LAW
from symbolic_dkl.prover.engine.attempts import run
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact, by, have
from symbolic_dkl.prover.engine.regrouping import as_goal
from symbolic_dkl.prover.engine.relevance import near, subjects
from symbolic_dkl.prover.engine.shapes import processes
from symbolic_dkl.prover.engine.subgoals import applied
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.general.chance.expanding import by_expanding
from symbolic_dkl.prover.general.chance.measurability import established
from symbolic_dkl.prover.general.chance.null_sets import almost_surely, sure_instances
from symbolic_dkl.prover.general.chance.restating import MEANS, Space, space_of


def free_parts(formulas: list[Term], ops: tuple[str, ...]) -> list[Term]:
    """The subterms with these operators that mean by themselves what they mean inside, outer ones first."""
    found = (
        node
        for root in formulas
        for node in reversed([*subterms(root)])
        if node.op in ops and node.free <= root.free
    )
    return list(dict.fromkeys(found))


def one_for_each_space(means: list[Term]) -> list[Term]:
    models: list[Term] = []
    for mean in means:
        if not any(same(mean.args[1], model.args[1]) for model in models):
            models.append(mean)
    return models


def on_its_own_space(context: Context, goal: Term) -> Proof | None:
    outer = [mean for mean in free_parts([goal], MEANS) if not _is_inside_a_mean(mean, goal)]
    models = one_for_each_space(outer)[:2]
    for model in models:
        with context.search.at_most(context.search.steps * (3 if model is models[-1] else 2) // 3):
            if proof := on_the_space_of(context, goal, model):
                return proof
    return None


def with_its_facts(context: Context, goal: Term) -> Proof | None:
    """At once, where more is needed than a comparison of the bodies."""
    means = [node for node in processes(goal) if node.op in MEANS]
    others = [node for fact in near(context.known.relations, goal, 1) for node in processes(fact)]
    others += (node for mean in means for node in subterms(mean.args[0]) if node.op in CONDITIONAL)
    is_given = any(fact.op == "independent_of" for fact in context.facts) and bool(means)
    is_given |= any(
        other.op in MEANS and subjects(other) & subjects(mean) for mean in means for other in others
    )
    return on_its_own_space(context, goal) if is_given else None


def _is_inside_a_mean(mean: Term, node: Term) -> bool:
    if node is mean or node.op in (*MEANS, *OF_A_LAW):
        return node is not mean
    return all(_is_inside_a_mean(mean, arg) for arg in node.args)


def on_the_space_of(context: Context, goal: Term, model: Term) -> Proof | None:
    if model.op in CONDITIONAL:
        lemmas = sure_instances(context, goal)
        lemmas += _laws_of_the_cell(context.having(lemmas), goal, model.args[1])
    else:
        lemmas = new_instances(context, goal)
    here = context.having(lemmas)
    space = space_of(here, model)
    wanted = space.restated(goal)
    premises = list(dict.fromkeys(_restated_facts(space, near(here.facts, goal, 1 + context.effort))))
    context.spend(2 + len(premises) // 2)
    there = here.only(premises)
    opened = [by("this_outcome", p) for p in premises if p.op == "Surely" and not there.knows(p.args[0])]
    there = there.having(opened)
    if not (proof := (wanted.op in RELATIONS and run(by_expanding, there, wanted)) or there.prove(wanted)):
        return None
    proof = have(opened, proof)
    proof = as_goal(here, space.carried_back(here, premises, Fact(wanted, proof)), goal)
    return proof and have(lemmas, proof)


def _restated_facts(space: Space, facts: list[Term]) -> Iterator[Term]:
    for fact in (fact for fact in facts if fact.op != "or" or fact.args[-1].op != "ForAll"):
        with suppress(ClaimError, Refused):
            said = space.restated(fact)
            if said.op != "Surely" or said.args[0].varies:
                space.statement(Statement((said,), call("True")))
                yield said


def _laws_of_the_cell(context: Context, goal: Term, field: Term) -> list[Fact]:
    """The tower rule for finer sigma-algebras, independence, and that means exist."""
    facts = [fact for fact in near(context.facts, goal, 1) if fact.op != "ForAll"]
    lemmas: list[Fact] = []

    def learn(name: str, *args: Term) -> None:
        with context.search.at_most(300 * context.effort):
            lemmas.extend([*almost_surely(context.having(lemmas), name, *args)])

    for mean in free_parts([goal, *facts], ("conditional_mean",)):
        if not same(mean.args[1], field):
            if established(context, call("coarser", field, mean.args[1])):
                learn("conditional_tower", mean, field)
        elif mean in subterms(goal) and not context.knows(converges(mean)):
            learn("conditional_mean_exists", mean)
    if not any(
        node.op.lower().startswith(("independent", "iid")) for fact in facts for node in subterms(fact)
    ):
        return lemmas
    for distributed in (fact for fact in facts if fact.op == "Distributed"):
        for mean in free_parts([goal], ("conditional_mean",)):
            learn("fresh_sample", mean, distributed)
    moments = free_parts([goal, *facts], ("Expectation", "Variance", "Probability"))
    for moment in moments:
        body = moment.args[0]
        if not established(context, call("independent_of", _as_a_number(body), field)):
            continue
        law = applied(context, "variance_by_moments", body) if moment.op == "Variance" else None
        lemmas += (
            [by("probability_as_expectation", moment)] if moment.op == "Probability" else filter(None, [law])
        )
        for value in (body, body**2) if law else (_as_a_number(body),):
            learn("independent_conditioning", call("conditional_mean", value, field))
    return lemmas


def _as_a_number(body: Term) -> Term:
    return indicator(body) if body.sort is Sort.FORMULA else body
