r"""Each draft proves its last step with the left choice in `«a¦b»`, and must not with the right one."""

import pytest
from support import twins, written

from symbolic_dkl.core.kernel.certificate import replay

NEVER_A_FACT = {
    "the conclusion": r"<theorem Let $y > 0$«, $x \ge 1$. Then $z > 0$¦. Then $x \ge 1$»."
    r" theorem> <proof § proof>",
    "a conclusion after a verb": r"<theorem Let $y > 0$; «let¦the iterate satisfies» $x \ge 1 + y$."
    r" Then $z > 0$. theorem> <proof \[ x > 1 \] proof>",
    "a conclusion with no word": r"<theorem Let $y > 0$, $x - y \ge 1$«. Then $z > 0$¦»."
    r" theorem> <proof § proof>",
    "a result that the text sets out to prove": r"<lemma\label{l} We have $h(1) \le 1$. lemma>"
    r"We now «use¦prove» Lemma \ref{l}. We have \[ h(1) \le 2 \]",
    "the step itself": r"<proof \[ h(x) \le «1¦2» \] Hence \[ h(x) \le 2 \] proof>",
    "what a method pretends": r"«We assume¦We use a method that assumes» a model with $x = 1$. §",
    "what may be so": r"<proof «We have¦It is possible to build» a model with $x = 1$. So § proof>",
    "an aim": r"<proof We «have¦want to show that» $x \ge 1$. So § proof>",
    "what would suffice": r"<proof It «follows¦suffices to show» that $x \ge 1$. So § proof>",
    "a finished proof's names": r"<proof Let $x = 2$. «¦proof> <proof» § proof>",
    "what was said of a passing value": r"\section{A} We choose $y = 2$ and assume $h(y) \le 1$."
    r" «¦\section{B}» <proof \[ h(y) \le 2 \] proof>",
    "what follows from a choice": r"<proof We choose $y = 2$ and «assume¦get» $h(y) \le 1$. So"
    r" \[ h(y) \le 1 \] proof>",
    "an earlier chapter's letters": r"\chapter{A} We assume $x \ge 1$. \«section¦chapter»{B} §",
    "an earlier chapter's value": r"\chapter{A} Let $x «:=¦=» 1 + y^2$. \chapter{B} §",
    "an order statistic": r"<proof \[ X_{(1)} + X_{[i-1]} = X_{«(1)¦1»} + X_{[i-1]} \] proof>",
    "a positive part after a name": r"<proof For $\pi_i «\ge¦\le» 0$, \[ \pi_i [w_i]_+ \ge 0 \] proof>",
    "a conclusion that is displayed after a definition": r"<theorem Let $y > 0$. Denote $w = 2 y$«. Assume¦,"
    r" the iterate satisfies:» \[ x = 1 + y \] «Then $z > 0$.¦» theorem> <proof \[ x > 1 \] proof>",
    "an earlier case of the same sentence": r"<proof If $l < k$, then $d = 0$; «so¦if $l = k$, we have»"
    r" \[ d + u = u \] proof>",
    "what other theorems assume": r"<lemma\label{l} All is well. lemma> «We¦Lemmas \ref{l} and \ref{l}»"
    r" assume that $x \ge 1$. §",
    "a name that is given anew by three bars": r"Let $y = u - v$. <proof «¦Denote \[ y \equiv v - u \]»"
    r" So \[ y + v = u \] proof>",
    "that a quantity is finite": r"<proof For $0 < q < 1$, \[ «\sum_{t=0}^\infty q^t¦\sup_{t \in D} h(t)»"
    r" < \infty \] proof>",
    "an example's names": r"«¦<example» Let $x := 2$. «¦example>» §",
    "another case": r"<proof Case 1: $x \ge 1$. «¦¶ Case 2: $y > 0$.» We have § proof>",
    "a case that is dismissed": r"<proof For any $x \in \{1, 2\}$, «we have¦the claim is"
    r" clear. Now» § proof>",
    "a value that is tried": r"<proof «Let¦The first part follows by substitution for» $x ="
    r" 1$. Next, § proof>",
    "facts that contradict each other": r"<proof We have $y \le x - 1$ and «$y \ge 0$¦$y \ge"
    r" x$». So § proof>",
    "lines that contradict a definition": r"<proof Let $c := u^2$. We have $x \ge 1 - c$ and"
    r" $c «= 0¦< 0$, $x < 9»$."
    r" So § proof>",
    "a definition that a proof overrides": r"«¦Define $q := 3u$.» <proof Fix $u$«, $q := 3u$¦»."
    r" Hence \[ q = 2 v \] So \[ 3u - v = v \] proof>",
    "another algorithm's rule": r"Let $w_{t+1} = w_t - g_t$. <proof «¦Recall the update rule"
    r" \[ w_{t+1} = p(w_t - g_t). \]» Hence \[ w_{t+1} + g_t = w_t \] proof>",
    "a restriction on a variable": r"<proof For any $u$«, we have¦ such that» $h(u) \le 0$«¦"
    r" holds, we have $g(u) > 0$»."
    r" So \[ \sup_u h(u) \le 1 \] proof>",
    "the equation of another section": r"\section{A} Take $b_t$. Then \[ b_t = 1 \cdot c_t \] \section{B}"
    r" Then \[ «d_t¦b_t» = e_t + 1 \] \section{C} \[ 2 b_t = 2 c_t \]",
    "in the limit": r"<proof «Then¦In the limit», $x \ge 1$. So § proof>",
    "asymptotically": r"<proof «Then¦Asymptotically», we have $x \ge 1$. So § proof>",
    "in expectation": r"<proof «Then¦In expectation», we have $x \ge 1$. So § proof>",
    "as n grows": r"<proof «Then¦As $n \to \infty$», we have $x \ge 1$. So § proof>",
    "a treated case": r"<proof «We have $x \ge 1$¦The case $x \ge 1$ was treated in Lemma 2». So § proof>",
    "a case that was dealt with": r"<proof «We have $x \ge 1$¦We have already dealt with the case $x \ge"
    r" 1$». We get § proof>",
    "a case that is similar": r"<proof «We have $x \ge 1$¦The case where $x \ge 1$ is similar». We get §"
    r" proof>",
    "a case of an earlier sentence": r"<proof «Take any $i$¦There are two cases. In the first, $i$ is a"
    r" leaf». Then \[ a_i \le 1 \] «¦In the second, $i$ is not.» Summing, \[ \sum_{i=1}^n a_i \le n \]"
    r" proof>",
    "a case in words": r"<proof «Take any $i$¦Suppose that the coordinate $i$ is large». Then \[ a_i \le 1"
    r" \] Summing, \[ \sum_{i=1}^n a_i \le n \] proof>",
    "an index that a clause restricts": r"<proof «Take any $i$¦Consider an arm $i$ that is suboptimal». Then"
    r" \[ a_i \le 1 \] Summing, \[ \sum_{i=1}^n a_i \le n \] proof>",
    "an index that an adjective restricts": r"<proof For any «¦suboptimal» arm $i$, \[ a_i \le 1 \] Summing,"
    r" \[ \sum_{i=1}^n a_i \le n \] proof>",
    "rounds of one kind": r"<proof For each round $i$ «¦in which we err», \[ a_i \le 1 \] Summing, \["
    r" \sum_{i=1}^n a_i \le n \] proof>",
    "an earlier lecture": r"\section{Lecture 1} Assume $x \ge 1$. \«subsection{More}¦section{Lecture 2}» §",
    "an earlier problem": r"\section{Problem 1} Let $x \ge 1$. \«subsection{More}¦section{Problem 2}» §",
    "the other part of a proof": r"<proof \textbf{Lower bound:} Pick $x \ge 1$. ¶ «¦\textbf{Upper bound:}»"
    r" We have § proof>",
    "a matrix that is the identity in passing": r"\section{A} We have $\|U v\| \le 1$ (here $U = I$)."
    r" «¦\section{B}» <proof \[ \|U w\| = \|w\| \] proof>",
    "what is said of an argument": r"For symmetric matrices $«B¦B(A) = A^2»$. <proof \[ \|B^\top x\| = \|B"
    r" x\| \] proof>",
    "a number named like a family of maps": r"Let $b_t : X \to (0, \infty)$. <proof \[ b_«t(x)¦P» \ge 0 \]"
    r" proof>",
    "a value under a condition in words": r"«Consider¦When a member is chosen, consider» $x = 1$. Then \[ u"
    r" \le v \] ¶ We have §",
    "a branch of a function": r"<proof Let $g(x) = x$ for $x \ge 0$«¦ and $0$ otherwise». \[ g(y) = y \]"
    r" proof>",
    "a branch in words": r"<proof Let $y = 1$«¦ if the arm is pulled and $0$ otherwise». \[ y^2 = 1 \]"
    r" proof>",
    "the range of a definition": r"<proof Let $«y¦g(x)» = x«¦^2», x \ge 1$. \[ x^3 \ge 1 \] proof>",
    "a range in a formula of its own": r"<proof Let $«y¦g(x)» = x$, $x \ge 0$. \[ x^3 \ge 0 \] proof>",
    "the range of a recurrence": r"<proof Let $a_t = t - 2, t \ge 2$. \[ a_«3¦1» = «1¦-1» \] proof>",
    "the range of an inequality": r"<proof We have $«¦\sin x \le x, »x \ge 0$. \[ x^3 \ge 0 \] proof>",
    "what another work assumes": r"«We assume¦It assumes» $b = 1$. <proof \[ b^2 x = x \] proof>",
    "what others assume": r"«We¦They also» assume $b = 1$. <proof \[ b^2 x = x \] proof>",
    "a review": r"\section{«Setting¦Literature»} Assume $b = 1$. \section{Proofs} <proof \[ b^2 x = x \]"
    r" proof>",
    "a variant of a named thing": r"<proof Let «$b = 0$¦$N$ be the chain $M$ with $b = 0$». \[ e^b = 1 \]"
    r" proof>",
    "a value put into a lemma": r"<proof Lemma 2 with $b = 0$ gives $f(0) < 1$. «Hence¦Next,» \[ e^b = 1 \]"
    r" proof>",
    "a value put into a line": r"<proof Setting $b = 0$ «¦in (3) »gives $f(0) < 1$. Next, \[ e^b = 1 \]"
    r" proof>",
    "a variant that is defined": r"<proof We «set $b = 0$¦define $N$ to be the chain $M$ with $b = 0$». \["
    r" e^b = 1 \] proof>",
}
GENERAL = {
    "a lemma's variable, not the paper's constant": r"<lemma\label{l} «For any $a > 0$, we¦We» have"
    r" $g_1 \le 2a$. lemma> Let $b > 0$. By Lemma \ref{l}, \[ g_1 - 1 \le 2b \]",
    "a constant in a lemma": r"<lemma\label{l} We have $R \le 2\zeta$. lemma>"
    r"By Lemma \ref{l}, \[ R - 1 < 2«\zeta¦\eta» \]",
    "an index in the running text": r"Let $t$ «denote the round¦be the last round», with $a_t$. Then"
    r" \[ a_t = 2 b_t \] So \[ a_{t+1} - b_{t+1} = b_{t+1} \]",
    "a constant that exists": r"<lemma\label{l} «For any¦There exists» $K > 0$, $h(K) \le K$. lemma>"
    r"By Lemma \ref{l}, \[ h(1) < 2 \]",
    "a later lemma": r"<proof By \ref{l}, \[ h(2) < 3 \] proof> «<lemma¦<theorem»\label{l} For $u > 0$,"
    r" $h(u) \le u$. «lemma>¦theorem>»",
    "a line that was cited just before": r"<lemma\label{l} We have $h(1) \le 1$. lemma>"
    r"<theorem All is well. theorem> <proof We «use Lemma \ref{l}¦go on». Hence \[ h(1) < 2 \] proof>",
    "a point that was left arbitrary": r"<proof Let $u$ be «arbitrary¦the minimiser». Then $g(u) \le 1$."
    r" So \[ \mathbb{E}_{u \sim P} g(u) \le 1 \] proof>",
    "an index that was left arbitrary": r"<proof «At round $t$,¦Let $t$ be the last round. Then» $r_t \le 1$."
    r" So \[ \sum_{t=1}^n r_t \le n \] proof>",
    "a subscript that is no index": r"Let $D_a = m - «\mu_a¦\mu_c»$. Then \[ D_b + \mu_b = m \]",
    "each of a list": r"Let $a_1, \dots, a_n \in [0, 1]$. Then \[ \sum_{k=1}^{«n¦n+1»} a_k \le «n¦n+1» \]",
    "a point of the whole space": r"«¦Let $S := \{0\}$.» Assume that $h(u) \le 1$ for all $u \in S$."
    r" Then \[ h(v) \le 2 \]",
    "the ends of a chain": r"<proof \[ h(x) \le g(x) \le b(x) «\le¦\ge» 1 \] Hence \[ h(x) \le 1 \] proof>",
}
IN_WORDS = {
    "a noun": r"The game has «a reward¦no reward at» $x \in [1, 2]$. \section{Next} §",
    "with": r"<theorem The method «with¦has» $x = 2$«, $y = 1$ has¦ and» $z < 1$. theorem> <proof § proof>",
    "orthogonal": r"<proof The vector $u$ is «¦not »orthogonal to $v$, so \[ \|u+v\|^2 ="
    r" \|u\|^2 + \|v\|^2 \] proof>",
    "at most": r"<proof Note that $a$ is at most $b$«¦ times $c$». So \[ a - 1 < b \] proof>",
    "values": r"Let $g : X \to [0, «1¦2»]$. Then \[ g(a) g(b) \le 1 \]",
    "values in words": r"Let $g$ be a loss with values in $[«0¦-1», 1]$. Then \[ g(a) - g(b) \le 1 \]",
    "convexity": r"<proof By «convexity¦concavity» of $f$, \[ f((a + b)/2) \le f(a)/2 + f(b)/2 \] proof>",
    "an event": r"Define $E = \{ \forall t: a_t \le 1 \}$. <proof «On¦Off» the event $E$, \["
    r" a_3 < 2 \] proof>",
    "an intersection": r"Define $E = \bigcap_{t=1}^T \{ a_t \le 1 \}$. <proof Suppose that $E$ «holds¦fails»."
    r" Then \[ \sum_{s=1}^T a_s \le T \] proof>",
    "a logarithm": r"<proof We have $a = \log(2/«\delta¦u»)$. So \[ \delta + 1 \ge 1 \] proof>",
    "a bound on a norm": r"Assume that $\|g\| «\le¦\ge» G$. Then \[ G + 1 \ge 1 \]",
    "a rate": r"Let $T \ge 2$ and $K \ge 2$. Then \[ \sqrt{K T} + K = O(K «\sqrt{T}¦») \]",
    "a gradient": r"Let $w, u \in \mathbb{R}^d$. Let $f$ be «convex¦concave»."
    r" Then \[ f(w) - f(u) \le \langle \nabla f(w), w - u \rangle \]",
    "Lipschitz": r"Let $w, u \in \mathbb{R}^d$. Let $p$ be $«G¦2G»$-Lipschitz."
    r" Then \[ p(w) - p(u) \le G \|w - u\| \]",
    "a divisor": r"Let $a \le b$. Then \[ «a/\eta \le b/\eta¦a/y \le b/y» \]",
    "a definition that is cited": r"<definition\label{d} A pair is good if \[ g(1) \le h(1). \] definition>"
    r"<proof «By Definition \ref{d}¦Clearly», \[ g(1) - 1 < h(1) \] proof>",
}
USUAL_STEPS = {
    "a term that is split off": r"Let $0 < p < 1$. Then \[ \sum_{k=0}^{n} \frac{p^k (1-p)^{n-k}}{(k+3)^2}"
    r" = \frac{p^n}{(n+«3¦2»)^2} + \sum_{k=0}^{n-1} \frac{p^k (1-p)^{n-k}}{(k+3)^2} \]",
    "a sum that is split and bounded": r"Let $\gamma > 0$. Suppose $a_t - b_t \le c_t$ for all $t$. Then"
    r" \[ \sum_{t=1}^n \gamma^t (a_t - b_t) \le \sum_{t=1}^m \gamma^t c_t"
    r" + \sum_{t=m+«1¦2»}^n \gamma^t c_t \]",
    "the logarithm of a line": r"<proof Let $\beta > 1$ and let $Z$ be a random variable. We have"
    r" \[ e^{\frac{\beta-1}{\beta} g(\mathbb{E}[Z])} \le \mathbb{E}[e^{\beta g(Z)}] \] Hence"
    r" \[ g(\mathbb{E}[Z]) \le \frac{«\beta¦1»}{\beta-1} \ln \mathbb{E}[e^{\beta g(Z)}] \] proof>",
    "a line in the proof of a cited lemma": r"<lemma\label{l} All is well. lemma> <proof «We have¦Suppose"
    r" $u > 2$. Then» \[ h(1) \le g(1) \le 2 \] proof> <proof By Lemma \ref{l}, \[ h(1) \le 2 \] proof>",
    "a line of a cited proof by contradiction": r"<lemma\label{l} All is well. lemma> <proof We argue"
    r" «directly¦by contradiction». So \[ h(1) \le 1 \] proof>"
    r" <proof By Lemma \ref{l}, \[ h(1) < 2 \] proof>",
    "a vector of ones": r"Define the matrix $P_n = \frac{\mathbf{1}_n \mathbf{1}_n^\top}{«n¦2»}$."
    r" Then \[ P_n P_n = P_n \]",
    "a map that is called I": r"Let $u, v \in \mathbb{R}^d$ and $I : «H¦H^*» \to H$."
    r" Then \[ \langle u, I v \rangle = \langle v, u \rangle \]",
    "a matrix that is called I": r"Let $u \in \mathbb{R}^d$ and $«J¦I» := A^\top A$."
    r" Then \[ \langle u, I u \rangle = \|u\|^2 \]",
    "a gap to a maximum": r"Let $\Delta_i = \«max¦min»_j \mu_j - \mu_i$. Suppose $N_i \le m$ for all $i$."
    r" Then \[ \sum_{i=1}^K \Delta_i N_i \le m \sum_{i=1}^K \Delta_i \]",
    "an index with a prime": r"Let $s = \sum_{i=1}^n a_i«¦ + \sum_{i'=1}^m a_{i'}»$. Then"
    r" \[ \max_{i'} a_{i'} \le \max_i (a_i + 1) \]",
}
VARIANCE = (
    r"<assumption For all $x \in \mathbb{R}^d$, $\mathbb{E}_{\xi \sim D} \|g(x, \xi)\|^2 \le G^2$."
    r" assumption> Let $x_{t+1} = x_t - g(x_t, \xi_t)$. <proof "
)
UNWRITTEN = {
    "a mean at the next sample": VARIANCE + r"\[ \mathbb{E}_t \|g(x_{t«¦+1»}, \xi_t)\|^2 \le G^2 \] proof>",
    "a constant that varies": r"The constant $C$ «may change from line to line¦is positive». <proof Since"
    r" $a_t \ge 0$, \[ 2 a_t \le C a_t \] proof>",
    "a rate in disguise": r"Constants $c$ may vary from line to line. <proof Since $h$ is bounded,"
    r" \[ \sum_{i=1}^n |h(u_i) a_i| \le c \sum_{i=1}^n |a_i|«¦^2» \] proof>",
    "a function that is bounded on one side": r"Constants $c$ may vary from line to line. <proof Since $h$ is"
    r" bounded«¦ below», \[ |h(u) a| \le c |a| \] proof>",
    "the rounds of a recurrence": r"Let $a_{t+1} = q a_t + b_t$ with $q > 0$. <proof For $n \ge 0$,"
    r" \[ a_n = q^n a_0 + \sum_{s=0}^{n-1} q^{n«-1¦»-s} b_s \] proof>",
    "a sequence after for": r"Let $w(t+1) = w(t) - g(t)$. <proof For $w(t)$ we have"
    r" \[ w(2) = w(0) - g(0) «-¦+» g(1) \] proof>",
    "a divisor in a definition": r"Let $a := «1¦u»/L$ and $u \le v$. <proof \[ a u \le a v \] proof>",
    "the sign of a regret": r"Let $r_t := m - \mu_t$, where $\mu_t «\le¦\ne» m$ for all $t$. <proof We have"
    r" $r_t \le b_t$. So \[ \sum_{t=1}^n r_t^2 \le \sum_{t=1}^n b_t^2 \] proof>",
    "a lemma within the proof of a theorem": r"<theorem\label{t} We have $h(2) \le 1$. theorem>"
    r" \section{Proof of Theorem \ref{t}} <lemma\label{l} We have $h(2) \le 1 + 0$. lemma>"
    r" By \ref{«l¦t»}, \[ h(2) < 2 \]",
    "a vector form": r"Let $u, v \in \mathbb{R}^n$ and $A \in \mathbb{R}^{n \times n}$. <proof We have"
    r" $u_i = v_i - \sum_{j=1}^n A_{«ij¦ji»} v_j$ for all $i \in [n]$. So \[ u = v - A v \] proof>",
    "a monotone sequence": r"The weights $w_t$ are «non-decreasing¦non-increasing». <proof"
    r" \[ \sum_{t=1}^n w_t u_t^2 \le w_n \sum_{t=1}^n u_t^2 \] proof>",
    "a function that is monotone in part": r"<proof Since $h$ is increasing«¦ on $[0, 1]$» and $u \le v$,"
    r" \[ h(u) \le h(v) \] proof>",
    "a projection": r"Let $y = \Pi_K(z)$, where $\Pi_K$ is the «Euclidean¦Bregman» projection, and $u \in K$."
    r" <proof \[ \|y - u\|^2 \le \|z - u\|^2 \] proof>",
    "a point outside the set of a projection": r"Let $y = \Pi_K(z)$ be the projection, and $«u¦v» \in K$."
    r" <proof \[ \|y - u\| \le \|z - u\| \] proof>",
    "a sample": r"<proof Since $z_1, \dots, z_n$ are «¦pairwise distinct, not »independent with zero mean,"
    r" \[ \mathbb{E}\Big(\sum_{i=1}^n z_i\Big)^2 = \sum_{i=1}^n \mathbb{E} z_i^2 \] proof>",
    "the gradient at a minimiser": r"Let $x^* = \arg\min_x «f¦h»(x)$ for an $L$-smooth $f$. <proof"
    r" \[ \|\nabla f(y)\| = \|\nabla f(y) - \nabla f(x^*)\| \] proof>",
    "a discounted tail": r"Let $\gamma \in (0, 1)$ and $r(s, a) \in [0, «1¦2»]$. <proof"
    r" \[ \sum_{t=n}^\infty \gamma^t r(s_t, a_t) \le \frac{\gamma^n}{1 - \gamma} \] proof>",
    "a contraction with noise": r"<proof We have $a_{t+1} \le q a_t + b^2$, where $0 < q < 1$. So"
    r" \[ a_n \le q^n a_0 + b^2 \sum_{k=0}^{n-«1¦2»} q^{n-1-k} \] proof>",
    "a condition with its own range": r"<proof If $x_i \ge 0$ for «all¦any» $i \in [n]$, then"
    r" \[ \sum_{i=1}^n x_i^3 \ge 0 \] proof>",
    "a range before a condition": r"<proof For all $t$, if $x_{t,i} \ge 0$ for all $i$, then"
    r" \[ \sum_{i=1}^n x_{«t¦i»,i} \ge 0 \] proof>",
    "a verb for the last of two": r"Let $«g¦g \le 1»$ and $f$ be convex. <proof"
    r" \[ g\Big(\frac{u + v}{2}\Big) \le \frac{g(u) + g(v)}{2} \] proof>",
    "a family that is independent": r"<proof Since «the¦$Y_i$ and» $X_i$ are independent,"
    r" \[ \mathbb{E}\Big[\prod_{i=1}^n e^{X_i}\Big] = \prod_{i=1}^n \mathbb{E}[e^{X_i}] \] proof>",
    "a feature map": r"Let $\phi : X \to H$ be a feature map of $«k¦g»$. <proof"
    r" \[ k(x, y) = \langle \phi(y), \phi(x) \rangle_H \] proof>",
    "a confidence": r"With probability «at least¦at most» $1 - \delta$ all is well. <proof"
    r" \[ \log(1/\delta) \ge 0 \] proof>",
    "two names with one value": r"<proof Let $u = v = «1¦-1» + y^2$. So \[ v \ge 1 \] proof>",
    "a bound behind a definition": r"Let $w := 2 y$ and $y «>¦<» 0$. <proof We have $x = 1 + w$."
    r" So \[ x > 1 \] proof>",
    "a subgradient": r"<proof Let $g_t \in \partial f(x_«t¦1»)$. Then"
    r" \[ f(x_t) - f(u) \le \langle g_t, x_t - u \rangle \] proof>",
    "a named average": r"Let $f$ be «convex¦concave», and $\bar x = \frac1T \sum_{t=1}^T x_t$. <proof"
    r" \[ f(\bar x) - f(u) \le \frac1T \sum_{t=1}^T (f(x_t) - f(u)) \] proof>",
    "a risk": r"Let $\ell(h, z) \in [0, «1¦2»]$, and $R(h) = \mathbb{E}_{z \sim D}[\ell(h, z)]$."
    r" <proof \[ R(h) \le 1 \] proof>",
    "an orthogonal matrix": r"Let $U$ be «an orthogonal¦a symmetric» matrix. <proof"
    r" \[ \|U x\|^2 = \|x\|^2 \] proof>",
    "an exponential moment": r"<proof For $\lambda «>¦<» 0$,"
    r" \[ \mathbb{P}(S \ge t) \le \mathbb{E}[e^{\lambda (S - t)}] \] proof>",
    "a clause with which": r"Let $K$ be the matrix, which is «positive semidefinite¦symmetric». <proof"
    r" For $u \in \mathbb{R}^n$, \[ u^\top K u \ge 0 \] proof>",
    "a vector whose entries are used": r"Let $p \in «\Delta_n¦\mathbb{R}^n»$. <proof"
    r" \[ \sum_{i=1}^n p_i (c + 1) = c + 1 \] proof>",
    "the gradient of a mean": r"Let $f(x) = \frac1n \sum_{i=1}^n f_i(x)«¦^2»$. <proof"
    r" \[ \nabla f(y) = \frac1n \sum_{i=1}^n \nabla f_i(y) \] proof>",
    "the gradient of a penalty": r"Let $F(x) = f(x) + \frac{\lambda}{2} \|x «-¦+» c\|^2$. <proof"
    r" \[ \nabla F(y) = \nabla f(y) + \lambda (y - c) \] proof>",
    "a gradient in one of two points": r"Let $F(x«¦, y») = 2 f(x)«¦ + g(y)»$. <proof"
    r" \[ \nabla F(x«¦, y») = 2 \nabla f(x) \] proof>",
    "a coefficient that moves": r"Let $f(x) = g(x) + \langle a, x \rangle$, where $a = \nabla g(«u¦x»)$."
    r" <proof We get \[ \nabla f(x) = \nabla g(x) + a \] proof>",
    "the first term of a recurrence": r"Let $m_0 = «0¦1»$ and $m_{t+1} = m_t + g_t$. <proof"
    r" Unrolling, we get \[ m_T = \sum_{t=0}^{T-1} g_t \] proof>",
    "a start that is not random": r"<proof Summing"
    r" $\mathbb{E}[f(x_{t+1})] \le \mathbb{E}[f(x_t)] - \mathbb{E}\|\nabla f(x_t)\|^2$"
    r" over $t = 0, \dots, T-1$,"
    r" \[ \sum_{t=0}^{T-1} \mathbb{E}\|\nabla f(x_t)\|^2 \le f(x_0) - «\mathbb{E}¦»[f(x_T)] \] proof>",
    "the step size of an update": r"Let $x_{t+1} = x_t «-¦+» \eta g_t$. <proof"
    r" \[ \eta \|g_t\|^2 \ge 0 \] proof>",
    "a parameter that divides elsewhere": r"Let $r \le «\frac{1}{\lambda}¦\lambda»$. <proof"
    r" \[ \lambda y^2 \ge 0 \] proof>",
    "a stated sign": r"Let $\lambda < «1¦0»$ and $r \le \frac{1}{\lambda}$. <proof"
    r" \[ \lambda y^2 \ge 0 \] proof>",
    "a real parameter": r"Let $«c¦\lambda» \in \mathbb{R}$ and $r \le \frac{1}{\lambda}$. <proof"
    r" \[ \lambda y^2 \ge 0 \] proof>",
    "a stated range": r"Let $\rho \in («0¦-1», 2)$. <proof \[ \frac{y^2}{\rho} \ge 0 \] proof>",
    "a discount": r"Let $V \le \frac{1}{1 «-¦+» \gamma}$. <proof \[ \gamma^2 \le \gamma \] proof>",
    "the radius of a ball": r"Let $S = \sup_{\|w\| «\le¦\ge» B} h(w)$. <proof \[ B y^2 \ge 0 \] proof>",
}
TWINS = NEVER_A_FACT | GENERAL | IN_WORDS | USUAL_STEPS | UNWRITTEN


@pytest.mark.parametrize("name", TWINS)
def test_a_fact_is_used_only_where_it_holds(checked, name):
    true, false = twins(TWINS[name])
    proved = checked(true, last=True)
    assert (proved.verdict, checked(false, last=True).verdict) == ("proved", "unknown")
    replay(proved.record())


def test_a_chain_is_shown_whole_where_a_step_joins_its_ends(checked):
    result = checked(written(r"<proof \[ a \le b \le c \le d \] Hence \[ a \le d \] proof>"), last=True)
    assert result.given == ["a <= b <= c <= d"]


def test_one_edit_changes_few_jobs(read):
    proofs = [rf"<proof Let $x \ge {n}$. Then \[ x^2 \ge {n} x \ge {n} \] proof>" for n in range(1, 30)]
    before = read(written("".join(proofs))).steps
    proofs[10] = proofs[10].replace("x^2", "x^3")
    after = read(written("".join(proofs))).steps
    assert sum(one.job != other.job for one, other in zip(before, after, strict=True)) == 2


def test_a_statement_is_not_proved_by_a_lemma_that_it_names(checked):
    first = r"<lemma\label{l} We have \[ h(1) \le 1 \] lemma>"
    second = r"<lemma In the second model, \[ h(1) \le 1 \] where $h$ is as in Lemma \ref{l}. lemma>"
    assert checked(written(first + second), last=True).verdict == "unknown"
