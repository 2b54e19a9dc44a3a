"""Probabilities: each is the expectation of its event's indicator."""

from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import all_of, eq, implies, le, ne, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, body_at, call, infinity
from symbolic_dkl.core.theorems.sums import convergent, each_index, integer_ends

MEANS = ("Probability", "Expectation", "Variance")


def indicator(event: Term) -> Term:
    return call("Piecewise", 1, event, 0)


def integrand(mean: Term) -> Term:
    """What a probability, an expectation or a variance is the mean of."""
    require(mean.op in MEANS and mean.sort is Sort.REAL, f"{mean} is not the mean of a number")
    (inner,) = mean.args
    require(not infinity(inner), "oo is not a number")
    if mean.op == "Variance":
        return (inner - call("Expectation", inner)) ** 2
    return indicator(inner) if mean.op == "Probability" else inner


def at_an_outcome(node: Term, means: tuple[Term, ...], divisors: list[Term]) -> Term:
    """A linear combination of the means, with its integrand for each. Divisors of means are collected."""
    if node in means:
        return integrand(node)
    args = list(node.args)
    match node.op:
        case "add" | "neg":
            return node.with_args(at_an_outcome(arg, means, divisors) for arg in args)
        case "mul" | "div":
            # It is linear in one factor, the last that holds a mean. The others stay constants.
            for i in reversed(range(len(args) if node.op == "mul" else 1)):
                if (factor := at_an_outcome(args[i], means, divisors)) is not args[i]:
                    divisors += args[1:] if node.op == "div" else ()
                    return node.with_args((*args[:i], factor, *args[i + 1 :]))
    return node


@theorem
def taking_expectations(relation: Term, means: tuple[Term, ...]) -> Statement:
    """A linear relation between indicators and random terms holds between their means."""
    require(relation.op in ("<", "<=", "==", ">=", ">"), "this is not a comparison")
    require(all(side.sort.fits(Sort.REAL) for side in relation.args), "it does not compare numbers")
    require(not relation.varies, "a coefficient is random")
    divisors: list[Term] = []
    pointwise = relation.with_args(at_an_outcome(side, means, divisors) for side in relation.args)
    exist = all_of(*(converges(mean) for mean in means if mean.op != "Probability"))
    conditions = all_of(exist, *(ne(divisor, 0) for divisor in divisors if not divisor.value))
    return Statement((conditions, call("Surely", pointwise)), relation)


@theorem
def probability_as_expectation(probability: Term) -> Statement:
    """A probability lies between 0 and 1, and is the expectation of an indicator."""
    require(probability.op == "Probability", f"{probability} is not a probability")
    mean = call("Expectation", integrand(probability))
    return Statement(
        (), all_of(le(0, probability), le(probability, 1), eq(mean, probability), converges(mean))
    )


@theorem
def union_bound(probability: Term, total: Term) -> Statement:
    """An event that needs one of some events is at most as likely as the sum of their probabilities."""
    ends = integer_ends(total, "Sum")
    require(probability.op == total.args[0].op == "Probability", "these are not probabilities")
    require(not any(end.varies for end in ends), "the range is random")
    none = each_index(total, lambda k: negation(body_at(total, k).args[0]))
    covered = call("Surely", implies(none, negation(probability.args[0])))
    return Statement((*convergent(total), covered), le(probability, total))
