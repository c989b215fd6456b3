"""What the first release stored still opens. The rows of Table 6 are cut to two seeds."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from hydra.utils import get_method

from dsreg.cli import main
from dsreg.experiments.exhibits.rows import rows_of
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.run.records import read_record

RELEASE = Path(__file__).parent / "release"


def test_a_results_folder_is_redrawn_and_its_rows_are_left_alone(tmp_path):
    out = shutil.copytree(RELEASE / "results", tmp_path / "results")
    assert main(["report", "--out", str(out)]) == 0
    rows = Study(out / "table6").rows.query("benchmark == 'pusht' and method == 'lejepa' and metric == 'mcc'")
    assert f"{rows['value'].mean():.3f}" in (out / "table6" / "table6.md").read_text(encoding="utf-8")
    for path in (RELEASE / "results" / "table6").iterdir():
        assert (out / "table6" / path.name).read_bytes() == path.read_bytes()


def test_a_report_that_is_not_named_after_its_experiment_is_found():
    assert get_method(Study(RELEASE / "auto").manifest["report"]).__module__.endswith(".auto")


def test_a_run_record_gives_the_rows_that_it_gave_then():
    rows = rows_of([read_record(RELEASE / "record.json")], [])
    pd.testing.assert_frame_equal(rows, pd.read_csv(RELEASE / "runs.csv"), atol=1e-6)


def test_a_record_of_a_later_format_is_refused(tmp_path):
    (tmp_path / "record.json").write_text('{"format_version": 99}')
    with pytest.raises(ValueError, match="upgrade dsreg"):
        read_record(tmp_path / "record.json")


def test_figure_12_of_the_first_release_is_redrawn_without_panels(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[2] / "results" / "figure12", tmp_path / "figure12")
    rows = pd.read_csv(folder / "runs.csv").query("panel == 'earlier'").drop(columns="panel")
    auto = rows[rows["method"] == "dsreg_paper"].assign(method="dsreg_auto")
    pd.concat([rows, auto]).to_csv(folder / "runs.csv", index=False)
    assert main(["report", "--out", str(folder)]) == 0
    assert (folder / "figure12.png").exists() and "Diverse" in (folder / "figure12_2.tex").read_text(encoding="utf-8")
