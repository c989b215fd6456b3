"""What surrounds Hydra's jobs: the checks before them, a progress bar while they run, and their table after."""

import json
import shutil
import sys
import threading
from pathlib import Path
from typing import Any

from hydra.experimental.callback import Callback
from omegaconf import DictConfig
from tqdm import tqdm

from dsreg.experiments.run.records import read_record
from dsreg.experiments.sweep.jobs import FAILED, RECORD, VARIED, finished_records
from dsreg.experiments.sweep.plans import Plan
from dsreg.experiments.sweep.refusals import NO_CLUSTER, check_sweep, is_no_cluster


def _refuse(reason: object) -> None:
    sys.exit(f"dsreg-run: error: {reason}")  # Hydra turns any other exception of a callback into a warning


class SweepMonitor(Callback):
    """Follows the jobs through their folders, which works with any launcher that shares a file system.

    `dsreg reproduce` checks and sums up its sweeps itself, and says which keys are `varied` between them.
    """

    def __init__(self, summary: bool, varied: list[str]) -> None:
        self.summary, self.varied = summary, list(varied)

    def __getstate__(self) -> dict[str, Any]:
        return {}  # launchers send callbacks to the workers, and a thread cannot go

    def _check(self, config: DictConfig, overrides: list[str]) -> None:
        try:
            check_sweep([*config.hydra.overrides.hydra, *overrides], config.hydra.job.config_name)
        except ValueError as error:
            _refuse(error)

    def on_run_start(self, config: DictConfig, **kwargs: Any) -> None:
        self._check(config, list(config.hydra.overrides.task))

    def on_run_end(self, config: DictConfig, **kwargs: Any) -> None:
        folder = Path(config.hydra.run.dir)
        if sys.exception() is None and not (folder / FAILED).exists():
            from dsreg.experiments.exhibits.rows import rows_of, write_rows  # workers load this module too
            from dsreg.experiments.exhibits.tables import overview

            write_rows(rows := rows_of([read_record(folder / RECORD)], []), folder / "runs.csv")
            print(f"{overview(rows)}\n\nRows: {folder / 'runs.csv'}")

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        self.watcher, self.folder = None, Path(config.hydra.sweep.dir)
        in_config = [f"{key}={values}" for key, values in (config.hydra.sweeper.get("params") or {}).items()]
        overrides = [*in_config, *config.hydra.overrides.task]
        if self.summary:
            self._check(config, overrides)
        self.plan = Plan.of_multirun(overrides)
        self._clear()
        (self.folder / VARIED).write_text(json.dumps(self.varied + self.plan.varied), encoding="utf-8")
        self.ended = threading.Event()
        label = config.hydra.runtime.choices.experiment or "runs"
        self.watcher = threading.Thread(target=self._watch, args=(self.plan.n_runs, label), daemon=True)
        self.watcher.start()

    def _marks(self) -> list[Path]:
        return [*self.folder.glob(f"*/{RECORD}"), *self.folder.glob(f"*/{FAILED}")]

    def _clear(self) -> None:
        """Remove what an earlier sweep left in the same folder."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for leftover in (*self._marks(), self.folder / "runs.csv"):
            leftover.unlink(missing_ok=True)
        for name in (self.plan.name, "incomplete"):
            if (self.folder / name / "manifest.json").exists():
                shutil.rmtree(self.folder / name)

    def _watch(self, total: int, label: str) -> None:
        with tqdm(total=total, desc=label, unit="run", smoothing=0, delay=1) as bar:
            while bar.n < total and not self.ended.is_set():
                self.ended.wait(1)
                bar.update(len(self._marks()) - bar.n)

    def on_multirun_end(self, config: DictConfig, **kwargs: Any) -> None:
        """Hydra also calls this while a failure or an interruption is on its way up."""
        error = sys.exception()
        if self.watcher is None:
            return
        self.ended.set()
        self.watcher.join()
        if self.summary and is_no_cluster(error):
            _refuse(NO_CLUSTER)
        if self.summary and isinstance(error, Exception | None) and (records := finished_records(self.folder)):
            from dsreg.experiments.sweep.summary import INCOMPLETE, conclude

            conclude(self.folder / (INCOMPLETE if error else self.plan.name), self.plan, records)
            if not error:
                print(f"Rows: {shutil.copy(self.folder / self.plan.name / 'runs.csv', self.folder)}")
