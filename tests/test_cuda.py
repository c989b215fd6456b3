"""The CUDA path. Without a GPU it runs on a stand-in, which refuses what CUDA refuses and computes on the CPU."""

import warnings
from contextlib import nullcontext
from weakref import WeakSet

import numpy as np
import pytest
import torch
from hydra import compose, initialize_config_module
from omegaconf import OmegaConf
from torch import Tensor
from torch.overrides import TorchFunctionMode

from dsreg import DSReg, UnresolvedWarning, fit_rotation
from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.benchmarks.synthetic.masks import banded
from dsreg.benchmarks.world import stream
from dsreg.core.orthogonal import haar
from dsreg.experiments.run import runner
from dsreg.experiments.speed.samples import banded_sample
from dsreg.methods import paper
from dsreg.metrics import mcc


def tensors_in(value):
    if isinstance(value, list | tuple):
        return [tensor for part in value for tensor in tensors_in(part)]
    return [value] if isinstance(value, Tensor) else []


def is_device(value):
    return isinstance(value, torch.device) or (isinstance(value, str) and value.startswith(("cpu", "cuda")))


class StandInCuda(TorchFunctionMode):
    """Keeps a list of the storages that would be on the GPU."""

    def __init__(self):
        self.storages = WeakSet()

    def holds(self, tensor):
        return tensor.untyped_storage() in self.storages

    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        name = func.__self__.__name__ if func.__name__ == "__get__" else func.__name__
        given = tensors_in([*args, *kwargs.values()])
        on_gpu = any(map(self.holds, given))
        if on_gpu and name in ("device", "is_cuda", "is_cpu"):
            return {"device": torch.device("cuda", 0), "is_cuda": True, "is_cpu": False}[name]
        if name in ("device", "_parse_to", "_has_compatible_shallow_copy_type", "__set__"):
            return func(*args, **kwargs)  # these only name a device, or swap a module's parameters
        if on_gpu and name in ("numpy", "__array__"):
            raise TypeError("a CUDA tensor was read as a NumPy array")
        if name in ("cpu", "cuda"):
            func, args, name = Tensor.to, (args[0], name), "to"
        if name == "to":
            on_gpu = self.holds(given[-1])
        elif name in ("copy_", "__setitem__", "__getitem__") and self.holds(given[0]):
            pass  # the GPU takes indices and copies from the CPU
        elif name == "copy_":
            on_gpu = False
        elif on_gpu and any(tensor.ndim and not self.holds(tensor) for tensor in given):
            raise RuntimeError(f"{name} got tensors on two devices")
        for device in filter(is_device, [*args, kwargs.get("device")]):
            on_gpu = torch.device(device).type == "cuda"
            args = ["cpu" if value is device else value for value in args]
            kwargs |= {"device": "cpu"} if "device" in kwargs else {}
        if on_gpu and kwargs.get("generator") is not None:
            raise RuntimeError(f"{name} got a CPU generator for a CUDA tensor")
        result = func(*args, **kwargs)
        if name in ("to", "as_tensor") and any(result is tensor for tensor in given) and self.holds(result) != on_gpu:
            result = result.clone()
        if on_gpu:
            self.storages.update(tensor.untyped_storage() for tensor in tensors_in(result))
        return result


@pytest.fixture
def cuda():
    with nullcontext() if torch.cuda.is_available() else StandInCuda():
        yield "cuda"


def blobs(n):
    """Two positions in frames that no polynomial follows."""
    z = torch.rand(n, 2, generator=torch.Generator().manual_seed(0))
    bars = (-((torch.linspace(0, 1, 12) - z[..., None]) / 0.1).square()).exp()
    return z @ torch.tensor([[0.8, 0.6], [-0.6, 0.8]]), bars[:, 0, :, None] * bars[:, 1, None], z


@pytest.mark.parametrize(
    ("sample", "settings", "chosen"),
    [
        (lambda: banded_sample(4, 1000), {}, "cubic"),
        (lambda: banded_sample(12, 1500), {}, "quadratic"),
        (lambda: banded_sample(66, 4000), {}, "moment"),
        (lambda: blobs(1000), {}, "neighbour"),
        (lambda: banded_sample(4, 30), {}, "checking it takes"),
        (lambda: banded_sample(6, 1000), {"method": "paper", "n_starts": 1}, "materialised"),
        (lambda: banded_sample(6, 1000), {"method": "paper", "evaluation": "factored"}, "factored"),
        (lambda: banded_sample(6, 1000), {"method": "paper", "evaluation": "sampled"}, "sampled"),
    ],
)
def test_a_fit_agrees_with_the_cpus(sample, settings, chosen, request):
    warnings.simplefilter("ignore", UnresolvedWarning)
    h, x, _ = sample()
    expected = DSReg(random_state=0, **settings).fit_transform(h, x)
    h = h.to(request.getfixturevalue("cuda"))
    model = DSReg(random_state=0, **settings).fit(h, x.numpy())
    assert chosen in model.choice_
    assert model.transform(h).is_cuda
    assert mcc(model.transform(h), expected) > 0.99


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_a_wide_embedding_is_cut(cuda, method):
    h, x, z = (part.numpy() for part in banded_sample(4, 2000))
    spare, change = np.random.default_rng(0).normal(size=(2, 2000, 6))
    h = np.c_[h, spare[:, :2]]
    h_next = h + change * [0.2, 0.2, 0.2, 0.2, 1, 1] if method == "auto" else None
    model = DSReg(4, method=method, device=cuda, random_state=0).fit(h, x, h_next=h_next)
    assert mcc(model.transform(h), z) > 0.9


def recorded(width, length):
    """Four factors in episodes of `length` steps, among `width` columns of which the others are noise."""
    split = FootprintWorld(0, banded, 4).recording(3000, length, "fit")
    noise = torch.randn(3000, width - 4, generator=stream(0, "noise"))
    return torch.cat([split.z, noise], 1) @ haar(width, stream(0, "mixing")), split


@pytest.mark.parametrize(("width", "in_order"), [(24, False), (4, True), (24, True)])
def test_the_default_finds_the_cpus_count_and_latents(width, in_order, request):
    h, split = recorded(width, 50 if in_order else 1)
    actions = split.z.diff(dim=0, append=split.z[-1:])[:, :2]
    recording = {"episodes": split.episode, "actions": actions} if in_order else {}
    expected = DSReg(random_state=0).fit(h, split.x, **recording)
    model = DSReg(device=request.getfixturevalue("cuda"), random_state=0).fit(h, split.x, **recording)
    assert (model.n_components_, model.unresolved_) == (expected.n_components_, expected.unresolved_) == (4, [])
    assert mcc(model.transform(h), expected.transform(h)) > 0.999


@pytest.mark.parametrize("criterion", ["l1", "sqrt", "log_count", "count"])
def test_given_jacobians_keep_their_device(cuda, criterion):
    sparse = torch.randn(20, 4, 2, generator=torch.Generator().manual_seed(0)) * torch.eye(2).repeat(2, 1)
    mixing = torch.tensor([[0.8, 0.6], [-0.6, 0.8]])
    rotation = fit_rotation((sparse @ mixing.T).to(cuda), criterion)
    assert rotation.is_cuda
    assert (rotation.cpu() @ mixing).abs().amax(1).min() > 0.99


@pytest.mark.filterwarnings("ignore:.*CUDA is not available")
@pytest.mark.parametrize("world", [["benchmark=triangular"], ["benchmark=object_scenes", "encoder.recipe.bf16=false"]])
def test_a_run_trains_and_fits(world, tmp_path, monkeypatch, request):
    """The stand-in has no autocast, so both worlds train in float32."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    small = ["encoder.recipe.steps=3", "samples.fit=200", "samples.test=100"]
    small += ["methods=[dsreg_paper,oracle]", "probes=[recovery]"]

    def score(device):
        with initialize_config_module("dsreg.conf"):
            config = compose("config", [*world, *small, f"device={device}"])
        return runner.run(OmegaConf.to_container(config, resolve=True)).metrics["oracle"]["mcc"]

    assert score("cpu") == pytest.approx(score(request.getfixturevalue("cuda")), abs=0.05)


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda rotation: rotation @ torch.eye(4).double(), "two devices"),
        (lambda rotation: torch.cat([rotation[:2], rotation[2:].cpu()]), "two devices"),
        (lambda rotation: torch.arange(4)[rotation.argmax(1)], "two devices"),
        (lambda rotation: rotation.numpy(), "NumPy"),
        (lambda rotation: np.asarray(rotation), "NumPy"),
        (lambda rotation: torch.randn(4, generator=torch.Generator(), device=rotation.device), "CPU generator"),
    ],
)
def test_the_stand_in_catches_a_slip_planted_in_a_fit(monkeypatch, slip, message):
    summarise = paper.summarise

    def slipping(blocks, rotation):
        slip(rotation)
        return summarise(blocks, rotation)

    monkeypatch.setattr(paper, "summarise", slipping)
    h, x, _ = banded_sample(4, 100)
    with StandInCuda():
        DSReg(method="paper", device="cpu").fit(h, x)
        with pytest.raises((RuntimeError, TypeError), match=message):
            DSReg(method="paper", device="cuda").fit(h, x)
