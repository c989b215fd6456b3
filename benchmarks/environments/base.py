"""A simulator, driven from waypoint to waypoint, as a world."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from itertools import count, islice

import numpy as np
import torch
from torch import Tensor

from dsreg.benchmarks.actuated import Actuated
from dsreg.benchmarks.world import Cache, Split, World, standardisation, stream

SIZE = 64  # pixels along each side of a frame
ACTION_NOISE = 0.1  # standard deviation, on actions in [-1, 1]


def choose[Name, Option](setting: str, value: Name, options: Mapping[Name, Option]) -> Option:
    """The option that a benchmark's setting names."""
    if value not in options:
        raise ValueError(f"benchmark.{setting}={value} is unknown; choose from {', '.join(map(str, options))}")
    return options[value]


class Environment(World, Actuated):
    """Episodes of a scripted policy.

    A snapshot is a vector in the simulator's units. It starts with the state's `n_latents` entries, of which the
    first are the position that actions move. Episodes depend on the seed alone, so with a `cache` all cameras and
    other variants of an environment share one simulation.
    """

    episode_length: int
    stride: float  # the distance to a waypoint from which the policy acts at full strength
    patience: int  # steps after which a waypoint that has not been reached is given up

    def __init__(self, seed: int, action_noise: float, cache: Cache | None) -> None:
        super().__init__(seed)
        if action_noise < 0:
            raise ValueError(f"benchmark.action_noise is {action_noise}; a standard deviation cannot be negative")
        self.action_noise, self.cache = action_noise, cache

    @abstractmethod
    def reset(self, rng: np.random.Generator) -> None:
        """Start an episode."""

    @abstractmethod
    def step(self, action: np.ndarray) -> None:
        """Apply one action in [-1, 1]."""

    @abstractmethod
    def snapshot(self) -> np.ndarray: ...

    @abstractmethod
    def restore(self, snapshot: np.ndarray) -> None:
        """Resume from a snapshot."""

    @abstractmethod
    def route(self, snapshot: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
        """The next few waypoints."""

    @abstractmethod
    def render(self, snapshots: np.ndarray) -> np.ndarray:
        """(n, s) snapshots to (n, 64, 64, C) uint8 frames."""

    def posed(self, snapshots: np.ndarray, states: np.ndarray) -> np.ndarray:
        """The (n, s) snapshots, changed to show the (n, d) states."""
        return np.concatenate([states, snapshots[:, self.n_latents :]], axis=1)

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
            action = (offset / max(distance, 1) + rng.normal(0, self.action_noise, len(offset))).clip(-1, 1)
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
        return self.cache("episodes", key | {"noise": self.action_noise}, make) if self.cache else make()

    def sample(self) -> Split:
        snapshots, actions, episodes = self.simulate(1, "fit")
        return Split(
            *map(torch.from_numpy, (snapshots[:, : self.n_latents], self.render(snapshots), actions, episodes))
        )

    def splits(self, n_fit: int, n_test: int) -> tuple[Split, Split]:
        """Both are standardised with the fit split's mean and standard deviation."""
        logs = self._log(n_fit, "fit"), self._log(n_test, "test")
        remedy = f"raise samples.fit to cover several episodes of {self.episode_length}"
        mean, sd = standardisation(logs[0][0][:, : self.n_latents], self.factor_names, remedy)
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

    def episodes(self, fit: Split, test: Split) -> tuple[Split, Split]:
        return fit, test

    def _standardisation(self, split: Split) -> tuple[Tensor, Tensor, Tensor]:
        """A split's snapshots, and the (mean, sd) that turned their states into its latents."""
        assert split.snapshot is not None
        states, z = split.snapshot[:, : self.n_latents], split.z.double()
        sd = states.std(0) / z.std(0)
        return split.snapshot, states.mean(0) - sd * z.mean(0), sd

    def execute(self, split: Split, rows: Tensor, plans: Tensor) -> Tensor:
        snapshots, mean, sd = self._standardisation(split)
        ends = []
        for snapshot, plan in zip(snapshots[rows].numpy(), plans.numpy(), strict=True):
            self.restore(snapshot)
            for action in plan:
                self.step(action)
            ends.append(self.snapshot()[: self.n_latents])
        return ((torch.from_numpy(np.array(ends)) - mean) / sd).float()

    def altered(self, split: Split, rows: Tensor, z: Tensor) -> Split:
        snapshots, mean, sd = self._standardisation(split)
        snapshots = torch.from_numpy(self.posed(snapshots[rows].numpy(), (mean + sd * z).numpy()))
        return Split(z, torch.from_numpy(self.render(snapshots.numpy())), snapshot=snapshots)
