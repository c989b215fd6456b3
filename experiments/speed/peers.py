"""One start of our solver beside one start of its peers, on the same rows and from the same rotation."""

import time
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from statistics import median

import numpy as np
import torch
from picard import picard
from threadpoolctl import threadpool_limits
from torch import Tensor

from dsreg.benchmarks.world import stream
from dsreg.experiments.speed.samples import Line, banded_sample
from dsreg.experiments.timing import timed
from dsreg.jacobians.neighbours import find_neighbourhoods
from dsreg.methods.known_jacobians import fit_rotation
from dsreg.solvers.adam import adam, mean_l1

SLACK = 1.001
MAX_ADAM_STEPS = 400


def _picard(rows: Tensor) -> tuple[float, float]:
    """Seconds and objective at the loosest tolerance that a tenfold tighter one no longer improves on."""
    signals = np.ascontiguousarray(rows.T.double().numpy())
    solve = partial(
        picard, signals, ortho=True, extended=False, whiten=False, centering=False, w_init=np.eye(len(signals))
    )
    best = (0.0, float("inf"))
    for tolerance in (1e-2, 1e-3, 1e-4, 1e-5):
        with warnings.catch_warnings(action="ignore"):
            seconds, (_, unmixing, _) = timed(partial(solve, tol=tolerance), 0.1)
        value = mean_l1(rows, torch.from_numpy(unmixing).float()).item()
        if best[1] <= SLACK * value and tolerance < 1e-3:
            break
        best = best if best[1] <= SLACK * value else (seconds, value)
    return best


def _best_picard(rows: Tensor) -> tuple[float, float]:
    """On one BLAS thread or on all, whichever is faster: on small problems NumPy's threads cost it dearly."""
    with threadpool_limits(1, "blas"):
        alone = _picard(rows)
    return min(alone, _picard(rows))


def _short_adam(rows: Tensor, target: float) -> tuple[float, float]:
    """Seconds and objective at the first step that reaches the target; if none does, that nears Adam's best."""
    trace: list[tuple[float, float]] = []

    def loss(rotation: Tensor) -> Tensor:
        value = mean_l1(rows, rotation)
        trace.append((time.perf_counter(), value.item()))
        if value <= SLACK * target:
            raise StopIteration
        return value

    with suppress(StopIteration):
        adam(loss, torch.eye(rows.shape[1]), MAX_ADAM_STEPS)
    least = min(value for _, value in trace)
    goal = least if least <= SLACK * target else SLACK * least
    return next((clock - trace[0][0], value) for clock, value in trace if value <= goal)


def against_peers(widths: tuple[int, ...] = (8, 14, 32, 64, 128), n_seeds: int = 3) -> Iterator[Line]:
    """Start for start on the banded world's neighbour Jacobians: median times and speed-ups, worst objective."""
    for d in widths:
        runs = []
        for seed in range(n_seeds):
            h, x, _ = banded_sample(d, 5000, seed)
            jacobians = find_neighbourhoods(h, x, stream(seed, "anchors"), 512 if d < 32 else 128).jacobians()
            jacobians /= jacobians.square().mean().sqrt()  # the scale that picard's tanh is made for
            rows = jacobians.flatten(0, 1)
            seconds, rotation = timed(partial(fit_rotation, jacobians, n_starts=1), 1.0)
            value = mean_l1(rows, rotation).item()
            shortened = min(_short_adam(rows, value) for _ in range(2))
            runs.append({"Ours": (seconds, value), "picard": _best_picard(rows), "short Adam": shortened})
        line = {"d": str(d), "Rows": str(len(rows)), "Ours": f"{1e3 * median(run['Ours'][0] for run in runs):.1f} ms"}
        for peer in ("picard", "short Adam"):
            line[f"Against {peer}"] = f"{median(run[peer][0] / run['Ours'][0] for run in runs):.1f}×"
            line[f"Objective / {peer}'s"] = f"{max(run['Ours'][1] / run[peer][1] for run in runs):.4f}"
        yield line
