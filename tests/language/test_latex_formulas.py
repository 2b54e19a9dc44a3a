"""A formula is read as its author meant it, or refused with the reason."""

import pytest

from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.language.latex.errors import Malformed, Unreadable
from symbolic_dkl.language.latex.formulas.formula import Scope, read_expression, read_formula, read_name
from symbolic_dkl.language.latex.tokens import tokenize

DECLARED = Declarations(integers=("N",), functions=("G",), vectors=("u", "v"), random=("X", "Y"))


def read(source, reader=read_expression):
    tokens = tokenize(source)
    scope = Scope(DECLARED, tokens)
    return reader(tokens, scope), scope.declared


def table(text):
    return [tuple(cell.strip() for cell in line.split(" :: ")) for line in text.strip().splitlines()]


EXPRESSIONS = r"""
\gamma(1 - K) + n(a - b)^2 + l(\ln m) + A[8.4 + x] :: gamma*(1 - K) + n*(a - b)**2 + l*log(m) + A*(8.4 + x)
F(x + y) + \phi(-1) :: F(x + y) + phi(-1)
\sum_{k \ge 1} \frac{1}{k^2} :: Sum(1/k**2, (k, 1, oo))
\underset{h \in H}{\max} \exp\mathopen{}(G(h))\mathclose{} :: Sup(exp(G(h)), (h, H))
\ln|\bar{\mathcal{H}}| + dt + d :: log(size_H_cal_bar) + d*t + d
\|x - \eta g\| + \|\Pi_C(y) - x\| :: norm(x - eta*g) + norm(Pi_C(y) - x)
\frac12 x + .5 - 8.40 :: 1/2*x + 0.5 - 8.40
-2ab/c \cdot d :: -2*a*b/c*d
4lenA :: 4*l*E*n*A
\sqrt2 x + \sqrt[4]{x} + \sqrt[3]{2} :: sqrt(2)*x + x**(1/4) + 2**(1/3)
\sqrt[3]{x} :: Piecewise((x**(1/3), x >= 0), (-(-x)**(1/3), True))
\max_{j \in [m]} \sum_{i=1}^n a_j + b_i :: Sup(Sum(a[j] + b[i], (i, 1, n)), (j, 1, m))
\exp\Big(-\frac{t^2}{2}\Big) \exp\{x\} :: exp(-(t**2/2))*exp(x)
\bigl| |a| - |b| \bigr| + ||a| - b| + |a||b| :: Abs(Abs(a) - Abs(b)) + Abs(Abs(a) - b) + Abs(a)*Abs(b)
\lceil \log_2 n \rceil + \log\log n + \log^2 n :: ceiling(log(n)/log(2)) + log(log(n)) + log(n)**2
d \log m \log x^2 + \ln(x)/n :: d*log(m)*log(x**2) + log(x)/n
{n \choose k} + \binom nk n! :: binomial(n, k) + binomial(n, k)*factorial(n)
n(n + 1) + N(1 - x) + R^2(1 + x) :: n*(n + 1) + N*(1 - x) + R**2*(1 + x)
K(x, y) + g(x) - g(x + y) + G(x + y)^2 + \Gamma(x) :: K(x, y) + g(x) - g(x + y) + G(x + y)**2 + gamma(x)
\hat R_S + x^* + x'' + d_{\max} + \mathcal{F} F :: R_hat_S + x_star + x_prime_prime + d_max + F_cal*F
\mathrm{Regret}_T + \ln|\mathcal{H}| :: Regret_T + log(size_H_cal)
ε · λ − \epsilon :: varepsilon*lam - epsilon
(1 - \gamma) \gamma^t :: (1 - gamma)*gamma**t
V_1 + V_2 :: V_1 + V_2
V_1 - V_{T+1} + V_{\max} + W_T :: V[1] - V[T + 1] + V_max + W[T]
\sum_{i=1}^n \sum_{j \in [m]} a_{ij} :: Sum(Sum(a[i, j], (j, 1, m)), (i, 1, n))
\sum_{t=1}^T f_t(x_t) - f_t(x^*) :: Sum(f(t, x[t]) - f(t, x_star), (t, 1, T))
\sum_{i=1}^n a_i - 2\sum_{i=1}^n b_i :: Sum(a[i], (i, 1, n)) - 2*Sum(b[i], (i, 1, n))
\sum_{0 \le i < n} (a_i - b) + c :: Sum(a[i] - b, (i, 0, n - 1)) + c
\max_{1 \le j \le m} a_j + \sup_{h \in \mathcal{H}} G_h :: Sup(a[j], (j, 1, m)) + Sup(G(h), (h, H_cal))
\int_0^1 t e^{-t} \,\mathrm{d}t + d t :: Integral(t*E**(-t), (t, 0, 1)) + d*t
\int_0^1 \int_0^x x + y \,dy\,dx :: Integral(Integral(x + y, (y, 0, x)), (x, 0, 1))
\int\limits_1^d \frac{dx}{x} :: Integral(1/x, (x, 1, d))
\lim_{x \to 0^+} x \ln x :: Limit(x*log(x), x, 0, '+')
\frac{d}{dx} \sin x :: Derivative(sin(x), x)
\begin{cases} x, & x \ge 0 \\ -x, & \text{if } x < 0. \end{cases} :: Piecewise((x, x >= 0), (-x, True))
\mathbb{1}\{x > 0\} :: Piecewise((1, x > 0), (0, True))
\|x - y\|_2^2 + ||z|| + 2a^\top b :: norm(x - y)**2 + norm(z) + 2*inner(a, b)
u^T v + u \cdot v + (1 - x)^T :: inner(u, v) + inner(u, v) + (1 - x)**T
\langle \nabla f(x), x - x^* \rangle + f(x) :: inner(nabla_f(x), x - x_star) + f(x)
\|w - \eta u\| :: norm(w - eta*u)
\mathbb{E}[X^2] - \mathbb{E}[X]^2 :: Expectation(X**2) - Expectation(X)**2
\Pr[|X| > t] + \mathrm{Var}(X_1) :: Probability(Abs(X) > t) + Variance(X_1)
\operatorname{\mathbb{E}} X + 1 :: Expectation(X) + 1
\mathbb{E} \max_{j \in [m]} X_j :: Expectation(Sup(X[j], (j, 1, m)))
"""
FORMULAS = r"""
A \cdot B = B \cdot A :: A*B == B*A
|C| \le C :: Abs(C) <= C
x^2 != -1 :: x**2 != -1
n!= 6 :: factorial(n) == 6
H(c) \cdot z = b :: H(c)*z == b
A x = b, A > 0 :: A*x == b and A > 0
\frac{LR}{2} = \frac{RL}{2} :: L*R/2 == R*L/2
0 < δ ≤ 1 :: 0 < delta <= 1
a, b > 0, c \in (0, 1] :: a > 0 and b > 0 and (0 < c <= 1)
x \in [1, \infty) \text{ or } x \in \mathbb{Z} :: 1 <= x or floor(x) == x
a_i > 0, \quad \forall i = 1, \dots, n :: ForAll(a[i] > 0, (i, 1, n))
g \text{ is convex} \land g(x + y) > 0 :: Convex(g) and g(x + y) > 0
w_{t+1} = w_t - \eta u :: w[t + 1] == w[t] - eta*u
"""
REFUSALS = r"""
AB = BA :: a matrix or a number
H(c)z = b :: a matrix or a number
q(M)z = 0 :: a matrix or a number
\sum_{i=1}^n q^\alpha_i = 1 :: a power or a label
\ln|C| \le n :: the size of a set
(A + B)^2 = A^2 + 2AB + B^2 :: a matrix or a number
Mx - b = 0 :: a matrix or a number
c = H^{-1} g :: a matrix or a number
(I - \eta H) z = c :: a matrix or a number
\theta^0 :: a power or a label
K^\infty :: a power or a label
R^{emp} :: a power or a label
A^c :: a power or a label
\hat{Q}^m :: a power or a label
\ln c \prod_{i=1}^n a_i :: `\ln x \prod y` is ambiguous
\sup_{h \in H} |a - b| :: how it depends on `h`
\lim_{t \to 0} w :: how it depends on `t`
\frac{d}{dt} (x^2) :: how it depends on `t`
\sup_{x \in C} (x_1 + x) :: a component of `x`
\|u\|^2 - u_1^2 :: a component of `u`
\sum_{i \ge 1} a_i :: finitely many or a series
g(t + dt) - g(t) :: a differential
P(A) :: a probability
g_{B_t}(x) + g_{t + 1}(x) :: not known to be an integer
e = y - z :: the constant or a variable
\exp(e) \le e_1 + e_2 :: the constant or a variable
\pi \le 1 :: the constant or a variable
\ln(x)^p :: `(\ln(x))^p` or `\ln(x^p)`
\ln l/n :: `\ln(x/y)` or `\ln(x)/y`
\log 2n :: `\log(x y)` or `\log(x) y`
\exp{a + b} :: in brackets
1/2n :: `a/(bc)` or `(a/b) c`
2\frac{1}{2} :: 2 + \frac{1}{2}
1e-3 :: 10^{-3}
x^10 :: only the first digit
\max\{1,000\} :: thousands
n!! :: double factorial
\sin^{-1} x :: inverse function
d^{\mathbf{k}} :: a power or a label
x^{(t)} :: member
x^T y + T :: a transpose or a power
[x]_+ :: positive part
{a + b}^2 :: braces are not typeset
g(x + y) :: a product or a function's value
h(x) + h :: a product or a function's value
\sup_{g \in H} g(x + y) :: cannot be a function
\Phi(x) :: unless you declare it
x^{k+1} - x^k :: a power or an iterate
\prod_{i=1}^r a_i^2 (\sum_{i=1}^r a_i)^3 :: `\prod (a b)`
O(n) :: order of growth
\operatorname{sign}(x) :: outside the language
\mathrm{tr} A :: an operator or a product
Regret :: \mathrm{Regret}
2 KL :: \mathrm{KL}
x > 0 or x \le 0 :: \mathrm{or}
\hat{R} + R_{hat} :: would both be R_hat
\bar{x} - \overline{x} :: would both be x_bar
E[X] :: \mathbb{E}
\sum_{s=1}^t f(x_s) - f(x^*) :: `\sum (a + b)` or `(\sum a) + b`
\sum_{i=1}^n a_i / \sum_{i=1}^n b_i :: `\sum (a / b)`
\prod_{i=1}^n a_i c :: `\prod (a b)`
2\max_{j \in [m]} a_j + c :: `\max (a + b)`
\max_{j \in [m]} \sum_{i=1}^n a_{ij} + c :: `\max (a + b)`
\ln \sum_{i=1}^n a_i / n :: `\sum (a b)`
A^\top u :: a matrix or a number
\{x\} :: a set or a part
x^+ :: a new name
e^{i\pi} :: complex
x +_2 y :: with a script
\sum_i a_i :: both its ends
\sup_{0 \le x \le 1} x :: range of integers
\sup_{h \in H} Z_h :: depends on the bound variable `h`
\lim_{n \to \infty} a_n :: depends on the bound variable `n`
z_{1 - \alpha} :: not known to be an integer
\int_0^1 x :: differential
\frac{dy}{dx} :: a derivative or a quotient
\|u\|_1 :: Euclidean
\|x - a g\| :: declare which names are vectors
\|Au\| :: a matrix
u^\top A u :: no matrices
\mathbf{A}\mathbf{B} :: a vector or a matrix
\mathbb{E}[Z] :: declare the random names
\mathbb{E}[X \mid Y] :: conditioning
\mathbb{E}[X | Y] :: condition after a bar
\mathbb{E}_X[XY] :: one source of several
\mathbb{E} X + Y :: [X + Y]
\mathbb{E}(X - 1)^2 :: ambiguous
\mathbb{E}[X \bar{X}] :: X_bar is not
x + \foo :: `\foo` is unknown
x + :: ends where
(x :: not closed
9^{9^{9^9}} :: digits
"""


@pytest.mark.parametrize(("source", "plain"), table(EXPRESSIONS))
def test_an_expression_is_read_as_meant(source, plain):
    term, declared = read(source)
    assert term is parse(plain, declared)


@pytest.mark.parametrize(("source", "plain"), table(FORMULAS))
def test_a_formula_is_read_as_meant(source, plain):
    term, declared = read(source, read_formula)
    assert term is parse(plain, declared)


@pytest.mark.parametrize(("source", "reason"), table(REFUSALS))
def test_a_doubtful_form_is_refused(source, reason):
    with pytest.raises(Unreadable) as refusal:
        read(source)
    assert reason in str(refusal.value)


@pytest.mark.parametrize(("source", "offset"), [(r"1 + \frac{1}", 4), ("x^2^3", 3), ("1 + {x", 4), ("x}", 1)])
def test_what_tex_rejects_is_malformed(source, offset):
    with pytest.raises(Malformed) as fault:
        read(source)
    assert fault.value.offset == offset


def test_only_certain_sorts_are_inferred():
    _, declared = read(r"\sum_{t=1}^{T-1} \|g_t\| \sum_{k=1}^{a+b} k")
    assert (declared.integers, declared.vectors) == (("N", "T"), ("u", "v", "g"))


def test_a_gradient_and_the_arguments_of_its_function_are_vectors():
    _, declared = read(r"f(y) \le f(x - \eta \nabla f(x))", read_formula)
    assert set(declared.vectors) == {"u", "v", "nabla_f", "x", "y"}


def test_a_hypothesis_shows_that_a_name_is_a_factor():
    goal, given = tokenize("g(1 - x)"), tokenize("g > 0")
    assert read_expression(goal, Scope(DECLARED, goal, given)) is parse("g*(1 - x)")


def test_a_declared_name_is_spelled_as_in_a_formula():
    assert read_name(tokenize(r"\hat{\lambda}_{max}")) == "lam_hat_max"


@pytest.mark.parametrize("opener", ["(", "{", r"\ln", "-", "x^{", r"\sqrt", r"\sum_{i=1}^n", r"\forall x:"])
def test_deep_nesting_is_refused(opener):
    with pytest.raises(Unreadable, match="limit"):
        read(f"{opener} " * 400 + "x")


def test_deeply_nested_integrals_are_refused():
    with pytest.raises(Unreadable, match="limit"):
        read(r"\int_0^1 " * 400 + "x" + " dx" * 400)
