"""TwoRoom: a dot that moves between two rooms through a door."""

from typing import Any

import gymnasium
import numpy as np

from dsreg.benchmarks.environments.base import ACTION_NOISE, Environment
from dsreg.benchmarks.environments.canvas import Canvas
from dsreg.benchmarks.world import Cache

SIDE = 224.0
LOW, HIGH = 21.0, 203.0  # limits of the agent's centre
SPEED = 5.0
RADIUS = 7.0  # of the agent against the walls, and the standard deviation of its dot
WALL_X, WALL_HALF_WIDTH = 112.0, 5.0
DOOR_Y, DOOR_HALF_WIDTH = 49.0, 14.0
GOAL_RADIUS = 16.0
BLACK, RED = (0, 0, 0), (255, 0, 0)


def is_free(position: np.ndarray) -> bool:
    """Whether the agent fits there without touching the dividing wall."""
    x, y = position
    return bool(abs(x - WALL_X) >= WALL_HALF_WIDTH + RADIUS or abs(y - DOOR_Y) <= DOOR_HALF_WIDTH - RADIUS)


def free_position(rng: np.random.Generator) -> np.ndarray:
    while not is_free(position := rng.uniform(LOW, HIGH, 2)):
        pass
    return position


class TwoRoomEnv(gymnasium.Env):
    """Observations are the positions of the agent and of a goal, which is not drawn. Reaching it gives reward 1."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, camera: str = "top") -> None:
        self.render_mode = render_mode
        self.canvas = Canvas(SIDE, camera)
        self.observation_space = gymnasium.spaces.Box(LOW, HIGH, (4,), np.float64)
        self.action_space = gymnasium.spaces.Box(-1, 1, (2,), np.float32)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[np.ndarray, dict]:
        super().reset(seed=seed)
        self.position, self.goal = free_position(self.np_random), free_position(self.np_random)
        return np.concatenate([self.position, self.goal]), {}

    def move(self, action: np.ndarray) -> None:
        # One axis at a time, so that the agent slides along a wall instead of sticking to it.
        for axis, move in enumerate(SPEED * np.clip(action, -1, 1)):
            moved = self.position.copy()
            moved[axis] = min(max(moved[axis] + move, LOW), HIGH)
            if is_free(moved):
                self.position = moved

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, bool, bool, dict]:
        self.move(action)
        arrived = bool(np.hypot(*(self.position - self.goal)) < GOAL_RADIUS)
        return np.concatenate([self.position, self.goal]), float(arrived), arrived, False, {}

    def draw(self, positions: np.ndarray) -> np.ndarray:
        """(n, 2) positions of the agent to (n, 64, 64, 3) frames."""
        canvas, near, far = self.canvas, LOW - RADIUS, HIGH + RADIUS
        left, right = WALL_X - WALL_HALF_WIDTH, WALL_X + WALL_HALF_WIDTH
        walls = (
            1 - canvas.box(canvas.x, canvas.y, near, near, far, far),
            canvas.box(canvas.x, canvas.y, left, 0, right, DOOR_Y - DOOR_HALF_WIDTH),
            canvas.box(canvas.x, canvas.y, left, DOOR_Y + DOOR_HALF_WIDTH, right, SIDE),
        )
        frames = canvas.frames(len(positions), [(wall, BLACK) for wall in walls])
        canvas.stamp(frames, positions, 3.5 * RADIUS, lambda x, y: [(np.exp(-(x * x + y * y) / (2 * RADIUS**2)), RED)])
        return frames

    def render(self) -> Any:
        return self.draw(self.position[None])[0] if self.render_mode else None


class TwoRoom(Environment):
    """The policy heads for uniformly random points, through the door when one lies in the other room."""

    n_latents = 2
    factor_names = ("agent x", "agent y")
    episode_length = 100
    stride = SPEED
    patience = 50

    def __init__(
        self, seed: int, camera: str = "top", action_noise: float = ACTION_NOISE, cache: Cache | None = None
    ) -> None:
        super().__init__(seed, action_noise, cache)
        self.env = TwoRoomEnv(camera=camera)

    def reset(self, rng: np.random.Generator) -> None:
        self.env.reset(seed=int(rng.integers(2**32)))

    def step(self, action: np.ndarray) -> None:
        self.env.move(action)

    def snapshot(self) -> np.ndarray:
        return self.env.position

    def restore(self, snapshot: np.ndarray) -> None:
        self.env.position = snapshot

    def route(self, snapshot: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
        target = free_position(rng)
        side = np.sign(snapshot[0] - WALL_X)
        if np.sign(target[0] - WALL_X) == side:
            return [target]
        doorstep = side * (WALL_HALF_WIDTH + RADIUS + SPEED)
        return [np.array([WALL_X + doorstep, DOOR_Y]), np.array([WALL_X - doorstep, DOOR_Y]), target]

    def render(self, snapshots: np.ndarray) -> np.ndarray:
        return self.env.draw(snapshots)
