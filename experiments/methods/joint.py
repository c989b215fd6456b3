"""The joint schedule: a rotation head that trains beside the encoder and never feeds back into it.

With no feedback, the head can be replayed afterwards over the encoder's checkpoints.
"""

from dataclasses import replace

import torch
from torch import Tensor

from dsreg.benchmarks.world import stream
from dsreg.experiments.methods.estimated import paper_problem
from dsreg.experiments.needs import Need, needing
from dsreg.experiments.stages import Evidence, Solution
from dsreg.inputs.observations import pool_images
from dsreg.inputs.settings import MAX_ITER
from dsreg.jacobians.modes import Materialised, paper_jacobians
from dsreg.jacobians.thinning import thin
from dsreg.solvers.adam import published_recipe
from dsreg.solvers.l1 import minimise_l1

N_ROWS = 4096  # of the stacked Jacobians, drawn anew at each checkpoint


def _jacobians(evidence: Evidence, h: Tensor) -> Tensor:
    """(m, p, d): ∂x/∂h for a whitened h."""
    problem, white = paper_problem(replace(evidence, h=h))
    return next(paper_jacobians(problem, "materialised").blocks()) @ white


@needing(Need("an encoder with recipe.checkpoints", lambda run: bool(getattr(run.encoder, "checkpoints", True))))
def joint(evidence: Evidence, steps: int, refit: bool) -> Solution:
    """From the identity, the head takes `steps` Adam steps on each checkpoint while the encoder trains to the next.

    So it never meets the final encoder, unless `refit` then solves on that, from the head.
    """
    if evidence.x.ndim > 2:  # once, and not at each checkpoint
        pooled = torch.cat([pool_images(block, evidence.settings["pool"]) for block in evidence.x.split(256)])
        evidence = replace(evidence, x=pooled.flatten(1))
    generator = stream(evidence.seed, "joint head")
    head = torch.eye(evidence.h.shape[1], device=evidence.settings["device"])
    for h in evidence.history()[:-1]:
        head = published_recipe(thin(_jacobians(evidence, h).flatten(0, 1), N_ROWS, generator), head[None], steps)
    if refit:
        final = Materialised(_jacobians(evidence, evidence.h))
        head = minimise_l1(final, head[None], generator, MAX_ITER).checked(MAX_ITER)
    return Solution(head.float().cpu())
