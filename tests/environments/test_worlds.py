import subprocess
import sys
from pathlib import Path

import mujoco
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import check_env

from dsreg.benchmarks.environments import fetchslide, tworoom
from dsreg.benchmarks.environments.fetchslide import FetchSlide
from dsreg.benchmarks.environments.pusht import GOAL_POSE, PushT, PushTEnv
from dsreg.benchmarks.environments.tworoom import TwoRoom, TwoRoomEnv
from dsreg.experiments.run.cache import cached


@pytest.mark.parametrize("kind", [TwoRoom, PushT, FetchSlide])
def test_splits_are_standardised_episodes_of_their_own_seed(kind):
    world = kind(seed=0)
    fit, test = world.splits(250, 120)
    assert fit.x.shape == (250, 64, 64, 3) and fit.x.dtype == torch.uint8
    assert test.z.shape == (120, len(world.factor_names))
    torch.testing.assert_close(fit.z.mean(0), torch.zeros(world.n_latents), atol=1e-5, rtol=0)
    torch.testing.assert_close(fit.z.std(0, correction=0), torch.ones(world.n_latents))
    assert fit.actions.abs().max() <= 1
    assert set(fit.episode.diff().tolist()) == {0, 1}
    assert not (fit.z[:, None] == test.z).all(2).any()
    same, other = (kind(seed).simulate(20, "fit")[0] for seed in (0, 1))
    np.testing.assert_array_equal(same, fit.snapshot[:20])
    assert not np.allclose(same, other)


@pytest.mark.parametrize(
    ("kind", "setting", "message"),
    [
        (FetchSlide, {"camera": "side"}, "benchmark.camera=side .* top, front"),
        (TwoRoom, {"camera": "front"}, "benchmark.camera=front .* top, rolled"),
        (PushT, {"state": "velocity"}, "benchmark.state=velocity .* pose, full"),
        (PushT, {"frames": 3}, "benchmark.frames=3 .* 1, 2"),
    ],
)
def test_an_unknown_setting_lists_the_known_ones(kind, setting, message):
    with pytest.raises(ValueError, match=message):
        kind(seed=0, **setting)


def test_too_few_steps_to_standardise():
    with pytest.raises(ValueError, match=r"never changes in 2 steps; raise samples\.fit"):
        PushT(seed=0).splits(2, 2)


@pytest.mark.filterwarnings("ignore:.*not having a spec")
@pytest.mark.filterwarnings("ignore:.*symmetric and normalized")  # PushT's actions are points, as in gym-pusht
@pytest.mark.parametrize("kind", [TwoRoomEnv, PushTEnv])
def test_environments_pass_gymnasiums_checks(kind):
    check_env(kind(render_mode="rgb_array"))


@pytest.mark.parametrize(("y", "crosses"), [(tworoom.DOOR_Y, True), (150.0, False)])
def test_tworoom_is_crossed_only_by_the_door(y, crosses):
    env = TwoRoomEnv()
    env.reset(seed=0)
    env.position = np.array([60.0, y])
    for _ in range(40):
        observation, *_ = env.step(np.array([1.0, 0.0]))
    assert observation[0] == (tworoom.HIGH if crosses else 100)


def test_tworoom_policy_changes_rooms():
    snapshots, _, episodes = TwoRoom(seed=0).simulate(1000, "fit")
    crossings = np.diff(snapshots[:, 0] > tworoom.WALL_X) & (np.diff(episodes) == 0)
    assert crossings.sum() >= 5


@pytest.mark.parametrize(("camera", "degrees"), [("top", 0), ("rolled", -30)])
def test_tworoom_dot_moves_along_the_cameras_axes(camera, degrees):
    frames = TwoRoomEnv(camera=camera).draw(np.array([[50.0, 120.0], [75.0, 120.0]])).astype(float)
    redness = frames[..., 0] - frames[..., 1]
    centres = np.einsum("nij,aij->na", redness, np.indices((64, 64))) / redness.sum((1, 2))[:, None]
    assert np.degrees(np.arctan2(*(centres[1] - centres[0]))) == pytest.approx(degrees, abs=0.5)


@pytest.mark.parametrize(
    ("stretch", "moves", "tolerance"),
    [
        ("pusht free", 0, 1e-9),
        ("pusht contact", 100, 0.2),
        ("fetchslide free", 0, 5e-4),
        ("fetchslide contact", 0.1, 5e-3),
    ],
)
def test_simulators_follow_the_originals(stretch, moves, tolerance):
    """The reference holds the first steps of episodes of gym-pusht 0.1.8, and of FetchSlide-v4 on MuJoCo 3.11."""
    reference = np.load(Path(__file__).with_name("reference.npz"))
    snapshots, actions = reference[f"{stretch} snapshots"], reference[f"{stretch} actions"]
    if stretch.startswith("pusht"):
        world, pushed = PushT(seed=0), slice(2, 4)
        world.restore(snapshots[0])
    else:
        world, pushed = FetchSlide(seed=0), fetchslide.PUCK
        world.place(snapshots[0, pushed])
    for action, expected in zip(actions[:-1], snapshots[1:], strict=True):
        world.step(action)
        np.testing.assert_allclose(world.snapshot()[:5], expected[:5], atol=tolerance, rtol=0)
    assert np.abs(world.snapshot()[pushed] - snapshots[0, pushed]).max() == pytest.approx(moves, rel=0.3, abs=1e-5)


def test_pusht_rewards_the_block_for_lying_on_the_goal():
    world = PushT(seed=0)

    def outcome(*block):
        world.restore(np.array([50, 50, *block, *[0] * 10]))
        return world.env.step(np.array([50, 50]))[1:3]

    assert outcome(*GOAL_POSE) == (1, True)
    assert outcome(400, 100, 0) == (0, False)
    along_the_bar = GOAL_POSE + 30 * np.array([0.5**0.5, 0.5**0.5, 0])  # leaves 90 of its 120 units, and no stem
    assert outcome(*along_the_bar) == (pytest.approx(90 * 30 / 6300 / 0.95, abs=0.04), False)


def test_pusht_frames_show_the_shapes_that_collide(pusht):
    world, fit, _ = pusht
    centres = np.stack([world.env.canvas.x, world.env.canvas.y], -1).reshape(-1, 2).tolist()
    for row in range(0, 2000, 400):
        world.restore(fit.snapshot[row].numpy())
        red, _, blue = fit.x[row].flatten(0, 1).T.int().numpy()
        shapes = [*world.env.agent.shapes, *world.env.block.shapes]
        for shape in shapes:
            shape.cache_bb()
        outside = np.array([min(shape.point_query(point).distance for shape in shapes) for point in centres])
        assert (blue > red + 20)[outside < -4].all() and (blue <= red)[outside > 9].all()


def test_pusht_replays_logged_actions(pusht):
    world, _, test = pusht
    rows = torch.arange(0, 2000, 40) + 15
    reached = world.execute(test, rows, test.actions[rows[:, None] + torch.arange(8)])
    block_moved = (test.z[rows + 8] - test.z[rows])[:, 2:].norm(dim=1) > 0.1
    errors = (reached - test.z[rows + 8]).norm(dim=1)
    assert block_moved.sum() >= 10
    assert errors.median() < 1e-4
    assert errors.quantile(0.95) < 0.01  # a snapshot lacks the warm start of contacts that are under way


@pytest.mark.parametrize("kind", [TwoRoom, FetchSlide])
def test_the_other_simulators_replay_logged_actions(kind):
    world = kind(seed=0)
    _, test = world.splits(150, 150)
    rows = (test.episode[:-5] == test.episode[5:]).nonzero()[::4, 0]
    reached = world.execute(test, rows, test.actions[rows[:, None] + torch.arange(5)])
    assert (test.z[rows + 5] - test.z[rows]).norm(dim=1).median() > 0.2
    errors = (reached - test.z[rows + 5]).norm(dim=1)
    assert errors.median() < 1e-5 and errors.max() < 0.05  # in contact, the solver's warm start is missed


def test_the_arm_reaches_for_altered_latents():
    world = FetchSlide(seed=0)
    _, test = world.splits(100, 200)
    altered = world.altered(test, torch.arange(0, 100, 10), test.z[100::10])
    for snapshot, wanted in zip(altered.snapshot.numpy(), test.snapshot[100::10].numpy(), strict=True):
        world.restore(snapshot)
        np.testing.assert_allclose(world.snapshot()[:5], wanted[:5], atol=1e-3)


def test_action_noise_is_a_setting_and_a_part_of_the_caches_key(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    calm, noisy = (TwoRoom(0, action_noise=sd, cache=cached).splits(200, 9)[0].actions for sd in (0, 0.5))
    assert calm.norm(dim=1).max() < 1 + 1e-6 < 1.3 < noisy.norm(dim=1).max()


def test_pusht_variants_show_the_same_episodes(pusht):
    _, pose, _ = pusht
    full, _ = PushT(seed=0, state="full", frames=2).splits(2000, 10)
    torch.testing.assert_close(full.z[:, :5], pose.z)
    assert full.z.shape[1] == 7
    assert torch.equal(full.x[..., 3:], pose.x)
    continues = pose.episode.diff() == 0
    assert torch.equal(full.x[1:, ..., :3][continues], pose.x[:-1][continues])
    assert torch.equal(full.x[1:, ..., :3][~continues], pose.x[1:][~continues])


def test_variants_share_one_cached_simulation(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    first, _ = PushT(seed=0, cache=cached).splits(200, 50)
    variant = PushT(seed=0, state="full", frames=2, camera="rolled", cache=cached)
    monkeypatch.setattr(variant, "reset", None)
    assert torch.equal(variant.splits(200, 50)[0].snapshot, first.snapshot)
    for other in (PushT(seed=1, cache=cached), TwoRoom(seed=0, cache=cached)):
        assert not torch.equal(other.splits(200, 50)[0].snapshot, first.snapshot)


def test_pusht_renders_altered_latents(pusht):
    world, _, test = pusht
    altered = world.altered(test, torch.tensor([0, 1]), test.z[[500, 900]])
    assert (altered.x.int() - test.x[[500, 900]]).abs().max() <= 1


@pytest.mark.parametrize("camera", fetchslide.CAMERAS)
def test_fetch_frames_match_mujocos_rays(camera):
    """MuJoCo's rays meet the true meshes and ours their hulls, so a few pixels on the outlines differ."""
    world = FetchSlide(seed=0, camera=camera)
    snapshots = world.simulate(100, "fit")[0][::10]
    model, data, lens = world.model, world.data, world.camera
    model.geom_group[model.geom_matid < 0] = 1
    channel = np.zeros(model.ngeom, int)  # paint the robot red, the puck green, and the table and floor blue
    channel[[model.geom(name).id for name in ("object0", "table0", "floor0")]] = 1, 2, 2
    model.geom_rgba[:, :3] = np.eye(3)[channel]
    groups, rays = np.array([1, 0, 0, 0, 0, 0], np.uint8), lens.rays.astype(float).ravel()
    geoms = np.zeros((len(snapshots), 4096), np.int32)
    for snapshot, hit in zip(snapshots, geoms, strict=True):
        data.qpos = snapshot[fetchslide.JOINTS]
        mujoco.mj_forward(model, data)
        mujoco.mj_multiRay(model, data, lens.position, rays, groups, True, -1, hit, np.zeros(4096), None, 4096, 100)
    frames = world.render(snapshots).reshape(-1, 4096, 3)
    for colour in range(3):
        ours = (frames[..., colour] > 0) & (frames.min(2) == 0)
        theirs = (geoms >= 0) & (channel[geoms] == colour)
        assert (ours & theirs).sum() / (ours | theirs).sum() > 0.85


def test_fetch_puck_is_struck_and_stays_in_the_workspace():
    snapshots, _, episodes = FetchSlide(seed=0).simulate(300, "fit")
    pucks = snapshots[:, fetchslide.PUCK]
    sliding = np.linalg.norm(np.diff(pucks, axis=0), axis=1)[np.diff(episodes) == 0] > 1e-3
    assert 0.05 < sliding.mean() < 0.95
    assert (pucks >= fetchslide.LOW[:2]).all() and (pucks <= fetchslide.HIGH[:2]).all()


HEADLESS = """
import ctypes, sys
for name in sys.argv[1:]:
    try:
        ctypes.CDLL(name)
    except OSError:
        continue
    sys.exit(f"{name} still loads")
from dsreg.benchmarks.environments import fetchslide, pusht, tworoom
for kind in (tworoom.TwoRoom, pusht.PushT, fetchslide.FetchSlide):
    print(len(kind(0).splits(100, 10)[0].x.unique(dim=0)) > 50)
"""


def test_everything_renders_without_a_display_or_graphics_libraries(headless, monkeypatch):
    monkeypatch.setenv("MUJOCO_GL", "egl")
    run = subprocess.run([sys.executable, "-c", HEADLESS, *headless], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.split() == ["True", "True", "True"]
