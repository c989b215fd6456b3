"""Control: rank logged action sequences with the capped model, and run the best in the world."""

import torch

from dsreg.benchmarks.actuated import Actuated
from dsreg.experiments.needs import SIMULATOR
from dsreg.experiments.probes.capped_model import CappedModel, DynamicsProbe, stretches
from dsreg.experiments.stages import Metrics, Scene

STEPS = 8
LEAST_DISTANCE = 0.5  # from start to goal, in standard deviations
ALLOWED_ERROR = 0.5  # as a share of that distance


class Control(DynamicsProbe):
    """The goal is the state that a test episode really reached eight steps later."""

    needs = (SIMULATOR,)

    def __init__(self, scene: Scene, cap: int = 2, n_queries: int = 100, n_plans: int = 256) -> None:
        super().__init__(scene, cap)
        z = self.test.z
        rows, _ = stretches(self.test, STEPS, len(z), self.generator)
        self.starts = rows[(z[rows + STEPS] - z[rows]).norm(dim=1) >= LEAST_DISTANCE][:n_queries]
        if not len(self.starts):
            raise ValueError(f"no test episode moves {LEAST_DISTANCE} sd in {STEPS} steps; raise samples.test")
        self.goals = z[self.starts + STEPS]
        _, self.plans = stretches(self.train, STEPS, n_plans, self.generator)
        # Each query meets the plans in an order of its own, so a model that cannot rank them picks at random.
        self.order = torch.rand(len(self.starts), len(self.plans), generator=self.generator).argsort(1)

    def evaluate(self, model: CappedModel) -> Metrics:
        predicted = model.decode(model.predict(self.h_test[self.starts, None], self.plans))
        misses = (predicted - self.goals[:, None]).norm(dim=2).gather(1, self.order)
        best = self.order.gather(1, misses.argmin(1, keepdim=True))[:, 0]
        assert isinstance(self.scene.world, Actuated)
        reached = self.scene.world.execute(self.test, self.starts, self.plans[best])
        errors = (reached - self.goals).norm(dim=1) / (self.test.z[self.starts] - self.goals).norm(dim=1)
        return {
            "control_error": errors.mean().item(),
            "control_success": (errors <= ALLOWED_ERROR).double().mean().item(),
        }
