"""What comments say of a draft's steps, and when one may be called wrong."""

import pytest

from symbolic_dkl import check
from symbolic_dkl.core.kernel.certificate import replay
from symbolic_dkl.drafts import check_draft, read_drafts
from symbolic_dkl.drafts.text.directives import directive_in


def typed(*lines):
    """A line that is not a comment is a display."""
    return "".join(f"{line}\n" if line.startswith("%") else f"\\[ {line} \\]\n" for line in lines)


@pytest.fixture
def last(checked):
    return lambda *lines: checked(typed(*lines), last=True)


def test_only_a_step_with_context_or_without_names_is_called_wrong(read):
    lines = (
        r"% given throughout: n \ge 1",
        r"x^2 \ge x",
        "% given:",
        r"x^2 \ge x",
        "1 = 2",
        "% given:",
        r"\ln y < y",
    )
    free, stated, closed, partial = results = list(check_draft(read(typed(*lines))))
    assert [one.verdict for one in results] == ["unknown", "refuted", "refuted", "undefined"]
    assert (free.witness, free.certificate, free.repairs, free.line, free.column) == (None, None, (), 2, 8)
    assert check(free.claim, free.needs)
    for result in (stated, closed, partial):
        replay(result.record())


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        (["% given throughout: x > 1, x < 0", "x = 5"], "vacuous"),
        (["% given: x > 1, x < 0", "x = 5"], "vacuous"),
        (["% given: a, b > 0,", "%   c > 0", "a + b + c > 0"], "proved"),
        (["% given: a, b > 0,", "%   c > 0", "a + b - c > 0"], "refuted"),
        (["% given:", r"x^2 \ge 2x \quad \text{for large enough } x"], "unknown"),
        ([r"% given: m, n \in \mathbb{Z}, m > n", r"m \ge n + 1"], "proved"),
        ([r"% given: n \in \mathbb{N}", "n > 0"], "unknown"),
        ([r"% given: a_t \ge 0", r"\sum_{t=1}^3 a_t \ge 0"], "unknown"),
        (["% given:", r"|\mathcal{H}|^2 \ge |\mathcal{H}|"], "proved"),
        # An earlier line is assumed only with `by:`.
        (["% given: x > 0", r"x^2 \ge x", "% given: x > 0", r"x^3 \ge x^2"], "refuted"),
        (["% functions: f", r"f(x + 1) \le b \label{a}", "% by: a", r"f(x + 1) \le b + 1"], "proved"),
        ([r"g(t) \ge 0, \quad \forall t \in \mathbb{R} \label{a}", "% by: a", r"g(2) \ge 0"], "proved"),
        ([r"x \le 1 \quad \text{with high probability} \label{a}", "% by: a", "x < 2"], "unknown"),
        (["x := 0", r"x \le 1 \label{a}", "x := 2", "% by: a", "x < 2"], "unknown"),
        # Quantifiers.
        ([r"% given: g(t) \le t \quad \forall t \in \mathbb{R}", r"g(3) \le 3"], "proved"),
        ([r"% given: \forall x > 0: g(x) \le x", r"g(3) \le 3"], "proved"),
        ([r"% given: \forall x > 0: g(x) \le x", r"g(0) \le 0"], "unknown"),
        ([r"% given: \forall u, v: g(u, v) = g(v, u)", r"g(1, 2) = g(2, 1)"], "proved"),
        # Definitions.
        (["a := 2 > 1", "a := 3", "% given:", "a = 3"], "proved"),
        (["a := 2", "a := 3", "% given:", "a = 2"], "refuted"),
        (["y := 1", r"y > x \quad \text{where } y := x + 1"], "proved"),
        (["y := 1", r"y > x \quad \text{where $y := x + 1$.}", "y - x = 1"], "proved"),
        (["x := 1", "x := x + 1", "% given:", "x > 0"], "unknown"),
        (["y := x + 1", "x := y + 1", "% given:", "x > 0"], "unknown"),
        (["y := 1", "x := y", "y := 2", "% given:", "x > 0"], "unknown"),
        (["x := 1", r"x := \nabla \oplus", "% given:", "x = 1"], "unknown"),
        ([r"f(x) := x^2", "% given:", "f(y + 1) < y"], "refuted"),
        ([r"f(x) := x^2", "% given:", "f'(x) = 3x"], "unknown"),
        ([r"h(z) := z \overline{z}", "% given:", "h(3) = 9"], "unknown"),
        ([r"h(z) := z \overline{z}", "h(2) + h(-2) = 0"], "unknown"),
        (["f(x) := kx", r"\sum_{k=1}^3 f(1) = 6"], "unknown"),
        (["e := 3", "e < 2.8"], "unknown"),
        # A contradiction that is derived.
        ([r"x > 1 \implies 0 > 1"], "unknown"),
        (["% by: lost", "0 > 1"], "unknown"),
        # A dependence that the reading would lose.
        (["a := 1/t", "b := 2a", r"\sum_{t=1}^T b = T b"], "unknown"),
        ([r"% given: y = x^2", r"\lim_{x \to 0} (x + y) = y"], "unknown"),
        (["% random throughout: X", "s := X^2", r"\mathbb{E}[s X] = s \mathbb{E}[X]"], "unknown"),
        ([r"\mathbb{E}[X^2] = (\mathbb{E}[X])^2"], "unknown"),
        (["% functoins: f", "f(x + y) = f(x) + f(y)"], "unknown"),
        (["% given: x > 0", r"\psi(x + 1) = \psi(x) + 1/x"], "unknown"),
        (["% given: x > 0", r"% functions: \psi", r"\psi(x + 1) = \psi(x) + 1/x"], "refuted"),
        # Corrections of the reader.
        ([r"% notation: \sq{#1} means (#1)^2", r"\sq{x - y} \ge 0"], "proved"),
        ([r"% notation: \sq{#1} means (#1)^3", r"\sq{x - y} \ge 0"], "unknown"),
        ([r"% notation: N(#1; #2) means |#1 - #2|", r"N\left(x + 1; y\right) \ge 0"], "proved"),
        (["% role: definition", "a + b = 1", r"a + b \le 2"], "proved"),
        (["% role: citation", "% given:", r"x^2 \ge x"], "unknown"),
        (["x := 2", "% without: x", "x > 1"], "unknown"),
        (["% matrices: A, B", "AB = BA"], "unknown"),
        (["% numbers: A, B", "AB = BA"], "proved"),
    ],
)
def test_verdicts(last, lines, verdict):
    assert last(*lines).verdict == verdict


def test_a_witness_meets_its_own_hypotheses_and_the_linked_earlier_ones(last):
    result = last("% given throughout: y > x, z > 0, u > y", r"% given: \max(a, b) > 1, x \ge 2", "x > 3")
    assert (result.verdict, result.given) == ("refuted", ["y > x", "u > y", "Max(a, b) > 1", "x >= 2"])


def test_a_witness_meets_the_hypotheses_in_the_text_too(checked):
    result = checked("Let $y > 5$.\n" + typed("% given: x > y", "x > 7"), last=True)
    assert (result.verdict, result.given) == ("refuted", ["y > 5", "x > y"])


def test_a_comment_makes_no_definition_fair_game(checked):
    results = checked("Define\n" + typed("% given: y > 0", r"a = y + 1 \le 2"))
    assert [(one.role, one.verdict) for one in results] == [("definition", "unknown"), ("step", "refuted")]


def test_declarations_may_follow_the_hypotheses_and_last_for_one_display(checked):
    lines = "% given: f(y) > 0", "% functions: f", r"% integers: y, \lambda", r"f(y) > -\lambda^2", "y > 0"
    first, second = (result.statement.declared for result in checked(typed(*lines)))
    assert (first.functions, set(first.integers), second.integers) == (("f",), {"y", "lam"}, ())


def test_hints_are_for_one_display_and_are_not_assumed(read, last):
    first, second = read(typed("% lemma: x > 1", "% cases: x > 0", "x > 0", "x > 1")).steps
    assert (first.job.lemmas, first.job.cases, second.job.lemmas) == (("x > 1",), ("x > 0",), ())
    assert last("% lemma: x > 1", "x > 0").verdict == "unknown"


def test_a_role_within_a_display_is_for_its_row(read):
    text = "\\begin{align}\na &\\le b \\\\\n&\\le c \\\\ % role: citation\n&\\le d\n\\end{align}"
    assert [step.role for step in read(text).steps] == ["step", "citation", "step"]


@pytest.mark.parametrize(
    "comment",
    [
        "% gvien: x > 1",
        "% given x > 1",
        "% assume: x > 1",
        "% given throughuot: x > 1",
        "% integer: x",
        "% integers: x + 1",
        r"% given: x \text{ is large}",
        r"% given: x > \frac{1}{",
        "% given: 0 < y, x < 1",
        "% by: eq:none",
        "% given: y > 0\n% x > 1",
        "% notation: #1 means 1",
    ],
)
def test_a_comment_that_cannot_be_used_is_named_and_blames_no_step(read, last, comment):
    lines = "% given: z > 0", "%", comment, r"x^2 \ge x"
    draft = read(typed(*lines))
    places = [step.place for step in draft.steps if step.is_error] + [place for place, _ in draft.warnings]
    assert [place.line for place in places] == [3 + comment.count("\n")]
    assert last(*lines).verdict == "unknown"


@pytest.mark.parametrize(
    "comment",
    ["TODO: x > 1", "given the above, we have x = 1", "function: maps the data", "by me", "lemma: see above"],
)
def test_prose_is_not_context(comment):
    assert directive_in(comment) is None


def test_a_bad_display_uses_up_its_comment_and_loses_no_other(read):
    draft = read(typed("% given: x > 1", r"\frac{x}{ > 0", "x + y", "x > 0"))
    assert [(step.is_error, step.has_context) for step in draft.steps] == [(True, True), (False, False)]
    assert (draft.displays, draft.without_relation) == (3, 1)


def test_a_part_of_another_draft_and_a_file_without_steps_add_nothing(tmp_path):
    files = {"a.tex": r"\input{b}", "b.tex": r"\[ 1 < 2 \]", "main.tex": r"\input{a}", "README.md": "Hello"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert list(read_drafts(tmp_path / name for name in files)) == [tmp_path / "main.tex"]
