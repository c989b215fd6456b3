"""How often auto's `unresolved_` is right, in one experiment and across the suite."""

from collections.abc import Iterable

import pandas as pd

from dsreg.experiments.exhibits.drawing import title
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import markdown
from dsreg.experiments.probes.flags import RIGHT_ABOVE, WRONG_BELOW


def flagged(rows: pd.DataFrame, kind: str) -> tuple[int, int]:
    """How many of auto's "wrong" or "right" latents it flags, and how many there are, identical pairs aside."""
    auto = select(rows[rows["benchmark"] != "identical"], method="dsreg_auto")
    hits, total = (int(select(auto, metric=name)["value"].sum()) for name in (f"n_{kind}_flagged", f"n_{kind}"))
    return hits, total


def flags_section(studies: Iterable[Study]) -> list[str]:
    """The scorecard's section, or nothing if no study counted flags."""
    lines = [
        {
            "Experiment": title(study.name) + " (not the full protocol)" * bool(study.changes),
            "Wrong, flagged": "{} of {}".format(*flagged(study.rows, "wrong")),
            "Right, flagged": "{} of {}".format(*flagged(study.rows, "right")),
        }
        for study in studies
        if (study.rows["metric"] == "n_wrong").any()
    ]
    caption = (
        f"Latents that correlate below {WRONG_BELOW} with the oracle's are wrong, and those above {RIGHT_ABOVE} are "
        "right; identical pairs are left out. Experiments share runs, so the rows do not add up."
    )
    return [f"## What auto flags\n\n{markdown(pd.DataFrame(lines))}\n\n{caption}"] if lines else []
