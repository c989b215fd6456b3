"""The run record: one JSON file with all that a run measured, and what it was run with."""

import json
import os
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dsreg.core.disk import atomic

FORMAT_VERSION = 1
PACKAGES = ("dsreg-suite", "torch", "numpy", "scipy", "scikit-learn", "hydra-core", "gymnasium", "mujoco", "pymunk")

Record = dict[str, Any]


def provenance() -> Record:
    machine = {"system": platform.system(), "processor": platform.machine(), "cores": os.cpu_count()}
    versions = {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}
    return {"versions": versions, "machine": machine}


def write_record(path: Path, record: Record) -> None:
    with atomic(path) as partial:
        partial.write_text(json.dumps({"format_version": FORMAT_VERSION} | record, indent=1) + "\n", encoding="utf-8")


def read_record(path: Path) -> Record:
    record = json.loads(path.read_bytes())
    if record["format_version"] > FORMAT_VERSION:
        raise ValueError(f"{path} has format {record['format_version']}, newer than this dsreg's; upgrade dsreg")
    return record
