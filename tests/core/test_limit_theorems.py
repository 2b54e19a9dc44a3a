"""Each theorem on limits and derivatives: what it concludes, what it asks for, and what it refuses."""

import pytest

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof, sequent, verify
from symbolic_dkl.core.semantics.meaning import converges, eventually, tends
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import all_of, eq
from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.core.syntax.terms import FALSE, ONE, OO, ZERO, bind, canonical, var


def read(source):
    return parse(source, Declarations(integers=("n", "k"), functions=("f",)))


def goes_to(limit, value):
    return tends(read(f"Limit({limit})"), OO if value == "oo" else -OO if value == "-oo" else read(value))


def near(formula, where):
    return eventually(read(f"Limit(0, {where})"), read(formula))


def has_value(slope, value):
    return all_of(converges(slope), eq(slope, read(value)))


LIMIT, SLOPE = read("Limit(f(x), x, 0)"), read("Subs(Derivative(f(x), x), x, a)")
INTEGER_AT_ZERO = bind("Limit", read("n"), read("n"), ZERO)
SLOPE_AT_INFINITY = bind("Derivative", var("x"), var("x"), OO)


def test_an_expansion_replays_under_its_conditions():
    goal, condition = goes_to("x**a*log(x), x, oo", "oo"), read("a > 0")
    step = Proof("apply", ("asymptotic_expansion", goal, 1, (condition,)), (Proof("assumption"),))
    assert verify(step, sequent(goal, condition)) == ()
    with pytest.raises(Refused):
        verify(step, sequent(goal))


@pytest.mark.parametrize(
    ("name", "args", "premises", "conclusion"),
    [
        (
            "asymptotic_expansion",
            (goes_to("Abs(x)/x, x, 0", "1"), 1, ()),
            [read("-1 == 1")],
            goes_to("Abs(x)/x, x, 0", "1"),
        ),
        ("asymptotic_expansion", (near("x**2 > 0", "x, 0"), 1, ()), [], near("x**2 > 0", "x, 0")),
        ("limit_value", (LIMIT, ONE), [tends(LIMIT, ONE)], has_value(LIMIT, "1")),
        (
            "two_sided_limit",
            (LIMIT, ONE),
            [goes_to(f"f(x), x, 0, {side!r}", "1") for side in "+-"],
            tends(LIMIT, ONE),
        ),
        ("limit_is_unique", (LIMIT, ONE, ZERO), [tends(LIMIT, ONE), tends(LIMIT, ZERO)], read("1 == 0")),
        ("limit_is_unique", (LIMIT, ONE, OO), [tends(LIMIT, ONE), tends(LIMIT, OO)], FALSE),
        (
            "limit_laws",
            (read("Limit(x/f(x), x, 0)"), (ZERO, read("b"))),
            [goes_to("x, x, 0", "0"), tends(LIMIT, read("b")), read("b != 0")],
            goes_to("x/f(x), x, 0", "0/b"),
        ),
        (
            "squeeze",
            (LIMIT, read("-x**2"), read("x**2"), ZERO),
            [near("-x**2 <= f(x) <= x**2", "x, 0"), goes_to("-x**2, x, 0", "0"), goes_to("x**2, x, 0", "0")],
            tends(LIMIT, ZERO),
        ),
        (
            "squeeze",
            (LIMIT, read("1/x**2"), ZERO, OO),
            [near("1/x**2 <= f(x)", "x, 0"), goes_to("1/x**2, x, 0", "oo")],
            tends(LIMIT, OO),
        ),
        (
            "limit_of_equal",
            (LIMIT, read("x"), ZERO),
            [near("f(x) == x", "x, 0"), goes_to("x, x, 0", "0")],
            tends(LIMIT, ZERO),
        ),
        (
            "change_of_variable",
            (goes_to("f(x), x, 0, '-'", "1"), read("Limit(1/n, n, oo)")),
            [goes_to("f(x), x, 0, '-'", "1"), goes_to("1/n, n, oo", "0"), near("1/n < 0", "n, oo")],
            goes_to("f(1/n), n, oo", "1"),
        ),
        (
            "consequence_nearby",
            (near("f(x) > 0", "x, oo"), (read("x > 1"),)),
            [near("x > 1", "x, oo"), bind("ForAll", var("x"), read("x <= 1 or f(x) > 0"))],
            near("f(x) > 0", "x, oo"),
        ),
        ("somewhere_nearby", (near("a > 0", "x, 0"),), [near("a > 0", "x, 0")], read("a > 0")),
        (
            "near_the_limit",
            (LIMIT, ONE, read("a"), ">"),
            [tends(LIMIT, ONE), read("1 > a")],
            near("f(x) > a", "x, 0"),
        ),
        (
            "near_the_limit",
            (LIMIT, OO, read("a"), "<"),
            [tends(LIMIT, OO), read("a + 1 < a")],
            near("f(x) < a", "x, 0"),
        ),
        (
            "differentiation",
            (slope := read("Subs(Derivative(Abs(x), x), x, a)"),),
            [read("a != 0")],
            has_value(slope, "a/Abs(a)"),
        ),
        (
            "derivative_from_quotient",
            (SLOPE, ONE),
            [goes_to("(f(x) - f(a))/(x - a), x, a", "1")],
            has_value(SLOPE, "1"),
        ),
        (
            "quotient_from_derivative",
            (SLOPE,),
            [converges(SLOPE)],
            tends(read("Limit((f(x) - f(a))/(x - a), x, a)"), SLOPE),
        ),
        (
            "derivative_of_equal",
            (SLOPE, read("x")),
            [read("f(a) == a"), near("f(x) == x", "x, a"), converges(read("Subs(Derivative(x, x), x, a)"))],
            has_value(SLOPE, "Subs(Derivative(x, x), x, a)"),
        ),
        (
            "chain_rule",
            (slope := read("Subs(Derivative(log(f(x)), x), x, a)"),),
            [read("f(a) > 0"), converges(SLOPE)],
            has_value(slope, "(1/f(a))*Subs(Derivative(f(x), x), x, a)"),
        ),
        (
            "derivative_of_sum",
            (slope := read("Derivative(Sum(log(x + k), (k, 1, n)), x)"),),
            [bind("ForAll", read("k"), read("1 > k or k > n or x + k > 0"))],
            has_value(slope, "Sum(1/(x + k), (k, 1, n))"),
        ),
        (
            "derivative_of_integral",
            (slope := read("Derivative(Integral(log(t), (t, 1, x)), x)"),),
            [read("x > 0"), converges(read("Integral(log(t), (t, 1, x))"))],
            has_value(slope, "1*log(x)*1"),
        ),
    ],
)
def test_statement(name, args, premises, conclusion):
    statement = state(name, args)
    assert list(map(canonical, statement.premises)) == list(map(canonical, premises))
    assert canonical(statement.conclusion) is canonical(conclusion)


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("asymptotic_expansion", (goes_to("x**a, x, oo", "oo"), 2, ())),
        ("asymptotic_expansion", (goes_to("1/x, x, 0", "oo"), 2, ())),
        ("asymptotic_expansion", (goes_to("x, x, oo", "0"), 2, ())),
        ("asymptotic_expansion", (goes_to("(1 - cos(x))/x**2, x, 0", "0"), 1, ())),
        ("asymptotic_expansion", (goes_to("x, x, 0", "0"), 10**6, ())),
        ("asymptotic_expansion", (near("x > 0", "x, 0"), 2, ())),
        ("asymptotic_expansion", (near("sin(1/x) != 0", "x, 0"), 2, ())),
        ("asymptotic_expansion", (tends(INTEGER_AT_ZERO, ZERO), 2, ())),
        ("asymptotic_expansion", (tends(SLOPE, ZERO), 2, ())),
        ("limit_value", (LIMIT, OO)),
        ("limit_value", (INTEGER_AT_ZERO, ONE)),
        ("limit_is_unique", (LIMIT, OO, OO)),
        ("limit_is_unique", (INTEGER_AT_ZERO, ZERO, ONE)),
        ("limit_laws", (LIMIT, (ZERO,))),
        ("limit_laws", (read("Limit(x*f(x), x, 0)"), (ZERO, OO))),
        ("squeeze", (INTEGER_AT_ZERO, ZERO, ZERO, ZERO)),
        ("two_sided_limit", (INTEGER_AT_ZERO, ZERO)),
        ("asymptotic_expansion", (tends(bind("Limit", var("x"), OO + 0, ZERO), OO), 1, ())),
        ("limit_of_equal", (SLOPE, ZERO, ZERO)),
        ("change_of_variable", (goes_to("f(n), n, oo", "0"), read("Limit(t, t, oo)"))),
        ("change_of_variable", (goes_to("f(x)*t, x, oo", "0"), read("Limit(t, t, oo)"))),
        ("change_of_variable", (tends(LIMIT, ZERO), INTEGER_AT_ZERO)),
        ("consequence_nearby", (eventually(INTEGER_AT_ZERO, FALSE), ())),
        ("somewhere_nearby", (near("x != 0", "x, 0"),)),
        ("somewhere_nearby", (eventually(INTEGER_AT_ZERO, FALSE),)),
        ("near_the_limit", (LIMIT, ONE, ONE, ">=")),
        ("near_the_limit", (LIMIT, ONE, read("x"), ">")),
        ("differentiation", (SLOPE,)),
        ("differentiation", (SLOPE_AT_INFINITY,)),
        ("derivative_from_quotient", (SLOPE, OO)),
        ("quotient_from_derivative", (SLOPE_AT_INFINITY,)),
        ("derivative_of_equal", (LIMIT, ZERO)),
        ("chain_rule", (SLOPE,)),
        ("derivative_of_sum", (read("Derivative(Sum(sin(k**2*x)/k**2, (k, 1, oo)), x)"),)),
        ("derivative_of_sum", (read("Derivative(Sum(k, (k, 1, floor(x))), x)"),)),
        ("derivative_of_sum", (read("Subs(Derivative(Sum(k*x**2, (k, 1, n)), x), x, k)"),)),
        ("derivative_of_integral", (read("Derivative(Integral(x*t, (t, 0, x)), x)"),)),
    ],
)
def test_refusal(name, args):
    with pytest.raises(Refused):
        state(name, args)
