"""A paper's steps in the terminal."""

from collections import Counter
from collections.abc import Sequence

from rich.console import RenderableType
from rich.text import Text

from symbolic_dkl.checker.result import Result
from symbolic_dkl.derivations import Step
from symbolic_dkl.display.plain import printable
from symbolic_dkl.display.terminal import STYLES, block, summary


def heading(result_id: str) -> Text:
    """The title of a result, such as Lemma 5.3."""
    kind, _, number = printable(result_id).partition("-")
    return Text(f"{kind.capitalize()} {number}", "bold underline")


def step_view(step: Step, result: Result) -> RenderableType:
    as_expected = result.verdict == step.expect
    hidden = {"integers", "repair", "reason"} if as_expected else set()
    rows = [
        ("expected", "" if as_expected else step.expect),
        ("claim", result.claim or ""),
        *(row for row in result.details() if row[0] not in hidden),
        ("note", step.note),
    ]
    return block(result.verdict, f"{step.id} ({step.variant})", [row for row in rows if row[1]])


def conclusion(verdicts: Counter[str], unexpected: Sequence[Step]) -> Text:
    if not unexpected:
        ending = Text("Every verdict is the expected one.", STYLES["proved"])
    else:
        names = ", ".join(printable(step.name) for step in unexpected)
        ending = Text(f"{len(unexpected)} not as expected: {names}", STYLES["refuted"])
    return summary(verdicts, "step") + Text("\n") + ending
