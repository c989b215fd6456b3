import numpy as np
import pandas as pd
import pytest
import torch

from dsreg.benchmarks import recording
from dsreg.benchmarks.recording import Recording
from dsreg.encoders.encoder import Encoder
from dsreg.experiments.run.composition import check
from dsreg.experiments.run.runner import Outcome, prepare, run

RNG = np.random.default_rng(0)
LENGTHS = RNG.integers(5, 40, 60)
N = LENGTHS.sum()
Z = RNG.normal(size=(N, 3))
ROW = np.arange(N)[:, None]


@pytest.fixture
def saved(tmp_path):
    def save(**arrays):
        np.savez(tmp_path / "data.npz", **{"x": ROW, "z": 5 + 3 * Z} | arrays)
        return str(tmp_path / "data.npz")

    return save


@pytest.mark.parametrize("episodes", [LENGTHS, np.arange(60).repeat(LENGTHS) % 2], ids=["lengths", "ids that recur"])
def test_each_seed_deals_whole_episodes(saved, episodes):
    path = saved(episodes=episodes, actions=ROW + 0.5, h=2 * ROW)
    fit, test = Recording(0, path).splits(N, N)
    assert torch.cat([fit.x, test.x])[:, 0].sort().values.tolist() == list(range(N))
    assert not set(fit.episode.tolist()) & set(test.episode.tolist())
    assert len(test.x) == pytest.approx(N / 5, abs=20)
    for split in fit, test:
        within = split.episode.diff() == 0
        assert (split.x.diff(dim=0)[within] == 1).all() and torch.equal(split.h, 2 * split.x)
        assert torch.equal(split.actions[:-1][within], split.x[:-1][within] + 0.5)
    seen = Z[fit.x[:, 0].long()]
    np.testing.assert_allclose(test.z, (Z[test.x[:, 0].long()] - seen.mean(0)) / seen.std(0), atol=1e-5)
    assert set(Recording(1, path).splits(N, N)[1].episode.tolist()) != set(test.episode.tolist())
    assert [len(split.x) for split in Recording(0, path).splits(100, 50)] == [100, 50]


def test_a_single_episode_is_tested_on_its_end(saved):
    _, test = Recording(0, saved(episodes=[N])).splits(N, N)
    assert test.x[:, 0].tolist() == list(range(round(0.8 * N), N))


def test_a_table_gives_names_and_choices_of_action(tmp_path):
    columns = {"s1": Z[:, 0] ** 3, "s2": Z[:, 1], "angle": Z[:, 0], "speed": Z[:, 1], "key": RNG.integers(3, size=N)}
    pd.DataFrame(columns | {"trial": [f"t{i // 50}" for i in range(N)]}).to_csv(tmp_path / "log.csv", index=False)
    world = Recording(0, str(tmp_path / "log.csv"), x="s?", z="angle,speed", episodes="trial", actions="key")
    fit, _ = world.splits(N, N)
    assert world.factor_names == ["angle", "speed"] and fit.x.shape[1] == 2 and fit.h is None
    assert fit.actions.shape[1] == 3 and (fit.actions.sum(1) == 1).all()


@pytest.mark.parametrize(
    ("arrays", "settings", "message"),
    [
        ({"h": Z[1:]}, {}, f"x has {N} rows and h has {N - 1}"),
        ({"actions": Z}, {}, "actions but no episodes"),
        ({}, {"episodes": "trial"}, "no array of numbers called 'trial'"),
        ({"z": Z * [1, 0, 1]}, {}, "z1 never changes"),
        ({"z": np.where(ROW == 7, np.nan, Z)}, {}, "z has NaN or infinity at row 7"),
        ({}, {"test_share": 1}, "strictly between"),
    ],
)
def test_bad_data_is_named(saved, arrays, settings, message):
    with pytest.raises(ValueError, match=message):
        Recording(0, saved(**arrays), **settings).splits(N, N)


def test_too_much_is_refused_before_it_is_read(saved, monkeypatch):
    monkeypatch.setattr(recording, "MEMORY_BUDGET", 1000)
    with pytest.raises(ValueError, match=r"lower samples\.fit"):
        Recording(0, saved()).splits(N, N)


def test_a_wide_stored_embedding_is_unmixed(saved, config):
    h = Z @ RNG.normal(size=(3, 24)) + 0.01 * RNG.normal(size=(N, 24))
    path = saved(x=np.hstack([np.tanh(Z), np.sin(Z), Z + Z**2 / 4]), h=h)
    metrics = run(config("benchmark=recording", f"benchmark.path={path}", "methods=[pca,dsreg_auto]")).metrics
    assert metrics["pca"]["dense_r2"] > 0.999
    assert metrics["pca"]["mcc"] < 0.9 < 0.99 < metrics["dsreg_auto"]["mcc"]
    with pytest.raises(ValueError, match="method dsreg_successors needs episodes"):
        check(config("benchmark=recording", f"benchmark.path={path}", "methods=[dsreg_successors]"))


def test_a_pretrained_model_embeds_each_set_of_frames_once(saved, config, monkeypatch):
    frames = RNG.integers(256, size=(N, 3, 8, 12), dtype=np.uint8)
    overrides = ("benchmark=recording", "encoder=pretrained", "encoder.name=pixels", "encoder.size=2")
    settings = config(*overrides, f"benchmark.path={saved(x=frames)}")
    scene = prepare(settings, Outcome())
    assert scene.fit.x.shape[1:] == (8, 12, 3)
    torch.testing.assert_close(scene.evidence.raw[:, :3], scene.fit.x[:, :4, :6].float().mean((1, 2)) / 255)
    with monkeypatch.context() as patch:
        patch.setattr(Encoder, "__call__", None)
        assert torch.equal(prepare(settings, Outcome()).evidence.raw, scene.evidence.raw)
    saved(x=255 - frames)
    torch.testing.assert_close(prepare(settings, Outcome()).evidence.raw, 1 - scene.evidence.raw)
