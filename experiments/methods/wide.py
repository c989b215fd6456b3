"""What `reproduce-wide` compares on an embedding with more columns than factors."""

import time
import warnings
from dataclasses import replace

import scipy.linalg
import torch
from torch import Tensor

from dsreg.core.errors import UnresolvedWarning
from dsreg.estimator import DSReg
from dsreg.experiments.methods.latent_only import fastica
from dsreg.experiments.stages import Evidence, Solution, Supervised
from dsreg.inputs.preparation import prepare
from dsreg.subspace.factors import find_subspace


def _raw(evidence: Evidence) -> Tensor:
    """The embedding as a user has it. Its variances tell the search which directions are more than noise."""
    return evidence.h if evidence.raw is None else evidence.raw


def _regression(evidence: Evidence, target: Tensor) -> Tensor:
    """The (k, width) map from `evidence.h` that is closest to `target` (n, k)."""
    h, target = ((part - part.mean(0)).double() for part in (evidence.h, target))
    return torch.linalg.lstsq(h.T @ h, h.T @ target).solution.T.float()


def default(evidence: Evidence, in_order: bool) -> Solution:
    """`DSReg()` with no setting at all, given the episodes and actions or the rows alone."""
    recording = {"episodes": evidence.episodes, "actions": evidence.actions} if in_order else {}
    began = time.process_time()
    with warnings.catch_warnings(action="ignore", category=UnresolvedWarning):  # the solution carries the list
        model = DSReg(random_state=evidence.seed).fit(_raw(evidence), evidence.x, **recording)
    metrics = {"fit_seconds": time.process_time() - began, "count_is_clear": float(bool(model.count_is_clear_))}
    return Solution(_regression(evidence, model.transform(_raw(evidence))), metrics, model.unresolved_)


def before_rotation(evidence: Evidence) -> Solution:
    """The directions that `default` finds, as the search leaves them."""
    raw, settings = _raw(evidence), DSReg(random_state=evidence.seed)
    held, problem = prepare(settings, raw, evidence.x, episodes=evidence.episodes, actions=evidence.actions)
    whitening = held.whitening
    basis = find_subspace(problem, whitening.inverse).basis
    return Solution(_regression(evidence, (whitening if basis is None else whitening.within(basis))(raw)))


def slow_ica(evidence: Evidence) -> Solution:
    """Linear slow feature analysis (Wiskott and Sejnowski, 2002), then FastICA on the slowest directions."""
    h = evidence.h.double()
    steps = evidence.h_next().double() - h
    _, directions = scipy.linalg.eigh(steps.T @ steps, h.T.cov(), subset_by_index=(0, evidence.count - 1))
    slowest = torch.from_numpy(directions).float().T
    return Solution(fastica(replace(evidence, h=evidence.h @ slowest.T, raw=None)).matrix @ slowest)


class Ceiling(Supervised):
    """Least squares from all of h to z: on the fit split, no linear map does better."""

    def __call__(self, evidence: Evidence, z: Tensor) -> Solution:
        return Solution(_regression(evidence, z))
