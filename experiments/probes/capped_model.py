"""The sparse linear dynamics model that the control, rollout and surprise probes share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor

from dsreg.benchmarks.actuated import Actuated
from dsreg.benchmarks.world import Split, stream
from dsreg.experiments.needs import ACTIONS
from dsreg.experiments.stages import Code, Metrics, Probe, Scene

N_TRANSITIONS = 64
RIDGE = 1e-3  # on inputs of unit variance


def with_ones(inputs: Tensor) -> Tensor:
    return torch.nn.functional.pad(inputs, (0, 1), value=1.0)


def capped_regression(inputs: Tensor, outputs: Tensor, cap: int) -> Tensor:
    """(i + 1, o) weights, intercept last, from (n, i) inputs to (n, o) outputs.

    Each output is a ridge fit on the `cap` inputs that correlate most with it.
    """
    inputs, outputs = inputs.double(), outputs.double()
    sd = inputs.std(0).clamp_min(1e-12)
    standard, centred = (inputs - inputs.mean(0)) / sd, outputs - outputs.mean(0)
    gram, moments = standard.T @ standard, centred.T @ standard
    kept = moments.abs().topk(min(cap, inputs.shape[1])).indices
    systems = gram[kept[:, :, None], kept[:, None, :]] + RIDGE * torch.eye(kept.shape[1])
    slopes = (torch.zeros_like(moments).scatter(1, kept, torch.linalg.solve(systems, moments.gather(1, kept))) / sd).T
    return torch.cat([slopes, (outputs.mean(0) - inputs.mean(0) @ slopes)[None]]).float()


@dataclass(frozen=True)
class CappedModel:
    """Dynamics in one method's k coordinates."""

    matrix: Tensor  # (k, width) from the embedding to the coordinates
    change: Tensor  # (k + a + 1, k) from coordinates, action and 1 to the change of the coordinates
    readout: Tensor  # (k + 1, d) dense, from coordinates and 1 to true latents

    def encode(self, h: Tensor) -> Tensor:
        return h @ self.matrix.T

    def predict(self, h: Tensor, plans: Tensor) -> Tensor:
        """Coordinates after (..., steps, a) plans from (..., width) embeddings; the leading axes broadcast."""
        code = self.encode(h)
        from_code, from_action = self.change[: code.shape[-1]], self.change[code.shape[-1] :]
        for action in plans.unbind(-2):
            code = code + code @ from_code + with_ones(action) @ from_action
        return code

    def decode(self, code: Tensor) -> Tensor:
        return with_ones(code) @ self.readout


def stretches(split: Split, steps: int, n: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    """Up to n random rows whose episode goes on for `steps` more, and the (n, steps, a) actions taken from them."""
    assert split.episode is not None and split.actions is not None
    rows = (split.episode[:-steps] == split.episode[steps:]).nonzero()[:, 0]
    if not len(rows):
        raise ValueError(f"no episode lasts {steps + 1} frames; raise samples.fit and samples.test")
    rows = rows[torch.randperm(len(rows), generator=generator)[:n]]
    return rows, split.actions[rows[:, None] + torch.arange(steps)]


class DynamicsProbe(Probe, ABC):
    """Fits the capped model on the same logged transitions for each method and each probe."""

    needs = (ACTIONS,)

    def __init__(self, scene: Scene, cap: int) -> None:
        super().__init__(scene)
        world, self.cap = scene.world, cap
        logged = scene.fit, scene.test
        self.train, self.test = world.episodes(*logged) if isinstance(world, Actuated) else logged
        self.h_train, self.h_test = scene.embed(self.train), scene.embed(self.test)
        self.transitions = stretches(self.train, 1, N_TRANSITIONS, stream(scene.world.seed, "transitions"))
        self.generator = stream(scene.world.seed, type(self).__name__)

    def fit(self, matrix: Tensor) -> CappedModel:
        code = self.h_train @ matrix.T
        rows, actions = self.transitions
        change = capped_regression(torch.cat([code[rows], actions[:, 0]], 1), code[rows + 1] - code[rows], self.cap)
        readout = torch.linalg.lstsq(with_ones(code).double(), self.train.z.double(), driver="gelsd").solution
        return CappedModel(matrix, change, readout.float())

    @abstractmethod
    def evaluate(self, model: CappedModel) -> Metrics: ...

    def score(self, code: Code) -> Metrics:
        return self.evaluate(self.fit(code.solution.matrix))

    def references(self) -> dict[str, Metrics]:
        """The score of a model that predicts no change, which is the same in any rotation of the embedding."""
        model = self.fit(torch.eye(self.h_train.shape[1]))
        return {"nothing_moves": self.evaluate(CappedModel(model.matrix, 0 * model.change, model.readout))}
