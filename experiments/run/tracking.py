"""A run, carried out as one wandb run and summed up as its record."""

import base64
import io
import os
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import torch
import wandb
from PIL import Image

from dsreg.experiments.run.records import Record, provenance
from dsreg.experiments.run.runner import run
from dsreg.experiments.run.settings import Config


def _png(picture: torch.Tensor) -> str:
    buffer = io.BytesIO()
    Image.fromarray(picture.numpy()).save(buffer, "PNG")
    return base64.b64encode(buffer.getvalue()).decode()


def tracked_run(config: Config, resume: bool, logger: dict[str, Any], name: str, group: str, folder: Path) -> Record:
    """An exception marks the wandb run as failed."""
    if logger["mode"] != "online":
        os.environ["WANDB_ERROR_REPORTING"] = "false"
    # Without create_new, the runs of one worker would merge into its first.
    settings = wandb.Settings(silent=True, console="off", disable_git=True, x_disable_stats=True, x_disable_meta=True)
    tracker = wandb.init(
        **logger, name=name, group=group, dir=folder, config=config, reinit="create_new", settings=settings
    )
    exit_code = 1
    try:  # wandb's own context manager would print the traceback
        started, clock = datetime.now(UTC), time.perf_counter()
        outcome = run(config, resume)
        seconds = time.perf_counter() - clock
        for point in outcome.curves:
            tracker.log({f"training/{key}": value for key, value in point.items()})
        metrics = {method: {k: float(v) for k, v in values.items()} for method, values in outcome.metrics.items()}
        tracker.log({f"{method}/{key}": value for method in metrics for key, value in metrics[method].items()})
        exit_code = 0
    finally:
        tracker.finish(exit_code)
    return {
        "config": config,
        "source": outcome.source,
        "metrics": metrics,
        "pictures": {key: _png(picture) for key, picture in outcome.pictures.items()},
        "solved": outcome.solved,
        "started": started.isoformat(timespec="seconds"),
        "wall_seconds": seconds,
        "cpu_seconds": dict(outcome.cpu_seconds),
        "threads": torch.get_num_threads(),
    } | provenance()
