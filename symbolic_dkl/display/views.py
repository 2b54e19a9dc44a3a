"""The notebook view of each kind of `Viewable`."""

from collections.abc import Callable
from typing import Any

from symbolic_dkl.derivations.reports import Report, Reports, StatementReport, StepReport
from symbolic_dkl.display.explain import Explanation
from symbolic_dkl.display.html import notebook_view
from symbolic_dkl.display.kernel_view import kernel_html
from symbolic_dkl.kernels.kernel import Kernel
from symbolic_dkl.verdicts.result import Result
from symbolic_dkl.verdicts.views import Viewable

_VIEWS: dict[type, Callable[[Any], str]] = {
    Result: notebook_view("macros", "result_card"),
    Explanation: notebook_view("macros", "explanation"),
    StepReport: notebook_view("derivations", "step_card"),
    StatementReport: notebook_view("derivations", "statement"),
    Report: notebook_view("derivations", "report_alone"),
    Reports: notebook_view("derivations", "overview"),
    Kernel: kernel_html,
}


def html_of(subject: Viewable) -> str:
    return next(view for kind, view in _VIEWS.items() if isinstance(subject, kind))(subject)
