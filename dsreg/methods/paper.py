"""method="paper": neighbour Jacobians and the ℓ1 objective, with nothing added."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice

import torch
from torch import Tensor

from dsreg.core.orthogonal import starting_points
from dsreg.inputs.problem import Answer, Problem
from dsreg.jacobians.footprints import summarise
from dsreg.jacobians.modes import Evaluation, paper_jacobians
from dsreg.solvers import adam
from dsreg.solvers.l1 import default_starts, minimise_l1
from dsreg.solvers.lbfgs import Descent

_SUMMARY_BLOCKS = 16  # Jacobians too large to hold are summarised on their first anchors

# (Jacobians, starts (s, d, d), generator, max_iter) ↦ the best rotation
Solver = Callable[[Evaluation, Tensor, torch.Generator, int], Descent]


def fit_paper(problem: Problem, mode: str = "auto", solve: Solver = minimise_l1) -> Answer:
    d = problem.h.shape[1]
    source = paper_jacobians(problem, mode)
    problem.begin("rotation")
    starts = starting_points(d, problem.n_starts or default_starts(d), problem.generator).to(problem.h)
    found = solve(source, starts, problem.generator, problem.max_iter)
    rotation = found.checked(problem.max_iter)
    summary = summarise(islice(source.blocks(), _SUMMARY_BLOCKS), rotation)
    after, before, slopes = (part / problem.units for part in summary)
    choice = f"l1 on neighbour Jacobians, {type(source).__name__.lower()}"
    return Answer(rotation, after, before, slopes, choice, found.n_iter)


def fit_recipe(problem: Problem) -> Answer:
    """The same with the published solver."""
    return fit_paper(replace(problem, n_starts=problem.n_starts or adam.N_STARTS), "materialised", adam.minimise)
