"""What a sweep must survive: failed and killed runs, rivals, changes, other launchers, and a bare machine."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest
import wandb
import yaml
from hydra import compose, initialize_config_module

from dsreg.cli import main
from dsreg.experiments.sweep import app, plans
from dsreg.experiments.sweep.internals import multirun, parse, quoted

SERIAL = "hydra.launcher.n_jobs=1"
CHEAP = {"benchmark": "diverse", "benchmark.n_latents": 4, "samples.fit": 300, "samples.test": 100}

# A user's own method and report. The method notes each call, and a file named after a seed makes it misbehave.
TOY = """
import os, signal
from pathlib import Path
import torch
from dsreg.experiments.run.cache import cached
from dsreg.experiments.exhibits.tables import comparison
from dsreg.experiments.stages import Solution

VERSION = 1

class Fatal:
    def __reduce__(self):
        os.kill(os.getpid(), signal.SIGKILL)

def method(evidence, knob):
    seed = evidence.seed
    with open("calls", "a") as calls:
        print(seed, file=calls)
    if Path(f"raise{seed}").exists():
        raise ArithmeticError("a bad seed")
    last = Fatal() if Path(f"die{seed}").exists() else seed
    stored = cached("toy", seed, lambda: [torch.ones(9), last])
    return Solution(torch.eye(4), {"version": VERSION, "knob": knob, "stored": stored[1]})

def report(study):
    return comparison(study, ["mcc"], "A toy.")
"""

# Imported by every Python subprocess.
NO_NETWORK = """
import socket, sys

def note(event, args):
    if event == "socket.getaddrinfo" or (event == "socket.connect" and args[0].family != socket.AF_UNIX):
        with open("connections", "a") as file:
            print(event, args, file=file)
        raise OSError("no network")

sys.addaudithook(note)
"""


def overrides(mapping):
    return [f"{key}={value}" for key, value in mapping.items()]


def add_experiment(name, **sweep):
    experiment = {"report": "toy.report", "sweeps": [CHEAP | {"methods": "[toy]", "seed": "range(3)"} | sweep]}
    Path(f"toy_conf/experiment/{name}.yaml").write_text(yaml.safe_dump(experiment, sort_keys=False))


@pytest.fixture(autouse=True)
def project(folder, monkeypatch):
    """A folder and a cache of the test's own, with a copy of the configs that has a toy method and experiment."""
    shutil.copytree(str(files("dsreg.conf")), "toy_conf")
    Path("toy.py").write_text(TOY)
    Path("toy_conf/methods/toy.yaml").write_text("toy: {_target_: toy.method, _partial_: true, knob: 0}")
    add_experiment("toy")
    monkeypatch.setattr(app, "CONFIG_MODULE", "toy_conf")
    monkeypatch.setattr("dsreg.experiments.sweep.reproduce.experiment_names", lambda: ["toy", "real"])
    monkeypatch.setenv(
        "PYTHONPATH", os.pathsep.join([str(folder), *os.environ.get("PYTHONPATH", "").split(os.pathsep)])
    )
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


def reproduce(*arguments, name="toy"):
    return main(["reproduce", name, SERIAL, *arguments])


def start(*arguments, **options):
    """`dsreg-run -m` on the cheap world, in a process of its own."""
    command = [sys.executable, "-m", "dsreg.experiments.sweep.app", "-m", "-cp", "pkg://toy_conf", *overrides(CHEAP)]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True} | options
    return subprocess.Popen([*command, *arguments], **options)


def finish(process):
    output, _ = process.communicate(timeout=600)
    assert process.returncode == 0, output
    return output


def calls():
    return Counter(map(int, Path("calls").read_text().split()))


def values(folder, metric):
    rows = pd.read_csv(Path(folder, "runs.csv"))
    return rows[rows["metric"] == metric].set_index("seed")["value"].to_dict()


def wandb_runs(folder):
    """Each offline run under the folder, oldest first, as wandb reads it back: the last record of each type."""
    wandb.teardown()
    runs = []
    for path in Path(folder).rglob("offline-run-*/*.wandb"):
        command = [sys.executable, "-m", "wandb", "leet", "inspect", "--json", path]
        lines = subprocess.check_output(command, text=True, env=os.environ | {"WANDB_ERROR_REPORTING": "false"})
        runs.append({record["type"]: record.get(record["type"]) for record in map(json.loads, lines.splitlines())})
    return sorted(runs, key=lambda run: run["run"]["start_time"])


def test_each_run_is_one_offline_wandb_run_grouped_by_sweep():
    assert reproduce("seed=0,1") == reproduce("seed=7", "--out", "other") == 0
    runs, mcc = wandb_runs("."), values("outputs/toy", "mcc") | values("other/toy", "mcc")
    assert len({run["run"]["run_id"] for run in runs}) == 3
    first, second, third = (run["run"]["run_group"] for run in runs)
    assert first == second != third and first.startswith("toy_")
    for run, seed in zip(runs, (0, 1, 7), strict=True):
        config = run["run"]["config"]["update"]
        assert (config["seed"], config["benchmark"]["n_latents"]) == (seed, 4)
        assert run["run"]["display_name"] == f"diverse-seed{seed}"
        assert run["history"]["item"]["toy/mcc"] == pytest.approx(mcc[seed])


def test_one_seed_raises(capsys):
    Path("raise1").touch()
    assert reproduce() == 1
    message = capsys.readouterr().err
    assert "diverse-seed1: ArithmeticError: a bad seed" in message and "Traceback" not in message
    assert not Path("results").exists()
    assert [run["exit"].get("exit_code", 0) for run in wandb_runs("outputs")] == [0, 1, 0]

    Path("raise1").unlink()
    assert reproduce() == 0
    assert calls() == {0: 1, 1: 2, 2: 1}
    assert list(values("results/toy", "mcc")) == [0, 1, 2]


def test_one_seed_raises_in_a_users_own_sweep():
    Path("raise0").touch()
    Path("sweep").mkdir()
    Path("sweep/runs.csv").write_text("of an earlier sweep")
    process = start("methods=[toy]", "seed=0,1", SERIAL, "hydra.sweep.dir=sweep")
    output, _ = process.communicate(timeout=600)
    assert process.returncode == 1 and "diverse-seed0 failed" in output
    assert Path("sweep/1/record.json").exists()
    assert not Path("sweep/runs.csv").exists() and "| toy" not in output


def test_killed_halfway_then_two_sweeps_at_once():
    sweep = ("methods=[toy]", "seed=range(4)", SERIAL)
    Path("die1").touch()
    killed = start(*sweep, "hydra.sweep.dir=killed", stdout=subprocess.DEVNULL)
    assert killed.wait(timeout=600) == -signal.SIGKILL
    assert len(list(Path("cache/dsreg/toy").glob(".*.pt"))) == 1  # it died while writing an entry
    assert calls() == {0: 1, 1: 1} and not Path("killed/runs.csv").exists()

    Path("die1").unlink()
    rivals = [start(*sweep, f"hydra.sweep.dir={folder}") for folder in ("first", "second")]
    assert all("| toy" in finish(rival) for rival in rivals)
    assert calls() == {0: 1, 1: 2, 2: 1, 3: 1}
    assert values("first", "stored") == values("second", "stored") == {0: 0, 1: 1, 2: 2, 3: 3}


def test_no_stale_or_leftover_run_enters_the_table(new_process):
    assert reproduce("seed=range(3)") == reproduce("seed=range(2)") == 0
    assert values("outputs/toy", "version") == {0: 1, 1: 1}
    assert calls() == {0: 1, 1: 1, 2: 1}

    assert reproduce("seed=0", "methods.toy.knob=5") == 0
    assert values("outputs/toy", "knob") == {0: 5}

    Path("toy.py").write_text(TOY + "# Only a comment.\n")
    new_process()
    assert reproduce("seed=1") == 0
    assert calls()[1] == 1

    Path("toy.py").write_text(TOY.replace("VERSION = 1", "VERSION = 20"))
    new_process()
    assert reproduce("seed=1") == 0
    assert values("outputs/toy", "version") == {1: 20}


def test_adding_a_method_runs_only_that_method_and_the_sweep_says_so(capsys):
    for methods, reused in {"pca": "0 of 2", "pca,toy": "2 of 4", "toy,varimax,pca": "4 of 6"}.items():
        assert reproduce(f"methods=[{methods}]", "seed=0,1") == 0
        assert f"Reused {reused} results" in capsys.readouterr().out
    assert calls() == {0: 1, 1: 1}
    assert reproduce("seed=0", "resume=false") == 0
    assert calls() == {0: 2, 1: 1} and "Reused 0 of 1" in capsys.readouterr().out


def test_a_finished_sweep_is_repeated_without_loading_torch():
    assert reproduce("seed=0,1") == 0
    output = finish(start("methods=[toy]", "seed=0,1", SERIAL, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}))
    assert "Reused 2 of 2" in output
    assert "| hydra\n" in output and " torch\n" not in output


def test_hydras_internals_behave_as_we_assume():
    seen, where = [], "it's (a=1) é"
    with initialize_config_module("toy_conf"):
        multirun(
            lambda config: seen.append(config.seed),
            ["seed=3,4", SERIAL, "~hydra.callbacks.sweep", f"hydra.sweep.dir={quoted(where)}"],
        )
    assert seen == [3, 4] and Path(where, "1").is_dir()
    (axis,) = parse(["++seed=0", "seed=range(2)"]).values()
    assert list(axis.sweep_iterator()) == [0, 1]


def test_a_changed_run_says_so_and_never_replaces_the_results(capsys):
    def committed():
        return {path: path.read_bytes() for path in Path("results").rglob("*") if path.is_file()}

    assert reproduce() == 0
    before = committed()
    assert "Overridden" not in Path("results/toy/toy.md").read_text()
    for change in ("seed=0", "preset=smoke"):
        assert reproduce(change) == 0
        for suffix in ("md", "tex"):
            assert f"shortened run, not the full protocol: {change}" in Path(f"outputs/toy/toy.{suffix}").read_text()
        assert reproduce(change, "--out", "results") == 1
        assert "never replaces" in capsys.readouterr().err
    assert committed() == before


@pytest.fixture
def joblibs_rows():
    """The rows of a small sweep with a real fit. Its records are discarded, so that the next launcher must run it."""
    add_experiment("real", methods="[lejepa,dsreg_paper]", seed="range(2)")
    assert reproduce("--out", "joblib", name="real") == 0
    shutil.rmtree("cache")
    rows = pd.read_csv("joblib/real/runs.csv")
    assert len(rows) == 8
    return rows


def test_a_launcher_named_in_an_experiments_sweep_is_honoured_and_gives_joblibs_rows(joblibs_rows):
    add_experiment("real", methods="[lejepa,dsreg_paper]", seed="range(2)", launcher="submitit_local")
    assert main(["reproduce", "real"]) == 0
    assert len(list(Path("outputs").rglob(".submitit/*/*_result.pkl"))) == 2
    pd.testing.assert_frame_equal(pd.read_csv("results/real/runs.csv"), joblibs_rows, atol=1e-4)


@pytest.mark.parametrize(
    "text",
    [
        "{launcher: slurm, report: toy.report, sweeps: [{}]}",
        "# @package _global_\n{defaults: [override /launcher: slurm], experiment: {report: toy.report, sweeps: [{}]}}",
    ],
)
def test_a_launcher_named_for_a_whole_experiment_is_honoured(text):
    Path("toy_conf/experiment/cluster.yaml").write_text(text)
    with initialize_config_module("toy_conf"):
        (sweep,) = plans.plan_of("cluster", ["seed=0"]).sweeps
        hydra = compose("config", sweep, return_hydra_config=True).hydra
    assert hydra.launcher._target_.endswith("SlurmLauncher")
    assert hydra.launcher.timeout_min > 60


@pytest.mark.skipif(not find_spec("hydra_plugins.hydra_ray_launcher"), reason="needs the ray extra")
def test_a_local_ray_instance_gives_joblibs_rows(joblibs_rows, tmp_path):
    Path("ray_bootstrap_config.yaml").write_text("{}")  # or Ray would look for a cloud: see conf/launcher/ray.yaml
    local = ("launcher=ray", "hydra.launcher.ray.init.address=local", "+hydra.launcher.ray.init.num_cpus=1")
    with tempfile.TemporaryDirectory() as short:  # for Ray's sockets, whose paths have a length limit
        env = os.environ | {"HOME": str(tmp_path), "RAY_TMPDIR": short}
        env |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
        finish(start("methods=[lejepa,dsreg_paper]", "seed=range(2)", "hydra.sweep.dir=sweep", *local, env=env))
        assert list(Path(short).glob("ray/session_*/logs/raylet.out"))
    rows = pd.read_csv("sweep/runs.csv")
    pd.testing.assert_frame_equal(rows, joblibs_rows[rows.columns], atol=1e-4)


def test_no_display_no_gl_no_network_and_no_wandb_account(headless, tmp_path):
    """Python's connections are noted by an audit hook, and those of wandb's service would reach the proxy."""
    Path("sitecustomize.py").write_text(NO_NETWORK)
    env = {name: value for name, value in os.environ.items() if not name.upper().startswith(("WANDB", "NO_PROXY"))}
    command = [
        Path(sys.executable).with_name("dsreg"),
        "reproduce",
        "figure4",
        "preset=smoke",
        "methods=[lejepa]",
        SERIAL,
    ]
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        env |= {"HOME": str(tmp_path)} | dict.fromkeys(
            ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), address
        )
        run = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600)
        assert run.returncode == 0, run.stderr
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
    assert not Path("connections").exists()
    assert "wandb" not in run.stdout + run.stderr
    assert Path("outputs/figure4/figure4.png").exists()
