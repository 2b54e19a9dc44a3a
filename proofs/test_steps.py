"""One test for each step and each status. A known error passes by being refuted.

`pytest proofs -k lemma-5.3` checks only that result and what it rests on.
"""

from collections.abc import Iterator
from typing import Any

import pytest

from symbolic_dkl.derivations import Statement, Theorem, verify
from symbolic_dkl.derivations.loading import paper_results
from symbolic_dkl.derivations.planning import Plan
from symbolic_dkl.derivations.reports import Report
from symbolic_dkl.display.errata import errata_page
from symbolic_dkl.display.paper import step_lines, surprises

RESULTS = paper_results()


def named_steps(theorem: Theorem) -> Iterator[tuple[str, str]]:
    """Each step's id, with its version or, for an aside, its variant. Nothing is checked yet."""
    for version, parts in theorem.versions.items():
        for part in parts:
            if isinstance(part, Statement) and part.proof:
                for step in Plan(part).steps:
                    yield "/".join(filter(None, (theorem.id, part.name, step.name))), version
    yield from ((aside.id, aside.variant) for aside in theorem.asides)


def case(theorem: Theorem, *names: str) -> Any:
    return pytest.param(theorem, *names, id=":".join(names))


@pytest.fixture(scope="module")
def reports(request: pytest.FixtureRequest) -> dict[Theorem, Report]:
    """The results that the selected tests are about, verified together."""
    tests = [test for test in request.session.items if test.path == request.path]
    about = {test.callspec.params["theorem"] if hasattr(test, "callspec") else None for test in tests}
    needed = [theorem for theorem in RESULTS if theorem in about or None in about]
    return dict(zip(needed, verify(needed, jobs=2, timeout=60), strict=True))


@pytest.mark.parametrize(
    ("theorem", "name", "variant"),
    [case(theorem, *step) for theorem in RESULTS for step in dict.fromkeys(named_steps(theorem))],
)
def test_step(reports: dict[Theorem, Report], theorem: Theorem, name: str, variant: str) -> None:
    versions = reports[theorem].versions.items()
    steps = [s for v, version in versions for s in version.steps if (s.id, s.variant or v) == (name, variant)]
    assert steps
    for step in steps:
        assert step.as_expected, "\n".join(map(str, step_lines(step)))


@pytest.mark.parametrize(
    ("theorem", "version"),
    [pytest.param(t, version, id=f"{t.id}:{version}") for t in RESULTS for version in t.versions],
)
def test_status(reports: dict[Theorem, Report], theorem: Theorem, version: str) -> None:
    report = reports[theorem]
    assert report.versions[version].as_expected, "\n".join(map(str, surprises([report])))


def test_errata_page_is_current(reports: dict[Theorem, Report], pytestconfig: pytest.Config) -> None:
    written = (pytestconfig.rootpath / "docs" / "errata.md").read_text(encoding="utf-8")
    assert written == errata_page(list(reports.values())), "docs/errata.md is out of date: run `make errata`"
