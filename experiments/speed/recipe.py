"""The whole `fit` beside the published recipe."""

from collections.abc import Iterator
from functools import partial

import torch

from dsreg.estimator import DSReg
from dsreg.experiments.speed.samples import Line, triangular_sample
from dsreg.experiments.timing import timed
from dsreg.inputs.preparation import prepare
from dsreg.jacobians.modes import paper_jacobians
from dsreg.solvers.adam import mean_l1


def against_recipe(widths: tuple[int, ...] = (4, 8, 14), n: int = 512) -> Iterator[Line]:
    """The whole fit with method="paper" against the published recipe: Figure 3a's world, 512 samples."""
    for d in widths:
        h, x, _ = triangular_sample(d, n)
        models = [DSReg(method="paper", solver=solver, random_state=0) for solver in ("lbfgs", "adam")]
        ours, theirs = (timed(partial(model.fit, h, x))[0] for model in models)
        jacobians = next(paper_jacobians(prepare(models[0], h, x)[1], "materialised").blocks())
        our_l1, their_l1 = (mean_l1(jacobians.double(), torch.from_numpy(m.rotation_)) for m in models)
        yield {
            "d": str(d),
            "Recipe": f"{theirs:.1f} s",
            "Ours": f"{1e3 * ours:.1f} ms",
            "Speed-up": f"{theirs / ours:.0f}×",
            "Objective, ours / recipe": f"{our_l1 / their_l1:.4f}",
        }
