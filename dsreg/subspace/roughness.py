"""How much each direction w of h changes between rows that are close in the world: wᵀRw, for a (d, d) matrix R."""

import torch
from torch import Tensor

from dsreg.core.products import cross
from dsreg.core.thresholds import HORIZON
from dsreg.inputs.episodes import Recording
from dsreg.jacobians.neighbours import nearest
from dsreg.jacobians.polynomial import least_squares

MAX_ANCHORS, ANCHORS_PER_DIRECTION, N_NEIGHBOURS = 4096, 64, 8


def _commands(recording: Recording, actions: Tensor, lag: int) -> Tensor:
    """What could drive each change over `lag` steps, centred.

    The actions' sum does if they are velocities. The last and the one before the first do if they are positions.
    """
    starts = recording.starts(lag)
    totals = actions.double().cumsum(0)
    last = starts + lag - 1
    summed = (totals[last] - totals[starts]).float() + actions[starts]
    commands = torch.cat([summed, actions[last], actions[starts - 1]], 1)
    return commands - commands.mean(0)


def across_time(recording: Recording) -> Tensor:
    """The changes over 1, 2, 4, … steps, less what the actions explain."""
    total = recording.h.new_zeros((), dtype=torch.float64)
    for lag in (2**power for power in range(HORIZON.bit_length())):
        if not len(steps := recording.steps(lag)):
            break
        squares = cross(steps, steps)
        if recording.actions is not None:
            commands = _commands(recording, recording.actions, lag)
            moments = cross(commands, steps)
            squares -= moments.T @ least_squares(cross(commands, commands), moments)
        total = total + squares.double() / len(recording.h)
    return total


def across_neighbours(h: Tensor, place: Tensor) -> Tensor:
    """Without an order in time: the differences to the rows of the other half that are nearest in `place` (n, q)."""
    total = h.new_zeros((), dtype=torch.float64)
    anchors = slice(None, None, -(-len(h) // min(MAX_ANCHORS, ANCHORS_PER_DIRECTION * h.shape[1])))
    halves = list(zip(h.tensor_split(2), place.tensor_split(2), strict=True))
    for (own, here), (other, there) in (halves, halves[::-1]):
        for rows in nearest(there, here[anchors], min(N_NEIGHBOURS, len(there))).T:
            differences = other.index_select(0, rows).sub_(own[anchors])
            total = total + cross(differences, differences).double() / len(rows)
    return total
