"""Which rows a fit holds, and in what order."""

import torch
from torch import Tensor

from dsreg.core.arrays import Array, blocks

_MAX_BLOCKS, _MIN_BLOCK = 32, 128


def distinct_rows(h: Array, device: torch.device) -> Tensor:
    """Mask of the first occurrence of each row. Repeats would fill a neighbourhood with zero differences."""
    weights = torch.randint(2**62, (2 * h.shape[1],), generator=torch.Generator().manual_seed(0)).to(device)
    # Integer arithmetic wraps exactly, so equal rows hash alike wherever they stand.
    parts = []
    for _, block in blocks(h, "h", device):
        bits = (block if block.itemsize >= 4 else block.float()).flatten().view(torch.int32).view(len(block), -1)
        parts.append(bits.long().mul_(weights[: bits.shape[1]]).sum(1))
    keys, order = torch.cat(parts).sort(stable=True)
    first = torch.ones_like(keys, dtype=torch.bool)
    first[order[1:]] = keys[1:] != keys[:-1]
    return first


def deal(rows: Tensor) -> Tensor:
    """Reorder in place so that the two halves hold alternate blocks of rows.

    In a recording each half then covers all of it, and few rows have a neighbour in time in the other half.
    """
    per_half = 2 * max(1, min(_MAX_BLOCKS, len(rows) // _MIN_BLOCK) // 4)
    size, middle = len(rows) // (2 * per_half), -(-len(rows) // 2)
    for start in range(0, per_half * size, 2 * size):
        odd, even = rows[start + size : start + 2 * size], rows[middle + start : middle + start + size]
        held = odd.clone()
        odd.copy_(even)
        even.copy_(held)
    return rows
