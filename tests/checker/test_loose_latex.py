"""A hypothesis that is typed in a comment means what it says, or is refused."""

import pytest

from symbolic_dkl import ClaimError, check
from symbolic_dkl.drafts import read_draft
from symbolic_dkl.drafts.steps.task import check_step


@pytest.fixture
def read(tmp_path):
    def draft(hypotheses):
        (tmp_path / "a.tex").write_text(f"% given: {hypotheses}\n\\[ x + y > 0 \\]\n", encoding="utf-8")
        return read_draft(tmp_path / "a.tex")

    return draft


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("x > 0 and y > 0", ["x > 0", "y > 0"]),
        (r"$x > 0$, and \(y >= 1\)", ["x > 0", "y >= 1"]),
        ("0 <= x <= 1, y == 2", ["0 <= x <= 1", "y == 2"]),
        ("x != 0, y! = 6", ["x != 0", "factorial(y) == 6"]),
        (r"x > 1 \quad y < 2", ["x > 1", "y < 2"]),
        ("$x > 1$ $y > 2$", ["x > 1", "y > 2"]),
        (r"0 < \eta x < 1, y \le \ln x \le 2x", ["0 < eta*x < 1", "y <= log(x) <= 2*x"]),
        ("x > 0 % or else nothing works", ["x > 0"]),
        (r"x_{min} > ax + by, \mathrm{risk} > \eta", ["x_min > a*x + b*y", "risk > eta"]),
        (r"x > 0 \text{ or } y > 0", ["x > 0 or y > 0"]),
    ],
)
def test_plain_signs_and_lists_are_read(read, typed, meant):
    draft = read(typed)
    opening = next(check_step(draft.steps[0].job, 1))
    assert (opening.result.given, draft.warnings) == (meant, [])


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("x > 0 or y > 0", "`or`"),
        ("x > y for all y", "`for`"),
        ("eta > 0", "`eta`"),
        ("x > sqrt(y)", "`sqrt`"),
        ("x < oo", "`oo`"),
        ("x > 0 y > 0", "commas"),
        (r"x \ge \eta y \ge 0", "commas"),
        ("0 < x < 1 y < 2", "commas"),
        ("x > 1 - y < 2", "commas"),
        ("- x > 1", "commas"),
        ("x!=0", "factorial"),
        (r"\forall z > 0: x > -z and y > -z", "`and`"),
    ],
)
def test_words_and_lists_are_not_taken_for_products(read, typed, cause):
    draft = read(typed)
    ((_, warning),), (step,) = draft.warnings, draft.steps
    assert cause in warning
    assert step.job.is_doubted and not step.job.facts


def test_one_formula_takes_the_same_hypotheses():
    result = check(r"\frac{y}{x^2} > 0", "x != 0 and y >= 1", latex=True)
    assert (result.verdict, result.given) == ("proved", ["x != 0", "y >= 1"])
    with pytest.raises(ClaimError, match="in `mu > 0`: LaTeX reads `mu`"):
        check(r"\mu > 0", "mu > 0", latex=True)
