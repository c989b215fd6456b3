"""A simulator, driven from waypoint to waypoint, as a world."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from itertools import count, islice
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from dsreg.benchmarks.world import Split, World, stream

SIZE = 64  # pixels along each side of a frame
ACTION_NOISE = 0.1  # standard deviation, on actions in [-1, 1]

# (kind, key, make) ↦ make(), or what it gave before for that key.
Cache = Callable[[str, Any, Callable[[], Any]], Any]
Name = TypeVar("Name")
Option = TypeVar("Option")


def choose[Name, Option](setting: str, value: Name, options: Mapping[Name, Option]) -> Option:
    """The option that a benchmark's setting names."""
    if value not in options:
        raise ValueError(f"benchmark.{setting}={value} is unknown; choose from {', '.join(map(str, options))}")
    return options[value]


class Environment(World):
    """Episodes of a scripted policy.

    A snapshot is a vector in the simulator's units. It starts with the state's `n_latents` entries, of which the
    first are the position that actions move. Episodes depend on the seed alone, so with a `cache` all cameras and
    other variants of an environment share one simulation.
    """

    episode_length: int
    stride: float  # the distance to a waypoint from which the policy acts at full strength
    patience: int  # steps after which a waypoint that has not been reached is given up

    def __init__(self, seed: int, cache: Cache | None) -> None:
        super().__init__(seed)
        self.cache = cache

    @abstractmethod
    def reset(self, rng: np.random.Generator) -> None:
        """Start an episode."""

    @abstractmethod
    def step(self, action: np.ndarray) -> None:
        """Apply one action in [-1, 1]."""

    @abstractmethod
    def snapshot(self) -> np.ndarray: ...

    @abstractmethod
    def route(self, snapshot: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
        """The next few waypoints."""

    @abstractmethod
    def render(self, snapshots: np.ndarray) -> np.ndarray:
        """(n, s) snapshots to (n, 64, 64, C) uint8 frames."""

    def in_play(self, snapshot: np.ndarray) -> bool:
        """An episode ends at the first snapshot that is not in play."""
        return True

    def _episode(self, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        self.reset(rng)
        route: list[np.ndarray] = []
        waited = 0
        for _ in range(self.episode_length):
            snapshot = self.snapshot()
            if not self.in_play(snapshot):
                return
            route = route or self.route(snapshot, rng)
            offset = (route[0] - snapshot[: len(route[0])]) / self.stride
            distance = np.sqrt(offset @ offset)
            action = (offset / max(distance, 1) + rng.normal(0, ACTION_NOISE, len(offset))).clip(-1, 1)
            yield snapshot, action
            self.step(action)
            waited += 1
            if distance < 1 or waited == self.patience:
                route, waited = route[1:], 0

    def simulate(self, n: int, purpose: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """n steps of fresh episodes: (n, s) snapshots, the (n, a) actions taken from them, and (n,) episode numbers."""
        rng = np.random.default_rng(stream(self.seed, purpose).initial_seed())
        steps = ((*step, episode) for episode in count() for step in self._episode(rng))
        snapshots, actions, episodes = map(np.array, zip(*islice(steps, n), strict=True))
        return snapshots, actions, episodes

    def _log(self, n: int, purpose: str) -> list[Tensor]:
        def make() -> list[Tensor]:
            return [torch.from_numpy(array) for array in self.simulate(n, purpose)]

        kind = type(self)
        key = {"_target_": f"{kind.__module__}.{kind.__name__}", "seed": self.seed, "n": n, "purpose": purpose}
        return self.cache("episodes", key, make) if self.cache else make()

    def splits(self, n_fit: int, n_test: int) -> tuple[Split, Split]:
        """Both are standardised with the fit split's mean and standard deviation."""
        logs = self._log(n_fit, "fit"), self._log(n_test, "test")
        states = logs[0][0][:, : self.n_latents]
        mean, sd = states.mean(0), states.std(0, correction=0)
        if (sd < 1e-6).any():
            raise ValueError(
                f"{self.factor_names[int(sd.argmin())]} never changes in {n_fit} steps; raise samples.fit to "
                f"cover several episodes of {self.episode_length}"
            )
        fit, test = (
            Split(
                z=((snapshots[:, : self.n_latents] - mean) / sd).float(),
                x=torch.from_numpy(self.render(snapshots.numpy())),
                actions=actions.float(),
                episode=episodes,
                snapshot=snapshots,
            )
            for snapshots, actions, episodes in logs
        )
        return fit, test
