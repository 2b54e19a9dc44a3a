"""Widgets that walk a derivation and move a step's parameters. Each has a static form for the web."""

import math
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.derivations.reports import Report, StatementReport
from symbolic_dkl.display.extras import extra
from symbolic_dkl.display.html import environment, styled
from symbolic_dkl.display.outline import outline
from symbolic_dkl.display.plots.sections import Gauge, OverBudget, has_numbers, written
from symbolic_dkl.display.plots.sides import sides_plot
from symbolic_dkl.verdicts.result import Result

_TOO_SLOW = "These values take too long to compute."
_READINGS = {
    "holds": "Here the claim seems to hold.",
    "refuted": "Here the claim seems to fail.",
    "undefined": "Here a side seems to have no value.",
    "unsure": "The numbers do not settle this point.",
    "outside": "The claim says nothing here.",
}


def _macros() -> Any:
    return environment().get_template("notebook.html.j2").module


class _View:
    """Shows `widget` where there is a kernel, and `static` elsewhere."""

    widget: Any

    def static(self) -> dict[str, str]:
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**self.widget._repr_mimebundle_(**options), **self.static()}


class Walk(_View):
    def __init__(self, title: str, parts: list[StatementReport]) -> None:
        widgets = extra("ipywidgets")
        self.title, self.parts = title, parts
        self.steps = [(part, entry) for part in parts for chain in outline(part.steps) for entry in chain]
        names = [f"{i}. {entry.step.id.partition('/')[2]}" for i, (_, entry) in enumerate(self.steps, 1)]
        self.choice = widgets.Dropdown(options=names, layout={"width": "26em", "max_width": "60%"})
        self.previous, self.next = (widgets.Button(description=name) for name in ("Previous", "Next"))
        self.page = widgets.HTML()
        self.previous.on_click(lambda _: self.move(-1))
        self.next.on_click(lambda _: self.move(1))
        self.choice.observe(lambda _: self.show(), "index")
        self.widget = widgets.VBox([widgets.HBox([self.previous, self.next, self.choice]), self.page])
        self.show()

    def move(self, by: int) -> None:
        self.choice.index = min(max(self.choice.index + by, 0), len(self.steps) - 1)

    def show(self) -> None:
        index, count = self.choice.index, len(self.steps)
        self.previous.disabled, self.next.disabled = index == 0, index == count - 1
        self.page.value = styled(_macros().stop(self.title, *self.steps[index], index + 1, count))

    def static(self) -> dict[str, str]:
        lines = (f"{entry.step.verdict:<10} {entry.step.id}" for _, entry in self.steps)
        page = _macros().itinerary(self.title, self.parts)
        return {"text/html": styled(page), "text/plain": "\n".join(lines)}


def walk(report: Report, version: str | None = None, *, part: str | None = None) -> Walk:
    """Go through a result's steps. The version is "printed" or, by default if there is one, "repaired"."""
    if not isinstance(report, Report):
        raise ClaimError(f'walk takes a report, such as load()["lemma-5.3"], not a {type(report).__name__}')
    version = version or list(report.versions)[-1]
    if version not in report.versions:
        raise ClaimError(f"{report.id} has no version {version!r}, only {' and '.join(report.versions)}")
    parts = report.versions[version].parts
    if not (chosen := [statement for statement in parts if part in (None, statement.name)]):
        names = ", ".join(statement.name for statement in parts if statement.name) or "none"
        raise ClaimError(f"{report.id} has no part {part!r} as {version} (there are: {names})")
    if not any(statement.steps for statement in chosen):
        raise ClaimError(f"{report.id} has no steps as {version}: it is {chosen[0].status}")
    return Walk(f"{report.id}, as {version}", chosen)


class Explorer(_View):
    def __init__(self, result: Result, along: str | None, ranges: Mapping[str, tuple[float, float]]) -> None:
        widgets = extra("ipywidgets")
        self.result, self.gauge = result, Gauge(result)
        # A name keeps its exact value until its own slider moves.
        self.point = self.gauge.start
        start = {x: self.gauge.number(self.point, x) for x in self.gauge.movable}
        self.names = {x.name: x for x, value in start.items() if math.isfinite(value)}
        if not self.names:
            raise ClaimError(f"no name in {result.claim} can be moved")
        for name in (*ranges, *filter(None, [along])):
            if name not in self.names:
                raise ClaimError(f"{name} has no slider (there are: {', '.join(self.names)})")
        if along is None and result.witness and (telling := self.gauge.most_telling()):
            along = telling.variable.name
            ranges = {along: _widened(min(telling.samples), max(telling.samples)), **ranges}
        self.sliders = {name: self.slider(x, start[x], ranges.get(name)) for name, x in self.names.items()}
        first = next((name for name, x in self.names.items() if x in self.gauge.relation.free), None)
        self.along = widgets.Dropdown(
            options=list(self.names), value=along or first or next(iter(self.names)), description="Plot along"
        )
        self.along.observe(lambda _: self.show(), "value")
        self.reading, self.plot = widgets.HTML(), widgets.HTML()
        controls = widgets.VBox([*self.sliders.values(), *([self.along] if len(self.names) > 1 else [])])
        both = widgets.HBox([controls, self.plot], layout={"flex_flow": "row wrap", "align_items": "center"})
        heading = widgets.HTML(styled(_macros().claim(result)))
        self.widget = widgets.VBox([heading, both, self.reading])
        self.show()

    def slider(self, x: Term, value: float, ends: tuple[float, float] | None) -> Any:
        self.gauge.refill()
        low, high = ends or _widened(*self.gauge.window(self.point, x) or (value - 1, value + 1))
        if not -math.inf < low < high < math.inf:
            raise ClaimError(f"the range of {x} must be two finite numbers, the lower first")
        low, high = min(low, value), max(high, value)
        step = 10.0 ** math.floor(math.log10((high - low) / 50))
        step = max(step, 1) if x.sort is Sort.INTEGER else step
        slider = extra("ipywidgets").FloatSlider(
            value=value,
            min=min(value, math.floor(low / step) * step),
            max=max(value, math.ceil(high / step) * step),
            step=step,
            description=x.name,
            readout_format=".0f" if 1 <= step < 1e4 else ".4g",
            continuous_update=False,
        )
        slider.observe(lambda change: self.move(x, change["new"]), "value")
        return slider

    def move(self, x: Term, value: float) -> None:
        self.point = self.gauge.moved(self.point, x, value)
        self.show()

    def show(self) -> None:
        gauge, slider = self.gauge, self.sliders[self.along.value]
        gauge.refill()
        self.reading.value, self.picture = self.read(), None
        try:
            section = gauge.finely(self.point, self.names[self.along.value], slider.min, slider.max)
        except OverBudget:
            self.plot.value = _TOO_SLOW
        else:
            at_witness = self.result.witness and self.point is gauge.start
            self.picture = sides_plot(gauge, self.point, section, "witness" if at_witness else "here")
            self.plot.value = self.picture.svg

    def read(self) -> str:
        try:
            sample, unmet = self.gauge.sample(self.point), self.gauge.unmet(self.point)
        except OverBudget:
            return _TOO_SLOW
        values = [eq(x, written(self.point[x])) for x in self.gauge.claim.variables]
        sides = [] if sample.status == "outside" else _decimals(sample.left, sample.right)
        return str(_macros().reading(values, sides, unmet, _READINGS[sample.status]))

    def static(self) -> dict[str, str]:
        plot = Markup(self.picture.svg if self.picture else "")
        page = _macros().snapshot(self.result, plot, Markup(self.reading.value))
        return {
            "text/html": styled(page),
            "text/plain": f"Sliders for {', '.join(self.names)} in {self.result.claim}",
        }


def explore(
    result: Result, *, along: str | None = None, ranges: Mapping[str, tuple[float, float]] | None = None
) -> Explorer:
    """Sliders for a step's names, from its witness or from a point that seems to meet the hypotheses.

    `along` is the name on the plot's axis, and `ranges` gives the ends of some sliders.
    """
    if not isinstance(result, Result):
        raise ClaimError(f"explore takes what check or Results.step returns, not a {type(result).__name__}")
    if result.statement is None or not has_numbers(result.statement):
        raise ClaimError(
            "explore needs a relation between numbers with a name to move, "
            "and no declared function, family, vector or probability"
        )
    try:
        return Explorer(result, along, ranges or {})
    except OverBudget:
        raise ClaimError(f"the sides of {result.claim} take too long to compute for sliders") from None


def _widened(low: float, high: float) -> tuple[float, float]:
    """A little past the hypotheses, so that their edge can be seen."""
    margin = (high - low) / 10 or abs(low) or 1
    return low - margin, high + margin


def _decimals(left: float, right: float) -> list[str]:
    """Six digits, or twelve if the sides differ only later."""
    digits = 12 if f"{left:.6g}" == f"{right:.6g}" and not math.isclose(left, right, rel_tol=1e-11) else 6
    return ["no value to show" if math.isnan(value) else f"{value:.{digits}g}" for value in (left, right)]
