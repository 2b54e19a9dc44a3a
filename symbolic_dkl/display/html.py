"""Results and derivations as HTML, for notebooks and the report. Users' text stays text."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import PurePath

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.derivations.reports import Report, StatementReport, StepReport
from symbolic_dkl.display import findings
from symbolic_dkl.display.explain import Explanation
from symbolic_dkl.display.mathml import SIGNS, mathml, terms_of
from symbolic_dkl.display.models import shown_model, side_of
from symbolic_dkl.display.outline import outline
from symbolic_dkl.verdicts.result import Result

GLYPHS = {
    **{"proved": "✓", "argued": "¶", "cited": "§", "supported": "≈", "gap": "!", "unknown": "?"},
    **{"refuted": "✗", "undefined": "⊘", "vacuous": "∅", "error": "!"},
}


@cache
def environment() -> Environment:
    """The package's templates. `macros.html.j2` has the pieces that pages share."""
    jinja = Environment(
        loader=PackageLoader("symbolic_dkl.display"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(mathml=mathml, file_and_line=lambda place: PurePath(place).name)
    jinja.globals.update(GLYPHS=GLYPHS, SIGNS=SIGNS, KINDS=findings.KINDS, FAULTY=findings.FAULTY)
    jinja.globals.update(outline=outline, plot_of=_plot_of, terms_in=_terms_in)
    jinja.globals.update(shown_model=shown_model, side_of=side_of)
    return jinja


@cache
def stylesheet() -> Markup:
    """The CSS for every fragment here. It sets no page colours, so it suits light and dark themes."""
    return Markup(files("symbolic_dkl.display").joinpath("templates/style.css").read_text("utf-8"))


def styled(fragment: Markup) -> str:
    """A fragment with its stylesheet, as a notebook needs it."""
    return str(Markup("<style>{}</style>{}").format(stylesheet(), fragment))


def result_html(result: Result) -> Markup:
    return _fragment("result_card", result)


def explanation_html(explanation: Explanation) -> Markup:
    return _fragment("explanation", explanation)


def step_html(step: StepReport) -> Markup:
    return _fragment("step_card", step)


def statement_html(statement: StatementReport) -> Markup:
    return _fragment("statement", statement)


def report_html(report: Report) -> Markup:
    return _fragment("report", report)


def overview_html(reports: Sequence[Report]) -> Markup:
    return _fragment("overview", reports)


def _fragment(macro: str, *args: object) -> Markup:
    body = getattr(environment().get_template("macros.html.j2").module, macro)(*args)
    # The last two classes keep a notebook's MathJax from reading dollar signs in users' text.
    return Markup('<div class="sdkl tex2jax_ignore mathjax_ignore">{}</div>').format(body)


def _plot_of(result: Result) -> Markup | None:
    if result.witness is None or find_spec("matplotlib") is None:
        return None
    from symbolic_dkl.display.plots import failure_svg

    picture = failure_svg(result)
    return Markup(picture) if picture else None


def _terms_in(*shown: Result | StepReport | StatementReport) -> Iterable[Term]:
    return terms_of(text for each in shown for text in (each.claim, *each.given) if text)
