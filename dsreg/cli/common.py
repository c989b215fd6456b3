"""What `dsreg fit` and `dsreg apply` share: guarding the output, and telling the user about the inputs."""

import os
import sys
import warnings
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from pathlib import Path

from dsreg.core.errors import UnresolvedWarning
from dsreg.files import Source


def check_writable(path: Path, overwrite: bool) -> None:
    """Refuse before the work, and not after it."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise ValueError(f"{folder} is not a folder that you can write to; choose another --out")
    if path.is_dir():
        raise ValueError(f"{path} is a folder; choose another --out")
    if path.exists() and not overwrite:
        raise ValueError(f"{path} exists; pass --overwrite to replace it, or choose another --out")


@contextmanager
def explained(inputs: Mapping[str, Source]) -> Generator[list[str]]:
    """Say which files an error of the library is about. Once the block succeeds, the list holds notes and warnings."""
    notes = [f"{source.name}: {note}" for source in inputs.values() for note in source.notes]
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            warnings.simplefilter("ignore", UnresolvedWarning)  # `fit` says it without the names of Python attributes
            yield notes
    except ValueError as error:
        files = [" ".join([f"{role} is {s.name}", *(f"({note})" for note in s.notes)]) for role, s in inputs.items()]
        raise ValueError(f"{' '.join(str(error).split())}\nHere {'; '.join(files)}.") from error
    notes += dict.fromkeys(str(warning.message) for warning in caught)


def warn(notes: list[str]) -> None:
    for note in notes:
        print(f"dsreg: warning: {note}", file=sys.stderr)
