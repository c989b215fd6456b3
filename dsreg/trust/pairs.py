"""Which pairs of latents the data set apart."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from dsreg.core import thresholds
from dsreg.solvers.independence import Entropy
from dsreg.solvers.oblique import readers
from dsreg.trust.effects import Effects, Witnesses
from dsreg.trust.redundancy import entanglement


@dataclass(frozen=True)
class Case:
    """The evidence for one set of axes."""

    axes: Tensor  # (d, d) unit rows
    h: Tensor  # (n, d)
    halves: Tensor  # (2, p, q, d) the Jacobians of each half of the rows
    by_independence: bool  # whether the fit asked for independent latents, which is then evidence too

    @cached_property
    def readers(self) -> Tensor:
        return readers(self.axes)

    @cached_property
    def effects(self) -> Effects:
        return Effects(self.halves, torch.linalg.inv(self.readers).T)

    @cached_property
    def pairs(self) -> Tensor:
        return self.effects.pairs()

    @cached_property
    def _by_depth(self) -> list[Witnesses]:
        """Deep silence is harder to fake, and a learned encoder allows only a shallow one. Either may do."""
        return self.effects.witnesses(self.pairs, [thresholds.SILENT, thresholds.SILENT / thresholds.SURE])

    @property
    def witnesses(self) -> Witnesses:
        return self._by_depth[0]

    @cached_property
    def leaning(self) -> Tensor:
        """(pairs,): whether the fit has made the two correlated, and so has chosen two angles for them and not one."""
        correlation, cosine = (torch.linalg.vecdot(*rows[self.pairs.T]) for rows in (self.readers, self.axes))
        return (correlation.square() > thresholds.SILENT + thresholds.SURE / len(self.h)) & (cosine.abs() > 1e-4)

    @cached_property
    def _rows_per_draw(self) -> float:
        """How many consecutive rows are worth one independent one: 1 unless they are a slow recording."""
        kept = (torch.linalg.vecdot(self.h[1:], self.h[:-1]).sum() / self.h.square().sum()).item() ** 2
        return (1 + kept) / (1 - kept)

    def within_chance(self) -> Tensor:
        """(pairs,): whether independent factors could be so correlated in a recording as slow as this."""
        correlation = torch.linalg.vecdot(*self.readers[self.pairs.T])
        return correlation.square() < thresholds.SURE * self._rows_per_draw / len(self.h)

    def assumed(self) -> Tensor:
        """(d,): the share of each latent that may be another's, whose footprint contains its own.

        Only their being uncorrelated tells the two apart, and a sample is so only to within chance.
        """
        inner = self.pairs[(self.witnesses.alone == 0) & self.apart[:, None]]
        return inner.bincount(minlength=len(self.axes)) * self._rows_per_draw / len(self.h)

    @cached_property
    def _losses(self) -> Tensor:
        """(2, pairs, turns): the independence that each half loses by a turn, in units of what chance can give."""
        if not self.by_independence or not len(self.pairs):
            return self.h.new_zeros(2, len(self.pairs), 1)
        entropies = [Entropy(half) for half in self.h.tensor_split(2)]
        return torch.stack([entropy.losses(self.readers, self.pairs) / entropy.chance for entropy in entropies])

    @cached_property
    def disputed(self) -> Tensor:
        """(pairs,): whether both halves are more independent under the same turn."""
        return self._losses.amax(0).amin(1) < -self._rows_per_draw

    @cached_property
    def entangled(self) -> Tensor:
        """(pairs,): whether the two lie along a curve, so that neither moves while the other stands still."""
        return entanglement(self.h, self.readers, self.pairs) > thresholds.MAX_REDUNDANT

    def _fakeable(self, witnesses: Witnesses) -> Tensor:
        """(pairs,): how many witnesses chance and the fit's own freedom could have made.

        Chance makes as many as it makes near misses. The fit can silence a column in which two effects are
        proportional, with each angle that it chooses. A few such columns do no harm: they count as far as they are
        the rule.
        """
        _, shared, proportional, near = witnesses
        angles = (len(self.axes) - 1) * (1 + self.leaning.any())
        bought = angles * self.effects.copies() * self.effects.moves.float().mean(1)[self.pairs].mean(1)
        return (witnesses.linearity**2 * bought).maximum(proportional**2 / shared.clamp(min=1)).maximum(near / 2 + 0.5)

    @cached_property
    def apart(self) -> Tensor:
        """(pairs,): whether the two are set apart beyond what the fit could fake, and nothing speaks against it."""
        outnumber = torch.stack([each.alone.sum(1) >= 2 * self._fakeable(each) for each in self._by_depth]).any(0)
        # Two axes that lean need a witness each, and a third: any two sensors can pass for two factors.
        alone = self.witnesses.alone
        by_footprint = outnumber & (~self.leaning | ((alone > 0).all(1) & (alone.sum(1) > 2)))
        halfway = self._losses[:, :, self._losses.shape[2] // 2]
        return (by_footprint | (halfway > 1).all(0)) & ~self.disputed & ~self.entangled

    @property
    def n_open(self) -> int:
        """How many pairs of latents that surely move x are not set apart."""
        return int((~self.apart & self.effects.sure.any(1)[self.pairs].all(1)).sum())
