"""Matplotlib figures as small SVG that is the same on every run, without pyplot."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from io import StringIO
from typing import Any
from warnings import catch_warnings, filterwarnings

from symbolic_dkl.display.extras import extra

BLUE, ORANGE, RED, GREY, INK = "#0b62a4", "#b35c00", "#b3261e", "#767676", "#1c1c1c"
_STYLE = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.family": ["DejaVu Sans", "sans-serif"],
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "hatch.linewidth": 0.6,
    "legend.frameon": False,
}


@dataclass(frozen=True)
class Picture:
    """Jupyter shows it as an image. `description` is for readers who cannot see that."""

    svg: str = field(repr=False)
    description: str

    def _repr_svg_(self) -> str:
        return self.svg


def drawn(draw: Callable[[Any], object], description: str, size: tuple[float, float] = (6.0, 3.1)) -> Picture:
    """What `draw` puts on a new figure of this size, in inches."""
    text = StringIO()
    # Ids of clip paths and hatches are salted, so that pictures can share a page.
    style = ["default", {**_STYLE, "svg.hashsalt": description}]
    with extra("matplotlib.style").context(style), catch_warnings():
        # The browser sets the text, with its own fonts.
        filterwarnings("ignore", "Glyph .* missing")
        figure = extra("matplotlib.figure").Figure(figsize=size, layout="constrained")
        draw(figure)
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return Picture(_inline(text.getvalue(), description), description)


def _inline(document: str, description: str) -> str:
    """Without the prologue, the ids that every figure repeats, and a style sheet that reaches the page."""
    svg = re.sub(r"<defs>\s*<style.*?</defs>", "", document[document.index("<svg") + 4 :], flags=re.DOTALL)
    svg = re.sub(r'<g id="[^"]*"', "<g", re.sub(r"\s*\n\s*", " ", svg))
    svg = re.sub(r' d="[^"]*"', lambda path: re.sub(r"(\.\d\d)\d+", r"\1", path[0]), svg)
    style = "max-width:100%;height:auto;stroke-linejoin:round"
    return f'<svg role="img" aria-label="{escape(description)}" style="{style}"{svg.rstrip()}'


def shortened(text: object, length: int = 70) -> str:
    whole = str(text)
    return whole if len(whole) <= length else whole[: length - 1] + "…"
