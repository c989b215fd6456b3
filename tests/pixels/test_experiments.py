import pandas as pd
import pytest

from dsreg.cli import main
from dsreg.experiments.exhibits.grids import entries


@pytest.fixture
def reproduce(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def run(name, *overrides):
        assert (
            main(["reproduce", name, "preset=smoke", *overrides, "hydra.launcher.n_jobs=1", "--out", str(tmp_path)])
            == 0
        )
        return pd.read_csv(tmp_path / name / "runs.csv"), (tmp_path / name / f"{name}.md").read_text(encoding="utf-8")

    return run


def test_with_a_perfect_embedding_each_sweep_moves_its_own_coordinate_alone(reproduce):
    rows, caption = reproduce("figure16", "encoder=orbit", "dsreg.whiten=false", "methods=[lejepa,oracle]")
    spread = entries(rows, "response", "factor", "level", "slot").groupby(["method", "factor", "slot"])["value"].std()
    own = spread.index.get_level_values("factor") == spread.index.get_level_values("slot")
    assert spread[own]["oracle"].min() > 0.8
    assert spread[~own]["oracle"].max() < 1e-3 < 0.3 < spread[~own]["lejepa"].max()
    diagonal = entries(rows, "correlation", "factor", "slot").query("factor == slot").groupby("method")["value"].mean()
    assert diagonal.to_dict() == pytest.approx(rows.query("metric == 'mcc'").set_index("method")["value"].to_dict())
    selectivity = rows.query("metric == 'selectivity'").set_index("method")["value"]
    assert selectivity["lejepa"] < 0.7 < 0.999 < selectivity["oracle"]
    assert "stand-in" in caption


def test_figure_18_keeps_its_encoders_apart_and_shows_reconstructions(reproduce, tmp_path):
    rows, caption = reproduce("figure18")
    methods = rows.query("metric == 'mcc'").groupby("encoder")["method"].agg(set)
    assert methods["dsprites_lejepa"] ^ methods["dsprites_wide"] == {"lejepa", "unrotated"}
    assert {"fastica", "dsreg_shuffled", "dsreg_paper", "dsreg_auto"} < methods["dsprites_wide"]
    assert methods["dsprites_beta_tcvae"] == {"beta_tcvae"}
    assert {path.stem for path in (tmp_path / "figure18" / "pictures").iterdir()} == {
        "frames",
        "beta_vae",
        "beta_tcvae",
    }
    assert "Mann–Whitney" in caption and "CPU seconds" in caption
