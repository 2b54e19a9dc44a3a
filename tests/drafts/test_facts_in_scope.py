r"""Which facts of the text a step may use. `§` stands for the display x^2 \ge x, which needs x >= 1."""

import pytest
from support import written

from symbolic_dkl.core.kernel.certificate import replay

IN_SCOPE = [
    r"Let $x \ge 1$. Then §",
    r"Since $x \ge 1$, we have §",
    r"We have § for all $x \ge 1$.",
    r"We have § since $x \ge 1$.",
    r"We have \[ x^2 \ge x. \] The last step holds because $x \ge 1$.",
    r"We have § where $x = 1 + y^2$.",
    r"We have § where \[ x := 1 + y^2. \] So \[ x^2 \ge x \]",
    r"If $x \ge 1$, then §",
    r"If $x \ge 1$, then $y > 0$. Hence §",
    r"Let $x$ be a positive integer. Then §",
    r"We use a constant $x \in [1, 2]$. \section{Analysis} §",
    r"<assumption We have $x \ge 1$. assumption> <lemma All is well. lemma> <proof § proof>",
    r"<theorem Let $x \ge 1$. Then $y > 0$. theorem> <proof § proof>",
    r"<theorem For all $x \ge 1$, $y > 0$. theorem> <proof § proof>",
    r"<theorem If $x \ge 1$, then \[ y > 0. \] theorem> <proof § proof>",
    r"<theorem\label{t} Let $x \ge 1$. Then $y > 0$. theorem> \section{Proof of Theorem \ref{t}} §",
    r"<theorem Assume the following: <enumerate \item $x \ge 1$. enumerate> theorem> <proof § proof>",
    r"<proof We have \[ x = y + 1 \ge z + 1 \ge 1 . \] Hence § proof>",
    r"<proof \begin{equation}\label{e} x \ge 1 \end{equation} proof> <proof By \eqref{e}, § proof>",
    r"<proof Case 1: $x < 0$. This is clear. ¶ Case 2: $x \ge 1$. ¶ We have § proof>",
    r"<proof \[ x^2 \ge x \quad \text{since } x \ge 1 \] proof>",
    r"Define $a_t = 1/t$. Then \[ a_2 + a_4 = 3/4 \]",
    r"Let $w_{t+1} = w_t - g_t$. Then \[ w_{s+2} = w_s - g_s - g_{s+1} \]",
    r"<assumption $a_t \le 1$ for all $t \ge 1$. assumption> \[ \sum_{s=1}^n a_s \le n \]",
    r"<proof We have $r_t \le 2 b_t$. Summing, \[ \sum_{t=1}^T r_t \le 2 \sum_{t=1}^T b_t \] proof>",
    r"<lemma\label{l} For $u > 1$, $h(u) \le u$. lemma> By Lemma \ref{l}, \[ h(3) + 1 \le 4 \]",
    r"Define $f(u) = u^2$. Then \[ \int_0^1 f(s) \, ds = 1/3 \]",
    r"\[ \underbrace{y^2 + 1}_{=: x} > 0 \] Then §",
    r"The mean is $\sum_{i=1}^n y_i / n$. Then \[ 1/n \le 1 \]",
]
OUT_OF_SCOPE = [
    r"§ Now let $x \ge 1$.",
    r"We want to show that $x \ge 1$. We have §",
    r"It suffices to show \[ x \ge 1. \] We have §",
    r"<proof We claim that, for all $y$, we have $x \ge 1$. Indeed, § proof>",
    r"<proof To prove $x \ge 1$, note that § proof>",
    r"<proof Either $x \ge 1$ or $x < 0$. Now § proof>",
    r"<proof It is not true that $x \ge 1$. Now § proof>",
    r"<proof The minimum is at $x = 1$. Now § proof>",
    r"<proof We have § which gives $x \ge 1$. proof>",
    r"<theorem We have $x \ge 1$. theorem> <proof § proof>",
    r"<theorem\label{t} Then \[ x \ge 1 \] theorem> <proof By Theorem \ref{t}, § proof>",
    r"<theorem \begin{equation}\label{e} x \ge 1 \end{equation} theorem> <proof For \eqref{e}, § proof>",
    r"<theorem Then $x$ is a positive integer. theorem> <proof § proof>",
    r"<theorem Let $x \ge 1$. Then $y > 0$. theorem> <proof Clear. proof> §",
    r"<theorem If $x \ge 1$, then $y > 0$. If $x < 1$, then $y < 0$. theorem> <proof § proof>",
    r"<proof Let $x = 2$. proof> <proof § proof>",
    r"<example Let $x := 2$. example> §",
    r"For example, $x := 2$ will do. Now §",
    r"<definition A number is large if $x \ge 1$. definition> §",
    r"\section{Experiments} We assume $x \ge 1$. \section{Proofs} §",
    r"\section{One} We set $x = 2$. \section{Two} §",
    r"Let $x \ge 1$. <theorem Let $x$ be a real number. Then $y > 0$. theorem> <proof § proof>",
    r"Let $x := 2$. <theorem For any $x > 0$, $y > 0$. theorem> <proof § proof>",
    r"Let $y := 2$ and $x := y$. Now let $y := z$. Then §",
    r"If $x \ge 1$, then $y > 0$. We also have §",
    r"<proof If $x \ge 1$, then $y > 0$. Otherwise, § proof>",
    r"<proof If $y > 0$, then $x \ge 1$. If $y \le 0$, then § proof>",
    r"<proof If the arm is pulled, then $x \ge 1$. If it is not, then § proof>",
    r"<proof Case 1: $x \ge 1$. This is clear. ¶ Case 2: the rest. We have § proof>",
    r"<proof Suppose first that $x \ge 1$. This is clear. Suppose now that $y > 0$. Then § proof>",
    r"<proof <enumerate \item Let $x \ge 1$. \item We have § enumerate> proof>",
    r"<proof Suppose that $x \ge 1$. Then $y < y$, a contradiction. So § proof>",
    r"<proof We have $y > 0$ for $x \ge 1$. Also § proof>",
    r"<proof We have $x \ge 1$ if $y > 0$. Also § proof>",
    r"<proof \[ x \ge 1 \quad \text{for large } n \] Also § proof>",
    r"<proof § Hence § proof>",
    r"<proof We have $y > 1$ and $y < x - x^2$, and so $y < 0$. Then \[ x^2 \ge x + y \] proof>",
    r"<assumption\label{a} $y > 0$. assumption> <assumption $x \ge 1$. assumption>"
    r"<theorem Under Assumption \ref{a}, $z > 0$. theorem> <proof § proof>",
    r"<proof Assume that $a_t \le 1$. Then \[ a_{t+1} \le 1 \] proof>",
    r"<proof Assume that $a_t \le 1$. So $b_t \le 1$. Then \[ \sum_{s=1}^n b_s \le n \] proof>",
    r"<assumption $a_t \le 1$ for all $t \ge 1$. assumption> \[ a_0 \le 1 \]",
    r"<assumption $a_t \le 1$ for all $t \ge 1$. assumption> \[ \sum_{s=0}^n a_s \le n + 1 \]",
    r"Assume that $h(u) \le 1$ for all $u \in [0, 1]$. Then \[ h(v) \le 1 \]",
    r"<lemma\label{l} For $u > 1$, $h(u) \le u$. lemma> By Lemma \ref{l}, \[ h(0) + 1 \le 1 \]",
    r"<proof With probability $1/2$, we have $X \le 1$. So \[ \mathbb{E}[X] \le 1 \] proof>",
    r"Let $a := s^2$. Then \[ \int_0^1 a \, ds = a \]",
]


@pytest.mark.parametrize("text", IN_SCOPE)
def test_a_fact_in_scope_proves_the_step(checked, text):
    result = checked(written(text), last=True)
    assert result.verdict == "proved"
    assert [use.claim for use in result.uses] == result.given
    replay(result.record())


@pytest.mark.parametrize("text", OUT_OF_SCOPE)
def test_what_is_no_fact_here_does_not(checked, text):
    assert checked(written(text), last=True).verdict == "unknown"


def test_a_proof_lists_only_the_facts_that_it_used_each_with_its_line(checked):
    text = "Let $y > 0$ and $z < x$.\nAssume that $x \\ge 1$.\nLet $w := x + y$. Then\n" + written("§")
    (result,) = checked(text)
    assert [(use["claim"], use["line"]) for use in result.record()["uses"]] == [("x >= 1", 2)]


@pytest.mark.parametrize(
    ("step", "conditions"),
    [
        (r"\frac{xy}{y} = x", ["y != 0"]),
        (r"\ln x \le x - 1", ["x > 0"]),
        (r"\sum_{i=1}^n p_i \frac{q_i}{p_i} = \sum_{i=1}^n q_i", ["ForAll(p[i] != 0, (i, 1, n))"]),
        (r"\sum_{k=0}^{n-2} a_k = a_{n-2} + \sum_{k=0}^{n-3} a_k", ["n >= 2"]),
    ],
)
def test_a_step_is_taken_to_be_defined(checked, step, conditions):
    (result,) = checked(rf"\[ {step} \]")
    assert (result.verdict, result.given) == ("proved", conditions)


@pytest.mark.parametrize("step", [r"\frac{1}{x - x} = 5", r"\ln(-x^2) = 5", r"\sum_{t=0}^3 \frac{x}{t} = 5"])
def test_a_step_that_is_nowhere_defined_is_not_proved(checked, step):
    assert checked(rf"\[ {step} \]", last=True).verdict == "unknown"


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        (r"Define \[ a = y + 1 \le 2 \]", ["definition", "step"]),
        (r"\[ S := \{ y : y > 0 \} \]", ["definition"]),
        (
            r"<theorem Let $y > 0$. Then \[ a \le y \] where \[ a = 1/y \] theorem>",
            ["statement", "definition"],
        ),
        (r"<assumption \[ a \le y \] assumption>", ["statement"]),
        (r"<proof We need to show that \[ a \le y \] proof>", ["statement"]),
        (r"<proof By Theorem 2 of \cite{k}, \[ a \le y \] proof>", ["citation"]),
        (r"<lemma\label{l} All is well. lemma> <proof By Lemma \ref{l}, \[ a \le y \] proof>", ["step"]),
        (r"<proof By \cite{k}, \[ a \le y \le z \] proof>", ["step", "step"]),
        (r"<proof By adapting \cite{k}, we get \[ a \le y \] proof>", ["step"]),
        (r"<proof Combining this with \cite{k}, we get \[ a \le y \] proof>", ["step"]),
        (
            r"<proof \begin{equation}\label{e} a \le y \end{equation} By \eqref{e}, \[ a \le 2y \] proof>",
            ["step"] * 2,
        ),
        (r"<proof We bound $a$. Setting $y = 1$, \[ a = y + 1 \] proof>", ["step"]),
        (r"<proof Let $a > 0$. To prove the bound, we note that \[ a = y + 1 \] proof>", ["step"]),
    ],
)
def test_roles(read, text, roles):
    assert [step.role for step in read(written(text)).steps] == roles


def test_only_a_step_is_called_wrong(checked):
    results = checked(written(r"<theorem \[ 1 = 2 \] theorem> <proof \[ 1 = 2 \] proof>"))
    assert [result.verdict for result in results] == ["unknown", "refuted"]


def test_a_job_does_not_change_when_its_lines_move(read):
    text = written(r"Let $x \ge 1$ and $a := x + 1$. Then \begin{align} a &\ge x \\ &\ge 1 \end{align}")
    before, after = ([step.job for step in read(start + text).steps] for start in ("", "A new line.\n\n"))
    assert before == after


def test_a_dollar_or_an_at_sign_in_the_text_is_no_formula_or_reference(read):
    text = r"Write to a @ b, and we prove Lemma \ref{l}. The cost $c$ is at most \$ 5. §"
    assert [step.role for step in read(written(text)).steps] == ["step"]
