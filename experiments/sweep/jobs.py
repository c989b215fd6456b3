"""One job of a sweep, in whichever process the launcher gives it. It leaves a record or a traceback in its folder."""

import json
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from dsreg.experiments.run.cache import cached
from dsreg.experiments.run.records import Record, read_record, write_record
from dsreg.experiments.run.settings import Config, substance
from dsreg.experiments.run.tracking import tracked
from dsreg.experiments.sweep.internals import parse

RECORD, FAILED = "record.json", "failed.txt"  # in a job's folder
VARIED = "varied.json"  # in the sweep's: the keys whose values tell its runs apart


def finished_records(folder: Path) -> list[Record]:
    """The records of a sweep's jobs, in the order of the jobs."""
    paths = sorted(folder.glob(f"*/{RECORD}"), key=lambda path: (len(path.parent.name), path.parent.name))
    return [read_record(path) for path in paths]


def admit(folder: Path) -> None:
    """Let configs and manifests name the modules in a user's folder of configs."""
    if str(folder) not in sys.path:
        sys.path.append(str(folder))


def own_folders(hydra: Any) -> list[Path]:
    """The folders that `--config-dir` or `hydra.searchpath` added."""
    sources = hydra.runtime.config_sources
    return [Path(source.path) for source in sources if source.schema == "file" and source.provider != "main"]


def settings(composed: DictConfig, overrides: Iterable[str]) -> Config:
    """What decides the job's result. The smoke preset does not limit what was set by an override."""
    whole = cast(Config, OmegaConf.to_container(composed, resolve=True, throw_on_missing=True))
    given = parse(overrides)
    return substance(whole | {"smoke": {key: limit for key, limit in whole["smoke"].items() if key not in given}})


def _record(config: Config, resume: bool) -> Record:
    solved = []

    def make() -> Record:
        from dsreg.experiments.run.measure import measure  # torch takes seconds to load

        record, solved[:] = measure(config, resume)
        return record

    record = cached("runs", config, make, reuse=resume)
    return record | {"reused": len(config["methods"]) - len(solved)}


def job(composed: DictConfig) -> None:
    hydra = HydraConfig.get()
    folder, in_sweep = Path(hydra.runtime.output_dir), hydra.mode == RunMode.MULTIRUN
    sweep = Path(hydra.sweep.dir).absolute() if in_sweep else folder
    choices = {
        group: name for group, name in hydra.runtime.choices.items() if isinstance(name, str) and "/" not in group
    }
    varied = json.loads((sweep / VARIED).read_bytes()) if (sweep / VARIED).exists() else []
    values = [f"{key}={item.get_value_string()}" for key, item in parse(hydra.overrides.task).items() if key in varied]
    name = "-".join([choices["benchmark"], *values, f"seed{composed.seed}"])
    (folder / FAILED).unlink(missing_ok=True)
    try:
        for own in own_folders(hydra):
            admit(own)
        config = settings(composed, hydra.overrides.task)
        logger = cast(Config, OmegaConf.to_container(composed.logger, resolve=True))
        logger |= {"group": composed.group or sweep.name, "dir": str(sweep)}
        record = tracked(lambda: _record(config, composed.resume), config, choices, logger, name)
    except Exception:
        (folder / FAILED).write_text(f"{name}\n{traceback.format_exc()}", encoding="utf-8")
        if in_sweep:
            print(f"\n{name} failed: see {folder / FAILED}", file=sys.stderr)
        raise
    write_record(folder / RECORD, record | {"choices": choices, "panel": composed.panel, "logger": logger})
