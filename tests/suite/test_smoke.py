"""Every config composes, and every experiment runs from end to end."""

from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from hydra import compose, initialize_config_module
from hydra.utils import get_object
from omegaconf import OmegaConf

from dsreg.cli import main
from dsreg.experiments.exhibits.study import experiment_names, stored_studies
from dsreg.experiments.run.settings import substance, texts
from dsreg.experiments.sweep.app import CONFIG_MODULE

GROUPS = sorted(path.name for path in files(CONFIG_MODULE).iterdir() if path.is_dir() and path.name[0] != "_")


@pytest.mark.parametrize("group", [group for group in GROUPS if group != "claims"])
def test_every_config_composes_and_names_code_that_exists(group):
    names = [path.stem for path in (files(CONFIG_MODULE) / group).glob("*.yaml")]
    assert names
    with initialize_config_module(CONFIG_MODULE):
        for name in set(names) - {"ray"}:  # an extra, with a test of its own
            overrides = [f"{group}=[{name}]" if group in ("methods", "probes") else f"{group}={name}"]
            config = OmegaConf.to_container(compose("config", overrides), resolve=True, throw_on_missing=True)
            assert all(callable(get_object(target)) for target in texts(substance(config), "_target_"))


def test_every_experiment_runs_and_is_drawn(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("WANDB_MODE", "disabled")
    out = tmp_path / "results"
    assert main(["reproduce", "all", "preset=smoke", "hydra.launcher.n_jobs=1", "--out", str(out)]) == 0
    studies = stored_studies(out)
    assert [study.name for study in studies] == experiment_names()
    for study in studies:
        assert len(study.rows) and np.isfinite(study.rows["value"]).all(), study.name
        made = {path.suffix for path in study.folder.glob(f"{study.name}.*")}
        assert made in ({".md", ".tex", ".csv"}, {".md", ".png", ".pdf"}), study.name
        assert "not the full protocol" in (study.folder / f"{study.name}.md").read_text(encoding="utf-8")
    # Smoke-sized encoders learn next to nothing, but with h = Qz even 600 rows must give the factors of an easy world.
    rows = pd.concat(study.rows for study in studies).query("metric == 'mcc'")
    assert rows["value"].between(0, 1.001).all()
    easy = rows[rows["benchmark"].isin(["diverse", "nested", "tworoom"])].groupby("method")["value"]
    assert easy.max()["lejepa"] < 0.8 and easy.median()[["exact_l1", "dsreg_paper", "dsreg_auto"]].min() > 0.98
    assert (out / "README.md").read_text(encoding="utf-8").count("Not the full protocol.") == len(studies)
