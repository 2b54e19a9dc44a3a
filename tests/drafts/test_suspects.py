"""A slip is pointed at with no comment added, and a step that only lacks a fact is not."""

import pytest

from symbolic_dkl import check
from symbolic_dkl.drafts import read_draft
from symbolic_dkl.drafts.worker import examine

MACROS = r"\newcommand{\norm}[1]{\left\lVert #1 \right\rVert} \newcommand{\sq}[1]{#1^2}"
VECTORS = r"Let $x, y, g \in \mathbb{R}^d$ and $\eta > 0$."


@pytest.fixture
def results(tmp_path):
    def of(text):
        (tmp_path / "a.tex").write_text(f"{MACROS}\n{text}\n", encoding="utf-8")
        steps = read_draft(tmp_path / "a.tex").steps
        return [step.result(lambda job: [*examine(job, 3)][-1]) for step in steps]

    return of


SLIPS = {
    "power": (
        VECTORS + r" Then \[ \norm{x - \eta g}^2 = \norm{x}^2 - 2\eta\langle x, g\rangle + @ \norm{g}^2 \]",
        r"\eta",
        r"\eta^2",
    ),
    "sign": (r"We have \[ (a - b)^2 + c = a^2 @ 2ab + b^2 + c \]", "+", "-"),
    "constant": (VECTORS + r" Then \[ \norm{x + y}^2 \le 2\norm{x}^2 + @\norm{y}^2 \]", "", "2"),
    "direction": (r"Let $n \ge 2$. Then \[ \sqrt{n + \log n} @ \sqrt{n + n \log n} \]", r"\ge", r"\le"),
    "end of a sum": (
        r"Let $n \ge 3$. Then \[ \sum_{k=1}^{n} a_k^2 = a_1^2 + \sum_{k=@}^{n} a_k^2 \]",
        "3",
        "2",
    ),
    "index": (
        r"Let $w_{t+1} = w_t - \eta g_t$ for all $t$. Then \[ 2(w_{@} - u) = 2(w_t - u) - 2\eta g_t \]",
        "t",
        "t+1",
    ),
    "name": (r"We have \[ (p + q)(a + b) = pa + pb + qa + @b \]", "p", "q"),
    "term": (r"We have \[ (1 + a)(1 + b) = 1 + a + b @ \]", "", "+ ab"),
    "infinite sum": (r"Let $0 < q < 1$. Then \[ \sum_{t=H}^\infty q^t = \frac{q^{@}}{1 - q} \]", "H+1", "H"),
    "near equality": (
        VECTORS + r" Then \[ \langle x, y \rangle \le \frac{\eta}{2}\|x\|^2 + \frac{1}{@\eta}\|y\|^2 \]",
        "4",
        "2",
    ),
    "a misquoted line": (
        r"Now \begin{equation}\label{e} h(1) \le u + u^3 z + z \end{equation}"
        r" By \eqref{e}, \[ h(1) \le u @ + z \]",
        "",
        "+ u^3 z",
    ),
    "a fraction upside down": (
        r"We have \[ \sum_{i=1}^n p_i h_i = \sum_{i=1}^n q_i @ h_i \]",
        r"\frac{q_i}{p_i}",
        r"\frac{p_i}{q_i}",
    ),
    "the root of a call": (r"Since $u^2 = K(x, y)$, \[ |u| |v| = |v| @ \]", "K(x, y)", r"\sqrt{K(x, y)}"),
    "strict facts": (
        r"Since $a + c \ge u$ and $b < v$, \[ a - b @ c > u - v \]",
        "-",
        "+",
    ),
    "a defined function at a quotient": (
        r"Let $f(x) := x \ln x$. Then \[ \sum_{i=1}^n p_i f(q_i/p_i) = \sum_{i=1}^n @_i \ln(q_i/p_i) \]",
        "p",
        "q",
    ),
    "a vector's entries": (
        r"Let $v \in \mathbb{R}^n$. Then \[ \|v\|^2 = \sum_{i=1}^n |v_i|@ \]",
        "",
        "^2",
    ),
    "a lost 1": (
        r"Let $\log(u/v) + 1 + c = 0$ and $u, v > 0$. Then \[ u = v \exp(-c @) \]",
        "",
        "- 1",
    ),
    "a lost call": (
        r"We have \[ \sum_{i=1}^n (a_i + b) h(z_i) = \sum_{i=1}^n a_i h(z_i) + \sum_{i=1}^n b @ \]",
        "",
        "h(z_i)",
    ),
    "beside a term that vanishes": (
        VECTORS + r" Let $\langle x, y \rangle = 0$. Then \[ x + x \langle y, x \rangle = @ \]",
        "y",
        "x",
    ),
    "a size that is a number too": (
        r"Let $A \in \mathbb{R}^{n \times n}$ and $A = \frac{\mathbf{1}_n \mathbf{1}_n^\top}{n}$."
        r" Then \[ A A = @ A \]",
        "2",
        "",
    ),
    "a name that its definition lacks": (
        r"Let $z = a u$. Then \[ \exp(z) + 1 = \exp(a @) + 1 \]",
        "v",
        "u",
    ),
    "against a fact": (
        r"Assume that $|r_t| \le \sigma$ for all $t$, and $T \ge 1$. Then \[ \sum_{t=1}^T r_t^2 \le T @ \]",
        r"\sigma",
        r"\sigma^2",
    ),
}


@pytest.mark.parametrize(("text", "wrong", "right"), SLIPS.values(), ids=SLIPS)
def test_a_slip_has_a_witness_and_an_edit_after_which_it_is_proved(results, text, wrong, right):
    assert results(text.replace("@", right))[-1].verdict == "proved"
    slipped = text.replace("@", wrong)
    result = results(slipped)[-1]
    assert result.verdict == "unknown"
    assert result.suspect.witness
    edit = result.suspect.edit
    assert (edit.line, slipped.count(edit.old)) == (2, 1)
    assert results(slipped.replace(edit.old, edit.new))[-1].verdict == "proved"


def test_the_witness_refutes_the_reading_under_its_facts(results):
    [result] = results(r"Let $0 < a < 1$ and $b > 2$. Then \[ (a + b)^2 = a^2 + ab + b^2 \]")
    pinned = [f"{name} == {value}" for name, value in result.suspect.witness.items()]
    assert {"b > 2", "a < 1"} <= set(result.given)
    assert check(result.claim, given=[*result.given, *pinned], repairs=False).verdict == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        # Each needs a fact that the text does not give.
        r"Hence \[ f(x_{t+1}) \le f(x_t) \]",
        r"Hence \[ a + b \|g\|^2 \le a + b G^2 \]",
        r"Hence \[ b(a + x) = ab + by \]",
        r"Let $P_n$ be a matrix. Hence \[ P_n P_n = P_n \]",
        r"Hence \[ \sum_{i=1}^n p_i (a_i + c) = c + \sum_{i=1}^n p_i a_i \]",
        r"Hence \[ 1 - \eta + L\eta^2/2 \le 1 - \eta/2 \]",
        r"Hence \[ \min(ab/8, ab/c) \ge ab/8 \]",
        r"Let $c > 0$. Hence \[ \mathbb{P}(|X| > c) \le \operatorname{Var}(X)/c^2 \]",
        r"Let $c > 0$. Hence \[ \sum_{i=1}^n (h(w_i) - g(w_i)) \le c \sqrt{n} \]",
        r"Let $p(k) := w(k)^2 + 2 s(k)^2$. As it is idle, \[ \frac34 w(k)^2 = \frac34 p(k) \]",
        r"Hence \[ \|h(x)\| \ge \|h(q)\| - \|h(x - q)\| \]",
        r"Since $|m| \le |x_0|$ and $x_s \le m$, \[ m = \frac{1}{t+1} \sum_{s=0}^t x_s \]",
        # What it needs is said, and cannot be read.
        r"Since $\left. z_t \right| Y \sim P$ and $z_t^2 \le 9 Y_t^2$ for all $t$,"
        r" \[ \mathbb{E}[\sum_{t=1}^n z_t^2 Y_t^2] = \sum_{t=1}^n \mathbb{E}[Y_t^2] \]",
        r"Hence \[ -\sqrt{\mathbb{E}[Z^2]} = -\sqrt{\mathrm{Var}(Z)} \]",
        r"Let $|x - y| \le \epsilon$. For $n$ large enough, \[ |x - y| \le \frac{\epsilon}{2} \]",
        # It is an assignment.
        r"Hence \[ w = w - \eta (a - b) \]",
        # A step size is small, and a Lipschitz constant large.
        r"Hence \[ \eta^2 \sigma^2 + \eta \le \eta \sigma^2 + \eta \]",
        r"Hence \[ 3 L x^2 \le 3 L^2 x^2 \]",
        # It holds in one of its readings.
        r"Hence \[ a/2b = \frac{ab}{2} \]",
        # It is not the draft's to derive, or is meant to be absurd.
        r"\begin{lemma} We have \[ (a + b)^2 = a^2 + ab + b^2 \] \end{lemma}",
        r"\begin{proof} Suppose for contradiction that it fails. Then \[ n + 2 \le n + 1 \] \end{proof}",
    ],
)
def test_a_failure_alone_is_no_evidence(results, text):
    assert [(result.claim is None, result.suspect) for result in results(text)] == [(False, None)]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $X, V$ be matrices. Suppose $XV \ne \mathbf{0}$. Note \[ XV = \mathbf{0} \iff F = G \]",
        r"Hence \[ \nabla_u \int q(u, z) \, dz = (a + 1) b + c = a b + c \]",
    ],
)
def test_neither_a_premise_nor_an_unread_piece_is_suspect(results, text):
    assert results(text)[0].suspect is None


def test_a_line_that_is_recalled_is_suspect_only_where_it_first_stands(results):
    line = r"\[ (u + v)^2 = u^2 + u v + v^2 \]"
    first, second = results(rf"\begin{{proof}} We have {line} Recall {line} \end{{proof}}")
    assert first.suspect and not second.suspect


def test_an_edit_that_would_hold_of_any_probability_is_no_evidence(results):
    found = results(
        r"Let $0 < \delta < 1$ and $\delta = 2 e^{-u}$. Then \[ \mathbb{P}(X \ge u) \le \delta \]"
    )
    assert found[-1].claim and found[-1].suspect is None


def test_a_bound_on_what_may_be_the_normal_distribution_is_not_suspect(results):
    bound = r"\frac{2 \exp(-\frac{c^2 \log^2 d}{2})}{c \log d \sqrt{2 \pi}}"
    text = rf"Let $c > 0$, $d \ge 2$. \[ \Pr[|G| \ge c \log d] = 2 \Phi(-c \log d) \le {bound} \]"
    assert [(result.claim is None, result.suspect) for result in results(text)] == [(False, None)] * 2


def test_a_slip_in_a_chain_is_shown_where_it_was_typed(results):
    first, second = results("\\begin{align} R &\\le (u + 2v)^2 \\\\\n &= u^2 + 6uv + 9v^2 \\end{align}")
    assert first.suspect.reason.endswith("the next step, which holds with `3v` for `2v`")
    assert first.suspect.edit is None
    assert second.verdict == "unknown"


def test_an_edit_that_eases_the_next_inequality_at_the_cost_of_this_one_is_no_evidence(results):
    found = results(r"\begin{align} u &\ge \min(a, b) \\ &\ge \min(a/c, b) \end{align}")
    assert [result.suspect for result in found] == [None, None]


def test_a_witness_need_not_confirm_an_earlier_identity(results):
    found = results(r"\begin{align} 2 f(x) &= 2 \ln e^{f(x)} \\ &= \ln e^{3 f(x)} \end{align}")
    assert found[-1].suspect.edit


def test_where_no_exact_point_meets_a_fact_a_proved_edit_still_counts(results):
    [result] = results(r"Assume that $u > 0$ and $u e^u = 2$. Then \[ (u + b)^2 e^u = 2u + 2b + b^2 e^u \]")
    assert result.suspect.edit and result.given == ["u > 0"]


SHARP = r"""Let $|r_t| \le 2 b \min(1, |x_t|)$ for all $t$, and $n \ge 2$. Then
\[ n \sum_{t=1}^n r_t^2 \le @ b^2 \sum_{t=1}^n \min(1, |x_t|)^2 \quad \text{eventually} \]"""


def test_an_edit_that_makes_an_inequality_sharp_needs_no_proof(results):
    assert results(SHARP.replace("@", "4n"))[-1].suspect is None
    suspect = results(SHARP.replace("@", "2n"))[-1].suspect
    assert "holds at every point tried" in suspect.reason
    assert suspect.witness and suspect.edit is None


def test_a_sign_against_its_chain_is_suspect(results):
    found = results(r"\begin{align} A &\le B + C \\ &\ge B + D \\ &\le F \end{align}")
    assert [bool(result.suspect) for result in found] == [False, True, False]


def test_an_identity_that_no_small_edit_mends_is_suspect(results):
    [result] = results(r"Thus \[ (a + b)^3 - (a - b)^3 = 7 a^2 b + 5 a b^3 \]")
    assert result.suspect.witness and result.suspect.edit is None


def test_an_edit_is_not_offered_inside_a_macro(results):
    [result] = results(r"\newcommand{\cross}{ab} Thus \[ (a + b)(a - b) + ab = a^2 - b^2 + 3 \cross \]")
    assert (result.suspect.edit.old.strip(), result.suspect.edit.new.strip()) == (r"3 \cross", r"\cross")
    [result] = results(r"\newcommand{\cross}{3ab} Thus \[ (a + b)^2 = a^2 + \cross + b^2 \]")
    assert result.suspect.reason == "`3` should be `2`" and result.suspect.edit is None


@pytest.mark.parametrize(("formula", "column"), [("a < (b + c", 8), ("a < b + c)", 13)])
def test_a_bracket_without_a_partner_is_a_finding(results, formula, column):
    [result] = results(f"Thus\n\\[ {formula} \\]")
    assert f"line 3, column {column}" in result.suspect.reason
