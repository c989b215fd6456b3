"""A parameter acts or is refused."""

import numpy as np
import pytest

from dsreg import DSReg
from dsreg.experiments.speed.samples import banded_sample
from dsreg.metrics import mcc

H, X, Z = banded_sample(4, 1000)


@pytest.mark.parametrize(
    "settings",
    [
        {"n_components": 0},
        {"method": "fast"},
        {"solver": None},
        {"evaluation": "lazy"},
        {"n_neighbors": 40.0},
        {"n_anchors": -1},
        {"ridge": 0},
        {"ridge": np.nan},
        {"whiten": "no"},
        {"pool": 0},
        {"n_starts": "3"},
        {"max_iter": None},
        {"device": "abacus"},
    ],
    ids=str,
)
def test_a_value_that_is_not_allowed_is_named(settings):
    with pytest.raises(ValueError, match=f"^{next(iter(settings))}="):
        DSReg(**settings).fit(H, X)


@pytest.mark.parametrize(
    ("settings", "h_next", "message"),
    [
        ({"solver": "adam"}, None, "method='paper'"),
        ({"evaluation": "sampled"}, None, "method='paper'"),
        ({"method": "paper"}, H, "h_next"),
        ({"method": "paper", "solver": "adam", "evaluation": "sampled"}, None, "evaluation"),
        ({"method": "paper", "solver": "adam", "max_iter": 10}, None, "max_iter"),
    ],
)
def test_what_would_do_nothing_is_refused(settings, h_next, message):
    with pytest.raises(ValueError, match=message):
        DSReg(**settings).fit(H, X, h_next=h_next)


@pytest.mark.filterwarnings("ignore::dsreg.UnresolvedWarning")
@pytest.mark.parametrize("method", ["auto", "paper"])
@pytest.mark.parametrize(("name", "values"), [("n_neighbors", (12, 60)), ("n_anchors", (50, 200)), ("ridge", (0.1, 5))])
def test_the_settings_of_the_local_regressions_act(method, name, values):
    first, second = (DSReg(method=method, random_state=0, **{name: value}).fit(H, X) for value in values)
    assert "neighbour" in first.choice_
    assert np.abs(first.components_ - second.components_).max() > 1e-4
    assert mcc(first.transform(H), Z) > 0.9


def test_the_published_recipe_runs_from_each_start():
    model = DSReg(method="paper", solver="adam", n_starts=1, n_anchors=32, random_state=0).fit(H, X)
    assert model.n_iter_ == 3000
    assert mcc(model.transform(H), Z) > 0.9
