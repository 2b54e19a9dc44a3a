from symbolic_dkl.derivations.loading import paper_results
from symbolic_dkl.derivations.stepwise import Stepwise
from symbolic_dkl.display.errata import errata_page
from symbolic_dkl.pytest_plugin.collection import collection_of


def test_errata_page_is_current(pytestconfig):
    # Through the plugin's checks, so that `pytest proofs` in the same run proves no step again.
    checks = collection_of(pytestconfig).checks
    reports = list(map(Stepwise(checks.many, checks.timeout).report, paper_results()))
    written = (pytestconfig.rootpath / "docs" / "errata.md").read_text(encoding="utf-8")
    assert written == errata_page(reports), "docs/errata.md is out of date: run `make errata`"
