"""From embeddings with hundreds of columns to the factors, with no count given."""

import pandas as pd

from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, ordered, pivot
from dsreg.experiments.probes.count import NO_FACTOR_BELOW

AUTO = ["auto_recording", "auto_rows"]
METHODS = [*AUTO, "before_rotation", "fastica", "slow_ica", "dsreg_paper", "ceiling"]
COUNTS = ["n_kept", "count_is_clear", "n_resolved", "n_falsely_resolved", "fit_seconds"]
SHORT = {
    "object_scenes": "Scenes",
    "fastica": "PCA + FastICA",
    "dsreg_paper": "DSReg, its own cut",
    "n_kept": "Kept",
    "count_is_clear": "Clear",
    "n_resolved": "Resolved",
    "n_falsely_resolved": "Falsely",
    "fit_seconds": "CPU s",
}


def _counts(study: Study, rows: pd.DataFrame) -> Table:
    table = pivot(
        study,
        ordered(rows, metric=COUNTS),
        ["method", "benchmark", "encoder"],
        ["metric"],
        "How many latents auto keeps, and how many it calls resolved. The scenes have 8 factors, 3DShapes 6 and "
        "TwoRoom 2.",
        f'"Clear" is the share of seeds with `count_is_clear_`. "Falsely" counts resolved latents that correlate below '
        f"{NO_FACTOR_BELOW} with every factor. Times are for one thread, and include pooling the frames.",
        digits=1,
        sd=False,
        published=None,
        names=SHORT | {"auto_recording": "Recording", "auto_rows": "Rows alone"},
    )
    return Table(table.shown.rename(columns=lambda name: name.rstrip(" ↑↓")), table.numbers, table.caption, table.notes)


def tables(study: Study) -> list[Table]:
    recovery = pivot(
        study,
        ordered(study.rows, metric=["mcc"], method=METHODS),
        ["method"],
        ["benchmark", "encoder"],
        "MCC on held-out episodes, from 10,000 frames and an embedding with 192 to 512 columns. Auto is told no count.",
        "A recording is the episodes and, in TwoRoom, the actions. The baselines are told the true count; on DINOv2, "
        "where auto keeps more, they are told 9. The ceiling is least squares on the fit split, which can overfit so "
        "many columns. The method and its limits are in docs/wide-embeddings.md.",
        sd=False,
        published=None,
        names=SHORT,
    )
    return [recovery, _counts(study, ordered(study.rows, method=AUTO))]
