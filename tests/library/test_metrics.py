import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score

from dsreg.metrics import dense_r2, mcc, procrustes

rng = np.random.default_rng(0)
Z = rng.normal(size=(2000, 3)) * [1, 2, 3]
NOISE = rng.normal(size=(2000, 3))


def test_order_sign_scale_and_spare_codes_do_not_matter():
    assert mcc(np.c_[NOISE, 5 - 2 * Z[:, ::-1]], Z) == pytest.approx(1)
    assert mcc(Z[:20], Z[:20]) == pytest.approx(1)


def test_constant_duplicated_and_missing_codes_score_nothing_for_their_factor():
    assert mcc(np.full_like(Z, 0.1), Z) == dense_r2(np.full_like(Z, 0.1), Z) == 0
    assert mcc(Z[:, [0, 0, 1]], Z) == pytest.approx(2 / 3, abs=0.02)
    assert mcc(Z[:, :2], Z) == pytest.approx(2 / 3)


def test_dense_r2_is_that_of_a_pooled_linear_regression():
    code = np.c_[Z + NOISE, Z[:, 0] + NOISE[:, 0]]
    expected = r2_score(Z, LinearRegression().fit(code, Z).predict(code), multioutput="variance_weighted")
    assert dense_r2(code, Z) == pytest.approx(expected)


def test_the_oracle_undoes_a_rotation_of_correlated_factors():
    mixing, z = np.linalg.qr(NOISE[:3]).Q, Z + Z[:, :1]
    np.testing.assert_allclose(procrustes(z @ mixing.T, z), mixing.T, atol=1e-6)


@pytest.mark.parametrize(
    ("code", "z", "message"),
    [(rng.normal(size=(20, 16)), Z[:20], "at least 34"), (Z[:10], Z, "10 rows"), (Z * np.nan, Z, "NaN")],
)
def test_what_has_no_right_value_is_an_error(code, z, message):
    with pytest.raises(ValueError, match=message):
        dense_r2(code, z)
