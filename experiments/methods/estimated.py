"""The library's estimator, which gets its Jacobians from the data."""

import warnings
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from dsreg.benchmarks.world import stream
from dsreg.core.errors import UnresolvedWarning
from dsreg.estimator import DSReg
from dsreg.experiments.stages import Evidence, Solution

_ABOUT_THE_DATA = ("whiten", "pool", "n_components", "device")


def _fit(evidence: Evidence, h_next: Tensor | None = None, **settings: Any) -> Solution:
    with warnings.catch_warnings(action="ignore", category=UnresolvedWarning):  # the solution carries the list
        model = DSReg(random_state=evidence.seed, **settings).fit(evidence.h, evidence.x, h_next=h_next)
    return Solution(torch.from_numpy(model.components_).float(), unresolved=model.unresolved_)


def paper(evidence: Evidence, **settings: Any) -> Solution:
    return _fit(evidence, method="paper", **{**evidence.settings, **settings})


def shuffled(evidence: Evidence) -> Solution:
    """The paper's method with the rows of x shuffled: whatever it gains does not come from footprints."""
    order = torch.randperm(len(evidence.x), generator=stream(evidence.seed, "shuffle"))
    return paper(replace(evidence, x=evidence.x[order]))


def auto(evidence: Evidence, successors: bool = False) -> Solution:
    """The default method, with no setting but those that describe the data."""
    settings = {name: evidence.settings[name] for name in _ABOUT_THE_DATA}
    return _fit(evidence, evidence.h_next() if successors else None, **settings)
