from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest

from dsreg import DSReg
from dsreg.metrics import mcc

IDS = np.arange(600) // 200
MOVES = np.random.default_rng(0).normal(size=(600, 2))


@pytest.fixture
def videos(dsreg, lamps):
    Path("videos").mkdir()
    for episode in range(3):
        with av.open(f"videos/{episode}.mkv", "w") as video:
            stream = video.add_stream("ffv1", rate=10, width=18, height=12, pix_fmt="bgr0")
            for frame in lamps.frames[episode == IDS]:
                video.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="rgb24")))
            video.mux(stream.encode())


@pytest.fixture
def given(monkeypatch):
    """The keywords with which the command calls the real `fit`."""
    keywords, fit = {}, DSReg.fit
    monkeypatch.setattr(DSReg, "fit", lambda *arguments, **named: keywords.update(named) or fit(*arguments, **named))
    return keywords


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("x.npy", {}),
        ("x.npy --episodes one", {"episodes": 0 * IDS}),
        ("x.npy --episodes log.csv:episode --actions log.csv:a*", {"episodes": IDS, "actions": MOVES}),
        ("x.npy --episodes run.npz:ep_len", {"episodes": IDS}),
        ("run.npz:episode_*/x --actions run.npz:episode_*/a", {"episodes": IDS, "actions": MOVES}),
        ("videos", {"episodes": IDS}),
        ("videos --episodes none", {}),
        ("videos --method paper", {}),
    ],
)
def test_episodes_and_actions_reach_the_estimator(dsreg, lamps, videos, given, line, expected):
    pd.DataFrame(MOVES, columns=["a0", "a1"]).assign(episode=IDS + 7).to_csv("log.csv", index=False)
    groups = {f"episode_{i}/x": lamps.readings[i == IDS] for i in range(3)}
    np.savez("run.npz", ep_len=[200] * 3, **groups, **{f"episode_{i}/a": MOVES[i == IDS][:-1] for i in range(3)})
    result = dsreg("fit", "h.npy", *line.split(), "--out", "out")
    assert (result.status, result.err) == (0, "")
    assert given.keys() == expected.keys()
    for name, value in expected.items():
        np.testing.assert_allclose(given[name][np.arange(600) % 200 < 199], value[np.arange(600) % 200 < 199])
    assert (" episode" in result.out) == bool(expected)
    assert mcc(np.load("out/latents.npy"), lamps.z) > 0.99


def test_frames_alone_give_latents_and_so_do_new_frames(dsreg, lamps, videos):
    assert dsreg("fit", "videos", "--encoder", "pixels", "--image-size", "6", "--out", "out").status == 0
    latents = np.load("out/latents.npy")
    assert mcc(latents, lamps.z) > 0.98
    assert dsreg("embed", "videos", "--encoder", "pixels", "--image-size", "6", "--out", "h.csv").status == 0
    np.testing.assert_allclose(pd.read_csv("h.csv"), np.load("out/embedding.npy"), atol=1e-6)
    for new, rows in {"videos/1.mkv": IDS == 1, "out/embedding.npy": IDS >= 0}.items():
        assert dsreg("apply", "out", new, "--out", "z.npy", "--overwrite").status == 0
        np.testing.assert_allclose(np.load("z.npy"), latents[rows], atol=1e-4)


def test_frames_need_the_encoder_named_if_the_fit_was_on_an_embedding(dsreg, videos):
    encoder = ["--encoder", "pixels", "--image-size", "3"]
    assert dsreg("embed", "videos", *encoder, "--out", "e.npy").status == 0
    assert dsreg("fit", "e.npy", "videos", "--out", "out").status == 0
    assert "pass its --encoder" in dsreg("apply", "out", "videos", "--out", "z.npy").err
    assert dsreg("apply", "out", "videos", *encoder, "--out", "z.npy").status == 0
    np.testing.assert_array_equal(np.load("z.npy"), np.load("out/latents.npy"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("h.npy x.npy --actions x.npy", "--actions needs the episodes"),
        ("h.npy x.npy --episodes one --method paper", "method='paper'"),
        ("x.npy --encoder pixels", "an encoder takes images"),
    ],
)
def test_what_cannot_work_is_refused(dsreg, line, cause):
    result = dsreg("fit", *line.split(), "--out", "out")
    assert result.status == 1
    assert cause in result.err
    assert not Path("out").exists()
