"""Results and derivations as HTML, for notebooks and the report. Users' text stays text."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from importlib.util import find_spec

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.derivations.reports import StatementReport, StepReport
from symbolic_dkl.display import findings
from symbolic_dkl.display.font import font_face
from symbolic_dkl.display.models import shown_model, shown_sides
from symbolic_dkl.display.outline import outline
from symbolic_dkl.display.places import file_and_line, without_folder
from symbolic_dkl.display.typeset.mathml import SIGNS, mathml
from symbolic_dkl.display.typeset.prose import prose
from symbolic_dkl.verdicts.result import Result

GLYPHS = {
    **{"proved": "✓", "argued": "¶", "cited": "§", "supported": "≈", "gap": "!", "unknown": "?"},
    **{"refuted": "✗", "undefined": "⊘", "vacuous": "∅", "error": "!"},
    "suspect": "!",
}


@cache
def environment() -> Environment:
    """The package's templates. Notebooks and the report share `macros` and `derivations`."""
    jinja = Environment(
        loader=PackageLoader("symbolic_dkl.display"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(
        mathml=mathml, prose=prose, file_and_line=file_and_line, without_folder=without_folder
    )
    jinja.globals.update(GLYPHS=GLYPHS, SIGNS=SIGNS, KINDS=findings.KINDS, FAULTY=findings.FAULTY)
    jinja.globals.update(outline=outline, plot_of=_plot_of, terms_in=_terms_in)
    jinja.globals.update(shown_model=shown_model, shown_sides=shown_sides)
    jinja.globals.update(assumptions=findings.assumptions, assumed_statuses=findings.assumed_statuses)
    # Where each result and assumption stands in the page. In a notebook, nothing is linked.
    jinja.globals.update(targets={})
    return jinja


@cache
def stylesheet() -> Markup:
    """The CSS for every fragment here. It sets no page colours, so it suits light and dark themes."""
    rules = files("symbolic_dkl.display").joinpath("templates/style.css").read_text("utf-8")
    return Markup(font_face() + rules)


def styled(fragment: Markup) -> str:
    """A fragment with its stylesheet, as a notebook needs it."""
    return str(Markup("<style>{}</style>{}").format(stylesheet(), fragment))


def notebook_view(template: str, macro: str) -> Callable[[object], str]:
    """What a macro makes of its argument, fit to be a cell's output."""

    def view(subject: object) -> str:
        body = getattr(environment().get_template(f"{template}.html.j2").module, macro)(subject)
        # The last two classes keep a notebook's MathJax from reading dollar signs in users' text.
        return styled(Markup('<div class="sdkl tex2jax_ignore mathjax_ignore">{}</div>').format(body))

    return view


def _plot_of(result: Result) -> Markup | None:
    if result.witness is None or find_spec("matplotlib") is None:
        return None
    from symbolic_dkl.display.plots import failure_svg

    picture = failure_svg(result)
    return Markup(picture) if picture else None


def _terms_in(*shown: Result | StepReport | StatementReport) -> list[Term]:
    claims = [each.statement for each in shown if each.statement]
    return [term for claim in claims for term in (claim.goal, *claim.given)]
