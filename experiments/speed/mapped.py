"""Large default fits on arrays that stay on disk, with their memory."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from numpy.lib.format import open_memmap

from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.benchmarks.synthetic.masks import banded
from dsreg.benchmarks.world import stream
from dsreg.core.orthogonal import haar
from dsreg.estimator import DSReg
from dsreg.experiments.speed.timing import Line
from dsreg.metrics import mcc

_BLOCK = 4096


def _measured_fit(h: np.ndarray, x: np.ndarray) -> tuple[DSReg, float, int]:
    """The model, its seconds, and the most bytes that the process held apart from mapped files (on Linux)."""
    process, peak, start = psutil.Process(), 0, time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        fitting = pool.submit(DSReg(random_state=0).fit, h, x)
        while not wait([fitting], timeout=0.05).done:
            memory = process.memory_info()
            peak = max(peak, memory.rss - getattr(memory, "shared", 0))
    return fitting.result(), time.perf_counter() - start, peak


def mapped_fit(widths: Sequence[int] = (128, 1024)) -> Iterator[Line]:
    """The whole default fit from mapped arrays: banded world, p = 2d, n = max(20,000, 48d), held-out MCC."""
    for d in widths:
        world, n = FootprintWorld(0, banded, d), max(20_000, 48 * d)
        mixing, generator = haar(d, stream(0, "orbit")), stream(0, "speed")
        with TemporaryDirectory() as folder:
            h, x = (open_memmap(Path(folder, name), "w+", np.float32, (n, p)) for name, p in (("h", d), ("x", 2 * d)))
            for start in range(0, n, _BLOCK):
                z = world.noise(min(_BLOCK, n - start), generator)
                h[start : start + _BLOCK], x[start : start + _BLOCK] = z @ mixing.T, world.observe(z)
            model, seconds, peak = _measured_fit(h, x)
        z = world.noise(10_000, generator)
        yield {
            "d": str(d),
            "Samples": str(n),
            "Time": f"{seconds:.1f} s",
            "Peak memory": f"{peak / 1e9:.1f} GB",
            "MCC": f"{mcc(model.transform(z @ mixing.T), z):.4f}",
            "Unresolved": str(sum(map(len, model.unresolved_ or []))),
        }
