import math

import pytest
import torch
from sklearn.exceptions import ConvergenceWarning

from dsreg import fit_rotation
from dsreg.benchmarks.synthetic.margins import permutation_distance
from dsreg.solvers.count import _plane_costs, support_count
from dsreg.solvers.l1 import turn_pairs


def givens(d, i, j, angle):
    rotation = torch.eye(d)
    rotation[i, i] = rotation[j, j] = math.cos(angle)
    rotation[i, j], rotation[j, i] = math.sin(angle), -math.sin(angle)
    return rotation


def test_an_entry_counts_if_any_anchor_exceeds_the_threshold():
    jacobians = torch.tensor([[[0.0, 0.04], [0.0, 1.0]], [[-0.06, 0.04], [0.0, 1.0]]])
    assert support_count(jacobians, 0.05) == 2


@pytest.mark.parametrize("threshold", [0.05, 0.5])
def test_skipping_rows_leaves_the_change_of_the_count_exact(orbit, threshold):
    _, mixing, jacobians = orbit("nested", 6)
    near = jacobians @ mixing @ givens(6, 0, 1, 0.2)
    angles = torch.linspace(0, 1.5, 16)
    count, _ = _plane_costs(near[..., 0].T[None], near[..., 1].T[None], angles, threshold)
    direct = torch.tensor([support_count(near @ givens(6, 0, 1, angle).T, threshold) for angle in angles])
    assert direct.unique().numel() > 1
    assert (count[0] - count[0, 0]).tolist() == (direct - direct[0]).tolist()


@pytest.mark.parametrize("criterion", ["count", "l1_count"])
@pytest.mark.parametrize("mask", ["diverse", "nested", "minimal"])
def test_the_search_reaches_the_true_support(orbit, mask, criterion):
    world, mixing, jacobians = orbit(mask, 8)
    rotation = fit_rotation(jacobians, criterion)
    torch.testing.assert_close(rotation @ rotation.T, torch.eye(8))
    assert support_count(jacobians @ rotation.T, 0.05) == world.mask.sum()
    assert permutation_distance(rotation @ mixing) < 0.15


def test_the_count_repairs_what_l1_leaves_mixed(orbit):
    _, mixing, jacobians = orbit("chain", 12)
    relaxed, refined = (permutation_distance(fit_rotation(jacobians, name) @ mixing) for name in ("l1", "l1_count"))
    assert refined < 0.15 < 0.5 < relaxed


def test_the_threshold_is_in_the_jacobians_units(orbit):
    _, mixing, jacobians = orbit("minimal", 6)
    rotation = fit_rotation(1e-3 * jacobians.numpy(), "count", threshold=5e-5)
    assert permutation_distance(torch.from_numpy(rotation) @ mixing) < 0.15


@pytest.mark.parametrize("criterion", ["count", "l1_count"])
def test_edge_cases(orbit, criterion):
    jacobians = orbit("diverse", 6)[2]
    for threshold in (0, -1, 100, math.nan):
        with pytest.raises(ValueError, match="same count"):
            fit_rotation(jacobians, criterion, threshold=threshold)
    assert fit_rotation(jacobians[..., :1], criterion).abs().item() == 1


def test_a_search_cut_short_warns(orbit):
    with pytest.warns(ConvergenceWarning, match="max_iter=1"):
        fit_rotation(orbit("diverse", 8)[2], "count", max_iter=1)


def test_l1s_givens_search_turns_a_pair_back(orbit):
    _, mixing, jacobians = orbit("diverse", 16)
    rotation = turn_pairs(jacobians.flatten(0, 1), givens(16, 2, 9, 0.7) @ mixing.T)
    assert permutation_distance(rotation @ mixing) < 0.07
