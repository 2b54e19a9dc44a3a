"""What is worth saying about a flawed result, in any medium."""

from collections.abc import Iterator, Sequence

from symbolic_dkl.derivations.reports import Report, StatementReport, StepReport

FAULTY = ("refuted", "undefined", "vacuous")
MEANINGS = {
    "proved": "derived by the core, from definitions and citations at most",
    "argued": "derived, but resting on an argument that no machine checked",
    "cited": "taken from another work",
    "supported": "a step only passed spot-checks",
    "gap": "a step or a premise fails, and the statement is not refuted",
    "refuted": "it fails in a model of its hypotheses",
}
KINDS = {
    "false": "it fails on every reasonable reading",
    "reading": "it fails on one reading, which the finding names",
    "slip": "it omits a customary hypothesis, or has a typo",
    "step": "the statement stands; a step of its proof does not",
}
# What a page's first lines say of one result, and of several, for each kind of finding.
_TOLD = {
    "false": ("is false as printed", "are false as printed"),
    "refuted": ("is refuted", "are refuted"),
    "reading": ("fails on one reading", "fail on one reading"),
    "slip": ("has a typo, or omits a customary hypothesis", "have a typo, or omit a customary hypothesis"),
    "step": ("has a faulty step in its proof", "have a faulty step in their proofs"),
    "gap": ("is neither derived nor refuted", "are neither derived nor refuted"),
}
_COUNTED = {
    **{word: (word, word) for word in ("false", "refuted")},
    "reading": ("false on one reading",) * 2,
    "slip": ("slip", "slips"),
    "step": ("faulty step", "faulty steps"),
    "gap": ("gap", "gaps"),
}


def headlines(reports: Sequence[Report]) -> Iterator[tuple[str, str, list[Report]]]:
    """Each kind of finding, the gravest first, with what to say of its results."""
    for kind, told in _TOLD.items():
        if found := [report for report in reports if _finding(report) == kind]:
            yield kind, told[len(found) > 1], found


def in_brief(reports: Sequence[Report]) -> Iterator[str]:
    """How many repairs are proved and on what, and last how many results have each kind of finding."""
    repairs = [report.repaired for report in reports if report.repaired]
    if proved := [repair for repair in repairs if repair.status == "proved"]:
        cited = {name for repair in proved for name in repair.rests_on}
        yield f"Repairs proved: {len(proved)}. Citations under them: {len(cited)}."
    if counts := [f"{len(found)} {_COUNTED[kind][len(found) > 1]}" for kind, _, found in headlines(reports)]:
        yield f"Found: {', '.join(counts)}."


def _finding(report: Report) -> str:
    """The author's kind, where the computed status bears it out; else that status."""
    status = report.printed.status
    kinds = {"refuted": ("false", "reading", "slip"), "gap": ("slip", "step")}.get(status, ("step",))
    return report.erratum.kind if report.erratum and report.erratum.kind in kinds else status


def assumptions(reports: Sequence[Report]) -> dict[str, StatementReport]:
    """The citations and arguments under the results, by id, but for those that are among the results."""
    stated = {name for report in reports for name in stated_assumptions(report)}
    found = {part.assumed[0]: part for report in reports for part in report.assumptions if part.assumed}
    return {name: found[name] for name in sorted(found.keys() - stated)}


def stated_assumptions(report: Report) -> set[str]:
    """The ids of the citations and arguments that are parts of the result itself."""
    return {part.assumed[0] for version in report.versions.values() for part in version.parts if part.assumed}


def assumed_statuses(report: Report) -> dict[str, str]:
    return {part.assumed[0]: part.status for part in report.assumptions if part.assumed}


def corrections(report: Report) -> list[tuple[StepReport, StepReport | None]]:
    """Each formula that fails as printed, with the proved repair of the same id if there is one."""
    failing = [
        step
        for name, version in report.versions.items()
        for step in version.steps
        if step.role not in ("instance", "counterexample", "conclusion")
        and (step.variant or name) == "printed"
        and step.verdict in FAULTY
    ]
    # A formula may stand both in a proof and among the asides: show it once, with a repair if either has one.
    once = {step.claim: step for step in sorted(failing, key=lambda step: step.repair is not None)}
    return [(step, step.repair) for step in failing if once[step.claim] is step]


def mended(printed: StepReport, repaired: StepReport, formula: str = "{}") -> str:
    """The repair, without what it shares with the printed step. `formula` is a template for each formula."""
    added = ", ".join(formula.format(given) for given in repaired.given if given not in printed.given)
    claim = "the same" if repaired.claim == printed.claim and added else formula.format(repaired.claim)
    return f"{claim}, given {added}" if added else claim
