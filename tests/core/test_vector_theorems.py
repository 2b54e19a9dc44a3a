"""What the theorems about vectors state, and the side conditions that they keep."""

import pytest

import symbolic_dkl.core.theorems  # noqa: F401
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.core.syntax.terms import OO

DECLARED = Declarations(integers=("i", "n"), vectors=("u", "v", "z", "x", "U"), random=("U",))


def read(source):
    if isinstance(source, tuple):
        return tuple(map(read, source))
    return parse(source, DECLARED) if isinstance(source, str) else source


def stated(name, *args):
    statement = state(name, read(args))
    return [str(premise) for premise in statement.premises], str(statement.conclusion)


def test_a_quotient_is_opened_only_for_a_divisor_that_is_shown_not_to_vanish():
    assert stated("vector_algebra", "a*(u/a) == u", (), ("a",))[0][0] == "a != 0"
    assert len(stated("vector_algebra", "a*(u/a) == u", (), ("a",))[0]) == 2
    # Otherwise u/a is a vector of its own, and the coefficient of u is 1.
    premises = state("vector_algebra", read(("a*(u/a) == u", (), ()))).premises
    assert [premise.args[0].value for premise in premises] == [None, 1]
    assert 1 in [p.args[0].value for p in state("vector_algebra", read(("0*(u/0) == u", (), ()))).premises]


def test_the_equations_that_are_combined_are_premises():
    known, *weights = state("vector_algebra", read(("u == v", (("1", "norm(u - v) == 0"),), ()))).premises
    assert known is read("norm(u - v) == 0")
    assert [weight.args[0].value for weight in weights] == [0, 0]


def test_coordinates_must_be_shown_to_be_right():
    assert stated("bilinearity", "inner(u, v)", (("a", "z"),), (("1", "z"),)) == (
        ["u == a*z", "v == z"],
        "inner(u, v) == a*norm(z)**2",
    )
    assert stated("triangle_inequality", "u", (("a", "v"),)) == (["u == a*v"], "norm(u) == Abs(a)*norm(v)")
    assert stated("triangle_inequality", "u", (("a", "v"), ("-1", "z")))[1] == (
        "norm(u) <= Abs(a)*norm(v) + norm(z)"
    )


def test_what_holds_for_every_gram_matrix():
    assert stated("cauchy_schwarz_for_vectors", "u", "v") == ([], "Abs(inner(u, v)) <= norm(u)*norm(v)")
    assert stated("square_of_a_vector", (("a", "u"),)) == ([], "a*a*norm(u)**2 >= 0")


def test_the_arbitrary_vector_is_a_new_one():
    assert stated("equal_inner_products", "z", "u")[0] == ["ForAll(inner(z_, z) == inner(z_, u), z_)"]


def test_a_vector_that_goes_into_a_sum_keeps_its_own_index():
    _, conclusion = stated("inner_product_with_sum", "x[i]", "Sum(x[i], (i, 1, n))")
    assert conclusion.endswith("== Sum(inner(x[i], x[i_]), (i_, 1, n))")


def test_series_and_expectations_must_exist():
    series = "Sum(x[i], (i, 1, oo))"
    assert stated("inner_product_with_sum", "u", series)[0] == [f"Converges({series})"]
    assert stated("norm_of_sum", series)[0] == ["Converges(Sum(norm(x[i]), (i, 1, oo)))"]
    assert stated("inner_product_with_mean", "u", "Expectation(U)")[0] == ["Converges(Expectation(U))"]


@pytest.mark.parametrize(
    "use",
    [
        ("vector_algebra", "norm(u) == 1", (), ()),
        ("vector_algebra", "u == v", (("1", "norm(u - v) >= 0"),), ()),
        ("vector_algebra", "u == v", (("u", "a == b"),), ()),
        ("vector_algebra", "oo*u == oo*u", (), ()),
        ("bilinearity", "norm(u)**3", (("1", "u"),), (("1", "u"),)),
        ("bilinearity", "inner(u, v)", (), (("1", "v"),)),
        ("triangle_inequality", "u", (("u", "1"),)),
        ("square_of_a_vector", ((OO, "u"),)),
        ("cauchy_schwarz_for_vectors", "a", "b"),
        ("inner_product_with_sum", "u", "Expectation(U)"),
        ("norm_of_sum", "Sum(x[i], (i, oo, 1))"),
        ("inner_product_with_mean", "U", "Expectation(U)"),
        ("inner_product_with_mean", "u", "-U"),
    ],
    ids=str,
)
def test_it_refuses(use):
    with pytest.raises(Refused):
        stated(*use)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("u == 0", "norm(u) == 0"),
        ("0 != u", "norm(u) != 0"),
        ("u != v", "norm(u - v) != 0"),
        ("Expectation(U) == 0", "norm(Expectation(U)) == 0"),
    ],
)
def test_comparison_with_the_zero_vector(written, meant):
    assert read(written) is read(meant)


@pytest.mark.parametrize("written", ["u == 1", "u >= 0", "u != a"])
def test_no_other_number_is_a_vector(written):
    with pytest.raises(ClaimError, match="the vector u"):
        read(written)
