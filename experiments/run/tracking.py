"""Weights & Biases: one run for each record, whether new or from the cache, and one that sums up a sweep."""

import base64
import io
import os
import warnings
from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL import Image

from dsreg.experiments.run.records import Record
from dsreg.experiments.run.settings import Config


@contextmanager
def _tracker(logger: Config, **fields: Any) -> Generator[Any]:
    """A wandb run, which an exception marks as failed; or None, without loading wandb, if it is disabled."""
    mode = os.environ.get("WANDB_MODE")
    if "disabled" in (mode, logger["mode"]):
        yield None
        return
    import wandb

    mode = "offline" if mode == "offline" else logger["mode"]  # the variable can stop an upload, but never start one
    if mode != "online":
        os.environ["WANDB_ERROR_REPORTING"] = "false"
    settings = wandb.Settings(silent=True, console="off", disable_git=True, x_disable_stats=True, x_disable_meta=True)
    # Without create_new, the runs of one worker would merge into its first.
    keywords: Config = logger | fields | {"mode": mode}
    tracker = wandb.init(**keywords, reinit="create_new", settings=settings)
    exit_code = 1
    try:  # wandb's own context manager would print the traceback
        with warnings.catch_warnings():  # wandb writes its tables with a deprecated function
            warnings.filterwarnings("ignore", r"codecs\.open", DeprecationWarning, "wandb")
            yield tracker
        exit_code = 0
    finally:
        tracker.finish(exit_code)


def tracked(get: Callable[[], Record], config: Config, choices: Config, logger: Config, name: str) -> Record:
    """`get()`, inside a wandb run. `logger` holds keywords of `wandb.init`."""
    fields = {f"{key}_config" if key in ("benchmark", "encoder", "methods") else key: config[key] for key in config}
    fields |= {"benchmark": choices["benchmark"], "encoder": choices["encoder"], "method": ",".join(config["methods"])}
    with _tracker(logger, name=name, job_type="run", config=fields) as tracker:
        record = get()
        if tracker:
            _log(tracker, record, [choices["benchmark"], choices["encoder"], config["seed"]])
    return record


def _log(tracker: Any, record: Record, run: list[Any]) -> None:
    import wandb

    for point in record["curves"]:
        tracker.log({f"training/{key}": value for key, value in point.items()})
    scalars = {
        method: {key: value for key, value in metrics.items() if not key.endswith("]")}
        for method, metrics in record["metrics"].items()
    }
    metrics = list(dict.fromkeys(key for values in scalars.values() for key in values))
    lines: list[Any] = [[*run, method, *map(values.get, metrics)] for method, values in scalars.items()]
    pictures = {name: Image.open(io.BytesIO(base64.b64decode(text))) for name, text in record["pictures"].items()}
    tracker.log(
        {f"{method}/{key}": value for method, values in scalars.items() for key, value in values.items()}
        | {f"cpu_seconds/{stage}": seconds for stage, seconds in record["cpu_seconds"].items()}
        | {f"pictures/{name}": wandb.Image(picture) for name, picture in pictures.items()}
        | {"wall_seconds": record["wall_seconds"], "reused": record["reused"]}
        | {"results": wandb.Table(["benchmark", "encoder", "seed", "method", *metrics], lines)}
    )


def track_summary(folder: Path, logger: Config, manifest: Record) -> None:
    """Log the tables and figures of a study that has been drawn. One with failed runs is marked as failed."""
    with _tracker(logger, name=f"{folder.name}-summary", job_type="summary", config=manifest) as tracker:
        if tracker:
            import pandas as pd
            import wandb

            tables = sorted(set(folder.glob("*.csv")) - {folder / "runs.csv"}) or [folder / "runs.csv"]
            tracker.log(
                {f"tables/{path.stem}": wandb.Table(dataframe=pd.read_csv(path)) for path in tables}
                | {f"figures/{path.stem}": wandb.Image(path) for path in sorted(folder.glob("*.png"))}
            )
            tracker.finish(int(bool(manifest.get("missing"))))
