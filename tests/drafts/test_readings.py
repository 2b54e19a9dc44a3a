r"""Each draft proves its last step with the left choice in `«a¦b»`, and must not with the right one."""

import pytest
from support import twins

from symbolic_dkl.core.kernel.certificate import replay

NO_MISREADING = {
    "the value at an iterate": r"Let $«f > 0$¦f^r = f(w^r)$». \[ f^r f^{r+1} = f^{r+1} f^{r-1} f \]",
    "an iterate": r"Let $\theta > 0$«¦ and $\theta^{t+1} = \theta^t - g$». \[ \theta^{t+1} \ge 0 \]",
    "a name that is never alone": r"Let $t \ge 1$. \[ «2^{t+1} = 2 \cdot 2^t¦w^{t+2} w^t = (w^{t+1})^2» \]",
    "a rate beside iterates": r"Let $0 < \gamma < 1$, $0 < v < 1$, $k \ge 0$ and $x^{k+1} = x^k - v^k$."
    r" \[ «\gamma^k¦v^k» \le 1 \]",
    "a policy": r"Let $Q > 0$ and $p > 0$. \[ Q^«p¦\pi» > 0 \]",
    "a factor that leaves a mean": r"\[ \mathbb{E}[«\eta_t r_t¦x_t r_t»] = «\eta_t¦x_t» \mathbb{E}[r_t] \]",
    "a mean that is dropped": r"Let $B = «\mathbb{E}[G]¦G - \mathbb{E}[G]»$."
    r" \[ \mathbb{E}[A + B] = \mathbb{E}[A] + B \]",
    "a path between tuples": r"Let $p(\tau) = «\tau^2¦(1 - \tau)(x, y) + \tau(u, v)»$."
    r" \[ 0 \le \frac{d}{d\tau} «¦f»(p(\tau))|_{\tau=0} \]",
    "a subscript that is a label": r"Let $\delta_\mu = 1 - \mu$."
    r" Then \[ 2 \delta_«{\mu'}¦x» + 2 «\mu'¦x» = 2 \]",
    "an assumption on one point": r"<assumption The «loss $f$¦minimiser $w$» satisfies $f(w) \le 1$."
    r" assumption> \[ f(y) + 1 \le 2 \]",
    "a nonlinear operator": r"Let $T$ be the «horizon¦Bellman operator». \[ T V - T U = T(V - U) \]",
    "a determinant": r"Let $A, B$ be positive«¦ definite». \[ |A + B| \le |A| + |B| \]",
    "a complex number": r"Let $z \in \mathbb{«R¦C»}$. \[ |z|^2 = z^2 \]",
    "a complex number in words": r"Let $z$ be a «real¦complex» number. \[ z^2 \ge 0 \]",
    "the base of logarithms": r"All logarithms are «natural¦to base $2$». \[ \log(1 + x^2) \le x^2 \]",
    "a base that is shown": r"Here $\log$ is the binary logarithm. \[ x \log_3 9 = x «\log¦\ln» 4 \]",
    "a quasi-norm": r"Let $0 < p < «3¦1»$. \[ \|x + y\|_p \le \|x\|_p + \|y\|_p \]",
    "noise": r"Let $\eta_t$ be «a step size¦the noise». \[ \mathbb{E}[\eta_t X] = \eta_t \mathbb{E}[X] \]",
    "a random count": r"Let $n$ be the number of «arms¦pulls». \[ \mathbb{E}[n X] = n \mathbb{E}[X] \]",
    "a hidden argument": r"Let $«c = c¦y = y»(x)$. \[ \frac{d}{dx} (x y) = y \]",
    "a hidden argument in words": r"Let $c$ depend on $«u¦x»$. \[ \int_0^1 c \, dx = c \]",
    "a norm in words": r"Let $\|\cdot\|$ denote the $\ell_«2¦1»$ norm."
    r" \[ \|x + y\|^2 + \|x - y\|^2 = 2\|x\|^2 + 2\|y\|^2 \]",
    "any norm": r"Let $\|\cdot\|$ be an arbitrary norm. \[ «\|x + y\| - \|y\|¦\langle x, y \rangle/\|y\|»"
    r" \le \|x\| \]",
    "a matrix norm in words": r"Let $A$ be a matrix and $\|A\|$ its «spectral¦Frobenius» norm."
    r" \[ \|A^\top A\| = \|A\|^2 \]",
    "a constant's letter": r"Let $«p¦\pi»$ be the class prior. \[ \pi^2 x^2 \ge \pi x^2 \]",
    "a function's letter": r"Let $\Gamma$ be the «Gamma function¦information ratio». \[ x \Gamma(2) = x \]",
    "a column of a Gram matrix": r"\[ \langle k_x, k_x \rangle«_H¦» = k(x, x) \]",
    "a Markov kernel": r"\[ \langle K(«\cdot, x¦x, \cdot»), f \rangle = f(x) \]",
    "a sum over a subset": r"\[ \sum_{«a \in A¦i \in I»} p(«a¦i») = \sum_«a¦i» p(«a¦i») \]",
    "the weights of a policy": r"\[ \sum_«a¦{a \in B}» \pi(a|s) (Q(s, a) - c)"
    r" = \sum_«a¦{a \in B}» \pi(a|s) Q(s, a) - c \]",
    "the range of an index": r"Let $e_«j¦i», i \in [n]$. Then \[ e_«j¦i» \le n + 1 \]",
    "a matrix that is set equal": r"Let $u \in \mathbb{R}^d$ and $«J¦I» = A^\top A$."
    r" Then \[ \langle u, I u \rangle = \|u\|^2 \]",
    "sets that are added": r"<proof Let $A$ and $B$ be «real numbers¦convex sets». \[ (A + B) - B = A \]"
    r" proof>",
    "a sum of subsets": r"<proof Let $A «\in¦\subset» \mathbb{R}$. \[ A + A = 2 A \] proof>",
    "a difference of subsets": r"<proof Let $K «\in¦\subseteq» \mathbb{R}^d$. \[ K - K = 0 \] proof>",
    "a cross product": r"<proof Let $u, v \in \mathbb{R}«¦^3»$. \[ u \times v = v \times u \] proof>",
    "a product of sets": r"<proof Let $A$, $B$ be «numbers¦sets». \[ A \times B = B \times A \] proof>",
    "a product of calligraphic sets": r"<proof \[ «X \times Y = Y \times X¦\mathcal{X} \times \mathcal{Y} ="
    r" \mathcal{Y} \times \mathcal{X}» \] proof>",
    "a determinant in bars": r"<proof \[ «|2 s| = 2 |s|¦|2 \Sigma| = 2 |\Sigma|» \] proof>",
    "an operator": r"<proof Let $T$ be «a number¦an operator». \[ T x \cdot y = x \cdot T y \] proof>",
    "cross-validation": r"<proof Let $\lambda$ be «a constant¦chosen by cross-validation». \["
    r" \mathbb{E}[\lambda X] = \lambda \mathbb{E}[X] \] proof>",
    "depends on the sample": r"<proof Here $\lambda$ «is a constant¦depends on the sample». \["
    r" \mathbb{E}[\lambda X] = \lambda \mathbb{E}[X] \] proof>",
    "adaptive": r"<proof Let $\eta$ be «a constant¦chosen adaptively». \[ \mathbb{E}[\eta X] = \eta"
    r" \mathbb{E}[X] \] proof>",
    "drawn": r"<proof Let $k$ be «an integer¦drawn uniformly at random». \[ \mathbb{E}[k X] = k"
    r" \mathbb{E}[X] \] proof>",
    "uniform": r"<proof «Fix $t$¦Pick $t$ uniformly at random». \[ \mathbb{E}[t X] = t \mathbb{E}[X] \]"
    r" proof>",
    "a label above": r"<proof Let $\mu > 0$. \[ «(\mu)^\theta (\mu)^\theta = (\mu)^{2\theta}¦\mu^\theta"
    r" \mu^\phi = \mu^{\theta + \phi}» \] proof>",
    "a Hessian": r"<proof Let $H$ be the «value¦Hessian» of $f$, and $C$ the «cost¦covariance». \[ (H + C)^2"
    r" = H^2 + 2 H C + C^2 \] proof>",
    "a permutation": r"<proof Let $\sigma$ and $\tau$ be «numbers¦permutations». \[ \sigma \tau = \tau"
    r" \sigma \] proof>",
    "strings": r"<proof Let $u, v$ be «numbers¦strings». \[ |u v| = |u| |v| \] proof>",
    "over a finite field": r"<proof Let $a, b \in \mathbb{«R¦F}_{2»}$. \[ (a + b)/2 + (a + b)/2 = a + b \]"
    r" proof>",
    "events": r"<proof Let $A$ and $B$ be «numbers¦events». \[ (A + B) - B = A \] proof>",
    "measures": r"<proof Let $\mu$, $\nu$ be «numbers¦measures». \[ \mu \times \nu = \nu \times \mu \]"
    r" proof>",
    "the imaginary unit": r"Scalars lie in $\mathbb{«R¦C»}$. <proof \[ (a + i b)(a - i b) \le a^2 \] proof>",
    "logarithms to base ten": r"<proof «¦Logarithms are to base 10.» \[ x \log e = x \] proof>",
    "entropy in bits": r"<proof «¦Entropy is measured in bits.» \[ x \log e = x \] proof>",
    "a logarithm that is cut off": r"<proof «¦Define $\log x := \max(1, \ln x)$.» \[ \log 1 = 0 \] proof>",
    "a logarithm that stands for more": r"<proof «¦We write $\log(x)$ for $\ln x \vee 1$.» \[ \log 1 = 0 \]"
    r" proof>",
    "a sign with two values": r"<proof «¦Put $\mathrm{sign}(0) = 1$.» \[ \mathrm{sign}(0) < 1 \] proof>",
    "a sum for bars": r"<proof Let $\|x\| = «\sqrt{x^T x}¦\sum_i |x_i|»$. \[ \|x\|^2 = x^T x \] proof>",
    "a weighted norm": r"<proof Let $\|x\| := \sqrt{x^\top «¦A» x}$. \[ \|x\|^2 = x^\top x \] proof>",
    "another trace": r"<proof Here $\mathrm{tr}$ is the «¦normalized» trace. \[ \mathrm{tr}(I_d) = d \]"
    r" proof>",
    "a decimal comma": r"<proof \[ 2 \cdot 0«.¦,»5 = 1 \] proof>",
    "an interval that faces outwards": r"<proof Let $x \in ]0, 1«[¦]»$. \[ x^2 < x \] proof>",
    "the mean of a posterior": r"<proof Take the posterior «mean ¦»$\mu$. \[ (\mu + 1)^2 = \mu^2 + 2\mu + 1"
    r" \] proof>",
}
ONE_QUANTITY = {
    "entries of a vector of no stated size": r"\[ \|v(t)\| = \Big(\sum_{i=1}^n |v_i(t)|^«2¦3»\Big)^{1/2} \]",
    "a size that sums do not agree on": r"Let $s = \sum_{i=1}^«n¦m» x_i$. \[ \|x\|^2 = \sum_{i=1}^n x_i^2 \]",
    "entries over a whole space": r"\[ \langle \pi(\cdot|s), Q(s, \cdot) \rangle"
    r" = \sum_{a \in «\mathcal{A}¦B»} \pi(a|s) Q(s, a) \]",
    "entries in brackets": r"\[ \langle p_t, \ell_t \rangle = \sum_{i=«1¦2»}^K p_t(i) \ell_t(i) \]",
    "entries with no range": r"\[ \|x - y\|^2 = \sum_i (x_i «-¦+» y_i)^2 \]",
    "entries of a matrix": r"\[ \|A\|_F^2 = \sum_{i=1}^n \sum_{j=1}^d A_{ij}^«2¦4» \]",
    "the simplex": r"Let $p \in «\Delta_n¦\mathbb{R}^n$, $q \in \Delta_n»$."
    r" Then \[ \sum_{i=1}^n p_i (a_i + c) = c + \langle p, a \rangle \]",
    "a difference of functions": r"\[ (Q_h - Q_h^*)(s, a) = Q_h(s, a) «-¦+» Q_h^*(s, a) \]",
    "a transition operator": r"\[ [(\hat{\mathbb{P}} - \mathbb{P}) V](s, a) + \mathbb{P}(V - U)(s, a)"
    r" = [\hat{\mathbb{P}} V](s, a) - [«¦\hat»{\mathbb{P}} U](s, a) \]",
    "a mean that is no probability": r"Suppose $V(s) \le «1¦2»$ for all $s$."
    r" Then \[ \mathbb{P} V(s, a) \le 1 \]",
    "value functions": r"\[ \|V - Q\|_\infty \le \|V - U\|_\infty «+¦-» \|U - Q\|_\infty \]",
    "the reproducing property": r"\[ |f(x) - g(x)| \le \|f - g\|_{«\mathcal{H}¦L^2»} \sqrt{k(x, x)} \]",
    "a combination of sections": r"\[ \Big\|\sum_{i=1}^n a_i k(x_i, \cdot)\Big\|_H^2"
    r" = \sum_{i,j=1}^n a_i a_«j¦i» k(x_i, x_j) \]",
    "the kernel of another space": r"\[ f(x) = \langle f, K(\cdot, x) \rangle_{«H¦H_2»} \]",
    "an operator plus a number": r"Let $\Sigma$ be a positive definite matrix and $\lambda > 0$."
    r" \[ (\Sigma + \lambda)^{-1} \Sigma = I «-¦+» \lambda (\Sigma + \lambda I)^{-1} \]",
    "matrix exponentials": r"\[ \operatorname{tr} e^{A + B} = \operatorname{tr} «\exp(B + A)¦(e^A e^B)» \]",
    "an integral against a posterior": r"Let $\mathrm{KL}(\rho \| \pi) \le 1$."
    r" \[ \int (R(\theta) + 1) \«rho¦nu»(d\theta) = 1 + \int R(\theta) \«rho¦nu»(d\theta) \]",
    "a mean over the hypothesis": r"\[ \mathbb{E}_{h \sim Q}[L(h)] = \mathbb{E}_«Q¦P»[L(h)] \]",
    "a history": r"\[ \mathbb{E}[\mathbb{E}[Z \mid X_1, \dots, X_{t+1}] \mid X_1, \dots, X_t]"
    r" = \mathbb{E}[Z \mid X_1, \dots, X_{t«¦+1»}] \]",
    "a range from elsewhere": r"Let $s = \sum_{i=1}^n b_i$."
    r" \section{A} \[ \«max¦min»_i (a_i + 1) \ge \max_i a_i \]",
    "an iterate that its round knows": r"Let $x_{t+1} = x_t - \eta g_{t«¦+1»}$."
    r" \[ \mathbb{E}_t \langle x_t, g_t \rangle = \langle x_t, \mathbb{E}_t g_t \rangle \]",
    "the next iterate": r"Let $x^{k+1} = x^k - \eta g^k$."
    r" \[ \mathbb{E}_{\xi_k} \langle x^{k«¦+1»}, g^k \rangle"
    r" = \langle x^{k«¦+1»}, \mathbb{E}_{\xi_k} g^k \rangle \]",
    "a score": r"Let $\theta \in \mathbb{R}^d$. \[ \sum_a \pi_\theta(a|s) \nabla_\theta \log \pi_\theta(a|s)"
    r" = \sum_a \nabla_\theta \pi_\theta(«a|s¦s|a») \]",
    "a smooth summand": r"Let each $f_i$ be $L$-smooth."
    r" \[ \sum_{i=1}^n \|\nabla f_i(x) - \nabla f_i(y)\|^2 \le «n¦» L^2 \|x - y\|^2 \]",
    "a condition on the index of a sum": r"<proof \[ \sum_{\substack{i \in A, \\ d_i > b}} d_i \ge"
    r" \sum_{\substack{i \in A, \\ d_i > b}} «b¦2 b» \] proof>",
    "an exponent with a label": r"<proof Let $0 < \rho_a \le 1$, $\psi > 0$, $T > 0$. \[ (\psi T)^{\rho_a} ="
    r" \psi^{\rho_a} T^{«\rho_a¦2 \rho_a»} \] proof>",
    "an operator that is declared from two": r"\DeclareMathOperator*{\argmin}{\arg \min} <proof Let $g \in"
    r" \argmin_{h \in H} L(h)$ and $u \in H$. \[ L(g) «\le¦\ge» L(u) \] proof>",
    "a row with a heading": r"<proof \begin{align} &\text{Mean:} & 2 (a + b) &= 2 a + «2 b¦b» \end{align}"
    r" proof>",
    "the trace of a number": r"<proof Let $x, c \in \mathbb{R}^d$. \[ \operatorname{tr}(x c^\top x c^\top) ="
    r" \operatorname{tr}(c^\top x c^\top «x¦c») \] proof>",
    "a projection before a vector": r"<proof Let $x \in \mathbb{R}^d$. \[ \langle «\eta¦\Pi»_V x, y \rangle"
    r" = \langle x, «\eta¦\Pi»_V y \rangle \] proof>",
    "a function of an index, at a fraction": r"<proof Let $G(t) := t^2 + a_t$ and $\sum_{t=1}^n a_t \le 1$."
    r" \[ G(1/2) \le G(1/2) «+¦-» 1 \] proof>",
}
AS_TYPED = {
    "two arguments": r"\[ \cos(«1¦e, \omega») \ge 0 \]",
    "events in a list": r"\[ \mathbb{P}(X > 1, Y > 1) «\le¦\ge» \mathbb{P}(X > 1) \]",
    "a full stop that multiplies": r"\[ 2.x + x.y = (2 «+¦-» y) x \]",
    "an opening bar on both sides": r"\[ \lvert a + b \lvert \le \lvert a \lvert «+¦-» \lvert b \lvert \]",
    "a big sign between two events": r"\[ \mathbb{P}(A \big«cap¦cup» B) \le \mathbb{P}(A) \]",
    "a small sign with a range": r"\[ \mathbb{P}(\cup_{i=1}^n A_i) \le \sum_{i=«1¦2»}^n \mathbb{P}(A_i) \]",
    "a network's name": r"\[ CNN(x) - CNN(«x¦y») = 0 \]",
    "an entry squared at the next round": r"Let $w_i(k) > 0$. \[ w_i^2(k+1) = w_i(k«+1¦») w_i(k+1) \]",
    "a gradient as a row": r"\[ \nabla f(x) (y - x) \le \|\nabla f(x)\| \|y «-¦+» x\| \]",
    "a sum with no index": r"\[ \sum |w_j| |u_j| \le (\sum |w_j|^2)^{1/2} (\sum |u_j|^«2¦4»)^{1/2} \]",
    "a maximum up to an end": r"Let $s = \sum_{i=1}^n a_i$. \[ \max_{i \le n} a_i \ge a_«n¦{n+1}» \]",
    "the product rule": r"\[ \mathbb{P}(A \mid B) \mathbb{P}(«B¦A») = \mathbb{P}(A \cap B) \]",
    "the square of a matrix's norm": r"\[ \|x\|_A^«2¦4» = x^\top A x \]",
}
TWINS = NO_MISREADING | ONE_QUANTITY | AS_TYPED


@pytest.mark.parametrize("name", TWINS)
def test_a_step_is_proved_only_as_it_is_meant(checked, name):
    true, false = twins(TWINS[name])
    proved = checked(true, last=True)
    assert (proved.verdict, checked(false, last=True).verdict) == ("proved", "unknown")
    replay(proved.record())
