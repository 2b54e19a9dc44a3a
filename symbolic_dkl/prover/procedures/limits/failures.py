"""Contradictions from the assumption that a limit or a derivative exists, or that a formula holds nearby."""

from collections.abc import Iterator

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import eventually
from symbolic_dkl.core.syntax.logic import conjuncts, ne, negation
from symbolic_dkl.core.syntax.terms import FALSE, Term, body_at, infinity
from symbolic_dkl.core.theorems.limits import with_body
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.proofs import Fact, by, have
from symbolic_dkl.prover.procedures.limits.expanding import by_expansion, side_values
from symbolic_dkl.prover.procedures.limits.nearby import renamed
from symbolic_dkl.prover.procedures.limits.paths import sequences, sides_of
from symbolic_dkl.prover.procedures.limits.values import computed_limit


def contradiction(context: Context, fact: Term) -> Proof | None:
    """A proof of False from one of the facts."""
    if fact.op == "Tends":
        return _other_limit(context, fact)
    if fact.op == "Eventually":
        return _fails_nearby(context, renamed(context, fact))
    quotient = by("quotient_from_derivative", fact.args[0])
    proof = _other_limit(context.assuming(quotient.formula), quotient.formula)
    return proof and have([quotient], proof)


def _paths(context: Context, binder: Term) -> Iterator[Term]:
    yield from sides_of(binder)
    for path in sequences(binder):
        if (ends := side_values(context, path)) and infinity(ends[0]) == infinity(binder.args[1]):
            yield path


def _differ(context: Context, a: Term, b: Term) -> bool:
    if infinity(a) or infinity(b):
        return infinity(a) != infinity(b)
    return a is not b and context.at(Effort.ROUTINE).prove(ne(a, b)) is not None


def _other_limit(context: Context, fact: Term) -> Proof | None:
    """Along some path the body has another limit, or along two paths it has different ones."""
    limit, claimed = renamed(context, fact.args[0]), fact.args[1]
    unnamed = claimed.op in ("Limit", "Derivative")
    seen: list[tuple[Term, Fact]] = []
    for count, path in enumerate(_paths(context, limit), start=1):
        moved = with_body(path, body_at(limit, path.args[0]))
        found = computed_limit(context, moved)
        if found:
            value = found.formula.args[1]
            if equal := _uniqueness(context, fact, path, found):
                if equal.formula is FALSE:
                    return equal.proof
                earlier = [lemma for other, lemma in seen if _differ(context, other, value)]
                if earlier or (not unnamed and _differ(context, claimed, value)):
                    return _absurd(context, [*earlier[:1], equal])
                seen.append((value, equal))
        if count == len(seen) == len(sides_of(limit)):
            break
    return None


def _uniqueness(context: Context, fact: Term, path: Term, found: Fact) -> Fact | None:
    (moved, value), claimed = found.formula.args, fact.args[1]
    if infinity(value) and infinity(value) == infinity(claimed):
        return None
    restricted = context.apply("change_of_variable", fact, path)
    return restricted and by(
        "limit_is_unique", moved, value, claimed, premises=[found.proof, restricted.proof]
    )


def _absurd(context: Context, equations: list[Fact]) -> Proof | None:
    """False, from `a == claimed` and perhaps `b == claimed`, where these are known to differ."""
    last = equations[-1]
    unequal = ne(equations[0].formula.args[0], last.formula.args[len(equations) == 1])
    known = context.at(Effort.ROUTINE).fact(unequal)
    return context.at(Effort.QUICK).using([known, *equations], FALSE) if known else None


def _fails_nearby(context: Context, fact: Term) -> Proof | None:
    """Along some path a part of the formula ends up false."""
    for path in _paths(context, fact):
        formula = body_at(fact, path.args[0])
        for part in conjuncts(formula):
            failure = eventually(path, negation(part))
            if (proof := by_expansion(context, failure)) is None:
                continue
            if restricted := context.apply("change_of_variable", fact, path):
                lemmas, never = [Fact(failure, proof), restricted], eventually(path, FALSE)
                both = context.assuming(failure, restricted.formula)
                if absurd := both.apply("consequence_nearby", never, (formula, negation(part))):
                    return have(lemmas, by("somewhere_nearby", never, premises=[absurd.proof]).proof)
    return None
