"""Tables of mean ± sd over seeds, as Markdown, LaTeX and CSV."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from tabulate import LATEX_ESCAPE_RULES, tabulate

from dsreg.experiments.exhibits.labels import label, lower_is_better
from dsreg.experiments.exhibits.rows import select, settings_of
from dsreg.experiments.exhibits.study import Study

_TIE = 1e-5  # a smaller difference is rounding, and no win
_SYMBOLS = {"±": r"\pm", "²": "^2", "×": r"\times", "→": r"\to", "≥": r"\geq", "≤": r"\leq", "−": "-", "ℓ": r"\ell"}
_SYMBOLS |= {"β": r"\beta", "γ": r"\gamma", "ρ": r"\rho", "σ": r"\sigma", "ᵀ": r"^\top", "≈": r"\approx"}
_TO_LATEX = str.maketrans(LATEX_ESCAPE_RULES | {symbol: f"${command}$" for symbol, command in _SYMBOLS.items()})


def markdown(frame: pd.DataFrame) -> str:
    return frame.to_markdown(index=False, disable_numparse=True)


@dataclass(frozen=True)
class Table:
    shown: pd.DataFrame  # text, for Markdown and LaTeX
    numbers: pd.DataFrame  # the same for programs, as CSV
    caption: str

    def write(self, stem: Path, caption: str) -> str:
        text = f"{markdown(self.shown)}\n\n{caption}\n"
        stem.with_suffix(".md").write_text(text, encoding="utf-8")
        cells = self.shown.astype(str).map(_latex).to_numpy().tolist()
        body = tabulate(cells, [_latex(name) for name in self.shown], "latex_raw", disable_numparse=True)
        tex = f"\\begin{{table}}\n\\centering\n\\caption{{{_latex(caption)}}}\n"
        tex += f"\\resizebox{{\\linewidth}}{{!}}{{% from graphicx\n{body}}}\n\\end{{table}}\n"
        stem.with_suffix(".tex").write_text(tex, encoding="utf-8")
        self.numbers.to_csv(stem.with_suffix(".csv"), index=False, float_format="%.6g")
        return text


def _latex(text: str) -> str:
    return text.translate(_TO_LATEX)


def statistics(rows: pd.DataFrame, by: Sequence[str], reference: str | None = None) -> pd.DataFrame:
    """For each `by`, method and metric: mean, sd, seeds, and on how many seeds it beats the `reference` method."""
    run = [*by, "seed", "metric"]
    if rows.duplicated([*run, "method"]).any():
        raise ValueError(f"Rows of different settings would be averaged together; tell them apart by more than {by}")
    other = rows.loc[rows["method"] == reference, [*run, "value"]]
    paired = rows.merge(other, on=run, how="left", suffixes=("", "_other"))
    gain = (paired["value"] - paired["value_other"]) * paired["metric"].map(lambda m: -1 if lower_is_better(m) else 1)
    paired["win"] = (gain > _TIE).astype(float).where(gain.notna() & (paired["method"] != reference))
    groups = paired.groupby([*by, "method", "metric"], sort=False, dropna=False)
    values = groups["value"]
    columns = {"mean": values.mean(skipna=False), "sd": values.std(), "seeds": values.size()}
    return pd.DataFrame(columns | {"wins": groups["win"].sum(min_count=1).astype("Int64")}).reset_index()


def wins(rows: pd.DataFrame, by: str, metrics: Sequence[str]) -> str:
    """For each `by`, the seeds on which the paper's method beats LeJEPA in each metric: "pose 9/10, 4/10; …"."""
    numbers = select(statistics(select(rows, metric=metrics), [by], "lejepa"), method="dsreg_paper").dropna(
        subset="wins"
    )
    counts = numbers["wins"].astype(str) + "/" + numbers["seeds"].astype(str)
    groups = counts.groupby(numbers[by], sort=False)
    return "; ".join(f"{name} {', '.join(cells)}" for name, cells in groups).replace("\n", " ").replace("_", " ")


def _spread(mean: float, sd: float, digits: int = 3) -> str:
    return f"{mean:.{digits}f}" if pd.isna(sd) else f"{mean:.{digits}f} ± {sd:.{digits}f}"


def _wide(
    numbers: pd.DataFrame, by: Sequence[str], metrics: Sequence[str], label: Callable[[object], str] = label
) -> pd.DataFrame:
    """One line for each `by` and method; for each metric its value, then its wins and the paper's where it has any."""
    lines = []
    for _, group in numbers.groupby([*by, "method"], sort=False, dropna=False):
        keys = group[[*by, "method"]].iloc[0].dropna()
        line = {label(name): label(keys[name]) if name in keys else "" for name in [*by, "method"]}
        line["Seeds"] = str(group["seeds"].max())
        for cell in group.to_dict("records"):
            name = label(cell["metric"])
            line[name] = _spread(cell["mean"], cell["sd"])
            if pd.notna(cell["wins"]):
                line[f"{name}: wins"] = f"{cell['wins']}/{cell['seeds']}"
            if pd.notna(cell.get("paper")):
                line[f"{name}: paper"] = f"{cell['paper']:g}"
        lines.append(line)
    frame = pd.DataFrame(lines).fillna("")
    order = [*map(label, [*by, "method"]), "Seeds"]
    order += [label(metric) + suffix for metric in metrics for suffix in ("", ": wins", ": paper")]
    return frame[[column for column in order if column in frame]]


def comparison(
    study: Study,
    metrics: Sequence[str],
    caption: str,
    *,
    by: Sequence[str] = ("benchmark",),
    rows: pd.DataFrame | None = None,
    reference: str | None = "lejepa",
) -> Table:
    """Methods against metrics, in the order of `rows` (by default the study's), beside the paper's values."""
    numbers = statistics(select(study.rows if rows is None else rows, metric=list(metrics)), by, reference)
    numbers["paper"] = [study.paper(**cell) for cell in numbers.to_dict("records")]
    wins = f" Wins are the seeds on which a method beats {label(reference)}." if numbers["wins"].notna().any() else ""
    return Table(_wide(numbers, by, metrics), numbers, f"{caption} Mean ± sd over seeds.{wins}")


def overview(rows: pd.DataFrame) -> str:
    """Methods against all scalar metrics, under their own names, for any sweep."""
    scalars, by = rows[~rows["metric"].str.endswith("]")], settings_of(rows)
    numbers = statistics(scalars.drop_duplicates([*by, "seed", "metric", "method"]), by)
    return markdown(_wide(numbers, by, list(scalars["metric"].unique()), str))
