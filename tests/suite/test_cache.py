"""A change repeats the stages that it can affect, and no others."""

import ast
import os
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from dsreg.experiments.run import cache, runner

pytestmark = pytest.mark.usefixtures("folder")

METHODS = ["pca", "dsreg_paper", "dsreg_auto"]
SMALL = ("preset=smoke", "probes=[recovery]", f"methods=[{','.join(METHODS)}]")

# A user's world, which reads the file in its config, and methods, which read one that no config names.
OWN = """
import functools
import numpy as np
import torch
from dsreg.benchmarks.world import Split, World
from dsreg.experiments.stages import Solution
from constants import SCALE

class Logged(World):
    n_latents, slow = 2, True

    def __init__(self, seed, path):
        super().__init__(seed)
        self.path = path

    def splits(self, n_fit, n_test):
        z = torch.from_numpy(np.loadtxt(self.path.removesuffix(":key") + "/z.txt")).float()
        return Split(z, z), Split(z, z)

MEMORY = "/proc/self/mem"  # a file that cannot be read through

@functools.cache
def load(stem):
    return np.load(stem + ".npy")

def method(evidence):
    return Solution(torch.eye(2), {"value": SCALE * load("prior")[0]})
"""


@pytest.fixture
def made(monkeypatch):
    """Runs a config, and gives the stages that were not taken from the cache."""

    def stages(config):
        kinds = []
        with monkeypatch.context() as patch:
            save = cache._save
            patch.setattr(cache, "_save", lambda path, value: (kinds.append(path.parent.name), save(path, value)))
            solved = runner.run(config, resume=True).solved
        return {*kinds, *solved} - {"solutions"}

    return stages


@pytest.fixture
def edit(monkeypatch, new_process):
    """Shows the cache another text for a file of dsreg's: each node of a kind in it is changed."""

    def change(name, kind, how):
        target, read = files("dsreg") / name, Path.read_bytes
        tree = ast.parse(target.read_bytes())
        before = ast.dump(tree)
        for node in [node for node in ast.walk(tree) if isinstance(node, kind)]:
            how(node)
        assert ast.dump(tree) != before
        text = ast.unparse(tree).encode()
        monkeypatch.setattr(Path, "read_bytes", lambda path: text if path == target else read(path))
        new_process()

    return change


def add_a_line(function):
    function.body.append(ast.Pass())


def test_editing_auto_repeats_only_its_solutions(config, made, edit):
    runs = [config(*SMALL, f"benchmark={name}") for name in ("triangular", "tworoom")]
    assert made(runs[0]) == {"encoders", *METHODS}
    assert made(runs[1]) == {"episodes", *METHODS}

    edit("methods/auto.py", ast.FunctionDef, add_a_line)
    assert [made(run) for run in runs] == [{"dsreg_auto"}] * 2

    def add_one(constant):
        if "STAB" in ast.unparse(constant.targets):
            constant.value = ast.BinOp(constant.value, ast.Add(), ast.Constant(1))

    edit("core/thresholds.py", ast.Assign, add_one)  # nothing in this module ever runs
    assert [made(run) for run in runs] == [{"dsreg_auto"}] * 2

    edit("experiments/methods/latent_only.py", ast.FunctionDef, lambda f: f.name == "varimax" and add_a_line(f))
    assert made(runs[0]) == set()

    edit("experiments/encoders/lejepa.py", ast.FunctionDef, add_a_line)
    assert [made(run) for run in runs] == [{"encoders", *METHODS}, set()]


def test_code_behind_a_memo_counts_even_when_it_does_not_run(config, made, edit):
    first, second = (
        config(*SMALL, "benchmark=object_scenes", "encoder=orbit", "methods=[pca]", f"seed={seed}") for seed in (0, 1)
    )
    assert "pca" in made(first) & made(second)
    edit(
        "benchmarks/pixels/scenes.py",
        ast.FunctionDef,
        lambda f: "cache" in ast.unparse(f.decorator_list) and add_a_line(f),
    )
    assert "pca" in made(second)


@pytest.mark.parametrize(("benchmark", "library"), [("pusht", "pymunk"), ("fetchslide", "gymnasium_robotics")])
def test_a_new_version_of_a_simulator_repeats_what_it_simulated(config, made, new_process, benchmark, library):
    simulated, synthetic = (config(*SMALL, f"benchmark={name}", "methods=[pca]") for name in (benchmark, "diverse"))
    stages = made(simulated)
    assert stages >= {"episodes", "pca"} and made(synthetic) == {"pca"}
    assert made(simulated) == set()
    Path(library).symlink_to(distribution(library).locate_file(library))
    Path(f"{library}-99.dist-info").mkdir()
    Path(f"{library}-99.dist-info/METADATA").write_text(f"Name: {library}\nVersion: 99\n")
    new_process()
    assert made(simulated) == stages and made(synthetic) == set()


@pytest.fixture
def own(config):
    Path("own.py").write_text(OWN)
    Path("constants.py").write_text("SCALE = 1")
    Path("data").mkdir()
    np.savetxt("data/z.txt", np.random.default_rng(0).random((50, 2)))
    np.save("prior.npy", [3.0])
    settings = config(*SMALL, "methods=[pca]")
    settings["benchmark"] = {"_target_": "own.Logged", "path": "data"}
    settings["methods"]["own"] = {"_target_": "own.method", "_partial_": True}
    return settings


@pytest.mark.parametrize("path", ["data", "data:key"])
def test_a_changed_data_file_repeats_everything_and_a_touched_one_nothing(own, made, path):
    own["benchmark"]["path"], data = path, Path("data/z.txt")
    assert made(own) == {"frames", "pca", "own"}
    data.touch()
    assert made(own) == set()
    before = data.stat()
    data.write_text("".join(reversed(data.read_text().splitlines(keepends=True))))
    os.utime(data, ns=(before.st_atime_ns, before.st_mtime_ns))  # the same size and date, as after `cp -p`
    assert made(own) == {"frames", "pca", "own"}


def test_what_a_users_code_only_reads_counts_even_if_it_was_read_for_an_earlier_run(own, new_process):
    def value(seed):
        return runner.run(own | {"seed": seed}, resume=True).metrics["own"]["value"]

    assert value(0) == value(1) == 3
    np.save("prior.npy", [4.0])
    new_process()
    assert value(1) == 4
    Path("constants.py").write_text("SCALE = 10")
    new_process()
    assert value(1) == 40
