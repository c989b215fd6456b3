"""Editing: reach a goal by moving only the coordinates that differ most, and retrieve the frame found there."""

from itertools import combinations

import torch
from scipy.spatial import KDTree
from torch import Tensor

from dsreg.benchmarks.world import GaussianWorld, stream
from dsreg.experiments.needs import Need
from dsreg.experiments.stages import Code, Metrics, Probe, Scene

# In standard deviations of a factor.
LEAST_MOVE = 1.0  # of a target, from start to goal
MOST_DRIFT = 0.25  # of any other factor, from start to goal
ALLOWED_DRIFT = 0.5  # of any other factor, from the start to the end of a successful edit

ALLOWED_MISS = 0.25  # of a target, as a share of its move
PATH_STEPS = 8


def natural_pairs(z: Tensor, targets: Tensor, n_each: int, generator: torch.Generator) -> tuple[Tensor, Tensor, Tensor]:
    """Start rows, goal rows and (q, d) target masks: up to `n_each` pairs of rows of z for each mask in `targets`."""
    found = []
    for mask in targets:
        pairs = torch.from_numpy(KDTree(z[:, ~mask]).query_pairs(MOST_DRIFT, p=torch.inf, output_type="ndarray"))
        moves = z[:, mask][pairs].diff(dim=1)[:, 0].abs()
        pairs = pairs[(moves >= LEAST_MOVE).all(1)]
        pairs = torch.cat([pairs, pairs.flip(1)])
        pairs = pairs[torch.randperm(len(pairs), generator=generator)[:n_each]]
        found.append((pairs[:, 0], pairs[:, 1], mask.expand(len(pairs), -1)))
    starts, goals, masks = map(torch.cat, zip(*found, strict=True))
    if not len(starts):
        raise ValueError(f"no two of the {len(z)} test rows differ in an edit's factors alone; raise samples.test")
    return starts, goals, masks


def redrawn(z: Tensor, masks: Tensor, generator: torch.Generator) -> Tensor:
    """(q, d) latents whose masked entries are drawn anew from N(0, 1), far enough from where they were."""
    goals = z
    while (near := masks & ((goals - z).abs() < LEAST_MOVE)).any():
        goals = torch.where(near, torch.randn(z.shape, generator=generator), goals)
    return goals


class Editing(Probe):
    """Edits of one factor. Starts and goals are held out, and frames are retrieved from the fit split.

    Two samples of a Gaussian world hardly ever differ in one latent alone, so there the goal is made and observed.
    """

    n_targets = 1
    needs = (Need("two or more factors", lambda run: run.world.n_latents > 1),)

    def __init__(self, scene: Scene, n_queries: int = 300) -> None:
        super().__init__(scene)
        world, z = scene.world, scene.test.z
        d = z.shape[1]
        generator = stream(world.seed, f"editing {self.n_targets}")
        targets = torch.eye(d, dtype=torch.bool)[torch.tensor(list(combinations(range(d), self.n_targets)))].any(1)
        n_each = -(-n_queries // len(targets))
        if isinstance(world, GaussianWorld):
            self.masks = targets.repeat(n_each, 1)
            starts = torch.randint(len(z), (len(self.masks),), generator=generator)
            goal = world.split(redrawn(z[starts], self.masks, generator))
            self.z_goal, self.h_goal = goal.z, scene.embed(goal)
        else:
            starts, goals, self.masks = natural_pairs(z, targets, n_each, generator)
            self.z_goal, self.h_goal = z[goals], scene.h_test[goals]
        self.z_start, self.h_start = z[starts], scene.h_test[starts]

    def _retrieve(self, code: Code, points: Tensor) -> Tensor:
        """True latents of the stored frames whose codes are nearest to (..., k) points."""
        return self.scene.fit.z[KDTree(code.fit).query(points)[1]]

    def _ends(self, code: Code) -> tuple[Tensor, Tensor]:
        return self.h_start @ code.solution.matrix.T, self.h_goal @ code.solution.matrix.T

    def edit(self, code: Code) -> tuple[float, float]:
        """The mean distance from the retrieved state to the goal, and the share of edits that succeed."""
        start, goal = self._ends(code)
        chosen = (goal - start).abs().topk(min(self.n_targets, start.shape[1])).indices
        reached = self._retrieve(code, start.scatter(1, chosen, goal.gather(1, chosen)))
        on_target = (reached - self.z_goal).abs() <= ALLOWED_MISS * (self.z_goal - self.z_start).abs()
        in_place = (reached - self.z_start).abs() <= ALLOWED_DRIFT
        success = torch.where(self.masks, on_target, in_place).all(1)
        return (reached - self.z_goal).norm(dim=1).mean().item(), success.double().mean().item()

    def retrieval_cost(self, code: Code) -> float:
        """The true length of the path retrieved by moving all coordinates, over the straight distance."""
        start, goal = self._ends(code)
        shares = torch.linspace(0, 1, PATH_STEPS + 1)[1:, None, None]
        path = torch.cat([self.z_start[None], self._retrieve(code, start.lerp(goal, shares))])
        return (path.diff(dim=0).norm(dim=2).sum(0) / (self.z_goal - self.z_start).norm(dim=1)).mean().item()

    def score(self, code: Code) -> Metrics:
        error, success = self.edit(code)
        return {"sparse_error": error, "edit_success": success, "retrieval_cost": self.retrieval_cost(code)}


class CompositionalEditing(Editing):
    """Edits of two factors at once, through two coordinates."""

    n_targets = 2
    needs = (Need("three or more factors", lambda run: run.world.n_latents > 2),)

    def score(self, code: Code) -> Metrics:
        error, success = self.edit(code)
        return {"compositional_error": error, "compositional_success": success}
