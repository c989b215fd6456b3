"""PushT: a round agent that pushes a T-shaped block, simulated by gym-pusht."""

import os
import sys
from functools import cached_property
from types import ModuleType
from typing import Any
from unittest import mock

import numpy as np
import torch
from pymunk import Vec2d
from torch import Tensor

from dsreg.benchmarks.actuated import Actuated
from dsreg.benchmarks.environments.base import Cache, Environment, choose
from dsreg.benchmarks.environments.canvas import Canvas, Layer
from dsreg.benchmarks.world import Split

SIDE = 512.0
POSE = ("agent x", "agent y", "block x", "block y", "block angle")
STATES = {"pose": POSE, "full": (*POSE, "agent velocity x", "agent velocity y")}
# Where things stand in a snapshot. The block's position is its centre of gravity.
AGENT, BLOCK, ANGLE, AGENT_VELOCITY, BLOCK_VELOCITY, SPIN = slice(0, 2), slice(2, 4), 4, slice(5, 7), slice(7, 9), 9
BLOCK_POSE, CURRENT_POSE, PREVIOUS_POSE = slice(2, 5), slice(0, 5), slice(10, 15)

# gym-pusht's picture. The T is two (left, top, right, bottom) rectangles about its centre of gravity.
TEE = np.array([[-60, -45, 60, -15], [-15, -15, 15, 75]])
GROW = np.array([-2, -2, 2, 2])
GOAL_POSE = np.array([256 - 45 * np.sqrt(0.5), 256 + 45 * np.sqrt(0.5), np.pi / 4])
GREY, GREEN, SLATE, LIGHT_SLATE = (211, 211, 211), (144, 238, 144), (119, 136, 153), (143, 163, 184)
BLUE, LIGHT_BLUE = (65, 105, 225), (78, 126, 255)


def make_env() -> Any:
    """gym-pusht's environment, for its physics alone."""
    # It imports OpenCV, whose wheel needs the system's libGL, only to resize pictures that we never ask for.
    placeholder = ModuleType("cv2")
    sys.modules.setdefault("cv2", placeholder)
    try:
        with mock.patch.dict(os.environ, PYGAME_HIDE_SUPPORT_PROMPT="1"):
            from gym_pusht.envs import PushTEnv
    finally:
        if sys.modules["cv2"] is placeholder:
            del sys.modules["cv2"]

    class Unrewarded(PushTEnv):
        def _get_coverage(self) -> float:
            return 0.0  # nothing reads the reward, and its polygon intersection costs more than the physics

    return Unrewarded(obs_type="state")


class PushT(Environment, Actuated):
    """The policy heads for the block or for a random point, with equal chance.

    An action sets the target of the agent's controller, relative to the agent. `state` is "pose", or "full" with the
    agent's velocity. With `frames=2` an observation has six channels: the previous frame, then the current one.
    """

    episode_length = 40
    stride = 60.0
    patience = 12

    def __init__(
        self, seed: int, state: str = "pose", frames: int = 1, camera: str = "top", cache: Cache | None = None
    ) -> None:
        super().__init__(seed, cache)
        self.names = choose("state", state, STATES)
        self.n_latents = len(self.names)
        self.shown = choose("frames", frames, {1: [CURRENT_POSE], 2: [PREVIOUS_POSE, CURRENT_POSE]})
        self.canvas = Canvas(SIDE, camera)

    @property
    def factor_names(self) -> tuple[str, ...]:
        return self.names

    @cached_property
    def env(self) -> Any:
        return make_env()

    def _pose(self) -> tuple[float, ...]:
        block = self.env.block
        angle = (block.angle + np.pi) % (2 * np.pi) - np.pi
        return (*self.env.agent.position, *block.local_to_world(block.center_of_gravity), angle)

    def reset(self, rng: np.random.Generator) -> None:
        self.env.reset(seed=int(rng.integers(2**32)))
        self.previous = self._pose()

    def step(self, action: np.ndarray) -> None:
        self.previous = self._pose()
        target = (self.previous[AGENT] + self.stride * action).clip(0, SIDE)
        self.env.step(Vec2d(*target.tolist()))

    def snapshot(self) -> np.ndarray:
        block = self.env.block
        return np.array(
            [*self._pose(), *self.env.agent.velocity, *block.velocity, block.angular_velocity, *self.previous]
        )

    def restore(self, snapshot: np.ndarray) -> None:
        """Resume from a snapshot. gym-pusht's own `reset_to_state` turns the block after placing it, which moves it."""
        self.env._setup()
        values, agent, block = snapshot.tolist(), self.env.agent, self.env.block
        agent.position, agent.velocity = values[AGENT], values[AGENT_VELOCITY]
        block.angle = values[ANGLE]
        block.position = values[BLOCK] - block.center_of_gravity.rotated(block.angle)
        block.velocity, block.angular_velocity = values[BLOCK_VELOCITY], values[SPIN]
        self.previous = tuple(values[PREVIOUS_POSE])

    def route(self, snapshot: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
        if rng.random() < 0.5:
            return [(snapshot[BLOCK] + rng.normal(0, 30, 2)).clip(30, SIDE - 30)]
        return [rng.uniform(30, SIDE - 30, 2)]

    def _draw(self, poses: np.ndarray) -> np.ndarray:
        canvas = self.canvas

        def goal(x: np.ndarray, y: np.ndarray) -> list[Layer]:
            return [(np.add(*(canvas.box(x, y, *part) for part in TEE.tolist())), GREEN)]

        def block(x: np.ndarray, y: np.ndarray) -> list[Layer]:
            outline = [(canvas.box(x, y, *part), SLATE) for part in (TEE + GROW).tolist()]
            return outline + [(canvas.box(x, y, *part), LIGHT_SLATE) for part in (TEE - GROW).tolist()]

        def agent(x: np.ndarray, y: np.ndarray) -> list[Layer]:
            return [(canvas.disc(x, y, 15), BLUE), (canvas.disc(x, y, 11), LIGHT_BLUE)]

        walls = canvas.box(canvas.x, canvas.y, 4, 4, 509, 509) - canvas.box(canvas.x, canvas.y, 8, 8, 505, 505)
        background = canvas.frames(1, [(walls, GREY)])
        canvas.stamp(background, GOAL_POSE[None], 80, goal)
        frames = background.repeat(len(poses), axis=0)
        canvas.stamp(frames, poses[:, AGENT], 15, agent)
        canvas.stamp(frames, poses[:, BLOCK_POSE], 80, block)
        return frames

    def render(self, snapshots: np.ndarray) -> np.ndarray:
        frames = [self._draw(snapshots[:, pose]) for pose in self.shown]
        return frames[0] if len(frames) == 1 else np.concatenate(frames, axis=-1)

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
        snapshots = torch.cat([mean + sd * z, snapshots[rows, self.n_latents :]], dim=1)
        return Split(z, torch.from_numpy(self.render(snapshots.numpy())), snapshot=snapshots)
