"""A paper's results in the terminal: all of them as a table, or one with its whole chain."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from rich.text import Text

from symbolic_dkl.derivations.definitions import Defined
from symbolic_dkl.derivations.reports import Report, StatementReport, StepReport
from symbolic_dkl.derivations.statements import Argued, Cited, general_names
from symbolic_dkl.display.findings import KINDS, MEANINGS, corrections, in_brief, mended
from symbolic_dkl.display.plain import printable
from symbolic_dkl.display.terminal import BLANK, STYLES, summary

_WIDTH = 80
_LABEL = 12
_SOUND = ("proved", "cited", "argued")


def overview(reports: Sequence[Report]) -> Iterator[Text]:
    """The table, and a few lines on each finding."""
    yield from _table(reports)
    yield BLANK
    used: set[str] = {version.status for report in reports for version in report.versions.values()}
    used |= {report.erratum.kind for report in reports if report.erratum}
    yield from (_row(word, meaning) for word, meaning in (MEANINGS | KINDS).items() if word in used)
    for report in reports:
        if lines := list(_finding(report)):
            yield from (BLANK, _heading(report), *lines)
    yield from (
        BLANK,
        Text("Add the name of a result, a citation or a definition to the command to see it.", "dim"),
    )


def chain(report: Report) -> Iterator[Text]:
    """One result: each version's statements, with every step and what it rests on."""
    yield _heading(report)
    if report.erratum:
        yield _row("erratum", report.erratum.text)
    if report.depends_on:
        yield _row("uses", ", ".join(report.depends_on))
    parts = [part for version in report.versions.values() for part in version.parts]
    yield from _where({head: meaning for part in parts for head, meaning in part.meanings.items()})
    for name, version in report.versions.items():
        for part in version.parts:
            title = f"As {name}" + (f": {printable(part.name)}" if part.name else "")
            yield from (BLANK, Text(title, "bold underline"), *_statement(part))
            yield from _proof(part)
        if version.asides:
            yield from (BLANK, Text(f"Asides, as {name} (never used as premises)", "bold underline"))
        for step in version.asides:
            yield from (BLANK, *step_lines(step, 2))


def foundation(part: Cited | Argued | Defined) -> Iterator[Text]:
    """An assumption or a definition, as it is stated."""
    if isinstance(part, Defined):
        yield from (_row("defined", part.shown, style="bold"), *_rows([("meaning", part.meaning)], 2))
        quantities = {name: used for name, used in part.below.items() if used is not part}
    else:
        claim, quantities = part.as_read, part.quantities
        origin = ("source", part.source) if isinstance(part, Cited) else ("argument", part.argument)
        yield Text(printable(part.id), "bold")
        yield _row("cited" if isinstance(part, Cited) else "argued", str(claim.goal), style="bold")
        general = ", ".join(sorted(general_names(part)))
        rows = [
            ("given", ", ".join(map(str, claim.given))),
            ("for any", general),
            origin,
            ("note", part.note),
        ]
        yield from _rows(rows, 2)
    yield from _rows([("at", _nearby(part.place))], 2)
    yield from _where({str(getattr(used, "head", name)): used.meaning for name, used in quantities.items()})


def _where(meanings: Mapping[str, str]) -> Iterator[Text]:
    for index, (name, meaning) in enumerate(meanings.items()):
        yield _row("" if index else "where", f"{name}: {meaning}")


def named_steps(report: Report, ids: Sequence[str]) -> Iterator[Text]:
    """The steps and lemmas of a result that have one of these ids."""
    yield _heading(report)
    for name, version in report.versions.items():
        if steps := [step for step in version.steps if step.id in ids]:
            yield from (BLANK, Text(f"As {name}", "bold underline"))
        for step in steps:
            yield from step_lines(step, 2)
        lemmas = {f"{report.id}/{lemma.name}": lemma for part in version.parts for lemma in part.lemmas}
        for lemma in (lemma for id, lemma in lemmas.items() if id in ids):
            yield from (BLANK, Text(f"As {name}: {printable(lemma.name)}", "bold underline"))
            yield from (*_statement(lemma), *_where(lemma.meanings))
            yield from _proof(replace(lemma, steps=tuple(replace(step, lemma="") for step in lemma.steps)))


def step_lines(step: StepReport, indent: int = 0, standing: Sequence[str] | None = None) -> Iterator[Text]:
    """A step and its evidence. Under a statement's `standing` hypotheses, only a failure lists others."""
    kind = step.variant or (step.role if step.role in ("instance", "side") else "")
    yield _row(step.verdict, step.id + (f" ({kind})" if kind else ""), indent, "bold")
    fails = step.verdict not in _SOUND
    given = step.given if standing is None or fails else ()
    evidence = ["witness", "value", "at fault", "samples"]
    evidence += ["method"] * (fails or standing is None) + ["reason"] * fails
    rows = [
        ("expected", "" if step.as_expected else step.expect),
        ("claim", step.claim),
        ("given", ", ".join(hypothesis for hypothesis in given if hypothesis not in (standing or ()))),
        ("by", ", ".join(step.by)),
        *(row for row in (step.result.details() if step.result is not None else ()) if row[0] in evidence),
        ("because" if step.role == "instance" else "note", step.note),
        ("at", _nearby(step.place) if fails or not step.as_expected else ""),
    ]
    yield from _rows(rows, indent + 2)


def surprises(reports: Iterable[Report]) -> Iterator[Text]:
    """Every step and statement whose outcome is not the one that its module expects."""
    for report in reports:
        for name, version in report.versions.items():
            if version.as_expected:
                continue
            yield from (BLANK, Text(f"Not as expected: {printable(report.id)}, as {name}", STYLES["refuted"]))
            for part in version.parts:
                if part.status != part.expect:
                    yield from _statement(part)
            for step in version.steps:
                if not step.as_expected:
                    yield from step_lines(step)


def conclusion(reports: Sequence[Report]) -> Iterator[Text]:
    steps = [step for report in reports for version in report.versions.values() for step in version.steps]
    if checked := Counter(step.verdict for step in steps if step.result is not None):
        yield summary(checked, "checked step")
    if unexpected := [report.id for report in reports if not report.as_expected]:
        yield Text(_filled(f"Not as expected: {', '.join(unexpected)}", 0), STYLES["refuted"])
    else:
        yield Text("Every verdict is the expected one.", STYLES["proved"])
        yield from (Text(line, "bold") for line in in_brief(reports))


def _table(reports: Sequence[Report]) -> Iterator[Text]:
    ids = max(len("result"), *(len(printable(report.id)) for report in reports))
    widths = (ids, 9, 9, 7)
    room = max(_WIDTH - sum(widths) - len(widths) - 2, 10)

    def line(*cells: str, style: str = "") -> Text:
        padded = (
            Text(cell.ljust(width), STYLES.get(cell, ""))
            for cell, width in zip(cells, (*widths, 0), strict=True)
        )
        return Text(" ", style).join(padded)

    yield line("result", "printed", "repaired", "erratum", " title", style="bold")
    for report in reports:
        title = textwrap.wrap(printable(report.title), room, break_on_hyphens=False) or [""]
        repaired = report.repaired.status if report.repaired else "-"
        kind = report.erratum.kind if report.erratum else "-"
        yield line(printable(report.id), report.printed.status, repaired, kind, f" {title[0]}")
        yield from (line("", "", "", "", f" {more}") for more in title[1:])


def _finding(report: Report) -> Iterator[Text]:
    if report.erratum:
        yield Text("  " + _filled(report.erratum.text, 2))
    for printed, repaired in corrections(report):
        if repaired:
            yield _row(printed.verdict, f"{printed.id.partition('/')[2]}: {printed.claim}", 2)
            yield _row(repaired.verdict, mended(printed, repaired), 2)
            yield from _rows([("", repaired.note)], 4)


def _heading(report: Report) -> Text:
    kind = f" ({report.erratum.kind})" if report.erratum else ""
    return Text(_filled(f"{report.id}{kind}: {report.title}", 0), "bold")


def _statement(part: StatementReport) -> Iterator[Text]:
    yield _row(part.status, part.claim, style="bold")
    is_expected = part.status == part.expect
    rows = [
        ("expected", "" if is_expected else part.expect),
        ("given", ", ".join(part.given)),
        ("because", part.reason),
        ("rests on", ", ".join(part.rests_on)),
        ("note", part.note),
        ("at", _nearby(part.place)),
    ]
    yield from _rows(rows, 2)


def _proof(part: StatementReport) -> Iterator[Text]:
    """What is routine and went well is listed by name."""
    failing = {step.lemma for step in part.steps if step.verdict not in _SOUND or not step.as_expected}
    lemmas = [step.lemma for step in part.steps if step.lemma and step.lemma not in failing]
    conditions, instances = [], []
    for step in (step for step in part.steps if step.lemma not in lemmas):
        if step.role == "side" and step.verdict == "proved" and step.as_expected:
            conditions.append(step.claim)
        elif step.role == "instance" and step.verdict == "proved":
            instances.append(step.of)
        else:
            yield from (BLANK, *step_lines(step, 2, part.given))
    rows = [
        ("uses", [name for name in instances if name not in lemmas]),
        ("lemmas", lemmas),
        ("claims", conditions),
    ]
    if listed := [(label, ", ".join(dict.fromkeys(names))) for label, names in rows if names]:
        yield from (BLANK, _row("proved", "side conditions and lemmas", 2, "bold"), *_rows(listed, 4))


def _rows(rows: Iterable[tuple[str, str]], indent: int) -> Iterator[Text]:
    """Labelled lines under a `_row` that is indented by two less."""
    return (_row(label, content, indent, width=_LABEL - 2) for label, content in rows if content)


def _row(label: str, content: str, indent: int = 0, style: str = "", width: int = _LABEL) -> Text:
    start = (" " * indent + f"{label} ".ljust(width), STYLES.get(label, "dim"))
    return Text.assemble(start, (_filled(content, indent + width), style))


def _filled(text: str, column: int) -> str:
    """Text that starts at a column, broken at spaces only, so that names and paths stay whole."""
    words = printable(" ".join(text.split()))
    lines = textwrap.wrap(words, _WIDTH - column, break_long_words=False, break_on_hyphens=False)
    return ("\n" + " " * column).join(lines)


def _nearby(place: str) -> str:
    path = Path(place)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else place
