"""A mean of a mean: the tower rule, and Fubini's theorem. What may fail on a null set has probability 1."""

from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import all_of, any_of, eq, implies, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, bind, call, infinity, replace
from symbolic_dkl.core.theorems.expectations import (
    Parts,
    combination,
    expectation,
    integrable,
    monotonicity_of_expectation,
    size,
)
from symbolic_dkl.core.theorems.samples import point_for


def _almost_surely(*formulas: Term) -> Term:
    return eq(call("Probability", all_of(*formulas)), 1)


def _parts(mean: Term) -> tuple[Term, ...]:
    require(mean.op == "conditional_mean", f"{mean} is not a conditional mean")
    return mean.args


@theorem
def tower(mean: Term) -> Statement:
    """The tower rule."""
    plain, iterated = expectation(_parts(mean)[0]), expectation(mean)
    return Statement((converges(plain),), all_of(eq(plain, iterated), converges(iterated)))


@theorem
def conditional_mean_exists(mean: Term) -> Statement:
    """What is integrable has a conditional mean almost surely."""
    return Statement((converges(expectation(_parts(mean)[0])),), _almost_surely(converges(mean)))


@theorem
def conditional_tower(mean: Term, coarser: Term) -> Statement:
    """The tower rule, for two sigma-algebras."""
    value, finer = _parts(mean)
    once, twice = (call("conditional_mean", inner, coarser) for inner in (value, mean))
    premises = (call("coarser", coarser, finer), converges(expectation(value)))
    return Statement(premises, _almost_surely(eq(twice, once), converges(twice), converges(once)))


@theorem
def independent_conditioning(mean: Term) -> Statement:
    """Conditioning on what is independent of a term leaves its mean as it is."""
    value, field = _parts(mean)
    premises = (call("independent_of", value, field), converges(expectation(value)))
    return Statement(premises, _almost_surely(eq(mean, expectation(value)), converges(mean)))


@theorem
def fresh_sample(mean: Term, distributed: Term) -> Statement:
    """Given all that is known, an independent sample is drawn from its own distribution."""
    require(distributed.op == "Distributed", f"{distributed} gives no distribution")
    (value, field), (sample, law) = _parts(mean), distributed.args
    x = point_for(sample, mean, law)
    body = replace(value, sample, x)
    over = bind("mean_over", x, body, law)
    premises = (
        distributed,
        call("independent_of", sample, field),
        bind("ForAll", x, call("Known", body, field)),
    )
    exists = converges(expectation(value))
    return Statement((*premises, exists), _almost_surely(eq(mean, over), converges(mean), converges(over)))


@theorem
def monotonicity_almost_surely(
    left: Parts, right: Parts, relation: str, events: tuple[Term, ...]
) -> Statement:
    """A comparison holds in expectation if it holds on events of probability 1."""
    plain = monotonicity_of_expectation(left, right, relation)
    pointwise = implies(all_of(*events), call(relation, combination(left), combination(right)))
    certain = (any_of(_almost_surely(event), call("Surely", event)) for event in events)
    exist = (integrable(part) for _, part in left + right)
    return Statement((*certain, *exist, call("Surely", pointwise)), plain.conclusion)


def _of(mean: Term, body: Term) -> Term:
    return mean.with_args((body, *mean.args[1:]))


def _throughout(mean: Term, formula: Term) -> Term:
    return call("Surely", formula) if mean.bound is None else bind("ForAll", mean.bound, formula)


@theorem
def fubini(whole: Term, majorant: Term) -> Statement:
    """Fubini's theorem: two means are exchanged, if they exist for a majorant.

    The majorant is a term in the variables of the two means, which have different names.
    """
    require(whole.args and whole.op in ("Expectation", "mean_over"), f"{whole} is not a mean")
    inner = whole.args[0]
    require(
        inner.op in ("Expectation", "mean_over") and inner.bound is not whole.bound, "these are not two means"
    )
    laws = (*whole.args[1:], *inner.args[1:])
    require(all(law.free.isdisjoint((whole.bound, inner.bound)) for law in laws), "a law depends on a point")
    require(not any(law.varies for law in laws) or (whole.bound and inner.bound), "a law is random")
    require(majorant.sort.fits(Sort.REAL) and not infinity(majorant), f"{majorant} is not a number")
    body = inner.args[0]
    swapped, exists = _of(inner, _of(whole, body)), converges(_of(inner, majorant))
    chance = (
        bind("probability_over", whole.bound, exists, whole.args[1])
        if whole.bound
        else call("Probability", exists)
    )
    premises = (
        _throughout(whole, _throughout(inner, le(size(body), majorant))),
        any_of(eq(chance, 1), _throughout(whole, exists)),
        converges(_of(whole, _of(inner, majorant))),
    )
    return Statement(premises, all_of(eq(whole, swapped), converges(whole), converges(swapped)))
