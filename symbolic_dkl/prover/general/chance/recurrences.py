"""A conditional step from each time to the next gives a recurrence for the means, which are then numbers."""

from symbolic_dkl.core.kernel.instantiation import head, instantiated
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import Statement
from symbolic_dkl.core.syntax.logic import eq, gt, le
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import Term, body_at, make, replace, substitute
from symbolic_dkl.core.theorems.expectations import expectation
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.indices import tidy
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.matching import Matcher
from symbolic_dkl.prover.engine.proofs import Fact, by, cases, have
from symbolic_dkl.prover.engine.regrouping import as_goal, recalled
from symbolic_dkl.prover.engine.relevance import near, subjects
from symbolic_dkl.prover.engine.shapes import processes, unquantified
from symbolic_dkl.prover.engine.subgoals import each, shown
from symbolic_dkl.prover.engine.universals import uses_in, with_instances
from symbolic_dkl.prover.general.chance.conditioning import in_expectation, is_conditional, towers
from symbolic_dkl.prover.general.chance.linear_forms import random_parts
from symbolic_dkl.prover.general.chance.rows import Index


def by_a_recurrence(context: Context, goal: Term) -> Proof | None:
    if goal.varies or not _spans_many_steps(goal):
        return None
    steps = (fact for fact in context.facts if fact.op == "ForAll" and fact.varies and len(fact.args) == 3)
    for fact in (f for f in steps if is_conditional(f.args[0]) and subjects(f) & subjects(goal)):
        index = Index(context, fact, goal)
        step = body_at(fact, index.k)
        if found := _plain_step(index.about(step), step, index.k, fact.args[1]):
            lemma = index.for_each(found)
            atoms = [atom for side in step.args for _, atom in random_parts(side)[0]]
            means = [expectation(atom) for atom in atoms if atom.op != "conditional_mean"]
            if proof := _as_sequences(context.assuming(lemma.formula), goal, means, index.k):
                return have([lemma], proof)
    return None


def _spans_many_steps(goal: Term) -> bool:
    times = [
        {use.args[0] for use in uses_in(mean) if use.random and use.op == "index"} for mean in processes(goal)
    ]
    is_apart = any(tidy(a - b).value is None for one in times for other in times for a in one for b in other)
    return is_apart and all(len(one) <= 1 for one in times)


def _as_sequences(context: Context, goal: Term, means: list[Term], k: Term) -> Proof | None:
    """By a lemma in which the means at the time k are the entries of plain sequences."""
    matcher = Matcher(frozenset({head(k)}))
    entries = [make("index", (k,), f"mean{i}_") for i in range(len(means))]

    def plain(node: Term) -> Term:
        for mean, entry in zip(means, entries, strict=True) if node.op == "Expectation" else ():
            for binding in matcher.matches(mean, node, {}):
                return entry.with_args([binding[head(k)][1] if binding else k])
        return node.with_args(map(plain, node.args))

    facts = near(context.facts, goal, 2)
    stated = (
        fact for fact in facts if not fact.varies and all(p.op in RELATIONS for p, _ in unquantified(fact))
    )
    premises = tuple(premise for premise in map(plain, stated) if "random" not in words(premise))
    wanted, values = plain(goal), tuple(zip(entries, means, strict=True))
    if "random" in words(wanted) or not (proof := context.only(premises).prove(wanted)):
        return None
    statement = instantiated(Statement(premises, wanted), values)
    if (proofs := each(context, statement.premises)) is None:
        return None
    lemma = Proof("lemma", ("the recurrence for the means", premises, wanted, values), (proof, *proofs))
    return as_goal(context, Fact(statement.conclusion, lemma), goal)


def _plain_step(context: Context, step: Term, k: Term, first: Term) -> Fact | None:
    atoms = [atom for side in step.args for _, atom in random_parts(side)[0]]
    lemmas = [fact for atom in atoms if atom.op == "conditional_mean" for fact in towers(context, atom)]
    for wanted in (converges(expectation(atom)) for atom in atoms if atom.op != "conditional_mean"):
        lemmas += filter(None, [_from_the_step_before(context, wanted, k, first)])
    if not (averaged := in_expectation(context.having(lemmas), step)):
        return None
    wanted = averaged.formula
    for atom in (atom for atom in atoms if atom.op == "conditional_mean"):
        wanted = replace(wanted, expectation(atom), expectation(atom.args[0]))
    proof = context.having(lemmas).at(Effort.ROUTINE).using([averaged], wanted)
    return Fact(wanted, have(lemmas, proof)) if proof else None


def _from_the_step_before(context: Context, wanted: Term, k: Term, first: Term) -> Fact | None:
    """That a mean exists: at the first time it is written, and later the step before speaks of it."""
    later = context.assuming(gt(k, first))
    if not (afterwards := with_instances(later, wanted, recalled)):
        return None
    start, initial = context.assuming(le(k, first)), substitute(wanted, {k: first})
    if not (is_first := start.quickly(eq(k, first))) or not (known := shown(start, initial)):
        return None
    at_first = by("substitution", initial, wanted, k, first, premises=(is_first.proof, known.proof))
    return Fact(wanted, cases(gt(k, first), afterwards, at_first.proof))
