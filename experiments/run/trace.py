"""What a stage used while it was made: code, libraries and data files. Its stamp tells if any has changed."""

import hashlib
import inspect
import os
import platform
import re
import sys
from collections import defaultdict
from collections.abc import Generator, Iterable
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from dsreg.core.disk import atomic, cache_dir
from dsreg.experiments.run.reach import is_installed, is_ours, reach, source

_TOOL = 4  # one of the two ids of sys.monitoring that Python assigns to no kind of tool
_BOOKKEEPING = (__name__, "dsreg.experiments.run.cache", "dsreg.experiments.run.reach", "dsreg.experiments.sweep")


@dataclass
class Trace:
    ran: set[str] = field(default_factory=set)  # dotted names
    files: dict[str, str | None] = field(default_factory=dict)  # digests by path

    def add(self, other: Trace) -> None:
        self.ran |= other.ran
        self.files |= other.files

    def stamp(self) -> dict[str, Any]:
        code = reach(frozenset(self.ran))
        files = {word: contents(Path(word)) for word in code.words if _is_data(Path(word))}
        for module in code.modules:
            files |= {path: old for path, old in _opened.get(module, {}).items() if Path(path).exists()}
        versions = {name: version(name) for name in _libraries(code.words)}
        return {"ran": sorted(self.ran), "code": code.digest, "versions": versions, "files": files | self.files}


def holds(stamp: dict[str, Any]) -> bool:
    return (
        all(version(name) == old for name, old in stamp["versions"].items())
        and all(contents(Path(path)) == old for path, old in stamp["files"].items())
        and reach(frozenset(stamp["ran"])).digest == stamp["code"]
    )


_open_traces: list[Trace] = []
# By the user's module that opened them, and not by stage: a module may keep what it has read.
_opened: dict[str, dict[str, str | None]] = defaultdict(dict)
_written: set[Path] = set()  # a log that the code names is no input


def current() -> Trace:
    return _open_traces[-1] if _open_traces else Trace()


@contextmanager
def tracing() -> Generator[Trace]:
    """Note each function of dsreg's or the user's that runs in the block. An enclosing trace gets them too."""
    _watch()
    _open_traces.append(trace := Trace())
    sys.monitoring.set_events(_TOOL, sys.monitoring.events.PY_START)
    sys.monitoring.restart_events()
    try:
        yield trace
    finally:
        _open_traces.pop()
        current().add(trace)
        if not _open_traces:
            sys.monitoring.set_events(_TOOL, sys.monitoring.events.NO_EVENTS)


@cache
def _watch() -> None:
    for module in filter(is_ours, list(sys.modules)):
        source(module)  # now, since a file may be edited while the code that was loaded from it still runs
    sys.monitoring.use_tool_id(_TOOL, "dsreg")
    sys.monitoring.register_callback(_TOOL, sys.monitoring.events.PY_START, _on_start)
    sys.addaudithook(_on_audit)


def _module(frame: FrameType) -> str:
    return getattr(frame.f_globals.get("__spec__"), "name", "builtins")


def _on_start(code: CodeType, offset: int) -> Any:
    module = _module(sys._getframe(1))
    is_function = code.co_flags & inspect.CO_OPTIMIZED and code.co_name != "__annotate__"
    if _open_traces and source(module) and is_function and not module.startswith(_BOOKKEEPING):
        current().ran.add(f"{module}.{code.co_qualname.partition('.<')[0]}")
    return sys.monitoring.DISABLE  # once in a trace is enough, so a function's later calls cost nothing


def _on_audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not _open_traces or isinstance(arguments[0], int):
        return
    path = Path(os.fsdecode(arguments[0]))
    if arguments[2] & (os.O_WRONLY | os.O_RDWR):
        _written.add(path)
        return
    if path.suffix in (".py", ".pyc") or is_installed(path) or path.is_relative_to(cache_dir()):
        return
    frame = sys._getframe(1)
    while frame and not (module := _module(frame)).startswith(_BOOKKEEPING):
        if not is_ours(module) and source(module):  # dsreg itself reads only the files that a config names
            if _is_data(path):
                _opened[module][str(path)] = contents(path)
            return
        frame = frame.f_back


def _is_data(path: Path) -> bool:
    of_the_kernel = path.is_relative_to("/proc") or path.is_relative_to("/sys")
    return path.is_file() and os.access(path, os.R_OK) and not of_the_kernel and path not in _written


def contents(path: Path) -> str | None:
    """A digest of a file or a folder, which is read again only if it has been touched."""
    if not path.exists():
        return None
    files = sorted(file for file in (path, *path.rglob("*", recurse_symlinks=True)) if file.is_file())
    state = [(file.resolve(), (s := file.stat()).st_size, s.st_mtime_ns, s.st_ctime_ns) for file in files]
    memo = cache_dir() / "digests" / hashlib.sha256(repr(state).encode()).hexdigest()
    if not memo.exists():
        digest = hashlib.sha256()
        for file in files:
            with file.open("rb") as stream:
                digest.update(os.fsencode(file.relative_to(path)) + hashlib.file_digest(stream, "sha256").digest())
        with atomic(memo) as partial:
            partial.write_text(digest.hexdigest())
    return memo.read_text()


@cache
def version(library: str) -> str | None:
    if library == "python":
        return platform.python_version()
    return next((found.version for found in metadata.distributions(name=library)), None)


_providers = cache(metadata.packages_distributions)


@cache
def _requirements(library: str) -> set[str]:
    lines = [line for found in metadata.distributions(name=library) for line in found.requires or ()]
    return {re.split(r"[^\w.-]", line)[0] for line in lines if "extra ==" not in line}


def _libraries(words: Iterable[str]) -> set[str]:
    """The libraries that provide these packages, and all that they require."""
    packages = {word.replace("-", "_") for word in words} - {"dsreg"}  # code may also name a library to find its files
    found, pending = {"python"}, {name for package in packages for name in _providers().get(package, ())}
    while pending := pending - found:
        found |= pending
        pending = {name for library in pending for name in _requirements(library)}
    return found
