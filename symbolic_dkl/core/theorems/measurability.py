"""What a sigma-algebra knows, and what is independent of it."""

from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import all_of, eq, for_all, in_range
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, body_at, call, canonical, fresh, infinity
from symbolic_dkl.core.theorems.sources import CONDITIONAL, GENERATED, is_function_of, of_sources


def within(part: Term, field: Term) -> Term:
    """That a term is known, or that one sigma-algebra lies in another."""
    if part.sort is not Sort.FIELD:
        return call("Known", part, field)
    return TRUE if canonical(part) is canonical(field) else call("coarser", part, field)


@theorem
def known_function(wanted: Term, listed: tuple[Term, ...]) -> Statement:
    """A function of what is known is known. It is a function of random names, and of the listed terms."""
    require(wanted.op in ("Known", "coarser"), f"{wanted} does not say what is known")
    whole, field = wanted.args

    def say(part: Term) -> Term | None:
        if canonical(part) in map(canonical, listed) or part.random:
            return within(part, field)
        if part.op in CONDITIONAL:
            return within(part.args[1], field)
        return within(part, field) if part.sort is Sort.FIELD and part.op not in GENERATED else None

    return Statement((of_sources(whole, say, field, *listed),), wanted)


@theorem
def known_generators(field: Term) -> Statement:
    """A sigma-algebra knows what generates it."""
    require(field.op in GENERATED, f"{field} has no generators")
    if field.bound is None:
        return Statement((), all_of(*(within(part, field) for part in field.args)))
    k = fresh(field.bound, field)
    return Statement((), for_all(k, in_range(field, k), within(body_at(field, k), field)))


@theorem
def known_later(known: Term, field: Term) -> Statement:
    """What is known stays known in a finer sigma-algebra."""
    require(known.op in ("Known", "coarser") and field.sort is Sort.FIELD, f"{known} says nothing is known")
    return Statement((known, within(known.args[1], field)), within(known.args[0], field))


@theorem
def known_equal(known: Term, other: Term) -> Statement:
    """What always equals a known term is known."""
    require(known.op == "Known" and not infinity(other), f"{known} says nothing is known")
    return Statement((call("Surely", eq(other, known.args[0])), known), call("Known", other, known.args[1]))


@theorem
def independent_of_the_known(known: Term, wanted: Term) -> Statement:
    """A function of what is independent of a sigma-algebra is independent of all that it knows."""
    require(known.op == "independent_of", f"{known} does not speak of a sigma-algebra")
    require(wanted.op in ("independent_of", "Independent") and len(wanted.args) == 2, "this is not a pair")
    source, field = known.args
    new, old = wanted.args if is_function_of(wanted.args[0], source) else wanted.args[::-1]
    require(is_function_of(new, source), f"neither term is a function of {source}")
    return Statement((known, within(old, field)), wanted)


@theorem
def independent_of_generated(wanted: Term, known: Term) -> Statement:
    """What is independent of some terms, taken together, is independent of what they generate."""
    require(wanted.op == "independent_of" and known.op == "Independent", "these do not speak of independence")
    value, field = wanted.args
    splits = ((x, (*known.args[:i], *known.args[i + 1 :])) for i, x in enumerate(known.args))
    is_apart = any(is_function_of(value, x) and is_function_of(field, *others) for x, others in splits)
    require(is_apart, "the term and the sigma-algebra share a source")
    return Statement((known,), wanted)
