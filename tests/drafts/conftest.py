import pytest

from symbolic_dkl.drafts import read_draft
from symbolic_dkl.drafts.steps.task import check_step


@pytest.fixture
def read(tmp_path):
    def draft(text):
        (tmp_path / "a.tex").write_text(text, encoding="utf-8")
        return read_draft(tmp_path / "a.tex")

    return draft


@pytest.fixture
def checked(read):
    """The results for a draft's text, worked out in this process. `last` checks only its last step."""

    def results(text, *, last=False):
        steps = read(text).steps[-1:] if last else read(text).steps
        found = [step.result(lambda job: [*check_step(job, 1)][-1]) for step in steps]
        return found[0] if last else found

    return results
