"""Classical inequalities that a goal's shape suggests. Each rests on a lemma in `library/elementary.toml`."""

from collections.abc import Iterator
from functools import partial

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, ge, gt, le, negation
from symbolic_dkl.core.syntax.terms import ONE, Term, add, call, replace
from symbolic_dkl.prover.engine.arithmetic import atoms, combine
from symbolic_dkl.prover.engine.chain import Chain
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.laws import at_values
from symbolic_dkl.prover.engine.proofs import Fact, cases, have
from symbolic_dkl.prover.engine.shapes import ordered, outer_subterms, summands
from symbolic_dkl.prover.general.abstraction import with_names
from symbolic_dkl.prover.general.extrema import by_way_of


def _bernoulli_pair(formulas: tuple[Term, ...]) -> tuple[Term, Term] | None:
    """p and q, if both log(p/q) and log((1 - p)/(1 - q)) are written."""
    ratios = [atom.args[0] for atom in atoms(*formulas) if atom.op == "log" and atom.args[0].op == "div"]
    pairs = ((ratio.args[0], ratio.args[1]) for ratio in ratios)
    return next(((p, q) for p, q in pairs if p.free | q.free and (1 - p) / (1 - q) in ratios), None)


def relative_entropy(context: Context, goal: Term) -> Proof | None:
    """Put a rational bound for the relative entropy of two coins, in the goal or in a hypothesis."""
    if context.depth or not (pair := _bernoulli_pair((goal, *context.known.relations))):
        return None
    facts, (p, q) = [Fact(fact) for fact in context.known.relations], pair
    written = set(outer_subterms(call("and", goal, *context.facts)))
    for name in ("pinsker", "pinsker.refined", "pinsker.chi_square"):
        if not (law := at_values(context.at(Effort.QUICK), f"elementary.{name}", Context.prove, p=p, q=q)):
            return None
        if proof := combine(context, goal, [*facts, law], [*written.intersection(law.formula.args[:1])]):
            return proof
    return None


def _mixtures(context: Context, goal: Term) -> Iterator[tuple[Term, list[tuple[Term, Term]]]]:
    """A symbolic exponent, with weighted bases whose sum has that exponent too."""
    powers = [atom for atom in atoms(goal) if atom.op == "pow" and atom.args[0].free]
    for whole in powers:
        mixture, exponent = whole.args
        bases = [power.args[0] for power in powers if power.args[1] is exponent and power is not whole]
        if mixture.op != "add" or len(bases) != len(mixture.args):
            continue
        parts = [
            (context.simplified(replace(part, base, ONE))[0], base)
            for part in mixture.args
            for base in bases
            if base is part or (part.op in ("mul", "div") and base in outer_subterms(part))
        ]
        if len(parts) == len(bases):
            yield whole, parts


def power_means(context: Context, goal: Term) -> Proof | None:
    """Jensen's inequality for a power with a symbolic exponent, from its tangent at the mean."""
    if context.depth == 0 and (proof := _by_the_triangle(context, goal)):
        return proof
    for whole, parts in _mixtures(context, goal) if context.depth < 3 else ():
        if proof := _with_positive_bases(context, goal, whole, parts):
            return proof
    return None


def _by_the_triangle(context: Context, goal: Term) -> Proof | None:
    """A power of the size of a sum is at most that power of the sum of the sizes."""
    small, relation, large = ordered(goal)
    if small.op != "pow" or small.args[1].value is not None or small.args[0].op not in ("Abs", "norm"):
        return None
    size, p = small.args
    sizes = [call(size.op, part.args[0] if part.op == "neg" else part) for part in summands(size.args[0])]
    rest = call(relation, add(*sizes) ** p, large)
    shown = with_names(context, rest, sizes) if sizes[1:] and context.plausible(rest) else None
    return shown and context.using([Fact(rest, shown)], goal, partial(by_way_of, stronger=rest))


def _with_positive_bases(
    context: Context, goal: Term, whole: Term, parts: list[tuple[Term, Term]]
) -> Proof | None:
    base = next((base for _, base in parts if not context.quickly(gt(base, 0))), None)
    if base is None:
        return _by_tangents(context, goal, whole, parts)
    usual = context.quickly(ge(base, 0)) and _with_positive_bases(
        context.assuming(gt(base, 0)), goal, whole, parts
    )
    edge = context.assuming(negation(gt(base, 0)))
    zero = usual and edge.quickly(eq(base, 0))
    proof = edge.deeper().after(goal, [zero]) if zero else None
    return cases(gt(base, 0), usual, proof) if usual and proof else None


def _by_tangents(context: Context, goal: Term, whole: Term, parts: list[tuple[Term, Term]]) -> Proof | None:
    mixture, p = whole.args
    routine = context.at(Effort.ROUTINE)
    total = context.simplified(add(*(weight for weight, _ in parts)))[0]
    ratios = [total * base / mixture for _, base in parts]
    mean = add(*(weight * ratio**p for (weight, _), ratio in zip(parts, ratios, strict=True)))
    relation = next((r for r in (ge, le) if context.quickly(r(p * (p - 1), 0))), None)
    if relation is None:
        return None
    signs = [*(ge(weight, 0) for weight, _ in parts), gt(mixture, 0), *(gt(ratio, 0) for ratio in ratios)]
    signs.append(eq(add(*(weight * ratio for (weight, _), ratio in zip(parts, ratios, strict=True))), total))
    if (proofs := routine.prove_each(signs)) is None:
        return None
    jensen = relation(mean, total)
    finish = routine.assuming(*signs[:-1], jensen).deeper().prove(goal)
    name = "elementary.bernoulli" + ".concave" * (relation is le)
    chain = Chain(routine)
    chain.add(*map(Fact, signs, proofs))
    chain.add(*(at_values(chain.context, name, Context.prove, x=x, p=p) for x in ratios if finish))
    opaque = [*ratios, *(ratio**p for ratio in ratios), mixture]
    added = finish and combine(context, jensen, [Fact(lemma.formula) for lemma in chain.lemmas], opaque)
    return chain.concluded(finish and added and have([Fact(jensen, added)], finish))
