"""What hypotheses and `bound` rows say of a goal's terms is gathered, and handed to arithmetic."""

from collections.abc import Iterator, Sequence
from itertools import islice

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import ge
from symbolic_dkl.core.syntax.terms import TRUE, Term
from symbolic_dkl.prover.engine.arithmetic import arithmetic, atoms, from_few
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.laws import tagged
from symbolic_dkl.prover.engine.matching import filled
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.regrouping import as_goal, equal, laws_for, regrouped
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.shapes import compares_numbers, is_process, pointwise_parts, processes
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.general.extrema import at_members
from symbolic_dkl.prover.general.signs import positive

_MOST_LEMMAS, _STEPS_FOR_A_LEMMA, _STEPS_FOR_FUNCTIONS = 24, 250, 500


def from_lemmas(
    context: Context, goal: Term, lemmas: Sequence[Fact], *, patient: bool = False
) -> Proof | None:
    """By arithmetic from the lemmas and the nearby facts, regrouped so that a quantity is one unknown."""
    about = (goal, *(lemma.formula for lemma in lemmas))
    laws = laws_for(context, *about)
    simple = laws.form(goal)
    usable = (
        fact for fact in context.facts if compares_numbers(fact) or (fact.op == "or" and not fact.binders)
    )
    known = [*map(Fact, near(usable, goal, 2 if patient else 1)), *lemmas]
    facts: dict[Term, Fact] = {}
    for fact in known:
        if (form := laws.form(fact.formula)) is not TRUE and (
            found := regrouped(context, fact, form, *about)
        ):
            facts.setdefault(form, found if fact.proof is not ASSUMPTION else Fact(form, found.proof))
    hypotheses = {laws.form(fact.formula) for fact in known if fact.proof is ASSUMPTION}
    reasons = [*facts.values(), *_norms(context, simple, [*about, *facts])]
    optional = [fact for fact in reasons if fact.formula not in hypotheses]
    proof = from_few(context, simple, reasons, patient=patient, optional=optional)
    if not proof and patient and any(atom.op in (*FUNCTIONS, "pow") for atom in atoms(simple, *facts)):
        with context.search.at_most(_STEPS_FOR_FUNCTIONS * context.effort):
            proof = arithmetic(context.only(fact.formula for fact in reasons).at(Effort.ROUTINE), simple)
            proof = proof and have(reasons, proof)
    return proof and as_goal(context, Fact(simple, proof), goal, *about)


def _norms(context: Context, goal: Term, formulas: Sequence[Term]) -> Iterator[Fact]:
    """Regrouping multiplies out the square of a norm, and so would lose its sign and its root."""
    parts = (part for formula in formulas for part in pointwise_parts(formula))
    laws = laws_for(context, goal)
    for norm in dict.fromkeys(laws.form(part) for part in parts if part.op == "norm"):
        if norm.op == "norm":
            yield by("bounds", ge(norm, 0), ())
            if (square := laws.form(norm**2)) is not norm**2 and (fact := equal(context, norm**2, square)):
                yield fact


def from_facts(context: Context, goal: Term) -> Proof | None:
    """From the hypotheses and their instances, if these speak of every sum and expectation in the goal."""
    instances = new_instances(context, goal)
    there = context.assuming(*(fact.formula for fact in instances))
    laws = laws_for(context, goal)
    spoken = {part for fact in near(there.known.relations, goal, 1) for part in processes(laws.form(fact))}
    if not spoken.issuperset(processes(laws.form(goal))):
        return None
    proof = from_lemmas(there, goal, [])
    return proof and have(instances, proof)


def from_members(context: Context, goal: Term) -> Proof | None:
    """Each supremum is at least its terms at all the points that are mentioned."""
    lemmas = list(at_members(context, goal, processes(goal, *near(context.known.relations, goal, 1))))
    instances = new_instances(context, goal, *(lemma.formula for lemma in lemmas)) if lemmas else []
    proof = from_lemmas(context.assuming(*(f.formula for f in instances)), goal, lemmas) if lemmas else None
    return proof and have(instances, proof)


def bounding(context: Context, goal: Term) -> Proof | None:
    stated = [fact for fact in near(context.known.relations, goal, 1) if fact.size > 3]
    instances = new_instances(context, goal)
    there = context.assuming(*(fact.formula for fact in instances))
    lemmas: dict[Term, Fact] = {}
    seen: set[Term] = set()
    sources = [goal, *stated, *(fact.formula for fact in instances)]
    for _ in range(1 + context.effort):
        nodes = list(dict.fromkeys(part for source in sources for part in pointwise_parts(source)))
        found = islice(_lemmas(there, goal, nodes, seen), _MOST_LEMMAS)
        if not (new := {fact.formula: fact for fact in found if fact.formula not in lemmas}):
            break
        seen.update(nodes)
        lemmas |= new
        sources += new
        further = new_instances(there, *new)
        instances += further
        there = there.assuming(*(fact.formula for fact in further))
        if proof := from_lemmas(there, goal, [*lemmas.values()], patient=True):
            return have(instances, proof)
    return None


def _lemmas(context: Context, goal: Term, nodes: list[Term], seen: set[Term]) -> Iterator[Fact]:
    new = [node for node in nodes if node not in seen]
    for law in tagged(context, "bound", goal, *nodes):
        for binding in law.triggered(context, new, nodes):
            if fact := context.briefly(_STEPS_FOR_A_LEMMA * context.effort, law.use, binding):
                parts = (filled(part, binding) for part in law.conclusions)
                yield from (Fact(part, fact.proof) for part in parts if compares_numbers(part))
    yield from at_members(context, goal, new)
    for node in atoms(*new):
        if node.is_number and (is_process(node) or node.op not in (*FUNCTIONS, "index", "apply", "norm")):
            yield from filter(None, [context.briefly(_STEPS_FOR_A_LEMMA, positive, node)])
