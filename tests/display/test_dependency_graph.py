from itertools import combinations
from xml.etree.ElementTree import fromstring

import pytest

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.derivations.reports import Report, StatementReport, VersionReport
from symbolic_dkl.display.graph import anchor, graph_svg


def result(name, uses=(), printed="proved", repaired=None):
    def version(status):
        return VersionReport((StatementReport("", "x >= 0", (), status, status, "", "", "", (), ()),))

    return Report(name, "A title", "", tuple(uses), None, version(printed), repaired and version(repaired))


PAPER = [
    result("base", printed="cited"),
    result("lemma", ["base"], "refuted", "argued"),
    result("other", printed="supported"),
    result("theorem", ["base", "lemma"], "gap", "proved"),
    result("remark", ["theorem"]),
]


def boxes(svg):
    """Each linked box's texts, and its left, top, right and bottom."""
    found = {}
    for link in fromstring(svg).findall("{*}a"):
        x, y, width, height = (float(link.find("{*}rect").get(key)) for key in ("x", "y", "width", "height"))
        found[link.get("href")] = [t.text for t in link.findall("{*}text")], (x, y, x + width, y + 2 * height)
    return found


def arrows(svg):
    """The boxes nearest to the two ends of each arrow."""

    def nearest(point):
        x, y = map(float, point.split(","))
        distances = {
            texts[0]: max(left - x, x - right, top - y, y - bottom)
            for texts, (left, top, right, bottom) in boxes(svg).values()
        }
        return min(distances, key=distances.get)

    return {
        (nearest(g.find("{*}path").get("d")[1:].split("C")[0]), nearest(head.get("points").split()[0]))
        for g in fromstring(svg).findall("{*}g")
        for head in g.findall("{*}polygon")
    }


def test_a_box_says_both_statuses_in_words():
    texts, _ = boxes(graph_svg(PAPER))["#" + anchor("lemma")]
    assert [text.split()[-1] for text in texts] == ["lemma", "refuted", "argued"]


def test_arrows_lead_from_a_premise_to_its_users():
    expected = {("base", "lemma"), ("base", "theorem"), ("lemma", "theorem"), ("theorem", "remark")}
    assert arrows(graph_svg(PAPER)) == expected


def test_a_focus_keeps_only_what_it_rests_on():
    shown = {texts[0] for texts, _ in boxes(graph_svg(PAPER, "theorem")).values()}
    assert shown == {"theorem", "lemma", "base"}
    with pytest.raises(ClaimError, match="the nearest id is theorem"):
        graph_svg(PAPER, "theorm")


@pytest.mark.parametrize("count", [0, 1, 2, 30])
def test_unconnected_results_have_no_arrows_and_do_not_overlap(count, capfd):
    svg = graph_svg([result("long-" * 20 * (index % 2) + str(index)) for index in range(count)])
    frames = [frame for _, frame in boxes(svg).values()]
    assert len(frames) == count and not arrows(svg)
    for a, b in combinations(frames, 2):
        assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]
    root = fromstring(svg)
    assert all(f[2] < float(root.get("width")) < 1300 and f[3] < float(root.get("height")) for f in frames)
    assert capfd.readouterr() == ("", "")


def test_a_result_of_another_paper_has_no_status_and_no_link():
    svg = graph_svg([result("mine", ["theirs"])])
    assert list(boxes(svg)) == ["#result-mine"]
    assert "theirs" in svg and "not listed" in svg


def test_ids_stay_text_and_keep_distinct_anchors():
    names = ['<b>"a"</b> & \\N', "a b", "a%20b", "a-b", "ε\x00"]
    found = boxes(graph_svg(map(result, names)))
    assert [texts[0] for texts, _ in found.values()] == [*names[:-1], "ε\\x00"]
