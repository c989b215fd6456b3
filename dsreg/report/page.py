"""One HTML page that holds all its pictures and runs no script."""

import io
import warnings
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

import jinja2
import matplotlib.style
from matplotlib.figure import Figure
from tqdm import tqdm

from dsreg.core.arrays import Array
from dsreg.core.disk import atomic
from dsreg.estimator import DSReg
from dsreg.report import wording
from dsreg.report.exhibits import Readings, exhibit, latents_of
from dsreg.report.gaussianity import measure_gaussianity
from dsreg.report.plots import draw_dependencies, draw_gaussianity, draw_latents

MOST_LATENTS = 128  # that get a picture of their own
# The browser draws the text, in any script, and the same fit gives the same bytes.
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "dsreg"}


def write_report(
    model: DSReg, h: Array, x: Array, path: str | Path, *, columns: Sequence[str] | None = None, title: str = ""
) -> None:
    """Write the report on a fitted model, an (n, d) embedding h and the (n, ...) observations x behind it."""
    page = render_report(model, h, x, columns=columns, title=title)
    with atomic(Path(path)) as partial:
        partial.write_text(page, encoding="utf-8", errors="replace")


def render_report(
    model: DSReg,
    h: Array,
    x: Array,
    *,
    columns: Sequence[str] | None = None,
    title: str = "",
    notes: Sequence[str] = (),
    progress: bool = False,
) -> str:
    """The report as text. `columns` names those of a 2-D x, and `notes` are listed under the summary."""
    z = latents_of(model, h)
    latents = range(min(z.shape[1], MOST_LATENTS))
    shown = exhibit(model, z, x, latents, columns)
    gaussianity = measure_gaussianity(z)
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        bar = tqdm(latents, desc="Drawing", unit="latent", delay=1, leave=False, disable=not progress)
        pictures = [_embedded(draw_latents(shown, [latent])) for latent in bar]
        dependencies, quantiles = _embedded(draw_dependencies(shown)), _embedded(draw_gaussianity(gaussianity))
    groups = list(zip(model.unresolved_ or [], model.unresolved_reasons_ or [], strict=True))
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("dsreg.report", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("report.html").render(
        title=title,
        notes=notes,
        model=model,
        n_rows=len(z),
        n_latents=z.shape[1],
        verdict=wording.verdict(model),
        advice=wording.ADVICE,
        groups={why: [group for group, its in groups if its == why] for why in dict.fromkeys(why for _, why in groups)},
        doubts={latent: (why, group) for group, why in groups for latent in group},
        moves=[[shown.columns[j] for j in shown.strongest(i, 3)] for i in latents]
        if isinstance(shown, Readings)
        else None,
        pictures=pictures,
        dependencies=dependencies,
        gaussianity=gaussianity,
        quantiles=quantiles,
        premise=wording.premise(gaussianity),
    )


def _embedded(figure: Figure) -> str:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{b64encode(buffer.getvalue()).decode()}"
