"""PushT: a round agent that pushes a T-shaped block, on pymunk, with the physics and colours of gym-pusht."""

from itertools import pairwise
from typing import Any

import gymnasium
import numpy as np
import pymunk
from pymunk import Vec2d

from dsreg.benchmarks.environments.base import ACTION_NOISE, Environment, choose
from dsreg.benchmarks.environments.canvas import Canvas, Layer
from dsreg.benchmarks.world import Cache

SIDE = 512.0
POSE = ("agent x", "agent y", "block x", "block y", "block angle")
STATES = {"pose": POSE, "full": (*POSE, "agent velocity x", "agent velocity y")}
# Where things stand in a snapshot. The block's position is its centre of gravity.
AGENT, BLOCK, ANGLE, AGENT_VELOCITY, BLOCK_VELOCITY, SPIN = slice(0, 2), slice(2, 4), 4, slice(5, 7), slice(7, 9), 9
BLOCK_POSE, CURRENT_POSE, PREVIOUS_POSE = slice(2, 5), slice(0, 5), slice(10, 15)

STIFFNESS, DAMPING, TICK, TICKS = 100, 20, 0.01, 10  # the agent's PD controller; a step is ten ticks of 0.01 s
RADIUS = 15  # of the agent
WALLS = [(5, 506), (5, 5), (506, 5), (506, 506), (5, 506)]
TEE = np.array([[-60, -45, 60, -15], [-15, -15, 15, 75]])  # two (left, top, right, bottom) about the centre of gravity
CENTRE = Vec2d(0, 45)  # of gravity, from the body's origin
GOAL_POSE = np.array([256 - 45 * np.sqrt(0.5), 256 + 45 * np.sqrt(0.5), np.pi / 4])
SOLVED = 0.95  # the share of the block that must lie on the goal
GROW = np.array([-2, -2, 2, 2])
GREY, GREEN, SLATE, LIGHT_SLATE = (211, 211, 211), (144, 238, 144), (119, 136, 153), (143, 163, 184)
BLUE, LIGHT_BLUE = (65, 105, 225), (78, 126, 255)


class PushTEnv(gymnasium.Env):
    """Observations are poses, and an action is the point that the agent's controller heads for.

    The reward grows with the share of the block that lies on the goal, and is 1 from 95%, which ends the episode.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, camera: str = "top") -> None:
        self.render_mode = render_mode
        self.canvas = Canvas(SIDE, camera)
        # Walls stop neither the agent's overshoot nor a block that it squeezes through them.
        reach = np.array([*[2 * SIDE] * 4, np.pi])
        self.observation_space = gymnasium.spaces.Box(-reach, reach, dtype=np.float64)
        self.action_space = gymnasium.spaces.Box(0, SIDE, (2,), np.float32)

    def build(self) -> None:
        """A new space, which remembers no contact."""
        self.space = pymunk.Space()
        self.space.damping = 0  # the block stops when it is no longer pushed
        self.space.add(*(pymunk.Segment(self.space.static_body, a, b, 2) for a, b in pairwise(WALLS)))
        self.agent = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        self.space.add(self.agent, pymunk.Circle(self.agent, RADIUS))
        parts = [[(x0, y1), (x1, y1), (x1, y0), (x0, y0)] for x0, y0, x1, y1 in (TEE + np.tile(CENTRE, 2)).tolist()]
        self.block = pymunk.Body(1, 2 * pymunk.moment_for_poly(1, parts[0]))  # gym-pusht counts the bar twice
        self.block.center_of_gravity = CENTRE
        self.space.add(self.block, *(pymunk.Poly(self.block, part) for part in parts))

    def pose(self) -> np.ndarray:
        angle = (self.block.angle + np.pi) % (2 * np.pi) - np.pi
        return np.array([*self.agent.position, *self.block.local_to_world(CENTRE), angle])

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self.build()
        self.agent.position = Vec2d(*self.np_random.integers(50, 450, 2).tolist())
        self.block.position = Vec2d(*self.np_random.integers(100, 400, 2).tolist())
        self.block.angle = self.np_random.uniform(-np.pi, np.pi)
        self.space.step(TICK)
        return self.pose(), {}

    def move(self, target: np.ndarray) -> None:
        """A step without its reward, which costs more than the physics."""
        # As complex numbers, whose arithmetic is many times faster than pymunk's vectors'. Nothing pushes the agent.
        goal, velocity = complex(*target.clip(0, SIDE)), complex(*self.agent.velocity)
        for _ in range(TICKS):
            velocity += (STIFFNESS * (goal - complex(*self.agent.position)) - DAMPING * velocity) * TICK
            self.agent.velocity = velocity.real, velocity.imag
            self.space.step(TICK)

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, bool, bool, dict]:
        self.move(np.asarray(action))
        pose, canvas = self.pose(), self.canvas
        # Points of the plane as complex numbers, seen from the block and from the goal.
        seen = [(canvas.x - x + 1j * (canvas.y - y)) / np.exp(1j * turn) for x, y, turn in (pose[2:], GOAL_POSE)]
        block, goal = (self._tee(points.real, points.imag) for points in seen)
        covered = float(np.minimum(block, goal).sum() / goal.sum())
        return pose, min(covered / SOLVED, 1.0), covered > SOLVED, False, {}

    def _tee(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.add(*(self.canvas.box(x, y, *part) for part in TEE.tolist()))

    def draw(self, poses: np.ndarray) -> np.ndarray:
        """(n, 5) poses to (n, 64, 64, 3) frames."""
        canvas = self.canvas

        def block(x: np.ndarray, y: np.ndarray) -> list[Layer]:
            outline = [(canvas.box(x, y, *part), SLATE) for part in (TEE + GROW).tolist()]
            return outline + [(canvas.box(x, y, *part), LIGHT_SLATE) for part in (TEE - GROW).tolist()]

        def agent(x: np.ndarray, y: np.ndarray) -> list[Layer]:
            return [(canvas.disc(x, y, RADIUS), BLUE), (canvas.disc(x, y, RADIUS - 4), LIGHT_BLUE)]

        walls = canvas.box(canvas.x, canvas.y, 4, 4, 509, 509) - canvas.box(canvas.x, canvas.y, 8, 8, 505, 505)
        background = canvas.frames(1, [(walls, GREY)])
        canvas.stamp(background, GOAL_POSE[None], 80, lambda x, y: [(self._tee(x, y), GREEN)])
        frames = background.repeat(len(poses), axis=0)
        canvas.stamp(frames, poses[:, AGENT], RADIUS, agent)
        canvas.stamp(frames, poses[:, BLOCK_POSE], 80, block)
        return frames

    def render(self) -> Any:
        return self.draw(self.pose()[None])[0] if self.render_mode else None


class PushT(Environment):
    """The policy heads for the block or for a random point, with equal chance.

    An action sets the target of the agent's controller, relative to the agent. `state` is "pose", or "full" with the
    agent's velocity. With `frames=2` an observation has six channels: the previous frame, then the current one.
    """

    episode_length = 40
    stride = 60.0
    patience = 12

    def __init__(
        self,
        seed: int,
        state: str = "pose",
        frames: int = 1,
        camera: str = "top",
        action_noise: float = ACTION_NOISE,
        cache: Cache | None = None,
    ) -> None:
        super().__init__(seed, action_noise, cache)
        self.names = choose("state", state, STATES)
        self.n_latents = len(self.names)
        self.shown = choose("frames", frames, {1: [CURRENT_POSE], 2: [PREVIOUS_POSE, CURRENT_POSE]})
        self.env = PushTEnv(camera=camera)

    @property
    def factor_names(self) -> tuple[str, ...]:
        return self.names

    def reset(self, rng: np.random.Generator) -> None:
        self.previous, _ = self.env.reset(seed=int(rng.integers(2**32)))

    def step(self, action: np.ndarray) -> None:
        self.previous = self.env.pose()
        self.env.move(self.previous[AGENT] + self.stride * action)

    def snapshot(self) -> np.ndarray:
        agent, block = self.env.agent, self.env.block
        return np.concatenate(
            [self.env.pose(), (*agent.velocity, *block.velocity, block.angular_velocity), self.previous]
        )

    def restore(self, snapshot: np.ndarray) -> None:
        self.env.build()
        values, agent, block = snapshot.tolist(), self.env.agent, self.env.block
        agent.position, agent.velocity = values[AGENT], values[AGENT_VELOCITY]
        block.angle = values[ANGLE]
        block.position = values[BLOCK] - CENTRE.rotated(block.angle)
        block.velocity, block.angular_velocity = values[BLOCK_VELOCITY], values[SPIN]
        self.previous = snapshot[PREVIOUS_POSE]

    def route(self, snapshot: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
        if rng.random() < 0.5:
            return [(snapshot[BLOCK] + rng.normal(0, 30, 2)).clip(30, SIDE - 30)]
        return [rng.uniform(30, SIDE - 30, 2)]

    def render(self, snapshots: np.ndarray) -> np.ndarray:
        frames = [self.env.draw(snapshots[:, pose]) for pose in self.shown]
        return frames[0] if len(frames) == 1 else np.concatenate(frames, axis=-1)
