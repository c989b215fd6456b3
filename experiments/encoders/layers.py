"""The layers of the pixel encoders. Feature maps are (n, H, W, C), as frames are."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn


class Conv(nn.Linear):
    """A convolution that divides each side by `stride`. Its weight is stored as a matrix, which Muon requires."""

    def __init__(self, inputs: int, outputs: int, kernel: int, stride: int) -> None:
        if kernel < stride or (kernel - stride) % 2:
            raise ValueError(f"A kernel of {kernel} does not fit a stride of {stride}; add 0, 2, 4, … to the stride")
        super().__init__(kernel * kernel * inputs, outputs)
        self.kernel, self.stride = kernel, stride

    def forward(self, input: Tensor) -> Tensor:
        if self.kernel == self.stride:  # patches that do not overlap need only a matrix product, which is faster
            side = input.shape[1] // self.stride
            return super().forward(input.reshape(len(input), side, self.stride, side, -1).transpose(2, 3).flatten(3))
        weight = self.weight.view(self.out_features, self.kernel, self.kernel, -1).permute(0, 3, 1, 2)
        padding = (self.kernel - self.stride) // 2
        maps = nn.functional.conv2d(input.permute(0, 3, 1, 2), weight, self.bias, self.stride, padding)
        return maps.permute(0, 2, 3, 1)


class Moments(nn.Module):
    """Each channel's mean, and its first moments in x and y: what is there and where, whatever the position."""

    def __init__(self, side: int) -> None:
        super().__init__()
        y, x = torch.cartesian_prod(*[torch.linspace(-math.sqrt(3), math.sqrt(3), side)] * 2).T
        self.basis = nn.Buffer(torch.stack([torch.ones_like(x), x, y]) / side, persistent=False)

    def forward(self, maps: Tensor) -> Tensor:
        return (self.basis @ maps.flatten(1, 2)).flatten(1)


def trunk(
    shape: Sequence[int], convs: Sequence[Sequence[int]], moments: bool, hidden: int, width: int
) -> nn.Sequential:
    """Convolutions (channels, kernel, stride) on square frames of `shape`, two hidden layers and a linear head."""
    side, _, channels = shape
    layers: list[nn.Module] = []
    for outputs, kernel, stride in convs:
        if side % stride:
            raise ValueError(f"Frames of {shape[0]} pixels do not divide by the strides in encoder.convs; change them")
        layers += [Conv(channels, outputs, kernel, stride), nn.GELU()]
        side, channels = side // stride, outputs
    return nn.Sequential(
        *layers,
        Moments(side) if moments else nn.Flatten(),
        nn.Linear(channels * (3 if moments else side**2), hidden),
        nn.BatchNorm1d(hidden),
        nn.GELU(),
        nn.Linear(hidden, hidden),
        nn.GELU(),
        nn.Linear(hidden, width),
    )
