"""One test for each step. A known error passes by being refuted."""

import pytest

from symbolic_dkl import check
from symbolic_dkl.derivations import Step

from . import STEPS


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.name)
def test_step(step: Step) -> None:
    result = check(step.claim, step.given, timeout=60)
    assert result.verdict == step.expect, str(result)
