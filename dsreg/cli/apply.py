"""`dsreg apply`."""

from argparse import Namespace

import numpy as np
import pandas as pd

from dsreg.cli.common import check_writable, explained, warn
from dsreg.core.arrays import Array
from dsreg.core.disk import atomic
from dsreg.estimator import DSReg
from dsreg.files import Source, read
from dsreg.files.source import listing


def apply(options: Namespace) -> None:
    if options.out.suffix not in (".npy", ".csv"):
        raise ValueError(f"--out {options.out} must end in .npy or .csv")
    check_writable(options.out, options.overwrite)
    path = options.model / "model.npz" if options.model.is_dir() else options.model
    if not path.exists():
        raise ValueError(f"{path}: there is no such file; give the model.npz that `dsreg fit` wrote")
    model = DSReg.load(path)
    h = read(options.h)
    with explained({"h": h}) as notes:
        latents = np.asarray(model.transform(_as_fitted(h, model)))
    with atomic(options.out) as partial:
        if options.out.suffix == ".csv":
            pd.DataFrame(latents, columns=model.get_feature_names_out()).to_csv(partial, index=False)
        else:
            np.save(partial, latents)
    warn(notes)
    if not options.quiet:
        print(f"Wrote {latents.shape[1]} latents for {len(latents):,} rows to {options.out}")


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
