"""What hypotheses and `bound` rows say of a goal's terms is gathered, and handed to arithmetic."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, permutations

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import ge, le
from symbolic_dkl.core.syntax.operators import RELATIONS
from symbolic_dkl.core.syntax.sorts import QUANTITIES
from symbolic_dkl.core.syntax.terms import TRUE, Term, call, canonical, order
from symbolic_dkl.core.theorems.suprema import EXTREMA
from symbolic_dkl.prover.engine.arithmetic import arithmetic, atoms, from_few
from symbolic_dkl.prover.engine.arithmetic.instances import is_atom
from symbolic_dkl.prover.engine.chain import Chain
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.laws import tagged
from symbolic_dkl.prover.engine.matching import filled, is_like, same
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.regrouping import as_goal, equal, laws_for, recalled, regrouped
from symbolic_dkl.prover.engine.relevance import near, subjects
from symbolic_dkl.prover.engine.shapes import ORDERS, compares_numbers, is_process, pointwise_parts, processes
from symbolic_dkl.prover.engine.subgoals import shown
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.engine.worlds import seems_false
from symbolic_dkl.prover.general import convexity, summing
from symbolic_dkl.prover.general.estimates import estimates_of
from symbolic_dkl.prover.general.extrema import at_members
from symbolic_dkl.prover.general.rewriting import with_means_apart
from symbolic_dkl.prover.general.signs import positive

_MAX_DEPTH = 3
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
    known = [*map(Fact, near(usable, call("and", TRUE, *about), 2 if patient and not lemmas else 1)), *lemmas]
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
    has_more = (atom.op in (*FUNCTIONS, "pow") for atom in atoms(simple, *facts))
    if not proof and patient and (any(has_more) or any(lemma.formula.op == "or" for lemma in lemmas)):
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
    there = context.having(instances)
    laws = laws_for(context, goal)
    spoken = {part for fact in near(there.known.relations, goal, 1) for part in processes(laws.form(fact))}
    if not spoken.issuperset(processes(laws.form(goal))):
        return None
    proof = from_lemmas(there, goal, [])
    return proof and have(instances, proof)


def from_members(context: Context, goal: Term) -> Proof | None:
    """A supremum, or a sum of non-negative terms, is at least its terms at the points that are mentioned."""
    lemmas = list(at_members(context, goal, processes(goal, *near(context.known.relations, goal, 1))))
    if not lemmas:
        return None
    instances = new_instances(context, goal, *(lemma.formula for lemma in lemmas))
    has_cases = any(lemma.formula.op == "or" for lemma in lemmas)
    return context.using(instances, goal, partial(from_lemmas, lemmas=lemmas, patient=has_cases))


def at_a_named_mean(context: Context, goal: Term) -> Proof | None:
    """Jensen's inequality, where a hypothesis says that a point is an average."""
    named = (fact for fact in context.facts if fact.op == "==" and summing.finite_sums(fact))
    if not any(fact.op == "Convex" for fact in context.facts) or not any(named):
        return None
    lemmas = [*convexity.of_declared(context, pointwise_parts(goal))]
    return from_lemmas(context, goal, lemmas) if any(processes(one.formula) for one in lemmas) else None


def bounding(context: Context, goal: Term) -> Proof | None:
    """Each round brings lemmas about the terms that the last one brought. The costly kinds come last."""
    gathered = _Gathered(context, goal)
    for source in (*[_usual] * (1 + context.effort), _curved, _usual):
        if gathered.grows(source) and (proof := gathered.proof()):
            return proof
    return None


def by_summing(context: Context, goal: Term) -> Proof | None:
    """A recurrence is added up over the range of the goal's sums, and telescopes."""
    if not any(
        name in summing.recurring(context)
        for _, name, _, _ in subjects(call("and", goal, *near(context.facts, goal, 1)))
    ):
        return None
    gathered = _Gathered(context, goal)
    if context.depth >= _MAX_DEPTH or not gathered.grows(_summed) or not gathered.grows(_telescoped):
        return None
    proofs = (gathered.proof() for source in (_estimated, _signs) if gathered.grows(source))
    return gathered.proof() or next(filter(None, proofs), None)


Source = Callable[[Context, Term, list[Term], list[Term]], Iterator[Fact]]


class _Gathered(Chain):
    """Instances join the facts. The bounds do not, so that each is proved without the others."""

    def __init__(self, context: Context, goal: Term) -> None:
        super().__init__(context, goal)
        self.bounds: dict[Term, Fact] = {}
        self.seen: dict[Source, set[Term]] = {}
        self.add(*new_instances(context, goal))
        given = [f for f in near(context.facts, goal, context.effort) if f.op in RELATIONS and f.size > 3]
        self.sources = [goal, *given, *(fact.formula for fact in self.lemmas)]

    def grows(self, source: Source) -> bool:
        laws, seen = laws_for(self.context, self.goal), self.seen.setdefault(source, set())
        sides = [side for formula in self.sources for side in formula.args if side.sort in QUANTITIES]
        forms = (*self.sources, *(laws.form(side) for side in sides if side.binders))
        nodes = list({canonical(part): part for form in forms for part in pointwise_parts(form)}.values())
        new = [node for node in nodes if canonical(node) not in seen]
        seen.update(map(canonical, new))
        found = islice(source(self.context, self.goal, new, nodes), _MOST_LEMMAS) if new else ()
        if lemmas := {fact.formula: fact for fact in found if fact.formula not in self.bounds}:
            self.bounds |= lemmas
            self.sources += lemmas
            self.add(*new_instances(self.context, *lemmas))
        return bool(lemmas)

    def proof(self) -> Proof | None:
        return self.concluded(from_lemmas(self.context, self.goal, [*self.bounds.values()], patient=True))


def _usual(context: Context, goal: Term, new: list[Term], nodes: list[Term]) -> Iterator[Fact]:
    steps = _STEPS_FOR_A_LEMMA * context.effort
    for law in tagged(context, "bound", goal, *nodes):
        for binding in law.triggered(context, new, nodes):
            if fact := context.briefly(steps, law.use, binding):
                parts = (filled(part, binding) for part in law.conclusions)
                yield from (Fact(part, fact.proof) for part in parts if compares_numbers(part))
    yield from at_members(context, goal, new)
    if context.depth < _MAX_DEPTH:
        for source in (_summed, _telescoped):
            yield from source(context, goal, new, nodes)
    yield from _estimated(context, goal, new, nodes)
    yield from _signs(context, goal, new, nodes)


def _summed(context: Context, goal: Term, new: list[Term], _: list[Term]) -> Iterator[Fact]:
    return summing.summed_hypotheses(context, processes(goal) if goal in new else ())


def _telescoped(context: Context, goal: Term, new: list[Term], nodes: list[Term]) -> Iterator[Fact]:
    steps = 2 * _STEPS_FOR_A_LEMMA * context.effort
    apart = [
        fact
        for node in new
        if is_process(node) and node.is_number and (fact := context.briefly(steps, with_means_apart, node))
    ]
    yield from apart
    yield from filter(None, (summing.written_out(context, node) for node in new if node.is_number))
    if summing.finite_sums(*new):
        yield from summing.telescopes(context, [*nodes, *(PLAIN.form(fact.formula) for fact in apart)])


def _estimated(context: Context, goal: Term, new: list[Term], _: list[Term]) -> Iterator[Fact]:
    """Bounds that the hypotheses suggest."""
    wanted = (node for node in new if node.is_number and is_process(node) and context.depth < _MAX_DEPTH)
    for bound in (bound for node in wanted for bound in estimates_of(context, node)):
        if not same(bound, goal) and not recalled(context, bound):
            yield from filter(None, [context.briefly(_STEPS_FOR_A_LEMMA * context.effort, shown, bound)])


def _signs(context: Context, _: Term, new: list[Term], __: list[Term]) -> Iterator[Fact]:
    for node in new:
        if node.is_number and is_atom(node) and node.op not in (*FUNCTIONS, "index", "apply", "norm"):
            yield from filter(None, [context.briefly(_STEPS_FOR_A_LEMMA, positive, node)])


def _curved(context: Context, goal: Term, _: list[Term], nodes: list[Term]) -> Iterator[Fact]:
    yield from convexity.of_declared(context, nodes)
    if goal.op != "==" and context.depth < _MAX_DEPTH:
        yield from (
            summing.cauchy_schwarz(context, nodes)
            if _is_quadratic(nodes) or summing.finite_sums(*near(context.known.relations, goal, 1))
            else ()
        )
        yield from _compared(context, goal, nodes)
        for process in processes(goal):
            yield from convexity.jensen(context, process, nodes)


def _compared(context: Context, goal: Term, nodes: list[Term]) -> Iterator[Fact]:
    """The goal's sums, means and suprema against those of their kind that the hypotheses speak of."""
    given = [
        node
        for node in processes(*context.known.relations)
        if canonical(node) in map(canonical, nodes) and node.is_number
    ]
    # A guess is worth a search only where the worlds can try it first.
    given = [node for node in given if node.op in ("Sum", "Expectation", *EXTREMA)]
    own = [node for node in processes(goal) if node.is_number]
    pairs = [(a, b) for a in own or given for b in given if is_like(a, b) and not same(a, b)]
    wanted = [le(*pair[::way]) for pair in pairs for way in (1, -1)]
    suprema = [node for node in dict.fromkeys((*own, *given)) if node.op == "Sup"] if pairs else []
    wanted += [le(a, b + c) for a, b, c in permutations(suprema[:3], 3) if order(b) < order(c) < order(a)]
    # What is given of them has no part in this, and would bring the search back here.
    plain = context.only(fact for fact in context.facts if fact.op not in ORDERS or not processes(fact))
    likely = (relation for relation in dict.fromkeys(wanted) if not seems_false(plain, relation))
    for relation in islice(likely, 3):
        yield from filter(None, [plain.briefly(_STEPS_FOR_A_LEMMA * context.effort, shown, relation)])


def _is_quadratic(nodes: list[Term]) -> bool:
    """Whether there is a root, or sums that are multiplied or divided."""
    return any(
        node.op == "sqrt"
        or sum(bool(processes(arg)) for arg in node.args[node.op == "div" :]) > (node.op == "mul")
        for node in nodes
        if node.op in ("mul", "div", "pow", "sqrt")
    )
