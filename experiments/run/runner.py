"""One run: world → encoder → rotation methods → probes."""

import time
from collections import defaultdict
from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor

from dsreg.benchmarks.episodes import Episodes, next_rows
from dsreg.benchmarks.world import GaussianWorld, Split, World, stream
from dsreg.experiments.encoders.orbit import Orbit
from dsreg.experiments.needs import Parts
from dsreg.experiments.run.cache import cached
from dsreg.experiments.run.composition import build, build_encoder, build_world, check_stages, instantiate
from dsreg.experiments.run.settings import SCENE, Config, substance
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
    rows: dict[str, int] = field(default_factory=dict)  # by split
    solved: list[str] = field(default_factory=list)  # the methods whose solution was not in the cache

    @contextmanager
    def timing(self, stage: str) -> Generator[None]:
        start = time.process_time()
        yield
        self.cpu_seconds[stage] += time.process_time() - start


def _splits(config: Config, world: World) -> list[Split]:
    samples = config["samples"]

    def collect() -> list[dict[str, Tensor]]:
        if isinstance(world, GaussianWorld) and (length := samples.get("episode_length")):
            return [vars(world.recording(samples[purpose], length, purpose)) for purpose in ("fit", "test")]
        return [vars(split) for split in world.splits(samples["fit"], samples["test"])]

    stage = {name: config[name] for name in ("benchmark", "samples", "seed")}
    return [Split(**fields) for fields in (cached("frames", stage, collect) if world.slow else collect())]


def _train(config: Config, world: World, encoder: Encoder, fit: Split) -> Training:
    """On fresh pairs where the world can draw them, and otherwise on the episodes of the fit split."""
    stage = {name: config[name] for name in ("benchmark", "encoder", "seed", "device")}
    if isinstance(world, GaussianWorld):
        pairs = world.pairs
    else:
        pairs, stage["rows"] = Episodes.of(fit), config["samples"]["fit"]

    def train() -> dict[str, Any]:
        training = encoder.fit(pairs, torch.device(config["device"]))
        return {"weights": encoder.state_dict(), "training": vars(training)}

    stored = cached("encoders", stage, train)
    encoder.load_state_dict(stored["weights"])
    return Training(**stored["training"])


def _scene(config: Config, world: World, encoder: Encoder, fit: Split, test: Split) -> Scene:
    seed, whiten = config["seed"], config["dsreg"]["whiten"]

    def whitener(h: Tensor) -> Callable[[Tensor], Tensor]:
        return fit_whitening(h) if whiten else torch.nn.Identity()

    @torch.no_grad()
    def raw(split: Split) -> Tensor:
        return encoder.embed(split if isinstance(encoder, Orbit) else split.unlabelled())

    h_raw = raw(fit)
    finish = whitener(h_raw)
    h = finish(h_raw)

    def embed(split: Split) -> Tensor:
        return finish(raw(split))

    def h_next() -> Tensor:
        if fit.episode is not None:
            return h[next_rows(fit.episode)]
        if not isinstance(world, GaussianWorld):
            raise ValueError(f"{type(world).__name__} has no episodes; choose methods that need no successors")
        return embed(world.split(world.successors(fit.z, stream(seed, "successors"))))

    def exact_jacobians(n_anchors: int) -> Tensor:
        if whiten or not isinstance(encoder, Orbit) or not isinstance(world, GaussianWorld):
            raise ValueError("Exact Jacobians need a synthetic world, encoder=orbit and dsreg.whiten=false")
        return world.jacobians(fit.z[:n_anchors]) @ encoder.rotation.T

    def history() -> list[Tensor]:
        return [whitener(past)(past) for past in torch.no_grad()(encoder.history)(fit.unlabelled())]

    def find_count() -> int:
        """As many as DSReg finds, but no fewer than there are factors, so that its mistake cannot harm a baseline."""
        if h.shape[1] <= world.n_latents:
            return h.shape[1]
        auto = {"_target_": "dsreg.experiments.methods.estimated.auto"}
        stage = {key: config[key] for key in SCENE} | auto
        return max(world.n_latents, cached("counts", stage, lambda: len(build(auto, evidence=evidence).matrix)))

    settings = config["dsreg"] | {"device": config["device"]}
    evidence = Evidence(
        h, fit.x, seed, settings, h_next, exact_jacobians, history, h_raw, fit.episode, fit.actions, find_count
    )
    return Scene(world, encoder, fit, test, evidence, embed(test), embed)


def prepare(config: Config, outcome: Outcome) -> Scene:
    """Collect the data and train the encoder, or take them from the cache."""
    config = substance(config)
    with outcome.timing("world"):
        world = build_world(config)
        fit, test = _splits(config, world)
        outcome.source = world.source
    with outcome.timing("encoder"):
        encoder = build_encoder(config, world, fit)
        if encoder.trainable:
            training = _train(config, world, encoder, fit)
            outcome.metrics["encoder"], outcome.curves = dict(training.metrics), training.curves
        return _scene(config, world, encoder.eval(), fit, test)


def _solution(config: Config, name: str, scene: Scene, groundwork: Trace, outcome: Outcome, resume: bool) -> Solution:
    def solve() -> dict[str, Any]:
        with outcome.timing(name):
            method = instantiate(config["methods"][name])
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
    outcome.rows = {"fit": len(scene.fit.x), "test": len(scene.test.x)}
    check_stages(config, Parts(scene.world, scene.fit, scene.encoder, config["dsreg"]))
    with outcome.timing("probes"):
        probes: list[Probe] = [build(probe, scene=scene) for probe in config["probes"].values()]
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
