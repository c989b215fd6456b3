"""Finding the factors' subspace, and its size, in an embedding with more columns than factors."""

from pathlib import Path

import numpy as np
import pytest
import torch

from dsreg import DSReg, UnresolvedWarning
from dsreg.benchmarks.environments.tworoom import TwoRoom
from dsreg.benchmarks.pixels.dsprites import DSprites
from dsreg.benchmarks.synthetic import masks
from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.benchmarks.world import stream
from dsreg.core.orthogonal import haar
from dsreg.inputs.preparation import prepare
from dsreg.inputs.problem import Answer, Trust
from dsreg.metrics import correlations, mcc
from dsreg.subspace.factors import UNCLEAR_COUNT, Subspace, find_subspace

pytestmark = pytest.mark.filterwarnings("ignore::dsreg.UnresolvedWarning")


def normal(*shape, purpose="spare"):
    return torch.randn(*shape, generator=stream(0, purpose))


def mixed(*parts):
    h = torch.cat(parts, 1)
    return h @ haar(h.shape[1], stream(0, "mixing"))


def sample(d, n=4000, mask=masks.banded, **settings):
    """z, x and the successor of z."""
    world = FootprintWorld(0, mask, d, **settings)
    z = world.noise(n, stream(0, "z"))
    return z, world.observe(z), world.successors(z, stream(0, "next"))


def features(z, width):
    """What one random layer makes of z."""
    return (z @ normal(z.shape[1], width) / 2 + normal(width, purpose="biases") / 2).tanh()


def search(h, x, h_next=None, episodes=None, **settings):
    held, problem = prepare(DSReg(random_state=0, **settings), h, x, h_next, episodes)
    return find_subspace(problem, held.whitening.inverse)


@pytest.mark.parametrize(
    ("d", "n"), [(1, 500), (2, 10), (3, 70), (4, 30), (8, 100), (8, 4000), (24, 4000), (64, 100), (600, 1000)]
)
def test_factors_alone_are_all_kept(d, n):
    z = normal(n, d)
    x = (z + z.roll(1, 1) / 2).sin()
    for found in search(mixed(z), x), search(mixed(z), x, mixed(0.9 * z + normal(n, d, purpose="step") / 2)):
        assert found.basis is None
        assert found.clear


@pytest.mark.parametrize(
    "kind", ["correlated", "not whitened", "identical", "speeds", "unit norm", "scales", "faint", "even", "unrelated"]
)
def test_awkward_factors_are_all_kept(kind):
    z, x, z_next = sample(8, mask=masks.identical if kind == "identical" else masks.banded, rho=[0.99, 0.99, 0.5, 0])
    h = mixed(z)
    if kind in ("correlated", "not whitened"):
        z = z + 1.5 * normal(len(z), 1)
        h, x = mixed(z), z.tanh()
    h = {"unit norm": h / h.norm(dim=1, keepdim=True), "scales": mixed(h * torch.logspace(0, -3, 8))}.get(kind, h)
    x = {"faint": torch.cat([z[:, 1:].repeat(1, 30), z[:, :1]], 1), "even": z**2, "unrelated": x.flip(0)}.get(kind, x)
    found = search(h, x, mixed(z_next) if kind == "speeds" else None, whiten=kind != "not whitened")
    assert found.basis is None
    assert found.clear


@pytest.mark.parametrize(
    ("embed", "least"),
    [
        pytest.param(lambda z: mixed(z, normal(len(z), 194)), 0.98, id="noise"),
        pytest.param(lambda z: mixed(z, torch.special.ndtr(normal(len(z), 2))), 0.99, id="uniform noise"),
        pytest.param(lambda z: z @ normal(6, 768) + normal(len(z), 768, purpose="noise") / 2, 0.98, id="low rank"),
        pytest.param(lambda z: mixed(z, (z @ normal(6, 6) / 2).tanh()), 0.95, id="six curves"),
        pytest.param(lambda z: mixed(z, z**2), 0.99, id="squares"),
        pytest.param(lambda z: features(z, 192), 0.95, id="a layer"),
    ],
)
def test_the_factors_are_found_from_rows_alone(embed, least):
    z, x, _ = sample(6)
    model = DSReg(random_state=0).fit(h := embed(z), x)
    assert (model.n_components_, model.count_is_clear_) == (6, True)
    assert mcc(model.transform(h), z) > least
    assert model.mixing_.shape == (h.shape[1], 6)


@pytest.mark.parametrize("d", [4, 16])
def test_successors_cut_away_curves_of_the_factors(d):
    z, x, z_next = sample(d, 10_000, masks.diverse)
    model = DSReg(random_state=0).fit(h := mixed(z, z**2), x, h_next=mixed(z_next, z_next**2))
    assert model.n_components_ == d
    assert mcc(model.transform(h), z) > 0.99


def test_a_slight_lean_of_the_slow_directions_does_not_tilt_the_cut():
    z, x, z_next = sample(4, 10_000, masks.diverse)
    spare, fresh = normal(2, len(z), 4)
    h, h_next = mixed(z, spare), mixed(z_next + 0.15 * (fresh - spare), fresh)
    assert mcc(DSReg(random_state=0).fit(h, x, h_next=h_next).transform(h), z) > 0.998


def test_slow_directions_that_move_nothing_are_left_out():
    z, x, z_next = sample(4, 10_000, masks.diverse)
    frozen = normal(len(z), 4)
    model = DSReg(random_state=0).fit(h := mixed(z, frozen), x, h_next=mixed(z_next, frozen))
    assert model.n_components_ == 4
    assert mcc(model.transform(h), z) > 0.99


@pytest.mark.parametrize("asked", [3, 9])
def test_a_wrong_count_does_not_spoil_the_right_latents(asked):
    z, x, _ = sample(6)
    model = DSReg(asked, random_state=0).fit(h := features(z, 64), x)
    best = correlations(model.transform(h), z).abs().amax(1)
    assert (model.n_components_, model.count_is_clear_) == (asked, None)
    assert (best > 0.95).sum() == min(asked, 6)
    assert set((best < 0.9).nonzero()[:, 0].tolist()) <= {latent for group in model.unresolved_ for latent in group}


def test_none_and_the_papers_method_keep_every_direction():
    z, x, _ = sample(4, 1000)
    h = mixed(z, normal(len(z), 2))
    for model in DSReg(None, random_state=0).fit(h, x), DSReg(method="paper", random_state=0).fit(h, x):
        assert (model.n_components_, model.spectrum_, model.count_is_clear_) == (6, None, None)


def test_fewer_rows_than_columns():
    z, x, _ = sample(4, 1300)
    h = features(z, 384)
    model = DSReg(random_state=0).fit(h[:300], x[:300])
    assert model.n_components_ == 4
    assert mcc(model.transform(h[300:]), z[300:]) > 0.9
    with pytest.raises(ValueError, match="at least 386 rows"):
        DSReg(None).fit(h[:300], x[:300])
    with pytest.raises(ValueError, match="at least 66 rows"):
        DSReg().fit(h[:40], x[:40])


def test_a_factor_that_half_follows_from_others_and_moves_little_is_kept():
    """As a small puck does, which lies where the gripper has pushed it."""
    z = normal(4000, 5)
    z[:, 3:] += z[:, :2] ** 2 / 2
    found = search(mixed(z), torch.cat([z[:, :3].repeat(1, 8), z[:, 3:]], 1).tanh())
    assert found.basis is None


def test_actions_find_a_position_where_the_room_is_slower():
    fit, _ = TwoRoom(0).splits(4000, 10)
    h = (-torch.cdist(fit.z, 1.5 * normal(96, 2)).square() / 0.5).exp() + 0.003 * normal(4000, 96)
    model = DSReg(pool=8, random_state=0).fit(h, fit.x, episodes=fit.episode, actions=fit.actions)
    assert (model.n_components_, model.count_is_clear_) == (2, True)
    assert mcc(model.transform(h), fit.z) > 0.97


@pytest.mark.parametrize("episodes", [None, np.zeros(600)], ids=["rows", "one episode"])
def test_a_short_clip_is_cut_and_no_latent_is_resolved(episodes):
    """It visits each state once, so nothing in it tells a factor from a curve."""
    z = normal(600, 4).cumsum(0).cumsum(0)
    z = (z - z.mean(0)) / z.std(0)
    h = features(z, 256) + 0.01 * normal(600, 256, purpose="noise")
    with pytest.warns(UnresolvedWarning):
        model = DSReg(random_state=0).fit(h, z.tanh(), episodes=episodes)
    assert model.count_is_clear_ is False
    assert sum(map(len, model.unresolved_)) == model.n_components_ < 10


def test_an_unclear_count_leaves_no_latent_resolved():
    answer = Answer(*[torch.eye(3)] * 4, "", 0, Trust(torch.ones(3), [[0, 2]], ["same footprint"]))
    trust = Subspace(clear=False).qualify(answer).trust
    assert (trust.groups, trust.reasons) == ([[0, 2], [1]], ["same footprint", UNCLEAR_COUNT])
    assert Subspace(clear=True).qualify(answer) is answer


def test_the_count_and_its_spectrum_are_saved(tmp_path):
    z, x, _ = sample(4, 1000)
    model = DSReg(random_state=0).fit(features(z, 16), x)
    model.save(tmp_path / "model.npz")
    loaded = DSReg.load(tmp_path / "model.npz")
    assert (loaded.n_components, loaded.n_components_, loaded.count_is_clear_) == ("auto", 4, True)
    np.testing.assert_array_equal(loaded.spectrum_, model.spectrum_)
    assert model.spectrum_[3] > 3 * model.spectrum_[4:].max()


def test_a_model_of_the_first_release_has_a_count_and_no_spectrum():
    model = DSReg.load(Path(__file__).parents[1] / "cli" / "format1.npz")
    assert (model.n_components_, model.spectrum_, model.count_is_clear_) == (len(model.components_), None, None)


def test_a_factor_that_moves_no_pixel_on_average_is_kept():
    """Which pixels a sprite's shape and angle move, and which way, depends on where the sprite is."""
    split, _ = DSprites(0).splits(6000, 1)
    assert search(mixed(split.z), split.x).basis is None
