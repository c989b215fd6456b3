"""The paper's three ways to evaluate the ℓ1 objective, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from math import prod

import torch
from torch import Tensor

from dsreg.core.arrays import MEMORY_BUDGET
from dsreg.core.products import product
from dsreg.jacobians.neighbours import Neighbourhoods
from dsreg.jacobians.thinning import Blocks
from dsreg.solvers.criteria import Huber, Terms, huber_terms
from dsreg.solvers.lbfgs import Objective


class Evaluation(ABC):
    """The stacked Jacobian rows, however they are held."""

    shape: tuple[int, int, int]  # (m, p, d)

    @abstractmethod
    def objective(self, width: float, generator: torch.Generator) -> Objective:
        """mean |B Rᵀ|, rounded within `width` of zero."""

    def pool(self, n_rows: int, generator: torch.Generator) -> Blocks:
        """Rows that stand for all: every one, or a draw of about `n_rows`."""
        return self.blocks

    @abstractmethod
    def blocks(self) -> Iterator[Tensor]:
        """The Jacobians, (b, p, d) at a time."""


class Materialised(Evaluation):
    """Holds every B_a: the fastest, while m·p·d numbers fit."""

    def __init__(self, jacobians: Tensor) -> None:
        m, p, d = jacobians.shape
        self.jacobians, self.shape = jacobians, (m, p, d)

    def objective(self, width: float, generator: torch.Generator) -> Objective:
        return Huber(self.jacobians.flatten(0, 1), width)

    def blocks(self) -> Iterator[Tensor]:
        yield self.jacobians


class Factored(Evaluation):
    """Holds m·k·d numbers and forms ΔXᵀ(P Rᵀ) in blocks. Exact."""

    def __init__(self, neighbourhoods: Neighbourhoods) -> None:
        self.neighbourhoods, self.shape = neighbourhoods, neighbourhoods.shape

    def objective(self, width: float, generator: torch.Generator) -> Objective:
        def terms(rotations: Tensor) -> Terms:
            s, d, _ = rotations.shape
            stacked = rotations.reshape(s * d, d)
            pull, squares = torch.zeros_like(stacked), rotations.new_zeros(s)
            for differences, factors in self.neighbourhoods.blocks():
                clipped = product(differences.mT, product(factors, stacked.T)).clamp_(-width, width)
                pull += product(product(differences, clipped).flatten(0, 1).T, factors.flatten(0, 1))
                squares += clipped.square_().view(-1, s, d).sum((0, 2))
            return huber_terms(pull, squares, rotations, width, prod(self.shape))

        return terms

    def blocks(self) -> Iterator[Tensor]:
        return (product(differences.mT, factors) for differences, factors in self.neighbourhoods.blocks())


class Sampled(Factored):
    """Each objective is an unbiased estimate from a fresh draw of rows, at a cost free of n and p."""

    ROWS_PER_LATENT = 64
    ANCHORS_PER_DRAW = 64

    def objective(self, width: float, generator: torch.Generator) -> Objective:
        n_rows = self.ROWS_PER_LATENT * max(self.shape[2], 128)
        return Huber(self.neighbourhoods.sample(n_rows, generator, self.ANCHORS_PER_DRAW), width)

    def pool(self, n_rows: int, generator: torch.Generator) -> Blocks:
        rows = self.neighbourhoods.sample(n_rows, generator, self.ANCHORS_PER_DRAW)
        return lambda: [rows]


MODES = ("materialised", "factored", "sampled")


def choose_mode(m: int, p: int, d: int, budget: int = MEMORY_BUDGET) -> str:
    """By the Jacobians' size: hold them up to a quarter of the budget, stay exact up to all of it, then sample."""
    size = 4 * m * p * d
    return "materialised" if size <= budget // 4 else "factored" if size <= budget else "sampled"


def evaluation_of(neighbourhoods: Neighbourhoods, mode: str = "auto") -> Evaluation:
    mode = choose_mode(*neighbourhoods.shape) if mode == "auto" else mode
    if mode == "materialised":
        return Materialised(neighbourhoods.jacobians())
    return {"factored": Factored, "sampled": Sampled}[mode](neighbourhoods)
