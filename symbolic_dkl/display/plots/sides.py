"""Both sides of a relation along one variable, with the places where it fails."""

import math
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import groupby, pairwise
from typing import Any

from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.counterexamples.probe import Point
from symbolic_dkl.display.plots.canvas import BLUE, GREY, INK, ORANGE, RED, Picture, drawn, shortened
from symbolic_dkl.display.plots.sections import Gauge, OverBudget, Section, has_numbers, written
from symbolic_dkl.verdicts.result import Result

_REGIONS = {
    "refuted": ("fails (sampled)", "///", RED),
    "undefined": ("no value (sampled)", "xxx", RED),
    "outside": ("outside the hypotheses", "...", GREY),
}
# Sides that are closer than this share of the height look like one curve.
_TOO_CLOSE = 0.02


def failure_svg(result: Result) -> str | None:
    """Where a refuted or undefined claim fails. None if there is nothing to plot, or no Matplotlib."""
    picture = failure_plot(result) if find_spec("matplotlib") else None
    return picture.svg if picture else None


def failure_plot(result: Result) -> Picture | None:
    if result.verdict not in ("refuted", "undefined") or not result.statement:
        return None
    if not has_numbers(result.statement):
        return None
    try:
        gauge = Gauge(result)
        coarse = gauge.most_telling()
        if coarse is None or not any(coarse.interest):
            return None
        section = gauge.finely(gauge.start, coarse.variable, min(coarse.samples), max(coarse.samples))
    except OverBudget:
        return None
    return sides_plot(gauge, gauge.start, section, "witness")


def sides_plot(gauge: Gauge, point: Point, section: Section, mark: str) -> Picture:
    """`mark` is what the point is called."""
    x, places, samples = section.variable, list(section.samples), list(section.samples.values())
    held = ", ".join(f"{v} = {shortened(written(point[v]), 20)}" for v in gauge.movable if v is not x)
    label = shortened(f"{x} (with {held})" if held else x, 95)
    marked = f"{mark}: {x} = {shortened(written(point[x]), 24)}"
    whole, here, gap = x.sort is Sort.INTEGER, section.samples[section.centre], _is_close(section)

    def draw(figure: Any) -> None:
        rows = figure.subplots(1 + gap, sharex=True, squeeze=False, height_ratios=[2, 1][: 1 + gap])[:, 0]
        for side, node, colour, line, dot in zip(
            ("left", "right"), gauge.relation.args, (BLUE, ORANGE), ("-", "--"), "os", strict=True
        ):
            rows[0].plot(
                places,
                [getattr(sample, side) for sample in samples],
                linestyle=line,
                marker=dot if whole and len(places) < 40 else "",
                markersize=3,
                color=colour,
                # The claim stands typeset above the plot. Only a part of it needs naming.
                label=f"{side} side"
                if gauge.relation is gauge.claim.goal
                else f"{side}: {shortened(node, 44)}",
            )
            rows[0].plot(section.centre, getattr(here, side), dot, color=colour, mec=INK, clip_on=False)
        if gap:
            rows[1].axhline(0, color=GREY, linewidth=0.6)
            rows[1].plot(places, [sample.left - sample.right for sample in samples], color=INK)
            rows[1].set_ylabel("left − right")
        for axes in rows:
            axes.axvline(section.centre, color=INK, linestyle=":", linewidth=1.2, label=marked)
            for status, low, high in _regions(section):
                name, hatch, colour = _REGIONS[status]
                axes.axvspan(low, high, hatch=hatch, fill=False, color=colour, alpha=0.65, lw=0, label=name)
        rows[-1].set_xlabel(label)
        rows[-1].locator_params(axis="x", integer=whole, nbins=7)
        handles, labels = rows[0].get_legend_handles_labels()
        legend = dict(zip(labels, handles, strict=True))
        figure.legend(legend.values(), legend.keys(), loc="outside upper left", ncols=2)

    description = f"Both sides of {shortened(gauge.relation, 200)} along {x}; {marked}"
    return drawn(draw, description, (6.0, 3.9 if gap else 3.1))


def _is_close(section: Section) -> bool:
    """Whether the failure is too small to see between the curves."""
    pairs = [s for s in section.samples.values() if math.isfinite(s.left - s.right)]
    gaps = [abs(s.left - s.right) for s in pairs if s.fails]
    values = [value for s in pairs for value in (s.left, s.right)]
    return bool(gaps) and 0 < max(gaps) < _TOO_CLOSE * (max(values) - min(values))


def _regions(section: Section) -> Iterator[tuple[str, float, float]]:
    """Runs of samples that fare alike, each reaching half-way to the next."""
    places = list(section.samples)
    edges = [places[0], *((a + b) / 2 for a, b in pairwise(places)), places[-1]]
    for status, run in groupby(range(len(places)), key=lambda i: section.samples[places[i]].status):
        if status in _REGIONS:
            indices = list(run)
            yield status, edges[indices[0]], edges[indices[-1] + 1]
