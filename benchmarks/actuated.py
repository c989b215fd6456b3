"""What a world adds so that the control, rollout and surprise probes can run on it."""

from abc import ABC, abstractmethod

from torch import Tensor

from dsreg.benchmarks.world import Split


class Actuated(ABC):
    """A world that actions move. Latents are in the units of `Split.z` throughout."""

    @abstractmethod
    def episodes(self, fit: Split, test: Split) -> tuple[Split, Split]:
        """Disjoint training and test episodes, with `actions` and `episode` set, and the same at each call.

        A world whose own splits are episodes returns them.
        """

    @abstractmethod
    def execute(self, split: Split, rows: Tensor, plans: Tensor) -> Tensor:
        """The (q, d) true latents reached by running (q, steps, a) plans, each from its row of the split."""

    @abstractmethod
    def altered(self, split: Split, rows: Tensor, z: Tensor) -> Split:
        """Those (q,) rows of the split as they would be observed if their latents were z, (q, d)."""
