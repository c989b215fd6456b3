"""`dsreg fit`."""

from argparse import Namespace
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import pandas as pd

from dsreg.cli.common import check_writable, explained, shows_progress, warn, write_array
from dsreg.cli.embed import embedded
from dsreg.core.arrays import Array
from dsreg.core.disk import atomic
from dsreg.encoders import load_encoder
from dsreg.estimator import DSReg
from dsreg.files import Source, read, read_actions, read_episodes
from dsreg.files.source import listing
from dsreg.report import render_report
from dsreg.report.wording import remarks, verdict


def fit(options: Namespace) -> None:
    names = ["model.npz", "latents.npy", *(["embedding.npy"] if options.encoder else []), "report.html"]
    for name in names:
        check_writable(options.out / name, options.overwrite)
    progress = shows_progress(options)
    locations = {"h": options.h, "h_next": options.successors, "x": options.x}
    inputs = {
        role: read(location, pool=options.pool, progress=progress)
        for role, location in locations.items()
        if location is not None
    }
    x = inputs["x"]
    time = _time(options, inputs)
    encoder = options.encoder and load_encoder(options.encoder, size=options.image_size, device=options.device)
    if encoder:
        inputs = {"h": embedded(x, encoder, options)} | inputs
    h = _with_names(inputs["h"])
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
        model.fit(h, x.values, **time)
        latents = np.asarray(model.transform(h))
    title, episodes = f"{inputs['h'].name} against {x.name}", time.get("episodes")
    page = render_report(
        model, h, x.frames, columns=x.columns, episodes=episodes, title=title, notes=notes, progress=progress
    )
    if encoder:  # saved with the fitted attributes, for `dsreg apply`
        vars(model)["encoder_"] = {"name": encoder.name, "size": encoder.size}
    _write(
        options.out, model.set_params(verbose=False), page, {"latents": latents} | ({"embedding": h} if encoder else {})
    )

    for group, reason in zip(model.unresolved_ or [], model.unresolved_reasons_ or [], strict=True):
        which = f"latent {group[0]} is" if len(group) == 1 else f"latents {listing([str(i) for i in group])} are"
        notes.append(f"{which} unresolved ({reason}); the report says what to try")
    warn(notes)
    if not options.quiet:
        within = "" if episodes is None else f" in {_counted(episodes[-1] + 1, 'episode')}"
        print(f"Fitted {_counted(latents.shape[1], 'latent')} to {len(latents):,} rows{within}. {verdict(model)}")
        print(*remarks(model, x.frames.shape), f"Wrote {', '.join(names)}. Open {options.out / names[-1]}", sep="\n")


def _time(options: Namespace, inputs: dict[str, Source]) -> dict[str, Array]:
    """What `fit` is told of the order of the rows. Videos and groups of arrays bring their own episodes."""
    n_rows = inputs["x"].values.shape[0]
    time = {"h_next": inputs["h_next"].values} if "h_next" in inputs else {}
    match options.episodes:
        case "none":
            episodes = None
        case "one":
            episodes = np.zeros(n_rows, int)
        case None:
            own = [each.episodes for each in inputs.values() if each.episodes is not None]
            episodes = max(own, key=lambda ids: ids[-1]) if own and not time and options.method == "auto" else None
        case location:
            episodes = read_episodes(location, n_rows)
    if episodes is None:
        if options.actions:
            raise ValueError("--actions needs the episodes; pass --episodes FILE:KEY, or --episodes one")
        return time
    return (
        time
        | {"episodes": episodes}
        | ({"actions": read_actions(options.actions, episodes)} if options.actions else {})
    )


def _with_names(h: Source) -> Array:
    """A data frame if the columns have real names, so that the model remembers them for `dsreg apply`."""
    if h.columns is None or len(set(h.columns)) < len(h.columns) or all(map(str.isdecimal, h.columns)):
        return h.values
    return pd.DataFrame(h.values, columns=h.columns)


def _write(folder: Path, model: DSReg, page: str, arrays: dict[str, np.ndarray]) -> None:
    """No file takes its name until all are written."""
    is_new = not folder.exists()
    try:
        with ExitStack() as files:
            model.save(files.enter_context(atomic(folder / "model.npz")))
            for name, array in arrays.items():
                write_array(files.enter_context(atomic(folder / f"{name}.npy")), array)
            files.enter_context(atomic(folder / "report.html")).write_text(page, encoding="utf-8", errors="replace")
    except OSError:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * int(count != 1)}"
