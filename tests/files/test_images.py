import io
import struct

import av
import numpy as np
import pytest
from PIL import ExifTags, Image

from dsreg.files import UnreadableError, read

FRAMES = np.random.default_rng(0).integers(0, 256, (12, 16, 24, 3), np.uint8)
DEEP = np.random.default_rng(0).integers(0, 1024, (3, 6, 10, 3), np.uint16)


@pytest.fixture
def folder(tmp_path):
    for number, frame in enumerate(FRAMES, 1):
        Image.fromarray(frame).save(tmp_path / f"{number}.png")
    return tmp_path


def deep_tiff(pages, orientation=1):
    """A TIFF with 16 bits of each colour, which Pillow cannot write."""
    data = b"II*\0" + struct.pack("<I", 14) + struct.pack("<3H", 16, 16, 16)
    for number, page in enumerate(pages, 1):
        height, width, _ = page.shape
        start = len(data) + 2 + 10 * 12 + 4
        tags = {256: width, 257: height, 258: 8, 259: 1, 262: 2, 273: start, 274: orientation, 277: 3, 278: height}
        data += struct.pack("<H", 10)
        for tag, value in (tags | {279: page.nbytes}).items():
            data += struct.pack("<HHII", tag, 3, 3 if tag == 258 else 1, value)
        data += struct.pack("<I", 0 if number == len(pages) else start + page.nbytes) + page.tobytes()
    return data


def test_frames_come_in_natural_order_without_strays(folder):
    for name in [".DS_Store", "._1.png", "notes.txt", "preview.mp4"]:
        (folder / name).write_text("not an image")
    source = read(folder)
    np.testing.assert_array_equal(source.values[:], FRAMES)
    assert source.notes == ["left out 'notes.txt', 'preview.mp4' (not images)"]
    assert source.episodes is None


@pytest.mark.parametrize(
    "name",
    [
        lambda row: round(1700000000 + row / 20, 3),
        lambda row: f"t={row / 4}s",
        lambda row: f"{row / 10:.3f}",
        lambda row: f"1700000000.{row * 40_000_000}",  # seconds and nanoseconds
        lambda row: f"take{row // 12}.{row % 12}",
        lambda row: f"frame.{row}",
        lambda row: f"ep_{row // 2}_step_{row % 2}",
    ],
)
def test_frames_come_in_order_of_time(tmp_path, name):
    for row in range(24):
        Image.new("L", (2, 2), row).save(tmp_path / f"{name(row)}.png")
    assert read(tmp_path).values[:][:, 0, 0, 0].tolist() == list(range(24))


@pytest.mark.parametrize("suffix", ["png", "tif", "pgm"])
def test_grey_of_sixteen_bits_keeps_its_depth(tmp_path, suffix):
    depth = np.arange(0, 60_000, 1000, np.uint16).reshape(6, 10)
    Image.fromarray(depth).save(tmp_path / f"0.{suffix}")
    np.testing.assert_array_equal(read(tmp_path).values[0], depth[..., None], strict=True)


@pytest.mark.parametrize(("codec", "form"), [("png", "rgb48be"), ("tiff", "rgb48le"), ("ppm", "rgb48be")])
def test_colour_of_sixteen_bits_keeps_its_depth(tmp_path, codec, form):
    for number, frame in enumerate(DEEP):
        encoder = av.CodecContext.create(codec, "w")
        encoder.width, encoder.height, encoder.pix_fmt = 10, 6, form
        packets = [*encoder.encode(av.VideoFrame.from_ndarray(frame, format="rgb48le")), *encoder.encode(None)]
        (tmp_path / f"{number}.{codec}").write_bytes(b"".join(map(bytes, packets)))
    np.testing.assert_array_equal(read(tmp_path).values[:], DEEP, strict=True)


def test_every_page_of_a_tiff_is_a_row(tmp_path):
    for name, pages in {"1.tif": FRAMES[:5], "2.tif": FRAMES[5:]}.items():
        first, *rest = map(Image.fromarray, pages)
        first.save(tmp_path / name, save_all=True, append_images=rest, compression="tiff_lzw")
    values = read(tmp_path).values
    for rows in [slice(3, 9), slice(None)]:
        np.testing.assert_array_equal(values[rows], FRAMES[rows])
    np.testing.assert_array_equal(read(tmp_path / "2.tif").values, FRAMES[5:])
    (tmp_path / "deep.tif").write_bytes(deep_tiff(DEEP))
    np.testing.assert_array_equal(read(tmp_path / "deep.tif").values, DEEP)


@pytest.mark.parametrize("share", [0.34, 0.5, 0.68, 0.95])
def test_a_tiff_that_is_cut_short_is_refused(tmp_path, share):
    first, *rest = map(Image.fromarray, FRAMES)
    first.save(stack := io.BytesIO(), "TIFF", save_all=True, append_images=rest)
    (tmp_path / "a.tif").write_bytes(stack.getvalue()[: int(share * len(stack.getvalue()))])
    with pytest.raises(UnreadableError, match=r"a\.tif is not a readable image"):
        read(tmp_path / "a.tif").values[:]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photograph_is_upright(tmp_path, orientation):
    upright = FRAMES[0]
    turned = np.rot90(upright, {3: 2, 4: 2, 5: 3, 6: 1, 7: 1, 8: 3}.get(orientation, 0))
    stored = np.ascontiguousarray(turned[:, ::-1] if orientation in (2, 4, 5, 7) else turned)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    for name in ["0.png", "1.webp", "2.tif"]:
        Image.fromarray(stored).save(tmp_path / name, exif=exif, lossless=True)
    np.testing.assert_array_equal(read(tmp_path).values, [upright] * 3)
    (tmp_path / "deep.tif").write_bytes(deep_tiff([stored.astype("<u2")], orientation))
    np.testing.assert_array_equal(read(tmp_path / "deep.tif").values, [upright])


def test_a_frame_that_does_not_belong_is_named(folder):
    Image.new("RGB", (5, 5)).save(folder / "3.png")
    (folder / "9.png").write_bytes((folder / "9.png").read_bytes()[:100])
    (folder / "13.tif").write_bytes(deep_tiff([FRAMES[0].astype("<u2")]))
    values = read(folder).values
    with pytest.raises(UnreadableError, match=r"3\.png has the shape \(5, 5, 3\)"):
        values[:5]
    with pytest.raises(UnreadableError, match=r"9\.png is not a readable image"):
        values[5:]
    with pytest.raises(UnreadableError, match=r"13\.tif has the shape \(16, 24, 3\) of uint16"):
        values[10:]


def test_a_folder_without_images_is_refused(tmp_path):
    with pytest.raises(UnreadableError, match="no images"):
        read(tmp_path)
