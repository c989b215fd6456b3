"""Run records as the long table `runs.csv`: benchmark, method, seed, metric, value, and each swept setting."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from dsreg.core.disk import atomic
from dsreg.experiments.run.records import Record

CORE = ["benchmark", "method", "seed", "metric", "value"]
_NOT_SETTINGS = {"benchmark", "seed", "methods", "probes"}


def settings_of(rows: pd.DataFrame) -> list[str]:
    """The columns that, with the seed, tell runs apart."""
    return ["benchmark", *(column for column in rows if column not in CORE)]


def select(rows: pd.DataFrame, **where: Any) -> pd.DataFrame:
    """The rows that have the given value, or one of a list of values, in each named column."""
    for column, wanted in where.items():
        rows = rows[rows[column].isin(wanted if isinstance(wanted, list | tuple) else [wanted])]
    return rows


def _column_names(keys: list[str]) -> list[str]:
    """The last part of each key, where that says enough."""
    counts = Counter(key.rpartition(".")[2] for key in keys)
    vague = {"fit", "test", *CORE, *(name for name, count in counts.items() if count > 1)}
    return [key.replace(".", "_") if (last := key.rpartition(".")[2]) in vague else last for key in keys]


def _setting(record: Record, key: str) -> Any:
    if key in record["choices"]:
        return record["choices"][key]
    value: Any = record["config"] | {"panel": record["panel"]}
    for part in key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return str(value) if isinstance(value, list | dict) else value


def rows_of(records: Iterable[Record], swept: Iterable[str]) -> pd.DataFrame:
    """`swept` holds config keys such as `benchmark.n_latents`; each becomes a column such as `n_latents`."""
    keys = [key for key in dict.fromkeys(swept) if key not in _NOT_SETTINGS]
    rows = []
    for record in records:
        benchmark, seed = record["choices"]["benchmark"], record["config"]["seed"]
        settings = [_setting(record, key) for key in keys]
        for method, metrics in record["metrics"].items():
            rows += [(benchmark, method, seed, metric, value, *settings) for metric, value in metrics.items()]
    return pd.DataFrame(rows, columns=CORE + _column_names(keys)).drop_duplicates()


def write_rows(rows: pd.DataFrame, path: Path) -> None:
    with atomic(path) as partial:
        rows.to_csv(partial, index=False, float_format="%.7g")
