"""The speed benchmark runs, and its instruments measure. No test asserts a time."""

import torch

from dsreg.experiments.methods.scaling import PeakMemory
from dsreg.experiments.speed.mapped import mapped_fit
from dsreg.experiments.speed.peers import against_peers
from dsreg.experiments.speed.recipe import default_fit
from dsreg.experiments.speed.stages import stage_rates


def test_the_peers_are_compared_at_an_objective_no_better_than_ours():
    (line,) = against_peers((6,), n_seeds=1)
    assert 0.98 < float(line["Objective / picard's"]) <= 1.001
    assert 0.98 < float(line["Objective / short Adam's"]) <= 1.001


def test_the_default_fit_is_scored_and_each_stage_gets_a_share():
    assert float(next(default_fit(((4, 2000),)))["MCC"]) > 0.99
    shares = {line["Stage"]: line["Share"] for line in stage_rates(8, 400)}
    assert shares.pop("Matrix product") == "100%"
    assert len(shares) == 8


def test_peak_memory_counts_what_is_alive_at_once():
    existing = torch.zeros(10_000)
    with PeakMemory([existing]) as memory:
        for _ in range(3):
            existing[:5000].add(1).mul(2)
    assert memory.peak == 2 * 4 * 5000


def test_a_fit_from_mapped_arrays_is_scored_and_its_memory_is_seen():
    (line,) = mapped_fit([6])
    assert float(line["MCC"]) > 0.99
    assert float(line["Peak memory"].removesuffix(" GB")) > 0
