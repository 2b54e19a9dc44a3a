"""Statuses are computed: damage to the proof of Lemma 5.3 reaches Theorem 5.4."""

import shutil
from pathlib import Path

import pytest

from symbolic_dkl import proofs
from symbolic_dkl.derivations import Theorem, verification, verify
from symbolic_dkl.derivations.loading import results_in

MODULES = [
    *(
        "notation",
        "kernel_classes",
        "ramp_risks",
        "random_signs",
        "kernel_balls",
        "lemma_c_1",
        "lemma_c_2",
        "lemma_c_3",
    ),
    *("lemma_5_1", "lemma_5_2", "lemma_5_3", "theorem_5_4"),
]

# The text in lemma_5_3.py, what replaces it, and the step that then fails.
DAMAGE = {
    "deleted-step": ('Link("top-class", "<=", 124 * E * A**2 * d, by=any_depth),', "", "depth"),
    "deleted-citation": (", by=chaining(r=A)", "", "chaining"),
    "weaker-premise": ("given=[*TOP, n >= 1, l >= 2]", "given=[*TOP, n >= 1, l >= 1]", "depth"),
    "smaller-constant": ("124 * E * A**2 * d", "123 * E * A**2 * d", "round"),
}


@pytest.fixture(scope="module", autouse=True)
def check_each_claim_once():
    """The copies share most of their steps. Statuses are still derived afresh for each."""
    check_all, known = verification.check_all, {}

    def remembering(claims, **options):
        new = [claim for claim in claims if claim not in known]
        known.update(zip(new, check_all(new, **options), strict=True))
        return [known[claim] for claim in claims]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(verification, "check_all", remembering)
        yield


def repairs_after(folder, old, new):
    """The reports on the repairs of Lemma 5.3 and Theorem 5.4, from an edited copy of their modules."""
    for name in MODULES:
        shutil.copy(Path(proofs.__path__[0], f"{name}.py"), folder)
    lemma = folder / "lemma_5_3.py"
    source = lemma.read_text()
    assert old in source
    lemma.write_text(source.replace(old, new))
    found = {result.id: result for result in results_in(folder)}
    repairs = [Theorem(name, "", printed=found[name].repaired) for name in ("lemma-5.3", "theorem-5.4")]
    return [report.printed for report in verify(repairs, jobs=1, timeout=60)]


def test_an_edit_that_does_no_harm_keeps_the_theorem(tmp_path):
    lemma, theorem = repairs_after(tmp_path, "124 * E * A**2 * d", "125 * E * A**2 * d")
    assert (lemma.status, theorem.status) == ("proved", "argued")
    assert {"lemma-C.1", "lemma-C.3", "mcdiarmid"} <= set(theorem.rests_on)


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_the_lemma_reaches_the_theorem(tmp_path, damage):
    old, new, culprit = DAMAGE[damage]
    lemma, theorem = repairs_after(tmp_path, old, new)
    assert (lemma.status, theorem.status) == ("gap", "gap")
    assert [
        step.id.split("/")[-1] for step in lemma.steps if step.result is not None and not step.as_expected
    ] == [culprit]
