"""Verdicts follow from the stored rows and the rules beside the paper's values."""

import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.stats import ortho_group

from dsreg.experiments.exhibits.claims import CONTROL_TOO, HOLDS, NOT_REPRODUCED, Claim, claims_of
from dsreg.experiments.exhibits.labels import lower_is_better
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.scorecard import write_scorecard
from dsreg.experiments.exhibits.study import Study, experiment_names, stored_studies
from dsreg.experiments.exhibits.verdicts import findings

RESULTS = Path(__file__).parents[2] / "results"
PAPERS = [*(f"table{i}" for i in range(1, 8)), *(f"figure{i}" for i in range(3, 19))]
OURS, OTHER, CONTROL = {"method": "ours", "metric": "mcc"}, {"method": "other"}, {"method": "control"}


def rows(ours, other=0.5, control=0.5, width=8):
    jitter = np.linspace(-0.002, 0.002, 5)
    values = {"ours": ours + jitter, "other": other - jitter, "control": control - jitter}
    common = {"benchmark": "world", "seed": range(5), "metric": "mcc", "n_latents": width}
    return pd.concat([pd.DataFrame(common | {"method": name, "value": value}) for name, value in values.items()])


@pytest.mark.parametrize(
    ("rule", "verdicts"),
    [
        (
            {"rule": "value", "paper": 0.9, "tolerance": 0.01},
            {0.95: "exceeded", 0.895: "reproduced", 0.88: "not reproduced"},
        ),
        ({"rule": "value", "paper": 0.9, "better": "lower"}, {0.8: "exceeded", 0.95: "not reproduced"}),
        (
            {"rule": "value", "paper": 0.9, "tolerance": 0.01, "better": "neither"},
            {0.9: "reproduced", 0.95: "not reproduced"},
        ),
        ({"rule": "value", "paper": 0.9, "comparable": False}, {0.95: "same direction", 0.8: "not reproduced"}),
        (
            {"rule": "value", "against": OTHER, "tolerance": 0.5, "relative": True},
            {0.3: "reproduced", 0.2: "not reproduced"},
        ),
        ({"rule": "bound", "paper": 0.9}, {0.95: "reproduced", 0.901: "not reproduced"}),
        ({"rule": "beats", "against": OTHER}, {0.6: "reproduced", 0.501: "not reproduced"}),
        ({"rule": "wins", "against": OTHER, "share": 0.8}, {0.503: "reproduced", 0.501: "not reproduced"}),
        ({"rule": "matches", "against": OTHER, "tolerance": 0.01}, {0.505: "reproduced", 0.6: "not reproduced"}),
    ],
)
def test_each_rule_gives_each_of_its_verdicts(rule, verdicts):
    assert {value: Claim(OURS, **rule).judge(rows(value), set()).verdict for value in verdicts} == verdicts


def test_a_control_must_be_outdone_and_must_miss_the_bar():
    def verdicts(**rule):
        claim = Claim(OURS, control=CONTROL, lead=0.01, **rule)
        return [claim.judge(rows(0.99, control=control), set()).verdict for control in (0.6, 0.95, 0.985)]

    assert verdicts(rule="beats", against=OTHER) == ["reproduced", "reproduced", CONTROL_TOO]
    assert verdicts(rule="bound", paper=0.9) == ["reproduced", CONTROL_TOO, CONTROL_TOO]


def test_the_worst_setting_decides_unless_pooled_and_each_has_its_own_published_value():
    both = pd.concat([rows(0.99), rows(0.7, width=16)])
    finding = Claim(OURS, 0.8, rule="bound").judge(both, set())
    assert (finding.verdict, finding.ours.mean) == ("not reproduced", pytest.approx(0.7))
    assert Claim(OURS, 0.8, rule="bound", pooled=True).judge(both, set()).verdict == "reproduced"
    assert Claim(OURS | {"n_latents": [8, 16]}, [0.9, 0.6], rule="bound").judge(both, set()).verdict == "reproduced"
    assert Claim(OURS | {"n_latents": [16, 8]}, [0.9, 0.6], rule="bound").judge(both, set()).paper == 0.9


def test_stand_ins_and_missing_rows_are_named():
    claim = Claim(OURS, 0.9, rule="bound")
    assert claim.judge(rows(0.99), {"world"}).verdict == "same direction"
    assert claim.judge(rows(0.99).assign(metric="dci"), set()).verdict == "not run"
    assert claim.judge(rows(np.nan), set()).verdict == "not reproduced"
    assert Claim(OURS | {"unswept": 1}, 0.9, rule="bound").judge(rows(0.99), set()).verdict == "not run"


@pytest.mark.parametrize(
    "entry",
    [{"rule": "best"}, {"rule": "beats"}, {"paper": [0.9, 0.8]}, {"rule": "beats", "against": OTHER, "pooled": True}],
)
def test_an_entry_that_cannot_be_judged_is_refused(entry):
    with pytest.raises(ValueError, match="The claim on"):
        Claim(OURS, **entry)


@cache
def random_mcc(n_latents, seed):
    rotation = np.abs(ortho_group.rvs(n_latents, random_state=seed))
    return rotation[linear_sum_assignment(rotation, maximize=True)].mean()


def at_random(chosen, stored):
    """The scores of LeJEPA's chance rotation in the same runs; where a run has none, the MCC of a new one."""
    run = [column for column in stored if column not in ("method", "value")]
    unrotated = chosen[run].merge(select(stored, method="lejepa"), how="left")["value"]
    sizes = chosen["n_latents"] if "n_latents" in chosen else [16] * len(chosen)
    if unrotated.isna().any():
        assert set(chosen["metric"]) == {"mcc"}
        return [random_mcc(int(size), seed) for size, seed in zip(sizes, chosen["seed"], strict=True)]
    return unrotated.to_numpy()


def contrary(claim, chosen, stored):
    """What the claim's rows would be if it were false."""
    metric = chosen["metric"].iloc[0]
    if metric in ("step_ms", "peak_gb"):  # ten times as costly, or as cheap
        return chosen["value"] * (10 if claim.better == "lower" else 0.1)
    if metric == "dense_r2":  # the encoder loses half of the state
        return chosen["value"] / 2
    if claim.better == "lower" and not lower_is_better(metric):  # what is said to fail succeeds
        return 1.0
    if "success[" in metric or metric == "guaranteed_success":  # a random rotation is near no signed permutation
        return 0.0
    return at_random(chosen, stored)


@pytest.mark.parametrize("name", PAPERS)
def test_each_claim_that_holds_fails_on_contrary_rows_and_each_other_one_gives_its_cause(name):
    study = Study(RESULTS / name)
    judged = findings(study)
    assert any(claim.section for claim, _ in judged)
    for claim, finding in judged:
        assert bool(claim.cause) == (finding.verdict not in HOLDS), claim.claim
        if finding.verdict in (*HOLDS, CONTROL_TOO):
            changed, chosen = study.rows.copy(), select(study.rows, **claim.where)
            changed.loc[chosen.index, "value"] = contrary(claim, chosen, study.rows)
            assert claim.judge(changed, set()).verdict == NOT_REPRODUCED, claim.claim


def test_none_of_the_papers_claims_counts_as_run_under_its_protocol():
    """Each has a world, an encoder, a formula or data of ours, so none may be called reproduced or exceeded."""
    assert not [claim.claim for name in PAPERS for claim in claims_of(name) if claim.section and claim.comparable]


def test_the_committed_scorecard_is_that_of_the_committed_full_runs(tmp_path):
    copy = shutil.copytree(RESULTS, tmp_path / "results", ignore=shutil.ignore_patterns("*.png", "*.pdf"))
    write_scorecard(copy)
    assert (copy / "README.md").read_bytes() == (RESULTS / "README.md").read_bytes()
    assert [study.name for study in stored_studies(copy) if not study.changes] == experiment_names()
