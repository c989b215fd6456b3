"""Hand-written gradients against autograd, the three evaluations against each other, and the solvers' results."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from dsreg import DSReg, fit_rotation
from dsreg.benchmarks.synthetic import masks
from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.core.orthogonal import cayley, haar, starting_points
from dsreg.core.thresholds import NEGLIGIBLE
from dsreg.jacobians.modes import Factored, Materialised, Sampled, choose_mode
from dsreg.jacobians.neighbours import find_neighbourhoods
from dsreg.jacobians.polynomial import Polynomial
from dsreg.jacobians.thinning import thin
from dsreg.metrics import match, mcc
from dsreg.solvers.adam import published_recipe
from dsreg.solvers.criteria import Grouped, Huber, gram_factors, logarithm, power
from dsreg.solvers.givens import givens_search
from dsreg.solvers.independence import Entropy
from dsreg.solvers.l1 import l1_objective
from dsreg.solvers.lbfgs import lbfgs
from dsreg.subspace.polish import Cost

seeded = settings(max_examples=15, derandomize=True, deadline=None, database=None)
cases = given(seed=st.integers(0, 2**31), d=st.integers(2, 7))


def generator(seed=0):
    return torch.Generator().manual_seed(seed)


def assert_matches_autograd(terms, value_of, rotations):
    """`value_of` is differentiated along R ← exp(A − Aᵀ)R, whose gradient at A = 0 is C − Cᵀ."""
    value, moments = terms[:2]
    free = torch.zeros_like(rotations, requires_grad=True)
    expected = value_of(torch.matrix_exp(free - free.mT) @ rotations)
    expected.sum().backward()
    torch.testing.assert_close(value, expected.detach())
    torch.testing.assert_close(moments - moments.mT, free.grad)


@seeded
@cases
def test_the_gradient_of_the_rounded_l1(seed, d):
    rows, rotations = torch.randn(50, d, generator=generator(seed)).double(), haar(d, generator(seed), 3).double()

    def value(at):
        y = rows @ at.mT
        return torch.nn.functional.smooth_l1_loss(y, torch.zeros_like(y), beta=0.3, reduction="none").mean((1, 2))

    assert_matches_autograd(Huber(rows, 0.3)(rotations), value, rotations)


@pytest.mark.parametrize(
    ("penalty", "phi"),
    [(logarithm(0.01), lambda v: (v + 0.01).log()), (power(0.5, 0.01), lambda v: (v + 0.01) ** 0.25)],
)
@seeded
@cases
def test_the_gradient_of_grouped_penalties(penalty, phi, seed, d):
    jacobians = torch.randn(20, 6, d, generator=generator(seed)).double()
    rotations = haar(d, generator(seed), 2).double()

    def value(at):
        return phi(torch.einsum("apd,skd->sapk", jacobians, at).square().mean(1)).mean((1, 2))

    assert_matches_autograd(Grouped(gram_factors(jacobians), penalty)(rotations), value, rotations)


@seeded
@cases
def test_the_gradient_of_the_polish(seed, d):
    h, rotation = torch.randn(400, d + 2, generator=generator(seed)), haar(d + 2, generator(seed), 1)
    model = Polynomial(d, 2, h.device)
    free = torch.zeros_like(rotation, requires_grad=True)
    kept, roughness = (torch.matrix_exp(free - free.mT) @ rotation)[0, :d], torch.arange(1.0, d + 3)
    padded = torch.cat([torch.ones(400, 1), h @ kept.T], 1)
    span = torch.linalg.qr(padded[:, model.factors].prod(1)).Q
    error = (h.tanh() - span @ (span.T @ h.tanh())).square().sum() + NEGLIGIBLE * len(h)
    expected = error.log() + (kept * roughness @ kept.T).logdet() / d
    expected.backward()
    value, moments, _ = Cost(h, h.tanh(), roughness, model, d)(rotation)
    torch.testing.assert_close(value[0], expected.detach(), atol=1e-3, rtol=0)
    torch.testing.assert_close(moments - moments.mT, free.grad, atol=0.01 * free.grad.abs().max().item(), rtol=0)


@seeded
@cases
def test_the_gradient_of_the_entropy(seed, d):
    entropy = Entropy(3 * torch.rand(300, d, generator=generator(seed)).double() - 1.5)
    rotations = haar(d, generator(seed), 2).double()
    assert_matches_autograd(entropy(rotations), lambda at: entropy(at)[0], rotations)


@pytest.mark.parametrize(("degree", "n_terms"), [(2, 15), (3, 35)])
def test_the_gradients_of_the_monomials(degree, n_terms):
    model, h = Polynomial(4, degree, torch.device("cpu")), torch.randn(5, 4, generator=generator())
    expected = torch.autograd.functional.jacobian(lambda at: model.terms(at).sum(1), h)
    assert len(expected) == n_terms
    torch.testing.assert_close(model.gradients(h), expected.permute(1, 2, 0))


def test_the_cayley_step_is_a_rotation_close_to_the_exponential():
    free, start = 0.01 * torch.randn(6, 6, generator=generator()), haar(6, generator())
    moved = cayley(free - free.T, start)
    torch.testing.assert_close(moved @ moved.T, torch.eye(6))
    torch.testing.assert_close(moved, torch.matrix_exp(free - free.T) @ start, atol=5e-5, rtol=0)


@pytest.fixture(scope="module")
def sample():
    split = FootprintWorld(0, masks.nested, 6).splits(1000, 10)[0]
    return split.z @ haar(6, generator()).T, split.x, split.z


def test_neighbour_jacobians_follow_the_papers_formula(sample):
    h, x, _ = sample
    found = find_neighbourhoods(h, x, generator(), 5, 20)
    for anchor, jacobian in zip(found.anchors, found.jacobians(), strict=True):
        near = (h - h[anchor]).norm(dim=1).argsort()[1:21]
        dh, dx = h[near] - h[anchor], x[near] - x[anchor]
        torch.testing.assert_close(jacobian, dx.T @ dh @ torch.linalg.inv(dh.T @ dh + 1e-3 * torch.eye(6)))


def test_factored_is_exact_and_sampled_is_unbiased(sample):
    found, rotations = find_neighbourhoods(*sample[:2], generator(), 200), haar(6, generator(1), 2)
    exact = l1_objective(Materialised(found.jacobians()), 0.05, generator())(rotations)
    torch.testing.assert_close(l1_objective(Factored(found), 0.05, generator())(rotations), exact)

    source, draws = Sampled(found), generator()
    estimates = [l1_objective(source, 0.05, draws)(rotations) for _ in range(100)]
    for part in (0, 1):
        values = torch.stack([estimate[part] for estimate in estimates])
        assert values.std(0).min() > 1e-4
        assert ((values.mean(0) - exact[part]).abs() < 4.5 * values.std(0) / 10).all()


def test_the_mode_follows_the_budget():
    assert [choose_mode(100, 100, 10, budget) for budget in (1e7, 1e6, 1e5)] == ["materialised", "factored", "sampled"]


@pytest.mark.parametrize("mode", ["materialised", "factored", "sampled"])
def test_each_mode_recovers_the_latents(sample, mode):
    h, x, z = sample
    for seed in range(4):
        assert mcc(DSReg(method="paper", evaluation=mode, random_state=seed).fit_transform(h, x), z) > 0.99


def test_thinning_keeps_the_proportions_of_the_objective():
    rows = torch.randn(5000, 3, generator=generator()) ** 3 * torch.tensor([1.0, 2.0, 4.0])
    whole, thinned = (part.abs().mean(0) / part.abs().mean() for part in (rows, thin(rows, 2000, generator())))
    torch.testing.assert_close(thinned, whole, rtol=0.05, atol=0)


def test_the_fast_solver_is_as_good_as_the_published_recipe(sample):
    jacobians = find_neighbourhoods(*sample[:2], generator(), 128).jacobians()
    rows = jacobians.flatten(0, 1)
    theirs = published_recipe(rows, starting_points(6, 2, generator()), 600)
    ours, recipe, start = ((rows @ r.T).abs().mean() for r in (fit_rotation(jacobians), theirs, torch.eye(6)))
    assert ours <= 1.001 * recipe
    assert recipe < 0.8 * start


def exact_jacobians(mask, d):
    mixing = haar(d, generator())
    return FootprintWorld(0, mask, d).jacobians(torch.randn(128, d, generator=generator(1))) @ mixing.T, mixing


def test_the_log_count_recovers_a_chain_that_l1_does_not():
    jacobians, mixing = exact_jacobians(masks.chain, 16)
    scores = {}
    for criterion in ("l1", "log_count"):
        rotation = fit_rotation(jacobians.numpy(), criterion)
        assert isinstance(rotation, np.ndarray)
        found = torch.from_numpy(rotation) @ mixing
        scores[criterion] = found[match(found)].abs().mean()
    assert scores["log_count"] > 0.999
    assert scores["l1"] < 0.95


def test_the_givens_search_turns_a_pair_back():
    jacobians, mixing = exact_jacobians(masks.banded, 8)
    turn = torch.zeros(8, 8)
    turn[2, 3] = 0.7
    rotation, n_turns = givens_search(gram_factors(jacobians), torch.matrix_exp(turn - turn.T) @ mixing.T, 0.01)
    assert n_turns == 1
    assert (rotation @ mixing).abs().amax(1).min() > 0.999


@pytest.mark.parametrize(
    ("jacobians", "criterion", "message"),
    [(np.ones((4, 3)), "l1", "shape"), (np.zeros((4, 3, 2)), "l1", "zero"), (np.ones((4, 3, 2)), "l2", "log_count")],
)
def test_fit_rotation_explains_bad_input(jacobians, criterion, message):
    with pytest.raises(ValueError, match=message):
        fit_rotation(jacobians, criterion)


def test_a_failed_step_at_the_cap_on_turns_is_shortened():
    """The capped step lands beyond the valley, higher up and on a steeper slope, so it teaches no curvature."""

    def ripple(rotations):
        phase = 5.7 * torch.atan2(rotations[:, 0, 1], rotations[:, 0, 0]) + 2.5
        moments = torch.zeros_like(rotations)
        moments[:, 0, 1] = -5.7 * phase.sin()
        return phase.cos(), moments, torch.full_like(rotations, 1e-3)

    found = lbfgs(ripple, torch.eye(2)[None], 1e-6, 300)
    assert found.n_iter < 30
    assert found.values.item() == pytest.approx(-1, abs=1e-4)
