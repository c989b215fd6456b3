"""Which latents the data do not separate, judged by fits on two disjoint halves."""

from collections.abc import Sequence

import torch
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from torch import Tensor

from dsreg.arrays import spans
from dsreg.auto.independence import Entropy
from dsreg.problem import Trust
from dsreg.products import product
from dsreg.solvers.givens import overlapping_pairs

NO_SIGNAL, SAME_FOOTPRINT, UNSTABLE = "no signal", "same footprint", "unstable"

# The least correlation between the halves' Jacobians of a latent: the smooth model's, then the neighbours'. These are
# noisier, and are only taken once x is known to depend on h.
MIN_AGREEMENTS = (0.25, 0.15)
MIN_STABILITY = 0.97
MIN_STABILITY_BESIDE_UNSTABLE = 0.999  # the halves may share part of a mixture that shows only in its other latent
ACTIVE = 10.0  # times the noise
SILENT = 0.01  # of the other latent's strength


class Strengths:
    """Each latent's mean squared effect on each coordinate, from the halves' (2, p, q, d) Jacobians A and B.

    The halves' noise is independent, so A·B estimates the effect without it, and (A − B)²/2 the noise.
    """

    def __init__(self, jacobians: Tensor, rotation: Tensor, min_agreement: float) -> None:
        _, p, q, d = jacobians.shape
        first, second = product(jacobians.reshape(-1, d), rotation.T).view(jacobians.shape)
        self.signal = (first * second).sum(1).T.contiguous()
        noise = (first - second).square().sum(1).T / 2
        # The rotation was fitted to these data, and lines up more noise the fewer rows there are for each latent.
        by_chance = min(0.8, max(min_agreement, (2 * d / (p * q)) ** 0.5))
        self.live = self.signal.sum(1) > by_chance * (self.signal + noise).sum(1)
        self.live &= self.signal.sum() > min_agreement / 2 * (self.signal + noise).sum()
        # One coordinate is enough if the effect there is more than all of its noise, lined up, could give.
        self.live |= (self.signal > max(d / q, 5 * ACTIVE) * noise.maximum(noise.mean(0))).any(1)
        self.sure = self.signal > (ACTIVE * noise.maximum(noise.mean(0))).maximum(SILENT * self.signal.amax(0))

    def separate(self, pairs: Tensor) -> Tensor:
        """Whether some coordinate is surely moved by one latent of the pair, and as good as not by the other."""
        faint = torch.where(self.sure, SILENT * self.signal, -torch.inf)
        found = [pairs.new_zeros(0, dtype=torch.bool)]
        for span in spans(len(pairs), faint.shape[1]):
            i, j = pairs[span].T
            found.append(((self.signal[j] < faint[i]) | (self.signal[i] < faint[j])).any(1))
        return torch.cat(found)


def _stability(rotation: Tensor, half_rotations: Tensor) -> tuple[Tensor, Tensor]:
    """For each latent, the least cosine between its three versions, and the latent that it is most mixed with."""
    overlaps = product(half_rotations, rotation.T).abs()
    cosines, (first, second) = overlaps.max(1)
    between = (half_rotations[0, first] * half_rotations[1, second]).sum(1).abs()
    mixing = overlaps.square().flatten(0, 1)
    return cosines.amin(0).minimum(between).clamp(max=1), product(mixing.T, mixing).fill_diagonal_(-1).argmax(1)


def _components(links: Tensor, d: int) -> list[list[int]]:
    """The connected groups of two or more latents."""
    graph = coo_array(([1] * len(links), links.T.cpu().numpy()), shape=(d, d))
    groups: dict[int, list[int]] = {}
    for latent, group in enumerate(connected_components(graph, directed=False)[1]):
        groups.setdefault(group, []).append(latent)
    return [group for group in groups.values() if len(group) > 1]


def assess(rotation: Tensor, half_rotations: Tensor, jacobians: Sequence[Tensor], entropy: Entropy | None) -> Trust:
    """Any of the `jacobians` may show a signal or separate a pair. Give `entropy` if it shaped the rotation."""
    strengths = [Strengths(halves, rotation, least) for halves, least in zip(jacobians, MIN_AGREEMENTS, strict=False)]
    live = torch.stack([each.live for each in strengths]).any(0)
    stability, partners = _stability(rotation, half_rotations)
    # With few columns the halves can agree by chance. The local proposal is only made once a signal is certain.
    certain = entropy is not None or strengths[0].sure.any().item()
    unstable = ((stability < MIN_STABILITY) | (not certain)) & live
    shaky = (unstable | (unstable[partners] & live & (stability < MIN_STABILITY_BESIDE_UNSTABLE))).nonzero()[:, 0]
    mixed = torch.stack([shaky, partners[shaky]], 1)

    alike = overlapping_pairs(strengths[0].signal.clamp(min=0).sqrt() * live[:, None])
    alike = alike[live[alike].all(1)]
    for each in strengths:
        alike = alike[~each.separate(alike)]
    if entropy and len(alike):
        alike = alike[entropy.contrast(rotation, alike) < 2 * entropy.chance]

    groups = _components(torch.cat([mixed[live[mixed].all(1)], alike]), len(rotation))
    groups += [[latent] for latent in sorted(set(shaky.tolist()).difference(*groups))]
    # Footprints that look alike only because they are poorly measured call for more data, not for other data.
    twinned = torch.zeros_like(live).index_fill_(0, alike.flatten(), True) & strengths[0].sure.any(1)
    reasons = [SAME_FOOTPRINT if twinned[group].all() else UNSTABLE for group in groups]
    if not live.all():
        groups, reasons = [*groups, (~live).nonzero()[:, 0].tolist()], [*reasons, NO_SIGNAL]
    return Trust(stability * live, groups, reasons)
