"""The paper's three ways to hold the neighbour Jacobians."""

from collections.abc import Iterator
from math import ceil

import torch
from torch import Tensor

from dsreg.core.arrays import MEMORY_BUDGET
from dsreg.core.products import product
from dsreg.inputs.problem import Problem
from dsreg.jacobians.neighbours import Neighbourhoods, find_neighbourhoods

ANCHORS_PER_DRAW = 64
_RUN = 128  # sampled columns come in runs, which are read from memory together


class Materialised:
    """Holds every B_a: the fastest, while m·p·d numbers fit."""

    def __init__(self, jacobians: Tensor) -> None:
        self.jacobians, self.shape = jacobians, jacobians.shape

    def blocks(self) -> Iterator[Tensor]:
        """The Jacobians, (b, p, d) at a time."""
        yield self.jacobians


class Factored:
    """Holds m·k·d numbers, and forms what it needs in blocks. Exact."""

    def __init__(self, neighbourhoods: Neighbourhoods) -> None:
        self.neighbourhoods, self.shape = neighbourhoods, neighbourhoods.shape

    def blocks(self) -> Iterator[Tensor]:
        return (product(differences.mT, factors) for differences, factors in self.neighbourhoods.blocks())


class Sampled(Factored):
    """Holds the same, and is only ever asked for fresh draws of rows, at a cost free of n and p. Unbiased."""

    def draw(self, n_rows: int, generator: torch.Generator) -> Tensor:
        """About `n_rows` stacked Jacobian rows, each uniform over (anchor, column)."""
        held, (m, p, _) = self.neighbourhoods, self.shape
        anchors = torch.randperm(m, generator=generator)[:ANCHORS_PER_DRAW].tolist()
        rows = []
        for a in anchors:
            starts = torch.randint(p, (ceil(n_rows / len(anchors) / _RUN), 1), generator=generator)
            columns = ((starts + torch.arange(_RUN)) % p).flatten().to(held.x.device)
            differences = held.x[held.neighbours[a, :, None], columns] - held.x[held.anchors[a], columns]
            rows.append(product(differences.T, held.factors[a]))
        return torch.cat(rows)


type Evaluation = Materialised | Factored


def choose_mode(m: int, p: int, d: int, budget: int = MEMORY_BUDGET) -> str:
    """By the Jacobians' size: hold them up to a quarter of the budget, stay exact up to all of it, then sample."""
    size = 4 * m * p * d
    return "materialised" if size <= budget // 4 else "factored" if size <= budget else "sampled"


def paper_jacobians(problem: Problem, mode: str) -> Evaluation:
    """The neighbour Jacobians of x in its own units, held as `mode` says."""
    found = find_neighbourhoods(
        problem.h, problem.x * problem.units, problem.generator, problem.n_anchors, problem.n_neighbors, problem.ridge
    )
    mode = choose_mode(*found.shape) if mode == "auto" else mode
    if mode == "materialised":
        return Materialised(found.jacobians())
    return Sampled(found) if mode == "sampled" else Factored(found)
