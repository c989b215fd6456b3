"""Awkward inputs give the right latents or a clear error, with default settings."""

import re
import warnings

import numpy as np
import pytest
import torch
from sklearn.exceptions import ConvergenceWarning

from dsreg import DSReg, UnresolvedWarning
from dsreg.benchmarks.synthetic import masks
from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.core import limits
from dsreg.core.arrays import BLOCK_ELEMENTS
from dsreg.metrics import mcc

# A fit that is right says nothing.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")
both_methods = pytest.mark.parametrize("method", ["auto", "paper"])


def sample(n=2000, d=4, mask=masks.diverse, arrange=lambda z: z):
    """(h, x, z) in float64, with h a linear mixture of z."""
    world, generator = FootprintWorld(0, mask, d), np.random.default_rng(0)
    z = arrange(generator.normal(size=(n, d)))
    mixing = np.linalg.qr(generator.normal(size=(d, d))).Q * np.linspace(1, 2, d)
    return z @ mixing, world.observe(torch.tensor(z, dtype=torch.float32)).double().numpy(), z


H, X, Z = sample()


def latents(h, x, method="auto", **settings):
    z = DSReg(method=method, random_state=0, **settings).fit(h, x).transform(h)
    return z.detach().numpy() if isinstance(z, torch.Tensor) else z


def assert_same_latents(found, expected, least=0.999):
    """In the same order, sign and scale."""
    assert 1 - np.square(found - expected).mean(0).max() / 2 > least


@pytest.fixture(scope="module")
def plain():
    found = {method: latents(H, X, method) for method in ["auto", "paper"]}
    assert min(mcc(z, Z) for z in found.values()) > 0.99
    return found


@both_methods
@pytest.mark.parametrize(
    ("h", "n_dropped"),
    [
        pytest.param(np.c_[H, H[:, 0]], 1, id="duplicated"),
        pytest.param(np.c_[H, np.full(len(H), 0.1)], 1, id="constant"),
        pytest.param((H @ np.random.default_rng(1).normal(size=(4, 12))).astype(np.float32), 8, id="low rank"),
    ],
)
def test_directions_without_variance_are_dropped_and_counted(h, n_dropped, method):
    with pytest.warns(UserWarning, match=f"Dropped {n_dropped} of"):
        model = DSReg(method=method, random_state=0).fit(h, X)
    assert model.n_dropped_ == n_dropped
    assert np.abs(model.components_).max() < 10
    assert mcc(model.transform(h), Z) > 0.99


def test_a_small_column_is_not_taken_for_a_constant(plain):
    assert_same_latents(latents(H * [1e-9, 1, 1, 1], X), plain["auto"])


def test_a_wholly_collapsed_embedding_is_an_error():
    with pytest.raises(ValueError, match="collapsed"):
        DSReg().fit(np.full_like(H, 0.3), X)


@both_methods
def test_constant_columns_of_x_change_nothing(plain, method):
    background = np.full((len(X), 50), 0.7)
    np.testing.assert_allclose(latents(H, np.c_[background, X, 0 * background], method), plain[method], atol=1e-4)


CHANGES = {
    "times 1e6": lambda a: a * 1e6,
    "times 1e-6": lambda a: a * 1e-6,
    "times 1e-6 in float32": lambda a: (a * 1e-6).astype(np.float32),
    "plus 1e4": lambda a: a + 1e4,
    "plus 1e4 in float32": lambda a: (a + 1e4).astype(np.float32),
    "uint8": lambda a: (255 * (a - a.min()) / np.ptp(a)).round().astype(np.uint8),
    "float16": lambda a: a.astype(np.float16),
    "bfloat16": lambda a: torch.tensor(a).bfloat16(),
    "float8": lambda a: torch.tensor(a).to(torch.float8_e4m3fn),
    "requires grad": lambda a: torch.tensor(a, dtype=torch.float32, requires_grad=True),
}


@both_methods
@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("which", [0, 1], ids=["h", "x"])
def test_units_and_types_give_the_same_latents_and_inputs_stay_as_they_are(plain, which, change, method):
    inputs = [H.copy(), X.copy()]
    inputs[which] = CHANGES[change](inputs[which])
    before = [torch.as_tensor(array).clone() for array in inputs]
    assert_same_latents(latents(*inputs, method), plain[method], least=0.995)
    assert all(torch.equal(torch.as_tensor(array), copy) for array, copy in zip(inputs, before, strict=True))


def test_one_column_of_x_in_other_units_does_no_harm(plain):
    assert mcc(latents(H, X * np.r_[np.ones(7), 1000]), Z) > mcc(plain["auto"], Z) - 0.001


@pytest.mark.parametrize(("method", "least"), [("auto", 0.98), ("paper", 0.85)])
def test_the_default_neighbourhood_grows_with_the_width(method, least):
    h, x, z = sample(6000, 40, masks.banded)
    assert mcc(latents(h, x, method), z) > least


@both_methods
def test_too_few_neighbours_are_an_error(method):
    with pytest.raises(ValueError, match="n_neighbors=4 cannot span 4 dimensions"):
        DSReg(method=method, n_neighbors=4).fit(H, X)


def walk(noise, rho=0.95):
    z = noise.copy()
    for step in range(1, len(z)):
        z[step] = rho * z[step - 1] + np.sqrt(1 - rho**2) * noise[step]
    return z


def idle_at_first(noise):
    """Two factors only start to move after the first thousand rows."""
    return np.r_[noise[:1000] * [1, 1, 0, 0], noise[1000:]]


@both_methods
@pytest.mark.parametrize(
    ("n", "arrange"),
    [
        pytest.param(600, lambda z: z.repeat(50, axis=0), id="paused"),
        pytest.param(20_000, lambda z: z.round().clip(-2, 2), id="grid"),
        pytest.param(10_000, walk, id="time order"),
        pytest.param(4000, idle_at_first, id="idle at first"),
        pytest.param(4000, lambda z: z[z[:, 0].argsort()], id="one factor rises throughout"),
    ],
)
def test_repeated_and_ordered_rows_are_recovered(n, arrange, method):
    h, x, z = sample(n, arrange=arrange)
    assert mcc(latents(h, x, method), z) > 0.98


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("name", ["h", "x", "h_next"])
def test_a_value_that_is_not_finite_is_placed(name, value):
    inputs = {"h": H.copy(), "x": X.copy(), "h_next": H.copy()}
    inputs[name][1234, 2] = value
    with pytest.raises(ValueError, match=f"^{name} has NaN or infinity at row 1234, column 2"):
        DSReg().fit(**inputs)


class MaskedOnDisk:
    """Like a netCDF variable, it shows its mask only in the rows that are read."""

    def __init__(self, masked):
        self.masked, self.shape = masked, masked.shape

    def __getitem__(self, rows):
        return self.masked[rows]


@pytest.mark.parametrize("form", [np.ma.asarray, list, MaskedOnDisk])
@pytest.mark.parametrize("name", ["h", "x", "h_next"])
def test_a_fill_value_is_never_read_as_data(name, form, monkeypatch):
    monkeypatch.setattr("dsreg.core.arrays.BLOCK_ELEMENTS", 4000)  # the row is counted across blocks
    inputs = {"h": H.copy(), "x": X.copy(), "h_next": H.copy()}
    inputs[name][1234, 2] = -9999
    inputs[name] = form(np.ma.masked_equal(inputs[name], -9999))
    with pytest.raises(ValueError, match=f"^{name} is masked at row 1234, column 2"):
        DSReg().fit(**inputs)


@pytest.fixture(scope="module")
def model():
    return DSReg(random_state=0).fit(H, X)


def test_a_mask_counts_outside_the_fit_too_unless_it_hides_nothing(model):
    for use in (model.transform, model.inverse_transform, lambda code: mcc(code, Z)):
        with pytest.raises(ValueError, match="masked at row"):
            use(np.ma.masked_greater(H, 3))
    np.testing.assert_array_equal(latents(np.ma.masked_greater(H, 99), np.ma.asarray(X)), model.transform(H))


@pytest.mark.parametrize("view", [np.s_[::-1], np.s_[:1:-2], np.s_[0::-1], np.s_[:, ::-1]], ids=str)
def test_a_reversed_view_is_transformed_like_its_copy(model, view):
    for use in (model.transform, model.inverse_transform):
        np.testing.assert_array_equal(use(H[view]), use(H[view].copy()))


@pytest.mark.parametrize("layout", [torch.sparse_coo, torch.sparse_csr])
def test_a_sparse_tensor_is_refused_with_the_remedy(model, layout):
    with warnings.catch_warnings(action="ignore"):  # torch calls CSR a beta
        sparse = torch.tensor(H).to_sparse(layout=layout)
    for name, use in (("h", model.transform), ("x", lambda x: DSReg().fit(H, x))):
        with pytest.raises(ValueError, match=rf"^{name} .*sparse.*{name}\.to_dense\(\)"):
            use(sparse)


def test_types_without_arithmetic_in_torch_are_transformed_by_their_values(model):
    small = torch.tensor(H).to(torch.float8_e5m2).requires_grad_()
    torch.testing.assert_close(model.transform(small), model.transform(small.float()))
    np.testing.assert_array_equal(model.transform(H.astype(np.longdouble)), model.transform(H))
    np.testing.assert_allclose(model.transform(H > 0), model.transform(1.0 * (H > 0)), atol=1e-5)


def test_row_counts_that_differ_are_both_given():
    with pytest.raises(ValueError, match="h has 2000 rows and x has 1999"):
        DSReg().fit(H, X[1:])


@both_methods
def test_the_rows_said_to_be_needed_are_enough(method):
    warnings.simplefilter("ignore", UnresolvedWarning)
    with pytest.raises(ValueError, match="need at least") as error:
        DSReg(method=method).fit(H[:5], X[:5])
    n = int(re.search(r"at least (\d+)", str(error.value))[1])
    assert n < 300
    assert np.isfinite(latents(H[:n], X[:n], method)).all()


@pytest.mark.parametrize("n", [6, 65])
def test_rows_too_few_to_check_leave_every_latent_unresolved(n):
    with pytest.warns(UnresolvedWarning, match="4 of 4 .*too few rows.* at least 66 distinct rows"):
        model = DSReg(random_state=0).fit(H[:n], X[:n])
    assert model.unresolved_ == [[0, 1, 2, 3]]
    np.testing.assert_allclose(model.inverse_transform(model.transform(H)), H, atol=1e-5)


@both_methods
def test_a_few_hundred_rows_are_enough(method):
    assert mcc(latents(H[:400], X[:400], method), Z[:400]) > 0.97


@pytest.mark.parametrize("n", [400, 2000])
@pytest.mark.parametrize(
    "x", [X[::-1], np.random.default_rng(1).normal(size=(2000, 40))], ids=["shuffled", "unrelated"]
)
def test_unrelated_observations_leave_every_latent_unresolved(x, n):
    with pytest.warns(UnresolvedWarning, match="4 of 4"):
        model = DSReg(random_state=0).fit(H[:n], x[:n])
    assert sorted(latent for group in model.unresolved_ for latent in group) == [0, 1, 2, 3]
    assert set(model.unresolved_reasons_) == {"no signal"}


@both_methods
def test_a_second_fit_is_identical_and_another_seed_keeps_order_and_sign(plain, method):
    np.testing.assert_array_equal(latents(H, X, method), plain[method])
    assert_same_latents(DSReg(method=method, random_state=1).fit(H, X).transform(H), plain[method], least=0.99)


@both_methods
@pytest.mark.parametrize("n", [100, 2000])
def test_latents_are_white_at_any_size(n, method):
    warnings.simplefilter("ignore", UnresolvedWarning)
    z = latents(H[:n], X[:n], method)
    np.testing.assert_allclose(z.T @ z / n, np.eye(4), atol=1e-5)


@both_methods
def test_a_solver_that_stops_early_warns_with_figures(method):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        latents(*sample(d=8, mask=masks.nested)[:2], method, max_iter=1)
    messages = [str(warning.message) for warning in caught if warning.category is ConvergenceWarning]
    assert messages
    assert all("max_iter" in message and len(re.findall(r"\d[\d.e-]*", message)) >= 2 for message in messages)


class OnDemand:
    """Frames that are made when sliced, and a record of the largest slice."""

    def __init__(self, readings, side):
        self.readings, self.shape, self.most_rows = readings, (len(readings), side, side), 0

    def __getitem__(self, rows):
        block = self.readings[rows].astype(np.float32)
        self.most_rows = max(self.most_rows, len(block))
        return np.broadcast_to(block.repeat(self.shape[1] // 8, axis=1)[..., None], (len(block), *self.shape[1:]))


def test_frames_are_streamed_and_rows_past_the_budget_are_left_out(monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_BUDGET", 1500 * 4 * (8 * 8 + 4))
    assert limits.rows_to_hold(2000, 4, 8 * 8, 66) == 1500
    frames = OnDemand(X, 128)
    with pytest.warns(UserWarning, match="pooled"):
        assert mcc(latents(H, frames, pool=8), Z) > 0.99
    assert frames.most_rows * 128 * 128 <= BLOCK_ELEMENTS


class Untouchable:
    def __init__(self, *shape):
        self.shape = shape

    def __getitem__(self, rows):
        raise AssertionError("rows were read before the refusal")


@pytest.mark.parametrize(
    ("d", "p", "method"), [(10**5, 8, "auto"), (4, 10**7, "auto"), (8192, 10**5, "auto"), (4096, 8, "paper")]
)
def test_sizes_past_the_limits_are_refused_before_any_reading(d, p, method):
    with pytest.raises(ValueError, match="past the limit"):
        DSReg(method=method).fit(Untouchable(10**7, d), Untouchable(10**7, p))
