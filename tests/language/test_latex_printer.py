"""LaTeX says what was written, and two different terms never look the same."""

import itertools

import pytest

from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.core.syntax.terms import call, var
from symbolic_dkl.language.latex.printer import to_latex
from symbolic_dkl.language.latex.spelling import customary, spelled

DECLARED = Declarations(functions=("f", "risk"), vectors=("u", "v"), random=("X", "Y"))


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        ("x/x + 0", r"\frac{x}{x} + 0"),
        ("n*(n + 1)", r"n \cdot (n + 1)"),
        ("f(n + 1)", "f(n + 1)"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}"),
        ("x*2", r"x \cdot 2"),
        ("q**T*r", r"q^{T} \cdot r"),
        ("a - (b - c) + -2*x", "a - (b - c) + (-2 x)"),
        ("(-x)**2 != -x**2", r"(-x)^{2} \ne -x^{2}"),
        ("0 < delta <= 1", r"0 < \delta \le 1"),
        ("log(x)**2 + exp(x)**y", r"\log^{2}(x) + (\exp(x))^{y}"),
        ("factorial(n + 1)*gamma(gamma)", r"(n + 1)! \Gamma(\gamma)"),
        ("Sum(x[k] + 1, (k, 1, n))", r"\sum_{k = 1}^{n} (x_{k} + 1)"),
        ("Sum(k, (k, 1, n))*c", r"\left(\sum_{k = 1}^{n} k\right) c"),
        ("Sup(h, (h, H)) + 1", r"\left(\sup_{h \in H} h\right) + 1"),
        ("Integral(1 + t, (t, 0, oo))", r"\int_{0}^{\infty} (1 + t) \, \mathrm{d}t"),
        ("Limit(x, x, a + 1, '+')", r"\lim_{x \to (a + 1)^{+}} x"),
        ("Derivative(x**2, x)", r"\frac{\mathrm{d}}{\mathrm{d}x} (x^{2})"),
        ("inner(u, v) <= norm(u)", r"\langle u, v \rangle \le \lVert u \rVert"),
        ("Probability(X > 1) <= Expectation(X)", r"\mathbb{P}(X > 1) \le \mathbb{E}[X]"),
        ("ForAll(x[i] > 0, (i, 1, n))", r"\forall i \in \{1, \dots, n\} \colon x_{i} > 0"),
        ("Convex(risk)", r"\operatorname{risk} \text{ is convex}"),
        ("Independent(X, Y)", r"X, Y \text{ are independent}"),
        (
            "Piecewise((1, x > 0), (0, True))",
            r"\begin{cases} 1 & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}",
        ),
    ],
)
def test_it_is_typeset_as_written(source, latex):
    assert to_latex(parse(source, DECLARED)) == latex


def test_different_terms_have_different_latex():
    forms = ["({}) + y", "y - ({})", "({})*y", "y*({})", "({})/y", "-({})", "({})**2", "factorial({})"]
    forms += ["Sum({}, (k, 1, n))", "Limit({}, x, 0)", "Integral({}, (t, 0, 1))", "Derivative({}, x)"]
    terms = {parse(a.format(b.format(c.format("x")))) for a, b, c in itertools.product(forms, repeat=3)}
    assert len({to_latex(term) for term in terms}) == len(terms)


def test_different_functions_and_names_have_different_latex():
    calls = [call(name, *[var("x")] * (entry.arity or 2)) for name, entry in FUNCTIONS.items()]
    assert len(set(map(to_latex, calls))) == len(calls)
    names = ["lam", "lambda", "eps", "epsilon", "varepsilon", "x1", "x_1", "x_", "_x", "x_hat", "x_hat_1"]
    assert len(set(map(spelled, names))) == len(names)


@pytest.mark.parametrize(
    ("source", "latex"),
    [
        ("eps + dmax + x1", r"\varepsilon + d_{\mathrm{max}} + x_{1}"),
        ("eps + varepsilon", r"\mathit{eps} + \varepsilon"),
        ("x_1 + x[1]", r"\mathit{x\_1} + x_{1}"),
    ],
)
def test_customary_spellings_never_merge_names(source, latex):
    assert to_latex(parse(source), customary(parse(source))) == latex
