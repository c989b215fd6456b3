"""Embeddings that were made elsewhere: stored with the data, or computed by a pretrained model."""

from collections.abc import Sequence

from torch import Tensor

from dsreg.benchmarks.world import Split
from dsreg.experiments.needs import Need
from dsreg.experiments.stages import Encoder


class Stored(Encoder):
    needs = (Need("an embedding h stored with the data", lambda run: run.sample.h is not None),)

    def __init__(self, seed: int, n_latents: int, shape: Sequence[int]) -> None:
        super().__init__()

    def embed(self, split: Split) -> Tensor:
        if split.h is None:
            raise ValueError("encoder=stored cannot embed new observations; leave out the probe or method that asks")
        return split.h
