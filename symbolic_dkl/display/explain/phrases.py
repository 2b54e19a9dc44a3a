"""A sentence for each use of a theorem. One that has no entry here is told by its docstring."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from symbolic_dkl import library
from symbolic_dkl.core.algebra.linear import combined
from symbolic_dkl.core.semantics.derivatives import derivative
from symbolic_dkl.core.semantics.theorem import THEOREMS, Argument
from symbolic_dkl.core.syntax.logic import conjuncts, eq, lt
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, call, canonical, infinity, substitute
from symbolic_dkl.display.explain.explanation import Words, say
from symbolic_dkl.display.explain.tidy import tidy

Arguments = Mapping[str, Any]
_LARGEST_SHOWN = 56
NUMBERED: Words = ("Number the members of the set from 1.",)

# Steps that a written proof would not mention.
BOOKKEEPING = frozenset(
    {
        *("simplification", "rearrangement", "arithmetic", "bounds", "evaluation", "substitution"),
        *("congruence", "instance", "reflexivity", "whole_power", "limit_value", "limit_is_unique"),
        "probability_as_expectation",
        *("mirroring", "this_outcome", "equal_bodies", "extensionality"),
        *("limit_of_equal", "derivative_of_equal", "consequence_nearby", "somewhere_nearby"),
        "vector_algebra",
        *("two_sided_limit", "empty_range", "empty_integral", "tail_of_series", "integral_restriction"),
    }
)
# The sentence says it all: their premises are routine.
SELF_CONTAINED = frozenset(
    {
        *("fundamental_theorem", "improper_integral", "integration_by_substitution", "quadrature"),
        *("dominant_term", "subdivision", "asymptotic_expansion", "differentiation", "written_out"),
        *("integral_linearity", "linearity_of_sums", "telescoping_series"),
        *("order_of_summation", "cauchy_schwarz_for_sums", "convex_combination", "jensen_for_sums"),
    }
)
# The sentence comes first, and the reasons for its premises under it.
ANNOUNCED = frozenset(
    {
        *("approached", "attained", "best_bound", "some_member"),
        "mean_value",
        "concave_function",
        "monotone_approach",
        "integrand_comparison",
        "termwise",
        "telescoping",
    }
)
# The sentence does not say what it proves.
ON_THE_GOAL = frozenset({"dominant_term", "subdivision", "periodicity"})
_SIGNS = {"<": "negative", "<=": "non-positive", "==": "zero", ">=": "non-negative", ">": "positive"}


def fits(formula: Term) -> bool:
    """Whether a formula is short enough to read in a sentence."""
    return formula.size <= _LARGEST_SHOWN


def summary(name: str) -> str:
    """The first line of a theorem's docstring, without its full stop."""
    return (inspect.getdoc(THEOREMS[name]) or name.replace("_", " ")).splitlines()[0].rstrip(".")


def _named(noun: str, value: Term) -> Words:
    return (f"{noun} ", tidy(value)) if fits(tidy(value)) else (noun,)


def _where(low: Term, x: Term, high: Term) -> Term:
    return call("and", lt(tidy(low), x), lt(x, tidy(high)))


def _mean_value(of: Arguments) -> Words:
    f, x, a, b = of["f"], of["x"], of["a"], of["b"]
    zeros = [end for end in (a, b) if tidy(substitute(f, {x: end})) is ZERO]
    return say(
        "Apply the mean value theorem to {f}: {vanishes}{slope} is {sign} for {where}",
        f=_named("the function", f),
        vanishes=say("it vanishes at {at}, and ", at=eq(x, tidy(zeros[0]))) if zeros else (),
        slope=_named("its derivative", derivative(f, x)),
        sign=_SIGNS[of["relation"]],
        where=_where(a, x, b),
    )


def _concave_function(of: Arguments) -> Words:
    return say(
        "{f} is concave for {where}, as its second derivative is non-positive, so it is least at an end",
        f=_named("The function", of["f"]),
        where=_where(of["a"], of["x"], of["b"]),
    )


def _dominant_term(of: Arguments) -> Words:
    place = "as {x} tends to {point}" if infinity(of["point"]) else "about {at}"
    at = () if infinity(of["point"]) else eq(of["x"], tidy(of["point"]))
    template = f"In the expansion {place}, the leading term outweighs a rigorous bound on the rest"
    return say(template, x=of["x"], point=of["point"], at=at)


def _subdivision(of: Arguments) -> Words:
    pieces = str(of["tree"]).count(".")
    kind = "intervals" if len(of["variables"]) == 1 else "boxes"
    if pieces == 1:
        return ("Interval arithmetic over the whole range leaves no room for a counterexample",)
    return (f"Cut the range into {pieces} {kind}: on each, interval arithmetic rules out a counterexample",)


def _antiderivative(ending: str) -> Callable[[Arguments], Words]:
    return lambda of: (*_named("By the antiderivative", of["primitive"]), ending)


def _change_of_variable(of: Arguments) -> Words:
    return say("Substitute {change}", change=eq(of["other"].bound, tidy(of["inner"])))


def _telescoping(of: Arguments) -> Words:
    steps = "differences" if of.get("total", of.get("series")).op == "Sum" else "ratios"
    verb = "are" if of["relation"] == "==" else "are bounded by"
    return _named(f"The terms {verb} the {steps} of the sequence", of["partial"]) + (", which telescope",)


def _compared(what: str) -> Callable[[Arguments], Words]:
    return lambda of: (f"{'Rewrite' if of['relation'] == '==' else 'Compare'} {what}",)


# Sentences without their full stop, that are complete without the theorem's conclusion.
SENTENCES: Mapping[str, Callable[[Arguments], Words]] = {
    "mean_value": _mean_value,
    "concave_function": _concave_function,
    "dominant_term": _dominant_term,
    "subdivision": _subdivision,
    "periodicity": lambda of: say("By periodicity in {x}, one period is enough", x=of["x"]),
}
# Openings, which the theorem's conclusion follows if it is short.
OPENINGS: Mapping[str, str | Callable[[Arguments], Words]] = {
    "fundamental_theorem": _antiderivative(""),
    "improper_integral": _antiderivative(" and its limits at the ends"),
    "integration_by_substitution": _change_of_variable,
    "integrand_comparison": "Compare the integrands",
    "integral_linearity": "By linearity of the integral",
    "integral_additivity": lambda of: _named("Split the integral at", of["cut"]),
    "quadrature": "Integrate numerically, with a rigorous bound on the error",
    "termwise": _compared("term by term"),
    "linearity_of_sums": "By linearity of the sum",
    "order_of_summation": "Exchange the order of summation",
    "diagonal_of_sum": "Split off the diagonal",
    "term_of_sum": "A sum of non-negative terms is at least each of them",
    "absolute_sum": "By the triangle inequality",
    "cauchy_schwarz_for_sums": "By Cauchy-Schwarz",
    "convex_support": "A convex function lies above its supporting line",
    "convex_combination": "By convexity",
    "jensen_for_sums": "By Jensen's inequality",
    "written_out": "Write the terms out",
    "last_term": "Split off the last term",
    "sign_of_terms": lambda of: (
        "A sum has the sign of its terms" if of["total"].op == "Sum" else "The factors decide the sign",
    ),
    "split_range": "Split the range",
    "change_of_index": lambda of: ("Shift the index" if of["direction"] > 0 else "Reflect the index",),
    "telescoping": _telescoping,
    "telescoping_series": _telescoping,
    "integral_comparison": lambda of: (
        f"Compare each term with an integral over one step ({of['rule']} rule), using ",
        *_named("the antiderivative", of["antiderivative"]),
    ),
    "asymptotic_expansion": "By an asymptotic expansion, with a bound on the remainder",
    "differentiation": "Differentiate",
    "chain_rule": "By the chain rule",
    "limit_laws": "By the limit laws",
    "squeeze": "By the squeeze theorem",
    "binomial_theorem": lambda of: (
        "By the binomial theorem"
        + ("" if not of["order"] else ", differentiated" if of["order"] > 0 else ", integrated"),
    ),
    "geometric_series": lambda of: ("By the geometric series" + ", differentiated" * bool(of["order"]),),
    "exponential_series": lambda of: ("By the exponential series" + ", differentiated" * bool(of["order"]),),
    "equal_inner_products": "Take the inner product with an arbitrary vector",
    "bilinearity": "By bilinearity",
    "triangle_inequality": lambda of: (
        "By the triangle inequality" if of["parts"][1:] else "By homogeneity of the norm",
    ),
    "cauchy_schwarz_for_vectors": "By the Cauchy-Schwarz inequality",
    "square_of_a_vector": lambda of: _named("Expand the squared norm of", combined(of["parts"])),
    "inner_product_with_sum": "By linearity of the inner product",
    "norm_of_sum": "By the triangle inequality",
    "inner_product_with_mean": "By linearity of expectation",
    "some_member": "Take any member of the range, which is not empty",
    **dict.fromkeys(
        ("bounds_member", "bounds_members"),
        lambda of: (
            "A supremum bounds its terms" if of["extremum"].op == "Sup" else "An infimum bounds its terms",
        ),
    ),
    "best_bound": "What bounds each term bounds their supremum or infimum",
    "attained": lambda of: (
        "Take the index at which ",
        *_named("the extreme value", of["extremum"]),
        " is attained",
    ),
    "approached": lambda of: (
        "It is enough to show this for each term of ",
        *_named("the supremum" if of["extremum"].op == "Sup" else "the infimum", of["extremum"]),
    ),
    "linearity_of_expectation": "By linearity of expectation",
    "monotonicity_of_expectation": "Take expectations",
    "expectation_of_sum": "Exchange the expectation and the finite sum",
    "dominated_expectation": "The expectation exists by domination",
    "absolute_expectation": "By the triangle inequality for expectations",
    "variance_by_moments": "By the definition of the variance",
    "cauchy_schwarz_in_expectation": "By the Cauchy-Schwarz inequality",
    "independent_functions": "Functions of independent terms are independent",
    "independent_product": "By independence",
    "orthogonal_terms": "Expand the square, whose mixed terms have mean zero",
    "uncorrelated_terms": "The variances of uncorrelated terms add up",
    "taking_expectations": lambda of: (
        "Compare the indicators of the events, and take expectations"
        if all(mean.op == "Probability" for mean in of["means"])
        else "Take expectations"
        if all(mean.op != "Probability" for mean in of["means"])
        else "As in Markov's inequality, compare with the event's indicator and take expectations",
    ),
    "union_bound": "By the union bound",
    "stirling": "By Stirling's formula, with bounds on its error",
    "wendel": "By Wendel's inequality for the gamma function",
}


def sentence(name: str, args: tuple[Argument, ...], conclusion: Term) -> Words:
    """One use of a theorem, with its conclusion if that is short enough to read; nothing if it is trivial."""
    arguments = dict(zip(inspect.signature(THEOREMS[name]).parameters, args, strict=True))
    if name in SENTENCES:
        return (*SENTENCES[name](arguments), ".")
    entry = OPENINGS.get(name) or summary(name)
    return _concluded((entry,) if isinstance(entry, str) else entry(arguments), conclusion)


def by_a_row(name: str, conclusion: Term) -> Words:
    """A row that this release does not have, such as a user's own, is told by its name."""
    says = next((row.record["says"] for row in library.all_rows() if row.name == name), name)
    return _concluded((f"By {says}",), conclusion)


def on_another_space(where: Term, method: str, conclusion: Term) -> Words:
    place = "conditionally" if where.sort is Sort.FIELD else "over the distribution"
    return _concluded((f"By {method}, {place}",), conclusion)


def _concluded(opening: Words, conclusion: Term) -> Words:
    if shown := _gist(conclusion):
        if shown.op == "==" and canonical(shown.args[0]) is canonical(shown.args[1]):
            return ()
        has_colon = any(isinstance(word, str) and ":" in word for word in opening)
        return (*opening, ". Here " if has_colon else ": ", shown, ".")
    is_fragment = str(opening[0]).startswith("By ")
    return (f"Use {str(opening[0])[3:]}", *opening[1:], ".") if is_fragment else (*opening, ".")


def _gist(conclusion: Term) -> Term | None:
    """What a conclusion says besides that its terms exist, if claim text can say it briefly."""
    parts = []
    for part in conjuncts(conclusion):
        if part.op == "Tends" and part.args[0] is not part.args[1]:
            parts.append(eq(*part.args))
        elif part.op not in ("Converges", "Tends", "Eventually", "ForAll", "or"):
            parts.append(part)
    gist = tidy(call("and", *parts) if parts[1:] else parts[0]) if parts else None
    return gist if gist and fits(gist) else None
