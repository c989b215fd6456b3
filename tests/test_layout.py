"""Imports point one way. docs/architecture.md describes the order that is held here."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SUITE = {"hydra", "omegaconf", "wandb", "matplotlib", "seaborn", "gymnasium", "mujoco", "dsreg.experiments"}
LAYERS = [
    "core",
    "inputs",
    "metrics jacobians",
    "solvers",
    "subspace trust",
    "methods",
    "estimator",
    "dsreg",  # the package itself, with the public names
    "files encoders report",
    "benchmarks",
    "experiments experiments.needs experiments.stages experiments.timing",
    "experiments.encoders experiments.methods",
    "experiments.probes",
    "experiments.run",
    "experiments.exhibits",
    "experiments.sweep",
    "experiments.speed",
    "cli",
]
HEIGHTS = {folder: height for height, layer in enumerate(LAYERS) for folder in layer.split()}
SOURCES = {
    ".".join(["dsreg", *path.relative_to(ROOT).with_suffix("").parts[top == "dsreg" :]]).removesuffix(".__init__"): path
    for top in ("dsreg", "benchmarks", "experiments")
    for path in (ROOT / top).rglob("*.py")
}


def imports_in(code):
    """Our modules that the code imports, at its top, in a function or for types only."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in SOURCES)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "write imports in full"
            for alias in node.names if node.module in SOURCES else []:
                yield name if (name := f"{node.module}.{alias.name}") in SOURCES else node.module


def folder_of(module):
    parts = module.split(".")
    return ".".join(parts[1 : 3 if parts[1:2] == ["experiments"] else 2]) or "dsreg"


IMPORTS = {module: set(imports_in(path.read_text(encoding="utf-8"))) for module, path in SOURCES.items()}
PAIRS = [(module, imported) for module, found in IMPORTS.items() for imported in found]


def test_each_kind_of_import_is_seen():
    code = "import dsreg.metrics, os\nfrom dsreg.core import limits\ndef f():\n from dsreg.estimator import DSReg"
    assert set(imports_in(code)) == {"dsreg.metrics", "dsreg.core.limits", "dsreg.estimator"}
    assert ("dsreg.estimator", "dsreg.methods.paper") in PAIRS


def test_no_import_points_up():
    assert [pair for pair in PAIRS if HEIGHTS[folder_of(pair[0])] < HEIGHTS[folder_of(pair[1])]] == []


@pytest.mark.parametrize("unit", [str, folder_of], ids=["modules", "folders"])
def test_imports_form_no_circle(unit):
    graph = TopologicalSorter()
    for module, imported in PAIRS:
        if unit(module) != unit(imported):
            graph.add(unit(module), unit(imported))
    order = list(graph.static_order())  # a CycleError names the circle
    assert order.index(unit("dsreg.core.arrays")) < order.index(unit("dsreg.estimator"))


def test_benchmarks_know_nothing_of_methods():
    used = {folder_of(imported) for module, imported in PAIRS if folder_of(module) == "benchmarks"}
    assert used <= {"benchmarks", "core", "inputs", "metrics", "files"}


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [("import dsreg.cli", SUITE | {"torch", "numpy"}), ("from dsreg import DSReg, fit_rotation", SUITE)],
)
def test_an_import_loads_only_what_it_needs(code, unwanted):
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert "dsreg" in loaded.split()
    assert not unwanted & set(loaded.split())
