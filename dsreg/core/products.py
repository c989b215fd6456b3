"""Large matrix products at the processor's full rate.

torch gives float32 products on the CPU to MKL, which leaves AVX-512 unused on AMD processors. oneDNN, which torch also
ships, uses it on all, at the same precision. No function here carries a gradient.
"""

import torch
from torch import Tensor

_USE_ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
_MIN_SIDE, _MIN_WORK = 48, 2**22  # below these the call costs more than it saves
_BLOCK = 2048


def has_bfloat16(device: torch.device) -> bool:
    """Whether the device multiplies in bfloat16 itself. Emulated, that is some twenty times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def product(a: Tensor, b: Tensor) -> Tensor:
    """a @ b, for matrices or batches of them."""
    if a.ndim > b.ndim == 2:
        return product(a.flatten(0, -2), b).unflatten(0, a.shape[:-1])
    m, (k, n) = a.shape[-2], b.shape[-2:]
    if min(m, k, n) < _MIN_SIDE or m * k * n < _MIN_WORK or not (_USE_ONEDNN and a.is_cpu and a.dtype == torch.float32):
        return a @ b
    if b.ndim == 3:
        parts = [product(left, right) for left, right in zip(a.expand(len(b), m, k), b, strict=True)]
        return parts[0][None] if len(parts) == 1 else torch.stack(parts)
    return onednn_product(a, b)


def onednn_product(a: Tensor, b: Tensor) -> Tensor:
    """a @ b by a private operator of torch's. The public way to oneDNN copies both operands, and is a fifth slower."""
    # Given a weight with gaps between its rows, oneDNN takes a reference kernel that is a thousand times slower.
    weight = b.T if b.T.is_contiguous() else b.contiguous().T
    return torch.ops.mkldnn._linear_pointwise(a, weight, None, "none", [], "")


def cross(a: Tensor, b: Tensor) -> Tensor:
    """aᵀb for tall matrices, a block of rows at a time, so that neither is copied whole. Leading axes are rows."""
    a, b = a.flatten(0, -2), b.flatten(0, -2)
    total = a.new_zeros(a.shape[1], b.shape[1])
    for left, right in zip(a.split(_BLOCK), b.split(_BLOCK), strict=True):
        total += product(left.T, right)
    return total
