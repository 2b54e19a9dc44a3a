"""The dependency graph of results, as SVG. Graphviz places blank boxes, so users' text never reaches it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from rich.cells import cell_len, set_cell_size

from symbolic_dkl.derivations.loading import known_id
from symbolic_dkl.derivations.reports import Report
from symbolic_dkl.display.extras import extra
from symbolic_dkl.display.plain import printable


class _Look(NamedTuple):
    sign: str
    fill: str
    ink: str
    dashes: str = "none"


# Boxes bring their own colours, so the graph reads on light and on dark.
_LOOKS = {
    "proved": _Look("✓", "#d9f2df", "#14602c"),
    "argued": _Look("¶", "#dcebfb", "#15508f", "6 2"),
    "cited": _Look("§", "#e9e4f7", "#4f3a94", "6 2"),
    "supported": _Look("≈", "#fdf3c8", "#6f5500", "2 2"),
    "gap": _Look("!", "#ffe3c4", "#8a4200", "2 2"),
    "refuted": _Look("✗", "#fcdcdc", "#a01b1b"),
    "not listed": _Look("·", "#eeeeee", "#555555", "2 2"),
}
_KEY = ("Two statuses: as printed, then as repaired.", "An arrow leads from a result to one that uses it.")
# In pixels. The type is monospaced, so that a text's width is known without a font.
_LETTER, _ROW, _PADDING, _MARGIN = 7.3, 22, 6, 4
_LEGEND_WIDTH = 380
_LONGEST_ID = 30
_POINTS_PER_INCH = 72


def graph_svg(reports: Iterable[Report], focus: str | None = None) -> str:
    """All the results, or the one with the id `focus` and what it rests on. Each links to its `anchor`."""
    listed = {report.id: report for report in reports}
    uses = _uses(listed, listed if focus is None else [known_id(focus, listed)])
    statuses = {name: _statuses(listed.get(name)) for name in uses}
    layout = _layout(uses, {name: _box_width(name, statuses[name]) for name in uses})
    *_, width, height = _numbers(layout.graph_attr["bb"])
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "class": "dkl-graph", "role": "group"})
    svg.attrib |= {"aria-label": "Dependency graph", "font-family": "monospace", "font-size": "12"}
    # An image cannot take the colour of its page, so arrows and text are a grey that shows on any.
    svg.set("color", "#7a7a7a")
    for edge in layout.edges():
        if edge.attr["style"] != "invis":
            _arrow(svg, edge.attr["pos"], height)
    for index, name in enumerate(uses):
        x, y = _numbers(layout.get_node(index).attr["pos"])
        _box(svg, name, listed.get(name), x, height - y)
    width = max(width, _LEGEND_WIDTH)
    height = _legend(svg, {status for shown in statuses.values() for status in shown}, height + 28, width)
    size = {"width": f"{width + 2 * _MARGIN:.0f}", "height": f"{height + 2 * _MARGIN:.0f}"}
    svg.attrib |= {**size, "viewBox": f"-{_MARGIN} -{_MARGIN} {size['width']} {size['height']}"}
    return tostring(svg, encoding="unicode")


def anchor(result_id: str) -> str:
    """The id of the element that shows a result in a page.

    >>> anchor('lemma "5.3"')
    'result-lemma%20%225.3%22'
    """
    return f"result-{quote(result_id, safe='', errors='backslashreplace')}"


def _uses(listed: Mapping[str, Report], wanted: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """What each wanted result uses, and so on down. A result of another paper ends the descent."""
    uses: dict[str, tuple[str, ...]] = {}
    pending = list(wanted)
    for name in pending:
        if name not in uses:
            uses[name] = listed[name].depends_on if name in listed else ()
            pending += uses[name]
    return uses


def _statuses(report: Report | None) -> list[str]:
    return [version.status for version in report.versions.values()] if report else ["not listed"]


def _layout(uses: Mapping[str, Sequence[str]], widths: Mapping[str, float]) -> Any:
    """The nodes are numbered in the order of `uses`."""
    graph = extra("pygraphviz").AGraph(directed=True, nodesep=0.2, ranksep=0.45)
    graph.node_attr.update(label="", shape="box", fixedsize=True, height=2 * _ROW / _POINTS_PER_INCH)
    numbers = {name: index for index, name in enumerate(uses)}
    for name, index in numbers.items():
        graph.add_node(index, width=widths[name] / _POINTS_PER_INCH)
    graph.add_edges_from((numbers[used], numbers[name]) for name in uses for used in uses[name])
    # Unconnected results stand in columns, since one row of them would be too wide.
    alone = [node for node in graph if not graph.degree(node)]
    rows = max(4, len(alone) // 4)
    for start in range(0, len(alone), rows):
        graph.add_edges_from(pairwise(alone[start : start + rows]), style="invis")
    graph.layout("dot")
    return graph


def _numbers(text: str) -> list[float]:
    return [float(number) for number in text.split(",")]


def _arrow(svg: Element, spline: str, height: float) -> None:
    """Graphviz writes `e,TIP START CONTROL CONTROL END ...`, with y upwards."""
    tip, *curve = (complex(x, height - y) for x, y in map(_numbers, spline.removeprefix("e,").split()))
    wing = (tip - curve[-1]) * 0.35j
    group = _add(svg, "g")
    _add(group, "path", d=f"M{_points(curve[:1])}C{_points(curve[1:])}", fill="none", stroke="currentColor")
    _add(group, "polygon", points=_points([tip, curve[-1] + wing, curve[-1] - wing]), fill="currentColor")


def _points(points: Iterable[complex]) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)


def _box(svg: Element, name: str, report: Report | None, x: float, y: float) -> None:
    """A result's id above its statuses, centred at (x, y)."""
    statuses = _statuses(report)
    width = _box_width(name, statuses)
    left = x - width / 2
    box = _add(svg, "a", href=f"#{anchor(name)}") if report else _add(svg, "g")
    versions = report.versions.items() if report else ()
    told = "".join(f"\nAs {version}: {shown.status}" for version, shown in versions)
    _add(box, "title", printable(f"{name}: {report.title}" if report else name) + told)
    _add(box, "rect", x=left, y=y - _ROW, width=width, height=_ROW, fill="#ffffff", stroke="#8a8f98")
    _add(box, "text", _shortened(name), x=x, y=y - 7, fill="#1c1e21", text_anchor="middle", font_weight=700)
    stretch = width / sum(map(_cell_width, statuses))
    for status in statuses:
        _cell(box, status, left, y, stretch * _cell_width(status))
        left += stretch * _cell_width(status)


def _cell(parent: Element, status: str, x: float, y: float, width: float) -> None:
    sign, fill, ink, dashes = _LOOKS[status]
    _add(parent, "rect", x=x, y=y, width=width, height=_ROW, fill=fill, stroke=ink, stroke_dasharray=dashes)
    _add(parent, "text", f"{sign} {status}", x=x + width / 2, y=y + 15, fill=ink, text_anchor="middle")


def _legend(svg: Element, statuses: set[str], y: float, width: float) -> float:
    """Draw it from `y` down, and give where it ends."""
    _add(svg, "path", d=f"M0,{y - 8:g}H{width:g}", stroke="currentColor", opacity=0.2)
    x = 0.0
    for status in (status for status in _LOOKS if status in statuses):
        if x + _cell_width(status) > width:
            x, y = 0, y + _ROW + _PADDING
        _cell(svg, status, x, y, _cell_width(status))
        x += _cell_width(status) + _PADDING
    y += _ROW
    for line in _KEY:
        y += 18
        _add(svg, "text", line, x=0, y=y, fill="currentColor")
    return y


def _shortened(name: str) -> str:
    """Ids often differ only at the end, so the middle goes."""
    text = printable(name)
    return text if cell_len(text) <= _LONGEST_ID else f"{set_cell_size(text, _LONGEST_ID - 11)}…{text[-10:]}"


def _cell_width(status: str) -> float:
    return (len(status) + 2) * _LETTER + 2 * _PADDING


def _box_width(name: str, statuses: Sequence[str]) -> float:
    return max(cell_len(_shortened(name)) * _LETTER + 2 * _PADDING, sum(map(_cell_width, statuses)))


def _add(parent: Element, tag: str, text: str = "", **attributes: str | float) -> Element:
    child = SubElement(parent, tag)
    child.text = text
    for name, value in attributes.items():
        child.set(name.replace("_", "-"), value if isinstance(value, str) else f"{round(value, 1):g}")
    return child
