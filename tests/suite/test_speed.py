"""The speed benchmark runs, and its instruments measure. No test asserts a time."""

import pytest
import torch

from dsreg import DSReg
from dsreg.experiments.methods import scaling
from dsreg.experiments.methods.scaling import PeakMemory, in_mode
from dsreg.experiments.speed.mapped import mapped_fit
from dsreg.experiments.speed.peers import against_peers
from dsreg.experiments.speed.samples import banded_sample
from dsreg.experiments.speed.stages import stage_rates
from dsreg.experiments.stages import Evidence
from dsreg.metrics import mcc


def test_the_peers_are_compared_at_an_objective_no_better_than_ours():
    (line,) = against_peers((6,), n_seeds=1)
    assert 0.98 < float(line["Objective / picard's"]) <= 1.001
    assert 0.98 < float(line["Objective / short Adam's"]) <= 1.001


def test_each_stage_gets_a_share():
    shares = {line["Stage"]: line["Share"] for line in stage_rates(8, 400)}
    assert shares.pop("Matrix product") == "100%"
    assert len(shares) == 8


def test_peak_memory_counts_what_is_alive_at_once():
    existing = torch.zeros(10_000)
    with PeakMemory([existing]) as memory:
        for _ in range(3):
            existing[:5000].add(1).mul(2)
    assert memory.peak == 2 * 4 * 5000


@pytest.mark.parametrize("mode", ["materialised", "factored", "sampled"])
def test_table_1_is_the_estimator_and_so_is_what_goes_past_its_limits(mode, monkeypatch):
    h, x, _ = banded_sample(8, 500)
    evidence = Evidence(h, x, 3, {"n_anchors": 16}, None, None, None)
    model = DSReg(method="paper", evaluation=mode, n_neighbors=12, n_anchors=16, n_starts=1, random_state=3).fit(h, x)
    solution = in_mode(evidence, mode, 1.5)
    torch.testing.assert_close(solution.matrix, torch.from_numpy(model.components_).float())
    assert min(solution.metrics["step_ms"], solution.metrics["peak_gb"]) > 0
    assert mcc(h @ in_mode(evidence, mode, 0.75).matrix.T, model.transform(h)) < 0.99
    monkeypatch.setattr(scaling, "ENOUGH_ROWS", 100)
    assert mcc(h @ in_mode(evidence, mode, 1.5).matrix.T, model.transform(h)) == pytest.approx(1)


def test_a_fit_from_mapped_arrays_is_scored_and_its_memory_is_seen():
    (line,) = mapped_fit([6])
    assert float(line["MCC"]) > 0.99
    assert float(line["Peak memory"].removesuffix(" GB")) > 0
