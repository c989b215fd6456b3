"""Whether a method's list of unresolved latents is right."""

import torch

from dsreg.experiments.stages import Code, Metrics, Probe
from dsreg.metrics import correlations

WRONG_BELOW, RIGHT_ABOVE = 0.9, 0.99


class Flags(Probe):
    """Counts latents by their best correlation with a true factor, and how many of each kind are flagged.

    A twin is a latent whose factor shares its footprint with another: right or not, footprints cannot vouch for it.
    """

    def score(self, code: Code) -> Metrics:
        groups = code.solution.unresolved
        if groups is None:
            return {}
        similarity = correlations(code.test, self.scene.test.z)
        quality, factors = similarity.abs().max(1)
        listed = torch.tensor([latent for group in groups for latent in group], dtype=torch.long)
        flagged = torch.isin(torch.arange(len(quality)), listed)
        kinds = {"wrong": quality < WRONG_BELOW, "right": quality > RIGHT_ABOVE}
        metrics = {"n_flagged": float(flagged.sum()), "n_resolved": float((~flagged).sum())}
        if (mask := getattr(self.scene.world, "mask", None)) is not None:
            _, footprint, sizes = mask.unique(dim=1, return_inverse=True, return_counts=True)
            kinds["right_twins"] = kinds["right"] & (sizes[footprint[factors]] > 1)
            metrics["groups_exact"] = float(self._are_the_twins(groups, footprint[factors]))
        for name, chosen in kinds.items():
            metrics |= {f"n_{name}": float(chosen.sum()), f"n_{name}_flagged": float((chosen & flagged).sum())}
        return metrics

    def references(self) -> dict[str, Metrics]:
        """What a world that draws its own troubles has drawn."""
        traits = getattr(self.scene.world, "traits", ())
        return {"world": dict.fromkeys(traits, 1.0)} if traits else {}

    @staticmethod
    def _are_the_twins(groups: list[list[int]], footprint: torch.Tensor) -> bool:
        """Whether the groups are exactly the sets of latents whose factors share a footprint."""
        twins = [(footprint == each).nonzero()[:, 0].tolist() for each in footprint.unique()]
        return sorted(group for group in twins if len(group) > 1) == sorted(groups)
