"""One run: world → encoder → rotation methods → probes."""

import time
from collections import defaultdict
from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import torch
from hydra.utils import instantiate
from torch import Tensor

from dsreg.benchmarks.world import GaussianWorld, Split, World, stream
from dsreg.experiments.encoders.orbit import Orbit
from dsreg.experiments.run.cache import cached
from dsreg.experiments.run.fingerprint import targets
from dsreg.experiments.stages import Code, Encoder, Evidence, Metrics, Probe, Scene, Supervised, Training
from dsreg.inputs.whitening import fit_whitening

Config = dict[str, Any]


@dataclass
class Outcome:
    source: str = ""  # of the world's data
    metrics: dict[str, Metrics] = field(default_factory=lambda: defaultdict(dict))  # by method
    pictures: dict[str, Tensor] = field(default_factory=dict)
    curves: list[Metrics] = field(default_factory=list)
    cpu_seconds: Metrics = field(default_factory=lambda: defaultdict(float))  # by stage

    @contextmanager
    def timing(self, stage: str) -> Generator[None]:
        start = time.process_time()
        yield
        self.cpu_seconds[stage] += time.process_time() - start


def _instantiate(config: Config, **options: Any) -> Any:
    """A config is its user's own program, so it may call into any package that it names."""
    allowed = ["dsreg.*", *(f"{target.partition('.')[0]}.*" for target in targets(config))]
    return instantiate(config, _convert_="all", _execution_whitelist_=allowed, **options)


def _build(config: Config, **arguments: Any) -> Any:
    # As a partial, so that Hydra does not turn the arguments into config nodes.
    return _instantiate(config, _partial_=True)(**arguments)


def _gaussian(world: World, need: str) -> GaussianWorld:
    if not isinstance(world, GaussianWorld):
        raise ValueError(f"{type(world).__name__} gives no {need}; choose an encoder and methods that need none")
    return world


def _splits(config: Config, world: World) -> list[Split]:
    def collect() -> list[dict[str, Tensor]]:
        return [vars(split) for split in world.splits(config["samples"]["fit"], config["samples"]["test"])]

    stage = {name: config[name] for name in ("benchmark", "samples", "seed")}
    return [Split(**fields) for fields in (cached("frames", stage, collect) if world.slow else collect())]


def _train(config: Config, world: World, encoder: Encoder) -> Training:
    def train() -> dict[str, Any]:
        training = encoder.fit(_gaussian(world, "training pairs").pairs, torch.device(config["device"]))
        return {"weights": encoder.state_dict(), "training": vars(training)}

    stored = cached("encoders", {name: config[name] for name in ("benchmark", "encoder", "seed", "device")}, train)
    encoder.load_state_dict(stored["weights"])
    return Training(**stored["training"])


def _scene(config: Config, world: World, encoder: Encoder, fit: Split, test: Split) -> Scene:
    seed, whiten = config["seed"], config["dsreg"]["whiten"]

    def whitener(h: Tensor) -> Callable[[Tensor], Tensor]:
        return fit_whitening(h) if whiten else torch.nn.Identity()

    raw = torch.no_grad()(encoder.embed)
    h = raw(fit)
    finish = whitener(h)

    def embed(split: Split) -> Tensor:
        return finish(raw(split))

    def h_next() -> Tensor:
        gaussian = _gaussian(world, "successors")
        return embed(gaussian.split(gaussian.successors(fit.z, stream(seed, "successors"))))

    def exact_jacobians(n_anchors: int) -> Tensor:
        if whiten or not isinstance(encoder, Orbit):
            raise ValueError("Exact Jacobians are known only for h = Qz: set encoder=orbit and dsreg.whiten=false")
        return _gaussian(world, "exact Jacobians").jacobians(fit.z[:n_anchors]) @ encoder.rotation.T

    def history() -> list[Tensor]:
        return [whitener(past)(past) for past in torch.no_grad()(encoder.history)(fit)]

    settings = config["dsreg"] | {"device": config["device"]}
    evidence = Evidence(finish(h), fit.x, seed, settings, h_next, exact_jacobians, history)
    return Scene(world, encoder, fit, test, evidence, embed(test), embed)


def prepare(config: Config, outcome: Outcome) -> Scene:
    """Collect the data and train the encoder, or take them from the cache."""
    with outcome.timing("world"):
        world: World = _build(config["benchmark"], seed=config["seed"])
        fit, test = _splits(config, world)
        outcome.source = world.source
    with outcome.timing("encoder"):
        encoder = _build(config["encoder"], seed=config["seed"], n_latents=world.n_latents, shape=fit.x.shape[1:])
        if encoder.trainable:
            training = _train(config, world, encoder)
            outcome.metrics["encoder"], outcome.curves = dict(training.metrics), training.curves
        return _scene(config, world, encoder.eval(), fit, test)


def run(config: Config) -> Outcome:
    outcome = Outcome()
    scene = prepare(config, outcome)
    with outcome.timing("probes"):
        probes: list[Probe] = [_build(probe, scene=scene) for probe in config["probes"].values()]
    for name, settings in config["methods"].items():
        with outcome.timing(name):
            method = _instantiate(settings)
            solution = method(scene.evidence, scene.fit.z) if isinstance(method, Supervised) else method(scene.evidence)
        with outcome.timing("probes"):
            code = Code(solution, scene.evidence.h @ solution.matrix.T, scene.h_test @ solution.matrix.T)
            for metrics in (solution.metrics, *(probe.score(code) for probe in probes)):
                outcome.metrics[name] |= metrics
    with outcome.timing("probes"):
        for probe in probes:
            outcome.pictures |= probe.pictures()
            for name, metrics in probe.references().items():
                outcome.metrics[name] |= metrics
    return outcome
