"""A run, carried out and summed up as its record."""

import base64
import io
import time
from datetime import UTC, datetime

import torch
from PIL import Image

from dsreg.experiments.run.records import Record, provenance
from dsreg.experiments.run.runner import run
from dsreg.experiments.run.settings import Config


def _png(picture: torch.Tensor) -> str:
    buffer = io.BytesIO()
    Image.fromarray(picture.numpy()).save(buffer, "PNG")
    return base64.b64encode(buffer.getvalue()).decode()


def measure(config: Config, resume: bool) -> tuple[Record, list[str]]:
    """The record, and the methods that had to be solved for it."""
    started, clock = datetime.now(UTC), time.perf_counter()
    outcome = run(config, resume)
    record = {
        "config": config,
        "source": outcome.source,
        "rows": outcome.rows,
        "metrics": {method: {k: float(v) for k, v in values.items()} for method, values in outcome.metrics.items()},
        "curves": [{key: float(value) for key, value in point.items()} for point in outcome.curves],
        "pictures": {key: _png(picture) for key, picture in outcome.pictures.items()},
        "started": started.isoformat(timespec="seconds"),
        "wall_seconds": time.perf_counter() - clock,
        "cpu_seconds": dict(outcome.cpu_seconds),
        "threads": torch.get_num_threads(),
    }
    return record | provenance(), outcome.solved
