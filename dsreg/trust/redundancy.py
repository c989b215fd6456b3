"""Latents that hold a curve of the others.

An encoder that has lost a factor, or has outputs to spare, fills them with functions of the factors that it holds.
Such a latent never changes while the others stand still, so the data cannot show what it moves.
"""

from math import cos, pi, sin

import torch
from torch import Tensor

from dsreg.core import thresholds
from dsreg.core.products import product
from dsreg.jacobians.polynomial import Polynomial, degree_for, least_squares

_MAX_TERMS = 600  # a cubic in 13 latents, or a quadratic in 33
_ROWS = 8192


def _blurred(latents: Tensor) -> Tensor:
    """The slightest leak into a discrete latent would give the other away. This drowns those too faint to count."""
    noise = torch.randn(latents.shape, generator=torch.Generator().manual_seed(0)).to(latents)
    return latents + thresholds.SILENT**0.5 * noise


def _errors(degree: int, inputs: Tensor, targets: Tensor) -> Tensor:
    """(d,): the held-out error of each column's best polynomial in the others."""
    (fit, held_out), (seen, unseen) = inputs.tensor_split(2), targets.tensor_split(2)
    d, model = fit.shape[1], Polynomial(fit.shape[1], degree, fit.device)
    terms, columns = model.terms(fit), torch.arange(1, d + 1, device=fit.device)
    free = (model.factors != columns[:, None, None]).all(1).nonzero()[:, 1].view(d, -1)
    gram, moments = product(terms, terms.T), product(terms, seen)
    solved = least_squares(gram[free[:, :, None], free[:, None]], moments.T.gather(1, free)[..., None])
    coefficients = torch.zeros_like(moments).scatter_(0, free.T, solved[..., 0].T)
    return (unseen - model.terms(held_out).T @ coefficients).square().mean(0)


def redundancy(h: Tensor, readers: Tensor) -> Tensor:
    """(d,): of what a linear map of the others leaves of each latent, the share that a polynomial explains.

    It is 0 where no polynomial in so many latents is affordable.
    """
    rows = h[:: -(-len(h) // _ROWS)]
    if not (degree := degree_for(len(rows) // 2, h.shape[1], _MAX_TERMS)):
        return h.new_zeros(len(readers))
    latents = rows @ readers.T
    blurred = _blurred(latents)
    return 1 - _errors(degree, blurred, latents) / _errors(1, blurred, latents)


def _curves(latents: Tensor) -> Tensor:
    """(k, 3, rows): for each of (rows, k) latents, orthonormal bounded curves of it, the straightest first."""
    bounded = (latents / latents.square().mean(0).sqrt()).T.tanh()[..., None] ** torch.arange(
        1, 4, device=latents.device
    )
    return torch.linalg.qr(bounded - bounded.mean(1, keepdim=True)).Q.mT


def _beyond_straight(overlaps: Tensor) -> Tensor:
    straight = overlaps[:, 0, 0].square()
    return (torch.linalg.matrix_norm(overlaps, 2).square() - straight) / (1 - straight)


def entanglement(h: Tensor, readers: Tensor, pairs: Tensor) -> Tensor:
    """(pairs,): the same share for a curve of one latent, from a curve of the other.

    A pair can hold a factor and its curve as two mixtures, so one that is dependent at all is also tried turned.
    """
    latents = _blurred(h[:: -(-len(h) // _ROWS)] @ readers.T)
    curves = _curves(latents).flatten(0, 1)
    overlaps = product(curves, curves.T).view(len(readers), 3, len(readers), 3)
    shares = _beyond_straight(overlaps[pairs[:, 0], :, pairs[:, 1]])
    dependent = shares > thresholds.SURE * thresholds.SILENT
    first, second = latents.T[pairs[dependent].T].mT
    for angle in (pi / 8, pi / 4, 3 * pi / 8):
        turned = _curves(cos(angle) * first + sin(angle) * second), _curves(cos(angle) * second - sin(angle) * first)
        shares[dependent] = shares[dependent].maximum(_beyond_straight(turned[0] @ turned[1].mT))
    return shares
