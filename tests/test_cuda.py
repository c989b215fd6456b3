"""Fitting and training on a GPU go through the code that the other tests run on the CPU."""

import pytest
import torch
from hydra import compose, initialize_config_module
from omegaconf import OmegaConf

from dsreg import DSReg
from dsreg.experiments.speed.timing import banded_sample
from dsreg.experiments.sweep import app, runner
from dsreg.metrics import mcc

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


@pytest.mark.parametrize(
    ("d", "settings"),
    [(8, {}), (24, {}), (128, {}), (8, {"method": "paper"}), (8, {"method": "paper", "evaluation": "sampled"})],
)
def test_a_fit_agrees_with_the_cpus(d, settings):
    h, x, _ = banded_sample(d, 20_000)
    on_cpu, on_gpu = (DSReg(device=name, random_state=0, **settings).fit_transform(h, x) for name in ("cpu", "cuda"))
    assert mcc(on_gpu, on_cpu) > 0.99


@pytest.mark.parametrize("benchmark", ["triangular", "object_scenes"])
def test_a_run_trains_and_fits(benchmark, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with initialize_config_module(app.CONFIG_MODULE, version_base="1.3"):
        config = compose(
            "config", [f"benchmark={benchmark}", "device=cuda", "methods=[dsreg_auto]", "probes=[recovery]"]
        )
    assert runner.run(OmegaConf.to_container(config, resolve=True)).metrics["dsreg_auto"]["mcc"] > 0.97
