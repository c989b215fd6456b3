"""Whether a method's list of unresolved latents is right."""

import torch

from dsreg.experiments.stages import Code, Metrics, Probe
from dsreg.metrics import correlations, match, procrustes

WRONG_BELOW, RIGHT_ABOVE = 0.9, 0.99


class Flags(Probe):
    """Counts latents by their correlation with the oracle's counterpart, and how many of each kind are flagged."""

    def score(self, code: Code) -> Metrics:
        groups = code.solution.unresolved
        if groups is None:
            return {}
        scene = self.scene
        similarity = correlations(code.test, scene.h_test @ procrustes(scene.evidence.h, scene.fit.z).T)
        latents, factors = match(similarity)
        quality = similarity[latents, factors].abs()
        flagged = torch.isin(latents, torch.tensor([latent for group in groups for latent in group], dtype=torch.long))
        wrong, right = quality < WRONG_BELOW, quality > RIGHT_ABOVE
        counts = {"flagged": flagged, "wrong": wrong, "wrong_flagged": wrong & flagged}
        counts |= {"right": right, "right_flagged": right & flagged}
        metrics = {f"n_{name}": float(chosen.sum()) for name, chosen in counts.items()}
        if (mask := getattr(scene.world, "mask", None)) is not None:
            metrics["groups_exact"] = float(self._are_the_twins(groups, mask, similarity))
        return metrics

    @staticmethod
    def _are_the_twins(groups: list[list[int]], mask: torch.Tensor, similarity: torch.Tensor) -> bool:
        """Whether the groups are exactly the sets of latents whose factors share a footprint."""
        footprint = mask.unique(dim=1, return_inverse=True)[1][similarity.abs().argmax(1)]
        twins = [(footprint == each).nonzero()[:, 0].tolist() for each in footprint.unique()]
        return sorted(group for group in twins if len(group) > 1) == sorted(groups)
