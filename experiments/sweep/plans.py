"""From an experiment's file and the user's overrides to lists of Hydra overrides, one for each sweep."""

import re
from dataclasses import dataclass
from math import prod
from typing import Any, Self

from hydra import compose
from omegaconf import OmegaConf

from dsreg.experiments.run.settings import limited
from dsreg.experiments.sweep.internals import Override, choices_of, parse

# Overrides of these change how runs are carried out, and not what they give.
_NEUTRAL = ("hydra", "launcher", "workers", "logger", "resume", "group")
_SHOWN = ("report", "caption", "labels", "metrics")  # the keys of an experiment that say how to draw it


@dataclass(frozen=True)
class Plan:
    name: str
    sweeps: list[list[str]]
    swept: list[str]  # config keys that become columns
    changes: list[str]  # the user's overrides of an experiment that can change a result
    shown: dict[str, Any]

    @classmethod
    def of_multirun(cls, overrides: list[str]) -> Self:
        swept = [key for key, item in parse(overrides).items() if item.is_sweep_override()]
        return cls("overview", [overrides], swept, [], {})

    @property
    def n_runs(self) -> int:
        return sum(prod(len(choices_of(item)) for item in parse(sweep).values()) for sweep in self.sweeps)

    @property
    def _fixed(self) -> dict[str, str]:
        """The overrides that all runs share."""
        first, *others = [{key: choices_of(item) for key, item in parse(sweep).items()} for sweep in self.sweeps]
        single = {key: lines[0] for key, lines in first.items() if len(lines) == 1 and not _is_neutral(key)}
        return {key: line for key, line in single.items() if all(other.get(key) == [line] for other in others)}

    @property
    def varied(self) -> list[str]:
        """The keys that, with the benchmark and the seed, name a run."""
        unnamed = {"benchmark", "seed", "methods", "probes", *self._fixed}
        return [key for key in dict.fromkeys(self.swept) if key not in unnamed]

    @property
    def about(self) -> dict[str, Any]:
        """For the manifest: how to draw the rows, and the shared settings that a caption would otherwise leave out."""
        said = ("experiment", "benchmark", "encoder", "methods", "probes", "seed", "samples.fit", "samples.test")
        fixed = [line for key, line in self._fixed.items() if key not in said and line not in self.changes]
        return self.shown | {"settings": fixed}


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
    early = [str(given[key].input_line) for key in ("preset", "hydra.searchpath") if key in given]
    config = compose("config", [f"experiment={name}", *early])
    experiment: Any = OmegaConf.to_container(config.experiment, resolve=True) if config.get("experiment") else {}
    mappings = experiment.get("sweeps")
    if not (mappings and isinstance(mappings, list) and all(isinstance(mapping, dict) for mapping in mappings)):
        raise ValueError(f"The experiment {name} needs `sweeps`, a list such as [{{benchmark: chain, seed: range(5)}}]")
    sweeps, swept, limits = {}, [], dict(config.smoke)
    for mapping in mappings:
        axes = _overrides({key: value for key, value in experiment.items() if _is_neutral(key)} | mapping)
        swept += [key for key in axes if not _is_neutral(key)]
        lines = {key: _shortened(axis, limits) if limits else str(axis.input_line) for key, axis in axes.items()}
        lines |= {key: str(item.input_line) for key, item in given.items()}
        # Sweeps that differ only in their numbers are a sweep over numbers too, and are also cut to the first.
        identity = frozenset(line for line in lines.values() if not (limits and re.search(r"=[\d.]+$", line)))
        sweeps.setdefault(identity, [f"experiment={name}", *lines.values()])
    changes = {key: item for key, item in given.items() if not _is_neutral(key)}
    return Plan(
        name,
        list(sweeps.values()),
        swept + [key for key, item in changes.items() if item.is_sweep_override()],
        [str(item.input_line) for item in changes.values()],
        {key: experiment[key] for key in _SHOWN if key in experiment},
    )
