import re

import av
import numpy as np
import pytest

from dsreg.files import UnreadableError, read, videos
from dsreg.inputs.observations import pool_images

FRAMES = np.random.default_rng(0).integers(0, 256, (60, 32, 48, 3), np.uint8)
LOSSY = {
    "h264.mkv": {"codec": "libx264"},
    "vp8.webm": {"codec": "libvpx"},
    "mpeg4.avi": {"codec": "mpeg4"},
    "h264.avi": {"codec": "libx264"},
    "mjpeg.avi": {"codec": "mjpeg", "form": "yuvj420p"},
    "mpeg1.mpg": {"codec": "mpeg1video"},
    "mpeg2.mpg": {"codec": "mpeg2video"},
    "b-frames.mpg": {"codec": "mpeg2video", "settings": {"bf": "2"}},
    "h264.mp4": {"codec": "libx264", "options": {"movflags": "faststart"}},
}


def write(path, frames, codec="ffv1", form="bgr0", given="rgb24", rotation=0, options=None, settings=None):
    """Lossless, unless another codec is asked for."""
    with av.open(f"file:{path}", "w", options=options) as container:
        stream = container.add_stream(
            codec, rate=25, options=settings, width=frames.shape[2], height=frames.shape[1], pix_fmt=form
        )
        if rotation:
            stream.set_display_rotation(rotation)
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, format=given)))
        container.mux(stream.encode())
    return path


@pytest.fixture
def video(tmp_path):
    return write(tmp_path / "a.mkv", FRAMES[:12]).rename(tmp_path / "take:1 (é) %d.mkv")


@pytest.mark.parametrize("pool", [2, 8])
def test_a_video_is_pooled_in_blocks_and_its_frames_stay_at_hand(video, monkeypatch, pool):
    monkeypatch.setattr(videos, "BLOCK_ELEMENTS", 4 * FRAMES[0].size)
    source = read(video, pool=pool)
    assert source.values.shape[1] <= 8
    np.testing.assert_allclose(pool_images(source.values, pool), pool_images(FRAMES[:12], pool), rtol=1e-5)
    assert source.episodes.tolist() == [0] * 12
    for rows in [slice(2, 4), slice(9, 99), slice(0, 1)]:
        np.testing.assert_array_equal(source.frames[rows], FRAMES[:12][rows])


def test_each_video_in_a_folder_is_an_episode(tmp_path):
    for name, frames in {"ep1": FRAMES[:3], "ep2": FRAMES[3:4], "ep10": FRAMES[4:9]}.items():
        write(tmp_path / f"{name}.mkv", frames)
    (tmp_path / "cover.png").touch()
    source = read(tmp_path)
    assert source.episodes.tolist() == [0, 0, 0, 1, 2, 2, 2, 2, 2]
    assert source.notes == ["left out 'cover.png' (not videos)"]
    np.testing.assert_allclose(source.values, pool_images(FRAMES[:9], 16))
    for rows in [slice(2, 6), slice(0, 9)]:
        np.testing.assert_array_equal(source.frames[rows], FRAMES[rows])
    write(tmp_path / "ep11.mkv", FRAMES[:2, :16])
    with pytest.raises(UnreadableError, match=r"rows of ep11\.mkv are \(16, 48, 3\)"):
        read(tmp_path)


@pytest.mark.parametrize(("form", "given"), [("gray16le", "gray16le"), ("gbrp16le", "rgb48le")])
def test_sixteen_bits_keep_their_depth(tmp_path, form, given):
    frames = np.random.default_rng(0).integers(0, 1024, (3, 16, 16, 3 if given == "rgb48le" else 1), np.uint16)
    source = read(write(tmp_path / "a.mkv", frames.squeeze(), form=form, given=given))
    np.testing.assert_array_equal(source.frames[:], frames, strict=True)
    np.testing.assert_array_equal(source.values, frames)


@pytest.mark.parametrize("degrees", [90, 180, -90])
def test_a_video_is_upright(tmp_path, degrees):
    """A display rotation is counterclockwise, as is NumPy's."""
    source = read(write(tmp_path / "a.mov", FRAMES[:3], "png", "rgb24", rotation=degrees))
    upright = np.rot90(FRAMES[:3], degrees // 90, (1, 2)).copy()
    np.testing.assert_array_equal(source.frames[:], upright)
    np.testing.assert_allclose(source.values, pool_images(upright, 16))


@pytest.mark.parametrize("name", LOSSY)
def test_no_frame_is_lost_without_an_error_that_gives_the_place(tmp_path, name):
    path = write(tmp_path / name, FRAMES, **{"form": "yuv420p"} | LOSSY[name])
    whole = path.read_bytes()
    assert len(read(path).values) == len(FRAMES)
    with av.open(path) as container:
        places = [(row, packet.pos) for row, packet in enumerate(container.demux()) if 10 < row < 40 and packet.pos]
    for row, place in [places[0], places[-1]]:
        for start in [place, place + 100]:
            cut, holed = whole[:start], whole[:start] + bytes(3000) + whole[start + 3000 :]
            # An .mpg file does not state its length, so one that ends between two packets looks whole.
            for damaged in [holed] if name.endswith("mpg") and start == place else [cut, holed]:
                path.write_bytes(damaged)
                with pytest.raises(UnreadableError, match=f"{name}: it is damaged or cut short near frame") as caught:
                    read(path)
                assert abs(int(re.search(r"near frame (\d+)", str(caught.value))[1]) - row) <= 3
    assert av.logging.get_level() is None


def test_a_video_past_the_limit_is_refused(video, monkeypatch):
    monkeypatch.setattr(videos, "MAX_OBSERVED", 100)
    with pytest.raises(UnreadableError, match="lower the pool"):
        read(video)


def test_what_is_no_video_is_named(tmp_path):
    (tmp_path / "clip.mp4").write_bytes(bytes(1000))
    with pytest.raises(UnreadableError, match=r"clip\.mp4: .*damaged"):
        read(tmp_path)
