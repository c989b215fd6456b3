"""What method="auto" recovers, what it chooses, and what it declines to vouch for."""

import warnings

import numpy as np
import pytest
import torch

from dsreg import DSReg, UnresolvedWarning
from dsreg.benchmarks.synthetic import masks
from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.benchmarks.synthetic.interacting import InteractingWorld
from dsreg.benchmarks.synthetic.triangular import TriangularWorld
from dsreg.benchmarks.world import stream
from dsreg.core.orthogonal import haar
from dsreg.metrics import correlations, match, mcc
from dsreg.trust.redundancy import redundancy

pytestmark = pytest.mark.filterwarnings("error::dsreg.UnresolvedWarning")


def sample(world, n):
    split, mixing = world.splits(n, 10)[0], haar(world.n_latents, stream(0, "mixing"))
    return split.z @ mixing.T, split.x, split.z, world.successors(split.z, stream(0, "next")) @ mixing.T


def factor_groups(model, h, z):
    factors = correlations(model.transform(h), z).abs().argmax(1)
    return sorted(sorted(factors[group].tolist()) for group in model.unresolved_)


@pytest.mark.parametrize(
    ("world", "n", "chosen"),
    [
        (FootprintWorld(0, masks.minimal, 8), 20_000, "cubic"),
        (FootprintWorld(0, masks.chain, 8), 20_000, "cubic"),
        (TriangularWorld(1000, 8, strength=1.0), 20_000, "cubic"),
        (InteractingWorld(0, masks.nested, 8), 20_000, "cubic"),
        (FootprintWorld(0, masks.nested, 24), 10_000, "quadratic"),
        (FootprintWorld(0, masks.banded, 48), 5000, "moment"),
        (FootprintWorld(0, masks.banded, 128), 20_000, "moment"),
    ],
)
def test_smooth_worlds_are_recovered_and_trusted(world, n, chosen):
    h, x, z, _ = sample(world, n)
    model = DSReg(random_state=0).fit(h, x)
    assert mcc(model.transform(h), z) > 0.99
    assert chosen in model.choice_
    assert model.unresolved_ == []
    assert model.stability_.min() > 0.9


def moving_square(n):
    """Its two positions move the same pixels, and are uniform."""
    z = torch.rand(n, 2, generator=stream(0, "square"))
    inside = (3 - (torch.arange(16.0) - 2 - 11 * z[..., None]).abs()).clamp(0, 1)
    return z @ haar(2, stream(0, "mixing")).T, inside[:, 0, :, None] * inside[:, 1, None], z


def test_frames_that_no_cubic_explains_get_the_local_proposal():
    h, frames, z = moving_square(3000)
    model = DSReg(random_state=0).fit(h, frames)
    assert "neighbour" in model.choice_
    assert mcc(model.transform(h), z) > 0.995
    assert model.footprints_.shape == (2, 16, 16)


def test_shuffled_frames_are_not_rescued_by_independence():
    h, frames, _ = moving_square(3000)
    with pytest.warns(UnresolvedWarning, match="no signal"):
        assert DSReg(random_state=0).fit(h, frames.flip(0)).unresolved_ == [[0, 1]]


def test_a_view_at_odds_with_independence_is_disputed():
    """The footprints follow the image's axes, and the factors lie at 35° to them."""
    z = torch.rand(4000, 2, generator=stream(0, "tilted")) - 0.5
    angle = torch.tensor(35.0).deg2rad()
    seen = z @ torch.tensor([[angle.cos(), -angle.sin()], [angle.sin(), angle.cos()]])
    bars = (-((torch.linspace(-0.7, 0.7, 24) - seen[..., None]) / 0.06).square()).exp().flatten(1)
    with pytest.warns(UnresolvedWarning, match="disputed"):
        model = DSReg(random_state=0).fit(z @ haar(2, stream(0, "mixing")).T, bars)
    assert model.unresolved_ == [[0, 1]]


def test_correlated_factors_are_not_disputed():
    z = torch.randn(4000, 2, generator=stream(0, "correlated")) @ torch.tensor([[1, 0.6], [0, 0.8]])
    bars = (-((torch.linspace(-3, 3, 24) - z[..., None]) / 0.25).square()).exp().flatten(1)
    h = z @ haar(2, stream(0, "mixing")).T
    model = DSReg(whiten=False, random_state=0).fit(h, bars)
    assert "neighbour" in model.choice_
    assert mcc(model.transform(h), z) > 0.99
    assert model.unresolved_ == []


@pytest.mark.parametrize("seed", range(3))
def test_a_curve_in_place_of_a_lost_factor_is_not_resolved(seed):
    _, x, z, _ = sample(FootprintWorld(seed, masks.diverse, 6), 10_000)
    held = torch.cat([z[:, :5], z[:, :1].square() + 0.5 * torch.randn(len(z), 1, generator=stream(0, "noise"))], 1)
    x = torch.cat([x, held[:, 5:]], 1)  # so that the curve has a footprint of its own
    h = held @ haar(6, stream(0, "mixing")).T
    with pytest.warns(UnresolvedWarning):
        model = DSReg(None, random_state=0).fit(h, x)
    resolved = np.setdiff1d(range(6), np.concatenate(model.unresolved_))
    assert len(resolved) >= 4
    assert correlations(model.transform(h), z)[resolved].abs().amax(1).min() > 0.99


def test_correlated_factors_are_not_redundant_and_a_curve_is():
    h = torch.randn(4000, 4, generator=stream(0, "plain"))
    h[:, 1] = 0.9 * h[:, 0] + 0.4 * h[:, 1]
    h[:, 3] = (h[:, 2].square() - 1) / 2**0.5
    np.testing.assert_allclose(redundancy(h, torch.eye(4)), [0, 0, 0, 1], atol=0.05)


@pytest.mark.parametrize("d", [3, 12])
def test_independent_rare_events_are_not_redundant(d):
    events, noise = torch.randn(2, 8000, d, generator=stream(0, "events"))
    h = (events > 2) + 1e-3 * noise
    slightly_off = torch.linalg.matrix_exp(0.02 * (noise[:d] - noise[:d].T) / d**0.5)
    assert redundancy((h - h.mean(0)) / h.std(0), slightly_off).max() < 0.1


def test_footprints_are_the_rms_jacobian_in_the_units_of_x():
    world = FootprintWorld(0, masks.diverse, 6)
    h, x, z, _ = sample(world, 10_000)
    model = DSReg(random_state=0).fit(h, 100 * x)
    latents, _ = match(correlations(model.transform(h), z))
    expected = 100 * world.jacobians(z).square().mean(0).sqrt().T
    np.testing.assert_allclose(model.footprints_[latents], expected, atol=15, rtol=0.25)


@pytest.mark.parametrize("d", [8, 16])
def test_identical_pairs_are_reported_as_those_pairs(d):
    h, x, z, _ = sample(FootprintWorld(0, masks.identical, d), 20_000)
    with pytest.warns(UnresolvedWarning, match="same footprint"):
        model = DSReg(random_state=0).fit(h, x)
    assert factor_groups(model, h, z) == [[i, i + 1] for i in range(0, d, 2)]


def test_time_scales_split_only_the_pairs_in_which_they_differ():
    h, x, z, h_next = sample(FootprintWorld(0, masks.identical, 6, rho=[0.95, 0.8, 0.9, 0.9, 0.8, 0.95]), 20_000)
    with pytest.warns(UnresolvedWarning):
        model = DSReg(random_state=0).fit(h, x, h_next=h_next)
    assert factor_groups(model, h, z) == [[2, 3]]
    assert mcc(model.transform(h), z[:, [0, 1, 4, 5]]) > 0.995


def test_rival_minima_are_avoided_or_flagged():
    """With few rows and dense footprints, the count has several valleys as deep as the truth's."""
    n_wrong = n_missed = 0
    for seed in range(1000, 1020):
        h, x, z, _ = sample(TriangularWorld(seed, 16, strength=1.0), 2000)
        with warnings.catch_warnings(action="ignore", category=UnresolvedWarning):
            model = DSReg(random_state=0).fit(h, x)
        wrong = set((correlations(model.transform(h), z).abs().amax(1) < 0.9).nonzero()[:, 0].tolist())
        n_wrong, n_missed = n_wrong + len(wrong), n_missed + len(wrong.difference(*model.unresolved_))
    assert n_missed <= n_wrong / 10
