"""The laws of expectation: what each concludes, what it asks for, and what it refuses."""

import pytest

import symbolic_dkl.core.theorems  # noqa: F401  (registers the theorems)
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.theorem import THEOREMS, state
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.core.syntax.terms import OO

NAMES = Declarations(integers=("n", "i", "N"), random=("X", "Y", "Z", "N", "s"))
TOTAL = "Sum(s[i], (i, 1, n))"


def read(source):
    if isinstance(source, tuple):
        return tuple(map(read, source))
    return source if source in ("<=", "!=", OO) else parse(source, NAMES)


def finite(*bodies):
    return [f"Converges(Expectation({body}))" for body in bodies]


@pytest.mark.parametrize(
    ("name", "args", "premises", "conclusion"),
    [
        (
            "linearity_of_expectation",
            ("Z", (("a", "X"), ("1", "b"))),
            [*finite("X"), "Surely(Z == a*X + b)"],
            "Expectation(Z) == a*Expectation(X) + b",
        ),
        (
            "monotonicity_of_expectation",
            ((("1", "X"),), (("2", "Y"),), "<="),
            [*finite("X", "Y"), "Surely(X <= 2*Y)"],
            "Expectation(X) <= 2*Expectation(Y)",
        ),
        (
            "expectation_of_sum",
            (TOTAL,),
            finite("s[i]"),
            f"Expectation({TOTAL}) == Sum(Expectation(s[i]), (i, 1, n))",
        ),
        ("dominated_expectation", ("X", "Y"), [*finite("Y"), "Surely(Abs(X) <= Y)"], *finite("X")),
        ("absolute_expectation", ("X",), finite("X"), "Abs(Expectation(X)) <= Expectation(Abs(X))"),
        (
            "variance_by_moments",
            ("X",),
            finite("X**2"),
            "Variance(X) == Expectation(X**2) - Expectation(X)**2",
        ),
        (
            "cauchy_schwarz_in_expectation",
            ("X", "Y"),
            finite("X**2", "Y**2"),
            "Expectation(X*Y)**2 <= Expectation(X**2)*Expectation(Y**2)",
        ),
        (
            "independent_functions",
            ("Independent(X, Y, Z)", "Independent(Z*X, exp(Y))"),
            ["Independent(X, Y, Z)"],
            "Independent(Z*X, exp(Y))",
        ),
        (
            "independent_product",
            ("X", "Y"),
            ["Independent(X, Y)", *finite("X", "Y")],
            "Expectation(X*Y) == Expectation(X)*Expectation(Y)",
        ),
        (
            "orthogonal_terms",
            (TOTAL,),
            [*finite("s[i]**2"), "Expectation(s[i]*s[i_]) == 0"],
            f"Expectation({TOTAL}**2) == Sum(Expectation(s[i]**2), (i, 1, n))",
        ),
        (
            "uncorrelated_terms",
            (TOTAL,),
            [*finite("s[i]**2"), "Expectation(s[i]*s[i_]) == Expectation(s[i])*Expectation(s[i_])"],
            f"Expectation({TOTAL}**2) == Sum(Expectation(s[i]**2) - Expectation(s[i])**2, (i, 1, n))"
            f" + Expectation({TOTAL})**2",
        ),
    ],
)
def test_what_a_law_asks_and_concludes(name, args, premises, conclusion):
    statement = state(name, read(args))
    assert conclusion in map(str, conjuncts(statement.conclusion))
    assert [premise for premise in premises if premise not in str(statement.premises)] == []


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("linearity_of_expectation", ("X*Y", (("X", "Y"),))),
        ("linearity_of_expectation", ("X", (("1", OO),))),
        ("monotonicity_of_expectation", ((("X", "Y"),), (("1", "0"),), "<=")),
        ("monotonicity_of_expectation", ((("1", "X"),), (("1", "0"),), "!=")),
        ("dominated_expectation", ("X", OO)),
        *(
            (name, (total,))
            for name in ("expectation_of_sum", "orthogonal_terms", "uncorrelated_terms")
            for total in ("Sum(s[i], (i, 1, N))", "Sum(s[i], (i, 1, oo))", "Product(s[i], (i, 1, n))")
        ),
        ("independent_functions", ("Independent(X, Y)", "Independent(X + Y, Y)")),
        ("independent_functions", ("Independent(X, Y)", "Independent(X, Z)")),
        ("independent_functions", ("Independent(X + Y, Z)", "Independent(X, Z)")),
        ("independent_functions", ("Independent(X, Y)", "Independent(s[X], Y)")),
        ("independent_functions", ("Independent(s[i], Y)", f"Independent({TOTAL}, Y)")),
        ("independent_functions", ("X > Y", "Independent(X, Y)")),
    ],
)
def test_what_a_law_refuses(name, args):
    assert name in THEOREMS
    with pytest.raises(Refused):
        state(name, read(args))
