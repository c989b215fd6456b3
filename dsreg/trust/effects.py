"""Each latent's effect on each column of x, as far as two disjoint halves of the rows agree on it."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from dsreg.core import thresholds
from dsreg.core.arrays import spans
from dsreg.core.products import product
from dsreg.solvers.givens import overlapping_pairs

_COLUMNS = 256  # a pair is judged on those that it moves most


class Witnesses(NamedTuple):
    """For each pair of latents, counts of the columns of x."""

    alone: Tensor  # (pairs, 2) those that the first latent moves and the second does not, and the reverse
    shared: Tensor  # (pairs,) those that both move
    proportional: Tensor  # of those, the ones in which some turn of the pair would silence a latent
    near: Tensor  # of those, the ones that miss being a witness by no more than its own angle

    @property
    def linearity(self) -> Tensor:
        """The share of all shared columns that are proportional: 1 where x is linear in the latents."""
        return self.proportional.sum() / self.shared.sum().clamp(min=1)


class Effects:
    """From the halves' (2, p, q, d) Jacobians A and B, along (d, d) axes.

    The halves' noise is independent, so A·B is the mean squared effect without it, and (A − B)²/2 is the noise.
    """

    def __init__(self, halves: Tensor, axes: Tensor) -> None:
        self.first, self.second = product(halves, axes.T).permute(0, 3, 1, 2).contiguous()  # each (d, p, q)
        self.signal = torch.linalg.vecdot(self.first, self.second)  # (d, p)
        noise = (self.first - self.second).square_().sum(2) / 2
        self.noise = noise.maximum(noise.mean(0))  # one entry's estimate can be small by chance
        self.faint = thresholds.SILENT * self.signal.amax(0).clamp(min=0)  # (p,)
        self.clear = thresholds.SURE**0.5 * self.faint
        # A model can leak a little of a column's effects into all latents alike, as it must where h has unit norm.
        least = self.signal.kthvalue(min(2, len(axes)), dim=0).values.clamp(min=0) / self.clear
        typical = least[(self.signal > thresholds.SURE * self.noise).any(0)].nanmedian().nan_to_num(0)
        self.leak = 2 * typical * (typical < 1) * self.clear  # (p,)
        self.moves = self.signal > self.noise.maximum(self.faint)
        self.floor = (thresholds.SURE * self.noise.maximum(self.leak)).maximum(self.clear)
        self.sure = self.signal > self.floor

    def pairs(self) -> Tensor:
        """(pairs, 2): all pairs of a few latents, and of many, those whose footprints are most alike."""
        return overlapping_pairs(self.signal.clamp(min=0).sqrt())

    def n_audible(self) -> int:
        """How many effects are neither within their noise nor deeply silent."""
        return int((self.signal > self.noise.maximum(self.faint / thresholds.SURE)).sum())

    def spill(self) -> Tensor:
        """(d,): in each latent's clearest column, the share of all effects that are each too faint to count."""
        share = (self.signal * ~self.moves).sum(0) / self.signal.sum(0)
        return torch.where(self.sure, share, 1).amin(1).clamp(min=0) * self.sure.any(1)

    def copies(self) -> Tensor:
        """How many columns say the same as a typical one, as the pixels of one patch do."""
        profiles = normalize(self.signal.clamp(min=0).sqrt().T[self.sure.any(0)], dim=1)
        probes = profiles[:: -(-len(profiles) // _COLUMNS) or 1]
        return (product(probes, profiles.T) > 1 - thresholds.SILENT / 2).sum(1).float().median().nan_to_num(1)

    def witnesses(self, pairs: Tensor, depths: list[float]) -> list[Witnesses]:
        """For each depth: the share of a pair's effect on a column below which a latent is silent in it."""
        _, p, q = self.first.shape
        blocks = [pairs[span] for span in spans(len(pairs), p + 4 * q * min(p, _COLUMNS))] or [pairs]
        a, b, both, seen, slack = map(torch.cat, zip(*map(self._planes, blocks), strict=True))
        least = (a + b - torch.hypot(a - b, both)) / 2  # along the best turn
        found = []
        for depth in depths:
            silent = depth * (a + b) + slack
            alone = torch.stack([seen & (b < silent) & (b < a), seen & (a < silent) & (a < b)], 1)
            shared = seen & ~alone.any(1)
            near = a.minimum(b) < silent + 3 * depth * (a + b)
            counts = (shared, shared & (least < silent), shared & near)
            found.append(Witnesses(alone.sum(2), *(each.sum(1) for each in counts)))
        return found

    def _planes(self, pairs: Tensor) -> tuple[Tensor, ...]:
        """Each (pairs, columns): both effects, twice their product, whether they are sure, and their error."""
        i, j = pairs.T[..., None]
        columns = self.signal[pairs].sum(1).topk(min(len(self.faint), _COLUMNS)).indices
        a, b = self.signal[i, columns], self.signal[j, columns]
        both = self.first[i, columns] * self.second[j, columns] + self.second[i, columns] * self.first[j, columns]
        seen = a + b > self.floor[i, columns].maximum(self.floor[j, columns])
        noise = self.noise[i, columns].minimum(self.noise[j, columns])
        return a, b, both.sum(2), seen, self.leak[columns].maximum(noise / thresholds.SURE**0.5)
