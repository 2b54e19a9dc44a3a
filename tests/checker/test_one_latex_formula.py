"""A single formula in LaTeX, with no draft around it."""

import pytest

from symbolic_dkl import check
from symbolic_dkl.checker.files.claims import check_file
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.kernel.certificate import replay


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


def test_a_function_and_its_derivative_are_unrelated():
    result = check("f'(x) = 2x", ["f(x) = x^2"], latex=True)
    assert (result.verdict, result.notes[-1]) == ("unknown", "f and f_prime are read as unrelated")


def test_the_size_of_a_set_is_a_count():
    assert check(r"|\mathcal{H}| + 1 > 0", latex=True).verdict == "proved"
