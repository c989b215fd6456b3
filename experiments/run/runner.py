"""One run: world → encoder → rotation methods → probes."""

import time
from collections import defaultdict
from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from hydra.utils import instantiate
from torch import Tensor

from dsreg.benchmarks.world import GaussianWorld, Split, World, stream
from dsreg.experiments.encoders.orbit import Orbit
from dsreg.experiments.run.cache import cached
from dsreg.experiments.run.settings import SCENE, Config, substance, texts
from dsreg.experiments.run.trace import Trace, tracing
from dsreg.experiments.stages import Code, Encoder, Evidence, Metrics, Probe, Scene, Solution, Supervised, Training
from dsreg.inputs.whitening import fit_whitening


@dataclass
class Outcome:
    source: str = ""  # of the world's data
    metrics: dict[str, Metrics] = field(default_factory=lambda: defaultdict(dict))  # by method
    pictures: dict[str, Tensor] = field(default_factory=dict)
    curves: list[Metrics] = field(default_factory=list)
    cpu_seconds: Metrics = field(default_factory=lambda: defaultdict(float))  # by stage
    solved: list[str] = field(default_factory=list)  # the methods whose solution was not in the cache

    @contextmanager
    def timing(self, stage: str) -> Generator[None]:
        start = time.process_time()
        yield
        self.cpu_seconds[stage] += time.process_time() - start


def _instantiate(config: Config, **options: Any) -> Any:
    """A config is its user's own program, so it may call into any package that it names."""
    allowed = ["dsreg.*", *(f"{target.partition('.')[0]}.*" for target in texts(config, "_target_"))]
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
    config = substance(config)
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


def _solution(config: Config, name: str, scene: Scene, groundwork: Trace, outcome: Outcome, resume: bool) -> Solution:
    def solve() -> dict[str, Any]:
        with outcome.timing(name):
            method = _instantiate(config["methods"][name])
            solution = method(scene.evidence, scene.fit.z) if isinstance(method, Supervised) else method(scene.evidence)
        outcome.solved.append(name)
        return {"solution": _plain(vars(solution)), "cpu_seconds": outcome.cpu_seconds[name]}

    stage = {key: config[key] for key in SCENE} | {"methods": {name: config["methods"][name]}}
    stored = cached("solutions", stage, solve, groundwork, resume)
    outcome.cpu_seconds[name] = stored["cpu_seconds"]
    return Solution(**stored["solution"])


def _plain(value: Any) -> Any:
    """Without NumPy's numbers, which torch saves but will not load safely."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic | np.ndarray):
        return torch.from_numpy(value) if value.ndim else value.item()
    return value


def run(config: Config, resume: bool = False) -> Outcome:
    """With `resume`, a method whose solution is in the cache is not run again."""
    config, outcome = substance(config), Outcome()
    with tracing() as groundwork:
        scene = prepare(config, outcome)
    with outcome.timing("probes"):
        probes: list[Probe] = [_build(probe, scene=scene) for probe in config["probes"].values()]
    for name in config["methods"]:
        solution = _solution(config, name, scene, groundwork, outcome, resume)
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
