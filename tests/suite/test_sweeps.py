"""What a sweep must give and survive: failed and killed runs, rivals, changes, other launchers, and a bare machine."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import psutil
import pytest
import torch
import wandb
import yaml
from hydra import compose, initialize_config_module

from dsreg.cli import main
from dsreg.experiments.sweep import plans
from dsreg.experiments.sweep.internals import choices_of, multirun, parse, quoted

CHEAP = {"benchmark": "diverse", "benchmark.n_latents": 4, "samples.fit": 300, "samples.test": 100}
OWN = ("--config-dir", "own", *(f"{key}={value}" for key, value in CHEAP.items()))
HAS_RAY = find_spec("hydra_plugins.hydra_ray_launcher")

# A user's own method and report. The method notes each call, and a file named after a seed makes it misbehave.
TOY = """
import os, signal
from pathlib import Path
import torch
from dsreg.experiments.run.cache import cached
from dsreg.experiments.exhibits.tables import comparison
from dsreg.experiments.stages import Probe, Solution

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

class Picture(Probe):
    def pictures(self):
        return {"square": torch.zeros(4, 4, 3, dtype=torch.uint8)}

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

# Slurm's commands, as far as submitit uses them: the tasks of an array run here, one after the other.
SLURM = {
    "sbatch": """
cp "$1" submitted.sh
last=$(sed -n 's/^#SBATCH --array=0-\\([0-9]*\\).*/\\1/p' "$1")
for task in $(seq 0 $last); do
    SLURM_JOB_ID=$((70 + task)) SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=$task bash submitted.sh
    echo "7_$task|COMPLETED|here" >> states
done > slurm.log 2>&1 &
echo Submitted batch job 7""",
    "srun": 'shift 5; exec "$@"',  # past --unbuffered, --output FILE and --error FILE
    "sacct": "echo 'JobID|State|NodeList'; touch states; cat states",
}


def add_experiment(name, shown=None, **sweep):
    experiment = (shown or {}) | {"sweeps": [CHEAP | {"methods": "[toy]", "seed": "range(3)"} | sweep]}
    Path(f"own/experiment/{name}.yaml").write_text(yaml.safe_dump(experiment, sort_keys=False))


@pytest.fixture(autouse=True)
def project(folder, monkeypatch):
    """A user's folder with a toy method, probe and experiment. wandb is left to the tests that look at it."""
    for group in ("experiment", "methods", "probes"):
        Path("own", group).mkdir(parents=True)
    Path("own/toy.py").write_text(TOY)
    Path("own/methods/toy.yaml").write_text("toy: {_target_: toy.method, _partial_: true, knob: 0}")
    Path("own/probes/picture.yaml").write_text("picture: {_target_: toy.Picture}")
    add_experiment("toy", {"report": "toy.report"})
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setenv("WANDB_MODE", "disabled")


@pytest.fixture
def wandb_runs(monkeypatch):
    """Turns wandb on. Gives each offline run under a folder, oldest first: its records, as wandb reads them back."""
    monkeypatch.delenv("WANDB_MODE")
    for name in ("WANDB_DATA_DIR", "WANDB_CACHE_DIR"):
        monkeypatch.setenv(name, str(Path("wandb-home").absolute()))
    wandb.teardown()

    def read(folder):
        wandb.teardown()
        runs = []
        for path in Path(folder).rglob("offline-run-*/*.wandb"):
            command = [sys.executable, "-m", "wandb", "leet", "inspect", "--json", path]
            lines = subprocess.check_output(command, text=True, env=os.environ | {"WANDB_ERROR_REPORTING": "false"})
            records = {record["type"]: record.get(record["type"]) for record in map(json.loads, lines.splitlines())}
            runs.append(records | {"files": path.parent / "files"})
        return sorted(runs, key=lambda run: run["run"]["start_time"])

    return read


def reproduce(*arguments, name="toy"):
    return main(["reproduce", name, "--config-dir", "own", "workers=1", *arguments])


def start(*arguments, **options):
    """`dsreg-run -m` on the cheap world, in a process of its own."""
    command = [sys.executable, "-m", "dsreg.experiments.sweep.app", "-m", *OWN, "workers=1"]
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


def page(folder):
    return Path(folder, f"{Path(folder).name}.md").read_text(encoding="utf-8")


def test_each_run_reaches_its_sweeps_wandb_group_even_from_the_cache(wandb_runs):
    add_experiment("knobs", probes="[recovery,picture]", seed=7, **{"methods.toy.knob": "1,2"})
    assert reproduce(name="knobs") == reproduce("logger.project=other", name="knobs") == 0
    runs = wandb_runs(".")
    assert calls() == {7: 2} and len({run["run"]["run_id"] for run in runs}) == 6
    for (*sweep, summary), project in zip((runs[:3], runs[3:]), ("dsreg", "other"), strict=True):
        assert {(run["run"]["run_group"], run["run"]["project"]) for run in sweep} == {
            (summary["run"]["run_group"], project)
        }
        for knob, run in enumerate(sweep, 1):
            assert run["run"]["display_name"] == f"diverse-methods.toy.knob={knob}-seed7"
            config, logged = run["run"]["config"]["update"], run["history"]["item"]
            assert [config[key] for key in ("benchmark", "encoder", "method", "seed")] == ["diverse", "orbit", "toy", 7]
            assert config["benchmark_config"]["n_latents"] == 4
            assert logged["toy/mcc"] == pytest.approx(values("results/knobs", "mcc")[7])
            assert logged["cpu_seconds/toy"] > 0 and logged["reused"] == (project == "other")
            (table,) = run["files"].rglob("results*.table.json")
            assert pd.DataFrame(**json.loads(table.read_bytes())).set_index("method").loc["toy", "knob"] == knob
            assert list(run["files"].rglob("square*.png"))
        assert summary["run"]["job_type"] == "summary"
        assert list(summary["files"].rglob("knobs*.table.json")) and list(summary["files"].rglob("knobs_2*.png"))
    assert runs[0]["run"]["run_group"] != runs[3]["run"]["run_group"]


def test_wandb_mode_disabled_is_honoured_and_online_starts_no_upload(monkeypatch):
    modes = []
    monkeypatch.setattr(wandb, "init", lambda mode, **fields: modes.append(mode) or 1 / 0)
    assert reproduce("seed=0", "logger=online") == 0
    assert not modes and not list(Path().rglob("wandb"))
    for variable, logger in (("online", "offline"), ("offline", "online")):
        monkeypatch.setenv("WANDB_MODE", variable)
        reproduce("seed=0", f"logger={logger}")
    assert modes == ["offline", "offline"]


def test_one_seed_raises(capsys, wandb_runs):
    Path("raise1").touch()
    assert reproduce() == 1
    shown, message = capsys.readouterr()
    assert "diverse-seed1: ArithmeticError: a bad seed" in message and "Traceback" not in message
    assert "Incomplete: 1 of 3 runs" in shown and not Path("results").exists()
    assert [run["exit"].get("exit_code", 0) for run in wandb_runs("outputs")] == [0, 1, 0, 1]  # the last sums up

    Path("raise1").unlink()
    assert reproduce("logger=disabled") == 0
    assert calls() == {0: 1, 1: 2, 2: 1}
    assert list(values("results/toy", "mcc")) == [0, 1, 2]


def test_one_seed_raises_in_a_users_own_sweep(dsreg_run, capsys):
    sweep = (*OWN, "-m", "methods=[toy]", "hydra.sweep.dir=sweep")
    assert dsreg_run(*sweep, "seed=1,2") == 0
    capsys.readouterr()
    Path("raise0").touch()
    assert dsreg_run(*sweep, "seed=0,1") == 1
    shown, message = capsys.readouterr()
    assert "diverse-seed0 failed" in message
    assert "Incomplete: 1 of 2 runs" in shown and "Toy" in shown
    assert list(values("sweep/incomplete", "mcc")) == [1]
    assert "Incomplete: 1 of 2 runs" in Path("sweep/incomplete/incomplete.tex").read_text(encoding="utf-8")
    assert not Path("sweep/runs.csv").exists() and not Path("sweep/overview").exists()


@pytest.mark.parametrize(
    ("swept", "by"),
    [
        (["seed=0,1"], "method."),
        (["benchmark=diverse,chain", "benchmark.n_latents=4,6"], "method, benchmark and latents."),
        (["dsreg.whiten=true,false", "dsreg.n_neighbors=null,40"], "method, whiten and n neighbors."),
    ],
)
def test_every_multirun_ends_in_a_table_and_a_figure_that_report_redraws(dsreg_run, swept, by):
    assert dsreg_run(*OWN, "-m", "methods=[lejepa,oracle]", "dsreg.pool=8", *swept, "hydra.sweep.dir=sweep") == 0
    made = {path: path.read_bytes() for path in Path("sweep/overview").glob("overview*")}
    assert {path.suffix for path in made} == {".md", ".tex", ".csv", ".png", ".pdf"}
    text = page("sweep/overview")
    assert f"by {by}" in text.lower() and "dsreg.pool=8" in text and "Fitted on 300 rows and scored on 100" in text
    assert "LeJEPA" not in text and "protocol" not in text  # none was trained, and none was promised
    rows, table = pd.read_csv("sweep/runs.csv"), pd.read_csv("sweep/overview/overview.csv")
    assert len(table) * table["seeds"].max() == len(rows)
    for path in made:
        path.unlink()
    assert main(["report", "--out", "sweep"]) == 0
    assert made == {path: path.read_bytes() for path in made}


def test_a_single_run_prints_and_writes_its_rows(dsreg_run, capsys):
    assert dsreg_run(*OWN, "methods=[toy]", "seed=5") == 0
    (folder,) = Path("outputs").iterdir()
    assert f"{values(folder, 'mcc')[5]:.3f}" in capsys.readouterr().out


def test_labels_stay_text_and_with_their_study():
    name = r"$5 & <b>$\nonsense"
    add_experiment(
        "named", {"labels": {"toy": name, "pca": "Mine"}, "caption": "My own words."}, methods="[toy,pca]", seed=0
    )
    assert reproduce(name="named") == reproduce("methods=[pca]", "seed=0") == 0
    assert "**My own words.**" in page("results/named") and "&lt;b>" in page("results/named")
    assert r"\$5 \&" in Path("results/named/named.tex").read_text(encoding="utf-8")
    assert "Mine" in page("results/named") and "PCA" in page("outputs/toy")


def test_a_users_own_report_is_redrawn_given_its_folder(new_process, capsys):
    assert reproduce("seed=0") == 0
    sys.path.remove(str(Path("own").resolve()))
    new_process()
    assert main(["report", "--out", "outputs"]) == 1
    assert "give --config-dir" in capsys.readouterr().err
    assert main(["report", "--out", "outputs", "--config-dir", "own"]) == 0


@pytest.mark.parametrize(
    ("overrides", "reason"),
    [
        (["methods=[toy,exact_l1]", "dsreg.whiten=false,true"], "exact_l1 needs"),
        (["methods=[toy]", "probes=[control]"], "control needs"),
        (["methods=[toy]", "+benchmark.colour=red"], "colour"),
        (["methods=[toy]", "methods.toy._target_=toy.missing"], "missing"),
    ],
)
def test_a_composition_that_cannot_work_is_refused_in_one_line_before_any_work(dsreg_run, capsys, overrides, reason):
    assert reproduce(*overrides) == 1
    messages = [capsys.readouterr().err, dsreg_run(*OWN, "-m", *overrides)]
    messages.append(dsreg_run(*OWN, *(line.replace("false,", "") for line in overrides)))
    assert all(reason in message and len(message.splitlines()) == 1 for message in messages)
    assert not Path("calls").exists() and not Path("outputs").exists() and not capsys.readouterr().err


def test_a_config_that_ours_would_hide_is_refused(capsys):
    Path("own/methods/pca.yaml").write_text("pca: {_target_: toy.method, _partial_: true, knob: 0}")
    assert reproduce() == 1
    assert "pca.yaml has the name of one of dsreg's" in capsys.readouterr().err


def test_a_data_file_changed_under_the_same_name_gives_no_stale_result():
    z = torch.randn(400, 2, generator=torch.Generator().manual_seed(0))
    recording = {"benchmark": "recording", "benchmark.path": "data.pt", "methods": "[unrotated]"}
    Path("own/experiment/data.yaml").write_text(yaml.safe_dump({"sweeps": [recording], "report": "toy.report"}))
    scores = []
    for h in (z, z.flip(0)):
        torch.save({"x": z, "z": z, "h": h}, "data.pt")
        assert reproduce(name="data") == 0
        scores.append(values("results/data", "mcc")[0])
    assert scores[0] > 0.99 and scores[1] < 0.3


def test_killed_halfway_then_two_sweeps_at_once():
    sweep = ("methods=[toy]", "seed=range(4)")
    Path("die1").touch()
    killed = start(*sweep, "hydra.sweep.dir=killed", stdout=subprocess.DEVNULL)
    assert killed.wait(timeout=600) == -signal.SIGKILL
    assert len(list(Path("cache/dsreg/toy").glob(".*.pt"))) == 1  # it died while writing an entry
    assert calls() == {0: 1, 1: 1} and not Path("killed/runs.csv").exists()

    Path("die1").unlink()
    rivals = [start(*sweep, f"hydra.sweep.dir={folder}") for folder in ("first", "second")]
    assert all("Toy" in finish(rival) for rival in rivals)
    assert calls() == {0: 1, 1: 2, 2: 1, 3: 1}
    assert values("first", "stored") == values("second", "stored") == {0: 0, 1: 1, 2: 2, 3: 3}


def test_no_stale_or_leftover_run_enters_the_table(new_process):
    assert reproduce("seed=range(3)") == reproduce("seed=range(2)") == 0
    assert values("outputs/toy", "version") == {0: 1, 1: 1}
    assert calls() == {0: 1, 1: 1, 2: 1}

    assert reproduce("seed=0", "methods.toy.knob=5") == 0
    assert values("outputs/toy", "knob") == {0: 5}

    Path("own/toy.py").write_text(TOY + "# Only a comment.\n")
    new_process()
    assert reproduce("seed=1") == 0
    assert calls()[1] == 1

    Path("own/toy.py").write_text(TOY.replace("VERSION = 1", "VERSION = 20"))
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
    output = finish(start("methods=[toy]", "seed=0,1", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}))
    assert "Reused 2 of 2" in output
    assert "| hydra\n" in output and " torch\n" not in output


def test_hydras_internals_behave_as_we_assume():
    seen, where = [], "it's (a=1) é"
    with initialize_config_module("dsreg.conf"):
        multirun(
            lambda config: seen.append(config.seed),
            ["seed=3,4", "workers=1", "~hydra.callbacks.sweep", f"hydra.sweep.dir={quoted(where)}"],
        )
    assert seen == [3, 4] and Path(where, "1").is_dir()
    (axis,) = parse(["++seed=0", "seed=range(2)"]).values()
    assert choices_of(axis) == ["seed=0", "seed=1"]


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
    assert reproduce(name="real") == 0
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
    Path("own/experiment/cluster.yaml").write_text(text)
    with initialize_config_module("dsreg.conf"):
        (sweep,) = plans.plan_of("cluster", ["seed=0", f"hydra.searchpath=[file://{Path.cwd()}/own]"]).sweeps
        hydra = compose("config", sweep, return_hydra_config=True).hydra
    assert hydra.launcher._target_.endswith("SlurmLauncher")
    assert hydra.launcher.timeout_min > 60


@pytest.mark.skipif(not HAS_RAY, reason="needs the ray extra")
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


@pytest.mark.skipif(not HAS_RAY, reason="needs the ray extra")
def test_ray_without_a_cluster_says_how_to_start_one_and_starts_none(dsreg_run, monkeypatch, capsys, tmp_path):
    def instances():
        return [
            process for process in psutil.process_iter(["name"]) if process.info["name"] in ("raylet", "gcs_server")
        ]

    if instances():
        pytest.skip("Ray is running on this machine, and would be joined")
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    monkeypatch.setenv("RAY_TMPDIR", str(tmp_path))
    assert reproduce("launcher=ray") == 1
    for message in (capsys.readouterr().err, dsreg_run(*OWN, "-m", "launcher=ray")):
        assert "ray start --head" in message.splitlines()[-1] and "Traceback" not in message
    assert not instances() and not list(tmp_path.glob("ray/session*"))


def test_the_gpu_preset_runs_on_slurm_as_the_docs_give_it(monkeypatch, tmp_path):
    Path("bin").mkdir()
    for name, script in SLURM.items():
        Path("bin", name).write_text(f"#!/bin/bash\n{script}\n")
        Path("bin", name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    docs = (Path(__file__).parents[2] / "docs/configuration.md").read_text(encoding="utf-8")
    (command,) = (line.split()[1:] for line in docs.splitlines() if "preset=gpu_scaling launcher=slurm" in line)
    small = ["device=cpu", *OWN[3:], "dsreg.n_anchors=16", "methods=[lejepa,sampled]", "seed=0,1"]
    assert main([*command, *small]) == 0
    assert {"--gpus-per-node=1", "--mem=128GB", "--array=0-1%2"} <= set(Path("submitted.sh").read_text().split())
    assert list(values("outputs/table1", "mcc")) == [0, 1]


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
        "workers=1",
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
