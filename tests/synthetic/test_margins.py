import math

import pytest
import torch

from dsreg.benchmarks.synthetic import masks
from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.benchmarks.synthetic.margins import (
    cancellation_margin,
    no_cancellation,
    pattern_margin,
    permutation_distance,
)
from dsreg.benchmarks.world import stream
from dsreg.experiments.probes.stability import corrupted
from dsreg.solvers.count import support_count


def test_the_papers_two_latent_example():
    """x₁ = z₁ + sin z₂ and x₂ = z₂ + sin z₂."""
    slope = torch.special.ndtri((torch.arange(20_000) + 0.5) / 20_000).cos()
    jacobians = torch.stack([torch.ones_like(slope), slope, 0 * slope, 1 + slope], 1).view(-1, 2, 2)
    mask = torch.tensor([[True, True], [False, True]])
    assert cancellation_margin(jacobians, mask) == pytest.approx(0.374, abs=5e-4)
    assert pattern_margin(mask, 0.4, stream(0, "test"))[0] == pytest.approx(0.28, abs=5e-3)


@pytest.mark.parametrize(("gamma", "holds"), [(0.0, False), (0.01, True), (1.0, True)])
def test_only_linear_rows_trip_the_no_cancellation_check(gamma, holds):
    world = FootprintWorld(0, masks.nested, 8, gamma)
    jacobians = world.jacobians(world.noise(2000, stream(0, "test")))
    assert no_cancellation(cancellation_margin(jacobians, world.mask), jacobians) is holds


def test_the_search_comes_close_to_a_margin_that_is_known():
    """With one row for each latent the best rotation spreads δ evenly over the d(d − 1) entries off the diagonal."""
    bound, rotation = pattern_margin(torch.eye(6, dtype=torch.bool), 0.2, stream(0, "test"))
    assert 0.99 < bound / (0.2 / math.sqrt(30)) < 1.1
    torch.testing.assert_close(rotation @ rotation.T, torch.eye(6))
    assert 0.2 <= permutation_distance(rotation) < 0.201


def test_inside_the_guarantee_the_least_visible_far_rotation_counts_more_than_the_truth(orbit):
    world, mixing, jacobians = orbit("diverse", 8, anchors=512)
    bound, rotation = pattern_margin(world.mask, 0.4, stream(0, "test"))
    room = cancellation_margin(jacobians @ mixing, world.mask) * bound
    noisy = corrupted(jacobians, 0.4 * room, stream(0, "noise"))
    assert (noisy - jacobians).norm(dim=2).max() == pytest.approx(0.4 * room, rel=1e-3)
    at_truth = support_count(noisy @ mixing, 0.59 * room)
    assert at_truth == world.mask.sum() < support_count(noisy @ mixing @ rotation, 0.59 * room)


def test_permutation_distance_ignores_order_and_sign():
    cos, sin = math.cos(0.3), math.sin(0.3)
    turned = torch.tensor([[0, 0, -1], [cos, sin, 0], [sin, -cos, 0]])
    assert permutation_distance(turned) == pytest.approx(8**0.5 * math.sin(0.15))


@pytest.mark.parametrize(
    ("mask", "delta", "message"), [(torch.ones(3, 2), 0.4, "undefined"), (torch.eye(2), 1.5, "delta=1.5")]
)
def test_an_undefined_margin_is_refused(mask, delta, message):
    with pytest.raises(ValueError, match=message):
        pattern_margin(mask.bool(), delta, stream(0, "test"))
