"""What is worth saying about a flawed result, in any medium."""

from symbolic_dkl.derivations.reports import Report, StepReport

FAULTY = ("refuted", "undefined", "vacuous")


def corrections(report: Report) -> list[tuple[StepReport, StepReport | None]]:
    """Each formula that fails as printed, with the proved repair of the same id if there is one."""
    printed: dict[str, StepReport] = {}
    repaired: dict[str, StepReport] = {}
    for name, version in report.versions.items():
        for step in version.steps:
            if step.role in ("instance", "counterexample", "conclusion"):
                continue
            variant = step.variant or name
            if variant == "printed" and step.verdict in FAULTY:
                printed.setdefault(step.id, step)
            elif variant == "repaired" and step.verdict == "proved":
                repaired.setdefault(step.id, step)
    return [(step, repaired.get(step.id)) for step in printed.values()]


def mended(printed: StepReport, repaired: StepReport) -> str:
    """The repair, without what it shares with the printed step."""
    added = ", ".join(hypothesis for hypothesis in repaired.given if hypothesis not in printed.given)
    claim = "the same" if repaired.claim == printed.claim and added else repaired.claim
    return f"{claim}, given {added}" if added else claim
