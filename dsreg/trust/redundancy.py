"""Latents that hold a curve of the others.

An encoder that has lost a factor, or has outputs to spare, fills them with functions of the factors that it holds.
Footprints then say little, since a factor and its curves move the same coordinates.
"""

import torch
from torch import Tensor

from dsreg.core.products import product
from dsreg.jacobians.polynomial import Polynomial, degree_for, least_squares

MAX_TERMS = 600  # a quadratic in 33 latents
MAX_EXPLAINED = 0.5  # of what a linear map leaves; walls and contacts between true factors give about 0.2
MIN_JOINT_SHARE = 0.02  # what independent latents give when turned by about 5°
MIN_SHARE = 0.02  # of a curve or of its bend, for a latent to be involved
_ROWS, _ANCHORS = 8192, 256


def _curved_axes(quadratic: Polynomial, latents: Tensor) -> Tensor:
    """A (d, d) basis by how well products of the latents predict it. A latent may mix a factor with its own curve."""
    products = quadratic.terms(latents)[(quadratic.factors > 0).sum(0) != 1]
    moments = product(products, latents)
    return torch.linalg.eigh(moments.T @ least_squares(product(products, products.T), moments)).eigenvectors.T


def _from_the_others(model: Polynomial, fit: Tensor, held_out: Tensor) -> tuple[Tensor, Tensor]:
    """Coefficients (terms, d) that predict each column from the terms without it, and the (d,) held-out errors."""
    d, terms = fit.shape[1], model.terms(fit)
    columns = torch.arange(1, d + 1, device=fit.device)
    free = (model.factors != columns[:, None, None]).all(1).nonzero()[:, 1].view(d, -1)
    gram, moments = product(terms, terms.T), product(terms, fit)
    solved = least_squares(gram[free[:, :, None], free[:, None]], moments.T.gather(1, free)[..., None])
    coefficients = torch.zeros_like(moments).scatter_(0, free.T, solved[..., 0].T)
    return coefficients, (held_out - model.terms(held_out).T @ coefficients).square().mean(0)


def _joint_share(latents: Tensor, axes: Tensor) -> Tensor:
    """(d,): the share of the third moments along each axis that is not a single latent's own skew."""
    moments = product(latents.T, (latents[:, :, None] * latents[:, None]).flatten(1))
    joint = moments.view(3 * latents.shape[1:]).clone().fill_diagonal_(0).flatten(1)
    return (axes @ joint).square().sum(1) / (axes @ moments).square().sum(1)


def redundant_pairs(h: Tensor, rotation: Tensor) -> Tensor:
    """(pairs, 2): for each direction that a quadratic in the others predicts, its main latent with each one involved.

    Empty where no quadratic in so many latents is affordable.
    """
    n, d = h.shape
    rows = h[torch.linspace(0, n - 1, min(n, _ROWS), dtype=torch.float64, device=h.device).long()]
    if degree_for(len(rows) // 2, d, MAX_TERMS) is None:
        return h.new_empty(0, 2, dtype=torch.long)
    latents, quadratic = rows @ rotation.T, Polynomial(d, 2, h.device)
    axes = _curved_axes(quadratic, latents[: len(rows) // 2])
    fit, held_out = (latents @ axes.T).tensor_split(2)
    coefficients, errors = _from_the_others(quadratic, fit, held_out)
    redundant = errors < (1 - MAX_EXPLAINED) * _from_the_others(Polynomial(d, 1, h.device), fit, held_out)[1]
    # Mixtures of independent but sparse latents predict each other too. Only dependent latents have a joint skew.
    redundant &= _joint_share(latents, axes) > MIN_JOINT_SHARE
    bends = (axes.T @ (quadratic.gradients(fit[:_ANCHORS]) @ coefficients)).var(0).T
    shares = axes.square() + bends / bends.sum(1, keepdim=True)
    directions, involved = (redundant[:, None] & (shares > MIN_SHARE)).nonzero().T
    return torch.stack([axes.abs().argmax(1)[directions], involved], 1)
