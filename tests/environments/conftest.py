import pytest
import torch
from hydra import compose, initialize_config_module
from omegaconf import OmegaConf

from dsreg.benchmarks.environments.pusht import PushT
from dsreg.experiments.stages import Code, Scene, Solution


@pytest.fixture
def config(tmp_path, monkeypatch):
    """Composes a run, which gets a cache of its own."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def composed(*overrides):
        with initialize_config_module("dsreg.conf"):
            return OmegaConf.to_container(compose("config", list(overrides)), resolve=True)

    return composed


@pytest.fixture(scope="session")
def pusht():
    """PushT with its splits."""
    world = PushT(seed=0)
    return world, *world.splits(2000, 2000)


@pytest.fixture(scope="session")
def scene_of():
    """A scene whose embedding is the true latents, so that the identity is the right answer."""

    def build(world, fit, test, embed=lambda split: split.z):
        return Scene(world, None, fit, test, None, embed(test), embed)

    return build


@pytest.fixture(scope="session")
def code_of():
    def build(scene, matrix):
        return Code(Solution(matrix), scene.embed(scene.fit) @ matrix.T, scene.h_test @ matrix.T)

    return build


@pytest.fixture(scope="session")
def mixing():
    return lambda d: torch.linalg.qr(torch.randn(d, d, generator=torch.Generator().manual_seed(0))).Q
