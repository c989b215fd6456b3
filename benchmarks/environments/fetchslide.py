"""FetchSlide: a robot arm that strikes a puck on a slippery table. The scene is gymnasium-robotics', on MuJoCo."""

from importlib.metadata import distribution
from itertools import product

import mujoco
import numpy as np

from dsreg.benchmarks.environments.base import ACTION_NOISE, SIZE, Environment, choose
from dsreg.benchmarks.environments.raycast import Camera, Solid
from dsreg.benchmarks.world import Cache

SCENE = "gymnasium_robotics/envs/assets/fetch/slide.xml"
SUBSTEPS = 20  # of 2 ms, in one step
DOWN = np.array([1.0, 0.0, 1.0, 0.0])  # the gripper's orientation, as a quaternion that MuJoCo normalises
# The workspace, in metres: a square of the table within the arm's reach, and the gripper's heights above it.
LOW, HIGH = np.array([0.8, 0.55, 0.42]), np.array([1.2, 0.95, 0.6])
MIDDLE = np.array([1.0, 0.75, 0.45])
CAMERAS = {
    "top": Camera(MIDDLE, distance=2.0, azimuth=180, elevation=-90, fovy=18),
    "front": Camera(MIDDLE, distance=2.0, azimuth=180, elevation=-35, fovy=18),
    "oblique": Camera(MIDDLE, distance=2.0, azimuth=135, elevation=-35, fovy=18),
    "stock": Camera(np.array([1.3, 0.75, 0.55]), distance=2.5, azimuth=132, elevation=-14, fovy=45),
}
SKY = (115, 220, 146)
GRIPPER, PUCK, JOINTS, VELOCITIES = slice(0, 3), slice(3, 5), slice(5, 27), slice(27, None)  # of a snapshot
ARM = slice(6, 13)  # of the joints: from the shoulder to the wrist


def scene() -> tuple[mujoco.MjModel, mujoco.MjData]:
    """The model, and the state that episodes start from: the arm has settled with its gripper on the table."""
    model = mujoco.MjModel.from_xml_path(str(distribution("gymnasium-robotics").locate_file(SCENE)))
    model.eq_data[0, :7] = 0, 0, 0, 0, 0, 0, 1  # the weld holds the gripper at the motion-capture marker
    data = mujoco.MjData(model)
    data.joint("robot0:slide0").qpos, data.joint("robot0:slide1").qpos = 0.05, 0.48
    data.joint("object0:joint").qpos[:3] = 1.7, 1.1, 0.41
    mujoco.mj_forward(model, data)
    data.mocap_pos[0], data.mocap_quat[0] = np.add(data.site("robot0:grip").xpos, (-0.498, 0.005, -0.451)), DOWN
    mujoco.mj_step(model, data, 10 * SUBSTEPS)
    return model, data


def solid(model: mujoco.MjModel, index: int) -> Solid:
    """A geom as MuJoCo collides with it: a mesh stands for its convex hull."""
    geom = model.geom(index)
    corners = np.array(list(product([-1, 1], repeat=3)))
    match mujoco.mjtGeom(geom.type.item()):
        case mujoco.mjtGeom.mjGEOM_MESH:
            mesh = model.mesh(geom.dataid.item())
            points = model.mesh_vert[mesh.vertadr.item() :][: mesh.vertnum.item()].astype(float)
        case mujoco.mjtGeom.mjGEOM_CYLINDER:
            turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)
            points = np.array([[np.cos(t), np.sin(t), end] for t in turns for end in (-1, 1)]) * geom.size[[0, 0, 1]]
        case mujoco.mjtGeom.mjGEOM_PLANE:
            points = corners * [*geom.size[:2], 1e-3]
        case _:
            points = corners * geom.size
    # MuJoCo's rule: the material gives the colour, unless the geom has one other than the default grey.
    rgba = model.mat_rgba[geom.matid.item()] if (geom.rgba[:3] == 0.5).all() else geom.rgba
    return Solid.around(points, rgba[:3])


class FetchSlide(Environment):
    """The policy sends the gripper to the puck or to a random point of the workspace, with equal chance.

    The puck starts anywhere in the workspace, and the episode ends when it slides out.
    """

    n_latents = 5
    factor_names = ("gripper x", "gripper y", "gripper z", "puck x", "puck y")
    slow = True
    episode_length = 30
    stride = 0.05
    patience = 12

    def __init__(
        self, seed: int, camera: str = "top", action_noise: float = ACTION_NOISE, cache: Cache | None = None
    ) -> None:
        super().__init__(seed, action_noise, cache)
        self.camera = choose("camera", camera, CAMERAS)
        self.model, self.start = scene()
        self.data = mujoco.MjData(self.model)

    def reset(self, rng: np.random.Generator) -> None:
        gripper = self.start.site("robot0:grip").xpos[:2]
        while np.linalg.norm((puck := rng.uniform(LOW[:2], HIGH[:2])) - gripper) < 0.05:
            pass
        self.place(puck)

    def place(self, puck: np.ndarray) -> None:
        """Start an episode with the puck there."""
        mujoco.mj_resetData(self.model, self.data)
        self.data.qpos, self.data.qvel = self.start.qpos, self.start.qvel
        self.data.joint("object0:joint").qpos[:2] = puck
        mujoco.mj_forward(self.model, self.data)

    def step(self, action: np.ndarray) -> None:
        data, hand = self.data, self.data.body("robot0:gripper_link")
        data.mocap_pos[0], data.mocap_quat[0] = hand.xpos + self.stride * action, hand.xquat + DOWN
        mujoco.mj_step(self.model, data, SUBSTEPS)
        for side in "lr":  # FetchSlide keeps the fingers shut
            data.joint(f"robot0:{side}_gripper_finger_joint").qpos = 0
        mujoco.mj_forward(self.model, data)

    def snapshot(self) -> np.ndarray:
        data = self.data
        return np.concatenate([data.site("robot0:grip").xpos, data.site("object0").xpos[:2], data.qpos, data.qvel])

    def restore(self, snapshot: np.ndarray) -> None:
        mujoco.mj_resetData(self.model, self.data)
        self.data.qpos, self.data.qvel = snapshot[JOINTS], snapshot[VELOCITIES]
        mujoco.mj_forward(self.model, self.data)

    def posed(self, snapshots: np.ndarray, states: np.ndarray) -> np.ndarray:
        """The arm reaches for the gripper's new place by damped least squares, without turning the gripper."""
        model, data, grip = self.model, self.data, self.data.site("robot0:grip")
        posed, jacobian = super().posed(snapshots, states), np.empty((6, model.nv))
        for snapshot in posed:
            data.qpos = snapshot[JOINTS]
            data.joint("object0:joint").qpos[:2] = snapshot[PUCK]
            for _ in range(100):
                mujoco.mj_kinematics(model, data)
                miss = snapshot[GRIPPER] - grip.xpos
                if miss @ miss < 1e-8:
                    break
                mujoco.mj_comPos(model, data)
                mujoco.mj_jacSite(model, data, jacobian[:3], jacobian[3:], grip.id)
                arm = jacobian[:, ARM]
                move = np.r_[miss.clip(-self.stride, self.stride), 0, 0, 0]
                data.qpos[ARM] += arm.T @ np.linalg.solve(arm @ arm.T + 1e-3 * np.eye(6), move)
            snapshot[JOINTS] = data.qpos
        return posed

    def in_play(self, snapshot: np.ndarray) -> bool:
        return bool(((LOW[:2] <= snapshot[PUCK]) & (snapshot[PUCK] <= HIGH[:2])).all())

    def route(self, snapshot: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
        if rng.random() < 0.5:
            return [np.append(snapshot[PUCK] + rng.normal(0, 0.02, 2), LOW[2])]
        return [rng.uniform(LOW, HIGH)]

    def render(self, snapshots: np.ndarray) -> np.ndarray:
        model, data = self.model, mujoco.MjData(self.model)
        positions, rotations = np.empty((model.ngeom, len(snapshots), 3)), np.empty((model.ngeom, len(snapshots), 3, 3))
        for i, snapshot in enumerate(snapshots):
            data.qpos[:] = snapshot[JOINTS]
            mujoco.mj_kinematics(model, data)
            positions[:, i], rotations[:, i] = data.geom_xpos, data.geom_xmat.reshape(-1, 3, 3)
        # The arm's bodies have consecutive numbers. The motion-capture marker, which has no material, is not drawn.
        arm = range(model.body("robot0:shoulder_pan_link").id, model.body("robot0:l_gripper_finger_link").id + 1)
        moves = np.isin(model.geom_bodyid, [*arm, model.body("object0").id])
        drawn = model.geom_matid >= 0

        frames, nearness = np.full((1, SIZE, SIZE, 3), SKY, np.uint8), np.zeros((1, SIZE, SIZE), np.float32)
        for geom in np.flatnonzero(drawn & ~moves).tolist():
            self.camera.draw(frames, nearness, solid(model, geom), positions[geom, :1], rotations[geom, :1])
        frames, nearness = frames.repeat(len(snapshots), axis=0), nearness.repeat(len(snapshots), axis=0)
        for geom in np.flatnonzero(drawn & moves).tolist():
            self.camera.draw(frames, nearness, solid(model, geom), positions[geom], rotations[geom])
        return frames
