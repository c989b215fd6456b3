"""Cache keys: a stage's config together with the code that it can reach."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any


@cache
def _source(module: str) -> Path | None:
    """A module's file, found without importing it, if it is dsreg's or the user's own."""
    package, *parts = module.split(".")
    spec = find_spec(package)
    if spec is None or (package != "dsreg" and "site-packages" in Path(spec.origin or "").parts):
        return None
    if not spec.submodule_search_locations:
        return Path(spec.origin) if spec.origin and spec.origin.endswith(".py") and not parts else None
    base = Path(next(iter(spec.submodule_search_locations)), *parts)
    return next((path for path in (base / "__init__.py", base.with_suffix(".py")) if path.is_file()), None)


def _home(name: str) -> str | None:
    """The module that a dotted name lives in."""
    while name and not _source(name):
        name = name.rpartition(".")[0]
    return name or None


@cache
def _read(module: str) -> tuple[str, frozenset[str]]:
    """A digest of a module's code, comments and docstrings aside, and the modules that it imports."""
    path = _source(module)
    assert path is not None
    tree = ast.parse(path.read_bytes())
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            names |= {f"{origin}.{alias.name}" for alias in node.names}
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    ours = (name for name in names if name.partition(".")[0] not in sys.stdlib_module_names)
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), frozenset(filter(None, map(_home, ours)))


def targets(config: Any) -> Iterator[str]:
    if isinstance(config, dict):
        if "_target_" in config:
            yield config["_target_"]
        config = list(config.values())
    if isinstance(config, list):
        for value in config:
            yield from targets(value)


def reachable(config: Any) -> dict[str, str]:
    """The digest of each module that the config's `_target_`s name or import, directly or not."""
    digests: dict[str, str] = {}
    pending = set(filter(None, map(_home, targets(config))))
    while pending:
        module = pending.pop()
        digests[module], imports = _read(module)
        pending |= imports - digests.keys()
    return digests


def fingerprint(config: Any) -> str:
    """Changes with the config or with the code behind it, and with nothing else."""
    return hashlib.sha256(json.dumps([config, reachable(config)], sort_keys=True).encode()).hexdigest()[:24]
