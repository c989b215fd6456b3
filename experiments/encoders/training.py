"""The one training loop. An encoder supplies a network, and its config an objective and a recipe."""

import copy
import math
import time
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from dsreg.benchmarks.episodes import Episodes
from dsreg.benchmarks.world import Split, stream
from dsreg.core.products import has_bfloat16
from dsreg.experiments.encoders.completeness import CHECKED_PAIRS, has_lost_a_factor
from dsreg.experiments.encoders.muon import Muon
from dsreg.experiments.stages import Encoder, Metrics, Pairs, Training

# (network, prepared observations (2n, ...), generator, the rest of the batch) ↦ scalars, of which "loss" is minimised.
# Row n + i is the successor of row i.
Objective = Callable[..., dict[str, Tensor]]

CURVE_POINTS = 50
EMBEDDING_BATCH = 256


@dataclass(frozen=True)
class Recipe:
    """How to optimise. Learning rates rise linearly over the warm-up and then fall linearly to zero."""

    steps: int
    batch: int  # pairs in a step
    lr: float  # AdamW's
    muon_lr: float | None = None  # if given, Muon takes every weight matrix but the network's first and last
    weight_decay: float = 0.0
    warmup: float = 0.05  # a share of the steps
    bf16: bool = False  # train the network in bfloat16, on a device that has instructions for it
    restarts: int = 1  # starts in all; the one with the least held-out loss is kept
    retries: int = 0  # further starts, made only while each start so far has lost a factor
    checkpoints: int = 0  # evenly spaced copies of the network to keep; the last is the final one
    held_out: int = 2048  # pairs that calibrate the input, and as many that judge the result

    def __post_init__(self) -> None:
        for name, least in {"steps": 1, "batch": 2, "restarts": 1, "held_out": 2}.items():
            if getattr(self, name) < least:
                raise ValueError(f"encoder.recipe.{name} is {getattr(self, name)}; it must be at least {least}")

    def in_bfloat16(self, device: torch.device) -> bool:
        return self.bf16 and has_bfloat16(device)

    def lr_factor(self, step: int) -> float:
        rise = max(1.0, self.warmup * self.steps)
        return min((step + 1) / rise, (self.steps - step) / max(1.0, self.steps - rise))

    def optimisers(self, network: nn.Module) -> list[torch.optim.Optimizer]:
        hidden = [p for p in network.parameters() if p.ndim == 2][1:-1] if self.muon_lr else []
        rest = [p for p in network.parameters() if not any(p is matrix for matrix in hidden)]
        adamw = torch.optim.AdamW(rest, self.lr, weight_decay=self.weight_decay, fused=True)
        if self.muon_lr and hidden:
            return [adamw, Muon(hidden, self.muon_lr, self.weight_decay)]
        return [adamw]


def embedding_metrics(h: Tensor, h_next: Tensor) -> Metrics:
    """Health of an embedding (n, d) that needs no labels.

    `alignment` is E‖h⁺ − h‖² / d after whitening, which Theorem 1 bounds below by 2(1 − ρ) for Gaussian latents.
    `least_eigenvalue` of the covariance is near zero if a dimension was lost.
    """
    covariance = torch.atleast_2d(torch.cov(h.double().T))
    change = (h_next - h).double()
    return {
        "alignment": float((change @ torch.linalg.pinv(covariance, hermitian=True) * change).mean()),
        "least_eigenvalue": float(torch.linalg.eigvalsh(covariance)[0]),
    }


class TrainedEncoder(Encoder):
    """An encoder that minimises `objective` on pairs. Of a log, it holds some episodes out to judge the result.

    `build` makes the network. A subclass keeps whatever it does to observations before the network, such as centring,
    in `calibrate` and `prepare`.
    """

    def __init__(self, seed: int, build: Callable[[], nn.Module], objective: Objective, recipe: Recipe) -> None:
        super().__init__()
        self.seed, self.build, self.objective, self.recipe = seed, build, objective, recipe
        self.network = self._initial_network(0)
        self.checkpoints = nn.ModuleList(copy.deepcopy(self.network) for _ in range(recipe.checkpoints))
        self.eval()

    @abstractmethod
    def calibrate(self, x: Tensor) -> None:
        """Fill the buffers that `prepare` reads, from a sample of observations."""

    @abstractmethod
    def prepare(self, x: Tensor) -> Tensor:
        """Observations as the network takes them."""

    def batch(self, pairs: Pairs, n: int, generator: torch.Generator) -> tuple[Tensor, ...]:
        """x, x⁺, and whatever else the objective takes."""
        return pairs(n, generator)

    def conclude(self, pairs: Pairs) -> None:
        """Whatever is left to fit once the network is frozen."""

    def fit(self, pairs: Pairs, device: torch.device) -> Training:
        pairs, held_out = pairs.hold_out() if isinstance(pairs, Episodes) else (pairs, pairs)
        self.calibrate(pairs(self.recipe.held_out, stream(self.seed, "calibration"))[0])
        began = time.process_time()
        self.to(device)
        starts, ranks = [], []  # a start that has lost no factor comes first, and then the least loss
        for start in range(self.recipe.restarts + self.recipe.retries):
            starts.append(self._train(start, pairs, device))
            loss = self._held_out_loss(network := starts[-1][0], held_out, device)
            lost = math.isfinite(loss) and self.recipe.retries > 0 and self._has_lost(network, held_out, device)
            ranks.append((lost, loss) if math.isfinite(loss) else (True, math.inf))
            if len(starts) >= self.recipe.restarts and not min(ranks)[0]:
                break
        if not math.isfinite(loss := min(ranks)[1]):
            raise FloatingPointError("Training diverged; lower encoder.recipe.lr or encoder.recipe.muon_lr")
        self.network, self.checkpoints, curves = starts[ranks.index(min(ranks))]
        self.cpu().eval()
        self.conclude(pairs)
        metrics = {"train_seconds": time.process_time() - began, "held_out_loss": loss, "starts": len(starts)}
        x, x_next = held_out(self.recipe.held_out, stream(self.seed, "held out"))
        return Training(metrics | embedding_metrics(self.encode(x), self.encode(x_next)), curves)

    def encode(self, x: Tensor) -> Tensor:
        """The (n, width) embedding of n observations."""
        return self._outputs(self.network, x)

    def embed(self, split: Split) -> Tensor:
        return self.encode(split.x)

    def history(self, split: Split) -> list[Tensor]:
        if not self.checkpoints:
            raise ValueError("The encoder kept no checkpoints; set encoder.recipe.checkpoints")
        return [self._outputs(network, split.x) for network in self.checkpoints]

    @torch.no_grad()
    def _outputs(self, network: nn.Module, x: Tensor) -> Tensor:
        return torch.cat([network(self.prepare(block).float()) for block in x.split(EMBEDDING_BATCH)])

    def _initial_network(self, start: int) -> nn.Module:
        # torch.nn initialises from the global generator, so lend it a seed and give its state back.
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.set_state(stream(self.seed, f"weights {start}").get_state())
            return self.build()

    def _terms(
        self, network: nn.Module, pairs: Pairs, generator: torch.Generator, device: torch.device
    ) -> dict[str, Tensor]:
        x, x_next, *rest = (part.to(device) for part in self.batch(pairs, self.recipe.batch, generator))
        x = self.prepare(torch.cat([x, x_next]))
        with torch.autocast(device.type, torch.bfloat16, enabled=self.recipe.in_bfloat16(device)):
            return self.objective(network, x, generator, *rest)

    def _train(self, start: int, pairs: Pairs, device: torch.device) -> tuple[nn.Module, nn.ModuleList, list[Metrics]]:
        recipe, generator = self.recipe, stream(self.seed, f"training {start}")
        network = self._initial_network(start).to(device).train()
        optimisers = recipe.optimisers(network)
        schedules = [torch.optim.lr_scheduler.LambdaLR(optimiser, recipe.lr_factor) for optimiser in optimisers]
        checkpoints, curves = nn.ModuleList(), []
        for step in range(1, recipe.steps + 1):
            terms = self._terms(network, pairs, generator, device)
            terms["loss"].backward()
            for optimiser, schedule in zip(optimisers, schedules, strict=True):
                optimiser.step()
                optimiser.zero_grad()
                schedule.step()
            if (recipe.steps - step) % math.ceil(recipe.steps / CURVE_POINTS) == 0:
                curves.append({"step": float(step)} | {name: term.item() for name, term in terms.items()})
            while len(checkpoints) < step * recipe.checkpoints // recipe.steps:
                checkpoints.append(copy.deepcopy(network))
        return network.eval(), checkpoints, curves

    def _has_lost(self, network: nn.Module, pairs: Pairs, device: torch.device) -> bool:
        views = pairs(CHECKED_PAIRS, stream(self.seed, "lost factors"))
        return has_lost_a_factor(*(self._outputs(network, x.to(device)).cpu() for x in views))

    @torch.no_grad()
    def _held_out_loss(self, network: nn.Module, pairs: Pairs, device: torch.device) -> float:
        # In batches of the training size, since SIGReg grows with the batch. Every start sees the same ones.
        generator, batches = stream(self.seed, "selection"), math.ceil(self.recipe.held_out / self.recipe.batch)
        return sum(self._terms(network, pairs, generator, device)["loss"].item() for _ in range(batches)) / batches
