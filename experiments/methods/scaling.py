"""The paper's method in one mode of evaluation, with the cost of a step."""

import time
import weakref
from collections.abc import Callable, Sequence
from math import ceil
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

from dsreg.benchmarks.world import stream
from dsreg.experiments.stages import Evidence, Solution
from dsreg.jacobians.modes import evaluation_of
from dsreg.jacobians.neighbours import find_neighbourhoods
from dsreg.solvers.l1 import minimise_l1
from dsreg.solvers.lbfgs import MAX_ITER


class PeakMemory(TorchDispatchMode):
    """The most bytes that tensors made inside the block held at once, on any device."""

    def __init__(self, existing: Sequence[Tensor]) -> None:
        super().__init__()
        self.sizes = {tensor.untyped_storage().data_ptr(): 0 for tensor in existing}
        self.peak = 0

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        for tensor in result if isinstance(result, tuple | list) else [result]:
            if isinstance(tensor, Tensor) and (storage := tensor.untyped_storage()).data_ptr() not in self.sizes:
                self.sizes[storage.data_ptr()] = storage.nbytes()
                weakref.finalize(storage, self.sizes.pop, storage.data_ptr(), None)
        self.peak = max(self.peak, sum(self.sizes.values()))
        return result


def _least_seconds(step: Callable[[], float], repeats: int = 3) -> float:
    """Wall time, or CPU time if that is less, as it is when a lone thread had to wait for a core."""
    times = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        step()
        times += [time.perf_counter() - wall, time.process_time() - cpu]
    return min(times)


def in_mode(evidence: Evidence, mode: str, neighbours_per_latent: float) -> Solution:
    """Built from the library's parts, since the estimator refuses k ≤ d and holds no more rows than it can use."""
    settings, generator = evidence.settings, stream(evidence.seed, "anchors")
    h, x = evidence.h.to(settings["device"]), evidence.x.to(settings["device"])
    d = h.shape[1]
    identity = torch.eye(d).to(h)[None]

    def step() -> float:
        return source.objective(0.01, generator)(identity)[0].item()

    with PeakMemory([h, x]) as memory:
        k = ceil(neighbours_per_latent * d)
        source = evaluation_of(find_neighbourhoods(h, x, generator, settings["n_anchors"], k, settings["ridge"]), mode)
        step()
    costs = {"step_ms": 1e3 * _least_seconds(step), "peak_gb": memory.peak / 1e9}
    return Solution(minimise_l1(source, identity, generator, MAX_ITER).rotations[0].cpu(), costs)
