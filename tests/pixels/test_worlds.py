import math

import pytest
import torch
from matplotlib.path import Path

from dsreg.benchmarks.pixels import dsprites
from dsreg.benchmarks.pixels.drawing import hues, pixel_centres
from dsreg.benchmarks.pixels.dsprites import DSprites
from dsreg.benchmarks.pixels.scenes import ObjectScenes, VisualFactors
from dsreg.benchmarks.pixels.shapes3d import SKY, Shapes3D
from dsreg.benchmarks.world import stream


@pytest.mark.parametrize("world", [VisualFactors(0), ObjectScenes(0)])
def test_each_latent_of_a_scene_has_pixels_of_its_own(world):
    frames = world.observe(torch.cat([torch.zeros(1, 8), torch.eye(8)]))
    moved = (frames[1:] != frames[0]).any(-1)
    assert frames.shape == (9, 64, 64, 3) and frames.dtype == torch.uint8
    assert moved.flatten(1).any(1).all()
    assert moved.sum(0).max() == 1


def test_unbalanced_training_is_stationary_and_the_test_split_is_balanced():
    generator = stream(0, "test")
    tailed, tied = VisualFactors(0, imbalance=10), VisualFactors(0, correlation=0.6)
    z = tailed.training_latents(100_000, generator)
    for sample in (z, tailed.successors(z, generator)):
        counts = [torch.special.ndtr(sample[:, i]).histc(10, 0, 1) for i in (0, 1)]
        assert counts[0][0] / counts[0][-1] == pytest.approx(10**0.9, rel=0.07)
        assert counts[1][0] / counts[1][-1] == pytest.approx(1, rel=0.07)
    z = tied.training_latents(20_000, generator)
    expected = torch.block_diag(*[torch.tensor([[1, 0.6], [0.6, 1]])] * 4)
    joint = torch.cat([z, tied.successors(z, generator)], 1).T.cov()
    torch.testing.assert_close(joint, torch.kron(torch.tensor([[1, 0.95], [0.95, 1]]), expected), atol=0.04, rtol=0)
    assert torch.equal(tailed.splits(5, 5)[1].x, VisualFactors(0).splits(5, 5)[1].x)


@pytest.mark.parametrize("setting", [{"imbalance": 0.5}, {"correlation": 1}, {"link": "cubic"}])
def test_impossible_distributions_are_refused(setting):
    with pytest.raises(ValueError, match=f"benchmark.{next(iter(setting))}"):
        ObjectScenes(0, **setting)


def test_episodes_step_as_in_training_and_follow_their_actions():
    world = ObjectScenes(0)
    train, test = world.episodes(*world.splits(1, 1))
    rows = (train.episode[:-1] == train.episode[1:]).nonzero()[:, 0]
    assert (train.z[rows + 1] - 0.95 * train.z[rows]).var() == pytest.approx(1 - 0.95**2, rel=0.05)
    noise = train.z[rows + 1] - world.execute(train, rows, train.actions[rows, None])
    assert noise.var() == pytest.approx(0.2 * (1 - 0.95**2), rel=0.05)
    assert torch.equal(world.altered(train, rows[:4], test.z[:4]).x, test.x[:4])
    assert not torch.equal(train.z, test.z)


@pytest.mark.parametrize("world", [Shapes3D(0), DSprites(0)])
def test_grid_levels_are_equally_likely_and_each_factor_shows(world):
    levels = world.levels(world.noise(50_000, stream(0, "levels")))
    for column, size in zip(levels.T, world.sizes.tolist(), strict=True):
        torch.testing.assert_close(column.bincount() * size / 50_000, torch.ones(size), atol=0.1, rtol=0)
    assert torch.equal(world.levels(world.latents(levels)), levels)
    assert torch.equal(world.levels(torch.full((1, world.n_latents), 9.0))[0], world.sizes - 1)
    for factor, size in enumerate(world.sizes.tolist()):
        sweep = (world.sizes // 2).repeat(size, 1)
        sweep[:, factor] = torch.arange(size)
        assert len(world.render(sweep).unique(dim=0)) == size


def test_sprites_are_their_polygons_sampled_at_pixel_centres():
    world = DSprites(0)
    levels = world.levels(world.noise(60, stream(0, "sprites")))
    rows, columns = torch.cartesian_prod(pixel_centres(), pixel_centres()).T
    for (shape, scale, angle, x, y), frame in zip(levels.tolist(), world.render(levels), strict=True):
        outline = dsprites._outlines()[shape] * (0.5 + scale / 10) * torch.tensor(2j * math.pi * angle / 39).exp()
        points = torch.stack([columns - 16 - 32 * x / 31, 16 + 32 * y / 31 - rows], 1)
        inside = torch.from_numpy(Path(torch.view_as_real(outline)).contains_points(points))
        assert (255 * inside != frame.flatten()).sum() <= 1


def test_each_hue_of_3dshapes_colours_its_own_region():
    frame = Shapes3D.render(torch.tensor([[0, 3, 6, 4, 2, 7]]))[0]
    assert torch.equal(frame[0, 0], SKY)
    for (row, column), hue in {(62, 3): 0, (28, 5): 3, (42, 32): 6}.items():
        assert torch.cosine_similarity(frame[row, column].float(), hues(10)[hue], 0) > 0.99


def test_the_linear_link_keeps_intensities_gaussian_and_the_sigmoid_does_not():
    def kurtosis(link):
        red = VisualFactors(0, link=link).splits(4000, 1)[0].x[:, 10, 10, 0].double()
        return ((red - red.mean()) / red.std()).pow(4).mean()

    assert kurtosis("linear") == pytest.approx(3, abs=0.25)
    assert kurtosis("sigmoid") < 2.3
