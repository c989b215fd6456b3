"""The library's estimator, which gets its Jacobians from the data."""

import warnings
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from dsreg.benchmarks.world import stream
from dsreg.core.errors import PoolingWarning, UnresolvedWarning
from dsreg.core.limits import ENOUGH_ROWS
from dsreg.estimator import DSReg
from dsreg.experiments.needs import SUCCESSORS, needing
from dsreg.experiments.stages import Evidence, Solution
from dsreg.inputs.preparation import prepare
from dsreg.inputs.problem import Problem
from dsreg.methods.paper import Solver, fit_paper

_ABOUT_THE_DATA = ("pool", "n_components", "device")


def _fit(evidence: Evidence, recording: dict[str, Any], **settings: Any) -> Solution:
    with warnings.catch_warnings(action="ignore", category=UnresolvedWarning):  # the solution carries the list
        warnings.simplefilter("ignore", PoolingWarning)
        warnings.filterwarnings("ignore", "Left .* outlier")
        model = DSReg(random_state=evidence.seed, **settings).fit(evidence.h, evidence.x, **recording)
    return Solution(torch.from_numpy(model.components_).float(), unresolved=model.unresolved_)


def paper(evidence: Evidence, **settings: Any) -> Solution:
    count = evidence.count
    cut = {"n_components": count if count < evidence.h.shape[1] else None}
    return _fit(evidence, {}, method="paper", **{**evidence.settings, **cut, **settings})


def paper_problem(evidence: Evidence, enough_rows: int = ENOUGH_ROWS) -> tuple[Problem, Tensor]:
    """What the estimator hands to the paper's method in `paper`, and the map from h to the problem's coordinates."""
    model = DSReg(method="paper", random_state=evidence.seed, **evidence.settings)
    if evidence.count < evidence.h.shape[1]:
        raise ValueError(
            "This method does not cut a wide embedding; set dsreg.n_components=null, or leave the method out"
        )
    held, problem = prepare(model, evidence.h, evidence.x, enough_rows=enough_rows)
    return problem, held.whitening.matrix.float()


def solved_by(evidence: Evidence, solve: Solver, mode: str = "materialised") -> Solution:
    """`paper` with another solver, which gets the very same neighbourhoods and starts, after the same cut."""
    if evidence.count < evidence.h.shape[1]:
        kept = paper(evidence).matrix
        return Solution(solved_by(replace(evidence, h=evidence.h @ kept.T, find_count=None), solve, mode).matrix @ kept)
    problem, white = paper_problem(evidence)
    return Solution((fit_paper(problem, mode, solve).rotation.float() @ white).cpu())


def shuffled(evidence: Evidence) -> Solution:
    """The paper's method with the rows of x shuffled: whatever it gains does not come from footprints."""
    order = torch.randperm(len(evidence.x), generator=stream(evidence.seed, "shuffle"))
    return paper(replace(evidence, x=evidence.x.index_select(0, order)))


@needing(replace(SUCCESSORS, when="successors"))
def auto(evidence: Evidence, successors: bool = False) -> Solution:
    """The default method, with no setting but those that describe the data. It gets any episodes and actions.

    As a user would, it takes the embedding as the encoder gave it, and whitens for itself.
    """
    settings = {name: evidence.settings[name] for name in _ABOUT_THE_DATA}
    h, raw = evidence.h.double(), (evidence.h if evidence.raw is None else evidence.raw).double()
    back = torch.linalg.lstsq(h - h.mean(0), raw - raw.mean(0)).solution  # (width, raw width)
    recording: dict[str, Any] = {}
    if evidence.episodes is not None:
        recording = {"episodes": evidence.episodes, "actions": evidence.actions}
    elif successors:
        recording = {"h_next": (raw + (evidence.h_next() - h) @ back).float()}
    found = _fit(replace(evidence, h=raw.float()), recording, **settings)
    return replace(found, matrix=(found.matrix.double() @ back.T).float())
