"""Reading users' files: arrays, tables, folders of images and videos."""

from dsreg.files.reading import read
from dsreg.files.source import Source, UnreadableError

__all__ = ["Source", "UnreadableError", "read"]
