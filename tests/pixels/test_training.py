import pytest
import torch
from torch import nn

from dsreg.benchmarks.world import GaussianWorld, stream
from dsreg.core.orthogonal import haar
from dsreg.experiments.encoders.completeness import has_lost_a_factor
from dsreg.experiments.encoders.lejepa import LeJEPA, sigreg
from dsreg.experiments.encoders.muon import Muon
from dsreg.experiments.encoders.training import Recipe, TrainedEncoder, embedding_metrics
from dsreg.experiments.encoders.vae import CrossEntropy
from dsreg.metrics import dense_r2

CPU = torch.device("cpu")


class Doubled(GaussianWorld):
    def observe(self, z):
        return 2 * z


class Small(TrainedEncoder):
    def __init__(self, seed=0, **recipe):
        def build():
            return nn.Sequential(nn.Linear(3, 16), nn.SiLU(), nn.Linear(16, 16), nn.SiLU(), nn.Linear(16, 3))

        super().__init__(seed, build, LeJEPA(slices=16), Recipe(**{"steps": 10, "batch": 128, "lr": 0.02} | recipe))

    def calibrate(self, x):
        pass

    def prepare(self, x):
        return x


def test_sigreg_and_its_gradient_match_the_definition():
    h = torch.randn(2, 50, 3, dtype=torch.float64, generator=stream(0, "h"), requires_grad=True)
    directions = nn.functional.normalize(torch.randn(3, 5, dtype=torch.float64, generator=stream(0, "a")), dim=0)
    t = torch.linspace(-3, 3, 17, dtype=torch.float64)
    gaussian = torch.exp(-(t**2) / 2)
    empirical = torch.exp(1j * (h @ directions)[..., None] * t).mean(1)
    expected = 50 * torch.trapezoid((empirical - gaussian).abs().square() * gaussian, t).mean()
    found = sigreg(h, directions, knots=9)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(torch.autograd.grad(found, h), torch.autograd.grad(expected, h))


@pytest.mark.parametrize("muon_lr", [None, 0.02])
def test_training_reaches_the_bound_of_theorem_1(muon_lr):
    training = Small(steps=150, muon_lr=muon_lr).fit(Doubled(0, 3).pairs, CPU)
    assert training.metrics["alignment"] == pytest.approx(2 * (1 - 0.95), rel=0.1)
    assert training.metrics["least_eigenvalue"] > 0.6
    assert training.curves[-1]["step"] == 150


def test_a_lost_dimension_shows_in_the_metrics():
    h = torch.randn(500, 2, generator=stream(0, "h"))[:, [0, 1, 1]]
    assert embedding_metrics(h, h.roll(1, 0))["least_eigenvalue"] == pytest.approx(0, abs=1e-9)


def test_training_depends_on_the_seed_alone_and_survives_the_state_dict():
    world = Doubled(0, 3)
    split, _ = world.splits(20, 1)
    first, again, other, loaded = (Small(seed, checkpoints=3) for seed in (0, 0, 1, 2))
    state = torch.get_rng_state()
    for encoder in (first, again, other):
        encoder.fit(world.pairs, CPU)
    assert torch.equal(state, torch.get_rng_state())
    loaded.load_state_dict(first.state_dict())
    assert torch.equal(first.embed(split), again.embed(split))
    assert not torch.allclose(first.embed(split), other.embed(split))
    early, _, last = loaded.history(split)
    assert torch.equal(last, first.embed(split))
    assert not torch.allclose(early, last)


def test_restarts_keep_the_least_held_out_loss():
    losses = [Small(restarts=n).fit(Doubled(0, 3).pairs, CPU).metrics["held_out_loss"] for n in (1, 2, 5)]
    assert losses == sorted(losses, reverse=True)
    assert losses[-1] < losses[0]


def test_divergence_and_bad_recipes_are_errors():
    with pytest.raises(FloatingPointError, match=r"recipe\.lr"):
        Small(lr=1e30).fit(Doubled(0, 3).pairs, CPU)
    with pytest.raises(ValueError, match=r"recipe\.steps"):
        Small(steps=0)


def test_a_curve_in_the_place_of_a_factor_is_detected_in_any_basis():
    world, generator = Doubled(0, 4), stream(0, "z")
    z = world.noise(4096, generator)
    views, mixing = (z, world.successors(z, generator)), haar(4, generator)
    assert not has_lost_a_factor(*(each @ mixing for each in views))
    for curve in (lambda z: z[:, 0] ** 2, lambda z: z[:, 0] * z[:, 1], lambda z: (2 * z[:, 2]).sin()):
        assert has_lost_a_factor(*(torch.cat([each[:, :3], curve(each)[:, None]], 1) @ mixing for each in views))


class Blinkered(Small):
    """Its first `n_blind` starts cannot see the last factor."""

    def __init__(self, n_blind, **recipe):
        self.n_blind = n_blind
        super().__init__(steps=400, **recipe)

    def _initial_network(self, start):
        network = super()._initial_network(start)
        if start < self.n_blind:
            network.register_forward_pre_hook(lambda _, inputs: inputs[0] * torch.tensor([1, 1, 0]))
        return network


@pytest.mark.parametrize(
    ("n_blind", "retries", "starts", "whole"), [(0, 2, 1, True), (1, 2, 2, True), (2, 1, 2, False)]
)
def test_training_starts_again_only_while_a_factor_is_lost(n_blind, retries, starts, whole):
    world, encoder = Doubled(0, 3), Blinkered(n_blind, retries=retries)
    assert encoder.fit(world.pairs, CPU).metrics["starts"] == starts
    split, _ = world.splits(2000, 1)
    assert (dense_r2(encoder.embed(split), split.z) > 0.9) == whole


def test_the_vaes_cross_entropy_and_its_gradient_are_torchs():
    logits = (30 * torch.randn(5, 40, dtype=torch.float64, generator=stream(0, "l"))).requires_grad_()
    target = torch.rand(5, 40, dtype=torch.float64, generator=stream(0, "t"))
    found = CrossEntropy.apply(logits, target)
    expected = nn.functional.binary_cross_entropy_with_logits(logits, target, reduction="sum")
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(torch.autograd.grad(3 * found, logits), torch.autograd.grad(3 * expected, logits))


@pytest.mark.parametrize("shape", [(8, 40), (40, 8)])
def test_muon_takes_the_steps_of_torchs(shape):
    generator = stream(0, "muon")
    ours, theirs = (nn.Parameter(torch.ones(shape)) for _ in range(2))
    optimisers = Muon([ours], 0.1, 0.5), torch.optim.Muon([theirs], 0.1, weight_decay=0.5)
    for _ in range(3):
        ours.grad = theirs.grad = torch.randn(shape, generator=generator)
        for optimiser in optimisers:
            optimiser.step()
    moved = theirs - 0.95**3
    assert (ours - theirs).norm() < 0.05 * moved.norm()  # torch's rounds to bfloat16


@pytest.mark.parametrize("native", [False, True])
def test_bfloat16_is_used_only_where_the_processor_has_it(native, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True, "avx512_bf16": native})
    encoder, seen = Small(steps=1, bf16=True, held_out=2), set()
    with nn.modules.module.register_module_forward_hook(lambda module, inputs, output: seen.add(output.dtype)):
        encoder.fit(Doubled(0, 3).pairs, CPU)
    assert (torch.bfloat16 in seen) == native
