"""Where cached files live, and how any file is written so that no reader sees half of it."""

import errno
import os
import uuid
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def cache_dir() -> Path:
    """The user's cache folder for dsreg."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dsreg"


@contextmanager
def atomic(path: Path) -> Generator[Path]:
    """Yield a hidden sibling of `path`, with the same suffix, that replaces it if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.errno in _NO_ROOM and error.filename in (None, str(partial)):  # a failed write names no file
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)
