"""Table 6, Figure 4 and the ablation of their setting."""

from dataclasses import replace

import numpy as np

from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.plots import Plate, bars, panels, shared_legend
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, comparison, wins

TUNED = (
    "The setting (cameras from above, 4 × 4 pooling, no whitening) was chosen after seeing results, and recovery "
    "depends on it; the ablation (make reproduce-ablation) has the untuned result."
)


def table6(study: Study) -> Table:
    return comparison(
        study,
        ["mcc", "dense_r2", "retrieval_cost", "sparse_error"],
        f"Three simulated environments with h = Qz, scored on held-out episodes; PushT's state is its pose. {TUNED} "
        "The states are not Gaussian, as the theory would have them, so FastICA and DSReg with shuffled frames also "
        "gain; what the frames add is the gap to the shuffled row. FastICA whitens, so it is no rotation of h. "
        "The paper gives no formula for retrieval cost or sparse error, so its values compare in direction only.",
    )


def _variant(state: str, frames: float) -> str:
    return f"{state}\n({frames:g} frame{'s' * int(frames > 1)})"


def figure4(study: Study) -> Plate:
    rows, pusht = study.rows, select(study.rows, benchmark="pusht")
    pose = select(pusht, state="pose", frames=1)
    pusht = pusht.assign(variant=[_variant(*pair) for pair in zip(pusht["state"], pusht["frames"], strict=True)])
    figure, axes = panels(4, 2, size=(3.4, 2.7))
    edits = {
        "Editing: TwoRoom": select(rows, benchmark="tworoom", metric="edit_success"),
        "Editing: PushT": select(pose, metric="edit_success"),
        "Editing: PushT, two factors": select(pose, metric="compositional_success"),
        "Editing: FetchSlide": select(rows, benchmark="fetchslide", metric="edit_success"),
    }
    for ax, (title, shown) in zip(axes[:4], edits.items(), strict=True):
        bars(ax, shown)
        ax.set(title=title, ylabel="Edit success", ylim=(0, 1.03))
    dynamics = {"Control": "control_success", "Rollout": "rollout_r2", "Surprise": "surprise_auroc", "Recovery": "mcc"}
    for ax, (title, metric) in zip(axes[4:], dynamics.items(), strict=True):
        shown = select(pusht, metric=metric)
        bars(ax, shown, x="variant")
        ax.set_title(f"{title}: PushT")
        if metric == "surprise_auroc" and len(shown):
            ax.set_ylim(np.floor(shown["value"].min() * 50 - 0.5) / 50, 1)
    shared_legend(figure)
    return Plate(
        figure,
        f"The sparse-use probes on h = Qz; higher is better. Bars are means and dots are the {rows['seed'].nunique()} "
        "seeds. Above: edits, with PushT's pose as its state. Below: the capped dynamics model on the pose, on the "
        "full state with the agent's velocity, and on that with two consecutive frames as the observation; the last "
        'panel shows how well each state was recovered. "Nothing moves" predicts no change, and in '
        f"control runs a random plan. The AUROC axis does not start at zero. {TUNED} Seeds on which DSReg "
        f"(paper) beats LeJEPA in control, rollout and surprise: {wins(pusht, 'variant', [*dynamics.values()][:3])}.",
    )


def ablation(study: Study) -> Table:
    rows = study.rows
    untuned_camera = np.where(rows["benchmark"] == "fetchslide", "front", "top")
    plain = ~rows["whiten"]
    setting = np.select(
        [
            plain & (rows["camera"] == "top") & (rows["pool"] == 4),
            plain & (rows["camera"] == untuned_camera) & (rows["pool"] == 8),
            ~plain,
        ],
        ["Table 6", "untuned", "whitened"],
        "",
    )
    table = comparison(
        study,
        ["mcc", "sparse_error"],
        "Recovery under other cameras and pooling grids (Pool is the grid's side), with h = Qz. Table 6's setting was "
        "chosen after seeing results; the untuned one was fixed before any. LeJEPA and the oracle do not depend on "
        "camera or pooling, so they are shown only for the named settings. To save time, each setting has "
        f"{rows['seed'].nunique()} seeds where Table 6 has 10.",
        by=["benchmark", "camera", "pool", "setting"],
        rows=rows.assign(setting=setting),
    )
    repeated = table.shown["Method"].isin([label("lejepa"), label("oracle")]) & (table.shown["Setting"] == "")
    return replace(table, shown=table.shown[~repeated])
