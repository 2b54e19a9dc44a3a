"""A formula of a document is read under what the rest of the document shows."""

import pytest
from language.test_latex_formulas import table

from symbolic_dkl.language.latex import layout
from symbolic_dkl.language.latex.formulas import Notation, assemble
from symbolic_dkl.language.latex.tokens import tokenize


def readings(row):
    """Of the last formula of the row, as a step."""
    *others, source = row.split(" ;; ")
    (step,) = layout.steps(source)
    return Notation(map(tokenize, (*others, source))).read_step(step)


def claim(row):
    first = readings(row)[0]
    return assemble(first.term, first.given, [first]).claim


def fact(source):
    return Notation([tokenize(source)]).read(tokenize(source))[0]


GOALS = r"""
\sum_{d=0}^{d_0} a_d + \sum_{d=d_0}^{d_1} a_d > 0 :: Sum(a[d], (d, 0, d_0)) + Sum(a[d], (d, d_0, d_1)) > 0
\sum_{i=1}^n b_i ;; \sum_i a_i \le n \max_i a_i :: Sum(a[i], (i, 1, n)) <= n*Sup(a[i], (i, 1, n))
\sum_{i=1}^n b_i ;; \sum_{i=1}^m c_i ;; \sum_i a_i > 0 :: Sum(a[i], (i, all_i)) > 0
\sup_{\|v - v^*\|_1 \le t} L(v) \le 1 :: Sup(L(v), (v, norm(v - v_star, 1) <= t)) <= 1
u \in \mathbb{R}^d ;; \|u\|^2 = \sum_{i=1}^d u_i^2 :: norm(u)**2 == Sum(entry(u, i)**2, (i, 1, d))
u \in \mathbb{R}^d ;; \|u\|^2 = \sum_{i=1}^n u_i^2 :: norm(u)**2 == Sum(u_[i]**2, (i, 1, n))
H \in \mathbb{R}^{n \times n} ;; H_{ij} ;; H_{11} = \det H :: entry(H, 1, 1) == Determinant(H)
\mathbf{1}_n^\top \mathbf{1}_n = n :: inner(Ones(n), Ones(n)) == n
x + O(h) - O(h) = y + O(h) :: x + O(h) - O_(h) == y + O(h)
\sum_{i=1}^n (a_i + O(1)) = n (b + O(1)) :: Sum(a[i] + O(1, i), (i, 1, n)) == n*(b + O_(1))
a \in O(n) :: Lesssim(a, n)
\Pr[\bar A] = 1 - \Pr[A] :: Probability(not (A == 1)) == 1 - Probability(A == 1)
\Pr[C_t^c] \le \Pr[C_t] :: Probability(not (C_t == 1)) <= Probability(C_t == 1)
I_{\{x > 0\}} \le I_{[a, b]}(x) :: Piecewise((1, x > 0), (0, True)) <= Piecewise((1, a <= x <= b), (0, True))
\|\Delta \theta\| \le 1 :: norm(theta_change) <= 1
\beta^{t+1} = \beta^t - 1 ;; \beta^t \le \beta^0 :: beta[t] <= beta[0]
\gamma^{t+1} = \gamma \gamma^t :: gamma**(t + 1) == gamma*gamma**t
\sum_{h=1}^H Q_h^k \le 1 :: Sum(Q(h, k), (h, 1, H)) <= 1
\lambda_i > 0 ;; \sum_{i=1}^n \lambda_i^k \le 1 :: Sum(lam[i]**k, (i, 1, n)) <= 1
\min_w \|w - w_t\| = 0 :: Inf(norm(w - w_t), (w, w == w)) == 0
f(y) - f(x) = \int_x^y f'(t) dt :: f(y) - f(x) == Integral(Derivative(f(t), t), (t, x, y))
f' \in F ;; f(y) = \int_x^y f'(t) dt :: f(y) == Integral(f_prime(t), (t, x, y))
\mathrm{kl}[q \| p] = \mathrm{kl}(q \| p) :: kl(q, p) == kl(q, p)
\|y\| = 1 ;; K(x, y) \le K(x, x) + K(y, y) :: K(x, y) <= K(x, x) + K(y, y)
f \in H_0 ;; \|f\|_{H_0}^2 = \langle f, f \rangle_{H_0} :: norm(f)**2 == inner(f, f)
\sigma_{\max}(A) \le \mathrm{tr}(\mathrm{diag}(v)) :: norm(A) <= Trace(diag(v))
x^{k+1} = x^k - g ;; x^T A x \ge 0 :: inner(x, A @ x) >= 0
\sum_{\mathbf{x} \in X} w^{\mathbf{x}} = 1 :: Sum(w(member(x_bold)), (x_bold, X)) == 1
\mathbf{1}_{A_s} \le \frac{n}{2} \cdot :: Piecewise((1, A_s == 1), (0, True)) <= n/2
\langle g, x \rangle \le \|g\|_* \|x\| :: inner(g, x) <= dual_norm(any_norm, g)*any_norm(x)
x(0) = 1 ;; \frac{d}{dt}(t x) = x :: Derivative(t*x_(t), t) == x
\mathbb{E}_{S \sim P}[L(S) + z_1 z_i] = 0 :: Expectation(L(S) + z(1, S)*z(i, S), (S, P)) == 0
\sum_{i \in [n] \setminus S} a_i > 0 :: Sum(a[i], (i, Complement(Integers(1, n), S))) > 0
\Pr[\overline{C(t)}] > 0 :: Probability(not (C(t) == 1)) > 0
\mathcal{T}(V + U) = \mathcal{T} V + \mathcal{T}(U) :: T_cal(V + U) == T_cal(V) + T_cal(U)
(\mathcal{T}^\pi V)(s) = \mathcal{T}^\pi V(s) :: value(T_cal(pi_, V), s) == value(T_cal(pi_, V), s)
\sum_{i: d_i > 0} 1/d_i > 0 :: Sum(Piecewise((1/d[i], d[i] > 0), (0, True)), (i, all_i)) > 0
f(w) > 0 ;; f^{r+1} \le f^r - 1 :: f[r + 1] <= f[r] - 1
Q > 0 ;; Q^\pi \le 1 :: Q(pi_) <= 1
a^m a^n = a^{m+n} :: a**m*a**n == a**(m + n)
u > 0 ;; \delta < 1 ;; u^k - u^* \le \delta^k :: u(k) - u_star <= delta**k
x^{k+1} = x^k - g ;; \min_x \|x - x^k\| = 0 :: Inf(norm(x_ - x[k]), (x_, x_ == x_)) == 0
\tau > 0 ;; \tau^{(i+1)} > n^{(1 - \alpha)}/n :: tau[i + 1] > n**(1 - alpha)/n
a_i > 0 ;; \tilde{a}_i > 0 ;; \tilde{a}_i^L > 0 :: a_tilde(i, L) > 0
\det I_1 = \det I_d :: Determinant(I[1]) == Determinant(Identity(d))
\det \mathcal{I} = 1 :: Determinant(I_cal) == 1
\frac{1}{T}.2K \le .5 :: 1/T*2*K <= 0.5
\det U \prod_{t=1}^n a_t > 0 :: Determinant(U)*Product(a[t], (t, 1, n)) > 0
\frac{d\rho + n}{d\rho} > 1 :: (d*rho + n)/(d*rho) > 1
\mathbb{V}\mathrm{ar}(X) \le \lambda_{\max}(A + B) :: Variance(X) <= lambda_max(A + B)
\|A\|_{HS} \ge \|A\|_{op} :: norm(A, 'fro') >= norm(A)
\|u\| ;; \|S^* S f\| = \|(u \otimes f) f\| :: norm(Transpose(S) @ S @ f) == norm(outer(u, f) @ f)
\sigma > 0 ;; \sigma(x) > 0 ;; \sigma^2 (a + b) > 0 :: sigma**2*(a + b) > 0
\hat{\mathbb{E}}[X Y] = \mathbb{P}(y \mid x) :: E_bb_hat(X*Y) == P_bb(y, x)
\sum_{a \in \mathcal{A}} q(a) ;; \sum_{a'} r(a') > 0 :: Sum(r(a_prime), (a_prime, A_cal)) > 0
\sum_{j \ne i, k} 1 > 0 :: Sum(Piecewise((1, j != i and j != k), (0, True)), (j, all_i)) > 0
x \in \mathbb{R}^d ;; \sum_{i=1}^d \nabla_i f(x) = 0 :: Sum(entry(nabla_f(x), i), (i, 1, d)) == 0
c(e, d) ;; d \le 2e :: d <= 2*e_
V(y) = \int_x^y V'(s) \, ds :: V(y) == Integral(V_prime(s), (s, x, y))
h(0) = 1 ;; \int_0^1 g(h) \, dy = g(h) :: Integral(g(h), (y, 0, 1)) == g(h)
"""
RANDOM = r"""
P(|x_i| > \tau) \le E[x_i^2]/\tau^2 :: x_i
\mathbb{E}_\sigma \|\sum_{i=1}^n \sigma_i x_i\|^2 = \sum_{i=1}^n \|x_i\|^2 :: sigma
\mathbb{E}_\xi [\xi x_{t+1}] = x_{t+1} \mathbb{E}_\xi [\xi] :: given x xi
\mathbb{E}[\sup_{f \in \mathcal{F}} Z_f] \le 1 :: Z
\Pr[C] = \Pr[C]^2 :: C
\mathbb{E}[W \mid c] = \mathbb{E}[W] :: W given
\mathbb{E}[g(x_t) \mid x_t] = \nabla f(x_t) :: g x_t
\mathbb{E}[Z W] \le Z \mathbb{E}[W] :: W Z
\mathbb{E}[a_i W] \le a_i \mathbb{E}[W] :: W
\mathbb{E}[A_t + B_t] = \mathbb{E}[A_t] + B_t :: A_t B_t
U \le \mathbb{E}[V] + t ;; \mathbb{E}[U W] \le 1 :: U W
U \ge \mathbb{E}[V] ;; \mathbb{E}[U W] \le 1 :: W
D = G - \mathbb{E}[G] ;; \mathbb{E}[D W] \le 1 :: D W
\mathbb{E}[\mathrm{Reg}(T) + X_{\max} + \mathrm{kl}(p, q)] \le 1 :: Reg X_max
\mathbb{E}[W \mid i = 1] = \mathbb{E}[W] :: W i
x_{t+1} = x_t - \eta g_t ;; \mathbb{E} f(x_{t+1}) \le f(x_t) ;; \mathbb{E}[x_t g_t] = 0 :: g x
N = \sum_{t=1}^T X_t ;; \mathbb{E}[X_t] = 1 ;; \sum_{i=1}^N a_i ;; \mathbb{E}[N W] = 1 :: N W
"""
DESCENT = r"\mathbb{E}_t[g_t] = \nabla f(x_t) ;; \mathbb{E}_t f(x_{t+1}) \le f(x_t) ;; "


@pytest.mark.parametrize(("row", "goal"), table(GOALS))
def test_a_step_is_read_as_meant(row, goal):
    assert str(claim(row).goal) == goal


@pytest.mark.parametrize(("row", "names"), table(RANDOM))
def test_what_may_be_random_is(row, names):
    assert sorted(claim(row).record()["random"]) == names.split()


@pytest.mark.parametrize(
    ("row", "given"),
    [
        (DESCENT + r"\mathbb{E}_t \langle x_t, g_t \rangle = \|x_t\|", ["Known(x[t], F_cal_E[t])"]),
        (DESCENT + r"\mathbb{E}_t \|x_{t+1}\| = \|x_{t+1}\|", []),
        (r"\mathbb{E}_t [a_t b_t] = a_t b_t", []),
        (r"\|x\|_{V^{-1}} \le \|x\|_A", ["PD(V)", "PSD(A)"]),
        (r"\|g\|_* \le 1", ["Norm(any_norm)"]),
        (r"\mathbb{E}_\mu[a_k N_k] = a_k \mathbb{E}_\mu[N_k]", ["Known(a_k, given)"]),
        (r"E_\mu[\sum_{k=1}^n a_k N_k(T)] = \sum_{k=1}^n a_k", ["ForAll(Known(a[k], given), k)"]),
        (
            r"E_{h \sim Q}[Q(h) P(h)] = \mathrm{KL}(Q \| P)",
            ["KL(Q_, P_) == Expectation(log(Q(h)/P(h)), (h, Q_))"],
        ),
        (r"E_{h \sim Q}[Q(h) P(h)] = E_{h \sim P}[1]", []),
        (r"E_{a \sim Q}[r(a)] = \sum_{a \in B} Q(a) r(a)", []),
        (
            r"E_{a \sim Q}[r(a)] = \sum_{a \in A} Q(a)",
            ["Expectation(r(a), (a, Q)) == Sum(Q_(a_)*r(a_), (a_, A))"],
        ),
        (r"\|u\|_{\mathrm{TV}} \le 1", ["Norm(Lambda(v, any_norm(space, v)))"]),
        (r"a_j \le \max_i a_i", ["card(all_i) >= 1", "Member(j, all_i)"]),
        (r"u, v \in \mathbb{R}^d ;; \sum_{j=1}^d u_j v_j ;; |u_j v_j| \le \|u\| \|v\|", ["j >= 1", "j <= d"]),
    ],
)
def test_notation_grants_no_more_than_it_says(row, given):
    assert [*map(str, claim(row).given)] == given


def test_what_holds_for_every_index_holds_for_the_entries_in_range():
    bound, goal = r"\forall i: |x_i| \le 1", r"\|x\|_1 \le d"
    paper = Notation(map(tokenize, (r"x \in \mathbb{R}^d", r"\sum_{i=1}^d x_i", bound, goal)))
    given, step = (paper.read(tokenize(one))[0] for one in (bound, goal))
    (found,) = assemble(step.term, [given.term], [given, step]).claim.given
    assert str(found) == "ForAll(Abs(entry(x, i)) <= 1, (i, 1, d))"


def test_a_minimiser_is_no_worse_than_any_other_point():
    parts = [*map(str, fact(r"g \in \arg\min_{h \in H} L(h)").term.args)]
    assert parts == ["Member(g, H)", "ForAll(L(g) <= L(h), (h, H))", "L(g) == Inf(L(h), (h, H))"]


def test_a_minimiser_over_a_set_can_be_a_hypothesis():
    reading = fact(r"g = \arg\min_{h \in H} L(h)")
    assert str(assemble(reading.term.args[1], [reading.term.args[0]], [reading]).claim.goal) == "Member(g, H)"


def test_equal_optima_are_a_condition_on_the_objectives_in_a_step_only():
    source = r"\arg\min_x f(x) = \arg\max_y g(y)"
    assert str(claim(source).goal) == "ForAll(ForAll(f(x) - f(x_) == g(x_) - g(x), x_), x)"
    assert fact(source).term.args[0].args[0].name.startswith("argmin")


def test_an_order_of_growth_inside_a_fact_is_of_no_use_elsewhere():
    assert fact(r"a = b^{1 + O(h)}").lost
    assert fact(r"a = b \pm c").lost and fact(r"a = b + \text{const}").lost
    assert not fact(r"a = b + O(h)").lost
