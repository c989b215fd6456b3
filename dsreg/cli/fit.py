"""`dsreg fit`."""

import sys
from argparse import Namespace

import numpy as np
import pandas as pd

from dsreg.cli.common import check_writable, explained, warn
from dsreg.core.arrays import Array
from dsreg.core.disk import atomic
from dsreg.estimator import DSReg
from dsreg.files import Source, read
from dsreg.files.source import listing
from dsreg.report import render_report
from dsreg.report.wording import verdict


def fit(options: Namespace) -> None:
    paths = [options.out / name for name in ("model.npz", "latents.npy", "report.html")]
    for path in paths:
        check_writable(path, options.overwrite)
    progress = not options.quiet and sys.stderr.isatty()
    locations = {"h": options.h, "h_next": options.successors, "x": options.x}
    inputs = {
        role: read(location, pool=options.pool, progress=progress)
        for role, location in locations.items()
        if location is not None
    }
    h, x = _with_names(inputs["h"]), inputs["x"]
    model = DSReg(
        options.n_components,
        method=options.method,
        n_neighbors=options.n_neighbors,
        n_anchors=options.n_anchors,
        whiten=options.whiten,
        pool=options.pool,
        device=options.device,
        random_state=options.seed,
        verbose=progress,
    )
    with explained(inputs) as notes:
        model.fit(h, x.values, h_next=inputs["h_next"].values if "h_next" in inputs else None)
        latents = np.asarray(model.transform(h))
    title = f"{inputs['h'].name} against {x.name}"
    page = render_report(model, h, x.frames, columns=x.columns, title=title, notes=notes, progress=progress)

    # No file takes its name until all three are written.
    with atomic(paths[0]) as model_file, atomic(paths[1]) as latents_file, atomic(paths[2]) as report_file:
        model.set_params(verbose=False).save(model_file)
        np.save(latents_file, latents)
        report_file.write_text(page, encoding="utf-8", errors="replace")
    for group, reason in zip(model.unresolved_ or [], model.unresolved_reasons_ or [], strict=True):
        which = f"latent {group[0]} is" if len(group) == 1 else f"latents {listing([str(i) for i in group])} are"
        notes.append(f"{which} unresolved ({reason}); the report says what to try")
    warn(notes)
    if not options.quiet:
        print(f"Fitted {latents.shape[1]} latents to {len(latents):,} rows. {verdict(model)}")
        print(f"Wrote model.npz, latents.npy and report.html. Open {paths[2]}")


def _with_names(h: Source) -> Array:
    """A data frame if the columns have real names, so that the model remembers them for `dsreg apply`."""
    if h.columns is None or len(set(h.columns)) < len(h.columns) or all(map(str.isdecimal, h.columns)):
        return h.values
    return pd.DataFrame(h.values, columns=h.columns)
