"""A fitted model as one .npz file: arrays, and a JSON header for the rest. Nothing is pickled."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from dsreg.core.disk import atomic

FORMAT_VERSION = 1


def write_model(path: Path, parameters: dict[str, Any], attributes: dict[str, Any]) -> None:
    arrays = {name: value for name, value in attributes.items() if isinstance(value, np.ndarray)}
    header = {
        "format_version": FORMAT_VERSION,
        "parameters": parameters,
        "attributes": {name: value for name, value in attributes.items() if name not in arrays},
    }
    storable: dict[str, Any] = {name: a.astype(str) if a.dtype == object else a for name, a in arrays.items()}
    with atomic(path) as partial, partial.open("wb") as file:
        np.savez(file, allow_pickle=False, header=json.dumps(header, default=_plain), **storable)


def _plain(value: Any) -> Any:
    """NumPy numbers as Python's, a device by its name, and a RandomState, which has moved on anyway, as None."""
    if isinstance(value, np.random.RandomState):
        return None
    return value.item() if isinstance(value, np.generic) else str(value)


def read_model(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """The parameters and the fitted attributes."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").item())
        version, parameters, attributes = header["format_version"], header["parameters"], header["attributes"]
    except (zipfile.BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is truncated or is not a dsreg model ({error}); copy or fit it again") from None
    if version > FORMAT_VERSION:
        raise ValueError(f"{path} has format {version}, and this dsreg reads up to {FORMAT_VERSION}; upgrade dsreg")
    return parameters, attributes | {name: a.astype(object) if a.dtype.kind == "U" else a for name, a in arrays.items()}
