"""A run's settings, out of the composed config."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

Config = dict[str, Any]

# What all methods of a run are given, and then all that its result depends on. The rest only launches, logs and shows.
SCENE = ("benchmark", "encoder", "dsreg", "samples", "seed", "device")
SUBSTANCE = (*SCENE, "methods", "probes")


def limited(value: Any, limit: Any) -> Any:
    return limit if isinstance(limit, list) else min(value, limit)


def substance(composed: Config) -> Config:
    """The settings that decide the result, within the limits of the smoke preset."""
    config = deepcopy({key: composed[key] for key in SUBSTANCE})
    for key, limit in composed.get("smoke", {}).items():
        *parents, name = key.split(".")
        node = config
        for parent in parents:
            node = node.get(parent) or {}
        if node.get(name) is not None:
            node[name] = limited(node[name], limit)
    return config


def texts(config: Any, under: str | None = None) -> Iterator[str]:
    """Each string in a config, or each that stands under one key, such as `_target_`."""
    items = config.items() if isinstance(config, dict) else enumerate(config) if isinstance(config, list) else ()
    for key, value in items:
        if isinstance(value, str) and under in (None, key):
            yield value
        yield from texts(value, under)
