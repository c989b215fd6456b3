"""What the commands on users' data share: guarding and writing the output, and telling the user about the inputs."""

import os
import sys
import warnings
from argparse import Namespace
from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from dsreg.core.disk import atomic
from dsreg.core.errors import PoolingWarning, UnresolvedWarning
from dsreg.files import Source, UnreadableError


def check_writable(path: Path, overwrite: bool) -> None:
    """Refuse before the work, and not after it."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise ValueError(f"{folder} is not a folder that you can write to; choose another --out")
    if path.is_dir():
        raise ValueError(f"{path} is a folder; choose another --out")
    if path.exists() and not overwrite:
        raise ValueError(f"{path} exists; pass --overwrite to replace it, or choose another --out")


def check_array_file(path: Path, overwrite: bool) -> None:
    if path.suffix not in (".npy", ".csv"):
        raise ValueError(f"--out {path} must end in .npy or .csv")
    check_writable(path, overwrite)


def write_array(path: Path, array: np.ndarray, columns: Sequence[str] = ()) -> None:
    with atomic(path) as partial, partial.open("wb") as file:
        if path.suffix == ".csv":
            pd.DataFrame(array, columns=list(columns)).to_csv(file, index=False)
        else:  # np.save reports a full disk as a count of bytes, without the cause
            array = np.ascontiguousarray(array)
            np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
            file.write(array.data)


def shows_progress(options: Namespace) -> bool:
    return not options.quiet and sys.stderr.isatty()


@contextmanager
def explained(inputs: Mapping[str, Source]) -> Generator[list[str]]:
    """Say which files an error of the library is about. Once the block succeeds, the list holds notes and warnings."""
    notes = [f"{source.name}: {note}" for source in inputs.values() for note in source.notes]
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            warnings.simplefilter("ignore", UnresolvedWarning)  # `fit` says it without the names of Python attributes
            warnings.simplefilter("ignore", PoolingWarning)
            yield notes
    except UnreadableError:
        raise
    except (MemoryError, RuntimeError) as error:
        if not isinstance(error, MemoryError) and "memory" not in str(error):  # torch raises a RuntimeError
            raise
        sizes = " and ".join(f"{source.name} {tuple(source.values.shape)}" for source in inputs.values())
        raise MemoryError(f"no memory is left for {sizes}; free some, or use fewer rows or a lower --pool") from error
    except ValueError as error:
        files = [" ".join([f"{role} is {s.name}", *(f"({note})" for note in s.notes)]) for role, s in inputs.items()]
        raise ValueError(f"{' '.join(str(error).split())}\nHere {'; '.join(files)}.") from error
    notes += dict.fromkeys(str(warning.message) for warning in caught)


def warn(notes: list[str]) -> None:
    for note in notes:
        print(f"dsreg: warning: {note}", file=sys.stderr)
