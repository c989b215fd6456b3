"""What encoders and methods are given of a world with episodes, and what they are not."""

from dataclasses import replace

import pytest
import torch

from dsreg.benchmarks.episodes import Episodes
from dsreg.benchmarks.world import Split, stream
from dsreg.experiments.encoders.mlp import MLPEncoder
from dsreg.experiments.methods import estimated, latent_only
from dsreg.experiments.run.composition import check
from dsreg.experiments.run.runner import Outcome, prepare, run
from dsreg.experiments.stages import Evidence, Solution
from dsreg.inputs.whitening import fit_whitening
from dsreg.metrics import dense_r2, mcc


def numbered(lengths):
    """Observations and actions that are the row's number."""
    rows = torch.arange(float(sum(lengths)))[:, None]
    return Split(rows, rows, rows, torch.arange(len(lengths)).repeat_interleave(torch.tensor(lengths)))


def test_no_pair_and_no_earlier_action_crosses_a_reset():
    x, x_next, actions = Episodes.of(numbered([3, 1, 3])).transitions(200, stream(0, "pairs"))
    assert torch.cat([x, x_next, actions], 1).unique(dim=0).tolist() == [
        [0, 1, 0, 0],
        [1, 2, 1, 0],
        [4, 5, 4, 0],
        [5, 6, 5, 4],
    ]


def test_a_longer_horizon_sums_the_actions_and_stops_at_the_episodes_end():
    drawn = torch.cat(Episodes.of(numbered([4, 3])).transitions(200, stream(0, "pairs"), horizon=2), 1)
    assert drawn[:, :3].unique(dim=0).tolist() == [[0, 2, 1], [1, 3, 3], [2, 3, 2], [4, 6, 9], [5, 6, 5]]


@pytest.mark.parametrize(("lengths", "first"), [([7] * 15, 91), ([101], 90), ([3, 99], 91)])
def test_whole_episodes_are_held_out_if_there_are_enough(lengths, first):
    episodes = Episodes.of(numbered(lengths))
    train, held = episodes.hold_out()
    assert held.steps[0] == first
    assert torch.equal(torch.cat([train.steps, held.steps]), episodes.steps)


def test_successors_in_an_environment_are_its_next_rows(config):
    evidence = prepare(config("benchmark=tworoom", "preset=smoke", "samples.fit=400"), Outcome()).evidence
    following = [row if row % 100 == 99 else row + 1 for row in range(400)]
    assert torch.equal(evidence.h_next(), evidence.h[following])
    assert evidence.episodes.unique().tolist() == [0, 1, 2, 3] and evidence.actions.shape == (400, 2)


def test_a_gaussian_world_is_recorded_in_episodes(config):
    scene = prepare(config("samples.episode_length=30", "samples.fit=4000", "benchmark.rho=0.8"), Outcome())
    z, within = scene.fit.z, scene.evidence.episodes.diff() == 0
    assert len(z) == 4000 and (~within).sum() == 133
    assert (z[1:] * z[:-1])[within].mean() == pytest.approx(0.8, abs=0.04)
    assert (z[1:] * z[:-1])[~within].mean() == pytest.approx(0, abs=0.08)
    with pytest.raises(ValueError, match="records a Gaussian world"):
        check(config("benchmark=tworoom", "samples.episode_length=30"))


def test_an_encoder_is_never_handed_labels(config, monkeypatch):
    seen, embed = [], MLPEncoder.embed
    monkeypatch.setattr(MLPEncoder, "embed", lambda self, split: seen.append(split) or embed(self, split))
    run(config("encoder=mlp", "preset=smoke", "methods=[dsreg_successors]", "probes=[editing]"))
    assert len(seen) == 4
    assert all(split.z.shape == (len(split.x), 0) for split in seen)
    assert replace(numbered([3]), snapshot=torch.ones(3, 2)).unlabelled().snapshot is None


@pytest.mark.parametrize("method", ["pca", "random_rotation", "varimax", "fastica"])
def test_baselines_get_the_count_and_the_variances_from_before_whitening(method):
    generator = stream(0, "wide")
    z = torch.randn(2000, 3, generator=generator) ** 3
    raw = z @ torch.randn(3, 20, generator=generator) + 0.05 * torch.randn(2000, 20, generator=generator) + 5
    h = fit_whitening(raw)(raw)
    evidence = Evidence(h, z, 0, {"n_components": 3}, None, None, None, raw)
    code = h @ getattr(latent_only, method)(evidence).matrix.T
    assert code.shape[1] == 3 and dense_r2(code, z) > 0.999
    if method == "pca":
        assert mcc(code, torch.linalg.svd(raw - raw.mean(0), full_matrices=False).U[:, :3]) > 0.9999
    elif method != "random_rotation":
        assert mcc(code, z) > 0.99


def test_the_conv_encoder_learns_tworoom_from_frames_and_actions(config):
    small = ("samples.fit=1500", "samples.test=500", "encoder.recipe.steps=60", "encoder.pick_pairs=512", "seed=1000")
    outcome = run(config("benchmark=tworoom", "encoder=conv", "methods=[dsreg_paper]", "probes=[recovery]", *small))
    assert outcome.metrics["dsreg_paper"]["mcc"] > 0.98
    assert outcome.curves[-1]["loss"] < outcome.curves[0]["loss"] - 2


@pytest.mark.parametrize(
    ("overrides", "why"),
    [
        (["benchmark=tworoom", "methods=[exact_l1]"], "method exact_l1 needs a world with exact Jacobians"),
        (["methods=[exact_l1]"], "needs h = Qz: encoder=orbit with dsreg.whiten=false"),
        (["encoder=mlp", "methods=[joint]"], "method joint needs an encoder with recipe.checkpoints"),
        (["benchmark=fetchslide", "encoder=conv", "probes=[raw_x]"], "probe raw_x needs observations that are vectors"),
    ],
)
def test_what_cannot_work_is_refused_before_any_work(config, tmp_path, overrides, why):
    with pytest.raises(ValueError, match=why):
        check(config(*overrides))
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(("found", "asked", "count"), [(10, "auto", 10), (2, "auto", 8), (2, 5, 5), (2, "null", 12)])
def test_all_methods_get_one_count_and_dsregs_mistake_harms_none(config, monkeypatch, found, asked, count):
    def fit(evidence, recording, n_components, **settings):
        return Solution(torch.eye(found if n_components == "auto" else n_components or 12, 12))

    monkeypatch.setattr(estimated, "_fit", fit)
    wide = ("benchmark=visual_factors", "encoder.width=12", "preset=smoke", f"dsreg.n_components={asked}")
    evidence = prepare(config(*wide), Outcome()).evidence
    assert {len(method(evidence).matrix) for method in (latent_only.pca, estimated.paper)} == {count}
