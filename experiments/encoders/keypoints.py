"""A JEPA for scenes of moving objects: keypoints of a convolutional network, and a linear predictor with actions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import scipy.linalg
import torch
from torch import Tensor, nn

from dsreg.benchmarks.episodes import Episodes
from dsreg.benchmarks.world import stream
from dsreg.experiments.encoders.layers import Conv
from dsreg.experiments.encoders.training import Recipe, TrainedEncoder
from dsreg.experiments.stages import Pairs
from dsreg.inputs.observations import pool_images

SIDE = 32  # frames are averaged onto a grid of this size
COLOUR_FLOOR = 1e-3  # the least variance of a direction of colour, as a share of the largest
JITTER = 1e-6


class Keypoints(nn.Linear):
    """A linear map of where each channel of (n, side, side, C) scores is highest, by a softmax."""

    def __init__(self, side: int, channels: int, width: int) -> None:
        super().__init__(2 * channels, width)
        self.grid = nn.Buffer(torch.cartesian_prod(*[torch.linspace(-2, 2, side)] * 2), persistent=False)

    def forward(self, input: Tensor) -> Tensor:
        with torch.autocast(input.device.type, enabled=False):  # a step is too small a share of a position for bfloat16
            return super().forward((input.flatten(1, 2).mT.float().softmax(2) @ self.grid).flatten(1))


def _network(channels: int, convs: Sequence[Sequence[int]], keypoints: int, width: int) -> nn.Sequential:
    side, layers = SIDE, nn.Sequential()
    for outputs, kernel, stride in convs:
        layers.extend([Conv(channels, outputs, kernel, stride), nn.ReLU()])
        side, channels = side // stride, outputs
    return layers.extend([nn.Linear(channels, keypoints), Keypoints(side, keypoints, width)])


def _resized(x: Tensor) -> Tensor:
    x = pool_images(x, SIDE)
    return x if x.shape[1:3] == (SIDE, SIDE) else nn.functional.interpolate(x.movedim(3, 1), SIDE).movedim(1, 3)


def unexplained(outputs: Tensor, inputs: Tensor) -> Tensor:
    """What the best linear map from (n, i) inputs, in whatever units, leaves of (n, o) outputs."""
    inputs = nn.functional.normalize(inputs, dim=0)
    gram = inputs.T @ inputs + JITTER * torch.eye(inputs.shape[1]).to(inputs)
    return outputs - inputs @ torch.linalg.solve(gram, inputs.T @ outputs)


@dataclass(frozen=True)
class Predictable:
    """Outputs whose steps are small or follow from the actions, and from whose steps the action can be read.

    Both linear maps are solved for in each batch. The terms are logarithms of shares of variance left unexplained,
    so they need no weights, and an output that collapses gains nothing. A share below its floor gains little more.
    """

    step_floor: float = 0.003
    action_floor: float = 0.01

    def __call__(self, network: nn.Module, x: Tensor, generator: torch.Generator, actions: Tensor) -> dict[str, Tensor]:
        h, actions = network(x).double(), actions.double()
        step, covariance = h.unflatten(0, (2, -1)).diff(dim=0)[0], h.T.cov()
        covariance = covariance + JITTER**2 * torch.eye(h.shape[1]).to(h)
        miss = unexplained(step, actions)
        forward = ((miss.T @ miss / len(miss) + self.step_floor * covariance).logdet() - covariance.logdet()) / len(
            covariance
        )
        action, before = actions.tensor_split(2, dim=1)
        shares = unexplained(nn.functional.normalize(action, dim=0), torch.cat([step, before], 1)).square().sum(0)
        inverse = (shares + self.action_floor).log().sum() / max(1, len(shares))
        return {"loss": forward + inverse, "forward": forward, "inverse": inverse}


class KeypointEncoder(TrainedEncoder):
    """Trains `spare` more outputs than there are latents, and keeps the directions whose steps are predicted best.

    In a log, the frames of a pair are `horizon` steps apart. Between neighbouring frames the smoothest output is one
    that blurs an object as it is about to be hidden, and not its position.
    """

    def __init__(
        self,
        seed: int,
        n_latents: int,
        shape: Sequence[int],
        objective: Predictable,
        recipe: Recipe,
        convs: Sequence[Sequence[int]],
        keypoints: int = 16,
        spare: int = 3,
        horizon: int = 5,
        pick_pairs: int = 4096,
    ) -> None:
        if len(shape) != 3:
            raise ValueError(f"{type(self).__name__} needs observations that are frames; use encoder=mlp for vectors")
        if horizon < 1:
            raise ValueError(f"encoder.horizon is {horizon}; it must be at least 1")
        channels, width = shape[2], n_latents + spare
        super().__init__(seed, partial(_network, channels, convs, max(keypoints, width), width), objective, recipe)
        self.horizon, self.pick_pairs = horizon, pick_pairs
        self.mean = nn.Buffer(torch.zeros(SIDE, SIDE, channels))
        self.colours = nn.Buffer(torch.eye(channels))
        self.directions = nn.Buffer(torch.eye(width, n_latents))

    def calibrate(self, x: Tensor) -> None:
        # Whitened colours make a small object of a rare colour as loud as a large one. Without, it is never found.
        frames = torch.cat([_resized(block) for block in x.split(64)])
        self.mean.copy_(frames.mean(0))
        variances, axes = torch.linalg.eigh(torch.atleast_2d((frames - self.mean).flatten(0, 2).T.cov()))
        self.colours.copy_(axes * (variances + COLOUR_FLOOR * variances[-1]).rsqrt() @ axes.T)

    def prepare(self, x: Tensor) -> Tensor:
        return (_resized(x) - self.mean) @ self.colours

    def batch(self, pairs: Pairs, n: int, generator: torch.Generator) -> tuple[Tensor, ...]:
        if isinstance(pairs, Episodes):
            return pairs.transitions(n, generator, self.horizon)
        return *pairs(n, generator), torch.zeros(n, 0)

    def conclude(self, pairs: Pairs) -> None:
        generator, found = stream(self.seed, "directions"), []
        for _ in range(0, self.pick_pairs, self.recipe.batch):
            x, x_next, actions = self.batch(pairs, self.recipe.batch, generator)
            found.append((super().encode(x), super().encode(x_next), actions))
        h, h_next, actions = (torch.cat(parts).double() for parts in zip(*found, strict=True))
        miss = unexplained(h_next - h, actions)
        _, directions = scipy.linalg.eigh(miss.T @ miss, h.T.cov() + JITTER**2 * torch.eye(h.shape[1]))
        self.directions.copy_(torch.from_numpy(directions[:, : self.directions.shape[1]]))

    def encode(self, x: Tensor) -> Tensor:
        return super().encode(x) @ self.directions
