"""The report of any sweep: its methods against the settings that it varied, under a caption made from its records."""

from itertools import batched, product
from math import ceil
from typing import Any

import pandas as pd
from matplotlib.text import Text

from dsreg.experiments.exhibits.labels import COLOURS, NAMES, amended, label
from dsreg.experiments.exhibits.plots import Plate, bars, lines, palette, panels, shared_legend
from dsreg.experiments.exhibits.rows import select, settings_of
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table, comparison

METRICS_IN_A_TABLE, PANELS_IN_A_ROW = 4, 3  # what fits the width of a page
_NAMES = {
    "lejepa": "Unrotated",  # the method leaves the embedding as it is, whichever encoder gave it
    "dsreg_auto": "DSReg auto",  # in the reader's paper, "ours" would mean theirs
    "orbit": "h = Qz (a random rotation of the true latents)",
    "stored": "Stored embedding",
}


def _listed(names: list[Any]) -> str:
    *most, last = map(label, names)
    return f"{', '.join(most)} and {last}" if most else last


def _what_ran(study: Study) -> str:
    manifest = study.manifest
    fit, test = ((f"{low:,}" if low == high else f"{low:,} to {high:,}") for low, high in manifest["rows"].values())
    sentences = [
        f"Benchmark: {_listed(list(study.rows['benchmark'].unique()))}.",
        f"Encoder: {_listed(manifest['encoders'])}.",
        f"Fitted on {fit} rows and scored on {test} others.",
    ]
    return " ".join(sentences + [f"Settings: {' '.join(manifest['settings'])}."] * bool(manifest["settings"]))


def _caption(study: Study, metrics: list[str], by: list[str]) -> str:
    manifest = study.manifest
    opening = manifest.get("caption") or f"{_listed(metrics)} by {_listed(['method', *by])}."
    if missing := manifest.get("missing"):
        opening = f"Incomplete: {missing} of {missing + manifest['runs']} runs did not finish. {opening}"
    return f"{opening} {_what_ran(study)}"


def _metrics(study: Study, rows: pd.DataFrame) -> list[str]:
    """Those that the experiment asks for; or else all, with MCC first and then those of the methods."""
    found = list(rows["metric"].unique())
    wanted = study.manifest.get("metrics")
    if unknown := [name for name in wanted or () if name not in found]:
        raise ValueError(f"{study.name} asks for the metric {unknown[0]}, but its runs give {', '.join(found)}")
    of_methods = set(select(rows, method=study.manifest["methods"])["metric"])
    return wanted or sorted(found, key=lambda name: (name != "mcc", name not in of_methods))


def _plate(study: Study, rows: pd.DataFrame, metrics: list[str], by: list[str]) -> Plate:
    """Across each panel goes a setting, a number if one was varied; the others, and the metrics, get a panel each."""
    numeric = [key for key in by if rows[key].dtype.kind in "if"]
    x = max(numeric or by, key=lambda key: rows[key].nunique(), default="method")
    others = [key for key in by if key != x]
    facets: list[Any] = list(rows.groupby(others, sort=False)) if others else [((), rows)]
    if not study.manifest.get("metrics"):  # by default, the first that tell the methods apart
        own = select(rows, method=study.manifest["methods"])
        spread = own.groupby(["metric", "seed", *by])["value"].std().groupby("metric").max()
        telling = [name for name in metrics if spread.get(name, 0) > 1e-3] or metrics[:1]
        metrics = telling[: 1 if others else PANELS_IN_A_ROW]
    cells = list(product(metrics, facets))
    n_columns = min(len(facets) if others else len(cells), PANELS_IN_A_ROW)
    shape = (3.3, 2.8 if n_columns > 1 else 1.5)
    figure, axes = panels(n_columns, ceil(len(cells) / n_columns), shape, sharey=len(metrics) == 1)
    everyone = list(select(rows, metric=metrics)["method"].unique())
    for ax, (metric, (values, facet)) in zip(axes, cells, strict=False):
        part = select(facet, metric=metric)
        if x in numeric:
            lines(ax, part, x, log=0 < 8 * rows[x].min() <= rows[x].max())
        else:
            bars(ax, part, x)
            ax.set_xlabel(label(x) * bool(by))
        ax.set_title("\n".join(f"{label(key)}: {label(value)}" for key, value in zip(others, values, strict=True)))
    shared_legend(figure, min(len(everyone), 4))
    for text in figure.findobj(Text):
        text.set_parse_math(r"\mathdefault" in text.get_text())  # a $ in a user's label is a dollar sign
    return Plate(figure, f"{_caption(study, metrics, by)} Dots are seeds.")


def overview(study: Study) -> list[Table | Plate]:
    """The first table, the figure, and tables of any further metrics."""
    rows = study.rows[~study.rows["metric"].astype(str).str.endswith("]")]  # without the entries of arrays
    if rows.empty:
        return []
    settings = settings_of(rows)
    rows = rows.drop_duplicates([*settings, "seed", "metric", "method"])
    rows = rows.assign(**{key: rows[key].astype(object).fillna("unset") for key in settings if rows[key].hasnans})
    by, metrics = [key for key in settings if rows[key].nunique() > 1], _metrics(study, rows)
    with amended(NAMES, _NAMES | study.manifest.get("labels", {})):
        first, *more = (
            comparison(study, some, _caption(study, list(some), by), by=by, rows=rows)
            for some in batched(metrics, METRICS_IN_A_TABLE, strict=False)
        )
        colours = palette(rows["method"])  # so that a method keeps its colour in a panel that lacks another
        with amended(COLOURS, {name: colours[label(name)] for name in rows["method"].unique()}):
            return [first, _plate(study, rows, metrics, by), *more]
