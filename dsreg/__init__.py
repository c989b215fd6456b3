"""Turn an embedding that holds the world's state up to a rotation into individual latents."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dsreg.core.errors import UnresolvedWarning
    from dsreg.estimator import DSReg
    from dsreg.methods.known_jacobians import fit_rotation

__all__ = ["DSReg", "UnresolvedWarning", "fit_rotation"]

_HOMES = {"DSReg": "estimator", "UnresolvedWarning": "core.errors", "fit_rotation": "methods.known_jacobians"}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `dsreg --help` does not wait for torch.
    if name not in _HOMES:
        raise AttributeError(f"module 'dsreg' has no attribute {name!r}")
    return getattr(import_module(f"dsreg.{_HOMES[name]}"), name)
