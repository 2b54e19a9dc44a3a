"""Claim text: reading, printing, errors and limits."""

import re
from fractions import Fraction

import pytest
from core.term_grammar import DECLARED, terms
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import MAX_DEPTH, parse
from symbolic_dkl.core.syntax.printer import text

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=400)
WORDS = (
    "x n u f H 1 2.5 e oo + - * / ** ( ( ) ) [ ] , , < == and not True '+' "
    "log( Sum( Sup( ForAll( Limit( Derivative( Subs( Piecewise( Convex( norm("
)


@seeded
@given(terms())
def test_a_printed_term_reads_back_as_itself(term):
    assert parse(text(term), DECLARED) is term


@seeded
@given(terms(), st.data())
def test_damaged_text_is_refused_or_reads_back(term, data):
    pieces = re.findall(r"[\w.]+|\S", text(term))
    place = data.draw(st.integers(0, len(pieces) - 1))
    pieces[place : place + data.draw(st.integers(0, 2))] = [data.draw(st.sampled_from(["", *WORDS.split()]))]
    source = " ".join(pieces).replace("* *", "**").replace(" =", "=").replace("' ", "'").replace(" '", "'")
    try:
        read = parse(source, DECLARED)
    except ClaimError as error:
        assert "column" in str(error)
    else:
        assert parse(text(read), DECLARED) is read


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("ln(x^2) = 2*ln(x)", "log(x**2) == 2*log(x)"),
        ("0 < δ ≤ 1 − x·y", "0 < δ <= 1 - x*y"),
        ("\ufeffx\u00a0≥ π\r\n", "x >= pi"),
        ("e**x", "E**x"),
        ("x/x", "x/x"),
        ("2**-x**2", "2**(-x**2)"),
        ("a - (b - c)", "a - (b - c)"),
        ("max(abs(x), 1)", "Max(Abs(x), 1)"),
        ("Limit(1/x, x, 0, ‘+’)", "Limit(1/x, x, 0, '+')"),
        ("Derivative(x**3, x, 2)", "Derivative(Derivative(x**3, x), x)"),
        ("lambda*gamma*N*I", "lambda*gamma*N*I"),
    ],
)
def test_spellings(typed, printed):
    assert text(parse(typed)) == printed


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("8.4", "42/5"),
        ("-2**2", "-4"),
        ("2**3**2", "512"),
        ("8/4/2", "1"),
        ("1 - 2 - 3", "-4"),
        ("1.5e-3", "3/2000"),
    ],
)
def test_numbers_are_exact_and_bind_as_in_python(source, value):
    assert parse(source).value == Fraction(value)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("2x > 0", "a product needs `*`) before 'x' at column 2"),
        ("(x + 1", "expected ')', but the text ends at column 7"),
        ("x + > 1", "expected a number, a name or '(' at column 5"),
        ("sqr(x)", "unknown function sqr (did you mean sqrt?)"),
        ("n(n + 1)", "unknown function n"),
        ("|x|", "write Abs(x)"),
        ("x² > 0", "write a power as x**2"),
        (r"\log x", "looks like LaTeX"),
        ("log(x, 2)", "log cannot take"),
        ("Sum(k, k)", "Sum needs a range"),
        ("Sum(e, (e, 1, 2))", "e is a constant"),
        ("Piecewise((1, x > 0))", "must be True"),
        ("u + 1", "a sum cannot take the vector u"),
        ("Limit(1/n, n, -oo)", "the integer n can only tend to oo"),
        ("f + 1", "the function f needs arguments"),
        ("__import__('os')", "unexpected"),
    ],
)
def test_an_error_names_its_cause(source, message):
    with pytest.raises(ClaimError, match=re.escape(message)):
        parse(source, DECLARED)


@pytest.mark.parametrize(
    "source",
    [
        "9**9**9**9",
        "1e999999999999",
        "1e-999999",
        "(" * 20_000 + "x" + ")" * 20_000,
        "-" * 20_000 + "x",
        "not " * 20_000 + "x > 0",
        "x" + "/x" * 20_000,
        "-Sum(" * 200 + "k" + ", (k, 1, 2))" * 200,
        "Sum(" * 200 + "k" + ", (k, 1, 2))" * 200,
        "Piecewise((" * 200 + "1" + ", True))" * 200,
        "x + " * 30_000 + "x",
    ],
    ids=lambda source: source[:16],
)
def test_past_a_limit_the_text_is_refused(source):
    with pytest.raises(ClaimError, match="limit"):
        parse(source)


@pytest.mark.parametrize(
    "source",
    ["10**1206", "7" * 5000, "x + " * 5000 + "x", "log(" * (MAX_DEPTH - 1) + "x" + ")" * (MAX_DEPTH - 1)],
    ids=lambda source: source[:16],
)
def test_within_the_limits_it_is_read(source):
    assert text(parse(source)) == source


@pytest.mark.parametrize(
    "source",
    [
        "x**" * 55 + "x",
        "-" * 55 + "x",
        "not " * 55 + "x > 0",
        "Limit(sin(pi*n), n, +oo)",
        "Limit(n, n, (oo))",
    ],
    ids=lambda source: source[:16],
)
def test_what_was_read_still_reads_once_printed(source):
    term = parse(source, DECLARED)
    assert parse(text(term), DECLARED) is term
