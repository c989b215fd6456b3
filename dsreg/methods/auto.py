"""method="auto" from end to end."""

from dsreg.inputs.problem import Answer, Problem
from dsreg.jacobians.footprints import summarise
from dsreg.methods.judge import missed_share, prefers_local, probe_pairs
from dsreg.methods.local import check_local, propose_local
from dsreg.methods.smooth import fit_smooth
from dsreg.solvers.independence import Entropy
from dsreg.trust.assess import assess
from dsreg.trust.time_scales import split_by_time_scale

_ENTROPY_ROWS = 16384


def fit_auto(problem: Problem) -> Answer:
    h, (n, p) = problem.h, problem.x.shape
    pairs = probe_pairs(h, problem.generator)
    problem.begin("smooth model")
    smooth = fit_smooth(problem, pairs.flatten())
    missed = missed_share(smooth.residuals.view(2, pairs.shape[1], p), smooth.n_terms, n)

    found, choice = smooth.found, smooth.description
    jacobians = smooth.jacobians.mean(0).transpose(0, 1) * smooth.jacobians.shape[2] ** 0.5
    half_rotations, local_evidence = smooth.half_rotations, None
    if missed or problem.asks_local:
        problem.begin("neighbours")
        local, local_jacobians = propose_local(problem, found.rotations)
        dependence = Entropy(h[:: -(-n // _ENTROPY_ROWS)])
        if problem.asks_local or prefers_local(missed, found.rotations, local.rotations, dependence):
            found, jacobians = local, local_jacobians
            choice = "l1 and independence on neighbour Jacobians"
            half_rotations, paired = check_local(problem, local.rotations, len(jacobians))
            local_evidence = paired, dependence
        choice += f"; a smooth model misses {missed:.0%} of what h explains" if missed else ""

    rotation = found.checked(problem.max_iter)
    problem.begin("diagnostics")
    trust = assess(h, rotation.float(), half_rotations, smooth.jacobians, local_evidence)
    if problem.recording is not None:
        rotation, trust, n_freed = split_by_time_scale(rotation, trust, problem.recording.steps())
        choice += f"; time scales separated {n_freed} latents"
    after, before, _ = summarise([jacobians], rotation)
    return Answer(rotation, after, before, rotation.float() @ smooth.slopes.T, choice, found.n_iter, trust)
