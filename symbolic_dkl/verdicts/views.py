"""All that a result, a report or a kernel knows of the code that shows it.

A view is named, as a plug-in is, and loaded on first use. So checking needs nothing of `display`.
"""

from pkgutil import resolve_name
from typing import Protocol

_HTML = "symbolic_dkl.display.views:html_of"
_EXPLANATION = "symbolic_dkl.display.explain:explain"


class Explanation(Protocol):
    """Sentences with formulas in them. `str` gives them as text."""

    def latex(self) -> str: ...


class Viewable:
    """It shows itself in a notebook."""

    def _repr_html_(self) -> str:
        page: str = resolve_name(_HTML)(self)
        return page


def explanation_of(result: Viewable) -> Explanation:
    explanation: Explanation = resolve_name(_EXPLANATION)(result)
    return explanation
