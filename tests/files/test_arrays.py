import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.numpy import save_file

from dsreg.files import UnreadableError, holds, read

VALUES = np.random.default_rng(0).normal(size=(200, 3)).astype(np.float32)


def save_hdf5(path, arrays):
    with pytest.importorskip("h5py").File(path, "w") as file:
        file.update(arrays)


KEYED = {
    "plain.npz": lambda path, arrays: np.savez(path, **arrays),
    "compressed.npz": lambda path, arrays: np.savez_compressed(path, **arrays),
    "fortran.npz": lambda path, arrays: np.savez(path, **{k: np.asfortranarray(v) for k, v in arrays.items()}),
    "dict.pt": lambda path, arrays: torch.save({k: torch.from_numpy(v) for k, v in arrays.items()}, path),
    "a.safetensors": lambda path, arrays: save_file(arrays, path),
    "a.h5": save_hdf5,
}
SINGLE = {
    "a.npy": lambda path, arrays: np.save(path, arrays["h"]),
    "records.npy": lambda path, arrays: np.save(path, np.rec.fromarrays(arrays["h"].T)),
    "grad.pt": lambda path, arrays: torch.save(torch.tensor(arrays["h"], requires_grad=True), path),
    "a.parquet": lambda path, arrays: pd.DataFrame(arrays["h"], columns=list("abc")).to_parquet(path),
}


@pytest.mark.parametrize("name", [*KEYED, *SINGLE])
def test_every_format_gives_the_rows_in_any_order_of_slices(tmp_path, name):
    (KEYED | SINGLE)[name](tmp_path / name, {"h": VALUES})
    values = read(tmp_path / name).values
    assert tuple(values.shape) == VALUES.shape
    for rows in [slice(150, 999), slice(3, 7), slice(None)]:
        np.testing.assert_array_equal(values[rows], VALUES[rows])


@pytest.mark.parametrize("name", KEYED)
def test_a_key_picks_an_array_and_without_one_they_are_listed(tmp_path, name):
    path = tmp_path / f"run:1 (é=2) {name}"
    KEYED[name](path, {"h": VALUES, "train/x:0": 2 * VALUES})
    np.testing.assert_array_equal(read(f"{path}:train/x:0").values[:], 2 * VALUES)
    assert [holds(f"{path}:{key}") for key in ["h", "nope"]] == [True, False]
    for location in [path, f"{path}:nope"]:
        with pytest.raises(UnreadableError, match=r"FILE:KEY from h \(200, 3\), train/x:0 \(200, 3\)"):
            read(location)


@pytest.mark.parametrize("name", [*KEYED, *SINGLE])
def test_a_truncated_file_is_named(tmp_path, name):
    path = tmp_path / name
    (KEYED | SINGLE)[name](path, {"h": VALUES})
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(UnreadableError, match=f"{name}: .*damaged"):
        read(path)
    with pytest.raises(UnreadableError, match="damaged"):
        holds(f"{path}:h")


@pytest.mark.parametrize("name", ["a.npy", "plain.npz", "compressed.npz", "a.h5"])
def test_large_arrays_stay_on_disk(tmp_path, name):
    frames = np.zeros((2000, 64, 64), np.uint8)
    (KEYED | SINGLE)[name](tmp_path / name, {"h": frames})
    tracemalloc.start()
    block = read(tmp_path / name).values[:10]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert block.shape == (10, 64, 64)
    assert peak < frames.nbytes / 8


class Tripwire:
    """Makes a file if it is ever unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_is_unpickled(tmp_path):
    objects = np.array([Tripwire(tmp_path / "unpickled")])
    np.save(tmp_path / "a.npy", objects)
    torch.save({"h": torch.ones(3, 3), "extra": objects[0]}, tmp_path / "a.pt")
    np.savez(tmp_path / "a.npz", imgs=VALUES, metadata=objects, fps=30)
    for name in ["a.npy", "a.pt"]:
        with pytest.raises(UnreadableError, match="pickl"):
            read(tmp_path / name)
    np.testing.assert_array_equal(read(tmp_path / "a.npz").values[:], VALUES)
    assert not (tmp_path / "unpickled").exists()


@pytest.mark.parametrize(
    ("array", "location", "message"),
    [
        (VALUES, "b.npy", "no such file"),
        (VALUES, "a.npy:h", "leave out ':h'"),
        (VALUES[:, 0], "a.npy", r"shape \(200,\)"),
        (VALUES[:0], "a.npy", r"shape \(0, 3\)"),
        (VALUES + 1j, "a.npy", "save real numbers"),
    ],
)
def test_unusable_arrays_are_refused(tmp_path, array, location, message):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(UnreadableError, match=message):
        read(tmp_path / location)


def test_an_unknown_format_lists_the_known_ones(tmp_path):
    (tmp_path / "a.pkl").write_bytes(b"x")
    with pytest.raises(UnreadableError, match=r"unknown format; use \.npy"):
        read(tmp_path / "a.pkl")


def test_the_unsafe_format_of_old_torch_is_refused(tmp_path):
    torch.save(torch.tensor(VALUES), tmp_path / "a.pt", _use_new_zipfile_serialization=False)
    with pytest.raises(UnreadableError, match=r"before torch 1\.6.*save it again"):
        read(tmp_path / "a.pt")


def test_without_h5py_only_hdf5_is_refused(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "h5py", None)
    (tmp_path / "a.h5").write_bytes(b"\x89HDF")
    with pytest.raises(UnreadableError, match=r"a\.h5: HDF5 needs h5py, which has no build for Python 3\.15"):
        read(tmp_path / "a.h5")
    np.save(tmp_path / "a.npy", VALUES)
    np.testing.assert_array_equal(read(tmp_path / "a.npy").values, VALUES)


def test_damage_that_is_met_later_is_named(tmp_path):
    np.savez(tmp_path / "a.npz", h=np.ones((10_000, 3)))
    data = bytearray((tmp_path / "a.npz").read_bytes())
    data[100_000] ^= 1
    (tmp_path / "a.npz").write_bytes(data)
    values = read(tmp_path / "a.npz").values
    with pytest.raises(UnreadableError, match=r"a\.npz: .*CRC"):
        values[:]


def test_running_out_of_memory_names_the_file_and_the_size(tmp_path, monkeypatch):
    np.save(tmp_path / "a.npy", VALUES)
    monkeypatch.setattr(np, "load", lambda *_, **__: np.empty(2**60, np.uint8))
    with pytest.raises(UnreadableError, match=r"a\.npy: no memory is left .*1.00 EiB"):
        read(tmp_path / "a.npy")
