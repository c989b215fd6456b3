"""The constants of the paper's Theorem 3: the no-cancellation margin σ and the pattern margin ρ*(δ)."""

import math

import torch
from torch import Tensor

from dsreg.metrics import match

CANCELLATION = 1e-5  # a σ below this share of the largest derivative is rounding in float32 Jacobians


def cancellation_margin(jacobians: Tensor, mask: Tensor) -> float:
    """σ: the root of the least eigenvalue over the rows' Gram matrices of active derivatives.

    `jacobians` is (n, p, d) ∂x/∂z at n draws of z, and `mask` its (p, d) support.
    """
    actives = (jacobians[:, row, parents].double() for row, parents in enumerate(mask) if parents.any())
    least = min(torch.linalg.eigvalsh(active.T @ active / len(active))[0].item() for active in actives)
    return math.sqrt(max(least, 0))


def no_cancellation(sigma: float, jacobians: Tensor) -> bool:
    """Whether Assumption 2 holds, given σ and the Jacobians that it was measured on."""
    return sigma > CANCELLATION * jacobians.abs().max().item()


def permutation_distance(rotation: Tensor) -> float:
    """The Frobenius distance from a (d, d) matrix to the nearest signed permutation."""
    matched, nearest = match(rotation), torch.zeros_like(rotation)
    nearest[matched] = torch.where(rotation[matched] < 0, -1, 1).to(rotation)
    return torch.dist(rotation, nearest).item()


@torch.enable_grad()
def pattern_margin(
    mask: Tensor, delta: float, generator: torch.Generator, n_starts: int = 4, steps: int = 150
) -> tuple[float, Tensor]:
    """An upper bound on ρ*(δ), and the (d, d) rotation U that attains it.

    ρ*(δ) is the least (s* + 1)-th largest ‖U[parents of r, j]‖ over rotations at least δ from every signed
    permutation. Adam searches U = exp(A), with A skew and just long enough to put U that far from the identity.
    """
    d, n_active = mask.shape[1], int(mask.sum())
    if not 0 < delta <= 0.95:
        raise ValueError(f"delta={delta} must be in (0, 0.95]; further out another permutation may be nearer")
    if n_active == mask.numel():
        raise ValueError("Every latent moves every row, so ρ* is undefined; use a mask with distinct footprints")
    radius = 8**0.5 * math.asin(delta / 8**0.5)  # a turn in one plane gains the least distance for its length
    free = torch.randn(n_starts, d, d, generator=generator).requires_grad_()
    optimiser, best = torch.optim.Adam([free], lr=0.1), (math.inf, torch.eye(d))
    for step in range(steps):
        skew = free - free.mT
        rotations = torch.matrix_exp(skew * (radius / torch.linalg.matrix_norm(skew, keepdim=True)))
        surplus = (mask.float() @ rotations.square()).flatten(1).sort(descending=True).values[:, n_active:]
        value, start = surplus[:, 0].min(0)
        best = min(best, (value.sqrt().item(), rotations[start].detach()), key=lambda found: found[0])
        # A soft maximum that hardens: the maximum itself moves one entry a step.
        sharpness = 2 * 32 ** (step / steps)
        ((sharpness * (surplus + 1e-20).log()).logsumexp(1) / sharpness).sum().backward()
        optimiser.step()
        optimiser.zero_grad()
    return best
