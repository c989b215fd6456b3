"""Reading users' files: arrays, tables, images, videos, and the episodes and actions of a recording."""

from dsreg.files.episodes import read_actions, read_episodes
from dsreg.files.reading import holds, read
from dsreg.files.source import Source, UnreadableError

__all__ = ["Source", "UnreadableError", "holds", "read", "read_actions", "read_episodes"]
