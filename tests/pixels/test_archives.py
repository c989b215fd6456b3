"""The official sources, on small files in their layout and a loopback server."""

import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import h5py
import numpy as np
import pytest
import torch

from dsreg.benchmarks.pixels import archives
from dsreg.benchmarks.pixels.dsprites import DSprites
from dsreg.benchmarks.pixels.shapes3d import Shapes3D


@pytest.fixture
def server(tmp_path, monkeypatch):
    """The URL of tmp_path, and the paths that were asked for."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}", asked
        http.shutdown()


@pytest.fixture
def shrink(server, tmp_path, monkeypatch):
    """A world on a tiny grid, whose archive is served from tmp_path/data.h5, and that archive's images."""
    monkeypatch.setattr(archives, "BLOCK_ROWS", 10)

    def make(world):
        used = dict(zip(world.factors, (2, 3, 2, 2, 2, 2), strict=False))
        grid = (2, 3, 5, 2, 2) if world is DSprites else tuple(used.values())  # dSprites has spare orientations
        archive = replace(world.archive, grid=grid, url=f"{server[0]}/data.h5")
        images = np.random.default_rng(0).integers(archive.brightest, size=archive.shape, dtype=np.uint8, endpoint=True)
        with h5py.File(tmp_path / "data.h5", "w") as file:
            file.create_dataset(archive.key, data=images, chunks=(7, 32, 32, 1)[: images.ndim], compression="gzip")
        archive = replace(archive, sha256=hashlib.sha256((tmp_path / "data.h5").read_bytes()).hexdigest())
        return type("Tiny", (world,), {"factors": used, "archive": archive}), images

    return make


def assert_shows(world, images):
    split, _ = world.splits(40, 1)
    on_grid = images.reshape(*world.archive.grid, 64, 64, -1) * (255 // images.max())
    assert world.source == "official"
    assert torch.equal(split.x, torch.from_numpy(on_grid[tuple(world.levels(split.z).T.numpy())]))


def stored(tmp_path):
    return [path for path in (tmp_path / "cache").rglob("*") if path.is_file() and path.suffix != ".lock"]


@pytest.mark.parametrize("full", [Shapes3D, DSprites])
def test_a_download_is_shown_converted_and_not_repeated(full, shrink, server, capsys):
    world, images = shrink(full)
    assert_shows(world(0, source="official"), images)
    assert "100%" in capsys.readouterr().err
    assert_shows(world(1, source="official"), images)
    assert "Converting" not in capsys.readouterr().err
    assert server[1] == ["/data.h5"]
    assert isinstance(world.archive.load(), np.memmap)


def test_a_given_file_is_read_without_the_network_and_again_when_it_changes(shrink, server, tmp_path):
    world, images = shrink(DSprites)
    assert_shows(world(0, source="official", path=str(tmp_path / "data.h5")), images)
    path = tmp_path / "my sprites (1).npz"
    for content, save in ((images, np.savez), (1 - images, np.savez_compressed)):
        save(path, imgs=content, metadata=np.array({"pickled": True}))
        assert_shows(world(0, source="official", path=str(path)), content)
    assert server[1] == []


@pytest.mark.parametrize("damage", ["truncated", "missing"])
def test_a_failed_download_leaves_nothing_and_gives_no_stand_in(damage, shrink, tmp_path):
    world, _ = shrink(Shapes3D)
    file = tmp_path / "data.h5"
    file.write_bytes(file.read_bytes()[:-9]) if damage == "truncated" else file.unlink()
    with pytest.raises(OSError, match=r"benchmark\.path.*" + ("SHA256" if damage == "truncated" else "404")):
        world(0, source="official")
    assert stored(tmp_path) == []


def test_wrong_files_are_refused_by_name(shrink, tmp_path):
    world, images = shrink(DSprites)
    np.savez(tmp_path / "other.npz", frames=images)
    np.savez(tmp_path / "subset.npz", imgs=images[:9])
    np.savez(tmp_path / "scaled.npz", imgs=255 * images)
    (tmp_path / "cut.npz").write_bytes((tmp_path / "scaled.npz").read_bytes()[:999])
    (tmp_path / "cut.h5").write_bytes((tmp_path / "data.h5").read_bytes()[:9999])
    causes = {"other.npz": "no 'imgs'", "subset.npz": r"\(9, 64, 64\)", "scaled.npz": "above 1"}
    for name, cause in (causes | {"cut.npz": "whole", "cut.h5": "whole", "absent.h5": "not a file"}).items():
        with pytest.raises((ValueError, FileNotFoundError), match=f"{name}.*{cause}"):
            world(0, source="official", path=str(tmp_path / name))
    assert stored(tmp_path) == []


def test_one_source_never_stands_in_for_the_other():
    with pytest.raises(ValueError, match=r"benchmark\.source=official"):
        DSprites(0, path="dsprites.npz")
    with pytest.raises(ValueError, match="'stand-in' or 'official'"):
        DSprites(0, source="real")
