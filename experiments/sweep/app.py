"""`dsreg-run`: the Hydra application."""

import sys
import traceback
from pathlib import Path
from typing import Any, cast

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from dsreg.experiments.run.cache import entry
from dsreg.experiments.run.records import read_record, write_record
from dsreg.experiments.sweep.monitor import FAILED, RECORD, print_summary

CONFIG_MODULE = "dsreg.conf"
# What a run's result depends on. The rest says only how it is launched, logged and shown.
SUBSTANCE = ("benchmark", "encoder", "dsreg", "methods", "probes", "samples", "seed", "device")

OmegaConf.register_resolver("budget", lambda full, smoke, *, _root_: smoke if _root_.smoke else full, replace=True)


def job(composed: DictConfig) -> None:
    """Put the run's record in the job's folder: the one in the cache, or else that of a new run."""
    job_config = HydraConfig.get()
    folder, choices = Path(job_config.runtime.output_dir), dict(job_config.runtime.choices)
    swept = job_config.mode == RunMode.MULTIRUN
    name = f"{choices['benchmark']}-seed{composed.seed}"
    try:
        whole = cast(dict[str, Any], OmegaConf.to_container(composed, resolve=True, throw_on_missing=True))
        config = {key: whole[key] for key in SUBSTANCE}
        with entry("runs", config | {"_target_": "dsreg.experiments.run.runner.run"}, ".json") as path:
            if not (composed.resume and path.exists()):
                from dsreg.experiments.run.tracking import tracked_run  # torch and wandb take seconds to load

                sweep = folder.parent if swept else folder
                write_record(path, tracked_run(config, whole["logger"], name, whole["group"] or sweep.name, sweep))
            record = read_record(path)
    except Exception:
        (folder / FAILED).write_text(f"{name}\n{traceback.format_exc()}", encoding="utf-8")
        if swept:
            print(f"\n{name} failed: see {folder / FAILED}", file=sys.stderr)
        raise
    groups = {group: choice for group, choice in choices.items() if isinstance(choice, str) and "/" not in group}
    record |= {"choices": groups, "panel": composed.panel}
    write_record(folder / RECORD, record)
    if not swept:
        print_summary([record], [], folder)


@hydra.main(config_path=f"pkg://{CONFIG_MODULE}", config_name="config", execution_whitelist="dsreg.*")
def main(composed: DictConfig) -> None:
    job(composed)


if __name__ == "__main__":
    main()
