"""Factor by factor: which coordinates correlate with it, and which respond when it alone changes."""

import numpy as np
import torch
from torch import Tensor

from dsreg.benchmarks.pixels.grid import GridWorld
from dsreg.experiments.needs import Need
from dsreg.experiments.stages import Code, Metrics, Probe, Scene
from dsreg.metrics import correlations, match

SHOWN_LEVELS = 6


def entries(name: str, array: Tensor, *leading: int) -> Metrics:
    """An array as metrics named like `name[2,3]`."""
    return {f"{name}[{','.join(map(str, leading + at))}]": float(value) for at, value in np.ndenumerate(array.numpy())}


def strip(frames: Tensor) -> Tensor:
    """(n, H, W, C) frames side by side, as one RGB picture with white lines between them."""
    return (
        torch.nn.functional.pad(frames.expand(-1, -1, -1, 3), (0, 0, 1, 1, 1, 1), value=255)
        .transpose(0, 1)
        .flatten(1, 2)
    )


def matched_rows(code: Code, z: Tensor) -> Tensor:
    """(d, width): the method's rows in the order of the factors, at unit variance and rising with them.

    A factor that is left without a coordinate gets a row of zeros.
    """
    similarity = correlations(code.test, z)
    rows, columns = match(similarity)
    scales = (similarity[rows, columns].sign().float() / code.test.std(0)[rows]).nan_to_num(0, 0, 0)
    matched = code.solution.matrix[rows] * scales[:, None]
    return matched.new_zeros(z.shape[1], matched.shape[1]).index_copy(0, columns, matched)


class Correlations(Probe):
    """`correlation[i,j]` is |r| between factor i and the coordinate matched to factor j. The diagonal's mean is MCC."""

    def score(self, code: Code) -> Metrics:
        z = self.scene.test.z
        return entries("correlation", correlations(self.scene.h_test @ matched_rows(code, z).T, z).abs().T)


class Sweeps(Probe):
    """`response[i,level,j]` is the coordinate matched to factor j as factor i runs through its levels.

    It is in standard deviations, less its mean over the sweep. The other factors stay at their middle levels, but for
    hues, which are set apart so that the regions can be told from each other. `selectivity` is the mean share of a
    sweep's variance that falls on its own coordinate.
    """

    needs = (Need("a grid of factors", lambda run: isinstance(run.world, GridWorld)),)

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        world = scene.world
        assert isinstance(world, GridWorld)
        base = world.sizes // 2
        hues = torch.tensor(["hue" in name for name in world.factor_names])
        base[hues] += 2 * torch.arange(int(hues.sum())) - 2
        self.splits = []
        for factor, size in enumerate(world.sizes.tolist()):
            levels = base.repeat(size, 1)
            levels[:, factor] = torch.arange(size)
            self.splits.append(world.split(world.latents(levels)))
        self.embeddings = [scene.embed(split) for split in self.splits]

    def score(self, code: Code) -> Metrics:
        matrix = matched_rows(code, self.scene.test.z)
        responses = [(h - h.mean(0)) @ matrix.T for h in self.embeddings]
        variances = torch.stack([response.square().mean(0) for response in responses])
        metrics = {"selectivity": (variances.diagonal() / variances.sum(1)).nan_to_num().mean().item()}
        for factor, response in enumerate(responses):
            metrics |= entries("response", response, factor)
        return metrics

    def pictures(self) -> dict[str, Tensor]:
        return {
            f"sweep_{factor}": strip(split.x[torch.linspace(0, len(split.x) - 1, SHOWN_LEVELS).round().long().unique()])
            for factor, split in enumerate(self.splits)
        }
