from symbolic_dkl.derivations import Cited, Erratum, Have, Model, Statement, Step, Theorem, verify
from symbolic_dkl.display.errata import errata_page
from symbolic_dkl.written import symbols

x = symbols("x")


def test_the_page_follows_the_checks_and_not_the_expectations():
    flawed = Theorem(
        "lemma-1.1",
        "Squares | <b>",
        Statement(x**2 >= x, counterexample=Model("Halfway.", x="1/2")),
        erratum=Erratum("slip", "x**2 is small."),
        repaired=Statement(x**2 >= 0, proof=[Have("bold", x > 0)]),
        asides=[
            Step("lemma-1.1/double", 2 * x >= x),
            Step("lemma-1.1/double", 2 * x >= x, [x >= 0], variant="repaired"),
        ],
    )
    sound = Theorem("lemma-2", "Sound", Cited("lemma-2", x**2 >= 0, source="A textbook"))
    page = errata_page(verify([flawed, sound]))
    for part in (
        "Of 2 results, 0 are false",
        r"| [lemma-1.1](#lemma-11) | Squares \| \<b> | refuted | gap |",
        r"(slip). x\*\*2 is small.",
        "Halfway.",
        "The proof fails at `lemma-1.1/bold`.",
        "`lemma-1.1/double` is refuted: `2*x >= x`. Proved instead: the same, given `x >= 0`.",
    ):
        assert part in page
    assert "## lemma-2" not in page
    assert __file__ not in page
