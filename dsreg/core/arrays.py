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
    if isinstance(data, Tensor):
        return _computable(data, name)
    if isinstance(data, list | tuple) and any(map(np.ma.isMaskedArray, data)):
        data = np.ma.asarray(data)
    if hasattr(data, "columns") or not hasattr(data, "shape"):
        data = np.asarray(data)
    if isinstance(data, np.ndarray) and data.dtype.kind not in "biufc":
        try:
            return data.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{name} must hold only numbers ({error}); drop its other columns") from None
    return data


def _computable(tensor: Tensor, name: str) -> Tensor:
    """The same values in a type that torch has arithmetic for."""
    if tensor.layout != torch.strided:
        raise ValueError(f"{name} has the layout {tensor.layout}, and dense data are required: pass {name}.to_dense()")
    if tensor.is_complex():
        raise ValueError(f"Complex data not supported: give the real and imaginary parts of {name} as columns")
    is_float8 = tensor.is_floating_point() and tensor.itemsize == 1
    return tensor.float() if is_float8 or tensor.dtype == torch.bool else tensor


def as_tensor(block: Array, name: str, first_row: int = 0) -> Tensor:
    """The block's values, with no gradient. They may share its memory: never write to them."""
    if not isinstance(block, Tensor):
        if np.ma.is_masked(block):  # what lies under a mask is a fill value, and no reading
            where = _place(np.argwhere(block.mask)[0].tolist(), first_row)
            raise ValueError(f"{name} is masked at {where}; remove or fill such rows")
        block = np.asarray(block)
        dtype = np.float64 if block.dtype == np.longdouble else block.dtype.newbyteorder("=")
        block = np.require(block, dtype, ["C", "W"])
        # NumPy calls a single reversed row contiguous, and torch refuses its stride.
        block = torch.from_numpy(block.copy() if min(block.strides, default=0) < 0 else block)
    return _computable(block, name).detach()


def spans(n: int, row_elements: int, at_least: int = 1) -> Iterator[slice]:
    """Slices that cover n rows in blocks of about BLOCK_ELEMENTS."""
    step = max(at_least, BLOCK_ELEMENTS // max(1, row_elements))
    return (slice(start, min(start + step, n)) for start in range(0, n, step))


def blocks(
    data: Array, name: str, device: torch.device | str, at_least: int = 1, keep: Tensor | None = None
) -> Iterator[tuple[slice, Tensor]]:
    """Each block of rows with its place, checked to be finite, then cut to the rows in the mask `keep`."""
    for span in spans(data.shape[0], prod(data.shape[1:]), at_least):
        block = as_tensor(data[span], name, span.start).to(device)
        require_finite(block, name, span.start)
        if keep is None or keep[span].any():
            yield span, block if keep is None or keep[span].all() else block[keep[span]]


def require_finite(block: Tensor, name: str, first_row: int = 0) -> None:
    # The sum is one cheap pass, and is finite unless a value is not, or it overflows.
    if not block.is_floating_point() or block.sum().isfinite() or block.isfinite().all():
        return
    where = _place((~block.isfinite()).nonzero()[0].tolist(), first_row)
    raise ValueError(f"{name} has NaN or infinity at {where}; remove or fill such rows")


def _place(index: list[int], first_row: int) -> str:
    row, *column = index
    columns = f", column {', '.join(map(str, column))}" if column else ""
    return f"row {first_row + row}{columns} (counted from 0)"
