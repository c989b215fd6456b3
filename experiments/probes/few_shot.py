"""Few-shot readout: a handful of labels name one coordinate for each factor, and may not mix coordinates."""

import torch

from dsreg.benchmarks.world import stream
from dsreg.experiments.stages import Code, Metrics, Probe, Scene
from dsreg.metrics import correlations


class FewShot(Probe):
    """Labelled rows of the fit split pick the coordinate that correlates best with a factor and fit a line to it.

    `few_shot_r2` is the lines' R² on the test split, averaged over the factors and over `draws` sets of labelled rows.
    """

    def __init__(self, scene: Scene, shots: int = 8, draws: int = 20) -> None:
        super().__init__(scene)
        n = len(scene.fit.z)
        if not 3 <= shots <= n or draws < 1:
            raise ValueError(f"few_shot needs 3 to {n} shots and at least 1 draw, not {shots} and {draws}")
        generator = stream(scene.world.seed, "few shot")
        self.labelled = [torch.randperm(n, generator=generator)[:shots] for _ in range(draws)]

    def score(self, code: Code) -> Metrics:
        z_test, scores = self.scene.test.z, []
        for rows in self.labelled:
            shown, z = code.fit[rows], self.scene.fit.z[rows]
            similarity = correlations(shown, z).float()
            chosen = similarity.abs().argmax(0)
            shown = shown[:, chosen]
            slope = (similarity[chosen].diagonal() * z.std(0) / shown.std(0)).nan_to_num(0, 0, 0)
            predicted = z.mean(0) + slope * (code.test[:, chosen] - shown.mean(0))
            scores.append(1 - (predicted - z_test).square().mean(0) / z_test.var(0, correction=0))
        return {"few_shot_r2": torch.stack(scores).mean().item()}
