"""Tables of means over seeds, beside the published values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from dsreg.experiments.exhibits.claims import TIE, with_published
from dsreg.experiments.exhibits.labels import USES_LABELS, label, lower_is_better
from dsreg.experiments.exhibits.rows import select, settings_of
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.typeset import Cells, latex, markdown


@dataclass(frozen=True)
class Table:
    shown: pd.DataFrame  # text; a column named "group\nname" stands under a shared heading
    numbers: pd.DataFrame  # the same for programs, as CSV
    caption: str  # a sentence or two, as in a paper
    notes: str = ""  # for the exhibit's page alone
    bold: Cells = ()

    def write(self, stem: Path, caption: str) -> str:
        """Write STEM.tex and STEM.csv, and return the table as Markdown."""
        Path(f"{stem}.tex").write_text(latex(self.shown, self.bold, caption, stem.name), encoding="utf-8")
        self.numbers.to_csv(f"{stem}.csv", index=False, float_format="%.6g")
        return markdown(self.shown, self.bold)


def ordered(rows: pd.DataFrame, **where: Sequence[Any]) -> pd.DataFrame:
    """The rows that have one of the listed values in each named column, in the order of the lists."""
    return select(rows, **where).sort_values(
        list(where), key=lambda column: column.map(list(where[str(column.name)]).index), kind="stable"
    )


def _sign(metrics: pd.Series) -> pd.Series:
    return metrics.map(lambda metric: -1 if lower_is_better(metric) else 1).astype(int)


def statistics(rows: pd.DataFrame, by: Sequence[str], reference: str | None = None) -> pd.DataFrame:
    """For each `by`, method and metric: mean, sd, seeds, and on how many seeds it beats the `reference` method."""
    run = [*by, "seed", "metric"]
    if rows.duplicated([*run, "method"]).any():
        raise ValueError(f"Rows of different settings would be averaged together; tell them apart by more than {by}")
    other = rows.loc[rows["method"] == reference, [*run, "value"]]
    paired = rows.merge(other, on=run, how="left", suffixes=("", "_other"))
    gain = (paired["value"] - paired["value_other"]) * _sign(paired["metric"])
    paired["win"] = (gain > TIE).astype(float).where(gain.notna() & (paired["method"] != reference))
    groups = paired.groupby([*by, "method", "metric"], sort=False, dropna=False)
    values = groups["value"]
    columns = {"mean": values.mean(skipna=False), "sd": values.std(), "seeds": values.size()}
    return pd.DataFrame(columns | {"wins": groups["win"].sum(min_count=1).astype("Int64")}).reset_index()


def _number(value: float, digits: int) -> str:
    return "–" if pd.isna(value) else f"{value:z.{digits}f}".replace("-", "−")


def _cell(cell: Mapping[Any, Any], sd: bool, beside: bool) -> str:
    """0.128 ± 0.007 (0.58) [10/10]"""
    parts = [_number(cell["mean"], cell["digits"])]
    if sd and pd.notna(cell["sd"]):
        parts.append(f"± {_number(cell['sd'], cell['digits'])}")
    if beside and pd.notna(cell["paper"]):
        parts.append(f"({_number(cell['paper'], cell['digits'])})")
    if pd.notna(cell["wins"]):
        parts.append(f"[{cell['wins']}/{cell['seeds']}]")
    return " ".join(parts)


def _is_best(cells: pd.DataFrame, by: Sequence[str]) -> pd.Series:
    """Whether each cell is the best, as printed, of the methods that see no labels. If all tie, none is."""
    score = cells["mean"].combine(cells["digits"], lambda mean, digits: round(mean, int(digits)))
    score = (score * _sign(cells["metric"])).mask(cells["method"].isin(USES_LABELS))
    rivals = score.groupby([cells[key] for key in [*by, "metric"]], dropna=False)
    return (score == rivals.transform("max")) & (score > rivals.transform("min"))


def _name(key: str, value: Any, names: Mapping[str, str]) -> str:
    arrow = (" ↓" if lower_is_better(value) else " ↑") if key == "metric" else ""
    return "" if pd.isna(value) else names.get(value, label(value)) + arrow


def pivot(
    study: Study,
    rows: pd.DataFrame,
    lines: Sequence[str],
    columns: Sequence[str],
    caption: str,
    notes: str = "",
    *,
    digits: int | Mapping[str, int] = 3,
    sd: bool = True,
    published: Literal["beside", "below"] | None = "beside",
    reference: str | None = None,
    names: Mapping[str, str] = {},
) -> Table:
    """Means over seeds, laid out by the columns of `rows` that `lines` and `columns` (one or two) name.

    Values keep the order in which they first appear. `digits` may differ by metric. With a `reference` method, each
    cell also gives the seeds on which it beats that one. `names` replace labels that are too long.
    """
    if rows.empty:
        return Table(pd.DataFrame(), pd.DataFrame(), caption, notes)
    keys = [*lines, *columns]
    constant = [key for key in settings_of(rows) if rows[key].nunique(dropna=False) == 1]
    by = [key for key in dict.fromkeys([*keys, *constant]) if key not in ("method", "metric")]
    numbers = with_published(study.name, statistics(rows, by, reference))
    cells = numbers.assign(digits=digits if isinstance(digits, int) else numbers["metric"].map(digits))
    cells = cells.assign(best=_is_best(cells, by), paper=cells["paper"] if published else float("nan"))
    ranks = pd.DataFrame({key: cells[key].factorize(use_na_sentinel=False)[0] for key in keys})
    cells["column"] = ["\n".join(_name(key, cell[key], names) for key in columns) for cell in cells.to_dict("records")]
    order = cells["column"][ranks.sort_values(list(columns)).index].unique()

    shown, bold, above = [], set(), {}
    for _, group in cells.groupby([ranks[key] for key in lines]):
        records = group.to_dict("records")
        heading = {label(key): _name(key, records[0][key], names) for key in lines}
        line = heading | {cell["column"]: _cell(cell, sd, published == "beside") for cell in records}
        for key in list(heading)[:-1]:  # a block of lines is named once
            if heading[key] != above.get(key):
                break
            line[key] = ""
        bold |= {(len(shown), cell["column"]) for cell in records if cell["best"]}
        shown.append(line | {"Source": "here"})
        above = heading
        if published == "below" and (known := [cell for cell in records if pd.notna(cell["paper"])]):
            shown.append({"Source": "published"} | {c["column"]: _number(c["paper"], c["digits"]) for c in known})
    heads = [*map(label, lines), *["Source"] * (published == "below"), *order]

    least, most = numbers.dropna(subset="mean")["seeds"].agg(["min", "max"])
    seeds = f"{most}" if least == most else f"{least} to {most}"
    legend = [f"{'Mean ± sd' if sd else 'Mean'} over {seeds} seeds" if most > 1 else "One seed"]
    legend += ["published values in parentheses"] * int(published == "beside" and numbers["paper"].notna().any())
    legend += [f"seeds won against {label(reference)} in brackets"] * int(numbers["wins"].notna().any())
    frame = pd.DataFrame(shown, columns=heads, dtype=object).fillna("")
    return Table(frame, numbers, f"{caption} {'; '.join(legend)}.", notes, bold)


def comparison(
    study: Study,
    metrics: Sequence[str],
    caption: str,
    *,
    by: Sequence[str] = ("benchmark",),
    rows: pd.DataFrame | None = None,
    notes: str = "",
    **options: Any,
) -> Table:
    """A line for each `by` and method of `rows` (by default the study's), and a column for each metric."""
    chosen = ordered(study.rows if rows is None else rows, metric=metrics)
    return pivot(study, chosen, [*by, "method"], ["metric"], caption, notes, **options)


def overview(rows: pd.DataFrame) -> str:
    """Methods against all scalar metrics, under their own names, for any sweep."""
    scalars, by = rows[~rows["metric"].str.endswith("]")], settings_of(rows)
    numbers = statistics(scalars.drop_duplicates([*by, "seed", "metric", "method"]), by)
    cells = numbers.assign(digits=3, paper=None).to_dict("records")
    lines = numbers.assign(text=[_cell(cell, True, False) for cell in cells])
    return markdown(lines.pivot(index=[*by, "method"], columns="metric", values="text").reset_index().fillna(""))
