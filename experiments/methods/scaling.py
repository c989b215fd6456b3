"""The paper's method in one mode of evaluation, with the cost of a step."""

import weakref
from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from dsreg.core.limits import ENOUGH_ROWS
from dsreg.experiments.methods.estimated import paper, paper_problem
from dsreg.experiments.stages import Evidence, Metrics, Solution
from dsreg.experiments.timing import timed
from dsreg.inputs.problem import Problem
from dsreg.jacobians.modes import paper_jacobians
from dsreg.methods.paper import fit_paper
from dsreg.solvers.l1 import l1_objective


class PeakMemory(TorchFunctionMode):
    """The most bytes that tensors made inside the block held at once, on any device."""

    def __init__(self, existing: Sequence[Tensor]) -> None:
        super().__init__()
        self.sizes = {tensor.untyped_storage().data_ptr(): 0 for tensor in existing}
        self.peak = 0

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        for tensor in result if isinstance(result, tuple | list) else [result]:
            if isinstance(tensor, Tensor) and (storage := tensor.untyped_storage()).data_ptr() not in self.sizes:
                self.sizes[storage.data_ptr()] = storage.nbytes()
                weakref.finalize(storage, self.sizes.pop, storage.data_ptr(), None)
        self.peak = max(self.peak, sum(self.sizes.values()))
        return result


def _costs(problem: Problem, mode: str) -> Metrics:
    identity = torch.eye(problem.h.shape[1]).to(problem.h)[None]

    def step() -> float:
        return l1_objective(source, 0.01, problem.generator)(identity)[0].item()

    with PeakMemory([problem.h, problem.x]) as memory:
        source = paper_jacobians(problem, mode)
        step()
    return {"step_ms": 1e3 * timed(step, 0, repeats=3, shared=True)[0], "peak_gb": memory.peak / 1e9}


def in_mode(evidence: Evidence, mode: str, neighbours_per_latent: float) -> Solution:
    """The estimator, from one start. Where it would refuse k ≤ d or leave rows out, its own steps without the limit."""
    n, d = evidence.h.shape
    settings = {"n_neighbors": ceil(neighbours_per_latent * d), "n_starts": 1}
    problem, white = paper_problem(evidence, enough_rows=n)
    problem = replace(problem, **settings)
    if settings["n_neighbors"] > d and n <= ENOUGH_ROWS:
        matrix = paper(evidence, evaluation=mode, **settings).matrix
    else:
        matrix = (fit_paper(problem, mode).rotation.float() @ white).cpu()
    return Solution(matrix, _costs(problem, mode))
