"""What a notebook shows of results and derivations."""

import re
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from symbolic_dkl import ClaimError, check
from symbolic_dkl.derivations import Chain, Erratum, Link, Statement, Step, Theorem, verify
from symbolic_dkl.display.outline import outline
from symbolic_dkl.display.report import report_page
from symbolic_dkl.display.typeset.mathml import mathml
from symbolic_dkl.display.typeset.prose import prose
from symbolic_dkl.written import log, symbols

MARKUP = "<img src=x>"


def words(page):
    return re.sub(r"<[^>]*>", "", page)


@pytest.fixture(scope="module")
def reports():
    x, y = symbols("x y")
    links = Link("tangent", "<=", x, note=MARKUP), Link("larger", "<=", y)
    statement = Statement(log(1 + x) <= y, [x > 0, x <= y], proof=[Chain(log(1 + x), *links)])
    asides = [
        Step("lemma/square", x**2 >= x, expect="refuted", variant="printed"),
        Step("lemma/square", x**2 >= x, given=[x >= 1], variant="repaired"),
    ]
    return verify([Theorem("lemma", MARKUP, statement, erratum=Erratum("step", MARKUP), asides=asides)])


def test_a_name_is_one_word_and_markup_is_text():
    tree = ElementTree.fromstring(mathml("margin_error(F, eps) < d_max"))
    assert [node.text for node in tree.iter("mi")] == ["margin_error", "F", "ε", "d", "max"]
    assert mathml(MARKUP) == "<code>&lt;img src=x&gt;</code>"


def test_a_refuted_result_shows_its_witness_values_and_repair():
    refuted = check("2*x <= x", "x == 3")
    shown = words(replace(refuted, id=MARKUP, repairs=(check("x <= 2*x", "x == 3"),))._repr_html_())
    for part in ("✗ refuted", "witness", "x=3", "2x = 6", "Repair", "✓ proved", "&lt;img"):
        assert part in shown


def test_links_form_one_chain_with_a_verdict_on_each(reports):
    (part,) = reports[0].printed.parts
    assert [[entry.step.id for entry in group] for group in outline(part.steps)] == [
        ["lemma/tangent", "lemma/larger"]
    ]
    shown = words(part._repr_html_())
    assert shown.count("✓ proved") == 3
    assert "concavity of log at 1" in shown


def test_a_failing_step_stands_beside_its_repair(reports):
    printed, repaired = reports[0].printed.asides
    assert printed.repair == repaired
    assert "Repair" in words(printed._repr_html_())


def test_users_text_stays_text_and_no_folder_is_shown(reports):
    for page in (reports[0]._repr_html_(), reports._repr_html_()):
        assert "&lt;img src=x&gt;" in page
        assert "<img" not in page
        assert __file__ not in page


@pytest.mark.parametrize("folder", ["/home/me/", "C:\\Users\\me (2)\\", "\\\\server\\me\\", "drafts/me/"])
def test_no_system_s_folder_is_shown(reports, folder):
    place = f"{folder}lemma.py:3"
    (part,) = reports[0].printed.parts
    steps = tuple(replace(step, place=place) for step in part.steps)
    part = replace(part, place=place, reason=f"the step a ({place}) is refuted: false", steps=steps)
    report = replace(reports[0], printed=replace(reports[0].printed, parts=(part,)))
    for page in (report._repr_html_(), report_page("Title", [report])):
        assert "(lemma.py:3) is refuted" in page and folder[:-1] not in page


def test_without_graphviz_a_report_lacks_only_the_graph(reports, monkeypatch):
    whole = report_page("Title", reports)
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    page = report_page("Title", reports)
    assert "pip install &#34;.[graph]&#34;" in page and "Dependency graph" not in page
    assert page.partition('id="results"')[2] == whole.partition('id="results"')[2] != ""


@pytest.mark.parametrize(
    ("claim", "given", "shown"),
    [
        ("x/4 >= 1", "x == 1", "= 0.25"),
        ("x/3 >= 1", "x == 1", "≈ 0.333333"),
        ("exp(x) < 1", "x == 1", "≈ 2.71828"),
    ],
)
def test_only_a_rounded_value_is_shown_as_approximate(claim, given, shown):
    assert shown in words(check(claim, given, repairs=False)._repr_html_())


def test_vectors_and_their_values_are_typeset():
    page = check("inner(u, v) >= norm(u - v)", vectors=["u", "v"], repairs=False)._repr_html_()
    assert "model" in page and "<code>" not in page
    assert words(mathml("S = {(1, -2), (0,)}")) == "S={(1,−2),(0)}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is 124*E*A**2*d, not 2*A.", "It is $, not $."),
        ("So |u - v| <= eps (see Lemma 4.1/4.2) and n >= 1", "So $ (see Lemma 4.1/4.2) and $"),
        ("The pseudo-dimension - and/or the bound(s) of eq (2)", None),
        ("lemma-5.3/needs-1 is a step (in theorem_5_4.py:45), as is first_step", None),
        ("2 * (x", None),
    ],
)
def test_only_formulas_are_typeset_in_prose(text, expected):
    assert re.sub("<math.*?</math>", "$", prose(text)) == (expected or text)


def test_a_notebook_shows_a_mistyped_claim_as_its_message_alone():
    with pytest.raises(ClaimError) as mistake:
        check("x +* 1 > 0")
    assert mistake.value._render_traceback_() == [f"ClaimError: {mistake.value}"]


def test_a_root_or_fraction_that_fits_no_line_keeps_its_meaning():
    terms = "+".join(["x"] * 40)
    assert words(mathml(f"sqrt({terms})")) == f"({terms})12"
    assert words(mathml(f"({terms})/n")) == f"1n·({terms})"
    assert words(mathml(f"y/({terms})")) == f"({terms})−1y"
