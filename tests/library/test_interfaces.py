"""The estimator behaves as scikit-learn and torch expect."""

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from dsreg import DSReg
from dsreg.metrics import mcc

Z = np.random.default_rng(0).normal(size=(600, 3))
H = Z @ np.random.default_rng(1).normal(size=(3, 3)) + 2
X = np.hstack([np.tanh(Z), Z + 0.3 * np.sin(2 * Z)])


@pytest.fixture(scope="module")
def model():
    return DSReg(random_state=0).fit(H, X)


@parametrize_with_checks(
    [DSReg(), DSReg(method="paper", n_neighbors=9)],  # the checks fit as few as 10 rows
    expected_failed_checks=lambda model: (
        {"check_fit_score_takes_y": "the second argument is called x, not y"}
        | dict.fromkeys(["check_dtype_object", "check_fit2d_1sample"] if model.n_neighbors else [], "k ≤ 10 columns")
    ),
    xfail_strict=True,
)
@pytest.mark.filterwarnings("ignore:Dropped", "ignore::dsreg.UnresolvedWarning")
def test_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


def test_a_cloned_pipeline_gives_a_named_data_frame():
    h = pd.DataFrame(H, columns=list("abc"), index=np.arange(600) + 7)
    pipeline = clone(make_pipeline(StandardScaler(), DSReg(random_state=0)).set_output(transform="pandas"))
    z = pipeline.fit_transform(h, X)
    assert list(z) == list(pipeline.get_feature_names_out()) == ["dsreg0", "dsreg1", "dsreg2"]
    assert z.index.equals(h.index)
    assert mcc(z.to_numpy(), Z) > 0.99


def test_the_module_equals_transform_and_the_inverse_undoes_it(model):
    h = torch.tensor(H, dtype=torch.float32)
    z = model.transform(h)
    torch.testing.assert_close(model.to_module()(h), z, atol=1e-4, rtol=0)
    torch.testing.assert_close(model.inverse_transform(z), h, atol=1e-4, rtol=0)


def test_a_saved_model_loads_whole(model, tmp_path):
    model.save(tmp_path / "model.npz")
    np.testing.assert_equal(vars(DSReg.load(tmp_path / "model.npz")), vars(model))
