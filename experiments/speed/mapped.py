"""Default fits on arrays that stay on disk, with their memory."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from numpy.lib.format import open_memmap

from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.benchmarks.synthetic.masks import banded
from dsreg.benchmarks.world import stream
from dsreg.core.arrays import spans
from dsreg.core.orthogonal import haar
from dsreg.estimator import DSReg
from dsreg.experiments.speed.samples import Line
from dsreg.experiments.timing import timed
from dsreg.metrics import mcc


def _measured_fit(h: np.ndarray, x: np.ndarray) -> tuple[DSReg, int]:
    """The model, and the most bytes that the process held apart from mapped files (on Linux)."""
    process, peak = psutil.Process(), 0
    with ThreadPoolExecutor(1) as pool:
        fitting = pool.submit(DSReg(random_state=0).fit, h, x)
        while not (peak and wait([fitting], timeout=0.05).done):
            memory = process.memory_info()
            peak = max(peak, memory.rss - getattr(memory, "shared", 0))
    return fitting.result(), peak


def mapped_fit(widths: Sequence[int] = (8, 16, 48, 128, 1024)) -> Iterator[Line]:
    """The whole default fit from mapped arrays: banded world, p = 2d, held-out MCC."""
    for d in widths:
        world, n = FootprintWorld(0, banded, d), max(20_000, 48 * d) if d > 8 else 2000
        mixing, generator = haar(d, stream(0, "orbit")), stream(0, "speed")
        with TemporaryDirectory() as folder:
            h, x = (open_memmap(Path(folder, name), "w+", np.float32, (n, p)) for name, p in (("h", d), ("x", 2 * d)))
            for span in spans(n, d):
                z = world.noise(span.stop - span.start, generator)
                h[span], x[span] = z @ mixing.T, world.observe(z)
            seconds, (model, peak) = timed(partial(_measured_fit, h, x))
        z = world.noise(10_000, generator)
        yield {
            "d": str(d),
            "Samples": str(n),
            "Time": f"{seconds:.2f} s",
            "Peak memory": f"{peak / 1e9:.1f} GB",
            "MCC": f"{mcc(model.transform(z @ mixing.T), z):.4f}",
            "Unresolved": str(sum(map(len, model.unresolved_ or []))),
        }
