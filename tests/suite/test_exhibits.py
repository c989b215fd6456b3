"""Tables and figures as a reader meets them: in the terminal, on their page, and in a paper."""

import json
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.image import imread

from dsreg.experiments.exhibits.drawing import draw
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, comparison, pivot, statistics

RESULTS = Path(__file__).parents[2] / "results"


def copied(name, root):
    return Study(shutil.copytree(RESULTS / name, root / name))


def scores(**values):
    parts = [{"method": method, "value": value, "seed": range(len(value))} for method, value in values.items()]
    return pd.concat([pd.DataFrame({"benchmark": "world", "metric": "mcc"} | part) for part in parts])


def test_table6_prints_the_papers_three_rows_and_then_the_controls_within_100_columns(tmp_path):
    text = draw(copied("table6", tmp_path))
    _, _, lead, _, controls, _ = text.split("\n\n")
    assert [line.split()[0] for line in lead.splitlines()[3:]] == ["TwoRoom", "PushT", "FetchSlide"]
    assert all(f"({published})" in lead for published in ("0.81", "0.58", "1.10", "0.85"))
    assert all(name in controls for name in ("PCA", "Varimax", "FastICA", "x shuffled", "Auto (ours)"))
    assert max(map(len, text.splitlines()[:-1])) <= 100  # the last line is a path


def test_the_best_is_bold_by_the_metrics_direction_and_never_the_oracle(tmp_path):
    rows = scores(a=[0.5], b=[0.9], oracle=[1.0])
    rows = pd.concat([rows, rows.assign(metric="error"), rows.assign(metric="dense_r2", value=1.0)])
    table = pivot(Study(tmp_path), rows, ["method"], ["metric"], "A toy.")
    assert {(table.shown["Method"][line], column) for line, column in table.bold} == {("B", "MCC ↑"), ("A", "Error ↓")}


def test_wins_are_paired_and_settings_are_never_averaged_together(tmp_path):
    rows = scores(ours=[0.2, 0.6, 0.9], other=[0.1, 0.7, 0.8])
    assert statistics(rows, ["benchmark"], "other").set_index("method").loc["ours", "wins"] == 2
    with pytest.raises(ValueError, match="different settings"):
        comparison(Study(tmp_path), ["mcc"], "A toy.", rows=pd.concat([rows.assign(width=8), rows.assign(width=16)]))


def own_report(study):
    return Table(pd.DataFrame({"Name": ["[a]|<b>*_&%"], "Runs": [len(study.rows)]}), study.rows, "Mine.")


def test_a_users_own_table_is_drawn_with_its_text_intact_and_replaces_the_older_files(tmp_path):
    study = copied("table6", tmp_path)
    manifest = study.folder / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"report": f"{__name__}.own_report"}))
    (study.folder / "table6.notes.txt").write_text("mine")
    draw(study)
    assert {path.name for path in study.folder.glob("table6*")} == {
        f"table6.{end}" for end in ("md", "tex", "csv", "notes.txt")
    }
    assert r"| [a]\|&lt;b>\*_&% |" in (study.folder / "table6.md").read_text(encoding="utf-8")
    assert r"*\_\&\% & " in (study.folder / "table6.tex").read_text(encoding="utf-8")


def test_a_figure_has_the_texts_width_and_embeds_its_fonts_as_truetype(tmp_path):
    study = copied("figure9", tmp_path)
    draw(study)
    pdf = (study.folder / "figure9.pdf").read_bytes()
    assert b"/MediaBox [ 0 0 396 " in pdf  # 5.5 inches
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf
    assert imread(study.folder / "figure9.png").std() > 0


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_committed_tables_compile_and_fit_the_text_without_shrinking(tmp_path):
    preamble = r"""\documentclass{article}\usepackage{times,booktabs,graphicx}\setlength{\textwidth}{5.5in}
\renewcommand{\resizebox}[3]{#3}\begin{document}"""
    tables = [path.read_text(encoding="utf-8") + r"\clearpage" for path in RESULTS.glob("*/*.tex")]
    (tmp_path / "all.tex").write_text("\n".join([preamble, *tables, r"\end{document}"]), encoding="utf-8")
    log = subprocess.run(
        ["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True, check=True
    ).stdout
    assert len(tables) >= 7 and b"Overfull" not in log
