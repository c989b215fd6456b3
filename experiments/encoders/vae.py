"""β-VAE (Higgins et al., 2017) and β-TCVAE (Chen et al., 2018) on the trunk of the other pixel encoders."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from dsreg.experiments.encoders.conv import FrameEncoder
from dsreg.experiments.encoders.layers import trunk
from dsreg.experiments.encoders.training import Recipe
from dsreg.experiments.needs import Need


class Spread(nn.Linear):
    """A transposed convolution whose kernel is its stride: each position becomes a stride × stride patch."""

    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__(inputs, stride * stride * outputs)
        self.stride = stride

    def forward(self, input: Tensor) -> Tensor:
        n, side = input.shape[:2]
        patches = super().forward(input).view(n, side, side, self.stride, -1)
        return patches.transpose(2, 3).reshape(n, side * self.stride, side * self.stride, -1)


class Autoencoder(nn.Module):
    """Calling it gives the posterior mean. The decoder undoes the trunk's strides, and gives logits."""

    def __init__(
        self, shape: Sequence[int], convs: Sequence[Sequence[int]], moments: bool, hidden: int, width: int
    ) -> None:
        super().__init__()
        self.posterior = trunk(shape, convs, moments, hidden, 2 * width)
        side, channels = shape[0] // math.prod(stride for _, _, stride in convs), convs[-1][0]
        layers: list[nn.Module] = [nn.Linear(width, hidden), nn.GELU(), nn.Linear(hidden, hidden), nn.GELU()]
        layers += [nn.Linear(hidden, side * side * channels), nn.Unflatten(1, (side, side, channels))]
        below = [shape[2], *(outputs for outputs, _, _ in convs[:-1])]
        for (inputs, _, stride), outputs in zip(reversed(convs), reversed(below), strict=True):
            layers += [nn.GELU(), Spread(inputs, outputs, stride)]
        self.decoder = nn.Sequential(*layers)

    def forward(self, x: Tensor) -> Tensor:
        return self.posterior(x).chunk(2, 1)[0]


class CrossEntropy(torch.autograd.Function):
    """The summed binary cross-entropy of logits. torch's own spends longer in log1p than the whole network takes."""

    @staticmethod
    def forward(ctx: Any, logits: Tensor, target: Tensor) -> Tensor:
        residual = logits.sigmoid().sub_(target)
        ctx.save_for_backward(residual)
        terms = logits.relu().addcmul_(logits, target, value=-1)
        return terms.sum() - torch.abs(logits, out=terms).sigmoid_().log_().sum()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return ctx.saved_tensors[0] * gradients[0], None


def total_correlation(sample: Tensor, mean: Tensor, log_variance: Tensor) -> Tensor:
    """KL(q(z) ‖ Π q(z_j)) on (..., n, width) independent rows, with q(z) the mixture of the batch's posteriors.

    Up to a constant this is Chen et al.'s minibatch weighted sampling.
    """
    mean, log_variance = mean.unsqueeze(-3), log_variance.unsqueeze(-3)
    log_q = -((sample.unsqueeze(-2) - mean).square() * (-log_variance).exp() + log_variance) / 2  # 2π cancels
    log_n = math.log(sample.shape[-2])
    joint = log_q.sum(-1).logsumexp(-1) - log_n
    return (joint - (log_q.logsumexp(-2) - log_n).sum(-1)).mean()


class VAE(FrameEncoder):
    """A Bernoulli decoder, with β on the whole KL term or, if `penalty` is "total_correlation", on that part alone.

    It never learns which frames are consecutive: the first and the second frames of the pairs are two batches of
    independent images.
    """

    network: Autoencoder
    needs = (Need("frames of 8 bits", lambda run: run.sample.x.dtype == torch.uint8),)

    def __init__(
        self,
        seed: int,
        n_latents: int,
        shape: Sequence[int],
        recipe: Recipe,
        convs: Sequence[Sequence[int]],
        beta: float,
        penalty: str = "kl",
        moments: bool = False,
        hidden: int = 128,
        width: int | None = None,
    ) -> None:
        if penalty not in ("kl", "total_correlation"):
            raise ValueError(f"encoder.penalty is {penalty!r}; choose 'kl' or 'total_correlation'")
        build = partial(Autoencoder, shape, convs, moments, hidden, width or n_latents)
        super().__init__(seed, shape, build, self._objective, recipe)
        self.beta, self.penalty = beta, penalty

    def _logits(self, network: Autoencoder, code: Tensor) -> Tensor:
        # The decoder starts from the mean frame, as the trunk starts from centred frames.
        return network.decoder(code).float().add_((self.mean / 255).logit(0.002))

    def _objective(self, network: nn.Module, x: Tensor, generator: torch.Generator) -> dict[str, Tensor]:
        assert isinstance(network, Autoencoder)
        mean, log_variance = network.posterior(x).float().unflatten(0, (2, -1)).chunk(2, -1)
        sample = mean + (log_variance / 2).exp() * torch.randn(mean.shape, generator=generator).to(x.device)
        # bfloat16 rounds some pixels just past black or white, where the cross-entropy has no lower bound.
        target = x.to(torch.float32, copy=True).mul_(self.scale / 255).add_(self.mean / 255).clamp_(0, 1)
        logits = self._logits(network, sample.flatten(0, 1))
        with torch.autocast(x.device.type, enabled=False):
            error = CrossEntropy.apply(logits, target) / len(x)
        kl = (mean.square() + log_variance.exp() - log_variance - 1).sum(-1).mean() / 2
        penalised = kl if self.penalty == "kl" else total_correlation(sample, mean, log_variance)
        return {"loss": error + kl + (self.beta - 1) * penalised, "reconstruction": error, "kl": kl}

    @torch.no_grad()
    def reconstruct(self, x: Tensor) -> Tensor:
        """uint8 frames decoded from the posterior means of the frames x."""
        return (255 * self._logits(self.network, self.encode(x)).sigmoid()).round().to(torch.uint8)
