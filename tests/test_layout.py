"""Imports point one way, and the package holds every folder."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from dsreg.experiments.run.fingerprint import reachable

ROOT = Path(__file__).parents[1]
SUITE = {"hydra", "omegaconf", "wandb", "matplotlib", "seaborn", "gymnasium", "mujoco", "dsreg.experiments"}


def modules(folder):
    paths = [path.relative_to(ROOT).with_suffix("") for path in (ROOT / folder).rglob("*.py")]
    return [".".join(("dsreg", *path.parts[path.parts[0] == "dsreg" :])) for path in paths]


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [("import dsreg.cli", SUITE | {"torch", "numpy"}), ("from dsreg import DSReg, fit_rotation", SUITE)],
)
def test_an_import_loads_only_what_it_needs(code, unwanted):
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert "dsreg" in loaded.split()
    assert not unwanted & set(loaded.split())


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [("benchmarks", ("dsreg.experiments",)), ("dsreg", ("dsreg.experiments", "dsreg.benchmarks"))],
)
def test_imports_never_point_back(folder, forbidden):
    reached = reachable([{"_target_": name} for name in modules(folder) if not name.startswith("dsreg.cli")])
    assert len(reached) > 20
    assert not [name for name in reached if name.startswith(forbidden)]


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    found = [name for folder in ("dsreg", "conf", "benchmarks", "experiments") for name in modules(folder)]
    assert set(listed) == {name.removesuffix(".__init__") for name in found if name.endswith(".__init__")}
