"""Whether "resolved" can be believed, on random worlds with the troubles of real recordings."""

from dataclasses import replace

import pandas as pd

from dsreg.benchmarks.synthetic.troubled import FAMILIES, TROUBLES
from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, pivot
from dsreg.experiments.probes.flags import RIGHT_ABOVE, WRONG_BELOW


def tally(rows: pd.DataFrame) -> dict[str, int]:
    """Latents that are resolved, and wrong all the same; that are right, and doubted all the same; and the twins."""

    def total(name: str) -> int:
        return int(select(rows, method="dsreg_auto", metric=f"n_{name}")["value"].sum())

    return {
        "resolved": total("resolved"),
        "wrong": total("wrong") - total("wrong_flagged"),
        "right": total("right"),
        "doubted": total("right_flagged"),
        "twins": total("right_twins"),
        "doubted_twins": total("right_twins_flagged"),
    }


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole}" + (f" ({part / whole:.1%})" if whole else "")


def _counts(groups: dict[str, pd.DataFrame], caption: str, notes: str = "") -> Table:
    numbers = pd.DataFrame(
        {"worlds": name, "count": rows["seed"].nunique()} | tally(rows) for name, rows in groups.items() if len(rows)
    )
    shown = pd.DataFrame(
        {
            "Worlds": f"{label(line['worlds'])} ({line['count']})",
            "Resolved, but wrong": _share(line["wrong"], line["resolved"]),
            "Right, but flagged": _share(line["doubted"], line["right"]),
            "Twins aside": _share(line["doubted"] - line["doubted_twins"], line["right"] - line["twins"]),
        }
        for line in numbers.to_dict("records")
    )
    return Table(shown, numbers, caption, notes)


def tables(study: Study) -> list[Table]:
    rows = select(study.rows, panel=["random", "unseen"])

    def having(*traits: str) -> dict[str, pd.DataFrame]:
        seeds = {trait: select(rows, method="world", metric=trait)["seed"].tolist() for trait in traits}
        return {trait: select(rows, seed=chosen) for trait, chosen in seeds.items()}

    by_trouble = _counts(
        {"all": rows, "unseen": select(rows, panel="unseen")} | having("untroubled", *TROUBLES),
        "How often auto's verdict on a latent is mistaken, on random worlds with no trouble, one or two.",
        f"A latent is wrong if it correlates below {WRONG_BELOW} with every true factor, and right above {RIGHT_ABOVE} "
        "with one. A twin's factor shares its footprint with another, so it is flagged by design even when it is "
        "right. A world with two troubles counts in both lines. The unseen worlds were first scored after the last "
        "change to the method; the others had been scored before it.",
    )
    by_family = _counts(having("sensors", "images", *FAMILIES), "The same worlds, by their observations.")
    apart = select(study.rows, panel="apart", metric="mcc")
    pooled = apart.assign(  # a family and a seed make one world
        seed=apart["family"] + apart["seed"].astype(str), troubles=apart["troubles"].str.strip("[']")
    ).drop(columns="family")
    recovery = pivot(study, pooled, ["troubles"], ["method"], "Held-out MCC where no footprint contains another.")
    notes = "Each line has the banded, diverse, random overlap, lamps and lanes families, with equally many seeds."
    return [by_trouble, by_family, replace(recovery, notes=notes)]
