"""`dsreg-run`: the Hydra application."""

import sys
import traceback
from pathlib import Path
from typing import Any, cast

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from dsreg.experiments.run.cache import cached
from dsreg.experiments.run.records import Record, write_record
from dsreg.experiments.run.settings import substance
from dsreg.experiments.sweep.internals import parse
from dsreg.experiments.sweep.monitor import FAILED, RECORD, print_summary

CONFIG_MODULE = "dsreg.conf"


def job(composed: DictConfig) -> None:
    """Put the run's record in the job's folder: the one in the cache, or else that of a new run."""
    job_config = HydraConfig.get()
    folder, choices = Path(job_config.runtime.output_dir), dict(job_config.runtime.choices)
    swept = job_config.mode == RunMode.MULTIRUN
    name = f"{choices['benchmark']}-seed{composed.seed}"
    try:
        whole = cast(dict[str, Any], OmegaConf.to_container(composed, resolve=True, throw_on_missing=True))
        overridden = parse(job_config.overrides.task)
        config = substance(whole | {"smoke": {k: v for k, v in whole["smoke"].items() if k not in overridden}})
        solved = []

        def make() -> Record:
            from dsreg.experiments.run.tracking import tracked_run  # torch and wandb take seconds to load

            sweep = folder.parent if swept else folder
            record = tracked_run(config, composed.resume, whole["logger"], name, whole["group"] or sweep.name, sweep)
            solved.extend(record.pop("solved"))
            return record

        record = cached("runs", config, make, reuse=composed.resume)
    except Exception:
        (folder / FAILED).write_text(f"{name}\n{traceback.format_exc()}", encoding="utf-8")
        if swept:
            print(f"\n{name} failed: see {folder / FAILED}", file=sys.stderr)
        raise
    groups = {group: choice for group, choice in choices.items() if isinstance(choice, str) and "/" not in group}
    record |= {"choices": groups, "panel": composed.panel, "reused": len(config["methods"]) - len(solved)}
    write_record(folder / RECORD, record)
    if not swept:
        print_summary([record], [], folder)


@hydra.main(config_path=f"pkg://{CONFIG_MODULE}", config_name="config", execution_whitelist="dsreg.*")
def main(composed: DictConfig) -> None:
    job(composed)


if __name__ == "__main__":
    main()
