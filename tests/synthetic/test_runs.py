"""Encoders, methods and probes, through the configs and the runner."""

import math

import pytest
import torch
from torch import nn

from dsreg.experiments.probes.few_shot import FewShot
from dsreg.experiments.probes.structure import PairSpan
from dsreg.experiments.run.runner import Outcome, prepare, run
from dsreg.experiments.stages import Code, Solution

EXACT = ("benchmark.n_latents=8", "dsreg.whiten=false", "samples.fit=1000", "samples.test=1000", "seed=1000")


def code_of(scene, matrix):
    return Code(Solution(matrix), scene.evidence.h @ matrix.T, scene.h_test @ matrix.T)


def test_a_trained_encoder_meets_theorem_1_and_the_rotation_unmixes_it(config):
    methods, probes = "methods=[lejepa,dsreg_paper]", "probes=[recovery,raw_x,alignment_bound,conditions]"
    outcome = run(config("benchmark=triangular", "benchmark.n_latents=6", "seed=1000", methods, probes))
    metrics = outcome.metrics
    assert metrics["lejepa"]["mcc"] < 0.85 < 0.993 < metrics["dsreg_paper"]["mcc"]
    assert metrics["theorem1"]["alignment"] == pytest.approx(0.1)
    assert metrics["encoder"]["alignment"] == pytest.approx(0.1, rel=0.04)
    assert metrics["raw_x"]["mcc"] > 0.99
    assert (metrics["world"]["diversity"], metrics["world"]["non_inclusion"]) == (1, 0)
    assert outcome.curves[-1]["loss"] < outcome.curves[0]["loss"]


@pytest.mark.parametrize(
    ("name", "widths", "activation"),
    [("mlp", [64], nn.SiLU), ("mlp_deep", [128] * 2, nn.SiLU), ("mlp_released", [768] * 5, nn.GELU)],
)
def test_each_encoder_trains_and_has_no_path_round_its_layers(config, name, widths, activation):
    outcome = Outcome()
    scene = prepare(config("benchmark=triangular", f"encoder={name}", "preset=smoke"), outcome)
    network = scene.encoder.network
    assert [layer.out_features for layer in network[::2]] == [*widths, 8]
    assert {type(layer) for layer in network[1::2]} == {activation}
    assert math.isfinite(outcome.metrics["encoder"]["held_out_loss"])
    nn.init.zeros_(network[0].weight)
    assert scene.encoder.embed(scene.test).std(0).max() < 1e-6


def test_the_released_protocol(config):
    encoder = config("benchmark=triangular", "encoder=mlp_released")["encoder"]
    assert encoder["recipe"].items() >= {"steps": 20_000, "batch": 256, "lr": 3e-3, "restarts": 6}.items()
    assert encoder["objective"].items() >= {"weight": 0.01, "slices": 256, "knots": 17}.items()


def test_redundant_readings_do_not_blow_up_the_input(config):
    scene = prepare(config("benchmark=diverse", "benchmark.gamma=0", "encoder=mlp", "preset=smoke"), Outcome())
    assert scene.encoder.prepare(scene.test.x).std(0).max() < 1.3


def test_exact_jacobians_beat_the_rotations_that_see_only_h(config):
    metrics = run(config(*EXACT, "methods=[pca,varimax,exact_l1,oracle]", "probes=[recovery,sparsity]")).metrics
    assert max(metrics["pca"]["mcc"], metrics["varimax"]["mcc"]) < 0.8 < 0.999 < metrics["exact_l1"]["mcc"]
    objective = {name: scores["l1_objective"] for name, scores in metrics.items()}
    assert objective["exact_l1"] == pytest.approx(objective["oracle"], rel=0.05)
    assert objective["exact_l1"] < 0.7 * objective["pca"]


def test_noise_reaches_the_solver_and_too_many_anchors_are_refused(config):
    assert run(config(*EXACT, "methods=[exact_l1]", "methods.exact_l1.noise=30")).metrics["exact_l1"]["mcc"] < 0.8
    with pytest.raises(ValueError, match=r"samples\.fit"):
        run(config(*EXACT, "methods=[exact_l1]", "methods.exact_l1.anchors=1001"))


def test_a_mask_outside_its_regime_is_not_scored(config):
    with pytest.raises(ValueError, match=r"minimal mask is not of that regime \(variability\)"):
        run(config(*EXACT, "benchmark=minimal", "benchmark.repeats=2", "methods=[lejepa]", "probes=[conditions]"))


def test_pair_cca_forgives_a_turn_within_a_pair_and_not_one_across(config):
    scene = prepare(config(*EXACT, "benchmark=identical"), Outcome())

    def score(i, j):
        turn = torch.eye(8)
        turn[[i, i, j, j], [i, j, i, j]] = torch.tensor([0.8, 0.6, -0.6, 0.8])
        return PairSpan(scene).score(code_of(scene, turn.flip(0) @ scene.encoder.rotation.T))["pair_cca"]

    assert score(0, 1) == pytest.approx(1)
    assert score(1, 2) == pytest.approx((0.8 + 0.8 + 1 + 1) / 4, abs=0.02)


def test_few_shot_is_blind_to_order_sign_and_scale_and_cannot_unmix(config):
    scene = prepare(config(*EXACT), Outcome())
    probe = FewShot(scene)
    assert probe.score(code_of(scene, -3 * scene.encoder.rotation.T.flip(0)))["few_shot_r2"] == pytest.approx(1)
    assert probe.score(code_of(scene, torch.eye(8)))["few_shot_r2"] < 0.2
    assert -0.5 < probe.score(code_of(scene, torch.zeros(8, 8)))["few_shot_r2"] < 0
    with pytest.raises(ValueError, match="shots"):
        FewShot(scene, shots=2)


def test_guaranteed_cells_succeed_and_others_can_fail(config):
    grid = ("probes.stability.thresholds=[0.005,1.5]", "probes.stability.errors=[0.001,0.5]")
    settings = (*EXACT, "methods=[lejepa]", "probes=[stability]", *grid)
    metrics = run(config(*settings, "probes.stability.delta=0.2")).metrics
    assert (metrics["world"]["guaranteed_cells"], metrics["world"]["guaranteed[0.005,0.001]"]) == (1, 1)
    assert metrics["exact_count"]["guaranteed_success"] == metrics["exact_l1"]["guaranteed_success"] == 1
    assert metrics["exact_count"]["success[1.5,0.5]"] == 0

    linear = run(config(*settings, "benchmark.gamma=0")).metrics
    assert linear["world"]["no_cancellation"] == 0
    assert "exact_count" not in linear
