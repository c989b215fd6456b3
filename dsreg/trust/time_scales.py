"""Separating latents that share a footprint by how fast they change."""

import torch
from torch import Tensor

from dsreg.core import thresholds
from dsreg.core.orthogonal import polar
from dsreg.inputs.episodes import Recording
from dsreg.inputs.problem import Trust
from dsreg.trust.assess import SAME_FOOTPRINT

_STRETCHES = 32


def _faster(states: Tensor, steps: Tensor) -> Tensor:
    """(k − 1,): whether each of k latents surely changes faster than the one before, from (m, k) values and steps.

    A speed is a ratio of two variances, and in a recording neither has as many independent rows as it has rows. So the
    error comes from the spread between long stretches.
    """
    moved, spread = ((part - part.mean(0)).square() for part in (steps, states))
    speeds = moved.mean(0) / spread.mean(0)
    errors = ((moved - speeds * spread) / spread.mean(0)).diff(dim=1)
    means = torch.stack([stretch.mean(0) for stretch in errors.tensor_split(min(len(steps), _STRETCHES))])
    return speeds.diff() > thresholds.STANDARD_ERRORS * means.std(0) / len(means) ** 0.5


def split_by_time_scale(rotation: Tensor, trust: Trust, recording: Recording) -> tuple[Tensor, Trust, int]:
    """Turn each group with one footprint onto the eigenvectors of Cov(z⁺ − z), which is diag(2(1 − ρ)) for the truth.

    Latents whose speeds differ by less than their sampling error stay together. Also returns how many came free.
    """
    rotation, stability = rotation.clone(), trust.stability.clone()
    groups, reasons = [], []
    for group, reason in zip(trust.groups, trust.reasons, strict=True):
        parts = [group]
        if reason == SAME_FOOTPRINT:
            basis = polar(rotation[group])
            within = recording.within(basis)
            states, change = within.h[within.starts()].double(), within.steps().double()
            axes = torch.linalg.eigh(change.T.cov()).eigenvectors
            gaps = _faster(states @ axes, change @ axes)
            if gaps.any():
                rotation[group] = axes.T @ basis
                first, second = (torch.linalg.eigh(half.T.cov()).eigenvectors for half in change.chunk(2))
                stability[group] = (first * second).sum(0).abs().to(stability)
                split = torch.tensor(group).tensor_split((gaps.nonzero()[:, 0] + 1).tolist())
                parts = [part.tolist() for part in split if len(part) > 1]
        groups += parts
        reasons += [reason] * len(parts)
    return rotation, Trust(stability, groups, reasons), sum(map(len, trust.groups)) - sum(map(len, groups))
