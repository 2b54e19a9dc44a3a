"""A finite class of functions or kernels: a row for each member, a panel for each point."""

from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.derivations.models.classes import FunctionClass, KernelClass
from symbolic_dkl.derivations.models.dimensions import pseudo_shattering
from symbolic_dkl.derivations.models.exact import Number, exact
from symbolic_dkl.derivations.quantities import Model
from symbolic_dkl.display.plots.canvas import BLUE, GREY, INK, Picture, drawn, shortened

Finite = FunctionClass | KernelClass
_MOST_MEMBERS, _MOST_POINTS = 32, 6


def draw(
    model: Model | Finite | Mapping[str, Finite], *, radius: Number | None = None, shattered: bool = False
) -> Picture:
    """Draw a class, several by name, or those of a counterexample.

    `radius` puts a bar of that reach around each value. `shattered` adds the thresholds of a largest
    pseudo-shattered set: a value above its threshold is filled, and one below is hollow.
    """
    classes = _classes(model)
    reach = None if radius is None else exact(radius, "the radius")
    if reach is not None and reach <= 0:
        raise ClaimError(f"the radius is {reach}, but must be positive")
    heights = [1.15 + 0.15 * shattered + 0.2 * len(members) for members in classes.values()]

    def fill(figure: Any) -> None:
        parts = figure.subfigures(len(classes), squeeze=False, height_ratios=heights)[:, 0]
        for part, (name, members) in zip(parts, classes.items(), strict=True):
            _panels(part, name, members, reach, shattered)

    description = "; ".join(f"{name}: {shortened(members, 300)}" for name, members in classes.items())
    return drawn(fill, description, (6.0, sum(heights)))


def _classes(model: object) -> dict[str, Finite]:
    values = model.values if isinstance(model, Model) else model
    found: dict[str, Finite] = {}
    for name, value in values.items() if isinstance(values, Mapping) else [("The class", values)]:
        # A deep class of kernels holds one class for each layer, and so may a tuple.
        stacked = value if isinstance(value, tuple) else getattr(value, "layers", ())
        layers = {f"{name}, layer {i}": layer for i, layer in enumerate(stacked, 1)}
        found |= {key: part for key, part in (layers or {name: value}).items() if isinstance(part, Finite)}
    if not found:
        raise ClaimError(f"there is no FunctionClass or KernelClass to draw in {shortened(model)}")
    return found


def _panels(figure: Any, name: str, members: Finite, reach: Fraction | None, shattered: bool) -> None:
    table = members.on_pairs() if isinstance(members, KernelClass) else members
    letter, noun = ("K", "kernel") if isinstance(members, KernelClass) else ("f", "function")
    if len(table) > _MOST_MEMBERS or len(table.points) > _MOST_POINTS:
        raise ClaimError(
            f"{name} has {len(table)} members with {len(table.points)} values each; "
            f"a drawing holds {_MOST_MEMBERS} with {_MOST_POINTS}"
        )
    title, thresholds = f"{name}: {len(table)} {noun}{'s' * (len(table) != 1)}", {}
    if shattered:
        found = pseudo_shattering(members)
        thresholds = dict(zip(found.points, found.thresholds, strict=True))
        title += f", pseudo-dimension {len(found)}" + " (● above, ○ below a threshold)" * bool(found)
    figure.suptitle(title + (f". Bars reach {reach} each way" if reach else ""), x=0.01, ha="left", size=9)
    panels = figure.subplots(1, len(table.points), sharey=True, squeeze=False)[0]
    for axes, point, column in zip(panels, table.points, zip(*table.rows, strict=True), strict=True):
        _column(
            axes,
            column,
            reach,
            thresholds.get(point),
            GREY if thresholds and point not in thresholds else BLUE,
        )
        axes.set_xlabel(f"{letter}({_arguments(point)})")
    panels[0].set_yticks(range(len(table)), [f"{letter}{i + 1}" for i in range(len(table))])
    panels[0].set_ylim(len(table) - 0.4, -0.6)


def _column(
    axes: Any, values: tuple[Fraction, ...], reach: Fraction | None, cut: Fraction | None, colour: str
) -> None:
    for row, value in enumerate(values):
        if reach:
            axes.errorbar(float(value), row, xerr=float(reach), color=GREY, capsize=3, linewidth=1)
        axes.plot(
            float(value), row, "o", color=colour, mfc="white" if cut is not None and value < cut else colour
        )
    if cut is not None:
        axes.axvline(float(cut), color=INK, linestyle="--", linewidth=1)
        axes.text(float(cut), 1.02, f"{float(cut):.5g}", ha="center", transform=axes.get_xaxis_transform())
    if not reach and 0 < 50 * min(values) < max(values):
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
    if len(ticks := sorted(set(values))) <= 5:
        axes.set_xticks([float(tick) for tick in ticks], [f"{float(tick):.5g}" for tick in ticks])
    axes.margins(x=0.15)
    axes.grid(axis="y", color="#e6e6e6")
    axes.set_axisbelow(True)


def _arguments(point: Hashable) -> str:
    return shortened(", ".join(map(str, point)) if isinstance(point, tuple) else point, 24)
