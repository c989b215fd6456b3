"""Which latents the data do not vouch for, and why. A latent is unresolved until the evidence says otherwise."""

import torch
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from torch import Tensor

from dsreg.core import thresholds
from dsreg.core.products import product
from dsreg.inputs.problem import Trust
from dsreg.trust.pairs import Case
from dsreg.trust.readout import readout
from dsreg.trust.redundancy import redundancy

NO_SIGNAL, WEAK, REDUNDANT = "no signal", "weak", "redundant"
SAME_FOOTPRINT, DISPUTED, UNSTABLE = "same footprint", "disputed", "unstable"


def _stability(readers: Tensor, by_halves: Tensor) -> Tensor:
    """For each latent, the least cosine between its three versions: from all rows, and from each half."""
    cosines, (first, second) = product(by_halves, readers.T).abs().max(1)
    between = (by_halves[0, first] * by_halves[1, second]).sum(1).abs()
    return cosines.amin(0).minimum(between).clamp(max=1)


def _contested(case: Case, rivals: list[Case]) -> Tensor:
    """(d,): whether other axes that the fit has tried are about as sparse, and have no such latent.

    Axes that lean can always buy some sparsity at the price of their witnesses. So nothing contests an answer that
    sets every pair apart, and a rival may leave only one more pair open for each latent that it changes.
    """
    contested = torch.zeros(len(case.axes), dtype=torch.bool, device=case.axes.device)
    for rival in rivals if case.n_open else []:
        changed = product(rival.readers, case.readers.T).abs().amax(0) < thresholds.MIN_READOUT
        as_sparse = rival.effects.moves.sum() <= (1 + thresholds.AS_SPARSE) * case.effects.moves.sum()
        if as_sparse and rival.n_open - case.n_open <= changed.sum():
            contested |= changed
    return contested


def _components(links: Tensor, d: int) -> list[list[int]]:
    """The connected groups of latents, with those that stand alone."""
    graph = coo_array(([1] * len(links), links.T.cpu().numpy()), shape=(d, d))
    groups: dict[int, list[int]] = {}
    for latent, group in enumerate(connected_components(graph, directed=False)[1]):
        groups.setdefault(group, []).append(latent)
    return list(groups.values())


def assess(case: Case, rivals: list[Case], by_halves: Tensor, residuals: Tensor) -> Trust:
    """`by_halves` holds the (2, d, d) readers that each half gives alone, and `residuals` is (2, m, p)."""
    d, effects, pairs = len(case.axes), case.effects, case.pairs
    bound = readout(effects, residuals)
    silent = (bound.square() < 1 / thresholds.SURE) | ~effects.sure.any() & (bound < thresholds.MIN_READOUT)
    stability = _stability(case.readers, by_halves).minimum((1 - effects.spill()).sqrt()) * ~silent
    linked = ~case.apart & ~silent[pairs].any(1)

    def involves(chosen: Tensor) -> Tensor:
        return torch.isin(torch.arange(d, device=pairs.device), pairs[linked & chosen])

    # A group goes by the first of these that holds for one of its latents. Footprints that look alike only because
    # they are poorly measured call for more rows, and not for other sensors.
    doubts = {
        REDUNDANT: involves(case.entangled) | (redundancy(case.h, case.readers) > thresholds.MAX_REDUNDANT),
        DISPUTED: involves(case.disputed),
        WEAK: bound < thresholds.MIN_READOUT,
        SAME_FOOTPRINT: involves(case.witnesses.shared > 0),
        UNSTABLE: involves(linked)
        | (stability < thresholds.MIN_STABILITY)
        | _contested(case, rivals)
        | (1 - case.assumed() < thresholds.MIN_READOUT**2),
    }
    table, groups, reasons = (torch.stack(list(doubts.values())) & ~silent).cpu(), [], []
    for group in _components(pairs[linked], d):
        if (found := table[:, group].any(1)).any():
            groups.append(group)
            reasons.append(list(doubts)[int(found.nonzero()[0])])
    if silent.any():
        groups, reasons = [*groups, silent.nonzero()[:, 0].tolist()], [*reasons, NO_SIGNAL]
    return Trust(stability, groups, reasons)
