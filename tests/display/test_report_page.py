"""The report, written by the command and read in a browser."""

import json
import subprocess
import sys

import pytest
from display.browsers import launched_chromium

MARKUP = """<img src="missing.png" class="typed">&amp;</title></style>"""
ODD_ID = """<i class="typed">a#b %20 'ε'"""
PAPER = f"""\
from symbolic_dkl.derivations import *
from symbolic_dkl.models import FunctionClass
from symbolic_dkl.written import symbols

MARKUP = {MARKUP!r}
x = symbols("x")
size = Quantity("size", "meaning " + MARKUP, len)
LEMMA = Theorem(
    {ODD_ID!r},
    "title " + MARKUP,
    Statement(x**2 + 1 >= x + 1, proof=[Have("square", x**2 >= x, expect="refuted")], expect="refuted"),
    erratum=Erratum("slip", "erratum " + MARKUP),
    repaired=Statement(x**2 + 1 >= x + 1, [x >= 1], proof=[Have("square", x**2 >= x)], note="note " + MARKUP),
)
SIZES = Theorem("long" * 30, "Sizes", Cited("counting", size(x) >= 1, source="source " + MARKUP))
steps = [Link("lemma", ">=", size(x) + 1, by=[SIZES.printed, LEMMA.repaired(x=size(x))])]
chain = Chain(size(x) ** 2 + 1, *steps, Link("count", ">=", 2, by=SIZES.printed))
THEOREM = Theorem("theorem-2", "Uses both", Statement(size(x) ** 2 + 1 >= 2, proof=[chain]))
guess = Argued("guess", size(x) <= 9, argument="Count them: 2*k**2 at most.")
below = Chain(size(x), Link("nine", "<=", 9, by=guess), Link("ten", "<", 10))
SMALL = Theorem("lemma-4", "Small", Statement(size(x) < 10, proof=[below], expect="argued"))
pair = Model("Two.", x=FunctionClass([[0, "1/2"], [1, 7]]))
single = Statement(size(x) <= 1, counterexample=pair, expect="refuted")
FALSE = Theorem("lemma-5", "Single", single, erratum=Erratum("false", "It is 2."))
WRONG = Theorem("lemma-3", "A surprise", Statement(x**2 >= 0, proof=[Have("bold", x > 1)]))
"""
CLAIMS = [
    {"id": "claim " + MARKUP, "claim": "x**2 >= x"},
    {"id": "wide", "claim": "2**(" + " + ".join(f"x_{index}**2" for index in range(30)) + ") >= 0"},
    {"claim": MARKUP},
]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("draft")
    (folder / "main.py").write_text(PAPER, encoding="utf-8")
    (folder / "claims.jsonl").write_text("\n".join(map(json.dumps, CLAIMS)))
    output = folder / "report.html"
    words = ["report", folder, "--output", output, "--title", "heading " + MARKUP, "--jobs", "1"]
    ending = subprocess.run([sys.executable, "-m", "symbolic_dkl", *words], capture_output=True, text=True)
    assert ending.returncode == 2 and "claims.jsonl:3" in ending.stderr, ending.stderr
    return output


@pytest.fixture(scope="module")
def browser():
    with launched_chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, report):
    with browser.new_page(viewport={"width": 390, "height": 800}) as page:
        page.goto(report.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        yield page


def test_the_page_names_files_without_their_folder(report):
    text = report.read_text(encoding="utf-8")
    assert "main.py:" in text and "claims.jsonl:3" in text
    assert str(report.parent.parent) not in text


def test_it_asks_for_nothing_and_reads_without_scripts(browser, report):
    requests, messages = [], []
    with browser.new_page(java_script_enabled=False) as page:
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.goto(report.as_uri())
        assert page.locator("#errata math").first.is_visible()
        assert page.locator("script").count() == 0
    assert (requests, messages) == ([report.as_uri()], [])


def test_its_policy_blocks_a_picture_beside_it(page, report):
    (report.parent / "dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>')
    loads = "Object.assign(new Image(), {src: 'dot.svg'}).decode().then(() => true, () => false)"
    assert page.evaluate(loads) is False


def test_each_box_of_the_graph_leads_to_its_result(page):
    reached = set()
    for link in page.locator("#graph svg a").all():
        link.click()
        heading = page.locator(":target h3").first
        assert 0 <= heading.bounding_box()["y"] < 800
        name = link.locator("title").text_content().partition(": ")[0]
        assert name in heading.text_content()
        reached.add(name)
    assert reached == {ODD_ID, "long" * 30, "theorem-2", "lemma-3", "lemma-4", "lemma-5"}


def test_every_link_has_one_target(page):
    targets = page.evaluate("[...document.querySelectorAll('[id]')].map(element => '#' + element.id)")
    links = page.evaluate("[...document.querySelectorAll('a')].map(link => link.getAttribute('href'))")
    assert {targets.count(link) for link in links} == {1}


def test_a_narrow_page_does_not_scroll_sideways(page):
    assert page.evaluate("Math.max(...[...document.querySelectorAll('math')].map(m => m.scrollWidth))") > 390
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_typed_markup_shows_as_text(page):
    assert page.locator(".typed").count() == 0
    assert page.title().startswith("heading " + MARKUP)
    text = page.inner_text("body")
    for field in ("heading", "title", "erratum", "note", "source", "meaning", "claim"):
        assert f"{field} {MARKUP}" in text


def test_a_repair_is_shown_with_the_hypothesis_that_it_needs(page):
    shown = "".join(page.locator("#errata .correction").text_content().split())
    assert shown.endswith("refutedx2≥x✓provedx2≥xgivenx≥1")


def test_the_heading_warns_of_a_surprise(page):
    assert page.locator("header .surprise a").all_inner_texts() == ["lemma-3"]


def test_it_opens_with_what_is_false_and_shows_that_beside_its_counterexample(page):
    lines = page.locator("header .found li").all_inner_texts()
    assert lines[0] == "1 of 6 results is false as printed: lemma-5."
    assert "1 of 6 results has a typo" in lines[1]
    page.locator("header .found a").first.click()
    shown = page.locator(":target .sdkl-counterexample")
    assert shown.locator("td").all_inner_texts() == ["0", "1/2", "1", "7"]
    assert "Model(" not in page.inner_text("body")


def test_an_assumption_stands_once_and_each_mention_leads_to_it(page):
    assert page.inner_text("body").count("Count them") == 1
    mentions = page.locator("#results").get_by_text("guess")
    assert mentions.count() >= 3
    assert set(mentions.evaluate_all("all => all.map(one => one.closest('a')?.hash)")) == {"#result-guess"}
    assert "size(x)≤9" in "".join(page.locator("#result-guess").text_content().split())


def test_a_link_that_restates_an_assumption_does_not_look_checked(page):
    badges = page.locator("#result-lemma-4 .sdkl-verdict .sdkl-badge")
    assert badges.all_inner_texts() == ["¶ argued", "✓ proved"]
    assert badges.evaluate_all("all => all.map(one => getComputedStyle(one).borderStyle)") == [
        "dashed",
        "none",
    ]
