"""Checks of shapes and sizes, made before any data are read."""

import torch

from dsreg.core.arrays import MEMORY_BUDGET, Array

MAX_WIDTH = 8192  # columns of h
MAX_OBSERVED = 2**17  # columns of x, after pooling
ENOUGH_ROWS = 100_000  # more add time, and hardly any accuracy


def usable_device(name: str | torch.device) -> torch.device:
    try:
        return torch.zeros(1, dtype=torch.float64, device=name).device
    except (AssertionError, RuntimeError, TypeError) as error:
        raise ValueError(f"device={name} cannot be used ({str(error).splitlines()[0]}); choose cpu") from None


def check_matrix(data: Array, name: str) -> None:
    if len(data.shape) != 2:
        raise ValueError(f"{name} has shape {tuple(data.shape)}. Reshape your data to (n, d), a row for each sample")


def check_shapes(h: Array, x: Array, h_next: Array | None) -> None:
    check_matrix(h, "h")
    if h.shape[1] == 0:
        raise ValueError(f"h has 0 feature(s) (shape={tuple(h.shape)}) while a minimum of 1 is required.")
    if h.shape[1] > MAX_WIDTH:
        raise ValueError(f"h has {h.shape[1]} columns, past the limit of {MAX_WIDTH}; reduce it first, as by PCA")
    if len(x.shape) == 0 or 0 in x.shape[1:]:
        raise ValueError(f"x has shape {tuple(x.shape)}; give one row of readings, or one image, for each row of h")
    if x.shape[0] != h.shape[0]:
        raise ValueError(f"h has {h.shape[0]} rows and x has {x.shape[0]}; give the observation behind each row of h")
    if h_next is not None and tuple(h_next.shape) != tuple(h.shape):
        raise ValueError(
            f"h_next has shape {tuple(h_next.shape)} and h has {tuple(h.shape)}; give each row's successor"
        )


def check_factors(m: int, k: int, d: int) -> None:
    """The local regressions hold a (k, d) factor for each of m anchors."""
    fitting = MEMORY_BUDGET // (4 * k * d)
    if m > fitting:
        raise ValueError(
            f"{m} anchors with {k} neighbours in {d} dimensions need {4 * m * k * d / 2**30:.0f} GiB, past the limit "
            f"of {MEMORY_BUDGET // 2**30}; set n_anchors to {fitting} or fewer, or use method='auto' without it"
        )


def rows_to_hold(n: int, d: int, p: int, needed: int, enough: int = ENOUGH_ROWS) -> int:
    """How many rows the rotation is fitted on: all, or as many as are useful and fit the budget."""
    if p > MAX_OBSERVED:
        raise ValueError(f"x has {p} values a row, past the limit of {MAX_OBSERVED}; give it as images, or lower pool")
    fitting = MEMORY_BUDGET // (4 * (p + d))
    if fitting < needed:
        raise ValueError(
            f"{needed} rows of {d} + {p} values are needed, past the limit of {MEMORY_BUDGET // 2**30} GiB; "
            "pool x or narrow h"
        )
    return min(n, fitting, max(enough, 64 * d, needed))
