"""A run's parts, built from its config, and whether they can work together."""

from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Any

import hydra.utils

from dsreg.benchmarks.world import GaussianWorld, Split, World
from dsreg.experiments.needs import Need, Parts
from dsreg.experiments.run.settings import Config, substance, texts
from dsreg.experiments.stages import Encoder


def instantiate(config: Config, **options: Any) -> Any:
    """A config is its user's own program, so it may call into any package that it names."""
    allowed = ["dsreg.*", *(f"{target.partition('.')[0]}.*" for target in texts(config, "_target_"))]
    return hydra.utils.instantiate(config, _convert_="all", _execution_whitelist_=allowed, **options)


def build(config: Config, **arguments: Any) -> Any:
    # As a partial, so that Hydra does not turn the arguments into config nodes.
    return instantiate(config, _partial_=True)(**arguments)


def build_world(config: Config) -> World:
    world, length = build(config["benchmark"], seed=config["seed"]), config["samples"].get("episode_length")
    if length is not None and not (isinstance(world, GaussianWorld) and length > 1):
        raise ValueError("samples.episode_length records a Gaussian world in episodes of 2 or more steps; unset it")
    return world


def build_encoder(config: Config, world: World, sample: Split) -> Encoder:
    encoder = build(config["encoder"], seed=config["seed"], n_latents=world.n_latents, shape=sample.x.shape[1:])
    parts = Parts(world, sample, encoder, config["dsreg"])
    _require(type(encoder).__name__, encoder.needs, config["encoder"], parts, "choose another encoder")
    return encoder


def check_stages(config: Config, parts: Parts) -> None:
    for kind in ("method", "probe"):
        for name, settings in config[f"{kind}s"].items():
            needs = getattr(resolve_name(settings["_target_"]), "needs", ())
            _require(f"The {kind} {name}", needs, settings, parts, f"leave it out of `{kind}s`")


def _require(stage: str, needs: Iterable[Need], settings: Config, parts: Parts, remedy: str) -> None:
    for need in needs:
        if (need.when is None or settings.get(need.when)) and not need.met(parts):
            raise ValueError(
                f"{stage} needs {need.what}, which this run of {type(parts.world).__name__} lacks; {remedy}"
            )


def check(config: Config) -> None:
    """Raise a ValueError of one line if the run cannot work. Nothing is collected, trained or fitted."""
    config = substance(config)
    world = build_world(config)
    sample = world.sample()
    check_stages(config, Parts(world, sample, build_encoder(config, world, sample), config["dsreg"]))
