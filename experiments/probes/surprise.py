"""Surprise: tell real transitions from ones in which a factor jumps, by the capped model's error."""

import torch
from sklearn.metrics import roc_auc_score

from dsreg.benchmarks.actuated import Actuated
from dsreg.experiments.probes.capped_model import CappedModel, DynamicsProbe, stretches
from dsreg.experiments.stages import Metrics, Scene

LEAST_JUMP = 1.0  # in standard deviations


class Surprise(DynamicsProbe):
    """A violation gives one factor of the next state its value from another frame; it is observed and embedded.

    Without a simulator it is the test row nearest to that state, among those in which the factor has jumped.
    """

    def __init__(self, scene: Scene, cap: int = 2, n_queries: int = 1000) -> None:
        super().__init__(scene, cap)
        self.starts, self.actions = stretches(self.test, 1, n_queries, self.generator)
        z = self.test.z[self.starts + 1]
        factors = torch.randint(z.shape[1], (len(z), 1), generator=self.generator)
        values = z.T[factors[:, 0]]  # row i: its factor's value in each transition
        far = (values - z.gather(1, factors)).abs() >= LEAST_JUMP
        self.violated = far.any(1)
        if not self.violated.any():
            raise ValueError(f"no factor spans {LEAST_JUMP} sd in the test episodes; raise samples.test")
        donors = (far * torch.rand(far.shape, generator=self.generator)).argmax(1, keepdim=True)
        z = z.scatter(1, factors, values.gather(1, donors))[self.violated]
        rows = self.starts[self.violated] + 1
        if isinstance(scene.world, Actuated):
            self.h_violations = scene.embed(scene.world.altered(self.test, rows, z))
        else:
            factors, logged = factors[self.violated], self.test.z
            near = (logged.T[factors[:, 0]] - logged[rows].gather(1, factors)).abs() < LEAST_JUMP
            self.h_violations = self.h_test[torch.cdist(z, logged).masked_fill(near, torch.inf).argmin(1)]

    def evaluate(self, model: CappedModel) -> Metrics:
        predicted = model.predict(self.h_test[self.starts], self.actions)
        real = (model.encode(self.h_test[self.starts + 1]) - predicted).norm(dim=1)
        violated = (model.encode(self.h_violations) - predicted[self.violated]).norm(dim=1)
        labels = torch.cat([torch.zeros_like(real), torch.ones_like(violated)])
        return {"surprise_auroc": float(roc_auc_score(labels, torch.cat([real, violated])))}
