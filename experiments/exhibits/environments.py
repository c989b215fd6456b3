"""Table 6, Figure 4, and the experiments behind their settings."""

import numpy as np
import pandas as pd

from dsreg.experiments.exhibits.labels import CONTROLS, PAIR, label
from dsreg.experiments.exhibits.plots import Plate, bars, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, ordered, pivot

TUNED = "The cameras and the pooling were chosen after seeing results."
DYNAMICS = ["control_success", "rollout_r2", "surprise_auroc"]
STILL = '"Nothing moves" predicts no change, and in control runs a random plan.'
WORKS = 0.8  # the control success that the true basis must reach for the probe to count as working


def table6(study: Study) -> list[Table]:
    rows = study.rows
    lead = pivot(
        study,
        ordered(rows, metric=["retrieval_cost", "sparse_error"], method=PAIR),
        ["benchmark"],
        ["metric", "method"],
        f"Dense against sparse use in three environments, with h = Qz. {TUNED}",
        "The paper gives no formula for either column, so its values compare in direction only. No rotation can change "
        "the retrieval cost, or the dense R² of 1. PushT's state is its pose. `dsreg reproduce ablation` varies the "
        "cameras and the pooling, on which recovery depends.",
        digits=2,
    )
    methods = ["lejepa", "pca", "varimax", *CONTROLS]
    controls = pivot(
        study,
        ordered(rows, metric=["mcc", "sparse_error"], method=methods),
        ["method"],
        ["metric", "benchmark"],
        "Baselines, the shuffled control and our auto on the same runs.",
        "The states are not Gaussian, as the theory would have them, so FastICA and the shuffled control also gain. "
        "What the frames add is the gap to the shuffled row.",
        sd=False,
        published=None,
    )
    return [lead, controls]


def _by_setting(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of Figure 4's own setting, and those of the first one."""
    if "panel" not in rows:  # as the first release stored them
        rows = rows[rows["frames"] != 2].assign(panel=rows["state"].map({"pose": "earlier"}))
    return rows[rows["panel"] != "earlier"], rows[rows["panel"] == "earlier"]


def _noises(rows: pd.DataFrame) -> str:
    if "action_noise" not in rows:
        return ""
    noises = ", ".join(f"{label(name)} {sd:g}" for name, sd in rows.groupby("benchmark")["action_noise"].max().items())
    return (
        f"The action noise ({noises}) was chosen after the first setting, shown last, had left little gap: "
        "it is the least at which control works in the true basis on other seeds (`dsreg reproduce action_noise`). "
    )


def figure4(study: Study) -> list[Plate | Table]:
    rows, earlier = _by_setting(study.rows)
    pair = ordered(rows, method=PAIR)
    figure, axes = panels(3, 2, size=(4, 3))
    for ax, world in zip(axes[:3], ["tworoom", "pusht", "fetchslide"], strict=True):
        edits = select(pair, benchmark=world, metric=["edit_success", "compositional_success"])
        bars(ax, edits.assign(edit=np.where(edits["metric"] == "edit_success", "one factor", "two factors")), x="edit")
        ax.set(title=f"Editing: {label(world)}", ylabel="Success", ylim=(0, 1.03))
    for ax, metric, name in zip(axes[3:], DYNAMICS, ["Control", "Rollout", "Surprise"], strict=True):
        bars(ax, select(pair, benchmark="pusht", metric=metric), from_zero=metric != "surprise_auroc")
        ax.set_title(f"{name}: PushT")
    shared_legend(figure)
    lead = Plate(
        figure,
        f"Six probes of sparse use, with h = Qz. Higher is better; dots are the {rows['seed'].nunique()} seeds.",
        f"PushT's state includes the agent's velocity. {_noises(rows)}{TUNED}",
    )
    methods = ["nothing_moves", "lejepa", *CONTROLS]
    controls = pivot(
        study,
        ordered(rows, metric=["mcc", "edit_success", *DYNAMICS], method=methods),
        ["benchmark", "method"],
        ["metric"],
        "Each probe in each environment, with controls.",
        STILL,
        sd=False,
        reference="lejepa",
    )
    before, axes = panels(3, size=(4, 3.6))
    for ax, metric in zip(axes, DYNAMICS, strict=True):
        shown = ordered(earlier, metric=[metric], method=[*PAIR, "oracle"])
        bars(ax, shown, x="state", from_zero=metric != "surprise_auroc")
    shared_legend(before)
    caption = "The first setting: PushT with an action noise of 0.1, by the state that h holds. Dots are seeds."
    notes = "The true basis, which is the oracle's, gains little here, so no rotation can gain much."
    return [lead, controls] + [Plate(before, caption, notes)] * bool(len(earlier))


def action_noise(study: Study) -> Table:
    success = select(study.rows, method="oracle", metric="control_success")
    means = success.groupby(["benchmark", "action_noise"], sort=False)["value"].mean().reset_index()
    least = means[means["value"] >= WORKS].groupby("benchmark")["action_noise"].min()
    chosen = ", ".join(f"{label(name)} {least.get(name, 'none')}" for name in means["benchmark"].unique())
    return pivot(
        study,
        ordered(study.rows, metric=DYNAMICS, method=["oracle"]),
        ["benchmark", "action_noise"],
        ["metric"],
        "The choice of Figure 4's action noise, from the probes in the true basis on seeds that no figure reports.",
        f"The least noise at which control succeeds in {WORKS:.0%} of queries: {chosen}. No fitted rotation takes "
        "part in the choice. PushT's grid was extended beyond 0.5 when no smaller noise reached that share.",
    )


def ablation(study: Study) -> Table:
    rows = study.rows
    first_camera = np.where(rows["benchmark"] == "fetchslide", "front", "top")
    named = {
        "whitened": rows["whiten"],
        "Table 6": (rows["camera"] == "top") & (rows["pool"] == 4),
        "first tried": (rows["camera"] == first_camera) & (rows["pool"] == 8),
    }
    rows = rows.assign(setting=np.select(list(named.values()), list(named), ""))
    return pivot(
        study,
        ordered(rows, metric=["mcc", "sparse_error"], method=[*PAIR, "dsreg_auto"]),
        ["benchmark", "camera", "pool", "setting"],
        ["metric", "method"],
        "Recovery under other cameras and pooling grids, with h = Qz. Pool is the side of the grid.",
        '"First tried" is the camera and pooling that were fixed before any result. Those lines are not untuned: they '
        "keep the other choices that followed results, such as PushT's centre of gravity and the numbers of frames.",
        sd=False,
    )
