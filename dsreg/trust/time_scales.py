"""Separating latents that share a footprint by how fast they change."""

import torch
from torch import Tensor

from dsreg.core import thresholds
from dsreg.inputs.problem import Trust
from dsreg.trust.assess import SAME_FOOTPRINT


def split_by_time_scale(rotation: Tensor, trust: Trust, steps: Tensor) -> tuple[Tensor, Trust, int]:
    """Turn each group with one footprint onto the eigenvectors of Cov(z⁺ − z), which is diag(2(1 − ρ)) for the truth.

    Latents whose eigenvalues differ by less than their sampling error stay together. Also returns how many came free.
    """
    rotation, stability = rotation.clone(), trust.stability.clone()
    groups, reasons = [], []
    for group, reason in zip(trust.groups, trust.reasons, strict=True):
        parts = [group]
        if reason == SAME_FOOTPRINT:
            change = (steps @ rotation[group].T.to(steps)).double()
            rates, axes = torch.linalg.eigh(change.T.cov())
            # The log ratio of two sample variances has a standard error of 2/√n.
            gaps = rates.clamp(min=1e-12).log().diff() > thresholds.STANDARD_ERRORS * 2 / len(steps) ** 0.5
            if gaps.any():
                rotation[group] = axes.T @ rotation[group]
                first, second = (torch.linalg.eigh(half.T.cov()).eigenvectors for half in change.chunk(2))
                stability[group] = (first * second).sum(0).abs().to(stability)
                split = torch.tensor(group).tensor_split((gaps.nonzero()[:, 0] + 1).tolist())
                parts = [part.tolist() for part in split if len(part) > 1]
        groups += parts
        reasons += [reason] * len(parts)
    return rotation, Trust(stability, groups, reasons), sum(map(len, trust.groups)) - sum(map(len, groups))
