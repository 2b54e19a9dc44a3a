import math
from fractions import Fraction

import pytest
import sympy
from core.term_grammar import DECLARED, LITERALS, NAMES, terms
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.printer import text
from symbolic_dkl.core.syntax.terms import call, subterms, var
from symbolic_dkl.language.sympy_terms import from_sympy, to_sympy

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
x, y, t = sympy.symbols("x y t")
i, j, n = sympy.symbols("i j n", integer=True)
f, a = sympy.Function("f"), sympy.IndexedBase("a")

algebra = st.recursive(
    st.sampled_from([var("x"), var("y"), *LITERALS]),
    lambda parts: st.one_of(
        st.builds(call, st.sampled_from(["add", "mul", "div", "Max"]), parts, parts),
        st.builds(call, st.just("mul"), parts, parts, parts),
        st.builds(call, st.sampled_from(["neg", "sqrt", "log"]), parts),
        st.builds(pow, parts, st.sampled_from([-2, -1, 0, 1, 2])),
    ),
    max_leaves=8,
)
OPERATIONS = {
    "add": lambda *values: sum(values),
    "mul": lambda *values: math.prod(values),
    "div": lambda p, q: p / q,
    "neg": lambda p: -p,
    "pow": pow,
    "Max": max,
    "sqrt": lambda p: Fraction(math.sqrt(p)),
    "log": lambda p: Fraction(math.log(p)),
}


def value(term, point):
    """The exact value, or None where there is none."""
    if not term.args:
        return point.get(term.name, term.value)
    values = [value(arg, point) for arg in term.args]
    try:
        return None if None in values else OPERATIONS[term.op](*values)
    except (ZeroDivisionError, ValueError):
        return None


@seeded
@given(algebra)
def test_the_round_trip_keeps_value_and_domain(term):
    back = from_sympy(to_sympy(term))
    for p in map(Fraction, (-2, -1, 0, 1, "1/3")):
        for q in map(Fraction, (-1, 0, 2)):
            assert value(back, {"x": p, "y": q}) == value(term, {"x": p, "y": q})


def without_arithmetic(term):
    arithmetic = ("add", "mul", "div", "neg", "pow", "num")
    return {(node.op, node.name, node.bound) for node in subterms(term) if node.op not in arithmetic}


@seeded
@given(terms())
def test_the_round_trip_keeps_every_operator_and_name(term):
    back = from_sympy(to_sympy(term), NAMES)
    assert (back.free, without_arithmetic(back)) == (term.free, without_arithmetic(term))


@pytest.mark.parametrize(
    "source",
    [
        "x/x - (y - y) + 0*log(x)",
        "a - 2*x/y*8.4",
        "-x*y + 1/2",
        "Max(y, x, 1) + Min(x, x) + exp(log(x)) + sqrt(x)**2",
        "y > 0 and log(y) > 0 or not (x == x)",
        "3 + log(1 + 1/10**15) <= 3",
        "Integral(Piecewise((1, t > 0), (1, True)), (t, 1, -oo))",
        "Subs(Derivative(x/x, x), x, 0)",
        "Limit(1/x, x, 0, '-') + Limit(1/n, n, oo) + Limit(x, x, 1)",
    ],
)
def test_nothing_is_evaluated_or_reordered(source):
    assert text(from_sympy(to_sympy(parse(source, DECLARED)), NAMES)) == source


@pytest.mark.parametrize(
    ("expr", "source"),
    [
        (x - 1, "x - 1"),
        (-x * y / 2, "-x*y/2"),
        (1 - 3 * x / (2 * y**2), "1 - 3*x/(2*y**2)"),
        (1 / sympy.sqrt(x), "1/sqrt(x)"),
        (-1 / x, "-1/x"),
        (sympy.Rational(-2, 3), "-2/3"),
        (x ** sympy.Rational(-3, 2), "1/x**(3/2)"),
        (sympy.log(x, 2, evaluate=False), "log(x)/log(2)"),
        (sympy.Limit(x, x, 0), "Limit(x, x, 0, '+')"),
        (sympy.Limit(x, x, 0, "+-"), "Limit(x, x, 0)"),
        (sympy.Limit(x, x, -sympy.oo), "Limit(x, x, -oo)"),
        (sympy.Sum(a[i, j], (j, 1, i), (i, 1, n)), "Sum(Sum(a[i, j], (j, 1, i)), (i, 1, n))"),
        (sympy.Sum(a[sympy.Idx("k")], (sympy.Idx("k"), 1, n)), "Sum(a[k], (k, 1, n))"),
        (sympy.Derivative(f(x, y), x, y), "Derivative(Derivative(f(x, y), x), y)"),
        (sympy.Subs(sympy.Derivative(f(t), t, 2), t, 0), "Subs(Derivative(Derivative(f(t), t), t), t, 0)"),
        (sympy.Subs(sympy.Integral(x, (t, 0, 1)), x, t), "Integral(t, (t_, 0, 1))"),
    ],
    ids=str,
)
def test_ordinary_sympy_reads_as_people_write_it(expr, source):
    assert text(from_sympy(expr)) == source


@pytest.mark.parametrize(
    ("expr", "message"),
    [
        (x + sympy.I, "I is outside"),
        (sympy.zoo, "zoo is outside"),
        (sympy.nan, "nan is outside"),
        (sympy.AccumBounds(0, 1), "AccumulationBounds is outside"),
        (sympy.zeta(x), "zeta is outside"),
        (x * 0.1, r"Rational\('0.1'\)"),
        (sympy.Integral(x, x), "needs both ends"),
        (sympy.Piecewise((1, x > 0)), "must be True"),
        (sympy.Derivative(f(x), (x, n)), "order"),
        (x + sympy.Symbol("x", positive=True), "two different symbols are named x"),
    ],
    ids=str,
)
def test_what_is_outside_the_language_is_named(expr, message):
    with pytest.raises(ClaimError, match=message):
        from_sympy(expr)


def test_evaluation_uses_assumptions_on_free_variables_only():
    assume = {var("x"): {"positive": True}}
    expr = to_sympy(
        parse("sqrt(x**2) + 0.5 + Integral(sqrt(x**2), (x, -1, 0))"), evaluate=True, assume=assume
    )
    assert expr.doit() == sympy.Symbol("x", positive=True) + 1


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        ("norm(u)", r"\left\lVert u \right\rVert"),
        ("Probability(X > 1)", r"\mathbb{P}\left[X > 1\right]"),
        ("Sup(h, (h, H))", r"\sup_{h \in H}\left(h\right)"),
        ("ForAll(k > 0, (k, 1, n))", r"\forall\, 1 \le k \le n :\ k > 0"),
        ("Convex(f)", r"f \text{ convex}"),
    ],
)
def test_our_own_classes_print(source, latex):
    expr = to_sympy(parse(source, DECLARED))
    assert (str(expr), sympy.latex(expr)) == (source, latex)


def test_substitution_respects_the_variable_of_a_supremum():
    supremum = to_sympy(parse("Sup(h*x, (h, H))"))
    h, z = sympy.symbols("h x", real=True)
    assert supremum.subs(h, 1) == supremum
    assert from_sympy(supremum.subs(z, h)).free >= {var("h")}
