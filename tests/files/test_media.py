import av
import numpy as np
import pytest
from PIL import Image

from dsreg.files import UnreadableError, media, read
from dsreg.inputs.observations import pool_images

FRAMES = np.random.default_rng(0).integers(0, 256, (12, 16, 24, 3), np.uint8)


@pytest.fixture
def folder(tmp_path):
    for number, frame in enumerate(FRAMES, 1):
        Image.fromarray(frame).save(tmp_path / f"{number}.png")
    return tmp_path


@pytest.fixture
def video(tmp_path):
    path = tmp_path / "take:1 (é) %d.mkv"
    with path.open("wb") as file, av.open(file, "w", format="matroska") as container:
        stream = container.add_stream("ffv1", rate=10, width=24, height=16, pix_fmt="bgr0")  # lossless
        for frame in FRAMES:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format="rgb24")))
        container.mux(stream.encode())
    return path


def test_frames_come_in_natural_order_without_strays(folder):
    for name in [".DS_Store", "._1.png", "notes.txt"]:
        (folder / name).write_text("not an image")
    source = read(folder)
    np.testing.assert_array_equal(source.values[:], FRAMES)
    assert source.notes == ["left out 'notes.txt' (not images)"]


def test_sixteen_bit_images_keep_their_depth(tmp_path):
    depth = np.arange(0, 60_000, 1000, np.uint16).reshape(6, 10)
    Image.fromarray(depth).save(tmp_path / "0.png")
    np.testing.assert_array_equal(read(tmp_path).values[:][0, ..., 0], depth)


def test_a_frame_that_does_not_belong_is_named(folder):
    Image.new("RGB", (5, 5)).save(folder / "3.png")
    (folder / "9.png").write_bytes((folder / "9.png").read_bytes()[:100])
    values = read(folder).values
    with pytest.raises(UnreadableError, match=r"3\.png has the shape \(5, 5, 3\)"):
        values[:5]
    with pytest.raises(UnreadableError, match=r"9\.png is not a readable image"):
        values[5:]


def test_a_folder_without_images_is_refused(tmp_path):
    with pytest.raises(UnreadableError, match="no images"):
        read(tmp_path)


@pytest.mark.parametrize("pool", [2, 8])
def test_a_video_is_pooled_in_blocks_and_its_frames_stay_at_hand(video, monkeypatch, pool):
    monkeypatch.setattr(media, "BLOCK_ELEMENTS", 4 * FRAMES[0].size)
    source = read(video, pool=pool)
    assert source.values.shape[1] <= 8
    np.testing.assert_allclose(pool_images(source.values, pool), pool_images(FRAMES, pool), rtol=1e-5)
    assert source.frames.shape == FRAMES.shape
    for rows in [slice(2, 4), slice(9, 99), slice(0, 1)]:
        np.testing.assert_array_equal(source.frames[rows], FRAMES[rows])


def test_a_video_past_the_limit_is_refused(video, monkeypatch):
    monkeypatch.setattr(media, "MAX_OBSERVED", 100)
    with pytest.raises(UnreadableError, match="lower the pool"):
        read(video)


def test_a_damaged_video_is_named(tmp_path):
    (tmp_path / "clip.mp4").write_bytes(bytes(1000))
    with pytest.raises(UnreadableError, match=r"clip\.mp4: .*damaged"):
        read(tmp_path / "clip.mp4")
