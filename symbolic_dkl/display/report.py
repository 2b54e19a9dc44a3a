"""A whole paper as one HTML page, which needs no script and no other file."""

from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from typing import NamedTuple

from markupsafe import Markup

from symbolic_dkl.derivations.reports import Report
from symbolic_dkl.display import html
from symbolic_dkl.display.drafts.page import DraftSection
from symbolic_dkl.display.extras import MissingExtra
from symbolic_dkl.display.findings import MEANINGS, assumptions, corrections, headlines, stated_assumptions
from symbolic_dkl.display.graph import anchor, graph_svg
from symbolic_dkl.verdicts.result import Result

PAPER_TITLE = "Nearly-tight Bounds for Deep Kernel Learning"


class Section(NamedTuple):
    """Claims that were checked each on its own, such as those of one file."""

    name: str
    results: Sequence[Result]


def report_page(
    title: str,
    reports: Sequence[Report],
    sections: Sequence[Section] = (),
    drafts: Sequence[DraftSection] = (),
    *,
    of_paper: bool = False,
) -> str:
    """`of_paper` adds the source of the bundled paper, and the cautions that go with its findings."""
    versions = [shown for report in reports for shown in report.versions.values()]
    statuses = {part.status for shown in versions for part in shown.parts}
    checked: dict[str, list[str]] = {
        "checked step": [
            step.verdict for shown in versions for step in shown.steps if step.result is not None
        ],
        "claim": [result.verdict for section in sections for result in section.results],
    }
    template = html.environment().get_template("report.html.j2")
    return template.render(
        title=title,
        of_paper=of_paper,
        reports=reports,
        users={used.id: [user.id for user in reports if used.id in user.depends_on] for used in reports},
        sections=sections,
        drafts=drafts,
        headlines=list(headlines(reports)),
        targets=_targets(reports),
        tallies={noun: Counter(verdicts) for noun, verdicts in checked.items() if verdicts},
        meanings={status: meaning for status, meaning in MEANINGS.items() if status in statuses},
        graph=_graph(reports) if reports else None,
        stylesheet=html.stylesheet(),
        version=version("symbolic-dkl"),
        anchor=anchor,
        corrections=corrections,
    )


def _targets(reports: Sequence[Report]) -> dict[str, str]:
    """The one place in the page of each result and assumption."""
    homes = {name: name for name in (*assumptions(reports), *(report.id for report in reports))}
    homes |= {name: report.id for report in reports for name in stated_assumptions(report)}
    return {name: anchor(home) for name, home in homes.items()}


def _graph(reports: Sequence[Report]) -> Markup:
    try:
        return Markup(graph_svg(reports))
    except MissingExtra as missing:
        return Markup("<p>The graph is left out, since {}.</p>").format(missing)
