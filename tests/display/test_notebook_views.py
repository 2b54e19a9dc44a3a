"""Plots, widgets and the views of `symbolic_dkl.notebook`."""

import math
import sys
from xml.etree import ElementTree

import pytest

from symbolic_dkl import ClaimError, check, kernel
from symbolic_dkl.display.plots import failure_svg
from symbolic_dkl.display.plots.sections import Gauge
from symbolic_dkl.models import FunctionClass, KernelClass
from symbolic_dkl.notebook import depth_plot, draw, explore, load, walk

PAPER = """
from symbolic_dkl.derivations import Chain, Link, Statement, Step, Theorem
from symbolic_dkl.written import exp, symbols

x = symbols("x")
tangent = Statement(1 + x <= exp(x))
chain = Chain(x, Link("add", "<=", 1 + x, note="<b>one</b>"), Link("bend", "<=", exp(x), by=tangent))
asides = [Step("lemma-2/a", x < x + 1), Step("lemma-2/a", x < 1, variant="probe", expect="refuted")]
FIRST = Theorem("lemma-1", "Tangent", tangent)
SECOND = Theorem("lemma-2", "Line", Statement(x <= exp(x), proof=[chain]), asides=asides)
THIRD = Theorem("lemma-3", "Apart", Statement(x**2 >= 0))
"""


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    (folder / "lemmas.py").write_text(PAPER)
    return load("lemma-2", path=folder, jobs=1)


@pytest.fixture(scope="module")
def guess():
    return check("log(1 + x) >= x - x**2/2", given=["x > -1"])


def words(svg):
    return " | ".join(text.strip() for text in ElementTree.fromstring(svg).itertext() if text.strip())


def test_a_failure_plot_is_small_repeatable_and_marks_the_witness(guess):
    svg = failure_svg(guess)
    assert svg == failure_svg(guess) and len(svg) < 25_000
    assert f"witness: x = {guess.witness['x']}" in words(svg) and "fails (sampled)" in words(svg)
    assert "<pattern" in svg and "<style" not in svg
    # Web viewers strip styles, so no colour may depend on one.
    assert 'fill="none"' in svg and "fill:" not in svg


def test_a_section_keeps_to_the_hypotheses_and_fails_where_the_claim_does(guess):
    samples = Gauge(guess).most_telling().samples
    assert -1 < min(samples) < 0 < max(samples)
    for x, sample in samples.items():
        assert sample.fails == (x < 0)
        assert (sample.left, sample.right) == pytest.approx((math.log1p(x), x - x * x / 2))


def test_the_plot_follows_the_variable_along_which_failure_starts():
    result = check("3*A**2 <= A**2*l", given=["A > 0", "l >= 1"], integers=["l"])
    section = Gauge(result).most_telling()
    assert section.variable.name == "l"
    assert [at for at, sample in section.samples.items() if sample.fails] == [1, 2]


def test_an_undefined_region_and_a_tiny_gap_are_shown():
    assert "no value (sampled)" in words(failure_svg(check("sqrt(x) <= x + 1")))
    assert "left − right" in words(failure_svg(check("x + 1/1000 <= x")))


@pytest.mark.parametrize("claim", ["x <= x + 1", "1 == 2", "exp(exp(exp(9))) + x**2 <= 0"])
def test_nothing_is_plotted_without_a_fault_a_variable_or_drawable_values(claim):
    assert failure_svg(check(claim, timeout=2)) is None


def test_sliders_start_at_the_witness_and_say_when_a_hypothesis_fails(guess):
    view = explore(guess)
    assert view.sliders["x"].value == float(*guess.sympy_witness.values())
    assert "seems to fail" in view.reading.value and "witness" in view.plot.value
    view.sliders["x"].value = 1
    assert "0.693147" in view.reading.value and "seems to hold" in view.reading.value
    assert "not a verdict" in view.reading.value and "witness" not in view.plot.value
    view.sliders["x"].value = -1
    assert "Hypotheses not met" in view.reading.value and "seems" not in view.reading.value


def test_sliders_of_a_proved_step_start_inside_and_a_defined_name_follows():
    view = explore(check("p*q <= 1/4", given=["q == 1 - p", "p > 0", "p < 1"]))
    assert list(view.sliders) == ["p"] and "seems to hold" in view.reading.value
    view.sliders["p"].value = 0.1
    assert "<dd>0.09</dd>" in view.reading.value


def test_explore_names_what_it_cannot_move(guess):
    with pytest.raises(ClaimError, match="y has no slider"):
        explore(guess, along="y")
    with pytest.raises(ClaimError, match="the lower first"):
        explore(guess, ranges={"x": (2, 1)})
    with pytest.raises(ClaimError, match="declared function"):
        explore(check("f(x) <= f(x) + 1", functions=["f"]))


def test_load_takes_what_a_result_rests_on_and_no_more(paper):
    assert [report.id for report in paper] == ["lemma-1", "lemma-2"]
    assert "lemma-2" in words(paper.graph().svg) and "lemma-2" not in words(paper.graph("lemma-1").svg)
    with pytest.raises(ClaimError, match="nearest id is lemma-2"):
        paper["lemma2"]


def test_a_step_with_two_variants_must_be_told_apart(paper):
    assert [paper.step("lemma-2/a", name).verdict for name in ("printed", "probe")] == ["proved", "refuted"]
    with pytest.raises(ClaimError, match="'printed', 'probe'"):
        paper.step("lemma-2/a")


def test_a_walk_goes_forward_and_back_and_keeps_text_as_text(paper):
    view = walk(paper["lemma-2"])
    assert view.previous.disabled and "lemma-2/add" in view.page.value
    assert "&lt;b&gt;one" in view.page.value and "<b>one" not in view.page.value
    view.next.click()
    assert "lemma-2/bend" in view.page.value and "step 2 of" in view.page.value
    view.previous.click()
    assert "step 1 of" in view.page.value
    assert all(name in view._repr_mimebundle_()["text/html"] for name in ("add", "bend"))
    with pytest.raises(ClaimError, match="no version 'repaired'"):
        walk(paper["lemma-2"], "repaired")


def test_a_drawing_shows_thresholds_and_keeps_names_as_text():
    square = FunctionClass([[0, 0], [0, 3], [1, 0], [1, 3]], ["<i>", "$a$"])
    text = words(draw({"<script>": square}, shattered=True).svg)
    assert "<script>: 4 functions, pseudo-dimension 2" in text
    assert all(label in text for label in ("f(<i>)", "f($a$)", "0.5", "1.5"))
    assert "K(0, 1)" in words(draw(KernelClass([[[1, 0], [0, 1]]])).svg)
    with pytest.raises(ClaimError, match="a drawing holds"):
        draw(FunctionClass([[i] for i in range(40)]))


def test_a_kernel_shows_its_validity_and_depth():
    page = kernel("gaussian(1/4)")._repr_html_()
    assert "sdkl-badge sdkl-proved" in page and "ordered" in page
    assert "sdkl-badge sdkl-unknown" in kernel("repeat(gaussian(g), L)")._repr_html_()
    assert "L = 4" in words(depth_plot("gaussian(1/4)", 4).svg)
    with pytest.raises(ClaimError, match="from 1 to 64"):
        depth_plot("gaussian(1)", 0)


def test_without_the_extra_the_error_names_it(monkeypatch, guess):
    for module in ("matplotlib", "matplotlib.style", "ipywidgets"):
        monkeypatch.setitem(sys.modules, module, None)
    for view in (lambda: explore(guess), lambda: depth_plot("gaussian(1)", 1)):
        with pytest.raises(ModuleNotFoundError, match=r'pip install "\.\[notebook\]"'):
            view()
    assert failure_svg(guess) is None


def test_a_depth_plot_ends_where_the_values_overflow():
    text = words(depth_plot("exponential(1)").svg)
    assert "L = 3" in text and "From L = 4, it is too large" in text and "$" not in text
