"""Statuses are computed: a repair that is changed in what matters loses its proof."""

import shutil
from dataclasses import replace
from functools import cache

import pytest
from symbolic_dkl.proofs import lemma_4_2, lemma_5_1, theorem_5_4, with_learned_layers
from symbolic_dkl.proofs.dimensions import pdim_at_most
from symbolic_dkl.proofs.layers import domain, layer_pdims
from symbolic_dkl.proofs.notation import M, d, l

from symbolic_dkl import proofs
from symbolic_dkl.checker.decide import decide
from symbolic_dkl.checker.options import A_PROOF_STEP
from symbolic_dkl.derivations import Theorem
from symbolic_dkl.derivations.loading import results_in
from symbolic_dkl.derivations.stepwise import Stepwise

SECONDS = 1


@cache
def decided(claim, seconds):
    return next(decide(claim, seconds, A_PROOF_STEP))


STEPWISE = Stepwise(lambda claims, seconds: [decided(claim, seconds) for claim in claims], SECONDS)


def report(statement):
    return STEPWISE.report(Theorem(f"copy-{id(statement)}", "", statement)).printed


def failing(version):
    return [step.claim for step in version.steps if step.result is not None and not step.as_expected]


def with_costs_times(factor, folder):
    shutil.copytree(proofs.__path__[0], folder, dirs_exist_ok=True)
    source, cost = folder / "samples.py", "    ramp(gamma, margin(F, k, x)),"
    assert cost in source.read_text()
    source.write_text(source.read_text().replace(cost, f"    {factor} * {cost.strip()}"))
    (lemma,) = results_in(folder / "lemma_5_2.py")
    return report(lemma.repaired[0])


def test_scaling_the_loss_loses_lemma_5_2(tmp_path):
    assert with_costs_times(1, tmp_path / "same").status == "proved"
    scaled = with_costs_times(100, tmp_path / "scaled")
    assert scaled.status == "gap"
    assert any("value(costs(F, gamma), k, x) <= 1" in claim for claim in failing(scaled))


def exchanged(statement, old, *new):
    """The same proof, under other hypotheses."""
    kept = [given for given in statement.given if not str(given).startswith(f"Eq({old}")]
    assert len(kept) == len(statement.given) - 1
    return replace(statement, given=[*kept, *new])


SHALLOWER = layer_pdims.holds(M, l - 1, d)


@pytest.mark.parametrize(
    ("statement", "old", "new"),
    [
        (theorem_5_4.repaired, "valid(", []),
        (lemma_5_1.repaired_inf, "valid(", []),
        (theorem_5_4.repaired, "pdim_at_most(", [pdim_at_most.holds(domain(M, l - 1), d)]),
        (lemma_4_2.small_cover, "layer_pdims(", [SHALLOWER]),
        (with_learned_layers.chaos, "layer_pdims(", [SHALLOWER]),
    ],
)
def test_a_repair_needs_valid_kernels_and_all_its_layers(statement, old, new):
    assert report(replace(statement)).status == "proved"
    changed = report(exchanged(statement, old, *new))
    assert changed.status == "gap"
    assert all(claim.startswith(old) for claim in failing(changed))


def test_the_bound_for_learned_layers_needs_its_depth():
    chaos = with_learned_layers.chaos
    flat = replace(chaos, claim=chaos.claim.lhs <= with_learned_layers.chaos_bound.subs(l, 1))
    assert report(flat).status == "gap"
