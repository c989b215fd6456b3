"""Table 6 with encoders that were trained on the environments' frames."""

import pandas as pd

from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, ordered, pivot

PUSHT_PARTS = {f"correlation[{i},{i}]": "positions" if i < 4 else "angle" for i in range(5)}
NAMES = {"unrotated": "Before the rotation", "positions": "Positions", "angle": "Angle"}


def _pusht_parts(rows: pd.DataFrame) -> pd.DataFrame:
    """MCC over PushT's four positions, and over its angle."""
    parts = select(rows, benchmark="pusht", metric=list(PUSHT_PARTS)).replace({"metric": PUSHT_PARTS})
    keys = [column for column in parts if column != "value"]
    return parts.groupby(keys, sort=False, dropna=False, as_index=False).mean()


def learned(study: Study) -> list[Table]:
    rows = pd.concat([study.rows, _pusht_parts(study.rows)], ignore_index=True)
    seconds = select(rows, metric="train_seconds")["value"].max()
    lead = pivot(
        study,
        ordered(rows, metric=["mcc", "dense_r2"]),
        ["method"],
        ["metric", "benchmark"],
        "Recovery from pixels, with an encoder trained on each environment's own frames and actions.",
        f"No encoder saw a label, or trained for more than {seconds:.0f} CPU s. Its last step sorts directions by "
        "how well their steps are predicted, which already separates some factors; a random rotation shows what an "
        "arbitrary basis scores. A rotation leaves dense R² as it is, and auto lowers it only if it drops a direction. "
        "The encoder, and FetchSlide's 16,000 frames, were chosen on seeds that are not shown.",
        sd=False,
        names=NAMES,
    )
    pusht = pivot(
        study,
        ordered(rows, metric=["positions", "angle"]),
        ["method"],
        ["metric"],
        "PushT's MCC, split into the four positions and the block's angle.",
        "The angle jumps from π to −π, so no smooth coordinate matches it: its sine would score about 0.78.",
        names=NAMES,
    )
    use = pivot(
        study,
        ordered(rows, metric=["sparse_error"]),
        ["method"],
        ["benchmark"],
        "Sparse error on the same runs; lower is better.",
        digits=2,
        names=NAMES,
    )
    return [lead, pusht, use]
