import pytest
from hydra import compose, initialize_config_module
from omegaconf import OmegaConf

from dsreg.benchmarks.synthetic import masks
from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.benchmarks.world import stream
from dsreg.core.orthogonal import haar
from dsreg.experiments.sweep.app import CONFIG_MODULE


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("WANDB_MODE", "disabled")


@pytest.fixture
def config():
    def composed(*overrides):
        with initialize_config_module(CONFIG_MODULE):
            return OmegaConf.to_container(compose("config", list(overrides)), resolve=True)

    return composed


@pytest.fixture
def orbit():
    """A footprint world, a rotation Q, and the exact Jacobians ∂x/∂h of h = Qz."""

    def make(mask, d, seed=1000, anchors=64):
        world = FootprintWorld(seed, getattr(masks, mask), d)
        mixing = haar(d, stream(seed, "orbit"))
        return world, mixing, world.jacobians(world.noise(anchors, stream(seed, "anchors"))) @ mixing.T

    return make
