from dataclasses import replace
from functools import partial

import pytest
import torch

from dsreg.benchmarks.world import stream
from dsreg.core.orthogonal import haar
from dsreg.experiments.methods import other_criteria
from dsreg.experiments.methods.estimated import paper, shuffled, solved_by
from dsreg.experiments.methods.joint import joint
from dsreg.experiments.methods.oracle import CutProcrustes
from dsreg.experiments.methods.other_criteria import column_support, neighbourhood_shapes
from dsreg.experiments.stages import Evidence
from dsreg.metrics import mcc
from dsreg.solvers.l1 import minimise_l1

Z = torch.randn(3000, 4, generator=stream(0, "z"))
Q = haar(4, stream(0, "mixing"))


def evidence_of(z, **changes):
    x = torch.cat([z.tanh(), z.sin(), z + z**2 / 4], 1)
    return replace(Evidence(z @ Q, x, 0, {"device": "cpu"}, None, None, None), **changes)


def score(method, evidence, z=Z):
    return mcc(evidence.h @ method(evidence).matrix.T, z)


@pytest.mark.parametrize("method", [partial(other_criteria.sparse_ica, knee=2), other_criteria.joint_diagonalisation])
def test_the_rivals_solve_an_easy_world(method):
    assert mcc(Z @ Q, Z) < 0.85
    assert score(method, evidence_of(Z)) > 0.99


def test_a_rival_with_the_papers_solver_gives_the_papers_answer():
    # With x unrelated to h, the answer depends on nothing but the anchors, neighbours and starts.
    evidence = evidence_of(Z, x=torch.randn(3000, 3, generator=stream(0, "x")), settings={"n_anchors": 4})
    papers = evidence.h @ paper(evidence).matrix.T
    rival = partial(solved_by, solve=minimise_l1)
    assert score(rival, evidence, papers) == pytest.approx(1)
    assert score(rival, replace(evidence, seed=1), papers) < 0.95


def test_column_support_has_the_right_slope_and_ignores_scale():
    squares = torch.rand(2, 9, 3, dtype=torch.float64, generator=stream(0, "v"), requires_grad=True)
    value, slope = column_support(1.0)(squares)
    torch.testing.assert_close(slope, torch.autograd.grad(value.sum(), squares)[0])
    torch.testing.assert_close(column_support(1.0)(squares * torch.tensor([1, 10, 1000]))[0], value)


@pytest.mark.parametrize("method", [shuffled, neighbourhood_shapes])
def test_a_grid_gives_its_axes_away_without_x_and_gaussian_latents_do_not(method):
    levels = (torch.special.ndtr(Z) * 5).floor() + 0.05 * torch.randn(Z.shape, generator=stream(0, "noise"))
    assert score(method, evidence_of(levels), levels) > 0.98
    assert score(method, evidence_of(Z)) < 0.9


def test_the_joint_head_follows_the_checkpoints_and_the_refit_the_final_encoder():
    final = Z @ haar(4, stream(0, "final"))
    evidence = evidence_of(Z, h=final, history=lambda: [Z @ Q, Z @ Q, final])
    head = joint(evidence, steps=80, refit=False).matrix
    assert mcc(final @ head.T, Z) < 0.9 < 0.99 < mcc(Z @ Q @ head.T, Z)
    assert score(partial(joint, steps=80, refit=True), evidence) > 0.99


def test_the_cut_oracle_stays_inside_the_cut():
    h = torch.cat([Z, torch.randn(3000, 3, generator=stream(0, "spare"))], 1) @ haar(7, stream(0, "wide"))
    evidence = evidence_of(Z, h=h, settings={"n_components": 4})
    oracle = partial(CutProcrustes(), z=Z)
    assert score(oracle, evidence) > 0.99
    assert score(oracle, replace(evidence, x=h[:, :4].tanh())) < 0.9
    assert score(other_criteria.joint_diagonalisation, evidence) > 0.98
