"""Why a sweep cannot work, in one line and before any of its runs starts."""

import os
from importlib.resources import files
from itertools import product
from pathlib import Path

from hydra import compose
from hydra.errors import HydraException
from omegaconf import open_dict
from omegaconf.errors import OmegaConfBaseException

from dsreg.experiments.run.cache import cached
from dsreg.experiments.run.records import Record
from dsreg.experiments.sweep.internals import choices_of, parse
from dsreg.experiments.sweep.jobs import admit, own_folders, settings

NO_CLUSTER = (
    "launcher=ray found no cluster. Set RAY_ADDRESS, or start one with `ray start --head`, which listens on the "
    "network. For this machine alone, use launcher=joblib"
)


def is_no_cluster(error: BaseException | None) -> bool:
    return isinstance(error, ConnectionError) and "running Ray instance" in str(error)


def one_line(error: Exception) -> str:
    text = " ".join(" ".join(str(error).strip().splitlines()[:2]).split())
    if isinstance(error, ValueError | OSError | HydraException | OmegaConfBaseException):
        return text
    return f"{type(error).__name__}: {text} (HYDRA_FULL_ERROR=1 shows the traceback)"


def _check_names(folder: Path) -> None:
    for path in folder.glob("*/*.yaml"):
        ours = files("dsreg.conf") / path.parent.name / path.name
        if ours.is_file() and ours.read_bytes() != path.read_bytes():
            raise ValueError(
                f"{path} has the name of one of dsreg's configs, which Hydra would take instead; rename it"
            )


def _check_run(overrides: list[str], config_name: str) -> None:
    composed = compose(config_name, overrides, return_hydra_config=True)
    for folder in own_folders(composed.hydra):
        _check_names(folder)
        admit(folder)
    with open_dict(composed):
        del composed["hydra"]
    config = settings(composed, overrides)

    def passed() -> Record:
        from dsreg.experiments.run.composition import check  # a finished sweep does not wait for torch

        check(config)
        return {}

    cached("checks", config | {"seed": None}, passed)


def check_sweep(overrides: list[str], config_name: str = "config") -> None:
    """Raise a ValueError unless each run, seeds aside, composes and its parts fit. Hydra must be initialised."""
    try:
        axes = [choices_of(item)[: 1 if key == "seed" else None] for key, item in parse(overrides).items()]
        for run in product(*axes):
            _check_run(list(run), config_name)
    except Exception as error:
        if os.environ.get("HYDRA_FULL_ERROR") == "1":
            raise
        raise ValueError(one_line(error)) from None
