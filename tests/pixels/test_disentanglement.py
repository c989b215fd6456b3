import numpy as np
import pytest

from dsreg.experiments.probes.disentanglement import concentration, dci, mig, sap

Z = np.random.default_rng(0).integers(0, 5, (1200, 3)).astype(float)


def scores(code):
    return dci(code[:600], Z[:600], code[600:], Z[600:]) | {"mig": mig(code, Z), "sap": sap(code, Z)}


def test_values_computed_by_disentanglement_lib():
    importances = np.array([[0.8, 0.1], [0.2, 0.6], [0, 0.3]])
    assert concentration(importances) == pytest.approx(0.4490224994, abs=1e-8)
    assert concentration(importances.T) == pytest.approx(0.3635843313, abs=1e-8)
    random = np.random.RandomState(0)
    z = random.randint(0, 5, (600, 3))
    code = z @ np.array([[1, 0.3, 0], [0, 1, 0.3], [0, 0, 1]]) + 0.1 * random.randn(600, 3)
    assert mig(code[:400], z[:400]) == pytest.approx(0.4666351504, abs=1e-8)
    assert sap(code[:400], z[:400]) == pytest.approx(0.8947449833, abs=1e-8)


def test_a_perfect_code_scores_one_in_any_order_scale_and_with_a_spare_coordinate():
    found = scores(np.column_stack([-3 * Z[:, ::-1], np.ones(len(Z))]))
    assert found == pytest.approx(dict.fromkeys(found, 1), abs=0.01)


def test_an_empty_code_scores_zero():
    found = scores(np.zeros_like(Z))
    assert found == pytest.approx(dict.fromkeys(found, 0), abs=0.01)


def test_a_duplicated_code_has_no_gaps_and_is_not_complete():
    found = scores(np.tile(Z, 2))
    assert found.pop("completeness") < 0.9
    assert found == pytest.approx({"dci": 1, "informativeness": 1, "mig": 0, "sap": 0}, abs=0.01)


def test_one_coordinate_on_twenty_rows_and_a_constant_factor():
    z = Z[:20, :1]
    assert (mig(z, z), sap(z, z), dci(z, z, z, z)["dci"]) == pytest.approx((1, 1, 1))
    with pytest.raises(ValueError, match="Factor 1 is constant"):
        mig(Z, Z * [1, 0, 1])
