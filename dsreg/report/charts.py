"""The page's pictures, written directly as SVG and PNG. A Matplotlib figure for each would take longer than the fit."""

import io
from base64 import b64encode
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from markupsafe import Markup
from matplotlib import colormaps
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike
from PIL import Image

COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]  # Okabe and Ito's, for colour-blind eyes
GREY = "#8a929b"
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 18, 8, 32  # margins, in pixels


class Mark(NamedTuple):
    x: ArrayLike
    y: ArrayLike  # NaN lifts the pen
    colour: str = COLOURS[0]
    style: Literal["line", "dashed", "dots", "area"] = "line"  # a class in the page's style sheet


def chart(marks: Sequence[Mark], size: tuple[int, int], x_label: str, y_label: str = "") -> Markup:
    """An inline SVG whose axes cover the marks."""
    width, height = size
    xs = [np.asarray(mark.x, float) for mark in marks]
    ys = [np.asarray(mark.y, float) for mark in marks]
    x_range, y_range = _range(xs, 0.01), _range(ys, 0.05)
    across, up = (_LEFT, width - _RIGHT), (height - _BOTTOM, _TOP)
    parts = [f'<path class="axes" d="M{_LEFT},{_TOP}V{up[0]}H{across[1]}"/>']
    for tick in _ticks(x_range, width // 70, whole=True):
        parts.append(f'<text x="{np.interp(tick, x_range, across):.0f}" y="{up[0] + 13}">{tick:z,.10g}</text>')
    for tick in _ticks(y_range, max(3, height // 30)):
        y = np.interp(tick, y_range, up)
        parts.append(f'<text class="end" x="{_LEFT - 4}" y="{y + 4:.0f}">{tick:z.3g}</text>')
    for mark, x, y in zip(marks, xs, ys, strict=True):
        starts = np.isnan(np.r_[np.nan, y][:-1]) | (mark.style == "dots")
        points = np.c_[starts, np.interp(x, x_range, across), np.interp(y, y_range, up)][~np.isnan(y)].tolist()
        steps = (f"M{p:.1f},{q:.1f}h0" if new else f"L{p:.1f},{q:.1f}" for new, p, q in points)
        parts.append(f'<path class="{mark.style}" color="{mark.colour}" d="{"".join(steps)}"/>')
    return Markup(
        '<svg viewBox="0 0 {} {}" width="{}" role="img">{}<text x="{}" y="{}">{}</text>'
        '<text transform="rotate(-90)" x="-{}" y="11">{}</text></svg>'
    ).format(width, height, width, Markup("".join(parts)), sum(across) // 2, height - 4, x_label, sum(up) // 2, y_label)


def _range(values: list[np.ndarray], margin: float) -> tuple[float, float]:
    low, high = np.nanmin(np.concatenate(values)), np.nanmax(np.concatenate(values))
    pad = margin * (high - low) or 0.5
    return low - pad, high + pad


def _ticks(span: tuple[float, float], most: int, *, whole: bool = False) -> list[float]:
    ticks = MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1 if whole else 2).tick_values(*span)
    return [round(tick, 10) for tick in ticks if span[0] <= tick <= span[1]]


def picture(pixels: np.ndarray) -> str:
    """An (H, W, 3) uint8 image as an address that holds it."""
    Image.fromarray(pixels).save(buffer := io.BytesIO(), "PNG", compress_level=3)
    return f"data:image/png;base64,{b64encode(buffer.getvalue()).decode()}"


def heat_map(values: np.ndarray, brightest: float) -> str:
    return picture(colormaps["magma"](values / (brightest or 1), bytes=True)[..., :3])
