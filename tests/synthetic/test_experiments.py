import pandas as pd
import pytest

from dsreg.cli import main
from dsreg.experiments.exhibits.claims import SAME_DIRECTION, claims_of


def test_figure11_checks_the_guarantee_and_its_control(tmp_path):
    grid = ["probes.stability.thresholds=[0.002,0.6]", "probes.stability.errors=[0.001,0.5]"]
    overrides = ["seed=1000", "benchmark.n_latents=4", *grid, "hydra.launcher.n_jobs=1"]
    assert main(["reproduce", "figure11", *overrides, "--out", str(tmp_path)]) == 0
    caption = (tmp_path / "figure11" / "figure11.md").read_text(encoding="utf-8")
    assert "Of 1 guaranteed fits, the count succeeds in 1 and ℓ1 in 1" in caption
    assert "check trips in 1 of 1 runs" in caption
    rows = pd.read_csv(tmp_path / "figure11" / "runs.csv")
    guarantee, *_, control = (claim.judge(rows, set()).verdict for claim in claims_of("figure11"))
    assert guarantee == control == SAME_DIRECTION
    assert rows.query("method == 'exact_l1' and metric == 'agreement'")["value"].tolist() == [1]


def test_table5_sets_the_latent_only_rotations_beside_dsreg_and_the_oracle(tmp_path):
    overrides = ["seed=1000", "benchmark=diverse", "samples.fit=3000", "hydra.launcher.n_jobs=1"]
    assert main(["reproduce", "table5", *overrides, "--out", str(tmp_path)]) == 0
    table = pd.read_csv(tmp_path / "table5" / "table5.csv").set_index(["metric", "method"])
    mcc = pd.read_csv(tmp_path / "table5" / "table5_2.csv").set_index(["metric", "method"]).loc["mcc", "mean"]
    assert mcc[["lejepa", "pca", "varimax", "fastica"]].max() < 0.8
    assert mcc[["exact_l1", "dsreg_paper", "dsreg_auto", "oracle"]].min() > 0.99
    assert table.loc["dense_r2", "mean"].min() == pytest.approx(1)
    assert table.loc[("mcc", "exact_l1"), "paper"] == 0.9
