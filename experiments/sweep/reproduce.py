"""`dsreg reproduce` and `dsreg report`: run an experiment's sweeps, store their rows, and draw."""

from datetime import datetime
from pathlib import Path

from hydra import initialize_config_module
from hydra.errors import HydraException
from natsort import natsorted

from dsreg.experiments.exhibits.scorecard import write_scorecard
from dsreg.experiments.exhibits.study import MANIFEST, Study, experiment_names, stored_studies
from dsreg.experiments.run.records import Record
from dsreg.experiments.sweep.app import CONFIG_MODULE
from dsreg.experiments.sweep.internals import multirun, quoted
from dsreg.experiments.sweep.jobs import FAILED, admit, finished_records, job
from dsreg.experiments.sweep.plans import Plan, plan_of
from dsreg.experiments.sweep.refusals import NO_CLUSTER, check_sweep, is_no_cluster, one_line
from dsreg.experiments.sweep.summary import INCOMPLETE, conclude, drawn

RESULTS, OUTPUTS = Path("results"), Path("outputs")


def _run(plan: Plan, logs: Path) -> list[Record]:
    """All sweeps of the plan, each to its end even if another has failed."""
    group = f"{plan.name}_{datetime.now():%Y-%m-%d_%H-%M-%S_%f}"
    monitor = ["hydra.callbacks.sweep.summary=false", f"hydra.callbacks.sweep.varied=[{','.join(plan.varied)}]"]
    records = []
    for index, sweep in enumerate(plan.sweeps):
        folder = logs / group / str(index)
        try:
            multirun(job, [f"group={quoted(group)}", *sweep, f"hydra.sweep.dir={quoted(folder)}", *monitor])
        except Exception as error:
            if is_no_cluster(error):
                raise ValueError(NO_CLUSTER) from None
            if not any(folder.glob(f"*/{FAILED}")):
                raise
        records += finished_records(folder)
    if failures := natsorted((logs / group).glob(f"*/*/{FAILED}")):
        if records:
            conclude(logs / group / INCOMPLETE, plan, records)
        name, *_, cause = failures[0].read_text(encoding="utf-8").strip().splitlines()
        raise RuntimeError(
            f"{len(failures)} of {plan.n_runs} runs of {plan.name} failed; the others are kept. "
            f"First, {name}: {cause} (see {failures[0]})"
        )
    return records


def _reproduce_one(name: str, overrides: list[str], out: Path | None) -> Path:
    plan = plan_of(name, overrides)
    root = out or (OUTPUTS if plan.changes else RESULTS)
    if plan.changes and any(not study.changes for study in stored_studies(root) if study.name == name):
        raise ValueError(f"{root / name} holds the full experiment, which a changed run never replaces; change --out")
    for sweep in plan.sweeps:
        check_sweep(sweep)
    conclude(root / name, plan, _run(plan, (out or OUTPUTS) / "logs"))
    return root


def _own_folder(config_dir: Path) -> Path:
    if not config_dir.is_dir():
        raise ValueError(f"--config-dir {config_dir} is not a folder")
    admit(folder := config_dir.resolve())
    return folder


def _score(root: Path) -> None:
    if any(study.name in experiment_names() for study in stored_studies(root)):
        write_scorecard(root)


def reproduce(name: str, overrides: list[str], out: Path | None, config_dir: Path | None = None) -> None:
    """Regenerate one experiment, or `all`, into out/NAME. By default that is results/, or outputs/ if overridden.

    With a `config_dir`, `all` means the experiments in it, if it has any.
    """
    own = []
    if config_dir:
        folder = _own_folder(config_dir)
        own = natsorted(path.stem for path in (folder / "experiment").glob("*.yaml"))
        overrides = [*overrides, f"hydra.searchpath=[{quoted(f'file://{folder}')}]"]
    if name not in ("all", *(known := [*own, *experiment_names()])):
        raise ValueError(f"There is no experiment {name!r}; choose all, or one of {', '.join(known)}")
    failures, root = [], None
    with initialize_config_module(CONFIG_MODULE, job_name="dsreg"):
        for each in (own or known) if name == "all" else [name]:
            try:
                root = _reproduce_one(each, overrides, out)
            except HydraException as error:
                raise ValueError(f"{each}: {one_line(error)}") from None
            except RuntimeError as error:
                failures.append(str(error))
    if root:
        _score(root)
    if failures:
        raise RuntimeError("\n".join(failures))


def redraw(out: Path | None, config_dir: Path | None = None) -> None:
    """Draw the stored studies in a folder, or the one that it is, and the scorecard, without running anything."""
    root = out or RESULTS
    if config_dir:
        _own_folder(config_dir)
    studies = [Study(root.resolve())] if (root / MANIFEST).exists() else stored_studies(root)
    if not studies:
        raise ValueError(f"{root} holds no stored experiment; run dsreg reproduce first, or give --out")
    for study in studies:
        try:
            print(drawn(study))
        except ImportError:
            raise ValueError(
                f"{study.folder} is drawn by {study.manifest['report']}, which cannot be imported; give --config-dir"
            ) from None
    _score(root)
