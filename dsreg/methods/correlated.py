"""Correlated factors. Whitening has taken their axes out of right angles, so no rotation gives them back.

The axes may therefore lean, but only where the evidence that resolves a latent also shows that they do.
"""

from dataclasses import replace

import torch
from torch import Tensor
from torch.nn.functional import normalize

from dsreg.core import thresholds
from dsreg.jacobians.smooth import Estimate
from dsreg.methods.judge import MAX_LOCAL_WIDTH
from dsreg.methods.proposal import Proposal
from dsreg.trust.pairs import Case


def _pinned(case: Case) -> bool:
    """Whether each latent of every pair has a column to itself, which leaves no axis a way to lean."""
    effects = case.effects  # correlation among many latents shows as faint effects of them all
    faint = effects.leak.sum() > effects.faint.sum() / 2 or effects.spill().max() > 1 - thresholds.MIN_STABILITY**2
    loose = (case.witnesses.alone == 0).any(1)
    if len(case.axes) > MAX_LOCAL_WIDTH:  # where looking is dear, there must also be columns that a lean would silence
        loose &= case.witnesses.proportional > 1
    return not (faint or loose.any())


def _straightened(case: Case) -> Tensor:
    """Where one footprint lies within another, x cannot show how the larger one's axis leans: set it upright."""
    pairs, axes = case.pairs, case.axes.clone()
    within = torch.zeros_like(axes, dtype=torch.bool)  # [outer, inner]
    within[pairs[:, 1], pairs[:, 0]], within[pairs[:, 0], pairs[:, 1]] = (case.witnesses.alone == 0).T
    done = torch.zeros_like(within[0])
    for outer in within.sum(1).argsort(stable=True).tolist():
        inner = torch.linalg.qr(axes[within[outer] & done].T).Q
        axes[outer] -= inner @ (inner.T @ axes[outer])
        done[outer] = True
    return normalize(axes, dim=1)


def _no_sparser(upright: Case, case: Case) -> bool:
    """Against right angles that set every pair apart, a lean has shown nothing unless it leaves fewer effects.

    Where x is nearly linear, each further angle can silence a column anyway, and those do not count.
    """
    if upright.n_open:
        return False
    before, after = upright.effects, case.effects
    for_sale = (after.copies() * case.leaning.sum()).minimum(case.witnesses.proportional.sum())
    bought = case.witnesses.linearity**2 * for_sale > max(before.n_audible() - after.n_audible(), 1)
    return bool(bought or after.moves.sum() > before.moves.sum())


def loosened(upright: Case, proposal: Proposal) -> tuple[Case, Estimate] | None:
    """The proposal's axes once they may lean, unless its footprints leave them no way to."""
    if _pinned(upright):
        return None
    axes, estimate = proposal.loosen(upright.axes)
    case = replace(upright, axes=axes, halves=estimate.factors[1:])
    return replace(case, axes=_straightened(case)) if proposal.by_footprints else case, estimate


def lean_is_shown(upright: Case, case: Case, by_footprints: bool) -> bool:
    """Whether some axes lean, and the data set most such pairs apart."""
    shown, (alone, shared, *_) = case.leaning & case.apart, case.witnesses
    # Under a footprint that contains another, the odd shared column cancels by chance, and looks like a witness.
    # So a correlation needs plain evidence, unless it is no more than any sample of this kind has.
    plain = shown & ((alone.amin(1) > (shared / 2).clamp(min=1)) | case.within_chance())
    beyond_chance = not by_footprints or (2 * plain.sum() >= case.leaning.sum() and not _no_sparser(upright, case))
    doubtful = max(int((case.leaning & ~case.apart).sum()), case.n_open - upright.n_open)
    return bool(beyond_chance and shown.sum() > doubtful)
