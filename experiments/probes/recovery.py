"""Whether the code holds the state, and whether each coordinate is one factor."""

from dsreg.experiments.stages import Code, Metrics, Probe
from dsreg.metrics import dense_r2, mcc


class Recovery(Probe):
    def score(self, code: Code) -> Metrics:
        z = self.scene.test.z
        return {"mcc": mcc(code.test, z), "dense_r2": dense_r2(code.test, z)}
