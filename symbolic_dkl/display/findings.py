"""What is worth saying about a flawed result, in any medium."""

from symbolic_dkl.derivations.reports import Report, StepReport

FAULTY = ("refuted", "undefined", "vacuous")
KINDS = {
    "false": "it fails on every reasonable reading",
    "reading": "it fails on one reading, which the finding names",
    "slip": "it omits a customary hypothesis, or has a typo",
    "step": "the statement stands; a step of its proof does not",
}


def corrections(report: Report) -> list[tuple[StepReport, StepReport | None]]:
    """Each formula that fails as printed, with the proved repair of the same id if there is one."""
    printed: list[StepReport] = []
    repaired: dict[str, StepReport] = {}
    for name, version in report.versions.items():
        for step in version.steps:
            if step.role in ("instance", "counterexample", "conclusion"):
                continue
            variant = step.variant or name
            if variant == "printed" and step.verdict in FAULTY:
                printed.append(step)
            elif variant == "repaired" and step.verdict == "proved":
                repaired.setdefault(step.id, step)
    # A formula may stand both in a proof and among the asides: show it once, with a repair if either has one.
    once = {step.claim: step for step in sorted(printed, key=lambda step: step.id in repaired)}
    return [(step, repaired.get(step.id)) for step in printed if once[step.claim] is step]


def mended(printed: StepReport, repaired: StepReport, formula: str = "{}") -> str:
    """The repair, without what it shares with the printed step. `formula` is a template for each formula."""
    added = ", ".join(formula.format(given) for given in repaired.given if given not in printed.given)
    claim = "the same" if repaired.claim == printed.claim and added else formula.format(repaired.claim)
    return f"{claim}, given {added}" if added else claim
