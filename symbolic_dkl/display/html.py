"""Results and derivations as HTML, for notebooks and the report. Users' text stays text."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib.resources import files
from importlib.util import find_spec

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.derivations.reports import StatementReport, StepReport
from symbolic_dkl.display import findings
from symbolic_dkl.display.mathml import SIGNS, mathml, terms_of
from symbolic_dkl.display.models import shown_model, side_of
from symbolic_dkl.display.outline import outline
from symbolic_dkl.display.places import file_and_line, without_folder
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
    jinja.filters.update(mathml=mathml, file_and_line=file_and_line, without_folder=without_folder)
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


def notebook_view(macro: str) -> Callable[[object], str]:
    """What a macro of `macros.html.j2` makes of its argument, fit to be a cell's output."""

    def view(subject: object) -> str:
        body = getattr(environment().get_template("macros.html.j2").module, macro)(subject)
        # The last two classes keep a notebook's MathJax from reading dollar signs in users' text.
        return styled(Markup('<div class="sdkl tex2jax_ignore mathjax_ignore">{}</div>').format(body))

    return view


def _plot_of(result: Result) -> Markup | None:
    if result.witness is None or find_spec("matplotlib") is None:
        return None
    from symbolic_dkl.display.plots import failure_svg

    picture = failure_svg(result)
    return Markup(picture) if picture else None


def _terms_in(*shown: Result | StepReport | StatementReport) -> Iterable[Term]:
    return terms_of(text for each in shown for text in (each.claim, *each.given) if text)
