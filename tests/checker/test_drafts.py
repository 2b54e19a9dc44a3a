"""The context of a draft's steps, and when one may be called wrong."""

import pytest

from symbolic_dkl import check
from symbolic_dkl.checker.files.claims import check_file
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.kernel.certificate import replay
from symbolic_dkl.drafts import check_draft, read_draft, read_drafts
from symbolic_dkl.drafts.comments import directive_in


@pytest.fixture
def read(tmp_path):
    def draft(*lines):
        """A line that is not a comment is a display."""
        text = "".join(f"{line}\n" if line.startswith("%") else f"\\[ {line} \\]\n" for line in lines)
        (tmp_path / "a.tex").write_text(text, encoding="utf-8")
        return read_draft(tmp_path / "a.tex")

    return draft


def reading(step):
    return str(step.claim.goal), [str(hypothesis) for hypothesis in step.claim.given]


def test_only_a_step_with_context_or_without_names_is_called_wrong(read):
    draft = read(
        r"% given throughout: n \ge 1", r"x^2 \ge x", "% given:", r"x^2 \ge x", "1 = 2", r"\ln x < x"
    )
    free, stated, closed, partial = check_draft(draft)
    assert [one.verdict for one in (free, stated, closed, partial)] == [
        "unknown",
        "refuted",
        "refuted",
        "unknown",
    ]
    assert (free.witness, free.certificate, free.repairs, free.line) == (None, None, (), 2)
    assert check(free.claim, free.needs)
    assert partial.record()["needs"] == ["x > 0"]
    replay(stated.record())


def test_contradictory_context_is_vacuous_without_a_comment_of_its_own(read):
    (result,) = check_draft(read("% given throughout: x > 1, x < 0", "x = 5"))
    assert result.verdict == "vacuous"


def test_a_step_gets_its_own_hypotheses_and_the_linked_earlier_ones(read):
    draft = read(
        "% given throughout: y > x, z > 0, u > y", r"% given: \max(a, b) > 1, x \ge 2", "x > 0", "z > 1"
    )
    assert [reading(step)[1] for step in draft.steps] == [
        ["y > x", "u > y", "Max(a, b) > 1", "x >= 2"],
        ["z > 0"],
    ]


def test_declarations_may_follow_the_hypotheses_and_last_for_one_display(read):
    draft = read(
        "% given: f(n) > 0", "% functions: f", r"% integers: n, \lambda", r"f(n) > -\lambda^2", "n > 0"
    )
    first, second = (step.claim.declared for step in draft.steps)
    assert (first.functions, first.integers, second.integers, draft.warnings) == (
        ("f",),
        ("n", "lam"),
        (),
        [],
    )


def test_a_list_goes_on_after_a_closing_comma(read):
    (step,) = read("% given: a, b > 0,", "%   c > 0", "a + b + c > 0").steps
    assert (step.claim.given[-1].args[0].name, step.incomplete) == ("c", False)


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
    ],
)
def test_a_comment_that_cannot_be_used_is_named_and_blames_no_step(read, comment):
    draft = read("% given: z > 0", "%", comment, r"x^2 \ge x")
    *errors, step = draft.steps
    places = [error.place for error in errors if error.is_error] + [place for place, _ in draft.warnings]
    assert [place.line for place in places] == [3 + comment.count("\n")]
    assert step.incomplete


@pytest.mark.parametrize(
    "comment", ["TODO: x > 1", "given the above, we have x = 1", "function: maps the data", "by me"]
)
def test_prose_is_not_context(comment):
    assert directive_in(comment) is None


def test_prose_in_a_display_shields_its_step(read):
    assert read("% given:", r"x^2 \ge 2x \quad \text{for large enough } x").steps[0].incomplete


def test_by_assumes_an_earlier_display_with_its_declarations(read):
    draft = read("% functions: f", r"f(x + 1) \le b \label{eq:a}", "% by: eq:a", r"f(x + 1) \le b + 1")
    assert reading(draft.steps[1]) == ("f(x + 1) <= b + 1", ["f(x + 1) <= b"])


@pytest.mark.parametrize(
    "earlier",
    [[r"x \le 1 \quad \text{with high probability} \label{a}"], ["x := 0", r"x \le 1 \label{a}", "x := 2"]],
)
def test_by_does_not_assume_what_is_conditional_or_outdated(read, earlier):
    step = read(*earlier, "% by: a", "x < 2").steps[-1]
    assert "x <= 1" not in reading(step)[1]
    assert step.incomplete


def test_a_definition_holds_until_the_next_and_only_where_its_name_is_used(read):
    draft = read(r"a := \ln x", "x > 0", "a < x", "a := 2 > 1", "a < x")
    assert [reading(step)[1] for step in draft.steps] == [[], ["a == log(x)"], [], ["a == 2"]]
    assert draft.definitions == 2


@pytest.mark.parametrize(
    "definitions",
    [["x := x + 1"], ["x := 1", "x := x + 1"], ["y := x + 1", "x := y + 1"], ["y := 1", "x := y", "y := 2"]],
)
def test_a_circular_or_outdated_definition_leaves_its_name_open(read, definitions):
    step = read(*definitions, "% given:", "x > 0").steps[-1]
    assert (reading(step), step.incomplete) == (("x > 0", []), True)


@pytest.mark.parametrize("remark", [r"\text{where } y := 2x", r"\text{where $y := 2x$.}"])
def test_a_definition_in_a_remark_holds_for_its_display_and_later_ones(read, remark):
    steps = read("y := 1", rf"y > x \quad {remark}", "y > 0").steps
    assert [reading(step)[1] for step in steps] == [["y == 2*x"]] * 2


@pytest.mark.parametrize("lines", [[r"x > 1 \implies 0 > 1"], ["% by: lost", "0 > 1"]])
def test_a_contradiction_that_is_derived_is_not_blamed(read, lines):
    assert read(*lines).steps[-1].incomplete


def test_an_unreadable_definition_ends_the_old_one(read):
    _, step = read("x := 1", r"x := \nabla \oplus", "% given:", "x = 1").steps
    assert (reading(step)[1], step.incomplete) == ([], True)


def test_a_functions_letter_may_later_be_a_number(read):
    steps = read(r"L(x) := x^2", r"E(x) := x", r"L > e", r"L \left(y + 1\right) > 0").steps
    assert [reading(step) for step in steps[1:]] == [("L > E", []), ("(y + 1)**2 > 0", [])]


def test_sets_of_numbers_declare_names(read):
    whole, natural = read(
        r"% given: m, n \in \mathbb{Z}, x \in \mathbb R", "m + n > x", r"% given: n \in \mathbb{N}", "n > 0"
    ).steps
    assert (whole.claim.declared.integers, whole.incomplete) == (("m", "n"), False)
    assert (reading(natural)[1], natural.incomplete) == (["n >= 0"], True)


def test_a_defined_function_is_written_out(read):
    (step,) = read(r"f(x) := \ln x", "f(y + 1) < y").steps
    assert reading(step) == ("log(y + 1) < y", [])


@pytest.mark.parametrize(
    "lines",
    [
        ["e := 1", "e < 2"],
        [r"\mathbb{E}[X^2] = (\mathbb{E}[X])^2"],
        ["% functoins: f", "f(x + y) = f(x) + f(y)"],
        ["f(x) := kx", r"\sum_{k=1}^3 f(1) = 6"],
    ],
)
def test_what_might_be_misread_is_not_checked(read, lines):
    step = read(*lines).steps[-1]
    assert (step.claim, step.is_error) == (None, False)


def test_a_hypothesis_on_one_member_blames_no_sum(read):
    assert read(r"% given: a_t \ge 0", r"\sum_{t=1}^3 a_t \ge 0").steps[0].incomplete


def test_a_bad_display_uses_up_its_comment_and_loses_no_other(read):
    draft = read("% given: x > 1", r"\frac{x}{ > 0", r"A \preceq B", "x + y", "x > 0")
    assert [(step.is_error, step.claim is None) for step in draft.steps] == [
        (True, True),
        (False, True),
        (False, False),
    ]
    assert (draft.displays, draft.without_relation, draft.steps[-1].has_context) == (4, 1, False)


def test_a_part_of_another_draft_and_a_file_without_steps_add_nothing(tmp_path):
    files = {"a.tex": r"\input{b}", "b.tex": r"\[ 1 < 2 \]", "main.tex": r"\input{a}", "README.md": "Hello"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert list(read_drafts(tmp_path / name for name in files)) == [tmp_path / "main.tex"]


def test_one_formula_is_read_with_its_hypotheses_and_hints():
    result = check(
        r"0 < \lambda \le \lambda^2", r"\lambda \ge 1", integers=r"\lambda", cases=r"\lambda > 2", latex=True
    )
    assert (result.verdict, result.given, result.record()["integers"]) == ("proved", ["lam >= 1"], ["lam"])
    replay(result.record())


@pytest.mark.parametrize(
    "source", ["", "x + 1", "x := 1", r"x > 1 \quad \text{for large } x", r"x \approx 1"]
)
def test_one_formula_is_refused_rather_than_read_in_part(source):
    with pytest.raises(ClaimError):
        check(source, latex=True)


def test_latex_in_a_claim_file_has_plain_hypotheses(tmp_path):
    lines = [
        r'{"latex": "\\lambda^2 > 1", "given": ["lam**3 > 1"]}',
        '{"latex": "1 < 2", "claim": "1 < 2"}',
        '{"latex": 1}',
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    assert [result.verdict for result in check_file(tmp_path / "a.jsonl", pytest.fail)] == [
        "proved",
        "error",
        "error",
    ]


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["a := x^2", r"\int_0^1 a \, dx = a"], "a depends on x"),
        (["a := 1/t", "b := 2a", r"\sum_{t=1}^T b = T b"], "b depends on t"),
        ([r"% given: y = x^2", r"\lim_{x \to 0} (x + y) = y"], "y depends on x"),
        (["% random throughout: X", "s := X^2", r"\mathbb{E}[s X] = s \mathbb{E}[X]"], "declare it random"),
        ([r"\sum_{i=1}^n a_i \ge 0 \quad \text{if } a_i > 0"], "one i or of all"),
    ],
)
def test_a_dependence_that_the_reading_would_lose_is_refused(read, lines, reason):
    (step,) = read(*lines).steps
    assert step.claim is None
    assert reason in step.reason


def test_a_step_about_a_function_and_its_derivative_is_not_called_wrong(read):
    (step,) = read("f(x) := x^2", "% given:", "f'(x) = 2x").steps
    assert step.incomplete
    result = check("f'(x) = 2x", ["f(x) = x^2"], latex=True)
    assert (result.verdict, result.notes[-1]) == ("unknown", "f_prime and f are read as unrelated functions")


def test_the_size_of_a_set_is_a_count(read):
    (step,) = read("% given:", r"|\mathcal{H}|^2 \ge |\mathcal{H}|").steps
    assert (reading(step)[1], step.claim.declared.integers) == (["size_H_cal >= 0"], ("size_H_cal",))
    assert check(r"|\mathcal{H}| + 1 > 0", latex=True).verdict == "proved"
