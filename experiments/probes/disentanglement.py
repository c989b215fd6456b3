"""DCI (Eastwood and Williams, 2018), MIG (Chen et al., 2018) and SAP (Kumar et al., 2017) for continuous factors.

Codes are (n, k) and factors are (n, d). A gap with no second coordinate is a gap to zero.
"""

import numpy as np
from scipy.stats import entropy
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.metrics import mutual_info_score

from dsreg.experiments.stages import Code, Metrics, Probe, Scene
from dsreg.metrics import correlations

BINS = 20


def concentration(importances: np.ndarray) -> float:
    """1 − the entropy of each row, in the base of its length, weighted by the row's share of all importance.

    On (k, d) importances this is DCI's disentanglement, and on their transpose its completeness.
    """
    rows = importances[importances.any(1)]
    if not len(rows):
        return 0.0
    spread = entropy(rows, base=max(2, rows.shape[1]), axis=1)
    return float(np.average(1 - spread, weights=rows.sum(1)))


def dci(code: np.ndarray, z: np.ndarray, code_test: np.ndarray, z_test: np.ndarray, n_trees: int = 50) -> Metrics:
    """One boosted regressor for each factor gives the importances; informativeness is their mean held-out R²."""
    regressor = GradientBoostingRegressor(n_estimators=n_trees, learning_rate=0.2, random_state=0)
    columns, scores = [], []
    for factor, factor_test in zip(z.T, z_test.T, strict=True):
        columns.append(regressor.fit(code, factor).feature_importances_)
        scores.append(regressor.score(code_test, factor_test))
    importances = np.stack(columns, 1)
    return {
        "dci": concentration(importances),
        "completeness": concentration(importances.T),
        "informativeness": float(np.mean(scores)),
    }


def _gaps(scores: np.ndarray) -> np.ndarray:
    """For each column of non-negative (k, d) scores, the best less the second best."""
    ranked = np.sort(np.pad(scores, ((1, 0), (0, 0))), axis=0)
    return ranked[-1] - ranked[-2]


def _binned(values: np.ndarray) -> list[np.ndarray]:
    return [np.digitize(column, np.histogram_bin_edges(column, BINS)[:-1]) for column in values.T]


def mig(code: np.ndarray, z: np.ndarray) -> float:
    """The mean gap in mutual information, over the factor's entropy, with both sides in uniform bins."""
    factors = _binned(z)
    entropies = np.array([entropy(np.bincount(factor)) for factor in factors])
    if not entropies.all():
        raise ValueError(f"Factor {entropies.argmin()} is constant, so MIG is undefined; leave it out")
    information = np.array([[mutual_info_score(column, factor) for factor in factors] for column in _binned(code)])
    return float((_gaps(information) / entropies).mean())


def sap(code: np.ndarray, z: np.ndarray) -> float:
    """The mean gap in squared correlation."""
    return float(_gaps(correlations(code, z).square().numpy()).mean())


class Disentanglement(Probe):
    """The regressors learn from `n_train` rows of the fit split. Everything is scored on the test split."""

    def __init__(self, scene: Scene, n_train: int = 2000) -> None:
        super().__init__(scene)
        self.rows = slice(n_train)

    def score(self, code: Code) -> Metrics:
        train = code.fit[self.rows].numpy(), self.scene.fit.z[self.rows].numpy()
        test = code.test.numpy(), self.scene.test.z.numpy()
        return dci(*train, *test) | {"mig": mig(*test), "sap": sap(*test)}
