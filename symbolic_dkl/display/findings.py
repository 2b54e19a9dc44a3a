"""What is worth saying about a flawed result, in any medium."""

from symbolic_dkl.derivations.reports import Report, StepReport

FAULTY = ("refuted", "undefined", "vacuous")
MEANINGS = {
    "proved": "derived by the core, from citations at most",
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
