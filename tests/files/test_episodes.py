import numpy as np
import pandas as pd
import pytest
import torch

from dsreg.files import UnreadableError, read, read_actions, read_episodes

LENGTHS = np.array([3, 2, 4] * 4)
IDS = np.arange(12).repeat(LENGTHS)
LAST = np.r_[IDS[1:] != IDS[:-1], True]
STATES, MOVES = np.random.default_rng(0).normal(size=(2, 36, 2))
ACTIONS = np.where(LAST[:, None], 0, MOVES)


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_an_id_column_as_in_lerobot(tmp_path):
    table = pd.DataFrame({"observation.state": list(STATES), "action": list(MOVES), "episode_index": IDS})
    (tmp_path / "data/chunk-000").mkdir(parents=True)
    for number, part in table.groupby("episode_index"):
        part.to_parquet(f"data/chunk-000/episode_{number:06}.parquet", index=False)
    np.testing.assert_array_equal(read("data:observation.state").values, STATES)
    np.testing.assert_array_equal(read_episodes("data:episode_index", 36), IDS)
    np.testing.assert_array_equal(read_actions("data:action", IDS), ACTIONS)


def test_lengths_as_in_stable_worldmodel():
    with pytest.importorskip("h5py").File("a.h5", "w") as file:
        file.update(ep_len=LENGTHS, ep_offset=LENGTHS.cumsum() - LENGTHS, action=np.where(LAST[:, None], np.nan, MOVES))
    np.testing.assert_array_equal(read_episodes("a.h5:ep_len", 36), IDS)
    np.testing.assert_array_equal(read_actions("a.h5:action", IDS), ACTIONS)
    with pytest.raises(UnreadableError, match=r"a\.h5:ep_offset: its 12 entries, which add up to 194, are neither"):
        read_episodes("a.h5:ep_offset", 36)


def test_a_group_for_each_episode_as_in_minari():
    with pytest.importorskip("h5py").File("a.h5", "w") as file:
        for number in range(12):
            rows = number == IDS
            file[f"episode_{number}/observations"], file[f"episode_{number}/actions"] = STATES[rows], MOVES[rows][:-1]
            file[f"episode_{number}/infos/observations"] = np.zeros(3)
    source = read("a.h5:episode_*/observations")
    np.testing.assert_array_equal(source.values[2:33], STATES[2:33])
    np.testing.assert_array_equal(source.episodes, IDS)
    np.testing.assert_array_equal(read_actions("a.h5:episode_*/actions", IDS), ACTIONS)
    with pytest.raises(UnreadableError, match=r"from episode_\*/actions \(12 episodes\), episode_\*/infos"):
        read("a.h5")


def test_a_list_of_tensors_is_joined():
    torch.save([{"h": part} for part in torch.tensor(STATES).split(LENGTHS.tolist())], "a.pt")
    source = read("a.pt:*/h")
    np.testing.assert_array_equal(source.values, STATES)
    np.testing.assert_array_equal(source.episodes, IDS)


def test_ids_may_be_words_come_back_or_span_columns():
    names = np.array(["walk", "run"])[IDS % 2]
    np.save("names.npy", names)
    table = pd.DataFrame({"name": names, "subject": IDS // 3, "trial": IDS % 3, "a": STATES[:, 0]})
    table.assign(key=pd.Series(IDS % 4, dtype="Int64").mask(LAST)).to_csv("a.csv", index=False)
    for location in ["names.npy", "a.csv:name", "a.csv:subject,trial"]:
        np.testing.assert_array_equal(read_episodes(location, 36), IDS)
    np.testing.assert_array_equal(read_actions("a.csv:key", IDS), np.where(LAST, 0, IDS % 4), strict=True)
    for location, message in {"a.csv": "name the column", "a.csv:key": "is missing"}.items():
        with pytest.raises(UnreadableError, match=message):
            read_episodes(location, 36)


@pytest.mark.parametrize(
    ("actions", "message"),
    [(MOVES[1:], "35 rows .* each of the 36 rows, or for each of the 24 steps"), (MOVES * np.nan, "action of row 0")],
)
def test_actions_that_do_not_fit_are_refused(actions, message):
    np.save("a.npy", actions)
    with pytest.raises(UnreadableError, match=message):
        read_actions("a.npy", IDS)
