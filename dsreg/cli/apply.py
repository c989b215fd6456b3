"""`dsreg apply`."""

from argparse import Namespace
from dataclasses import replace

import numpy as np
import pandas as pd

from dsreg.cli.common import check_array_file, explained, shows_progress, warn, write_array
from dsreg.cli.embed import embedded
from dsreg.core.arrays import Array
from dsreg.encoders import Encoder, load_encoder
from dsreg.estimator import DSReg
from dsreg.files import Source, read
from dsreg.files.source import listing


def apply(options: Namespace) -> None:
    check_array_file(options.out, options.overwrite)
    path = options.model / "model.npz" if options.model.is_dir() else options.model
    if not path.exists():
        raise ValueError(f"{path}: there is no such file; give the model.npz that `dsreg fit` wrote")
    model = DSReg.load(path)
    h = read(options.h, pool=1, progress=shows_progress(options))  # of a video, only the real frames are needed
    if len(h.values.shape) > 2 or options.encoder:
        h = replace(embedded(h, _encoder(model, options), options), notes=h.notes)
    with explained({"h": h}) as notes:
        latents = np.asarray(model.transform(_as_fitted(h, model)))
    write_array(options.out, latents, model.get_feature_names_out())
    warn(notes)
    if not options.quiet:
        print(f"Wrote {latents.shape[1]} latents for {len(latents):,} rows to {options.out}")


def _encoder(model: DSReg, options: Namespace) -> Encoder:
    """The one that `dsreg fit` used, at the same size, unless the options say otherwise."""
    used = getattr(model, "encoder_", {})
    if not (name := options.encoder or used.get("name")):
        raise ValueError(f"{options.h} holds frames, and the model was fitted on an embedding; pass its --encoder")
    return load_encoder(name, size=options.image_size or used.get("size"), device=options.device)


def _as_fitted(h: Source, model: DSReg) -> Array:
    """The embedding, with its columns matched to the model's by name where both have names."""
    names = list(getattr(model, "feature_names_in_", []))
    if names and h.columns is not None and not all(map(str.isdecimal, h.columns)):
        if missing := [repr(name) for name in names if name not in h.columns]:
            raise ValueError(
                f"h lacks the columns {listing(missing)}, which the model was fitted on; add or rename them"
            )
        return pd.DataFrame(h.values, columns=h.columns)[names]
    if tuple(h.values.shape[1:]) != model.mean_.shape:
        raise ValueError(
            f"h has shape {tuple(h.values.shape)}, and the model takes {len(model.mean_)} columns; "
            "give an embedding from the encoder that it was fitted on"
        )
    vars(model).pop("feature_names_in_", None)  # columns go by position, which scikit-learn would warn of
    return h.values
