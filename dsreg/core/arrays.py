"""Reading any array a block of rows at a time, so that none has to fit in memory."""

from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np
import torch
from scipy.sparse import issparse
from torch import Tensor

# A NumPy array or memory map, a tensor, an HDF5 data set: anything with `.shape` whose rows can be sliced.
Array = Any

BLOCK_ELEMENTS = 2**21
CACHE_ELEMENTS = 2**17  # a block of this size stays in the core's own cache between passes over it
MEMORY_BUDGET = 8 * 2**30  # bytes, for the rows that a fit holds, and again for the Jacobians or their factors


def as_array(data: Any, name: str) -> Array:
    """Turn lists and data frames into arrays, and leave arrays, lazy ones too, as they are."""
    if data is None:
        raise ValueError(f"{name} is missing: give an array with a row for each sample")
    if issparse(data):
        raise TypeError(f"{name} is sparse, and dense data are required: pass {name}.toarray()")
    if hasattr(data, "columns") or not hasattr(data, "shape"):
        data = np.asarray(data)
    if isinstance(data, np.ndarray) and data.dtype.kind not in "biufc":
        try:
            return data.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{name} must hold only numbers ({error}); drop its other columns") from None
    return data


def as_tensor(block: Array, name: str) -> Tensor:
    """A tensor of the same type that shares no gradient with `block`. It may share memory: never write to it."""
    if not isinstance(block, Tensor):
        block = np.asarray(block)
        block = torch.from_numpy(np.require(block, block.dtype.newbyteorder("="), ["C", "W"]))
    if block.is_complex():
        raise ValueError(f"Complex data not supported: give the real and imaginary parts of {name} as columns")
    return block.detach()


def spans(n: int, row_elements: int, at_least: int = 1) -> Iterator[slice]:
    """Slices that cover n rows in blocks of about BLOCK_ELEMENTS."""
    step = max(at_least, BLOCK_ELEMENTS // max(1, row_elements))
    return (slice(start, min(start + step, n)) for start in range(0, n, step))


def blocks(
    data: Array, name: str, device: torch.device | str, at_least: int = 1, keep: Tensor | None = None
) -> Iterator[tuple[slice, Tensor]]:
    """Each block of rows with its place, checked to be finite, then cut to the rows in the mask `keep`."""
    for span in spans(data.shape[0], prod(data.shape[1:]), at_least):
        block = as_tensor(data[span], name).to(device)
        require_finite(block, name, span.start)
        yield span, block if keep is None or keep[span].all() else block[keep[span]]


def require_finite(block: Tensor, name: str, first_row: int = 0) -> None:
    # The sum is one cheap pass, and is finite unless a value is not, or it overflows.
    if not block.is_floating_point() or block.sum().isfinite() or block.isfinite().all():
        return
    row, *column = (~block.isfinite()).nonzero()[0].tolist()
    where = f"row {first_row + row}" + (f", column {', '.join(map(str, column))}" if column else "")
    raise ValueError(f"{name} has NaN or infinity at {where} (counted from 0); remove or fill such rows")
