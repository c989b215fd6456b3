"""Collected frames, trained encoders and run records, kept in the user's cache folder."""

from collections.abc import Callable, Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from dsreg.core.disk import atomic, cache_dir
from dsreg.experiments.run.fingerprint import fingerprint


@contextmanager
def entry(kind: str, config: Any, suffix: str) -> Generator[Path]:
    """The path for a config, locked, so that of two workers that want it one makes it and the other waits."""
    path = cache_dir() / kind / (fingerprint(config) + suffix)
    with FileLock(cache_dir() / "locks" / f"{kind}-{path.stem}.lock"):
        yield path


def cached(kind: str, config: Any, make: Callable[[], Any]) -> Any:
    """`make()`, or what it gave before for this config and code. It must give tensors in plain containers."""
    import torch  # a sweep whose runs are all finished never pays for this

    with entry(kind, config, ".pt") as path:
        if path.exists():
            return torch.load(path, weights_only=True)
        value = make()
        with atomic(path) as partial, partial.open("wb") as file:
            torch.save(value, file)
        return value
