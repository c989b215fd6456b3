import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image

from dsreg import DSReg
from dsreg.cli import fit
from dsreg.metrics import mcc
from dsreg.report import render_report

OUTPUTS = ["latents.npy", "model.npz", "report.html"]


@pytest.fixture
def no_report(monkeypatch):
    """Drawing takes most of a small fit's time."""
    monkeypatch.setattr(fit, "render_report", lambda *_, **__: "")


def assert_refused(result, *causes):
    assert result.status == 1
    assert result.out == ""
    assert len(result.err.splitlines()) <= 2
    for cause in causes:
        assert cause in result.err


def test_fit_recovers_the_factors_and_apply_repeats_them(dsreg, lamps):
    Path("h.npy").rename("é (a=1).npy")
    out = Path("my fits (é=1)/first")
    result = dsreg("fit", "é (a=1).npy", "x.npy", "--out", str(out))
    assert (result.status, result.err) == (0, "")
    assert "3 latents to 600 rows. None is unresolved." in result.out
    assert sorted(path.name for path in out.iterdir()) == OUTPUTS
    latents = np.load(out / "latents.npy")
    assert mcc(torch.tensor(latents), torch.tensor(lamps.z)) > 0.99

    assert dsreg("apply", str(out / "model.npz"), "é (a=1).npy", "--out", "z (é=1).npy").status == 0
    np.testing.assert_array_equal(np.load("z (é=1).npy"), latents)


def test_every_layout_of_images_gives_the_same_latents(dsreg, lamps):
    np.savez("x.npz", last=lamps.frames, first=lamps.frames.transpose(0, 3, 1, 2), grey=lamps.frames[..., 0])
    Path("frames").mkdir()
    for number, frame in enumerate(lamps.frames):
        Image.fromarray(frame).save(f"frames/{number}.png")
    latents = []
    for x in ["x.npz:last", "x.npz:first", "x.npz:grey", "frames"]:
        assert dsreg("fit", "h.npy", x, "--out", "out", "--overwrite").status == 0
        latents.append(np.load("out/latents.npy"))
    assert mcc(torch.tensor(latents[0]), torch.tensor(lamps.z)) > 0.99
    for other in latents[1:]:
        np.testing.assert_allclose(other, latents[0], atol=0.05)


def test_options_reach_the_estimator(dsreg, no_report):
    options = "--method paper --n-components 2 --pool 8 --n-neighbors 20 --n-anchors 50 --no-whiten --seed 7 --quiet"
    result = dsreg("fit", "h.npy", "x.npy", "--out", "out", *options.split())
    assert (result.status, result.out) == (0, "")
    expected = DSReg(
        2, method="paper", pool=8, n_neighbors=20, n_anchors=50, whiten=False, random_state=7, device="cpu"
    )
    assert DSReg.load("out/model.npz").get_params() == expected.get_params()


def test_unrelated_observations_give_a_warning_and_a_report_that_says_so(dsreg, lamps):
    np.save("x.npy", lamps.readings[::-1])
    result = dsreg("fit", "h.npy", "x.npy", "--out", "out")
    assert result.status == 0
    assert result.err.startswith("dsreg: warning: latents 0, 1, 2 are unresolved (no signal)")
    assert "All are unresolved" in Path("out/report.html").read_text(encoding="utf-8")


def test_an_earlier_fit_is_kept_unless_asked(dsreg, no_report):
    Path("out").mkdir()
    Path("out/latents.npy").write_text("earlier")
    assert_refused(dsreg("fit", "h.npy", "x.npy", "--out", "out"), "--overwrite")
    assert [path.read_text() for path in Path("out").iterdir()] == ["earlier"]
    assert dsreg("fit", "h.npy", "x.npy", "--out", "out", "--overwrite").status == 0
    assert np.load("out/latents.npy").shape == (600, 3)


def test_a_failed_write_names_the_file_and_leaves_the_earlier_fit_whole(dsreg, no_report):
    """A limit on the size of a file stands in for a full disk."""
    resource = pytest.importorskip("resource")
    Path("out").mkdir()
    for name in OUTPUTS:
        Path("out", name).write_text("earlier")
    before, results = resource.getrlimit(resource.RLIMIT_FSIZE), {}
    for path, size in {"out/model.npz": 1000, "out/latents.npy": 10_000, "new/latents.npy": 10_000}.items():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            results[path] = dsreg("fit", "h.npy", "x.npy", "--out", path[:3], "--overwrite", "--method", "paper")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
    for path, result in results.items():
        assert_refused(result, path, "File too large")
    assert [path.read_bytes() for path in Path("out").iterdir()] == [b"earlier"] * 3
    assert not Path("new").exists()


@pytest.mark.parametrize("allocate", [np.empty, torch.empty])
def test_running_out_of_memory_names_the_files_and_their_sizes(dsreg, monkeypatch, allocate):
    monkeypatch.setattr(DSReg, "fit", lambda *_, **__: allocate(2**57))
    assert_refused(dsreg("fit", "h.npy", "x.npy", "--out", "out"), "no memory", "x.npy (600, 6)")


def test_the_summary_says_how_much_a_lost_factor_leaves_unexplained(dsreg, lamps, no_report):
    np.save("two.npy", lamps.z[:, :2])
    said = [dsreg("fit", h, "x.npy", "--out", h[:-4]).out for h in ["h.npy", "two.npy"]]
    whole, lost = (int(re.search(r"leave (\d+)% of the variance of X unexplained", each)[1]) for each in said)
    assert whole < 5
    assert 28 < lost < 40  # two of the six readings


def test_the_summary_says_that_windows_were_pooled_as_images(dsreg, lamps, no_report):
    np.save("x.npy", lamps.frames[..., 0])
    assert "12 x 18 row of X was pooled as a grey image" in dsreg("fit", "h.npy", "x.npy", "--out", "a").out
    assert "pooled" not in dsreg("fit", "h.npy", "x.npy", "--out", "b", "--pool", "18").out


@pytest.mark.parametrize(
    ("line", "causes"),
    [
        ("h.npy absent.npy", ["absent.npy", "no such file"]),
        ("h.npy bad.npz", ["bad.npz", "short (599, 6)"]),
        ("h.npy bad.npz:short", ["600 rows", "599", "x is bad.npz:short"]),
        ("h.npy bad.npz:holed", ["NaN", "row 7, column 2", "x is bad.npz:holed"]),
        ("bad.npz:wide x.npy", ["limit of 8192"]),
        ("h.npy x.npy --successors x.npy", ["h_next has shape (600, 6)", "h_next is x.npy"]),
        ("h.npy x.npy --n-neighbors 3", ["cannot span 3 dimensions"]),
        ("h.npy x.npy --device abacus", ["device=abacus"]),
        ("h.npy x.npy --out h.npy", ["h.npy is not a folder"]),
    ],
)
def test_bad_input_is_a_short_error_and_no_output(dsreg, lamps, line, causes):
    holed = lamps.readings.copy()
    holed[7, 2] = np.nan
    np.savez("bad.npz", short=lamps.readings[1:], holed=holed, wide=np.zeros((600, 8193), np.uint8))
    assert_refused(dsreg("fit", "--out", "out", *line.split()), *causes)
    assert not Path("out").exists()


@pytest.fixture
def table(dsreg, lamps, no_report):
    """An embedding with named columns, fitted into out/."""
    table = pd.DataFrame(lamps.h, columns=["=1+1", "<script>", "c"])
    table.to_csv("h.csv")
    result = dsreg("fit", "h.csv", "x.npy", "--out", "out", "--method", "paper")
    assert result.err == "dsreg: warning: h.csv: left out column 1 (index or time)\n"
    return table


def test_apply_matches_columns_by_name_or_else_by_position(dsreg, table):
    table.iloc[:, ::-1].assign(extra=1.5).to_csv("reordered.csv", index=False)
    for h in ["reordered.csv", "h.npy"]:
        result = dsreg("apply", "out", h, "--out", "z.csv", "--overwrite")
        assert (result.status, result.err) == (0, "")
        written = pd.read_csv("z.csv")
        np.testing.assert_allclose(written, np.load("out/latents.npy"), atol=1e-9)
        assert list(written) == ["dsreg0", "dsreg1", "dsreg2"]  # never a user's name, which could be a formula


def test_apply_refuses_what_does_not_match_the_model(dsreg, table):
    table.rename(columns={"c": "d"}).to_csv("renamed.csv")
    Path("cut.npz").write_bytes(Path("out/model.npz").read_bytes()[:500])
    for line, cause in [
        ("out renamed.csv --out z.npy", "lacks the columns 'c'"),
        ("out x.npy --out z.npy", "takes 3 columns"),
        ("cut.npz h.npy --out z.npy", "cut.npz is truncated"),
        ("h.npy out/model.npz --out z.npy", "not a dsreg model"),
        ("absent.npz h.npy --out z.npy", "no such file"),
        ("out h.npy --out z.txt", ".npy or .csv"),
        ("out h.npy --out x.npy", "--overwrite"),
    ]:
        assert_refused(dsreg("apply", *line.split()), cause)
    assert not list(Path().glob("z.*"))


@pytest.mark.parametrize("name", ["format1.npz", "format1-named.npz"])
def test_a_model_of_the_first_format_opens_whole(dsreg, lamps, name):
    """These files are never written again: they stand for the models that users have saved."""
    path = Path(__file__).with_name(name)
    with np.load(path) as archive:
        stored = dict(archive)
    header, model = json.loads(stored.pop("header").item()), DSReg.load(path)
    for attribute, value in (stored | header["attributes"] | header["parameters"]).items():
        np.testing.assert_equal(getattr(model, attribute), value)
    assert dsreg("apply", str(path), "h.npy", "--out", "z.npy").status == 0
    np.testing.assert_allclose(np.load("z.npy"), (lamps.h - stored["mean_"]) @ stored["components_"].T)
    h = pd.DataFrame(lamps.h, columns=stored.get("feature_names_in_"))
    assert f"{len(stored['components_'])} latents from 600 rows" in render_report(model, h, lamps.readings)


@pytest.mark.parametrize("name", ["run.npz", "run.h5", "run.pt"])
def test_arrays_that_stay_on_disk_serve_as_every_input(dsreg, lamps, name):
    arrays = {"h": lamps.h, "next": np.roll(lamps.h, 1, axis=0), "x": lamps.readings}
    np.savez_compressed("run.npz", **arrays)
    torch.save({key: torch.tensor(array).bfloat16() for key, array in arrays.items()}, "run.pt")
    if name == "run.h5":
        with pytest.importorskip("h5py").File(name, "w") as file:
            file.update(arrays)
    result = dsreg("fit", f"{name}:h", f"{name}:x", "--successors", f"{name}:next", "--out", "out")
    assert (result.status, result.err) == (0, "")
    assert dsreg("apply", "out", f"{name}:h", "--out", "z.npy").status == 0
    assert mcc(np.load("z.npy"), lamps.z) > 0.99
