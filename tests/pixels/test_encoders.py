import math

import pytest
import torch
from torch import nn

from dsreg import DSReg
from dsreg.benchmarks.pixels.dsprites import DSprites
from dsreg.benchmarks.pixels.scenes import VisualFactors
from dsreg.benchmarks.world import stream
from dsreg.core.orthogonal import haar
from dsreg.experiments.encoders.conv import ConvEncoder
from dsreg.experiments.encoders.layers import Conv, Moments
from dsreg.experiments.encoders.lejepa import LeJEPA
from dsreg.experiments.encoders.slow import SlowEncoder, SlowFeatures, pick_directions
from dsreg.experiments.encoders.training import Recipe
from dsreg.experiments.encoders.vae import VAE, Spread, total_correlation
from dsreg.metrics import dense_r2, mcc

CPU = torch.device("cpu")


def normal(*shape, purpose="x"):
    return torch.randn(*shape, generator=stream(0, purpose))


@pytest.mark.parametrize(("kernel", "stride"), [(4, 4), (4, 2), (1, 1)])
def test_conv_is_a_convolution(kernel, stride):
    layer, x = Conv(3, 5, kernel, stride), normal(2, 8, 8, 3)
    weight = layer.weight.view(5, kernel, kernel, 3).permute(0, 3, 1, 2).contiguous()
    expected = nn.functional.conv2d(x.movedim(3, 1), weight, layer.bias, stride, (kernel - stride) // 2)
    torch.testing.assert_close(layer(x), expected.movedim(1, 3))


def test_spread_is_a_transposed_convolution():
    layer, x = Spread(3, 5, 2), normal(2, 4, 4, 3)
    nn.init.zeros_(layer.bias)
    expected = nn.functional.conv_transpose2d(
        x.movedim(3, 1), layer.weight.view(2, 2, 5, 3).permute(3, 2, 0, 1), stride=2
    )
    torch.testing.assert_close(layer(x), expected.movedim(1, 3))


def test_moments_say_where_a_feature_is():
    maps = torch.zeros(1, 5, 5, 1)
    maps[0, 2, 4] = 5
    torch.testing.assert_close(Moments(5)(maps), torch.tensor([[1, math.sqrt(3), 0]]))


def test_lejepa_learns_the_span_from_pixels_and_dsreg_finds_the_factors():
    world = VisualFactors(0)
    encoder = ConvEncoder(0, 8, (64, 64, 3), LeJEPA(), Recipe(150, 128, 0.01, held_out=128), [(8, 8, 8)])
    encoder.fit(world.pairs, CPU)
    fit, test = world.splits(1500, 500)
    h = encoder.embed(test)
    model = DSReg(method="paper", random_state=0).fit(encoder.embed(fit), fit.x)
    assert dense_r2(h, test.z) > 0.9
    assert mcc(h, test.z) < 0.8 < 0.95 < mcc(model.transform(h), test.z)


def test_the_pick_passes_over_a_slow_power_for_a_faster_factor():
    rho, z = torch.tensor([0.99, 0.8]), normal(4000, 2)
    z_next = rho * z + (1 - rho**2).sqrt() * normal(4000, 2, purpose="step")
    mixing = haar(4, stream(0, "mixing"))
    h, h_next = (torch.cat([v, v[:, :1] ** 2, v[:, :1] ** 3], 1) @ mixing for v in (z, z_next))
    assert mcc(h @ pick_directions(h, h_next, 2), z) > 0.99


def test_the_wide_encoder_gives_one_coordinate_for_each_latent_and_survives_the_state_dict():
    world, recipe = DSprites(0), Recipe(80, 64, 0.01, 0.02, bf16=True, held_out=128)
    trained, loaded = (
        SlowEncoder(0, 5, (64, 64, 1), SlowFeatures(), recipe, [(8, 8, 8)], True, 32, 12, 512) for _ in range(2)
    )
    trained.fit(world.pairs, CPU)
    loaded.load_state_dict(trained.state_dict())
    split, _ = world.splits(500, 1)
    assert loaded.embed(split).shape == (500, 5)
    assert dense_r2(loaded.embed(split), split.z[:, 3:]) > 0.7  # position comes first


def test_total_correlation_of_gaussians():
    for correlation in (0.0, 0.8):
        mean = normal(1000, 2) @ torch.tensor([[1, correlation], [0, math.sqrt(1 - correlation**2)]])
        found = total_correlation(mean + normal(1000, 2, purpose="noise"), mean, torch.zeros(1000, 2))
        assert found == pytest.approx(-math.log(1 - (correlation / 2) ** 2) / 2, abs=0.03)


@pytest.mark.parametrize("penalty", ["kl", "total_correlation"])
def test_a_vae_learns_to_reconstruct(penalty):
    world = VisualFactors(0)
    vae = VAE(0, 8, (64, 64, 3), Recipe(250, 16, 0.01, 0.02, held_out=128), [(16, 8, 8)], 2, penalty, hidden=32)
    vae.fit(world.pairs, CPU)
    frames = world.splits(100, 1)[0].x
    assert (vae.reconstruct(frames) - frames.float()).square().mean() < 0.5 * frames.float().var(0).mean()


def test_beta_weighs_the_kl_term():
    vae = VAE(0, 8, (64, 64, 3), Recipe(1, 2, 0.01), [(4, 8, 8)], beta=7)
    terms = vae.objective(vae.network, vae.prepare(VisualFactors(0).splits(4, 1)[0].x) / 255, stream(0, "noise"))
    assert (terms["loss"] - terms["reconstruction"]).item() == pytest.approx(7 * terms["kl"].item(), rel=0.05)


def test_rounding_cannot_push_the_reconstruction_error_below_zero():
    frames = DSprites(0).splits(16, 1)[0].x
    vae = VAE(0, 5, (64, 64, 1), Recipe(1, 2, 0.01, bf16=True), [(4, 8, 8)], beta=1)
    vae.calibrate(frames)
    vae.network.decoder.register_forward_hook(lambda *_: 1e4 * (frames.float() - 127))  # certain, and right
    overshoot = vae.prepare(frames).float() * 1.01
    assert vae.objective(vae.network, overshoot, stream(0, "noise"))["reconstruction"] >= 0


def test_wrong_settings_are_named():
    recipe = Recipe(1, 2, 0.01)
    with pytest.raises(ValueError, match="frames"):
        ConvEncoder(0, 8, (8, 4, 3), LeJEPA(), recipe, [(4, 2, 2)])
    with pytest.raises(ValueError, match="kernel of 3"):
        ConvEncoder(0, 8, (64, 64, 3), LeJEPA(), recipe, [(4, 3, 2)])
    with pytest.raises(ValueError, match=r"encoder\.penalty"):
        VAE(0, 8, (64, 64, 3), recipe, [(4, 8, 8)], 4, "tc")
