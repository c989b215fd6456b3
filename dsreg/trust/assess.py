"""Which latents the data do not separate, and why."""

import torch
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from torch import Tensor

from dsreg.core.products import product
from dsreg.inputs.problem import Trust
from dsreg.solvers.givens import overlapping_pairs
from dsreg.solvers.independence import TURNS, Entropy
from dsreg.trust.redundancy import redundant_pairs
from dsreg.trust.strengths import Strengths

NO_SIGNAL, SAME_FOOTPRINT, UNSTABLE = "no signal", "same footprint", "unstable"
REDUNDANT, DISPUTED = "redundant", "disputed"

# The least correlation between the halves' Jacobians of a latent. The neighbours' are noisier, and are only taken once
# x is known to depend on h.
MIN_SMOOTH_AGREEMENT, MIN_NEIGHBOUR_AGREEMENT = 0.25, 0.15
MIN_STABILITY = 0.97
MIN_STABILITY_BESIDE_UNSTABLE = 0.999  # the halves may share part of a mixture that shows only in its other latent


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


def _compare_pairs(
    rotation: Tensor, live: Tensor, strengths: list[Strengths], entropy: Entropy | None
) -> tuple[Tensor, Tensor]:
    """Of the pairs whose footprints overlap: those that nothing separates, and those more independent when turned."""
    overlapping = overlapping_pairs(strengths[0].signal.clamp(min=0).sqrt() * live[:, None])
    overlapping = overlapping[live[overlapping].all(1)]
    alike = ~torch.stack([each.separate(overlapping) for each in strengths]).any(0)
    if entropy is None or not len(overlapping):
        return overlapping[alike], overlapping[:0]
    losses = entropy.losses(rotation, overlapping) / entropy.chance
    return overlapping[alike & (losses[:, TURNS.index(45)] < 2)], overlapping[losses.amin(1) < -1]


def assess(
    h: Tensor, rotation: Tensor, half_rotations: Tensor, smooth: Tensor, local: tuple[Tensor, Entropy] | None
) -> Trust:
    """Judge by the halves' `smooth` Jacobians, and by their neighbour Jacobians and the entropy if `local` won."""
    strengths, entropy = [Strengths(smooth, rotation, MIN_SMOOTH_AGREEMENT)], None
    if local:
        neighbours, entropy = local
        strengths.append(Strengths(neighbours, rotation, MIN_NEIGHBOUR_AGREEMENT))
    live = torch.stack([each.live for each in strengths]).any(0)
    stability, partners = _stability(rotation, half_rotations)
    # With few columns the halves can agree by chance. The local proposal is only made once a signal is certain.
    certain = local is not None or strengths[0].sure.any().item()
    unstable = ((stability < MIN_STABILITY) | (not certain)) & live
    shaky = (unstable | (unstable[partners] & live & (stability < MIN_STABILITY_BESIDE_UNSTABLE))).nonzero()[:, 0]
    alike, disputed = _compare_pairs(rotation, live, strengths, entropy)
    redundant = redundant_pairs(h, rotation)
    redundant = redundant[live[redundant].all(1)]

    links = torch.cat([torch.stack([shaky, partners[shaky]], 1), alike, disputed, redundant])
    groups = _components(links[live[links].all(1)], len(rotation))
    groups += [[latent] for latent in sorted(set(shaky.tolist()).difference(*groups))]
    # Footprints that look alike only because they are poorly measured call for more data, not for other data.
    twinned = alike[strengths[0].sure.any(1)[alike]]

    def reason(group: list[int]) -> str:
        members = alike.new_tensor(group)
        if torch.isin(members, redundant).any():
            return REDUNDANT
        if torch.isin(members, twinned).all():
            return SAME_FOOTPRINT
        return DISPUTED if torch.isin(members, disputed).any() else UNSTABLE

    reasons = [reason(group) for group in groups]
    if not live.all():
        groups, reasons = [*groups, (~live).nonzero()[:, 0].tolist()], [*reasons, NO_SIGNAL]
    return Trust(stability * live, groups, reasons)
