"""What surrounds a multirun: a progress bar while it runs, and its rows and a table when it ends."""

import sys
import threading
from math import prod
from pathlib import Path
from typing import Any

from hydra.experimental.callback import Callback
from omegaconf import DictConfig
from tqdm import tqdm

from dsreg.experiments.run.records import Record, read_record
from dsreg.experiments.sweep.internals import parse

# Each job leaves one of these in its folder.
RECORD = "record.json"
FAILED = "failed.txt"


def finished_records(folder: Path) -> list[Record]:
    """The records of a sweep's jobs, in the order of the jobs."""
    paths = sorted(folder.glob(f"*/{RECORD}"), key=lambda path: (len(path.parent.name), path.parent.name))
    return [read_record(path) for path in paths]


def reuse(records: list[Record]) -> str:
    """A result is one method's solution in one run."""
    reused, total = sum(r["reused"] for r in records), sum(len(r["config"]["methods"]) for r in records)
    return f"Reused {reused} of {total} results from the cache."


def print_summary(records: list[Record], swept: list[str], folder: Path) -> None:
    from dsreg.experiments.exhibits.rows import rows_of, write_rows
    from dsreg.experiments.exhibits.tables import overview  # workers load this module too, and need no pandas

    rows = rows_of(records, swept)
    write_rows(rows, folder / "runs.csv")
    print(f"{overview(rows)}\n\n{reuse(records)} Rows: {folder / 'runs.csv'}")


class SweepMonitor(Callback):
    """Follows the jobs through their folders, which works with any launcher that shares a file system."""

    def __init__(self, summary: bool) -> None:
        self.summary = summary

    def __getstate__(self) -> dict[str, Any]:
        return {"summary": self.summary}  # launchers send callbacks to the workers, and a thread cannot go

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        self.folder = Path(config.hydra.sweep.dir)
        for leftover in self._marks():  # of an earlier sweep in the same folder
            leftover.unlink()
        (self.folder / "runs.csv").unlink(missing_ok=True)
        in_config = [f"{key}={values}" for key, values in (config.hydra.sweeper.get("params") or {}).items()]
        axes = {key: o for key, o in parse([*in_config, *config.hydra.overrides.task]).items() if o.is_sweep_override()}
        self.swept = list(axes)
        total = prod(len(list(axis.sweep_string_iterator())) for axis in axes.values())
        self.ended = threading.Event()
        label = config.hydra.runtime.choices.experiment or "runs"
        self.watcher = threading.Thread(target=self._watch, args=(total, label), daemon=True)
        self.watcher.start()

    def _marks(self) -> list[Path]:
        return [*self.folder.glob(f"*/{RECORD}"), *self.folder.glob(f"*/{FAILED}")]

    def _watch(self, total: int, label: str) -> None:
        with tqdm(total=total, desc=label, unit="run", smoothing=0) as bar:
            while bar.n < total and not self.ended.is_set():
                self.ended.wait(1)
                bar.update(len(self._marks()) - bar.n)

    def on_multirun_end(self, config: DictConfig, **kwargs: Any) -> None:
        """Hydra also calls this while a failure or an interruption is on its way up."""
        self.ended.set()
        self.watcher.join()
        if self.summary and sys.exception() is None:
            print_summary(finished_records(self.folder), self.swept, self.folder)
