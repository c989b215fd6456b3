"""docs/extending.md, followed to the letter."""

import re
import runpy
import shlex
import sys
from pathlib import Path

import pandas as pd

from dsreg.cli import main

PAGE = (Path(__file__).parents[2] / "docs/extending.md").read_text(encoding="utf-8")


def test_a_folder_of_ones_own_gives_a_table_and_a_figure(tmp_path, monkeypatch, new_process, dsreg_run):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("WANDB_MODE", "disabled")
    monkeypatch.setattr(sys, "path", [path for path in sys.path if path not in ("", ".")])
    (tmp_path / "my study (1)").mkdir()
    monkeypatch.chdir(tmp_path / "my study (1)")
    for name, text in re.findall(r'^```\w+ title="(.+?)"\n(.*?)^```', PAGE, re.DOTALL | re.MULTILINE):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    for line in "".join(re.findall(r"^```sh\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)).splitlines():
        match shlex.split(line):
            case ["python", script]:
                runpy.run_path(script)
            case ["dsreg", *arguments]:
                assert main([*arguments, *["workers=1"] * ("reproduce" in arguments)]) == 0
            case ["dsreg-run", *arguments]:
                assert dsreg_run(*arguments) == 0
            case unknown:
                raise AssertionError(unknown)

    assert all(Path("results/slow", name).exists() for name in re.findall(r"`(slow\w*\.(?:md|tex|csv|png|pdf))`", PAGE))
    for text in (Path(f"results/slow/slow.{suffix}").read_text(encoding="utf-8") for suffix in ("md", "tex")):
        assert all(name in text for name in ("Slow features", "DSReg", "PCA", "Varimax", "FastICA"))
        assert "Benchmark: Drifting ring. Encoder: Stored embedding. Fitted on 500 to 4,000 rows" in text
    mcc = pd.read_csv("results/slow/slow.csv").query("samples_fit == 4000").set_index("method")["mean"]
    assert mcc["pca"] < 0.85 < mcc["slowness"] and mcc["dsreg_auto"] > 0.98

    (rows,) = map(pd.read_csv, Path("outputs").glob("*/runs.csv"))
    worst = rows.query("benchmark == 'ring' and metric == 'worst_factor'").groupby("method")["value"].mean()
    assert worst["slowness"] < 0.9 < 0.99 < worst["dsreg_auto"]
