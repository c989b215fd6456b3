"""Verdicts follow from the stored rows and the rules beside the paper's values."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dsreg.experiments.exhibits.claims import Claim, claims_of
from dsreg.experiments.exhibits.flags import flagged
from dsreg.experiments.exhibits.scorecard import findings, write_scorecard
from dsreg.experiments.exhibits.study import Study, experiment_names, stored_studies
from dsreg.experiments.exhibits.tables import statistics

RESULTS = Path(__file__).parents[2] / "results"
OURS = {"method": "ours", "metric": "mcc"}


def rows(ours, other=0.5, width=8):
    jitter = np.linspace(-0.002, 0.002, 5)
    parts = [{"method": "ours", "value": ours + jitter}, {"method": "other", "value": other - jitter}]
    common = {"benchmark": "world", "seed": range(5), "metric": "mcc", "n_latents": width}
    return pd.concat([pd.DataFrame(common | part) for part in parts])


@pytest.mark.parametrize(
    ("rule", "verdicts"),
    [
        (
            {"rule": "value", "paper": 0.9, "tolerance": 0.01},
            {0.95: "exceeded", 0.895: "reproduced", 0.88: "not reproduced"},
        ),
        (
            {"rule": "value", "paper": 0.9, "tolerance": 0.01, "better": "lower"},
            {0.8: "exceeded", 0.95: "not reproduced"},
        ),
        (
            {"rule": "value", "paper": 0.9, "tolerance": 0.01, "better": "neither"},
            {0.9: "reproduced", 0.95: "not reproduced"},
        ),
        ({"rule": "value", "paper": 0.9, "comparable": False}, {0.95: "same direction", 0.8: "not reproduced"}),
        ({"rule": "bound", "paper": 0.9}, {0.95: "reproduced", 0.89: "not reproduced"}),
        ({"rule": "beats", "against": {"method": "other"}}, {0.6: "reproduced", 0.501: "not reproduced"}),
        (
            {"rule": "matches", "against": {"method": "other"}, "tolerance": 0.01},
            {0.505: "reproduced", 0.6: "not reproduced"},
        ),
    ],
)
def test_each_rule_gives_each_of_its_verdicts(rule, verdicts):
    assert {value: Claim(OURS, **rule).judge(rows(value), set()).verdict for value in verdicts} == verdicts


def test_the_worst_setting_decides_and_stand_ins_and_missing_rows_are_named():
    claim = Claim(OURS, 0.9, rule="bound")
    finding = claim.judge(pd.concat([rows(0.99), rows(0.7, width=16)]), set())
    assert (finding.verdict, finding.ours.mean) == ("not reproduced", pytest.approx(0.7))
    assert claim.judge(rows(0.99), {"world"}).verdict == "same direction"
    assert claim.judge(rows(0.99).assign(metric="dci"), set()).verdict == "not run"
    assert claim.judge(rows(np.nan), set()).verdict == "not reproduced"


def test_wins_are_paired_and_settings_are_never_averaged_together():
    assert statistics(rows(0.501), ["benchmark"], "other").set_index("method").loc["ours", "wins"] == 3
    with pytest.raises(ValueError, match="different settings"):
        statistics(pd.concat([rows(0.9), rows(0.7, width=16)]), ["benchmark"])


def test_flags_are_summed_over_seeds_without_the_identical_pairs():
    counts = pd.DataFrame({"method": "dsreg_auto", "metric": ["n_wrong", "n_wrong_flagged"], "value": [3, 2]})
    stored = pd.concat([counts.assign(benchmark=name) for name in ("chain", "chain", "identical")])
    assert (flagged(stored, "wrong"), flagged(stored, "right")) == ((4, 6), (0, 0))


def test_a_worsened_result_changes_its_verdict(tmp_path):
    folder = shutil.copytree(RESULTS / "table6", tmp_path / "table6")

    def failed():
        return {claim.claim for claim, found in findings("table6", Study(folder)) if found.verdict == "not reproduced"}

    before, stored = failed(), pd.read_csv(folder / "runs.csv")
    stored.loc[
        stored.eval("benchmark == 'pusht' and method == 'dsreg_paper' and metric == 'sparse_error'"), "value"
    ] = 9
    stored.to_csv(folder / "runs.csv", index=False)
    (lost,) = failed() - before
    assert "PushT" in lost


def test_the_committed_scorecard_is_that_of_the_committed_full_runs(tmp_path):
    copy = shutil.copytree(RESULTS, tmp_path / "results")
    write_scorecard(copy)
    assert (copy / "README.md").read_bytes() == (RESULTS / "README.md").read_bytes()
    assert [study.name for study in stored_studies(copy) if not study.changes] == experiment_names()


def test_each_table_and_figure_of_the_paper_has_a_claim():
    for name in [*(f"table{i}" for i in range(1, 8)), *(f"figure{i}" for i in range(3, 19))]:
        assert name in experiment_names()
        assert any(claim.rule and claim.claim for claim in claims_of(name)), name
