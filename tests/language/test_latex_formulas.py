"""A formula by itself is read as its author meant it, or with a doubt, or is refused with the reason."""

import pytest

from symbolic_dkl.language.latex.errors import Malformed, Unreadable
from symbolic_dkl.language.latex.formulas import Declaration, Notation, Written, name_of
from symbolic_dkl.language.latex.tokens import tokenize

KINDS = {"integer": "N", "function": "G", "vector": "uv", "random": "XY"}


def read(source, *others):
    tokens = tokenize(source)
    declared = [Declaration(kind, name, True) for kind, names in KINDS.items() for name in names]
    (reading,) = Notation([tokens, *map(tokenize, others)], declared, is_strict=True).read(tokens)
    written = Written([reading.term], [reading])
    written.doubts += [*reading.doubts, *written.opaque.values()]
    return written


def table(text):
    return [tuple(cell.strip() for cell in line.split(" :: ")) for line in text.strip().splitlines()]


READINGS = r"""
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
A \cdot B = B \cdot A :: A*B == B*A
|C| \le C :: Abs(C) <= C
x^2 != -1 :: x**2 != -1
n!= 6 :: factorial(n) == 6
H(c) \cdot z = b :: H(c)*z == b
A x = b, A > 0 :: A*x == b and A > 0
\frac{LR}{2} = \frac{RL}{2} :: L*R/2 == R*L/2
0 < δ ≤ 1 :: 0 < delta <= 1
a, b > 0, c \in (0, 1] :: a > 0 and b > 0 and 0 < c <= 1
x \in [1, \infty) \text{ or } x \in \mathbb{Z} :: 1 <= x or floor(x) == x
a_i > 0, \quad \forall i = 1, \dots, n :: ForAll(a[i] > 0, (i, 1, n))
g \text{ is convex} \land g(x + y) > 0 :: Convex(g) and g(x + y) > 0
w_{t+1} = w_t - \eta u :: w[t + 1] == w[t] - eta*u
AB = BA :: A @ B == B @ A
H(c)z = b :: H(c) @ z == b
(A + B)^2 = A^2 + 2AB + B^2 :: (A + B)**2 == A**2 + 2*(A @ B) + B**2
Mx - b = 0 :: norm(M @ x - b) == 0
c = H^{-1} g :: c == Inverse(H) @ g
(I - \eta H) z = c :: (Identity() - eta*H) @ z == c
g_{B_t}(x) + g_{t + 1}(x) :: g(B[t], x) + g(t + 1, x)
x^T y + T :: inner(x, y) + T
[x]_+ :: Max(x, 0)
\operatorname{sign}(x) :: sign(x)
\mathrm{tr} A :: Trace(A)
\hat{R} + R_{hat} :: R_hat + R_sub_hat
\bar{x} - \overline{x} :: x_bar - x_bar
E[X] :: Expectation(X)
A^\top u :: Transpose(A) @ u
\sup_{0 \le x \le 1} x :: Sup(x, (x, 0 <= x <= 1))
\sup_{h \in H} Z_h :: Sup(Z(h), (h, H))
\lim_{n \to \infty} a_n :: Limit(a[n], n, oo)
z_{1 - \alpha} :: z(1 - alpha)
\|u\|_1 :: norm(u, 1)
\|x - a g\| :: norm(x - a*g)
\|Au\| :: norm(A @ u)
u^\top A u :: inner(u, A @ u)
\mathbf{A}\mathbf{B} :: A_bold @ B_bold
\mathbb{E}[X \mid Y] :: Expectation(X, Y)
\mathbb{E}[X | Y] :: Expectation(X, Y)
\mathbb{E}[X \bar{X}] :: Expectation(X*X_bar)
x^{(t)} :: x(t)
c + a_1 + a_2 + \dots + a_n - d :: c + Sum(a[i], (i, 1, n)) - d
1 + \frac12 + \cdots + \frac1n :: 1 + Sum(1/i, (i, 2, n))
2 (1 - a_{i+1}) \cdots (1 - a_r) c :: 2*Product(1 - a[j], (j, i + 1, r))*c
\max(a_1, \dots, a_n) :: Sup(a[i], (i, 1, n))
\int_0^b x \, dx - [x^2]_0^b :: Integral(x, (x, 0, b)) - (b**2 - 0**2)
1\!\!1_{\{x > 0\}} + {\rm I\!E}[X] + 1{,}000 :: Piecewise((1, x > 0), (0, True)) + Expectation(X) + 1000
"""
DOUBTS = r"""
\ln|C| \le n :: the size of a set
\sup_{h \in H} |a - b| :: may depend on a bound variable
\lim_{t \to 0} w :: may depend on a bound variable
\frac{d}{dt} (x^2) :: may depend on a bound variable
\sup_{x \in C} (x_1 + x) :: x_{1}
\|u\|^2 - u_1^2 :: unrelated
\sum_{i \ge 1} a_i :: taken to be infinite
|||u||| :: triple
P(A) :: a probability
\sin^{-1} x :: \sin^{- 1}
\Phi(x) :: normal distribution
O(n) :: O (n)
\{x\} :: \{x\}
\sum_i a_i :: the range of i
\mathbb{E}_X[XY] :: \mathbb{E}_{X}
"""
REFUSALS = r"""
\sum_{i=1}^n q^\alpha_i = 1 :: a label or a power
\theta^0 :: a label or a power
K^\infty :: a label or a power
R^{emp} :: a label or a power
A^c :: a label or a power
\hat{Q}^m :: a label or a power
\ln c \prod_{i=1}^n a_i :: `\ln x y` is ambiguous
g(t + dt) - g(t) :: a differential
e = y - z :: a variable or the constant
\exp(e) \le e_1 + e_2 :: a variable or the constant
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
d^{\mathbf{k}} :: a label or a power
{a + b}^2 :: as typeset
g(x + y) :: a function's value or a product
h(x) + h :: a function's value or a product
\sup_{g \in H} g(x + y) :: a function's value or a product
x^{k+1} - x^k :: a label or a power
\prod_{i=1}^r a_i^2 (\sum_{i=1}^r a_i)^3 :: `\prod (a b)`
Regret :: \mathrm{Regret}
2 KL :: \mathrm{KL}
x > 0 or x \le 0 :: \text{or}
\sum_{s=1}^t f(x_s) - f(x^*) :: `\sum (a + b)` or `(\sum a) + b`
\sum_{i=1}^n a_i / \sum_{i=1}^n b_i :: `\sum (a / b)`
\prod_{i=1}^n a_i c :: `\prod (a b)`
2\max_{j \in [m]} a_j + c :: `\max (a + b)`
\max_{j \in [m]} \sum_{i=1}^n a_{ij} + c :: `\max (a + b)`
\ln \sum_{i=1}^n a_i / n :: `\sum (a b)`
x^+ :: a label or a power
e^{i\pi} :: complex
x +_2 y :: out of place
\int_0^1 x :: differential
\frac{dy}{dx} :: a derivative or a quotient
\mathbb{E}[Z] :: declare the random names
\mathbb{E} X + Y :: [X + Y]
\mathbb{E}(X - 1)^2 :: ambiguous
x + \foo :: `\foo` is unknown
n (n - 1) \cdots (n - k) :: leaves terms out
a_1 + a_3 + \dots + a_n :: leaves terms out
a_t \cdots a_s :: leaves terms out
c - a_1 + \dots + a_n :: leaves terms out
x + :: ends where
(x :: not closed
9^{9^{9^9}} :: digits
"""


@pytest.mark.parametrize(("source", "plain"), table(READINGS))
def test_a_formula_is_read_as_meant(source, plain):
    assert read(source).texts == [plain]


@pytest.mark.parametrize(("source", "doubt"), table(DOUBTS))
def test_a_reading_that_may_be_too_general_says_so(source, doubt):
    assert doubt in " ".join(read(source).doubts)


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
    declared = read(r"\sum_{t=1}^{T-1} \|g_t\| \sum_{k=1}^{a+b} k").declarations
    assert (declared["integers"], declared["vectors"]) == (["T"], ["g"])


def test_a_gradient_and_the_arguments_of_its_function_are_vectors():
    assert read(r"f(y) \le f(x - \eta \nabla f(x))").declarations["vectors"] == ["nabla_f", "x", "y"]


def test_a_hypothesis_shows_that_a_name_is_a_factor():
    assert read("g(1 - x)", "g > 0").texts == ["g*(1 - x)"]


def test_a_declared_name_is_spelled_as_in_a_formula():
    assert name_of(r"\hat{\lambda}_{max}") == "lam_hat_max"


@pytest.mark.parametrize("opener", ["(", "{", r"\ln", "-", "x^{", r"\sqrt", r"\sum_{i=1}^n", r"\forall x:"])
def test_deep_nesting_is_refused(opener):
    with pytest.raises(Unreadable, match="limit"):
        read(f"{opener} " * 400 + "x")


def test_deeply_nested_integrals_are_refused():
    with pytest.raises(Unreadable, match="limit"):
        read(r"\int_0^1 " * 400 + "x" + " dx" * 400)
