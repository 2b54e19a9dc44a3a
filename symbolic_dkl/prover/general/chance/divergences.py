"""Changes of measure: what KL and TV say of each other, and of the means and probabilities at hand."""

from collections.abc import Iterator
from itertools import permutations

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.syntax.logic import conjuncts, ge, gt, le
from symbolic_dkl.core.syntax.terms import Term, body_at, call, make, replace, substitute, subterms
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import words
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact, by, have
from symbolic_dkl.prover.engine.relevance import near
from symbolic_dkl.prover.engine.shapes import compares_numbers, pointwise_parts, processes
from symbolic_dkl.prover.engine.subgoals import shown
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.general.bounding import from_lemmas
from symbolic_dkl.prover.general.chance.linear_forms import interval
from symbolic_dkl.prover.general.chance.means import multiplied_out
from symbolic_dkl.prover.general.chance.rows import Index, by_row
from symbolic_dkl.prover.general.estimates import estimated, known_bounds

_DISTANCES = ("KL", "TV")
_MOST_PAIRS, _MOST_MEANS = 4, 4


def by_change_of_measure(context: Context, goal: Term) -> Proof | None:
    if (
        not compares_numbers(goal)
        or words(goal).isdisjoint(("DISTRIBUTION",))
        or context.search.memory.get("measure")
    ):
        return None
    instances = new_instances(context, goal)
    context = context.having(instances)
    formulas = [goal, *near(context.known.relations, goal, 2)]
    nodes = list(dict.fromkeys(part for formula in formulas for part in pointwise_parts(formula)))
    if not (distances := [node for node in nodes if node.op in _DISTANCES][:_MOST_PAIRS]):
        return None
    means = [node for node in nodes if node.op in ("mean_over", "probability_over")][:_MOST_MEANS]
    context.search.memory["measure"] = True
    try:
        lemmas = [fact for node in (*distances, *means) for fact in _ranges(node)]
        for stage in _stages(context, goal, distances, means):
            new = [half for fact in stage if fact for part in _parts(fact) for half in _sides(context, part)]
            new += [law for fact in new for law in _linearity(context, fact, means)]
            new += [law for fact in new for law in _logarithms(context, goal, fact)]
            if new and (proof := _concluded(context, goal, lemmas + new)):
                return have(instances, proof)
            if proof := _by_the_dual_bound(context, goal, new):
                return have(instances, proof)
            # What relates TV to KL is tried one theorem at a time.
            lemmas += (fact for fact in new if not words(fact.formula).issuperset(_DISTANCES))
    finally:
        del context.search.memory["measure"]
    return None


def _ranges(node: Term) -> list[Fact]:
    ends = (
        {"KL": [ge(node, 0)], "mean_over": []}.get(node.op, [ge(node, 0), le(node, 1)])
        if node.is_number
        else []
    )
    return [by("bounds", end, ()) for end in ends]


def _parts(fact: Fact) -> Iterator[Fact]:
    return (Fact(part, fact.proof) for part in conjuncts(fact.formula))


def _sides(context: Context, fact: Fact) -> Iterator[Fact]:
    """A bound on an absolute value as two that are linear."""
    size, bound = fact.formula.args
    for wanted in (
        (le(size.args[0], bound), le(-size.args[0], bound)) if size.op == "Abs" else (fact.formula,)
    ):
        proof = (
            fact.proof if wanted is fact.formula else combine(context, wanted, [fact], (size.args[0], bound))
        )
        yield from [Fact(wanted, proof)] if proof else ()


def _concluded(context: Context, goal: Term, lemmas: list[Fact]) -> Proof | None:
    with context.search.at_most(context.search.steps // 2):
        return from_lemmas(context, goal, lemmas, patient=True)
    return None


def _by_the_dual_bound(context: Context, goal: Term, lemmas: list[Fact]) -> Proof | None:
    """With the Donsker-Varadhan bound for the divergence, the rest may need Jensen's inequality."""
    for lemma in (
        lemma for lemma in lemmas if lemma.formula.args[0].op == "mean_over" and lemma.formula.op == "<="
    ):
        mean, (divergence, logarithm) = lemma.formula.args[0], lemma.formula.args[1].args
        bounds = [other for other in lemmas if other.formula.args[0] is logarithm]
        stronger = replace(goal, divergence, mean - (bounds[0].formula.args[1] if bounds else logarithm))
        if stronger is not goal and (finish := from_lemmas(context, goal, [lemma, *bounds, Fact(stronger)])):
            exists = shown(context, converges(mean))
            fact = exists and shown(context.having([exists]), stronger)
            return have([exists, fact], finish) if exists and fact else None
    return None


def _stages(
    context: Context, goal: Term, distances: list[Term], means: list[Term]
) -> Iterator[list[Fact | None]]:
    """The lemmas that cite less come first."""
    pairs = list(dict.fromkeys(node.args for node in distances))
    divergences = [node.args for node in distances if node.op == "KL"]
    laws = list(dict.fromkeys(law for pair in pairs for law in pair))
    yield [
        _donsker_varadhan(context, q, mean)
        for q, p in divergences
        for mean in means
        if mean.args[1] is p and mean.args[0].op == "exp"
    ]
    metric = [by_row(context, "divergences.symmetry", Q=q, P=p) for q, p in pairs]
    if 2 < len(laws) <= _MOST_PAIRS:
        metric += [
            by_row(context, "divergences.triangle", P=p, Q=q, R=r) for p, q, r in permutations(laws, 3)
        ]
    metric += [
        fact
        for q, p in pairs
        for mean in means
        if mean.args[1] in (q, p)
        for fact in _shifted(context, q, p, mean)
    ]
    yield metric
    yield [_pinsker(context, goal, call("KL", q, p)) for q, p in divergences]
    yield [by_row(context, "divergences.bretagnolle_huber", Q=q, P=p) for q, p in divergences]
    events = [
        (q, p, mean)
        for q, p in divergences
        for mean in means
        if mean.op == "probability_over" and mean.args[1] is q
    ]
    yield [fact for q, p, mean in events for fact in _of_an_event(context, q, p, mean)]


def _pinsker(context: Context, goal: Term, divergence: Term) -> Fact | None:
    """In the one form that suits the goal: with roots or squares to spare, Z3 is slow."""
    q, p = divergence.args
    if not (fact := by_row(context, "divergences.pinsker", Q=q, P=p)):
        return None
    root, squared = _parts(fact)
    if divergence in subterms(goal):
        return (
            root
            if any(node.op == "sqrt" and divergence in subterms(node) for node in subterms(goal))
            else squared
        )
    if (most := estimated(context, divergence, 1, known_bounds(context, divergence))) is divergence:
        return squared
    wanted = le(call("TV", q, p), context.simplified(call("sqrt", most / 2))[0])
    proof = from_lemmas(
        context, wanted, [squared, *_ranges(divergence), *_ranges(wanted.args[0])], patient=True
    )
    return Fact(wanted, proof) if proof else squared


def _donsker_varadhan(context: Context, q: Term, mean: Term) -> Fact | None:
    x = Index(context, mean).k
    return by_row(
        context, "divergences.donsker_varadhan", (), x, Q=q, P=mean.args[1], f=(x, body_at(mean, x).args[0])
    )


def _shifted(context: Context, q: Term, p: Term, mean: Term) -> Iterator[Fact | None]:
    index = Index(context, mean)
    x, body = index.k, body_at(mean, index.k)
    if mean.op == "probability_over":
        yield by_row(context, "divergences.event", (), x, Q=q, P=p, A=(x, body))
        for law in (q, p):
            yield by_row(context, "chance.complement", (), x, P=law, A=(x, body))
    elif body.is_number:
        point = make("var", (), x.name, None, x.sort, True, x.shape)
        facts = (
            fact
            for fact in index.about(body).facts
            if x in fact.free and compares_numbers(fact) and not processes(fact)
        )
        low, high = interval(
            context.only(substitute(fact, {x: point}) for fact in facts), substitute(body, {x: point})
        )
        if low is not None and high is not None:
            yield by_row(context, "divergences.bounded_function", (), x, Q=q, P=p, f=(x, body), a=low, b=high)


def _of_an_event(context: Context, q: Term, p: Term, chance: Term) -> Iterator[Fact | None]:
    x = Index(context, chance).k
    event, other = (x, body_at(chance, x)), chance.with_args((chance.args[0], p))
    yield by_row(context, "divergences.rare_event", (), x, Q=q, P=p, A=event)
    yield by_row(context, "divergences.data_processing", (), x, Q=q, P=p, A=event, q=chance, p=other)


def _logarithms(context: Context, goal: Term, lemma: Fact) -> Iterator[Fact]:
    """A given bound on an exponential moment, under the logarithm."""
    for node in (node for node in pointwise_parts(lemma.formula) if node.op == "log" and processes(node)):
        most = estimated(context, node, 1, known_bounds(context, goal))
        mean, bound = node.args[0], most.args[0] if most.op == "log" else node
        known = [] if processes(bound) else [shown(context, gt(mean, 0)), shown(context, le(mean, bound))]
        law, wanted = Instance("monotone_function", (node, most)), le(node, most)
        if (
            known
            and all(known)
            and (proof := combine(context, wanted, [*filter(None, known)], (mean, bound), law))
        ):
            yield Fact(wanted, proof)


def _linearity(context: Context, lemma: Fact, written: list[Term]) -> Iterator[Fact]:
    """The lemma's means, in terms of those that the goal may have."""
    for mean in (node for node in pointwise_parts(lemma.formula) if node.op == "mean_over"):
        if not any(same(mean, other) for other in written) and (
            fact := context.briefly(400 * context.effort, multiplied_out, mean)
        ):
            yield fact
