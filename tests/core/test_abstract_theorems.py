"""Theorems about sums, vectors, expectations and suprema, stated at generated arguments in random models."""

import os
import random
import re
from contextlib import suppress

import pytest
from abstract_reference import Total, Unclear

import symbolic_dkl.core.theorems  # noqa: F401
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.semantics.theorem import THEOREMS, state
from symbolic_dkl.core.syntax.logic import all_of, conjuncts
from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.core.syntax.terms import call, subterms

SCALE = int(os.environ.get("SOUNDNESS_SCALE", "1"))
DECLARED = Declarations(
    integers=("i", "j", "k", "n", "N"),
    functions=("f", "F", "phi"),
    vectors=("u", "z", "U", "w"),
    random=("X", "Y", "Z", "F", "U", "N"),
)
# `<n>` is one drawn text wherever it stands, and `<n2>` is another. Bound names also occur free.
GRAMMAR = {
    "c": "0 | 1 | -1 | 1/2 | x | x | a[i] | a[j] | i | Expectation(Y) | X | 1/x",
    "n": "<c> | X | Y | X[i] | X[i] | X[j] | a[i] | a[i]*X[k] | <n> + <n> | (<n>)*(<n>) | Abs(<n>) | F(i)"
    " | Expectation(<n>) | Expectation(X[i]) | inner(<v>, <v>) | Sum(<n>, (j, 1, i)) | X[N]"
    " | X - Expectation(X)",
    "v": "u | z | U | U[i] | u[i] | u[j] | (<n>)*(<v>) | <v> - <v> | Expectation(U[i]) | (<v>)/x",
    "t": "<n> | <n> | <v>",
    "p": "<n> <= <n> | X[i] > 0 | X > a[i] | <n> != 0",
    "e": "0 | 1 | 2 | n | n | i | j | N",
    "r": "(i, 1, <e>) | (i, 1, <e>) | (i, <e>, <e>) | (i, <e>, 2) | (j, 1, <e>) | (i, x, 2)",
    "s": "<n>, <r> | <n>, <r> | F(h) + <n>, (h, H) | h*(<n>), (h, H) | inner(w, <v>), (w, W)",
    "x": "Sup(<s>) | Inf(<s>)",
    "o": "< | <= | == | >= | >",
}
# A list is a tuple of arguments, and a text that starts with a quote is a word.
ARGUMENTS = {
    "this_outcome": [["Surely <p>"]],
    "linearity_of_expectation": [
        ["(<c>)*(<t>) + (<c2>)*(<t2>)", [["<c>", "<t>"], ["<c2>", "<t2>"]]],
        ["<n>", [["<c>", "<n2>"]]],
        ["inner(<v>, <v2>)", [["<v>", "<v2>"]]],
    ],
    "monotonicity_of_expectation": [[[["<c>", "<n>"]], [["<c2>", "<n2>"], ["1", "<n3>"]], "'<o>"]],
    "expectation_of_sum": [["Sum(<t>, <r>)"]],
    "dominated_expectation": [["<t>", "<n>"]],
    "absolute_expectation": [["<t>"]],
    "variance_by_moments": [["<n>"]],
    "cauchy_schwarz_in_expectation": [["<t>", "<t2>"]],
    "independent_functions": [
        ["Independent(X, Y, X[i])", "Independent(<n>, <n2>)"],
        ["Independent(X[i], Y)", "Independent(Sum(X[i], <r>), Y + <c>)"],
        ["Independent(<n>, <n2>)", "Independent(f(<n>)*(<c>), Abs(<n2>))"],
    ],
    "independent_product": [["<t>", "<t2>"]],
    "orthogonal_terms": [["Sum(<t>, <r>)"]],
    "uncorrelated_terms": [["Sum(<t>, <r>)"]],
    "taking_expectations": [
        ["(<c>)*Probability(<p>) <o> Expectation(<n>)/(<c2>)", ["Probability(<p>)", "Expectation(<n>)"]],
        ["Variance(<n>)*Expectation(<n2>) <o> <c>", ["Variance(<n>)", "Expectation(<n2>)"]],
    ],
    "probability_as_expectation": [["Probability(<p>)"]],
    "union_bound": [["Probability(<p>)", "Sum(Probability(<p2>), <r>)"]],
    "some_member": [["<x>", "<p>"]],
    "bounds_members": [["<x>"]],
    "bounds_member": [["<x>", "<e>"], ["Sup(F(h), (h, H))", "<n>"], ["Inf(inner(w, <v>), (w, W))", "<v2>"]],
    "best_bound": [["<x>", "<n>"]],
    "attained": [["<x>", "<p>"], ["<x>", "<x> < <n>"]],
    "approached": [["<x>", "Abs(x - <n>) <= <n2>", "x"], ["<x>", "x*(<n>) >= <n2>", "x"]],
    "vector_algebra": [
        ["<v> == <v2>", [["<c>", "<v3> == <v4>"]], ["x"]],
        ["(<v>)/x == (<c>)*(<v>)", [], ["x"]],
        ["(<c>)*(<v>) == (<c2>)*(<v2>)", [["<c>", "<v> == <v2>"]], []],
    ],
    "equal_inner_products": [["<v>", "<v2>"], ["z", "(<c>)*z"]],
    "bilinearity": [
        ["inner((<c>)*(<v>), <v2> + <v3>)", [["<c>", "<v>"]], [["1", "<v2>"], ["<c2>", "<v3>"]]],
        ["norm(<v> - (<v2>))**2", [["1", "<v>"], ["-1", "<v2>"]], [["1", "<v>"], ["<c>", "<v2>"]]],
    ],
    "triangle_inequality": [
        ["<v> - (<v2>)", [["<c>", "<v>"], ["-1", "<v2>"]]],
        ["(<c>)*(<v>)", [["<c>", "<v>"]]],
    ],
    "cauchy_schwarz_for_vectors": [["<v>", "<v2>"]],
    "square_of_a_vector": [[[["<c>", "<v>"], ["<n>", "<v2>"]]]],
    "inner_product_with_sum": [["<v>", "Sum(<v2>, <r>)"]],
    "norm_of_sum": [["Sum(<v>, <r>)"]],
    "inner_product_with_mean": [["<v>", "Expectation(<v2>)"]],
    "convex_support": [["Convex(phi)", "<n>", "<n2>"]],
    "convex_combination": [["Convex(phi)", "(<c>)*(<t>) + y*(<t2>)", [["<c>", "<t>"], ["y", "<t2>"]]]],
    "jensen_for_sums": [["Convex(phi)", "Sum(b[i]*(<t>), <r>)", "Sum(b[i], <r>)", "<t>"]],
    "order_of_summation": [
        ["Sum(Sum(<t>, (j, <e>, <e2>)), (i, 1, <e3>))", "Sum(Sum(<t>, (i, <e4>, <e3>)), (j, <e>, <e5>))"],
    ],
    "term_of_sum": [["Sum(<n>, <r>)", "<e>"]],
    "absolute_sum": [["Sum(<n>, <r>)"]],
    "cauchy_schwarz_for_sums": [
        ["Sum(<n>, <r>)", "Sum(<n2>, <r>)", "Sum(<n3>, <r>)"],
        ["Sum(<n>, <r>)", "Sum((<n>)**2, <r>)", "Sum(1, <r2>)"],
    ],
    "diagonal_of_sum": [["Sum(Sum(<t>, (j, <e>, <e2>)), (i, <e>, <e2>))"]],
    "empty_range": [["Sum(<t>, <r>)"], ["Product(<n>, <r>)"]],
    "written_out": [["Sum(<t>, <r>)", 2], ["Product(<n>, <r>)", 1]],
    "last_term": [["Sum(<t>, <r>)"], ["Product(<n>, <r>)"]],
    "split_range": [["Sum(<t>, <r>)", "<e>"], ["Product(<n>, <r>)", "<e>"]],
    "change_of_index": [["Sum(<t>, <r>)", 1, "<e>"], ["Sum(<t>, <r>)", -1, "<e>"]],
    "termwise": [
        ["Sum(<n>, <r>)", "Sum(<n2>, <r2>)", "'<o>"],
        ["Product(<n>, <r>)", "Product(<n2>, <r>)", "'<o>"],
    ],
    "sign_of_terms": [["Sum(<n>, <r>)", "'<o>"], ["Product(<n>, <r>)", "'<o>"]],
    "linearity_of_sums": [
        ["Sum((<c>)*(<t>), <r>)", [["<c>", "Sum(<t>, <r>)"]]],
        ["Sum(<n>, <r>)", [["<c>", "Sum(<n2>, <r2>)"]]],
    ],
    "telescoping": [
        ["Sum(<n>, <r>)", "<n2>", "'<o>"],
        ["Product(<n>, <r>)", "<n2>", "'<o>"],
        ["Sum(U[i + 1] - U[i], <r>)", "U[i]", "'=="],
    ],
    "product_as_exponential": [["Product(<n>, <r>)"]],
    "instance": [["ForAll(<p>, <r>)", "<e>"]],
    "substitution": [
        ["Expectation(X*(<n>)) <= <n>", "Expectation(X*(<n2>)) <= <n2>", "<n>", "<n2>"],
        ["Probability(X > <c>) < 1/2", "Probability(X > <c2>) < 1/2", "<c>", "<c2>"],
        ["Sup(<c>, <r>) > 0", "Sup(<c2>, <r>) > 0", "<c>", "<c2>"],
    ],
    "congruence": [
        ["F(<t>)", "F(<t2>)"],
        ["Variance(<n>)", "Variance(<n2>)"],
        ["Sum(X[i], <r>)", "Sum(X[i], <r2>)"],
    ],
}


def expanded(template, draw, chosen):
    def text(slot):
        if chosen is None or slot[0] not in chosen:
            drawn = expanded(draw.choice(GRAMMAR[slot[1]].split(" | ")), draw, None)
            return drawn if chosen is None else chosen.setdefault(slot[0], drawn)
        return chosen[slot[0]]

    return re.sub(r"<([a-z])\d?>", text, template)


def argument(template, draw, chosen):
    if not isinstance(template, str):
        return template if isinstance(template, int) else tuple(argument(t, draw, chosen) for t in template)
    source = expanded(template, draw, chosen)
    if source.startswith("Surely "):
        return call("Surely", parse(source.removeprefix("Surely "), DECLARED))
    return source[1:] if source.startswith("'") else parse(source, DECLARED)


def instances(name, count, kept=lambda premises: premises):
    """For each instance whose premises were met at some outcome: whether the conclusion holds there."""
    draw = random.Random(name)
    for _ in range(count):
        with suppress(ClaimError, Refused, Unclear):
            statement = state(name, argument(draw.choice(ARGUMENTS[name]), draw, {}))
            premises = kept(conjuncts(all_of(*statement.premises)))
            model = Total(draw)
            model.meets(premises, tries=8)
            for w in model.outcomes:
                if all(model.value(premise, {}, w) for premise in premises):
                    yield model.value(statement.conclusion, {}, w), statement, model.entries


@pytest.mark.parametrize("name", ARGUMENTS)
def test_the_premises_imply_the_conclusion_at_every_outcome(name):
    found = list(instances(name, 40 * SCALE))
    assert found, "the premises were never met"
    assert not [(statement, entries) for holds, statement, entries in found if not holds][:1]


@pytest.mark.parametrize(
    "name",
    ["orthogonal_terms", "uncorrelated_terms", "union_bound", "best_bound", "term_of_sum", "telescoping"],
)
def test_a_theorem_without_its_last_premise_is_caught(name):
    assert not all(holds for holds, *_ in instances(name, 300, lambda premises: premises[:-1]))


def test_each_theorem_of_these_areas_is_stated():
    areas = [
        "outcomes",
        "expectations",
        "independence",
        "probabilities",
        "suprema",
        "vectors",
        "convexity",
        "finite_sums",
    ]
    names = {name for name, schema in THEOREMS.items() if schema.__module__.rpartition(".")[2] in areas}
    assert names <= ARGUMENTS.keys()


def test_convergence_is_no_function_of_the_value():
    series, other = parse("Sum(X[i], (i, 1, oo))", DECLARED), parse("Y", DECLARED)
    indicator = call("Piecewise", 1, call("Converges", series), 0)
    with pytest.raises(Refused, match="more than a value"):
        state(
            "independent_functions",
            (call("Independent", series, other), call("Independent", indicator, other)),
        )


@pytest.mark.parametrize(
    ("name", "arguments", "needed"),
    [
        (
            "linearity_of_expectation",
            ["X - Y", [["1", "X"], ["-1", "Y"]]],
            ["Expectation(X)", "Expectation(Y)"],
        ),
        (
            "monotonicity_of_expectation",
            [[["1", "X"]], [["1", "Y"]], "'<="],
            ["Expectation(X)", "Expectation(Y)"],
        ),
        ("expectation_of_sum", ["Sum(X[i], (i, 1, n))"], ["Expectation(X[i])"]),
        ("dominated_expectation", ["X", "Y"], ["Expectation(Y)"]),
        ("absolute_expectation", ["X"], ["Expectation(X)"]),
        ("variance_by_moments", ["X"], ["Variance(X)", "Expectation(X**2)"]),
        ("cauchy_schwarz_in_expectation", ["X", "Y"], ["Expectation(X**2)", "Expectation(Y**2)"]),
        ("independent_product", ["X", "Y"], ["Expectation(X)", "Expectation(Y)"]),
        ("orthogonal_terms", ["Sum(X[i], (i, 1, n))"], ["Expectation(X[i]**2)"]),
        ("uncorrelated_terms", ["Sum(X[i], (i, 1, n))"], ["Expectation(X[i]**2)"]),
        ("taking_expectations", ["Expectation(X) >= 0", ["Expectation(X)"]], ["Expectation(X)"]),
        ("inner_product_with_mean", ["u", "Expectation(U)"], ["Expectation(U)"]),
        ("bounds_members", ["Sup(f(h), (h, H))"], ["Sup(f(h), (h, H))"]),
        ("bounds_member", ["Sup(a[i], (i, 1, oo))", "1"], ["Sup(a[i], (i, 1, oo))"]),
        ("approached", ["Sup(f(h), (h, H))", "x <= 1", "x"], ["Sup(f(h), (h, H))"]),
    ],
)
def test_what_no_finite_model_lacks_is_still_a_premise(name, arguments, needed):
    premises = all_of(*state(name, argument(arguments, None, {})).premises)
    assert [str(node.args[0]) for node in subterms(premises) if node.op == "Converges"] == needed
