"""Rollout: iterate the capped model open loop on logged actions."""

from sklearn.metrics import r2_score

from dsreg.experiments.probes.capped_model import CappedModel, DynamicsProbe, stretches
from dsreg.experiments.stages import Metrics, Scene

STEPS = 5


class Rollout(DynamicsProbe):
    """R², pooled over the factors, against the state that a test episode really reached five steps later."""

    def __init__(self, scene: Scene, cap: int = 1, n_queries: int = 1000) -> None:
        super().__init__(scene, cap)
        self.starts, self.plans = stretches(self.test, STEPS, n_queries, self.generator)

    def evaluate(self, model: CappedModel) -> Metrics:
        predicted = model.decode(model.predict(self.h_test[self.starts], self.plans))
        reached = self.test.z[self.starts + STEPS]
        return {"rollout_r2": float(r2_score(reached, predicted, multioutput="variance_weighted"))}
