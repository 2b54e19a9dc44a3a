"""How formulas look, in each browser, on a machine with no math font."""

from io import BytesIO

import pytest
from display.browsers import chromium, firefox
from matplotlib.image import imread

from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.display.font import font_face
from symbolic_dkl.display.report import Section, report_page
from symbolic_dkl.verdicts.result import Result

SUM = " + ".join(f"sqrt(a_{index}/n)" for index in range(30))
LONG = [
    f"{SUM} <= {SUM}",
    f"x <= 2*log({SUM})",
    f"x <= y*({SUM})**2",
    f"norm({' + '.join(f'u[{index}]' for index in range(40))}) >= 0",
    f"x <= Max({SUM.replace(' +', ',')})",
    f"x <= sqrt({SUM})/n",
    f"x <= 1/({SUM})",
    " or ".join(f"x == {index}" for index in range(30)),
]
CUT_OFF = """[...document.querySelectorAll('html, body *:not(span, math, math *, svg *)')]
    .filter(box => box.clientWidth && box.scrollWidth > box.clientWidth + 1)
    .map(box => box.textContent.slice(0, 60))"""
# An A4 sheet within margins of 15 mm, in CSS pixels.
PAPER = 680


def unknown(claim):
    return Result(read_claim({"claim": claim, "given": [claim], "vectors": ["u"]}), "unknown")


def page_of(*claims):
    return report_page("Claims", [], [Section("claims", [*map(unknown, claims)])])


@pytest.fixture(scope="module", params=[chromium, firefox])
def window(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as window:
        yield window


@pytest.fixture
def show(window, tmp_path):
    def show(page, width=1280):
        (tmp_path / "page.html").write_text(f"<!DOCTYPE html><meta charset=utf-8>{page}", encoding="utf-8")
        window.open(tmp_path / "page.html", width)
        window.evaluate("Promise.all([...document.fonts].map(font => font.load())).then(() => true)")

    return show


def share_spanned(window, sign):
    """How much of the first fraction's height has ink beside it, from the left edge of `sign`."""
    box = "document.querySelector('{}').getBoundingClientRect().toJSON()"
    outer, fraction = (window.evaluate(box.format(part)) for part in (sign, "mfrac"))
    pixels = imread(BytesIO(window.screenshot()))[..., :3].mean(axis=2)
    strip = pixels[
        int(fraction["top"]) : int(fraction["bottom"]), int(outer["left"]) : int(fraction["left"]) - 1
    ]
    return (strip < 0.8).any(axis=1).mean()


@pytest.mark.parametrize(
    "view", [page_of, lambda claim: unknown(claim)._repr_html_()], ids=["page", "notebook"]
)
@pytest.mark.parametrize(("side", "sign"), [("sqrt({})", "msqrt"), ("({})**2", "msup")])
def test_a_sign_spans_its_fraction(window, show, view, side, sign):
    show(view(side.format("(a/b)/(n/m)") + " > 0"))
    assert share_spanned(window, sign) > 0.85


def test_without_the_embedded_font_a_root_sign_falls_short(window, show):
    if type(window).__name__ == "Firefox":
        pytest.skip("Firefox scales the sign of any font")
    show(page_of("sqrt((a/b)/(n/m)) > 0").replace(font_face(), ""))
    assert share_spanned(window, "msqrt") < 0.8


@pytest.mark.parametrize("width", [1280, 400, PAPER])
def test_long_formulas_are_broken_and_not_cut_off(window, show, width):
    page = page_of(*LONG)
    if width == PAPER:
        page = page.replace("@media screen", "@media speech").replace("@media print", "@media all")
    show(page, width)
    assert window.evaluate("document.querySelectorAll('msqrt').length") == 420
    assert window.evaluate(CUT_OFF) == []
