"""The theorems of equality, algebra, monotonicity, the function table and evaluation."""

import pytest

from symbolic_dkl.core.algebra.smt import ENGINES, Problem
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.meaning import converges, tends
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.core.syntax.terms import body_at

DECLARED = Declarations(integers=("n", "m", "N"), functions=("f", "g"), random=("X", "Y", "N"))


def read(arg):
    """Text is a term, unless it is in a list."""
    if isinstance(arg, tuple):
        return tuple(map(read, arg))
    return parse(arg, DECLARED) if isinstance(arg, str) else arg[0] if isinstance(arg, list) else arg


def stated(name, *args):
    return state(name, read(args))


DIVERGENT, CONVERGENT = read("Integral(1/t, (t, 0, 1))"), read("Integral(c, (t, 0, 1))")
NO_LIMIT, LIMIT = read("Limit(sin(t), t, oo)"), read("Limit(c, t, oo)")
# The instance, its premises and its conclusion.
STATEMENTS = [
    (("reflexivity", "1/x"), [], "1/x == 1/x"),
    (("substitution", "x < x*y", "x < z*y", "x", "z"), ["x == z", "x < x*y"], "x < z*y"),
    (
        ("substitution", converges(CONVERGENT), converges(read("Integral(d, (t, 0, 1))")), "c", "d"),
        ["c == d", converges(CONVERGENT)],
        converges(read("Integral(d, (t, 0, 1))")),
    ),
    (("congruence", "f(x, y)", "f(z, y)"), ["x == z"], "f(x, y) == f(z, y)"),
    (("instance", "ForAll(k < y, (k, 1, oo))", "n"), ["ForAll(k < y, (k, 1, oo))", "1 <= n"], "n < y"),
    (("simplification", "x*y/x", ["expanded"], ("x != 0",)), ["x != 0"], "x*y/x == y"),
    (("rearrangement", "x*y < x", ["factored"], ["forward"], ("x < 0",)), ["x < 0", "x*y < x"], "y - 1 > 0"),
    (("rearrangement", "x + 1 < 1", ["cleared"], ["backward"], ()), ["x < 0"], "x + 1 < 1"),
    (("arithmetic", "x**2 > 1", ("x > 1",), (), ["nlsat"]), ["x > 1"], "x**2 > 1"),
    (("arithmetic", "exp(x) > -1", ((["axiom"], ["exp.positive"], ("x",)),), (), ["smt"]), [], "exp(x) > -1"),
    (("arithmetic", "2*n != 1", (), (), ["integers"]), [], "2*n != 1"),
    (("axiom", ["exp.sum"], ("v", "u", "z")), [], "z != v + u or exp(z) == exp(v)*exp(u)"),
    (("evaluation", "log(2) < 7/10", 64), [], "log(2) < 7/10"),
    (("bounds", "log(x) > 0", ("x > 2",)), ["x > 2"], "log(x) > 0"),
    (
        ("monotone_function", "log(x)", "log(y)"),
        ["x > 0", "y > 0"],
        "x < y and log(x) < log(y) or x == y and log(x) == log(y) or x > y and log(x) > log(y)",
    ),
    (
        ("monotone_function", "erfc(x)", "erfc(y)"),
        ["True", "True"],
        "y < x and erfc(x) < erfc(y) or y == x and erfc(x) == erfc(y) or y > x and erfc(x) > erfc(y)",
    ),
]


@pytest.mark.parametrize(("instance", "premises", "conclusion"), STATEMENTS, ids=lambda v: str(v)[:30])
def test_statement(instance, premises, conclusion):
    statement = stated(*instance)
    assert (statement.premises, statement.conclusion) == (read(tuple(premises)), read(conclusion))


REFUSED = {
    "another difference": ("substitution", "x < 1", "y < 2", "x", "y"),
    "a bound name": ("substitution", "Integral(t, (t, 0, 1)) > 0", "Integral(0, (t, 0, 1)) > 0", "t", "0"),
    "a captured name": ("substitution", "ForAll(x > 0, t)", "ForAll(t > 0, t)", "x", "t"),
    "oo for an end": ("substitution", "Sum(1, (k, 1, n)) > 0", "Sum(1, (k, 1, oo)) > 0", "n", "oo"),
    "the value of a divergent integral": (
        *("substitution", converges(CONVERGENT), converges(DIVERGENT), DIVERGENT, CONVERGENT),
    ),
    "the value of a missing limit": (
        *("substitution", tends(LIMIT, read("c")), tends(NO_LIMIT, read("c")), NO_LIMIT, LIMIT),
    ),
    "one value of a convex function": ("substitution", "Convex(f)", "Convex(g)", "f(0)", "g(0)"),
    "one outcome in a mean": ("substitution", "Expectation(X) > 0", "Expectation(1) > 0", "X", "1"),
    "one outcome in a chance": ("substitution", "Probability(c > 0) > 0", "Probability(X > 0) > 0", "c", "X"),
    "one outcome in independence": ("substitution", "Independent(X, Y)", "Independent(X, X)", "Y", "X"),
    "two functions": ("congruence", "f(x)", "g(x)"),
    "two variables": ("congruence", "x", "y"),
    "two arities": ("congruence", "Min(x, y)", "Min(x, y, z)"),
    "two bodies": ("congruence", "Integral(t, (t, 0, 1))", "Integral(0, (t, 0, 1))"),
    "two bound names": ("congruence", "Integral(t, (t, 0, 1))", "Integral(t, (s, 0, 1))"),
    "two sides": ("congruence", "Limit(t/Abs(t), t, 0, '+')", "Limit(t/Abs(t), t, 0, '-')"),
    "an infinite end": ("congruence", "Integral(t, (t, 0, b))", "Integral(t, (t, 0, oo))"),
    "two means": ("congruence", "Expectation(X)", "Expectation(Y)"),
    "not universal": ("instance", "Sum(k, (k, 1, 2))", "1"),
    "a real for an integer": ("instance", "ForAll(k**2 >= k, (k, 0, 1))", "1/2"),
    "oo for a point": ("instance", "ForAll(Integral(1, (s, 0, t)) == t, t)", "oo"),
    "a random point in a mean": ("instance", "ForAll(Expectation(t) == t, t)", "X"),
    "induction on a real": ("induction", "x >= 0", "x", "0"),
    "induction from a real": ("induction", "n >= 0", "n", "1/2"),
    "induction from itself": ("induction", "n >= 0", "n", "n"),
    "induction on a random integer": ("induction", "Expectation(N) == N", "N", "0"),
    "oo is simplified": ("simplification", "oo - oo", ["expanded"], ()),
    "a formula is simplified": ("simplification", "x > 0", ["expanded"], ()),
    "an unknown form": ("simplification", "x", ["pretty"], ()),
    "a condition that is a number": ("simplification", "x", ["expanded"], ("x",)),
    "oo is rearranged": ("rearrangement", "x < oo", ["cleared"], ["forward"], ()),
    "a missing reason": ("arithmetic", "x**2 > 1", (), (), ["nlsat"]),
    "a lemma without its premise": (
        *("arithmetic", "x > 0", ((["bounds"], "x > 0", ("x > 1",)),), (), ["nlsat"]),
    ),
    "an opaque square": ("arithmetic", "x**2 >= 0", (), ("x**2",), ["nlsat"]),
    "a malformed reason": ("arithmetic", "True", (3,), (), ["nlsat"]),
    "an unknown engine": ("arithmetic", "True", (), (), ["skip"]),
    "an unknown axiom": ("axiom", ["exp.negative"], ("x",)),
    "an axiom at oo": ("axiom", ["exp.positive"], ("-oo",)),
    "two monotone functions": ("monotone_function", "exp(x)", "log(x)"),
    "not monotone": ("monotone_function", "cosh(x)", "cosh(y)"),
    "not powers": ("monotone_power", "x*2", "y*2"),
    "unrelated powers": ("monotone_power", "x**a", "y**b"),
    "a false formula": ("evaluation", "log(2) > 7/10", 64),
    "too few bits": ("evaluation", "log(1 + 1/10**40) + pi <= pi", 64),
    "an undefined value": ("evaluation", "0*log(0) == 0", 64),
    "an open formula": ("evaluation", "x*0 == 0", 64),
    "oo is evaluated": ("evaluation", "1 < oo", 64),
    "too weak a bound": ("bounds", "log(x) > 0", ("x >= 1",)),
    "a bound outside the domain": ("bounds", "sqrt(x) >= 0", ()),
    "oo is bounded": ("bounds", "x < oo", ("x < 1",)),
    "a slope in an integer": ("mean_value", "n", "n", "0", "1", ["<"]),
    "a slope in a random name": ("mean_value", "X", "X", "0", "1", ["<"]),
    "an end that moves": ("mean_value", "x", "x", "0", "x", [">"]),
    "an end at oo": ("mean_value", "x", "x", "0", "oo", [">"]),
    "not a sign": ("mean_value", "x", "x", "0", "1", ["!="]),
    "an unknown slope": ("mean_value", "f(x)", "x", "0", "1", [">"]),
    "concave in an integer": ("concave_function", "-n**2", "n", "0", "1", "0"),
    "concave up to a moving end": ("concave_function", "-x**2", "x", "0", "x", "0"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    with pytest.raises(Refused):
        stated(*REFUSED[name])


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "goal",
    [
        *("x/x == 1", "0/x == 0", "1/0 == 2/0", "x*x**-1 == 1", "sqrt(x) >= 0", "sqrt(x)**2 == x"),
        *("(x**(1/3))**3 == x", "x**(-1/2) > 0", "x != 0 or x**0 == 0", "x <= 0 or x >= 1", "floor(x) == x"),
        *("ceiling(x) == floor(x) + 1", "n/2 <= 0 or n/2 >= 1", "2**n <= 0 or 2**n >= 1", "x < oo"),
        # Each of these would follow if the encoding contradicted itself at an undefined point.
        *("1/x == y or x != 0", "sqrt(x) == y or x >= 0", "x**(-1/2) == y or x != 0", "x**-2 == y or x != 0"),
    ],
)
def test_z3_knows_nothing_of_undefined_values(goal, engine):
    assert Problem(read(goal), (), (), engine).solve(10**6, 10)[0] != "unsat"


def follows(goal, *facts):
    return Problem(goal, facts, (), "smt").solve(10**6, 10)[0] == "unsat"


def premises_hold(statement):
    """A universal premise is taken at an arbitrary point."""
    parts = (part for premise in statement.premises for part in conjuncts(premise))
    return all(follows(body_at(p, p.bound) if p.op == "ForAll" else p) for p in parts)


@pytest.mark.parametrize(
    ("instance", "consequence"),
    [
        (("mean_value", "x**3", "x", "0", "2", [">"]), "2**3 > 0**3"),
        (("mean_value", "Abs(x)", "x", "-1", "0", ["<"]), "Abs(0) < Abs(-1)"),
        (("concave_function", "-x**2", "x", "-1", "2", "0"), "-(-1)**2 <= -0**2 or -2**2 <= -0**2"),
        (("monotone_power", "2**x", "2**y"), "x >= y or 2**x < 2**y"),
        (("monotone_power", "2**-pi", "3**-pi"), "pi <= 0 or 3**-pi < 2**-pi"),
    ],
)
def test_true_instance(instance, consequence):
    statement = stated(*instance)
    assert premises_hold(statement)
    assert follows(read(consequence), statement.conclusion)


@pytest.mark.parametrize(
    "instance",
    [
        ("mean_value", "x", "x", "1", "0", [">="]),
        ("mean_value", "x", "x", "1", "1", [">"]),
        ("mean_value", "-1/x", "x", "-1", "1", [">"]),
        ("mean_value", "floor(x)", "x", "0", "1", ["=="]),
        ("mean_value", "Piecewise((x, x < 1), (-1, True))", "x", "0", "1", [">"]),
        ("mean_value", "0**x", "x", "0", "1", ["=="]),
        ("concave_function", "Abs(x)", "x", "-1", "1", "0"),
        ("concave_function", "Max(x, -x)", "x", "-1", "1", "0"),
        ("concave_function", "x**2", "x", "-1", "1", "0"),
        ("concave_function", "-x**2", "x", "-1", "1", "2"),
        ("monotone_power", "(-2)**2", "1**2"),
        ("monotone_power", "0**-1", "1**-1"),
        ("monotone_power", "0**1", "0**2"),
        ("monotone_function", "sqrt(-1)", "sqrt(1)"),
    ],
    ids=str,
)
def test_a_false_instance_has_a_false_premise(instance):
    assert not premises_hold(stated(*instance))


def test_induction_needs_a_start_a_base_and_a_step():
    statement = stated("induction", "n > m", "n", "3")
    start, base, step = statement.premises
    assert (start, base, statement.conclusion) == read(("n >= 3", "3 > m", "n > m"))
    assert body_at(step, read("n")) is read("n < 3 or n <= m or n + 1 > m")


def test_a_limit_may_be_exchanged_as_a_value():
    statement = stated("substitution", tends(LIMIT, LIMIT), tends(LIMIT, read("c")), LIMIT, "c")
    assert statement.conclusion is tends(LIMIT, read("c"))


def test_what_a_lemma_trusts_is_passed_on():
    lemma = (["evaluation"], "pi > 3", 64)
    assert set(stated("arithmetic", "pi > 2", (lemma,), (), ["nlsat"]).trusts) == {"arb", "z3"}
