import pandas as pd
import pytest

from dsreg.cli import main


def test_the_ablation_shows_that_dsreg_finds_the_cameras_axes(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    few = ["benchmark=tworoom", "benchmark.camera=top,rolled", "dsreg.pool=4,8", "dsreg.whiten=false", "seed=0"]
    arguments = ["methods=[lejepa,dsreg_paper,oracle]", "hydra.launcher.n_jobs=1", "--out", str(tmp_path)]
    assert main(["reproduce", "ablation", *few, *arguments]) == 0
    table = pd.read_csv(tmp_path / "ablation" / "ablation.csv").fillna({"setting": ""})
    assert set(zip(table["camera"], table["pool"], table["setting"], strict=True)) == {
        ("top", 4, "Table 6"),
        ("top", 8, "first tried"),
        ("rolled", 4, ""),
        ("rolled", 8, ""),
    }
    mean = table[table["pool"] == 4].set_index(["camera", "method", "metric"])["mean"]
    assert mean["top", "dsreg_paper", "mcc"] > 0.98
    assert mean["rolled", "dsreg_paper", "mcc"] == pytest.approx(3**0.5 / 2, abs=0.03)  # cos 30°
    errors = mean["top"].xs("sparse_error", level="metric")
    oracle = pd.read_csv(tmp_path / "ablation" / "runs.csv").query("method == 'oracle' and metric == 'sparse_error'")
    assert errors["dsreg_paper"] == pytest.approx(oracle["value"].mean(), abs=0.05)
    assert errors["dsreg_paper"] < errors["lejepa"] / 2
