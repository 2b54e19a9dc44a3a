"""What repeating a kernel does to two unit vectors."""

from typing import Any

import numpy as np

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.display.plots.canvas import BLUE, GREY, INK, ORANGE, RED, Picture, drawn, shortened
from symbolic_dkl.kernels.kernel import Kernel, kernel
from symbolic_dkl.kernels.layers import repeat

_DEEPEST = 64
_LINEAR_UP_TO, _LARGEST = 100, 1e100
_PRODUCTS = np.linspace(-1, 1, 81)
_STARTS = (0.9, 0.5, 0.0, -0.9)
_LOOKS = ((BLUE, "-", "o"), (ORANGE, "--", "s"), (RED, "-.", "^"), (INK, ":", "D"))


def depth_plot(spec: Kernel | str, depth: int = 16) -> Picture:
    """The kernel of two unit vectors, against their inner product and against the number of repeats."""
    k = kernel(spec)
    if not isinstance(depth, int) or not 1 <= depth <= _DEEPEST:
        raise ClaimError(f"the depth of a plot is an integer from 1 to {_DEEPEST}, not {depth!r}")
    rows = _while_they_fit(k, depth)
    title = shortened(k)
    if len(rows) < depth:
        title += f"\nFrom L = {len(rows) + 1}, it is too large or has no value"
    depth = len(rows)
    shown = sorted({round(depth ** (i / 3)) for i in range(4)})
    profiles = [_on_unit_vectors(k, count, _PRODUCTS) for count in shown]
    paths = np.array([_STARTS, *rows]).T

    def draw(figure: Any) -> None:
        across, down = figure.subplots(1, 2, sharey=True)
        across.plot([-1, 1], [-1, 1], color=GREY, linewidth=0.6, label="L = 0")
        for count, profile, (colour, line, _) in zip(shown, profiles, _LOOKS, strict=False):
            across.plot(_PRODUCTS, profile, color=colour, linestyle=line, label=f"L = {count}")
        for path, (colour, _, dot) in zip(paths, _LOOKS, strict=True):
            down.plot(path, color=colour, marker=dot, markersize=3, linewidth=0.8, label=f"t = {path[0]:g}")
        across.set(xlabel="inner product t", ylabel="kernel after L repeats")
        down.set(xlabel="repeats L")
        down.locator_params(axis="x", integer=True)
        if (largest := np.abs(profiles).max()) > _LINEAR_UP_TO:
            across.set_yscale("symlog", linscale=max(1, np.log10(largest) / 8))
            across.yaxis.get_major_locator().set_params(numticks=8)
            across.yaxis.set_major_formatter("{x:g}")
        for axes in (across, down):
            axes.legend(loc="best")
        figure.suptitle(title, size=9)

    return drawn(draw, f"{shortened(k, 200)} on unit vectors, repeated up to {depth} times", (6.6, 3.0))


def _while_they_fit(k: Kernel, depth: int) -> list[Any]:
    """The kernel at `_STARTS` for each number of repeats, up to the last that can be drawn."""
    rows: list[Any] = []
    for count in range(1, depth + 1):
        try:
            # A valid kernel is largest at an end.
            row = _on_unit_vectors(k, count, np.array([*_STARTS, -1, 1]))
        except ClaimError:
            if not rows:
                raise
            break
        if rows and np.abs(row).max() > _LARGEST:
            break
        rows.append(row[: len(_STARTS)])
    return rows


def _on_unit_vectors(k: Kernel, count: int, products: Any) -> Any:
    others = np.column_stack([products, np.sqrt(1 - products**2)])
    return repeat(k, count).gram([[1, 0]], others)[0]
