"""Embeddings that were made elsewhere: stored with the data, or computed by a pretrained model."""

import hashlib
from collections.abc import Sequence

from torch import Tensor

from dsreg.benchmarks.world import Cache, Split
from dsreg.encoders import load_encoder
from dsreg.experiments.needs import FRAMES, Need
from dsreg.experiments.stages import Encoder


class Stored(Encoder):
    needs = (Need("an embedding h stored with the data", lambda run: run.sample.h is not None),)

    def __init__(self, seed: int, n_latents: int, shape: Sequence[int]) -> None:
        super().__init__()

    def embed(self, split: Split) -> Tensor:
        if split.h is None:
            raise ValueError("encoder=stored cannot embed new observations; leave out the probe or method that asks")
        return split.h


class Pretrained(Encoder):
    """Whatever `dsreg embed --encoder` takes as `name`. Embeddings are cached by the frames' contents."""

    needs = (FRAMES,)

    def __init__(
        self,
        seed: int,
        n_latents: int,
        shape: Sequence[int],
        name: str,
        cache: Cache,
        size: int | None = None,
        bf16: bool = False,
        device: str = "cpu",
    ) -> None:
        super().__init__()
        self.model, self.cache = load_encoder(name, size=size, device=device, bfloat16=bf16), cache
        self.key = {"name": self.model.name, "size": size, "bf16": bf16, "device": device}

    def embed(self, split: Split) -> Tensor:
        frames = [hashlib.sha256(split.x.contiguous().numpy().data).hexdigest(), *split.x.shape]
        return self.cache("embeddings", self.key | {"frames": frames}, lambda: self.model(split.x))
