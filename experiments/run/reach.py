"""The code that a result depends on, read from the source without importing it.

Of dsreg, that is each function that ran, and the constants and classes that those name. Code can also act without being
seen to run: at import, or behind a memo. Such code counts whole, with all that it names, and so do the user's modules.
"""

import ast
import hashlib
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path


@dataclass(frozen=True)
class Reach:
    digest: str  # of the code, comments and docstrings aside
    modules: frozenset[str]  # dsreg's and the user's
    words: frozenset[str]  # the code's strings, and the packages that it uses


def is_ours(module: str) -> bool:
    return module.partition(".")[0] == "dsreg"


def is_installed(path: Path) -> bool:
    return bool({"site-packages", "dist-packages"} & set(path.parts)) or path.is_relative_to(_STDLIB)


_STDLIB = sysconfig.get_path("stdlib")


@cache
def source(module: str) -> tuple[Path, bytes] | None:
    """A module's file and what it held when first asked for, if it is dsreg's or the user's own."""
    package, *parts = module.split(".")
    try:
        spec = None if package in sys.stdlib_module_names else find_spec(package)
    except ValueError:  # a module that was made at run time
        return None
    if spec is None:
        return None
    stems = [Path(folder, *parts) for folder in spec.submodule_search_locations or ()]
    paths = [path for stem in stems for path in (stem / "__init__.py", stem.with_suffix(".py"))]
    for path in paths or ([] if parts else [Path(spec.origin or "")]):
        if path.suffix == ".py" and (is_ours(module) or not is_installed(path)) and path.is_file():
            return path, path.read_bytes()
    return None


@cache
def _parsed(module: str) -> tuple[dict[str, list[ast.stmt]], dict[str, set[str]]]:
    """A module's statements by the name that they define, methods apart from their class; and what it imports."""
    path, text = source(module) or (Path(), b"")
    tree, definitions, imports = ast.parse(text, path), defaultdict(list), defaultdict(set)
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                root = alias.name.partition(".")[0]
                imports[alias.asname or root].add(alias.name if alias.asname else root)
                imports[""].add(alias.name)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                imports[alias.asname or alias.name].add(f"{origin}.{alias.name}".removesuffix(".*"))
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            for index, method in enumerate(node.body):
                if isinstance(method, ast.FunctionDef):
                    definitions[f"{node.name}.{method.name}"].append(method)
                    node.body[index] = ast.Expr(ast.Constant(f"def {method.name}"))  # a new override is a change
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            definitions[node.name].append(node)
        elif not isinstance(node, ast.Import | ast.ImportFrom):
            stored = [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
            for name in stored if isinstance(node, ast.Assign | ast.AnnAssign) and stored else [""]:
                definitions[name].append(node)  # what defines no plain name counts for all of its module
    return dict(definitions), dict(imports)


def _names(module: str, code: ast.AST) -> Iterator[str]:
    """The full dotted name of each global that the code names."""
    definitions, imports = _parsed(module)
    inner = {node.value for node in ast.walk(code) if isinstance(node, ast.Attribute)}
    for node in ast.walk(code):
        if isinstance(node, ast.Name | ast.Attribute) and node not in inner:
            root, dot, rest = ast.unparse(node).partition(".")
            origins = imports.get(root, set()) | ({f"{module}.{root}"} if root in definitions else set())
            yield from (origin + dot + rest for origin in origins)


@cache
def _definition(module: str, name: str) -> tuple[str, set[str], set[str], set[str]]:
    """Its text, its strings, the names in it, and those of them that may be called at import."""
    nodes = _parsed(module)[0][name]
    code = ast.Module(nodes, [])
    strings = {n.value for n in ast.walk(code) if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    calls = [] if isinstance(nodes[0], ast.FunctionDef) else [n for n in ast.walk(code) if isinstance(n, ast.Call)]
    return ast.dump(code), strings, set(_names(module, code)), {each for n in calls for each in _names(module, n)}


def _is_memo(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and any("cache" in ast.unparse(each) for each in node.decorator_list)


@cache
def reach(ran: frozenset[str]) -> Reach:
    """`ran` holds the dotted names of the functions that ran and of a config's `_target_`s."""
    code, modules, words = {}, set(), set()
    pending, seen = {(name, False) for name in ran}, set()
    while pending := pending - seen:
        seen.add(item := pending.pop())
        name, whole = item
        module = name
        while module and not source(module):
            module = module.rpartition(".")[0]
        if not module:
            words.add(name.partition(".")[0])
            continue
        modules.add(module)
        definitions, imports = _parsed(module)
        head, dot, rest = name.removeprefix(module).removeprefix(".").partition(".")
        if head and is_ours(module):
            keys = [key for key in definitions if key.partition(".")[0] in (head, "")]
            whole |= any(_is_memo(node) for key in keys for node in definitions[key])
            pending |= {(origin + dot + rest, whole) for origin in imports.get(head, ())}
        else:
            keys, whole = list(definitions), True
            pending |= {(origin, True) for origins in imports.values() for origin in origins}
        for key in keys:
            if whole or f"{module}.{key}" in ran or not isinstance(definitions[key][0], ast.FunctionDef):
                code[module, key], strings, names, called = _definition(module, key)
                words |= strings
                pending |= {(each, whole or each in called) for each in names}
    digest = hashlib.sha256(repr((sorted(code.items()), sorted(seen))).encode()).hexdigest()
    return Reach(digest, frozenset(modules), frozenset(words))
