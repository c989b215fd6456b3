"""From any number of frames to their embedding, a batch at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import batched

import torch
from torch import Tensor
from tqdm import tqdm

from dsreg.core.arrays import Array, as_array, blocks
from dsreg.core.limits import usable_device
from dsreg.encoders.checkpoints import as_floats, load_checkpoint
from dsreg.inputs.observations import channels_last, pool_images

_PIXEL_GRID = 16


@dataclass(frozen=True)
class Encoder:
    name: str  # loads the same weights again: a hub model with its revision, an absolute path, or "pixels"
    size: int | None
    prepare: Callable[[Tensor], Tensor]  # (n, H, W, C) frames to the model's input
    forward: Callable[[Tensor], Tensor]  # that input to (n, d)

    def __call__(self, frames: Array, *, batch_size: int = 32, progress: bool = False) -> Tensor:
        """The (n, d) float32 embedding, on the CPU, of (n, H, W), (n, H, W, C) or (n, C, H, W) frames."""
        frames = as_array(frames, "x")
        if len(frames.shape) < 3:
            raise ValueError(f"x has shape {tuple(frames.shape)}, and an encoder takes images; give frames or a video")
        rows = tqdm(
            self._inputs(frames), "Embedding", frames.shape[0], False, unit="frame", delay=1, disable=not progress
        )
        with rows, torch.no_grad():
            batches = batched(rows, batch_size, strict=False)
            return torch.cat([self.forward(torch.stack(batch)).float().cpu() for batch in batches])

    def _inputs(self, frames: Array) -> Iterator[Tensor]:
        """Large frames are shrunk a few at a time, so that no batch of them is ever held."""
        for _, block in blocks(frames, "x", "cpu"):
            yield from self.prepare(channels_last(block))


def load_encoder(
    name: str, *, size: int | None = None, device: str | torch.device = "cpu", bfloat16: bool = False
) -> Encoder:
    """A model on the Hugging Face hub (`NAME` or `NAME@REVISION`), a folder that holds one, or "pixels".

    Frames go through the model's own preprocessing, which usually crops them to the centre. With `size`, the whole
    frame is resized to size × size instead. "pixels" averages it onto such a grid, of 16 × 16 by default.
    """
    if name == "pixels":
        return Encoder(
            name, size, lambda frames: pool_images(as_floats(frames), size or _PIXEL_GRID), torch.nn.Flatten()
        )
    checkpoint = load_checkpoint(name, size, usable_device(device), bfloat16)
    return Encoder(checkpoint.name, size, checkpoint.prepare, checkpoint.forward)
