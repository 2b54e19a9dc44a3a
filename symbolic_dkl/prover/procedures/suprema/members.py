"""What is known at the members of a range that a goal mentions."""

from collections.abc import Iterator
from fractions import Fraction

from symbolic_dkl.core.syntax.logic import disjuncts, in_range, negation
from symbolic_dkl.core.syntax.terms import ZERO, Term, body_at, infinity, subterms, term
from symbolic_dkl.core.theorems.suprema import has_finite_range
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered, outer_subterms

MAX_POINTS = 5


def _uses(root: Term, *, under_binders: bool) -> list[Term]:
    return [node for node in subterms(root, under_binders=under_binders) if node.op in ("index", "apply")]


def points(context: Context, binder: Term, *about: Term) -> list[Term]:
    """Those of the candidates that are certainly members of the range."""
    candidates = _candidates(context, binder, about)
    return [point for point in candidates if _holds(context, in_range(binder, point))][:MAX_POINTS]


def _candidates(context: Context, binder: Term, about: tuple[Term, ...]) -> list[Term]:
    """Known members of a set; for integers, arguments that stand where the variable does."""
    variable = binder.bound
    assert variable is not None
    found = [fact.args[0] for fact in context.facts if fact.op == "In" and fact.args[1:] == binder.args[1:]]
    if len(binder.args) == 3:
        sources = (*about, *(fact for fact in context.facts if fact.op != "ForAll"))
        uses = [use for source in sources for use in _uses(source, under_binders=True)]
        free = frozenset().union(*(source.free for source in sources))
        patterns = [use for use in _uses(binder.args[0], under_binders=True) if variable in use.args]
        for pattern in patterns:
            place = pattern.args.index(variable)
            alike = (use for use in uses if (use.name, len(use.args)) == (pattern.name, len(pattern.args)))
            found += [use.args[place] for use in alike if use.args[place].free <= free]
        if not patterns:
            found += [fact.args[1] for fact in context.facts if fact.op == "<=" and fact.args[1].op == "var"]
            found += [end for end in binder.args[1:] if not infinity(end)]
    return [point for point in dict.fromkeys(found) if point.sort.fits(variable.sort)]


def instances_at(context: Context, point: Term) -> list[Fact]:
    """The universal facts whose range certainly holds the point, at that point."""
    found: list[Fact] = []
    for fact in context.facts:
        if fact.op == "ForAll" and fact.bound and fact.bound.sort is point.sort:
            found += _instance(context, fact, point)
    return [fact for fact in found if not context.knows(fact.formula)]


def _instance(context: Context, universal: Term, point: Term) -> Iterator[Fact]:
    if point.varies and not universal.args[0].varies and universal.args[0].binders:
        return
    body = body_at(universal, point)
    if universal.args[1:]:
        if inside := _holds(context, in_range(universal, point)):
            yield by("instance", universal, point, premises=(ASSUMPTION, inside.proof))
    elif body.op == "or":
        # The range is written into the body, as an implication.
        *guards, kept = disjuncts(body)
        inside_each = [_holds(context, negation(guard)) for guard in guards]
        if all(inside_each):
            facts = [Fact(universal), *filter(None, inside_each)]
            lemma = Instance("instance", (universal, point))
            if proof := combine(context.at(Effort.QUICK), kept, facts, (), lemma):
                yield Fact(kept, proof)


def _holds(context: Context, condition: Term) -> Fact | None:
    if context.knows(condition):
        return Fact(condition)
    return None if condition.op == "In" else context.quickly(condition)


def at_members(context: Context, extremum: Term, members: list[Term]) -> list[Fact]:
    """That the supremum is at least its terms at these points."""
    side = context.at(Effort.QUICK if has_finite_range(extremum) else Effort.ROUTINE)
    found = (side.apply("bounds_member", extremum, point) for point in members)
    return [fact for fact in found if fact and not context.knows(fact.formula)]


def if_members(context: Context, extremum: Term, goal: Term) -> Iterator[Fact | None]:
    """The same at points that may lie outside a finite range, under the condition that they do not."""
    for point in _candidates(context, extremum, (goal,))[:MAX_POINTS] if has_finite_range(extremum) else ():
        inside = in_range(extremum, point)
        if not context.quickly(inside) and not context.quickly(negation(inside)):
            lemma = Instance("bounds_member", (extremum, point))
            proof = combine(context, lemma.formula, [], (), lemma)
            yield Fact(lemma.formula, proof) if proof else None


def written_bounds(context: Context, extremum: Term) -> list[Term]:
    """Terms that bound something throughout a range, by a universal fact about the same families."""
    names = {use.name for use in _uses(extremum, under_binders=True)}
    found = []
    for fact in context.facts:
        if fact.op == "ForAll" and names & {use.name for use in _uses(fact, under_binders=True)}:
            for relation in (node for node in outer_subterms(fact.args[0]) if node.op in ORDERS):
                small, _, large = ordered(relation)
                if fact.bound in (small, large):
                    continue
                if fact.bound not in large.free and (extremum.op == "Sup" or small.op == "Abs"):
                    found.append(large if extremum.op == "Sup" else -large)
                if fact.bound not in small.free and extremum.op == "Inf":
                    found.append(small)
    return [bound for bound in dict.fromkeys(found) if bound is not extremum][:3]


def first_member(extremum: Term) -> Term:
    return next((end for end in extremum.args[1:] if not infinity(end)), ZERO)


def likely_bounds(context: Context, extremum: Term) -> list[Term]:
    """For a plain formula over integers: the end of its range of values, and its first term."""
    if len(extremum.args) < 3 or extremum.bound is None:
        return []
    point = context.fresh(extremum.bound, extremum)
    values = context.assuming(in_range(extremum, point)).ranges.of(body_at(extremum, point))
    end = values[1] if extremum.op == "Sup" else values[0]
    first = body_at(extremum, first_member(extremum))
    return [
        *([term(end)] if isinstance(end, Fraction) else []),
        first,
        term(1 if extremum.op == "Sup" else 0),
    ]
