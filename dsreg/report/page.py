"""One HTML page that holds all its pictures and runs no script."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup
from tqdm import tqdm

from dsreg.core.arrays import Array
from dsreg.core.disk import atomic
from dsreg.estimator import DSReg
from dsreg.report import wording
from dsreg.report.charts import COLOURS, GREY, Mark, chart, heat_map, picture
from dsreg.report.exhibits import Pictures, Readings, exhibit, latents_of
from dsreg.report.gaussianity import Gaussianity, measure_gaussianity

MOST_LATENTS = 128  # that get a picture of their own
_TRACED_ROWS = 500  # that are drawn one by one; of all rows, the range in as many stretches
_IN_TIME_ORDER = 0.3  # the correlation of some latent between neighbouring rows
_CORRELATED, _MOST_CORRELATED = 0.05, 16
_WIDEST_MAP = 1000  # columns


def write_report(
    model: DSReg,
    h: Array,
    x: Array,
    path: str | Path,
    *,
    columns: Sequence[str] | None = None,
    episodes: Array | None = None,
    title: str = "",
) -> None:
    """Write the report on a fitted model, an (n, d) embedding h and the (n, ...) observations x behind it."""
    page = render_report(model, h, x, columns=columns, episodes=episodes, title=title)
    with atomic(Path(path)) as partial:
        partial.write_text(page, encoding="utf-8", errors="replace")


def render_report(
    model: DSReg,
    h: Array,
    x: Array,
    *,
    columns: Sequence[str] | None = None,
    episodes: Array | None = None,
    title: str = "",
    notes: Sequence[str] = (),
    progress: bool = False,
) -> str:
    """The report as text. `columns` names those of a 2-D x, `episodes` is as for `fit`, and `notes` are listed."""
    z = latents_of(model, h)
    latents = range(min(z.shape[1], MOST_LATENTS))
    shown = exhibit(model, z, x, latents, columns)
    resets = _resets(z, episodes)
    gaussianity = measure_gaussianity(z)
    groups = list(zip(model.unresolved_ or [], model.unresolved_reasons_ or [], strict=True))
    return _template().render(
        title=title,
        notes=notes,
        model=model,
        n_rows=len(z),
        n_latents=z.shape[1],
        verdict=wording.verdict(model),
        remarks=wording.remarks(model, np.shape(x)),
        advice=wording.ADVICE,
        groups={why: [group for group, its in groups if its == why] for why in dict.fromkeys(why for _, why in groups)},
        doubts={latent: (why, group) for group, why in groups for latent in group},
        images=isinstance(shown, Pictures),
        timed=resets is not None,
        latents=[
            _latent(shown, latent) | {"traces": [] if resets is None else _traces(z[:, latent], resets)}
            for latent in tqdm(latents, desc="Drawing", unit="latent", delay=1, leave=False, disable=not progress)
        ],
        spectrum=_spectrum(model),
        correlations=_correlations(model),
        dependencies=_dependencies(shown),
        gaussianity=gaussianity,
        quantiles=_quantiles(gaussianity),
        premise=wording.premise(gaussianity),
    )


@cache
def _template() -> jinja2.Template:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("dsreg.report", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    ).get_template("report.html")


def _latent(shown: Readings | Pictures, latent: int) -> dict[str, Any]:
    if isinstance(shown, Pictures):
        sweep, footprint = shown.sweeps[latent], shown.after[latent]
        return {
            "footprint": heat_map(footprint, footprint.max()),
            "aspect": sweep.frames.shape[2] / sweep.frames.shape[1],
            "frames": list(zip(map(picture, sweep.frames), sweep.values, sweep.rows, strict=True)),
        }
    strongest = shown.strongest(latent, len(COLOURS))
    values, means = shown.curves(latent, strongest)
    lines = [Mark(values, curve, colour) for curve, colour in zip(means.T, COLOURS, strict=False)]
    return {
        "bars": [
            (shown.columns[j], shown.after[latent, j], shown.after[latent, j] / (shown.after.max() or 1), colour)
            for j, colour in zip(strongest, COLOURS, strict=False)
        ],
        "curves": chart(lines, (440, 150), "value of the latent", "mean reading"),
    }


def _resets(z: np.ndarray, episodes: Array | None) -> np.ndarray | None:
    """The rows that start a new episode, or None if the rows are not in time order."""
    if episodes is None:
        centred = z - z.mean(0)
        in_order = ((centred[1:] * centred[:-1]).sum(0) > _IN_TIME_ORDER * np.square(centred).sum(0)).any()
        return np.zeros(0, int) if in_order else None
    ids = np.asarray(episodes)
    if ids.shape != (len(z),):
        raise ValueError(f"episodes has shape {ids.shape}; give an id for each of the {len(z)} rows of h")
    return np.flatnonzero(ids[1:] != ids[:-1]) + 1


def _traces(values: np.ndarray, resets: np.ndarray) -> list[Markup]:
    """The first rows one by one and, if there are more, the range of each stretch of all of them."""
    first, resets = values[:_TRACED_ROWS], resets[resets < _TRACED_ROWS]
    marks = [
        Mark(resets.repeat(3) - 0.5, np.tile([first.min(), first.max(), np.nan], len(resets)), GREY, "dashed"),
        Mark(np.insert(np.arange(len(first)), resets, resets), np.insert(first, resets, np.nan)),
    ]
    if len(values) == len(first):
        return [chart(marks, (980, 100), "row")]
    starts = np.linspace(0, len(values), _TRACED_ROWS // 4, endpoint=False).astype(int)
    edges = np.r_[np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)[::-1]]
    whole = Mark(np.r_[starts, starts[::-1]], edges, style="area")
    return [
        chart(marks, (670, 100), f"the first {len(first)} rows"),
        chart([whole], (310, 100), "its range over all rows"),
    ]


def _spectrum(model: DSReg) -> Markup | None:
    if model.spectrum_ is None or not len(model.spectrum_):
        return None
    shares, kept = 100 * model.spectrum_, len(model.components_)
    ranks = np.arange(1, len(shares) + 1)
    marks = [Mark([0.5, len(ranks) + 0.5], [0, 0], GREY, "dashed"), Mark(ranks, shares, GREY)]
    marks.append(Mark([1], [1], "transparent"))  # so that shares of almost nothing look small
    marks += [Mark(ranks[kept:], shares[kept:], GREY, "dots"), Mark(ranks[:kept], shares[:kept], style="dots")]
    return chart(marks, (700, 210), "directions of the embedding, in the order picked", "share added, %")


def _correlations(model: DSReg) -> dict[int, np.ndarray]:
    """The block of `correlation_` among the latents that correlate most, by latent."""
    if (matrix := model.correlation_) is None:
        return {}
    strongest = np.abs(matrix - np.eye(len(matrix))).max(1)
    listed = sorted(int(i) for i in np.argsort(-strongest)[:_MOST_CORRELATED] if strongest[i] >= _CORRELATED)
    return {latent: matrix[latent, listed] for latent in listed}


def _dependencies(shown: Readings | Pictures) -> dict[str, Any]:
    before, after, names = shown.matrices()
    starts = np.arange(0, after.shape[1], -(-after.shape[1] // _WIDEST_MAP))
    maps = [heat_map(np.maximum.reduceat(matrix, starts, 1), after.max()) for matrix in (before, after)]
    return {"maps": maps, "names": names, "brightest": after.max()}


def _quantiles(measured: Gaussianity) -> list[Markup]:
    curves = [Mark(measured.expected, curve) for curve in measured.quantiles.T[:MOST_LATENTS]]
    diagonal = Mark(measured.expected, measured.expected, "black", "dashed")
    ends = [-0.5, len(measured.distances) - 0.5]
    distances = [
        Mark(ends, [0, 0], GREY),
        Mark(ends, [measured.largest] * 2, COLOURS[1]),
        Mark(ends, [measured.chance] * 2, "black", "dashed"),
        Mark(np.arange(len(measured.distances)), measured.distances, style="dots"),
    ]
    return [
        chart([*curves, diagonal], (360, 230), "Gaussian quantile", "quantile of each latent"),
        chart(distances, (620, 230), "latent", "distance from a Gaussian"),
    ]
