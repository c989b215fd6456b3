"""A recording's episodes and actions, from the forms in which they are stored to one entry for each row."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch

from dsreg.files.columns import Table, chosen, features
from dsreg.files.reading import locate, stored
from dsreg.files.source import UnreadableError, naming


def read_episodes(location: str | Path, n_rows: int) -> np.ndarray:
    """(n_rows,) episode numbers, from an id for each row, which changes at each reset, or from their lengths."""
    path, key = locate(location)
    with naming(location):
        found = stored(path, key)
        if isinstance(found, Table):
            if key is None:
                raise UnreadableError("it is a table; name the column of ids or lengths with FILE:COLUMN")
            table = found.cells.iloc[:, chosen(found.names, key)]
        else:
            table = pd.DataFrame(_whole(found.values).reshape(found.values.shape[0], -1))
        if table.isna().any(axis=None):
            raise UnreadableError("an episode's id or length is missing; fill it in")
        if len(table) == n_rows:  # several columns, such as subject and trial, make one id
            ids = table.to_numpy()
            return np.r_[0, (ids[1:] != ids[:-1]).any(1).cumsum()]
        lengths = pd.to_numeric(table.iloc[:, 0], errors="coerce").to_numpy(np.float64)
        if table.shape[1] > 1 or lengths.sum() != n_rows or (lengths < 0).any() or (lengths % 1).any():
            raise UnreadableError(
                f"its {len(table):,} entries, which add up to {lengths.sum():,.0f}, are neither an id for each of the "
                f"{n_rows:,} rows nor lengths that add up to as many; give one or the other"
            )
        return np.arange(len(lengths)).repeat(lengths.astype(int))


def read_actions(location: str | Path, episodes: np.ndarray) -> np.ndarray:
    """The action that leads from each row to the next. An episode's last row has none, and gets zeros."""
    path, key = locate(location)
    leads_on = np.r_[episodes[1:] == episodes[:-1], False]
    with naming(location):
        found = stored(path, key)
        values = _whole((features(found, key, gaps=True) if isinstance(found, Table) else found).values)
        if values.dtype.kind not in "biuf" or len(values) not in (len(episodes), leads_on.sum()):
            raise UnreadableError(
                f"it has {len(values):,} rows of {values.dtype}; give numbers for each of the {len(episodes):,} rows, "
                f"or for each of the {leads_on.sum():,} steps within episodes"
            )
        values = values.reshape(len(values), -1)
        actions = np.zeros((len(episodes), values.shape[1]), values.dtype)
        actions[leads_on] = values[leads_on] if len(values) == len(episodes) else values
        if len(bad := np.flatnonzero(~np.isfinite(actions).all(1))):
            raise UnreadableError(f"the action of row {bad[0]} (counted from 0) is missing or not a number; fill it in")
    if actions.shape[1] > 1:
        return actions
    return actions[:, 0] if (actions % 1).any() else actions[:, 0].astype(np.int64)  # a table gives choices as floats


def _whole(values: object) -> np.ndarray:
    if isinstance(values, torch.Tensor):
        return (values.double() if values.is_floating_point() else values).numpy()
    return np.atleast_1d(np.asarray(values))
