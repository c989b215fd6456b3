"""Frames, trained encoders, methods' solutions and run records, kept in the user's cache folder.

An entry is filed under its stage's config and the contents of the files that this names. Beside it lies the stamp of
what else it used, and it is made again once that no longer holds.
"""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from dsreg.core.disk import atomic, cache_dir
from dsreg.experiments.run.records import read_record, write_record
from dsreg.experiments.run.settings import texts
from dsreg.experiments.run.trace import Trace, contents, current, holds, tracing

_RECORDS = ("runs", "checks")  # kinds that are kept as JSON, so that reading them needs no torch


def _key(config: Any) -> str:
    names = {name for text in texts(config) for name in (text, text.rpartition(":")[0]) if name}  # also FILE:KEY
    files = {name: digest for name in names if (digest := contents(Path(name).expanduser()))}
    return hashlib.sha256(json.dumps([config, files], sort_keys=True).encode()).hexdigest()[:24]


def _load(path: Path) -> Any:
    import torch  # a sweep whose runs are all finished never pays for this

    return torch.load(path, weights_only=True)


def _save(path: Path, value: Any) -> None:
    import torch

    with atomic(path) as partial, partial.open("wb") as file:
        torch.save(value, file)


def cached(kind: str, config: Any, make: Callable[[], Any], after: Trace | None = None, reuse: bool = True) -> Any:
    """`make()`, or what it gave before. It must give tensors in plain containers, or for `_RECORDS` a record.

    `after` traced the work that `make` builds on; by default that is all of the enclosing trace so far.
    """
    suffix, load, save = (".json", read_record, write_record) if kind in _RECORDS else (".pt", _load, _save)
    path = cache_dir() / kind / (_key(config) + suffix)
    beside = path.with_suffix(".stamp")
    # Of two workers that want an entry, one makes it and the other waits.
    with FileLock(cache_dir() / "locks" / f"{kind}-{path.stem}.lock"):
        if reuse and path.exists() and beside.exists() and holds(stamp := read_record(beside)):
            current().add(Trace(set(stamp["ran"]), stamp["files"]))
            return load(path)
        earlier = after or current()
        with tracing() as trace:
            trace.add(earlier)
            trace.ran.update(texts(config, "_target_"))
            value = make()
        beside.unlink(missing_ok=True)  # so that no stamp ever lies beside another's value
        save(path, value)
        write_record(beside, trace.stamp())
        return value
