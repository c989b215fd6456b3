"""Structural Diversity and the older conditions of the paper's Proposition 1, on a (p, d) footprint mask."""

from itertools import combinations
from math import comb

import torch
from torch import Tensor

MOST_SUBSETS = 10_000  # of one size, before the overlap-rank form is left undecided

# What a mask must satisfy, and violate, to stand for the regime that it is named after.
REGIMES = {
    "diverse": {"diversity": True, "variability": True, "non_inclusion": True, "intersection": True},
    "nested": {"diversity": True, "variability": True, "non_inclusion": False, "intersection": False},
    "minimal": {"diversity": True, "variability": False, "non_inclusion": False, "intersection": False},
    "identical": {"diversity": False},
    "chain": {"diversity": True, "non_inclusion": False},
}


def _outside(mask: Tensor) -> Tensor:
    """(d, d): entry (i, j) is how many rows latent i moves and latent j does not."""
    return mask.T.float() @ (~mask).float()


def identical_groups(mask: Tensor) -> list[list[int]]:
    """The sets of two or more latents that share one footprint."""
    kinds, kind_of = mask.unique(dim=1, return_inverse=True)
    groups = ((kind_of == kind).nonzero()[:, 0].tolist() for kind in range(kinds.shape[1]))
    return sorted(group for group in groups if len(group) > 1)


def overlap_rank(mask: Tensor) -> bool | None:
    """Whether |∪_C S_j| − rank(M^C) > |S_k| for each set C of two or more latents and each k in C.

    There are 2^d sets. They are tried by size, and None says that neither answer was reached within MOST_SUBSETS.
    """
    d, sizes = mask.shape[1], mask.sum(0)
    private = mask[mask.sum(1) == 1].sum(0).sort().values
    for size in range(2, d + 1):
        if private[:size].sum() > sizes.max():  # private rows add to the union and not to the rank, in all larger sets
            return True
        if comb(d, size) > MOST_SUBSETS:
            return None
        subsets = torch.tensor(list(combinations(range(d), size)))
        members = mask.T[subsets]
        parents = members.sum(1, keepdim=True)
        shared = (members & (parents > 1)).double()
        rank = torch.linalg.matrix_rank(shared @ shared.mT, hermitian=True)
        if ((parents > 0).sum((1, 2)) - rank <= sizes[subsets].amax(1)).any():
            return False
    return True


def conditions(mask: Tensor) -> dict[str, bool | None]:
    """Which conditions the mask meets. Each of the others implies "diversity"."""
    d = mask.shape[1]
    others, outside = ~torch.eye(d, dtype=torch.bool), _outside(mask)
    # All of a latent's rows together have the fewest common parents that any set of them has.
    alone = [mask[:, k].any() and mask[mask[:, k]].all(0).sum() == 1 for k in range(d)]
    return {
        "diversity": not identical_groups(mask),
        "variability": bool(((outside + outside.T)[others] >= 2).all()),
        "non_inclusion": bool((outside[others] > 0).all()),
        "intersection": all(alone),
        "overlap_rank": overlap_rank(mask),
    }
