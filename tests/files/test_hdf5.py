import io

import numpy as np
import pytest
from PIL import Image

from dsreg.files import UnreadableError, read

h5py = pytest.importorskip("h5py")
hdf5plugin = pytest.importorskip("hdf5plugin")

VALUES = np.random.default_rng(0).normal(size=(200, 3)).astype(np.float32)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.h5"


@pytest.mark.parametrize("codec", ["Blosc", "Blosc2", "Zstd", "LZ4"])
def test_plugin_filters_are_read(path, codec):
    with h5py.File(path, "w") as file:
        file.create_dataset("x", data=VALUES.round(), chunks=(64, 3), **getattr(hdf5plugin, codec)())
    np.testing.assert_array_equal(read(path).values, VALUES.round())


def test_blosc_without_its_settings_is_named(path):
    """As written by a program that had the filter's number and not the filter."""
    h5py.h5z.unregister_filter(32001)
    try:
        with h5py.File(path, "w") as file:
            dataset = file.create_dataset(
                "x", (8, 3), "f8", chunks=(8, 3), compression=32001, allow_unknown_filter=True
            )
            dataset.id.write_direct_chunk((0, 0), bytes(64))
    finally:
        hdf5plugin.register("blosc")
    with pytest.raises(UnreadableError, match=r"a\.h5: /x is marked as Blosc"):
        read(path)


@pytest.mark.parametrize("codec", [{"compression": "gzip"}, hdf5plugin.Blosc(), hdf5plugin.Zstd()])
def test_a_damaged_chunk_is_named_when_it_is_reached(path, codec):
    with h5py.File(path, "w") as file:
        file.create_dataset("x", data=VALUES, chunks=(100, 3), **codec).id.write_direct_chunk((100, 0), bytes(64))
    values = read(path).values
    np.testing.assert_array_equal(values[:100], VALUES[:100])
    with pytest.raises(UnreadableError, match=r"a\.h5: .*damaged"):
        values[100:]


def test_links_are_followed(path):
    with h5py.File(path.with_name("other.h5"), "w") as file:
        file["run/x"] = 2 * VALUES
    with h5py.File(path, "w") as file:
        file["raw/h"], file["soft"], file["raw/up"] = VALUES, h5py.SoftLink("/raw/h"), h5py.SoftLink("/")
        file["far"], file["lost"] = h5py.ExternalLink("other.h5", "run"), h5py.ExternalLink("absent.h5", "x")
    np.testing.assert_array_equal(read(f"{path}:soft").values, VALUES)
    np.testing.assert_array_equal(read(f"{path}:/far/x").values, 2 * VALUES)
    with pytest.raises(UnreadableError, match=r"from far/x \(200, 3\), raw/h \(200, 3\), soft \(200, 3\)$"):
        read(path)
    with pytest.raises(UnreadableError, match="'lost' is a link to something that is missing"):
        read(f"{path}:lost")


@pytest.mark.parametrize("chunks", [(200, 1), (64, 2), (1, 3), None])
def test_a_pass_reads_each_row_from_the_file_once(path, chunks, monkeypatch):
    with h5py.File(path, "w") as file:
        file.create_dataset("x", data=VALUES, chunks=chunks)
    values, spans, get = read(path).values, [], h5py.Dataset.__getitem__
    monkeypatch.setattr(h5py.Dataset, "__getitem__", lambda self, rows: spans.append(rows) or get(self, rows))
    np.testing.assert_array_equal(np.concatenate([values[start : start + 7] for start in range(0, 200, 7)]), VALUES)
    assert [row for span in spans for row in range(200)[span]] == list(range(200))
    assert all(span.start % (chunks or [1])[0] == 0 for span in spans)


@pytest.mark.parametrize("form", ["ragged", "padded", "strings", "opaque"])
def test_encoded_images_are_decoded(path, form):
    frames, cells = np.random.default_rng(0).integers(0, 256, (5, 8, 12, 3), np.uint8), []
    for frame in frames:
        Image.fromarray(frame).save(buffer := io.BytesIO(), "JPEG")
        cells.append(buffer.getvalue())
    padded = np.array(cells)
    with h5py.File(path, "w") as file:
        if form == "ragged":
            dataset = file.create_dataset("x", (5,), h5py.vlen_dtype(np.uint8))
            for row, cell in enumerate(cells):
                dataset[row] = np.frombuffer(cell, np.uint8)
        else:
            views = {"padded": padded.view(np.uint8).reshape(5, -1), "opaque": padded.view(f"V{padded.itemsize}")}
            file["x"] = views.get(form, padded)
    np.testing.assert_array_equal(read(path).values[1:], [Image.open(io.BytesIO(cell)) for cell in cells[1:]])
