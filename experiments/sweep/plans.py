"""From an experiment's file and the user's overrides to lists of Hydra overrides, one for each sweep."""

import re
from dataclasses import dataclass
from typing import Any

from hydra import compose
from omegaconf import OmegaConf

from dsreg.experiments.run.settings import limited
from dsreg.experiments.sweep.internals import Override, parse

# Overrides of these change how runs are carried out, and not what they give.
_NEUTRAL = ("hydra", "launcher", "logger", "resume", "group")


@dataclass(frozen=True)
class Plan:
    name: str
    report: str  # the dotted name of the function that draws it
    sweeps: list[list[str]]
    swept: list[str]  # config keys that become columns
    changes: list[str]  # the user's overrides that can change a result


def _overrides(mapping: dict[str, Any]) -> dict[str, Override]:
    return parse(f"{key}={'null' if value is None else value}" for key, value in mapping.items())


def _is_neutral(key: str) -> bool:
    return key.replace("/", ".").split(".")[0] in _NEUTRAL


def _shortened(axis: Override, limits: dict[str, Any]) -> str:
    """A sweep over numbers, cut to its first and held to its limit."""
    first = next(axis.sweep_iterator()) if axis.is_sweep_override() else axis.value()
    if isinstance(first, int | float):
        return f"{axis.get_key_element()}={limited(first, limits.get(axis.key_or_group, first))}"
    return str(axis.input_line)


def plan_of(name: str, overrides: list[str]) -> Plan:
    """Hydra must be initialised. A user's override replaces the experiment's axis of the same key."""
    given = parse(overrides)
    preset = [str(given["preset"].input_line)] if "preset" in given else []
    config = compose("config", [f"experiment={name}", *preset])
    experiment: Any = OmegaConf.to_container(config.experiment, resolve=True)
    sweeps, swept, limits = {}, [], dict(config.smoke)
    for mapping in experiment["sweeps"]:
        axes = _overrides({key: value for key, value in experiment.items() if _is_neutral(key)} | mapping)
        swept += [key for key in axes if not _is_neutral(key)]
        lines = {key: _shortened(axis, limits) if limits else str(axis.input_line) for key, axis in axes.items()}
        lines |= {key: str(item.input_line) for key, item in given.items()}
        # Sweeps that differ only in their numbers are a sweep over numbers too, and are also cut to the first.
        identity = tuple(line for line in lines.values() if not (limits and re.search(r"=[\d.]+$", line)))
        sweeps.setdefault(identity, [f"experiment={name}", *lines.values()])
    changes = {key: item for key, item in given.items() if not _is_neutral(key)}
    return Plan(
        name,
        experiment["report"],
        list(sweeps.values()),
        swept + [key for key, item in changes.items() if item.is_sweep_override()],
        [str(item.input_line) for item in changes.values()],
    )
