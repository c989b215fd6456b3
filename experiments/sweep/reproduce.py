"""`dsreg reproduce`: run an experiment's sweeps, store their rows, and draw."""

from datetime import datetime
from pathlib import Path

from hydra import initialize_config_module
from hydra.errors import HydraException

from dsreg.experiments.exhibits.drawing import draw
from dsreg.experiments.exhibits.scorecard import write_scorecard
from dsreg.experiments.exhibits.study import Study, experiment_names, stored_studies
from dsreg.experiments.run.records import Record
from dsreg.experiments.sweep import app
from dsreg.experiments.sweep.internals import multirun, quoted
from dsreg.experiments.sweep.monitor import FAILED, finished_records, reuse
from dsreg.experiments.sweep.plans import Plan, plan_of

RESULTS, OUTPUTS = Path("results"), Path("outputs")


def _run(plan: Plan, logs: Path) -> list[Record]:
    """All sweeps of the plan, each to its end even if another has failed."""
    group = f"{plan.name}_{datetime.now():%Y-%m-%d_%H-%M-%S_%f}"
    records = []
    for index, sweep in enumerate(plan.sweeps):
        folder = logs / group / str(index)
        housekeeping = [f"hydra.sweep.dir={quoted(folder)}", "hydra.callbacks.sweep.summary=false"]
        try:
            multirun(app.job, [f"group={group}", *sweep, *housekeeping])
        except Exception:
            if not any(folder.glob(f"*/{FAILED}")):
                raise
        records += finished_records(folder)
    if failures := sorted((logs / group).glob(f"*/*/{FAILED}")):
        name, *_, cause = failures[0].read_text(encoding="utf-8").strip().splitlines()
        raise RuntimeError(
            f"{len(failures)} run(s) of {plan.name} failed, so nothing was drawn; the others are kept. "
            f"First, {name}: {cause} (see {failures[0]})"
        )
    return records


def _reproduce_one(name: str, overrides: list[str], out: Path | None) -> Path:
    plan = plan_of(name, overrides)
    root = out or (OUTPUTS if plan.changes else RESULTS)
    if plan.changes and any(not study.changes for study in stored_studies(root) if study.name == name):
        raise ValueError(f"{root / name} holds the full experiment, which a changed run never replaces; change --out")
    records = _run(plan, (out or OUTPUTS) / "logs")
    study = Study.store(root / name, records, plan.report, plan.swept, plan.changes)
    print(draw(study), reuse(records), sep="\n")
    return root


def reproduce(name: str, overrides: list[str], out: Path | None, config_dir: Path | None = None) -> None:
    """Regenerate one experiment, or `all`, into out/NAME. By default that is results/, or outputs/ if overridden."""
    if name not in ("all", *experiment_names()):
        raise ValueError(f"There is no experiment {name!r}; choose all, or one of {', '.join(experiment_names())}")
    failures, root = [], None
    with initialize_config_module(app.CONFIG_MODULE, job_name="dsreg"):
        for each in experiment_names() if name == "all" else [name]:
            try:
                root = _reproduce_one(each, overrides, out)
            except HydraException as error:
                raise ValueError(f"{each}: {' '.join(str(error).splitlines()[:2])}") from None
            except RuntimeError as error:
                failures.append(str(error))
    if root:
        write_scorecard(root)
    if failures:
        raise RuntimeError("\n".join(failures))


def redraw(out: Path | None, config_dir: Path | None = None) -> None:
    """Draw every stored experiment and the scorecard again, without running anything."""
    root = out or RESULTS
    studies = stored_studies(root)
    if not studies:
        raise ValueError(f"{root} holds no stored experiment; run dsreg reproduce first, or give --out")
    for study in studies:
        print(draw(study))
    write_scorecard(root)
