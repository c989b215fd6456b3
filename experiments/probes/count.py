"""Whether a method kept as many latents as there are factors, and vouched only for those that are one."""

from dsreg.experiments.stages import Code, Metrics, Probe
from dsreg.metrics import correlations

NO_FACTOR_BELOW = 0.8


class Count(Probe):
    def score(self, code: Code) -> Metrics:
        if (groups := code.solution.unresolved) is None:
            return {}
        best = correlations(code.test, self.scene.test.z).abs().amax(1).tolist()
        resolved = [value for latent, value in enumerate(best) if not any(latent in group for group in groups)]
        return {
            "n_kept": len(best),
            "count_error": abs(len(best) - self.scene.world.n_latents),
            "n_resolved": len(resolved),
            "n_falsely_resolved": sum(value < NO_FACTOR_BELOW for value in resolved),
        }
