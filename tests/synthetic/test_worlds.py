from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from dsreg.benchmarks.synthetic import masks
from dsreg.benchmarks.synthetic.conditions import REGIMES, conditions, identical_groups, overlap_rank
from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.benchmarks.synthetic.triangular import TriangularWorld
from dsreg.benchmarks.world import stream

MASKS = ["diverse", "nested", "minimal", "identical", "chain", "banded", "random_overlap"]
WORLDS = {name: FootprintWorld(0, getattr(masks, name), 6, gamma=0.6) for name in MASKS}
WORLDS["repeated"] = FootprintWorld(0, masks.banded, 6, repeats=3)
WORLDS["triangular"] = TriangularWorld(0, 6, strength=1.0)


@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_exact_jacobians_agree_with_autograd_and_fill_the_mask(world):
    z = world.noise(5, stream(0, "test"))
    automatic = torch.autograd.functional.jacobian(lambda at: world.observe(at).sum(0), z).transpose(0, 1)
    torch.testing.assert_close(world.jacobians(z), automatic)
    assert torch.equal((automatic != 0).any(0), world.mask)


def test_successors_are_stationary_with_each_latents_own_rho():
    world, generator = TriangularWorld(0, 4, strength=0.0, rho=[0.95, 0.6]), stream(0, "test")
    x, x_next = world.pairs(20_000, generator)
    assert (x * x_next).mean(0).tolist() == pytest.approx([0.95, 0.6, 0.95, 0.6], abs=0.03)
    assert x_next.var(0).tolist() == pytest.approx([1] * 4, abs=0.03)


@pytest.mark.parametrize("d", [4, 16, 128])
@pytest.mark.parametrize("regime", REGIMES)
def test_each_mask_is_of_its_regime(regime, d):
    met = conditions(getattr(masks, regime)(d, stream(0, "test")))
    assert met.items() >= REGIMES[regime].items()
    assert met["overlap_rank"] is (False if regime != "diverse" else True if d <= 16 else None)


def by_definition(mask):
    p, d = mask.shape
    prints = [set(np.flatnonzero(column)) for column in mask.T]

    def subsets(n, least):
        return [list(chosen) for size in range(least, n + 1) for chosen in combinations(range(n), size)]

    def spare(chosen):
        shared = mask[:, chosen] & (mask[:, chosen].sum(1, keepdims=True) > 1)
        return len(set.union(*(prints[j] for j in chosen))) - np.linalg.matrix_rank(shared.astype(float))

    common = {tuple(np.flatnonzero(mask[rows].all(0))) for rows in subsets(p, 1)}
    return {
        "diversity": all(a != b for a, b in combinations(prints, 2)),
        "variability": all(len(a ^ b) >= 2 for a, b in combinations(prints, 2)),
        "non_inclusion": not any(a <= b or b <= a for a, b in combinations(prints, 2)),
        "intersection": all((k,) in common for k in range(d)),
        "overlap_rank": all(spare(chosen) > len(prints[k]) for chosen in subsets(d, 2) for k in chosen),
    }


@settings(derandomize=True, deadline=None, max_examples=150)
@given(arrays(bool, st.tuples(st.integers(2, 7), st.integers(2, 4)), fill=st.nothing()))
def test_conditions_match_their_definitions_and_imply_diversity(mask):
    met = conditions(torch.from_numpy(mask))
    assert met == by_definition(mask)
    assert met["diversity"] or not any(met.values())


def test_overlap_rank_can_fail_on_a_triple_whose_pairs_all_pass():
    mask = torch.tensor([[1, 1, 0], [0, 1, 1], [1, 0, 1], [1, 0, 0], [0, 1, 0], [0, 0, 1]], dtype=torch.bool)
    assert all(overlap_rank(mask[:, list(pair)]) for pair in combinations(range(3), 2))
    assert overlap_rank(mask) is False


def test_identical_groups():
    assert identical_groups(masks.identical(4, None)) == [[0, 1], [2, 3]]
    assert identical_groups(masks.minimal(4, None)) == []
