"""The parts of a fit and of its data that the plots show."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from dsreg.core.arrays import Array, as_array, as_tensor, blocks
from dsreg.estimator import DSReg
from dsreg.inputs.observations import channels_last, pooled_shape

N_FRAMES = 9  # from a latent's lowest value to its highest
_THUMBNAIL = 96  # pixels along the longer side
_MOST_ROWS = 20_000  # of a table; curves and scales need no more
_MOST_VALUES = 2**24
_MOST_NAMED = 48  # columns of the dependency matrix that have room for a name
_N_BINS = 12


@dataclass(frozen=True)
class Footprints:
    after: np.ndarray  # (d, p) for readings, (d, rows, columns) for images
    before: np.ndarray

    def matrices(self) -> tuple[np.ndarray, np.ndarray, list[str]]:
        """Before and after as (d, m), with columns grouped by the latent that moves them most, and any names."""
        after, before = (footprints.reshape(len(footprints), -1) for footprints in (self.after, self.before))
        # Most of a real frame is background, which noise keeps from being exactly constant.
        moving = np.flatnonzero(after.max(0) >= (0.05 * after.max() if isinstance(self, Pictures) else 0))
        order = moving[np.lexsort((-after[:, moving].max(0), after[:, moving].argmax(0)))]
        names = [self.columns[j] for j in order] if isinstance(self, Readings) and len(order) <= _MOST_NAMED else []
        return before[:, order], after[:, order], names


@dataclass(frozen=True)
class Readings(Footprints):
    """Footprints count each column's standard deviations, so that units do not decide what looks strong."""

    columns: list[str]
    z: np.ndarray  # (m, d) a sample of the latents
    x: np.ndarray  # (m, p) the same rows, standardised

    def strongest(self, latent: int, most: int) -> list[int]:
        """The columns that a latent moves most, down to a tenth of the first."""
        strengths = self.after[latent]
        return [int(j) for j in np.argsort(-strengths, kind="stable")[:most] if strengths[j] >= 0.1 * strengths.max()]

    def curves(self, latent: int, columns: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """The latent's mean in each of a few bins, from low to high, and the (bins, columns) means of x."""
        bins = np.array_split(self.z[:, latent].argsort(), min(_N_BINS, len(self.z)))
        means = [self.x[rows[:, None], columns].mean(0) for rows in bins]
        return np.array([self.z[rows, latent].mean() for rows in bins]), np.array(means)


@dataclass(frozen=True)
class Sweep:
    rows: np.ndarray  # (k,) rows of the data, by rising value of one latent
    values: np.ndarray  # (k,) that latent
    frames: np.ndarray  # (k, H, W, 3) uint8


@dataclass(frozen=True)
class Pictures(Footprints):
    sweeps: dict[int, Sweep]  # by latent


def latents_of(model: DSReg, h: Array) -> np.ndarray:
    """`transform` as a NumPy array, whatever it was set to return."""
    return as_tensor(model.transform(h), "h").cpu().numpy()


def exhibit(
    model: DSReg, z: np.ndarray, x: Array, latents: Sequence[int], columns: Sequence[str] | None
) -> Readings | Pictures:
    """What to show of these latents. z is (n, d), and x the (n, ...) observations behind it."""
    names = getattr(x, "columns", None) if columns is None else columns
    x = as_array(x, "x")
    if x.shape[0] != len(z) or pooled_shape(x, model.pool) != model.footprints_.shape[1:]:
        raise ValueError(
            f"x has shape {tuple(x.shape)}; give the observations behind the {len(z)} rows of h, shaped as for `fit`"
        )
    if unknown := [latent for latent in latents if not 0 <= latent < z.shape[1]]:
        raise ValueError(f"there is no latent {unknown[0]}; they are numbered from 0 to {z.shape[1] - 1}")
    return _pictures(model, z, x, latents) if len(x.shape) > 2 else _readings(model, z, x, names)


def _readings(model: DSReg, z: np.ndarray, x: Array, names: Sequence[str] | None) -> Readings:
    n, p = len(z), model.footprints_.shape[1]
    columns = [f"column {j}" for j in range(p)] if names is None else [str(name) for name in names]
    if len(columns) != p:
        raise ValueError(f"columns has {len(columns)} names, and x has {p} columns")
    keep = torch.zeros(n, dtype=torch.bool)
    keep[torch.linspace(0, n - 1, min(n, _MOST_ROWS, _MOST_VALUES // p), dtype=torch.float64).round().long()] = True
    sample = torch.cat([block.double() for _, block in blocks(x, "x", "cpu", keep=keep)]).numpy().reshape(-1, p)
    scale = sample.std(0)
    scale[np.ptp(sample, axis=0) == 0] = np.inf
    return Readings(
        model.footprints_ / scale,
        model.footprints_before_ / scale,
        columns,
        np.asfortranarray(z[keep.numpy()]),  # both are read by the column
        np.asfortranarray((sample - sample.mean(0)) / scale),
    )


def _pictures(model: DSReg, z: np.ndarray, x: Array, latents: Sequence[int]) -> Pictures:
    standard = (z - z.mean(0)) / z.std(0).clip(np.finfo(z.dtype).tiny)
    lengths = np.square(standard).sum(1)
    rows = {latent: _sweep_rows(standard[:, latent], lengths) for latent in latents}
    # In rising order, a video or a compressed array is read in one pass.
    wanted = sorted({int(row) for chosen in rows.values() for row in chosen})
    frames = _displayable([_thumbnail(x[row : row + 1]) for row in wanted], as_tensor(x[:1], "x").dtype)
    sweeps = {i: Sweep(chosen, z[chosen, i], frames[np.searchsorted(wanted, chosen)]) for i, chosen in rows.items()}
    after, before = (
        np.sqrt(np.square(footprints).mean(3)) if footprints.ndim == 4 else footprints
        for footprints in (model.footprints_, model.footprints_before_)
    )
    return Pictures(after, before, sweeps)


def _sweep_rows(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Rows at even steps of a latent, each with the other latents nearest their means, so that one thing changes."""
    others = lengths - np.square(values)
    n_near = min(len(values), max(3, len(values) // 100))
    rows = []
    for level in np.linspace(np.quantile(values, 0.005), np.quantile(values, 0.995), N_FRAMES):
        near = np.argpartition(np.abs(values - level), n_near - 1)[:n_near]
        # A step of the latent counts for more, or a thin tail would give one row for several levels.
        rows.append(near[(others[near] + 25 * np.square(values[near] - level)).argmin()])
    return np.array(sorted(rows, key=lambda row: values[row]))


def _thumbnail(row: Array) -> np.ndarray:
    """One (1, ...) image as a small (H, W, C) array."""
    image = channels_last(as_tensor(row, "x").cpu()).double().permute(0, 3, 1, 2)
    shrink = min(1, _THUMBNAIL / max(image.shape[2:]))
    size = (max(1, round(image.shape[2] * shrink)), max(1, round(image.shape[3] * shrink)))
    return torch.nn.functional.adaptive_avg_pool2d(image, size)[0].permute(1, 2, 0).numpy()


def _displayable(thumbnails: list[np.ndarray], dtype: torch.dtype) -> np.ndarray:
    """(k, H, W, 3) uint8. All but ordinary 8-bit frames are stretched, together, over their range."""
    if not thumbnails:
        return np.zeros((0, 1, 1, 3), np.uint8)
    frames = np.stack(thumbnails)
    frames = frames[..., :3] if frames.shape[3] in (3, 4) else frames.mean(3, keepdims=True).repeat(3, 3)
    if dtype != torch.uint8 or frames.max() <= 1:
        frames = 255 * (frames - frames.min()) / (np.ptp(frames) or 1)
    return frames.round().astype(np.uint8)
