"""method="auto" from end to end: propose axes, let them lean where the data show it, and weigh the evidence."""

import torch
from torch import Tensor

from dsreg.core import thresholds
from dsreg.inputs.problem import Answer, Problem
from dsreg.jacobians.footprints import summarise
from dsreg.jacobians.smooth import Estimate
from dsreg.methods.correlated import lean_is_shown, loosened
from dsreg.methods.judge import MAX_LOCAL_WIDTH, prefers_local, probe_pairs
from dsreg.methods.local import propose_local
from dsreg.methods.proposal import Proposal
from dsreg.methods.smooth import propose_smooth
from dsreg.solvers.oblique import readers
from dsreg.trust.assess import assess
from dsreg.trust.explained import explained, missed_share
from dsreg.trust.pairs import Case
from dsreg.trust.time_scales import split_by_time_scale


def _proposals(problem: Problem, probes: Tensor) -> tuple[list[Proposal], Estimate, float]:
    """The likelier first, with the smooth model and the share of x that it misses."""
    h = problem.h
    problem.begin("smooth model")
    smooth, estimate = propose_smooth(problem, probes.flatten())
    missed = missed_share(estimate.held_out(len(h)))
    if not problem.asks_local and (not missed or h.shape[1] > MAX_LOCAL_WIDTH):
        return [smooth], estimate, missed
    problem.begin("neighbours")
    local = propose_local(problem, smooth.found.rotations, estimate)
    if problem.asks_local:
        return [local], estimate, missed
    likelier = prefers_local(missed, smooth.found.rotations, local.found.rotations, h)
    return [local, smooth] if likelier else [smooth], estimate, missed


def fit_auto(problem: Problem) -> Answer:
    h = problem.h
    probes = probe_pairs(h, problem.generator)
    proposals, estimate, missed = _proposals(problem, probes)

    problem.begin("evidence")
    candidates, tried = [], []  # of the candidates that leave as few pairs open, the first wins
    for proposal in proposals:
        upright = Case(proposal.found.rotations[0], h, estimate.factors[1:], not proposals[0].by_footprints)
        loose = loosened(upright, proposal) if problem.whitened else None
        tried += [upright, loose[0]] if loose else [upright]
        if loose and lean_is_shown(upright, loose[0], proposal.by_footprints):
            candidates.append((*loose, proposal, True))
        elif proposal is proposals[0]:  # only correlated factors excuse the other for being less independent
            candidates.append((upright, estimate, proposal, False))
    case, estimate, chosen, leans = min(candidates, key=lambda candidate: candidate[0].n_open)
    rotation = chosen.found.checked(problem.max_iter)
    unmixing = readers(case.axes.double()) if leans else rotation

    notes = [f"a smooth model misses {missed:.0%} of what h explains"] * (round(missed, 2) > 0)
    notes += ["the latents are correlated"] * leans
    residuals = estimate.held_out(len(h))
    # The smooth model counts the effects, so it can weigh one answer against another only if it follows x.
    rivals = [other for other in tried if other is not case and missed <= thresholds.MAX_MISSED]
    trust = assess(case, rivals, readers(chosen.repeat(case.axes, leans)), residuals)
    if problem.recording is not None:
        unmixing, trust, n_freed = split_by_time_scale(unmixing, trust, problem.recording)
        notes += [f"time scales separated {n_freed} latents"] * bool(n_freed)

    axes = torch.linalg.inv(unmixing).T.float()
    after, before, _ = summarise([estimate.jacobians if chosen.by_footprints else chosen.jacobians], axes)
    choice = "; ".join([chosen.description, *notes])
    shares = explained(residuals, h[probes] @ case.readers.T, case.effects.signal.argmax(0))
    return Answer(unmixing, after, before, axes @ estimate.slopes.T, choice, chosen.found.n_iter, trust, shares)
