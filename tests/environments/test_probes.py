import numpy as np
import pytest
import torch
from sklearn.linear_model import Ridge

from dsreg.benchmarks.actuated import Actuated
from dsreg.benchmarks.world import GaussianWorld, Split, stream
from dsreg.experiments.probes.capped_model import RIDGE, capped_regression, stretches
from dsreg.experiments.probes.control import Control
from dsreg.experiments.probes.editing import CompositionalEditing, Editing
from dsreg.experiments.probes.factors import Correlations
from dsreg.experiments.probes.rollout import Rollout
from dsreg.experiments.probes.surprise import Surprise

DYNAMICS = [Control, Rollout, Surprise]


class Doubled(GaussianWorld):
    def observe(self, z):
        return 2 * z


class Sliders(Doubled, Actuated):
    """Each action moves one latent: a cap of one fits the true coordinates exactly, and no mixture of them."""

    def _episodes(self, purpose):
        generator = stream(self.seed, purpose)
        actions = 0.3 * torch.randn(40, 20, self.n_latents, generator=generator)
        z = (self.noise(40, generator)[:, None] + actions.cumsum(1) - actions).flatten(0, 1)
        return Split(z, self.observe(z), actions.flatten(0, 1), torch.arange(40).repeat_interleave(20))

    def episodes(self, fit, test):
        return self._episodes("train"), self._episodes("test")

    def execute(self, split, rows, plans):
        return split.z[rows] + plans.sum(1)

    def altered(self, split, rows, z):
        return self.split(z)


@pytest.fixture(scope="module")
def sliders(scene_of):
    """Its embedding reads observations, as a learned encoder does."""
    world = Sliders(seed=0, n_latents=4)
    return scene_of(world, *world.splits(50, 50), embed=lambda split: split.x / 2)


@pytest.mark.parametrize("kind", [Editing, CompositionalEditing, *DYNAMICS])
def test_probes_are_blind_to_order_and_sign(kind, pusht, scene_of, code_of, mixing):
    scene = scene_of(*pusht)
    relabelled = mixing(5)[[3, 0, 4, 1, 2]] * torch.tensor([1, -1, -1, 1, -1])[:, None]
    first, second = (kind(scene, n_queries=40).score(code_of(scene, m)) for m in (mixing(5), relabelled))
    assert first == pytest.approx(second, abs=1e-4)


@pytest.mark.parametrize("kind", [Editing, CompositionalEditing])
@pytest.mark.parametrize("gaussian", [False, True])
def test_edit_goals_move_their_targets_alone(kind, gaussian, pusht, scene_of):
    world = Doubled(seed=0, n_latents=8)
    probe = kind(scene_of(world, *world.splits(10, 100), lambda split: split.x / 2) if gaussian else scene_of(*pusht))
    moves = (probe.z_goal - probe.z_start).abs()
    assert (probe.masks.sum(1) == kind.n_targets).all() and probe.masks.any(0).all()
    assert moves[probe.masks].min() >= 1
    assert moves[~probe.masks].max() <= (0 if gaussian else 0.25)
    assert torch.equal(probe.h_goal, probe.z_goal)


def test_edit_scores_on_a_dense_world_follow_from_geometry(scene_of, code_of):
    """Turned by 45°, one coordinate carries half of the move and misses the goal by 1/√2 of it."""
    world = Doubled(seed=0, n_latents=2)
    scene = scene_of(world, *world.splits(100_000, 500))
    probe = Editing(scene)
    right = probe.score(code_of(scene, torch.eye(2)))
    turned = probe.score(code_of(scene, torch.tensor([[1.0, 1.0], [-1.0, 1.0]]) / 2**0.5))
    move = (probe.z_goal - probe.z_start).norm(dim=1).mean().item()
    assert right == pytest.approx({"sparse_error": 0, "edit_success": 1, "retrieval_cost": 1}, abs=0.03)
    assert turned["sparse_error"] == pytest.approx(move / 2**0.5, abs=0.01)
    assert turned["edit_success"] == 0
    assert turned["retrieval_cost"] == pytest.approx(right["retrieval_cost"], abs=1e-5)


def test_compositional_edits_need_both_coordinates(scene_of, code_of, mixing):
    world = Doubled(seed=0, n_latents=3)
    scene = scene_of(world, *world.splits(50_000, 500))
    probe = CompositionalEditing(scene)
    right, mixed = (probe.score(code_of(scene, matrix)) for matrix in (torch.eye(3), mixing(3)))
    assert right["compositional_success"] > 0.95 > 0.7 > mixed["compositional_success"]
    assert right["compositional_error"] < mixed["compositional_error"] / 3


def test_editing_says_when_it_has_no_queries(pusht, scene_of):
    world, fit, test = pusht
    with pytest.raises(ValueError, match=r"raise samples\.test"):
        Editing(scene_of(world, fit, Split(test.z[:2], test.x[:2])))


def test_capped_regression_is_ridge_on_the_most_correlated_inputs():
    generator = torch.Generator().manual_seed(0)
    standard = torch.randn(64, 5, generator=generator)
    inputs = torch.cat([standard * torch.tensor([1, 100, 0.01, 1, 1]) + 3, torch.ones(64, 1)], 1)
    outputs = standard @ torch.tensor([[0, 0.2, -3, 2, 0], [3, -2, 0, 0, 0.2]]).T + 7
    weights = capped_regression(inputs, outputs, cap=2).numpy()
    for column, kept in enumerate([[2, 3], [0, 1]]):
        assert np.flatnonzero(weights[:-1, column]).tolist() == kept
        scaled = (inputs[:, kept] / inputs[:, kept].std(0)).double()
        expected = Ridge(RIDGE).fit(scaled, outputs[:, column].double()).predict(scaled)
        np.testing.assert_allclose(inputs.numpy() @ weights[:-1, column] + weights[-1, column], expected, atol=1e-3)


def test_stretches_stay_inside_an_episode():
    split = Split(None, None, torch.arange(9.0)[:, None], torch.tensor([0, 0, 0, 0, 1, 1, 2, 2, 2]))
    rows, actions = stretches(split, 2, 100, torch.Generator().manual_seed(0))
    assert sorted(rows.tolist()) == [0, 1, 6]
    assert actions[..., 0].tolist() == [[row, row + 1] for row in rows.tolist()]
    with pytest.raises(ValueError, match="no episode lasts 5 frames"):
        stretches(split, 4, 100, torch.Generator())


def test_rollout_is_exact_only_in_the_true_coordinates(sliders, code_of, mixing):
    probe = Rollout(sliders)
    right, mixed = (probe.score(code_of(sliders, matrix))["rollout_r2"] for matrix in (torch.eye(4), mixing(4)))
    z, starts = probe.test.z, probe.starts
    still = 1 - (z[starts + 5] - z[starts]).square().sum() / (z[starts + 5] - z[starts + 5].mean(0)).square().sum()
    assert right == pytest.approx(1, abs=1e-5)
    assert mixed < 0.95
    assert probe.references() == {"nothing_moves": {"rollout_r2": pytest.approx(still.item(), abs=1e-5)}}


def test_control_picks_the_best_plan_only_in_the_true_coordinates(sliders, code_of, mixing):
    probe = Control(sliders, cap=1)
    right, mixed = (probe.score(code_of(sliders, matrix)) for matrix in (torch.eye(4), mixing(4)))
    moves = probe.goals - probe.test.z[probe.starts]
    best = torch.cdist(moves, probe.plans.sum(1)).amin(1) / moves.norm(dim=1)
    chance = probe.references()["nothing_moves"]
    assert right["control_error"] == pytest.approx(best.mean().item(), abs=1e-4)
    assert right["control_error"] < mixed["control_error"] < 1 < chance["control_error"]
    assert right["control_success"] > mixed["control_success"] > chance["control_success"]


def test_control_is_scored_by_the_world_and_not_by_the_model(sliders, code_of, monkeypatch):
    monkeypatch.setattr(sliders.world, "execute", lambda split, rows, plans: split.z[rows])
    assert Control(sliders).score(code_of(sliders, torch.eye(4))) == {"control_error": 1, "control_success": 0}


def test_violations_jump_in_one_factor_and_are_detected(sliders, code_of):
    probe = Surprise(sliders)
    jumps = (probe.h_violations - probe.test.z[probe.starts + 1]).abs()
    assert ((jumps > 0).sum(1) == 1).all() and (jumps > 0).any(0).all()
    assert jumps.amax(1).min() >= 1
    assert probe.score(code_of(sliders, torch.eye(4)))["surprise_auroc"] == 1
    assert 0.9 < probe.references()["nothing_moves"]["surprise_auroc"] < 1


def test_a_violation_that_the_encoder_cannot_see_is_not_detected(sliders, code_of, monkeypatch):
    monkeypatch.setattr(sliders.world, "altered", lambda split, rows, z: Split(z, split.x[rows]))
    assert Surprise(sliders).score(code_of(sliders, torch.eye(4)))["surprise_auroc"] == pytest.approx(0.5, abs=0.01)


def test_logged_actions_take_rollout_and_surprise_without_a_simulator(sliders, scene_of, code_of, mixing):
    scene = scene_of(Doubled(seed=0, n_latents=4), *sliders.world.episodes(None, None))
    right, mixed = (Rollout(scene).score(code_of(scene, m))["rollout_r2"] for m in (torch.eye(4), mixing(4)))
    assert right == pytest.approx(1, abs=1e-5) and mixed < 0.95
    probe = Surprise(scene)
    jumps = (probe.h_violations - scene.test.z[probe.starts + 1]).abs().sort(1).values
    assert torch.cdist(probe.h_violations.double(), scene.test.z.double()).amin(1).max() < 1e-6
    apart = (scene.test.z - scene.test.z.flip(0)).abs().sort(1).values
    assert jumps[:, -1].min() >= 1 and jumps[:, -2].median() < apart[:, -2].median() / 2
    assert probe.score(code_of(scene, torch.eye(4)))["surprise_auroc"] == 1


def test_a_factor_without_a_coordinate_scores_zero(scene_of, code_of):
    world = Doubled(seed=0, n_latents=3)
    scene = scene_of(world, *world.splits(10, 500))
    scores = Correlations(scene).score(code_of(scene, -torch.eye(3)[[2, 0]]))
    assert [scores[f"correlation[{i},{i}]"] for i in range(3)] == pytest.approx([1, 0, 1])
