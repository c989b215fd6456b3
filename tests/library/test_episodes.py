"""Rows in time order: which pairs a fit sees, and what it refuses."""

import numpy as np
import pandas as pd
import pytest
import torch

from dsreg import DSReg
from dsreg.benchmarks.synthetic import masks
from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.benchmarks.world import stream
from dsreg.core.orthogonal import haar
from dsreg.inputs.episodes import find_resets, read_actions, read_recording
from dsreg.inputs.whitening import Whitening
from dsreg.metrics import mcc

N = 1000
IDS = np.arange(N) // 30
H, X = np.random.default_rng(0).normal(size=(2, N, 3))


def clock(episodes, usable, limit):
    """A recording of the row numbers themselves, with each row's number as its action."""
    rows, one = torch.arange(float(N))[:, None], torch.eye(1).double()
    return read_recording(rows, None, episodes, rows, Whitening(0 * one[0], one, one), usable, limit, stream(0, "runs"))


@pytest.mark.parametrize("limit", [N, 300])
@pytest.mark.parametrize("lag", [1, 4])
def test_no_pair_crosses_a_reset_or_a_missing_row(lag, limit):
    usable = torch.rand(N, generator=stream(0, "usable")) > 0.05
    recording = clock(IDS, usable, limit)
    held, first = set(recording.h[:, 0].long().tolist()), recording.h[recording.starts(lag), 0]
    expected = [i for i in range(N - lag) if IDS[i] == IDS[i + lag] and held >= set(range(i, i + lag + 1))]
    assert limit * 0.8 < len(held) < limit + 128
    assert usable[sorted(held)].all()
    assert first.tolist() == expected
    assert (recording.steps(lag) == lag).all()
    assert torch.equal(recording.actions[recording.starts(lag), 0], first)


@pytest.mark.parametrize(
    "ids",
    [IDS % 2, IDS[:, None], IDS.astype(float), list(map(str, IDS)), torch.tensor(IDS), pd.Series(IDS).astype(str)],
    ids=["recurring", "column", "floats", "text", "tensor", "series"],
)
def test_ids_of_any_kind_give_the_same_resets(ids):
    assert find_resets(ids, N).nonzero()[:, 0].tolist() == list(range(0, N, 30))


def test_whole_numbers_are_discrete_actions_and_the_last_of_an_episode_is_not_read():
    resets = torch.tensor([True, False, False, True, False])
    assert read_actions([7, 2, 7, 2, 2], resets).tolist() == [[0, 1], [1, 0], [0, 0], [1, 0], [0, 0]]
    assert read_actions([7, 2, np.nan, 2, np.nan], resets)[:, 0].tolist() == [7, 2, 0, 2, 0]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"episodes": [500, 500]}, r"episodes has shape \(2,\) and h has 1000 rows.*lengths"),
        ({"episodes": np.arange(N)}, "changes at every row"),
        ({"episodes": np.where(IDS == 2, np.nan, IDS)}, "NaN at row 60"),
        ({"episodes": IDS, "h_next": H}, "give one of them"),
        ({"actions": H}, "actions need episodes"),
        ({"episodes": IDS, "actions": H[1:]}, r"actions has shape \(999, 3\)"),
        ({"episodes": IDS, "actions": np.where(IDS == 1, np.inf, 0.0)}, "actions has NaN or infinity at row 30"),
    ],
)
def test_what_cannot_be_a_recording_is_refused(given, message):
    with pytest.raises(ValueError, match=message):
        DSReg().fit(H, X, **given)


def test_the_papers_method_refuses_episodes():
    with pytest.raises(ValueError, match="no use of episodes"):
        DSReg(method="paper").fit(H, X, episodes=IDS)


def test_episodes_split_latents_with_one_footprint():
    world, generator = FootprintWorld(0, masks.identical, 4, rho=[0.95, 0.7]), stream(0, "episodes")
    states = [world.noise(1000, generator)]
    for _ in range(4):
        states.append(world.successors(states[-1], generator))
    z = torch.stack(states, 1).flatten(0, 1)
    h = z @ haar(4, generator)
    model = DSReg(random_state=0).fit(h, world.observe(z), episodes=torch.arange(len(z)) // 5)
    assert model.unresolved_ == []
    assert mcc(model.transform(h), z) > 0.99
