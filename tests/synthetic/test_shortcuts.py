"""The cheaper forms of the paper's method, and the IMA contrast."""

from dataclasses import replace
from functools import partial

import torch

from dsreg.benchmarks.world import stream
from dsreg.core.orthogonal import haar
from dsreg.experiments.methods.other_criteria import ima
from dsreg.experiments.methods.shortcuts import Hutchinson, frobenius_sketch, projected, subsampled
from dsreg.experiments.stages import Evidence
from dsreg.metrics import mcc

Z = torch.randn(3000, 6, generator=stream(1000, "z"))
X = torch.cat([Z.tanh(), Z.sin(), Z + Z**2 / 4, Z**3, (Z - 1).tanh(), Z], 1)
EVIDENCE = Evidence(Z @ haar(6, stream(1000, "mixing")), X, 1000, {"device": "cpu"}, None, None, None)


def score(method, x=X, z=Z):
    return mcc(EVIDENCE.h @ method(replace(EVIDENCE, x=x)).matrix.T, z)


def test_half_of_the_columns_keep_linear_footprints_and_blends_of_all_lose_them():
    x = Z.repeat(1, 6)
    assert score(partial(projected, share=0.5), x) < 0.9 < 0.99 < score(partial(subsampled, share=0.5), x)


def test_the_sketch_does_not_find_the_rotation():
    assert score(partial(frobenius_sketch, n_probes=4)) < 0.9


def test_the_sketch_has_the_gradient_of_its_value_and_the_frobenius_norm_as_its_mean():
    jacobians = torch.randn(3, 5, 4, generator=stream(1000, "jacobians"))
    signs = torch.cartesian_prod(*[torch.tensor([-1.0, 1.0])] * 4).expand(3, -1, -1)
    grams, rotation = jacobians.mT @ jacobians, haar(4, stream(1000, "rotation"), 1).requires_grad_()
    torch.testing.assert_close(Hutchinson(grams, signs)(rotation)[0][0], jacobians.square().sum() / 3)
    value, moments, _ = Hutchinson(grams, signs[:, :3])(rotation)
    torch.testing.assert_close(moments, torch.autograd.grad(value.sum(), rotation)[0] @ rotation.mT)


def test_ima_finds_the_axes_whose_effects_are_orthogonal_however_dense():
    assert score(ima, X @ haar(36, stream(1000, "blend"))) > 0.99
    turned = Z @ haar(6, stream(1000, "turn"))
    assert score(ima, turned * 2 ** torch.arange(6) @ haar(6, stream(1000, "blend")), turned) > 0.99
