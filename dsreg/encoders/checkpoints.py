"""Pretrained models, through transformers, which also wraps timm's. No remote code runs, and nothing is unpickled."""

import inspect
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from torch import Tensor
from tqdm import tqdm

from dsreg.core.products import has_bfloat16

_FILES = ["config.json", "preprocessor_config.json", "processor_config.json", "model*.safetensors*"]
_NO_EXTRA = "pretrained encoders need transformers and timm; in a clone of dsreg, run pip install '.[encoders]'"


@dataclass(frozen=True)
class Checkpoint:
    name: str
    model: Any
    processor: Any
    size: int | None
    bfloat16: bool
    pooled: bool  # whether the checkpoint has the weights of the model's pooling layer, which are otherwise random

    def prepare(self, frames: Tensor) -> Tensor:
        """(n, H, W, C) frames as the model's input."""
        images = as_floats(frames)
        low, high = images.aminmax()
        if low < -0.5 or high > 1.5 or frames.shape[3] not in (1, 3, 4):
            raise ValueError(
                f"x has {frames.shape[3]} channels with values from {low:.3g} to {high:.3g}; give {self.name} grey or "
                "RGB frames as uint8, uint16, or floats from 0 to 1"
            )
        if self.size is None and frames.dtype == torch.uint8:  # to the last bit, as the model's makers do it
            pictures = map(Image.fromarray, frames[..., :3].expand(-1, -1, -1, 3).numpy())
            return self.processor([*pictures], return_tensors="pt").pixel_values
        images = images.permute(0, 3, 1, 2)[:, :3].expand(-1, 3, -1, -1)
        timm = getattr(self.processor, "data_config", None)
        if self.size is None:
            return self.processor(images, return_tensors="pt", **({} if timm else {"do_rescale": False})).pixel_values
        moments = (timm["mean"], timm["std"]) if timm else (self.processor.image_mean, self.processor.image_std)
        mean, deviation = torch.tensor(moments)[..., None, None]
        images = torch.nn.functional.interpolate(images, (self.size, self.size), mode="bicubic", antialias=True)
        return (images.clamp(0, 1) - mean) / deviation

    def forward(self, inputs: Tensor) -> Tensor:
        """The model's pooled output or, if it has none, the mean of its tokens."""
        device, resizable = self.model.device, "interpolate_pos_encoding"
        options = (
            {resizable: True} if self.size and resizable in inspect.signature(self.model.forward).parameters else {}
        )
        with torch.autocast(device.type, torch.bfloat16, enabled=self.bfloat16 and has_bfloat16(device)):
            output = self.model(pixel_values=inputs.to(device), **options)
        if self.pooled and "pooler_output" in output:
            return output.pooler_output.flatten(1)
        return output.last_hidden_state.mean(1)


def as_floats(frames: Tensor) -> Tensor:
    """In units in which white is 1."""
    return frames.float() / {torch.uint8: 2**8 - 1, torch.uint16: 2**16 - 1}.get(frames.dtype, 1)


def load_checkpoint(name: str, size: int | None, device: torch.device, bfloat16: bool) -> Checkpoint:
    try:
        import timm  # noqa: F401  (transformers would ask for it only later, in many lines)
        from transformers import AutoImageProcessor, AutoModel
    except ModuleNotFoundError:
        raise ValueError(_NO_EXTRA) from None
    folder, pinned = _fetch(name)
    if not any(folder.glob("model*.safetensors")):
        raise ValueError(f"{name} has no model.safetensors, and unpickling weights could run code; convert them first")
    with _quiet_and_explained(name), torch.random.fork_rng([]), torch.no_grad():
        processor = AutoImageProcessor.from_pretrained(folder, trust_remote_code=False)
        model, loaded = AutoModel.from_pretrained(
            folder, trust_remote_code=False, use_safetensors=True, dtype=torch.float32, output_loading_info=True
        )
        if lacking := sorted(key for key in loaded["missing_keys"] if "pooler" not in key):
            raise ValueError(f"its weights lack {lacking[0]}")
        model = getattr(model, "vision_model", model).to(device)  # of a model for images and text
        checkpoint = Checkpoint(pinned, model, processor, size, bfloat16, pooled=not loaded["missing_keys"])
        trial = checkpoint.prepare(torch.rand(1, 32, 32, 3))
        if not torch.allclose(checkpoint.forward(trial), checkpoint.forward(trial), rtol=1e-2, atol=1e-4):
            raise ValueError("its output is random, as when it masks patches")
    return checkpoint


class _Bar(tqdm):
    """The hub's own bars show even for a model that is already here."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        options.pop("name", None)
        super().__init__(*arguments, **options | {"delay": 1, "leave": False, "disable": None})


def _fetch(name: str) -> tuple[Path, str]:
    """The folder that holds the model, and a name that will always give the same one."""
    from huggingface_hub import constants, errors, snapshot_download

    if (folder := Path(name).expanduser()).is_dir():
        return folder, str(folder.resolve())
    repository, _, revision = name.partition("@")
    bar: Any = _Bar
    # Some machines set years, to mean "never". The hub's HTTP client overflows past 24 days.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 3600)
    try:
        folder = Path(snapshot_download(repository, revision=revision or None, allow_patterns=_FILES, tqdm_class=bar))
    except (errors.HFValidationError, errors.HTTPError, errors.LocalEntryNotFoundError) as error:
        answer = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
        if isinstance(error, errors.HFValidationError) or (answer and answer.status_code in (401, 403, 404)):
            raise ValueError(
                f"{name} is neither a folder nor a model that you can read on the Hugging Face hub; check the name, or "
                "log in with `hf auth login` if the model is gated"
            ) from error
        raise ValueError(
            f"{name} has not been downloaded, and the Hugging Face hub cannot be reached; connect, or give a folder"
        ) from error
    return folder, f"{repository}@{folder.name}"


@contextmanager
def _quiet_and_explained(name: str) -> Generator[None]:
    """transformers lists every unused weight, such as a classifier's, and its errors are of any type and length."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].partition(". ")[0][:200]
        raise ValueError(
            f"{name} cannot embed frames ({cause}); choose an image model that transformers or timm has built in"
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
