"""Matplotlib figures as small SVG that is the same on every run, without pyplot."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from io import StringIO
from typing import Any
from warnings import catch_warnings, filterwarnings
from xml.etree import ElementTree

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
    """Fit to stand in a page: no prologue, no style sheet, and none of the ids that every figure repeats."""
    svg = ElementTree.fromstring(document)
    for element in svg.iter():
        element.tag, element.tail = element.tag.rpartition("}")[2], None
        element.text = element.text and element.text.strip()
        element[:] = [child for child in element if not child.tag.endswith("}style")]
        element.attrib = _attributes(element)
    svg.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "role": "img", "aria-label": description}
    svg.attrib |= {"stroke-linejoin": "round", "style": "max-width:100%;height:auto"}
    return ElementTree.tostring(svg, encoding="unicode")


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    """Styles become attributes, since a viewer that strips styles would paint everything black."""
    found = {name.rpartition("}")[2]: value for name, value in element.items()}
    for name, value in re.findall(r"([\w-]+): ([^;]+)", found.pop("style", "")):
        found |= {"style": f"font: {value}"} if name == "font" else {name: value}
    if element.tag == "g":
        found.pop("id", None)
    if "d" in found:
        found["d"] = " ".join(re.sub(r"(\.\d\d)\d+", r"\1", found["d"]).split())
    return found


def shortened(text: object, length: int = 70) -> str:
    whole = str(text)
    return whole if len(whole) <= length else whole[: length - 1] + "…"
