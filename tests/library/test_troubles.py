"""A default fit on real recordings: correlated factors, stray rows, and embeddings that hold too much or little."""

import warnings
from itertools import chain

import numpy as np
import pytest
import torch
from scipy.signal import lfilter

from dsreg import DSReg, UnresolvedWarning
from dsreg.benchmarks.synthetic import masks, pictures
from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.benchmarks.synthetic.triangular import TriangularWorld
from dsreg.benchmarks.synthetic.troubled import APART, TroubledWorld
from dsreg.inputs.episodes import Recording
from dsreg.inputs.problem import Trust
from dsreg.inputs.whitening import fit_whitening
from dsreg.metrics import correlations, match, mcc
from dsreg.trust.assess import SAME_FOOTPRINT
from dsreg.trust.time_scales import split_by_time_scale

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
N = 4000


def normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape)


def mixed(z):
    return z @ np.linalg.qr(normal(z.shape[1], z.shape[1], seed=1)).Q


def sensors(z, mask=masks.banded):
    return FootprintWorld(0, mask, z.shape[1]).observe(torch.tensor(z, dtype=torch.float32)).numpy()


def lamps(z):
    return pictures.lamps(torch.tensor(z, dtype=torch.float32), 0.2).numpy()


def lanes(z):
    return pictures.lanes(torch.tensor(z, dtype=torch.float32), 0.08).numpy()


def correlated(d, c, group, n=N):
    matrix = np.maximum(np.eye(d), c * (np.arange(d)[:, None] // group == np.arange(d) // group))
    return normal(n, d) @ np.linalg.cholesky(matrix).T


def fit(h, x, *args, **recording):
    return DSReg(*args, random_state=0).fit(h, x, **recording)


def resolved_quality(h, x, z, *args):
    """Each resolved latent's best correlation with a factor, and the model."""
    with warnings.catch_warnings(action="ignore", category=UnresolvedWarning):
        model = fit(h, x, *args)
    quality = correlations(model.transform(h), z).abs().amax(1).numpy()
    return np.delete(quality, list(chain(*model.unresolved_))), model


@pytest.mark.parametrize(
    ("observe", "d", "c", "group", "n"),
    [
        (sensors, 6, 0.3, 6, N),
        (sensors, 6, 0.7, 6, N),
        (sensors, 8, 0.7, 2, N),
        (sensors, 24, 0.6, 2, N),
        (lamps, 5, 0.7, 5, N),
        (lanes, 4, 0.6, 2, N),
    ],
)
def test_correlated_factors_come_back_with_their_correlation(observe, d, c, group, n):
    z = correlated(d, c, group, n)
    h = mixed(z)
    quality, model = resolved_quality(h, observe(z), z)
    assert len(quality) >= 0.9 * d
    assert quality.min() > 0.9
    latents = model.transform(h)
    assert mcc(latents, z) > 0.99
    order, _ = match(correlations(latents, z))
    np.testing.assert_allclose(abs(model.correlation_[order][:, order]), abs(np.corrcoef(z.T)), atol=0.1)
    np.testing.assert_allclose(np.cov(latents.T, ddof=0), model.correlation_, atol=1e-4)
    np.testing.assert_allclose(model.inverse_transform(latents), h, atol=1e-6)


def test_the_papers_method_stays_a_rotation():
    z = correlated(4, 0.7, 4)
    model = DSReg(method="paper", random_state=0).fit(mixed(z), sensors(z))
    np.testing.assert_allclose(model.correlation_, np.eye(4), atol=1e-9)


@pytest.mark.parametrize("mask", [masks.banded, masks.nested, masks.chain, masks.minimal])
def test_independent_factors_are_not_given_a_correlation(mask):
    z = normal(N, 6)
    _, model = resolved_quality(mixed(z), sensors(z, mask), z)
    np.testing.assert_allclose(model.correlation_, np.eye(6), atol=1e-9)


def test_as_many_linear_sensors_as_factors_are_not_taken_for_correlated_factors():
    z = normal(N, 4)
    quality, _ = resolved_quality(mixed(z), z @ normal(4, 4, seed=2), z)
    assert len(quality) == 0


def test_a_slow_recording_gives_the_factors_and_not_their_whitening():
    z = lfilter([0.1], [1, -0.995], normal(N, 6), axis=0)
    assert abs(np.corrcoef(z.T) - np.eye(6)).max() > 0.3
    quality, model = resolved_quality(mixed(z), sensors(z), z)
    assert mcc(model.transform(mixed(z)), z) > 0.995
    assert (quality > 0.99).all()  # so few independent rows leave some in doubt


Z = normal(N, 5)
H, X = mixed(Z), sensors(Z)


@pytest.fixture(scope="module")
def plain():
    return fit(H, X).transform(H)


@pytest.mark.parametrize("jitter", [0, 0.02])
@pytest.mark.parametrize("n_idle", [N // 9, 3 * N])
def test_idle_rows_change_nothing(plain, n_idle, jitter):
    z = np.r_[Z, [2, -2, 2, 2, -2] + jitter * normal(n_idle, 5, seed=3)]
    model = fit(mixed(z), sensors(z))
    assert mcc(model.transform(H), plain) > 0.9998
    assert model.n_idle_ == pytest.approx(n_idle if jitter else 0, rel=0.01)


def test_states_that_all_repeat_are_not_idle():
    z = np.sign(Z[:, :3]) + 0.02 * normal(N, 3, seed=3)
    _, model = resolved_quality(mixed(z), sensors(z), z)
    assert model.n_idle_ == 0


@pytest.mark.parametrize("rows", [[17], [0, 5, 1234, 2222, 3999]])
@pytest.mark.parametrize("which", [0, 1], ids=["h", "x"])
def test_outliers_are_left_out_and_named(plain, which, rows):
    inputs = [H.copy(), X.copy()]
    inputs[which][rows] *= 100
    with pytest.warns(UserWarning, match=", ".join(map(str, rows))):
        model = fit(*inputs)
    assert model.outliers_.tolist() == rows
    assert mcc(model.transform(H), plain) > 0.9998


def test_glitch_frames_leave_no_mark_on_the_background():
    frames = lamps(Z)
    frames[[40, 41]] = 1
    with pytest.warns(UserWarning, match="40, 41"):
        model = fit(H, frames)
    assert mcc(model.transform(H), Z) > 0.995
    assert not model.footprints_[:, 0, 0].any()


def test_a_wild_successor_does_not_steer_the_time_scales():
    rho = np.array([0.95, 0.7])
    z = Z[:, :2]
    h_next = mixed(rho * z + (1 - rho**2) ** 0.5 * normal(N, 2, seed=4))
    h_next[7] = [300, 100]
    assert mcc(fit(mixed(z), sensors(z, masks.identical), h_next=h_next).transform(mixed(z)), z) > 0.995


SPARE = {
    "uniform noise": np.random.default_rng(5).uniform(size=(N, 2)),
    "skewed noise": np.random.default_rng(5).exponential(size=(N, 2)),
    "curves": np.tanh(Z @ normal(5, 3, seed=5) / 2),
    "t and trial": np.c_[np.arange(N) % 100, np.arange(N) // 100],
}


@pytest.mark.parametrize("n_components", ["auto", None])
@pytest.mark.parametrize("spare", SPARE)
def test_directions_that_are_no_factors_are_never_resolved(spare, n_components):
    quality, _ = resolved_quality(mixed(np.c_[Z, SPARE[spare]]), X, Z, n_components)
    assert (quality > 0.9).all()
    assert len(quality) == 5 or (spare, n_components) == ("curves", None)


@pytest.mark.parametrize(
    "observe",
    [
        lambda z: z @ normal(5, 32, seed=6) + 0.3 * normal(N, 32, seed=7),
        lambda z: np.tanh(z @ normal(5, 32, seed=6) / 2),
        lambda z: np.tanh(z @ normal(5, 16, seed=6) / 2) @ normal(16, 32, seed=7),
    ],
    ids=["linear", "one layer", "two layers"],
)
def test_nothing_is_resolved_where_every_factor_moves_everything(observe):
    assert len(resolved_quality(H, observe(Z), Z)[0]) == 0


def test_a_lost_factor_shows_as_x_left_unexplained():
    assert fit(H, X).explained_ > 0.95
    quality, model = resolved_quality(mixed(Z[:, :4]), X, Z)
    lost = np.mean(np.var(X - sensors(Z * [1, 1, 1, 1, 0]), axis=0) / X.var(0))
    assert 1 - model.explained_ == pytest.approx(lost, abs=0.04)
    assert (quality > 0.99).all()


def test_a_latent_that_drifts_is_weak_and_the_others_are_not():
    z = Z + np.outer(np.linspace(-2, 2, N), [1, 0, 0, 0, 0])
    quality, model = resolved_quality(mixed(z), X, Z)
    assert (len(quality), model.unresolved_reasons_) == (4, ["weak"])
    assert model.explained_ < 0.92


def test_edges_that_no_polynomial_follows_still_count_as_explained():
    assert fit(H, lanes(Z)).explained_ > 0.9


def test_a_unit_norm_embedding_gives_no_false_alarm():
    z = normal(N, 8)
    h = mixed(z) / np.linalg.norm(z, axis=1, keepdims=True)
    assert mcc(fit(h, sensors(z)).transform(h), z) > 0.96  # the radius is lost, and with it 3%


def test_a_rare_binary_factor_gives_no_false_alarm():
    z = np.c_[3.0 * (Z[:, 0] > 1.28), Z[:, 1:]]
    assert mcc(fit(mixed(z), sensors(z)).transform(mixed(z)), z) > 0.99


def test_windows_that_are_pooled_as_images_are_said_to_be():
    windows = np.tile(X[:, None], (1, 20, 2))
    with pytest.warns(UserWarning, match=r"grey images of 20 × 20 pixels, and pooled.*pool=None"):
        resolved_quality(H, windows, Z)
    assert mcc(DSReg(pool=None, random_state=0).fit_transform(H, windows), Z) > 0.99


def test_the_generator_keeps_its_troubles_out_of_the_test_split_and_repeats_itself():
    fit_split, test = TroubledWorld(1000, "banded", ["outliers", "idle"]).splits(1000, 500)
    assert fit_split.h.norm(dim=1).max() > 10 * test.h.norm(dim=1).max()
    assert torch.pdist(test.z).min() > 10 * torch.pdist(fit_split.z).quantile(0.005)
    assert torch.equal(fit_split.x, TroubledWorld(1000, "banded", ["outliers", "idle"]).splits(1000, 500)[0].x)
    worlds = [TroubledWorld(seed) for seed in range(1000, 1200)]
    assert {world.family for world in worlds if "correlated" in world.troubles} == set(APART)


def test_a_slow_recording_does_not_fake_a_difference_in_speed():
    def n_freed(z):
        h = torch.tensor(z, dtype=torch.float32)
        recording = Recording(fit_whitening(h)(h), torch.zeros(len(h)))
        trust = Trust(torch.ones(2), [[0, 1]], [SAME_FOOTPRINT])
        return split_by_time_scale(torch.eye(2).double(), trust, recording)[2]

    slow = [lfilter([1], np.poly([0.9, 0.9]), normal(N, 2, seed=seed), axis=0) for seed in range(20)]
    assert sum(map(n_freed, slow)) == 0
    assert n_freed(np.c_[slow[0][:, 0], lfilter([1], [1, -0.8], normal(N))]) == 2


@pytest.mark.parametrize("seed", range(3))
def test_nearly_linear_sensors_under_a_global_factor_fake_no_correlation(seed):
    z = normal(10_000, 12, seed=seed)
    x = FootprintWorld(seed, masks.nested_banded, 12, gamma=0.1).observe(torch.tensor(z, dtype=torch.float32))
    model = DSReg(random_state=0).fit(mixed(z), x)
    assert mcc(model.transform(mixed(z)), z) > 0.99
    np.testing.assert_allclose(model.correlation_, np.eye(12), atol=1e-6)


@pytest.mark.parametrize("seed", [2160, 3987])
def test_a_latent_that_an_equally_good_fit_lacks_is_not_resolved(seed):
    rows, test = TroubledWorld(seed).splits(N, N // 2)
    with pytest.warns(UnresolvedWarning):
        model = DSReg(random_state=seed).fit(rows.h, rows.x)
    quality = correlations(model.transform(test.h), test.z).abs().amax(1).numpy()
    assert (np.delete(quality, list(chain(*model.unresolved_))) > 0.9).all()


@pytest.mark.parametrize("seed", [1003, 1004, 1011])
def test_a_lean_that_buys_sparsity_under_nested_footprints_contests_nothing(seed):
    z = torch.tensor(normal(6000, 8, seed=seed), dtype=torch.float32)
    assert fit(mixed(z.numpy()), TriangularWorld(seed, 8, strength=1.0).observe(z)).unresolved_ == []
